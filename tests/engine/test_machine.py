"""The turn machine, and the kernels against it from the middle of a round."""

import pickle
from collections import Counter
from dataclasses import replace
from random import Random

import brute
import pytest
from support import echelon, twentyfour

import buckler
from buckler.core import machine
from buckler.core.machine import Declare, Defend, Delay, EndTurn, Pick, Rolls, Start
from buckler.engine.policies import habits
from buckler.engine.rng import Rng, fight_seed


def after(position, *answers):
    for answer in answers:
        position = machine.apply(position, answer)[0]
    return position


def turns(position, count):
    names = []
    for _ in range(count):
        position = after(position, EndTurn())
        names.append(f"{position.current.name}{position.round}")
    return " ".join(names)


@pytest.fixture
def abc():
    return after(twentyfour({}, {}, {}, initiative="listed"), Start())


def test_an_attack_is_four_steps_and_changes_nobody_until_the_last(abc):
    asked, position = [], abc
    for answer in (Declare(1), Defend("none"), Rolls([[12, 5]]), Pick("legs")):
        assert position.combatants == abc.combatants
        asked.append(type(machine.decision(position)).__name__)
        position, events = machine.apply(position, answer)
    assert asked == ["ChooseAction", "ChooseDefense", "RollDice", "ChooseEffect"]
    assert position["B"].state.wounds.legs == 2 and events[0].hit
    assert machine.decision(position) == machine.ChooseAction(0, 0)


@pytest.mark.parametrize("answers", [[Defend("none")], [Declare(1), EndTurn()], [Start()]])
def test_an_answer_out_of_place_is_refused(abc, answers):
    with pytest.raises(buckler.IllegalMove):
        after(abc, *answers)


def test_an_edit_during_an_attack_is_seen_by_its_next_step(abc):
    waiting = after(abc, Declare(1))
    assert "dodge" in {option.defense for option in machine.decision(waiting).menu.options}
    aimed = machine.attack_under_way(waiting).aim
    a, b = (who.with_state(who.state._replace(stamina=-2)) for who in abc.combatants[:2])
    for edited in (
        waiting.with_combatants(a),
        replace(waiting, combatants=(a, *abc.combatants[1:])),
    ):
        assert machine.attack_under_way(edited).aim == a.fighter.attack(a.state).aim != aimed
        assert machine.decision(edited).attack == machine.attack_under_way(edited)
    assert not waiting.over
    fled = [replace(who, fled=True) for who in abc.combatants if who.side == b.side]
    assert waiting.with_combatants(*fled).over


def test_moving_in_the_order_neither_skips_nor_repeats_a_turn(abc):
    assert turns(abc.moved(0, 2), 5) == "B1 C1 B2 C2 A2"
    assert turns(after(abc, EndTurn(), EndTurn()).moved(2, 0), 3) == "C2 A2 B2"


def test_delaying_for_one_earlier_in_the_order_moves_nobody_up():
    fight = after(twentyfour({}, {}, {}, initiative="listed"), Start(), EndTurn(), EndTurn())
    joined = fight.joined_by(replace(fight["A"], name="D")).moved(3, 0)
    delayed = after(joined, Delay())
    assert delayed.current.name == "D" and turns(delayed, 5) == "C1 D2 A2 B2 C2"


def test_a_delayed_turn_goes_on_without_starting_again(abc):
    attacked = after(abc, Declare(1), Defend("none"), Rolls([[1, 1]]))
    resumed = after(attacked, Delay(2), EndTurn(), EndTurn())
    assert (resumed.turn, resumed["A"]) == (attacked.turn._replace(resumed=True), attacked["A"])
    assert turns(resumed, 3) == "B2 C2 A2"
    with pytest.raises(buckler.IllegalMove, match="Everybody else"):
        after(resumed, Delay())


def test_a_files_tactics_are_every_sheets_defaults():
    sheets = [
        {"name": "A", "side": "a"},
        {"name": "B", "side": "b", "tactics": {"target": "random"}},
    ]
    tactics = {"target": "weakest", "defense": "dodge"}
    fight = buckler.build({"system": "24-system", "tactics": tactics, "combatants": sheets})
    assert [who.sheet.tactics.target for who in fight.combatants] == ["weakest", "random"]
    assert [who.fighter.priority for who in fight.combatants] == [("dodge",)] * 2


@pytest.mark.parametrize(
    ("turn", "field"),
    [({"who": "Z"}, "who"), ({"round": 2}, "who"), ({"who": "A", "listed": ["A"]}, "listed")],
)
def test_a_bad_turn_is_located(turn, field):
    with pytest.raises(buckler.BadInput) as error:
        buckler.build(echelon({}, {}).written() | {"turn": turn})
    assert error.value.problems[0].path == ("turn", field)


def under_way(encounter, seed):
    """Some way into a fight in which turns are delayed, moved and given, and somebody may flee."""
    random, rng, position = Random(seed), Rng(seed), encounter
    for _ in range(random.randint(2, 14)):
        answer = habits.answer(position, machine.decision(position), rng)
        later = after(position, answer)
        while later.pending:
            later = after(later, habits.answer(later, machine.decision(later), rng))
        who, whim = random.randrange(len(later.combatants)), random.random()
        if whim < 0.2 and later.up_next() is not None and later.current.takes_turns:
            later = after(later, Delay())
        elif whim < 0.4:
            later = later.moved(who, random.randrange(len(later.order)))
        elif whim < 0.45:
            fled = replace(later.combatants[who], fled=True)
            later = machine.settle(later.replacing({who: fled}))[0]
        if later.over:
            break
        position = later
    return position


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 2)) for seed in range(12)]
)
def test_a_fight_under_way_is_the_same_in_a_file_the_narrator_and_the_simulator(seed, monkeypatch):
    # They must agree however well they play, so a shorter study serves.
    monkeypatch.setattr("buckler.limits.STUDY_WORK", 500_000)
    position = under_way(buckler.load(["cover", "dragon", "barding"][seed % 3]), seed)
    read = buckler.loads(buckler.dumps(position))
    told = [buckler.fight(position, fight_seed(seed, number)) for number in range(4)]
    assert buckler.fight(read, fight_seed(seed, 0)).log() == told[0].log()
    assert pickle.loads(pickle.dumps(position)).written() == position.written() == read.written()
    sampled = buckler.simulate(read, 4, seed)
    assert sampled.lengths == Counter(fight.rounds for fight in told)
    for found in sampled.combatants:
        start = position[found.name]
        lost = [start.fighter.losses(start.state, fight.end[found.name].state) for fight in told]
        assert list(found.losses.values()) == [sum(each) / 4 for each in zip(*lost, strict=True)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("defense", ["best", "tactics"])
def test_the_solver_agrees_with_the_machine_from_the_middle_of_a_round(seed, defense):
    small = echelon(
        {"hp": 4, "attacks": 2, "tactics": {"target": ["random", "first"][seed % 2]}},
        {"hp": 2, "tier": 1, "state": {"unaware": True}},
        {"hp": 2, "tier": 1, "armor": "1d10"},
        success_on=6,
    )
    position = under_way(small, seed)
    expected = brute.score(position, "red", best=defense == "best")
    assert buckler.solve(position, defense).score["red"] == pytest.approx(expected, abs=1e-10)


def test_a_fight_too_long_to_tell_is_refused(monkeypatch):
    monkeypatch.setattr(buckler.limits, "FIGHT_ATTACKS", 5)
    with pytest.raises(buckler.TooLarge, match="5 attacks"):
        buckler.fight(buckler.load("duel"), 1)
