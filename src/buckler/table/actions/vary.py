"""Making a fight harder or easier by one number: what `fit` tries, and then applies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from buckler import limits
from buckler.core.fields import Name, between
from buckler.core.sheet import Sheet
from buckler.core.words import choose, keyword
from buckler.errors import BadInput, IllegalMove, under
from buckler.table.actions.base import SceneAction
from buckler.table.log import Entry, Line
from buckler.table.play.turns import Played
from buckler.table.scene import Member, Scene
from buckler.table.scene.identity import next_of
from buckler.table.support import label

COUNT = "count"


class Dial(NamedTuple):
    """A number of all of a kind, or of a whole side. Where theirs differ, all move in step."""

    who: str
    field: str
    now: int
    """The greatest, where they differ."""
    least: int
    """The least of them. For a count, the fewest that leaves one of each sheet."""

    @property
    def values(self) -> range:
        """Those worth trying, in steps if they are many. A sheet may refuse some."""
        if self.field == COUNT:
            most = max(12, 3 * self.now)
        else:
            most = max(8, 3 * self.now) if self.field != "attacks" else self.now + 3
        return range(self.least * (self.field == COUNT), most + 1, -(-most // limits.FIT_VALUES))

    def __str__(self) -> str:
        if self.field != COUNT and self.least < self.now:
            spread = f"now {self.least} to {self.now}, and all move in step"
            return f"{self.who}: highest {label(self.field)} ({spread})"
        what = "how many" if self.field == COUNT else label(self.field)
        return f"{self.who}: {what} (now {self.now})"


def _groups(scene: Scene) -> dict[str, list[Member]]:
    """Each kind, such as Wolf for Wolf 1 and Wolf 2, and then each side. Only enemies."""
    kinds: dict[str, list[Member]] = {}
    sides: dict[str, list[Member]] = {}
    team_of = scene.encounter.team_of
    for member in scene.members:
        if team_of(member.who.side) not in (None, team_of(scene.home_side)) and not member.status:
            kind = next((k for k in kinds if keyword(k) == keyword(member.kind)), member.kind)
            kinds.setdefault(kind, []).append(member)
            sides.setdefault(member.who.side, []).append(member)
    return kinds | {side: them for side, them in sides.items() if side not in kinds}


def _alike(members: list[Member]) -> list[list[Member]]:
    """In sets that differ in nothing but their names, the largest set first."""
    sets: dict[str, list[Member]] = {}
    for member in members:
        own = (
            member.stored["sheet"] | {"name": ""},
            member.stored["state"],
            member.own_conditions,
            member.who.at,
        )
        sets.setdefault(repr(own), []).append(member)
    return sorted(sets.values(), key=len, reverse=True)


def dials(scene: Scene) -> Iterator[Dial]:
    for who, members in _groups(scene).items():
        if len({keyword(member.kind) for member in members}) == 1:
            if keyword(who) != keyword(members[0].kind):
                continue  # a side of one kind
            yield Dial(who, COUNT, len(members), len(_alike(members)))
        sheets = [member.who.sheet for member in members]
        own = [name for name in type(sheets[0]).model_fields if name not in Sheet.model_fields]
        for field in (*own, "attacks"):
            values = [getattr(sheet, field) for sheet in sheets]
            if all(type(value) is int for value in values):
                yield Dial(who, field, max(values), min(values))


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
        return scene.with_members(*(_stepped(scene, each, dial, value) for each in members))
    if not 1 <= value <= limits.COMBATANTS:
        raise BadInput(f"Give a count from 1 to {limits.COMBATANTS}.")
    sets, known = _alike(members), len(scene.members)
    if value < len(sets):
        names = " and ".join(alike[0].name for alike in sets)
        raise BadInput(f"{names} differ, so remove whichever you can spare yourself.")
    model = sets[0][-1]
    for _ in range(value - len(members)):
        name = next_of(model.kind, scene.names_taken())
        scene = scene.joined_by(model.who, model.id in scene.hidden, name=name)
        copy = replace(
            scene.members[-1],
            initiative=model.initiative,
            copy_of=model.kind,
            own_conditions=model.own_conditions,
        )
        scene = scene.with_members(copy).masking(copy, scene.masks.get(model.id))
    spare = [member for alike in sets for member in reversed(alike[1:])]
    gone = set(map(scene.index, spare[: max(0, len(members) - value)]))
    # Newcomers stand with their kind, since habits and `listed` go by the list.
    after = scene.index(members[-1]) + 1
    order = (*range(after), *range(known, len(scene.members)), *range(after, known))
    return scene.keeping([n for n in order if n not in gone])


def _stepped(scene: Scene, member: Member, dial: Dial, value: int) -> Member:
    """As far below `value` as it is below the greatest now, or as near that as a sheet allows."""
    own, sheet = getattr(member.who.sheet, dial.field), member.stored["sheet"]
    for lower in range(max(value - dial.now + own, min(own, 0)), value):
        with suppress(BadInput):
            return member.refitted(scene.fresh(sheet | {dial.field: lower}))
    return member.refitted(scene.fresh(sheet | {dial.field: value}))


def _changes(before: Scene, after: Scene, field: str) -> Iterator[str]:
    for old in before.members:
        if not (new := after.with_identity(old.identity)):
            yield f"{old.name} is removed"
        elif field != COUNT and old.who.sheet != new.who.sheet:
            was, now = (getattr(member.who.sheet, field) for member in (old, new))
            yield f"{old.name}: {was} to {now}"
    for new in (each for each in after.members if not before.with_identity(each.identity)):
        twin = next(alike[0] for alike in _alike(list(after.members)) if new in alike)
        yield f"{new.name} is added, like {twin.name}"


class Vary(SceneAction):
    """Before the start, set the count of a kind of foe, or move a number on all their sheets."""

    do: Literal["vary"]
    who: Name = Field(description="A kind, such as Wolf for Wolf 1 and Wolf 2, or a side.")
    field: Name = Field(
        default=COUNT, description="`count`, or a number on their sheets, such as `melee`."
    )
    value: Annotated[int, between(-limits.NUMBER, limits.HIT_POINTS)] = Field(
        description="The new value. Where their numbers differ it is for the highest, and the "
        "others move by the same step."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        if scene.encounter.round:
            raise IllegalMove("The fight has begun. Add, edit or remove combatants instead.")
        found = dial(scene, self.who, self.field)
        with under("value"):
            after = varied(scene, found, self.value)
        highest = "highest " * (found.field != COUNT and found.least < found.now)
        text = f"{found.who}: {highest}{label(found.field)} is now {self.value}"
        lines = [Line(text=line) for line in _changes(scene, after, found.field)]
        return Played(after, (Entry.of(text, lines=lines),))
