"""Playing numbered fights on several threads.

Each thread takes the next batch of numbers, sized to last a moment, and keeps counts of its own.
A fight's number fixes its dice and counts are whole numbers, so their sums never depend on who
played which. More threads start only once the work looks long enough to repay them.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import numpy as np

from buckler.core.position import Position
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Study
from buckler.engine.exact.duel import Floats
from buckler.engine.sampling.runs import Run, play_by_habit
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions.store import Numbers, Progress

Play = Callable[[Run, int, int], None]
_BATCH_SECONDS = 0.03
_SAMPLE = 8
_PATIENCE_SECONDS = 0.6  # each thread fills a store of its own, which less work wouldn't repay


class Workers:
    """They walk a route, or play by a learned policy or, given neither, by habit."""

    def __init__(
        self,
        position: Position,
        seed: int,
        threads: int,
        way: Route | Policy | None,
        without_luck: bool = False,
    ) -> None:
        self._position, self._seed, self._threads, self._way = position, seed, threads, way
        self._without_luck = without_luck
        self._scores: dict[int, Floats] = {}
        self._studies: list[Study] = []
        self._workers = [self._worker()]
        self.played = self._begun = self._wanted = 0
        self._lock = Lock()

    def _worker(self) -> tuple[Run, Play]:
        run, way = Run(self._position, self._seed), self._way
        if isinstance(way, Route):
            way.prepare(run)
            return run, way.play
        if not way:
            return run, play_by_habit
        study = way.player(self._position)
        self._studies.append(study)

        def keeping_scores(run: Run, first: int, last: int) -> None:
            self._scores[first] = study.play_checking(run, first, last)

        return run, keeping_scores if self._without_luck else study.play

    @property
    def scores_without_luck(self) -> Floats | None:
        """A row for each fight and a column for each team, if they were asked of a policy."""
        batches = [self._scores[first] for first in sorted(self._scores)]
        return np.vstack(batches) if batches else None

    def counts(self, column: Callable[[Run], Numbers]) -> Numbers:
        """One of the counts, with a row for each worker."""
        return np.stack([column(run) for run, _ in self._workers])

    @property
    def endings(self) -> Numbers:
        """How many fights have ended in each way, after each number of rounds."""
        return np.asarray(self.counts(lambda run: run.endings["fights"]).sum(axis=0))

    def play_up_to(self, fights: int, progress: Progress | None) -> None:
        self._wanted, mine = fights, self._workers[0]
        patience = 0 if isinstance(self._way, Route) else _PATIENCE_SECONDS
        if len(self._workers) == 1:
            self._work(*mine, progress, patience if self._threads > 1 else np.inf)
        if self._begun < fights:
            self._workers += [self._worker() for _ in range(self._threads - len(self._workers))]
            with ThreadPoolExecutor(self._threads) as pool:
                # Ctrl-C may come while a thread starts, and that thread must be told to stop too.
                try:
                    running = [pool.submit(self._work, *worker) for worker in self._workers[1:]]
                    self._work(*mine, progress)
                finally:
                    self._wanted = 0
            for future in running:
                future.result()
        if progress:
            progress(fights, fights)

    def finish(self) -> None:
        for run, _ in self._workers:
            if isinstance(self._way, Route):
                self._way.finish(run)
        if self._studies:
            self._studies[0].close()  # one store is enough to keep for a like fight

    def _work(
        self, run: Run, play: Play, progress: Progress | None = None, patience: float = np.inf
    ) -> None:
        """Take batches until none is left, or the rest looks set to take longer than `patience`."""
        batch = 1
        while True:
            with self._lock:
                first, wanted = self._begun, self._wanted
                last = self._begun = max(first, min(first + batch, wanted))
            if first == last:
                return
            started = time.perf_counter()
            play(run, first, last)
            seconds = time.perf_counter() - started
            batch = batch * 2 if seconds < _BATCH_SECONDS else (batch * 3 + 3) // 4
            with self._lock:
                self.played += last - first
            if progress:
                progress(self.played, wanted)
            if batch >= _SAMPLE and seconds * (wanted - last) > patience * (last - first):
                return
