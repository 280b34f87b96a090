"""The JSON API for fights. The page uses it too."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple, TypeVar, cast
from urllib.parse import quote

from fastapi import APIRouter, File, Form, Query, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

import buckler
from buckler.core.encounter import Encounter
from buckler.errors import BadInput, IllegalMove
from buckler.files.reading import read_file
from buckler.games import find_game
from buckler.table import limits
from buckler.table.actions.from_library import with_party
from buckler.table.errors import NotFound
from buckler.table.fights import Fights, Moment
from buckler.table.scene import Scene, new_fight
from buckler.web.api.shapes import (
    Acknowledgement,
    Carried,
    Fight,
    Key,
    LogItem,
    NewFight,
    Submission,
    Summary,
)
from buckler.web.shared.site import FightId, Now, Site, TheSite

router = APIRouter(tags=["fights"])
Upload = Annotated[UploadFile, File(description="An encounter file, or a roster.")]
RostersGame = Annotated[
    str | None, Form(description="A roster's game, if its columns don't show that.")
]
KeyInQuery = Annotated[Key, Query()]
T = TypeVar("T")


async def once(site: Site, what: str, key: str | None, change: Callable[[], T]) -> T:
    """Make a change that is on no fight's timeline, unless it was already made with this key."""
    answer = await run_in_threadpool(site.fights.store.once, key and f"{what}: {key}", change)
    site.live.announce()
    return answer


@router.get("/examples")
def list_examples() -> dict[str, str]:
    """Each bundled example's name and what it is about."""
    return buckler.examples()


@router.get("/fights")
def list_fights(site: TheSite) -> list[Summary]:
    """Every fight in the store, the latest to change first."""
    return [Summary(**summary) for summary in site.fights.store.summaries()]


class Source(NamedTuple):
    encounter: Encounter | None
    title: str | None = None
    remarks: Sequence[str] = ()


def _source(new: NewFight) -> Source:
    given = [source for source in (new.example, new.encounter, new.system) if source is not None]
    if len(given) > 1 or not (given or new.survivors or new.party):
        raise BadInput("Give one of example, encounter and system.")
    if new.survivors and new.party:
        raise BadInput("Give survivors or a party, not both.")
    if new.example:
        return Source(buckler.loads(buckler.example(new.example)), new_fight.title_for(new.example))
    if new.encounter is not None:
        remarks: list[str] = []
        if isinstance(new.encounter, str):
            encounter = buckler.loads(new.encounter, say=remarks.append, at_table=True)
        else:
            encounter = buckler.build(new.encounter, say=remarks.append, at_table=True)
        return Source(encounter, remarks=remarks)
    return Source(Encounter.build(find_game(new.system), []) if new.system else None)


def _create(fights: Fights, new: NewFight, source: Source) -> Fight:
    title = new.title or source.title
    title = title or new_fight.untitled({fight["title"] for fight in fights.store.summaries()})
    remarks, watch = list(source.remarks), None
    if new.survivors:
        head, old, *_ = fights.moment(new.survivors.fight)
        names, watch = new.survivors.who, head.watch
        carried = new_fight.survivors(old) if names is None else [old[n] for n in names]
        scene = new_fight.sequel(
            title, old, carried, source.encounter, remarks.append, example=bool(new.example)
        )
    elif new.party:
        saved = fights.library.get(new.party)
        scene = with_party(title, saved, source.encounter, remarks.append, bool(new.example))
        with suppress(NotFound):  # the players keep their link and their seats
            watch = fights.store.head(saved.fight or 0).watch
    else:
        assert source.encounter, "without survivors or a party there is always a source"
        scene = new_fight.from_encounter(title, source.encounter)
    return Fight.of(fights.moment(fights.create(scene, new.key, watch, remarks)))


async def _created(site: Site, new: NewFight, source: Source) -> Fight:
    fight = await run_in_threadpool(_create, site.fights, new, source)
    site.live.announce()
    return fight


@router.post("/fights", status_code=201)
async def create_fight(site: TheSite, new: NewFight) -> Fight:
    """Set up a new fight. The others stay as they are."""
    return await _created(site, new, await run_in_threadpool(_source, new))


@router.post("/uploads", status_code=201)
async def upload_fight(
    site: TheSite,
    file: Upload,
    system: RostersGame = None,
    title: Annotated[str | None, Form(description="By default, the file's name.")] = None,
    key: Annotated[str | None, Form(description="As for `POST /api/fights`.")] = None,
    survivors_of: Annotated[
        str | None, Form(description="The id of a fight to carry survivors in from.")
    ] = None,
    example: Annotated[str | None, Form(description="Refused: send a file or an example.")] = None,
    who: Annotated[list[str] | None, Form(description="Which survivors to carry in.")] = None,
) -> Fight:
    """Set up a new fight from an encounter file, or from a roster. Its log says how it was read."""
    if example:
        raise BadInput("Choose an example or a file, not both.", "example")
    carried = Carried.read({"fight": survivors_of, "who": who}) if survivors_of else None
    new = NewFight.read({"title": title, "key": key, "survivors": carried})
    name = file.filename or "upload"
    remarks: list[str] = []
    data = await file.read()
    encounter = await run_in_threadpool(read_file, data, name, system or None, say=remarks.append)
    return await _created(site, new, Source(encounter, new_fight.title_for(name), remarks))


@router.get("/fights/{fight}")
def read_fight(now: Now) -> Fight:
    """The fight as it stands."""
    return Fight.of(now)


@router.delete("/fights/{fight}", status_code=204)
async def delete_fight(site: TheSite, fight: FightId, key: KeyInQuery = None) -> None:
    """Delete a fight and its log, for good."""
    await once(site, f"delete fight {fight}", key, lambda: site.fights.store.delete(fight))


@router.post("/fights/{fight}/actions")
async def act(site: TheSite, fight: FightId, submission: Submission) -> Acknowledgement:
    """Apply one action. It is on disk before this answers, and sent twice it applies once."""

    def apply() -> Acknowledgement:
        entries, repeat = site.fights.act(
            fight, submission.revision, submission.action, submission.key
        )
        now = Fight.of(site.fights.moment(fight))
        return Acknowledgement(repeat=repeat, entries=entries, fight=now)

    acknowledgement = await run_in_threadpool(apply)
    site.live.announce()
    return acknowledgement


@router.get("/fights/{fight}/log")
def read_log(
    site: TheSite,
    now: Now,
    most: Annotated[
        int, Query(ge=1, le=limits.LOG_ACTIONS, description="How many actions to give.")
    ] = 100,
    before: Annotated[int | None, Query(ge=0, description="A `place`, to page back from.")] = None,
) -> list[LogItem]:
    """The actions that stand, newest first. Those undone are left out."""
    return [LogItem(**item._asdict()) for item in site.fights.log(now.head, most, before)]


@router.get("/fights/{fight}/events", response_class=EventSourceResponse)
async def follow_fight(site: TheSite, now: Now) -> AsyncIterator[int | None]:
    """Server-sent events: the fight's revision, now and as it changes; null once it is deleted."""
    fight = now.head.id
    async for revision in site.live.follow(fight, lambda: site.fights.store.head(fight).revision):
        yield cast(int | None, revision)


def peopled(now: Moment) -> Scene:
    if not now.scene.members:
        raise IllegalMove("There is nobody in this fight.")
    return now.scene


class Yaml(Response):
    media_type = "application/yaml"


class Csv(Response):
    media_type = "text/csv"


def download(title: str, content: bytes | str, ending: str, media_type: str) -> Response:
    name = quote(f"{title.replace('/', '-')}.{ending}", safe="")
    disposition = f"attachment; filename=\"encounter.{ending}\"; filename*=UTF-8''{name}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


@router.get("/fights/{fight}/encounter.yaml", response_class=Yaml)
def download_encounter(now: Now) -> Response:
    """The whole fight as it stands, in a file that the commands read."""
    return download(now.scene.title, buckler.dumps(peopled(now).as_file), "yaml", Yaml.media_type)


@router.get("/fights/{fight}/roster.csv", response_class=Csv)
def download_roster(now: Now) -> Response:
    """The whole fight as it stands, as a roster for a spreadsheet."""
    return download(
        now.scene.title, buckler.write_roster(peopled(now).as_file), "csv", Csv.media_type
    )
