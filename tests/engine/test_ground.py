"""Places, teams, morale and attacks on several, in every engine, held to the turn machine."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import brute
import pytest
from engine.narrated import same_as_told

import buckler
from benchmarks.random_fights import placed_fight, score, with_tactics
from buckler import limits
from buckler.core import machine
from buckler.engine.policies import habits
from buckler.engine.rng import Rng


def some_way_in(encounter, seed):
    """A position of a fight by habit, in the middle of a step or an attack on several if any is."""
    position, dice, seen = encounter.unattended(), Rng(seed), []
    while not isinstance(asked := machine.decision(position), machine.Over) and len(seen) < 60:
        seen.append(position)
        position = machine.apply(position, habits.answer(position, asked, dice))[0]
    under_way = [each for each in seen if each.round]
    chosen = Random(seed).choice([each for each in under_way if each.queue] or under_way)
    return replace(chosen, last_round=None)


@pytest.mark.parametrize("seed", range(24))
def test_the_simulator_plays_the_machines_fights(seed):
    same_as_told(buckler.build(placed_fight(seed)), 3)


@pytest.mark.parametrize("seed", range(24, 36))
def test_so_it_does_from_the_middle_of_an_action_and_through_a_file(seed):
    position = some_way_in(buckler.build(placed_fight(seed)), seed)
    again = buckler.loads(buckler.dumps(position), at_table=True, say=print)
    assert again.written(attack=True) == position.written(attack=True)
    sampled = buckler.simulate(position, 1, seed)
    for start in (position, again):
        told = buckler.fight(start, sampled.typical.seed)
        assert (told.winner, told.rounds) == (sampled.typical.winner, sampled.typical.rounds)
        assert all(told.end[who.name].is_out == who.out for who in sampled.combatants)


@pytest.mark.parametrize("seed", range(6))
def test_learned_play_is_the_same_told_and_counted(seed):
    with patch.multiple(limits, STUDY_WORK=30_000, PLAY_STATES=1):
        same_as_told(with_tactics(placed_fight(seed), attack="best", defense="best"), 2)


def solvable(seed):
    data = placed_fight(seed, small=True)
    return with_tactics(data, ["party", "foes"][seed // 2 % 2], attack="best", defense="best")


SMALL = (10, 13, 17, 18, 19, 22, 25, 26, 28, 32, 33, 36, 48, 64, 65, 67)
"""Seeds whose fights are small enough for brute force."""


@pytest.mark.parametrize("seed", SMALL)
def test_the_solver_finds_the_machines_best_play(seed):
    start = some_way_in(solvable(seed), seed)
    expected = brute.score(start, "party")
    assert buckler.solve(start, "tactics").score["party"] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("seed", (10, 13, 18, 22, 26, 28, 65, 67))
def test_solved_play_is_walked_as_it_is_told_and_scores_as_it_was_solved(seed):
    encounter = solvable(seed)
    same_as_told(encounter, 3)
    solved = buckler.solve(encounter, "tactics").score["party"]
    assert score(buckler.simulate(encounter, 20_000, 1)) == pytest.approx(solved, abs=0.015)


@pytest.mark.parametrize("seed", [13, 21, 26, 48])
@pytest.mark.slow
def test_learned_play_on_the_ground_is_near_exact_and_loses_to_no_habit(seed):
    data, side = placed_fight(seed, small=True), ["party", "foes"][seed // 2 % 2]
    exact = buckler.solve(solvable(seed), "tactics").score[side]
    with patch.multiple(limits, STUDY_WORK=20_000_000, PLAY_STATES=1):
        played = buckler.simulate(solvable(seed), 40_000, 1)
    assert not played.exact_play and score(played, side) == pytest.approx(exact, abs=0.015)
    for move in ("advance", "charge", "hold"):
        by_habit = buckler.solve(with_tactics(data, side, move=move), "tactics").score[side]
        assert by_habit <= exact + 1e-9 and by_habit < score(played, side) + 0.01


def fight(system, *sheets, **more):
    usual = {"rules": {"initiative": "listed"}, "tactics": {"defense": "greedy"}}
    return buckler.build({"system": system, "combatants": sheets} | usual | more)


def test_one_who_would_lose_by_closing_waits_for_ever_and_the_answer_says_why():
    """A lucky first blow would win, which must not be taken for the worth of waiting."""
    weak = {"name": "Weak", "side": "a", "tier": 1, "hp": 2, "at": "x"}
    strong = {"name": "Strong", "side": "b", "tier": 5, "hp": 1, "at": "z"}
    encounter = fight(
        "echelon",
        weak | {"tactics": {"attack": "best"}},
        strong | {"tactics": {"move": "hold", "defense": "passive"}},
        places=["x", "y", "z"],
    )
    solved = buckler.solve(encounter, "tactics")
    assert (solved.score, solved.endless) == ({"a": 0.5, "b": 0.5}, 1)
    assert "standoff" in solved.standoff and "Strong" in solved.standoff
    sampled = buckler.simulate(encounter, 20, 1)
    assert sampled.exact_play and sampled.unfinished == 20 and "Strong" in sampled.standoff
    assert "standoff" in buckler.fight(encounter, 1).verdict()


def test_an_archer_backs_away_when_that_wins():
    archer = {"name": "Archer", "side": "a", "tier": 3, "hp": 3, "at": "y", "weapons": ["bow"]}
    ogre = {"name": "Ogre", "side": "b", "tier": 4, "hp": 6, "at": "y", "weapons": ["club"]}
    ogre["tactics"] = {"move": "hold", "defense": "passive"}
    encounter = fight("echelon", archer, ogre, places=["x", "y"])
    advice = buckler.advise(encounter, "Archer")
    assert [(o.choice, o.best) for o in advice.steps] == [({"step": None}, 0), ({"step": "x"}, 1)]
    assert advice.best.answer == buckler.StepTo("x") and advice.best.score == pytest.approx(1)
    assert [option.choice["weapon"] for option in advice.options] == ["unarmed"]
    assert buckler.solve(encounter, "tactics").score["a"] < 0.3
    assert buckler.solve(encounter.playing_best("a"), "tactics").score["a"] == pytest.approx(1)


def test_a_target_who_has_fallen_still_counts_against_an_attack_on_several():
    blast = {"name": "blast", "targets": 2, "damage": 9}
    foes = [{"name": name, "side": "b", "tier": 1, "hp": 1} for name in ("B", "C", "D")]
    start = fight(
        "echelon", {"name": "A", "side": "a", "tier": 1, "hp": 1, "weapons": [blast]}, *foes
    )
    for answer in (
        machine.Start(),
        machine.Declare(1),
        machine.Defend("passive"),
        machine.Rolls([[8], [1]]),
    ):
        start = machine.apply(start, answer)[0]
    assert start["B"].is_out
    for option in buckler.advise(start, "A").options:
        after = machine.apply(start, option.answer)[0]
        assert option.score == pytest.approx(brute.score(after, "a"), abs=1e-9)


@pytest.mark.parametrize("seed", range(100, 112))
def test_advice_in_the_middle_of_an_action_is_the_score_after_each_choice(seed):
    position = some_way_in(buckler.build(placed_fight(seed, small=True)), seed)
    asked = machine.decision(position)
    while isinstance(asked, machine.RollDice | machine.RollStep | machine.ChooseEffect):
        position = machine.apply(position, habits.answer(position, asked, Rng(seed)))[0]
        asked = machine.decision(position)
    if isinstance(asked, machine.Over) or getattr(asked, "attacks_left", 1) == 0:
        position = machine.apply(buckler.build(placed_fight(seed, small=True)), machine.Start())[0]
        asked = machine.decision(position)
    two = (asked.attacker, asked.who) if isinstance(asked, machine.ChooseDefense) else (asked.who,)
    advice = buckler.advise(position, *(position.combatants[who].name for who in two))
    assert advice.exact
    for option in (*advice.options[:1], *advice.steps, advice.best):
        after = machine.apply(position, option.answer)[0]
        solved = buckler.solve(after, "tactics").score[advice.side]
        assert option.score == pytest.approx(solved, abs=1e-9)


def test_a_grab_from_another_place_holds_nobody():
    def duel(effect):
        net = {"name": "net", "hands": 0, "range": "ranged", "on_crit": effect}
        small = {"stamina": 0, "body": {"head": 0, "core": 2, "arms": 0, "legs": 0}}
        sheets = [
            small | {"name": "A", "side": "a", "at": "near", "weapons": [net]},
            small
            | {"name": "B", "side": "b", "at": "far", "weapons": [{"name": "bite", "hands": 0}]},
        ]
        fight = {"system": "24-system", "places": ["near", "far"], "combatants": sheets}
        fight["tactics"] = {"defense": ["none"]}
        return buckler.solve(buckler.build(fight), "tactics").score["a"]

    assert duel("grabbed") == pytest.approx(duel({"extra": 0}))
