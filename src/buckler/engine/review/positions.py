"""The positions that a review wants scored, and the scores that they get."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from buckler.core.position import Position
from buckler.engine.exact.duel import Floats


class Fork(NamedTuple):
    """Where one move led and, if it was a choice, where the other options would have."""

    reached: Sequence[Position]
    passed_over: Sequence[Position] = ()
    chooser: str | None = None
    """The side that chose, where its options may be unlike: an attack, a step, or neither."""

    @property
    def positions(self) -> list[Position]:
        return [*self.reached, *self.passed_over]


Moment = list[Fork]
"""A roll or an edit, and the choices that follow it before the next."""


class Score(NamedTuple):
    sides: dict[str, float]
    error: float


class Scores:
    """By each position's identity, which is far quicker to look up than its value."""

    def __init__(self) -> None:
        self._found: dict[int, tuple[Position, Score]] = {}

    def __contains__(self, position: Position) -> bool:
        return id(position) in self._found

    def __getitem__(self, position: Position) -> Score:
        return self._found[id(position)][1]

    def __setitem__(self, position: Position, score: Score) -> None:
        self._found[id(position)] = position, score  # kept, so that its id stays its own

    def keep(self, position: Position, sides: Sequence[str], row: Floats, error: float) -> None:
        """`row` is for those `sides`. A side shares its team's score, even once it has left."""
        known = dict(zip(sides, row.tolist(), strict=True))
        shared: dict[str, float] = {}
        for team in position.teams:
            shared |= dict.fromkeys(team, max(known.get(side, 0.0) for side in team))
        self[position] = Score(shared, error)


def line_up(position: Position) -> Hashable:
    """The same for positions that one solve or one study can score."""
    everyone = tuple((who.name, who.side, who.fighter) for who in position.combatants)
    return position.rules, position.places, position.teams, position.absent, everyone


def in_runs(positions: Iterable[Position]) -> Iterator[list[Position]]:
    """Those in a row that have the very same combatants, as most of a choice's options do."""
    runs = groupby(positions, key=lambda position: (id(position.combatants), position.round))
    return (list(run) for _, run in runs)
