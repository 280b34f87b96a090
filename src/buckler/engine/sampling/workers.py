"""Running the simulator's kernel on several threads while the rules fill its tables."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import Tables
from buckler.engine.kernels.turns import UNSEEN, Arrays
from buckler.engine.sampling import simulate_kernel as kernel
from buckler.engine.sampling.simulate_kernel import (
    DUE,
    FINISHED,
    LAST,
    NEXT,
    OLDEST,
    PAUSED,
    QUESTION,
    ROOM,
)
from buckler.engine.transitions.store import Progress

Counts = NDArray[np.int64]
_WAVE_SECONDS = 0.03
_BATCH = 8_192  # the most fights whose questions are answered in one wave
_SCOUTS = 512
_USUAL_BATCHES = 2  # one plays while the other is answered
_BATCHES_AHEAD = 24
_TABLE_LIMIT = 700_000  # answers kept before the tables start afresh, which bounds memory


def _apart(size: int, dtype: type) -> NDArray[Any]:
    """Zeros with a margin, which keeps one thread's busiest counters off another's cache lines."""
    return np.zeros(size + 64, dtype)[32:-32]


class _Worker:
    def __init__(self, encounter: Encounter, seed: int, tables: Tables, ring: int) -> None:
        everyone, rules = encounter.combatants, encounter.rules
        rolled = tables.initiative_at if rules.initiative == "rolled" else kernel.LISTED
        self.dials = _apart(kernel.DIALS, np.int64)
        self.dials[:3] = seed, rules.max_rounds, rolled
        self.allowance = _apart(1, np.int64)
        size = len(everyone)
        self.paused = np.zeros((ring, kernel.STATES + 2 * size), np.int64)
        lane = kernel.STATES + 3 * size + len(encounter.sides) * (size + 1)
        self.track = _apart(kernel.ABREAST * lane, np.int64)
        self.track[:] = UNSEEN
        self.starts = _apart(kernel.ABREAST, np.int64)
        self.starts[:] = np.arange(kernel.ABREAST) * lane
        self.scores = _apart(size, np.int32)
        defenses = max(len(who.fighter.defense_names) for who in everyone)
        self.used = _apart(len(everyone) * defenses, np.int64).reshape(-1, defenses)
        self.endings = np.zeros((len(encounter.sides) + 2, rules.max_rounds + 1), np.int64)
        self.examples = np.full_like(self.endings, limits.FIGHTS)
        width = max(len(w.fighter.loss_names) + len(w.fighter.breakage(w.state)) for w in everyone)
        self.totals = np.zeros((len(everyone), 1 + width), np.int64)

    @property
    def unbegun(self) -> int:
        return int(self.dials[LAST] - self.dials[NEXT])

    def play(self, arrays: Arrays) -> None:
        compiled(kernel.play)(
            *arrays, self.dials, self.allowance, self.track, self.starts, self.paused, self.scores,
            self.endings, self.examples, self.used, self.totals,
        )  # fmt: skip

    def questions(self, most: int) -> Counts:
        """Those of the fights that have waited longest, after the ones that are due."""
        paused, oldest, due = self.dials[[PAUSED, OLDEST, DUE]]
        places = oldest + np.arange(due, min(paused, due + most))
        return np.asarray(self.paused[places % len(self.paused), QUESTION])


class Crew:
    """Plays numbered fights. Its counts depend on which were played, never on by whom or when."""

    def __init__(self, encounter: Encounter, seed: int, threads: int) -> None:
        self._encounter = encounter
        self.tables = self._new_tables()
        # Large fights ask many questions each, so fewer of them are kept under way.
        batch = min(_BATCH, 750_000 // len(encounter.combatants) ** 2)
        self._batch = max(kernel.ABREAST, batch // threads)
        rings = [_USUAL_BATCHES, *[_BATCHES_AHEAD] * (threads - 1)]
        self._workers = [_Worker(encounter, seed, self.tables, n * self._batch) for n in rings]
        self._pace = 16
        self.played = self._afresh_at = 0

    def _new_tables(self) -> Tables:
        return Tables(self._encounter, every_option=False, cumulative=True)

    def count(self, name: str) -> Counts:
        """One of the workers' tallies, over them all."""
        tallies: Any = np.stack([getattr(worker, name) for worker in self._workers])
        return np.asarray(tallies.min(axis=0) if name == "examples" else tallies.sum(axis=0))

    def play_up_to(self, fights: int, progress: Progress | None) -> None:
        workers = self._workers
        workers[0].dials[[NEXT, LAST]] = self.played, fights
        with ThreadPoolExecutor(max(1, len(workers) - 1)) as pool:
            while self.played < fights:
                if len(self.tables) > _TABLE_LIMIT and not any(w.dials[PAUSED] for w in workers):
                    self.tables, self._afresh_at = self._new_tables(), self.played
                self._share()
                self._wave(pool)
                self.played = sum(int(worker.dials[FINISHED]) for worker in workers)
                if progress:
                    progress(self.played, fights)

    def _share(self) -> None:
        """An idle worker takes half of what the busiest has yet to begin.

        The last fight goes to this thread's worker, as another may wake too late in every wave.
        """
        for worker in reversed(self._workers):
            if not worker.unbegun:
                busiest = max(self._workers, key=lambda other: other.unbegun)
                last = int(busiest.dials[LAST])
                middle = last - (busiest.unbegun + 1) // 2
                busiest.dials[LAST], worker.dials[[NEXT, LAST]] = middle, (middle, last)

    def _wave(self, pool: ThreadPoolExecutor) -> None:
        """The others play for as long as this thread takes to answer, and then to play."""
        mine, *others = self._workers
        asked = [worker.questions(self._batch) for worker in self._workers]
        questions = self.tables.unanswered(np.concatenate(asked))
        for worker in self._workers:
            worker.allowance[0], worker.dials[ROOM] = limits.FIGHTS, self._room(worker)
        started = time.perf_counter()
        try:
            running = [self._send_off(pool, worker) for worker in others]
            self.tables.answer(questions)
            # While the rules are what everyone waits for, this thread does nothing else.
            spare = 1 - (time.perf_counter() - started) / _WAVE_SECONDS if others else 1
            self._play_mine(mine, max(0, int(self._pace * spare)))
        finally:
            for worker in others:
                worker.allowance[0] = 0
        for future in running:
            future.result()
        self.tables.publish()
        for worker, answered in zip(self._workers, asked, strict=True):
            worker.dials[DUE] = len(answered)

    def _room(self, worker: _Worker) -> int:
        """How many fights a worker may have under way.

        A few scouts meet the common questions first, so that the many don't all stop at each. As
        fights finish, more are sent, and the other workers run far ahead of the answers rather
        than wait. They stop that early, as every fight must end before the tables start afresh.
        """
        if len(self.tables) > _TABLE_LIMIT:
            return 0
        early = len(self.tables) < _TABLE_LIMIT // 4
        most = len(worker.paused) if early else _USUAL_BATCHES * self._batch
        sent = _SCOUTS + 4 * (self.played - self._afresh_at)
        return min(most, sent // max(1, len(self._workers) - 1))

    def _send_off(self, pool: ThreadPoolExecutor, worker: _Worker) -> Future[None]:
        """Wait for the worker's thread to start, or it would spend 5 ms waiting for the GIL."""
        arrays, awake = self.tables.arrays, Event()

        def play() -> None:
            awake.set()
            worker.play(arrays)

        running = pool.submit(play)
        awake.wait()
        return running

    def _play_mine(self, mine: _Worker, fights: int) -> None:
        mine.allowance[0], before, started = fights, mine.unbegun, time.perf_counter()
        mine.play(self.tables.arrays)
        if before - mine.unbegun >= max(1, self._pace // 2):
            quick = time.perf_counter() - started < _WAVE_SECONDS
            self._pace = self._pace * 2 if quick else max(16, self._pace * 3 // 4)
