"""What the simulator's loops share: how a fight begins, and what is counted of it.

Every loop draws its dice in the same order as the narrated fight, so any fight can be replayed.
Each step of a fight waits on memory for the one before. So a loop keeps several fights under way,
each in a *lane*, and has them take their steps in turn.
"""

from buckler.core.fight_rules import OUT, UNDECIDED
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.kernels.tables import Ints, Long, Longs, Memory, Row, Table, copy, numbers_of
from buckler.engine.playing.lineup import Fight, Lineup
from buckler.engine.sampling.dice_kernel import Dice, roll_initiative, seed_fight
from buckler.engine.transitions.lookups import listed, summary_of

AT_ONCE = 16
"""How many lanes there are."""
# The rows of `Counts.endings`.
UNFINISHED, DRAW, FIRST_TEAM = range(3)


class Ending(Row):
    """One way for a fight to end. Its lists have an entry for each number of rounds."""

    fights: Longs
    earliest: Longs
    """The number of the first such fight."""


class Totals(Row):
    """Sums over the fights, for one combatant."""

    out: Long
    fled: Long
    losses: Longs
    """The `losses` of a state's `Summary`, and then its `broken`."""
    defenses: Longs


class Toll(Row):
    """The fights that ended with one of a side down, dead, newly maimed or fled."""

    down: Long
    dead: Long
    maimed: Long
    fled: Long
    # The same for the fight that is being counted.
    any_down: int
    any_dead: int
    any_maimed: int
    any_fled: int


class Counts(Memory):
    """One thread's settings, its lanes, and what it has counted."""

    seed: int
    most_rounds: int
    # The roll for initiative before the first round and before later ones, or 0 for none.
    opening_roll: int
    later_roll: int
    starts: Table[Fight]
    """Fights begin from each of these in turn."""
    # These have an entry for each lane.
    fights: Table[Fight]
    dice: Table[Dice]
    rolled_orders: Ints
    """A list in the store, for its turn order."""
    endings: Table[Ending]
    totals: Table[Totals]
    tolls: Table[Toll]
    # Where each fight's own result is wanted, fights take turns among these. Else they are empty.
    ends: Table[Fight]
    verdicts: Ints


@helper
def roll_order(cast: Lineup, run: Counts, lane: int, opening: bool) -> None:
    """F1: roll for the round that is about to begin, if the rules have a roll then."""
    number, fight = run.opening_roll if opening else run.later_roll, run.fights[lane]
    if number:
        fight.order = run.rolled_orders[lane]
        order = listed(cast.store, fight.order)
        roll_initiative(
            cast, run.dice[lane], number, opening, fight.places, fight.candidates, order
        )


@helper
def begin(cast: Lineup, run: Counts, lane: int, number: int) -> None:
    seed_fight(run.dice[lane], run.seed, number)
    copy(numbers_of(run.starts[number % len(run.starts)]), numbers_of(run.fights[lane]))
    roll_order(cast, run, lane, True)


@helper
def count_ending(run: Counts, number: int, fight: Fight, verdict: int, rounds_ended: int) -> None:
    if len(run.ends):
        copy(fight.states, run.ends[number % len(run.ends)].states)
        run.verdicts[number % len(run.ends)] = verdict
    ending = run.endings[FIRST_TEAM + verdict]
    rounds = rounds_ended + (verdict != UNDECIDED)
    ending.fights[rounds] += 1
    ending.earliest[rounds] = min(number, ending.earliest[rounds])


@outlined
def count_states(cast: Lineup, run: Counts, fight: Fight, times: int) -> None:
    """Add the states that so many fights ended in."""
    for who in range(cast.size):
        summary, role = summary_of(cast.store, fight.states[who]), cast.roles[who]
        totals, toll = run.totals[who], run.tolls[cast.sides[who]]
        losses, is_out = listed(cast.store, summary.losses), summary.standing == OUT
        totals.out += times * is_out
        totals.fled += times * summary.has_fled
        for place in range(len(losses)):
            totals.losses[place] += times * losses[place]
        broken = listed(cast.store, summary.broken)
        for place in range(len(broken)):
            totals.losses[len(losses) + place] += times * broken[place]
        toll.any_down |= is_out
        toll.any_fled |= summary.has_fled
        toll.any_dead |= summary.is_dead
        toll.any_maimed |= summary.missing & ~role.missing != 0
    for side in range(len(run.tolls)):
        toll = run.tolls[side]
        toll.down += times * toll.any_down
        toll.dead += times * toll.any_dead
        toll.maimed += times * toll.any_maimed
        toll.fled += times * toll.any_fled
        toll.any_down = toll.any_dead = toll.any_maimed = toll.any_fled = 0
