"""Attacks: declared by a person, or played by tactics."""

from collections.abc import Mapping
from itertools import zip_longest
from random import Random
from typing import Any, Literal

from pydantic import Field

from buckler.core.exchange import declared
from buckler.core.fields import Name, Switch, keyed
from buckler.core.words import counted, plain
from buckler.engine.policies import habits
from buckler.errors import BadInput, IllegalMove
from buckler.games.twentyfour.sheet import TwentyFourOrders
from buckler.table import exchanges, flow
from buckler.table.actions.base import Change, logged, require_begun
from buckler.table.dice import Typed, throw
from buckler.table.flow import Outcome
from buckler.table.scene import Declared, Scene

_CHOICES = ("parry_effect", "limb")


class Attack(Change):
    """One attack, from the declared defense to where the wounds land."""

    do: Literal["attack"]
    attacker: Name | None = Field(default=None, description="Default: whoever has the turn.")
    defender: Name
    orders: TwentyFourOrders = Field(
        default=TwentyFourOrders(), description="Echelon has only `weapon` and `unaware`."
    )
    defense: str | None = Field(default=None, description="Default: by the defender's tactics.")
    faces: tuple[Typed, ...] = Field(
        default=(), description="Real dice for each roll. The table rolls any that are left out."
    )
    choices: dict[str, Name] = Field(
        default_factory=dict, description="Answers in advance, to `parry_effect` and `limb`."
    )
    ask: Switch = Field(
        default=False, description="Wait at an unanswered choice, rather than take its default."
    )

    def apply(self, scene: Scene, random: Random) -> Outcome:
        require_begun(scene)
        attacker = exchanges.on_the_field(scene, self.attacker) if self.attacker else scene.current
        if attacker is None:
            raise IllegalMove("It is nobody's turn, so name the attacker.")
        defender = exchanges.on_the_field(scene, self.defender)
        rolled = self._roll(scene, attacker.name, defender.name, self.orders.written(), random)
        return exchanges.settle(scene, rolled, self.ask)

    def _roll(
        self, scene: Scene, attacker: str, defender: str, orders: Mapping[str, Any], random: Random
    ) -> Declared:
        striker, target, attack = exchanges.squared_up(scene, attacker, defender, orders)
        if not striker.fighter.takes_turns(striker.state):
            raise IllegalMove(f"{striker.name} is helpless.")
        option = (
            declared(target, attack, self.defense)
            if self.defense
            else habits.defend(striker, target, attack)
        )
        rolls = option.chance.rolls
        if len(self.faces) > len(rolls):
            labels = ", ".join(roll.label for roll in rolls)
            shape = "Give a list of faces for each, as in [[9, 8]]."
            raise BadInput(f"This takes {counted(len(rolls), 'roll')}: {labels}. {shape}", "faces")
        faces, typed = [], []
        for index, (roll, given) in enumerate(zip_longest(rolls, self.faces)):
            try:
                faces.append(throw(roll, given or (), random).faces)
            except BadInput as error:
                raise error.under("faces", index) from None
            typed.append(bool(given))
        return Declared(
            attacker=attacker,
            defender=defender,
            orders=dict(orders),
            defense=option.defense,
            faces=tuple(faces),
            typed=tuple(typed),
            choices=keyed(self.choices, _CHOICES, "choice"),
        )


class Choose(Change):
    """Answer the choice that a rolled attack waits on."""

    do: Literal["choose"]
    answer: Name

    def apply(self, scene: Scene, random: Random) -> Outcome:
        asked = exchanges.question(scene)
        if not asked or not scene.pending:
            raise IllegalMove("No attack is waiting on a choice.")
        choices = scene.pending.choices | {asked.choice.name: self.answer}
        return exchanges.settle(scene, scene.pending.model_copy(update={"choices": choices}), True)


class Auto(Change):
    """Play the rest of this turn by tactics, the defenders' too, and begin the next."""

    do: Literal["auto"]

    def apply(self, scene: Scene, random: Random) -> Outcome:
        require_begun(scene)
        if scene.verdict:
            raise IllegalMove("The fight is over.")
        played = Outcome(scene, ())
        while (seat := played.scene.current) and played.scene.attacks_made < seat.who.sheet.attacks:
            if not (found := flow.targets(played.scene, seat)):
                break
            attack = Attack(do="attack", defender=random.choice(found).name)
            played = played.then(attack.apply(played.scene, random))
        if seat and not played.entries and not scene.attacks_made:
            played = logged(scene, f"{seat.name} makes no attack", seat)
        return played if played.scene.verdict else played.then(flow.pass_turn(played.scene))


def keep_waiting(before: Scene, after: Scene, anew: bool) -> None:
    """While a rolled attack waits for a choice, refuse another and any change to its grounds."""
    waiting = before.pending
    if waiting and (anew or _grounds(before, waiting) != _grounds(after, waiting)):
        asked = exchanges.question(before)
        what = plain(asked.choice.name) if asked else "choice"
        raise IllegalMove(f"An attack is waiting on its {what}. Choose that first, or undo.")


def _grounds(scene: Scene, waiting: Declared) -> object:
    pair = waiting.attacker, waiting.defender
    two = [(seat.who, seat.fled) for seat in scene.seats if seat.name in pair]
    return scene.pending, scene.rules, scene.round, scene.turn, two
