"""T8: the attack, from the attacker's side."""

from typing import NamedTuple

from buckler.core.dice import Dice
from buckler.core.game import Attack
from buckler.core.words import counted, plain
from buckler.errors import IllegalMove
from buckler.games.twentyfour.body import Fitness, Place
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.cover import Terms
from buckler.games.twentyfour.limbs import SPENT
from buckler.games.twentyfour.rules import ParryEffect
from buckler.games.twentyfour.sheet import Concealment, Cover, Property, TwentyFourOrders
from buckler.games.twentyfour.skills import with_leverage

WILD_PRESSURE = 2
HEAD_SHOT_PRESSURE = 2
_BY_TACTICS = TwentyFourOrders()


class Setting(NamedTuple):
    """How the defender stands against this one attack. None leaves it to the defender's sheet."""

    ranged: bool
    cover: Cover | None = None
    concealment: Concealment | None = None
    unaware: bool | None = None


class Aim(NamedTuple):
    skill: Dice
    leverage: int
    pressure: int
    setting: Setting


class Force(NamedTuple):
    """How hard a blow lands."""

    wounds: int
    property: Property
    stamina: int
    parry_effect: ParryEffect | None = None
    """The game master's choice, once made."""


class Blow(NamedTuple):
    force: Force
    place: Place | None = None
    """A called shot's, or the limb that the attacker chose."""


class Readiness(NamedTuple):
    """All that an attack takes from its maker's state."""

    held: InHand
    legs_work: bool
    pressure: Terms


def readiness(held: InHand | None, fit: Fitness, tired: int, head: int) -> Readiness:
    if held is None:
        raise IllegalMove("Nothing is left to attack with.")
    hurt = not fit.wounded.isdisjoint(held.arms)
    pressure = _present(("tired", tired), ("head wounds", head), ("wounded arm", hurt))
    return Readiness(held, "legs" in fit.working, pressure)


def make(build: Build, ready: Readiness, orders: TwentyFourOrders | None) -> Attack[Aim, Blow]:
    orders, held = orders or _BY_TACTICS, ready.held
    weapon = held.weapon
    style = orders.style or build.sheet.tactics.attack
    if style == "hold" or (style == "full" and not ready.legs_work):
        style = "focused"
    leverage = _present(
        ("game master", orders.leverage), (weapon.name, weapon.leverage), ("full", style == "full")
    )
    pressure = _present(
        ("game master", orders.pressure),
        (weapon.name, weapon.pressure),
        ("wild", WILD_PRESSURE * (style == "wild")),
        ("head shot", HEAD_SHOT_PRESSURE * (orders.called == "head")),
        *ready.pressure,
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
        Aim(skill, _sum(leverage), _sum(pressure), setting),
        Blow(Force(weapon.wounds, weapon.property, weapon.stamina), orders.called),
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
