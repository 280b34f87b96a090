"""F1 and F6 over plain integers: who goes when, and who is attacked.

The turn machine and the habits call these as Python, and the kernels compile the very same
functions. So they keep to loops and indexing, and write into the buffers that they are given.
"""

from collections.abc import Sequence
from typing import Protocol

from buckler.core.chance import Chance, Total

INITIATIVE: Chance[int] = Chance(int, Total("initiative", "attacker", (12, 12)))

OUT = -1
"""A combatant's *standing* is its health, or OUT, or below that if it is sheltered."""

FIRST, WEAKEST, RANDOM = range(3)
TARGETING = {"first": FIRST, "weakest": WEAKEST, "random": RANDOM}


class Ints(Protocol):
    """A list, or an array."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def standing(out: bool, sheltered: object, health: int) -> int:
    return OUT if out else OUT - 1 - health if sheltered else health


def rank(size: int, scores: Ints, order: Ints) -> None:
    """F1: highest score first, and a tie goes to the one listed first."""
    for who in range(size):
        place = who
        while place and scores[order[place - 1]] < scores[who]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = who


def turn_order(scores: Sequence[int]) -> list[int]:
    order = [0] * len(scores)
    rank(len(scores), list(scores), order)
    return order


def targets(habit: int, size: int, sides: Ints, side: int, standings: Ints, found: Ints) -> int:
    """F6: put in `found` the enemies who are equally likely targets, and count them."""
    count = 0
    for who in range(size):
        found[count] = who
        count += (standings[who] >= 0) & (sides[who] != side)
    if habit == WEAKEST:
        for place in range(1, count):
            if standings[found[place]] < standings[found[0]]:
                found[0] = found[place]
    return count if habit == RANDOM or not count else 1
