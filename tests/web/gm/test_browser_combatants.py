"""A combatant's forms and the attack's boxes, in a browser: weapons, groups and barred orders."""

from playwright.sync_api import expect
from support import HABITS

from web.browsing import Desk
from web.shared.test_browser_edits import editing, save_twice


def fight_of(served, *arms, start=False, **mara):
    sheets = [
        {"name": "Mara", "side": "party", "weapons": list(arms), **mara},
        {"name": "Rat", "side": "foes", "count": 3},
    ]
    file = {"system": "24-system", "tactics": HABITS, "rules": {"initiative": "listed"}}
    fight = served.create(encounter=file | {"combatants": sheets})
    if start:
        fight.do("start")
    return fight


def test_a_removed_weapon_leaves_nothing_to_a_new_one_and_a_renamed_one_keeps_all(served, visit):
    fight = fight_of(served, "maul", "sword", state={"integrity": {"maul": 0, "sword": 1}})
    desk = editing(visit, fight, "Mara")
    desk.fill(Weapon="Heirloom")
    desk.dialog.get_by_label("The same weapon").last.check()
    desk.dialog.get_by_role("button", name="Remove this row").first.click()
    desk.click("Add a weapon")
    desk.press("knife")
    desk.click("Add a weapon")
    expect(desk.dialog.locator(".preview")).to_contain_text("knife: 1 hand, 1 wound")
    desk.click("Save")
    mara = fight.who("Mara")
    assert mara["sheet"]["weapons"] == [{"name": "Heirloom", "parry": True}, {"name": "knife"}]
    assert mara["state"] == {"integrity": {"Heirloom": 1}}


def test_typing_over_a_weapons_name_asks_whether_it_is_the_same_weapon(served, visit):
    fight = fight_of(served, "axe", "maul", state={"integrity": {"maul": 0}})
    desk = editing(visit, fight, "Mara")
    new = desk.dialog.get_by_role("radio", name="A new weapon")
    desk.fill(Weapon="dagger")
    expect(new).to_have_count(0)
    desk.fill(Weapon="knife")
    desk.click("Save")
    assert fight.get()["revision"] == 0
    new.check()
    desk.dialog.get_by_role("button", name="Remove this row").first.click()
    fight.do("note", text="From another tab")
    desk.catch_up()
    expect(desk.dialog.locator(".preview")).to_contain_text("knife: 1 hand, 1 wound")
    save_twice(desk)
    mara = fight.who("Mara")
    assert (mara["sheet"]["weapons"], mara["state"]) == ([{"name": "knife"}], {})


def test_a_change_to_a_weapon_follows_its_renaming_in_another_tab(served, visit):
    fight = fight_of(served, "axe")
    desk = editing(visit, fight, "Mara")
    desk.dialog.get_by_text("Unlike the catalogue").click()
    desk.fill(Wounds="4")
    sheet = {"name": "Mara", "side": "party", "weapons": [{"name": "Biter", "was": "axe"}]}
    fight.do("edit", who="Mara", sheet=sheet)
    save_twice(desk)
    weapons = fight.who("Mara")["sheet"]["weapons"]
    assert weapons == [{"name": "Biter", "wounds": 4, "property": "chopping"}]


def test_others_too_outlasts_a_rename_and_holds_for_conditions(served, visit):
    fight = fight_of(served, "sword", start=True)
    desk = Desk(visit, fight)
    desk.open("Rat 1")
    desk.dialog.get_by_text("Others too", exact=True).click()
    desk.field("Rat 2").check()
    fight.do("edit", who="Rat 2", sheet={"name": "Whiskers", "side": "foes"})
    expect(desk.field("Whiskers")).to_be_checked()
    desk.click("Prone")
    desk.click("Blind")
    desk.click("End blind")
    desk.dialog.get_by_text("A condition of your own").click()
    desk.fill(Condition="helpless", For_rounds="2")
    desk.click("Give it")
    states = [fight.who(name)["state"] for name in ("Rat 1", "Whiskers", "Rat 3")]
    assert states == [{"conditions": ["prone"], "helpless": True}] * 2 + [{}]


def test_the_keys_pass_over_orders_that_cannot_be_obeyed(served, visit):
    fight = fight_of(served, "sword", "axe", "bow", start=True, state={"integrity": {"axe": 0}})
    desk = Desk(visit, fight)
    desk.aim("Rat 1")
    expect(desk.order("weapon").locator("option:disabled")).to_have_text(["axe (it is broken)"])
    desk.press("ssw")
    expect(desk.order("weapon")).to_have_value("bow")
    expect(desk.page.locator("#center")).to_contain_text("can't make a full attack")
    desk.press("s")
    expect(desk.page.locator(".summary")).to_contain_text("bow: focused ranged")
