"""Attacks: declared by a person, or played by tactics."""

from dataclasses import replace
from itertools import zip_longest
from random import Random
from typing import Any, Literal

from pydantic import Field

from buckler.core import machine
from buckler.core.exchange import read_orders
from buckler.core.fields import Name, Switch, keyed
from buckler.core.words import counted
from buckler.errors import BadInput, IllegalMove, under
from buckler.table import attack_log
from buckler.table.actions.base import SceneAction, logged
from buckler.table.dice import Typed, throw
from buckler.table.scene import Scene
from buckler.table.turns import Played


class Attack(SceneAction):
    """One attack, from the declared defense to where the wounds land."""

    do: Literal["attack"]
    attacker: Name | None = Field(default=None, description="Default: whoever has the turn.")
    defender: Name
    orders: dict[str, Any] = Field(default_factory=dict, description="As for `odds`.")
    defense: str | None = Field(default=None, description="Default: by the defender's tactics.")
    faces: tuple[Typed, ...] = Field(
        default=(), description="Real dice for each roll. The table rolls any that are left out."
    )
    choices: dict[str, Name] = Field(
        default_factory=dict, description="Answers in advance to what the dice may leave open."
    )
    ask: Switch = Field(
        default=False, description="Wait at an unanswered choice, rather than take its default."
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        now = scene.encounter
        with under("orders"):
            orders = read_orders(now.game, self.orders).written()
        attacker = now.index(self.attacker) if self.attacker else None
        choices = keyed(self.choices, scene.support.choices or self.choices, "choice")
        declared = machine.Declare(now.index(self.defender), orders, attacker, choices)
        played = Played(scene).then(declared)
        if "maneuver" not in orders:
            answer = machine.Defend(self.defense) if self.defense else played.habit(random)
            played = played.then(answer)
        elif self.defense:
            raise BadInput("No defense is declared against a maneuver.", "defense")
        played = _roll(played.scene, self.faces, random)
        while played.scene.encounter.pending and not self.ask:
            played = played.then(played.habit(random))
        return _told(played)


def _roll(scene: Scene, given: tuple[Typed, ...], random: Random) -> Played:
    asked = machine.decision(scene.encounter)
    assert isinstance(asked, machine.RollDice), "the defense has just been declared"
    rolls = asked.option.chance.rolls
    if len(given) > len(rolls):
        labels = ", ".join(roll.label for roll in rolls)
        shape = "Give a list of faces for each, as in [[9, 8]]."
        raise BadInput(f"This takes {counted(len(rolls), 'roll')}: {labels}. {shape}", "faces")
    faces, typed = [], []
    for index, (roll, shown) in enumerate(zip_longest(rolls, given)):
        with under("faces", index):
            faces.append(throw(roll, shown or (), random).faces)
        typed.append(bool(shown))
    return Played(replace(scene, typed=tuple(typed))).then(machine.Rolls(faces))


def _told(played: Played) -> Played:
    """An attack that stops at a choice is logged as far as it has come."""
    scene = played.scene
    if isinstance(asked := machine.decision(scene.encounter), machine.ChooseEffect):
        return Played(scene, (attack_log.entry(scene, asked.preview),))
    return Played(replace(scene, typed=()), played.entries)


class Choose(SceneAction):
    """Answer the choice that a rolled attack waits on."""

    do: Literal["choose"]
    answer: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        return _told(Played(scene).then(machine.Pick(self.answer)))


class Auto(SceneAction):
    """Play the rest of this turn by tactics, the defenders' too, and begin the next."""

    do: Literal["auto"]

    def apply(self, scene: Scene, random: Random) -> Played:
        if scene.verdict:
            raise IllegalMove("The fight is over.")
        played, turn = Played(scene), scene.encounter.turn
        while turn and not isinstance(answer := played.habit(random), machine.EndTurn):
            played = played.then(answer)
        if turn and scene.current and not played.entries and not turn.attacks_made:
            played = logged(scene, f"{scene.current.name} makes no attack", scene.current)
        return played if played.scene.verdict else played.then(machine.EndTurn())
