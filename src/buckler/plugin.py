"""All that a game's rules are written with. docs/adding-a-game.md walks through it."""

from buckler import limits
from buckler.core.chance import Chance, Roll, Total
from buckler.core.dice import Dice, parse
from buckler.core.fields import Count, Keyword, Listed, Model, Name, Switch, between, notation
from buckler.core.fighter import Fighter, by_parts
from buckler.core.game import Game
from buckler.core.memo import cached
from buckler.core.orders import Orders, SurpriseOrders
from buckler.core.rules import HouseRules, house_rule
from buckler.core.sheet import Sheet, SheetState
from buckler.core.tactics import Tactics
from buckler.core.terms import (
    THE_ATTACKER,
    Attack,
    Choice,
    Guard,
    Menu,
    Option,
    Post,
    Reach,
    Relation,
    Step,
    Steps,
    Toll,
    Unavailable,
)
from buckler.core.weapons import ArmedState, BaseWeapon, Targets, Uses, most_targets
from buckler.errors import BadInput, IllegalMove

__all__ = [
    "THE_ATTACKER",
    "ArmedState",
    "Attack",
    "BadInput",
    "BaseWeapon",
    "Chance",
    "Choice",
    "Count",
    "Dice",
    "Fighter",
    "Game",
    "Guard",
    "HouseRules",
    "IllegalMove",
    "Keyword",
    "Listed",
    "Menu",
    "Model",
    "Name",
    "Option",
    "Orders",
    "Post",
    "Reach",
    "Relation",
    "Roll",
    "Sheet",
    "SheetState",
    "Step",
    "Steps",
    "SurpriseOrders",
    "Switch",
    "Tactics",
    "Targets",
    "Toll",
    "Total",
    "Unavailable",
    "Uses",
    "between",
    "by_parts",
    "cached",
    "house_rule",
    "limits",
    "most_targets",
    "notation",
    "parse",
]  # fmt: skip
