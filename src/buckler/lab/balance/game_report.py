"""What the report knows about one game. A game may subclass it: see `Game.report`."""

from collections.abc import Callable, Iterator, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.sheet import Sheet
from buckler.core.words import plain
from buckler.errors import BadInput
from buckler.lab.balance.maps import by_enemy
from buckler.lab.balance.notes import DesignNote
from buckler.lab.balance.section import Section, Topic
from buckler.lab.balance.setups import altered
from buckler.lab.balance.valuation import Levels
from buckler.lab.figures import Map

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

MapMaker = Callable[[Encounter, str, int], Iterator[Map]]
"""Takes the encounter, the defender's name, and the most attacks to look ahead."""


class GameReport:
    attacks: ClassVar[int] = 1_000_000
    """How many simulated attacks take a second or two."""
    maps: ClassVar[Sequence[MapMaker]] = (by_enemy,)
    notes: ClassVar[Sequence[DesignNote]] = ()
    """These and the maps go to other processes, so they can hold no lambdas."""
    rulings: ClassVar[Sequence[tuple[str, str]]] = ()
    """Ours that are not house rules, each with its rule's number."""
    unmodelled: ClassVar[Sequence[str]] = ()

    def choices(self, encounter: Encounter, who: Combatant) -> Iterator[Levels]:
        """Each number and switch that the game adds to a sheet, a step from where it is."""
        for field, value in who.sheet:
            if field in Sheet.model_fields or not isinstance(value, int):
                continue
            for other in [not value] if isinstance(value, bool) else [value - 1, value + 1]:
                try:
                    altered(encounter, who, {field: other})
                except BadInput:
                    continue
                names = {n: f"{plain(field)} {n}".lower() for n in sorted([value, other])}
                levels = {name: {field: n} for n, name in names.items()}
                yield Levels(field, levels, names[value], should_help=False)
                break

    def add_reversals(self, encounter: Encounter, first: str, section: Section) -> None:
        """Add those that the choices can't show to the valuations' section."""

    def tensions(self, study: "Study") -> Iterator[Topic]:
        """What follows, here, where the game's text pulls against itself."""
        return iter(())


def report_for(game: Game) -> GameReport:
    kind: type[GameReport] = resolve_name(game.report) if game.report else GameReport
    return kind()
