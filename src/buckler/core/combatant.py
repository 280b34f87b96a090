"""One creature in a fight."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from buckler.core import fight_rules
from buckler.core.fighter import AnyFighter
from buckler.core.sheet import Sheet
from buckler.core.tactics import GREEDY
from buckler.core.terms import Relation


@dataclass(frozen=True)
class Combatant:
    """One combatant as it now stands."""

    name: str
    """Its name, with any number, such as Wolf 2."""
    side: str
    """Its side."""
    sheet: Sheet = field(hash=False)
    """The sheet that it came from."""
    fighter: AnyFighter
    """Its game's rules for that sheet. Alike sheets share one."""
    state: Any
    """What the fight has done to it, in its game's own type."""
    fled: bool = False
    """Whether it has fled."""
    at: str | None = None
    """Its place, in a fight that has places."""

    @property
    def is_out(self) -> bool:
        """Whether it has been put out of the fight."""
        return self.fighter.is_out(self.state) if self.fled else self.standing == fight_rules.OUT

    @cached_property
    def standing(self) -> int:
        """As `fight_rules` needs it. The fled count as OUT."""
        fighter, state = self.fighter, self.state
        out = self.fled or fighter.is_out(state)
        shelter, able = fighter.shelter(state), fighter.takes_turns(state)
        return fight_rules.standing(out, shelter, able, fighter.health(state))

    @property
    def takes_turns(self) -> bool:
        return fight_rules.takes_turns(self.standing)

    @property
    def will_attack(self) -> bool:
        """Whether its tactics have it attack on its turn, given a target."""
        return self.standing >= 0 and self.takes_turns and self.fighter.will_attack(self.state)

    @property
    def full_health(self) -> int:
        """Its health when it is unhurt."""
        return self.fighter.health(self.fighter.read_state(type(self.sheet.state)()))

    @cached_property
    def related(self) -> dict[Relation, str]:
        """Whom its state names, such as its holder, by each relation that it is in."""
        fighter = self.fighter
        named = {each: fighter.related(self.state, each.name) for each in fighter.relations}
        return {relation: other for relation, other in named.items() if other}

    def with_related(self, relation: Relation, other: str | None) -> Self:
        """A copy of it that names another combatant by that relation or, given None, nobody."""
        return self.with_state(self.fighter.with_related(self.state, relation.name, other))

    def suffering(self, effect: object) -> Self:
        """After the effect, if any, that its own attack had on it."""
        return self.with_state(self.fighter.suffer(self.state, effect)) if effect else self

    def describe(self) -> str:
        """Its state in one line."""
        return self.fighter.describe(self.state) + ", fled" * self.fled

    def with_state(self, state: Any) -> Self:
        """A copy of it in another state."""
        if state == self.state:
            return self
        return type(self)(self.name, self.side, self.sheet, self.fighter, state, self.fled, self.at)

    def as_listed(self) -> dict[str, Any]:
        """The sheet that it came from as plain data, with each word in its one spelling."""
        sheet: dict[str, Any] = self.sheet.written() | {"side": self.side}
        tactics = sheet.pop("tactics", {})
        if self.fighter.preferred is not None:
            tactics["weapon"] = self.fighter.preferred
        if self.fighter.defends_best:
            tactics.pop("defense", None)
        else:
            priority = self.fighter.priority
            tactics["defense"] = GREEDY if priority is None else list(priority)
        state = {"state": sheet.pop("state")} if "state" in sheet else {}
        return sheet | ({"tactics": tactics} if tactics else {}) | state

    def written(self) -> dict[str, Any]:
        """Its own sheet as plain data, in its present state."""
        sheet = self.as_listed() | {"name": self.name}
        for key in ("count", "fled", "at", "state"):
            sheet.pop(key, None)
        now = {"fled": self.fled, "at": self.at, "state": self.fighter.write_state(self.state)}
        return sheet | {key: value for key, value in now.items() if value}
