"""Maneuvers, which take an attack's place and have no defense to declare."""

from random import Random
from typing import Any, Literal

from pydantic import Field

from buckler.core.fields import Name
from buckler.core.words import choose
from buckler.errors import BadInput, under
from buckler.table.actions.attacks import Attack
from buckler.table.actions.base import SceneAction
from buckler.table.play.dice import Typed
from buckler.table.play.turns import Played
from buckler.table.scene import Scene


class Maneuver(SceneAction):
    """One maneuver, in a game that has them."""

    do: Literal["maneuver"]
    maneuver: Name = Field(description="The maneuver's name, such as `shove`.")
    actor: Name | None = Field(
        default=None, description="Who makes it. By default it is whoever has the turn."
    )
    target: Name = Field(description="Whom it is made on.")
    orders: dict[str, Any] = Field(
        default_factory=dict, description="The game's orders for it, such as `leverage`."
    )
    faces: tuple[Typed, ...] = Field(default=(), description="Real dice, as for an attack.")

    def apply(self, scene: Scene, random: Random) -> Played:
        game = scene.encounter.game
        with under("maneuver"):
            if not game.maneuvers:
                raise BadInput(f"{game.title} has no maneuvers.")
            orders = self.orders | {"maneuver": choose(self.maneuver, game.maneuvers, "maneuver")}
        attack = Attack(
            do="attack", attacker=self.actor, defender=self.target, orders=orders, faces=self.faces
        )
        return attack.apply(scene, random)
