"""What a combatant can do with one attack of its turn: T8's attacks and T14's maneuvers."""

from collections.abc import Callable
from typing import get_args

from buckler.core.game import Attack
from buckler.games.twentyfour import attack, maneuvers
from buckler.games.twentyfour.attack import Aim, Blow, Readiness
from buckler.games.twentyfour.body import PLACES
from buckler.games.twentyfour.build import Build
from buckler.games.twentyfour.sheet import ManeuverName, Style, TwentyFourOrders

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


def every(make: Make, weapons: tuple[Readiness, ...], in_hand: Readiness) -> tuple[Action, ...]:
    """F7: by weapon, style and place, and then the maneuvers that need no weapon."""
    found = []
    for ready in weapons:
        found += [make(ready, o) for o in _ATTACKS if o.style != "full" or not ready.no_full_attack]
        found.append(make(ready, _MANEUVERS["break_cover"]))
    for name, orders in _MANEUVERS.items():
        if name != "break_cover" and not maneuvers.lacks(name, in_hand):
            found.append(make(in_hand, orders))
    return tuple(found)


def way_in(make: Make, ready: Readiness) -> Action:
    """F6."""
    return make(ready, _MANEUVERS["break_cover" if maneuvers.lacks("shove", ready) else "shove"])
