"""F1 at the table: rolling for the order, with real dice or the table's, alone or in groups."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from random import Random

from buckler.core import machine
from buckler.core.chance import Faces
from buckler.core.fight_rules import INITIATIVE, turn_order
from buckler.core.words import keyword
from buckler.errors import BadInput, under
from buckler.table.dice import Typed, throw
from buckler.table.log import Entry, Line
from buckler.table.scene import Member, Scene, kind_and_number
from buckler.table.turns import Played


def table_roll(random: Random) -> Faces:
    return throw(INITIATIVE.rolls[0], (), random).faces


def roll_initiative(member: Member, faces: Faces, typed: bool) -> tuple[Member, Line]:
    roll = INITIATIVE.rolls[0].fell(faces)
    total = INITIATIVE.read([roll.faces]) + member.who.sheet.initiative
    told = roll._replace(label=member.name, reads=f"initiative {total}")
    return replace(member, initiative=total), Line.of(told, member.id, typed)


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


def kind(member: Member) -> Hashable:
    """The same for Wolf, Wolf 2 and Wolf 3, if they are on one side."""
    return keyword(kind_and_number(member.name)[0]), member.who.side


def end_turn(played: Played, random: Random, faces: Mapping[str, Typed] | None = None) -> Played:
    played = played.then(machine.EndTurn())
    if machine.between_rounds(played.scene.encounter):
        return rolled_again(played, random, faces)
    if faces and any(faces.values()):
        raise BadInput("Initiative is rolled only as a round ends, under `each_round`.", "faces")
    return played


def rolled_again(
    played: Played, random: Random, faces: Mapping[str, Typed] | None = None
) -> Played:
    entry = Entry(text="Initiative is rolled again", told="Initiative is rolled again")
    scene, entries = roll_order(played.scene, entry, random, faces or {})
    return Played(scene, (*played.entries, *entries))


def roll_order(scene: Scene, entry: Entry, random: Random, faces: Mapping[str, Typed]) -> Played:
    """Begin a round in a new order. `entry` gets the rolls as its lines."""
    now = scene.encounter
    if now.rules.initiative == "listed" and any(faces.values()):
        raise BadInput("Nobody rolls initiative while the house rule is `listed`.", "faces")
    # A combatant's own dice outrank those given for its whole kind.
    named = sorted(faces, key=lambda name: -len(now.called(name)))
    typed = {
        n: name for name in named for n in now.called(name) or [now.index(name)] if faces[name]
    }
    shared = {kind(scene.members[n]): name for n, name in reversed(typed.items()) if scene.together}
    rolled: dict[Hashable, Faces] = {}
    members, lines = [replace(member, initiative=None) for member in scene.members], {}
    for n in machine.rollers(now):
        member = members[n] = scene.members[n]
        if member.initiative is not None and n not in typed and not now.round:
            text = f"{member.name}: initiative {member.initiative} (set beforehand)"
            lines[n] = Line(text=text, about=(member.id,))
        elif name := typed.get(n) or shared.get(kind(member)):
            with under("faces", name):
                members[n], lines[n] = roll_initiative(member, faces[name], True)
        else:
            group = kind(member) if scene.together else n
            rolled[group] = rolled.get(group) or table_roll(random)
            members[n], lines[n] = roll_initiative(member, rolled[group], False)
    totals = {n: members[n].initiative or 0 for n in lines}
    scene, entries = Played(scene.with_members(*members)).then(machine.Start(totals))
    rolls = tuple(lines[n] for n in scene.encounter.order if n in lines)
    return Played(scene, (entry.model_copy(update={"lines": rolls}), *entries))
