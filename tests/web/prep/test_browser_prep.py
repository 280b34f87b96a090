"""The README's walk: save a party, fit a fight to it, play it, rest, and begin the next."""

from playwright.sync_api import expect

from web.browsing import Desk
from web.prep.test_prep import HERO, RAT, tiny


def test_a_party_is_saved_fitted_hurt_rested_and_brought_back(served, visit):
    fight = served.create(encounter=tiny(HERO | {"name": "<i>Ann"}, RAT))
    desk = Desk(visit, fight, forecasts=True)
    page, dialog = desk.page, desk.dialog
    win = page.locator("[data-figure=win] td").first
    expect(win).to_contain_text("exact")
    expect(page.locator("[data-figure=at_risk]")).to_contain_text("<i>Ann")
    expect(page.locator("[data-figure=dead]")).to_have_count(0)
    easy = win.inner_text()

    desk.click("Library")
    desk.fill(**{"The party’s name": "Walkers"})
    dialog.get_by_label("<i>Ann").first.uncheck()
    desk.click("Save the party", dialog)
    expect(dialog).to_contain_text("Name the members")
    dialog.get_by_label("<i>Ann").first.check()
    desk.click("Save the party", dialog)

    desk.click("Fit the fight to them")
    desk.pick("dial", "Rat.attacks")
    desk.fill(**{"% of fights": "0"})
    desk.click("Fit", dialog)
    expect(dialog).to_contain_text("No value comes near 0%")
    desk.pick("dial", "Rat.count")
    desk.fill(**{"% of fights": "50%"})
    desk.click("Fit", dialog)
    expect(dialog).to_contain_text("With the Rat count set to 2")
    desk.press("\n")
    expect(desk.card("Rat 2")).to_be_visible()
    expect(win).not_to_have_text(easy)
    desk.press("u")
    expect(win).to_have_text(easy)

    waiting = served.create(encounter=tiny(RAT))
    other = Desk(visit, waiting, beside=page)
    other.click("Library")
    other.click("Add to this fight", other.dialog.get_by_role("article", name="Walkers"))

    page.bring_to_front()
    desk.click("Start the fight")
    fight.do("harm", who="<i>Ann", amount=3)
    fight.do("harm", who="Rat", amount=2)
    desk.catch_up()

    other.page.evaluate("dispatchEvent(new Event('focus'))")
    other.click("Use the library’s")
    assert waiting.who("<i>Ann")["state"] == {"hp": 1}

    desk.click("Rest, or begin the next fight")
    party = dialog.get_by_role("article", name="Walkers")
    party.get_by_label("hit points").uncheck()
    desk.click("Rest", party)
    expect(party).to_contain_text("Tick at least")
    party.get_by_label("hit points").check()
    desk.click("Rest", party)
    expect(party).to_contain_text("4/4 hp")
    party.get_by_role("button", name="Begin a new fight").click()
    expect(desk.title).to_have_text("Set up the fight")
    expect(desk.card("<i>Ann")).to_contain_text("4/4")


def test_a_rest_while_setting_up_applies_there_and_a_deletion_is_taken_back(served, visit):
    fight = served.create(encounter=tiny(HERO, RAT))
    fight.do("save", name="Sleepers")
    fight.do("harm", who="Ann", amount=2)
    desk = Desk(visit, fight)
    party = desk.page.get_by_role("article", name="Sleepers")
    desk.click("Library")
    desk.click("Rest", party)
    expect(desk.card("Ann")).to_contain_text("4/4")

    desk.page.goto(served.base)
    party.get_by_text("Rename, download").click()
    with desk.page.expect_download() as download:
        party.get_by_role("link", name="Download").click()
    desk.click("Delete", party)
    expect(party).to_have_count(0)
    desk.page.get_by_text("Deleted (").click()
    desk.click("Bring back Sleepers")
    expect(party).to_be_visible()
    file = {"name": "again.yaml", "mimeType": "text/yaml"}
    file["buffer"] = download.value.path().read_bytes().replace(b"Ann", b"Bea")
    desk.page.locator("[type=file]").set_input_files(file)
    desk.click("Import into the library")
    expect(desk.page.get_by_role("article", name="Sleepers")).to_contain_text("Bea")
