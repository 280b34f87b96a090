"""Attacks: all at once, a step at a time, or played by tactics."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from buckler.core import machine
from buckler.core.exchange import read_orders
from buckler.core.fields import Name, Switch, keyed
from buckler.core.words import counted
from buckler.errors import BadInput, IllegalMove, under
from buckler.table.actions.base import Group, SceneAction, logged, members_of
from buckler.table.actions.turns import MayBeginRound
from buckler.table.log import Entry
from buckler.table.play import attack_log
from buckler.table.play.dice import Typed, throw
from buckler.table.play.initiative import end_turn
from buckler.table.play.turns import Played, check_orders
from buckler.table.scene import Scene
from buckler.table.scene.waiting import declared_option, waiting

Faces = Annotated[
    tuple[Typed, ...], Field(description="Real dice for each roll. The table rolls those left out.")
]
Defense = Annotated[str | None, Field(description="Default: by the defender's tactics.")]
Ask = Annotated[
    Switch, Field(description="Wait at an unanswered choice, rather than take its default.")
]


class _Declaration(SceneAction):
    attacker: Name | None = Field(default=None, description="Default: whoever has the turn.")
    defender: Name
    orders: dict[str, Any] = Field(default_factory=dict, description="As for `odds`.")
    choices: dict[str, Name] = Field(
        default_factory=dict, description="Answers in advance to what the dice may leave open."
    )
    ask: Ask = False

    def declared(self, scene: Scene) -> Scene:
        now = scene.encounter
        with under("orders"):
            orders = read_orders(now.game, self.orders)
        attacker = scene.index(scene[self.attacker]) if self.attacker else None
        choices = keyed(self.choices, scene.support.choices or self.choices, "choice")
        defender = scene.index(scene[self.defender])
        scene = Played(scene).then(machine.Declare(defender, orders.written(), attacker, choices))[
            0
        ]
        if wait := waiting(scene):
            check_orders(wait.attacker, orders)
        return replace(scene, ask=self.ask)


class Attack(_Declaration):
    """One attack, from the declared defense to where the wounds land."""

    do: Literal["attack"]
    defense: Defense = None
    faces: Faces = ()

    def apply(self, scene: Scene, random: Random) -> Played:
        scene = self.declared(scene)
        if _awaits(scene, "defend"):
            scene = _defended(scene, self.defense, random)
        elif self.defense:
            raise BadInput("No defense is declared against a maneuver.", "defense")
        return _rolled(_typed(scene, self.faces), random)


class Declare(_Declaration):
    """An attack that waits for its defense, and then for its roll."""

    do: Literal["declare"]

    def apply(self, scene: Scene, random: Random) -> Played:
        return _told(Played(self.declared(scene)))


class Defend(SceneAction):
    """Answer a declared attack. `faces` are for the defender's own rolls, if it has any."""

    do: Literal["defend"]
    defense: Defense = None
    faces: Faces = ()
    ask: Ask = False

    def apply(self, scene: Scene, random: Random) -> Played:
        if not _awaits(scene, "defend"):
            raise IllegalMove("No attack is waiting on its defense.")
        scene = _defended(replace(scene, ask=scene.ask or self.ask), self.defense, random)
        return _told(Played(_typed(scene, self.faces, "defender")))


class Roll(SceneAction):
    """Roll an attack whose defense is declared. `faces` are for the attacker's own rolls."""

    do: Literal["roll"]
    faces: Faces = ()
    ask: Ask = False

    def apply(self, scene: Scene, random: Random) -> Played:
        if _awaits(scene, "defend"):
            raise IllegalMove("This attack is waiting on its defense.")
        if not _awaits(scene, "roll"):
            raise IllegalMove("No attack is waiting on its dice.")
        scene = replace(scene, ask=scene.ask or self.ask)
        return _rolled(_typed(scene, self.faces, "attacker"), random)


class Choose(SceneAction):
    """Answer the choice that an attack waits on."""

    do: Literal["choose"]
    answer: Name

    def apply(self, scene: Scene, random: Random) -> Played:
        answer = machine.Defend if _awaits(scene, "defend") else machine.Pick
        return _told(Played(scene).then(answer(self.answer)))


class Auto(MayBeginRound):
    """Play the rest of this turn by tactics, the defenders' too, and begin the next."""

    do: Literal["auto"]
    wait_for: Group | None = Field(
        default=None,
        description="An attack on one of these is only declared, and the turn goes on.",
    )

    def apply(self, scene: Scene, random: Random) -> Played:
        after, entries = self._played(self.grouped(scene), random)
        if any(self.faces.values()) and after.encounter.round == scene.encounter.round:
            entries += (Entry.of("The dice for initiative were not used, as no round began"),)
        return Played(after, entries)

    def _played(self, scene: Scene, random: Random) -> Played:
        if scene.verdict:
            raise IllegalMove("The fight is over.")
        if scene.encounter.pending:
            raise IllegalMove(
                "An attack is waiting on a choice or a roll. Finish it first, or undo."
            )
        played, turn = Played(scene), scene.encounter.turn
        asked = {member.id for member in members_of(scene, self.wait_for or ())}
        while turn and not isinstance(answer := played.habit(random), machine.EndTurn):
            before, played = played, played.then(answer)
            if (
                (wait := waiting(played.scene))
                and wait.do == "defend"
                and wait.defender.id in asked
            ):
                # Each attack that waits is a step of its own.
                return before if before.entries else _told(Played(replace(played.scene, ask=True)))
        if turn and scene.current and not played.entries and not turn.attacks_made:
            played = logged(scene, f"{scene.current.name} makes no attack", scene.current)
        return played if played.scene.verdict else end_turn(played, random, self.faces)


def _awaits(scene: Scene, step: str) -> bool:
    wait = waiting(scene)
    return wait is not None and wait.do == step


def _defended(scene: Scene, defense: str | None, random: Random) -> Scene:
    played = Played(scene)
    return played.then(machine.Defend(defense) if defense else played.habit(random)).scene


def _typed(scene: Scene, given: tuple[Typed, ...], side: str | None = None) -> Scene:
    """With real dice for the rolls of one side, or of both."""
    rolls = declared_option(scene).chance.rolls
    places = [n for n, roll in enumerate(rolls) if side in (None, roll.by)]
    if not places and any(given):
        raise BadInput(f"The {side} rolls no dice in this attack.", "faces")
    if places and len(given) > len(places):
        labels = ", ".join(rolls[n].label for n in places)
        shape = "Give a list of faces for each, as in [[9, 8]]."
        raise BadInput(f"This takes {counted(len(places), 'roll')}: {labels}. {shape}", "faces")
    typed = list(scene.typed or [()] * len(rolls))
    for index, (place, shown) in enumerate(zip(places, given, strict=False)):
        with under("faces", index):
            typed[place] = shown and rolls[place].fell(shown).faces
    return replace(scene, typed=tuple(typed))


def _rolled(scene: Scene, random: Random) -> Played:
    rolls = zip(declared_option(scene).chance.rolls, scene.typed, strict=True)
    faces = [throw(roll, shown, random).faces for roll, shown in rolls]
    played = Played(scene).then(machine.Rolls(faces))
    while played.scene.encounter.pending and not scene.ask:
        played = played.then(played.habit(random))
    return _told(played)


def _told(played: Played) -> Played:
    """An attack that waits is logged as far as it has come."""
    scene = played.scene
    if scene.encounter.pending:
        return Played(scene, (attack_log.so_far(scene),))
    return Played(replace(scene, typed=(), ask=False), played.entries)
