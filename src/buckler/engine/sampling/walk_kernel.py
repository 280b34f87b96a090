"""The simulator's quickest loop, for a fight whose positions have all been mapped.

With every choice made, the solver's graph is a Markov chain, and a fight is a random walk on it.
No state is looked at on the way. The walk only counts its visits to each node, from which the
defenses that were used and the states that fights ended in are added up afterwards.
"""

from buckler.core.fight_rules import UNDECIDED
from buckler.engine.kernels.marks import outlined
from buckler.engine.kernels.tables import Ints, Longs, Memory, Row, Table
from buckler.engine.playing.lineup import Fight, Lineup
from buckler.engine.sampling.dice_kernel import pick, roll, roll_initiative, seed_fight
from buckler.engine.sampling.simulate_kernel import AT_ONCE, Counts, count_ending, count_states

ROUND_ENDS, FIGHT_ENDS = 0, -1
_IDLE = -1


class Stop(Row):
    """One node of the graph."""

    kind: int
    """The roll to make there; or ROUND_ENDS or FIGHT_ENDS; or, for an even chance among the stops
    that can follow, FIGHT_ENDS less their number."""
    following: int
    """Where those start in `Chain.following`. An end of the fight has its verdict there."""
    onward: int
    """The stop after it if it ends a round, and otherwise itself."""


class Chain(Memory):
    stops: Table[Stop]
    following: Ints
    positions: Table[Fight]
    """Of each stop."""
    # A turn order's number has a digit for each who takes turns, in the base of their count.
    digits: Ints
    """Each combatant's, or -1."""
    base: int
    first_stops: Ints
    """By that number, for one start after another."""


class Lane(Row):
    number: int
    """Of its fight, or _IDLE."""
    stop: int
    rounds: int
    rolled_at: int
    """The stop of a roll that is still to be counted, or 0, where nobody rolls."""


class Walker(Memory):
    """What one thread walks with."""

    lanes: Table[Lane]
    starts: Ints
    """Fights take turns among these. Each is where a start's `first_stops` begin."""
    rolls_at: Longs
    ends_at: Longs
    """These count the visits to each stop."""
    totals: Ints
    order: Ints
    """These are room to roll initiative in."""


@outlined
def _begin(
    cast: Lineup, run: Counts, chain: Chain, walker: Walker, place: int, number: int
) -> None:
    dice, lane, order_number = run.dice[place], walker.lanes[place], 0
    seed_fight(dice, run.seed, number)
    if run.opening_roll:
        places = run.starts[0].places
        roll_initiative(cast, dice, run.opening_roll, True, places, walker.totals, walker.order)
        for turn in range(cast.size):
            digit = chain.digits[walker.order[turn]]
            order_number = order_number if digit < 0 else order_number * chain.base + digit
    start = walker.starts[number % len(walker.starts)]
    lane.number, lane.stop, lane.rounds = number, chain.first_stops[start + order_number], 0


def walk(cast: Lineup, run: Counts, chain: Chain, walker: Walker, first: int, last: int) -> None:
    """Play the fights with these numbers."""
    width = min(AT_ONCE, last - first)
    for place in range(width):
        _begin(cast, run, chain, walker, place, first + place)
    number, under_way = first + width, width
    while under_way:
        for place in range(width):
            lane, dice = walker.lanes[place], run.dice[place]
            if lane.number == _IDLE:
                continue
            # A roll is counted a step late, as a write to a place not yet known holds up reads.
            walker.rolls_at[lane.rolled_at] += 1
            stop, lane.rolled_at = chain.stops[lane.stop], 0
            if lane.rounds + 1 < run.most_rounds:
                # A round's end is passed without a test, which would often be mispredicted.
                lane.stop, lane.rounds = stop.onward, lane.rounds + (stop.kind == ROUND_ENDS)
            stop = chain.stops[lane.stop]
            if stop.kind > 0:
                lane.rolled_at = lane.stop
                lane.stop = chain.following[stop.following + roll(cast.store, dice, stop.kind)]
            elif stop.kind < FIGHT_ENDS:
                lane.stop = chain.following[stop.following + pick(dice, FIGHT_ENDS - stop.kind)]
            elif stop.kind == ROUND_ENDS and lane.rounds + 1 < run.most_rounds:
                continue
            else:
                walker.ends_at[lane.stop] += 1
                last_seen, over = chain.positions[lane.stop], stop.kind == FIGHT_ENDS
                verdict = chain.following[stop.following] if over else UNDECIDED
                count_ending(run, lane.number, last_seen, verdict, lane.rounds + (not over))
                if number < last:
                    _begin(cast, run, chain, walker, place, number)
                    number += 1
                else:
                    lane.number, under_way = _IDLE, under_way - 1


def count_ends(cast: Lineup, run: Counts, chain: Chain, walker: Walker) -> None:
    for stop in range(len(chain.stops)):
        if walker.ends_at[stop]:
            count_states(cast, run, chain.positions[stop], walker.ends_at[stop])
