"""Work that reports as it goes, in processes that stay warm when it is stopped halfway."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

from buckler.errors import TooLarge
from buckler.jobs.pool import Processes
from buckler.web.shared.jobs import Tell
from buckler.web.shared.workers import hand_out

_AT_ONCE = 2
_POLL_SECONDS = 0.02
_HANDOVER_SECONDS = 3  # about what starting another process costs
_STOP_SECONDS = 60  # kernels that are being compiled can't stop, and are worth keeping


def _reporting(job: Callable[[Tell], None], line: Connection) -> None:
    with closing(line), suppress(ConnectionError):
        job(line.send)


class Streams:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._all: set[Processes] = set()
        self._idle: list[Processes] = []
        self._stopping: set[asyncio.Task[None]] = set()

    async def run(self, job: Callable[[Tell], None], seconds: float) -> AsyncGenerator[Any, None]:
        """What the job reports. Closing this stops it."""
        if self._stopping and not self._idle:
            await asyncio.wait(
                self._stopping, timeout=_HANDOVER_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        await self._turns.acquire()
        mine, theirs = Pipe(duplex=False)
        worker, answer = hand_out(self._idle, partial(_reporting, job, theirs))
        self._all.add(worker)
        deadline = monotonic() + seconds
        try:
            while monotonic() < deadline:
                done = answer.done()
                while mine.poll():
                    if (report := mine.recv()) is not None:
                        yield report
                if done:
                    answer.result()
                    return
                await asyncio.sleep(_POLL_SECONDS)
            raise TooLarge(f"This was stopped at the table's limit of {seconds:g} seconds.")
        except (BrokenExecutor, MemoryError):
            raise TooLarge("The process working on this was ended, perhaps for memory.") from None
        finally:
            mine.close()
            task = asyncio.create_task(self._take_back(worker, answer, theirs))
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)

    async def once(self, job: Callable[[Tell], None], seconds: float) -> AsyncIterator[Any]:
        """`run`, unless some process has been started already."""
        if not self._all:
            async for report in self.run(job, seconds):
                yield report

    async def _take_back(self, worker: Processes, answer: Future[None], line: Connection) -> None:
        deadline = monotonic() + _STOP_SECONDS
        while not answer.done() and monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        if answer.done():
            self._idle.append(worker)
        else:
            self._all.discard(worker)
            await asyncio.to_thread(worker.end)
        line.close()
        self._turns.release()

    def close(self) -> None:
        while self._all:
            self._all.pop().end()
