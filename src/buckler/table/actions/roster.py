"""Who is in the fight: adding, editing, hiding and removing."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import Name, Switch
from buckler.core.sheet import Sheet
from buckler.core.words import keyword
from buckler.errors import BadInput, under
from buckler.table import renames
from buckler.table.actions.base import SceneAction, logged, without_gaps
from buckler.table.combatants import changes, in_state, spelled_out, state_of
from buckler.table.dice import Typed
from buckler.table.initiative import placed, roll_initiative, table_roll
from buckler.table.log import Entry, Line
from buckler.table.scene import Member, Scene, kind_and_number, numbered
from buckler.table.turns import Played

SheetData = Annotated[
    dict[str, Any], Field(description="A combatant as an encounter file writes it.")
]


def read_sheet(scene: Scene, sheet: dict[str, Any]) -> Sheet:
    tidy = {field: without_gaps(v) if isinstance(v, list) else v for field, v in sheet.items()}
    return scene.encounter.game.sheet.read(tidy)


def described(scene: Scene, sheet: Sheet) -> tuple[Combatant, ...]:
    """Those whom one sheet describes."""
    try:
        return Encounter.build(scene.encounter.game, [sheet], scene.encounter.rules).combatants
    except BadInput as error:
        raise BadInput.of(p._replace(path=p.path[2:]) for p in error.problems) from None


def _newcomers_name(scene: Scene, sheet: Sheet) -> str:
    """Several are numbered, and so is one more of a kind that has numbers."""
    names = scene.names_taken()
    kin = any(n and keyword(kind) == keyword(sheet.name) for kind, n in map(kind_and_number, names))
    kin = kin or bool(sheet.creature and keyword(sheet.name) in map(keyword, names))
    return numbered(sheet.name, names) if sheet.count > 1 or kin else sheet.name


def edited(scene: Scene, member: Member, sheet: Sheet) -> tuple[Member, dict[str, str]]:
    """The member with this sheet, and the new names of its renamed weapons."""
    sheet, renamed = renames.follow(scene.support, member.who.sheet, sheet)
    written, *others = described(scene, sheet)
    if others:
        raise BadInput("This is one combatant. Add the others.", "count")
    was = member.name, member.who.side
    member = member.refitted(scene.named(spelled_out(sheet), but=member), renamed)
    if was != (member.name, member.who.side) and was not in member.former:
        member = replace(member, former=(*member.former, was))
    if "state" in sheet.model_fields_set:
        member = replace(member, who=in_state(member.who, state_of(written)), overflow={})
    if "own_conditions" in sheet.model_fields_set:
        member = replace(member, own_conditions=sheet.own_conditions)
    if "fled" in sheet.model_fields_set:
        member = replace(member, who=replace(member.who, fled=sheet.fled))
    return member, renamed


def _fallen(member: Member) -> str:
    return f", and is out: {member.support.why_out(member.who)}" if member.who.is_out else ""


def _newcomers_roll(scene: Scene) -> bool:
    return bool(scene.encounter.round) and scene.encounter.rules.initiative != "listed"


def welcomed(scene: Scene, known: int, random: Random, typed: tuple[int, ...] = ()) -> Played:
    """Log those listed after the first `known` and, in mid-fight, give them their places."""
    rolls, entries = _newcomers_roll(scene), []
    faces = typed or (table_roll(random) if rolls and scene.together else ())
    for member in scene.members[known:]:
        lines: tuple[Line, ...] = ()
        if rolls:
            with under("faces"):
                member, line = roll_initiative(member, faces or table_roll(random), bool(typed))
            scene, lines = placed(scene, member), (line,)
        told = f"{member.name} joins the fight"
        entries.append(Entry(text=told + _fallen(member), told=told, who=(member.id,), lines=lines))
    return Played(scene, tuple(entries))


class Add(SceneAction):
    """Add combatants. In mid-fight they get a place in the order, and the turn stays put."""

    do: Literal["add"]
    sheet: SheetData
    hidden: Switch = False
    faces: Typed = Field(default=(), description="Initiative from real dice, for them all.")

    def apply(self, scene: Scene, random: Random) -> Played:
        if self.faces and not _newcomers_roll(scene):
            raise BadInput("Newcomers roll initiative only in mid-fight, unless `listed`.", "faces")
        known = len(scene.members)
        with under("sheet"):
            for who in described(scene, read_sheet(scene, self.sheet)):
                scene = scene.joined_by(who, self.hidden, name=_newcomers_name(scene, who.sheet))
        return welcomed(scene, known, random, self.faces)


class Edit(SceneAction):
    """Replace a combatant's sheet. It keeps the damage taken, unless the sheet has a `state`."""

    do: Literal["edit"]
    who: Name
    sheet: SheetData

    def apply(self, scene: Scene, random: Random) -> Played:
        old = scene[self.who]
        with under("sheet"):
            sheet = read_sheet(scene, self.sheet)
            member, renamed = edited(scene, old, sheet)
        scene, about = scene.with_members(member), (member.id,)
        if mask := scene.masks.get(member.id):
            scene = scene.masking(member, mask.name)
        if "hidden" in sheet.model_fields_set:
            scene = scene.hiding(member, sheet.hidden)
        details = [f"{before} is now called {after}" for before, after in renamed.items()]
        lines = tuple(Line(text=text, about=about) for text in details)
        lines += changes(member.id, old.who, member.who)
        text = f"{old.name}’s sheet is changed" + f" to {member.name}" * (member.name != old.name)
        return Played(scene, (Entry(text=text + _fallen(member), who=about, lines=lines),))


class Hide(SceneAction):
    """Hide a combatant from the players, in their log too, or show it again."""

    do: Literal["hide"]
    who: Name
    hidden: Switch = True

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        does = "is hidden from the players" if self.hidden else "comes into view"
        scene = scene.hiding(member, self.hidden)
        return logged(scene, f"{member.name} {does}", member, public=not self.hidden)


class Mask(SceneAction):
    """Give a combatant another name for the players, in their log too."""

    do: Literal["mask"]
    who: Name
    as_: Name | None = Field(default=None, alias="as", description="Leave it out to unmask.")
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    def apply(self, scene: Scene, random: Random) -> Played:
        member, name = scene[self.who], self.as_
        if not name or name == member.name:
            return logged(scene.masking(member, None), f"{member.name} is unmasked", member)
        if keyword(name) in map(keyword, taken := scene.names_taken(but=member)):
            name = numbered(name, taken)
        return logged(
            scene.masking(member, name), f"The players see {member.name} as {name}", member
        )


class Remove(SceneAction):
    """Take a combatant off the table."""

    do: Literal["remove"]
    who: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        scene = scene.keeping([n for n, other in enumerate(scene.members) if other is not member])
        return logged(scene, f"{member.name} is removed", member, public=True)
