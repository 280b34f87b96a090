"""The players' view. It is built from what they may know, so a page has nothing else to leak."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pydantic import BaseModel

from buckler.table.games.kit import Glance
from buckler.table.log import Entry, Kind
from buckler.table.scene import Scene, Seat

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
    round: int
    verdict: str | None = None
    combatants: list[Figure] = []
    log: list[News] = []


def hues(scene: Scene, seats: Sequence[Seat]) -> dict[str, int]:
    """A color's number for each side among these. The players' is 0."""
    others = dict.fromkeys(s.who.side for s in seats if s.who.side not in scene.party_sides)
    return dict.fromkeys(scene.party_sides, 0) | {side: n % 4 + 1 for n, side in enumerate(others)}


def status(seat: Seat) -> str:
    return "fled" if seat.fled else "out" if seat.who.is_out else ""


def view(scene: Scene, newest_first: Iterable[Entry]) -> View:
    """Nothing is shown until the fight starts, which leaves time to hide whoever lies in wait."""
    if not scene.round:
        return View(round=0)
    seen = [seat for seat in scene.in_order if seat.id not in scene.hidden]
    own = {seat.id for seat in seen if seat.who.side in scene.party_sides}
    hue = hues(scene, [seat for seat in scene.seats if seat.id not in scene.hidden])
    current = _seeming_turn(scene, seen)
    figures = [
        Figure(
            name=seat.name,
            side=seat.who.side,
            hue=hue[seat.who.side],
            current=seat is current,
            status=status(seat),
            glance=scene.glance(seat) if seat.id in own else _from_outside(scene.glance(seat)),
        )
        for seat in seen
    ]
    known = scene.field.winner in {None, *(seat.who.side for seat in seen if not status(seat))}
    return View(
        round=scene.round,
        verdict=scene.verdict if known else None,
        combatants=figures,
        log=list(islice(_news(scene, own, newest_first), _ENTRIES)),
    )


def _from_outside(glance: Glance) -> Glance:
    return Glance(None, (), (), glance.tags, glance.looks)


def _seeming_turn(scene: Scene, seen: list[Seat]) -> Seat | None:
    """A gap in the turns would give a hidden combatant away, so the mark stays on a neighbor."""
    if scene.turn is None or scene.verdict:
        return None
    reached = set(scene.order[: scene.order.index(scene.turn) + 1])
    able = [seat for seat in seen if seat.id == scene.turn or not status(seat)]
    return next((seat for seat in reversed(able) if seat.id in reached), next(iter(able), None))


def _news(scene: Scene, own: set[int], entries: Iterable[Entry]) -> Iterator[News]:
    for entry in entries:
        if entry.told and scene.hidden.isdisjoint(entry.who):
            lines = [
                Detail(text=line.text, rule=line.rule, dice=line.dice, faces=line.faces)
                for line in entry.lines
                if line.about and own.issuperset(line.about)
            ]
            yield News(kind=entry.kind, text=entry.told, lines=lines)
