"""A game as a whole: its models, its fighter, and the rulings that it is played by."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from buckler.core.fighter import AnyFighter
from buckler.core.orders import Orders
from buckler.core.rules import HouseRules
from buckler.core.sheet import Sheet

FIGHT_RULINGS = (
    ("F8", "Allied sides share a win. Tactics never attack a bystander, and it has no score."),
    ("F9", "Morale is checked as a turn starts, and one who is able to move flees with no roll."),
    ("F10", "Places lie in a line, and a turn has one step, to a neighbor, before its attacks."),
    ("F10", "Melee needs the same place. A ranged attack reaches any place, unless engaged."),
    ("F10", "A habit that can reach nobody in the open goes after the sheltered at its place."),
    ("F11", "An attack on several strikes enemies at one place, each with its own dice."),
    ("F11", "A weapon with uses or several targets is never used in defense."),
)
"""What we decided for every game, each with its rule's number."""


@dataclass(frozen=True)
class Game:
    """Everything that makes up one game. A plugin's entry point names one of these."""

    name: str
    """The word after `system:` in a file."""
    title: str
    """Its name as people write it."""
    sheet: type[Sheet]
    """Its subclass of `Sheet`."""
    rules: type[HouseRules]
    """Its subclass of `HouseRules`."""
    fighter: Callable[[Any, Any], AnyFighter]
    """Its subclass of `Fighter`, which is called with one sheet and the house rules."""
    orders: type[Orders] = field(default=Orders)
    """Its subclass of `Orders`, if it has orders beyond the weapon."""
    maneuvers: tuple[str, ...] = field(default=(), kw_only=True)
    """The words that its orders take as `maneuver`."""
    rulings: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    """What we decided and no house rule changes, each with its rule's number."""
    former_rules: tuple[tuple[str, object], ...] = field(default=(), kw_only=True)
    """For each house rule that older stores don't spell out, the value that they were played by."""
    report: str = field(default="", kw_only=True)
    """Its own `GameReport`, if any, as `module:Class`. Only a report imports it."""
    table: str = field(default="", kw_only=True)
    """Its own `TableSupport`, if any, as `module:Class`. Only the table imports it."""

    @property
    def all_rulings(self) -> list[tuple[str, str]]:
        """Its own `rulings` and those for every game, in the order of their rules' numbers."""
        both = (*FIGHT_RULINGS, *self.rulings)
        return sorted(both, key=lambda ruling: (ruling[0][:1], len(ruling[0]), ruling[0]))
