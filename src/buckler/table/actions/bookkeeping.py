"""The fight itself: notes, house rules, its title, and going back."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler import limits
from buckler.core.fields import Listed, Name, Note, Switch, keyed
from buckler.core.words import choose
from buckler.errors import BadInput, under
from buckler.table.actions.base import Action, SceneAction, logged, without_gaps
from buckler.table.actions.teams import allied
from buckler.table.log import Entry, Line, Said
from buckler.table.play.turns import Played
from buckler.table.players import secret_names
from buckler.table.scene import Scene
from buckler.table.support import label, said


class AddNote(SceneAction):
    """Put a note in the log."""

    do: Literal["note"]
    text: Note = Field(description="The note.")
    public: Switch = Field(default=False, description="Whether the players see it.")
    anyway: Switch = Field(
        default=False, description="True sends it to the players even if it holds a secret name."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        if not self.text:
            raise BadInput("A note can't be empty.", "text")
        if self.public and not self.anyway:
            secret_names.check(scene, text=self.text)
        return Played(scene, (Entry.of(Said(self.text), told=self.public, kind="note"),))


class SetRules(SceneAction):
    """Change some house rules from here on. What has happened stays as it was."""

    do: Literal["rules"]
    rules: dict[str, Any] = Field(description="The new value of each house rule that changes.")
    together: Switch | None = Field(
        default=None, description="Whether all of a kind share one roll for initiative."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        was = scene.encounter.rules
        with under("rules"):
            rules = was.read(
                was.written() | keyed(self.rules, type(was).model_fields, "house rule")
            )
        scene = scene.at(replace(scene.encounter, rules=rules))
        members = (each.refitted(scene.fresh(each.stored["sheet"])) for each in scene.members)
        lines = tuple(
            Line(text=f"{label(new.name)}: {said(old.value)} to {said(new.value)}", rule=new.rule)
            for old, new in zip(was.in_force(), rules.in_force(), strict=True)
            if old.value != new.value
        )
        if self.together not in (None, scene.together):
            scene = replace(scene, together=not scene.together)
            rolls = "all of a kind share one roll" if scene.together else "each rolls for itself"
            lines += (Line(text=f"initiative: {rolls}"),)
        return Played(scene.with_members(*members), (Entry(text="House rules set", lines=lines),))


class SetParty(SceneAction):
    """Name the sides whose exact numbers the players see."""

    do: Literal["party"]
    sides: Annotated[tuple[Name, ...], Listed(limits.COMBATANTS, without_gaps)] = Field(
        default=(), description="Those sides."
    )
    allied: Switch = Field(default=False, description="Whether to put them on one team as well.")

    def apply(self, scene: Scene, random: Random) -> Played:
        sides = tuple(choose(side, scene.encounter.sides, "side") for side in self.sides)
        text = f"The players see the numbers of {', '.join(sides) or 'nobody'}"
        for side in sides[1:] if self.allied else ():
            scene = allied(scene, side, sides[0])
        text += ", who are allies" * (self.allied and len(sides) > 1)
        return logged(replace(scene, party=sides), text)


class Retitle(SceneAction):
    """Give the fight another title."""

    do: Literal["title"]
    title: Name = Field(description="The new title.")

    def apply(self, scene: Scene, random: Random) -> Played:
        return logged(replace(scene, title=self.title), f"The fight is now called {self.title}")


class Undo(Action):
    """Take back the latest action. An attack and its choices count as one."""

    do: Literal["undo"]


class Redo(Action):
    """Bring back what was undone, with the same dice."""

    do: Literal["redo"]
