"""What a game gives the engines. docs/adding-a-game.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from buckler.core import place_rules
from buckler.core.chance import Chance
from buckler.core.sheet import BEST, HouseRules, Orders, Sheet, read_priority
from buckler.core.words import choose, keyword
from buckler.errors import BadInput

State = TypeVar("State")
Aim = TypeVar("Aim")
Blow = TypeVar("Blow")
Result = TypeVar("Result")
Method = TypeVar("Method", bound=Callable[..., Any])


def by_parts(method: Method) -> Method:
    """Speed up a method whose work depends on only a few fields of the state. No game needs it.

    The method must only pass fields to other functions of the fighter, as in
    `return self.dodges(state.breath, aim)`. Buckler then calls `dodges` once for each breath, and
    not once for each whole state. So the method may pick fields and build named tuples, but must
    leave every sum, test and branch on them to those functions.
    """
    vars(method)["by_parts"] = True
    return method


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
"""Whom `resolve` names in a new relation, since it isn't told who attacks. No name can be this."""


class Relation(NamedTuple):
    """A way in which one combatant's state names another, such as the one who has grabbed it.

    It always ends when the other is out, or when either of them has fled.
    """

    name: str
    """The word for one who is in it, as in "grabbed by Wolf". It is also a condition's name."""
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

    People and best play can choose such an attack. It must not be one that tactics make by habit.
    """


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


class Fighter(ABC, Generic[State, Aim, Blow, Result]):
    """One sheet's rules, as pure functions of an immutable, hashable state.

    Alike sheets share one, so it must not read a sheet's name, side, count, notes, place or
    state.
    """

    loss_names: ClassVar[tuple[str, ...]]
    """The name of each number that `losses` gives, such as `damage`. Every game must set this."""
    backlash_name: ClassVar[str | None] = None
    """The name for the health that an attacker loses, in a game where it can lose any."""
    relations: ClassVar[tuple[Relation, ...]] = ()
    """A game that has any must also write `related` and `with_related`."""

    usual_attacks: str = "plain attacks"
    """What it makes by habit, in words for the line that says what a verdict assumes."""

    def __init__(self, sheet: Sheet, weapons: Sequence[str], defenses: Sequence[str]) -> None:
        self.weapon_names: tuple[str, ...] = tuple(weapons)
        """Its weapons. A subclass gives them to `super().__init__(sheet, weapons, defenses)`."""
        self.placed: bool = sheet.at is not None
        """Whether it is in a fight with places."""
        self.defense_names: tuple[str, ...] = tuple(defenses)
        """The names of all its defenses, in order, as they were given to that call."""
        try:
            self.priority: tuple[str, ...] | None = read_priority(sheet.tactics.defense, defenses)
            """The defenses that its tactics list, or None if it plays `best` or `greedy`."""
        except BadInput as error:
            raise error.under("tactics", "defense") from None
        self.defends_best: bool = [keyword(entry) for entry in sheet.tactics.defense] == [BEST]
        """Whether its tactic for defense is `best`."""
        self.attacks_best: bool = sheet.tactics.attack == BEST
        """Whether its tactic for attack is `best`."""
        try:
            self.preferred: str | None = self.weapon_named(sheet.tactics.weapon)
            """The weapon that its tactics name, if they name one."""
        except BadInput as error:
            raise error.under("tactics", "weapon") from None

    def weapon_named(self, name: str | None) -> str | None:
        """The weapon that a name means, in any spelling. It refuses one that the fighter lacks."""
        return None if name is None else choose(name, self.weapon_names, "weapon")

    def defines(self, method: str) -> bool:
        """Whether its game overrides the method of this name."""
        return getattr(type(self), method) is not getattr(Fighter, method)

    # States

    @abstractmethod
    def read_state(self, given: Any) -> State:
        """The state that a sheet's `state` field describes, which is `given` as your own model.

        Raise `BadInput` if that state can't be.
        """

    @abstractmethod
    def write_state(self, state: State) -> dict[str, Any]:
        """The plain data of a sheet's `state` field, from which `read_state` gives this state."""

    @abstractmethod
    def health(self, state: State) -> int:
        """How far it is from falling. Habits attack whoever has the least, and morale reads it."""

    @abstractmethod
    def is_out(self, state: State) -> bool:
        """Whether it has been put out of the fight."""

    @abstractmethod
    def losses(self, before: State, after: State) -> tuple[int, ...]:
        """What was lost between two states, in the order of `loss_names`.

        These are the costs that people are shown, and that greedy weighs. Any other part of the
        state, such as one that comes back each turn, may be left out.
        """

    @by_parts
    def breakage(self, state: State) -> tuple[tuple[str, bool], ...]:
        """Each item that can break, and whether it has."""
        return ()

    @by_parts
    def toll(self, state: State) -> Toll:
        """Whether it is dead, and which parts of its body are gone."""
        return Toll()

    @property
    def kills_and_maims(self) -> bool:
        """Whether its game has a `toll` of its own."""
        return type(self).toll is not Fighter.toll

    @by_parts
    def related(self, state: State, relation: str) -> str | None:
        """The combatant whom the state names by the relation of this name, if any."""
        return None

    @by_parts
    def with_related(self, state: State, relation: str, other: str | None) -> State:
        """The state that names another combatant by that relation or, given None, nobody."""
        return state

    # Turns. None of these may put a combatant out, or into or out of shelter.

    @by_parts
    def takes_turns(self, state: State) -> bool:
        """Whether it gets a turn. Make this False for the helpless."""
        return True

    def is_unaware(self, state: State) -> bool:
        """Whether it is caught out until its own turn starts."""
        return False

    @by_parts
    def start_turn(self, state: State) -> State:
        """The state after its turn has started."""
        return state

    @by_parts
    def loses_turn(self, state: State) -> bool:
        """Whether its turn starts and ends as usual, but it does nothing in it."""
        return False

    @by_parts
    def end_turn(self, state: State) -> State:
        """The state after its turn has ended."""
        return state

    @by_parts
    def end_round(self, state: State) -> State:
        """The state after a round has ended."""
        return state

    @by_parts
    def will_attack(self, state: State) -> bool:
        """Whether its tactics have it attack on its turn."""
        return True

    @by_parts
    def shelter(self, state: State, aim: Aim | None = None) -> str | None:
        """Why it can neither attack nor be attacked, as in total cover, or else None.

        Given an `aim`, it is why that one attack can't be made on it.
        """
        return None

    # Moving

    @by_parts
    def immobile(self, state: State) -> str | None:
        """Why it can neither step nor flee, if so, in words that follow its name."""
        return None

    @by_parts
    def arrive(self, state: State) -> State:
        """The state after a step to another place."""
        return state

    @by_parts
    def guard(self, state: State, post: Post) -> Guard | None:
        """How it contests an enemy's step, if it does. Only the able and unsheltered are asked."""
        return None

    def step_check(
        self, state: State, strength: int, others: int, orders: Any = None
    ) -> Option[bool]:
        """Its roll to step past a chief guard of this strength, who has so many `others` with it.

        Only a game that has guards needs this.
        """
        raise NotImplementedError

    # Attacking

    @abstractmethod
    def attack(self, state: State, orders: Any = None) -> Attack[Aim, Blow]:
        """The attack that it makes: by its tactics if `orders` is None, and otherwise under those
        `Orders`.
        """

    @by_parts
    def attacks(self, state: State, orders: Any = None) -> tuple[Attack[Aim, Blow], ...]:
        """F10: `attack`, and then those that it falls back on where that one can't reach."""
        return (self.attack(state, orders),)

    def uses_left(self, state: State) -> dict[str, tuple[int, int]]:
        """F11: for each weapon that has uses, how many are left and how many it has when full."""
        return {}

    @by_parts
    def actions(self, state: State) -> tuple[Attack[Aim, Blow], ...]:
        """F7: every attack and maneuver that `attack: best` weighs."""
        return (self.attack(state),)

    def way_in(self, state: State) -> Attack[Aim, Blow]:
        """The maneuver that a habit makes on an enemy in shelter (F6).

        Without this, habits leave the sheltered alone.
        """
        raise NotImplementedError

    @by_parts
    def exert(self, state: State, attack: Attack[Aim, Blow]) -> State:
        """The state after making an attack."""
        return state

    @by_parts
    def suffer(self, state: State, effect: Any) -> State:
        """The state after an effect that its own attack had on it, as `resolve` gave that."""
        return state

    # Defending

    def misses_the_point(self, blow: Blow) -> bool:
        """Whether a blow is aimed at a part that it doesn't have.

        Advice leaves such attacks out.
        """
        return False

    @abstractmethod
    def menu(self, state: State, aim: Aim) -> Menu[Result]:
        """Its defenses against an attack with this aim, the legal and the unavailable."""

    @by_parts
    def declare(self, state: State, defense: str) -> tuple[State, Steps]:
        """The state after paying for a legal defense, before the roll, and the steps to tell of
        that.
        """
        return state, ()

    @abstractmethod
    def resolve(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> tuple[State, Any, Steps]:
        """From the declared state: the new state, the effect on the attacker, and the steps.

        The effect is 0 for none, a whole number for so much harm (its *backlash*), or any other
        hashable value that the game's `suffer` knows.
        """

    def gm_choice(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> Choice[Blow] | None:
        """The next choice that this result leaves to the game master, if any.

        Each answer gives a changed blow. Where nobody is asked, `resolve` must act as the default
        would.
        """
        return None

    @by_parts
    def attacker_choice(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> Choice[Blow] | None:
        """The choice that this result leaves to the attacker, if any.

        It has one at most, after the game master's.
        """
        return None

    def regret(self, losses: Sequence[int], backlash: int) -> tuple[int, ...]:
        """What greedy makes least (F6): the first number, then the next.

        By default they are the losses, in the order of `loss_names`, without the backlash.
        Each must be a whole number that is a weighted sum of the losses and the backlash.
        """
        return tuple(losses)

    # Words

    @abstractmethod
    def is_hit(self, result: Result) -> bool:
        """Whether a result counts as a hit."""

    @abstractmethod
    def grade(self, result: Result, losses: tuple[int, ...]) -> tuple[int, str]:
        """The kind of result that this is: a number that sorts the kinds, the mildest first, and
        its label. `odds` gives the chance of each kind.
        """

    @abstractmethod
    def describe(self, state: State) -> str:
        """The state in one line."""

    def facts(self, state: State) -> dict[str, Any]:
        """How the sheet was read, for `buckler check`: text, numbers, or lists of text."""
        return {}


AnyFighter = Fighter[Any, Any, Any, Any]
AnyAttack = Attack[Any, Any]

FIGHT_RULINGS = (
    ("F8", "Allied sides share a win. Tactics never attack a bystander, and it has no score."),
    ("F9", "Morale is checked as a turn starts, and one who is able to move flees with no roll."),
    ("F10", "Places lie in a line, and a turn has one step, to a neighbor, before its attacks."),
    ("F10", "Melee needs the same place. A ranged attack reaches any place, unless engaged."),
    ("F10", "A habit that can reach nobody in the open goes after the sheltered at its place."),
    ("F11", "An attack on several strikes enemies at one place, each with its own dice."),
    ("F11", "A weapon with uses or several targets is never used in defense."),
)
"""What we decided for every game, each with its rule's number."""


@dataclass(frozen=True)
class Game:
    """Everything that makes up one game. A plugin's entry point names one of these."""

    name: str
    """The word after `system:` in a file."""
    title: str
    """Its name as people write it."""
    sheet: type[Sheet]
    """Its subclass of `Sheet`."""
    rules: type[HouseRules]
    """Its subclass of `HouseRules`."""
    fighter: Callable[[Any, Any], AnyFighter]
    """Its subclass of `Fighter`, which is called with one sheet and the house rules."""
    orders: type[Orders] = field(default=Orders)
    """Its subclass of `Orders`, if it has orders beyond the weapon."""
    maneuvers: tuple[str, ...] = field(default=(), kw_only=True)
    """The words that its orders take as `maneuver`."""
    rulings: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    """What we decided and no house rule changes, each with its rule's number."""
    former_rules: tuple[tuple[str, object], ...] = field(default=(), kw_only=True)
    """For each house rule that older stores don't spell out, the value that they were played by."""
    report: str = field(default="", kw_only=True)
    """Its own `GameReport`, if any, as `module:Class`. Only a report imports it."""
    table: str = field(default="", kw_only=True)
    """Its own `TableSupport`, if any, as `module:Class`. Only the table imports it."""

    @property
    def all_rulings(self) -> list[tuple[str, str]]:
        """Its own `rulings` and those for every game, in the order of their rules' numbers."""
        both = (*FIGHT_RULINGS, *self.rulings)
        return sorted(both, key=lambda ruling: (ruling[0][:1], len(ruling[0]), ruling[0]))
