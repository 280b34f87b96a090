"""How deadly a fight is, and what would make it as hard as is wanted: for bots and for the page."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, WebSocket
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from buckler.core.fields import Keyword, Name, Switch
from buckler.core.words import counted
from buckler.errors import BadInput
from buckler.table.actions import vary
from buckler.table.errors import Stale
from buckler.table.fights import Moment
from buckler.table.limits import PREP_SECONDS
from buckler.table.storage.stored import stored
from buckler.web.api import answers
from buckler.web.api.fights import peopled
from buckler.web.api.shapes import Asked
from buckler.web.gm.pages import facing
from buckler.web.prep import jobs as prep_jobs
from buckler.web.shared.site import FightId, Now, Site, TheSite
from buckler.web.shared.templating import digest, page, render
from buckler.web.shared.work import Report, Reports, last_report, send_reports

asking = APIRouter(prefix="/fights/{fight}", tags=["questions"])
router = APIRouter(include_in_schema=False)


class ForSide(Asked):
    side: Name | None = Field(default=None, description="Default: the players', or else the first.")


class Forecasting(ForSide):
    rough: Switch = Field(
        default=False, description="True answers at once, with figures that can be far off."
    )


class RetreatFound(BaseModel):
    """What a side would save and give up by retreating at its first fall."""

    side: str = Field(description="The side that retreats.")
    staying: answers.Prospect = Field(
        description="Its prospect by its own tactics, as in a forecast."
    )
    retreating: answers.Prospect = Field(
        description="Its prospect if it flees once one of it has fallen."
    )
    fallen: tuple[float, float] = Field(
        description="How many of it end an average fight out, staying and then retreating."
    )
    verdict: str = Field(description="What the retreat saves and gives up, in words.")


class Fitting(Asked):
    who: Name = Field(description="A kind of foe, such as Wolf for Wolf 1 and Wolf 2, or a side.")
    field: Name = Field(
        default=vary.COUNT, description="`count`, or a number on their sheets, such as `melee`."
    )
    win: float | None = Field(
        default=None, description="The chance to win that you want, from 0 to 1."
    )
    down: float | None = Field(
        default=None,
        description="In place of `win`: the chance that somebody on the players' side goes down.",
    )
    foes: Annotated[Literal["habit", "best"], Keyword] = Field(
        default="habit", description="Whether the foes attack by `habit`, or play their `best`."
    )


def _for_side(
    job: Callable[..., None], site: Site, now: Moment, side: str | None = None
) -> Reports:
    scene = peopled(now)
    return site.queue.stream(partial(job, stored(scene), side or scene.home_side), PREP_SECONDS)


def _fitting(site: Site, now: Moment, given: Fitting) -> Reports:
    vary.dial(now.scene, given.who, given.field)  # refused without waiting for a worker
    job = partial(prep_jobs.fit, stored(now.scene), given.model_dump())
    return site.queue.stream(job, PREP_SECONDS)


async def _as_shown(site: Site, fight: int, socket: WebSocket) -> Moment:
    """The fight, if it is still the one that the page shows."""
    now = await run_in_threadpool(site.fights.moment, fight)
    if digest(now.scene) != socket.query_params.get("digest"):
        raise Stale
    return now


@asking.get("/forecast", **answers.shaped(answers.Forecast))
async def forecast(
    site: TheSite, request: Request, now: Now, given: Annotated[Forecasting, Query()]
) -> Report:
    """One side's chances, against foes who attack by `habit` and foes who play their `best`."""
    reports = _for_side(prep_jobs.forecasts, site, now, given.side)
    return await last_report(request, reports, lambda report: given.rough and report["best"])


@asking.get("/retreat")
async def retreat(
    site: TheSite, request: Request, now: Now, given: Annotated[ForSide, Query()]
) -> RetreatFound:
    """What one side would save and give up, by retreating as soon as one of it falls."""
    reports = _for_side(prep_jobs.retreat, site, now, given.side)
    return RetreatFound(**await last_report(request, reports))


@asking.get("/fit", **answers.shaped(answers.Fit))
async def fit(
    site: TheSite, request: Request, now: Now, given: Annotated[Fitting, Query()]
) -> Report:
    """The value that brings the players' side nearest a chance, and the `action` to apply it."""
    return await last_report(request, _fitting(site, now, given))


@router.websocket("/warm-up")
async def warm_up(site: TheSite, socket: WebSocket) -> None:
    async def unless_warm() -> AsyncIterator[Report]:
        if not site.queue.workers:
            async for report in site.queue.stream(prep_jobs.warm_up, PREP_SECONDS):
                yield report

    await send_reports(socket, unless_warm())


@router.websocket("/fights/{fight}/forecast")
async def follow_forecast(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    async def drawn() -> AsyncIterator[Report]:
        async for found in _for_side(
            prep_jobs.forecasts, site, await _as_shown(site, fight, socket)
        ):
            yield {"html": render("prep/forecast.html", found=found)}

    await send_reports(socket, drawn())


@router.websocket("/fights/{fight}/retreat")
async def follow_retreat(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    async def drawn() -> AsyncIterator[Report]:
        async for found in _for_side(prep_jobs.retreat, site, await _as_shown(site, fight, socket)):
            yield {"html": render("prep/retreat.html", found=found)}

    await send_reports(socket, drawn())


@router.get("/fights/{fight}/dialogs/fit")
def fit_dialog(now: Now) -> HTMLResponse:
    return page("prep/fit.html", **facing(now), dials=list(vary.dials(now.scene)))


@router.websocket("/fights/{fight}/fit")
async def follow_fit(site: TheSite, fight: FightId, socket: WebSocket) -> None:
    async def drawn() -> AsyncIterator[Report]:
        form = socket.query_params
        who, _, field = form.get("dial", "").rpartition(".")
        aim = {form.get("aim", "win"): _share(form.get("percent", ""))}
        given = Fitting.read({"who": who, "field": field, "foes": form.get("foes")} | aim)
        tried = None
        async for report in _fitting(site, await _as_shown(site, fight, socket), given):
            if "tried" not in report:
                yield {"html": render("prep/fitted.html", found=report)}
            elif tried != (tried := report["tried"]):
                so_far = f": {counted(tried, 'value')} tried so far" if tried else ""
                yield {"status": f"Fitting{so_far}…"}

    await send_reports(socket, drawn())


def _share(percent: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(percent.strip().removesuffix("%"))) <= 100:
            return number / 100
    raise BadInput("Give a chance from 0 to 100, in percent.")
