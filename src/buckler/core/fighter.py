"""What the engines ask of a game about one combatant. docs/adding-a-game.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from buckler.core.sheet import Sheet
from buckler.core.tactics import BEST, read_priority
from buckler.core.terms import (
    Aim,
    Attack,
    Blow,
    Choice,
    Guard,
    Menu,
    Option,
    Post,
    Relation,
    Result,
    Steps,
    Toll,
)
from buckler.core.words import choose, keyword
from buckler.errors import BadInput

State = TypeVar("State")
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


class Fighter(ABC, Generic[State, Aim, Blow, Result]):
    """One sheet's rules, as pure functions of an immutable, hashable state.

    Alike sheets share one, so it must not read a sheet's name, side, count, notes, place or
    state.
    """

    loss_names: ClassVar[tuple[str, ...]]
    """The name of each number that `losses` gives, such as `damage`. Every game must set this."""
    backlash_name: ClassVar[str | None] = None
    """The name for the health that an attacker loses, in a game where it can lose any."""
    relations: tuple[Relation, ...] = ()
    """How its state can name others. If you give any, also write `related` and `with_related`."""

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
