"""The rules, remembered: states and attacks get numbers, and the game is asked each thing once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from buckler.chance import Chance
from buckler.engine import tactics
from buckler.engine.tactics import Costs
from buckler.game import AnyAttack, AnyFighter, Option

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
        # Options that differ only in their weights, such as by pressure, share a *shape*.
        self._shapes: dict[tuple[str, tuple[Any, ...]], int] = {}
        self._shape_of: dict[Option[Any], int] = {}
        self._cost_ids: dict[Costs, int] = {}
        self._costs: list[Costs] = []
        self._cost_of: dict[int, int] = {}
        self._regrets: dict[tuple[Chance[Any], int, int], tuple[Fraction, ...]] = {}
        self._picks: dict[tuple[Any, ...], int] = {}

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
            self._blow_of.append(self._blows.setdefault(attack.blow, len(self._blows)))
        return number

    def options(self, state: int, attack: int) -> tuple[Option[Any], ...]:
        return self.owners[state].menu(self.states[state], self.attacks[attack].aim).options

    def row_key(self, state: int, attack: int, option: Option[Any]) -> int:
        """A number that is the same wherever the row is."""
        shape = self._shape_of.get(option)
        if shape is None:
            kind = option.defense, option.chance.results
            shape = self._shape_of[option] = self._shapes.setdefault(kind, len(self._shapes))
        return (shape << 20 | self._blow_of[attack]) << 26 | state

    def row(
        self, state: int, attack: int, option: Option[Any]
    ) -> tuple[list[int], tuple[int, ...]]:
        """The defender's state and the backlash after each result. Keep it under its `row_key`."""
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

    def greedy(self, state: int, attack: int, options: tuple[Option[Any], ...], stake: int) -> int:
        """The place among `options` of greedy's pick, against an attacker with `stake` health."""
        if len(options) == 1:
            return 0
        prospects = [
            (option.chance, self._cost(state, attack, option), stake) for option in options
        ]
        key = tuple(prospects)
        pick = self._picks.get(key)
        if pick is None:
            fighter = self.owners[state]
            pick = self._picks[key] = tactics.least([self._regret(fighter, p) for p in prospects])
        return pick

    def _cost(self, state: int, attack: int, option: Option[Any]) -> int:
        key = self.row_key(state, attack, option)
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

    def reach(self, state: int, attack: int, options: tuple[Option[Any], ...]) -> int:
        """The most backlash that any option deals. Greedy treats every larger stake alike."""
        if self.owners[state].backlash_name is None:
            return 0
        return max(max(self._costs[self._cost(state, attack, o)].backlash) for o in options)

    def _regret(
        self, fighter: AnyFighter, prospect: tuple[Chance[Any], int, int]
    ) -> tuple[Fraction, ...]:
        regret = self._regrets.get(prospect)
        if regret is None:
            chance, cost, stake = prospect
            regret = fighter.regret(*tactics.expected(chance, self._costs[cost], stake))
            self._regrets[prospect] = regret
        return regret
