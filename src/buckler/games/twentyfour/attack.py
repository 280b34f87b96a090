"""T8: the attack, from the attacker's side."""

from typing import NamedTuple

from buckler.core.dice import Dice, Pool
from buckler.core.game import Attack
from buckler.core.words import counted, plain
from buckler.games.twentyfour.body import Fitness, Limb, Place
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.cover import Terms
from buckler.games.twentyfour.limbs import SPENT
from buckler.games.twentyfour.rules import ParryEffect
from buckler.games.twentyfour.sheet import Concealment, Cover, Property, TwentyFourOrders
from buckler.games.twentyfour.skills import with_leverage

WILD_PRESSURE = 2
HEAD_SHOT_PRESSURE = 2


class Setting(NamedTuple):
    """How the defender stands against this one attack. None leaves it to the defender's sheet."""

    ranged: bool
    cover: Cover | None = None
    concealment: Concealment | None = None
    unaware: bool | None = None


class Aim(NamedTuple):
    dice: Pool
    bonus: int
    pressure: int
    setting: Setting


class Blow(NamedTuple):
    wounds: int
    property: Property
    stamina: int
    called: Place | None = None
    parry_effect: ParryEffect | None = None
    """The game master's choice, once made."""
    limb: Limb | None = None
    """The attacker's choice on a Partial Critical, once made."""


def make(
    build: Build, held: InHand, fit: Fitness, tired: int, head: int, orders: TwentyFourOrders
) -> Attack[Aim, Blow]:
    weapon = held.weapon
    style = orders.style or build.sheet.tactics.attack
    if style == "hold" or (style == "full" and "legs" not in fit.working):
        style = "focused"
    leverage = _present(
        ("game master", orders.leverage), (weapon.name, weapon.leverage), ("full", style == "full")
    )
    pressure = _present(
        ("game master", orders.pressure),
        (weapon.name, weapon.pressure),
        ("wild", WILD_PRESSURE * (style == "wild")),
        ("head shot", HEAD_SHOT_PRESSURE * (orders.called == "head")),
        ("tired", tired),
        ("head wounds", head),
        ("wounded arm", not fit.wounded.isdisjoint(held.arms)),
    )
    ranged = weapon.range == "ranged"
    skill = build.ranged if ranged else build.melee
    dice = with_leverage(skill.fixed, _sum(leverage))
    setting = Setting(ranged, orders.cover, orders.concealment, orders.unaware)
    commits: list[tuple[str, str]] = [
        (arm, "parry" if weapon.parry else SPENT) for arm in held.arms
    ]
    if style == "full":
        commits.append(("legs", SPENT))

    notes = [
        f"{style} {weapon.range}",
        f"{Dice(dice, (), skill.bonus)}{' keeping two' if leverage else ''}",
        counted(weapon.wounds, "wound"),
        weapon.property if weapon.property != "none" else "",
        f"drains {weapon.stamina} stamina" if weapon.stamina else "",
        f"called at the {plain(orders.called)}" if orders.called else "",
        _itemised("leverage", leverage),
        _itemised("pressure", pressure),
    ]
    return Attack(
        weapon.name,
        Aim(dice, skill.bonus, _sum(pressure), setting),
        Blow(weapon.wounds, weapon.property, weapon.stamina, orders.called),
        ", ".join(filter(None, notes)),
        tuple(commits),
    )


def _present(*terms: tuple[str, int]) -> Terms:
    return tuple((name, int(value)) for name, value in terms if value)


def _sum(terms: Terms) -> int:
    return sum(value for _, value in terms)


def _itemised(what: str, terms: Terms) -> str:
    parts = " + ".join(f"{name} {value}" for name, value in terms)
    return f"{what} {_sum(terms)} ({parts})" if terms else ""
