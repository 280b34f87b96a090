"""A fight as the kernels hold it: what stays the same for each combatant, and one position.

A `Lineup` is written once for an encounter. A `Fight` is a position, which the functions of
`turns.py` change in place. Each combatant's state in it is a row's number in the store.
"""

from buckler.core import fight_rules, place_rules
from buckler.core.fight_rules import relation_lasts, worth
from buckler.engine.kernels.marks import helper, outlined, shared_rules
from buckler.engine.kernels.tables import Ints, Memory, Row, Table
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import listed, memo, summary_of, value_of_number
from buckler.engine.transitions.records import Records

shared_rules(fight_rules, place_rules)

ROUND_END, NOT_STARTED = -1, -1
# An entry of `Fight.order` packs three numbers, and these are the bases that part them.
RESUMED, PER_ATTACK = 1 << 16, 4

# A turn's *footwork* is its phase as to moving. It has no move to come (STILL), has its check of
# morale or its step to come, has stepped, or is in a contested step that waits or has failed.
STILL, MAY_FLEE, MAY_STEP, STEPPED, ROLLING, FAILED = range(6)
# The tactic `move`.
ADVANCE, CHARGE, HOLD = range(3)
# An *option* on a turn is the number of a target, or one of these.
STAY, STEP_BACK, STEP_ON, STOP, PUSH, GETS_BY, FALLS_SHORT = range(-1, -8, -1)
FIRST_ATTACK = 5
"""Where best play chooses, its *choices* are numbered from 0: STAY to PUSH, and then the attacks.

An attack's is this, plus its target times the number of its maker's actions, plus the action's
place among them. A further target's is this, plus the target.
"""


class Role(Row):
    """What stays the same about one combatant for a whole fight."""

    name: int
    """Its value."""
    attacks: int
    full_health: int
    missing: int
    """Its toll's bits as the fight began, which is also when it had `full_health`."""
    target_ranks: int
    """A list, as `fight_rules.targets` takes it."""
    has_way_in: int
    target_habit: int
    """A number that is the same for all who rank their targets alike."""
    attacks_best: int
    defends_best: int
    # Whether its sheet says `best`, even if a habit is being played in place of that.
    free_to_attack: int
    free_to_defend: int
    priority: int
    """The habit in place of its best defense, unless that is greedy: a rank for each defense."""
    opening: int
    """The footwork that its turns start with."""
    move: int
    # Its `morale.Nerve`.
    flees_at_health: int
    flees_at_fallen: int
    leader: int
    # Its `initiative.Source` in the first round and in later ones, with -1 for no roller.
    opening_roller: int
    opening_bonus: int
    later_roller: int
    later_bonus: int


class Relation(Row):
    """What a `terms.Relation` needs, to last."""

    needs_able: int
    needs_same_place: int


class Lineup(Memory):
    """The combatants of one encounter, and the store that has their rules."""

    store: Records
    roles: Table[Role]
    relations: Table[Relation]
    size: int
    sides: Ints
    teams: Ints
    place_count: int
    """0 in a fight without places."""
    # Whether the game has a rule for these moments.
    ends_rounds: int
    ends_turns: int
    # These two are for working with.
    seen: Ints
    """The standings of those who are in reach."""
    planned: int
    """The action that the habit at hand has picked, or 0 for its usual attack."""


class Fight(Row):
    """Its fields as far as `struck` fix the position. The rest follow from those."""

    order: int
    """A list of turns: a round and ROUND_END, then perhaps the rest of a round that is under way
    and ROUND_END again. A turn is who takes it. For one that was put off, add RESUMED times the
    sum of 1, its footwork, and PER_ATTACK for each attack made."""
    turn: int
    """A place in that list."""
    attacks_made: int
    """Or NOT_STARTED."""
    footwork: int
    heading: int
    """The direction of a step that is ROLLING or has FAILED."""
    attacker: int
    """Whoever is acting, which in a guard's attack is not who has the turn."""
    target: int
    strike: int
    """0 between strikes."""
    stage: int
    """In a strike: 0 before a defense is declared, then -1 less its place, then any choice of the
    attacker's. In a contested step: its roll."""
    next_strike: int
    """Where an attack on several has another target to go on to, the strike that it will make."""
    states: Ints
    struck: Ints
    """A mark for each target of that attack so far. It is empty if nobody can strike several."""
    standings: Ints
    places: Ints
    candidates: Ints
    """The options that the habit at hand may take, each as likely as the others."""


@helper
def choice_for(option: int) -> int:
    """The number of an option from STAY to PUSH as a choice. Given that, it gives the option."""
    return STAY - option


@helper
def set_state(cast: Lineup, fight: Fight, who: int, state: int) -> None:
    """For a state at the same place as before."""
    fight.states[who], fight.standings[who] = state, cast.store.states[state].standing


@helper
def put_state(cast: Lineup, fight: Fight, who: int, state: int) -> None:
    """For a state that may be at another place."""
    set_state(cast, fight, who, state)
    fight.places[who] = cast.store.details[state].place


@outlined
def with_lasting_relations(cast: Lineup, fight: Fight, who: int, state: int) -> int:
    """A state of that combatant's, without the relations that can't last."""
    names, place = listed(cast.store, cast.store.details[state].related), fight.places[who]
    for number in range(len(names)):
        relation = cast.relations[number]
        needs_able, needs_same_place = relation.needs_able, relation.needs_same_place
        for other in range(cast.size):
            if cast.roles[other].name == names[number]:
                beside = fight.places[other] == place
                lasts = relation_lasts(needs_able, needs_same_place, fight.standings[other], beside)
                if place == records.FLED or not lasts:
                    state = memo(cast.store, records.UNRELATED, state, value_of_number(number))
    return state


@outlined
def end_relations(cast: Lineup, fight: Fight) -> None:
    """As `core.relations.settled` does."""
    for who in range(cast.size):
        set_state(cast, fight, who, with_lasting_relations(cast, fight, who, fight.states[who]))


@helper
def move_to(cast: Lineup, fight: Fight, topic: int, who: int, place: int) -> None:
    state = memo(cast.store, topic, fight.states[who], value_of_number(place))
    put_state(cast, fight, who, state)
    if cast.store.anyone_related:
        end_relations(cast, fight)


@helper
def verdict(cast: Lineup, fight: Fight) -> int:
    return fight_rules.verdict(cast.size, cast.teams, fight.standings)


@outlined
def margin(cast: Lineup, fight: Fight, team: int) -> float:
    """F7: the mean `worth` of a team's members, less that of its enemies."""
    own = others = members = 0.0
    for who in range(cast.size):
        summary = summary_of(cast.store, fight.states[who])
        missing, maimings = summary.missing, 0
        while missing:
            missing, maimings = missing >> 1, maimings + (missing & 1)
        left = worth(summary.standing, cast.roles[who].full_health, summary.is_dead, maimings)
        if cast.teams[who] == team:
            own, members = own + left, members + 1
        else:
            others += left
    return own / members - others / (cast.size - members)
