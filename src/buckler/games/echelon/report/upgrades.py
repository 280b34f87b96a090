"""The next tier, talents and gear for an Echelon sheet."""

from collections.abc import Iterator
from typing import Any

from buckler.core.combatant import Combatant
from buckler.core.words import counted, plain
from buckler.games.echelon.armor import DIE, GRADE
from buckler.games.echelon.sheet import TIERS, Suit
from buckler.lab.balance.game_report import NextStep, more_uses

_MATERIALS = ("leather", "chain", "plate")  # one of each grade


def next_steps(who: Combatant) -> Iterator[NextStep]:
    sheet: Any = who.sheet
    fighter: Any = who.fighter
    if sheet.tier < len(TIERS):
        yield NextStep(f"tier {sheet.tier + 1} ({TIERS[sheet.tier]})", "tier", sheet.tier + 1)
    uses = fighter.uses + 1
    yield NextStep(counted(uses, "active defense"), "active_defenses", uses)
    for place, weapon in enumerate(sheet.weapons, 1):
        path, name, damage = f"weapons.{place}", weapon.name, weapon.damage + 1
        talents = [*weapon.talents, sheet.tier]
        yield NextStep(f"a tier {sheet.tier} talent with the {name}", f"{path}.talents", talents)
        yield NextStep(f"damage {damage} for the {name}", f"{path}.damage", damage)
    yield from more_uses(sheet.weapons)
    if not sheet.weapons:
        yield NextStep("a weapon", "weapons", "weapon")
    suits = {place: suit for place, suit in enumerate(sheet.armor, 1) if isinstance(suit, Suit)}
    for place, suit in suits.items():
        path, worn = f"armor.{place}", plain(suit.material)
        for coverage in [one for one in DIE if DIE[one] > DIE[suit.coverage]][:1]:
            yield NextStep(f"{coverage} coverage for the {worn}", f"{path}.coverage", coverage)
        for material in _MATERIALS[GRADE[suit.material] :][:1]:
            yield NextStep(f"{material} for the {worn}", f"{path}.material", material)
        yield NextStep(f"{worn} +{suit.bonus + 1}", f"{path}.bonus", suit.bonus + 1)
    for material in () if suits else _MATERIALS:
        layers = ", ".join([*sheet.armor, f"{{material: {material}, coverage: standard}}"])
        yield NextStep(f"standard {material}", "armor", f"[{layers}]")
