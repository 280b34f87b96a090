"""The game master's pages."""

from functools import cache, partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, WebSocket
from fastapi.responses import HTMLResponse

import buckler
from buckler.core.words import counted, percent
from buckler.games import find_game
from buckler.table import exchanges, flow, limits, public
from buckler.table.fights import Moment, Table
from buckler.table.games import KITS
from buckler.table.store import new_token
from buckler.web import jobs, questions
from buckler.web.api import peopled
from buckler.web.live import relay
from buckler.web.site import FightId, Now, TheSite
from buckler.web.stage import stage
from buckler.web.templating import defense, page

router = APIRouter(include_in_schema=False)
_RECENT_ACTIONS = 25
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; sandbox"
)


@cache
def example_games() -> dict[str, tuple[str, str]]:
    """Each example's game, and what it is about."""
    return {
        name: (buckler.loads(buckler.example(name)).game.name, about)
        for name, about in buckler.examples().items()
    }


def facing(now: Moment) -> dict[str, Any]:
    """What every template about one fight is given."""
    scene = now.scene
    return {
        "now": now,
        "fight": now.head.id,
        "scene": scene,
        "kit": scene.kit,
        "hues": public.hues(scene, scene.seats),
        "status": public.status,
    }


@router.get("/")
def home(site: TheSite) -> HTMLResponse:
    return page(
        "home.html",
        fights=site.table.store.summaries(),
        games={name: find_game(name).title for name in KITS},
        examples=example_games(),
        key=new_token(),
        store=site.table.store.path,
    )


@router.get("/fights/{fight}")
def table(site: TheSite, request: Request, now: Now) -> HTMLResponse:
    """The query holds the attack being put together. The page asks for itself again to update."""
    log = site.table.log(now.head, _RECENT_ACTIONS)
    return page(
        "table.html",
        **facing(now),
        stage=stage(now.scene, log, request.query_params),
        question=exchanges.question(now.scene),
        up_next=flow.up_next(now.scene),
        initiative=flow.INITIATIVE_ROLL,
        log=log,
        unfinished=None if now.scene.round else _unfinished(site.table, now.scene.title),
    )


@router.websocket("/fights/{fight}/live")
async def follow(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    await relay(socket, site.live.follow(fight, lambda: site.table.store.head(fight).revision))


def _unfinished(table: Table, title: str) -> dict[str, Any] | None:
    """Running the same command again sets up a new fight, which mustn't look like a loss."""
    going = (f for f in table.store.summaries() if f["round"] and not f["verdict"])
    return next((fight for fight in going if fight["title"] == title), None)


@router.get("/fights/{fight}/log")
def whole_log(
    site: TheSite, now: Now, before: Annotated[int | None, Query(ge=1)] = None
) -> HTMLResponse:
    return page("log.html", **facing(now), log=site.table.log(now.head, limits.LOG_ACTIONS, before))


@router.get("/fights/{fight}/look-ahead")
async def look_ahead(
    site: TheSite, request: Request, now: Now, ask: Annotated[questions.LookAhead, Query()]
) -> dict[str, Any]:
    """Advice in the words that the page shows."""
    advice = await questions.look_ahead(site.workers.page, request, now, ask)
    values, horizon = advice["values"], counted(advice["rounds"], "round")
    cut = " There was no time to look further." * (advice["rounds"] < ask.rounds)
    alike = len(values) > 1 and len(set(values.values())) == 1
    pick = "any defense, for the same" if alike else f"{defense(advice['best'])}, for the best"
    return {
        "best": advice["best"],
        "badge": f"Best over {horizon}",
        "values": {name: f"lasts {horizon}: {percent(p)}" for name, p in values.items()},
        "text": (
            f"{pick} chance ({percent(values[advice['best']])}) that {advice['defender']} is still "
            f"fighting after {horizon}, counting this one, if every enemy piles on.{cut}"
        ),
    }


@router.get("/fights/{fight}/report")
async def report(site: TheSite, request: Request, now: Now) -> HTMLResponse:
    peopled(now)
    job = partial(jobs.report, now.scene.stored())
    html = await site.workers.long.run(request, job, limits.REPORT_SECONDS)
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})
