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

_SHELTERED, _NEVER = 2**40, 2**50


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


def targets(size: int, ranked: Ints, standings: Ints, way_in: bool, found: Ints) -> int:
    """F6: put in `found` the enemies who are equally likely targets, and count them.

    `ranked` has the number of enemies, and then each with its rank, from the lowest rank up.
    The lowest rank below 0 comes first, then the least health, and then the lowest other rank.
    With a `way_in`, the sheltered come last.
    """
    place = 1
    # Ranks below -1 never tie, so the first of them in the open settles it.
    while place < 2 * ranked[0] and ranked[place + 1] < -1:
        if standings[ranked[place]] >= 0:
            found[0] = ranked[place]
            return 1
        place += 2
    count, least, place = 0, _NEVER - 1 if way_in else _SHELTERED, 1
    while place < 2 * ranked[0]:
        who, rank = ranked[place], ranked[place + 1]
        standing, place = standings[who], place + 2
        key = rank if rank < 0 else standing * size + rank
        key = _SHELTERED - standing if standing < 0 else key
        key = _NEVER if standing == OUT else key
        count *= key >= least
        found[count], least = who, min(key, least)
        count += key == least
    return count
