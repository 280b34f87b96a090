"""Creatures of our own for the 24-System, roughly from the weakest to the strongest."""

from typing import Any

BESTIARY: dict[str, dict[str, Any]] = {
    "Cellar rat": {
        "notes": "Its nips only tire you, until one finds an artery.",
        "athletics": 1,
        "stamina": 0,
        "body": {"head": 0, "core": 1, "arms": 0, "legs": 0},
        "weapons": [
            {
                "name": "teeth",
                "hands": 0,
                "wounds": 0,
                "stamina": 1,
                "on_crit": {"extra": 1, "stamina": 0},
            }
        ],
    },
    "Carrion crow": {
        "notes": "Hard to catch, and it goes for the eyes.",
        "athletics": 4,
        "stamina": 2,
        "body": {"head": 0, "core": 1, "arms": 0, "legs": 0},
        "traits": ["evasive"],
        "immune": ["prone"],
        "weapons": [{"name": "beak", "hands": 0, "pressure": 2, "on_crit": "blind"}],
    },
    "Marsh adder": {
        "notes": "A deep bite leaves the head swimming.",
        "melee": 2,
        "stamina": 1,
        "body": {"head": 1, "core": 2, "arms": 0, "legs": 0},
        "immune": ["prone", "grabbed"],
        "weapons": [
            {
                "name": "fangs",
                "hands": 0,
                "on_crit": {"condition": "disoriented", "stamina": 2},
            }
        ],
    },
    "Cutpurse": {
        "notes": "Quick on the roofs, with a knife that leaves a trail.",
        "melee": 1,
        "athletics": 3,
        "initiative": 2,
        "stamina": 2,
        "body": {"core": 4},
        "traits": ["acrobatic", "evasive"],
        "weapons": [{"name": "dagger", "on_crit": "bleeding"}],
    },
    "Wolf": {
        "notes": "One holds you, so that you can't dodge the others.",
        "melee": 1,
        "athletics": 2,
        "stamina": 2,
        "body": {"head": 2, "core": 3, "arms": 0, "legs": 3},
        "weapons": [{"name": "bite", "hands": 0, "on_crit": "grabbed"}],
    },
    "Poacher": {
        "notes": "A fair shot, and no good up close. Give it cover.",
        "ranged": 2,
        "athletics": 1,
        "stamina": 2,
        "hold_cover": True,
        "weapons": ["bow", "dagger"],
    },
    "Boar": {
        "notes": "It runs you down, and shrugs off the first spear.",
        "melee": 1,
        "stamina": 4,
        "armor": {"converts": 1, "integrity": 2},
        "body": {"head": 3, "core": 4, "arms": 0, "legs": 3},
        "traits": ["tough"],
        "weapons": [{"name": "tusks", "hands": 0, "wounds": 2, "pressure": 1, "on_crit": "prone"}],
    },
    "Barrow guard": {
        "notes": "Old bones in older mail. It has no breath to lose and no blood to shed.",
        "melee": 1,
        "stamina": 1,
        "armor": "light",
        "shield": 2,
        "body": {"head": 2, "core": 4},
        "immune": ["bleeding", "blind", "stunned", "disoriented"],
        "weapons": ["axe"],
    },
    "Watch sergeant": {
        "notes": "Keeps the mace up between blows, and would rather take you alive.",
        "melee": 3,
        "athletics": 1,
        "armor": "medium",
        "traits": ["guarded_swing"],
        "weapons": [{"name": "mace", "on_crit": "stunned"}],
    },
    "Pit fighter": {
        "notes": "The first wound only wakes it up.",
        "melee": 3,
        "athletics": 2,
        "stamina": 4,
        "traits": ["unbowed", "tough"],
        "weapons": ["greataxe"],
    },
    "Cave bear": {
        "notes": "Two swipes a turn, and either may end in a hug.",
        "melee": 2,
        "stamina": 4,
        "attacks": 2,
        "armor": {"converts": 1, "integrity": 3},
        "body": {"head": 4, "core": 7, "arms": 0, "legs": 5},
        "traits": ["unbowed"],
        "weapons": [{"name": "claws", "hands": 0, "on_crit": {"condition": "grabbed", "extra": 1}}],
    },
    "Hill ogre": {
        "notes": "Slow, and a match for two or three.",
        "melee": 2,
        "initiative": -4,
        "stamina": 6,
        "armor": {"converts": 1, "integrity": 4},
        "body": {"head": 4, "core": 10, "arms": 4, "legs": 5},
        "traits": ["tough"],
        "immune": ["grabbed"],
        "weapons": [
            {
                "name": "tree limb",
                "hands": 2,
                "wounds": 3,
                "property": "crushing",
                "integrity": 5,
                "on_crit": {"condition": "prone", "extra": 1},
            }
        ],
    },
}
