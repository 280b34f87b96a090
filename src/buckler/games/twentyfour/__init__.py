"""The 24-System, by Joseph Weaver: parry, dodge, block and cover."""

from buckler.core.game import Game
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import TwentyFourOrders, TwentyFourSheet

GAME = Game(
    "24-system",
    "24-System",
    TwentyFourSheet,
    TwentyFourRules,
    TwentyFourFighter,
    TwentyFourOrders,
    report=f"{__name__}.report:TwentyFourReport",
    table=f"{__name__}.table:TwentyFourTable",
)
