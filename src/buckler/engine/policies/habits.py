"""F6: the defense that a combatant declares when no person chooses."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from buckler.core.chance import Chance
from buckler.core.combatant import Combatant
from buckler.core.game import AnyAttack, AnyFighter, Menu, Option
from buckler.core.sheet import kind_of


class Costs(NamedTuple):
    """What one option leads to, with an entry for each result of its roll."""

    losses: tuple[tuple[int, ...], ...]
    backlash: tuple[int, ...]


def follow(
    fighter: AnyFighter, state: Any, blow: Any, option: Option[Any]
) -> tuple[list[Any], tuple[int, ...]]:
    """The defender's state, and the backlash, after each result of an option's roll."""
    defense, resolve = option.defense, fighter.resolve
    declared = fighter.declare(state, defense)[0]
    after, backlash = [], []
    for result in option.chance.results:
        later, dealt, _ = resolve(declared, blow, defense, result)
        after.append(later)
        backlash.append(dealt)
    return after, tuple(backlash)


def costs(fighter: AnyFighter, state: Any, after: list[Any], backlash: tuple[int, ...]) -> Costs:
    losses = fighter.losses
    return Costs(tuple([losses(state, later) for later in after]), backlash)


def expected(chance: Chance[Any], cost: Costs, stake: int) -> tuple[list[Fraction], Fraction]:
    """Expected losses and backlash. The attacker can't lose more than its `stake` of health."""
    columns = [*zip(*cost.losses, strict=True), [min(lost, stake) for lost in cost.backlash]]
    *losses, backlash = (Fraction(sum(map(mul, chance.weights, c)), chance.total) for c in columns)
    return losses, backlash


def least(regrets: Sequence[tuple[Any, ...]]) -> int:
    """Greedy's pick. An exact tie goes to the earlier option."""
    return min(range(len(regrets)), key=regrets.__getitem__)


def first_legal(priority: Sequence[str], menu: Menu[Any]) -> int:
    """The place of a priority list's pick, which falls back on the no-choice defense."""
    for entry in priority:
        for index, option in enumerate(menu.options):
            if entry in (option.defense, kind_of(option.defense)):
                return index
    return 0


def by_priority(priority: Sequence[str], menu: Menu[Any]) -> Option[Any]:
    return menu.options[first_legal(priority, menu)]


def defend(attacker: Combatant, defender: Combatant, attack: AnyAttack) -> Option[Any]:
    """The option that the defender's own tactics choose."""
    fighter, state = defender.fighter, defender.state
    menu = fighter.menu(state, attack.aim)
    if fighter.priority is not None:
        return by_priority(fighter.priority, menu)
    stake = attacker.fighter.health(attacker.state)
    regrets = []
    for option in menu.options:
        cost = costs(fighter, state, *follow(fighter, state, attack.blow, option))
        regrets.append(fighter.regret(*expected(option.chance, cost, stake)))
    return menu.options[least(regrets)]
