"""F1 at the table: rolling for the order, with real dice or the table's, alone or in groups."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from buckler.core import machine
from buckler.core.chance import Faces
from buckler.core.fight_rules import INITIATIVE, turn_order
from buckler.core.initiative import sources
from buckler.core.words import keyword
from buckler.errors import BadInput, under
from buckler.table.log import Entry, Line
from buckler.table.play.dice import Typed, throw
from buckler.table.play.turns import Played
from buckler.table.scene import Member, Scene

Rolled = tuple[Member, Line]


def _rolled(member: Member, faces: Faces, typed: bool) -> Rolled:
    roll = INITIATIVE.rolls[0].fell(faces)
    total = INITIATIVE.read([roll.faces]) + member.who.sheet.initiative
    line = Line.of(roll._replace(reads=f"initiative {total}"), member.id, typed, label=member)
    return replace(member, initiative=total), line


def sharing(member: Member, kin: Member) -> Member:
    """With the roll that one of its kind has, and its own bonus."""
    roll = (kin.initiative or 0) - kin.who.sheet.initiative
    return replace(member, initiative=roll + member.who.sheet.initiative)


def groups_in(scene: Scene) -> dict[int, int]:
    """By each one's id, a number that is the same for all who share a roll."""
    made_of = sources(scene.as_file, opening=False)
    return {
        member.id: n if source.roller is None else source.roller
        for n, (member, source) in enumerate(zip(scene.members, made_of, strict=True))
    }


class _Rolls:
    """Gives each its group's roll: that of one who is `settled` already, or else the table's."""

    def __init__(self, scene: Scene, random: Random, settled: Sequence[Member] = ()) -> None:
        self._groups, self._random = groups_in(scene), random
        known = (member for member in reversed(settled) if member.initiative is not None)
        self._settled = {self._groups[member.id]: member for member in known}
        self._faces: dict[int, Faces] = {}

    def __call__(self, member: Member) -> Rolled:
        group = self._groups[member.id]
        if kin := self._settled.get(group):
            member = sharing(member, kin)
            return member, Line.naming(member, f": initiative {member.initiative} (with its kind)")
        if group not in self._faces:
            self._faces[group] = throw(INITIATIVE.rolls[0], (), self._random).faces
        return _rolled(member, self._faces[group], False)


def _beforehand(member: Member) -> Rolled:
    return member, Line.naming(member, f": initiative {member.initiative} (set beforehand)")


def newcomers_rolls(scene: Scene, known: int, random: Random, typed: Faces) -> list[Rolled]:
    """Initiative for those listed after the first `known`. Real dice are for them all."""
    roll, newcomers = _Rolls(scene, random, scene.members), scene.members[known:]
    if typed:
        with under("faces"):
            return [_rolled(member, typed, True) for member in newcomers]
    return [roll(each) if each.initiative is None else _beforehand(each) for each in newcomers]


def placed(scene: Scene, member: Member) -> Scene:
    """The scene with `member` just ahead of the first whom its initiative beats."""
    others = [other.initiative for other in scene.in_order if other.id != member.id]
    ours = member.initiative or 0
    beaten = (
        n for n, other in enumerate(others) if other is not None and turn_order([other, ours])[0]
    )
    scene = scene.with_members(member)
    return scene.at(scene.encounter.moved(scene.index(member), next(beaten, len(others))))


def has_initiative(scene: Scene, member: Member) -> bool:
    return scene.encounter.rules.initiative != "listed" or member.initiative is not None


def end_turn(played: Played, random: Random, faces: Mapping[str, Typed] | None = None) -> Played:
    played = played.then(machine.EndTurn())
    if machine.between_rounds(played.scene.encounter):
        return rolled_again(played, random, faces)
    if faces and any(faces.values()):
        raise BadInput("Initiative is rolled only as a round ends, if it is each round.", "faces")
    return played


def rolled_again(
    played: Played, random: Random, faces: Mapping[str, Typed] | None = None
) -> Played:
    entry = Entry.of("Initiative is rolled again", told=True)
    scene, entries = roll_order(played.scene, entry, random, faces or {})
    return Played(scene, (*played.entries, *entries))


def _typed_for(scene: Scene, faces: Mapping[str, Typed]) -> dict[int, str]:
    """By id, the name under which each has real dice. Its own outrank those for its kind."""
    for_kinds, own = dict[int, str](), dict[int, str]()
    for name in (name for name in faces if faces[name]):
        named = any(keyword(member.name) == keyword(name) for member in scene.members)
        kin = [member for member in scene.members if keyword(member.kind) == keyword(name)]
        meant = kin if kin and not named else [scene[name]]
        if all(member.who.fled for member in meant):
            raise BadInput(f"{meant[0].name} has fled, and rolls no initiative.", "faces", name)
        (for_kinds if meant is kin else own).update({member.id: name for member in meant})
    return for_kinds | own


def roll_order(scene: Scene, entry: Entry, random: Random, faces: Mapping[str, Typed]) -> Played:
    """Begin a round in a new order. `entry` gets the rolls as its lines."""
    now = scene.encounter
    if now.rules.initiative == "listed" and any(faces.values()):
        raise BadInput("By the house rules nobody rolls initiative: turns go as listed.", "faces")
    typed, rollers = _typed_for(scene, faces), [scene.members[n] for n in machine.rollers(now)]
    groups = groups_in(scene)
    shared = {groups[m.id]: typed[m.id] for m in reversed(rollers) if m.id in typed}
    preset = [
        m for m in rollers if m.initiative is not None and m.id not in typed and not now.round
    ]
    roll = _Rolls(scene, random, preset)
    members, lines = [replace(member, initiative=None) for member in scene.members], {}
    for n, member in zip(machine.rollers(now), rollers, strict=True):
        if member in preset:
            members[n], lines[n] = _beforehand(member)
        elif name := typed.get(member.id) or shared.get(groups[member.id]):
            with under("faces", name):
                members[n], lines[n] = _rolled(member, faces[name], True)
        else:
            members[n], lines[n] = roll(member)
    totals = {n: members[n].initiative or 0 for n in lines}
    scene, entries = Played(scene.with_members(*members)).then(machine.Start(totals))
    rolls = tuple(lines[n] for n in scene.encounter.order if n in lines)
    return Played(scene, (entry.model_copy(update={"lines": rolls}), *entries))
