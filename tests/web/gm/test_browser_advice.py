"""Advice on the game master's page, and on a seat's."""

import re

import httpx
import pytest
from playwright.sync_api import expect
from table.advice.test_advice import GAUNTLET, begun

from web.browsing import Desk
from web.serving import Remote

LAPTOP = {"width": 1366, "height": 680}
LOSE_DRAWINGS = """() => {
    const real = fetch;
    window.mend = () => void (window.fetch = real);
    window.fetch = (url, options) => {
        if (!url.startsWith(`${location.pathname}?`)) return real(url, options);
        document.body.dataset.lost = "";
        return Promise.reject(new TypeError("Failed to fetch"));
    };
}"""


def last_attack(fight):
    return " ".join(line["text"] for line in fight.get("/log")[0]["entries"][0]["lines"])


def selected(desk):
    return desk.page.locator("[name=defense]:checked")


def held_back(served, visit):
    """The cards are up, and their advice comes when the function that this gives is called."""
    desk, held = Desk(visit, begun(served), advised=True), []
    desk.page.route("**/advised?*", lambda route: held.append(route))
    desk.fight.do("harm", who="Knight", amount=1)
    desk.fight.do("set", who="Ogre", state={"hp": 1})
    desk.catch_up()
    desk.aim("Knight")
    expect(selected(desk)).to_have_value("active:sword")
    expect(desk.page.locator(".badge")).to_have_text(["Greedy"])

    def release():
        desk.page.unroute("**/advised?*")
        expect(desk.page.locator(".wins")).to_have_count(2)
        desk.settle()

    return desk, release


@pytest.mark.parametrize(("later", "rolled"), [(1_000, "passive"), (100, "active")])
def test_the_best_is_selected_and_enter_takes_what_was_seen(served, visit, later, rolled):
    desk, release = held_back(served, visit)
    desk.page.evaluate("() => { performance.now = () => 0 }")
    release()
    expect(selected(desk)).to_have_value("passive")
    expect(desk.page.locator("[data-defense=passive]")).to_contain_text(
        re.compile(r"Best.*% wins", re.S)
    )
    expect(desk.page.locator("[data-why]")).to_contain_text(
        re.compile(r"keeps Knight’s active sword for Ogre.*\(exact\)")
    )
    desk.page.evaluate(f"() => {{ performance.now = () => {later} }}")
    desk.press("\n")
    assert f"defense: {rolled}" in last_attack(desk.fight)


@pytest.mark.parametrize("keys", ["2", "d3"])
def test_advice_moves_no_pick_and_no_defense_whose_dice_are_typed(served, visit, keys):
    desk, release = held_back(served, visit)
    desk.press(keys)
    release()
    expect(selected(desk)).to_have_value("active:sword")
    desk.page.get_by_role("button", name="Take the best").click()
    expect(selected(desk)).to_have_value("passive")


def test_one_key_takes_the_attackers_advice_with_its_orders(served, visit):
    fight = served.create(example="ambush")
    fight.do("start")
    fight.do("give_turn", who="Mara")
    fight.do("title", title="The long night at the ford below Greywater Keep, part the second")
    desk = Desk(visit, fight, advised=True, viewport=LAPTOP)
    assert desk.page.locator("header").bounding_box()["height"] < 60, "one row"
    for advised in (False, True):
        if advised:  # total cover leaves only maneuvers
            fight.do("undo")
            for name in ("Wolf 1", "Wolf 2"):
                fight.do("flee", who=name)
            fight.do("take_cover", who="Raider", cover="total")
            desk.catch_up()
        take = desk.page.locator("#take-advice")
        expect(take).to_be_visible()
        with desk.page.expect_request("**/fights/*?attacker=*") as aimed:
            desk.press("b")
        aim = httpx.URL(aimed.value.url).params
        expect(desk.page.locator(".card .wins").first).to_be_visible()
        assert desk.page.locator("#center").evaluate("it => it.scrollHeight <= it.clientHeight")
        with desk.page.expect_request("**/actions") as sent:
            desk.press("\n")
        action = sent.value.post_data_json["action"]
        orders = {k.removeprefix("orders."): v for k, v in aim.items() if k.startswith("orders.")}
        assert action.get("orders", {}) == orders
        assert action.get("maneuver") == aim.get("maneuver")
        assert action.get("defender", action.get("target")) == aim["defender"]
    assert action["do"] == "maneuver"


def test_the_line_loses_what_is_undone_outlasts_a_restart_and_is_the_gms_alone(own_server, visit):
    server = own_server()
    fight = begun(server, GAUNTLET)
    desk = Desk(visit, fight, advised=True, viewport=LAPTOP, color_scheme="dark")
    chances, line = desk.page.locator("#chances"), desk.page.locator("#chances polyline")

    def points(count):
        desk.catch_up()
        expect(line).to_have_attribute("points", re.compile(rf"^\S+( \S+){{{count - 1}}}$"))
        expect(chances).not_to_contain_text("updating")
        return line.get_attribute("points")

    points(1)
    expect(chances).to_contain_text(re.compile(r"party \d+\.\d%\s+to win · exact"))
    fight.do("next")
    two = points(2)
    fight.do("harm", who="Knight", amount=3)
    points(3)
    fight.do("undo")
    assert points(2) == two
    server.stop()
    server.start()
    assert f'points="{two}"' in server.gm.get(f"/fights/{fight.id}").text
    Remote(server, fight.id).do("harm", who="Ogre", amount=1)
    assert points(3).startswith(two)
    assert "to win" not in server.gm.get(fight.get()["watch"]).text


def test_a_phone_with_advice_on_shows_it_for_defenses_and_fills_in_an_attack(served, visit):
    fight = begun(served)
    seat = served.gm.post(f"{fight.path}/players", json={"who": ["Knight"], "advice": True})
    phone = visit(served.base + seat.json()["link"], viewport={"width": 360, "height": 700})
    fight.do("declare", defender="Knight")
    expect(phone.locator("[data-advice]")).to_contain_text("Best (exact): passive beats active")
    expect(phone.locator("[data-wins=passive]")).to_contain_text("to win: the best")
    fight.do("undo")
    fight.do("give_turn", who="Knight")
    expect(phone.locator("[data-advice]")).to_contain_text("attack Ogre with sword")
    phone.get_by_role("button", name="Fill in the best").press("Enter")
    expect(phone.get_by_label("Target")).to_have_value("Ogre")


def undrawn(served, visit):
    """Advice has come, and the drawing that would show it has failed, as all do until `mend`."""
    desk, _ = held_back(served, visit)
    desk.page.evaluate(LOSE_DRAWINGS)
    desk.page.unroute("**/advised?*")
    desk.page.wait_for_selector("body[data-lost]")
    return desk


def test_keys_work_while_advice_cannot_be_drawn(served, visit):
    desk = undrawn(served, visit)
    with desk.page.expect_response("**/actions"):
        desk.page.keyboard.press("Enter")
    assert "defense: active" in last_attack(desk.fight)


def test_advice_that_could_not_be_drawn_comes_later(served, visit):
    desk = undrawn(served, visit)
    desk.page.evaluate("mend()")
    expect(desk.page.locator(".wins")).to_have_count(2)
