"""Fights in which best play is estimated: to learn from, to check an estimate by, or to count.

Choices are made by `choice_kernel.py`, except that while learning a share of them explore at random
(an ε-greedy policy). Outside plain counting, each roll's luck is taken out of a fight's result, by
adding what was expected of the roll and taking off the estimate after it. That is a control
variate: it leaves the mean as it was, with far less noise.
"""

from buckler.engine.estimates.choice_kernel import (
    LEARNING_HANDICAP,
    MANEUVER_HANDICAP,
    choose_attack,
    choose_defense,
    choose_effect,
    chosen_outcome,
    expect,
)
from buckler.engine.estimates.learn_kernel import (
    BY_POLICY,
    MOST_STEPS,
    RANDOM_ATTACK,
    RANDOM_DEFENSE,
    learn,
)
from buckler.engine.estimates.value_kernel import (
    Net,
    estimate,
    final,
    hidden_layer,
    see_who_is_coming,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import expanded, helper
from buckler.engine.kernels.tables import Doubles, Memory, Row, Table
from buckler.engine.kernels.turns import Fight
from buckler.engine.kernels.vectors import zeros
from buckler.engine.rng import BITS
from buckler.engine.sampling.dice_kernel import Dice, draw, pick, roll
from buckler.engine.sampling.simulate_kernel import (
    Counts,
    begin,
    count_ending,
    count_states,
    roll_order,
)
from buckler.engine.transitions.lookups import first_outcome_of, matchup_of, roll_of

# What to do with each fight. To WEIGH or to DECIDE, it is taken just as far as its next choice.
COUNT, LEARN, CHECK, WEIGH, DECIDE = range(5)
_DRAWS = 2.0**BITS


class Result(Row):
    """Of one fight, for each of the network's outputs."""

    scores: Doubles
    margins: Doubles


class Task(Memory):
    mode: int
    learning_rate: float
    exploration: float
    """The share of choices that are made at random."""
    enough_work: float
    """No fight is begun once this much has been done."""
    results: Table[Result]
    """Fights take turns among its rows."""


@helper
def _explore(dice: Dice, share: float) -> float:
    """For that share of the choices, a random number from 0 to 1 to choose by. Otherwise -1."""
    number = draw(dice) / _DRAWS / share if share else 1.0
    return number if number < 1 else -1.0


@helper
def _expected(net: Net, result: Result, taken: int, side: int, score: float, margin: float) -> None:
    """Add what is now expected to the result, and write the TD error of the last step taken."""
    result.scores[side] += score
    result.margins[side] += margin
    if taken:
        errors = net.steps[taken - 1].errors
        errors[2 * side] = score - errors[2 * side]
        errors[2 * side + 1] = margin - errors[2 * side + 1]


@expanded
def _write_step(net: Net, fight: Fight, number: int, result: Result) -> None:
    """Write the position after an attack as a step, and take its estimate off the result."""
    step, hidden = net.steps[number], hidden_layer(net, fight)
    step.hidden = hidden
    for who in range(net.cast.size):
        step.states[who], step.threats[who] = fight.states[who], net.members[who].threat
    for side in range(len(net.outputs)):
        score, margin = estimate(net, hidden, side)
        step.errors[2 * side], step.errors[2 * side + 1] = score, margin
        result.scores[side] -= score
        result.margins[side] -= margin


@expanded
def _declare(net: Net, fight: Fight, dice: Dice, count: int, exploration: float) -> tuple[int, int]:
    """Declare the next attack, by the estimate or else on one of `count` candidates.

    Gives its option as the solver numbers them, or -1 for a habit's, and how it was chosen.
    """
    cast, option, how = net.cast, -1, BY_POLICY
    if cast.roles[fight.attacker].attacks_best:
        # A random attack teaches less than a random defense, so there are fewer.
        at_random, actions = _explore(dice, exploration / 2), turns.actions_of(cast, fight)
        handicap = LEARNING_HANDICAP if exploration else MANEUVER_HANDICAP
        target, place = choose_attack(net, fight, at_random, handicap)
        turns.declare_action(cast, fight, target, cast.store.actions[actions[place]])
        option, how = target * len(actions) + place, RANDOM_ATTACK if at_random >= 0 else how
    else:
        turns.declare(cast, fight, fight.candidates[pick(dice, count)])
    return option, how


@expanded
def _fight(net: Net, run: Counts, task: Task, result: Result) -> tuple[int, int]:
    """Play the first lane's fight, and give its verdict and rounds; or, to DECIDE, the choice."""
    cast, store, mode = net.cast, net.store, task.mode
    fight, dice = run.fights[0], run.dice[0]
    verdict, rounds, taken = turns.UNDECIDED, 0, 0
    while verdict == turns.UNDECIDED and rounds < run.most_rounds:
        # The attack.
        how = BY_POLICY
        if not fight.strike:
            count = turns.advance(cast, fight)
            net.work += 1
            if not count:
                rounds += 1
                roll_order(cast, run, 0, False)
                continue
            option, how = _declare(net, fight, dice, count, task.exploration)
            if mode == DECIDE:
                return option, 0

        # The defense.
        target, role, rest = fight.target, cast.roles[fight.target], zeros()
        matchup = matchup_of(store, fight.states[target], fight.strike)
        anyone_chooses = cast.roles[fight.attacker].attacks_best or role.defends_best
        if mode == COUNT and not fight.stage and not anyone_chooses:
            option = turns.habitual_defense(cast, fight, matchup)
        else:
            see_who_is_coming(net, fight, fight.attacks_made)
            rest = hidden_layer(net, fight) - net.members[target].layer
            if fight.stage > 0:
                return choose_effect(net, fight, rest, fight.stage), 0
            option, score, margin = choose_defense(net, fight, rest, matchup, 0)
            for side in range(0 if mode == COUNT else len(net.outputs)):
                if side:
                    score, margin = expect(net, fight, rest, matchup, option, side)
                _expected(net, result, taken, side, score, margin)
        if mode >= WEIGH:
            return option, 0
        if role.free_to_defend and not fight.stage:
            at_random = _explore(dice, task.exploration)
            tried = int(at_random * store.matchups[matchup].option_count)
            if at_random >= 0 and tried != option:
                option, how = tried, min(how, RANDOM_DEFENSE)
        if taken:
            net.steps[taken - 1].then = how
        if taken == MOST_STEPS:
            learn(net, taken, task.learning_rate)
            taken = 0

        # The roll.
        rolled = roll_of(store, matchup, option)
        if not store.strikes[fight.strike].is_maneuver:
            run.totals[target].defenses[store.rolls[rolled].defense] += 1
        outcome = first_outcome_of(store, matchup, option) + roll(store, dice, rolled)
        verdict = turns.land(cast, fight, chosen_outcome(net, fight, rest, outcome))
        if mode != COUNT and verdict == turns.UNDECIDED:
            _write_step(net, fight, taken, result)
            taken += mode == LEARN

    # The last attack's expectation already has the ending in it, unless the rounds ran out.
    if mode == COUNT or verdict == turns.UNDECIDED:
        for side in range(len(net.outputs)):
            score, margin = final(net, fight, verdict, side)
            _expected(net, result, taken, side, score, margin)
        net.steps[max(taken - 1, 0)].then = BY_POLICY
    if mode == LEARN:
        learn(net, taken, task.learning_rate)
    return verdict, rounds


def play_by_estimate(net: Net, run: Counts, task: Task, first: int, last: int) -> int:
    """Play the fights with these numbers, and give the next number; or, to DECIDE, the choice."""
    net.work = 0
    for number in range(first, last):
        begin(net.cast, run, 0, number)
        verdict, rounds = _fight(net, run, task, task.results[number % len(task.results)])
        if task.mode == DECIDE:
            return verdict
        if task.mode == COUNT:
            count_ending(run, number, verdict, rounds)
            count_states(net.cast, run, run.fights[0], 1)
        if net.work >= task.enough_work:
            return number + 1
    return last
