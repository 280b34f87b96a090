"""A seat's own advice, in the players' names."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from buckler.core.words import basis, score, spoken
from buckler.jobs.studies import until
from buckler.table.advice import posting
from buckler.table.advice.questions import Advice
from buckler.table.seats.question import asked_by
from buckler.web.shared.site import TheSite

router = APIRouter(prefix="/play/{token}", tags=["seats"])
_POLL_SECONDS = 10


class SeatOption(BaseModel):
    """One way to make a seat's choice."""

    do: str = Field(description="`defend`, `declare`, `step`, `choose`, or `next` to stay.")
    name: str = Field(description="The defense, the target, the place, or the answer.")
    orders: dict[str, object] = Field(description="For an attack, its orders.")
    score: float = Field(description="The side's score after it, from 0 to 1.")
    shown: str = Field(description="That score as the page shows it.")
    action: posting.Posted = Field(description="The action that takes it, ready to post.")


class SeatAdvice(BaseModel):
    """Advice on the move that is a seat's to make."""

    text: str = Field(description="The advice, in a sentence.")
    options: list[SeatOption] = Field(description="Every option, the best first.")
    action: posting.Posted = Field(description="The action that takes the best, ready to post.")
    error: float = Field(description="How far off a score may be. 0 is exact.")
    final: bool = Field(description="False where a sharper estimate is to come.")


@router.get("/advice")
async def advise_seat(
    site: TheSite,
    token: str,
    sharp: Annotated[
        bool, Query(description="True waits up to 10 seconds for a sharper estimate.")
    ] = False,
) -> SeatAdvice:
    """Q5: advice on the move that is this seat's to make, if it is allowed advice."""
    head, viewer, _ = await run_in_threadpool(site.seats.informed, token)
    # With no secret in the fight, the game master's study of it serves.
    secrets = viewer.hidden, viewer.aliases, viewer.impostors
    key = (head.id, *secrets) if any(secrets) else head.id
    scene, question = asked_by(viewer)
    inquiry = await site.studies.answer(key, scene, question)
    await until([inquiry], lambda: not site.studies.is_open(inquiry), _POLL_SECONDS * sharp)
    answer = inquiry.latest
    advice: Advice = answer.found
    best, error = advice.ways[0], advice.error
    if best.do == "defend":
        text = f"{spoken(best.name)} {advice.why}"
    else:
        text = f"{best.in_words()}, for {score(best.score, error)} to win."
    return SeatAdvice(
        text=f"Best ({basis(error)}): {text}",
        options=[
            SeatOption(
                do=way.do,
                name=way.name,
                orders=way.orders,
                score=way.score,
                shown=score(way.score, error),
                action=posting.action(scene.encounter, question, way),
            )
            for way in advice.ways
        ],
        action=posting.action(scene.encounter, question, best),
        error=error,
        final=answer.final,
    )
