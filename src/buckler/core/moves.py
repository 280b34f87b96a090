"""What the turn machine asks, what it can be told, and what it says has happened."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from buckler.core import fight_rules
from buckler.core.chance import Chance, Rolled
from buckler.core.combatant import Combatant
from buckler.core.exchange import Chosen, Exchange, rating
from buckler.core.game import AnyAttack, Menu, Option
from buckler.core.words import listed

# Decisions


class Over(NamedTuple):
    """The fight has ended. `winner` is the first side of the team that has won, if one has."""

    winner: str | None
    finished: bool = True


class RollInitiative(NamedTuple):
    """Answer with `Start`."""

    who: tuple[int, ...]
    """Nobody, where the order is the file's."""
    chance: Chance[int] = fight_rules.INITIATIVE


class ChooseAction(NamedTuple):
    """Answer with `Declare`, `StepTo`, `Flee`, `EndTurn` or `Delay`.

    `who` is None if nobody has the turn.
    """

    who: int | None
    attacks_left: int


class ChooseDefense(NamedTuple):
    """Answer with `Defend`."""

    who: int
    attacker: int
    attack: AnyAttack
    menu: Menu[Any]


class RollDice(NamedTuple):
    """Answer with `Rolls`, for `option.chance.rolls`."""

    option: Option[Any]


class ChooseEffect(NamedTuple):
    """Answer with `Pick`. `preview` is the attack as it would end if every default were taken."""

    choice: Chosen
    preview: Exchange


class ChooseTarget(NamedTuple):
    """An attack on several goes on. Answer with `NextTarget`."""

    who: int
    attack: AnyAttack
    targets: tuple[int, ...]
    """The enemies that it may go on to."""


class Contest(NamedTuple):
    """What stands in the way of a step."""

    guards: tuple[int, ...]
    """The strongest first. That one is the chief."""
    attack: AnyAttack
    """The one that the chief makes on a mover who pushes through."""
    check: Option[bool]
    """The mover's roll, whose result says whether it gets by."""


class RollStep(NamedTuple):
    """A step is contested. Answer with `Rolls`, for `contest.check.chance.rolls`."""

    who: int
    to: str
    contest: Contest


class ChoosePush(NamedTuple):
    """A contested step has failed. Answer with `Push`."""

    who: int
    to: str
    contest: Contest
    rolls: tuple[Rolled, ...]


Decision = (
    Over
    | RollInitiative
    | ChooseAction
    | ChooseDefense
    | RollDice
    | ChooseEffect
    | ChooseTarget
    | RollStep
    | ChoosePush
)


# Answers


class Start(NamedTuple):
    """Begin the fight or, under `initiative: each_round`, its next round."""

    totals: Mapping[int, int] = {}
    """F1: the initiative of each who rolled, bonus included."""


class Declare(NamedTuple):
    """Begin an attack or a maneuver. With places, it is by the first weapon that can reach."""

    defender: int
    orders: Mapping[str, object] = {}
    attacker: int | None = None
    """For an attack out of turn. Attacks in a turn are counted, and the caller may cap them."""
    choices: Mapping[str, str] = {}
    """Answers in advance to what the dice may leave open."""


class Defend(NamedTuple):
    """Declare a defense against the attack under way."""

    defense: str


class Rolls(NamedTuple):
    """The faces of each roll that is asked for, largest die first."""

    faces: Sequence[Sequence[int]]


class Pick(NamedTuple):
    """Answer a choice that the dice have left open."""

    answer: str


class NextTarget(NamedTuple):
    """F11: go on to another who is at the first target's place or, with None, stop there."""

    defender: int | None


class StepTo(NamedTuple):
    """F10: whoever has the turn steps to a neighboring place."""

    place: str
    orders: Mapping[str, object] = {}
    """What the game master adds to the roll, if the step is contested."""


class Push(NamedTuple):
    """After a failed step: push through and take the chief guard's attack, or else stop."""

    through: bool


class Flee(NamedTuple):
    """F9: whoever has the turn leaves the fight."""


class EndTurn(NamedTuple):
    """End the turn under way, and begin the next."""

    next: int | None = None
    """The game master may give the next turn to anyone who can take it."""


class Delay(NamedTuple):
    """Put off the rest of this turn until after another's, and keep any later place that takes."""

    after: int | None = None
    """One whose turn is still to come. Default: the next."""


Answer = (
    Start | Declare | Defend | Rolls | Pick | NextTarget | StepTo | Push | Flee | EndTurn | Delay
)


# What happened


class RoundBegan(NamedTuple):
    round: int


class TurnBegan(NamedTuple):
    who: int
    resumed: bool = False


class TurnEnded(NamedTuple):
    who: int


class Stepped(NamedTuple):
    """A step, or a try at one. `mover` is as it was left."""

    mover: Combatant
    origin: str
    to: str
    guards: tuple[str, ...] = ()
    check: Option[bool] | None = None
    rolls: tuple[Rolled, ...] = ()
    succeeded: bool = True

    @property
    def arrived(self) -> bool:
        return self.mover.at == self.to

    def headline(self) -> str:
        if self.succeeded:
            return f"{self.mover.name} steps from {self.origin} to {self.to}"
        if self.arrived:
            return f"{self.mover.name} pushes through from {self.origin} to {self.to}"
        return f"{self.mover.name} is stopped short of {self.to}"

    def details(self) -> list[str]:
        """The guards and the roll, if it was contested."""
        if not self.check:
            return []
        against = f"guarded by {listed(self.guards)}, {rating(self.check)} ({self.check.why})"
        return [against, *map(str, self.rolls)]


class Fled(NamedTuple):
    """`who` has left the fight. `reason` is None where its morale hadn't broken."""

    who: Combatant
    reason: str | None

    def headline(self) -> str:
        return f"{self.who.name} flees" + (f", as {self.reason} (F9)" if self.reason else "")

    def details(self) -> list[str]:
        return []


Deed = Exchange | Stepped | Fled
"""Something that a combatant did, which has a `headline` and `details` to tell it by."""
Event = RoundBegan | TurnBegan | TurnEnded | Deed
Events = tuple[Event, ...]
