"""The simulator's quickest loop, for a fight whose positions have all been mapped."""

from buckler.engine.kernels import turns
from buckler.engine.kernels.pointers import Array, flat, onward
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import pick, roll, roll_initiative, seeded

# A *stop* is a node, as the offer to roll there or else one of these, and then the addresses of the
# stops that can follow. For an even chance among them it has minus their number.
ROUND_ENDS, FIGHT_ENDS = 0, 1
ROLL, VISITS, FOLLOWING = range(3)


def walk(
    records: Array,
    counts: Array,
    route: Array,
    visited: Array,
    roots: Array,
    spare: Array,
    first: int,
    last: int,
) -> None:
    """`roots` has each combatant's digit in the number of a turn order, their base, and the
    stop that each order starts at. VISITS are counted at each roll, and where a fight stops.
    """
    heap, run, stops, visits = flat(records), flat(counts), flat(route), flat(visited)
    size, starts, order = heap[turns.SIZE], flat(roots), flat(spare)
    for number in range(first, last):
        rng, rounds, code = seeded(run[runs.SEED], number), 0, 0
        if run[runs.INITIATIVE]:
            rng = roll_initiative(heap, rng, run[runs.INITIATIVE], onward(order, size), order)
            for place in range(size):
                code = (
                    code if starts[order[place]] < 0 else code * starts[size] + starts[order[place]]
                )
        stop, most = starts[size + 1 + code], run[runs.MOST_ROUNDS]
        while True:
            kind = stops[stop + ROLL]
            if kind > FIGHT_ENDS:
                visits[stops[stop + VISITS]] += 1
                rng, place = roll(heap, rng, kind)
            elif kind < ROUND_ENDS:
                rng, place = pick(rng, -kind)
            else:
                rounds, place = rounds + (kind == ROUND_ENDS), 0
                if kind == FIGHT_ENDS or rounds == most:
                    break
            stop = stops[stop + FOLLOWING + place]
        visits[stops[stop + VISITS]] += 1
        runs.count_ending(run, number, stops[stop + FOLLOWING] if kind else turns.UNDECIDED, rounds)


def count_ends(records: Array, counts: Array, fights: Array, times: Array) -> None:
    for end in range(len(times)):
        runs.count_states(
            flat(records), flat(counts), onward(flat(fights), end * fights.shape[1]), times[end]
        )
