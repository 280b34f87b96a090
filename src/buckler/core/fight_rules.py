"""F1, F5 and F6 over plain integers: who goes when, who is attacked, and when it is over.

The narrated fight calls these as Python, and the kernels compile the very same functions. So they
keep to loops and indexing, and write into the buffers that they are given.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from buckler.core.chance import Chance, Total
from buckler.core.game import AnyFighter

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


def will_attack(fighter: AnyFighter, state: Any) -> bool:
    return activity(fighter, state) == ATTACKING


def turn_order(scores: Sequence[int]) -> list[int]:
    order = [0] * len(scores)
    rank(list(scores), order)
    return order


def rank(scores: Ints, order: Ints) -> None:
    """F1: highest score first, and a tie goes to the one listed first."""
    for who in range(len(scores)):
        place = who
        while place and scores[order[place - 1]] < scores[who]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = who


def exposed(sides: Ints, side: int, standing: Ints, foes: Ints) -> int:
    """Put in `foes` the enemies that a side can attack, as they are listed, and count them."""
    count = 0
    for who in range(len(sides)):
        foes[count] = who
        count += (standing[who] >= 0) & (sides[who] != side)
    return count


def targets(targeting: int, foes: Ints, count: int, standing: Ints) -> tuple[int, int]:
    """F6: the run of exposed foes who are equally likely targets: its start and its length."""
    first = 0
    if targeting == WEAKEST:
        for place in range(1, count):
            if standing[foes[place]] < standing[foes[first]]:
                first = place
    return first, count if targeting == RANDOM or not count else 1


def victor(sides: Ints, standing: Ints) -> int:
    """F5: the one side with anyone in the fight."""
    side = NOBODY
    for who in range(len(sides)):
        if standing[who] != OUT and sides[who] != side:
            if side != NOBODY:
                return UNDECIDED
            side = sides[who]
    return side
