"""Q1 for a step: its guards, and the exact chance to get by them.

Like an attack's odds, this asks the rules directly, from the states as they are.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from buckler.core import steps
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.core.terms import AnyAttack, Option
from buckler.errors import IllegalMove


@dataclass(frozen=True)
class StepOdds:
    """The odds of one step."""

    mover: Combatant
    """The one who steps."""
    to: str
    """The place that it steps to."""
    guards: tuple[str, ...] = ()
    """By strength, the chief first."""
    check: Option[bool] | None = None
    """The mover's roll. A step that nobody guards has none."""
    attack: AnyAttack | None = None
    """What the chief makes on a mover who fails and pushes through."""

    @property
    def success(self) -> Fraction:
        if not self.check:
            return Fraction(1)
        return Fraction(dict(self.check.chance.items()).get(True, 0), self.check.chance.total)

    def as_json(self) -> dict[str, Any]:
        return {
            "who": self.mover.name,
            "from": self.mover.at,
            "to": self.to,
            "guards": list(self.guards),
            "dc": self.check and self.check.rating[1],
            "success": str(self.success),
            "why": self.check and self.check.why,
        }


def step_odds(encounter: Position, who: str, to: str, **orders: object) -> StepOdds:
    """Who guards a step, and the chance to get by. `orders` are those that bear on the roll."""
    mover, to = encounter.index(who), encounter.place_named(to)
    if reason := steps.why_not(replace(encounter, turn=None), mover, to):
        raise IllegalMove(reason)
    found = steps.contest(encounter, mover, to, steps.read_orders(encounter.game, orders))
    if not found:
        return StepOdds(encounter.combatants[mover], to)
    names = tuple(encounter.combatants[guard].name for guard in found.guards)
    return StepOdds(encounter.combatants[mover], to, names, found.check, found.attack)
