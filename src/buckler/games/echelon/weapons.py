"""E3: attack pools."""

from typing import NamedTuple

from buckler.core.dice import Pool, parse, pool
from buckler.core.sheet import UNARMED
from buckler.core.weapons import most_targets
from buckler.games.echelon.sheet import EchelonSheet, Range, Weapon

SIZES = (4, 6, 8, 10, 12)
ARMED_DIE = 8
UNARMED_DIE = 6


class Arm(NamedTuple):
    """A weapon with its pool worked out."""

    name: str
    dice: Pool
    damage: int
    range: Range
    targets: int = 1
    defends: bool = True
    """F11: whether it gives an active defense."""
    limits: tuple[str, ...] = ()
    """Its targets and uses, in words."""

    def reaches(self, ranged: bool) -> bool:
        """E8: whether it has the means to harm an attacker at this distance."""
        return self.range in ("both", "ranged" if ranged else "melee")


def _one_size_up(die: int) -> int:
    return next((size for size in SIZES if size > die), die)


def attack_pool(weapon: Weapon, tier: int) -> Pool:
    dice = parse(weapon.dice).at_tier(tier) if weapon.dice else (ARMED_DIE,) * tier
    for talent in weapon.talents:
        dice = pool([*map(_one_size_up, dice[:talent]), *dice[talent:]])
    return dice


def _arm(weapon: Weapon, tier: int) -> Arm:
    dice, targets = attack_pool(weapon, tier), most_targets(weapon.targets)
    limits = tuple(weapon.limits_in_words())
    return Arm(weapon.name, dice, weapon.damage, weapon.range, targets, weapon.defends, limits)


def arms(sheet: EchelonSheet) -> dict[str, Arm]:
    """The sheet's weapons by name, then `unarmed` unless it has a plain one for melee."""
    found = [_arm(weapon, sheet.tier) for weapon in sheet.weapons]
    if not any(arm.defends and arm.reaches(ranged=False) for arm in found):
        found.append(Arm(UNARMED, (UNARMED_DIE,) * sheet.tier, 1, "melee"))
    return {arm.name: arm for arm in found}
