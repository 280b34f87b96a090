"""The whole encounter's transitions as integer arrays, for the compiled kernels.

A kernel that meets an empty cell writes down a *question* and sets that work aside. `answer` puts
the questions to the rules, and `publish` copies the answers into the arrays. Only `publish` touches
what kernels read, so `answer` may run beside them.
"""

from collections.abc import Iterable
from typing import Any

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
    HALF,
    SUFFER,
    SUMMARY,
    TURN,
    UNKNOWN,
    Arrays,
)
from buckler.engine.moves import grown
from buckler.engine.transitions import Transitions
from buckler.game import AnyFighter, Fighter, Menu, Option

_Offer = tuple[Option[Any], int, int]
"""An option, its shape, and its half of an answer."""


class _Growing:
    """An array, and the entries that are waiting to join it."""

    def __init__(self, dtype: type) -> None:
        self.array: NDArray[Any] = np.zeros(64, dtype)
        self.size = 1
        self._waiting: list[Any] = []

    def add(self, entries: Iterable[Any]) -> int:
        at, waiting = self.size, len(self._waiting)
        self._waiting += entries
        self.size += len(self._waiting) - waiting
        return at

    def publish(self) -> None:
        if self._waiting:
            self.array = grown(self.array, self.size)
            self.array[self.size - len(self._waiting) : self.size] = self._waiting
            self._waiting = []


class Tables:
    def __init__(self, encounter: Encounter, *, every_option: bool, cumulative: bool) -> None:
        """`every_option` leaves the defense open; `cumulative` stores thresholds for drawing."""
        self.rules = Transitions()
        self.widest_node = 0
        """No attack has more results than this, over all its options."""
        self._every_option, self._cumulative = every_option, cumulative
        self._heap, self._chances = _Growing(np.int32), _Growing(np.float64)
        self._answers = np.zeros((256, 2), np.int64)
        self._entered: list[NDArray[np.int64]] = []
        self._count = 0
        self._new_fields: list[int] = []
        self._new_answers: list[int] = []
        self._address_of: dict[int, int] = {}
        self._number_at: dict[int, int] = {}
        self._chance_at: dict[Chance[Any], int] = {}
        self._offers: dict[tuple[Menu[Any], tuple[int, int]], list[_Offer]] = {}
        self._offer_at: dict[tuple[int, ...], int] = {}
        self._row_at: dict[int, int] = {}
        self._lately: set[int] = set()
        self._answered = 0
        self._fresh: dict[AnyFighter, Any] = {w.fighter: w.state for w in encounter.combatants}
        sides = encounter.sides
        resets = any(type(f).end_round is not Fighter.end_round for f in self._fresh)
        cast = [
            (
                sides.index(who.side),
                who.sheet.attacks,
                turns.TARGETING[who.sheet.tactics.target],
                who.sheet.initiative,
                self._place(who.fighter, who.state),
                resets,
            )
            for who in encounter.combatants
        ]
        self._cast = np.array(cast, np.int32).T.copy()
        self.initiative_at = self._chance(turns.INITIATIVE)
        self.publish()

    def __len__(self) -> int:
        return self._answered

    @property
    def arrays(self) -> Arrays:
        return Arrays(self._cast, self._heap.array, self._answers, self._chances.array)

    def answer(self, questions: set[int]) -> None:
        # A kernel asks again until the answer is published.
        fresh = sorted(questions - self._lately)  # by state, which is kind to the caches
        self._lately = questions
        self._answered += len(fresh)
        for question in fresh:
            address, topic = question >> 2 * FIELD, question >> FIELD & FIELD_MASK
            if topic >= FIRST_ATTACK:
                self._defend(question, self._number_at[address], topic - FIRST_ATTACK)
            else:
                self._change(question, address, topic)

    def _change(self, question: int, address: int, topic: int) -> None:
        number = self._number_at[address]
        fighter, state = self.rules.owners[number], self.rules.states[number]
        if topic == SUFFER:
            hurt = self._place(fighter, fighter.suffer(state, question & FIELD_MASK))
            self._new_answers += (question, hurt)
            return
        if topic == ATTACK:
            attack = fighter.attack(state)
            exerted = self._place(fighter, fighter.exert(state, attack))
            self._new_fields += (address + EXERTED, exerted)
            value = FIRST_ATTACK + self.rules.attack_id(attack)
        elif topic == SUMMARY:
            broken = fighter.breakage(state).values()
            summary = (fighter.is_out(state), *self.lost(fighter, state), *broken)
            value = self._heap.add((len(summary), *summary))
        else:
            change = fighter.start_turn if topic == TURN else fighter.end_round
            value = self._place(fighter, change(state))
        self._new_fields += (address + topic, value)

    def lost(self, fighter: AnyFighter, state: Any) -> tuple[int, ...]:
        """The losses that summaries count. Those who share a fighter may not start at 0."""
        return fighter.losses(self._fresh[fighter], state)

    def _place(self, fighter: AnyFighter, state: Any) -> int:
        number = self.rules.state_id(fighter, state)
        return self._address_of.get(number) or self._describe(number)

    def _describe(self, number: int) -> int:
        fighter, state = self.rules.owners[number], self.rules.states[number]
        address = self._address_of[number] = self._heap.size
        self._number_at[address] = number
        standing = turns.standing_of(fighter, state)
        acts = turns.IDLE if standing == turns.OUT else turns.activity(fighter, state)
        ended = address if standing == turns.OUT else UNKNOWN
        self._heap.add((standing, acts, UNKNOWN, ended, UNKNOWN, UNKNOWN, UNKNOWN))
        return address

    def _defend(self, question: int, state: int, attack: int) -> None:
        """A stake of 0 asks about an attacker with more health than any backlash."""
        rules = self.rules
        menu, pair = rules.menu(state, attack)
        pick = 0, 0
        if len(menu.options) > 1:
            priority = rules.owners[state].priority
            if priority is None or self._every_option:
                pick = rules.greedy(state, attack, menu, question & FIELD_MASK or FIELD_MASK)
            else:
                pick = tactics.first_legal(priority, menu), 0
        offers = self._offers.get((menu, pick)) or self._offer(state, menu, pick)
        for option, shape, offer in offers:
            row = self._row_at.get(pair + shape) or self._row(pair + shape, state, attack, option)
            self._new_answers += (question, offer | row)
            question += 1

    def _offer(self, state: int, menu: Menu[Any], pick: tuple[int, int]) -> list[_Offer]:
        """The pick and, where the defense is left open, the other options after it."""
        (place, reach), names = pick, self.rules.owners[state].defense_names
        options = [menu.options[place]]
        if self._every_option:
            options, reach = [*options, *menu.options[:place], *menu.options[place + 1 :]], 0
        self.widest_node = max(self.widest_node, sum(len(o.chance.results) for o in options))
        offers = self._offers[menu, pick] = []
        for option in options:
            defense = names.index(option.defense)
            record = self._chance(option.chance), defense, len(options), min(reach, FIELD_MASK)
            if record not in self._offer_at:
                self._offer_at[record] = self._heap.add(record)
            offers.append((option, self.rules.shape(option), self._offer_at[record] << HALF))
        return offers

    def _chance(self, chance: Chance[Any]) -> int:
        if chance not in self._chance_at:
            shares = (weight / chance.total for weight in chance.weights)
            values = (*chance.thresholds, 1.0, 1.0, 1.0) if self._cumulative else shares
            self._chance_at[chance] = self._chances.add(values)
        return self._chance_at[chance]

    def _row(self, key: int, state: int, attack: int, option: Option[Any]) -> int:
        after, backlash = self.rules.row(state, attack, option)
        record = [len(after)]
        for number, dealt in zip(after, backlash, strict=True):
            record += (
                self._address_of.get(number) or self._describe(number),
                min(dealt, FIELD_MASK),
            )
        row = self._row_at[key] = self._heap.add(record)
        return row

    def publish(self) -> None:
        self._heap.publish()
        self._chances.publish()
        if self._new_fields:
            self._heap.array[self._new_fields[::2]] = self._new_fields[1::2]
        if self._new_answers:
            new = np.array(self._new_answers, np.int64).reshape(-1, 2)
            self._entered.append(new)
            self._count += len(new)
            if 2 * self._count > len(self._answers):
                # The commonest questions come first, and this order keeps them in their first slot.
                new = np.concatenate(self._entered)
                self._answers = np.zeros((2 << self._count.bit_length(), 2), np.int64)
            compiled(kernels.enter)(self._answers, new)
        self._new_fields, self._new_answers = [], []
