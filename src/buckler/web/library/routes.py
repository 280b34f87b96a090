"""The library's routes: saved parties and creatures, their rests, and their files."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Form, Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

import buckler
from buckler import limits
from buckler.core.fields import Keyword, Name
from buckler.errors import BadInput
from buckler.files.reading import read_file
from buckler.games import working_games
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
    """One version of a saved party or creature."""

    id: int = Field(description="Its number in the library, which every version shares.")
    revision: int = Field(description="The number of this version.")
    name: str = Field(description="Its name.")
    kind: str = Field(description="`party` or `creature`.")
    system: str = Field(description="Its game.")
    deleted: bool = Field(description="Whether it has been deleted.")
    why: str = Field(description="What made this version, in words.")
    at: str = Field(description="When it was made, in UTC.")
    combatants: list[dict[str, Any]] = Field(description="Its members, as in an encounter file.")
    restorable: list[str] = Field(description="What a rest has to restore.")
    remarks: list[str] = Field(
        default=[], description="On the first entry of an import: what it guessed or left out."
    )

    @classmethod
    def of(cls, saved: Saved) -> Self:
        if saved.system not in working_games():  # a plugin may be uninstalled or broken
            return cls.model_validate(vars(saved) | {"combatants": [], "restorable": []})
        read = {"combatants": saved.encounter.sheets(), "restorable": saved.restorable}
        return cls.model_validate(vars(saved) | read)


class Change(Asked):
    revision: Number = Field(
        description="The revision of the version that you chose the change from."
    )
    do: Annotated[Literal["rest", "rename", "dismiss", "delete", "revert"], Keyword] = Field(
        description="The change. `dismiss` takes members out of a party, and `revert` goes back "
        "to an earlier version."
    )
    who: Names | None = Field(
        default=None, description="Whom to rest or to dismiss. By default all of the living rest."
    )
    restore: Names | None = Field(
        default=None,
        description="What a rest restores, from the version's `restorable`. By default it is all "
        "but lost limbs.",
    )
    name: Name | None = Field(default=None, description="For `rename`: the new name.")
    to: Number | None = Field(
        default=None,
        description="For `revert`: the revision to go back to. By default it is the one before.",
    )
    key: Name | None = Field(default=None, description=_KEY)


@routes.get("")
def list_saved(
    site: TheSite,
    deleted: Annotated[bool, Query(description="True lists the deleted instead.")] = False,
) -> list[Version]:
    """The parties, and then the creatures."""
    return list(map(Version.of, site.fights.library.all(deleted=deleted)))


@routes.post("", status_code=201)
async def import_file(
    site: TheSite,
    file: api.Upload,
    system: api.RostersGame = None,
    name: Annotated[str | None, Form(description="The party's name. Default: the file's.")] = None,
    party: Annotated[str | None, Form(description="The side that becomes a party.")] = None,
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


@routes.get("/creatures.yaml", response_class=api.Yaml)
def download_creatures(
    site: TheSite, system: Annotated[str, Query(description="The game.")]
) -> Response:
    """All of one game's creatures, as an encounter file."""
    found = [s.encounter for s in site.fights.library.all(system) if s.kind == "creature"]
    if not found:
        raise BadInput("The library has no creatures of this game.", "system")
    everyone = tuple(who for each in found for who in each.combatants)
    file = buckler.dumps(replace(found[0], combatants=everyone, party_sides=()))
    return api.download("Creatures", file, "yaml", api.Yaml.media_type)


@routes.get("/{saved}")
def list_versions(site: TheSite, saved: SavedId) -> list[Version]:
    """The versions of one party or creature, newest first."""
    return list(map(Version.of, site.fights.library.versions(site.fights.library.get(saved).id)))


@routes.get("/{saved}/encounter.yaml", response_class=api.Yaml)
def download_saved(site: TheSite, saved: SavedId) -> Response:
    """One party or creature as an encounter file, which `--with` reads."""
    found = site.fights.library.get(saved)
    return api.download(found.name, buckler.dumps(found.encounter), "yaml", api.Yaml.media_type)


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
