"""The simulator's loop for fights by habit.

A store is larger than the processor's caches. So an attack is made in stages, each of which asks
for what the next will read, while the other fights take their turn.
"""

import numpy as np

from buckler.core.fight_rules import HELPLESS, OUT
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import copy, scatter
from buckler.engine.kernels.pointers import Array, Ints, fixed, flat, longs, onward, prefetch
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import Word, pick, roll
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, habit_of, outcome_of, row_of

# A fight under way has these *notes* before it. RNG takes two entries, and FOUND is what one stage
# leaves for the next. After the fight, each habit has the number of its targets, and who they are.
RNG, NUMBER, ROUNDS, ORDER, FOUND, NOTES = 0, *range(2, 7)

# A *shortcut* has what its owner's habit came to in one cell, which spares two reads from memory.
# Each cell has one place that it may be in, and takes that from whichever was there.
STATE, STRIKE, SAFE_HEALTH, OFFER, ROW, COLUMN, SHORTCUT_SIZE = range(7)
SHORTCUT_BITS = 19


@helper
def _rng(notes: Ints) -> Word:
    return np.uint64(np.int64(longs(notes)[RNG]))


@helper
def _targets(heap: Ints, fight: Ints, habit: int) -> Ints:
    return onward(fight, turns.STATES + (3 + habit) * fixed(heap, turns.SIZE))


@outlined
def _take_stock(heap: Ints, notes: Ints) -> None:
    """The fight has begun, or somebody may have fallen, become helpless or taken or left shelter.

    The fallen leave the fight's own order, as the processor can't predict which turns are skipped.
    """
    fight = onward(notes, NOTES)
    for habit in range(heap[turns.HABITS]):
        _targets(heap, fight, habit)[0] = 0
    if fight[turns.ORDER] == notes[ORDER]:
        order, turn, place, kept = onward(heap, notes[ORDER]), fight[turns.TURN], 0, 0
        while order[place] != turns.ROUND_END:
            who = order[kept] = order[place]
            stays = (turns.standings(heap, fight)[who] != OUT) | (place == turn)
            fight[turns.TURN] -= (place < turn) & (not stays)
            place, kept = place + 1, kept + stays
        order[kept] = turns.ROUND_END


@outlined
def _begin(heap: Ints, run: Ints, start: Ints, notes: Ints, number: int) -> None:
    run[runs.NEW_ORDER] = notes[ORDER]
    rng = runs.begin(heap, run, start, onward(notes, NOTES), number)
    longs(notes)[RNG], notes[NUMBER], notes[ROUNDS], notes[FOUND] = int(np.int64(rng)), number, 0, 0
    _take_stock(heap, notes)


@outlined
def _reorder(heap: Ints, run: Ints, notes: Ints) -> None:
    run[runs.NEW_ORDER] = notes[ORDER]
    rng = runs.reorder(heap, run, onward(notes, NOTES), _rng(notes), runs.EACH_ROUND)
    longs(notes)[RNG] = int(np.int64(rng))


@helper
def _land(heap: Ints, fight: Ints, notes: Ints) -> int:
    attacker, target = fight[turns.ATTACKER], fight[turns.TARGET]
    standing = turns.standings(heap, fight)
    before, verdict = standing[target], turns.land(heap, fight, notes[FOUND])
    both = before | standing[target] | standing[attacker]
    if both < 0 or both >= HELPLESS:
        _take_stock(heap, notes)
    return verdict


@helper
def _declare(heap: Ints, run: Ints, notes: Ints) -> bool:
    """Land the last attack and declare the next, or else count the fight as over."""
    fight = onward(notes, NOTES)
    verdict = _land(heap, fight, notes) if notes[FOUND] else turns.UNDECIDED
    while verdict == turns.UNDECIDED:
        if not turns.next_attacker(heap, fight):
            notes[ROUNDS] += 1
            if notes[ROUNDS] == run[runs.MOST_ROUNDS]:
                break
            if run[runs.EACH_ROUND]:
                _reorder(heap, run, notes)
            continue
        its = turns.role(heap, fight[turns.ATTACKER])
        found = _targets(heap, fight, its[turns.HABIT])
        count = found[0]
        if not count:
            count = turns.find_targets(heap, fight, onward(found, 1))
            found[0] = count * its[turns.STEADY]
        if count:
            rng, place = pick(_rng(notes), count)
            target, longs(notes)[RNG] = found[1 + place], int(np.int64(rng))
            turns.declare(heap, fight, target)
            key = fight[turns.STATES + target] << 32 | fight[turns.STRIKE]
            notes[FOUND] = scatter(key, SHORTCUT_BITS) * SHORTCUT_SIZE
            return True
    runs.count_ending(run, notes[NUMBER], verdict, notes[ROUNDS])
    runs.count_states(heap, run, fight, 1)
    return False


@outlined
def _look_up(heap: Ints, shortcut: Ints, state: int, strike: int, health: int) -> None:
    cell = cell_of(heap, state, strike)
    place = habit_of(heap, cell, health)
    offer, shortcut[ROW] = heap[cell + at.OPTIONS + 2 * place], row_of(heap, cell, place)
    shortcut[OFFER], shortcut[COLUMN] = offer, runs.column(heap, offer, strike)
    shortcut[STRIKE], shortcut[SAFE_HEALTH] = strike, heap[cell + at.SAFE_HEALTH]
    shortcut[STATE] = state if health >= shortcut[SAFE_HEALTH] else 0


@helper
def _roll(heap: Ints, run: Ints, shortcuts: Ints, notes: Ints) -> None:
    fight, shortcut = onward(notes, NOTES), onward(shortcuts, notes[FOUND])
    target, strike = fight[turns.TARGET], fight[turns.STRIKE]
    state, health = (
        fight[turns.STATES + target],
        turns.standings(heap, fight)[fight[turns.ATTACKER]],
    )
    if shortcut[STATE] != state or shortcut[STRIKE] != strike or health < shortcut[SAFE_HEALTH]:
        _look_up(heap, shortcut, state, strike, health)
    runs.row(run, runs.USED, target)[shortcut[COLUMN]] += 1
    rng, result = roll(heap, _rng(notes), shortcut[OFFER])
    longs(notes)[RNG], notes[FOUND] = int(np.int64(rng)), outcome_of(shortcut[ROW], result)
    prefetch(heap, notes[FOUND])


def play(
    records: Array, counts: Array, known: Array, start: Array, rows: Array, first: int, last: int
) -> None:
    """Play the fights with these numbers. Each of the `rows` has room for one under way."""
    heap, run, shortcuts, fights = flat(records), flat(counts), flat(known), flat(rows)
    going, width, orders = min(len(rows), last - first), rows.shape[1], run[runs.NEW_ORDER]
    for slot in range(going):
        fights[slot * width + ORDER] = orders + slot * (heap[turns.SIZE] + 1)
        _begin(heap, run, flat(start), onward(fights, slot * width), first + slot)
    number, end = first + going, going * width
    while end:
        row = 0
        while row < end:
            if _declare(heap, run, onward(fights, row)):
                row += width
            elif number < last:
                _begin(heap, run, flat(start), onward(fights, row), number)
                number += 1
            else:
                end -= width
                copy(fights, end, fights, row, width)
        row = 0
        while row < end:
            prefetch(shortcuts, fights[row + FOUND])
            row += width
        row = 0
        while row < end:
            _roll(heap, run, shortcuts, onward(fights, row))
            row += width
        row = 0
        while row < end:
            prefetch(heap, heap[fights[row + FOUND] + at.AFTER])
            row += width
    run[runs.NEW_ORDER] = orders
