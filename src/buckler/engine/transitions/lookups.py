"""How kernels read a store. Whatever it lacks is worked out on the spot."""

from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.heap import find
from buckler.engine.kernels.pointers import Array, Ints, call_kernel, flat, longs
from buckler.engine.transitions import layout as at


@helper
def fill(heap: Ints, question: int, a: int, b: int, c: int) -> int:
    return call_kernel(longs(heap)[at.FILL], heap, question, a, b, c)


@helper
def field(heap: Ints, state: int, topic: int) -> int:
    """The answer to a topic that is kept in the state."""
    return heap[state + topic] or fill(heap, at.NEW_MEMO, state, topic, 0)


@helper
def memo(heap: Ints, state: int, topic: int, given: int) -> int:
    """The answer to any other topic. Topic 0 is a cell's habit against so much health."""
    heap[at.KEY], heap[at.KEY + 1], heap[at.KEY + 2] = state, topic, given
    found = find(heap, at.MEMOS, at.KEY, 3)
    if found:
        return heap[found + 3]
    return fill(heap, at.NEW_MEMO if topic else at.NEW_HABIT, state, topic or given, given)


@helper
def cell_of(heap: Ints, state: int, strike: int) -> int:
    heap[at.KEY], heap[at.KEY + 1] = state, strike
    return find(heap, at.CELLS, at.KEY, 2) or fill(heap, at.NEW_CELL, state, strike, 0)


@helper
def row_of(heap: Ints, cell: int, place: int) -> int:
    return heap[cell + at.OPTIONS + 2 * place + 1] or fill(heap, at.NEW_ROW, cell, place, 0)


@helper
def outcome_of(row: int, result: int) -> int:
    return row + at.FIRST_OUTCOME + at.OUTCOME_SIZE * result


@helper
def habit_of(heap: Ints, cell: int, health: int) -> int:
    """The place of the option that a cell's owner takes against an attacker with this health."""
    if health >= heap[cell + at.SAFE_HEALTH]:
        return heap[cell + at.HABIT]
    return memo(heap, cell, 0, health)


def look_up(records: Array, question: int, asked: Array, answers: Array) -> None:
    """For Python: answer each row of `asked`, which has the arguments of a function above."""
    heap, given = flat(records), flat(asked)
    for place in range(len(answers)):
        a, b, c = given[3 * place], given[3 * place + 1], given[3 * place + 2]
        if question == at.NEW_CELL:
            answers[place] = cell_of(heap, a, b)
        elif question == at.NEW_HABIT:
            answers[place] = habit_of(heap, a, b)
        elif question == at.NEW_MEMO:
            in_state = b % at.TOPICS < at.IN_STATE
            answers[place] = field(heap, a, b) if in_state else memo(heap, a, b, c)
        else:
            answers[place] = fill(heap, question, a, b, c)
