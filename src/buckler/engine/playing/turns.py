"""Turns over a store's numbers. Tests hold this to `core.machine`, dice for dice.

Every engine moves a fight on by the same few steps. `advance` plays on to the next thing that must
be settled, and lists the options that a habit would take there. The engine picks one, by dice or
by best play, and `take`s it. If that has begun a strike, the engine picks a defense and one of its
outcomes, and gives that to `strikes.land`.

`lineup.py` explains the fields and the numbering of options. A label such as F2 is that of a rule
in the manual.
"""

from buckler.core.fight_rules import OUT, UNDECIDED, is_sheltered, targets
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.playing import steps, strikes
from buckler.engine.playing.lineup import (
    FAILED,
    FIRST_ATTACK,
    MAY_FLEE,
    MAY_STEP,
    NOT_STARTED,
    PER_ATTACK,
    RESUMED,
    ROLLING,
    ROUND_END,
    STAY,
    STILL,
    Fight,
    Lineup,
    choice_for,
    move_to,
    set_state,
    verdict,
)
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import answer_to, listed

# What `advance` gives in place of a number of options.
ROUND_OVER, LAST_HAS_FLED = 0, -1


@helper
def _may_attack(cast: Lineup, fight: Fight, who: int) -> bool:
    acts = cast.store.states[fight.states[who]].acts
    return fight.attacks_made < cast.roles[who].attacks and acts == records.ATTACKING


@helper
def _next_to_act(cast: Lineup, fight: Fight) -> bool:
    """F2: go on to the next who has anything left to do, or else end the round."""
    store = cast.store
    order = listed(store, fight.order)
    while order[fight.turn] != ROUND_END:
        # A turn that was put off has what it did before packed above who takes it.
        so_far, who = order[fight.turn] // RESUMED - 1, order[fight.turn] % RESUMED
        if store.states[fight.states[who]].acts != records.IDLE:
            if fight.attacks_made == NOT_STARTED and so_far >= 0:
                fight.attacks_made, fight.footwork = so_far // PER_ATTACK, so_far % PER_ATTACK
            elif fight.attacks_made == NOT_STARTED:
                fight.attacks_made, fight.footwork = 0, cast.roles[who].opening
                set_state(cast, fight, who, answer_to(store, records.STARTED, fight.states[who]))
            if _may_attack(cast, fight, who) or fight.footwork in (MAY_FLEE, MAY_STEP):
                fight.attacker = who
                return True
            if cast.ends_turns:
                set_state(cast, fight, who, answer_to(store, records.ENDED, fight.states[who]))
        fight.turn, fight.attacks_made, fight.footwork = fight.turn + 1, NOT_STARTED, STILL
    for who in range(cast.size if cast.ends_rounds else 0):
        set_state(cast, fight, who, answer_to(store, records.RESTED, fight.states[who]))
    fight.turn, fight.attacker = 0, 0
    return False


@outlined
def _open_turn(cast: Lineup, fight: Fight) -> int:
    """F9 and F10: flee if morale breaks, and otherwise give the habit's step, or STAY."""
    who, able = fight.attacker, steps.can_move(cast, fight)
    if able and fight.footwork == MAY_FLEE and steps.flees(cast, fight):
        move_to(cast, fight, records.PLACED, who, records.FLED)
        return STAY
    fight.footwork = MAY_STEP if able and cast.place_count else STILL
    return steps.habitual_step(cast, fight) if fight.footwork == MAY_STEP else STAY


@outlined
def _go_on(cast: Lineup, fight: Fight) -> int:
    """`advance` in the middle of an action: its further targets, or else stop or push.

    An attack has a `next_strike` only while it has another target, so there is always an option.
    """
    if fight.next_strike:
        strikes.see_further_targets(cast, fight)
        ranks = listed(cast.store, cast.roles[fight.attacker].target_ranks)
        strikes_the_sheltered = False
        return targets(cast.size, ranks, cast.seen, strikes_the_sheltered, fight.candidates)
    fight.candidates[0] = steps.habitual_push(cast, fight)
    return 1


@helper
def advance(cast: Lineup, fight: Fight) -> int:
    """Play on to the next thing to settle, and count the `candidates` that a habit has there.

    A step that is ROLLING is settled by its roll instead. Where it has found options, calling it
    again finds the same.
    """
    if fight.next_strike or fight.footwork in (ROLLING, FAILED):
        return _go_on(cast, fight)
    while _next_to_act(cast, fight):
        who, option = fight.attacker, STAY
        if fight.footwork in (MAY_FLEE, MAY_STEP):
            option = _open_turn(cast, fight)
            if fight.standings[who] == OUT:
                if verdict(cast, fight) != UNDECIDED:
                    return LAST_HAS_FLED
                continue
        count = 0
        if option == STAY and _may_attack(cast, fight, who):
            count = strikes.find_targets(cast, fight)
        if count:
            return count
        # With places, even doing nothing is a choice for best play, and is learned from.
        if option != STAY or (cast.place_count and cast.roles[who].free_to_attack):
            fight.candidates[0] = option
            return 1
        fight.footwork, fight.attacks_made = STILL, cast.roles[who].attacks
    return ROUND_OVER


@helper
def is_chosen(cast: Lineup, fight: Fight) -> bool:
    """Whether best play settles what `advance` has come to."""
    return cast.roles[fight.attacker].attacks_best > 0 and fight.footwork != ROLLING


@helper
def take(cast: Lineup, fight: Fight, option: int) -> None:
    """Take an option. An attack on a target is by the action that is `planned`."""
    if option < 0:
        steps.move(cast, fight, option)
    elif fight.next_strike:
        strikes.strike_at(cast, fight, option, fight.next_strike)
    else:
        strikes.declare(cast, fight, option, cast.planned)


@helper
def habitual_option(cast: Lineup, fight: Fight, index: int) -> int:
    """One of the candidates, ready to `take`.

    No attack reaches a target in shelter, so there the game's maneuver for that is planned instead.
    """
    option = fight.candidates[index]
    if option >= 0 and is_sheltered(fight.standings[option]):
        cast.planned = strikes.actions_of(cast, fight, records.WAY_IN)[0]
    return option


@helper
def chosen_option(cast: Lineup, fight: Fight, choice: int) -> int:
    """The option, ready to `take`, for a choice as `lineup.FIRST_ATTACK` numbers them."""
    if choice < FIRST_ATTACK:
        return choice_for(choice)
    if fight.next_strike:
        return choice - FIRST_ATTACK
    actions = strikes.actions_of(cast, fight, records.ACTIONS)
    cast.planned = actions[(choice - FIRST_ATTACK) % len(actions)]
    return (choice - FIRST_ATTACK) // len(actions)
