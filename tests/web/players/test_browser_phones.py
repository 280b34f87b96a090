"""A seat on a phone that is small, strict or silent."""

import pytest
from playwright.sync_api import expect
from table.seated import TWENTYFOUR

from web.browsing import OUT_OF_SIGHT, Desk, Phone

NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError"); }
})"""
# What sets an iPhone apart: it can't buzz, and on silent it plays only playback.
IPHONE = """delete Navigator.prototype.vibrate;
navigator.audioSession = {type: "auto"};
window.tones = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function () {
    tones.push(navigator.audioSession.type);
    start.call(this);
};"""


@pytest.fixture
def fight(served):
    fight = served.create(encounter=TWENTYFOUR | {"rules": {"initiative": "listed"}})
    fight.do("start")
    return fight


def test_both_pages_work_where_storage_is_blocked(served, fight, visit):
    phone = Phone(visit, fight.seat("Mara"))
    phone.page.add_init_script(NO_STORAGE)
    phone.page.reload()
    phone.page.get_by_role("button", name="Switch between light and dark").tap()
    phone.press(phone.button("End turn"))
    assert fight.get()["turn"] == "Ives"

    page = visit("about:blank", forecasts=True)
    page.add_init_script(NO_STORAGE)
    page.goto(f"{served.base}/fights/{fight.id}?token={served.token}")
    page.reload()
    page.get_by_role("button", name="Next turn").click()
    expect(page.locator("#center-title")).to_have_text("Raider’s turn")


@pytest.mark.parametrize("asleep", [False, True])
def test_an_ended_seat_has_no_buttons(fight, visit, asleep):
    phone, lines = Phone(visit, fight.seat("Mara")), []
    if asleep:
        phone.page.route_web_socket(
            "**/live", lambda it: it.connect_to_server() if lines else lines.append(it)
        )
        phone.page.reload()
    (seat,) = fight.get("/players")
    fight.served.gm.delete(f"{fight.path}/players/{seat['id']}")
    if asleep:
        phone.page.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.move).to_have_text("This seat has ended")
    assert "Your move" not in phone.page.title()


def test_on_the_smallest_phone_stamina_stays_in_sight_over_every_defense(fight, visit):
    fight.do("pick_up", who="Mara")
    fight.do("declare", attacker="Raider", defender="Mara")
    phone = Phone(visit, fight.seat("Mara"), 320, 480)
    stamina = phone.page.locator(".gauge", has_text="stamina")
    for card in phone.move.locator(".card").all():
        assert card.evaluate_all(OUT_OF_SIGHT, True) == []
        assert len(stamina.evaluate_all(OUT_OF_SIGHT, False)) < stamina.count()


def test_with_no_foe_in_view_an_ally_is_attacked_only_by_choice(fight, visit):
    phone = Phone(visit, fight.seat("Mara"))
    target = phone.move.get_by_label("Target")
    expect(target).to_have_value("Raider")
    for foe in ("Raider", "Wolf 1", "Wolf 2"):
        fight.do("hide", who=foe)
    expect(target).to_have_value("")
    phone.press(phone.button("Attack"))
    assert fight.get()["waiting"] is None
    target.select_option("Ives")
    phone.press(phone.button("Attack"))
    assert fight.get()["waiting"]["defender"] == "Ives"


def test_a_player_reads_the_result_of_their_own_roll_at_someone_hidden(fight, visit):
    phone = Phone(visit, fight.seat("Mara"))
    fight.do("hide", who="Raider")
    fight.do("declare", defender="Raider")
    fight.do("defend", defense="none")
    phone.asked("roll")
    phone.move.locator("[data-face]").first.fill("1 2")
    phone.press(phone.button("Use these dice"))
    expect(phone.page.get_by_label("The latest")).to_contain_text("miss")
    assert (
        "Raider" not in phone.move.inner_text() + phone.page.get_by_label("The latest").inner_text()
    )


def test_a_silent_iphone_is_called_by_a_tone_that_it_will_play(fight, visit):
    phone = Phone(visit, fight.seat("Ives"))
    phone.page.add_init_script(IPHONE)
    phone.page.reload()
    phone.page.get_by_text("Tap anywhere once").tap()
    expect(phone.page.get_by_text("Tap anywhere once")).to_be_hidden()
    fight.do("next")
    phone.asked("declare")
    assert phone.page.evaluate("tones") == ["playback"]


def test_a_double_tap_that_the_browser_does_not_count_applies_once(fight, visit):
    desk = Desk(visit, fight, has_touch=True, viewport={"width": 820, "height": 1100})
    # Safari reports each tap as a first click. The second comes 200 ms after the first.
    tap = """(button, timeStamp) => {
        const touch = new PointerEvent("pointerdown", {pointerType: "touch", bubbles: true});
        button.dispatchEvent(Object.defineProperty(touch, "timeStamp", {value: timeStamp}));
        button.dispatchEvent(new MouseEvent("click", {detail: 1, bubbles: true, cancelable: true}));
    }"""
    for at, turn in ((1_000, "Ives"), (1_200, "Ives"), (2_000, "Raider")):
        desk.page.locator("#next").evaluate(tap, at)
        desk.settle()
        assert fight.get()["turn"] == turn


def test_no_other_foe_stands_in_for_a_target_that_has_gone(fight, visit):
    phone = Phone(visit, fight.seat("Mara"))
    target = phone.move.get_by_label("Target")
    target.select_option("Wolf 2")
    fight.do("mask", who="Wolf 2", **{"as": "Hound"})
    expect(target).to_contain_text("Hound")
    phone.press(phone.button("Attack"))
    assert fight.get()["waiting"] is None
    target.select_option("Hound")
    phone.press(phone.button("Attack"))
    assert fight.get()["waiting"]["defender"] == "Wolf 2"
