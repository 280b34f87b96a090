"""Small fights that use places, Guard, morale, allies and attacks on several."""

from support import HABITS

FAIL, SUCCEED = [[1, 1]], [[10, 10]]
FIREPOT = {"name": "firepot", "range": "ranged", "targets": 2, "uses": 1}


def fight(*combatants, system="24-system", places=("wall", "gate", "road"), **more):
    sheets = {"combatants": list(combatants), "places": list(places)}
    return {"system": system, "tactics": HABITS, **sheets, **more}


def who(name, side, at, *weapons, **more):
    return {"name": name, "side": side, "at": at, "weapons": list(weapons), **more}


RAIDER = who("Raider", "foes", "road", "axe", melee=1)
ODA = who("Oda", "party", "gate", "spear", melee=3)
IVES = who("Ives", "party", "wall", "bow", "dagger", ranged=3)
CHIEF = who("Chief", "foes", "road", FIREPOT, "greataxe", melee=3)
WATCHMAN = who("Watchman", "watch", "gate", "pike")
DOORWAY = fight(RAIDER, ODA, IVES)
FIRE = fight(CHIEF, ODA, WATCHMAN, IVES, allies=[["party", "watch"]])
