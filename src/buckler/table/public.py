"""The players' view. It is built from what they may know, so a page has nothing else to leak."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from pydantic import BaseModel

from buckler.core.sheet import OwnCondition
from buckler.table.log import Entry, Kind
from buckler.table.names import UNSEEN, Names
from buckler.table.scene import Member, Scene
from buckler.table.support import Condition, Glance, shown_own

_ENTRIES = 30


class Figure(BaseModel, frozen=True):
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


class News(BaseModel, frozen=True):
    kind: Kind
    text: str
    lines: tuple[Detail, ...]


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


def view(scene: Scene, newest_first: Iterable[Entry], held: Collection[int] = ()) -> View:
    """Nothing is shown until the fight starts, which leaves time to hide whoever lies in wait.

    A seat also knows those whom it has `held`, whatever their side, and even while they are hidden.
    """
    now, hidden = scene.encounter, scene.hidden.difference(held)
    if not now.round:
        return View(system=now.game.name, round=0)
    seen = [member for member in scene.in_order if member.id not in hidden]
    own = {member.id for member in seen if member.who.side in scene.party_sides}.union(held)
    hue = hues(scene, [member for member in scene.members if member.id not in hidden])
    current, names = _seeming_turn(scene, seen), Names(scene, hidden)
    figures = [
        Figure(
            name=names.of(member),
            side=names.told(member.who.side),
            hue=hue[member.who.side],
            current=member is current,
            status=member.status,
            glance=_glance(scene, member, member.id in own, names),
        )
        for member in seen
    ]
    known = now.winner in {None, *(member.who.side for member in seen if not member.status)}
    return View(
        system=now.game.name,
        round=now.round,
        verdict=names.told(scene.verdict) if known and scene.verdict else None,
        combatants=figures,
        log=list(islice(_news(scene, newest_first, hidden, own, names), _ENTRIES)),
    )


def _glance(scene: Scene, member: Member, own: bool, names: Names) -> Glance:
    glance = member.glance if own else Glance(None, (), (), member.glance.tags, member.glance.looks)
    ruled = (
        each._replace(by=names.of(scene[each.by])) if each.by else each
        for each in member.support.suffered(member.who)
    )
    open_ = (_own(scene, member, each, names) for each in member.own_conditions if not each.hidden)
    return glance._replace(tags=tuple(map(names.told, glance.tags)), conditions=(*ruled, *open_))


def _own(scene: Scene, bearer: Member, own: OwnCondition, names: Names) -> Condition:
    whose = names.of(scene[own.whose] if own.whose else bearer)
    # A hidden one's turn is due within the round, which is all that the players are told.
    timing = {"until": None, "rounds": own.rounds or 1} if whose == UNSEEN else {"whose": whose}
    words = {"name": names.told(own.name), "note": names.told(own.note)}
    return shown_own(own.model_copy(update=timing | words), whose, told=True)


def _seeming_turn(scene: Scene, seen: list[Member]) -> Member | None:
    """A gap in the turns would give a hidden combatant away, so the mark stays on a neighbor."""
    if not scene.current or scene.verdict:
        return None
    if scene.current in seen:
        return scene.current
    acted = [scene.members[n] for n in scene.encounter.acted]
    able = [member for member in seen if not member.status]
    return next((member for member in reversed(able) if member in acted), next(iter(able), None))


def _news(
    scene: Scene, entries: Iterable[Entry], hidden: frozenset[int], own: set[int], names: Names
) -> Iterator[News]:
    for entry in entries:
        if entry.told and hidden.isdisjoint(entry.who):
            lines = [
                Detail(text=names.told(line.text), rule=line.rule, dice=line.dice, faces=line.faces)
                for line in entry.lines
                if line.about and own.issuperset(line.about)
            ]
            yield News(kind=entry.kind, text=names.told(entry.told, entry.who), lines=tuple(lines))
