"""Flight and steps over a store's numbers, as `core.morale` and `core.steps` have them.

A turn's `footwork` goes from MAY_FLEE to MAY_STEP, and then to STILL or, with a step, to STEPPED.
A contested step is ROLLING on the way there, and then perhaps FAILED until it stops or pushes.
"""

from buckler.core import place_rules
from buckler.core.fight_rules import STEADY, morale
from buckler.core.place_rules import BACK, ON
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.playing.lineup import (
    CHARGE,
    FAILED,
    FALLS_SHORT,
    GETS_BY,
    HOLD,
    PUSH,
    ROLLING,
    STAY,
    STEP_BACK,
    STEP_ON,
    STEPPED,
    STILL,
    STOP,
    Fight,
    Lineup,
    move_to,
)
from buckler.engine.playing.strikes import actions_of, exert, is_engaged
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import listed, memo, value_of_number


@helper
def can_move(cast: Lineup, fight: Fight) -> bool:
    return cast.store.details[fight.states[fight.attacker]].can_move > 0


@helper
def flees(cast: Lineup, fight: Fight) -> bool:
    """F9."""
    who, role = fight.attacker, cast.roles[fight.attacker]
    health, fallen, leader = role.flees_at_health, role.flees_at_fallen, role.leader
    return morale(cast.size, who, cast.sides, fight.standings, health, fallen, leader) != STEADY


@helper
def habitual_step(cast: Lineup, fight: Fight) -> int:
    """F10: the option that the tactic `move` takes."""
    who, shoots = fight.attacker, False
    if cast.roles[who].move == HOLD or fight.standings[who] < 0:
        return STAY
    attacks = actions_of(cast, fight, records.ATTACKS)
    for place in range(len(attacks)):
        reach = cast.store.actions[attacks[place]].reach
        if reach != place_rules.IF_ENGAGED:
            shoots = reach == place_rules.FAR
            break
    way = place_rules.way_to_close(
        cast.size, who, shoots, cast.teams, fight.standings, fight.places
    )
    return STEP_ON if way == ON else STEP_BACK if way == BACK else STAY


@helper
def is_on_the_line(cast: Lineup, fight: Fight, heading: int) -> bool:
    return 0 <= fight.places[fight.attacker] + heading < cast.place_count


@outlined
def contest(cast: Lineup, fight: Fight, heading: int) -> tuple[int, int, int]:
    """A step's roll, its chief guard and that one's action. The roll is 0 if nobody guards it."""
    store, mover, standings, places = cast.store, fight.attacker, fight.standings, fight.places
    advancing = place_rules.is_advancing(cast.size, mover, heading, cast.teams, standings, places)
    count = chief = strength = action = 0
    for who in range(cast.size):
        if place_rules.may_guard(who, mover, heading, cast.teams, standings, places):
            post = records.AHEAD * (places[who] != places[mover]) + records.ADVANCING * advancing
            post += records.ENGAGED * is_engaged(cast, fight, who)
            guard = store.guards[
                memo(store, records.GUARD, fight.states[who], value_of_number(post))
            ]
            if guard.action and (not count or guard.strength > strength):
                chief, strength, action = who, guard.strength, guard.action
            count += guard.action > 0
    if not count:
        return 0, 0, 0
    guards = value_of_number(strength * records.MOST_GUARDS + count - 1)
    return memo(store, records.STEP_CHECK, fight.states[mover], guards), chief, action


@helper
def option_rolled(cast: Lineup, roll: int, result: int) -> int:
    """What one result of a step's roll comes to."""
    results = listed(cast.store, cast.store.rolls[roll].results)
    return GETS_BY if results[result] == cast.store.true_value else FALLS_SHORT


@helper
def chance_to_get_by(cast: Lineup, roll: int) -> float:
    first, last = cast.store.rolls[roll].first_chance, cast.store.rolls[roll].result_count - 1
    return cast.store.chances[first + last] if option_rolled(cast, roll, last) == GETS_BY else 0.0


@helper
def habitual_push(cast: Lineup, fight: Fight) -> int:
    charges, could = cast.roles[fight.attacker].move == CHARGE, chance_to_get_by(cast, fight.stage)
    return PUSH if place_rules.pushes_through(charges, could > 0) else STOP


@helper
def end_step(cast: Lineup, fight: Fight, heading: int) -> None:
    """With a heading of 0, the mover stays where it is."""
    fight.footwork, fight.heading, fight.stage = STEPPED, 0, 0
    if heading:
        mover = fight.attacker
        move_to(cast, fight, records.ARRIVED, mover, fight.places[mover] + heading)


@helper
def draw_attack(cast: Lineup, fight: Fight, chief: int, action: int) -> None:
    """Declare the chief guard's attack, out of turn and on the mover alone."""
    fight.attacker, fight.target = chief, fight.attacker
    fight.strike = cast.store.actions[action].strike
    exert(cast, fight, cast.store.actions[action])


@outlined
def move(cast: Lineup, fight: Fight, option: int) -> None:
    """Take any option that isn't a target. STAY gives up the rest of the turn."""
    heading = ON if option == STEP_ON else BACK if option == STEP_BACK else fight.heading
    roll = chief = action = 0
    if option in (STEP_BACK, STEP_ON, PUSH):
        roll, chief, action = contest(cast, fight, heading)
    if option == STAY:
        fight.footwork, fight.attacks_made = STILL, cast.roles[fight.attacker].attacks
    elif option == FALLS_SHORT:
        fight.footwork = FAILED
    elif roll and option != PUSH:
        fight.footwork, fight.heading, fight.stage = ROLLING, heading, roll
    else:
        end_step(cast, fight, 0 if option == STOP else heading)
        if option == PUSH:
            draw_attack(cast, fight, chief, action)
