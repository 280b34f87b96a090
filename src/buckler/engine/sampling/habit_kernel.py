"""The simulator's loop for fights by habit.

A store is larger than the processor's caches. So an attack is made in stages, each of which asks
for what the next will read, while the other fights take their turn.
"""

import numpy as np

from buckler.core.fight_rules import OUT
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Array, Ints, flat, onward, prefetch
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import pick
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, cell_slot, habit_of, row_of

# What is noted of each fight under way. FOUND is what one stage leaves for the next.
NUMBER, RNG, ROUNDS, VERDICT, ORDER, FOUND, DEFENSE, NOTES = range(8)
ENDED = -1  # a NUMBER, once no fight is left to begin


@outlined
def _begin(heap: Ints, run: Ints, start: Ints, fight: Ints, notes: Ints, number: int) -> None:
    run[runs.NEW_ORDER] = notes[ORDER]
    notes[RNG] = int(np.int64(runs.begin(heap, run, start, fight, number)))
    notes[NUMBER], notes[ROUNDS], notes[VERDICT] = number, 0, turns.UNDECIDED


@helper
def _declare(heap: Ints, run: Ints, fight: Ints, notes: Ints) -> bool:
    """Declare the next attack, or else count the fight as over."""
    rng = np.uint64(np.int64(notes[RNG]))
    while notes[VERDICT] == turns.UNDECIDED and notes[ROUNDS] < run[runs.MOST_ROUNDS]:
        count = turns.advance(heap, fight)
        if count:
            target = turns.candidates(heap, fight)[0]
            if count > 1:
                rng, place = pick(rng, count)
                target, notes[RNG] = turns.candidates(heap, fight)[place], int(np.int64(rng))
            turns.declare(heap, fight, target)
            notes[FOUND] = cell_slot(heap, fight[turns.STATES + target], fight[turns.STRIKE])
            prefetch(heap, fight[turns.STATES + fight[turns.ATTACKER]] + at.HOLDER)
            return True
        run[runs.NEW_ORDER], notes[ROUNDS] = notes[ORDER], notes[ROUNDS] + 1
        rng = runs.reorder(heap, run, fight, rng, runs.EACH_ROUND)
        notes[RNG] = int(np.int64(rng))
    runs.count_ending(run, notes[NUMBER], notes[VERDICT], notes[ROUNDS])
    runs.count_states(heap, run, fight, 1)
    return False


@helper
def _defend(heap: Ints, fight: Ints, notes: Ints) -> None:
    cell = cell_of(heap, fight[turns.STATES + fight[turns.TARGET]], fight[turns.STRIKE])
    place = habit_of(heap, cell, turns.standings(heap, fight)[fight[turns.ATTACKER]])
    notes[FOUND], notes[DEFENSE] = cell, place
    prefetch(heap, row_of(heap, cell, place) + at.FIRST_OUTCOME)
    prefetch(heap, heap[cell + at.OPTIONS + 2 * place])


@helper
def _roll(heap: Ints, run: Ints, fight: Ints, notes: Ints) -> None:
    rng = np.uint64(np.int64(notes[RNG]))
    rng, outcome = runs.roll_defense(heap, run, fight, rng, notes[FOUND], notes[DEFENSE])
    notes[RNG], notes[FOUND] = int(np.int64(rng)), outcome
    prefetch(heap, heap[outcome + at.AFTER] + at.HOLDER)
    following = max(0, heap[fight[turns.ORDER] + fight[turns.TURN] + 1]) & turns.RESUMED - 1
    prefetch(heap, heap[fight[turns.STATES + following] + at.STARTED] + at.HOLDER)


@outlined
def _drop(heap: Ints, fight: Ints, fallen: int) -> None:
    """Take one who is out from the fight's own order, as skipping it can't be predicted."""
    order, place = onward(heap, fight[turns.ORDER]), 0
    while order[place] != fallen:
        place += 1
    fight[turns.TURN] -= place < fight[turns.TURN]
    while order[place] != turns.ROUND_END:
        order[place] = order[place + 1]
        place += 1


def play(
    records: Array, counts: Array, start: Array, rows: Array, noted: Array, first: int, last: int
) -> None:
    """Play the fights with these numbers. `rows` and `noted` have room for those under way."""
    heap, run, width = flat(records), flat(counts), len(start)
    fights, notes, orders = flat(rows), flat(noted), run[runs.NEW_ORDER]
    slots = going = min(runs.AT_ONCE, last - first)
    for slot in range(slots):
        its = onward(notes, slot * NOTES)
        its[ORDER] = orders + slot * (heap[turns.SIZE] + 1)
        _begin(heap, run, flat(start), onward(fights, slot * width), its, first + slot)
    number = first + slots
    while going:
        for slot in range(slots):
            fight, its = onward(fights, slot * width), onward(notes, slot * NOTES)
            while its[NUMBER] != ENDED and not _declare(heap, run, fight, its):
                if number < last:
                    _begin(heap, run, flat(start), fight, its, number)
                    number += 1
                else:
                    its[NUMBER], going = ENDED, going - 1
        for slot in range(slots):
            prefetch(heap, heap[notes[slot * NOTES + FOUND]])
        for slot in range(slots):
            if notes[slot * NOTES + NUMBER] != ENDED:
                _defend(heap, onward(fights, slot * width), onward(notes, slot * NOTES))
        for slot in range(slots):
            if notes[slot * NOTES + NUMBER] != ENDED:
                _roll(heap, run, onward(fights, slot * width), onward(notes, slot * NOTES))
        for slot in range(slots):
            fight, its = onward(fights, slot * width), onward(notes, slot * NOTES)
            if its[NUMBER] != ENDED:
                target = fight[turns.TARGET]
                its[VERDICT] = turns.land(heap, fight, its[FOUND])
                if turns.standings(heap, fight)[target] == OUT and fight[turns.ORDER] == its[ORDER]:
                    _drop(heap, fight, target)
    run[runs.NEW_ORDER] = orders
