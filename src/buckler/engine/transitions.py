"""The rules, remembered: states and attacks get numbers, and the game is asked each thing once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from buckler.chance import Chance
from buckler.engine import tactics
from buckler.engine.tactics import Costs
from buckler.game import AnyAttack, AnyFighter, Menu, Option

_STATES, _BLOWS = 2**26, 2**20  # room for each in a packed number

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


class Transitions:
    def __init__(self) -> None:
        self.states: list[Any] = []
        self.owners: list[AnyFighter] = []
        self.attacks: list[AnyAttack] = []
        self.outcomes = 0
        """How many results have been resolved: the measure of time and memory spent here."""
        self._state_ids: dict[AnyFighter, dict[Any, int]] = {}
        self._attack_ids: dict[tuple[Any, Any], int] = {}
        self._blows: dict[Any, int] = {}
        self._blow_of: list[int] = []
        self._shapes: dict[tuple[Any, ...], int] = {}
        self._menu_shapes: dict[Menu[Any], tuple[int, list[int]]] = {}
        self._menu_costs: dict[int, tuple[int, ...]] = {}
        self._cost_ids: dict[Costs, int] = {}
        self._costs: list[Costs] = []
        self._cost_of: dict[int, int] = {}
        self._regrets: dict[tuple[Chance[Any], int, int], tuple[Any, ...]] = {}
        self._fractions: dict[Fraction, Fraction] = {}
        self._picks: dict[tuple[Any, ...], tuple[int, int]] = {}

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

    def menu(self, state: int, attack: int) -> tuple[Menu[Any], int]:
        """The defender's options, and a number for the pair of its state and the attack's blow.

        That number plus an option's `shape` is the same wherever the option's row is.
        """
        menu = self.owners[state].menu(self.states[state], self.attacks[attack].aim)
        return menu, self._blow_of[attack] + state

    def shape(self, *options: Option[Any]) -> int:
        """A number shared by options that differ only in their weights, such as by pressure."""
        kind = tuple((option.defense, option.chance.results) for option in options)
        return self._shapes.setdefault(kind, len(self._shapes) * _STATES * _BLOWS)

    def row(
        self, state: int, attack: int, option: Option[Any]
    ) -> tuple[list[int], tuple[int, ...]]:
        """The defender's state and the backlash after each result."""
        fighter, states = self.owners[state], self.states
        after, backlash = tactics.follow(fighter, states[state], self.attacks[attack].blow, option)
        enter, count = self._state_ids[fighter].setdefault, len(states)
        for place, later in enumerate(after):
            number = after[place] = enter(later, count)
            if number == count:
                states.append(later)
                self.owners.append(fighter)
                count += 1
        self.outcomes += len(after)
        return after, backlash

    def greedy(self, state: int, attack: int, menu: Menu[Any], stake: int) -> tuple[int, int]:
        """The place of greedy's pick against an attacker with `stake` health, and the *reach*.

        That is the most backlash that any option deals, so every larger stake gives the same pick.
        """
        shapes = self._menu_shapes.get(menu)
        if shapes is None:
            shapes = self.shape(*menu.options), [self.shape(option) for option in menu.options]
            self._menu_shapes[menu] = shapes
        pair = self._blow_of[attack] + state
        costs = self._menu_costs.get(shapes[0] + pair)
        if costs is None:
            each = zip(menu.options, shapes[1], strict=True)
            costs = tuple([self._cost(state, attack, option, pair + s) for option, s in each])
            self._menu_costs[shapes[0] + pair] = costs
        pick = self._picks.get((menu, costs, stake))
        if pick is None:
            fighter, each_cost = self.owners[state], zip(menu.options, costs, strict=True)
            regrets = [self._regret(fighter, o.chance, cost, stake) for o, cost in each_cost]
            reach = max(max(self._costs[cost].backlash) for cost in costs)
            pick = self._picks[menu, costs, stake] = tactics.least(regrets), reach
        return pick

    def _cost(self, state: int, attack: int, option: Option[Any], key: int) -> int:
        number = self._cost_of.get(key)
        if number is None:
            fighter, before = self.owners[state], self.states[state]
            # Most options are never taken, so the states that they lead to get no numbers.
            after, backlash = tactics.follow(fighter, before, self.attacks[attack].blow, option)
            cost = tactics.costs(fighter, before, after, backlash)
            number = self._cost_of[key] = self._cost_ids.setdefault(cost, len(self._costs))
            if number == len(self._costs):
                self._costs.append(cost)
        return number

    def _regret(
        self, fighter: AnyFighter, chance: Chance[Any], cost: int, stake: int
    ) -> tuple[Any, ...]:
        regret = self._regrets.get((chance, cost, stake))
        if regret is None:
            exact = fighter.regret(*tactics.expected(chance, self._costs[cost], stake))
            # Floats sort as the fractions do, and far sooner. Equal fractions become one object,
            # so a tie is seen at once too, and only two that round alike are ever compared.
            parts = ((float(part), self._fractions.setdefault(part, part)) for part in exact)
            regret = self._regrets[chance, cost, stake] = tuple(parts)
        return regret
