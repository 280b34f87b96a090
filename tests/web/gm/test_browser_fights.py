"""Whole fights in Chromium, by keyboard alone and with typed dice."""

import re

import pytest
from playwright.sync_api import expect

from web.browsing import Desk


def test_a_whole_24_system_fight(served, visit):
    fight = served.create(example="ambush")
    desk = Desk(visit, fight)
    page = desk.page
    desk.press("d12 12 9 9 3 3 2 2\n")
    expect(desk.title).to_have_text("Mara’s turn")

    # Mara's Partial Critical leaves her the choice of a limb. A d10's 0 is its 10.
    desk.press("11d0 5\n")
    expect(desk.title).to_have_text("Which limb is struck?")
    page.reload()
    desk.press("3")
    expect(desk.card("Raider")).to_contain_text("legs 2/3 Injured")

    desk.press("\n1")
    expect(desk.title).to_have_text("Raider attacks Mara")
    shield = page.locator("[data-defense=shield]")
    for text in ("DC 13", "72.0% to be hit", "Greedy"):
        expect(shield).to_contain_text(text)
    expect(page.locator(".barred")).to_contain_text("the main arm is held for parry")
    page.get_by_label("What lasts longest").select_option("1")
    expect(page.locator("[data-verdict]")).to_contain_text(re.compile(r"fighting after \d round"))
    expect(shield).to_contain_text("lasts 1 round: ")

    desk.press("2d11 4\n")
    expect(page.locator(".throw [role=alert]")).to_contain_text("A d10 can't show '11'")
    expect(page.locator("[data-face]").last).to_have_value("4")
    desk.press("9 8\n")
    expect(desk.title).to_have_text("What does the parry do?")
    desk.press("4")
    expect(page.locator(".latest")).to_contain_text("the parry turns 2 wounds aside")
    expect(desk.card("Mara")).to_contain_text("legs spent")
    desk.press("u")
    expect(desk.card("Mara")).not_to_contain_text("legs spent")
    desk.press("rn")

    for _ in range(40):
        if (now := fight.get())["over"]:
            break
        desk.press("11d0 0\nn" if now["turn"] == "Mara" else "11d1 1\nn")
    expect(desk.title).to_have_text("Victory for party")


def test_a_whole_echelon_fight(served, visit):
    fight = served.create(example="bridge")
    desk = Desk(visit, fight)
    desk.press("\n1")
    expect(desk.page.locator("[data-defense=passive]")).to_contain_text("pool 4d6")
    desk.press("1d5 6 7 8 0 6 1 1 1\n")
    expect(desk.card("Ogre")).to_contain_text("7/12")
    expect(desk.page.locator(".latest")).to_contain_text("1 success, 3 complications")

    desk.press("n12d1 1 1 1 9 9 1 1 1\n")
    expect(desk.card("Ogre")).to_contain_text("4/12")
    expect(desk.card("Knight").get_by_role("img", name="0 of 1")).to_be_visible()
    desk.press("nmm")
    expect(desk.title).to_have_text("Knight’s turn")
    for ogres_dice in (" 1 1", "", ""):
        desk.press(f"11d9 9 9 9 9 1 1{ogres_dice}\n")
    expect(desk.title).to_have_text("Victory for party")
    expect(desk.page.locator("#spoken")).to_contain_text("Goblin 2 is out. Victory for party")


def test_three_keys_make_an_attack_and_this_attacks_orders_change_the_odds(served, visit):
    fight = served.create(example="cover")
    fight.do("start")
    fight.do("give_turn", who="Poacher 1")
    desk = Desk(visit, fight)
    rating = desk.page.locator("[data-defense=none] .rating")
    desk.press("1")
    for keys, dc in (("", 15), ("v", 13), ("o", 14), ("s", 16), ("c", 18), ("x", 15), ("p4", 19)):
        desk.press(keys)
        expect(rating).to_have_text(f"DC {dc}")
    desk.page.keyboard.press("Escape")
    desk.press("l2")
    expect(desk.page.locator("[data-face]")).to_have_count(3)
    for _ in range(2):
        desk.page.keyboard.press("Escape")
    desk.press("21\n")
    assert fight.get("/log")[0]["entries"][0]["text"].startswith("Poacher 1 attacks Oda with bow")


def test_single_keys_can_be_turned_off(served, visit):
    fight = served.create(example="duel")
    fight.do("start")
    desk = Desk(visit, fight)
    desk.press("?")
    desk.dialog.get_by_role("checkbox").uncheck()
    desk.page.keyboard.press("Escape")
    desk.press("n")
    assert fight.get()["turn"] == "Knight"


@pytest.mark.parametrize("width", [360, 820, 1366])
def test_every_control_has_a_name_and_nothing_runs_off_the_screen(served, visit, width):
    fight = served.create(example="skirmish", title="W" * 80)
    fight.do("edit", who="Mara", sheet={"name": "M" * 80, "side": "party", "weapons": "sword"})
    fight.do("rules", rules={"initiative": "listed"})
    fight.do("start")
    fight.do("move", who="Captain", place=1)
    fight.do("give_turn", who="Captain")
    desk = Desk(visit, fight, viewport={"width": width, "height": 740})
    spills = """[document.documentElement, ...document.querySelectorAll("section, dialog[open]")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className)"""
    for key in "1aef?":
        desk.press(key)
        expect(desk.page.get_by_text("working it out")).to_have_count(0)
        assert desk.page.evaluate(spills) == [], key
        for role in ("button", "textbox", "combobox", "checkbox", "radio", "link"):
            expect(desk.page.get_by_role(role, name="", exact=True)).to_have_count(0)
        desk.page.keyboard.press("Escape")
        desk.settle()
