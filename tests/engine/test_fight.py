"""F1 to F6, in the narrated fight."""

from collections import Counter

import pytest
from support import CASES, by_habit, echelon, twentyfour

import buckler
from buckler.core.fight_rules import turn_order

SWORD = {"weapons": ["sword"]}
STURDY = {"hp": 500}


def first_round(encounter, seed=1):
    return buckler.fight(encounter, seed).exchanges[0]


def pairs(encounter, seed=1):
    return [blow.attacker.name + blow.defender.name for blow in first_round(encounter, seed)]


@pytest.mark.parametrize("name", buckler.examples())
def test_every_example_plays_to_its_end_the_same_way_each_time(name):
    example = buckler.loads("tactics: {defense: greedy}\n" + buckler.example(name))
    told = buckler.fight(example, 7)
    assert told.finished
    assert told.log() == buckler.fight(example, 7).log()
    assert told.log() != buckler.fight(example, 8).log()


@pytest.mark.parametrize(("name", "rules"), [("ambush", {"past_floor": "wounds"}), ("bridge", {})])
def test_a_seed_keeps_its_story(name, rules):
    story = (CASES / f"{name}-seed-1.txt").read_text("utf-8")
    assert buckler.fight(by_habit(name, rules), 1).log() == story.splitlines()


def test_the_faces_told_give_the_fight_told():
    encounter = by_habit("dragon")
    for blow in first_round(encounter):
        faces = [roll.faces for roll in blow.rolls]
        again = buckler.resolve(
            encounter, blow.attacker.name, blow.defender.name, blow.option.defense, faces
        )
        assert (again.losses, again.backlash, again.steps) == (
            blow.losses,
            blow.backlash,
            blow.steps,
        )
        encounter = encounter.with_combatants(again.attacker, again.defender)


def test_f1_highest_first_and_ties_to_the_first_listed():
    assert turn_order([10, 14, 10, 14, 3]) == [1, 3, 0, 2, 4]
    told = buckler.fight(echelon({}, {"initiative": 30}), 1)
    assert told.order == ("B", "A")
    assert told.initiative[0].total == sum(told.initiative[0].faces) + 30
    assert buckler.fight(echelon({}, {"initiative": 30}, initiative="listed"), 1).order == (
        "A",
        "B",
    )


def test_f2_each_attack_picks_its_target_afresh():
    giant = {"attacks": 3, "weapons": [{"name": "club", "dice": "20d12"}], **STURDY}
    assert pairs(echelon(giant, {"hp": 1}, {"hp": 1}, STURDY, initiative="listed")) == [
        "AB",
        "AC",
        "AD",
        "DA",
    ]


def test_f4_the_unaware_wake_on_their_turn_and_the_helpless_never():
    asleep, bound = {"state": {"unaware": True}, **STURDY}, {"state": {"helpless": True}, **STURDY}
    told = buckler.fight(echelon(STURDY, asleep, initiative="listed", max_rounds=2), 1)
    assert [blows[0].option.defense for blows in told.exchanges] == ["passive", "active:unarmed"]
    told = buckler.fight(echelon(STURDY, bound, max_rounds=3), 1)
    assert {(b.attacker.name, b.option.defense) for r in told.exchanges for b in r} == {
        ("A", "passive")
    }


def test_f5_endings():
    frail = {"hp": 1, "weapons": [{"name": "pin", "dice": "1d4"}], "tactics": {"defense": "active"}}
    drawn = buckler.fight(echelon(frail, frail), 1)
    assert (drawn.winner, drawn.finished, drawn.rounds) == (None, True, 1)
    idle = {"tactics": {"attack": "hold"}}
    stalled = buckler.fight(twentyfour(idle, idle, max_rounds=4), 1)
    assert (stalled.winner, stalled.finished, stalled.rounds) == (None, False, 4)
    assert "Unfinished after 4 rounds." in stalled.log()
    over = buckler.fight(echelon({}, {"state": {"hp": 0}}), 1)
    assert (over.winner, over.rounds) == ("red", 0)


def test_f6_targets():
    def target(tactic, *foes, seed=1):
        fight = twentyfour(
            {"tactics": {"target": tactic}}, *foes, initiative="listed", max_rounds=1
        )
        return pairs(fight, seed)[0][1]

    hidden, hurt = {"cover": "total"}, {"state": {"wounds": {"core": 2}}}
    assert target("first", hidden, {"state": {"wounds": {"core": 5}}}, {}) == "D"
    assert target("weakest", {}, hurt, {"body": {"core": 3}}) == "C"
    assert target("weakest", {}, hurt | hidden) == "B"
    drawn = Counter(target("random", {}, hidden, {}, seed=seed) for seed in range(100))
    assert set(drawn) == {"B", "D"} and min(drawn.values()) > 35


def test_f6_one_in_total_cover_or_on_hold_makes_no_attack():
    fight = twentyfour({}, {"cover": "total"}, {"tactics": {"attack": "hold"}}, initiative="listed")
    assert pairs(fight) == ["AC"]


def test_f6_a_priority_list_takes_its_first_legal_entry_else_no_defense():
    feather = {"attacks": 4, "weapons": [{"name": "feather", "wounds": 0}]}
    defender = SWORD | {"shield": 9, "tactics": {"defense": ["object", "parry", "shield"]}}
    blows = first_round(twentyfour(feather, defender, initiative="listed", crit_wounds=0))
    assert [blow.option.defense for blow in blows[:4]] == ["parry", "shield", "none", "none"]


def test_initiative_each_round_is_told_with_each_round_and_is_not_solved():
    sheet = {"hp": 60, "tactics": {"defense": "greedy"}}
    duel = echelon(sheet, sheet, initiative="each_round")
    told = buckler.fight(duel, 1)
    assert sum("Turn order" in line for line in told.log()) == told.rounds > 5
    firsts = [rolls[0].name for rolls in (told.initiative, *told.rerolls.values())]
    assert firsts == [attacks[0].attacker.name for attacks in told.exchanges]
    assert len(set(firsts)) == 2
    with pytest.raises(buckler.TooLarge, match="each_round"):
        buckler.solve(duel)
