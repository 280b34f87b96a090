"""What the simulator's loops share. They draw in the same order as the narrated fight."""

from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import copy
from buckler.engine.kernels.pointers import Ints, fixed, onward
from buckler.engine.sampling.dice_kernel import Word, roll_initiative, seeded
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import field

# Entries of a *run*: its settings, then where in it each count starts, and how wide its rows are.
# ENDINGS has the fights by how they end (unfinished, drawn, each side's win) and by length, and
# EXAMPLES the first of each. TOTALS sums each combatant's last summary. USED has the maneuvers
# against it, then each of its defenses. TOLL has each side's three counts, and then which tally
# last added to each.
# INITIATIVE is the offer of its roll, if a fight opens with one, and EACH_ROUND the same for later
# rounds. NEW_ORDER is where the order that they give is written.
SEED, MOST_ROUNDS, INITIATIVE, EACH_ROUND, NEW_ORDER, TALLIES = range(6)
ENDINGS, EXAMPLES, TOTALS, USED, TOLL = range(6, 16, 2)
SETTINGS = 16

AT_ONCE = 16
"""Each step of a fight waits on the one before, so this many fights take their steps in turn."""


@helper
def row(run: Ints, count: int, number: int) -> Ints:
    return onward(run, fixed(run, count) + number * fixed(run, count + 1))


@helper
def begin(heap: Ints, run: Ints, start: Ints, fight: Ints, number: int) -> Word:
    rng = seeded(run[SEED], number)
    copy(start, 0, fight, 0, turns.STATES + 2 * heap[turns.SIZE])
    return reorder(heap, run, fight, rng, INITIATIVE)


@helper
def reorder(heap: Ints, run: Ints, fight: Ints, rng: Word, occasion: int) -> Word:
    """F1: roll for the round that is about to begin, if the rules have a roll on this occasion."""
    if run[occasion]:
        fight[turns.ORDER] = run[NEW_ORDER]
        scores, order = turns.candidates(heap, fight), onward(heap, run[NEW_ORDER])
        source = turns.OPENING if occasion == INITIATIVE else turns.LATER
        rng = roll_initiative(heap, rng, run[occasion], source, scores, order)
    return rng


@helper
def column(heap: Ints, offer: int, strike: int) -> int:
    """Where in USED a defense is counted."""
    return 0 if heap[strike + at.IS_MANEUVER] else 1 + heap[offer + at.DEFENSE]


@helper
def count_ending(run: Ints, number: int, verdict: int, rounds_ended: int) -> None:
    ending, rounds = verdict - turns.UNDECIDED, rounds_ended + (verdict != turns.UNDECIDED)
    row(run, ENDINGS, ending)[rounds] += 1
    if number < row(run, EXAMPLES, ending)[rounds]:
        row(run, EXAMPLES, ending)[rounds] = number


@outlined
def count_states(heap: Ints, run: Ints, fight: Ints, times: int) -> None:
    run[TALLIES] += 1
    for who in range(heap[turns.SIZE]):
        summary, its = field(heap, fight[turns.STATES + who], at.SUMMARY), turns.role(heap, who)
        toll = row(run, TOLL, its[turns.SIDE])
        for entry in range(heap[summary]):
            amount = heap[summary + 1 + entry]
            row(run, TOTALS, who)[entry] += times * amount
            if entry < at.LOSSES:
                amount &= ~its[turns.MISSING] if entry == at.MISSING else 1
                new = (amount != 0) & (toll[at.LOSSES + entry] != run[TALLIES])
                toll[entry] += times * new
                toll[at.LOSSES + entry] += new * (run[TALLIES] - toll[at.LOSSES + entry])
