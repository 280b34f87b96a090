"""T7: what cover and concealment add to the DC. Neither ever absorbs damage."""

from buckler.games.twentyfour.conditions import Status
from buckler.games.twentyfour.sheet import Concealment, Cover
from buckler.games.twentyfour.sums import Terms

INTEGRITY: dict[Cover, int] = {"total": 10, "structure": 6, "obstacle": 3, "none": 0}
TOTAL_COVER = (
    "in total cover, where no attack goes in or out. The ways in are the maneuvers shove, "
    "grapple, reposition and break cover"
)


def behind(status: Status, cover: Cover) -> Status:
    return status._replace(cover=cover, cover_integrity=INTEGRITY[cover])


def lesser(cover: Cover) -> Cover:
    """T14: what is left when it is broken."""
    return next(kind for kind, whole in INTEGRITY.items() if whole < INTEGRITY[cover])


def terms(cover: Cover, concealment: Concealment, held: bool, ranged: bool) -> Terms:
    found = []
    if concealment == "heavy" or (concealment == "light" and ranged):
        found.append((f"{concealment} concealment", 1))
    if ranged and cover in ("obstacle", "structure"):
        found.append(("active cover", 2) if held else ("passive cover", 1))
    elif cover == "structure" and held:
        found.append(("structural cover", 1))
    return tuple(found)
