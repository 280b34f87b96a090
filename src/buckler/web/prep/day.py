"""The forecast of a day: its page, and its route for programs."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, WebSocket
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from buckler import limits
from buckler.core.fields import Name, as_whole, between, unless_none
from buckler.core.words import choose
from buckler.errors import BadInput, under
from buckler.games import working_games
from buckler.table.library.saved import Saved
from buckler.table.limits import PREP_SECONDS
from buckler.web.api.shapes import Asked, Number
from buckler.web.gm.pages import example_games
from buckler.web.prep import day_job
from buckler.web.shared.site import Site, TheSite
from buckler.web.shared.templating import page, render
from buckler.web.shared.work import Report, Reports, last_report, send_reports

asking = APIRouter(tags=["questions"])
router = APIRouter(include_in_schema=False)


class DayAsked(Asked):
    party: Name = Field(description="A saved party's id, or an example whose heroes are the party.")
    fights: str = Field(
        description="The fights in order, with commas between them. Each is the name of an "
        "example, or the id of a fight that hasn't started."
    )
    rest: str = Field(
        default="", description="What is restored between fights, such as stamina,wounds, or all."
    )
    days: Annotated[int, between(1, limits.DAYS)] | None = Field(
        default=None, description="How many days to play. The default is 10,000."
    )
    seed: Number | None = Field(default=None, description="The same seed gives the same result.")


class Chance(BaseModel):
    """A chance that was found by playing many days."""

    value: float = Field(description="The chance, from 0 to 1.")
    error: float = Field(description="Half its 95% interval.")


class Arriving(BaseModel):
    """How one member of the party stands as a fight begins."""

    name: str = Field(description="The member of the party.")
    present: int = Field(description="The days on which it arrives, and so is not out.")
    health: float | None = Field(description="Its mean health on those days, if there are any.")
    full_health: int = Field(description="Its health when it is unhurt.")
    losses: dict[str, float] = Field(description="The mean of each of its game's losses so far.")
    typical: str = Field(description="Its state on a middling day, in words.")


class FightOfDay(BaseModel):
    """One fight of a day. Its counts are of days."""

    title: str = Field(description="The fight's title.")
    reached: int = Field(description="The days on which the party came to this fight.")
    won: int = Field(description="The days on which it won this fight.")
    reaches: Chance = Field(description="The chance to come to it.")
    wins: Chance = Field(description="The chance to win it and all before it.")
    wins_if_reached: Chance | None = Field(description="The chance to win it, once there.")
    walkover: Chance = Field(description="The chance to win the day, if this fight cost nothing.")
    toll: dict[str, int] = Field(
        description="The days on which one of the party has been down, dead, maimed or fled by now."
    )
    arrivals: list[Arriving] = Field(description="How each member stands as the fight begins.")
    learning_error: float = Field(description="How far other studies might move an even chance.")
    assumes: str = Field(description="How each side attacked and defended.")


class DayForecast(BaseModel):
    """How several fights in a row go for one party."""

    side: str = Field(description="The party's side.")
    days: int = Field(description="How many days were played.")
    seed: int = Field(description="The seed that repeats this forecast.")
    rest: list[str] = Field(description="What was restored between fights.")
    fights: list[FightOfDay] = Field(description="The fights in order.")
    soften: int | None = Field(description="The place in `fights`, from 0, of the one to soften.")
    verdict: str = Field(description="How the day goes, in words.")
    remarks: list[str] = Field(description="Who was left out of a fight, or added to one.")


def _party(site: Site, given: str) -> Saved | str:
    with under("party"):
        if (number := as_whole(given)) is None:
            return choose(given, example_games(), "example")
        saved = site.fights.library.get(min(abs(number), limits.SEED))
        if saved.deleted or saved.kind != "party":
            raise BadInput(f"{saved.name} is {'deleted' if saved.deleted else 'no party'}.")
        return replace(saved)  # without what it has worked out, which a worker can't be sent


def _fight(site: Site, given: object) -> day_job.Listed:
    if (number := as_whole(given)) is None:
        name = choose(given, example_games(), "example")
        return day_job.Listed(name.capitalize(), {"example": name})
    head, scene, *_ = site.fights.moment(min(abs(number), limits.SEED))
    if scene.encounter.round or not scene.members:
        raise BadInput(f"{scene.title} has {'started' if scene.members else 'nobody in it'}.")
    parties = {member.saved.party for member in scene.members if member.saved}
    return day_job.Listed(scene.title, {"encounter": scene.as_file.written()}, head.id, parties)


def _forecast(site: Site, given: DayAsked, drawn: bool) -> Reports:
    with under("fights"):
        named = unless_none(given.fights)
        if not 0 < len(named) <= limits.DAY_FIGHTS:
            raise BadInput(f"Pick from 1 to {limits.DAY_FIGHTS} fights.")
        fights = [_fight(site, each) for each in named]
    rest = list(map(str, unless_none(given.rest)))
    asked = fights, _party(site, given.party), rest, given.days, given.seed, drawn
    return site.queue.stream(partial(day_job.forecast, *asked), PREP_SECONDS)


@asking.get("/day")
async def forecast_day(
    site: TheSite, request: Request, given: Annotated[DayAsked, Query()]
) -> DayForecast:
    """Several fights in a row for a party: how far it gets, at what cost, and which to soften."""
    reports = await run_in_threadpool(_forecast, site, given, drawn=False)
    return DayForecast(**await last_report(request, reports))


@router.websocket("/day/forecast")
async def follow_day(site: TheSite, socket: WebSocket) -> None:
    async def drawn() -> AsyncIterator[Report]:
        form = socket.query_params
        given = DayAsked.read({name: form[name] for name in DayAsked.model_fields if name in form})
        async for report in await run_in_threadpool(_forecast, site, given, drawn=True):
            done = "percent" not in report
            yield {"html": render("prep/day_found.html", **report)} if done else report

    await send_reports(socket, drawn())


@router.get("/day")
def day_page(site: TheSite, party: str = "", fights: str = "", rest: str = "") -> HTMLResponse:
    """The query holds what has been picked, so the page can be reloaded or kept as a bookmark."""
    games = working_games()
    known = (each for each in site.fights.library.all() if each.system in games)
    saved = {str(each.id): each for each in known if each.kind == "party"}
    party = party if party in (*saved, *example_games()) else next(iter(saved), "skirmish")
    chosen = saved.get(party) or day_job.heroes_of(party)
    waiting = (fight for fight in site.fights.store.summaries() if not fight["round"])
    offered: dict[str, dict[str, Any]] = {
        "Your fights that haven’t started": {
            str(fight["id"]): f"{fight['title']} ({', '.join(fight['combatants'][-3:])})"
            for fight in waiting
            if fight["system"] == chosen.system and fight["combatants"]
        },
        "Examples": {
            name: name.capitalize()
            for name, (game, _) in example_games().items()
            if game == chosen.system
        },
    }
    picked = [each for each in fights.split(",") if any(each in it for it in offered.values())]
    return page(
        "prep/day.html",
        saved=saved,
        examples=example_games(),
        party=party,
        chosen=chosen,
        offered=offered,
        picked=picked[: limits.DAY_FIGHTS],
        room=len(picked) < limits.DAY_FIGHTS,
        rest=rest.split(","),
    )
