"""A fight's review, its recap, and copies of it to play on from: for bots and for the page."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import Field

from buckler.core.fields import Name, Switch
from buckler.engine.review.moves import side_named, sides_of
from buckler.engine.review.result import Review
from buckler.errors import BadInput, under
from buckler.table.errors import Stale
from buckler.table.fights import Moment
from buckler.table.review import account, copies, history, replay
from buckler.web.api.fights import download, peopled
from buckler.web.api.shapes import Asked, Fight, Key, Number
from buckler.web.gm.pages import facing
from buckler.web.review import recap
from buckler.web.review.shapes import FightReview
from buckler.web.shared.site import FightId, Now, Site, TheSite
from buckler.web.shared.templating import page, render
from buckler.web.shared.work import Report, send_reports, while_asked

asking = APIRouter(prefix="/fights/{fight}", tags=["review"])
router = APIRouter(include_in_schema=False)


class Reviewing(Asked):
    side: Name | None = Field(default=None, description="Default: the players', or else the first.")
    token: str | None = Field(default=None, description="The game master's, in place of a header.")


class Recapping(Reviewing):
    players: Switch = Field(default=False, description="Only what the players may know.")
    odds: Switch = Field(default=False, description="Give the players the chances and costs too.")


class Copying(Asked):
    place: Number = Field(
        description="A position in the log. The copy is the fight as that action left it."
    )
    key: Key = None


class _Past:
    """A fight's steps, and the side to review them for. Reading them takes a thread."""

    def __init__(self, site: Site, now: Moment, side: str | None = None) -> None:
        scene = peopled(now)
        self.fight, self.rows = now.head.id, history.rows(site.fights.store, now.head)
        self.stages = history.stages(self.rows)
        positions = [stage.scene.encounter for stage in self.stages]
        self.sides = sides_of(positions)
        with under("side"):
            self.side = side_named(positions, side, scene.home_side)

    async def review(self, site: Site, costs: bool = True) -> Review:
        found = await site.reviews.complete(self.fight, self.rows, costs)
        await run_in_threadpool(site.reviews.fill_line, self.fight, self.stages, found)
        return found.for_side(self.side)


@asking.get("/review", response_model_exclude_unset=True)
async def review(
    site: TheSite, request: Request, now: Now, given: Annotated[Reviewing, Query()]
) -> FightReview:
    """What each choice, roll and edit that stands did to one side's chance to win.

    It may have to study the fight first, so allow it a minute or more before you time out.
    """
    past = await run_in_threadpool(_Past, site, now, given.side)
    return FightReview(**(await while_asked(request, past.review(site))).as_json())


@asking.get("/recap.html", response_class=HTMLResponse)
async def recap_file(
    site: TheSite, request: Request, now: Now, given: Annotated[Recapping, Query()]
) -> Response:
    """The review and a replay, as one file that works offline."""
    if given.odds and not given.players:
        raise BadInput("The game master's recap always has them. Add players=true.", "odds")
    past = await run_in_threadpool(_Past, site, now, given.side)
    if given.players:
        found = await while_asked(request, past.review(site)) if given.odds else None
        html, title = await run_in_threadpool(recap.for_players, past.stages, found), "Recap"
    else:
        found = await while_asked(request, past.review(site))
        html = await run_in_threadpool(recap.for_game_master, past.stages, found)
        title = f"{now.scene.title} (game master’s recap)"
    file = download(title, html, "html", "text/html")
    # A browser that is sent here shows it, and the page's own button saves it.
    shown = file.headers["Content-Disposition"].replace("attachment", "inline", 1)
    file.headers["Content-Disposition"] = shown.replace("encounter.html", "recap.html", 1)
    file.headers["Content-Security-Policy"] = f"{recap.policy()}; frame-ancestors 'none'"
    return file


@asking.post("/copies", status_code=201)
async def copy_fight(site: TheSite, fight: FightId, given: Copying) -> Fight:
    """Play on from an earlier moment, in a new fight. This one and any saved party stay as is."""

    def copied() -> Fight:
        number = copies.play_on(site.fights, fight, given.place, given.key)
        return Fight.of(site.fights.moment(number))

    found = await run_in_threadpool(copied)
    site.live.announce()
    return found


@router.get("/fights/{fight}/review")
def review_page(site: TheSite, now: Now, given: Annotated[Reviewing, Query()]) -> HTMLResponse:
    """The replay is there at once. The page then asks for the review, which fills in."""
    past = _Past(site, now, given.side)
    story = replay.whole(past.stages)
    return page("review/page.html", **facing(now), replay=story, side=past.side, sides=past.sides)


async def _as_shown(site: Site, fight: int, socket: WebSocket) -> _Past:
    now = await run_in_threadpool(site.fights.moment, fight)
    if str(now.head.revision) != socket.query_params.get("revision"):
        raise Stale
    return await run_in_threadpool(_Past, site, now, socket.query_params.get("side"))


@router.websocket("/fights/{fight}/review")
async def follow_review(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    """With `brief` in the query it is drawn for the table, and its links lead to its own page."""
    link = f"/fights/{fight}/review" * ("brief" in socket.query_params)

    async def drawn() -> AsyncIterator[Report]:
        past = await _as_shown(site, fight, socket)
        story, hues = await run_in_threadpool(replay.whole, past.stages), replay.hues(past.stages)

        def html(found: Review, complete: bool) -> str:
            if complete:
                site.reviews.fill_line(fight, past.stages, found)
            told = account.whole(found.for_side(past.side), story, hues, complete)
            return render("review/review.html", account=told, assumes=found.assumes, link=link)

        async with aclosing(site.reviews.follow(fight, past.rows)) as reports:
            async for status, found in reports:
                shown = await run_in_threadpool(html, found, not status) if found else None
                yield {"status": status, "html": shown}

    await send_reports(socket, drawn())


@router.websocket("/fights/{fight}/line")
async def fill_line(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    """Work out the points of the table's line that were played too fast to get one."""

    async def filled() -> AsyncIterator[Report]:
        await (await _as_shown(site, fight, socket)).review(site, costs=False)
        yield {"filled": True}

    await send_reports(socket, filled())
