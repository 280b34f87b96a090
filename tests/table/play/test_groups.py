"""What keeps a big fight quick, and initiative that is rolled each round."""

import pytest
from support import HABITS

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


def horde(table, initiative):
    sheets = [{"name": "Mara", "side": "party"}, {"name": "Rat", "side": "foes", "count": 4}]
    file = {"system": "24-system", "tactics": HABITS, "combatants": sheets}
    return Playing(table, file, start=False, initiative=initiative)


def rats(fight):
    return [member.initiative for member in fight.scene.members[1:]]


def test_reinforcements_share_the_roll_of_their_kind(table):
    fight = horde(table, "rolled")
    fight.do("start", together=True, faces={"Rat": [12, 12], "Mara": [1, 1]})
    fight.do("add", sheet={"name": "Rat", "side": "foes", "count": 2, "initiative": -1})
    assert rats(fight) == [24] * 4 + [23] * 2
    fight.do("add", sheet={"name": "Rat", "side": "foes"}, faces=[2, 2])
    assert rats(fight)[-1] == 4


def test_a_typed_total_is_its_whole_kinds(table):
    fight = horde(table, "rolled")
    fight.do("initiative", who="Rat 2", total=40)
    fight.do("start", together=True)
    assert rats(fight) == [40] * 4
    fight.do("initiative", who="Rat 3", total=-5)
    assert (rats(fight), fight.order[0]) == ([-5] * 4, "Mara")


def test_a_kind_can_roll_together_after_a_switch_to_each_round(table):
    fight = horde(table, "listed")
    fight.do("start")
    fight.do("rules", rules={"initiative": "each_round"}, together=True)
    for _ in range(5):
        fight.do("next")
    assert len(set(rats(fight))) == 1
    for _ in range(4):
        fight.do("next")
    fight.do("next", together=False, faces={"Rat 1": [12, 12], "Rat": [1, 1]})
    assert rats(fight) == [24, 2, 2, 2]


def test_initiative_dice_are_used_by_a_turn_played_by_tactics_or_else_refused(table):
    fight = horde(table, "each_round")
    fight.do("flee", who="Rat 4")
    with pytest.raises(BadInput, match="Rat 4 has fled"):
        fight.do("start", faces={"Rat 4": [3, 3]})
    fight.do("start", faces={"Rat": [9, 9], "Mara": [1, 1]})
    with pytest.raises(BadInput, match="only as a round ends"):
        fight.do("auto", faces={"Mara": [12, 11]})
    for _ in range(3):
        fight.do("next")
    waits = fight.do("auto", faces={"Mara": [12, 11]}, wait_for=fight.order)
    assert "were not used" in waits[-1].text
    fight.do("undo")
    fight.do("auto", faces={fight.scene["Mara"].identity: [12, 11]})
    assert fight.scene["Mara"].initiative == 23


def test_undo_names_all_of_a_group(table):
    fight = Playing(table, TWENTYFOUR)
    fight.do("harm", who=WOLVES, amount=1)
    assert fight.do("undo")[0].text == "Undone: Wolf 1 is harmed by 1; Wolf 2 is harmed by 1"
