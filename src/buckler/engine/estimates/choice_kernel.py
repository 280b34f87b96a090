"""F7 by estimate: a one-ply expectimax search, with the network valuing its leaves.

Each option is followed through every result of its roll, with the exact odds, and the one that is
worth most to its chooser is taken. This has the choices within one strike.
In each function `rest` is the hidden layer without the layer of the attack's target.
"""

from buckler.core.fight_rules import OUT, UNDECIDED
from buckler.engine.estimates.value_kernel import (
    Net,
    estimate,
    final,
    layer_in_state,
)
from buckler.engine.kernels.marks import expanded, helper, outlined
from buckler.engine.kernels.tables import Vector
from buckler.engine.playing import strikes
from buckler.engine.playing.lineup import Fight, set_state, verdict
from buckler.engine.transitions.lookups import first_outcome_of, roll_of
from buckler.engine.transitions.records import Outcome

MARGIN_WEIGHT = 0.03
"""What the margin counts for beside the score: about what an estimate's error is."""
ALIKE = 1e-9


@helper
def merit(score: float, margin: float) -> float:
    """F7: what a choice is judged by."""
    return score + MARGIN_WEIGHT * margin


@outlined
def _ending(
    net: Net, fight: Fight, attacker_state: int, target_state: int, team: int
) -> tuple[bool, float, float]:
    """Whether the fight is over with the two in these states and, if so, a team's final values."""
    cast, attacker, target = net.cast, fight.attacker, fight.target
    attacker_before, target_before = fight.states[attacker], fight.states[target]
    set_state(cast, fight, attacker, attacker_state)
    set_state(cast, fight, target, target_state)
    ending = verdict(cast, fight)
    score, margin = final(net, fight, ending, team) if ending != UNDECIDED else (0.0, 0.0)
    set_state(cast, fight, attacker, attacker_before)
    set_state(cast, fight, target, target_before)
    return ending != UNDECIDED, score, margin


@outlined
def _attackers_layer(net: Net, fight: Fight, state: int) -> Vector:
    """Few outcomes change the attacker, so this is kept out of the loops that value them."""
    return layer_in_state(net, state, fight.attacker)


@helper
def _value_after(
    net: Net, fight: Fight, rest: Vector, outcome: Outcome, team: int
) -> tuple[float, float]:
    """A team's score and margin after one outcome."""
    states, attacker_before = net.store.states, fight.states[fight.attacker]
    attacker_state, target_state = strikes.states_after(net.cast, fight, outcome)
    net.work += 1
    if states[target_state].standing == OUT or states[attacker_state].standing == OUT:
        is_over, score, margin = _ending(net, fight, attacker_state, target_state, team)
        if is_over:
            return score, margin
    hidden = rest + layer_in_state(net, target_state, fight.target)
    if attacker_state != attacker_before:
        hurt = _attackers_layer(net, fight, attacker_state)
        hidden = hidden + hurt - _attackers_layer(net, fight, attacker_before)
    return estimate(net, hidden, team)


@outlined
def choose_effect(net: Net, fight: Fight, rest: Vector, number: int) -> int:
    """The attacker's answer to one of the store's choices, after the roll."""
    store, team, most, best = net.store, net.cast.teams[fight.attacker], 0.0, 0
    for answer in range(store.choices[number].count):
        outcome = store.outcomes[store.choices[number].first_outcome + answer]
        score, margin = _value_after(net, fight, rest, outcome, team)
        if not answer or merit(score, margin) > most + ALIKE:
            most, best = merit(score, margin), answer
    return best


@expanded
def chosen_outcome(net: Net, fight: Fight, rest: Vector, number: int) -> Outcome:
    """A result's outcome, once an attacker who plays best has made any choice that it leaves."""
    store = net.store
    choice = store.outcomes[number].choice
    if choice and net.cast.roles[fight.attacker].attacks_best:
        number = store.choices[choice].first_outcome + choose_effect(net, fight, rest, choice)
    return store.outcomes[number]


@outlined
def expect(
    net: Net, fight: Fight, rest: Vector, matchup: int, option: int, team: int
) -> tuple[float, float]:
    """A team's expected score and margin under one defense."""
    store = net.store
    first, roll = (
        first_outcome_of(store, matchup, option),
        store.rolls[roll_of(store, matchup, option)],
    )
    mean_score = mean_margin = score = margin = 0.0
    after = effect = 0
    for result in range(roll.result_count):
        outcome = chosen_outcome(net, fight, rest, first + result)
        if (outcome.after != after) | (outcome.effect != effect):
            after, effect = outcome.after, outcome.effect
            score, margin = _value_after(net, fight, rest, outcome, team)
        chance = store.chances[roll.first_chance + result]
        mean_score, mean_margin = mean_score + chance * score, mean_margin + chance * margin
    return mean_score, mean_margin


@outlined
def choose_defense(
    net: Net, fight: Fight, rest: Vector, matchup: int, team: int
) -> tuple[int, float, float]:
    """The option that the target takes, and `team`'s score and margin under it."""
    role, best, kept = net.cast.roles[fight.target], -1 - fight.stage, (0.0, 0.0)
    its_team = net.cast.teams[fight.target]
    if best < 0 and role.defends_best:
        for option in range(net.store.matchups[matchup].option_count):
            score, margin = expect(net, fight, rest, matchup, option, its_team)
            if best < 0 or merit(score, margin) > merit(kept[0], kept[1]) + ALIKE:
                best, kept = option, (score, margin)
        if team == its_team:
            return best, kept[0], kept[1]
        if net.team_count == 2:
            return best, 1 - kept[0], -kept[1]
    elif best < 0:
        best = strikes.habitual_defense(net.cast, fight, matchup)
    score, margin = expect(net, fight, rest, matchup, best, team)
    return best, score, margin
