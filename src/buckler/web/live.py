"""Live updates. However many are watching, each view is worked out once for each change."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import suppress

from fastapi.concurrency import run_in_threadpool

from buckler.table.errors import NotFound

GONE = None
"""Sent last, once there is nothing more to watch."""


class Live:
    def __init__(self) -> None:
        self._changed = asyncio.Event()
        self._views: dict[Hashable, asyncio.Task[object]] = {}
        self._closed = False
        self.players = 0

    def announce(self) -> None:
        """Something has changed."""
        self._views = {}
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""
        self._closed = True
        self.announce()

    async def follow(self, key: Hashable, look: Callable[[], object]) -> AsyncIterator[object]:
        """What `look` sees: now, and whenever it differs. Other changes make no sound."""
        last: object = GONE
        while not self._closed:
            changed = self._changed
            if key not in self._views:
                self._views[key] = asyncio.create_task(run_in_threadpool(_or_gone, look))
            seen = await asyncio.shield(self._views[key])
            if seen != last or seen is GONE:
                yield seen
            if seen is GONE:
                return
            last = seen
            await changed.wait()


def _or_gone(look: Callable[[], object]) -> object:
    with suppress(NotFound):
        return look()
    return GONE
