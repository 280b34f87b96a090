"""The rules, remembered: states and attacks get numbers, and the game is asked each thing once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from buckler.core.game import AnyAttack, AnyFighter, Menu, Option
from buckler.engine.policies import habits
from buckler.engine.transitions.batches import Column, Numbers, once

# Room for each in a packed number. A dict hashes an int by its low bits, so with powers of two all
# of one state's keys would collide.
_STATES, _BLOWS = 67_867_979, 1_299_709

Progress = Callable[[int, int | None], None]
"""Told the work done and, where it is known, the whole. It may raise to stop the work."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Filling tables makes millions of tuples and no cycles, so collecting only wastes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Offered(NamedTuple):
    """A fighter's menu, with the shape of each option and of them all."""

    fighter: AnyFighter
    menu: Menu[Any]
    shapes: tuple[int, ...]
    shape: int


class Transitions:
    def __init__(self) -> None:
        self.states: list[Any] = []
        self.owners: list[AnyFighter] = []
        self.attacks: list[AnyAttack] = []
        self.menus: list[Offered] = []
        self.outcomes = 0
        """How many results have been resolved: the measure of time and memory spent here."""
        self._state_ids: dict[AnyFighter, dict[Any, int]] = {}
        self._attack_ids: dict[tuple[Any, Any], int] = {}
        self._blows: dict[Any, int] = {}
        self._blow_of: list[int] = []
        self._shapes: dict[AnyFighter, dict[tuple[Any, ...], int]] = {}
        self._stances: dict[tuple[AnyFighter, Any], int] = {}
        self._stance_of = Column()
        self._menu_ids: dict[tuple[AnyFighter, Menu[Any]], int] = {}
        self._menu_of: dict[int, int] = {}

    def state_id(self, fighter: AnyFighter, state: Any) -> int:
        number = self._state_ids.setdefault(fighter, {}).setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.owners.append(fighter)
        return number

    def attack_id(self, attack: AnyAttack) -> int:
        number = self._attack_ids.setdefault((attack.aim, attack.blow), len(self.attacks))
        if number == len(self.attacks):
            self.attacks.append(attack)
            self._blow_of.append(self._blows.setdefault(attack.blow, len(self._blows) * _STATES))
        return number

    def pairs(self, states: Numbers, attacks: Numbers) -> Numbers:
        """A number for each pair of a state and an attack's blow.

        That number plus an option's shape is the same wherever the option's row is.
        """
        return np.array(self._blow_of, np.int64)[attacks] + states

    def menu_ids(self, states: Numbers, attacks: Numbers) -> Numbers:
        """Where in `menus` each defender's options are."""
        stances = self._stance_of.at(states, self._stance)
        return once(self._menu_of, attacks * _STATES + stances, self._menu_id, states, attacks)

    def _stance(self, state: int) -> int:
        fighter = self.owners[state]
        stance = fighter, fighter.menu_key(self.states[state])
        return self._stances.setdefault(stance, len(self._stances))

    def _menu_id(self, state: int, attack: int) -> int:
        fighter = self.owners[state]
        menu = fighter.menu(self.states[state], self.attacks[attack].aim)
        number = self._menu_ids.setdefault((fighter, menu), len(self.menus))
        if number == len(self.menus):
            shapes = tuple([self._shape(fighter, option) for option in menu.options])
            self.menus.append(Offered(fighter, menu, shapes, self._shape(fighter, *menu.options)))
        return number

    def _shape(self, fighter: AnyFighter, *options: Option[Any]) -> int:
        """A number shared by a fighter's options that differ only in weights, as by pressure."""
        shapes = self._shapes.setdefault(fighter, {})  # few enough for keys to fit 64 bits
        kind = tuple([(option.defense, option.chance.results) for option in options])
        return shapes.setdefault(kind, len(shapes) * _STATES * _BLOWS)

    def row(
        self, state: int, attack: int, option: Option[Any]
    ) -> tuple[list[int], tuple[int, ...]]:
        """The defender's state and the backlash after each result."""
        fighter, states = self.owners[state], self.states
        after, backlash = habits.follow(fighter, states[state], self.attacks[attack].blow, option)
        enter, count = self._state_ids[fighter].setdefault, len(states)
        for place, later in enumerate(after):
            number = after[place] = enter(later, count)
            if number == count:
                states.append(later)
                self.owners.append(fighter)
                count += 1
        self.outcomes += len(after)
        return after, backlash
