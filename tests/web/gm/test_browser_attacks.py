"""The roll is the one that the cards show, with the dice that were typed."""

import pytest
from playwright.sync_api import expect

from web.browsing import OUT_OF_SIGHT, Desk
from web.serving import Remote


def begun(served, example, turn):
    fight = served.create(example=example)
    fight.do("start")
    fight.do("give_turn", who=turn)
    return fight


def last_attack(fight):
    (entry, *_) = fight.get("/log")[0]["entries"]
    return " | ".join([entry["text"], *(line["text"] for line in entry["lines"])])


def test_a_changed_order_is_kept_and_the_others_follow_the_fight(served, visit):
    fight = begun(served, "cover", "Ives")
    desk = Desk(visit, fight)
    desk.aim("Brute")
    for order, value in (("cover", "obstacle"), ("weapon", "bow"), ("unaware", "no")):
        desk.order(order).select_option(value)
    desk.open("Brute")
    desk.click("Take cover")
    desk.click("Close")
    fight.do("conceal", who="Brute", concealment="light")
    fight.do("set", who="Brute", state={"unaware": True})
    fight.do("wield", who="Ives", weapon="dagger")
    desk.catch_up()
    shown = {"cover": "obstacle", "weapon": "bow", "unaware": "no", "concealment": "light"}
    assert {order: desk.order(order).input_value() for order in shown} == shown
    expect(desk.page.locator("[data-defense=none] .rating")).to_have_text("DC 16")
    desk.press("1d4 4\n")
    assert "with bow: miss" in last_attack(fight)
    assert "none, DC 16" in last_attack(fight)


def test_odds_that_could_not_be_fetched_are_neither_shown_nor_rolled(own_server, visit):
    server = own_server("ambush")
    fight = Remote(server, server.links["fight"])
    fight.do("start")
    fight.do("give_turn", who="Raider")
    desk = Desk(visit, fight)
    page, roll = desk.page, desk.page.locator(".throw button")
    page.clock.install()
    page.route("**/look-ahead?*", lambda route: route.abort())
    desk.aim("Mara")
    page.get_by_label("What lasts longest").select_option("1")
    desk.settle()
    server.kill()
    page.locator("[data-defense=dodge]").click()
    for _ in range(12):
        page.clock.fast_forward(3_000)
        page.wait_for_timeout(30)
    expect(roll).to_contain_text("Waiting for the odds", use_inner_text=True)
    expect(page.locator("[data-defense=dodge] .chance")).to_be_hidden()
    expect(page.locator("#offline")).to_contain_text("isn’t answering")

    page.unroute("**/look-ahead?*")
    server.start()
    expect(roll).to_contain_text("Roll against dodge", use_inner_text=True)
    expect(page.locator("[data-verdict]")).to_contain_text("still fighting")
    roll.click()
    desk.settle()
    assert "defense: dodge" in last_attack(fight)


def test_a_roll_is_refused_while_its_cards_are_out_of_date(served, visit):
    fight = begun(served, "ambush", "Raider")
    desk = Desk(visit, fight)
    desk.aim("Mara")
    desk.page.route(f"**/fights/{fight.id}?*", lambda route: route.fulfill(status=507, body="Full"))
    desk.press("s")
    desk.press("\n")
    expect(desk.page.locator(".throw [role=alert]")).to_have_text("Full")
    assert fight.get()["attacks_made"] == 0


def test_typed_dice_outlast_every_change_to_the_attack(served, visit):
    fight = begun(served, "ambush", "Raider")
    desk = Desk(visit, fight)
    desk.aim("Mara")
    desk.order("called").focus()
    desk.order("called").select_option("legs")
    desk.press("1d7 6")
    desk.order("leverage").fill("2")
    desk.settle()
    assert desk.faces() == ["7", "6", ""]
    desk.press("d7 6 5")
    desk.order("leverage").fill("")
    desk.press("\n")
    expect(desk.page.locator(".throw [role=alert]")).to_contain_text("give 2 faces, not 3")
    assert desk.faces() == ["7", "6 5"]
    desk.order("leverage").fill("2")
    fight.do("attack", attacker="Wolf 1", defender="Mara", faces=[[1, 1]])
    desk.catch_up()
    desk.press("\n")
    (roll,) = (line for line in fight.get("/log")[0]["entries"][0]["lines"] if line["dice"])
    assert roll["faces"] == [7, 6, 5]
    assert "called at the legs" in last_attack(fight)


def test_a_click_on_roll_waits_for_the_dice_typed_ahead_of_it(served, visit):
    fight = begun(served, "ambush", "Raider")
    desk, held = Desk(visit, fight), []
    desk.aim("Mara")
    desk.page.route(f"**/fights/{fight.id}?*", lambda route: held.append(route), times=1)
    desk.page.keyboard.type("sd2 1")
    desk.page.locator(".throw button").click()
    held[0].continue_()
    desk.settle()
    assert "2 + 1 + 4 = 7 (real dice)" in last_attack(fight)


def test_initiative_dice_outlast_a_change_of_bonus_and_name(served, visit):
    fight = served.create(example="ambush")
    desk = Desk(visit, fight)
    desk.press("d7 6")
    sheet = fight.who("Mara")["sheet"] | {"name": "Marah", "initiative": 3}
    fight.do("edit", who="Mara", sheet=sheet)
    desk.catch_up()
    desk.press("\n")
    assert fight.who("Marah")["initiative"] == 16


@pytest.mark.parametrize("attacker", ["Raider", "Wolf 1"])
def test_an_attack_made_in_one_tab_is_put_away_in_the_other(served, visit, attacker):
    fight = begun(served, "ambush", "Raider")
    desk = Desk(visit, fight)
    if attacker != "Raider":
        desk.open(attacker)
        desk.click("Attack out of turn")
    desk.press("1d3 2")
    revision = fight.do("attack", attacker=attacker, defender="Mara", faces=[[1, 1]])["fight"]
    desk.catch_up()
    expect(desk.page.locator("#toast")).to_contain_text("your dice (3 2) were not used")
    desk.press("\n")
    assert fight.get()["revision"] == revision["revision"]
    expect(desk.page.locator(".attack")).to_have_count(0)


def test_attacking_out_of_turn_while_a_choice_waits_is_explained(served, visit):
    fight = begun(served, "ambush", "Raider")
    fight.do("attack", defender="Mara", defense="parry", faces=[[9, 8]], ask=True)
    desk = Desk(visit, fight)
    desk.open("Wolf 1")
    desk.click("Attack out of turn")
    expect(desk.page.locator("#center [role=alert]")).to_contain_text("waiting on its choice")


def test_a_called_shot_is_offered_only_at_a_part_that_is_there(served, visit):
    fight = begun(served, "ambush", "Mara")
    fight.do("harm", who="Raider", amount=3, place="off_arm")
    desk = Desk(visit, fight)
    for target, arms in (("Wolf 1", []), ("Raider", ["main arm"])):
        desk.aim(target)
        expect(desk.order("called").locator("option", has_text="arm")).to_have_text(arms)
        desk.click("Back")


PARTS = ".card, .barred li, .advice p, .offers button, [data-face], .throw button"


def test_seven_defenses_fit_a_small_laptop_with_their_advice_and_what_lasts_longest(served, visit):
    fight = begun(served, "ambush", "Raider")
    fight.do("pick_up", who="Mara")
    desk = Desk(visit, fight, advised=True, viewport={"width": 1366, "height": 680})
    desk.press("1scvol2p1")
    expect(desk.page.locator(".wins")).to_have_count(7)
    desk.page.get_by_label("What lasts longest").select_option("1")
    expect(desk.page.locator(".card")).to_have_count(7)
    expect(desk.page.locator("[data-verdict]")).to_contain_text("still fighting")
    assert desk.page.locator(PARTS).evaluate_all(OUT_OF_SIGHT, False) == []
    assert desk.page.evaluate("document.documentElement.scrollHeight") == 680
    # With less room still, it is the defenses that scroll.
    desk.page.set_viewport_size({"width": 1366, "height": 560})
    others = PARTS.removeprefix(".card, ")
    assert desk.page.locator(others).evaluate_all(OUT_OF_SIGHT, False) == []
    assert desk.page.locator(".card").evaluate_all(OUT_OF_SIGHT, True) == []
    desk.page.set_viewport_size({"width": 1366, "height": 680})
    desk.page.locator("#offer-shove").click()
    desk.settle()
    assert desk.page.locator(PARTS).evaluate_all(OUT_OF_SIGHT, False) == []


@pytest.mark.parametrize(("width", "height"), [(375, 600), (844, 340), (667, 320)])
def test_on_a_phone_nothing_covers_a_card_and_every_die_has_its_box_in_view(
    served, visit, width, height
):
    size = {"width": width, "height": height}
    desk = Desk(visit, begun(served, "bridge", "Knight"), viewport=size, has_touch=True)
    desk.aim("Ogre")
    assert desk.page.locator(PARTS).evaluate_all(OUT_OF_SIGHT, True) == []
    assert desk.page.locator("[data-face]").evaluate_all(OUT_OF_SIGHT, False) == []
