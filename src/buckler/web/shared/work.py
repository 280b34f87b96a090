"""Long work on behalf of a request or a page. It stops when its asker goes away."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import aclosing
from typing import Any, TypeVar

from fastapi import Request, WebSocket

from buckler.errors import BucklerError
from buckler.table.errors import Busy
from buckler.web.shared.live import relay

T = TypeVar("T")
Report = dict[str, Any]
Reports = AsyncGenerator[Report, None]


async def while_asked(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """The work is cancelled if the asker hangs up."""
    task = asyncio.create_task(work)
    try:
        while not await request.is_disconnected():
            if (await asyncio.wait([task], timeout=0.2))[0]:
                return task.result()
    finally:
        task.cancel()
    raise Busy("The question was dropped, since the asker has stopped.")


async def last_report(
    request: Request, reports: Reports, enough: Callable[[Report], object] = lambda _: False
) -> Report:
    """For a program, which gets one answer: the last report, or the first that is `enough`."""

    async def gather() -> Report:
        async with aclosing(reports):
            async for report in reports:
                last: Report = report
                if enough(last):
                    break
        return last

    return await while_asked(request, gather())


async def send_reports(socket: WebSocket, messages: AsyncIterator[Report]) -> None:
    """For static/work.js. The last message has `done`, and an `error` if anything went wrong."""

    async def ended() -> AsyncIterator[Report]:
        try:
            async for message in messages:
                yield message
            yield {"done": True}
        except BucklerError as error:
            yield {"done": True, "error": str(error)}

    await relay(socket, ended())
