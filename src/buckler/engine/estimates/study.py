"""Learning a fight's value, and asking it. Effort is counted in work, so a study is repeatable."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckler import limits
from buckler.core.position import Position
from buckler.engine.estimates import play_kernel as kernel
from buckler.engine.estimates import value_kernel
from buckler.engine.estimates.network import Network, Weights
from buckler.engine.exact.duel import Floats
from buckler.engine.kernels.compiled import compiled
from buckler.engine.sampling.runs import FULL, Run
from buckler.engine.transitions.store import Progress

RATE = 0.04
WHIM = 0.4
_STAGES = 40
_FEWEST_CHECKS, _MOST_CHECKS = 16, 4_000


class Estimates(NamedTuple):
    """A row for each position, and a column for each side."""

    scores: Floats
    margins: Floats


class Study:
    """It belongs to one thread. Its positions are those of one encounter, without the fled."""

    def __init__(
        self, position: Position, weights: Weights | None = None, *, learning: bool = True
    ) -> None:
        self._position, self._learning = position, learning
        self.weights = weights or Weights()
        self.cast = Network(position, self.weights, learning)
        self.fights = 0
        """How many it has learned from."""

    def _prepared(self, starts: Sequence[Position], seed: int = 0) -> Run:
        if self.cast.store.fullness > FULL:
            del self.cast
            self.cast = Network(self._position, self.weights, self._learning)
        run = Run(starts[0], seed)
        run.start(self.cast, starts)
        return run

    def _play(
        self,
        run: Run,
        first: int,
        last: int,
        mode: int,
        scores: Floats | None = None,
        settings: tuple[float, ...] = (0, 0, np.inf),
    ) -> int:
        scores = np.zeros((1, 2 * self.cast.pairs)) if scores is None else scores
        arrays = self.cast.store.heap, self.weights.array, run.counts, run.fights
        return compiled(kernel.play)(*arrays, first, last, mode, np.array(settings, float), scores)

    def learn(
        self,
        starts: Sequence[Position],
        work: int,
        *,
        seed: int = 0,
        pace: float = 1.0,
        progress: Progress | None = None,
    ) -> None:
        """Play fights from these starts in turn, for about so much work. A lower `pace` keeps more
        of what was learned before.
        """
        # Setting a fight up isn't counted as work, so very short ones need a bound of their own.
        most = max(_STAGES, limits.STUDY_FIGHTS * min(work, limits.STUDY_WORK) // limits.STUDY_WORK)
        done, run, last = 0, self._prepared(starts, seed), self.fights + most
        while (share := max(done / work, 1 - (last - self.fights) / most)) < 1:
            if self.cast.store.fullness > FULL:
                run = self._prepared(starts, seed)
            settings = (
                pace * RATE * (1 - 0.97 * share),
                WHIM * (1 - 0.85 * share),
                min(work / _STAGES, 1e6),
            )
            stop = min(last, self.fights + most // _STAGES)
            self.fights = self._play(run, self.fights, stop, kernel.LEARN, None, settings)
            done += int(self.cast.store.heap[value_kernel.WORK])
            if progress:
                progress(int(100 * share), 100)
        if progress:
            progress(100, 100)

    def _by_side(self, scores: Floats, whole: float) -> Floats:
        return scores if self.cast.pairs > 1 else np.hstack([scores, whole - scores])

    def weigh(self, positions: Sequence[Position]) -> Estimates:
        """One look ahead from each position, at which an attack is under way."""
        found, pairs = np.zeros((len(positions), 2 * self.cast.pairs)), self.cast.pairs
        self._play(self._prepared(positions), 0, len(positions), kernel.WEIGH, found)
        return Estimates(self._by_side(found[:, :pairs], 1), self._by_side(found[:, pairs:], 0))

    def check(self, start: Position, work: int, seed: int = 0) -> Floats:
        """Each side's score in fights played out from here, with most of their luck taken out."""
        run, found = self._prepared([start], seed), np.zeros((_MOST_CHECKS, 2 * self.cast.pairs))
        played = self._play(run, 0, _FEWEST_CHECKS, kernel.CHECK, found)
        played = self._play(run, played, _MOST_CHECKS, kernel.CHECK, found, (0, 0, work))
        return self._by_side(found[:played, : self.cast.pairs], 1)

    def choice(self, position: Position) -> int:
        """The option that best play takes, as the solver numbers them."""
        return self._play(self._prepared([position]), 0, 1, kernel.DECIDE)

    def play(self, run: Run, first: int, last: int) -> None:
        """For the simulator."""
        if self.cast.store.fullness > FULL or run.cast is not self.cast:
            self._prepared([run.position])
            run.start(self.cast)
        self._play(run, first, last, kernel.COUNT)
