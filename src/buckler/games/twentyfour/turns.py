"""T4 and T5: what a combatant's own turn does to it."""

from typing import NamedTuple

from buckler.games.twentyfour import limbs
from buckler.games.twentyfour.body import Limb
from buckler.games.twentyfour.limbs import Limbs
from buckler.games.twentyfour.state import Status


class Begun(NamedTuple):
    limbs: Limbs
    status: Status


def recover(full: int, recovery: int, stamina: int) -> int:
    return min(full, stamina + recovery)


def start_turn(hold_cover: bool, working: frozenset[Limb], status: Status) -> Begun:
    return Begun(limbs.fresh(hold_cover, status.cover, working), status._replace(unaware=False))
