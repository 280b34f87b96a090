"""F7 by estimate: the attacker's choice of a target and an action.

Each is valued as `choice_kernel.py` values a strike, counting on the defense that the target would
choose. Weighing every action on every enemy would take most of a study's time, so the search has
two passes. The first tries one attack of each kind on every enemy. The second tries the other
attacks of the kind that came out best, and the maneuvers, on the enemy that came out best.

While learning, a maneuver is chosen only where no attack can be made. A loop of maneuvers would
have its value rest on nothing but itself, so values are learned of play that attacks when it can.
Random choices still show what each maneuver leads to.
"""

from buckler.core.fight_rules import OUT, is_sheltered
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
_NOT_WEIGHED = -1e9
_NONE = -1
_SCRAMBLE = 9_973.0  # a prime, to get a run of random numbers from one


@outlined
def _merit_of_strike(
    net: Net, fight: Fight, hidden: Vector, who: int, matchup: int, floor: float
) -> float:
    """To the attacker, of a strike on `who`. Where that is below `floor`, so is what it gives.

    A target that defends best would take a defense that holds the attack below the attacker's
    best so far, or a better one still. So the first such defense settles it: an alpha-beta cutoff.
    """
    store, team, target = net.store, net.cast.teams[fight.attacker], net.members[who]
    fight.target, rest = who, hidden - target.layer  # `rest` is without the target's own layer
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
def _is_for_first_pass(net: Net, actions: Ints, place: int) -> bool:
    """Whether an action is the first promising attack of its kind. No maneuver is."""
    action = net.store.actions[actions[place]]
    for earlier in range(place):
        other = net.store.actions[actions[earlier]]
        if other.kind == action.kind and other.promising:
            return False
    return not net.store.strikes[action.strike].is_maneuver


@helper
def _is_for_second_pass(net: Net, actions: Ints, place: int, leader: int, learning: bool) -> bool:
    """`leader` is the place of the first pass's best action, or _NONE if it had no legal one."""
    action = net.store.actions[actions[place]]
    if _is_for_first_pass(net, actions, place):
        return False
    if leader == _NONE:
        return True
    if net.store.strikes[action.strike].is_maneuver:
        return not learning
    return action.kind == net.store.actions[actions[leader]].kind


@expanded
def _weigh(net: Net, fight: Fight, hidden: Vector, action: Action, only: int, floor: float) -> None:
    """Write in `net.merits` what an action is worth on `only` one enemy or, given _NONE, on all.

    `hidden` is the network's hidden layer once the attacker has paid for it.
    """
    cast, engaged = net.cast, strikes.is_engaged(net.cast, fight, fight.attacker)
    for target in range(cast.size):
        net.merits[target] = _NOT_WEIGHED
        # The first pass can't have picked one in shelter, nor the one that an action is limited to.
        overlooked = is_sheltered(fight.standings[target]) or action.only_on != records.ON_ANYBODY
        if only in (_NONE, target) or overlooked:
            matchup = strikes.matchup_if_legal(cast, fight, target, action, engaged)
            if matchup:
                net.merits[target] = _merit_of_strike(net, fight, hidden, target, matchup, floor)


@expanded
def choose_attack(net: Net, fight: Fight, learning: bool) -> tuple[int, float]:
    """The attacker's best choice, as `lineup.FIRST_ATTACK` numbers them, and its `merit`.

    With no attack to make, that is choice 0, to stay. This leaves `fight.target` changed.
    """
    cast, store, attacker = net.cast, net.store, fight.attacker
    state, team, member = fight.states[attacker], cast.teams[attacker], net.members[attacker]
    see_who_is_coming(net, fight, fight.attacks_made + 1)
    others = hidden_layer(net, fight) - member.layer
    actions = strikes.actions_of(cast, fight, records.ACTIONS)
    count = len(actions) if store.states[state].acts == records.ATTACKING else 0
    best_choice, best_merit, best_worth = 0, 0.0, 0.0  # its worth is its merit less any handicap
    only = leader = _NONE
    for second_pass in (False, True):
        if best_choice:
            only, leader = divmod(best_choice - FIRST_ATTACK, count)
        # The last best action is tried first, as a high floor cuts the most off.
        first = member.last_action
        for tried in range(count):
            place = (first + tried) % count
            action = store.actions[actions[place]]
            if second_pass:
                is_due = _is_for_second_pass(net, actions, place, leader, learning)
            else:
                is_due = _is_for_first_pass(net, actions, place)
            if not (is_due and action.promising):
                continue
            strike = store.strikes[action.strike]
            handicap, strikes_left = MANEUVER_HANDICAP * strike.is_maneuver, strike.targets - 1
            fight.states[attacker] = memo(store, records.EXERTED_BY, state, action.value)
            hidden = others + layer_in_state(net, fight.states[attacker], attacker)
            # An attack on several is worth what it gains on all its targets, so none is left out.
            floor = best_worth + handicap - ALIKE if best_choice else _NOT_WEIGHED
            whom, floor = (_NONE, _NOT_WEIGHED) if strikes_left else (only, floor)
            _weigh(net, fight, hidden, action, whom, floor)
            for target in range(cast.size):
                found = net.merits[target]
                if found == _NOT_WEIGHED:
                    continue
                if strikes_left:
                    score, margin = estimate(net, hidden, team)
                    found += _further_gain(net, fight, target, strikes_left, merit(score, margin))
                # A tie goes to the earlier choice, whichever was tried first.
                choice, worth = FIRST_ATTACK + target * count + place, found - handicap
                wins_tie = worth == best_worth and choice < best_choice
                if not best_choice or worth > best_worth or wins_tie:
                    best_choice, best_merit, best_worth = choice, found, worth
                    member.last_action = place
    fight.states[attacker] = state
    if best_choice:
        return best_choice, best_merit
    see_who_is_coming(net, fight, cast.roles[attacker].attacks)
    score, margin = estimate(net, hidden_layer(net, fight), team)
    return 0, merit(score, margin)


@expanded
def choose_further_target(net: Net, fight: Fight, at_random: float) -> int:
    """The choice of an attack's next target. See `random_attack` for `at_random`."""
    cast, best, most = net.cast, _NONE, 0.0
    see_who_is_coming(net, fight, fight.attacks_made)
    hidden = hidden_layer(net, fight)
    strikes.see_further_targets(cast, fight)
    for target in range(cast.size):
        if cast.seen[target] == OUT:
            continue
        if at_random >= 0:
            worth = at_random = next_random(at_random)
        else:
            matchup = matchup_of(net.store, fight.states[target], fight.next_strike)
            worth = _merit_of_strike(net, fight, hidden, target, matchup, _NOT_WEIGHED)
        if best == _NONE or worth > most:
            best, most = target, worth
    return FIRST_ATTACK + best


@expanded
def random_attack(net: Net, fight: Fight, at_random: float) -> int:
    """A legal attack or maneuver picked by `at_random`, a number from 0 to 1; or 0, to stay."""
    cast, store, best, most = net.cast, net.store, 0, -1.0
    actions = strikes.actions_of(cast, fight, records.ACTIONS)
    engaged = strikes.is_engaged(cast, fight, fight.attacker)
    attacks = store.states[fight.states[fight.attacker]].acts == records.ATTACKING
    for choice in range(cast.size * len(actions) if attacks else 0):
        target, place = divmod(choice, len(actions))
        action, at_random = store.actions[actions[place]], next_random(at_random)
        # Each gets a random number, and the greatest wins, so only a leader's legality matters.
        leads = action.promising and at_random > most
        if leads and strikes.matchup_if_legal(cast, fight, target, action, engaged):
            best, most = FIRST_ATTACK + choice, at_random
    return best
