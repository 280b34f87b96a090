"""The report's knowledge of the built-in games."""

from buckler.core.game import Game
from buckler.lab.balance.kit import Kit
from buckler.lab.balance.kits.echelon import EchelonKit
from buckler.lab.balance.kits.twentyfour import TwentyFourKit

_KITS = {"echelon": EchelonKit, "24-system": TwentyFourKit}


def kit_for(game: Game) -> Kit:
    return _KITS.get(game.name, Kit)()
