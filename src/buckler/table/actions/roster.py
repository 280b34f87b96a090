"""Who is in the fight: adding, editing and removing."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import Name, Switch
from buckler.core.sheet import Mask as Masked
from buckler.core.sheet import Sheet
from buckler.core.words import keyword, quote
from buckler.errors import BadInput, under
from buckler.table.actions.base import SceneAction, without_gaps
from buckler.table.combatants import changes, in_state, spelled_out, state_of
from buckler.table.log import Entry, Line
from buckler.table.play.dice import Typed
from buckler.table.play.initiative import newcomers_rolls, placed
from buckler.table.play.turns import Played
from buckler.table.players import secret_names
from buckler.table.scene import Member, Scene, weapons
from buckler.table.scene.identity import next_of, number_in, with_number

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


def _newcomers(scene: Scene, sheet: Sheet) -> tuple[str, list[str]]:
    """Their kind and their names. Several are numbered, and so is one more of a numbered kind."""
    numbered, taken = [m.kind for m in scene.members if m.kind != m.name], scene.names_taken()
    kinds = [sheet.copy_of or sheet.name, *numbered * (sheet.count > 1)]
    kind = next((kind for kind in kinds if number_in(sheet.name, kind)), sheet.name)
    least, copied = number_in(sheet.name, kind), sheet.creature or sheet.copy_of
    kin = keyword(sheet.name) in map(keyword, [*numbered, *(taken if copied else ())])
    if sheet.count == 1 and not kin:
        return kind, [sheet.name]
    first = max(least, number_in(next_of(kind, taken), kind))
    return kind, [with_number(kind, first + n) for n in range(sheet.count)]


def _place(scene: Scene, sheet: Sheet) -> str | None:
    with under("at"):
        return sheet.at and scene.encounter.place_named(sheet.at)


def edited(
    scene: Scene, member: Member, sheet: Sheet, claims: weapons.Claims
) -> tuple[Member, weapons.Changes]:
    """The member with this sheet, and what has become of its weapons."""
    sheet, arms = weapons.follow(member, sheet, claims)
    written, *others = described(scene, sheet)
    if others:
        raise BadInput("This is one combatant. Add the others.", "count")
    masks = (scene.goes_by(other) for other in scene.members if other.id in scene.masks)
    if sheet.name != member.name and keyword(sheet.name) in map(keyword, masks):
        raise BadInput(f"Somebody is already called {quote(sheet.name)}, as a mask.", "name")
    fresh = scene.named(spelled_out(sheet) | {"at": _place(scene, sheet) or member.who.at}, member)
    member = weapons.rearmed(member, fresh, arms, claims)
    if "state" in sheet.model_fields_set:
        member = replace(member, who=in_state(member.who, state_of(written)), overflow={})
    if "own_conditions" in sheet.model_fields_set:
        member = replace(member, own_conditions=sheet.own_conditions)
    if "initiative_total" in sheet.model_fields_set:
        member = replace(member, initiative=sheet.initiative_total)
    if "fled" in sheet.model_fields_set:
        member = replace(member, who=replace(member.who, fled=sheet.fled))
    return member, arms


def _fallen(member: Member) -> str:
    return f", and is out: {member.support.why_out(member.who)}" if member.who.is_out else ""


def _newcomers_roll(scene: Scene) -> bool:
    return bool(scene.encounter.round) and scene.encounter.rules.initiative != "listed"


def welcomed(scene: Scene, known: int, random: Random, typed: tuple[int, ...] = ()) -> Played:
    """Log those listed after the first `known` and, in mid-fight, give them their places."""
    rolls = newcomers_rolls(scene, known, random, typed) if _newcomers_roll(scene) else []
    entries = []
    for n, member in enumerate(scene.members[known:]):
        lines: tuple[Line, ...] = ()
        if rolls:
            member, line = rolls[n]
            scene, lines = placed(scene, member), (line,)
        joins = member, " joins the fight" + (f" at {member.who.at}" if member.who.at else "")
        entries.append(Entry.of(*joins, _fallen(member), told=joins, lines=lines))
    return Played(scene, tuple(entries))


class Add(SceneAction):
    """Add combatants. In mid-fight they get a place in the order, and the turn stays put."""

    do: Literal["add"]
    sheet: SheetData
    hidden: Switch = Field(
        default=False, description="Whether the newcomers are hidden from the players."
    )
    faces: Typed = Field(default=(), description="Initiative from real dice, for them all.")

    def apply(self, scene: Scene, random: Random) -> Played:
        if self.faces and not _newcomers_roll(scene):
            raise BadInput(
                "Newcomers roll initiative only in mid-fight, and not while turns go as listed.",
                "faces",
            )
        known = len(scene.members)
        with under("sheet"):
            sheet = read_sheet(scene, self.sheet)
            kind, names = _newcomers(scene, sheet)
            at = _place(scene, sheet) or scene.place_for(sheet.side, kind)
            for who, name in zip(described(scene, sheet), names, strict=True):
                scene = scene.joined_by(replace(who, at=at), self.hidden, name=name)
                scene = scene.with_members(replace(scene.members[-1], copy_of=kind))
        scene, lines = _secrets_kept(scene, scene.members[known:])
        scene, (first, *rest) = welcomed(scene, known, random, self.faces)
        return Played(scene, (first.model_copy(update={"lines": (*first.lines, *lines)}), *rest))


def _secrets_kept(scene: Scene, members: Sequence[Member]) -> tuple[Scene, tuple[Line, ...]]:
    """A sheet may bring conditions whose words would give away its own mask, or somebody else."""
    read = [
        member
        for member in members
        if member.own_conditions and (member.id in scene.masks or member.id not in scene.hidden)
    ]
    return secret_names.hushed(scene, read, secret_names.secret_names(scene) if read else ())


class Edit(SceneAction):
    """Replace a combatant's sheet. It keeps the damage taken, unless the sheet has a `state`."""

    do: Literal["edit"]
    who: Name = Field(description="The combatant.")
    sheet: SheetData = Field(
        description="Its whole new sheet, as in a file. To rename a weapon, give it `was`, with "
        "its old name. With `was` null it is a new weapon, and without `was` it is "
        "the weapon of its name."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        old = scene[self.who]
        with under("sheet"):
            written, claims = weapons.without_claims(self.sheet)
            sheet = read_sheet(scene, written)
            member, arms = edited(scene, old, sheet, claims)
        scene, about = scene.with_members(member), (member.id,)
        if mask := scene.masks.get(member.id):
            scene = scene.masking(member, _following(mask, arms.renamed))
        if "mask" in sheet.model_fields_set:
            scene = scene.masking(member, sheet.mask)
        if "hidden" in sheet.model_fields_set:
            scene = scene.hiding(member, sheet.hidden)
        lines = tuple(Line(text=text, about=about) for text in arms.told())
        if "mask" in sheet.model_fields_set or member.own_conditions != old.own_conditions:
            scene, hushed = _secrets_kept(scene, [member])
            lines += hushed
        lines += changes(member.id, old.who, member.who)
        text = f"{old.name}’s sheet is changed" + f" to {member.name}" * (member.name != old.name)
        return Played(scene, (Entry(text=text + _fallen(member), who=about, lines=lines),))


def _following(mask: Masked, renamed: dict[str, str]) -> Masked:
    """A renamed weapon keeps its public name. The log still needs it under the old one."""
    public = {keyword(real): name for real, name in mask.weapons.items()}
    kept = {new: public[keyword(old)] for old, new in renamed.items() if keyword(old) in public}
    return mask.model_copy(update={"weapons": mask.weapons | kept})


class Remove(SceneAction):
    """Take a combatant off the table."""

    do: Literal["remove"]
    who: Name = Field(description="The combatant.")

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        scene = scene.keeping([n for n, other in enumerate(scene.members) if other is not member])
        return Played(scene, (Entry.of(member, " is removed", told=True),))
