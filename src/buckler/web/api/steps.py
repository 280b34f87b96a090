"""The odds of a step in a fight as it stands."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from buckler.core.exchange import read_orders
from buckler.core.fields import Name
from buckler.engine.exact.step_odds import step_odds
from buckler.web.shared.site import Now

router = APIRouter(prefix="/fights/{fight}", tags=["questions"])


class OneStep(BaseModel, extra="allow"):
    who: Name = Field(description="The one who steps.")
    to: Name = Field(description="A neighboring place.")


class StepOdds(BaseModel):
    """What `buckler odds --step` gives with `--json`."""

    who: str = Field(description="The one who steps.")
    origin: str = Field(alias="from", description="Where it is.")
    to: str = Field(description="Where it steps to.")
    guards: list[str] = Field(description="Those who contest the step, the chief first.")
    dc: int | None = Field(description="What the roll must reach, if anybody guards the way.")
    success: str = Field(description="The exact chance, as a fraction.")
    why: str | None = Field(description="How the number to reach adds up.")


@router.get("/step")
def odds_of_a_step(now: Now, step: Annotated[OneStep, Query()]) -> StepOdds:
    """Who guards a step, and the exact chance to get by. It takes the game's orders too."""
    position = now.scene.encounter
    orders = read_orders(position.game, step.model_extra or {}).written()
    return StepOdds(**step_odds(position, step.who, step.to, **orders).as_json())
