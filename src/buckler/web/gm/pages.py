"""The game master's pages."""

from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, WebSocket
from fastapi.responses import HTMLResponse

import buckler
from buckler.core import morale
from buckler.core.words import counted, percent, spoken
from buckler.games import working_games
from buckler.table import limits
from buckler.table.fights import Fights, Moment
from buckler.table.play import attack_log, choices
from buckler.table.play.ground import is_hindered
from buckler.table.players import public
from buckler.table.scene.waiting import waiting
from buckler.web.api import questions
from buckler.web.gm import ground
from buckler.web.gm.advice import advised
from buckler.web.gm.attack_form import attack_form
from buckler.web.shared.live import relay
from buckler.web.shared.site import FightId, Now, TheSite
from buckler.web.shared.templating import game_macros, page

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
        "position": scene.encounter,
        "support": scene.support,
        "game": game_macros(scene.encounter.game.name),
        "hues": public.hues(scene, scene.members),
    }


@router.get("/")
def home(site: TheSite) -> HTMLResponse:
    games = working_games()
    return page(
        "gm/home.html",
        fights=site.fights.store.summaries(),
        games={name: game.title for name, game in games.items()},
        examples=example_games(),
        library=site.fights.library,
        systems=list(games),
        store=site.fights.store.path,
    )


@router.get("/fights/{fight}")
def table(site: TheSite, request: Request, now: Now) -> HTMLResponse:
    """The query holds the attack being put together. The page asks for itself again to update."""
    log = site.fights.log(now.head, _RECENT_ACTIONS)
    wait, form = waiting(now.scene), attack_form(now.scene, log, request.query_params)
    return page(
        "gm/table.html",
        **facing(now),
        form=form,
        advised=advised(site, now, form),
        choice=attack_log.open_choice(now.scene),
        wait=wait,
        queued=choices.queued_choice(now.scene),
        under_way=wait and choices.so_far(now.scene),
        hindered=is_hindered(now.scene.encounter),
        flight=morale.reason(now.scene.encounter),
        places=ground.places(now.scene),
        teams=None if now.scene.encounter.round else ground.teams(now.scene),
        players=site.seats.players(now),
        log=log,
        carried=site.fights.library.carried(now.scene),
        behind=site.fights.library.behind(now.scene),
        unfinished=None if now.scene.encounter.round else _unfinished(site.fights, now.scene.title),
    )


@router.websocket("/fights/{fight}/live")
async def follow(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    await relay(socket, site.live.follow(fight, lambda: site.fights.store.head(fight).revision))


def _unfinished(fights: Fights, title: str) -> dict[str, Any] | None:
    """Running the same command again sets up a new fight, which mustn't look like a loss."""
    going = (f for f in fights.store.summaries() if f["round"] and not f["verdict"])
    return next((fight for fight in going if fight["title"] == title), None)


@router.get("/fights/{fight}/log")
def whole_log(
    site: TheSite, now: Now, before: Annotated[int | None, Query(ge=1)] = None
) -> HTMLResponse:
    return page(
        "gm/log.html", **facing(now), log=site.fights.log(now.head, limits.LOG_ACTIONS, before)
    )


@router.get("/fights/{fight}/look-ahead")
async def look_ahead(
    ask: questions.Ask, now: Now, attack: Annotated[questions.LookAhead, Query()]
) -> dict[str, Any]:
    """What lasts longest, in the words that the page shows."""
    found = await ask("page", questions.LOOK_AHEAD, **attack.given(now))
    values, horizon = found["values"], counted(found["rounds"], "round")
    cut = " There was no time to look further." * (found["rounds"] < attack.rounds)
    alike = len(values) > 1 and len(set(values.values())) == 1
    return {
        "values": {name: f"lasts {horizon}: {percent(p)}" for name, p in values.items()},
        "text": (
            f"{'any defense' if alike else spoken(found['best'])}. {found['defender']} is still "
            f"fighting after {horizon} in {percent(values[found['best']])} of fights where every "
            f"enemy piles on.{cut}"
        ),
    }


@router.get("/fights/{fight}/report")
async def report(ask: questions.Ask, now: Now) -> HTMLResponse:
    html = await ask("long", "buckler:report", limits.REPORT_SECONDS, title=now.scene.title)
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})
