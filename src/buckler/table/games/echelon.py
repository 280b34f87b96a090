"""Echelon at the table."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, cast, get_args

from buckler.core.combatant import Combatant
from buckler.core.dice import Pool
from buckler.core.game import AnyAttack, Steps
from buckler.errors import BadInput
from buckler.games.echelon.fighter import EchelonFighter
from buckler.games.echelon.sheet import TIERS, Coverage, Material, Range
from buckler.table.games.kit import Gauge, Glance, Kit, caught_out, looks


def _fighter(who: Combatant) -> EchelonFighter:
    return cast(EchelonFighter, who.fighter)


class EchelonKit(Kit):
    template = "echelon"
    words: ClassVar[Mapping[str, Sequence[object]]] = {
        "tiers": tuple((tier, f"{tier} {name}") for tier, name in enumerate(TIERS, 1)),
        "materials": get_args(Material),
        "coverages": get_args(Coverage),
        "ranges": get_args(Range),
    }
    greedy_aim = "the least damage taken less damage dealt"

    def glance(self, who: Combatant) -> Glance:
        fighter, state = _fighter(who), who.state
        uses = Gauge("active defenses", state.active_defenses, fighter.uses)
        return Glance(
            Gauge("hit points", state.hp, fighter.max_hp),
            (uses,) if fighter.uses else (),
            (),
            caught_out(who),
            looks(state.hp, fighter.max_hp),
        )

    def combinations(self, attack: AnyAttack, defender: Combatant) -> int:
        fighter = _fighter(defender)

        def readings(pool: Pool) -> int:
            roll = fighter.roll("", "defender", pool)
            return roll.read(pool) - roll.read((1,) * len(pool)) + 1

        blow = readings(attack.aim.dice)
        aura = 1 if attack.aim.ranged else readings(fighter.aura)
        guards = map(readings, (fighter.passive, *(arm.dice for arm in fighter.arms.values())))
        return sum(max(blow * guard, (blow + guard) * aura) for guard in guards)

    def tracks(self, who: Combatant) -> dict[str, Gauge]:
        fighter, state = _fighter(who), who.state
        return {
            "hp": Gauge("", state.hp, fighter.max_hp),
            "active_defenses": Gauge("active defenses", state.active_defenses, fighter.uses),
        }

    def damaged(self, fresh: Combatant, lost: Mapping[str, int]) -> dict[str, Any]:
        return {name: gauge.full - lost[name] for name, gauge in self.tracks(fresh).items()}

    def why_out(self, who: Combatant) -> str:
        return "it has no hit points left"

    def lasting(self, state: dict[str, Any]) -> dict[str, Any]:
        return {"hp": state["hp"]} if "hp" in state else {}

    def harm(self, who: Combatant, amount: int, place: str | None) -> tuple[Combatant, Steps]:
        if place:
            raise BadInput("Echelon has hit points, and no places to wound.", "place")
        fighter, state = _fighter(who), who.state
        if amount > 0:
            return who.with_state(fighter.suffer(state, amount)), ()
        return who.with_state(state._replace(hp=min(fighter.max_hp, state.hp - amount))), ()
