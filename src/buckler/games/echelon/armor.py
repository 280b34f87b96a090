"""E4 and E5: armor dice, and how layers make the passive pool."""

from collections.abc import Iterable
from itertools import zip_longest

from buckler.core.dice import Pool, parse
from buckler.games.echelon.sheet import Coverage, EchelonSheet, Material, Suit

DIE: dict[Coverage, int] = {"piecemeal": 8, "standard": 10, "full": 12}
GRADE: dict[Material, int] = {
    "leather": 1,
    "quilted": 1,
    "chain": 2,
    "hide": 2,
    "scale": 2,
    "plate": 3,
    "reinforced_chain": 3,
}
BARE_DIE = 6


def layers(sheet: EchelonSheet) -> list[tuple[str, Pool]]:
    """E4: every layer that a creature has, named, from the skin outward."""
    found = [("body", (BARE_DIE,) * sheet.tier)]
    if sheet.natural_armor:
        found.append(("natural armor", parse(sheet.natural_armor).at_tier(sheet.tier)))
    for layer in sheet.armor:
        if isinstance(layer, Suit):
            dice = (DIE[layer.coverage],) * (GRADE[layer.material] + layer.bonus)
            found.append((f"{layer.coverage} {layer.material.replace('_', ' ')}", dice))
        else:
            found.append(("armor", parse(layer).at_tier(sheet.tier)))
    return found


def layered(pools: Iterable[Pool]) -> Pool:
    """E5: line the layers up, largest die first, and keep the best die in each position."""
    return tuple(max(position) for position in zip_longest(*pools, fillvalue=0))
