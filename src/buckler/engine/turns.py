"""F1, F5 and F6 over plain integers: who goes when, who is attacked, and when it is over.

The narrated fight calls these as Python, and the kernels compile the very same functions. So they
keep to loops and indexing, and write into the buffers that they are given.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from buckler.chance import Chance, Total
from buckler.game import AnyFighter

INITIATIVE: Chance[int] = Chance(int, Total("initiative", "attacker", (12, 12)))

# A combatant's *standing* is its health, or one of these.
OUT = -2
SHELTERED = -1

IDLE, HOLDING, ATTACKING = range(3)
FIRST, WEAKEST, RANDOM = range(3)
TARGETING = {"first": FIRST, "weakest": WEAKEST, "random": RANDOM}

# `victor` gives a side's number, or one of these.
NOBODY = -1
UNDECIDED = -2


class Ints(Protocol):
    """A list, or an array."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def standing_of(fighter: AnyFighter, state: Any) -> int:
    if fighter.is_out(state):
        return OUT
    return SHELTERED if fighter.shelter(state) else fighter.health(state)


def has_turn(fighter: AnyFighter, state: Any) -> bool:
    return not fighter.is_out(state) and fighter.takes_turns(state)


def activity(fighter: AnyFighter, state: Any) -> int:
    """What one who is in the fight does with its turn, given a target."""
    if not fighter.takes_turns(state):
        return IDLE
    return ATTACKING if fighter.will_attack(state) and not fighter.shelter(state) else HOLDING


def attacks_now(fighter: AnyFighter, state: Any) -> bool:
    return not fighter.is_out(state) and activity(fighter, state) == ATTACKING


def enemies_of(sides: Sequence[object], who: int) -> list[int]:
    return [other for other, side in enumerate(sides) if side != sides[who]]


def rank(scores: Ints, order: Ints) -> None:
    """F1: highest score first, and a tie goes to the one listed first."""
    for who in range(len(scores)):
        place = who
        while place and scores[order[place - 1]] < scores[who]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = who


def targets(targeting: int, enemies: Ints, number: int, standing: Ints, found: Ints) -> int:
    """F6: put the equally likely targets among `number` enemies in `found`, and count them."""
    count = 0
    if targeting == RANDOM:
        for place in range(number):
            found[count] = enemies[place]
            count += standing[enemies[place]] >= 0
        return count
    place = 0
    while place < number and standing[enemies[place]] < 0:
        place += 1
    if place == number:
        return 0
    pick = enemies[place]
    if targeting == WEAKEST:
        for later in range(place + 1, number):
            if 0 <= standing[enemies[later]] < standing[pick]:
                pick = enemies[later]
    found[0] = pick
    return 1


def victor(sides: Ints, standing: Ints) -> int:
    """F5: the one side with anyone in the fight."""
    side = NOBODY
    for who in range(len(sides)):
        if standing[who] != OUT and sides[who] != side:
            if side != NOBODY:
                return UNDECIDED
            side = sides[who]
    return side
