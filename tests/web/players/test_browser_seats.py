"""A game master and three phones play whole fights, across a restart."""

import pytest
from playwright.sync_api import expect
from table.seated import HABITS, TWENTYFOUR

from web.browsing import Desk, Phone

HEROES = ("Mara", "Ives", "Tam")
SHEETS = {
    "24-system": (
        {"melee": 3, "shield": True, "weapons": ["sword"], "body": {"head": 30, "core": 30}},
        {"weapons": ["axe"], "attacks": 3, "body": {"head": 9, "core": 4}},
    ),
    "echelon": (
        {"tier": 2, "hp": 200, "weapons": ["sword"]},
        {"tier": 2, "hp": 10, "attacks": 3, "weapons": ["club"]},
    ),
}


def seated(visit, desk, name):
    desk.dialog.get_by_label(name, exact=True).check()
    desk.click("Add the seat")
    seat = desk.dialog.locator("details", has_text=name)
    expect(seat.get_by_role("img", name="QR code")).to_be_visible()
    return Phone(visit, seat.get_by_role("link").inner_text())


def foes_turn(desk, phones, restart):
    for name, phone in phones.items():
        desk.aim(name)
        desk.press("\n")
        expect(desk.page.locator("#center")).to_contain_text(f"Waiting for {name}’s player")
        if name == "Ives":
            restart()
        phone.asked("defend")
        assert phone.page.title().startswith("Your move!")
        assert phone.page.evaluate("document.documentElement.scrollWidth") <= 360
        if name == "Tam":  # asleep
            desk.press("1\n")
        elif name == "Ives":
            phone.press(phone.move.locator(".card").first)
        else:
            phone.page.wait_for_timeout(450)
            phone.move.locator(".card").first.dblclick()
        expect(phone.move).to_contain_text("Waiting for the roll")
        desk.catch_up()
        desk.press("d1 1\n")
        expect(phone.move).not_to_contain_text("Waiting for")
    desk.press("n")


def fails_to_shove(phone):
    phone.asked("declare")
    phone.move.get_by_label("Style").select_option("wild")  # which no maneuver takes
    phone.move.get_by_label("Maneuver").select_option("shove")
    phone.press(phone.button("Try to shove"))
    phone.move.locator("[data-face]").first.fill("1 2")
    phone.press(phone.button("Use these dice"))
    expect(phone.page.locator("#spoken")).to_have_text(
        "Mara tries to shove Hooded figure: failure. Mara’s turn."
    )


def heros_turn(desk, phone):
    phone.asked("declare")
    expect(desk.page.locator("#center")).to_contain_text("player to act")
    phone.press(phone.button("Attack"))
    desk.catch_up()
    desk.press("1d1 1\n" if desk.faces() else "1\n")
    phone.asked("roll")
    phone.move.locator("[data-face]").first.fill("7 7")
    phone.press(phone.button("Use these dice"))


@pytest.mark.parametrize("system", SHEETS)
def test_a_game_master_and_three_phones_play_a_fight(own_server, visit, system):
    hero, foe = SHEETS[system]
    sheets = [hero | {"name": name, "side": "party"} for name in HEROES]
    sheets += [foe | {"name": "Strahd", "side": "foes"}]
    sheets[0]["attacks"] = 2 if system == "24-system" else 1
    rules, server = {"initiative": "listed"}, own_server()
    encounter = {"system": system, "rules": rules, "tactics": HABITS, "combatants": sheets}
    fight = server.create(encounter=encounter)
    desk = Desk(visit, fight)
    desk.open("Strahd")
    desk.fill(The_players_see_it_as="Hooded figure")
    desk.click("Mask")
    desk.click("Close")
    desk.click("Seats")
    expect(desk.dialog).to_contain_text("buckler serve --lan")
    phones = {name: seated(visit, desk, name) for name in HEROES}
    desk.click("Close")
    desk.click("Start the fight")

    def restart():
        server.kill()
        server.gm.close()
        server.start()
        phones["Ives"].page.reload()

    while not (now := fight.get())["over"]:
        if now["turn"] == "Strahd":
            desk.catch_up()
            foes_turn(desk, phones, restart)
            continue
        phone = phones[now["turn"]]
        if (system, now["turn"], now["round"]) == ("24-system", "Mara", 1):
            fails_to_shove(phone)
        heros_turn(desk, phone)
        if not fight.get()["over"]:
            phone.press(phone.button("End turn"))
    for phone in phones.values():
        expect(phone.move).to_have_text("Victory for party")
        assert "Strahd" not in phone.page.content()
    blows = [entry for item in fight.get("/log") for entry in item["entries"]]
    assert sum(e["text"].startswith("Strahd attacks") for e in blows) == 3
    assert now["round"] == 2

    desk.catch_up()
    desk.click("Seats")
    desk.dialog.locator("summary", has_text="Tam").click()
    desk.page.once("dialog", lambda question: question.accept())
    desk.click("End this seat", desk.dialog.locator("details[open]"))
    expect(phones["Tam"].page.get_by_role("status")).to_contain_text("has ended this seat")


def test_a_group_rolls_and_is_harmed_together_on_the_page(served, visit):
    fight = served.create(encounter=TWENTYFOUR | {"rules": {"initiative": "each_round"}})
    desk = Desk(visit, fight)
    desk.page.get_by_label("One roll for all of a kind").check()
    desk.page.get_by_label("Wolf 1: die 1").fill("3 4")
    desk.click("Start the fight")
    desk.open("Wolf 1")
    desk.dialog.get_by_text("Others too").click()
    desk.field("Wolf 2").check()
    desk.fill(Amount="1")
    desk.click("Harm")
    for wolf in map(fight.who, ("Wolf 1", "Wolf 2")):
        assert (wolf["initiative"], wolf["state"]) == (7, {"wounds": {"core": 1}})
    desk.press("nnnn")
    desk.page.get_by_text("Real dice for the next round").click()
    desk.page.get_by_label("Wolf 2: die 1").fill("9 9")
    desk.click("Begin round 2")
    assert fight.who("Wolf 1")["initiative"] == 18
