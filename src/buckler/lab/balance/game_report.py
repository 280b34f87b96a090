"""What the report knows about one game. As it stands, this suits any game."""

from collections.abc import Callable, Iterator, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.sheet import Sheet
from buckler.core.words import plain
from buckler.errors import BadInput
from buckler.lab.balance.maps import CROWDS, best_map
from buckler.lab.balance.notes import DesignNote
from buckler.lab.balance.section import Section, Topic
from buckler.lab.balance.setups import altered, arena, fresh, threats
from buckler.lab.balance.valuation import Level, Levels
from buckler.lab.figures import Axis, Map

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

MapMaker = Callable[[Encounter, str, int], Iterator[Map]]
"""Takes the encounter, the defender's name, and the most attacks to look ahead."""
MAP_OUTCOMES = 300_000
CROWD = Axis("number of attackers", CROWDS)


def by_enemy(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who = fresh(encounter, encounter[name])
    foes = [fresh(encounter, foe, attacks=1) for foe in threats(encounter, encounter[name])[:6]]
    return best_map(
        "By enemy and number of attackers",
        Axis("enemy", [foe.sheet.name for foe in foes]),
        CROWD,
        lambda y, x: arena(encounter, who, *[foes[y]] * CROWDS[x]),
        attacks,
        MAP_OUTCOMES,
    )


class GameReport:
    attacks: ClassVar[int] = 1_000_000
    """How many simulated attacks take a second or two."""
    maps: ClassVar[Sequence[MapMaker]] = (by_enemy,)
    notes: ClassVar[Sequence[DesignNote]] = ()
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
                steps = sorted([value, other])
                levels = [Level(f"{plain(field)} {step}".lower(), {field: step}) for step in steps]
                yield Levels(field, levels, steps.index(value), should_help=False)
                break

    def reversals(self, encounter: Encounter, first: str) -> Section | None:
        """A look for reversals that the choices can't show."""
        return None

    def tensions(self, study: "Study") -> Iterator[Topic]:
        """What follows, here, where the game's text pulls against itself."""
        return iter(())


def report_for(game: Game) -> GameReport:
    kind: type[GameReport] = resolve_name(game.report) if game.report else GameReport
    return kind()
