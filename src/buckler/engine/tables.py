"""The whole encounter's transitions as integer arrays, for the compiled kernels.

A kernel that meets an empty cell writes down a *question* and sets that work aside. `answer` puts
the questions to the rules, and `publish` copies the answers into the arrays. Only `publish` touches
what kernels read, so `answer` may run beside them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.chance import Chance
from buckler.encounter import Encounter
from buckler.engine import kernels, tactics, turns
from buckler.engine.compiled import compiled
from buckler.engine.kernels import (
    ATTACK,
    EXERTED,
    FIELD,
    FIELD_MASK,
    FIRST_ATTACK,
    ROUND,
    SUFFER,
    SUMMARY,
    TURN,
)
from buckler.engine.moves import grown
from buckler.engine.transitions import Transitions
from buckler.game import AnyFighter, Option


class Arrays(NamedTuple):
    """What every kernel reads. `kernels` gives the layouts."""

    cast: NDArray[np.int32]
    states: NDArray[np.int32]
    answers: NDArray[np.int64]
    records: NDArray[np.int32]
    chances: NDArray[np.float64]


class _Growing:
    """An array, and the entries that are waiting to join it."""

    def __init__(self, dtype: type) -> None:
        self.array: NDArray[Any] = np.zeros(64, dtype)
        self._size = 0
        self._waiting: list[Any] = []

    def add(self, entries: Iterable[Any]) -> int:
        at = self._size + len(self._waiting)
        self._waiting += entries
        return at

    def publish(self) -> None:
        if self._waiting:
            end = self._size + len(self._waiting)
            self.array = grown(self.array, end)
            self.array[self._size : end] = self._waiting
            self._size, self._waiting = end, []


class Tables:
    def __init__(self, encounter: Encounter, *, every_option: bool, cumulative: bool) -> None:
        """`every_option` leaves the defense open; `cumulative` stores thresholds for drawing."""
        self.rules = Transitions()
        self._every_option, self._cumulative = every_option, cumulative
        self._records, self._chances = _Growing(np.int32), _Growing(np.float64)
        self._states = np.full((64, kernels.STATE_COLUMNS), kernels.UNKNOWN, np.int32)
        self._index = np.full((256, 2), kernels.UNKNOWN, np.int64)
        self._indexed = 0
        self.widest_cell = 0
        """The most results in any one cell, over all its options."""
        self._described: set[int] = set()
        self._answered: set[int] = set()
        self._new_states: list[tuple[int, int, int]] = []
        self._new_columns: list[tuple[int, int, int]] = []
        self._new_keys: list[tuple[int, int]] = []
        self._chance_at: dict[Chance[Any], int] = {}
        self._row_at: dict[int, int] = {}
        self._fresh: dict[AnyFighter, Any] = {w.fighter: w.state for w in encounter.combatants}
        sides = encounter.sides
        cast = [
            (
                sides.index(who.side),
                who.sheet.attacks,
                turns.TARGETING[who.sheet.tactics.target],
                who.sheet.initiative,
                self._number(who.fighter, who.state),
            )
            for who in encounter.combatants
        ]
        self._cast = np.array(cast, np.int32).reshape(-1, 5).T.copy()
        self.initiative_at = self._chance(turns.INITIATIVE)
        self.publish()

    def __len__(self) -> int:
        return len(self._answered)

    @property
    def arrays(self) -> Arrays:
        records, chances = self._records.array, self._chances.array
        return Arrays(self._cast, self._states, self._index, records, chances)

    def answer(self, questions: Iterable[int]) -> None:
        rules = self.rules
        for question in questions:
            if question in self._answered:
                continue
            self._answered.add(question)
            number, topic = question >> 2 * FIELD, question >> FIELD & FIELD_MASK
            fighter, state = rules.owners[number], rules.states[number]
            if topic >= FIRST_ATTACK:
                record = self._cell(number, topic - FIRST_ATTACK, question & FIELD_MASK)
                self._new_keys.append((question, record))
            elif topic == SUFFER:
                hurt = fighter.suffer(state, question & FIELD_MASK)
                self._new_keys.append((question, self._number(fighter, hurt)))
            elif topic == ATTACK:
                attack = fighter.attack(state)
                exerted = self._number(fighter, fighter.exert(state, attack))
                self._new_columns.append((number, EXERTED, exerted))
                self._new_columns.append((number, ATTACK, FIRST_ATTACK + rules.attack_id(attack)))
            elif topic == SUMMARY:
                lost = fighter.losses(self._fresh[fighter], state)
                summary = (fighter.is_out(state), *lost, *fighter.breakage(state).values())
                self._new_columns.append(
                    (number, SUMMARY, self._records.add((len(summary), *summary)))
                )
            else:
                later = {TURN: fighter.start_turn, ROUND: fighter.end_round}[topic](state)
                self._new_columns.append((number, topic, self._number(fighter, later)))

    def baseline(self, fighter: AnyFighter, state: Any) -> tuple[int, ...]:
        """The losses that summaries count at `state`: those who share a fighter may differ."""
        return fighter.losses(self._fresh[fighter], state)

    def _number(self, fighter: AnyFighter, state: Any) -> int:
        number = self.rules.state_id(fighter, state)
        self._describe(number)
        return number

    def _describe(self, number: int) -> None:
        if number not in self._described:
            self._described.add(number)
            fighter, state = self.rules.owners[number], self.rules.states[number]
            acts = turns.has_turn(fighter, state) + turns.attacks_now(fighter, state)
            self._new_states.append((number, turns.standing_of(fighter, state), acts))

    def _cell(self, state: int, attack: int, stake: int) -> int:
        """A stake of 0 asks about an attacker with more health than any backlash."""
        rules = self.rules
        options, fighter = rules.options(state, attack), rules.owners[state]
        reach = 0
        if self._every_option or fighter.priority is None:
            pick = rules.greedy(state, attack, options, stake or FIELD_MASK)
            if len(options) > 1 and not (stake or self._every_option):
                reach = rules.reach(state, attack, options)
        else:
            pick = tactics.first_legal(fighter.priority, [option.defense for option in options])
        offered = [options[pick]]
        if self._every_option:
            offered += options[:pick] + options[pick + 1 :]
        record = [reach, len(offered)]
        if not self._cumulative:
            results = sum(len(option.chance.results) for option in offered)
            self.widest_cell = max(self.widest_cell, results)
        for option in offered:
            defense = fighter.defense_names.index(option.defense)
            record += (defense, self._chance(option.chance), self._row(state, attack, option))
        return self._records.add(record)

    def _chance(self, chance: Chance[Any]) -> int:
        at = self._chance_at.get(chance)
        if at is None:
            shares = (weight / chance.total for weight in chance.weights)
            at = self._chances.add(chance.thresholds if self._cumulative else shares)
            self._chance_at[chance] = at
        return at

    def _row(self, state: int, attack: int, option: Option[Any]) -> int:
        key = self.rules.row_key(state, attack, option)
        at = self._row_at.get(key)
        if at is None:
            after, backlash = self.rules.row(state, attack, option)
            record = [len(after)]
            for number, dealt in zip(after, backlash, strict=True):
                self._describe(number)
                record += (number, dealt)
            at = self._row_at[key] = self._records.add(record)
        return at

    def publish(self) -> None:
        self._records.publish()
        self._chances.publish()
        self._states = grown(self._states, len(self.rules.states))
        if self._new_states:
            new = np.array(self._new_states, np.int32)
            self._states[new[:, 0], kernels.STANDING] = new[:, 1]
            self._states[new[:, 0], kernels.ACTS] = new[:, 2]
        if self._new_columns:
            new = np.array(self._new_columns, np.int32)
            self._states[new[:, 0], new[:, 1]] = new[:, 2]
        if self._new_keys:
            self._enter(np.array(self._new_keys, np.int64))
        self._new_states, self._new_columns, self._new_keys = [], [], []

    def _enter(self, entries: NDArray[np.int64]) -> None:
        self._indexed += len(entries)
        if 2 * self._indexed > len(self._index):
            entries = np.concatenate([self._index[self._index[:, 0] >= 0], entries])
            self._index = np.full((2 << self._indexed.bit_length(), 2), kernels.UNKNOWN, np.int64)
        compiled(kernels.enter)(self._index, entries)
