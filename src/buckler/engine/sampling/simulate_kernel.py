"""The simulator's inner loop. It draws in the same order as the narrated fight."""

from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import outlined
from buckler.engine.kernels.heap import copy
from buckler.engine.kernels.pointers import Array, Ints, flat
from buckler.engine.sampling.dice_kernel import pick, roll, roll_initiative, seeded
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, habit_of, memo, row_of

# Entries of `run`: its settings, then where in it each count starts, and how wide its rows are.
SEED, MOST_ROUNDS, INITIATIVE = range(3)
ENDINGS, EXAMPLES, TOTALS, USED = range(3, 11, 2)
SETTINGS = 11


@outlined
def tally(heap: Ints, run: Ints, fight: Ints, number: int, verdict: int, rounds: int) -> None:
    """ENDINGS counts fights by how they end (unfinished, drawn, each side's win) and by length."""
    for who in range(heap[turns.SIZE]):
        summary = memo(heap, fight[turns.STATES + who], at.SUMMARY, 0)
        for entry in range(heap[summary]):
            run[run[TOTALS] + who * run[TOTALS + 1] + entry] += heap[summary + 1 + entry]
    ending = (verdict - turns.UNDECIDED) * run[ENDINGS + 1] + rounds
    run[run[ENDINGS] + ending] += 1
    run[run[EXAMPLES] + ending] = min(number, run[run[EXAMPLES] + ending])


def play(records: Array, counts: Array, fights: Array, first: int, last: int) -> None:
    """Play the fights with these numbers, from the start in `fights[0]`."""
    heap, run, start, fight = flat(records), flat(counts), flat(fights[0]), flat(fights[1])
    for number in range(first, last):
        rng, rounds, verdict = seeded(run[SEED], number), 0, turns.UNDECIDED
        copy(start, 0, fight, 0, fights.shape[1])
        if run[INITIATIVE]:
            scores = turns.candidates(heap, fight)
            rng = roll_initiative(heap, rng, run[INITIATIVE], scores, fight[turns.ORDER])
        while verdict == turns.UNDECIDED and rounds < run[MOST_ROUNDS]:
            count = turns.advance(heap, fight)
            if not count:
                rounds += 1
                continue
            rng, place = pick(rng, count)
            target = turns.candidates(heap, fight)[place]
            turns.declare(heap, fight, target)
            cell = cell_of(heap, fight[turns.STATES + target], fight[turns.STRIKE])
            place = habit_of(heap, cell, turns.standings(heap, fight)[fight[turns.ATTACKER]])
            offer, row = heap[cell + at.OPTIONS + 2 * place], row_of(heap, cell, place)
            run[run[USED] + target * run[USED + 1] + heap[offer + at.DEFENSE]] += 1
            rng, result = roll(heap, rng, offer)
            verdict = turns.land(heap, fight, row + at.FIRST_OUTCOME + at.OUTCOME_SIZE * result)
        tally(heap, run, fight, number, verdict, rounds + (verdict != turns.UNDECIDED))
