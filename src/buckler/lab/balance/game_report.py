"""What the lab knows about one game. A game may subclass it: see `Game.report`."""

from collections.abc import Iterable, Iterator, Sequence
from pkgutil import resolve_name
from typing import ClassVar, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.game import Game
from buckler.core.sheet import Sheet
from buckler.core.tactics import kind_of
from buckler.core.weapons import BaseWeapon
from buckler.core.words import plain
from buckler.lab.balance.measures import Measures
from buckler.lab.balance.notes import DesignNote
from buckler.lab.balance.section import Topic


class NextStep(NamedTuple):
    """One way to improve a sheet."""

    label: str
    """The upgrade in a few words."""
    path: str
    """The field that it changes, within the sheet, as for `--vary`."""
    value: object
    """That field's new value."""
    trade: bool = False
    """Whether it gives something up. The report leaves those out, to save time."""


def more_uses(weapons: Iterable[BaseWeapon]) -> Iterator[NextStep]:
    """One more for each weapon that has uses."""
    for place, weapon in enumerate(weapons, 1):
        if weapon.uses:
            more = weapon.uses + 1
            yield NextStep(f"{more} uses of the {weapon.name}", f"weapons.{place}.uses", more)


class GameReport:
    notes: ClassVar[Sequence[DesignNote]] = ()
    """The game's design notes, which the report tries.

    They go to other processes, so they can hold no lambdas.
    """
    unmodelled: ClassVar[Sequence[str]] = ()
    """What the game's text has and its rules here leave out, a phrase each."""

    def upgrades(self, who: Combatant) -> Iterator[NextStep]:
        """One more of each number that the game adds to a sheet, and each switch turned on."""
        for field, value in who.sheet:
            if field not in Sheet.model_fields and isinstance(value, int) and value is not True:
                more = value is False or value + 1
                yield NextStep(plain(field) + f" {more}" * (more is not True), field, more)

    def bans(self, who: Combatant) -> dict[str, list[str]]:
        """What `tune` is to make worth having: each name, and the kinds of defense that it bans."""
        return {kind: [kind] for kind in map(kind_of, who.fighter.defense_names)}

    def tensions(self, study: Measures) -> Iterator[Topic]:
        """What follows, here, where the game's text pulls against itself."""
        return iter(())


def report_for(game: Game) -> GameReport:
    kind: type[GameReport] = resolve_name(game.report) if game.report else GameReport
    return kind()
