"""Fights of one encounter that each start with some combatants in states of their own.

The kernels already take their starts from a table. Here that table is written a batch at a time,
with whole columns at once, and each fight's last position is read back.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.estimates.study import Study
from buckler.engine.kernels.tables import Ints
from buckler.engine.playing.cast import Cast
from buckler.engine.sampling.runs import Run, play_by_habit
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Numbers

_BATCH = 500
_NOT_PLAYED = -9


@dataclass(frozen=True)
class Parties:
    """Many sets of states for the same few combatants."""

    states: Sequence[list[Any]]
    """For each of them, the states that it may be in."""
    rows: Numbers
    """A row for each set, with each one's place among its `states`."""

    def __getitem__(self, rows: Any) -> "Parties":
        return Parties(self.states, self.rows[rows])

    def mapped(self, member: int, number_for: Callable[[Any], int]) -> Numbers:
        """A number for one member's state in each row. Each state is asked about once."""
        places, column = np.unique(self.rows[:, member], return_inverse=True)
        found = [number_for(self.states[member][place]) for place in places.tolist()]
        return np.array(found, np.int64)[column]

    def positions(self, position: Position, members: Sequence[int]) -> Iterator[Position]:
        """`members` are their places in the position."""
        for row in self.rows.tolist():
            each = zip(members, self.states, row, strict=True)
            yield position.replacing(
                {n: position.combatants[n].with_state(its[at]) for n, its, at in each}
            )


class Ended(NamedTuple):
    """How fights ended, a row each."""

    parties: Parties
    won: NDArray[np.bool_]
    """By the members' team."""
    fled: NDArray[np.bool_]

    @classmethod
    def blank(cls, parties: Parties) -> "Ended":
        """For as many fights as these. Until they are played, every state is None."""
        shape, states = parties.rows.shape, [[None] for _ in parties.states]
        nobody = Parties(states, np.zeros(shape, np.int64))
        return cls(nobody, np.zeros(shape[0], bool), np.zeros(shape, bool))

    def take(self, rows: Numbers, members: Sequence[int], some: "Ended") -> None:
        """Write in how some of the fights ended, for some of the members."""
        self.won[rows] = some.won
        for theirs, ours in enumerate(members):
            states = self.parties.states[ours]
            self.parties.rows[rows, ours] = len(states) + some.parties.rows[:, theirs]
            states += some.parties.states[theirs]
            self.fled[rows, ours] = some.fled[:, theirs]


def play(
    position: Position,
    members: Sequence[int],
    parties: Parties,
    way: Route | Study | None,
    seed: int,
    played: Callable[[int], None],
) -> Ended:
    """A fight for each row, by a route that has all those starts, by a study, or else by habit.

    `played` is told how many more fights have been played.
    """
    run = _VariedRun(position, members, parties, seed)
    if isinstance(way, Route):
        way.prepare(run)
        distinct, which = np.unique(parties.rows, axis=0, return_inverse=True)
        starts = Parties(parties.states, distinct).positions(position, members)
        numbers = np.array(list(map(way.number_of, starts)), np.int64)
    for first in range(0, len(parties.rows), _BATCH):
        last = min(first + _BATCH, len(parties.rows))
        run.go_on_to(range(first, last))
        if isinstance(way, Route):
            way.set_out_from(run, np.resize(numbers[which[first:last]], _BATCH))
        (way.play if way else play_by_habit)(run, first, last)
        played(last - first)
    run.go_on_to(range(0))
    return run.ended


def _number(cast: Cast, who: Combatant, state: Any) -> int:
    return cast.state(who.with_state(state))


class _VariedRun(Run):
    def __init__(
        self, position: Position, members: Sequence[int], parties: Parties, seed: int
    ) -> None:
        super().__init__(position, seed)
        self._members, self._parties, self._batch = list(members), parties, range(0)
        self._written_in: Cast | None = None
        self._places: list[dict[Any, int]] = [{} for _ in members]
        """For each member, the states that it has ended in, each with its place among them."""
        self._ended = Ended.blank(parties)
        self._team = position.team_of(position.combatants[members[0]].side)
        self.verdicts = Ints([_NOT_PLAYED] * _BATCH)

    @property
    def ended(self) -> Ended:
        states = [list(places) for places in self._places]
        return self._ended._replace(parties=Parties(states, self._ended.parties.rows))

    def start(self, cast: Cast, starts: Sequence[Position] = ()) -> None:
        """A full store gives way to a new one even within a batch, so its ends are read first."""
        self._read_ends()
        super().start(cast)
        self._written_in = cast
        usual = self.starts.array[0]
        self.starts, self.ends = cast.blank_fights(_BATCH), cast.blank_fights(_BATCH)
        self.starts.array[:] = usual
        self._write_starts()

    def go_on_to(self, batch: range) -> None:
        self._read_ends()
        self._batch = batch
        self._write_starts()

    def _write_starts(self) -> None:
        cast, batch = self._written_in, self._parties[self._batch.start : self._batch.stop]
        if not cast:
            return
        for member, index in enumerate(self._members):
            states = batch.mapped(member, partial(_number, cast, self.position.combatants[index]))
            self.starts["states"][: len(states), index] = states
            self.starts["standings"][: len(states), index] = cast.store.states["standing"][states]

    def _read_ends(self) -> None:
        done = np.flatnonzero(self.verdicts.array != _NOT_PLAYED)
        if not (self._written_in and len(done)):
            return
        store, rows = self._written_in.store, self._batch.start + done
        for member, index in enumerate(self._members):
            numbers, places = self.ends["states"][done, index], self._places[member]
            distinct, which = np.unique(numbers, return_inverse=True)
            found = [places.setdefault(store.state_of(n), len(places)) for n in distinct.tolist()]
            self._ended.parties.rows[rows, member] = np.array(found)[which]
            self._ended.fled[rows, member] = store.details["place"][numbers] == records.FLED
        self._ended.won[rows] = self.verdicts.array[done] == self._team
        self.verdicts.array[:] = _NOT_PLAYED
