"""Q1 to Q4 about a fight as it stands. Each answer is the command's own `--json`."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from buckler import limits
from buckler.core.fields import Name, between
from buckler.games.twentyfour.sheet import TwentyFourOrders
from buckler.table.exchanges import on_the_field
from buckler.table.fights import Moment
from buckler.web import jobs
from buckler.web.api import peopled
from buckler.web.shapes import Asked, Number
from buckler.web.site import Now, TheSite
from buckler.web.workers import Queue

router = APIRouter(prefix="/fights/{fight}", tags=["questions"])
Rounds = Annotated[int, between(1, limits.ROUNDS)]
Answer = dict[str, Any]
DEFAULT_HORIZON = 3


class OneAttack(TwentyFourOrders, Asked):
    attacker: Name
    defender: Name

    def orders(self) -> dict[str, Any]:
        return {k: v for k, v in self.written().items() if k in TwentyFourOrders.model_fields}


class LookAhead(OneAttack):
    rounds: Rounds = DEFAULT_HORIZON


class OneStand(Asked):
    defender: Name
    rounds: Rounds = 5
    tactic: str = "best"


class Solving(Asked):
    defense: str = "best"


class Sampling(Asked):
    fights: Annotated[int, between(1, limits.FIGHTS)] = 10_000
    seed: Number | None = None


async def _ask(queue: Queue, request: Request, now: Moment, name: str, given: Answer) -> Answer:
    peopled(now)
    for role in given.keys() & {"attacker", "defender"}:
        on_the_field(now.scene, given[role])
    return await queue.run(request, partial(jobs.answer, now.scene.stored(), name, given))


async def look_ahead(queue: Queue, request: Request, now: Moment, ask: LookAhead) -> Answer:
    asked = now.scene.stored(), ask.attacker, ask.defender, ask.rounds, ask.orders()
    return await queue.run(request, partial(jobs.look_ahead, *asked))


@router.get("/odds")
async def odds(
    site: TheSite, request: Request, now: Now, ask: Annotated[OneAttack, Query()]
) -> Answer:
    """Q1: every answer to one attack, with exact odds and costs."""
    return await _ask(site.workers.quick, request, now, "odds", ask.written())


@router.get("/advice")
async def advice(
    site: TheSite, request: Request, now: Now, ask: Annotated[LookAhead, Query()]
) -> Answer:
    """Q2 from the middle of this round: each defense's chance to last, with best play after it."""
    return await look_ahead(site.workers.quick, request, now, ask)


@router.get("/stand")
async def stand(
    site: TheSite, request: Request, now: Now, ask: Annotated[OneStand, Query()]
) -> Answer:
    """Q2: one defender's exact chance to last some rounds."""
    return await _ask(site.workers.long, request, now, "stand", ask.model_dump())


@router.get("/solve")
async def solve(
    site: TheSite, request: Request, now: Now, ask: Annotated[Solving, Query()]
) -> Answer:
    """Q3: the whole fight, exactly, from the top of a round."""
    return await _ask(site.workers.long, request, now, "solve", ask.model_dump())


@router.get("/simulate")
async def simulate(
    site: TheSite, request: Request, now: Now, ask: Annotated[Sampling, Query()]
) -> Answer:
    """Q4: many fights played by tactics, from the top of a round."""
    return await _ask(site.workers.long, request, now, "simulate", ask.model_dump())
