"""Whole fights, as a bot plays them."""

import json
from pathlib import Path

from table.playing import Playing

from buckler.games import find_game
from buckler.table.actions import actions_of


def test_a_bot_plays_a_whole_fight(served):
    fight = served.gm.post("/api/fights", json={"example": "bridge"}).json()
    while not fight["over"]:
        action = {"do": "auto" if fight["round"] else "start"}
        body = {"revision": fight["revision"], "action": action}
        done = served.gm.post(f"/api/fights/{fight['id']}/actions", json=body).json()
        fight = done["fight"]
    assert done["entries"][-1]["text"].startswith(("Victory for", "Nobody is left"))


def test_every_action_is_played_in_one_fight(table):
    lines = Path(__file__).with_name("every_action.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert sorted(row["do"] for row in rows) == sorted(actions_of(find_game("24-system")))
    fight = Playing(table, "ambush", start=False, initiative="rolled")
    for row in rows:
        fight.do(**row)
    assert fight.log[-1].text == "Rain sets in"
