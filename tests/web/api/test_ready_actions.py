"""Advice comes with actions that can be posted as they are."""

import pytest

pytestmark = pytest.mark.slow

APART = {
    "system": "echelon",
    "rules": {"initiative": "listed"},
    "places": ["near", "far"],
    "combatants": [
        {"name": "Knight", "side": "party", "at": "near", "tier": 2, "hp": 2}
        | {"weapons": ["sword", "bow"]},
        {"name": "Ogre", "side": "foes", "at": "far", "tier": 2, "hp": 2, "weapons": ["club"]}
        | {"mask": "Shape"},
    ],
}


def tried(fight, action):
    """What an action put in the log. It is then undone."""
    entries = fight.do(**action)["entries"]
    fight.do("undo")
    return " ".join(part["text"] for entry in entries for part in (entry, *entry["lines"]))


def test_every_option_has_an_action_that_takes_it(served):
    fight = served.create(encounter=APART)
    fight.do("start")
    advice = fight.get("/advice", attacker="Knight")
    (shot,), (stay, step) = advice["options"], advice["steps"]
    assert "attacks Ogre with bow" in tried(fight, shot["action"])
    assert stay["action"] == shot["action"]
    assert "steps from near to far" in tried(fight, step["action"])
    assert advice["action"] == (step if step["best"] else stay)["action"]

    two = {"attacker": "Knight", "defender": "Ogre"}
    for option in fight.get("/advice", **two)["options"]:
        assert f"defense: {option['defense'].replace(':', ' ')}" in tried(fight, option["action"])
    assert "defense: " in tried(fight, fight.get("/advice", **two, rounds=1)["action"])

    fight.do(**shot["action"])
    declared = fight.get("/advice", **two)
    assert declared["action"] == {"do": "defend", "defense": declared["best"]}
    assert fight.do(**declared["action"])["fight"]["waiting"]["do"] == "roll"


def test_the_action_for_a_defense_changes_once_the_attack_is_declared(served):
    fight, two = served.create(example="duel"), {"attacker": "Knight", "defender": "Troll"}
    fight.do("start")
    assert fight.get("/advice", **two)["action"]["do"] == "attack"
    fight.do("declare", **two)
    assert fight.get("/advice", **two)["action"]["do"] == "defend"


def test_a_seats_action_is_in_the_names_that_it_knows(served):
    fight = served.create(encounter=APART)
    link = fight.seat("Knight", advice=True)
    fight.do("start")
    with served.client() as seat:
        advice = seat.get(f"{link}/advice")
        assert "Ogre" not in advice.text
        (shot,) = (each["action"] for each in advice.json()["options"] if each["do"] == "declare")
        revision = seat.get(f"{link}/state").json()["revision"]
        assert seat.post(f"{link}/actions", json={"revision": revision, "action": shot}).is_success
    assert fight.get()["waiting"]["defender"] == "Ogre"
