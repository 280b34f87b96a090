"""A plugin with orders and a tactic of its own, and nothing for the command line or the table."""

from dataclasses import replace
from typing import Annotated, Literal

from buckler_classic import ClassicFighter, ClassicSheet, Rules
from pydantic import Field

from buckler.plugin import Count, Game, Keyword, Orders, Switch, Tactics

Feint = Annotated[Literal["low", "high"], Keyword]


class FeintingOrders(Orders):
    feint: Feint | None = Field(default=None, description="A high feint adds 4 to hit.")
    high_ground: Count = 0
    dazzled: Switch | None = None


class FeintingTactics(Tactics):
    feint: Feint = "low"


class FeintingSheet(ClassicSheet):
    tactics: FeintingTactics = FeintingTactics()


class FeintingFighter(ClassicFighter):
    def attack(self, state, orders=None):
        orders, usual = orders or FeintingOrders(), super().attack(state, orders)
        high = (orders.feint or self.sheet.tactics.feint) == "high"
        bonus = 4 * high + orders.high_ground - 2 * bool(orders.dazzled)
        return replace(usual, aim=usual.aim._replace(to_hit=usual.aim.to_hit + bonus))


GAME = Game("feinting", "Feinting", FeintingSheet, Rules, FeintingFighter, FeintingOrders)
FIGHT = {
    "system": "feinting",
    "tactics": {"defense": "greedy"},
    "combatants": [{"name": "A", "side": "party", "hp": 3}, {"name": "B", "side": "foes", "hp": 3}],
}
"""Without orders, an attack hits on 10 or more: 11 times in 20."""
