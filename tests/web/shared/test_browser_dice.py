"""Typed dice belong to one roll: they are used for it, or the person is told."""

import pytest
from playwright.sync_api import expect
from table.seated import ECHELON, TWENTYFOUR

from web.browsing import Desk, Phone, complaints


def begun(served, encounter, initiative="listed"):
    fight = served.create(encounter=encounter | {"rules": {"initiative": initiative}})
    fight.do("start")
    return fight


def thrown(fight):
    entries = fight.get("/log")[0]["entries"]
    return [line["faces"] for entry in entries for line in entry["lines"] if line["faces"]]


def test_a_seats_dice_are_not_sent_with_the_next_attack(served, visit):
    mara, *others = ECHELON["combatants"]
    fight, lines = begun(served, ECHELON | {"combatants": [mara | {"hp": 200}, *others]}), []
    fight.do("declare", attacker="Ogre", defender="Mara")
    phone = Phone(visit, fight.seat("Mara"))
    # The phone sleeps through the end of one attack and the start of another just like it.
    phone.page.route_web_socket(
        "**/live", lambda it: it.connect_to_server() if lines else lines.append(it)
    )
    phone.page.reload()
    phone.move.locator("summary").first.press("Enter")
    phone.move.locator("[data-face]").first.fill("2 3")
    fight.do("defend", defense="passive")
    fight.do("roll")
    fight.do("declare", attacker="Ogre", defender="Mara")
    phone.page.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.page.locator("#toast")).to_contain_text("your dice (2 3) were not used")
    assert not any(phone.faces())


def test_use_these_dice_needs_dice(served, visit):
    fight = begun(served, ECHELON)
    fight.do("declare", attacker="Ogre", defender="Mara")
    phone = Phone(visit, fight.seat("Mara"))
    phone.move.locator("summary").first.press("Enter")
    phone.press(phone.button("Use these dice").first)
    assert "Type the faces" in complaints(phone.page)[0]
    assert fight.get()["waiting"]["do"] == "defend"
    for box in phone.move.locator("details[open] [data-face]").all():
        box.fill("2")
    assert complaints(phone.page) == []
    typed = [int(face) for face in phone.faces() if face]
    phone.press(phone.button("Use these dice").first)
    assert (fight.get()["waiting"]["do"], complaints(phone.page)) == ("roll", [])
    fight.do("roll")
    assert typed in thrown(fight)


@pytest.mark.parametrize("way", ["n", "Next turn", "m"])
def test_initiative_dice_outlast_an_attack_and_are_used_however_the_round_ends(served, visit, way):
    fight = begun(served, TWENTYFOUR, "each_round")
    for _ in range(4):
        last = fight.do("next")["fight"]["turn"]
    desk = Desk(visit, fight)
    desk.page.get_by_text("Real dice for the next round").click()
    desk.page.get_by_label(f"{last}: die 1").fill("9 8")
    desk.page.locator("#center").focus()
    desk.press("11d1 1\n")
    assert thrown(fight) == [[1, 1]]
    desk.click(way) if len(way) > 1 else desk.press(way)
    assert (fight.get()["round"], fight.who(last)["initiative"]) == (2, 17)
    assert complaints(desk.page) == []


def test_initiative_dice_are_reported_when_another_page_ends_the_round(served, visit):
    fight = begun(served, TWENTYFOUR, "each_round")
    for _ in range(4):
        fight.do("next")
    desk = Desk(visit, fight)
    desk.page.get_by_text("Real dice for the next round").click()
    desk.page.get_by_label("Mara: die 1").fill("9 8")
    fight.do("next")
    expect(desk.page.locator("#toast")).to_contain_text("your dice (9 8) were not used")


@pytest.mark.parametrize("athletics", ["2d12+2", "2d10+2"])
def test_a_switch_to_a_maneuver_keeps_the_orders_and_any_dice_that_it_rolls_too(
    served, visit, athletics
):
    mara, *others = TWENTYFOUR["combatants"]
    sheets = [mara | {"melee": "2d10+2", "athletics": athletics}, *others]
    fight = begun(served, TWENTYFOUR | {"combatants": sheets})
    desk = Desk(visit, fight)
    desk.aim("Raider")
    desk.order("unaware").select_option("yes")
    desk.order("style").select_option("wild")  # which no maneuver takes
    desk.order("leverage").fill("2")
    desk.press("d7 6")
    desk.page.locator("#offer-shove").click()
    desk.settle()
    assert [desk.order(name).input_value() for name in ("unaware", "leverage")] == ["yes", "2"]
    if athletics == "2d12+2":
        assert not any(desk.faces())
        expect(desk.page.locator("#toast")).to_contain_text("your dice (7 6) were not used")
    else:
        assert (desk.faces(), complaints(desk.page)) == (["7", "6", ""], [])
        desk.press("d7 6 5\n")
        assert thrown(fight) == [[7, 6, 5]]
