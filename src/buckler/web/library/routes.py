"""The library's routes: saved parties and creatures, their rests, and their files."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Form, Path, Query, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

import buckler
from buckler import limits
from buckler.core.fields import Keyword, Name
from buckler.errors import BadInput
from buckler.files.reading import read_file
from buckler.games import game_names
from buckler.table.actions.from_library import Names
from buckler.table.library.saved import Saved
from buckler.table.scene import new_fight
from buckler.web.api import fights as api
from buckler.web.api.shapes import Asked, Number
from buckler.web.gm.pages import facing
from buckler.web.shared.site import Now, TheSite
from buckler.web.shared.templating import page

routes = APIRouter(prefix="/library", tags=["library"])
router = APIRouter(include_in_schema=False)
SavedId = Annotated[int, Path(ge=1, le=limits.SEED)]
_KEY = "Sent again with the same key, it changes nothing and gets the first answer."


class Version(BaseModel):
    id: int
    revision: int
    name: str
    kind: str
    system: str
    deleted: bool
    why: str
    at: str
    combatants: list[dict[str, Any]] = Field(description="As in an encounter file.")
    restorable: list[str] = Field(description="What a rest has to restore.")
    remarks: list[str] = Field(
        default=[], description="On the first entry of an import: what it guessed or left out."
    )

    @classmethod
    def of(cls, saved: Saved) -> Self:
        if saved.system not in game_names():  # a plugin may have been uninstalled
            return cls.model_validate(vars(saved) | {"combatants": [], "restorable": []})
        read = {"combatants": saved.encounter.sheets(), "restorable": saved.restorable}
        return cls.model_validate(vars(saved) | read)


class Change(Asked):
    revision: Number = Field(description="Of the version that the change was chosen from.")
    do: Annotated[Literal["rest", "rename", "dismiss", "delete", "revert"], Keyword]
    who: Names | None = Field(default=None, description="To rest (default: the living) or dismiss.")
    restore: Names | None = Field(default=None, description="Default: all that heals by itself.")
    name: Name | None = None
    to: Number | None = Field(default=None, description="Default: the version before.")
    key: Name | None = Field(default=None, description=_KEY)


@routes.get("")
def list_saved(site: TheSite, deleted: bool = False) -> list[Version]:
    """The parties, and then the creatures."""
    return list(map(Version.of, site.fights.library.all(deleted=deleted)))


@routes.post("", status_code=201)
async def import_file(
    site: TheSite,
    file: UploadFile,
    system: api.Field = None,
    name: api.Field = None,
    party: api.Field = None,
    keep_both: Annotated[
        bool, Form(description="Update nothing: number a name that is taken.")
    ] = False,
    key: Annotated[str | None, Form(description=_KEY, max_length=limits.NAME_LENGTH)] = None,
) -> list[Version]:
    """Add the players' side of an encounter or roster as a party, and the rest as creatures."""
    data, called = await file.read(), file.filename or "upload"
    remarks: list[str] = []
    title, side = name or new_fight.title_for(called), party or "foes"
    encounter = await run_in_threadpool(
        read_file, data, called, system or None, say=remarks.append, side=side
    )

    def add() -> list[dict[str, Any]]:
        added = site.fights.library.add(
            encounter, title, party, keep_both=keep_both, say=remarks.append
        )
        first, *others = (vars(Version.of(saved)) for saved in added)
        return [first | {"remarks": remarks}, *others]

    return [Version(**each) for each in await api.once(site, "import", key, add)]


@routes.get("/creatures.yaml", response_class=Response)
def download_creatures(site: TheSite, system: str) -> Response:
    """All of one game's creatures, as an encounter file."""
    found = [s.encounter for s in site.fights.library.all(system) if s.kind == "creature"]
    if not found:
        raise BadInput("The library has no creatures of this game.", "system")
    everyone = tuple(who for each in found for who in each.combatants)
    file = buckler.dumps(replace(found[0], combatants=everyone, party_sides=()))
    return api.download("Creatures", file, "yaml", "application/yaml")


@routes.get("/{saved}")
def list_versions(site: TheSite, saved: SavedId) -> list[Version]:
    """Its versions, newest first."""
    return list(map(Version.of, site.fights.library.versions(site.fights.library.get(saved).id)))


@routes.get("/{saved}/encounter.yaml", response_class=Response)
def download_saved(site: TheSite, saved: SavedId) -> Response:
    """As an encounter file, which `--with` reads."""
    found = site.fights.library.get(saved)
    return api.download(found.name, buckler.dumps(found.encounter), "yaml", "application/yaml")


@routes.post("/{saved}/changes")
async def change(site: TheSite, saved: SavedId, given: Change) -> Version:
    """Make a new version. It is 409 if `revision` is not the latest."""
    library = site.fights.library

    def make() -> dict[str, Any]:
        seen = replace(library.get(saved), revision=given.revision)
        changes: dict[str, Callable[[], Saved]] = {
            "rest": lambda: library.rest(seen, given.restore, given.who),
            "rename": lambda: library.rename(seen, given.name or ""),
            "dismiss": lambda: library.dismiss(seen, given.who or ()),
            "delete": lambda: library.delete(seen),
            "revert": lambda: library.revert(seen, given.to),
        }
        return vars(Version.of(changes[given.do]()))

    return Version(**await api.once(site, f"library {saved}", given.key, make))


@router.get("/library/{saved}/versions")
def versions_part(
    site: TheSite, saved: SavedId, most: Annotated[int, Query(ge=1, le=limits.SEED)] = 10
) -> HTMLResponse:
    library = site.fights.library
    latest, found = library.get(saved), library.versions(saved, most + 1)
    differences = [*(new.differences(old) for new, old in pairwise(found)), []]
    versions = list(zip(found, differences, strict=True))[:most]
    return page(
        "library/versions.html", saved=latest, versions=versions, most=most, earlier=found[most:]
    )


@router.get("/fights/{fight}/dialogs/library")
def library_dialog(site: TheSite, now: Now) -> HTMLResponse:
    library, scene = site.fights.library, now.scene
    return page(
        "library/dialog.html",
        **facing(now),
        library=library,
        systems=[scene.encounter.game.name],
        unsaved=library.unsaved(scene),
    )
