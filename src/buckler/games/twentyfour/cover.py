"""T7: what cover and concealment add to the DC. Neither ever absorbs damage."""

from buckler.games.twentyfour.sheet import Concealment, Cover

Terms = tuple[tuple[str, int], ...]
"""The named parts of a sum."""

TOTAL_COVER = (
    "in total cover, where no attack goes in or out. An attacker can attack the structure, "
    "force them out of it, grapple, or reposition; the game master rules on that and then "
    "changes the cover"
)


def shelter(cover: Cover, against_this_attack: Cover | None) -> str | None:
    return TOTAL_COVER if (against_this_attack or cover) == "total" else None


def terms(cover: Cover, concealment: Concealment, held: bool, ranged: bool) -> Terms:
    found = []
    if concealment == "heavy" or (concealment == "light" and ranged):
        found.append((f"{concealment} concealment", 1))
    if ranged and cover in ("obstacle", "structure"):
        found.append(("active cover", 2) if held else ("passive cover", 1))
    elif cover == "structure" and held:
        found.append(("structural cover", 1))
    return tuple(found)


def added(parts: Terms) -> str:
    """A sum in words: `Melee average 15, tired -1, active cover +2`."""
    (first, value), *rest = parts
    return ", ".join([f"{first} {value}", *(f"{name} {value:+}" for name, value in rest)])
