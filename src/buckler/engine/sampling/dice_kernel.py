"""`engine.rng` for the kernels. A generator is one 64-bit word, which each draw moves on."""

from typing import Any

import numpy as np

from buckler.core.fight_rules import INITIATIVE, rank
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.pointers import Ints, longs, onward
from buckler.engine.rng import BITS, MIX_A, MIX_B, STRIDE
from buckler.engine.transitions import layout as at

Word = Any
_LOWEST_INITIATIVE = INITIATIVE.results[0]


@helper
def _mix(word: Word) -> Word:
    word = (word ^ word >> np.uint64(30)) * np.uint64(MIX_A)
    word = (word ^ word >> np.uint64(27)) * np.uint64(MIX_B)
    return word ^ word >> np.uint64(31)


@helper
def seeded(seed: int, number: int) -> Word:
    """The generator for one fight of a run."""
    word = _mix(np.uint64(seed)) + np.uint64(number + 1) * np.uint64(STRIDE)
    return _mix(_mix(word) >> np.uint64(11))


@helper
def draw(rng: Word) -> tuple[Word, int]:
    rng += np.uint64(STRIDE)
    return rng, int(np.int64(_mix(rng) >> np.uint64(64 - BITS)))


@helper
def pick(rng: Word, count: int) -> tuple[Word, int]:
    """No choice takes no draw. Arithmetic sees to that, as a branch is often mispredicted."""
    return rng + np.uint64(STRIDE) * np.uint64(count > 1), draw(rng)[1] * count >> BITS


@helper
def roll(heap: Ints, rng: Word, offer: int) -> tuple[Word, int]:
    """The place of an offer's result."""
    rng, drawn = draw(rng)
    result = heap[offer + at.GUIDE + (drawn >> BITS - at.GUIDE_BITS)]
    thresholds = onward(longs(heap), heap[offer + at.THRESHOLDS])
    result += thresholds[result] <= drawn  # spares the loop most of its mispredicted branches
    while thresholds[result] <= drawn:
        result += 1
    return rng, result


@helper
def roll_initiative(
    heap: Ints, rng: Word, offer: int, source: int, scores: Ints, order: Ints
) -> Word:
    """`source` is the entry of a role that says what its total is made of."""
    for who in range(heap[turns.SIZE]):
        rng, result = roll(heap, rng, offer)
        order[who] = _LOWEST_INITIATIVE + result  # kept here until the totals are known
    for who in range(heap[turns.SIZE]):
        roller, bonus = turns.role(heap, who)[source], turns.role(heap, who)[source + 1]
        scores[who] = bonus + (order[roller] if roller >= 0 else 0)
    rank(heap[turns.SIZE], scores, order)
    return rng
