"""T8: the author's weapons and armor."""

from typing import Any

WEAPONS: dict[str, dict[str, Any]] = {
    "dagger": {"property": "precision"},
    "rapier": {"property": "precision", "parry": True},
    "sword": {"parry": True},
    "greatsword": {"hands": 2, "wounds": 2, "parry": True},
    "axe": {"property": "chopping"},
    "greataxe": {"hands": 2, "wounds": 2, "property": "chopping"},
    "mace": {"property": "crushing"},
    "maul": {"hands": 2, "wounds": 2, "property": "crushing"},
    "spear": {"hands": 2, "wounds": 2},
    "pike": {"hands": 2, "wounds": 2},
    "bow": {"hands": 2, "property": "precision", "range": "ranged"},
}
"""Where each differs from a plain weapon: one hand, one wound, melee."""

ARMOR = {"none": (0, 0), "light": (1, 2), "medium": (2, 3), "heavy": (3, 5)}
"""Wounds converted in one hit, and integrity."""

SHIELD_INTEGRITY = 3
OBJECT_INTEGRITY = 2
WEAPON_INTEGRITY = 3
