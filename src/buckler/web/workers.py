"""Long sums run in other processes, so that the table never waits for them."""

from collections.abc import Callable
from typing import TypeVar

import anyio
from anyio import to_process
from fastapi import Request

from buckler.errors import TooLarge
from buckler.table import limits
from buckler.table.errors import Busy
from buckler.web.jobs import politely

T = TypeVar("T")


class Queue:
    """Jobs that wait only for each other. One that overruns has its process ended."""

    def __init__(self, at_once: int) -> None:
        self._turns = anyio.Semaphore(at_once)
        self._processes = anyio.CapacityLimiter(at_once)
        self._room = at_once + limits.WAITING_QUESTIONS
        self._jobs: set[anyio.CancelScope] = set()

    async def run(
        self, request: Request, job: Callable[[], T], seconds: float = limits.QUESTION_SECONDS
    ) -> T:
        if len(self._jobs) >= self._room:
            raise Busy("Too many questions are waiting. Ask again in a moment.")
        with anyio.CancelScope() as scope:
            self._jobs.add(scope)
            try:
                async with self._turns:
                    if not await request.is_disconnected():
                        return await self._work(job, seconds)
            finally:
                self._jobs.remove(scope)
        raise Busy("The question was dropped, since the table or the asker has stopped.")

    async def _work(self, job: Callable[[], T], seconds: float) -> T:
        try:
            with anyio.move_on_after(seconds):
                return await to_process.run_sync(
                    politely, job, seconds, cancellable=True, limiter=self._processes
                )
        except anyio.BrokenWorkerProcess:
            raise TooLarge("The process working on this was ended, perhaps for memory.") from None
        raise TooLarge(
            f"This takes longer than the table's limit of {seconds:g} seconds. "
            "Download the encounter and ask the command line."
        )

    def drop_all(self) -> None:
        for scope in self._jobs:
            scope.cancel()


class Workers:
    def __init__(self) -> None:
        self.page = Queue(2)
        """The page's look-ahead. The second place is for when the GM changes their mind."""
        self.quick = Queue(1)
        self.long = Queue(1)

    def close(self) -> None:
        for queue in (self.page, self.quick, self.long):
            queue.drop_all()
