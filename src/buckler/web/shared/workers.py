"""Long sums run in other processes, so that the table never waits for them."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import TypeVar

import anyio
from anyio import to_thread
from fastapi import Request

from buckler.errors import TooLarge
from buckler.jobs.pool import Processes
from buckler.table import limits
from buckler.table.errors import Busy
from buckler.web.shared.jobs import politely

T = TypeVar("T")


def hand_out(idle: list[Processes], job: Callable[[], T]) -> tuple[Processes, Future[T]]:
    while True:
        worker = idle.pop() if idle else Processes(1)
        try:
            return worker, worker.submit(politely, job)
        except BrokenExecutor:  # it died while it was idle
            worker.end()


class Queue:
    """Jobs that wait only for each other. One that overruns has its process ended."""

    def __init__(self, at_once: int, idle: list[Processes]) -> None:
        self._turns = anyio.Semaphore(at_once)
        self._idle = idle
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
        worker, answer = hand_out(self._idle, job)
        try:
            with anyio.move_on_after(seconds):
                return await to_thread.run_sync(answer.result, abandon_on_cancel=True)
        except (BrokenExecutor, MemoryError):
            raise TooLarge("The process working on this was ended, perhaps for memory.") from None
        finally:
            if answer.done():
                self._idle.append(worker)
            else:
                with anyio.CancelScope(shield=True):
                    await to_thread.run_sync(worker.end)
        raise TooLarge(
            f"This takes longer than the table's limit of {seconds:g} seconds. "
            "Download the encounter and ask the command line."
        )

    def drop_all(self) -> None:
        for scope in self._jobs:
            scope.cancel()


class Workers:
    def __init__(self) -> None:
        self._idle: list[Processes] = []
        self.page = Queue(2, self._idle)
        """The page's look-ahead. The second place is for when the GM changes their mind."""
        self.quick = Queue(1, self._idle)
        self.long = Queue(1, self._idle)

    def close(self) -> None:
        for queue in (self.page, self.quick, self.long):
            queue.drop_all()
        while self._idle:
            self._idle.pop().end()
