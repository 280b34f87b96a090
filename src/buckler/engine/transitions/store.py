"""One store of what the rules answered, which every engine reads.

It belongs to one thread. It starts empty, and asks a game each thing once, when it is first needed.
"""

import gc
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from buckler.core import fight_rules
from buckler.core.chance import Chance
from buckler.core.game import AnyAttack, AnyFighter, Option
from buckler.engine.kernels.compiled import address_of, compiled
from buckler.engine.kernels.heap import END, TOP, new_heap
from buckler.engine.kernels.pointers import flat, longs
from buckler.engine.policies import greedy, habits
from buckler.engine.transitions import layout as at
from buckler.engine.transitions import learning, lookups
from buckler.engine.transitions.programs import Programs
from buckler.engine.transitions.tracing import Symbol, Traced, call

Numbers = NDArray[np.int64]
Progress = Callable[[int, int | None], None]
"""Told the work done and, where it is known, the whole. It may raise to stop the work."""

_STATES = 1_500_000
_ROOM = 64_000_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Asking the rules makes many tuples and no cycles, so collecting only wastes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Owner(NamedTuple):
    """Those whose states are alike, and can be shared."""

    fighter: AnyFighter
    example: Any
    """A state: the one that losses are counted from."""
    priority: tuple[str, ...] | None

    @property
    def in_parts(self) -> bool:
        return hasattr(self.example, "_fields") and len(self.example) <= at.MOST_PARTS

    def parts(self, state: Any) -> list[Any]:
        return [state[n] for n in range(len(self.example))] if self.in_parts else [state]

    def whole(self, parts: list[Any]) -> Any:
        return self.example._make(parts[: len(self.example)]) if self.in_parts else parts[0]


class Store:
    def __init__(self) -> None:
        states_end = _STATES * at.STATE_SIZE
        self.heap = new_heap(states_end, _ROOM, at.CALLS, at.STATES, at.CELLS, at.ROWS, at.MEMOS)
        self.heap[[at.STATES_TOP, at.STATES_END]] = at.FIRST_STATE, states_end
        self._rules = _Rules(self.heap)
        self.programs = self._rules.programs
        self.strike, self.offer = self._rules.strike, self._rules.offer
        self._answer = self._rules.answer  # kept, as the heap holds only its address
        header = longs(flat(self.heap))
        header[at.PYTHON], header[at.LEARN] = id(self._answer), address_of(learning.answer)

    def __del__(self) -> None:
        # The programs refer back to their maker, which would keep the heap until a collection.
        vars(self.programs).clear()
        vars(self._rules).clear()

    @property
    def outcomes(self) -> int:
        """How many results of rolls it has worked out."""
        return int(self.heap[at.OUTCOMES])

    @property
    def state_count(self) -> int:
        """One more than the highest state's number."""
        return int(self.heap[at.STATES_TOP]) // at.STATE_SIZE

    @property
    def states(self) -> NDArray[np.int32]:
        """A row for each state's number."""
        return self.heap[: self.heap[at.STATES_TOP]].reshape(-1, at.STATE_SIZE)

    @property
    def fullness(self) -> float:
        used = self.heap[TOP] - self.heap[at.STATES_END]
        return float(
            max(self.state_count / _STATES, used / (self.heap[END] - self.heap[at.STATES_END]))
        )

    def owner(self, owner: Owner) -> int:
        """The address of a new owner."""
        nothing = (0,) * len(owner.fighter.loss_names)
        address = self.programs.write([0] * at.TOPICS)
        self.heap[address + at.BACKLASH_REGRET] = self.programs.listed(
            owner.fighter.regret(nothing, 1)
        )
        self._rules.owners[address] = owner
        return address

    def state(self, owner: int, state: Any) -> int:
        program = self.programs.program(self._rules.owners[owner].parts(state), ())
        return int(self.ask(at.NEW_STATE, owner, program)[0])

    def state_at(self, address: int) -> Any:
        return self._rules.state_at(address)

    def ask(self, question: int, a: ArrayLike, b: ArrayLike, c: ArrayLike = 0) -> Numbers:
        """`lookups.look_up` for whole arrays."""
        asked = np.empty((np.broadcast(a, b, c).size, 3), np.int64)
        asked[:, 0], asked[:, 1], asked[:, 2] = a, b, c
        answers = np.empty(len(asked), np.int64)
        compiled(lookups.look_up)(self.heap, question, asked, answers)
        return answers

    def listed(self, address: int) -> list[int]:
        return list(self.heap[address + 1 : address + 1 + self.heap[address]].tolist())


class _Rules:
    """What each topic asks of a game, and how its answers are written in the heap."""

    def __init__(self, heap: NDArray[np.int32]) -> None:
        self.heap = flat(heap)
        self.programs = Programs(heap)
        self.owners: dict[int, Owner] = {}
        self._attacks: dict[int, AnyAttack] = {}
        self._offers: dict[tuple[int, str, Chance[Any]], int] = {}

    def answer(self) -> None:
        heap = self.heap
        question, subject, detail = heap[at.QUESTION], heap[at.SUBJECT], heap[at.DETAIL]
        if question == at.CALL:
            self.programs.make_call(subject, detail)
        elif question == at.TRACE:
            heap[at.SUBJECT] = heap[subject + detail] = self._trace(self.owners[subject], detail)
        else:
            state, attack = (
                heap[subject + at.CELL_STATE],
                self._attacks[heap[subject + at.CELL_STRIKE]],
            )
            fighter = self.owners[heap[state + at.OWNER]].fighter
            heap[at.SUBJECT] = greedy.pick(fighter, self.state_at(state), attack, detail)

    def state_at(self, address: int) -> Any:
        owner, *parts = self.heap[address : address + at.STATE_KEY].tolist()
        return self.owners[owner].whole([self.programs.thing(part) for part in parts])

    def _trace(self, owner: Owner, topic: int) -> int:
        *parts, a, b, c = map(Symbol, range(at.MOST_PARTS + 3))
        game: Any = Traced(owner.fighter)
        state, listed = owner.whole(parts), self.programs.listed
        after, numbers = None, []
        match topic:
            case at.DESCRIPTION:
                out, shelter = game.is_out(state), game.shelter(state)
                standing = call(fight_rules.standing, out, shelter, game.health(state))
                acts = call(_acts, out, shelter, game.takes_turns(state), game.will_attack(state))
                numbers = [standing, acts, 0]
            case at.STARTED:
                after = game.start_turn(state)
            case at.RESTED:
                after = game.end_round(state)
            case at.EXERTED:
                after = game.exert(state, game.attack(state))
            case at.SUFFERED:
                after = game.suffer(state, a)
            case at.RESOLVED:
                resolved = game.resolve(game.declare(state, b)[0], a, b, c)
                after, numbers = resolved[0], [resolved[1]]
            case at.ATTACK:
                numbers = [call(self.strike, game.attack(state))]
            case at.MENU:
                numbers = [call(partial(self._menu, owner), game.menu(state, a).options)]
            case at.REGRET:
                numbers = [call(listed, game.regret(game.losses(owner.example, state), 0))]
            case at.SUMMARY:
                lost = game.losses(owner.example, state)
                numbers = [call(self._summary, game.is_out(state), lost, game.breakage(state))]
        return self.programs.program([] if after is None else owner.parts(after), numbers)

    def strike(self, attack: AnyAttack) -> int:
        address = self.programs.shared(*map(self.programs.value, (attack.aim, attack.blow)))
        self._attacks.setdefault(address, attack)
        return address

    def _menu(self, owner: Owner, options: tuple[Option[Any], ...]) -> int:
        names = owner.fighter.defense_names
        offers = [self.offer(names.index(o.defense), o.defense, o.chance) for o in options]
        habit = habits.first_legal(owner.priority or (), [option.defense for option in options])
        weighs = owner.priority is None and len(options) > 1
        return self.programs.shared(at.WEIGHED if weighs else habit, len(offers), *offers)

    def offer(self, number: int, defense: str, chance: Chance[Any]) -> int:
        key, programs = (number, defense, chance), self.programs
        if key not in self._offers:
            # The number of ways that the dice can fall goes just before their shares.
            shares = [float(chance.total), *(weight / chance.total for weight in chance.weights)]
            steps, slices = chance.thresholds, range(at.GUIDE_SIZE)
            self._offers[key] = programs.write(
                [
                    number,
                    programs.value(defense),
                    programs.listed(map(programs.value, chance.results)),
                    programs.write_floats(shares) + 1,
                    programs.write_floats(steps),
                    *(bisect_right(steps, n / at.GUIDE_SIZE) for n in slices),
                ]
            )
        return self._offers[key]

    def _summary(
        self, out: bool, lost: tuple[int, ...], items: tuple[tuple[str, bool], ...]
    ) -> int:
        return self.programs.listed((out, *lost, *(broken for _, broken in items)))


def _acts(out: bool, shelter: str | None, takes_turns: bool, will_attack: bool) -> int:
    if out or not takes_turns:
        return at.IDLE
    return at.ATTACKING if will_attack and not shelter else at.HOLDING
