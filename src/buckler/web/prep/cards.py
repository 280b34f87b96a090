"""Cards to print, for a fight's cast or for what the library holds."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import HTMLResponse

from buckler import limits
from buckler.table import cards
from buckler.web.api.fights import peopled
from buckler.web.shared.site import Now, TheSite

router = APIRouter(include_in_schema=False)
Who = Annotated[list[str], Query(default_factory=list)]


@router.get("/fights/{fight}/cards")
def fight_cards(now: Now, who: Who) -> HTMLResponse:
    scene = peopled(now)
    names = [member.name if (member := scene.with_identity(name)) else name for name in who]
    return HTMLResponse(cards.page(scene.as_file, names, scene.title, served=True))


@router.get("/library/{saved}/cards")
def saved_cards(
    site: TheSite, saved: Annotated[int, Path(ge=1, le=limits.SEED)], who: Who
) -> HTMLResponse:
    found = site.fights.library.get(saved)
    return HTMLResponse(cards.page(found.encounter, who, found.name, served=True))
