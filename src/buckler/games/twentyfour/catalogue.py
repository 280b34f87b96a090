"""T8: the author's weapons and armor, and a few weapons of our own."""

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
    "spear": {"hands": 2, "wounds": 2, "reach": True},
    "pike": {"hands": 2, "wounds": 2, "reach": True},
    "bow": {"hands": 2, "property": "precision", "range": "ranged"},
}
"""Where each differs from a plain weapon: one hand, one wound, melee."""

SHOOTERS: dict[str, dict[str, Any]] = {
    "crossbow": {"hands": 2, "wounds": 2, "range": "ranged", "pressure": 2},
    "pistol": {"wounds": 2, "range": "ranged", "uses": 1},
    "musket": {"hands": 2, "wounds": 3, "range": "ranged", "uses": 1},
    "blunderbuss": {"hands": 2, "range": "ranged", "targets": 3, "uses": 1},
}
"""Ours. Each comes only by its bare name, as many files define their own `{name: crossbow}`."""

ARMOR = {"none": (0, 0), "light": (1, 2), "medium": (2, 3), "heavy": (3, 5)}
"""Wounds converted in one hit, and integrity."""

SHIELD_INTEGRITY = 3
OBJECT_INTEGRITY = 2
WEAPON_INTEGRITY = 3
