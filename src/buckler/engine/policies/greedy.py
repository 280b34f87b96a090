"""F6: the defense that costs least in this attack alone, in exact fractions."""

from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from buckler.core.game import AnyAttack, AnyFighter, Option


class Outcome(NamedTuple):
    """What one result of an option's roll does."""

    state: Any
    losses: tuple[int, ...]
    backlash: int


def outcomes(
    fighter: AnyFighter, state: Any, attack: AnyAttack, option: Option[Any], health: int
) -> list[Outcome]:
    """One for each result. The attacker can't lose more than its `health`."""
    declared, found = fighter.declare(state, option.defense)[0], []
    for result in option.chance.results:
        after, backlash, _ = fighter.resolve(declared, attack.blow, option.defense, result)
        found.append(Outcome(after, fighter.losses(state, after), min(backlash, health)))
    return found


def _sums(option: Option[Any], amounts: list[tuple[int, ...]]) -> list[int]:
    return [sum(map(mul, option.chance.weights, column)) for column in zip(*amounts, strict=True)]


def expected(option: Option[Any], amounts: list[tuple[int, ...]]) -> tuple[Fraction, ...]:
    """The mean of each place in some amounts, which come one for each result."""
    return tuple(Fraction(total, option.chance.total) for total in _sums(option, amounts))


def regret(fighter: AnyFighter, option: Option[Any], found: list[Outcome]) -> tuple[Fraction, ...]:
    """The mean regret. It is a weighted sum of the losses, so they can be added up first."""
    *losses, backlash = _sums(option, [(*each.losses, each.backlash) for each in found])
    return tuple(Fraction(n, option.chance.total) for n in fighter.regret(losses, backlash))


def pick(fighter: AnyFighter, state: Any, attack: AnyAttack, health: int) -> int:
    """The place on the menu of the least regret. An exact tie goes to the earlier option."""
    options = fighter.menu(state, attack.aim).options
    if len(options) == 1:
        return 0
    regrets = [
        regret(fighter, option, outcomes(fighter, state, attack, option, health))
        for option in options
    ]
    return regrets.index(min(regrets))
