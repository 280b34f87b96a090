"""The fight itself: notes, house rules, its title, and going back."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Listed, Name, Note, Switch, keyed
from buckler.core.words import choose, plain, shown
from buckler.errors import BadInput, under
from buckler.table.actions.base import Action, SceneAction, logged, without_gaps
from buckler.table.log import Entry, Line
from buckler.table.scene import Scene
from buckler.table.turns import Played


class AddNote(SceneAction):
    """Put a note in the log."""

    do: Literal["note"]
    text: Note
    public: Switch = Field(default=False, description="Whether the players see it.")

    def apply(self, scene: Scene, random: Random) -> Played:
        if not self.text:
            raise BadInput("A note can't be empty.", "text")
        told = self.text if self.public else None
        return Played(scene, (Entry(kind="note", text=self.text, told=told),))


class SetRules(SceneAction):
    """Change some house rules from here on. What has happened stays as it was."""

    do: Literal["rules"]
    rules: dict[str, Any]

    def apply(self, scene: Scene, random: Random) -> Played:
        was = scene.encounter.rules
        with under("rules"):
            rules = was.read(
                was.written() | keyed(self.rules, type(was).model_fields, "house rule")
            )
        scene = scene.at(replace(scene.encounter, rules=rules))
        members = (each.refitted(scene.fresh(each.stored["sheet"])) for each in scene.members)
        lines = tuple(
            Line(text=f"{plain(new.name)}: {shown(old.value)} to {shown(new.value)}", rule=new.rule)
            for old, new in zip(was.in_force(), rules.in_force(), strict=True)
            if old.value != new.value
        )
        return Played(scene.with_members(*members), (Entry(text="House rules set", lines=lines),))


class SetParty(SceneAction):
    """Name the sides whose exact numbers the players see."""

    do: Literal["party"]
    sides: Annotated[tuple[Name, ...], Listed(limits.COMBATANTS, without_gaps)] = ()

    def apply(self, scene: Scene, random: Random) -> Played:
        sides = tuple(choose(side, scene.encounter.sides, "side") for side in self.sides)
        text = f"The players see the numbers of {', '.join(sides) or 'nobody'}"
        return logged(replace(scene, party=sides), text)


class Retitle(SceneAction):
    """Give the fight another title."""

    do: Literal["title"]
    title: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        return logged(replace(scene, title=self.title), f"The fight is now called {self.title}")


class Undo(Action):
    """Take back the latest action. An attack and its choices count as one."""

    do: Literal["undo"]


class Redo(Action):
    """Bring back what was undone, with the same dice."""

    do: Literal["redo"]
