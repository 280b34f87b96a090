"""Echelon, by Keith Davies: active and passive defense, and layered armor dice."""

from buckler.core.game import Game
from buckler.games.echelon.fighter import EchelonFighter
from buckler.games.echelon.rules import EchelonRules
from buckler.games.echelon.sheet import EchelonOrders, EchelonSheet

GAME = Game(
    "echelon",
    "Echelon",
    EchelonSheet,
    EchelonRules,
    EchelonFighter,
    EchelonOrders,
    report=f"{__name__}.report:EchelonReport",
    table=f"{__name__}.table:EchelonTable",
)
