"""The simulator's quickest loop, for a fight whose positions have all been mapped."""

import numpy as np

from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import outlined
from buckler.engine.kernels.heap import copy
from buckler.engine.kernels.pointers import Array, Ints, flat, onward
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import pick, roll, roll_initiative, seeded

# A *stop* is a node, as the offer to roll there or else one of these, and then the addresses of the
# stops that can follow. For an even chance among them it has minus their number.
ROUND_ENDS, FIGHT_ENDS = 0, 1
ROLL, VISITS, FOLLOWING = range(3)

# Each of the fights under way has these.
NUMBER, RNG, STOP, ROUNDS, ROLLED_AT, FIGHT_SIZE = range(6)


@outlined
def _begin(heap: Ints, run: Ints, starts: Ints, order: Ints, fight: Ints, number: int) -> None:
    rng, size, code = seeded(run[runs.SEED], number), heap[turns.SIZE], 0
    if run[runs.INITIATIVE]:
        offer, totals = run[runs.INITIATIVE], onward(order, size)
        rng = roll_initiative(heap, rng, offer, turns.OPENING, totals, order)
        for place in range(size):
            digit = starts[order[place]]
            code = code if digit < 0 else code * starts[size] + digit
    fight[NUMBER], fight[RNG], fight[ROLLED_AT] = number, int(np.int64(rng)), -1
    fight[STOP], fight[ROUNDS] = starts[size + 1 + code], 0


def walk(
    records: Array,
    counts: Array,
    route: Array,
    visited: Array,
    roots: Array,
    spare: Array,
    under_way: Array,
    first: int,
    last: int,
) -> None:
    """`roots` has each combatant's digit in the number of a turn order, their base, and the
    stop that each order starts at. VISITS are counted at each roll, and where a fight stops.
    """
    heap, run, stops, visits = flat(records), flat(counts), flat(route), flat(visited)
    starts, order, fights = flat(roots), flat(spare), flat(under_way)
    going, most = min(runs.AT_ONCE, last - first), run[runs.MOST_ROUNDS]
    for slot in range(going):
        _begin(heap, run, starts, order, onward(fights, slot * FIGHT_SIZE), first + slot)
    number = first + going
    while going:
        for slot in range(going):
            fight = onward(fights, slot * FIGHT_SIZE)
            stop, rounds, rng = fight[STOP], fight[ROUNDS], np.uint64(np.int64(fight[RNG]))
            # It is counted a step late, as a write to a place not yet known holds up later reads.
            visits[max(fight[ROLLED_AT], 0)] += fight[ROLLED_AT] >= 0
            fight[ROLLED_AT] = -1
            # Arithmetic passes the end of a round, as a branch would often be mispredicted.
            passes = (stops[stop + ROLL] == ROUND_ENDS) & (rounds + 1 < most)
            stop, rounds = stop + passes * (stops[stop + FOLLOWING] - stop), rounds + passes
            kind, place = stops[stop + ROLL], 0
            if kind > FIGHT_ENDS:
                fight[ROLLED_AT] = stops[stop + VISITS]
                rng, place = roll(heap, rng, kind)
            elif kind < ROUND_ENDS:
                rng, place = pick(rng, -kind)
            elif kind == ROUND_ENDS and rounds + 1 < most:
                rounds += 1
            else:
                visits[stops[stop + VISITS]] += 1
                verdict = stops[stop + FOLLOWING] if kind else turns.UNDECIDED
                runs.count_ending(run, fight[NUMBER], verdict, rounds + (kind == ROUND_ENDS))
                if number == last:
                    going -= 1
                    copy(fights, going * FIGHT_SIZE, fight, 0, FIGHT_SIZE)
                    break
                _begin(heap, run, starts, order, fight, number)
                number += 1
                continue
            fight[STOP], fight[ROUNDS] = stops[stop + FOLLOWING + place], rounds
            fight[RNG] = int(np.int64(rng))


def count_ends(records: Array, counts: Array, fights: Array, times: Array) -> None:
    for end in range(len(times)):
        runs.count_states(
            flat(records), flat(counts), onward(flat(fights), end * fights.shape[1]), times[end]
        )
