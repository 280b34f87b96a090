"""A seat's own advice. It is worked out for the fight without those whom the seat can't see."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from buckler.core.words import spoken
from buckler.errors import BucklerError, IllegalMove
from buckler.table.advice import Advice, Question, basis, score
from buckler.table.turns import Played
from buckler.web.site import TheSite
from buckler.web.studies import until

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
    head, viewer, view = await run_in_threadpool(site.seats.informed, token)
    wait, step = viewer.wait, view.choice and view.choice.do
    if step == "defend" and wait and wait.attacker.id not in viewer.hidden:
        attacker, defender = wait.attacker.name, wait.defender.name
    elif step == "declare" and viewer.acting:
        attacker, defender = viewer.acting.name, None
    else:
        raise IllegalMove("There is no choice to advise on.")
    scene, key = viewer.scene, (head.id, viewer.hidden) if viewer.hidden else head.id
    if viewer.hidden:
        scene = Played(scene.keeping([*map(scene.index, viewer.in_view)])).settled().scene
    try:
        question = Question.at(scene.encounter, attacker, defender, None)
        inquiry = await site.studies.answer(key, scene, question)
    except BucklerError as refusal:
        raise IllegalMove(viewer.names.detail(str(refusal))) from None
    await until([inquiry], lambda: not site.studies.is_open(inquiry), _POLL_SECONDS * sharp)
    advice: Advice = inquiry.found
    best, error = advice.ways[0], advice.error
    if defender:
        text = f"{spoken(best.name)} {advice.why}"
    else:
        text = f"{best.as_attack()}, for {score(best.score, error)} to win."
    return SeatAdvice(
        text=viewer.names.detail(f"Best ({basis(error)}): {text}"),
        options=[
            SeatOption(
                name=way.name if defender else viewer.names.of(scene[way.name]),
                orders=way.orders,
                score=way.score,
                shown=score(way.score, error),
            )
            for way in advice.ways
        ],
        error=error,
        final=inquiry.final,
    )
