"""A sheet worked out under its house rules: all of a combatant that a fight can't change."""

from dataclasses import dataclass

from buckler.core.sheet import UNARMED
from buckler.core.weapons import Uses
from buckler.games.twentyfour import catalogue
from buckler.games.twentyfour.body import Limb, Tracks
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import Armor, TwentyFourSheet, Weapon
from buckler.games.twentyfour.skills import skill

Gear = tuple[int, ...]
"""The integrity of the armor, the shield, the object, and then each weapon."""
ARMOR, SHIELD, OBJECT, FIRST_WEAPON = range(4)

FIST = Weapon(name=UNARMED, pressure=2)
_ARMS: tuple[tuple[Limb, ...], ...] = ((), ("main_arm",), ("main_arm", "off_arm"))


@dataclass(frozen=True, eq=False)
class InHand:
    weapon: Weapon
    arms: tuple[Limb, ...]
    slot: int | None
    """Its place in the gear. A fist has none."""

    @property
    def keeps_off(self) -> bool:
        """T15: whether it can guard its wielder's place against those who step into it."""
        return self.weapon.reach or self.weapon.range == "ranged"


_FISTS = [InHand(FIST, (arm,), None) for arm in _ARMS[2]]


def _integrity(carried: bool | int, usual: int) -> int:
    return usual if carried is True else int(carried)


class Build:
    def __init__(
        self, sheet: TwentyFourSheet, rules: TwentyFourRules, preferred: str | None
    ) -> None:
        self.sheet = sheet
        self.rules = rules
        self.first_weapon = preferred or next((weapon.name for weapon in sheet.weapons), UNARMED)
        """The one that it starts with in hand."""
        body, armor = sheet.body, sheet.armor
        self.marks = Tracks(body.head, body.core, body.arms, body.arms, body.legs)
        self.traits, self.immune = frozenset(sheet.traits), frozenset(sheet.immune)
        self.melee, self.ranged = skill(sheet.melee), skill(sheet.ranged)
        self.athletics = skill(sheet.athletics)
        self.converts, armor_integrity = (
            (armor.converts, armor.integrity)
            if isinstance(armor, Armor)
            else catalogue.ARMOR[armor]
        )
        self.items = ("armor", "shield", "object", *(weapon.name for weapon in sheet.weapons))
        self.gear: Gear = (
            armor_integrity,
            _integrity(sheet.shield, catalogue.SHIELD_INTEGRITY),
            _integrity(sheet.object, catalogue.OBJECT_INTEGRITY),
            *(weapon.integrity for weapon in sheet.weapons),
        )
        self.slots = {item: slot for slot, item in enumerate(self.items) if self.gear[slot]}
        """The items that it has, by name."""
        self._held = [
            *(InHand(w, _ARMS[w.hands], at) for at, w in enumerate(sheet.weapons, FIRST_WEAPON)),
            *_FISTS,
        ]
        self.uses = Uses.of(sheet.weapons)
        self.placed = sheet.at is not None
        self.guards_its_place = self.placed and any(held.keeps_off for held in self._held)

    def usable(self, working: frozenset[Limb], intact: frozenset[int]) -> list[InHand]:
        return [
            held
            for held in self._held
            if (held.slot is None or held.slot in intact) and working.issuperset(held.arms)
        ]

    def is_armed(self, working: frozenset[Limb], intact: frozenset[int]) -> bool:
        """T10: whether anything is left to attack with. Running out of uses puts nobody out."""
        return bool(self.usable(working, intact))

    def at_hand(
        self,
        preferred: str | None,
        working: frozenset[Limb],
        intact: frozenset[int],
        used_up: frozenset[str],
    ) -> tuple[InHand, ...]:
        """T8: all that it can attack with: the `preferred`, then the sheet's list, then a fist."""
        found: dict[str, InHand] = {}
        for held in self.usable(working, intact):
            if held.weapon.name not in used_up:
                found.setdefault(held.weapon.name, held)
        return tuple(sorted(found.values(), key=lambda held: held.weapon.name != preferred))

    def in_hand(
        self,
        last: str | None,
        preferred: str | None,
        working: frozenset[Limb],
        intact: frozenset[int],
    ) -> InHand | None:
        """T8: what it would parry with: `last`, else `preferred`, the sheet's list or a fist."""
        usable = [held for held in self.usable(working, intact) if held.weapon.defends]
        chosen = [held for name in (last, preferred) for held in usable if held.weapon.name == name]
        return next(iter(chosen + usable), None)
