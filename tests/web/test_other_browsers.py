"""A seat's fight in WebKit, which every iPhone uses, and a game master's in Firefox."""

import pytest
from table.seated import HABITS

from web.other_browsers import ENTER, ESCAPE, eventually, firefox, webkit

pytestmark = pytest.mark.slow
DUEL = {
    "system": "24-system",
    "rules": {"initiative": "listed"},
    "tactics": HABITS,
    "combatants": [
        {"name": "Mara", "side": "party", "melee": 3, "shield": True, "weapons": ["sword"]},
        {"name": "Raider", "side": "foes", "weapons": ["axe"], "body": {"head": 9, "core": 2}},
    ],
}


def thrown(fight):
    entries = (entry for item in reversed(fight.get("/log")) for entry in item["entries"])
    return [line["faces"] for entry in entries for line in entry["lines"] if line["faces"]]


def test_a_seat_plays_a_fight_in_webkit_across_a_restart(own_server, tmp_path_factory):
    server = own_server()
    fight = server.create(encounter=DUEL)
    with webkit(tmp_path_factory.mktemp("webkit")) as phone:

        def tap(selector, text=""):
            """A tap so soon after a new question would be taken for a stray one."""
            phone.wait_for(selector, text)
            since = phone.run("return performance.now()")
            eventually(lambda: phone.run("return performance.now()") > since + 400, "a moment")
            phone.click(selector, text)

        def strike():
            tap("#move button", "Attack")
            phone.wait_for("#move", "Waiting for the defense")
            fight.do("defend", defense="none")
            phone.click("#move [data-face]")
            phone.press("7 7")
            tap("#move button", "Use these dice")
            phone.wait_for("[aria-label='The latest']")
            eventually(lambda: not fight.get()["waiting"], "the roll")

        phone.resize(390, 750)
        phone.visit(fight.seat("Mara"))
        phone.wait_for("#move", "The fight hasn’t started")
        fight.do("start")
        strike()
        tap("#move button", "End turn")
        phone.wait_for("#move", "Raider’s turn")
        fight.do("declare", defender="Mara")
        phone.wait_for("#move.defend")
        assert phone.run("return document.documentElement.scrollWidth <= innerWidth")
        server.kill()
        tap("#move .card", "dodge")
        eventually(lambda: "will count once" in phone.text("#offline"), "the banner")
        server.start()
        phone.wait_for("#move", "Waiting for the roll")
        eventually(lambda: not phone.text("#offline"), "the banner to go")
        fight.do("roll", faces=[[1, 1]])
        fight.do("next")
        strike()
        phone.wait_for("#move", "Victory for party")
        assert (phone.text("#toast"), phone.errors()) == ("", [])
    assert thrown(fight) == [[7, 7], [1, 1], [7, 7]]


def test_a_game_master_runs_a_fight_in_firefox_across_a_restart(own_server, tmp_path_factory):
    server = own_server()
    fight = server.create(encounter=DUEL)
    with firefox(tmp_path_factory.mktemp("firefox")) as desk:
        desk.resize(1366, 768)
        desk.visit(server.base + fight.get()["watch"])
        desk.run("localStorage.forecast = 'off'")  # which would keep a core busy
        desk.visit(f"{server.base}/fights/{fight.id}?token={server.token}")
        desk.click("button", "Start the fight")
        desk.wait_for("#center-title", "Mara’s turn")
        desk.press(f"11d7 7{ENTER}n")
        desk.wait_for("#center-title", "Raider’s turn")
        desk.click(".target", "Mara")
        desk.click("[data-defense=dodge]")
        desk.wait_for(".throw button", "against dodge")
        desk.press("d1 1")
        desk.click(".throw button", "Use these dice")
        desk.wait_for(".latest", "miss")

        desk.click(".combatants .name", "Raider")
        desk.wait_for("dialog")
        desk.press(ESCAPE)
        desk.click(".combatants .name", "Mara")
        desk.wait_for("dialog", "Amount")
        server.kill()
        desk.press(f"1{ENTER}")
        eventually(lambda: "will count once" in desk.text("#offline"), "the banner")
        server.start()
        desk.wait_for(".log", "Mara")
        eventually(lambda: not desk.text("#offline"), "the banner to go")
        assert fight.who("Mara")["state"]["wounds"] == {"core": 1}

        desk.press(f"nur11d7 7{ENTER}")
        desk.wait_for("#center-title", "Victory for party")
        assert desk.errors() == []
    assert thrown(fight) == [[7, 7], [1, 1], [7, 7]]
