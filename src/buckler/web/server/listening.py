"""Listening, and stopping cleanly."""

import os
import socket
from contextlib import suppress

import uvicorn

from buckler.errors import BadInput
from buckler.table.errors import StoreError
from buckler.web.server.app import create_app
from buckler.web.shared.addresses import LOOPBACK
from buckler.web.shared.site import Site

USUAL_PORT = 8024
_EVERYWHERE = "0.0.0.0"
_TICKS_A_SECOND = 10
_MESSAGE_BYTES = 1_024  # pages only listen


def listen(port: int | None, lan: bool) -> socket.socket:
    """Without a port: the usual one if it is free, so that open pages find a restarted table."""
    if port is None:
        with suppress(BadInput):
            return listen(USUAL_PORT, lan)
    ours, other = (_EVERYWHERE, LOOPBACK) if lan else (LOOPBACK, _EVERYWHERE)
    try:
        if port:
            _check_free(other, port)
        listener = socket.create_server((ours, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise BadInput(f"Can't listen on port {port}: {reason}.", "--port") from None
    # asyncio sets this only on sockets that it made, and without it an answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_free(address: str, port: int) -> None:
    """On macOS and Windows, a table with --lan and one without could both take the same port."""
    with socket.socket() as probe:
        if os.name == "posix":  # as `create_server` does, so that a restart needn't wait
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((address, port))


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        self._site = site
        super().__init__(
            uvicorn.Config(
                create_app(site),
                log_level="error",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                ws="wsproto",
                ws_max_size=_MESSAGE_BYTES,
                timeout_graceful_shutdown=2,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._site.studies.open()

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_A_SECOND == 0:
            with suppress(StoreError):
                await self._site.live.check_links(self._site.fights.store)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.live.close()
        self._site.queue.close()
        self._site.studies.close()
        await super().shutdown(sockets)
