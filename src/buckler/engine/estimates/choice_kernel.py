"""F7 by estimate: a one-ply expectimax search, with the network valuing its leaves.

Each option is followed through every result of its roll, with the exact odds, and the one that is
worth most to its chooser is taken. An attacker counts on the defense that its target would choose.
In each function `rest` is the hidden layer without the layer of the attack's target.
"""

from buckler.core.fight_rules import OUT, UNDECIDED
from buckler.engine.estimates.value_kernel import (
    Net,
    estimate,
    final,
    hidden_layer,
    layer_in_state,
    see_who_is_coming,
)
from buckler.engine.kernels.marks import expanded, helper, outlined
from buckler.engine.kernels.tables import Vector
from buckler.engine.playing import strikes
from buckler.engine.playing.lineup import FIRST_ATTACK, Fight, set_state, verdict
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import first_outcome_of, matchup_of, memo, roll_of
from buckler.engine.transitions.records import Outcome

MARGIN_WEIGHT = 0.03
"""What the margin counts for beside the score: about what an estimate's error is."""
MANEUVER_HANDICAP = 0.02
"""What a maneuver must gain over an attack. Most leave the position much as it was, so an estimate
that flatters that position would have the winning team repeat them for ever.
"""
LEARNING_HANDICAP = 2.0
"""The same while learning, which no maneuver can gain. A loop of maneuvers would have its value
rest on nothing but itself, so values are learned of play that attacks whenever it can. Random
choices still show what each maneuver leads to.
"""
_ALIKE, _ILLEGAL = 1e-9, -1e9
_SCRAMBLE = 9_973.0  # a prime, to get a run of random numbers from one


@helper
def merit(score: float, margin: float) -> float:
    """F7: what a choice is judged by."""
    return score + MARGIN_WEIGHT * margin


@helper
def _value_after(
    net: Net, fight: Fight, rest: Vector, outcome: Outcome, team: int
) -> tuple[float, float]:
    """A team's score and margin after one outcome."""
    cast, attacker, target = net.cast, fight.attacker, fight.target
    attacker_before, target_before = fight.states[attacker], fight.states[target]
    attacker_state, target_state = strikes.states_after(cast, fight, outcome)
    net.work += 1
    states = net.store.states
    if states[target_state].standing == OUT or states[attacker_state].standing == OUT:
        set_state(cast, fight, attacker, attacker_state)
        set_state(cast, fight, target, target_state)
        ending = verdict(cast, fight)
        ended = final(net, fight, ending, team) if ending != UNDECIDED else (0.0, 0.0)
        set_state(cast, fight, attacker, attacker_before)
        set_state(cast, fight, target, target_before)
        if ending != UNDECIDED:
            return ended
    hidden = rest + layer_in_state(net, target_state, target)
    if attacker_state != attacker_before:
        hurt = layer_in_state(net, attacker_state, attacker)
        hidden = hidden + hurt - layer_in_state(net, attacker_before, attacker)
    return estimate(net, hidden, team)


@outlined
def choose_effect(net: Net, fight: Fight, rest: Vector, number: int) -> int:
    """The attacker's answer to one of the store's choices, after the roll."""
    store, team, most, best = net.store, net.cast.teams[fight.attacker], 0.0, 0
    for answer in range(store.choices[number].count):
        outcome = store.outcomes[store.choices[number].first_outcome + answer]
        score, margin = _value_after(net, fight, rest, outcome, team)
        if not answer or merit(score, margin) > most + _ALIKE:
            most, best = merit(score, margin), answer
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
            if best < 0 or merit(score, margin) > merit(kept[0], kept[1]) + _ALIKE:
                best, kept = option, (score, margin)
        if team == its_team:
            return best, kept[0], kept[1]
        if net.team_count == 2:
            return best, 1 - kept[0], -kept[1]
    elif best < 0:
        best = strikes.habitual_defense(net.cast, fight, matchup)
    score, margin = expect(net, fight, rest, matchup, best, team)
    return best, score, margin


@helper
def next_random(number: float) -> float:
    """Another number from 0 to 1, so that one draw of the dice serves for a whole choice."""
    return number * _SCRAMBLE % 1


@expanded
def _further_gain(net: Net, fight: Fight, target: int, strikes_left: int, before: float) -> float:
    """What an attack on several gains after its first target, taking the others as average."""
    count, gain = 0, 0.0
    for other in range(net.cast.size):
        beside = other != target and fight.places[other] == fight.places[target]
        if beside and net.merits[other] != _ILLEGAL:
            count, gain = count + 1, gain + net.merits[other] - before
    return gain * min(1.0, strikes_left / count) if count else 0.0


@outlined
def choose_attack(net: Net, fight: Fight, at_random: float, handicap: float) -> tuple[int, float]:
    """The attacker's best attack or further target, as `lineup.FIRST_ATTACK` numbers them, and its
    `merit`. With none to make, that is to stay.

    `handicap` is what a maneuver must gain over an attack. `at_random` is -1 or, to pick blindly
    instead, a number from 0 to 1.
    """
    cast, store, attacker = net.cast, net.store, fight.attacker
    state, team, goes_on = fight.states[attacker], cast.teams[attacker], fight.next_strike > 0
    see_who_is_coming(net, fight, fight.attacks_made + (not goes_on))
    others = hidden_layer(net, fight) - net.members[attacker].layer
    actions = strikes.actions_of(cast, fight, records.ACTIONS)
    engaged, count = strikes.is_engaged(cast, fight, attacker), len(actions)
    if goes_on:
        count = min(1, strikes.see_further_targets(cast, fight))
    elif store.states[state].acts != records.ATTACKING:
        count = 0
    best, most, its_merit = 0, 0.0, 0.0
    for place in range(count):
        action = store.actions[0 if goes_on else actions[place]]
        strike = fight.next_strike or action.strike
        if not goes_on:
            if not action.promising:
                continue
            fight.states[attacker] = memo(store, records.EXERTED_BY, state, action.value)
        hidden = others + layer_in_state(net, fight.states[attacker], attacker)
        for target in range(cast.size):
            if not goes_on:
                matchup = strikes.matchup_if_legal(cast, fight, target, action, engaged)
            else:
                legal = cast.seen[target] != OUT
                matchup = matchup_of(store, fight.states[target], strike) if legal else 0
            net.merits[target] = _ILLEGAL
            if matchup and at_random >= 0:
                net.merits[target] = at_random = next_random(at_random)
            elif matchup:
                fight.target, rest = target, hidden - net.members[target].layer
                _, score, margin = choose_defense(net, fight, rest, matchup, team)
                net.merits[target] = merit(score, margin)
        blind = at_random >= 0
        penalty = 0.0 if blind else handicap * store.strikes[strike].is_maneuver
        strikes_left = 0 if goes_on or blind else store.strikes[strike].targets - 1
        for target in range(cast.size):
            found = net.merits[target]
            if found == _ILLEGAL:
                continue
            if strikes_left:
                score, margin = estimate(net, hidden, team)
                found += _further_gain(net, fight, target, strikes_left, merit(score, margin))
            if not best or found - penalty > most + _ALIKE:
                best, most, its_merit = (
                    FIRST_ATTACK + target * count + place,
                    found - penalty,
                    found,
                )
    fight.states[attacker] = state
    if best:
        return best, its_merit
    see_who_is_coming(net, fight, cast.roles[attacker].attacks)
    score, margin = estimate(net, hidden_layer(net, fight), team)
    return best, merit(score, margin)
