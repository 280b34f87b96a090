"""A step to a neighboring place, with any contest and the attack that pushing through draws."""

from dataclasses import replace
from random import Random
from typing import Any, Literal

from pydantic import Field

from buckler.core import machine, steps
from buckler.core.fields import Name, Switch
from buckler.errors import IllegalMove, under
from buckler.table.actions.attacks import Ask, onward, rolled, struck
from buckler.table.actions.base import SceneAction
from buckler.table.log import Line
from buckler.table.play.dice import Typed
from buckler.table.play.turns import Played
from buckler.table.scene import Scene
from buckler.table.scene.waiting import UNFINISHED, declared_option


class Step(SceneAction):
    """Whoever has the turn steps to a neighboring place, and rolls if anybody guards the way."""

    do: Literal["step"]
    to: Name = Field(description="The place to step to.")
    faces: tuple[Typed, ...] = Field(
        default=(), description="Real dice for the step, and then for the chief guard's attack."
    )
    push: Switch | None = Field(
        default=None,
        description="Whether to push through if the roll fails. Without this, a failure waits for "
        "`choose`.",
    )
    defense: str | None = Field(
        default=None,
        description="The defense against the chief guard's attack. That attack waits for "
        "`defend`, unless this or its dice are given.",
    )
    orders: dict[str, Any] = Field(
        default_factory=dict,
        description="What the game master adds to the roll, such as `pressure`.",
    )
    ask: Ask = False

    def apply(self, scene: Scene, random: Random) -> Played:
        now = scene.encounter
        if now.busy:
            raise IllegalMove(UNFINISHED)
        with under("orders"):
            orders = steps.read_orders(now.game, self.orders).written()
        with under("to"):
            to = now.place_named(self.to)
        played, unused = Played(replace(scene, ask=self.ask)).then(machine.StepTo(to, orders)), 0
        if played.scene.encounter.busy:
            unused = len(declared_option(played.scene).chance.rolls)
            played = rolled(played, self.faces[:unused], random)
        if played.scene.encounter.busy and self.push is not None:
            played = played.then(machine.Push(self.push))
        left = self.faces[unused:]
        if played.scene.encounter.pending and (self.defense or any(left)):
            played, left = struck(played, self.defense, left, random), ()
        scene, (first, *rest) = onward(played, random)
        if any(left):
            line = Line(text="some of the dice that were typed were not needed")
            first = first.model_copy(update={"lines": (*first.lines, line)})
        return Played(scene, (first, *rest))
