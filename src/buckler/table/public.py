"""The players' view. It is built from what they may know, so a page has nothing else to leak."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pydantic import BaseModel

from buckler.table.log import Entry, Kind
from buckler.table.scene import Member, Scene
from buckler.table.support import Glance

_ENTRIES = 30


class Figure(BaseModel):
    name: str
    side: str
    hue: int
    current: bool
    status: str
    glance: Glance
    """For a foe it has no gauges and no wounds."""


class Detail(BaseModel, frozen=True):
    text: str
    rule: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]


class News(BaseModel):
    kind: Kind
    text: str
    lines: list[Detail]


class View(BaseModel):
    system: str
    round: int
    verdict: str | None = None
    combatants: list[Figure] = []
    log: list[News] = []


def hues(scene: Scene, members: Sequence[Member]) -> dict[str, int]:
    """A color's number for each side among these. The players' is 0."""
    others = dict.fromkeys(s.who.side for s in members if s.who.side not in scene.party_sides)
    return dict.fromkeys(scene.party_sides, 0) | {side: n % 4 + 1 for n, side in enumerate(others)}


def view(scene: Scene, newest_first: Iterable[Entry]) -> View:
    """Nothing is shown until the fight starts, which leaves time to hide whoever lies in wait."""
    now = scene.encounter
    if not now.round:
        return View(system=now.game.name, round=0)
    seen = [member for member in scene.in_order if member.id not in scene.hidden]
    own = {member.id for member in seen if member.who.side in scene.party_sides}
    hue = hues(scene, [member for member in scene.members if member.id not in scene.hidden])
    current = _seeming_turn(scene, seen)
    figures = [
        Figure(
            name=member.name,
            side=member.who.side,
            hue=hue[member.who.side],
            current=member is current,
            status=member.status,
            glance=member.glance if member.id in own else _from_outside(member.glance),
        )
        for member in seen
    ]
    known = now.winner in {None, *(member.who.side for member in seen if not member.status)}
    return View(
        system=now.game.name,
        round=now.round,
        verdict=scene.verdict if known else None,
        combatants=figures,
        log=list(islice(_news(scene, own, newest_first), _ENTRIES)),
    )


def _from_outside(glance: Glance) -> Glance:
    return Glance(None, (), (), glance.tags, glance.looks)


def _seeming_turn(scene: Scene, seen: list[Member]) -> Member | None:
    """A gap in the turns would give a hidden combatant away, so the mark stays on a neighbor."""
    if not scene.current or scene.verdict:
        return None
    if scene.current in seen:
        return scene.current
    acted = [scene.members[n] for n in scene.encounter.acted]
    able = [member for member in seen if not member.status]
    return next((member for member in reversed(able) if member in acted), next(iter(able), None))


def _news(scene: Scene, own: set[int], entries: Iterable[Entry]) -> Iterator[News]:
    for entry in entries:
        if entry.told and scene.hidden.isdisjoint(entry.who):
            lines = [
                Detail(text=line.text, rule=line.rule, dice=line.dice, faces=line.faces)
                for line in entry.lines
                if line.about and own.issuperset(line.about)
            ]
            yield News(kind=entry.kind, text=entry.told, lines=lines)
