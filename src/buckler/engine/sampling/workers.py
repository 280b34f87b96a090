"""Playing numbered fights on several threads. The counts never depend on who played which."""

import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Lock

import numpy as np

from buckler import limits
from buckler.core.fight_rules import INITIATIVE
from buckler.core.position import Position
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast
from buckler.engine.kernels.compiled import compiled
from buckler.engine.sampling import simulate_kernel as kernel
from buckler.engine.transitions.store import Numbers, Progress

_BATCH_SECONDS = 0.03
_FIGHTS_A_THREAD = 25_000  # each fills a store of its own, which fewer fights wouldn't repay
_FULL = 0.6  # a store past this share of its room starts afresh, which bounds memory


class Worker:
    def __init__(self, position: Position, seed: int) -> None:
        self._position, everyone = position, position.combatants
        last = position.unattended().last_round or 0
        rounds = last - max(position.round, 1) + 1
        totals = max(len(w.fighter.loss_names) + len(w.fighter.breakage(w.state)) for w in everyone)
        self._shapes = {
            kernel.ENDINGS: (len(position.sides) + 2, rounds + 1),
            kernel.EXAMPLES: (len(position.sides) + 2, rounds + 1),
            kernel.TOTALS: (len(everyone), 1 + totals),
            kernel.USED: (len(everyone), max(len(w.fighter.defense_names) for w in everyone)),
        }
        size = kernel.SETTINGS + sum(rows * width for rows, width in self._shapes.values())
        # The margin keeps one thread's busiest counts off another's cache lines.
        self._run, start = np.zeros(size + 16, np.int64), kernel.SETTINGS
        self._run[[kernel.SEED, kernel.MOST_ROUNDS]] = seed, rounds
        for count, (rows, width) in self._shapes.items():
            self._run[[count, count + 1]], start = (start, width), start + rows * width
        self.count(kernel.EXAMPLES)[:] = limits.FIGHTS
        self.stores = 0
        self._start_afresh()

    def _start_afresh(self) -> None:
        position = self._position
        self.cast, self.stores = Cast(position), self.stores + 1
        store, start = self.cast.store, self.cast.fight(position)
        if not position.round and position.rules.initiative == "rolled":
            self._run[kernel.INITIATIVE] = store.offer(0, "", INITIATIVE)
            start[turns.ORDER] = store.programs.write([turns.ROUND_END] * (self.cast.size + 1))
        self._fights = np.pad(start[None], ((0, 2), (0, 0)))

    def count(self, count: int) -> Numbers:
        rows, width = self._shapes[count]
        return self._run[self._run[count] :][: rows * width].reshape(rows, width)

    def play(self, first: int, last: int) -> None:
        if self.cast.store.fullness > _FULL:
            del self.cast
            self._start_afresh()
        compiled(kernel.play)(self.cast.store.heap, self._run, self._fights, first, last)


class Workers:
    def __init__(self, position: Position, seed: int, threads: int) -> None:
        self._position, self._seed, self._threads = position, seed, threads
        self.workers = [Worker(position, seed)]
        self.played = self._begun = self._wanted = 0
        self._lock = Lock()

    def count(self, count: int) -> Numbers:
        """One of the kernel's counts, over all the workers."""
        counts = np.stack([worker.count(count) for worker in self.workers])
        return np.asarray(counts.min(axis=0) if count == kernel.EXAMPLES else counts.sum(axis=0))

    def play_up_to(self, fights: int, progress: Progress | None) -> None:
        self._wanted = fights
        while len(self.workers) < min(self._threads, fights // _FIGHTS_A_THREAD):
            self.workers.append(Worker(self._position, self._seed))
        mine, *others = self.workers
        with ThreadPoolExecutor(len(self.workers)) as pool:
            running = [pool.submit(self._work, worker, None) for worker in others]
            try:
                self._work(mine, progress)
                for done in wait(running, return_when=FIRST_EXCEPTION).done:
                    done.result()
            finally:
                self._wanted = 0
        if progress:
            progress(fights, fights)

    def _work(self, worker: Worker, progress: Progress | None) -> None:
        batch = 1
        while True:
            with self._lock:
                first, wanted = self._begun, self._wanted
                last = self._begun = max(first, min(first + batch, wanted))
            if first == last:
                return
            started = time.perf_counter()
            worker.play(first, last)
            quick = time.perf_counter() - started < _BATCH_SECONDS
            batch = batch * 2 if quick else (batch * 3 + 3) // 4
            with self._lock:
                self.played += last - first
            if progress:
                progress(self.played, wanted)
