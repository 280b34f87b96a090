"""What the places allow: whom an attack can reach, and where a step can go."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from buckler.core import reach, steps, strikes
from buckler.core.exchange import read_orders
from buckler.core.position import MoreTargets, Position
from buckler.core.terms import AnyAttack
from buckler.engine.exact.step_odds import StepOdds, step_odds
from buckler.errors import IllegalMove


class Way(NamedTuple):
    """A step to one neighboring place."""

    to: str
    forward: bool
    """Whether that is toward the end of the line."""
    odds: StepOdds


def ways(now: Position) -> Iterator[Way]:
    """The steps that are open to whoever has the turn."""
    turn, mover = now.turn, now.current
    if turn and mover and mover.at and not steps.why_not(now, turn.who):
        for to in steps.neighbors(now, turn.who):
            forward = now.places.index(to) > now.places.index(mover.at)
            yield Way(to, forward, step_odds(now, mover.name, to))


def usual_attack(now: Position, attacker: int, defender: int | None = None) -> AnyAttack | None:
    """What it attacks with unless told otherwise, if it has anything."""
    who = now.combatants[attacker]
    with suppress(IllegalMove):
        if now.places and defender is not None:
            return reach.attack_on(now, attacker, defender, now.game.orders())
    with suppress(IllegalMove):
        return who.fighter.attack(who.state)
    return None


def as_it_reaches(
    now: Position, attacker: str, defender: str, orders: Mapping[str, Any]
) -> dict[str, Any]:
    """The orders with whatever the places settle, for `odds`, which knows of no places."""
    if not now.places:
        return dict(orders)
    given = read_orders(now.game, orders)
    attack = reach.attack_on(now, now.index(attacker), now.index(defender), given)
    return {**given.written(), **dict(attack.orders)}


def out_of_reach(now: Position, attacker: int) -> dict[int, str]:
    """By index, those whom the places keep from all its weapons, each with the reason."""
    who, found = now.combatants[attacker], {}
    attacks = who.fighter.attacks(who.state) if now.places else ()
    clear = dict[str | None, bool]()  # it is the same for all at one place
    for index, other in enumerate(now.combatants if attacks else ()):
        if other.at not in clear:
            clear[other.at] = any(reach.reaches(now, attacker, index, each) for each in attacks)
        if not clear[other.at]:
            try:
                reach.attack_on(now, attacker, index, now.game.orders())
            except IllegalMove as refusal:
                found[index] = str(refusal)
    return found


def is_hindered(now: Position) -> bool:
    """Whether the attack under way is one that only seems possible, as the players see the fight.

    A guard's attack and a further strike need no reach, so they are never that.
    """
    more = now.queue[0] if now.queue else None
    if not now.pending or not now.turn or now.pending.attacker != now.turn.who:
        return False
    if isinstance(more, MoreTargets) and len(more.struck) > 1:
        return False
    return not reach.reaches(now, *now.pending[:2], strikes.attack_under_way(now))
