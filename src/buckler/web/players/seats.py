"""Seats: the game master's routes that hand them out, and each one's own link."""

from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, WebSocket
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from buckler import limits
from buckler.core.fields import Name, Switch
from buckler.core.words import percent, spoken
from buckler.errors import under
from buckler.table.actions.base import Group, members_of
from buckler.table.errors import Busy, Forbidden, NotFound
from buckler.table.fights import Moment
from buckler.table.seats.seats import Shown
from buckler.table.seats.shapes import Chances, SeatView
from buckler.table.storage.seat_store import Seat
from buckler.web.api.fights import KeyInQuery, once
from buckler.web.api.shapes import Asked, Key, Submission
from buckler.web.players.watch import admitted
from buckler.web.shared.live import hang_up, relay
from buckler.web.shared.site import Now, TheSite
from buckler.web.shared.templating import page, render

handing_out = APIRouter(prefix="/fights/{fight}/players", tags=["seats"])
router = APIRouter(prefix="/play/{token}", tags=["seats"])
NOT_ITS_OWN = "A seat's link does nothing but its own moves."


class Allowed(Asked):
    attacks: Switch | None = Field(
        default=None,
        description="Whether it may take its own turns, as a new seat may. False keeps it to "
        "defending.",
    )
    advice: Switch | None = Field(
        default=None,
        description="Whether it gets odds and advice, which give away the foes' numbers. A new "
        "seat doesn't.",
    )
    key: Key = None


class NewSeat(Allowed):
    who: Group = Field(description="The combatants that it plays.")


class Player(BaseModel):
    """One seat."""

    id: int = Field(description="Its number, for the routes that change and end it.")
    link: str = Field(
        description="The path of its page, such as `/play/TOKEN`. Its routes are under that path."
    )
    who: list[str] = Field(description="Those of its combatants who are in this fight.")
    identities: list[str] = Field(description="The identities of all its combatants.")
    absent: list[str] = Field(description="Those of its combatants who are not in this fight.")
    attacks: bool = Field(description="Whether it may take its own turns.")
    advice: bool = Field(description="Whether it gets odds and advice.")
    elsewhere: bool = Field(description="Whether it shows another fight just now.")


class Moved(BaseModel):
    """What a seat's action did."""

    repeat: bool = Field(
        description="True if this had been applied before, and so was not applied again."
    )
    fight: SeatView = Field(description="The fight as the seat now sees it.")


def player(seat: Seat, now: Moment) -> Player:
    absent = [each.name for each in seat.who if not now.scene.with_identity(each.identity)]
    return Player(
        id=seat.id,
        link=f"/play/{seat.token}",
        who=[member.name for member in seat.held(now.scene)],
        identities=[each.identity for each in seat.who],
        absent=absent,
        attacks=seat.attacks,
        advice=seat.advice,
        elsewhere=seat.fight != now.head.id,
    )


SeatId = Annotated[int, Path(ge=1, le=limits.SEED)]


@handing_out.get("")
def list_seats(site: TheSite, now: Now) -> list[Player]:
    """The seats that follow this fight."""
    return [player(seat, now) for seat in site.seats.at(now)]


@handing_out.post("", status_code=201)
async def add_seat(site: TheSite, now: Now, new: NewSeat) -> Player:
    """A seat for these combatants, here and in the fights that they are carried to."""

    def add() -> int:
        with under("who"):
            members = members_of(now.scene, new.who)
        return site.seats.seat(now, members, new.attacks is not False, bool(new.advice)).id

    seat = await once(site, f"new seat in {now.head.id}", new.key, add)
    return player(await run_in_threadpool(site.seats.store.numbered, now.head, seat), now)


@handing_out.patch("/{seat}")
async def allow_seat(site: TheSite, now: Now, seat: SeatId, allowed: Allowed) -> Player:
    """Change what a seat is allowed."""
    seats, wanted = site.seats.store, (allowed.attacks, allowed.advice)
    await once(
        site,
        f"seat {seat}",
        allowed.key,
        lambda: seats.allow(seats.numbered(now.head, seat), *wanted),
    )
    return player(await run_in_threadpool(seats.numbered, now.head, seat), now)


@handing_out.delete("/{seat}", status_code=204)
async def end_seat(site: TheSite, now: Now, seat: SeatId, key: KeyInQuery = None) -> None:
    """End a seat. Its link stops working, for good."""
    seats = site.seats.store
    await once(site, f"end seat {seat}", key, lambda: seats.end(seats.numbered(now.head, seat)))


def _shown(site: TheSite, token: str) -> Shown:
    return site.seats.shown(token)


Seen = Annotated[Shown, Depends(_shown)]


@router.get("", include_in_schema=False)
def play(seen: Seen) -> HTMLResponse:
    return page("players/play.html", view=seen.view)


@router.get("/state")
def read_as_seat(seen: Seen) -> SeatView:
    """All that this player may know, and the `choice` that is theirs to make."""
    return seen.view


@router.post("/actions")
async def move(site: TheSite, token: str, submission: Submission) -> Moved:
    """One of the seat's own moves, at the seat's own `revision`. Sent twice it applies once."""
    sent = submission.revision, submission.action, submission.key
    repeat = await run_in_threadpool(site.seats.act, token, *sent)
    site.live.announce()
    return Moved(repeat=repeat, fight=(await run_in_threadpool(_shown, site, token)).view)


class Aim(BaseModel, extra="allow"):
    defender: Name = Field(description="The target, by the name that the seat knows.")


@router.get("/odds")
def odds_as_seat(site: TheSite, token: str, aim: Annotated[Aim, Query()]) -> dict[str, Chances]:
    """The odds of its own attack against each defense, if it has `advice`. It takes orders too."""
    return site.seats.odds(token, aim.defender, aim.model_extra or {})


@router.websocket("/live")
async def follow(site: TheSite, token: str, socket: WebSocket) -> None:
    def look() -> str:
        return render("players/play.html", view=site.seats.shown(token).view)

    try:
        await run_in_threadpool(_shown, site, token)
        async with asynccontextmanager(admitted)(site):
            await relay(socket, site.live.follow(("seat", token), look))
    except (Busy, NotFound) as error:
        await hang_up(socket, str(error))


@router.get("/hints", include_in_schema=False)
def hints(site: TheSite, token: str, aim: Annotated[Aim, Query()]) -> str:
    """The odds in the words that the page shows."""
    found = odds_as_seat(site, token, aim)
    if (aim.model_extra or {}).get("maneuver"):
        return "".join(f"It works {percent(row.hit)} of the time." for row in found.values())
    each = (f"{percent(row.hit, 0)} against {spoken(name)}" for name, row in found.items())
    return f"Hits {', '.join(each)}."


@router.api_route(
    "{rest:path}",
    methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
    include_in_schema=False,
)
def anything_else(_: Seen) -> Any:
    raise Forbidden(NOT_ITS_OWN)
