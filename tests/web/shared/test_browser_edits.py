"""A form keeps what was changed in it, by name, and follows the fight in all else."""

import os

from playwright.sync_api import expect

from buckler.table import limits
from web.browsing import Desk
from web.serving import Remote


def editing(visit, fight, name):
    desk = Desk(visit, fight)
    desk.open(name)
    desk.click("Edit the sheet")
    return desk


def save_twice(desk):
    desk.catch_up()
    desk.click("Save")
    expect(desk.dialog).to_contain_text("changed elsewhere")
    desk.click("Save")
    expect(desk.dialog).to_be_hidden()


def test_the_same_harm_from_two_tabs_is_not_taken_for_a_repeat(served, visit):
    fight = served.create(example="duel")
    one, other = Desk(visit, fight), Desk(visit, fight)
    one.open("Troll")
    one.press("5")
    other.open("Troll")
    other.press("5\nu")
    one.catch_up()
    one.press("\n")
    expect(one.dialog).to_contain_text("changed elsewhere")
    one.press("\n")
    assert fight.who("Troll")["state"] == {"hp": 55}


def test_two_tabs_changes_to_one_list_are_both_kept(served, visit):
    sheet = {"name": "X", "side": "x", "weapons": ["sword", "axe", "maul"]}
    fight = served.create(encounter={"system": "24-system", "combatants": sheet})
    desk = editing(visit, fight, "X")
    axe = desk.dialog.locator(".row").nth(1)
    axe.get_by_text("Unlike the catalogue").click()
    axe.get_by_label("Wounds", exact=True).fill("4")
    desk.dialog.get_by_role("button", name="Remove this row").last.click()
    desk.click("Add a weapon")
    desk.press("dagger")
    fight.do("edit", who="X", sheet=sheet | {"melee": 5, "weapons": ["bow", "maul", "axe"]})
    save_twice(desk)
    saved = fight.who("X")["sheet"]
    assert saved["melee"] == 5
    assert sorted(saved["weapons"], key=str) == ["bow", "dagger", {"name": "axe", "wounds": 4}]


def test_a_form_says_when_its_combatant_is_gone(served, visit):
    fight = served.create(example="duel")
    desk = editing(visit, fight, "Troll")
    fight.do("remove", who="Troll")
    expect(desk.dialog).to_contain_text("no longer in this fight")
    desk.click("Save")
    expect(desk.dialog.locator(".footer")).to_contain_text("no longer in this fight")


def test_a_picked_house_rule_and_a_ticked_side_stay_where_they_were_put(served, visit):
    fight = served.create(example="duel")
    desk = Desk(visit, fight)
    desk.click("House rules")
    desk.pick("ties", "attacker")
    desk.pick("ties", "defender")
    fight.do("rules", rules={"ties": "attacker", "reading": "sum"})
    save_twice(desk)
    assert {"ties": "defender", "reading": "sum"}.items() <= fight.get()["rules"].items()

    sheets = [{"name": side, "side": side} for side in ("wolves", "town", "foes")]
    fight = served.create(encounter={"system": "24-system", "combatants": sheets})
    desk = Desk(visit, fight)
    desk.click("Players")
    desk.field("town").check()
    fight.do("remove", who="wolves")
    save_twice(desk)
    assert fight.get()["party"] == ["town"]


def test_escape_asks_before_it_discards_and_a_second_enter_starts_nothing(served, visit):
    fight = served.create(example="duel")
    desk, asked = Desk(visit, fight), []
    desk.page.on("dialog", lambda box: (asked.append(box.message), box.dismiss()))
    desk.press("a")
    desk.page.keyboard.press("Escape")
    desk.press("aImp")
    for _ in range(2):
        desk.page.keyboard.press("Escape")
    assert asked == ["Discard what you have typed?"] * 2
    desk.press("\n\n")
    assert (fight.who("Imp")["name"], fight.get()["round"]) == ("Imp", 0)


def test_the_sheets_form_points_at_what_is_wrong(served, visit):
    desk = Desk(visit, served.create(system="24-system"))
    desk.press("aBeast")
    desk.pick("sheet.armor", "")
    desk.click("Add", desk.dialog)
    expect(desk.field("Converts")).to_be_focused()
    desk.pick("sheet.armor", "none")

    desk.click("Add a weapon")
    desk.press("bite")
    row = desk.dialog.locator(".row").last
    row.get_by_text("Unlike the catalogue").click()
    desk.fill(Hands="9")
    desk.click("Add", desk.dialog)
    expect(row.get_by_label("Hands")).to_have_attribute("aria-invalid", "true")
    desk.fill(Hands="1", Arms="0")
    expect(desk.dialog.locator(".preview")).to_contain_text("Out of the fight: it has no working")


def test_the_weapon_in_hand_is_renamed_though_a_defense_names_it_with_a_comma(served, visit):
    tactics = {"weapon": "axe, old", "defense": ["active:axe, old", "passive"]}
    sheet = {"name": "X", "side": "x", "weapons": [{"name": "axe, old"}], "tactics": tactics}
    fight = served.create(encounter={"system": "echelon", "combatants": sheet | {"tier": 3}})
    desk = editing(visit, fight, "X")
    desk.fill(Weapon="axe, new")
    desk.dialog.get_by_label("The same weapon").check()
    expect(desk.dialog.locator(".preview dl")).to_contain_text("axe, new")
    desk.click("Save")
    saved = fight.who("X")["sheet"]["tactics"]
    assert (saved["weapon"], saved["defense"]) == ("axe, new", ["active:axe, new", "passive"])


def test_an_upload_says_what_is_wrong_with_the_file(served, visit, tmp_path):
    page, file = visit(served.links["url"]), tmp_path / "inn.csv"
    problems = page.locator("[data-upload] [role=alert]")

    def send(choose=True):
        if choose:
            page.locator("[type=file]").set_input_files(file)
        page.get_by_role("button", name="Set it up").click()

    file.write_text("x" * 6 * limits.FILE_BYTES)
    send()
    expect(problems).to_contain_text(f"{limits.FILE_BYTES:,} bytes")
    file.write_text("name,side\nMara,party\n")
    page.locator("[name=system]").select_option("echelon")
    send()
    expect(problems).to_contain_text("tier")
    file.write_text("name,side,tier\nMara,party,3\n")
    os.utime(file, (0, 1_000_000))
    send(choose=False)
    expect(problems).to_contain_text("inn.csv has changed since you chose it")
    send()
    page.wait_for_url("**/fights/*")
    assert Remote(served, int(page.url.rpartition("/")[2])).get()["system"] == "echelon"


def test_survivors_go_against_an_example_or_a_file_but_not_both(served, visit):
    desk = Desk(visit, served.create(example="ambush"))
    desk.press("f")
    desk.page.get_by_role("button", name="Carry the survivors on").click()
    desk.pick("example", "skirmish")
    file = {"name": "inn.csv", "mimeType": "text/csv", "buffer": b"name,side\nImp,foes"}
    desk.dialog.locator("[type=file]").set_input_files(file)
    desk.click("Set it up")
    expect(desk.dialog).to_contain_text("an example or a file, not both")
    desk.pick("example", "")
    desk.click("Set it up")
    expect(desk.page.locator(".combatants .name")).to_have_text(["Mara", "Imp"])
