"""F6: the defense that costs least in this attack alone, in exact fractions.

A game's `regret` weighs the losses of an outcome as a few sums, the most serious first. Each
option's expected sums are compared in that order, and the least is taken.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import mul
from typing import Any, NamedTuple

from buckler.core.fighter import AnyFighter
from buckler.core.terms import AnyAttack, Option, harm


class Outcomes(NamedTuple):
    """What an option's roll can do. Each list has an entry for each result."""

    states: Sequence[Any]
    losses: list[tuple[int, ...]]
    backlash: list[int]


def outcomes(
    fighter: AnyFighter, state: Any, attack: AnyAttack, option: Option[Any], health: int
) -> Outcomes:
    """The attacker can't lose more than its `health`."""
    declared = fighter.declare(state, option.defense)[0]
    resolve = partial(fighter.resolve, declared, attack.blow, option.defense)
    states, effects, _ = zip(*map(resolve, option.chance.results), strict=True)
    losses = [fighter.losses(state, after) for after in states]
    return Outcomes(states, losses, [min(harm(effect), health) for effect in effects])


def _sums(option: Option[Any], found: Outcomes) -> list[int]:
    columns = *zip(*found.losses, strict=True), found.backlash
    return [sum(map(mul, option.chance.weights, column)) for column in columns]


def expected(option: Option[Any], found: Outcomes) -> list[Fraction]:
    """The mean of each loss, and then of the backlash."""
    return [Fraction(total, option.chance.total) for total in _sums(option, found)]


def regret(fighter: AnyFighter, option: Option[Any], found: Outcomes) -> tuple[Fraction, ...]:
    """The mean regret. It is a weighted sum of the losses, so they can be added up first."""
    *losses, backlash = _sums(option, found)
    return tuple([Fraction(n, option.chance.total) for n in fighter.regret(losses, backlash)])


def pick(
    fighter: AnyFighter, state: Any, attack: AnyAttack, options: Sequence[Option[Any]], health: int
) -> int:
    """The place of the option with the least regret. An exact tie goes to the earlier."""
    if len(options) == 1:
        return 0
    regrets = [
        regret(fighter, option, outcomes(fighter, state, attack, option, health))
        for option in options
    ]
    return regrets.index(min(regrets))
