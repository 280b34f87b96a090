"""The whole encounter's transitions as integer arrays, for the compiled kernels.

A kernel that meets an empty cell writes down a *question* and sets that work aside. `answer` puts
the questions to the rules, and `publish` copies the answers into the arrays. Only `publish` touches
what kernels read, so `answer` may run beside them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core import fight_rules as turns
from buckler.core.chance import Chance
from buckler.core.encounter import Encounter
from buckler.core.game import AnyFighter, Fighter, Option
from buckler.engine.kernels import turns as kernels
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.turns import (
    ATTACK,
    EXERTED,
    FIELD,
    FIELD_MASK,
    FIRST_ATTACK,
    HALF,
    NUMBER,
    SUFFER,
    SUMMARY,
    TURN,
    UNKNOWN,
    Arrays,
)
from buckler.engine.policies import habits
from buckler.engine.policies.greedy import Greed
from buckler.engine.transitions.batches import Column, Numbers, grown, once
from buckler.engine.transitions.store import Transitions

_WEIGHS: int = FIELD_MASK  # in place of an option's place: greedy picks
_ROOM = FIELD_MASK + 2  # for a place or a reach in a packed number


class _Offer(NamedTuple):
    option: Option[Any]
    shape: int
    address: int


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
        self._greed = Greed(self.rules)
        self.widest_node = 0
        """No attack has more results than this, over all its options."""
        self._every_option, self._cumulative = every_option, cumulative
        self._heap, self._chances = _Growing(np.int32), _Growing(np.float64)
        self._answers = np.zeros((256, 2), np.int64)
        self._entered: list[NDArray[np.int64]] = []
        self._count = 0
        self._new_fields: list[int] = []
        self._new_answers: list[Numbers] = []
        self._address_of: dict[int, int] = {}
        self._chance_at: dict[Chance[Any], int] = {}
        self._record_at: dict[tuple[int, ...], int] = {}
        self._habits = Column()
        self._offers: list[_Offer] = []
        self._offer_ids: dict[int, int] = {}
        self._shapes, self._addresses = Column(), Column()
        self._row_at: dict[int, int] = {}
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

    def unanswered(self, questions: Numbers) -> Numbers:
        """Those of some questions that nothing published since has answered, each once."""
        still = np.empty(len(questions), np.bool_)
        compiled(kernels.sift)(self._heap.array, self._answers, questions, still)
        return np.unique(questions[still])

    def answer(self, questions: Numbers) -> None:
        """Answer distinct questions. Sorted, they come by state, which is kind to the caches."""
        self._answered += len(questions)
        states = self._heap.array[(questions >> 2 * FIELD) + NUMBER].astype(np.int64)
        attacks = (questions >> FIELD & FIELD_MASK) - FIRST_ATTACK
        attacked = attacks >= 0
        if attacked.any():
            self._defend(questions[attacked], states[attacked], attacks[attacked])
        for question, state in zip(
            questions[~attacked].tolist(), states[~attacked].tolist(), strict=True
        ):
            self._change(question, state)

    def _change(self, question: int, number: int) -> None:
        address, topic = question >> 2 * FIELD, question >> FIELD & FIELD_MASK
        fighter, state = self.rules.owners[number], self.rules.states[number]
        if topic == SUFFER:
            hurt = self._place(fighter, fighter.suffer(state, question & FIELD_MASK))
            self._new_answers.append(np.array([[question, hurt]]))
            return
        if topic == ATTACK:
            attack = fighter.attack(state)
            exerted = self._place(fighter, fighter.exert(state, attack))
            self._new_fields += (address + EXERTED, exerted)
            value = FIRST_ATTACK + self.rules.attack_id(attack)
        elif topic == SUMMARY:
            broken = fighter.breakage(state).values()
            summary = (fighter.is_out(state), *self.lost(fighter, state), *broken)
            value = self._shared((len(summary), *summary))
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
        standing = turns.standing_of(fighter, state)
        acts = turns.IDLE if standing == turns.OUT else turns.activity(fighter, state)
        ended = address if standing == turns.OUT else UNKNOWN
        self._heap.add((standing, acts, UNKNOWN, ended, UNKNOWN, UNKNOWN, UNKNOWN, number))
        return address

    def _defend(self, questions: Numbers, states: Numbers, attacks: Numbers) -> None:
        rules = self.rules
        menus = rules.menu_ids(states, attacks)
        places = self._habits.at(menus, self._habit)
        reaches, weighs = np.zeros_like(places), places == _WEIGHS
        # A stake of 0 asks about an attacker with more health than any backlash.
        stakes = (questions[weighs] - 1 & FIELD_MASK) + 1
        places[weighs], reaches[weighs] = self._greed.pick(
            states[weighs], attacks[weighs], menus[weighs], stakes
        )
        if self._every_option:
            cells, nth, places = self._pick_first(menus, places)
            questions, states, attacks = questions[cells] + nth, states[cells], attacks[cells]
            menus, reaches = menus[cells], np.zeros_like(places)
        reaches = np.minimum(reaches, FIELD_MASK)
        keys = (menus * _ROOM + places) * _ROOM + reaches
        offers = once(self._offer_ids, keys, self._offer, menus, places, reaches)
        shapes = self._shapes.at(offers, lambda offer: self._offers[offer].shape)
        addresses = self._addresses.at(offers, lambda offer: self._offers[offer].address)
        keys = rules.pairs(states, attacks) + shapes
        rows = once(self._row_at, keys, self._row, states, attacks, offers)
        self._new_answers.append(np.column_stack([questions, addresses << HALF | rows]))

    def _habit(self, menu: int) -> int:
        """The place of the option that is always taken from a menu, or else _WEIGHS."""
        offered = self.rules.menus[menu]
        priority = None if self._every_option else offered.fighter.priority
        if priority is None and len(offered.menu.options) > 1:
            return _WEIGHS
        return habits.first_legal(priority or (), offered.menu)

    def _pick_first(self, menus: Numbers, picks: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Each menu's pick and then its other options: whose it is, its rank, and its place."""
        counts = np.array([len(self.rules.menus[menu].shapes) for menu in menus.tolist()])
        cells, nth = np.nonzero(np.arange(counts.max()) < counts[:, None])
        return cells, nth, np.where(nth == 0, picks[cells], nth - (nth <= picks[cells]))

    def _offer(self, menu: int, place: int, reach: int) -> int:
        offered = self.rules.menus[menu]
        option = offered.menu.options[place]
        options = offered.menu.options if self._every_option else (option,)
        self.widest_node = max(self.widest_node, sum(len(o.chance.results) for o in options))
        defense = offered.fighter.defense_names.index(option.defense)
        address = self._shared((self._chance(option.chance), defense, len(options), reach))
        self._offers.append(_Offer(option, offered.shapes[place], address))
        return len(self._offers) - 1

    def _shared(self, record: tuple[int, ...]) -> int:
        """The address of a record that never changes, and so is stored once."""
        if record not in self._record_at:
            self._record_at[record] = self._heap.add(record)
        return self._record_at[record]

    def _chance(self, chance: Chance[Any]) -> int:
        if chance not in self._chance_at:
            shares = (weight / chance.total for weight in chance.weights)
            values = (*chance.thresholds, 1.0, 1.0, 1.0) if self._cumulative else shares
            self._chance_at[chance] = self._chances.add(values)
        return self._chance_at[chance]

    def _row(self, state: int, attack: int, offer: int) -> int:
        after, backlash = self.rules.row(state, attack, self._offers[offer].option)
        record = [len(after)]
        for number, dealt in zip(after, backlash, strict=True):
            record += (
                self._address_of.get(number) or self._describe(number),
                min(dealt, FIELD_MASK),
            )
        return self._heap.add(record)

    def publish(self) -> None:
        self._heap.publish()
        self._chances.publish()
        if self._new_fields:
            self._heap.array[self._new_fields[::2]] = self._new_fields[1::2]
        if self._new_answers:
            new = np.concatenate(self._new_answers)
            self._entered.append(new)
            self._count += len(new)
            if 2 * self._count > len(self._answers):
                # The commonest questions come first, and this order keeps them in their first slot.
                new = np.concatenate(self._entered)
                self._answers = np.zeros((2 << self._count.bit_length(), 2), np.int64)
            compiled(kernels.enter)(self._answers, new)
        self._new_fields, self._new_answers = [], []
