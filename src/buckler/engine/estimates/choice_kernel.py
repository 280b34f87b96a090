"""F7 by estimate: a one-ply expectimax search, with the network valuing its leaves.

Each option is followed through every result of its roll, with the exact odds, and the one that is
worth most to its chooser is taken. An attacker counts on the defense that its target would choose.
In each function `rest` is the hidden layer without the layer of the attack's target.
"""

from buckler.core.fight_rules import OUT
from buckler.engine.estimates.value_kernel import (
    Net,
    estimate,
    final,
    hidden_layer,
    layer_in_state,
    see_who_is_coming,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.tables import Vector
from buckler.engine.kernels.turns import Fight
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import first_outcome_of, memo, roll_of
from buckler.engine.transitions.records import Outcome

MARGIN_WEIGHT = 0.03
"""What the margin counts for beside the score: about what an estimate's error is."""
MANEUVER_HANDICAP = 0.02
"""What a maneuver must gain over an attack. Most leave the position much as it was, so an estimate
that flatters that position would have the winning side repeat them for ever.
"""
LEARNING_HANDICAP = 2.0
"""The same while learning, which no maneuver can gain. A loop of maneuvers would have its value
rest on nothing but itself, so values are learned of play that attacks whenever it can. Random
choices still show what each maneuver leads to.
"""
_ALIKE = 1e-9
_SCRAMBLE = 9_973.0  # a prime, to get a run of random numbers from one


@helper
def _worth(score: float, margin: float) -> float:
    return score + MARGIN_WEIGHT * margin


@helper
def _value_after(
    net: Net, fight: Fight, rest: Vector, outcome: Outcome, side: int
) -> tuple[float, float]:
    """A side's score and margin after one outcome."""
    cast, attacker, target = net.cast, fight.attacker, fight.target
    attacker_before, target_before = fight.states[attacker], fight.states[target]
    attacker_state, target_state = turns.states_after(cast, fight, outcome)
    net.work += 1
    states = net.store.states
    if states[target_state].standing == OUT or states[attacker_state].standing == OUT:
        turns.set_state(cast, fight, attacker, attacker_state)
        turns.set_state(cast, fight, target, target_state)
        verdict = turns.verdict(cast, fight)
        ended = final(net, fight, verdict, side) if verdict != turns.UNDECIDED else (0.0, 0.0)
        turns.set_state(cast, fight, attacker, attacker_before)
        turns.set_state(cast, fight, target, target_before)
        if verdict != turns.UNDECIDED:
            return ended
    hidden = rest + layer_in_state(net, target_state, target)
    if attacker_state != attacker_before:
        hurt = layer_in_state(net, attacker_state, attacker)
        hidden = hidden + hurt - layer_in_state(net, attacker_before, attacker)
    return estimate(net, hidden, side)


@outlined
def choose_effect(net: Net, fight: Fight, rest: Vector, number: int) -> int:
    """The attacker's answer to one of the store's choices, after the roll."""
    store, side, most, best = net.store, net.cast.roles[fight.attacker].side, 0.0, 0
    for answer in range(store.choices[number].count):
        outcome = store.outcomes[store.choices[number].first_outcome + answer]
        score, margin = _value_after(net, fight, rest, outcome, side)
        if not answer or _worth(score, margin) > most + _ALIKE:
            most, best = _worth(score, margin), answer
    return best


@helper
def chosen_outcome(net: Net, fight: Fight, rest: Vector, number: int) -> Outcome:
    """A result's outcome, once an attacker who plays best has made any choice that it leaves."""
    store = net.store
    choice = store.outcomes[number].choice
    if choice and net.cast.roles[fight.attacker].attacks_best:
        number = store.choices[choice].first_outcome + choose_effect(net, fight, rest, choice)
    return store.outcomes[number]


@outlined
def expect(
    net: Net, fight: Fight, rest: Vector, matchup: int, option: int, side: int
) -> tuple[float, float]:
    """A side's expected score and margin under one defense."""
    store = net.store
    first, roll = (
        first_outcome_of(store, matchup, option),
        store.rolls[roll_of(store, matchup, option)],
    )
    mean_score = mean_margin = score = margin = 0.0
    after = backlash = 0
    for result in range(roll.result_count):
        outcome = chosen_outcome(net, fight, rest, first + result)
        if (outcome.after != after) | (outcome.backlash != backlash):
            after, backlash = outcome.after, outcome.backlash
            score, margin = _value_after(net, fight, rest, outcome, side)
        chance = store.chances[roll.first_chance + result]
        mean_score, mean_margin = mean_score + chance * score, mean_margin + chance * margin
    return mean_score, mean_margin


@outlined
def choose_defense(
    net: Net, fight: Fight, rest: Vector, matchup: int, side: int
) -> tuple[int, float, float]:
    """The option that the target takes, and `side`'s score and margin under it."""
    role, best, kept = net.cast.roles[fight.target], -1 - fight.stage, (0.0, 0.0)
    if best < 0 and role.defends_best:
        for option in range(net.store.matchups[matchup].option_count):
            score, margin = expect(net, fight, rest, matchup, option, role.side)
            if best < 0 or _worth(score, margin) > _worth(kept[0], kept[1]) + _ALIKE:
                best, kept = option, (score, margin)
        if side == role.side:
            return best, kept[0], kept[1]
        if net.side_count == 2:
            return best, 1 - kept[0], -kept[1]
    elif best < 0:
        best = turns.habitual_defense(net.cast, fight, matchup)
    score, margin = expect(net, fight, rest, matchup, best, side)
    return best, score, margin


@outlined
def choose_attack(net: Net, fight: Fight, at_random: float, handicap: float) -> tuple[int, int]:
    """The attacker's target, and its action's place. `at_random`, from 0 to 1, picks blindly.

    `handicap` is what a maneuver must gain over an attack.
    """
    cast, store, attacker = net.cast, net.store, fight.attacker
    state, side = fight.states[attacker], cast.roles[attacker].side
    see_who_is_coming(net, fight, fight.attacks_made + 1)
    others = hidden_layer(net, fight) - net.members[attacker].layer
    actions, found, most, best = turns.actions_of(cast, fight), False, 0.0, (0, 0)
    for place in range(len(actions)):
        action = store.actions[actions[place]]
        fight.states[attacker] = memo(store, records.EXERTED_BY, state, action.value)
        hidden = others + layer_in_state(net, fight.states[attacker], attacker)
        penalty = handicap * store.strikes[action.strike].is_maneuver
        for target in range(cast.size if action.promising else 0):
            matchup = turns.matchup_if_legal(cast, fight, target, action)
            if not matchup:
                continue
            if at_random >= 0:
                worth = at_random = at_random * _SCRAMBLE % 1
            else:
                fight.target, rest = target, hidden - net.members[target].layer
                _, score, margin = choose_defense(net, fight, rest, matchup, side)
                worth = _worth(score, margin) - penalty
            if not found or worth > most + _ALIKE:
                found, most, best = True, worth, (target, place)
    fight.states[attacker] = state
    return best
