"""A seat at a table in this process, and a small fight in each game for three of them."""

from buckler.table.seats.seats import Seats

HABITS = {"target": "first", "defense": "greedy"}
TWENTYFOUR = {
    "system": "24-system",
    "tactics": HABITS,
    "combatants": [
        {"name": "Mara", "side": "party", "melee": 2, "shield": True, "weapons": ["sword"]},
        {"name": "Ives", "side": "party", "ranged": 2, "weapons": ["bow", "dagger"]},
        {"name": "Raider", "side": "foes", "melee": 2, "weapons": ["axe"]},
        {"name": "Wolf", "side": "foes", "count": 2, "weapons": [{"name": "bite", "hands": 0}]},
    ],
}
ECHELON = {
    "system": "echelon",
    "tactics": HABITS,
    "combatants": [
        {"name": "Mara", "side": "party", "tier": 2, "weapons": ["sword"]},
        {"name": "Ives", "side": "party", "tier": 2, "weapons": ["spear"]},
        {
            "name": "Ogre",
            "side": "foes",
            "tier": 3,
            "hp": 20,
            "weapons": ["club"],
            "aura": {"dice": "1d6", "damage": 0},
        },
    ],
}


class Seated:
    def __init__(self, fight, *names):
        self.seats, members = Seats(fight.table), [fight.scene[name] for name in names]
        self.seat = self.seats.seat(fight.now, members, attacks=True, advice=False)
        self.token = self.seat.token

    @property
    def view(self):
        return self.seats.shown(self.token).view

    def allow(self, attacks=None, advice=None):
        self.seats.store.allow(self.seat, attacks, advice)

    def do(self, do, **fields):
        return self.seats.act(self.token, self.view.revision, {"do": do, **fields})
