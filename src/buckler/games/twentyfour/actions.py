"""What a combatant can do with one attack of its turn: T8's attacks and T14's maneuvers."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, get_args

from buckler.core.terms import Attack, Reach
from buckler.games.twentyfour import attack, maneuvers
from buckler.games.twentyfour.attack import Aim, Blow, Readiness
from buckler.games.twentyfour.body import PLACES
from buckler.games.twentyfour.build import Build
from buckler.games.twentyfour.conditions import Status
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.sheet import ManeuverName, Style

Action = Attack[Aim, Blow]
Make = Callable[[Readiness, TwentyFourOrders], Action]

_BY_TACTICS = TwentyFourOrders()
_ATTACKS = [
    TwentyFourOrders.read({"style": style, "called": called})
    for style in get_args(Style)
    for called in ("none", *PLACES)
]
_MANEUVERS = {name: TwentyFourOrders(maneuver=name) for name in get_args(ManeuverName)}


def make(build: Build, ready: Readiness, orders: TwentyFourOrders | None) -> Action:
    orders = orders or _BY_TACTICS
    return (maneuvers.make if orders.maneuver else attack.make)(build, ready, orders)


def with_each(
    make: Make, weapons: tuple[Readiness, ...], orders: TwentyFourOrders | None
) -> tuple[Action, ...]:
    """F10: what some orders come to with each weapon, unless they settle which is used."""
    settled = orders and (orders.weapon or orders.maneuver)
    return tuple(make(ready, orders or _BY_TACTICS) for ready in weapons[: 1 if settled else None])


def _attacks(make: Make, ready: Readiness) -> list[Action]:
    return [make(ready, o) for o in _ATTACKS if o.style != "full" or not ready.no_full_attack]


def every(make: Make, placed: bool, weapons: tuple[Readiness, ...]) -> tuple[Action, ...]:
    """F7: by weapon, style and place, and then the maneuvers that need no weapon.

    `weapons` are all that it can use, the preferred one first. A fist is weighed only failing all
    the others or, in a fight that is `placed`, where none of them can reach.
    """
    real = sorted(
        (each for each in weapons if each.held.slot), key=lambda each: each.held.slot or 0
    )
    found = []
    for ready in real or weapons:
        found += [*_attacks(make, ready), make(ready, _MANEUVERS["break_cover"])]
    if placed and real and all(each.held.weapon.range == "ranged" for each in real):
        for fist in (each for each in weapons if each not in real):
            found += [replace(each, reach=Reach.IF_ENGAGED) for each in _attacks(make, fist)]
    for name, orders in _MANEUVERS.items() if weapons else ():
        if name != "break_cover" and not maneuvers.lacks(name, weapons[0]):
            found.append(make(weapons[0], orders))
    return tuple(found)


class Upshot(NamedTuple):
    """What an action means for its maker's status."""

    weapon: str | None
    """None for a maneuver that is made without one."""
    keeps_attention: bool


def upshot(made: Action) -> Upshot:
    weapon = made.weapon if made.maneuver in (None, "break_cover") else None
    return Upshot(weapon, ("style", "wild") in made.orders)


def after_making(build: Build, status: Status, usual: str | None, made: Upshot) -> Status:
    """T8, T15 and F11. Left to itself, it would parry with the `usual` weapon."""
    if build.guards_its_place and not made.keeps_attention:
        status = status._replace(attention=False)
    if made.weapon is None:
        return status
    # The weapon that it attacks with stays in hand, until its next attack.
    defends = all(w.defends for w in build.sheet.weapons if w.name == made.weapon)
    in_hand = made.weapon if defends and made.weapon != usual else None
    return status._replace(in_hand=in_hand, uses=build.uses.spend(status.uses, made.weapon))


def way_in(make: Make, ready: Readiness) -> Action:
    """F6."""
    return make(ready, _MANEUVERS["break_cover" if maneuvers.lacks("shove", ready) else "shove"])
