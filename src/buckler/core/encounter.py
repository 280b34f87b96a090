"""An encounter: one game, its house rules, and the combatants as they stand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Self

from buckler import limits
from buckler.core.fields import keyed, split
from buckler.core.game import AnyFighter, Game
from buckler.core.sheet import HouseRules, Sheet
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, Problem


@dataclass(frozen=True)
class Combatant:
    """One creature. Those whose sheets differ only in who they are share a `fighter`."""

    name: str
    side: str
    sheet: Sheet
    fighter: AnyFighter
    state: Any

    @property
    def is_out(self) -> bool:
        return self.fighter.is_out(self.state)

    def describe(self) -> str:
        return self.fighter.describe(self.state)

    def with_state(self, state: Any) -> Self:
        return type(self)(self.name, self.side, self.sheet, self.fighter, state)

    def as_listed(self) -> dict[str, Any]:
        """The sheet that it came from as plain data, with each word in its one spelling."""
        sheet: dict[str, Any] = self.sheet.written() | {"side": self.side}
        tactics = sheet.pop("tactics", {})
        if self.fighter.preferred is not None:
            tactics["weapon"] = self.fighter.preferred
        if self.fighter.priority is None:
            tactics.pop("defense", None)
        else:
            tactics["defense"] = list(self.fighter.priority)
        state = {"state": sheet.pop("state")} if "state" in sheet else {}
        return sheet | ({"tactics": tactics} if tactics else {}) | state

    def written(self) -> dict[str, Any]:
        """Its own sheet as plain data, in its present state."""
        sheet = self.as_listed() | {"name": self.name}
        sheet.pop("count", None)
        sheet.pop("state", None)
        state = self.fighter.write_state(self.state)
        return sheet | {"state": state} if state else sheet


@dataclass(frozen=True)
class Encounter:
    game: Game
    rules: HouseRules
    combatants: tuple[Combatant, ...]
    party_sides: tuple[str, ...] | None = None
    """The sides whose numbers the players see at the table, if they have been named."""

    @classmethod
    def build(cls, game: Game, sheets: Iterable[object], rules: object = None) -> Self:
        """Check sheets and house rules, given as models or plain data, and set the fight up."""
        try:
            house = game.rules.read(_house_rules(game, rules))
        except BadInput as error:
            raise error.under("rules") from None
        roster = _Roster()
        fighters: dict[str, AnyFighter] = {}
        problems: list[Problem] = []
        for index, data in enumerate(sheets):
            if max(index, len(roster.combatants)) > limits.COMBATANTS:
                break
            try:
                sheet = game.sheet.read(data)
                likeness = sheet.likeness()
                if likeness not in fighters:
                    fighters[likeness] = game.fighter(sheet, house)
                roster.enlist(sheet, fighters[likeness])
            except BadInput as error:
                problems += error.under("combatants", index).problems
        if problems:
            raise BadInput.of(problems)
        return cls(game, house, tuple(roster.combatants))

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(combatant.side for combatant in self.combatants))

    def __getitem__(self, name: str) -> Combatant:
        """The combatant of that name, in any letter case."""
        named = {combatant.name: combatant for combatant in self.combatants}
        return named[choose(name, named, "combatant")]

    def with_combatants(self, *changed: Combatant) -> Self:
        """The encounter with these in place of their namesakes."""
        named = {self[combatant.name].name: combatant for combatant in changed}
        return replace(self, combatants=tuple(named.get(c.name, c) for c in self.combatants))

    def with_rules(self, changes: Mapping[str, object]) -> Self:
        """The encounter under some other house rules."""
        try:
            rules = self.rules.written() | _house_rules(self.game, changes)
        except BadInput as error:
            raise error.under("rules") from None
        ruled = self.build(self.game, self.written()["combatants"], rules)
        return replace(ruled, party_sides=self.party_sides)

    def with_party_sides(self, sides: object) -> Self:
        """The encounter with the players on these of its sides: a list, or text with commas."""
        try:
            chosen = dict.fromkeys(choose(side, self.sides, "side") for side in split(sides))
        except BadInput as error:
            raise error.under("party_sides") from None
        return replace(self, party_sides=tuple(chosen))

    def written(self) -> dict[str, Any]:
        """The plain data of an encounter file, with everyone in their present state."""
        sheets = []
        for _, alike in groupby(self.combatants, key=lambda combatant: id(combatant.sheet)):
            group = list(alike)
            sheet = group[0].sheet
            start = group[0].fighter.read_state(sheet.state)
            if [(c.name, c.state) for c in group] == [(name, start) for name in _names(sheet)]:
                sheets.append(group[0].as_listed())
            else:
                sheets += [combatant.written() for combatant in group]
        rules = self.rules.written()
        return {
            "system": self.game.name,
            **({"rules": rules} if rules else {}),
            **({} if self.party_sides is None else {"party_sides": list(self.party_sides)}),
            "combatants": sheets,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # Fighters hold caches, so other processes get the sheets and build their own.
        return type(self).build, (self.game, self.written()["combatants"], self.rules.written())


def _house_rules(game: Game, rules: object) -> dict[str, Any]:
    if isinstance(rules, HouseRules):
        return rules.written()
    return keyed({} if rules is None else rules, game.rules.model_fields, "house rule")


def _names(sheet: Sheet) -> list[str]:
    if sheet.count == 1:
        return [sheet.name]
    return [f"{sheet.name} {number}" for number in range(1, sheet.count + 1)]


class _Roster:
    def __init__(self) -> None:
        self.combatants: list[Combatant] = []
        self._names: set[str] = set()
        self._sides: dict[str, str] = {}

    def enlist(self, sheet: Sheet, fighter: AnyFighter) -> None:
        try:
            state = fighter.read_state(sheet.state)
        except BadInput as error:
            raise error.under("state") from None
        # "Party." and "party" are one side, not two that fight each other.
        side = self._sides.setdefault(keyword(sheet.side.rstrip(".")), sheet.side)
        for name in _names(sheet):
            if keyword(name) in self._names:
                raise BadInput(f"Two combatants are called {quote(name)}.", "name")
            self._names.add(keyword(name))
            self.combatants.append(Combatant(name, side, sheet, fighter, state))
        if len(self.combatants) > limits.COMBATANTS:
            raise BadInput(f"This passes the limit of {limits.COMBATANTS} combatants.")
