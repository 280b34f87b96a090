"""A newcomer's first fight, which opens at its first defense."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

import buckler
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.web.api.shapes import Asked, Key
from buckler.web.shared.site import TheSite

router = APIRouter(include_in_schema=False)

_EXAMPLE = "ford"
# Each is sent with its key, so that a second try repeats nothing.
# templates/hints.html knows a first fight by the first of those keys.
_OPENING = {
    "first fight": {"do": "start"},
    "first defense": {"do": "declare", "defender": "Mara"},
}


class Wanted(Asked):
    key: Key = None


def _open(fights: Fights, key: str | None) -> int:
    scene = new_fight.from_encounter("Your first fight", buckler.loads(buckler.example(_EXAMPLE)))
    fight = fights.create(scene, key)
    played = fights.store.head(fight).revision
    for revision, (step, action) in list(enumerate(_OPENING.items()))[played:]:
        fights.act(fight, revision, action, step)
    return fight


@router.post("/first-fight", status_code=201)
async def first_fight(site: TheSite, wanted: Wanted) -> dict[str, int]:
    fight = await run_in_threadpool(_open, site.fights, wanted.key)
    site.live.announce()
    return {"id": fight}
