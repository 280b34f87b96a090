"""Starting the fight, and moving through its turns."""

from dataclasses import replace
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from buckler import limits
from buckler.core import machine
from buckler.core.fields import Name, between
from buckler.core.fight_rules import INITIATIVE, turn_order
from buckler.errors import BadInput, under
from buckler.table.actions.base import SceneAction, logged
from buckler.table.dice import Typed, throw
from buckler.table.log import Entry, Line
from buckler.table.scene import Member, Scene
from buckler.table.turns import Played


def roll_initiative(member: Member, typed: Typed, random: Random) -> tuple[Member, Line]:
    roll = throw(INITIATIVE.rolls[0], typed, random)
    total = INITIATIVE.read([roll.faces]) + member.who.sheet.initiative
    told = roll._replace(label=member.name, reads=f"initiative {total}")
    return replace(member, initiative=total), Line.of(told, member.id, bool(typed))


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
    return scene.encounter.rules.initiative == "rolled" or member.initiative is not None


class Start(SceneAction):
    """Settle the turn order and begin round 1."""

    do: Literal["start"]
    faces: dict[str, Typed] = Field(
        default_factory=dict, description="Initiative from real dice, by name."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        typed = {scene.encounter.index(name): faces for name, faces in self.faces.items()}
        if scene.encounter.rules.initiative == "listed" and any(typed.values()):
            raise BadInput("Nobody rolls initiative while the house rule is `listed`.", "faces")
        asked = machine.decision(scene.encounter)
        members, lines = [replace(member, initiative=None) for member in scene.members], {}
        for n in asked.who if isinstance(asked, machine.RollInitiative) else ():
            member = members[n] = scene.members[n]
            if member.initiative is None or typed.get(n):
                with under("faces", member.name):
                    members[n], lines[n] = roll_initiative(member, typed.get(n, ()), random)
            else:
                text = f"{member.name}: initiative {member.initiative} (set beforehand)"
                lines[n] = Line(text=text, about=(member.id,))
        totals = {n: members[n].initiative or 0 for n in lines}
        scene, entries = Played(scene.with_members(*members)).then(machine.Start(totals))
        rolls = tuple(lines[n] for n in scene.encounter.order if n in lines)
        entry = Entry(text="The fight begins", told="The fight begins", lines=rolls)
        return Played(scene, (entry, *entries))


class Next(SceneAction):
    """End this turn and begin the next."""

    do: Literal["next"]

    def apply(self, scene: Scene, random: Random) -> Played:
        return Played(scene).then(machine.EndTurn())


class Delay(SceneAction):
    """Put off the rest of this turn, and take a place in the order just after another's."""

    do: Literal["delay"]
    after: Name | None = Field(default=None, description="Default: whoever is next.")

    def apply(self, scene: Scene, random: Random) -> Played:
        after, who = scene.encounter.index(self.after) if self.after else None, scene.current
        return logged(scene, f"{who and who.name} delays", who).then(machine.Delay(after))


class GiveTurn(SceneAction):
    """End this turn and begin this combatant's. Those passed over still have theirs."""

    do: Literal["give_turn"]
    who: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        return Played(scene).then(machine.EndTurn(scene.encounter.index(self.who)))


class Move(SceneAction):
    """Move a combatant in the turn order. Nobody gains or loses a turn by it."""

    do: Literal["move"]
    who: Name
    place: Annotated[int, between(1, limits.COMBATANTS)] = Field(description="1 is first.")

    def apply(self, scene: Scene, random: Random) -> Played:
        now, member, everyone = scene.encounter, scene[self.who], range(len(scene.members))
        place = min(self.place, len(everyone))
        moved = replace(now, order=now.order or tuple(everyone)).moved(
            scene.index(member), place - 1
        )
        scene = scene.at(moved) if now.round else scene.keeping(moved.order)
        return logged(scene, f"{member.name} moves to place {place}", member)


class Initiative(SceneAction):
    """Set a combatant's initiative, and move it to its place. Before the start, it won't roll."""

    do: Literal["initiative"]
    who: Name
    total: Annotated[int, between(-2 * limits.NUMBER, 2 * limits.NUMBER)]

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        if not has_initiative(scene, member):
            raise BadInput(f"{member.name} rolls no initiative. Move it instead.")
        member = replace(member, initiative=self.total)
        scene = placed(scene, member) if scene.encounter.round else scene.with_members(member)
        return logged(scene, f"{member.name}’s initiative is set to {self.total}", member)
