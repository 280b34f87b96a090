"""All that a game's rules are written with. docs/adding-a-game.md walks through it."""

from buckler import limits
from buckler.core.chance import Chance, Roll, Total
from buckler.core.dice import Dice, parse
from buckler.core.fields import Count, Keyword, Listed, Model, Name, Switch, between, notation
from buckler.core.game import (
    THE_ATTACKER,
    Attack,
    Choice,
    Fighter,
    Game,
    Menu,
    Option,
    Step,
    Steps,
    Toll,
    Unavailable,
    by_parts,
)
from buckler.core.memo import cached
from buckler.core.sheet import (
    HouseRules,
    Orders,
    Sheet,
    SheetState,
    SurpriseOrders,
    Tactics,
    house_rule,
)
from buckler.errors import BadInput, IllegalMove

__all__ = [
    "THE_ATTACKER",
    "Attack",
    "BadInput",
    "Chance",
    "Choice",
    "Count",
    "Dice",
    "Fighter",
    "Game",
    "HouseRules",
    "IllegalMove",
    "Keyword",
    "Listed",
    "Menu",
    "Model",
    "Name",
    "Option",
    "Orders",
    "Roll",
    "Sheet",
    "SheetState",
    "Step",
    "Steps",
    "SurpriseOrders",
    "Switch",
    "Tactics",
    "Toll",
    "Total",
    "Unavailable",
    "between",
    "by_parts",
    "cached",
    "house_rule",
    "limits",
    "notation",
    "parse",
]  # fmt: skip
