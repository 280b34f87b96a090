"""The table's long work waits here for a worker process, so that the table never waits for it.

A job is a function that another process can import, with its arguments bound by `partial`. Give
`Queue.run` one that returns an answer. Give `Queue.stream` one that takes a `Tell` and reports as
it goes. That kind stops at its next report once nobody listens, and its worker stays warm for the
next job. A job that can't stop has its process ended, and so has a worker that is left idle.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import aclosing, closing, suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any, Literal, TypeVar

from buckler.errors import TooLarge
from buckler.jobs.pool import Processes, politely
from buckler.table import limits
from buckler.table.errors import Busy

T = TypeVar("T")
Tell = Callable[[object], None]
"""Sends a report, or with None nothing. Either way it raises once nobody is listening."""
Lane = Literal["page", "quick", "long", "reporting"]
"""A job waits only for those in its own lane."""

STOPPED = "The table has stopped."
DIED = "The process working on this was ended, perhaps for memory."
# The page's second place is for when the game master changes their mind.
_AT_ONCE: dict[Lane, int] = {"page": 2, "quick": 1, "long": 1, "reporting": 2}
_POLL_SECONDS = 0.02
_HANDOVER_SECONDS = 3  # about what starting another process costs
_STOP_SECONDS = 60  # kernels that are being compiled can't stop, and are worth keeping


def _reporting(job: Callable[[Tell], None], line: Connection) -> None:
    with closing(line), suppress(ConnectionError):
        job(line.send)


def _answering(job: Callable[[], object], tell: Tell) -> None:
    tell([job()])  # in a list, since None alone would be no report


class Queue:
    """It belongs to one event loop."""

    def __init__(self) -> None:
        self._turns = {lane: asyncio.Semaphore(at_once) for lane, at_once in _AT_ONCE.items()}
        self._asked: Counter[Lane] = Counter()
        self._workers: set[Processes] = set()
        self._idle: dict[Processes, asyncio.TimerHandle] = {}
        self._stopping: dict[asyncio.Task[None], Lane] = {}
        self._closed = False

    @property
    def workers(self) -> int:
        """How many processes there are, busy or idle."""
        return len(self._workers)

    async def run(self, job: Callable[[], T], seconds: float, lane: Lane) -> T:
        """What the job returns or raises."""
        async with aclosing(self.stream(partial(_answering, job), seconds, lane)) as reports:
            answers: list[T] = [answer async for (answer,) in reports]
        return answers[0]

    async def stream(
        self, job: Callable[[Tell], None], seconds: float, lane: Lane = "reporting"
    ) -> AsyncGenerator[Any, None]:
        """What the job reports, and then what it raises. Closing or cancelling this stops it."""
        await self._wait_in(lane)
        mine, theirs = Pipe(duplex=False)
        worker, started = self._hand_out(partial(_reporting, job, theirs))
        ended, deadline, grace = asyncio.wrap_future(started), monotonic() + seconds, _STOP_SECONDS
        try:
            while monotonic() < deadline:
                done = ended.done()
                while mine.poll():
                    if (report := mine.recv()) is not None:
                        yield report
                if done:
                    started.result()
                    return
                await asyncio.wait([ended], timeout=_POLL_SECONDS)
            grace = 0
            raise TooLarge(
                f"This takes longer than the table's limit of {seconds:g} seconds. "
                "Download the encounter and ask the command line."
            )
        except (BrokenExecutor, MemoryError):
            raise (Busy(STOPPED) if self._closed else TooLarge(DIED)) from None
        finally:
            mine.close()
            task = asyncio.create_task(self._take_back(worker, ended, theirs, lane, grace))
            self._stopping[task] = lane
            task.add_done_callback(self._stopping.pop)

    async def _wait_in(self, lane: Lane) -> None:
        if self._asked[lane] >= _AT_ONCE[lane] + limits.WAITING_QUESTIONS:
            raise Busy("Too many questions are waiting. Ask again in a moment.")
        self._asked[lane] += 1
        try:
            await asyncio.sleep(0)  # so that a worker that has just finished is idle
            stopping = [task for task, its in self._stopping.items() if its == "reporting"]
            if stopping and lane == "reporting" and not self._idle:
                await asyncio.wait(
                    stopping, timeout=_HANDOVER_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
            await self._turns[lane].acquire()
        except asyncio.CancelledError:
            self._asked[lane] -= 1
            raise
        if self._closed:
            self._leave(lane)
            raise Busy(STOPPED)

    def _leave(self, lane: Lane) -> None:
        self._asked[lane] -= 1
        self._turns[lane].release()

    def _hand_out(self, job: Callable[[], None]) -> tuple[Processes, Future[None]]:
        """The worker that was busy last goes first, so that the others are left to retire."""
        while True:
            if self._idle:
                worker, retirement = self._idle.popitem()
                retirement.cancel()
            else:
                self._workers.add(worker := Processes(1))
            try:
                return worker, worker.submit(politely, job)
            except BrokenExecutor:  # it died while it was idle
                self._retire(worker)

    async def _take_back(
        self,
        worker: Processes,
        ended: asyncio.Future[None],
        line: Connection,
        lane: Lane,
        grace: float,
    ) -> None:
        try:
            if not ended.done():
                await asyncio.wait([ended], timeout=grace)
            if ended.done() and not isinstance(ended.exception(), BrokenExecutor):
                later = asyncio.get_running_loop().call_later
                self._idle[worker] = later(limits.IDLE_SECONDS, self._retire, worker)
            else:
                self._retire(worker)
        finally:
            ended.cancel()
            line.close()
            self._leave(lane)

    def _retire(self, worker: Processes) -> None:
        """Ending its process is the one sure way to give a worker's memory back."""
        self._idle.pop(worker, None)
        if worker in self._workers:
            self._workers.remove(worker)
            asyncio.get_running_loop().run_in_executor(None, worker.end)

    def close(self) -> None:
        """End every worker. Whoever waits for one is told that the table has stopped."""
        self._closed = True
        while self._workers:
            self._workers.pop().end()
