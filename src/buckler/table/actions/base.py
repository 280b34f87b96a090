"""What all actions share."""

from abc import abstractmethod
from random import Random
from typing import Annotated, NamedTuple

from pydantic import Field

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.fields import Listed, Model, Name, split
from buckler.core.terms import Steps
from buckler.errors import BadInput
from buckler.table.combatants import changes
from buckler.table.log import Entry, Line, Part, spelled
from buckler.table.play.turns import Played
from buckler.table.scene import Member, Scene


class Action(Model):
    do: str


class SceneAction(Action):
    """An action that makes a new scene, which is all of them but undo and redo."""

    @abstractmethod
    def apply(self, scene: Scene, random: Random) -> Played: ...


class Edited(NamedTuple):
    who: Combatant
    text: str
    steps: Steps = ()
    does: tuple[Part, ...] = ()
    """What the players read after its name, if they are told."""


class CombatantEdit(SceneAction):
    """A change to one combatant and nothing else."""

    who: Name = Field(description="The combatant.")

    @abstractmethod
    def edit(self, scene: Scene, who: Combatant) -> Edited: ...

    def apply(self, scene: Scene, random: Random) -> Played:
        member = scene[self.who]
        return changed(Played(scene), member, self.edit(scene, member.who))


def changed(played: Played, member: Member, done: Edited) -> Played:
    scene, about = played.scene, (member.id,)
    steps = tuple(Line(text=step.text, rule=step.rule, about=about) for step in done.steps)
    lines = steps or changes(member.id, member.who, done.who)
    entry = Entry.of(done.text, told=done.does and (member, " ", *done.does), lines=lines)
    entry = entry.model_copy(update={"who": entry.who or about})
    return Played(scene.at(scene.encounter.with_combatants(done.who)), (*played.entries, entry))


def seen(who: Combatant, *does: Part) -> Edited:
    """An edit that the players are told of."""
    return Edited(who, f"{who.name} {spelled(does)}", does=does)


def logged(scene: Scene, text: str, member: Member | None = None) -> Played:
    """With an entry that is for the game master alone."""
    return Played(scene, (Entry(text=text, who=(member.id,) if member else ()),))


def without_gaps(value: object) -> list[object]:
    """A form sends a list with gaps where its rows were left empty."""
    return [entry for entry in split(value) if entry is not None]


def _names(value: object) -> list[object]:
    """Text is one name, even with a comma in it."""
    if names := without_gaps(value) if isinstance(value, list | tuple) else [value]:
        return names
    raise BadInput("Name at least one combatant.")


Group = Annotated[tuple[Name, ...], Listed(limits.COMBATANTS, _names)]


def members_of(scene: Scene, group: Group) -> list[Member]:
    return list(dict.fromkeys(scene[name] for name in group))
