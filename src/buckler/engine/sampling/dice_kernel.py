"""`engine.rng` for the kernels: the SplitMix64 generator, whose state is one 64-bit word.

A roll takes one draw, and finds its result by inverting the cumulative chances. A guide table
(Chen and Asau, 1974) says where to start that search.
"""

import numpy as np

from buckler.core.fight_rules import INITIATIVE, rank
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.kernels.tables import Ints, Row, Word
from buckler.engine.playing import steps, turns
from buckler.engine.playing.lineup import ROLLING, Fight, Lineup
from buckler.engine.rng import BITS, MIX_A, MIX_B, STRIDE
from buckler.engine.transitions.records import FLED, GUIDE_BITS, Records

_LOWEST_INITIATIVE = INITIATIVE.results[0]


class Dice(Row):
    word: Word


@helper
def _mix(word: Word) -> Word:
    word = (word ^ word >> np.uint64(30)) * np.uint64(MIX_A)
    word = (word ^ word >> np.uint64(27)) * np.uint64(MIX_B)
    return word ^ word >> np.uint64(31)


@helper
def seed_fight(dice: Dice, seed: int, number: int) -> None:
    """Set the dice for one fight of a run."""
    word = _mix(np.uint64(seed)) + np.uint64(number + 1) * np.uint64(STRIDE)
    dice.word = _mix(_mix(word) >> np.uint64(11))


@helper
def draw(dice: Dice) -> int:
    dice.word += np.uint64(STRIDE)
    return int(np.int64(_mix(dice.word) >> np.uint64(64 - BITS)))


@helper
def pick(dice: Dice, count: int) -> int:
    """One of `count` things. No choice takes no draw."""
    return draw(dice) * count >> BITS if count > 1 else 0


@helper
def roll(store: Records, dice: Dice, number: int) -> int:
    """The place of the result that one of the store's rolls comes to."""
    drawn, first = draw(dice), store.rolls[number].first_chance
    result = store.rolls[number].guide[drawn >> BITS - GUIDE_BITS]
    result += store.thresholds[first + result] <= drawn  # spares most mispredicted branches
    while store.thresholds[first + result] <= drawn:
        result += 1
    return result


@helper
def sampled_option(cast: Lineup, fight: Fight, dice: Dice, count: int) -> int:
    """Settle by dice what `turns.advance` has come to: a step's roll, or a habit's options."""
    if fight.footwork == ROLLING:
        return steps.option_rolled(cast, fight.stage, roll(cast.store, dice, fight.stage))
    return turns.habitual_option(cast, fight, pick(dice, count))


@outlined
def roll_initiative(
    cast: Lineup, dice: Dice, number: int, opening: bool, places: Ints, totals: Ints, order: Ints
) -> None:
    """F1: write everyone's total, and the order that they give. The fled don't roll."""
    rolled = order  # until the totals are known
    for who in range(cast.size):
        role = cast.roles[who]
        roller = role.opening_roller if opening else role.later_roller
        bonus = role.opening_bonus if opening else role.later_bonus
        rolled[who] = 0
        if places[who] != FLED:
            rolled[who] = _LOWEST_INITIATIVE + roll(cast.store, dice, number)
        # Where the one who rolls for a group has fled, the next of them rolls in its place.
        if roller >= 0 and not rolled[roller]:
            rolled[roller] = rolled[who]
        totals[who] = bonus + (rolled[roller] if roller >= 0 else 0)
    rank(cast.size, totals, order)
