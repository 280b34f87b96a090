"""Greedy's picks for many states at once. States that stand to lose alike share one pick."""

from fractions import Fraction
from typing import Any

import numpy as np

from buckler.core.chance import Chance
from buckler.core.game import AnyFighter, Option
from buckler.engine.policies import habits
from buckler.engine.policies.habits import Costs
from buckler.engine.transitions.batches import Column, Numbers, once
from buckler.engine.transitions.store import Transitions

_ROOM = 2**31 - 1  # for each of two numbers that are packed as one


class Greed:
    """A *bill* is what each option on a menu would cost, after each result of its roll.

    A *dilemma* is a menu with its bill.
    """

    def __init__(self, rules: Transitions) -> None:
        self._rules = rules
        self._shape_of = Column()
        self._costs: list[Costs] = []
        self._cost_ids: dict[Costs, int] = {}
        self._cost_of: dict[int, int] = {}
        self._bills: list[tuple[int, ...]] = []
        self._bill_ids: dict[tuple[int, ...], int] = {}
        self._bill_of: dict[int, int] = {}
        self._reach_of = Column()
        self._dilemmas: dict[int, int] = {}
        self._picks: dict[int, int] = {}
        self._regrets: dict[tuple[AnyFighter, Chance[Any], int, int], tuple[Any, ...]] = {}
        self._fractions: dict[Fraction, Fraction] = {}

    def pick(
        self, states: Numbers, attacks: Numbers, menus: Numbers, stakes: Numbers
    ) -> tuple[Numbers, Numbers]:
        """The place of each pick against an attacker whose health is its stake, and each *reach*.

        That is the most backlash that any option deals, so every larger stake gives the same pick.
        """
        rules = self._rules
        pairs = rules.pairs(states, attacks)
        shapes = self._shape_of.at(menus, lambda menu: rules.menus[menu].shape)
        bills = once(self._bill_of, pairs + shapes, self._bill, states, attacks, menus, pairs)
        reaches = self._reach_of.at(bills, self._reach)
        stakes, known = np.minimum(stakes, reaches), self._dilemmas
        dilemmas = once(known, menus * _ROOM + bills, lambda _: len(known), menus)
        picks = once(self._picks, dilemmas * _ROOM + stakes, self._least, menus, bills, stakes)
        return picks, reaches

    def _bill(self, state: int, attack: int, menu: int, pair: int) -> int:
        offered = self._rules.menus[menu]
        each = zip(offered.menu.options, offered.shapes, strict=True)
        bill = tuple([self._cost(state, attack, option, pair + shape) for option, shape in each])
        number = self._bill_ids.setdefault(bill, len(self._bills))
        if number == len(self._bills):
            self._bills.append(bill)
        return number

    def _cost(self, state: int, attack: int, option: Option[Any], key: int) -> int:
        number = self._cost_of.get(key)
        if number is None:
            rules = self._rules
            fighter, before = rules.owners[state], rules.states[state]
            # Most options are never taken, so the states that they lead to get no numbers.
            after, backlash = habits.follow(fighter, before, rules.attacks[attack].blow, option)
            cost = habits.costs(fighter, before, after, backlash)
            number = self._cost_of[key] = self._cost_ids.setdefault(cost, len(self._costs))
            if number == len(self._costs):
                self._costs.append(cost)
        return number

    def _reach(self, bill: int) -> int:
        return max(max(self._costs[cost].backlash) for cost in self._bills[bill])

    def _least(self, menu: int, bill: int, stake: int) -> int:
        offered = self._rules.menus[menu]
        each = zip(offered.menu.options, self._bills[bill], strict=True)
        return habits.least([self._regret(offered.fighter, o.chance, c, stake) for o, c in each])

    def _regret(
        self, fighter: AnyFighter, chance: Chance[Any], cost: int, stake: int
    ) -> tuple[Any, ...]:
        regret = self._regrets.get((fighter, chance, cost, stake))
        if regret is None:
            exact = fighter.regret(*habits.expected(chance, self._costs[cost], stake))
            # Floats sort as the fractions do, and far sooner. Equal fractions become one object,
            # so a tie is seen at once too, and only two that round alike are ever compared.
            parts = ((float(part), self._fractions.setdefault(part, part)) for part in exact)
            regret = self._regrets[fighter, chance, cost, stake] = tuple(parts)
        return regret
