"""Starting the fight, and moving through its turns."""

from dataclasses import replace
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from buckler import limits
from buckler.core import machine
from buckler.core.fields import Name, Switch, between
from buckler.errors import BadInput, IllegalMove
from buckler.table.actions.base import Group, SceneAction, logged, members_of
from buckler.table.dice import Typed
from buckler.table.initiative import end_turn, has_initiative, placed, roll_order
from buckler.table.log import Entry
from buckler.table.scene import Scene
from buckler.table.turns import Played


class Start(SceneAction):
    """Settle the turn order and begin round 1."""

    do: Literal["start"]
    faces: dict[str, Typed] = Field(
        default_factory=dict, description="Initiative from real dice, by name or for a kind."
    )
    together: Switch | None = Field(default=None, description="One roll for all of a kind.")

    def apply(self, scene: Scene, random: Random) -> Played:
        if scene.encounter.round:
            raise IllegalMove("The fight has already started.")
        scene = scene if self.together is None else replace(scene, together=self.together)
        begins = Entry(text="The fight begins", told="The fight begins")
        return roll_order(scene, begins, random, self.faces)


class Next(SceneAction):
    """End this turn and begin the next."""

    do: Literal["next"]
    faces: dict[str, Typed] = Field(
        default_factory=dict, description="As for `start`, where a new round's initiative is due."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        return end_turn(Played(scene), random, self.faces)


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
    """Set the initiative of one or several, and move them. Before the start, they won't roll."""

    do: Literal["initiative"]
    who: Group
    total: Annotated[int, between(-2 * limits.NUMBER, 2 * limits.NUMBER)]

    def apply(self, scene: Scene, random: Random) -> Played:
        entries: list[Entry] = []
        for member in members_of(scene, self.who):
            if not has_initiative(scene, member):
                raise BadInput(f"{member.name} rolls no initiative. Move it instead.")
            member = replace(member, initiative=self.total)
            scene = placed(scene, member) if scene.encounter.round else scene.with_members(member)
            text = f"{member.name}’s initiative is set to {self.total}"
            entries.append(Entry(text=text, who=(member.id,)))
        return Played(scene, tuple(entries))
