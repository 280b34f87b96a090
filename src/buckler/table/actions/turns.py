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
from buckler.table.log import Entry
from buckler.table.play.dice import Typed
from buckler.table.play.initiative import (
    end_turn,
    groups_in,
    has_initiative,
    placed,
    roll_order,
    sharing,
)
from buckler.table.play.turns import Played
from buckler.table.scene import Scene


class MayBeginRound(SceneAction):
    """An action that rolls initiative, if it begins a round for which that is due."""

    faces: dict[str, Typed] = Field(
        default_factory=dict,
        description="Real dice for initiative, by the name of a combatant or a kind, if a round "
        "begins that needs them.",
    )
    together: Switch | None = Field(
        default=None,
        description="Whether all of a kind share one roll for initiative, from now on.",
    )

    def grouped(self, scene: Scene) -> Scene:
        return scene if self.together is None else replace(scene, together=self.together)


class Start(MayBeginRound):
    """Settle the turn order and begin round 1."""

    do: Literal["start"]

    def apply(self, scene: Scene, random: Random) -> Played:
        if scene.encounter.round:
            raise IllegalMove("The fight has already started.")
        begins = Entry.of("The fight begins", told=True)
        return roll_order(self.grouped(scene), begins, random, self.faces)


class Next(MayBeginRound):
    """End this turn and begin the next."""

    do: Literal["next"]

    def apply(self, scene: Scene, random: Random) -> Played:
        return end_turn(Played(self.grouped(scene)), random, self.faces)


class Delay(SceneAction):
    """Put off the rest of this turn until after another's."""

    do: Literal["delay"]
    after: Name | None = Field(
        default=None, description="Whose turn to wait for. By default it is the next one's."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        who, after = scene.current, scene[self.after] if self.after else None
        text = f"{who and who.name} delays" + (f" until after {after.name}" if after else "")
        return logged(scene, text, who).then(machine.Delay(scene.index(after) if after else None))


class GiveTurn(SceneAction):
    """End this turn and begin this combatant's. Those passed over still have theirs."""

    do: Literal["give_turn"]
    who: Name = Field(description="Who takes the turn.")

    def apply(self, scene: Scene, random: Random) -> Played:
        return Played(scene).then(machine.EndTurn(scene.index(scene[self.who])))


class Move(SceneAction):
    """Move a combatant in the turn order. Nobody gains or loses a turn by it."""

    do: Literal["move"]
    who: Name = Field(description="Who is moved.")
    place: Annotated[int, between(1, limits.COMBATANTS)] = Field(
        description="Its new place in the order, where 1 is first."
    )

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
    who: Group = Field(description="Whose initiative is set.")
    total: Annotated[int, between(-2 * limits.NUMBER, 2 * limits.NUMBER)] = Field(
        description="The total, with the bonus."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        named = {m.id: replace(m, initiative=self.total) for m in members_of(scene, self.who)}
        groups = groups_in(scene)
        leaders = {groups[member.id]: member for member in reversed(named.values())}
        # Before the start, the rest of a kind get theirs when initiative is rolled.
        kin = (
            sharing(member, leaders[group])
            for member in (scene.in_order if scene.encounter.round else ())
            if member.id not in named and (group := groups[member.id]) in leaders
        )
        entries: list[Entry] = []
        for member in (*named.values(), *kin):
            if member.id in named and not has_initiative(scene, scene[member.identity]):
                raise BadInput(f"{member.name} rolls no initiative. Move it instead.")
            scene = placed(scene, member) if scene.encounter.round else scene.with_members(member)
            entries.append(Entry.of(member, f"’s initiative is set to {member.initiative}"))
        return Played(scene, tuple(entries))
