"""F7 by estimate: the attacker's choice of a target and an action.

Each is valued as `choice_kernel.py` values a strike, counting on the defense that the target would
choose. Weighing every action on every enemy would take most of a study's time, so the search has
two passes. The first tries one attack of each kind on every enemy. The second tries the other
attacks of the kind that came out best, and the maneuvers, on the enemy that came out best.
"""

from buckler.core.fight_rules import OUT
from buckler.core.place_rules import HOLDER
from buckler.engine.estimates.choice_kernel import ALIKE, choose_defense, expect, merit
from buckler.engine.estimates.value_kernel import (
    Net,
    estimate,
    hidden_layer,
    layer_in_state,
    see_who_is_coming,
)
from buckler.engine.kernels.marks import expanded, helper, outlined
from buckler.engine.kernels.tables import Ints, Vector
from buckler.engine.playing import strikes
from buckler.engine.playing.lineup import FIRST_ATTACK, Fight
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import matchup_of, memo, roll_of
from buckler.engine.transitions.records import Action

MANEUVER_HANDICAP = 0.02
"""What a maneuver must gain over an attack. Most leave the position much as it was, so an estimate
that flatters that position would have the winning team repeat them for ever.
"""
LEARNING_HANDICAP = 2.0
"""The same while learning, which no maneuver can gain. A loop of maneuvers would have its value
rest on nothing but itself, so values are learned of play that attacks whenever it can. Random
choices still show what each maneuver leads to.
"""
_NOT_WEIGHED = -1e9
_ANYBODY = -1
_SCRAMBLE = 9_973.0  # a prime, to get a run of random numbers from one


@expanded
def _merit_of_strike(net: Net, fight: Fight, rest: Vector, matchup: int, floor: float) -> float:
    """To the attacker. Where that is below `floor`, any number below `floor` may be given.

    A target that defends best would take a defense that holds the attack below the attacker's
    best so far, or a better one still. So the first such defense settles it: an alpha-beta cutoff.
    """
    store, team, target = net.store, net.cast.teams[fight.attacker], net.members[fight.target]
    if net.team_count > 2 or not net.cast.roles[fight.target].defends_best:
        _, score, margin = choose_defense(net, fight, rest, matchup, team)
        return merit(score, margin)
    count, first, least = store.matchups[matchup].option_count, 0, 0.0
    for option in range(count):
        if store.rolls[roll_of(store, matchup, option)].defense == target.last_defense:
            first = option
    for tried in range(count):
        option = (first + tried) % count
        score, margin = expect(net, fight, rest, matchup, option, team)
        if not tried or merit(score, margin) < least:
            least = merit(score, margin)
            target.last_defense = store.rolls[roll_of(store, matchup, option)].defense
        if least < floor:
            break
    return least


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
        if beside and net.merits[other] != _NOT_WEIGHED:
            count, gain = count + 1, gain + net.merits[other] - before
    return gain * min(1.0, strikes_left / count) if count else 0.0


@helper
def _leads_its_kind(net: Net, actions: Ints, place: int) -> bool:
    """Whether an action is for the first pass: an attack, and the first of its kind."""
    action = net.store.actions[actions[place]]
    for earlier in range(place):
        other = net.store.actions[actions[earlier]]
        if other.kind == action.kind and other.promising:
            return False
    return not net.store.strikes[action.strike].is_maneuver


@expanded
def _weigh(
    net: Net,
    fight: Fight,
    hidden: Vector,
    action: Action,
    only: int,
    floor: float,
    at_random: float,
) -> None:
    """Write in `net.merits` what an action is worth on each enemy, or on `only` one of them.

    A maneuver is always weighed on those whom no attack can reach for shelter, and on a holder.
    """
    cast, store = net.cast, net.store
    engaged = strikes.is_engaged(cast, fight, fight.attacker)
    for target in range(cast.size):
        matchup, always = 0, fight.standings[target] < OUT or action.reach == HOLDER
        if fight.next_strike:
            if cast.seen[target] != OUT:
                matchup = matchup_of(store, fight.states[target], fight.next_strike)
        elif only in (_ANYBODY, target) or always:
            matchup = strikes.matchup_if_legal(cast, fight, target, action, engaged)
        net.merits[target] = _NOT_WEIGHED
        if matchup and at_random >= 0:
            net.merits[target] = at_random = next_random(at_random)
        elif matchup:
            fight.target, rest = target, hidden - net.members[target].layer
            net.merits[target] = _merit_of_strike(net, fight, rest, matchup, floor)


@outlined
def choose_attack(net: Net, fight: Fight, at_random: float, handicap: float) -> tuple[int, float]:
    """The attacker's choice, as `lineup.FIRST_ATTACK` numbers them, and its `merit`.

    That is an attack, or the next target of one on several or, where it has neither, to stay.
    `handicap` is what a maneuver must gain over an attack. `at_random` is -1 or, to pick blindly
    instead, a number from 0 to 1.
    """
    cast, store, attacker, blind = net.cast, net.store, fight.attacker, at_random >= 0
    state, team, goes_on = fight.states[attacker], cast.teams[attacker], fight.next_strike > 0
    see_who_is_coming(net, fight, fight.attacks_made + (not goes_on))
    others = hidden_layer(net, fight) - net.members[attacker].layer
    actions = strikes.actions_of(cast, fight, records.ACTIONS)
    count = len(actions) if store.states[state].acts == records.ATTACKING else 0
    if goes_on:
        count = min(1, strikes.see_further_targets(cast, fight))
    best, most, its_merit, only, kind = 0, 0.0, 0.0, _ANYBODY, 0
    first = 0 if blind else net.members[attacker].last_action
    for tried in range(count if blind or goes_on else 2 * count):
        place, second_pass = (first + tried) % count, tried >= count
        if tried == count and best:
            only = (best - FIRST_ATTACK) // count
            kind = store.actions[actions[(best - FIRST_ATTACK) % count]].kind
        action, penalty, strikes_left = store.actions[0 if goes_on else actions[place]], 0.0, 0
        if not goes_on:
            strike = store.strikes[action.strike]
            if not action.promising or not (
                blind or second_pass != _leads_its_kind(net, actions, place)
            ):
                continue
            if not blind:
                penalty, strikes_left = handicap * strike.is_maneuver, strike.targets - 1
            if kind and (penalty >= LEARNING_HANDICAP or not (penalty or action.kind == kind)):
                continue
            fight.states[attacker] = memo(store, records.EXERTED_BY, state, action.value)
        hidden = others + layer_in_state(net, fight.states[attacker], attacker)
        floor = most + penalty - ALIKE if best and not strikes_left else _NOT_WEIGHED
        # What an attack on several is worth depends on all whom it may go on to.
        _weigh(net, fight, hidden, action, _ANYBODY if strikes_left else only, floor, at_random)
        at_random = next_random(1 - at_random / 2) if blind else at_random
        for target in range(cast.size):
            found = net.merits[target]
            if found == _NOT_WEIGHED:
                continue
            if strikes_left:
                score, margin = estimate(net, hidden, team)
                found += _further_gain(net, fight, target, strikes_left, merit(score, margin))
            # A tie goes to the earlier choice, whichever was tried first.
            choice, worth = FIRST_ATTACK + target * count + place, found - penalty
            if not best or worth > most or (worth == most and choice < best):
                best, most, its_merit = choice, worth, found
                net.members[attacker].last_action = place
    fight.states[attacker] = state
    if best:
        return best, its_merit
    see_who_is_coming(net, fight, cast.roles[attacker].attacks)
    score, margin = estimate(net, hidden_layer(net, fight), team)
    return best, merit(score, margin)
