"""A seat's own advice, in the players' names."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from buckler.core.words import spoken
from buckler.jobs.studies import until
from buckler.table.advice.questions import Advice, basis, score
from buckler.table.seats.question import asked_by
from buckler.web.shared.site import TheSite

router = APIRouter(prefix="/play/{token}", tags=["seats"])
_POLL_SECONDS = 10


class SeatOption(BaseModel):
    name: str = Field(description="The defense, or the target.")
    orders: dict[str, object]
    score: float
    shown: str


class SeatAdvice(BaseModel):
    text: str
    options: list[SeatOption] = Field(description="The best is first.")
    error: float = Field(description="How far off a score may be. 0 is exact.")
    final: bool = Field(description="False where a sharper estimate is to come.")


@router.get("/advice")
async def advise_seat(
    site: TheSite, token: str, sharp: Annotated[bool, Query(description="Wait for it.")] = False
) -> SeatAdvice:
    """Q5 for the defense or attack that is this seat's to choose, if it is allowed advice."""
    head, viewer, _ = await run_in_threadpool(site.seats.informed, token)
    # With no secret in the fight, the game master's study of it serves.
    key = (head.id, viewer.hidden, viewer.aliases) if viewer.hidden or viewer.aliases else head.id
    inquiry = await site.studies.answer(key, *asked_by(viewer))
    await until([inquiry], lambda: not site.studies.is_open(inquiry), _POLL_SECONDS * sharp)
    advice: Advice = inquiry.found
    best, error = advice.ways[0], advice.error
    if viewer.wait:
        text = f"{spoken(best.name)} {advice.why}"
    else:
        text = f"{best.as_attack()}, for {score(best.score, error)} to win."
    return SeatAdvice(
        text=f"Best ({basis(error)}): {text}",
        options=[
            SeatOption(
                name=way.name,
                orders=way.orders,
                score=way.score,
                shown=score(way.score, error),
            )
            for way in advice.ways
        ],
        error=error,
        final=inquiry.final,
    )
