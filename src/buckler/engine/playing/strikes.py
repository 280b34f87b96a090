"""Attacks over a store's numbers: whom they can reach, declaring them, and landing their strikes.

An attack is declared on its first target, which sets `Fight.strike`. An engine then picks a defense
and one of its outcomes, and `land`s that. An attack on several leaves its `next_strike` to be made.
"""

from buckler.core import place_rules
from buckler.core.fight_rules import OUT, UNDECIDED, takes_turns, targets
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.kernels.tables import Ints
from buckler.engine.playing.lineup import (
    MAY_STEP,
    STEPPED,
    STILL,
    Fight,
    Lineup,
    end_relations,
    set_state,
    verdict,
    with_lasting_relations,
)
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import (
    answer_to,
    habit_of,
    listed,
    matchup_of,
    memo,
    roll_of,
)
from buckler.engine.transitions.records import Action, Outcome


@helper
def is_engaged(cast: Lineup, fight: Fight, who: int) -> bool:
    return cast.place_count > 0 and place_rules.is_engaged(
        cast.size, who, cast.teams, fight.standings, fight.places
    )


@helper
def actions_of(cast: Lineup, fight: Fight, topic: int) -> Ints:
    """The attacker's ACTIONS, which best play weighs, or its habit's ATTACKS, or its WAY_IN."""
    return listed(cast.store, memo(cast.store, topic, fight.states[fight.attacker], 0))


@helper
def _see(cast: Lineup, fight: Fight, reach: int, engaged: bool) -> int:
    size, who = cast.size, fight.attacker
    return place_rules.in_reach(
        size, who, reach, engaged, cast.teams, fight.standings, fight.places, cast.seen
    )


@outlined
def _pick_weapon(cast: Lineup, fight: Fight) -> bool:
    """F10: plan the first attack with the best prospect, and see who is in its reach.

    Gives False where none can reach anybody. It then sees its own place, unless it is engaged.
    """
    attacks = actions_of(cast, fight, records.ATTACKS)
    engaged, best = is_engaged(cast, fight, fight.attacker), place_rules.NO_TARGET
    reach = place_rules.FAR if engaged else place_rules.NEAR
    for place in range(len(attacks)):
        action = cast.store.actions[attacks[place]]
        prospect = _see(cast, fight, action.reach, engaged)
        if prospect > best:
            cast.planned, best, reach = attacks[place], prospect, action.reach
        if best == place_rules.ABLE_TARGET:
            return True
    _see(cast, fight, reach, engaged)
    return best > place_rules.NO_TARGET


@helper
def find_targets(cast: Lineup, fight: Fight) -> int:
    """F6: write the targets of the attacker's habit as the candidates, and count them."""
    role, seen = cast.roles[fight.attacker], fight.standings
    way_in, cast.planned = role.has_way_in > 0, 0
    if cast.place_count:
        way_in, seen = not _pick_weapon(cast, fight) and way_in, cast.seen
    return targets(cast.size, listed(cast.store, role.target_ranks), seen, way_in, fight.candidates)


@outlined
def see_further_targets(cast: Lineup, fight: Fight) -> int:
    """F11: see those whom the attack on several may go on to, and count them."""
    place = 0
    for who in range(cast.size):
        place = fight.places[who] if fight.struck[who] else place
    size, who, standings = cast.size, fight.attacker, fight.standings
    return place_rules.further_targets(
        size, who, place, cast.teams, standings, fight.places, fight.struck, cast.seen
    )


@helper
def matchup_if_legal(cast: Lineup, fight: Fight, target: int, action: Action, engaged: bool) -> int:
    """That of an enemy under one of the attacker's actions, or 0 if the action can't be made."""
    store, attacker = cast.store, fight.attacker
    if fight.standings[target] == OUT or cast.teams[target] == cast.teams[attacker]:
        return 0
    if action.only_on != records.ON_ANYBODY:
        names = listed(store, store.details[fight.states[attacker]].related)
        if not len(names) or names[action.only_on] != cast.roles[target].name:
            return 0
    if cast.place_count:
        beside = fight.places[target] == fight.places[attacker]
        # After a step, what such an action would count as is among the actions already.
        repeats = fight.footwork == STEPPED and action.after_step > 0
        if repeats or not place_rules.reaches(action.reach, engaged, beside):
            return 0
    matchup = matchup_of(store, fight.states[target], action.strike)
    return matchup if store.matchups[matchup].option_count else 0


@helper
def _end_attack(fight: Fight) -> None:
    fight.next_strike = 0
    for who in range(len(fight.struck)):
        fight.struck[who] = 0


@outlined
def plan_next_strike(cast: Lineup, fight: Fight, strike: int) -> None:
    """Have an attack go on after those that it has struck, if it can."""
    left = cast.store.strikes[strike].targets
    for who in range(cast.size):
        left -= fight.struck[who]
    if left > 0 and see_further_targets(cast, fight):
        fight.next_strike = strike
    else:
        _end_attack(fight)


@helper
def strike_at(cast: Lineup, fight: Fight, target: int, strike: int) -> None:
    fight.target, fight.strike = target, strike
    if len(fight.struck):
        fight.struck[target] = 1
        plan_next_strike(cast, fight, strike)


@helper
def exert(cast: Lineup, fight: Fight, action: Action) -> None:
    state = memo(cast.store, records.EXERTED_BY, fight.states[fight.attacker], action.value)
    fight.states[fight.attacker] = state


@helper
def declare(cast: Lineup, fight: Fight, target: int, number: int) -> None:
    """Declare one of the store's actions on a target or, given 0, the attacker's usual attack."""
    store, state = cast.store, fight.states[fight.attacker]
    if number:
        if fight.footwork == STEPPED:
            number = store.actions[number].after_step or number
        exert(cast, fight, store.actions[number])
        strike = store.actions[number].strike
    else:
        fight.states[fight.attacker] = answer_to(store, records.EXERTED, state)
        strike = answer_to(store, records.ATTACK, state)
    fight.attacks_made += 1
    fight.footwork = STILL if fight.footwork == MAY_STEP else fight.footwork
    strike_at(cast, fight, target, strike)


@helper
def habitual_defense(cast: Lineup, fight: Fight, matchup: int) -> int:
    """The option that the target's habit takes against the strike under way."""
    store, priority = cast.store, cast.roles[fight.target].priority
    if not priority:
        return habit_of(store, matchup, fight.standings[fight.attacker])
    best = least = 0
    for option in range(store.matchups[matchup].option_count):
        its_rank = listed(store, priority)[store.rolls[roll_of(store, matchup, option)].defense]
        if not option or its_rank < least:
            best, least = option, its_rank
    return best


@helper
def states_after(cast: Lineup, fight: Fight, outcome: Outcome) -> tuple[int, int]:
    """The attacker's state and the target's, after one outcome of the strike under way."""
    store, attacker, target = cast.store, fight.states[fight.attacker], outcome.after
    if store.states[target].names_attacker:
        target = memo(store, records.NAMED, target, cast.roles[fight.attacker].name)
        target = with_lasting_relations(cast, fight, fight.target, target)
    if outcome.effect:
        attacker = memo(store, records.SUFFERED, attacker, outcome.effect)
    return attacker, target


@helper
def land(cast: Lineup, fight: Fight, outcome: Outcome) -> int:
    """End the strike under way with one of its outcomes, and give the verdict."""
    attacker, target = fight.attacker, fight.target
    attacker_state, target_state = states_after(cast, fight, outcome)
    if attacker_state != fight.states[attacker]:
        set_state(cast, fight, attacker, attacker_state)
    set_state(cast, fight, target, target_state)
    fight.target = fight.strike = fight.stage = 0
    if takes_turns(fight.standings[target]) and takes_turns(fight.standings[attacker]):
        return UNDECIDED
    if not takes_turns(fight.standings[attacker]):
        _end_attack(fight)
    if cast.store.anyone_related:
        end_relations(cast, fight)
    return verdict(cast, fight)
