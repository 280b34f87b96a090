"""The rules of a whole fight over plain numbers: order, teams, targets, morale and relations.

The turn machine and the habits call these as Python, and the kernels compile the very same
functions. So they keep to loops and indexing, and write into the buffers that they are given.
`place_rules.py` does the same for places.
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
NO_TEAM = -1
"""A bystander's."""
NOBODY, UNDECIDED = -1, -2
"""A *verdict* is the winning team's number, or one of these."""
NO_LEADER, LEADER_GONE = -1, -2
STEADY, TOO_HURT, TOO_MANY_FALLEN, LEADERLESS = range(4)

_PASSED_OVER, _SHELTERED, _NEVER = 2**36, 2**40, 2**50
_DEATH, _MAIMING = 0.5, 0.5


class Ints(Protocol):
    """A list, or an array."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def standing(out: bool, sheltered: object, able: bool, health: int) -> int:
    in_the_open = health if able else health + HELPLESS
    return OUT if out else OUT - 1 - in_the_open if sheltered else in_the_open


def takes_turns(standing: int) -> bool:
    return standing != OUT and -HELPLESS < standing < HELPLESS


def is_sheltered(standing: int) -> bool:
    return standing < OUT


def health_of(standing: int) -> int:
    return (standing if standing >= 0 else OUT - 1 - standing) % HELPLESS


def worth(standing: int, full_health: int, dead: int, maimings: int) -> float:
    """F7: what one combatant counts for in the margin.

    One who is out counts 0, and any other from a half to 1, by the share of its health left. Death
    takes off a half more, and so does each part of its body that is gone.
    """
    left = 0.0 if standing == OUT else (1 + min(1.0, health_of(standing) / full_health)) / 2
    return left - _DEATH * dead - _MAIMING * maimings


def are_enemies(team: int, other: int) -> bool:
    """F8."""
    return team != other and team != NO_TEAM and other != NO_TEAM


def verdict(size: int, teams: Ints, standings: Ints) -> int:
    """F5: a team has won once no other has anyone in the fight."""
    left = NOBODY
    for who in range(size):
        if standings[who] != OUT and teams[who] != NO_TEAM and teams[who] != left:
            if left != NOBODY:
                return UNDECIDED
            left = teams[who]
    return left


def morale(
    size: int, who: int, sides: Ints, standings: Ints, health: int, fallen: int, leader: int
) -> int:
    """F9: STEADY, or the reason why a combatant flees.

    It flees at `health` or less, once `fallen` of its side are out or have fled, or once its
    `leader` is.
    """
    if health_of(standings[who]) <= health:
        return TOO_HURT
    for other in range(size):
        fallen -= sides[other] == sides[who] and standings[other] == OUT
    if fallen <= 0:
        return TOO_MANY_FALLEN
    lost = leader == LEADER_GONE or (leader != NO_LEADER and standings[leader] == OUT)
    return LEADERLESS if lost else STEADY


def relation_lasts(needs_able: int, needs_same_place: int, standing: int, same_place: bool) -> bool:
    """For a `terms.Relation` with these needs, given the standing of the one whom it names."""
    there = takes_turns(standing) if needs_able else standing != OUT
    return there and (same_place or not needs_same_place)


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
