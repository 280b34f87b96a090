"""Maneuvers, conditions and the bestiary, by mouse and keys."""

from playwright.sync_api import expect

from web.browsing import Desk
from web.gm.test_browser_attacks import begun


def test_a_door_is_forced_by_keys_and_a_wolf_comes_to_grab(served, visit):
    fight = begun(served, "door", "Tam")
    desk = Desk(visit, fight)

    def named(name):
        return next(who for who in fight.get()["combatants"] if who["name"] == name)

    desk.press("1zd5 6\n")
    assert named("Archer")["state"] == {"integrity": {"cover": 9}}
    desk.press("u1l1d9 8 1\n")
    expect(desk.card("Archer")).to_contain_text("prone")

    desk.press("/")
    desk.press("wolf\n")
    desk.open("Tam")
    desk.pick("by", "Wolf")
    desk.click("Grabbed by")
    desk.dialog.get_by_text("A condition of your own").click()
    desk.fill(Condition="Blessed", For_rounds="2")
    desk.click("Give it")
    expect(desk.card("Tam")).to_contain_text("grabbed by Wolf")
    expect(desk.card("Tam")).to_contain_text("Blessed Ends in 2 rounds")
    desk.press("qd10 9\n")
    assert "grabbed_by" not in named("Tam")["state"]

    for name, traits in (("Wolf", ["tough"]), ("Tam", ["tough"])):
        before = named(name)
        desk.open(name)
        desk.click("Edit the sheet")
        desk.field("tough").check()
        desk.click("Save")
        assert named(name) == before | {"sheet": before["sheet"] | {"traits": traits}}
