"""Seeded dice, drawn the same way here and in the simulator's kernel.

One draw picks each result. The faces that show it are drawn afterwards from a second stream, so
the simulator can skip them and still play the same fight.
"""

import secrets
from bisect import bisect_right
from random import Random
from typing import Any

from buckler import limits
from buckler.core.chance import Chance, Faces
from buckler.core.fields import whole

# The constants of SplitMix64 (Steele, Lea and Flood, 2014).
STRIDE = 0x9E3779B97F4A7C15
MIX_A = 0xBF58476D1CE4E5B9
MIX_B = 0x94D049BB133111EB
BITS = 53
"""A draw is a whole number of this many bits, which is what a float can tell apart."""
_WORD = 2**64 - 1


def _mix(word: int) -> int:
    word = (word ^ word >> 30) * MIX_A & _WORD
    word = (word ^ word >> 27) * MIX_B & _WORD
    return word ^ word >> 31


def settle_seed(seed: int | None) -> int:
    """The seed that was given, checked, or a new one short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole(seed, 0, limits.SEED, "seed")


def fight_seed(run_seed: int, number: int) -> int:
    """The seed of one fight in a simulation."""
    return _mix(_mix(run_seed) + (number + 1) * STRIDE & _WORD) >> 11


class Rng:
    def __init__(self, seed: int) -> None:
        self._word = _mix(seed)
        self._faces = Random(seed)

    def draw(self) -> int:
        self._word = self._word + STRIDE & _WORD
        return _mix(self._word) >> 64 - BITS

    def pick(self, count: int) -> int:
        """One of `count` things. No choice takes no draw."""
        return self.draw() * count >> BITS if count > 1 else 0

    def roll(self, chance: Chance[Any]) -> list[Faces]:
        """Faces for each of the chance's rolls."""
        result = chance.results[bisect_right(chance.thresholds, self.draw() / 2**BITS)]
        return chance.faces_for(result, self._faces)
