"""One store of what the rules answered, which every engine reads.

It belongs to one thread. It starts empty, and asks a game each thing once, when it is first needed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from buckler import limits
from buckler.engine.kernels.compiled import address_of, compiled
from buckler.engine.kernels.heap import FILLED, new_heap
from buckler.engine.kernels.pointers import flat, longs
from buckler.engine.transitions import filling, lookups
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.topics import Owner, Topics

Numbers = NDArray[np.int64]
Progress = Callable[[int, int | None], None]
"""Told the work done and, where it is known, the whole. It may raise to stop the work."""

_ROOM = 64_000_000
_STATE_BYTES, _RECORD_BYTES, _OUTCOME_BYTES = 320, 70, 12


class Store:
    def __init__(self) -> None:
        self.heap = new_heap(at.STATES_END, _ROOM, at.CALLS, at.STATES, at.CELLS, at.ROWS, at.MEMOS)
        self.heap[at.STATES_TOP] = at.FIRST_STATE
        self._topics = Topics(self.heap)
        self.programs = self._topics.programs
        self.strike, self.offer = self._topics.strike, self._topics.offer
        self._answer = self._topics.answer  # kept, as the heap holds only its address
        header = longs(flat(self.heap))
        header[at.PYTHON], header[at.FILL] = id(self._answer), address_of(filling.answer)

    def __del__(self) -> None:
        # The programs refer back to their maker, which would keep the heap until a collection.
        vars(self.programs).clear()
        vars(self._topics).clear()

    @property
    def outcomes(self) -> int:
        """How many results of rolls it has worked out."""
        return int(self.heap[at.OUTCOMES])

    @property
    def state_count(self) -> int:
        """One more than the highest state's number."""
        return int(self.heap.item(at.STATES_TOP)) // at.STATE_SIZE

    @property
    def states(self) -> NDArray[np.int32]:
        """A row for each state's number."""
        return self.heap[: self.heap[at.STATES_TOP]].reshape(-1, at.STATE_SIZE)

    @property
    def is_full(self) -> bool:
        """Whether whoever plays fights in it should start afresh, to keep memory bounded.

        Its size is reckoned from what it has been asked, which is the same in every run. The bytes
        that it really holds also depend on what a game's caches happened to keep.
        """
        records = sum(int(self.heap[table + FILLED]) for table in (at.CELLS, at.ROWS, at.MEMOS))
        size = (
            self.state_count * _STATE_BYTES
            + records * _RECORD_BYTES
            + self.outcomes * _OUTCOME_BYTES
        )
        return max(size, 2 * self.programs.bytes_held) > limits.STUDY_BYTES

    def owner(self, owner: Owner) -> int:
        """The address of a new owner."""
        nothing = (0,) * len(owner.fighter.loss_names)
        address = self.programs.write([0] * at.TOPICS)
        self.heap[address + at.BACKLASH_REGRET] = self.programs.listed(
            owner.fighter.regret(nothing, 1)
        )
        self._topics.owners[address] = owner
        return address

    def state(self, owner: int, state: Any) -> int:
        program = self.programs.program(self._topics.owners[owner].parts(state), ())
        return int(self.ask(at.NEW_STATE, owner, program)[0])

    def ask(self, question: int, a: ArrayLike, b: ArrayLike, c: ArrayLike = 0) -> Numbers:
        """`lookups.look_up` for whole arrays."""
        asked = np.empty((np.broadcast(a, b, c).size, 3), np.int64)
        asked[:, 0], asked[:, 1], asked[:, 2] = a, b, c
        answers = np.empty(len(asked), np.int64)
        compiled(lookups.look_up)(self.heap, question, asked, answers)
        return answers
