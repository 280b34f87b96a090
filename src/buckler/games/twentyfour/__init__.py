"""The 24-System, by Joseph Weaver: parry, dodge, block and cover."""

from typing import get_args

from buckler.core.game import Game
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.rules import RULINGS, TwentyFourRules
from buckler.games.twentyfour.sheet import ManeuverName, TwentyFourSheet

GAME = Game(
    "24-system",
    "24-System",
    TwentyFourSheet,
    TwentyFourRules,
    TwentyFourFighter,
    TwentyFourOrders,
    maneuvers=get_args(ManeuverName),
    rulings=RULINGS,
    former_rules=(("past_floor", "wounds"),),
    report=f"{__name__}.report:TwentyFourReport",
    table=f"{__name__}.table:TwentyFourTable",
)
