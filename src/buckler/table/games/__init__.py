"""What the table knows of each game, beyond what the engines do."""

from buckler.core.game import Game
from buckler.errors import BadInput
from buckler.table.games.echelon import EchelonKit
from buckler.table.games.kit import Kit
from buckler.table.games.twentyfour import TwentyFourKit

KITS: dict[str, Kit] = {"echelon": EchelonKit(), "24-system": TwentyFourKit()}


def kit_for(game: Game) -> Kit:
    if game.name not in KITS:
        raise BadInput(
            f"The table runs Echelon and the 24-System, not {game.title}. "
            "The other commands take any installed game."
        )
    return KITS[game.name]
