"""Echelon, by Keith Davies: active and passive defense, and layered armor dice."""

from buckler.game import Game
from buckler.games.echelon.fighter import EchelonFighter
from buckler.games.echelon.rules import EchelonRules
from buckler.games.echelon.sheet import EchelonSheet
from buckler.sheet import SurpriseOrders

GAME = Game("echelon", "Echelon", EchelonSheet, EchelonRules, EchelonFighter, SurpriseOrders)
