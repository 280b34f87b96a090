"""One defender's transitions as arrays, so that NumPy can move all its states at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import OUT
from buckler.core.game import AnyAttack
from buckler.engine.kernels.heap import HeapFull
from buckler.engine.policies import habits
from buckler.engine.transitions import layout as at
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


class Space:
    """The states of one defender, by their numbers. Number 0 is no state, and counts as out."""

    def __init__(self, defender: Combatant) -> None:
        self.fighter = defender.fighter
        self.store = Store()
        self.heartbeat: Callable[[], None] = lambda: None
        self._owner = self.store.owner(Owner(self.fighter, defender.state, None))
        self._fighting = np.zeros(at.FIRST_STATE // at.STATE_SIZE, np.bool_)

    def __len__(self) -> int:
        return self.store.state_count

    def number(self, state: Any) -> int:
        return self.store.state(self._owner, state) // at.STATE_SIZE

    def fighting(self) -> NDArray[np.bool_]:
        """For every state so far, whether it is still in the fight."""
        if len(self._fighting) < len(self):
            fresh = self.store.states[len(self._fighting) :, at.STANDING]
            self._fighting = np.concatenate([self._fighting, fresh != OUT])
        return self._fighting

    def ask(self, question: int, a: Numbers, b: Numbers | int, width: int = 1) -> Numbers:
        """`Store.ask`, in stages that may each be stopped. `width` is the work in each answer."""
        answers, b, step = np.empty_like(a), np.full_like(a, b), _BATCH // width + 1
        for start in range(0, len(a), step):
            part = slice(start, start + step)
            try:
                answers[part] = self.store.ask(question, a[part], b[part])
            except HeapFull:
                raise too_large(f"{len(self):,} states") from None
            self.heartbeat()
            if self.store.outcomes > limits.STAND_OUTCOMES:
                raise too_large(f"{limits.STAND_OUTCOMES:,} outcomes")
        return answers


class Passing:
    """Something that happens without dice, such as the start of a turn, to those it `befalls`."""

    def __init__(self, space: Space, topic: int, befalls: Sequence[int]) -> None:
        self._space, self._topic = space, topic
        self._befalls = np.isin([at.IDLE, at.HOLDING, at.ATTACKING], befalls)
        self._after = _NOTHING

    def __call__(self, ids: Ids) -> Ids:
        space = self._space
        self._after = _grown(self._after, len(space))
        after: Ids = self._after.take(ids)
        if np.count_nonzero(after) < len(after):
            new = ids[after == 0]
            changed = new[self._befalls[space.store.states[new, at.ACTS]]].astype(np.int64)
            found = space.ask(at.NEW_MEMO, changed * at.STATE_SIZE, self._topic)
            self._after[new, 0] = new
            self._after[changed, 0] = found // at.STATE_SIZE
            after = self._after.take(ids)
        return after


class Against:
    """What one attack does to each state. Defenses are numbered as the fighter lists them."""

    def __init__(self, space: Space, attack: AnyAttack) -> None:
        self._space, self._strike = space, space.store.strike(attack)
        self._names = space.fighter.defense_names
        self._cells = _NOTHING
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
        space, heap = self._space, self._space.store.heap
        if len(self._cells) < len(space):
            self._cells, self._places, self._entries = (
                _grown(each, len(space)) for each in (self._cells, self._places, self._entries)
            )
        new = ids[self._cells.take(ids) == 0].astype(np.int64)
        if len(new):
            cells = self._cells[new, 0] = space.ask(at.NEW_CELL, new * at.STATE_SIZE, self._strike)
            which, place = np.nonzero(
                np.arange(len(self._names)) < heap[cells + at.OPTION_COUNT, None]
            )
            offers = heap[cells[which] + at.OPTIONS + 2 * place]
            self._places[new[which], heap[offers + at.DEFENSE]] = place + 1

    def legal(self, ids: Ids) -> NDArray[np.bool_]:
        """For each state, whether each defense is legal."""
        self.meet(ids)
        return np.asarray(self._places.take(ids, axis=0) > 0)

    def _entered(self, ids: Ids, defenses: NDArray[Any]) -> Ids:
        found: Ids = self._entries[ids, defenses]
        if np.count_nonzero(found) == len(found):
            return found
        new, heap = (ids[found == 0], defenses[found == 0]), self._space.store.heap
        cells, places = self._cells[new[0], 0].astype(np.int64), self._places[new] - 1
        offers = heap[cells + at.OPTIONS + 2 * places]
        counts = heap[heap[offers + at.RESULTS], None]
        results = np.arange(counts.max())
        rows = self._space.ask(at.NEW_ROW, cells, places, len(results))
        first, self._count = self._count, self._count + len(rows)
        self._after = _grown(self._after, self._count, len(results))
        self._weights = _grown(self._weights, self._count, len(results))
        real, block = results < counts, (slice(first, self._count), slice(len(results)))
        outcomes = rows[:, None] + at.FIRST_OUTCOME + at.OUTCOME_SIZE * results
        self._after[block] = heap[outcomes + at.AFTER] // at.STATE_SIZE * real
        shares = heap[offers + at.SHARES, None] + results * real
        self._weights[block] = heap.view(np.float64)[shares] * real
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
        known = self._habits[habit] = _grown(self._habits.get(habit, _NOTHING), len(self._cells))
        new = ids[known.take(ids) == 0]
        if len(new):
            places = self._places[new]
            if priority is None:
                cells = self._cells[new, 0].astype(np.int64)
                wanted = self._space.ask(at.NEW_HABIT, cells, health)[:, None] + 1
                known[new, 0] = 1 + (places == wanted).argmax(axis=1)
            else:
                ranks = np.array([habits.preference(priority, name) for name in self._names])
                known[new, 0] = 1 + np.where(places, ranks * len(ranks) + places, np.inf).argmin(
                    axis=1
                )
        return np.asarray(known.take(ids) - 1)
