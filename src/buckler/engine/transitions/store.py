"""One store of what the rules answered, which every engine reads.

Compiled rules would be hard to read, so they stay in Python and the store memoizes them. It starts
empty, asks a game each thing once, when it is first needed, and keeps the answer in the tables of
`records.py`. It belongs to one thread.
"""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from buckler import limits
from buckler.core import relations
from buckler.core.combatant import Combatant
from buckler.engine.kernels.compiled import address_of, compiled
from buckler.engine.kernels.index import Index
from buckler.engine.kernels.tables import Doubles, Ints, Longs, Table, resize
from buckler.engine.transitions import filling, lookups, records
from buckler.engine.transitions.topics import Owner, Topics

Numbers = NDArray[np.int64]
Progress = Callable[[int, int | None], None]
"""Told the work done and, where it is known, the whole. It may raise to stop the work."""

_MOST_STATES, _MOST_MATCHUPS = 1_500_000, 5_000_000
# What each thing is reckoned to take, with its share of the indexes and the calls that made it.
_EMPTY_BYTES, _RECORD_BYTES, _OUTCOME_BYTES = 7_360, 70, 12
_STATE_BYTES, _PART_BYTES = 320, 32


def widths(combatants: Sequence[Combatant], with_places: bool) -> tuple[int, int]:
    """What the tables need for these: the parts of a state, and the defenses in a menu."""
    parts = max(Owner(who.fighter, who.state, None).part_count for who in combatants)
    defenses = max(len(who.fighter.defense_names) for who in combatants)
    return parts + with_places, defenses


class Store(records.Records):
    def __init__(
        self,
        combatants: Sequence[Combatant],
        *,
        with_features: bool = False,
        with_places: bool = False,
    ) -> None:
        """Its tables are as wide as these combatants' states and menus need.

        `with_places`, each of its states also says where its owner is, or that it has fled.
        """
        parts, defenses = widths(combatants, with_places)
        super().__init__(
            states=Table(records.State, 1, _MOST_STATES),
            state_keys=Table(records.StateKey, 1, _MOST_STATES, parts=parts),
            details=Table(records.Details, 1, _MOST_STATES),
            inputs=Table(records.Inputs, 1, _MOST_STATES, features=with_features * (1 + parts)),
            state_count=1,
            summaries=Table(records.Summary, 1),
            memos=Table(records.Memo, 1),
            strikes=Table(records.Strike, 1),
            actions=Table(records.Action, 1),
            guards=Table(records.Guard, 1),
            rolls=Table(records.Roll, 1),
            chances=Doubles(),
            thresholds=Longs(),
            menus=Table(records.Menu, 1),
            matchups=Table(records.Matchup, 1, _MOST_MATCHUPS, first_outcomes=defenses),
            transitions=Table(records.Transition, 1),
            outcomes=Table(records.Outcome, 1),
            choices=Table(records.Choice, 1),
            lists=Ints([0]),
            owners=Table(records.Owner, 1),
            programs=Table(records.Program, 1),
            calls=Table(records.Call),
            registers=Ints([0]),
            known_calls=Ints([0]),
            best_regret=Table(records.RegretSum),
            queries=Table(records.Query),
            fill_address=address_of(filling.answer),
        )
        self.state_index = Index(self.state_keys, 1 + parts)
        self.memo_index, self.matchup_index = Index(self.memos, 3), Index(self.matchups, 2)
        self.transition_index = Index(self.transitions, 5)
        self.call_index = Index(self.known_calls)
        self._numbers: dict[tuple[int, Any, int], int] = {}
        self._owners: dict[Owner, int] = {}
        self._state_bytes = max(_STATE_BYTES, _PART_BYTES * parts)
        # The proxy lets a store's memory go as soon as its last user does.
        self._topics = topics = Topics(
            weakref.proxy(self), parts, with_places, relations.among(combatants)
        )
        self.strike, self.roll, self.step_roll = topics.strike, topics.roll, topics.step_roll
        self.state_of = topics.state_of
        self.value, self.listed = topics.programs.value, topics.programs.listed
        self.new_list, self.true_value = topics.programs.new_list, self.value(True)
        self._callbacks = topics.programs.make_call, topics.trace, topics.pick_exactly
        self.make_call, self.trace, self.pick_exactly = map(id, self._callbacks)

    def __del__(self) -> None:
        # The programs refer back to their maker, which would keep every value until a collection.
        if topics := vars(self).get("_topics"):
            vars(topics.programs).clear()
            vars(topics).clear()

    @property
    def is_full(self) -> bool:
        """Whether whoever plays fights in it should start afresh, to keep memory bounded."""
        return self.size > limits.STUDY_BYTES

    @property
    def size(self) -> int:
        """About how many bytes it takes.

        That is reckoned from what it has been asked, which is the same in every run. The bytes
        that it really holds also depend on what a game's caches happened to keep.
        """
        indexes = self.matchup_index, self.transition_index, self.memo_index
        size = (
            _EMPTY_BYTES
            + self.state_count * self._state_bytes
            + sum(index.count for index in indexes) * _RECORD_BYTES
            + self.results_resolved * _OUTCOME_BYTES
        )
        return max(size, 2 * self._topics.programs.bytes_held)

    def owner(self, owner: Owner) -> int:
        """An owner's number."""
        if owner not in self._owners:
            regret = owner.fighter.regret((0,) * len(owner.fighter.loss_names), 1)
            number = self._owners[owner] = self.owners.append(backlash_regret=self.listed(regret))
            self._topics.owners[number] = owner
        return self._owners[owner]

    def state(self, owner: int, state: Any, place: int = 0) -> int:
        """The number of a state that Python holds."""
        topics, key = self._topics, (owner, state, place)
        if key not in self._numbers:
            program = topics.programs.program(topics.key(topics.owners[owner], state, place), ())
            self._numbers[key] = int(self.ask(records.STATE, owner, program)[0])
        return self._numbers[key]

    def ask(self, question: int, subjects: ArrayLike, arguments: ArrayLike = 0) -> Numbers:
        """`filling.answer` for whole arrays."""
        resize(self.queries, np.broadcast(subjects, arguments).size)
        queries = self.queries.array
        queries["subject"], queries["argument"] = subjects, arguments
        compiled(lookups.answer_queries)(self, question)
        return queries["answer"].astype(np.int64)

    def rolls_of(self, matchups: Numbers, options: ArrayLike) -> Numbers:
        """`lookups.roll_of` for whole arrays."""
        places = self.matchups["rolls"][matchups] + 1 + options
        return np.asarray(self.lists.array[places], np.int64)
