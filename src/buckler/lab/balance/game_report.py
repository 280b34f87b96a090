"""What the report knows about one game. A game may subclass it: see `Game.report`."""

from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

from buckler.core.game import Game
from buckler.lab.balance.notes import DesignNote
from buckler.lab.balance.section import Topic

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study


class GameReport:
    attacks: ClassVar[int] = 1_000_000
    """How many simulated attacks take a second or two."""
    notes: ClassVar[Sequence[DesignNote]] = ()
    """They go to other processes, so they can hold no lambdas."""
    unmodelled: ClassVar[Sequence[str]] = ()

    def tensions(self, study: "Study") -> Iterator[Topic]:
        """What follows, here, where the game's text pulls against itself."""
        return iter(())


def report_for(game: Game) -> GameReport:
    kind: type[GameReport] = resolve_name(game.report) if game.report else GameReport
    return kind()
