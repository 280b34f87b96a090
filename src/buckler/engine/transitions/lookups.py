"""How kernels read a store, which is filled lazily.

Each function looks where its answer would be kept, and calls `filling.py` if it isn't there yet.
So a kernel is written as if the whole of a game's rules were already in the tables.
"""

from buckler.engine.kernels.index import find
from buckler.engine.kernels.marks import call_kernel, helper, outlined
from buckler.engine.kernels.tables import Ints, part
from buckler.engine.transitions.records import HABIT, MATCHUP, OUTCOMES, SUMMARY, Records, Summary


@helper
def fill(store: Records, question: int, subject: int, argument: int) -> int:
    """`filling.answer`, which is compiled apart."""
    return call_kernel(store.fill_address, store, question, subject, argument)


@helper
def listed(store: Records, number: int) -> Ints:
    return part(store.lists, number + 1, store.lists[number])


@helper
def value_of_number(number: int) -> int:
    return 2 * number + 1


@helper
def backlash_of(effect: int) -> int:
    """`terms.harm`, for an effect's value."""
    return effect >> 1 if effect & 1 else 0


@helper
def answer_to(store: Records, topic: int, state: int) -> int:
    """For a topic that is kept in the state."""
    return store.states[state].answers[topic] or fill(store, topic, state, 0)


@helper
def summary_of(store: Records, state: int) -> Summary:
    return store.summaries[store.details[state].summary or fill(store, SUMMARY, state, 0)]


@helper
def find_memo(store: Records, topic: int, subject: int, argument: int) -> int:
    key = store.memo_index.wanted
    key[0], key[1], key[2] = subject, topic, argument
    return find(store.memo_index, key, 3)


@outlined
def memo(store: Records, topic: int, subject: int, argument: int) -> int:
    """For a topic that is kept as a memo."""
    found = find_memo(store, topic, subject, argument)
    return store.memos[found].answer if found else fill(store, topic, subject, argument)


@helper
def find_matchup(store: Records, state: int, strike: int) -> int:
    key = store.matchup_index.wanted
    key[0], key[1] = state, strike
    return find(store.matchup_index, key, 2)


@helper
def matchup_of(store: Records, state: int, strike: int) -> int:
    return find_matchup(store, state, strike) or fill(store, MATCHUP, state, strike)


@helper
def roll_of(store: Records, matchup: int, option: int) -> int:
    return listed(store, store.matchups[matchup].rolls)[option]


@helper
def first_outcome_of(store: Records, matchup: int, option: int) -> int:
    return store.matchups[matchup].first_outcomes[option] or fill(store, OUTCOMES, matchup, option)


@helper
def habit_of(store: Records, matchup: int, health: int) -> int:
    """The option that a matchup's owner takes against an attacker with this health."""
    if health >= store.matchups[matchup].safe_health:
        return store.matchups[matchup].habit
    return memo(store, HABIT, matchup, health)


def answer_queries(store: Records, question: int) -> None:
    """For Python, which asks about many subjects at once."""
    for number in range(len(store.queries)):
        query = store.queries[number]
        query.answer = fill(store, question, query.subject, query.argument)
