"""Q1 to Q5 about a fight as it stands. Each answer is the command's own `--json`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from buckler import limits
from buckler.core.exchange import read_orders
from buckler.core.fields import Name, between
from buckler.errors import BadInput
from buckler.jobs.answers import answer
from buckler.jobs.queue import Lane
from buckler.table.advice import posting
from buckler.table.advice.questions import Question, Way
from buckler.table.fights import Moment
from buckler.table.limits import QUESTION_SECONDS
from buckler.table.storage.stored import stored
from buckler.web.api import answers
from buckler.web.api.fights import peopled
from buckler.web.api.shapes import Asked, Number
from buckler.web.shared.site import Now, TheSite
from buckler.web.shared.work import while_asked

router = APIRouter(prefix="/fights/{fight}", tags=["questions"])
Rounds = Annotated[int, between(1, limits.ROUNDS)]
LOOK_AHEAD = "buckler.table.advice.lasting:look_ahead"


class OneAttack(BaseModel, extra="allow"):
    attacker: Name = Field(description="Who attacks.")
    defender: Name = Field(description="Who is attacked.")

    def given(self, now: Moment) -> dict[str, Any]:
        """The other parameters are the game's orders."""
        orders = read_orders(now.scene.encounter.game, self.model_extra or {}).written()
        return self.model_dump(include=set(type(self).model_fields)) | orders


class LookAhead(OneAttack):
    rounds: Rounds


class OneChoice(BaseModel, extra="allow"):
    attacker: Name = Field(description="Who attacks.")
    defender: Name | None = Field(
        default=None, description="Who is attacked. Leave this out for advice to the attacker."
    )
    rounds: Rounds | None = Field(
        default=None,
        description="Give this to learn which defense lasts that many rounds, in place of which "
        "wins.",
    )


class OneStand(Asked):
    defender: Name = Field(description="Who holds out.")
    rounds: Rounds = Field(default=5, description="For how many rounds.")
    tactic: str = Field(
        default="best",
        description="How it defends: `best`, `greedy`, or a list such as `parry,shield`.",
    )


class Solving(Asked):
    defense: str = Field(
        default="best", description="How both sides defend: `best`, or by their own `tactics`."
    )


class Sampling(Asked):
    fights: Annotated[int, between(1, limits.FIGHTS)] = Field(
        default=10_000, description="How many fights to play."
    )
    seed: Number | None = Field(
        default=None,
        description="The same seed gives the same result. By default a new one is drawn.",
    )


async def _asker(site: TheSite, request: Request, now: Now) -> Callable[..., Awaitable[Any]]:
    def ask(lane: Lane, function: str, seconds: float = QUESTION_SECONDS, **given: Any) -> Any:
        job = partial(answer, function, stored(peopled(now)), given)
        return while_asked(request, site.queue.run(job, seconds, lane))

    return ask


Ask = Annotated[Callable[..., Awaitable[Any]], Depends(_asker)]
"""Has a worker in the named lane call a function on the fight."""


@router.get("/odds", **answers.shaped(answers.AttackOdds | answers.ManeuverOdds))
async def odds(ask: Ask, now: Now, attack: Annotated[OneAttack, Query()]) -> Any:
    """Q1: every answer to one attack, with exact odds and costs. It takes the game's orders too."""
    return await ask("quick", "buckler:odds", **attack.given(now))


@router.get("/advice", **answers.shaped(answers.Advice | answers.LastingAdvice))
async def advice(site: TheSite, ask: Ask, now: Now, choice: Annotated[OneChoice, Query()]) -> Any:
    """Q5: the score after each way to defend or, with no defender, to attack or step.

    An attack that is already declared keeps its own orders. Ask again for a sharper estimate.
    """
    scene = peopled(now)
    question = Question.at(scene.encounter, choice.attacker, choice.defender, choice.model_extra)
    if choice.rounds is None:
        inquiry = await site.studies.answer(now.head.id, scene, question)
        return posting.with_actions(scene.encounter, question, inquiry.latest.found)
    if choice.defender is None:
        raise BadInput("What lasts longest is a defense, so name the defender.", "defender")
    names = {"attacker": question.attacker, "defender": question.defender}
    found = await ask("quick", LOOK_AHEAD, rounds=choice.rounds, **names, **dict(question.orders))
    longest = Way(found["best"], {}, found["values"][found["best"]], "defend")
    return found | {"action": posting.action(scene.encounter, question, longest)}


@router.get("/stand", **answers.shaped(answers.Stand))
async def stand(ask: Ask, given: Annotated[OneStand, Query()]) -> Any:
    """Q2: one defender's exact chance to last some rounds."""
    return await ask("long", "buckler:stand", **given.model_dump())


@router.get("/solve", **answers.shaped(answers.Solution))
async def solve(ask: Ask, given: Annotated[Solving, Query()]) -> Any:
    """Q3: the rest of the fight, exactly."""
    return await ask("long", "buckler:solve", **given.model_dump())


@router.get("/simulate", **answers.shaped(answers.Simulation))
async def simulate(ask: Ask, given: Annotated[Sampling, Query()]) -> Any:
    """Q4: the rest of the fight, played many times by tactics."""
    # The other cores are the table's.
    return await ask("long", "buckler:simulate", threads=1, **given.model_dump())
