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

    async def run(
        self, request: Request, job: Callable[[], T], seconds: float = limits.QUESTION_SECONDS
    ) -> T:
        if not self._room:
            raise Busy("Too many questions are waiting. Ask again in a moment.")
        self._room -= 1
        try:
            async with self._turns:
                if await request.is_disconnected():
                    raise Busy("Nobody is waiting for this answer any more.")
                with anyio.move_on_after(seconds):
                    return await to_process.run_sync(
                        politely, job, seconds, cancellable=True, limiter=self._processes
                    )
        except anyio.BrokenWorkerProcess:
            raise TooLarge("The process working on this was ended, perhaps for memory.") from None
        finally:
            self._room += 1
        raise TooLarge(
            f"This takes longer than the table's limit of {seconds:g} seconds. "
            "Download the encounter and ask the command line."
        )


class Workers:
    def __init__(self) -> None:
        self.page = Queue(2)
        """The page's look-ahead. The second place is for when the GM changes their mind."""
        self.quick = Queue(1)
        self.long = Queue(1)
