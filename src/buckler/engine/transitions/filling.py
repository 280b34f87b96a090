"""The kernel that works out what a store doesn't know yet, from the parts that it does.

It runs the programs that `tracing.py` made of a game's methods. Python is called only when one of
their functions meets arguments for the first time.
"""

from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import HeapFull, allocate, copy, find, insert
from buckler.engine.kernels.pointers import Ints, at_address, call_python, doubles, longs
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import fill, outcome_of

_ROUNDING = 1e-14  # of a sum, against the size of its terms
_NEVER = 2**31 - 1


@helper
def _ask_python(heap: Ints, question: int, subject: int, detail: int) -> int:
    heap[at.QUESTION], heap[at.SUBJECT], heap[at.DETAIL] = question, subject, detail
    call_python(longs(heap)[at.PYTHON])
    return heap[at.SUBJECT]


@outlined
def _run(heap: Ints, state: int, topic: int, a: int, b: int, c: int, again: bool) -> int:
    """Run a program and give its address. `again` says that only `c` has changed."""
    owner = heap[state + at.OWNER]
    program = heap[owner + topic % at.TOPICS] or _ask_python(heap, at.TRACE, owner, topic)
    copy(heap, state + at.PARTS, heap, program + at.INPUTS, at.MOST_PARTS)
    last = program + at.OUTPUTS - 1
    heap[last - 2], heap[last - 1], heap[last] = a, b, c
    call = heap[program + (at.SPLIT if again else at.FIRST_CALL)]
    while call < heap[program + at.LAST_CALL]:
        length, results = 1 + heap[call + at.ARGUMENT_COUNT], heap[call + at.RESULT_COUNT]
        heap[at.KEY] = heap[call + at.FUNCTION]
        for argument in range(1, length):
            heap[at.KEY + argument] = heap[heap[call + at.ARGUMENTS - 1 + argument]]
        known = find(heap, at.CALLS, at.KEY, length)
        if not known:
            known = allocate(heap, length + results)
            copy(heap, at.KEY, heap, known, length)
            _ask_python(heap, at.CALL, known, length)
            insert(heap, at.CALLS, known, length)
        copy(heap, known + length, heap, heap[call + at.RESULTS_GO], results)
        call += at.ARGUMENTS + length - 1
    return program


@helper
def _number(heap: Ints, program: int, place: int) -> int:
    """One of the whole numbers that a program gave."""
    return heap[heap[program + at.OUTPUTS + at.MOST_PARTS + place]] >> 1


@outlined
def _state(heap: Ints, owner: int, program: int) -> int:
    """The state whose parts a program gave."""
    new = heap[at.STATES_TOP]
    heap[new + at.OWNER] = owner
    for part in range(at.MOST_PARTS):
        heap[new + at.PARTS + part] = heap[heap[program + at.OUTPUTS + part]]
    known = find(heap, at.STATES, new + at.OWNER, at.STATE_KEY)
    if known:
        return known - at.OWNER
    if new >= at.MOST_STATES * at.STATE_SIZE:
        raise HeapFull
    described = _run(heap, new, at.DESCRIPTION, 0, 0, 0, False)
    for field in range(3):
        heap[new + at.STANDING + field] = _number(heap, described, field)
    heap[at.ANY_HELD] |= heap[new + at.HOLDER] != 0
    insert(heap, at.STATES, new + at.OWNER, at.STATE_KEY)
    heap[at.STATES_TOP] += at.STATE_SIZE
    return new


@helper
def _memo(heap: Ints, state: int, topic: int, given: int) -> int:
    program = _run(heap, state, topic, given, 0, 0, False)
    if heap[program + at.GIVES_STATE]:
        found = _state(heap, heap[state + at.OWNER], program)
    else:
        found = _number(heap, program, 0)
    if topic == at.FEATURES:
        for feature in range(at.MOST_NUMBERS):
            heap[state + topic + feature] = _number(heap, program, feature)
    elif topic % at.TOPICS < at.IN_STATE:
        heap[state + topic] = found
    else:
        memo = allocate(heap, 4)
        heap[memo], heap[memo + 1], heap[memo + 2], heap[memo + 3] = state, topic, given, found
        insert(heap, at.MEMOS, memo, 3)
    return found


@helper
def _cell(heap: Ints, state: int, strike: int) -> int:
    menu = _number(heap, _run(heap, state, at.MENU, heap[strike + at.AIM], 0, 0, False), 0)
    count = heap[menu + 1]
    cell = allocate(heap, at.OPTIONS + 2 * count)
    heap[cell + at.CELL_STATE], heap[cell + at.CELL_STRIKE] = state, strike
    heap[cell + at.OPTION_COUNT], heap[cell + at.HABIT] = count, heap[menu]
    heap[cell + at.SAFE_HEALTH] = _NEVER if heap[menu] == at.WEIGHED else 0
    for place in range(count):
        heap[cell + at.OPTIONS + 2 * place] = heap[menu + 2 + place]
    insert(heap, at.CELLS, cell, 2)
    return cell


@outlined
def _resolve(heap: Ints, row: int, outcome: int, blow: int, result: int, again: bool) -> None:
    state = heap[row]
    program = _run(heap, state, at.RESOLVED, blow, heap[row + 2], result, again)
    heap[outcome + at.BACKLASH] = _number(heap, program, 0)
    heap[outcome + at.AFTER] = _state(heap, heap[state + at.OWNER], program)


@helper
def _row(heap: Ints, cell: int, place: int) -> int:
    """Attacks that differ only in their aim share their rows."""
    state, offer = heap[cell + at.CELL_STATE], heap[cell + at.OPTIONS + 2 * place]
    strike, results = heap[cell + at.CELL_STRIKE], heap[offer + at.RESULTS]
    blow, defense = heap[strike + at.BLOW], heap[offer + at.DEFENSE_VALUE]
    heap[at.KEY], heap[at.KEY + 1], heap[at.KEY + 2] = state, blow, defense
    heap[at.KEY + 3], heap[at.KEY + 4] = results, heap[strike + at.OPEN]
    row = find(heap, at.ROWS, at.KEY, at.ROW_KEY)
    if not row:
        count = heap[results]
        row = allocate(heap, at.FIRST_OUTCOME + at.OUTCOME_SIZE * count)
        copy(heap, at.KEY, heap, row, at.ROW_KEY)
        heap[row + at.RESULT_TOTAL] = count
        for result in range(count):
            outcome = outcome_of(row, result)
            _resolve(heap, row, outcome, blow, heap[results + 1 + result], result > 0)
        for result in range(count * heap[strike + at.OPEN]):
            given = heap[results + 1 + result]
            blows = _number(heap, _run(heap, state, at.CHOICE, blow, defense, given, result > 0), 0)
            if blows:
                choices = allocate(heap, 1 + at.OUTCOME_SIZE * heap[blows])
                heap[choices] = heap[blows]
                heap[outcome_of(row, result) + at.CHOICES] = choices
                for choice in range(heap[blows]):
                    outcome = choices + 1 + at.OUTCOME_SIZE * choice
                    _resolve(heap, row, outcome, heap[blows + 1 + choice], given, False)
        heap[at.OUTCOMES] += count
        insert(heap, at.ROWS, row, at.ROW_KEY)
    heap[cell + at.OPTIONS + 2 * place + 1] = row
    return row


@helper
def _greedy(heap: Ints, cell: int, health: int) -> int:
    """`policies.greedy.pick` in floats. Where rounding could decide, the fractions are asked."""
    state, floats = heap[cell + at.CELL_STATE], doubles(heap)
    per_backlash = heap[heap[state + at.OWNER] + at.BACKLASH_REGRET]
    before = heap[state + at.REGRET] or fill(heap, at.NEW_MEMO, state, at.REGRET, 0)
    best, safe, unsure, best_ways, size = 0, 0, False, 0.0, heap[per_backlash]
    for place in range(heap[cell + at.OPTION_COUNT]):
        offer, row = heap[cell + at.OPTIONS + 2 * place], fill(heap, at.NEW_ROW, cell, place, 0)
        shares, decided, better = heap[offer + at.SHARES], False, place == 0
        ways = floats[shares - 1]
        for entry in range(1, size + 1):
            regret = scale = 0.0
            for result in range(heap[row + at.RESULT_TOTAL]):
                outcome = outcome_of(row, result)
                after, backlash = heap[outcome + at.AFTER], heap[outcome + at.BACKLASH]
                then = heap[after + at.REGRET] or fill(heap, at.NEW_MEMO, after, at.REGRET, 0)
                term = heap[then + entry] - heap[before + entry]
                term += heap[per_backlash + entry] * min(backlash, health)
                regret += floats[shares + result] * term
                scale += floats[shares + result] * abs(term)
                safe = max(safe, backlash)
            sums = at.SUMS + 2 * entry
            if place and not decided:
                error = _ROUNDING * (scale + floats[sums + 1])
                decided, better = abs(regret - floats[sums]) > error, regret < floats[sums] - error
                # Unequal fractions are at least one over the product of their denominators apart.
                unsure |= not decided and 2 * error * ways * best_ways >= 1
            if better or not decided:
                floats[sums], floats[sums + 1] = regret, scale
        if better:
            best, best_ways = place, ways
    if unsure:
        best = _ask_python(heap, at.PICK, cell, health)
    if health >= safe:
        heap[cell + at.HABIT], heap[cell + at.SAFE_HEALTH] = best, safe
    else:
        memo = allocate(heap, 4)
        heap[memo], heap[memo + 1], heap[memo + 2], heap[memo + 3] = cell, 0, health, best
        insert(heap, at.MEMOS, memo, 3)
    return best


def answer(address: int, question: int, a: int, b: int, c: int) -> int:
    heap = at_address(address)
    if question == at.NEW_ROW:
        return _row(heap, a, b)
    if question == at.NEW_CELL:
        return _cell(heap, a, b)
    if question == at.NEW_MEMO:
        return _memo(heap, a, b, c)
    if question == at.NEW_HABIT:
        return _greedy(heap, a, b)
    return _state(heap, a, b)
