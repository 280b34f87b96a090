"""Echelon at the table."""

from typing import Any, ClassVar, cast

from buckler.core.combatant import Combatant
from buckler.core.dice import Pool
from buckler.core.terms import AnyAttack
from buckler.games.echelon.fighter import EchelonFighter
from buckler.games.echelon.sheet import TIERS, EchelonOrders, Weapon
from buckler.table.support import TableSupport, Track, Wording, uses


class EchelonTable(TableSupport):
    own_orders = ("weapon", "distance")
    greedy_aim = "the least damage taken less damage dealt"
    wording: ClassVar[Wording] = {
        "sheet.tier": {"default": 3, "options": [(n, f"{n} {t}") for n, t in enumerate(TIERS, 1)]},
        "sheet.hp": {"title": "Hit points", "hint": "by tier"},
        "sheet.active_defenses": {"hint": "usual"},
        "sheet.natural_armor": {"hint": "as Td8"},
        "sheet.aura.dice": {"hint": "as 3d8"},
        "sheet.armor": {"title": "Armor, layer on layer"},
        "sheet.armor.#": {"title": "Layer of dice", "hint": "as 2d12"},
        "sheet.armor.#.material": {"default": "chain"},
        "sheet.armor.#.coverage": {"default": "standard"},
        "sheet.armor.#.bonus": {"title": "Bonus dice"},
        "sheet.weapons.#.dice": {"hint": "Td8"},
        "sheet.weapons.#.talents": {"title": "Talent tiers", "hint": "as 5, 3"},
        "sheet.tactics.defense": {"hint": "best, greedy, or active, passive"},
        "orders.distance": {"key": "s"},
        "facts.layers": {"shown": False},
        "facts.passive": {"shown": False},
    }

    def health(self, who: Combatant) -> list[Track]:
        return [
            Track(("hp",), "hit points", who.state.hp, cast(EchelonFighter, who.fighter).max_hp)
        ]

    def tracks(self, who: Combatant) -> list[Track]:
        full = cast(EchelonFighter, who.fighter).uses
        actives = Track(("active_defenses",), "active defenses", who.state.active_defenses, full)
        return self.health(who) + [actives] * bool(full) + uses(who)

    def renamed(self, old: Weapon, new: Weapon) -> Weapon:
        """A bow that is given a name of its own still shoots."""
        stated = "range" in new.model_fields_set or old.range != Weapon.read(old.name).range
        return new if stated else new.model_copy(update={"range": old.range})

    def why_not(self, attacker: Combatant, orders: EchelonOrders) -> dict[str, str]:
        if reasons := super().why_not(attacker, orders):
            return reasons
        made = attacker.fighter.attack(attacker.state, orders)
        distance = dict(made.orders)["distance"]
        if orders.distance in (None, distance):
            return {}
        return {"distance": f"{made.weapon} is {distance} only"}

    def own_part(self, aim: Any) -> Any:
        return aim

    def combinations(self, attack: AnyAttack, defender: Combatant) -> int:
        fighter = cast(EchelonFighter, defender.fighter)

        def readings(pool: Pool) -> int:
            roll = fighter.roll("", "defender", pool)
            return roll.read(pool) - roll.read((1,) * len(pool)) + 1

        blow = readings(attack.aim.dice)
        aura = 1 if attack.aim.ranged else readings(fighter.aura)
        guards = map(readings, (fighter.passive, *(arm.dice for arm in fighter.arms.values())))
        return sum(max(blow * guard, (blow + guard) * aura) for guard in guards)
