"""One defender's transitions as matrices, so that NumPy can move all its states at once.

A stand is a Markov decision process over the defender's states alone. Each kind of event copies
from the store the transitions of the states that reach it, the first time that they do.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import OUT
from buckler.core.terms import AnyAttack
from buckler.engine.kernels.tables import TableFull
from buckler.engine.policies import habits
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Numbers, Store
from buckler.engine.transitions.topics import Owner
from buckler.errors import TooLarge

Ids = NDArray[np.int32]
Floats = NDArray[np.float64]
_NOTHING: Ids = np.zeros((0, 1), np.int32)
_BATCH = 100_000  # outcomes between one sign of life and the next


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"This stand is too large to work out exactly: it passes the limit of {limit}. "
        "Ask `buckler stand` for fewer rounds or one --tactic, or use `buckler simulate`."
    )


def _grown(array: NDArray[Any], rows: int, width: int = 0) -> NDArray[Any]:
    """A matrix with at least so many rows and columns, filled out with zeros."""
    if rows <= len(array) and width <= array.shape[1]:
        return array
    longer = max(rows, 2 * len(array)) if rows > len(array) else len(array)
    larger = np.zeros((longer, max(width, array.shape[1])), array.dtype)
    larger[: len(array), : array.shape[1]] = array
    return larger


class StateSpace:
    """The states of one defender, by their numbers. Number 0 is no state, and counts as out."""

    def __init__(self, defender: Combatant) -> None:
        self.fighter = defender.fighter
        self.store = Store([defender])
        self.heartbeat: Callable[[], None] = lambda: None
        self._owner = self.store.owner(Owner(self.fighter, defender.state, None))
        self._fighting = np.zeros(1, np.bool_)

    def __len__(self) -> int:
        return self.store.state_count

    def number(self, state: Any) -> int:
        return self.store.state(self._owner, state)

    def fighting(self) -> NDArray[np.bool_]:
        """For every state so far, whether it is still in the fight."""
        if len(self._fighting) < len(self):
            fresh = self.store.states["standing"][len(self._fighting) : len(self)]
            self._fighting = np.concatenate([self._fighting, fresh != OUT])
        return self._fighting

    def ask(self, question: int, a: Numbers, b: Numbers | int = 0, width: int = 1) -> Numbers:
        """`Store.ask`, in stages that may each be stopped. `width` is the work in each answer."""
        answers, b, step = np.empty_like(a), np.full_like(a, b), _BATCH // width + 1
        for start in range(0, len(a), step):
            part = slice(start, start + step)
            try:
                answers[part] = self.store.ask(question, a[part], b[part])
            except TableFull:
                raise too_large(f"{len(self):,} states") from None
            self.heartbeat()
            if self.store.results_resolved > limits.STAND_OUTCOMES:
                raise too_large(f"{limits.STAND_OUTCOMES:,} outcomes")
        return answers


class Upkeep:
    """Something that happens without dice, such as the start of a turn, to those who act so."""

    def __init__(self, space: StateSpace, topic: int, applies_to: Sequence[int]) -> None:
        self._space, self._topic = space, topic
        self._applies_to = np.isin([records.IDLE, records.HOLDING, records.ATTACKING], applies_to)
        self._after = _NOTHING

    def __call__(self, ids: Ids) -> Ids:
        space = self._space
        self._after = _grown(self._after, len(space))
        after: Ids = self._after.take(ids)
        if np.count_nonzero(after) < len(after):
            new = ids[after == 0]
            changed = new[self._applies_to[space.store.states["acts"][new]]].astype(np.int64)
            found = space.ask(self._topic, changed)
            self._after[new, 0] = new
            self._after[changed, 0] = found
            after = self._after.take(ids)
        return after


class AttackMatrix:
    """What one attack does to each state. Defenses are numbered as the fighter lists them."""

    def __init__(self, space: StateSpace, attack: AnyAttack) -> None:
        self._space, self._strike = space, space.store.strike(attack)
        self._names = space.fighter.defense_names
        self._matchups = _NOTHING
        # For each state and defense: its place on the menu, and its entry in the matrices below.
        # Both count from 1, so that 0 can mean illegal, or not worked out yet.
        self._places: Ids = np.zeros((0, len(self._names)), np.int32)
        self._entries: Ids = np.zeros((0, len(self._names)), np.int32)
        self._after: Ids = np.zeros((1, 1), np.int32)
        self._weights: Floats = np.zeros((1, 1))
        self._count = 1
        self._habits: dict[object, Ids] = {}  # each state's defense, likewise from 1

    @property
    def width(self) -> int:
        """The most results that a roll has had."""
        return int(self._after.shape[1])

    def meet(self, ids: Ids) -> None:
        """Find the menus of these states, which all that follows needs."""
        space, store = self._space, self._space.store
        if len(self._matchups) < len(space):
            self._matchups, self._places, self._entries = (
                _grown(each, len(space)) for each in (self._matchups, self._places, self._entries)
            )
        new = ids[self._matchups.take(ids) == 0].astype(np.int64)
        if len(new):
            matchups = self._matchups[new, 0] = space.ask(records.MATCHUP, new, self._strike)
            which, place = np.nonzero(
                np.arange(len(self._names)) < store.matchups["option_count"][matchups, None]
            )
            rolls = store.rolls_of(matchups[which], place)
            self._places[new[which], store.rolls["defense"][rolls]] = place + 1

    def legal(self, ids: Ids) -> NDArray[np.bool_]:
        """For each state, whether each defense is legal."""
        self.meet(ids)
        return np.asarray(self._places.take(ids, axis=0) > 0)

    def _entered(self, ids: Ids, defenses: NDArray[Any]) -> Ids:
        found: Ids = self._entries[ids, defenses]
        if np.count_nonzero(found) == len(found):
            return found
        new, store = (ids[found == 0], defenses[found == 0]), self._space.store
        matchups, places = self._matchups[new[0], 0].astype(np.int64), self._places[new] - 1
        rolls = store.rolls_of(matchups, places)
        counts = store.rolls["result_count"][rolls, None]
        results = np.arange(counts.max())
        firsts = self._space.ask(records.OUTCOMES, matchups, places, len(results))
        first, self._count = self._count, self._count + len(firsts)
        self._after = _grown(self._after, self._count, len(results))
        self._weights = _grown(self._weights, self._count, len(results))
        real, block = results < counts, (slice(first, self._count), slice(len(results)))
        self._after[block] = store.outcomes["after"][firsts[:, None] + results * real] * real
        chances = store.rolls["first_chance"][rolls, None] + results * real
        self._weights[block] = store.chances.array[chances] * real
        found[found == 0] = self._entries[new] = np.arange(first, self._count)
        return found

    def after(self, ids: Ids, defenses: NDArray[Any]) -> Ids:
        """For pairs of a state and a legal defense, the state after each result."""
        entries = self._entered(ids, defenses)
        return np.asarray(self._after.take(entries, axis=0))

    def spread(self, ids: Ids, defenses: NDArray[Any]) -> tuple[Ids, Floats]:
        """The same, with the chance of each result."""
        entries = self._entered(ids, defenses)
        return self._after.take(entries, axis=0), self._weights.take(entries, axis=0)

    def by_habit(self, ids: Ids, priority: tuple[str, ...] | None, health: int) -> NDArray[Any]:
        """Each state's defense by a priority list, or else greedy's against so much health."""
        habit = health if priority is None else priority
        known = self._habits[habit] = _grown(self._habits.get(habit, _NOTHING), len(self._matchups))
        new = ids[known.take(ids) == 0]
        if len(new):
            places = self._places[new]
            if priority is None:
                matchups = self._matchups[new, 0].astype(np.int64)
                wanted = self._space.ask(records.HABIT, matchups, health)[:, None] + 1
                known[new, 0] = 1 + (places == wanted).argmax(axis=1)
            else:
                ranks = np.array([habits.preference(priority, name) for name in self._names])
                known[new, 0] = 1 + np.where(places, ranks * len(ranks) + places, np.inf).argmin(
                    axis=1
                )
        return np.asarray(known.take(ids) - 1)
