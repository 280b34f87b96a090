"""Live updates. However many are watching, each view is worked out once for each change."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect, status
from fastapi.concurrency import run_in_threadpool

from buckler.table.errors import NotFound, StoreError
from buckler.table.storage.store import Store

GONE = None
"""Sent last, once there is nothing more to watch."""


class Encoded(str):
    """A view that is JSON already, so that it isn't encoded again for each who watches."""


def encoded(view: object) -> str:
    return view if isinstance(view, Encoded) else json.dumps(view)


class Live:
    def __init__(self) -> None:
        self._changed = asyncio.Event()
        self._views: dict[Hashable, asyncio.Task[object]] = {}
        self._closed = False
        self._token = ""
        self.players = 0
        self.followers = 0
        """The open pages and streams, of any kind."""

    def announce(self) -> None:
        """Something has changed."""
        self._views = {}
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""
        self._closed = True
        self.announce()

    async def check_links(self, store: Store) -> str:
        """The game master's token. Another process may have renewed it, which ends the streams."""
        token = await run_in_threadpool(lambda: store.token)
        if token != self._token:
            self._token = token
            self.announce()
        return token

    async def follow(
        self, key: Hashable, look: Callable[[], object], pause: float = 0
    ) -> AsyncIterator[object]:
        """What `look` sees: now, and `pause` seconds after it differs. Other changes are silent."""
        last: object = GONE
        token = self._token
        self.followers += 1
        try:
            while not self._closed and token == self._token:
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
                await asyncio.sleep(pause)
        finally:
            self.followers -= 1


async def relay(socket: WebSocket, views: AsyncIterator[object]) -> None:
    """Send each view until either end stops.

    Pages listen over WebSockets since a browser allows only six other connections to one server.
    """

    async def send() -> None:
        with suppress(WebSocketDisconnect, StoreError):
            async for view in views:
                await socket.send_text(encoded(view))

    await socket.accept()
    tasks = asyncio.create_task(send()), asyncio.create_task(socket.receive())
    try:
        for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            ended.result()
    finally:
        for task in tasks:
            task.cancel()


async def hang_up(socket: WebSocket, reason: str) -> None:
    """A page is told nothing of a refused handshake, so this accepts it in order to say why."""
    with suppress(WebSocketDisconnect):
        await socket.accept()
        await socket.close(status.WS_1008_POLICY_VIOLATION, reason)


def _or_gone(look: Callable[[], object]) -> object:
    with suppress(NotFound):
        return look()
    return GONE
