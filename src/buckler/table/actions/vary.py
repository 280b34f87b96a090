"""Making a fight harder or easier by one number: what `fit` tries, and then applies."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from buckler import limits
from buckler.core.fields import Name, between
from buckler.core.sheet import Sheet
from buckler.core.words import choose, keyword, plain
from buckler.errors import BadInput, IllegalMove, under
from buckler.table.actions.base import SceneAction, logged
from buckler.table.scene import Member, Scene, kind_and_number, numbered
from buckler.table.turns import Played

COUNT = "count"


class Dial(NamedTuple):
    """A number that all of a kind, or a whole side, can be given."""

    who: str
    field: str
    now: int
    """The greatest, where they differ."""

    @property
    def values(self) -> range:
        """Those worth trying, in steps if they are many. A sheet may refuse some."""
        if self.field == COUNT:
            most = max(12, 3 * self.now)
        else:
            most = max(8, 3 * self.now) if self.field != "attacks" else self.now + 3
        return range(int(self.field == COUNT), most + 1, -(-most // limits.FIT_VALUES))


def _groups(scene: Scene) -> dict[str, list[Member]]:
    """Each kind, such as Wolf for Wolf 1 and Wolf 2, and then each side. Not the players'."""
    kinds: dict[str, list[Member]] = {}
    sides: dict[str, list[Member]] = {}
    for member in scene.members:
        if member.who.side != scene.home_side and not member.status:
            kind = kind_and_number(member.name)[0]
            kind = next((known for known in kinds if keyword(known) == keyword(kind)), kind)
            kinds.setdefault(kind, []).append(member)
            sides.setdefault(member.who.side, []).append(member)
    return kinds | {side: them for side, them in sides.items() if side not in kinds}


def dials(scene: Scene) -> Iterator[Dial]:
    for who, members in _groups(scene).items():
        if len({kind_and_number(keyword(m.name).replace("_", " "))[0] for m in members}) == 1:
            if keyword(who) != keyword(kind_and_number(members[0].name)[0]):
                continue  # a side of one kind
            yield Dial(who, COUNT, len(members))
        sheets = [member.who.sheet for member in members]
        own = [name for name in type(sheets[0]).model_fields if name not in Sheet.model_fields]
        for field in (*own, "attacks"):
            values = [getattr(sheet, field) for sheet in sheets]
            if all(type(value) is int for value in values):
                yield Dial(who, field, max(values))


def dial(scene: Scene, who: str, field: str) -> Dial:
    known = list(dials(scene))
    with under("who"):
        who = choose(who, dict.fromkeys(each.who for each in known), "kind or side of foe")
    own = {each.field: each for each in known if each.who == who}
    with under("field"):
        return own[choose(field, own, "number to vary")]


def varied(scene: Scene, dial: Dial, value: int) -> Scene:
    members = _groups(scene)[dial.who]
    if dial.field != COUNT:
        sheets = (member.stored["sheet"] | {dial.field: value} for member in members)
        return scene.with_members(*map(Member.refitted, members, map(scene.fresh, sheets)))
    if not 1 <= value <= limits.COMBATANTS:
        raise BadInput(f"Give a count from 1 to {limits.COMBATANTS}.")
    last, known = members[-1], len(scene.members)
    for _ in range(value - len(members)):
        name = numbered(last.name, scene.names_taken())
        scene = scene.joined_by(last.who, last.id in scene.hidden, name=name)
        if mask := scene.masks.get(last.id):
            scene = scene.masking(scene.members[-1], numbered(mask.name, scene.names_taken()))
        scene = scene.with_members(replace(scene.members[-1], initiative=last.initiative))
    # Newcomers stand with their kind, since habits and `listed` go by the list.
    after, gone = scene.index(last) + 1, set(map(scene.index, members[value:]))
    order = (*range(after), *range(known, len(scene.members)), *range(after, known))
    return scene.keeping([n for n in order if n not in gone])


class Vary(SceneAction):
    """Before the start, set the count of a kind of foe, or a number on all their sheets."""

    do: Literal["vary"]
    who: Name = Field(description="A kind, such as Wolf for Wolf 1 and Wolf 2, or a side.")
    field: Name = COUNT
    value: Annotated[int, between(-limits.NUMBER, limits.HIT_POINTS)]

    def apply(self, scene: Scene, random: Random) -> Played:
        if scene.encounter.round:
            raise IllegalMove("The fight has begun. Add, edit or remove combatants instead.")
        found = dial(scene, self.who, self.field)
        with under("value"):
            scene = varied(scene, found, self.value)
        return logged(scene, f"{found.who}: {plain(found.field)} is now {self.value}")
