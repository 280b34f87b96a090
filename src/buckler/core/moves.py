"""What the turn machine asks, what it can be told, and what it says has happened."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from buckler.core import fight_rules
from buckler.core.chance import Chance, Rolled
from buckler.core.combatant import Combatant
from buckler.core.exchange import Chosen, Exchange, rating
from buckler.core.terms import AnyAttack, Menu, Option
from buckler.core.words import listed

# Decisions


class Over(NamedTuple):
    """The fight has ended."""

    winner: str | None
    """The first side of the team that has won, if one has."""
    finished: bool = True
    """False if the fight was stopped at its limit of rounds."""


class RollInitiative(NamedTuple):
    """The turn order must be settled. Answer with `Start`."""

    who: tuple[int, ...]
    """Those who must roll. It is empty where the order is the file's."""
    chance: Chance[int] = fight_rules.INITIATIVE
    """The roll that each of them makes."""


class ChooseAction(NamedTuple):
    """It is somebody's turn. Answer with `Declare`, `StepTo`, `Flee`, `EndTurn` or `Delay`."""

    who: int | None
    """Whose turn it is, or None if nobody has the turn."""
    attacks_left: int
    """How many of its attacks are still to be made."""


class ChooseDefense(NamedTuple):
    """An attack has been declared. Answer with `Defend`."""

    who: int
    """The defender."""
    attacker: int
    """The attacker."""
    attack: AnyAttack
    """The attack."""
    menu: Menu[Any]
    """The legal defenses in its `options`, and the others with their reasons in `unavailable`."""


class RollDice(NamedTuple):
    """A defense has been declared. Answer with `Rolls`."""

    option: Option[Any]
    """That defense. `option.chance.rolls` lists the rolls to make, each with its `dice`."""


class ChooseEffect(NamedTuple):
    """The dice have left a choice open. Answer with `Pick`."""

    choice: Chosen
    """That choice. `choice.choice` has its `prompt`, its `answers` and its `default`."""
    preview: Exchange
    """The attack as it would end if every default were taken."""


class ChooseTarget(NamedTuple):
    """An attack on several goes on. Answer with `NextTarget`."""

    who: int
    """The attacker."""
    attack: AnyAttack
    """The attack."""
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
    """The mover."""
    to: str
    """The place that it is stepping to."""
    contest: Contest
    """The `guards`, the mover's roll as `check`, and the `attack` that the chief guard would make.
    """


class ChoosePush(NamedTuple):
    """A contested step has failed. Answer with `Push`."""

    who: int
    """The mover."""
    to: str
    """The place that it tried to step to."""
    contest: Contest
    """The contest that it lost, as in `RollStep`."""
    rolls: tuple[Rolled, ...]
    """The roll that failed."""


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
    """The target."""
    orders: Mapping[str, object] = {}
    """The game's orders for this attack, such as its `weapon`."""
    attacker: int | None = None
    """For an attack out of turn. Attacks in a turn are counted, and the caller may cap them."""
    choices: Mapping[str, str] = {}
    """Answers in advance to what the dice may leave open."""


class Defend(NamedTuple):
    """Declare a defense against the attack under way."""

    defense: str
    """The name of one of the menu's options."""


class Rolls(NamedTuple):
    """Give the dice for the rolls that are asked for."""

    faces: Sequence[Sequence[int]]
    """A list of faces for each roll, with the largest die first."""


class Pick(NamedTuple):
    """Answer a choice that the dice have left open."""

    answer: str
    """One of the choice's answers."""


class NextTarget(NamedTuple):
    """Go on with an attack on several, or stop it."""

    defender: int | None
    """Another enemy at the first target's place, or None to stop (F11)."""


class StepTo(NamedTuple):
    """F10: whoever has the turn steps to a neighboring place."""

    place: str
    """The name of that place."""
    orders: Mapping[str, object] = {}
    """What the game master adds to the roll, if the step is contested."""


class Push(NamedTuple):
    """After a failed step: push through and take the chief guard's attack, or else stop."""

    through: bool
    """True to push through, and False to stop."""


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
    """A step, or a try at one."""

    mover: Combatant
    """The mover, as the step left it."""
    origin: str
    """The place that it started from."""
    to: str
    """The place that it made for."""
    guards: tuple[str, ...] = ()
    """The names of those who contested it, the chief first."""
    check: Option[bool] | None = None
    """The roll that it had to make, if it was contested."""
    rolls: tuple[Rolled, ...] = ()
    """That roll as it fell."""
    succeeded: bool = True
    """False if the roll failed, even if it then pushed through."""

    @property
    def arrived(self) -> bool:
        """Whether it is now at `to`."""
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
    """Somebody has left the fight."""

    who: Combatant
    """The one who fled."""
    reason: str | None
    """Why its morale broke, or None if it hadn't."""

    def headline(self) -> str:
        return f"{self.who.name} flees" + (f", as {self.reason} (F9)" if self.reason else "")

    def details(self) -> list[str]:
        return []


Deed = Exchange | Stepped | Fled
"""Something that a combatant did, which has a `headline` and `details` to tell it by."""
Event = RoundBegan | TurnBegan | TurnEnded | Deed
Events = tuple[Event, ...]
