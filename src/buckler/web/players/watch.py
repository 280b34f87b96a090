"""The players' link: read-only, and made from the public view alone."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, WebSocket
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from buckler.table import limits
from buckler.table.errors import Busy, NotFound
from buckler.table.players import public
from buckler.web.shared.live import Encoded, encoded, hang_up, relay
from buckler.web.shared.site import TheSite
from buckler.web.shared.templating import page, render

router = APIRouter(prefix="/watch/{token}", tags=["players"])
_PAUSE_SECONDS = 0.05  # so that the seats, which may have an answer to give, hear first


def _view(site: TheSite, token: str) -> public.View:
    return site.fights.watch(token)


Seen = Annotated[public.View, Depends(_view)]


async def admitted(site: TheSite) -> AsyncIterator[None]:
    if site.live.players >= limits.VIEWERS:
        raise Busy(f"The limit of {limits.VIEWERS} live players' pages is reached.")
    site.live.players += 1
    try:
        yield
    finally:
        site.live.players -= 1


@router.get("", include_in_schema=False)
def watch(view: Seen) -> HTMLResponse:
    return page("players/watch.html", view=view)


@router.get("/state")
def read_as_player(view: Seen) -> public.View:
    """All that the players may know. It needs only the token in their link."""
    return view


@router.get(
    "/events",
    response_class=EventSourceResponse,
    dependencies=[Depends(_view), Depends(admitted)],
    include_in_schema=False,
)
async def follow(site: TheSite, token: str) -> AsyncIterator[ServerSentEvent]:
    async for drawn in _pages(site, token):
        yield ServerSentEvent(raw_data=encoded(drawn))


def _pages(site: TheSite, token: str) -> AsyncIterator[object]:
    def look() -> Encoded:
        return Encoded(json.dumps(render("players/watch.html", view=site.fights.watch(token))))

    return site.live.follow(token, look, _PAUSE_SECONDS)


@router.websocket("/live")
async def follow_on_the_page(site: TheSite, token: str, socket: WebSocket) -> None:
    try:
        await run_in_threadpool(_view, site, token)
        async with asynccontextmanager(admitted)(site):
            await relay(socket, _pages(site, token))
    except (Busy, NotFound) as error:
        await hang_up(socket, str(error))
