"""The terms in which a game tells its rules: attacks, options, relations and their like."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from buckler.core import place_rules
from buckler.core.chance import Chance

Aim = TypeVar("Aim")
Blow = TypeVar("Blow")
Result = TypeVar("Result")


class Step(NamedTuple):
    """One thing that happened, with the number of the rule that made it so."""

    rule: str
    """The rule's number."""
    text: str
    """What happened, in a few words."""
    tells_of: Literal["attacker", "defender", "both"] = "both"
    """Whose numbers it gives away. Players read it only if they may know all of those."""

    def __str__(self) -> str:
        return f"{self.text} ({self.rule})"


Steps = tuple[Step, ...]
"""A tuple of `Step`."""

THE_ATTACKER = "\0"
"""Whom `resolve` names in a new relation, since it isn't told who attacks. No name can be this.

Only `resolve` can start a relation, in the target's state. `exert` and `suffer` can only end one.
"""


class Relation(NamedTuple):
    """A way in which one combatant's state names another, such as the one who has grabbed it.

    It always ends when the other is out, or when either of them has fled.
    """

    name: str
    """The word for one who is in it, as in "grabbed by Wolf".

    It is also a condition's name at the table, so write it in lower case, with no spaces.
    """
    other: str
    """The word for the one who is named, such as `holder`."""
    needs_able: bool = True
    """Whether it also ends when the other is helpless."""
    needs_same_place: bool = True
    """Whether it also ends when the two are at different places."""


class Toll(NamedTuple):
    """Q4: what a fight can cost, beyond being out."""

    dead: bool = False
    """Whether it is dead."""
    missing: int = 0
    """A bit for each part of the body that is gone."""


class Reach(IntEnum):
    """Whom an attack can be made on, in a fight with places."""

    NEAR = place_rules.NEAR
    """Anybody at its maker's place."""
    FAR = place_rules.FAR
    """Anybody at any place, unless its maker is engaged."""
    IF_ENGAGED = place_rules.IF_ENGAGED
    """Anybody at its maker's place, but only while its maker is engaged."""


def harm(effect: object) -> int:
    """The health that an effect on the attacker costs it. A whole number is so much harm."""
    return effect if type(effect) is int else 0


@dataclass(frozen=True)
class Attack(Generic[Aim, Blow]):
    """One attack, before it has a target."""

    weapon: str
    """The name of the weapon."""
    aim: Aim
    """All that the defender's `menu` needs to know, such as the bonus to hit."""
    blow: Blow
    """All that the defender's `resolve` needs to know, such as the damage."""
    summary: str
    """The dice, and whatever else a person should know of it."""
    commits: tuple[tuple[str, str], ...] = ()
    """What making it ties up, for `Fighter.exert`."""
    orders: tuple[tuple[str, str], ...] = ()
    """The attacker's own choices in it, as orders that would make it again.

    Each value is text, even for a number, as in `(("height", "2"),)`.
    """
    maneuver: str | None = None
    """A maneuver takes an attack's place, and its menu has one option, which nobody declares."""
    reach: Reach = Reach.NEAR
    """Whom it can be made on."""
    effects: tuple[str, ...] = ()
    """The grades of a maneuver's result whose chances are given beside that of success."""
    verb: str = ""
    """What its maker tries to do, before the target's name. By default, the maneuver's name."""
    promising: bool = True
    """False where another is nearly always as good, so that estimates needn't weigh it."""
    targets: int = 1
    """F11: the most enemies that it strikes, one after another."""
    after_step: "Attack[Aim, Blow] | None" = field(default=None, hash=False)
    """F10: what it counts as in a turn with a step, if that is another attack."""
    only_on: Relation | None = None
    """If given, it can be made only on the one whom its maker's state names by this relation.

    People and best play can choose such an attack. It must not be one that tactics make by habit,
    and it can't have several `targets`.
    """

    def __post_init__(self) -> None:
        if self.only_on and self.targets > 1:
            raise ValueError("An attack that is `only_on` one combatant can't have more `targets`.")


AnyAttack = Attack[Any, Any]


class Post(NamedTuple):
    """Where an enemy stands as somebody steps."""

    ahead: bool
    """True at the place that is stepped to, and False at the place that is left."""
    engaged: bool
    """Whether that enemy is engaged already."""
    advancing: bool
    """Whether the mover has any enemy at the place that it steps to, or beyond."""


class Guard(NamedTuple):
    """How a combatant contests a step."""

    strength: int
    """How hard it is to get past. The strongest guard is the chief."""
    attack: Attack[Any, Any]
    """What it makes, if it is the strongest, on a mover who fails and pushes through."""


@dataclass(frozen=True, eq=False)
class Option(Generic[Result]):
    """A legal defense."""

    defense: str
    """Its name."""
    chance: Chance[Result]
    """The dice that are rolled against it, and how they are read into a result."""
    rating: tuple[str, int | str]
    """What stands against the attack, as a label and a value, such as `dc` and 15."""
    why: str
    """How the rating adds up, in words."""


class Unavailable(NamedTuple):
    """A defense that can't be used against an attack."""

    defense: str
    """Its name."""
    reason: str
    """Why it can't, in a few words."""


class Menu(NamedTuple, Generic[Result]):
    """Every answer to one attack."""

    options: tuple[Option[Result], ...]
    """The legal defenses. The first is the one for a defender who has no choice."""
    unavailable: tuple[Unavailable, ...] = ()
    """The other defenses, each with its reason."""


@dataclass(frozen=True)
class Choice(Generic[Blow]):
    """Something that the rules leave to a person once the dice are down."""

    name: str
    """The name by which a program answers it in advance."""
    prompt: str
    """The question, for a person."""
    answers: tuple[tuple[str, Blow], ...]
    """Each answer, and the blow as it leaves it."""
    default: str
    """The answer that is taken when nobody is asked."""
    pointless: tuple[str, ...] = ()
    """Answers that are legal, but not worth offering."""
