"""T4, T5 and T11: what a combatant's own turn does to it."""

from typing import NamedTuple

from buckler.games.twentyfour import limbs
from buckler.games.twentyfour.body import Limb
from buckler.games.twentyfour.conditions import BLEEDING, CONDITIONS, Status
from buckler.games.twentyfour.limbs import SPENT, Limbs


class Begun(NamedTuple):
    limbs: Limbs
    status: Status


class Ended(NamedTuple):
    stamina: int
    status: Status


def recover(full: int, recovery: int, stamina: int) -> int:
    return min(full, stamina + recovery)


def start_turn(hold_cover: bool, working: frozenset[Limb], status: Status) -> Begun:
    status = status._replace(unaware=False, attention=True)
    if "prone" in status.conditions and "legs" in working and not status.grabbed_by:
        return Begun(Limbs(legs=SPENT), status._replace(conditions=status.conditions - {"prone"}))
    return Begun(limbs.fresh(hold_cover, status, working), status)


def loses_turn(status: Status) -> bool:
    return "stunned" in status.conditions


def end_turn(floor: int, stamina: int, status: Status) -> Ended:
    if "bleeding" in status.conditions:
        stamina = max(floor, stamina - BLEEDING)
    lasting = frozenset(name for name in status.conditions if not CONDITIONS[name].passes)
    return Ended(stamina, status._replace(conditions=lasting))
