"""Fights in which best play is estimated: to learn from, to check an estimate by, or to count.

Choices are made by `choice_kernel.py`, except that while learning a share of them explore at random
(an ε-greedy policy). Outside plain counting, each roll's luck is taken out of a fight's result, by
adding what was expected of the roll and taking off the estimate after it. That is a control
variate: it leaves the mean as it was, with far less noise.
"""

from buckler.core.fight_rules import UNDECIDED
from buckler.engine.estimates.choice_kernel import (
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
from buckler.engine.kernels.marks import call_kernel, expanded, helper
from buckler.engine.kernels.tables import Doubles, Memory, Row, Table
from buckler.engine.kernels.vectors import zeros
from buckler.engine.playing import strikes, turns
from buckler.engine.playing.lineup import STAY, Fight, verdict
from buckler.engine.rng import BITS
from buckler.engine.sampling.dice_kernel import Dice, draw, roll, sampled_option
from buckler.engine.sampling.simulate_kernel import (
    Counts,
    begin,
    count_ending,
    count_states,
    roll_order,
)
from buckler.engine.transitions.lookups import first_outcome_of, matchup_of, roll_of

# What to do with each fight.
COUNT = 0  # play it out, and count how it ends
LEARN = 1  # play it out, exploring, and learn from it
CHECK = 2  # the same as COUNT, and give its result with the luck taken out
WEIGH = 3  # play on to its next strike, and give what that is expected to lead to
DECIDE = 4  # give the choice that best play makes in it now. It must be at one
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
    """Fights take turns among its rows, and add to them, so they start as zeros."""


@helper
def _explore(dice: Dice, share: float) -> float:
    """For that share of the choices, a random number from 0 to 1 to choose by. Otherwise -1."""
    number = draw(dice) / _DRAWS / share if share else 1.0
    return number if number < 1 else -1.0


@helper
def _expected(net: Net, result: Result, taken: int, team: int, score: float, margin: float) -> None:
    """Add what is now expected to the result, and write the TD error of the last step taken.

    That step's `errors` have held its own estimates until now.
    """
    result.scores[team] += score
    result.margins[team] += margin
    if taken:
        errors = net.steps[taken - 1].errors
        errors[2 * team] = score - errors[2 * team]
        errors[2 * team + 1] = margin - errors[2 * team + 1]


@helper
def _write_step(net: Net, fight: Fight, number: int, result: Result) -> None:
    """Write the position after an attack as a step, and take its estimate off the result."""
    step, hidden = net.steps[number], hidden_layer(net, fight)
    step.hidden = hidden
    for who in range(net.cast.size):
        step.states[who], step.threats[who] = fight.states[who], net.members[who].threat
    for team in range(len(net.outputs)):
        score, margin = estimate(net, hidden, team)
        step.errors[2 * team], step.errors[2 * team + 1] = score, margin
        result.scores[team] -= score
        result.margins[team] -= margin


@helper
def _close_step(net: Net, task: Task, taken: int, how: int) -> int:
    """Note how the last step was followed, make room for another, and give the steps kept."""
    if taken:
        net.steps[taken - 1].then = how
    if taken < MOST_STEPS:
        return taken
    learn(net, taken, task.learning_rate)
    return 0


@expanded
def _fight(net: Net, run: Counts, task: Task, result: Result) -> tuple[int, int]:
    """Play one fight, and give its verdict and rounds; or, to DECIDE, the choice.

    A fight may start in the middle of a strike. Its `stage` is then below 0 if the defense has been
    declared, or above 0, which only DECIDE is given, at a choice that the dice have left.
    """
    cast, store, mode = net.cast, net.store, task.mode
    fight, dice = run.fights[0], run.dice[0]
    ending, rounds, taken, how, by_flight = UNDECIDED, 0, 0, BY_POLICY, False
    while ending == UNDECIDED and rounds < run.most_rounds:
        # All that comes between strikes.
        if not fight.strike:
            count = turns.advance(cast, fight)
            net.work += 1
            if count == turns.ROUND_OVER:
                rounds += 1
                roll_order(cast, run, 0, False)
                continue
            if count == turns.LAST_HAS_FLED:
                ending, by_flight = verdict(cast, fight), True
                continue
            if turns.is_chosen(cast, fight):
                # A random attack teaches less than a random defense, so there are fewer.
                net.at_random = _explore(dice, task.exploration / 2)
                choice = call_kernel(net.chooser_address, net, int(mode == LEARN), 0, 0)
                if mode == DECIDE:
                    return choice, 0
                option = turns.chosen_option(cast, fight, choice)
                how = RANDOM_ATTACK if net.at_random >= 0 else how
            else:
                option = sampled_option(cast, fight, dice, count)
            turns.take(cast, fight, option)
            # Moves are chosen by the value of turns with no attack, so those are steps too.
            if option == STAY and mode == LEARN:
                see_who_is_coming(net, fight, fight.attacks_made)
                for team in range(len(net.outputs)):
                    score, margin = estimate(net, hidden_layer(net, fight), team)
                    _expected(net, result, taken, team, score, margin)
                taken = _close_step(net, task, taken, how)
                _write_step(net, fight, taken, result)
                taken, how = taken + 1, BY_POLICY
            if not fight.strike:
                continue

        # The defense.
        target, role, rest = fight.target, cast.roles[fight.target], zeros()
        matchup = matchup_of(store, fight.states[target], fight.strike)
        anyone_chooses = cast.roles[fight.attacker].attacks_best or role.defends_best
        if mode == COUNT and not fight.stage and not anyone_chooses:
            option = strikes.habitual_defense(cast, fight, matchup)
        else:
            # While an attack has further targets, its maker still counts as a coming threat.
            see_who_is_coming(net, fight, fight.attacks_made - (fight.next_strike > 0))
            rest = hidden_layer(net, fight) - net.members[target].layer
            if fight.stage > 0:
                return choose_effect(net, fight, rest, fight.stage), 0
            option, score, margin = choose_defense(net, fight, rest, matchup, 0)
            for team in range(0 if mode == COUNT else len(net.outputs)):
                if team:
                    score, margin = expect(net, fight, rest, matchup, option, team)
                _expected(net, result, taken, team, score, margin)
        if mode in (WEIGH, DECIDE):
            return option, 0
        if role.free_to_defend and not fight.stage:
            at_random = _explore(dice, task.exploration)
            tried = int(at_random * store.matchups[matchup].option_count)
            if at_random >= 0 and tried != option:
                option, how = tried, RANDOM_DEFENSE if how == BY_POLICY else how
        taken, how = _close_step(net, task, taken, how), BY_POLICY

        # The roll.
        rolled = roll_of(store, matchup, option)
        if not store.strikes[fight.strike].is_maneuver:
            run.totals[target].defenses[store.rolls[rolled].defense] += 1
        outcome = first_outcome_of(store, matchup, option) + roll(store, dice, rolled)
        ending = strikes.land(cast, fight, chosen_outcome(net, fight, rest, outcome))
        if mode != COUNT and ending == UNDECIDED:
            _write_step(net, fight, taken, result)
            taken += mode == LEARN

    # The last attack's expectation already has the ending in it, if it ended the fight.
    if mode == COUNT or by_flight or ending == UNDECIDED:
        for team in range(len(net.outputs)):
            score, margin = final(net, fight, ending, team)
            _expected(net, result, taken, team, score, margin)
        net.steps[max(taken - 1, 0)].then = how
    if mode == LEARN:
        learn(net, taken, task.learning_rate)
    return ending, rounds


def play_by_estimate(net: Net, run: Counts, task: Task, first: int, last: int) -> int:
    """Play the fights with these numbers, and give the next number; or, to DECIDE, the choice."""
    net.work = 0
    for number in range(first, last):
        begin(net.cast, run, 0, number)
        ending, rounds = _fight(net, run, task, task.results[number % len(task.results)])
        if task.mode == DECIDE:
            return ending  # which is then the choice
        if task.mode in (COUNT, CHECK):
            count_ending(run, number, run.fights[0], ending, rounds)
            count_states(net.cast, run, run.fights[0], 1)
        if net.work >= task.enough_work:
            return number + 1
    return last
