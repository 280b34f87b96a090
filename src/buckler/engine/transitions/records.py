"""What a store keeps: a game's rules, as far as they have been asked, in tables of numbers.

Rows refer to each other by number, and row 0 of each table stands for none or not yet known. An
attack is followed through them like this:

    a state under a strike -> a matchup -> a roll for each legal defense, or *option*
    an option -> an outcome for each result of its roll -> the next state

A *value* is a number that stands for a Python object: twice its place among the store's objects
or, for a whole number n, 2n + 1. A *list* is a place in `lists`, which `lookups.listed` reads.
"""

from typing import Annotated

from buckler.engine.kernels.index import Index
from buckler.engine.kernels.tables import Doubles, Ints, Longs, Memory, Row, Table

# The *topics* that a game is asked about a state. The first five are kept in `State.answers`.
EXERTED, STARTED, ENDED, RESTED, ATTACK = range(5)
REGRET, SUMMARY, FEATURES = range(5, 8)  # kept in its `Details` and its `Inputs`
SUFFERED, NAMED, ACTIONS, ATTACKS, WAY_IN, EXERTED_BY, THREAT = range(8, 15)  # kept as a `Memo`
ARRIVED, PLACED, GUARD, STEP_CHECK, UNRELATED = range(15, 20)  # likewise
DESCRIPTION, MENU, RESOLVED, CHOICE = range(20, 24)  # asked on the way to other records
KEPT_IN_STATE, FIRST_MEMO, TOPIC_COUNT = ATTACK + 1, SUFFERED, CHOICE + 1
# The other questions that a store answers.
STATE, MATCHUP, OUTCOMES, HABIT = range(24, 28)
SPENT_THREAT = 28  # THREAT, kept for all the states that have spent the same

IDLE, HOLDING, ATTACKING = range(3)
WEIGHED = ON_ANYBODY = -1
GUIDE_BITS = 6
FLED = -1
"""The place of one who has fled."""
AHEAD, ENGAGED, ADVANCING = 1, 2, 4
"""The bits of a `terms.Post`, which GUARD is asked about."""
MOST_GUARDS = 512
"""STEP_CHECK is asked about the chief's strength times this, plus the number of other guards."""


class State(Row):
    """What every turn reads of a state, packed close so that it stays in the processor's cache."""

    standing: int
    """As `fight_rules.standing` gives it."""
    acts: int
    """On its turn it is IDLE, HOLDING or ATTACKING."""
    names_attacker: int
    """Whether a strike has just put it in a relation, whose other is still to be NAMED."""
    answers: Annotated[Ints, KEPT_IN_STATE]


class StateKey(Row):
    owner: int
    parts: Ints
    """The value of each of its fields and last, in a fight where anybody moves, of its place."""


class Details(Row):
    """What is seldom read of a state."""

    regret: int
    """A list: the weighted sums of its losses that greedy goes by."""
    summary: int
    place: int
    can_move: int
    related: int
    """A list with the value of the name in each of the fight's relations. 0 if it is in none."""


class Inputs(Row):
    """What the network reads of a state."""

    spent: int
    """A number for all that it has used up and that a new turn would restore."""
    features: Ints
    """One for its health and toll, and then one for each part."""


class Summary(Row):
    """What the simulator counts of a state that a fight ends in."""

    standing: int
    """As it would be if it hadn't fled."""
    has_fled: int
    is_dead: int
    missing: int
    """As in its `Toll`."""
    losses: int
    """A list of the game's losses."""
    broken: int
    """A list of whether each item is."""


class Memo(Row):
    """The answer to a topic that takes an argument, or a matchup's HABIT against so much health."""

    subject: int
    topic: int
    argument: int
    answer: int


class Strike(Row):
    """All of an attack that its target sees."""

    aim: int
    blow: int
    attacker_chooses: int
    """Whether its maker plays best, and so makes any choice that the dice leave to it."""
    is_maneuver: int
    targets: int


class Action(Row):
    """An attack or maneuver, as its maker sees it."""

    strike: int
    value: int
    reach: int
    promising: int
    kind: int
    """The same for actions with one weapon and one blow, which differ only in aim and in cost."""
    after_step: int
    """The action that it counts as after a step, if that is another."""
    only_on: int
    """The place of the relation that it is limited to, among the fight's, or else ON_ANYBODY."""


class Guard(Row):
    """How one state contests a step."""

    strength: int
    action: int


class Roll(Row):
    """A defense and its dice."""

    defense: int
    """Its place among the fighter's `defense_names`."""
    defense_value: int
    results: int
    """A list of their values."""
    result_count: int
    first_chance: int
    """Where its results start in `chances` and `thresholds`."""
    ways: float
    """That the dice can fall."""
    guide: Annotated[Ints, 1 << GUIDE_BITS]
    """The first result that a draw can give, for each value of the draw's leading bits."""


class Menu(Row):
    habit: int
    """The place of the option that its owner's priority list takes, or WEIGHED for greedy."""
    rolls: int
    """A list, with one for each option."""


class Matchup(Row):
    """A state under a strike."""

    state: int
    strike: int
    option_count: int
    rolls: int
    """A list, with one for each option."""
    habit: int
    """The option that its owner takes against an attacker with `safe_health` or more."""
    safe_health: int
    """No backlash passes this, so that more health would change nothing."""
    first_outcomes: Ints
    """For each option."""


class Transition(Row):
    """All that decides an option's outcomes. Strikes that differ only in aim share them."""

    state: int
    blow: int
    defense_value: int
    results: int
    attacker_chooses: int
    first_outcome: int
    outcome_count: int


class Outcome(Row):
    after: int
    """The target's state."""
    effect: int
    """The value of its effect on the attacker, or 0."""
    choice: int
    """Any that is left to the attacker. Unless that is made, this outcome stands."""


class Choice(Row):
    """An outcome for each of the attacker's answers."""

    first_outcome: int
    count: int


class Owner(Row):
    """Combatants whose states are alike, and so are shared."""

    backlash_regret: int
    """A list of what one point of backlash adds to each regret."""
    programs: Annotated[Ints, TOPIC_COUNT]


class Program(Row):
    """The calls that answer one topic, which pass values to each other in `registers`."""

    first_call: int
    first_late_call: int
    """The calls from here on depend on the last input."""
    end_of_calls: int
    first_input: int
    """The register of a state's first part. After its parts come three more inputs."""
    parts: int
    """A list of the registers that end with a state's parts. It is empty if it gives no state."""
    numbers: int
    """A list of the registers that end with the whole numbers that it gives."""


class Call(Row):
    function: int
    arguments: int
    """A list of registers."""
    first_result: int
    """A register."""
    result_count: int


class RegretSum(Row):
    mean: float
    scale: float
    """The size of the terms that were summed, which bounds the error of rounding."""


class Query(Row):
    subject: int
    argument: int
    answer: int


class Records(Memory):
    states: Table[State]
    state_keys: Table[StateKey]
    details: Table[Details]
    inputs: Table[Inputs]
    state_count: int
    """One more than the highest state's number."""
    anyone_related: int
    threatened_state: int
    """The one to ask about, should a SPENT_THREAT be unknown."""
    summaries: Table[Summary]
    memos: Table[Memo]
    strikes: Table[Strike]
    actions: Table[Action]
    guards: Table[Guard]
    true_value: int
    """The value of `True`, which is the result of a step that gets by."""
    rolls: Table[Roll]
    chances: Doubles
    thresholds: Longs
    """A draw gives the first result whose threshold is above it."""
    menus: Table[Menu]
    matchups: Table[Matchup]
    transitions: Table[Transition]
    outcomes: Table[Outcome]
    results_resolved: int
    choices: Table[Choice]
    lists: Ints
    """Each list's length, and then its entries."""

    state_index: Index
    memo_index: Index
    matchup_index: Index
    transition_index: Index

    # What `filling.py` works with.
    owners: Table[Owner]
    programs: Table[Program]
    calls: Table[Call]
    registers: Ints
    known_calls: Ints
    """Each call that has been made: its function, its arguments and its results."""
    call_index: Index
    best_regret: Table[RegretSum]
    queries: Table[Query]
    fill_address: int
    # The `id` of each of the Python functions that it calls.
    make_call: int
    trace: int
    pick_exactly: int
