"""A network's store, and the fights that are played in it: to learn from, to weigh or to count.

Effort is counted in work, which is about one for each position valued. So a study never depends
on how fast the machine is.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from buckler import limits
from buckler.core.position import Position
from buckler.engine.estimates import play_kernel as kernel
from buckler.engine.estimates.network import Network, keep_as_spare
from buckler.engine.estimates.weights import Weights
from buckler.engine.exact.duel import Floats
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import Table, TableFull
from buckler.engine.policies.habits import Fallback
from buckler.engine.sampling.runs import Run, too_many_states
from buckler.engine.transitions.store import Progress

Fallbacks = Mapping[str, Fallback]
"""By side. A side that has none plays by the estimate."""

_STAGES = 40
_MOST_AT_ONCE = 40_000  # work between one look at the store's memory and the next
_STATE_WORK = 200  # asking the rules about a new state takes about as long as this much work


class Estimates(NamedTuple):
    """A row for each position or fight, and a column for each team."""

    scores: Floats
    margins: Floats

    def followed_by(self, more: "Estimates") -> "Estimates":
        return Estimates(*map(np.vstack, zip(self, more, strict=True)))


class Schedule(NamedTuple):
    """The learning rate and the share of random choices, each from its first value to its last."""

    rate: tuple[float, float]
    exploration: tuple[float, float]


class Study:
    """It belongs to one thread. Its positions are those of one encounter, without the fled."""

    def __init__(
        self,
        position: Position,
        weights: Weights | None = None,
        fallbacks: Fallbacks | None = None,
        spare: Network | None = None,
    ) -> None:
        """It adds to the weights that it is given, even in plain play, so they must be its own."""
        self._network = Network(position, weights or Weights(), spare)
        self.position, self.fallbacks = position, fallbacks or {}
        self.weights = self._network.writer.weights
        self._overflowed, self._discarded_results = False, self._blank_results(1)
        self._choosing: Run | None = None
        self.fights = 0
        """How many it has learned from."""
        self.work = 0
        """How much it has done, of every kind."""
        self.progress: Progress | None = None
        """Is told of that work as it is done."""

    def _play(
        self,
        run: Run,
        starts: Sequence[Position],
        numbers: range,
        mode: int,
        results: Table[kernel.Result] | None = None,
        settings: tuple[float, float, float] = (0, 0, _MOST_AT_ONCE),
    ) -> int:
        """One call of the kernel. A store that is full starts afresh first."""
        if self._network.cast.store.is_full:
            run.cast, self._choosing, self._overflowed = None, None, True
            del self._network  # first, so that two stores aren't in memory at once
            self._network = Network(self.position, self.weights, None)
        network, cast = self._network, self._network.cast
        if run.cast is not cast:
            run.start(cast, starts)
        cast.fall_back(self.fallbacks)
        network.fights = run.fights
        task = kernel.Task(mode=mode, results=results or self._discarded_results)
        task.learning_rate, task.exploration, task.enough_work = settings
        states = cast.store.state_count
        try:
            found = compiled(kernel.play_by_estimate)(
                network, run, task, numbers.start, numbers.stop
            )
        except TableFull:
            raise too_many_states() from None
        self.work += network.work
        # Where states are too many to remember, the time goes on the rules, so that is counted too.
        self.work += self._overflowed * _STATE_WORK * (cast.store.state_count - states)
        if self.progress:
            self.progress(self.work, None)
        return found

    @property
    def ran_out_of_room(self) -> bool:
        return self._overflowed or self.weights.is_full

    def close(self) -> None:
        """Leave its store to the next study of a like fight, which will change its `weights`."""
        keep_as_spare(self._network)
        del self._network

    def _blank_results(self, fights: int) -> Table[kernel.Result]:
        outputs = len(self._network.outputs)
        return Table(kernel.Result, fights, fights, scores=outputs, margins=outputs)

    def learn(self, starts: Sequence[Position], work: int, schedule: Schedule, seed: int) -> None:
        """Play fights from these starts in turn, for about so much work."""
        # Setting a fight up isn't counted as work, so very short ones need a bound of their own.
        most = max(_STAGES, limits.STUDY_FIGHTS * min(work, limits.STUDY_WORK) // limits.STUDY_WORK)
        run, before, first = Run(starts[0], seed), self.work, self.fights
        while (share := max((self.work - before) / work, (self.fights - first) / most)) < 1:
            rate, exploration = (start + share * (end - start) for start, end in schedule)
            settings = rate, exploration, min(work / _STAGES, _MOST_AT_ONCE)
            numbers = range(self.fights, self.fights + most // _STAGES)
            self.fights = self._play(run, starts, numbers, kernel.LEARN, None, settings)

    def _results(
        self, run: Run, starts: Sequence[Position], numbers: range, mode: int, work: float
    ) -> Estimates:
        found = self._blank_results(max(1, len(numbers)))
        number, enough = numbers.start, self.work + work
        while number < numbers.stop and self.work < enough:
            settings = 0, 0, min(enough - self.work, _MOST_AT_ONCE)
            number = self._play(run, starts, range(number, numbers.stop), mode, found, settings)
        rows = np.arange(numbers.start, number) % len(found)
        scores, margins = found["scores"][rows], found["margins"][rows]
        if len(self._network.outputs) > 1:
            return Estimates(scores, margins)
        return Estimates(np.hstack([scores, 1 - scores]), np.hstack([margins, -margins]))

    def weigh(self, positions: Sequence[Position], times: int = 1) -> Estimates:
        """One look ahead from each position, through its next strike.

        Where dice come before that strike, the look is the mean of so many `times`.
        """
        numbers = range(times * len(positions))
        found = self._results(Run(positions[0], 0), positions, numbers, kernel.WEIGH, np.inf)
        return Estimates(*(each.reshape(times, len(positions), -1).mean(axis=0) for each in found))

    def endings(
        self, starts: Sequence[Position], numbers: range, seed: int, work: float = np.inf
    ) -> Estimates:
        """How the fights with these numbers end, or as many of them as take so much work."""
        return self._results(Run(starts[0], seed), starts, numbers, kernel.COUNT, work)

    def check(
        self, starts: Sequence[Position], numbers: range, seed: int, work: float = np.inf
    ) -> Estimates:
        """`endings`, with most of the luck taken out. It is slower, and far less noisy."""
        return self._results(Run(starts[0], seed), starts, numbers, kernel.CHECK, work)

    def choice(self, position: Position) -> int:
        """The option that best play takes, as the solver numbers them."""
        run = self._choosing
        # Making a run takes longer than the choice, and any of a fight under way will serve.
        if run and run.cast and run.position.round and position.round:
            run.starts = run.cast.starts([position])
        else:
            run = self._choosing = Run(position, 0)
        return self._play(run, [position], range(1), kernel.DECIDE)

    def play(self, run: Run, first: int, last: int) -> None:
        """For the simulator."""
        while first < last:
            first = self._play(run, [run.position], range(first, last), kernel.COUNT)

    def play_checking(self, run: Run, first: int, last: int) -> Floats:
        """`play`, which also gives each fight's scores as `check` does."""
        return self._results(run, [run.position], range(first, last), kernel.CHECK, np.inf).scores
