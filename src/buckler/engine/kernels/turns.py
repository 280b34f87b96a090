"""The turn machine over a store's numbers. Tests hold it to `core.machine`, dice for dice.

A `Fight` is a position, changed in place. Every engine moves it on by the same steps: `advance` to
the next attack, `declare` it, choose a defense and one of its outcomes, and `land` that.
"""

from buckler.core.fight_rules import OUT, health_of, rank, takes_turns, targets, worth
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.tables import Ints, Memory, Row, Table
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import (
    answer_to,
    habit_of,
    listed,
    matchup_of,
    memo,
    roll_of,
    summary_of,
)
from buckler.engine.transitions.records import Action, Outcome, Records

ROUND_END, RESUMED, NOT_STARTED = -1, 1 << 16, -1
# A verdict is the winning side's number, or one of these.
NOBODY, UNDECIDED = -1, -2

for rule in (health_of, rank, takes_turns, targets, worth):
    helper(rule)


class Role(Row):
    """What stays the same about one combatant for a whole fight."""

    side: int
    name: int
    """Its value."""
    attacks: int
    full_health: int
    missing_limbs: int
    """As the fight began, and so is its health."""
    target_ranks: int
    """A list, as `fight_rules.targets` takes it."""
    has_way_in: int
    target_habit: int
    """A number that is the same for all who rank their targets alike."""
    ignores_health: int
    """In picking a target."""
    attacks_best: int
    defends_best: int
    free_to_defend: int
    """Whether its sheet says `best`, even if a habit is being played in place of that."""
    priority: int
    """That habit, unless it is greedy: a list with a rank for each of its defenses."""
    # Its `initiative.Source` in the first round and in later ones, with -1 for no roller.
    opening_roller: int
    opening_bonus: int
    later_roller: int
    later_bonus: int


class Lineup(Memory):
    """The combatants of one encounter, and the store that has their rules."""

    store: Records
    roles: Table[Role]
    size: int
    target_habit_count: int
    # Whether the game has a rule for these moments.
    ends_rounds: int
    ends_turns: int


class Fight(Row):
    """Its fields as far as `states` fix the position. The last two are for working with."""

    order: int
    """A list of turns: a round and ROUND_END, then perhaps the rest of a round that is under way
    and ROUND_END again. A turn is who takes it plus, for one that was put off, RESUMED times one
    more than its attacks made."""
    turn: int
    """A place in that list."""
    attacks_made: int
    """Or NOT_STARTED."""
    attacker: int
    target: int
    strike: int
    """0 between attacks."""
    stage: int
    """0 before a defense is declared, then -1 less its place, then any choice of the attacker's."""
    states: Ints
    standings: Ints
    candidates: Ints
    """Those whom the attacker's habit may go for."""


@helper
def set_state(cast: Lineup, fight: Fight, who: int, state: int) -> None:
    fight.states[who], fight.standings[who] = state, cast.store.states[state].standing


@helper
def next_attacker(cast: Lineup, fight: Fight) -> bool:
    """F2: go on to the next who would attack, given a target, or else end the round."""
    store, place, made = cast.store, fight.turn, fight.attacks_made
    order = listed(store, fight.order)
    while order[place] != ROUND_END:
        turn = order[place]
        who = turn & RESUMED - 1
        state = fight.states[who]
        if store.states[state].acts != records.IDLE:
            if made == NOT_STARTED:
                made = max(0, turn // RESUMED - 1)
                if turn < RESUMED:
                    state = answer_to(store, records.STARTED, state)
                    set_state(cast, fight, who, state)
            if made < cast.roles[who].attacks and store.states[state].acts == records.ATTACKING:
                fight.turn, fight.attacks_made, fight.attacker = place, made, who
                return True
            if cast.ends_turns:
                set_state(cast, fight, who, answer_to(store, records.ENDED, state))
        place, made = place + 1, NOT_STARTED
    for who in range(cast.size if cast.ends_rounds else 0):
        set_state(cast, fight, who, answer_to(store, records.RESTED, fight.states[who]))
    fight.turn, fight.attacks_made, fight.attacker = 0, NOT_STARTED, 0
    return False


@helper
def find_targets(cast: Lineup, fight: Fight, found: Ints) -> int:
    """Count the targets of the attacker's habit. Without any, it gives up its attacks."""
    role = cast.roles[fight.attacker]
    ranks = listed(cast.store, role.target_ranks)
    count = targets(cast.size, ranks, fight.standings, role.has_way_in > 0, found)
    if not count:
        fight.attacks_made = role.attacks
    return count


@outlined
def advance(cast: Lineup, fight: Fight) -> int:
    """Go on to the next attack and count its candidates, or else end the round and give 0."""
    count = 0
    while not count and next_attacker(cast, fight):
        count = find_targets(cast, fight, fight.candidates)
    return count


@helper
def actions_of(cast: Lineup, fight: Fight) -> Ints:
    """All that the attacker may do."""
    return listed(cast.store, memo(cast.store, records.ACTIONS, fight.states[fight.attacker], 0))


@helper
def declare_action(cast: Lineup, fight: Fight, target: int, action: Action) -> None:
    state = fight.states[fight.attacker]
    fight.states[fight.attacker] = memo(cast.store, records.EXERTED_BY, state, action.value)
    fight.target, fight.strike = target, action.strike
    fight.attacks_made += 1


@helper
def declare(cast: Lineup, fight: Fight, target: int) -> None:
    """What the attacker's habit does to this target."""
    store, state = cast.store, fight.states[fight.attacker]
    if fight.standings[target] < OUT:
        way_in = listed(store, memo(store, records.WAY_IN, state, 0))[0]
        declare_action(cast, fight, target, store.actions[way_in])
        return
    fight.states[fight.attacker] = answer_to(store, records.EXERTED, state)
    fight.target, fight.strike = target, answer_to(store, records.ATTACK, state)
    fight.attacks_made += 1


@helper
def matchup_if_legal(cast: Lineup, fight: Fight, target: int, action: Action) -> int:
    """That of an enemy under one of the attacker's actions, or 0 if the action can't be made."""
    store, role = cast.store, cast.roles[target]
    if fight.standings[target] == OUT or role.side == cast.roles[fight.attacker].side:
        return 0
    if action.at_holder and store.states[fight.states[fight.attacker]].holder != role.name:
        return 0
    matchup = matchup_of(store, fight.states[target], action.strike)
    return matchup if store.matchups[matchup].option_count else 0


@helper
def habitual_defense(cast: Lineup, fight: Fight, matchup: int) -> int:
    """The option that the target's habit takes against the attack under way."""
    store, priority = cast.store, cast.roles[fight.target].priority
    if not priority:
        return habit_of(store, matchup, fight.standings[fight.attacker])
    best = least = 0
    for option in range(store.matchups[matchup].option_count):
        its_rank = listed(store, priority)[store.rolls[roll_of(store, matchup, option)].defense]
        if not option or its_rank < least:
            best, least = option, its_rank
    return best


@outlined
def verdict(cast: Lineup, fight: Fight) -> int:
    """F5: a side has won once nobody else is left in the fight."""
    side = NOBODY
    for who in range(cast.size):
        if fight.standings[who] != OUT and cast.roles[who].side != side:
            if side != NOBODY:
                return UNDECIDED
            side = cast.roles[who].side
    return side


@outlined
def margin(cast: Lineup, fight: Fight, side: int) -> float:
    """F7: the mean `worth` of a side's members, less that of its enemies."""
    own = others = members = 0.0
    for who in range(cast.size):
        state, role = fight.states[who], cast.roles[who]
        summary, standing = summary_of(cast.store, state), cast.store.states[state].standing
        missing, lost_limbs = summary.missing_limbs, 0
        while missing:
            missing, lost_limbs = missing >> 1, lost_limbs + (missing & 1)
        left = worth(standing, role.full_health, summary.is_dead, lost_limbs)
        if role.side == side:
            own, members = own + left, members + 1
        else:
            others += left
    return own / members - others / (cast.size - members)


@helper
def states_after(cast: Lineup, fight: Fight, outcome: Outcome) -> tuple[int, int]:
    """The attacker's state and the target's, after one outcome of the attack under way."""
    store, attacker, target = cast.store, fight.states[fight.attacker], outcome.after
    if store.states[target].holder == records.NEWLY_HELD:
        target = memo(store, records.HELD, target, cast.roles[fight.attacker].name)
    if outcome.backlash:
        attacker = memo(store, records.SUFFERED, attacker, 2 * outcome.backlash + 1)  # its value
    return attacker, target


@outlined
def _let_go(cast: Lineup, fight: Fight, holder: int) -> None:
    """One who takes no more turns holds nobody."""
    for who in range(0 if takes_turns(fight.standings[holder]) else cast.size):
        if cast.store.states[fight.states[who]].holder == cast.roles[holder].name:
            set_state(cast, fight, who, memo(cast.store, records.HELD, fight.states[who], 0))


@helper
def land(cast: Lineup, fight: Fight, outcome: Outcome) -> int:
    """End the attack under way with one of its outcomes, and give the verdict."""
    attacker, target = fight.attacker, fight.target
    attacker_state, target_state = states_after(cast, fight, outcome)
    if attacker_state != fight.states[attacker]:
        set_state(cast, fight, attacker, attacker_state)
    set_state(cast, fight, target, target_state)
    fight.attacker = fight.target = fight.strike = fight.stage = 0
    if takes_turns(fight.standings[target]) and takes_turns(fight.standings[attacker]):
        return UNDECIDED
    if cast.store.anyone_held:
        _let_go(cast, fight, attacker)
        _let_go(cast, fight, target)
    return verdict(cast, fight)
