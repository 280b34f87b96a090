"""A game that gives the table nothing of its own is played from the defaults."""

from playwright.sync_api import expect

from web.browsing import Desk
from web.serving import Remote


def test_the_classic_plugin_is_set_up_in_forms_and_played_before_the_players(served, visit):
    home = visit(served.links["url"])
    home.get_by_role("button", name="Empty Classic armor fight").click()
    home.wait_for_url("**/fights/*")
    fight = Remote(served, int(home.url.rpartition("/")[2]))
    desk, players = Desk(visit, fight, advised=True), visit(served.base + fight.get()["watch"])
    desk.press("\nGuard")
    desk.fill(Hit_points="30", Weapon="halberd", To_hit="6", Damage="1d10+3", Armor="lots")
    desk.click("Add", desk.dialog)
    expect(desk.field("Armor")).to_be_focused()
    desk.press("6\naOgre")
    desk.fill(Side="raiders", Hit_points="18", Reduction="2")
    desk.press("\n")
    desk.click("House rules")
    desk.pick("initiative", "listed")
    desk.click("Save")
    desk.click("Start the fight")

    desk.press("y")
    expect(players.get_by_role("heading", level=1)).to_have_text("Ogre’s turn")
    desk.press("n1")
    expect(desk.page.locator("[data-defense=avoid] .rating")).to_have_text("AC 10")
    expect(desk.page.locator("[data-defense]:has(:checked)")).to_contain_text("Best")
    desk.page.get_by_label("What lasts longest").select_option("3")
    expect(desk.page.locator("[data-verdict]")).to_contain_text("still fighting")
    desk.page.locator("#center").focus()
    desk.press("2d15 9\n")
    expect(desk.card("Ogre")).to_contain_text("8/18")
    desk.press("e12\ne2")
    desk.click("Heal")
    guard, ogre = (players.locator(".combatant", has_text=name) for name in ("Guard", "Ogre"))
    expect(guard).to_contain_text("20/30")
    expect(ogre).to_contain_text("badly hurt")
    assert "/18" not in players.locator("main").inner_text()

    desk.open("Guard")
    desk.click("Edit the sheet")
    desk.fill(Hit_points="40")
    desk.click("Save")
    desk.open("Ogre")
    desk.dialog.get_by_text("Set any value").click()
    desk.fill(Hp_of_18="0")
    desk.click("Set")
    expect(players.get_by_role("heading", level=1)).to_have_text("Victory for party")
    sequel = served.create(survivors={"fight": fight.id})
    assert sequel.who("Guard")["state"] == {"hp": 30}
