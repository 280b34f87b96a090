"""The forms that open over the table."""

import pytest
from playwright.sync_api import expect
from table.seated import TWENTYFOUR

import buckler
from buckler.table.scene.new_fight import from_encounter
from buckler.web.gm.pages import facing
from buckler.web.shared.templating import render
from web.browsing import Desk


@pytest.fixture
def desk(served, visit):
    return Desk(visit, served.create(encounter=TWENTYFOUR))


def test_no_way_out_of_a_form_discards_typing_unasked(desk):
    asked = []
    desk.page.on("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    desk.open("Raider")
    desk.click("Close")
    assert asked == []
    desk.open("Raider")
    desk.fill(The_players_see_it_as="A stranger")
    for way_out in ("Close", "Edit the sheet"):
        desk.click(way_out)
    desk.page.keyboard.press("Escape")
    assert asked == ["Discard what you have typed?"] * 3
    desk.fill(Amount="1")
    desk.click("Harm")
    assert desk.fight.who("Raider")["state"] == {"wounds": {"core": 1}}
    expect(desk.field("The players see it as")).to_have_value("A stranger")


def test_enter_does_not_reopen_a_form_just_closed(desk):
    for close in (lambda: desk.click("Close"), lambda: desk.page.keyboard.press("Escape")):
        desk.click("House rules")
        close()
        desk.press("\n")
        expect(desk.dialog).to_be_hidden()
    assert desk.fight.get()["revision"] == 0


def test_a_qr_code_is_offered_at_each_of_the_computers_addresses(desk, table):
    links = ["http://192.168.56.1:8024/watch/a", "http://10.0.0.7:8024/watch/a"]
    now = table.moment(table.create(from_encounter("Ford", buckler.build(TWENTYFOUR))))
    drawn = render("gm/dialogs/players.html", **facing(now), links=links, lan=True, elsewhere=False)
    desk.page.route("**/dialogs/players", lambda route: route.fulfill(body=drawn))
    desk.click("Players")
    code = desk.dialog.get_by_role("img", name="QR code")
    first = code.inner_html()
    desk.dialog.get_by_label("try another").select_option(label="10.0.0.7:8024")
    desk.click("Close")
    desk.click("Players")
    expect(desk.dialog.locator("a.link:visible")).to_have_text(links[1])
    assert code.inner_html() != first
