"""F1, F6 and F7 over plain numbers: who goes when, who is attacked, and who is better off.

The turn machine and the habits call these as Python, and the kernels compile the very same
functions. So they keep to loops and indexing, and write into the buffers that they are given.
"""

from collections.abc import Sequence
from typing import Protocol

from buckler.core.chance import Chance, Total

INITIATIVE: Chance[int] = Chance(int, Total("initiative", "attacker", (12, 12)))

OUT, HELPLESS = -1, 2**24
"""A combatant's *standing* is OUT, or else its health, plus HELPLESS if it takes no turns. For
one who is sheltered, that number is counted downward from just below OUT.
"""
NAMED = -(2**20)
"""The rank of the first name in a list of targets. Later names count up from it."""

_PASSED_OVER, _SHELTERED, _NEVER = 2**36, 2**40, 2**50
_DEATH, _LOST_LIMB = 0.5, 0.5


class Ints(Protocol):
    """A list, or an array."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def standing(out: bool, sheltered: object, able: bool, health: int) -> int:
    in_the_open = health if able else health + HELPLESS
    return OUT if out else OUT - 1 - in_the_open if sheltered else in_the_open


def takes_turns(standing: int) -> bool:
    return standing != OUT and -HELPLESS < standing < HELPLESS


def worth(standing: int, full_health: int, dead: int, lost_limbs: int) -> float:
    """F7: what one combatant counts for in the margin.

    One who is out counts 0, and any other from a half to 1, by the share of its health left. Death
    takes off a half more, and so does each limb that is gone.
    """
    health = (standing if standing >= 0 else OUT - 1 - standing) % HELPLESS
    left = 0.0 if standing == OUT else (1 + min(1.0, health / full_health)) / 2
    return left - _DEATH * dead - _LOST_LIMB * lost_limbs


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
    The helpless come after all those, unless they are NAMED. With a `way_in`, the sheltered come
    last.
    """
    place = 1
    # Ranks below -1 never tie, so the first of them in the open settles it.
    while place < 2 * ranked[0] and ranked[place + 1] < -1:
        standing = standings[ranked[place]]
        if standing >= 0 and (standing < HELPLESS or ranked[place + 1] < NAMED + size):
            found[0] = ranked[place]
            return 1
        place += 2
    count, least, place = 0, _NEVER - 1 if way_in else _SHELTERED, 1
    while place < 2 * ranked[0]:
        who, rank = ranked[place], ranked[place + 1]
        standing, place = standings[who], place + 2
        key = rank if rank < 0 else standing * size + rank
        key += _PASSED_OVER * (standing >= HELPLESS)
        key = _SHELTERED - standing if standing < 0 else key
        key = _NEVER if standing == OUT else key
        count *= key >= least
        found[count], least = who, min(key, least)
        count += key == least
    return count
