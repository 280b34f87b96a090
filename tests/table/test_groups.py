"""What keeps a big fight quick, and initiative that is rolled each round."""

import pytest

from buckler.errors import BadInput
from table.playing import Playing
from table.seated import ECHELON, TWENTYFOUR

WOLVES = ["Wolf 1", "Wolf 2"]


def initiatives(fight, names):
    return [fight.scene[name].initiative for name in names]


def test_a_group_is_harmed_and_healed_in_one_step_or_not_at_all(table):
    fight = Playing(table, TWENTYFOUR)
    with pytest.raises(BadInput, match="Unknown combatant"):
        fight.do("harm", who=[*WOLVES, "Wolf 3"], amount=1)
    fight.do("hide", who="Wolf 2")
    fight.do("harm", who=[*WOLVES, "wolf 1"], amount=1, place="legs")
    assert [fight.state(name) for name in WOLVES] == [{"wounds": {"legs": 1}}] * 2
    assert fight.seen.log[0].text == "Wolf 1 is harmed"
    healed = fight.do("heal", who=["Mara", *WOLVES], amount=1, place="legs")
    assert [entry.text for entry in healed] == [f"{w} is healed by 1 (legs)" for w in WOLVES]
    fight.do("undo")
    fight.do("undo")
    assert [fight.state(name) for name in WOLVES] == [{}, {}]


def test_those_of_a_kind_can_share_one_roll_for_initiative(table):
    fight = Playing(table, TWENTYFOUR, start=False, initiative="rolled")
    for start in ({"faces": {"Wolf": [3, 4]}}, {"faces": {"Wolf 2": [3, 4]}, "together": True}):
        fight.do("start", **start)
        assert initiatives(fight, WOLVES) == [7, 7]
        fight.do("undo")
    fight.do("add", sheet={"name": "Rat", "side": "foes", "count": 6})
    fight.do("start", together=True)
    fight.do("add", sheet={"name": "Bat", "side": "foes", "count": 6})
    for kind in ("Rat", "Bat"):
        assert len(set(initiatives(fight, [f"{kind} {n}" for n in range(1, 7)]))) == 1
    fight.do("initiative", who=WOLVES, total=30)
    assert fight.order[:2] == WOLVES


def test_initiative_can_be_rolled_each_round(table):
    fight = Playing(table, ECHELON, start=False, initiative="each_round")
    fight.do("start", faces={"Mara": [9, 9], "Ives": [5, 5], "Ogre": [1, 1]})
    fight.do("set", who="Mara", state={"active_defenses": 0})
    with pytest.raises(BadInput, match="only as a round ends"):
        fight.do("next", faces={"Ogre": [12, 12]})
    fight.do("next")
    fight.do("next")
    assert "Begin round 2" in fight.pages()[0]
    fight.do("next", faces={"Mara": [1, 1], "Ives": [5, 5], "Ogre": [9, 9]})
    assert (fight.order, fight.turn, fight.state("Mara")) == (["Ogre", "Ives", "Mara"], "Ogre", {})
    fight.do("next")
    fight.do("next")
    fight.do("flee", who="Mara")
    assert (fight.scene.encounter.round, fight.turn) == (3, fight.order[0])
    assert fight.scene["Mara"].initiative is None
