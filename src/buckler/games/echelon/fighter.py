"""An Echelon combatant, as the engines see it."""

from collections.abc import Sequence
from operator import not_, sub
from typing import Any, Literal, NamedTuple

from buckler.core.chance import Chance
from buckler.core.dice import Pool, parse, show
from buckler.core.game import Attack, Fighter, Menu, Option, Step, Steps, Unavailable, by_parts
from buckler.core.memo import cached
from buckler.core.words import counted
from buckler.errors import BadInput, Problems
from buckler.games.echelon import armor, weapons
from buckler.games.echelon.contest import Blow, PoolRoll, Result, Settled, attacker_wins, settle
from buckler.games.echelon.rules import EchelonRules
from buckler.games.echelon.sheet import TIERS, EchelonOrders, EchelonSheet, EchelonState

PASSIVE = "passive"
_BY_TACTICS = EchelonOrders()
_SPENT = (Step("E6", "one active defense is used"),)


class State(NamedTuple):
    hp: int
    active_defenses: int
    unaware: bool = False
    helpless: bool = False


class Aim(NamedTuple):
    dice: Pool
    ranged: bool
    armor: Pool
    """The attacker's passive pool, which an aura rolls against."""
    unaware: bool | None


class EchelonFighter(Fighter[State, Aim, Blow, Result]):
    loss_names = ("damage_taken",)
    backlash_name = "damage_dealt"

    def __init__(self, sheet: EchelonSheet, rules: EchelonRules) -> None:
        self.sheet = sheet
        self.rules = rules
        self.arms = weapons.arms(sheet)
        self._actives = {f"active:{name}": arm for name, arm in self.arms.items()}
        super().__init__(sheet, list(self.arms), [PASSIVE, *self._actives])
        self.layers = armor.layers(sheet)
        self.passive = armor.layered(dice for _, dice in self.layers)
        self.aura = parse(sheet.aura.dice).at_tier(sheet.tier) if sheet.aura else ()
        self.max_hp = sheet.hp or sheet.tier * rules.hp_per_tier
        uses = sheet.active_defenses
        self.uses = rules.active_defenses if uses is None else uses
        self._attack = cached(self._new_attack)
        self._option = cached(self._new_option)
        self._menu = cached(self._new_menu)
        self._settle = cached(self._new_settlement)

    _not = staticmethod(not_)
    _difference = staticmethod(sub)

    def read_state(self, given: EchelonState) -> State:
        values, problems = [], Problems()
        for field, full in (("hp", self.max_hp), ("active_defenses", self.uses)):
            value = getattr(given, field)
            with problems.noting(field):
                if value is not None and value > full:
                    raise BadInput(f"{value} is more than this combatant's full {full}.")
            values.append(full if value is None else value)
        problems.refuse()
        return State(values[0], values[1], given.unaware, given.helpless)

    def write_state(self, state: State) -> dict[str, Any]:
        fresh = State(self.max_hp, self.uses)._asdict()
        return {field: value for field, value in state._asdict().items() if value != fresh[field]}

    @by_parts
    def health(self, state: State) -> int:
        return state.hp

    @by_parts
    def is_out(self, state: State) -> bool:
        return self._not(state.hp)

    @by_parts
    def losses(self, before: State, after: State) -> tuple[int, ...]:
        return (self._difference(before.hp, after.hp),)

    @by_parts
    def takes_turns(self, state: State) -> bool:
        return self._not(state.helpless)

    def is_unaware(self, state: State) -> bool:
        return state.unaware

    @by_parts
    def start_turn(self, state: State) -> State:
        return state._replace(unaware=False)

    @by_parts
    def end_round(self, state: State) -> State:
        return state._replace(active_defenses=self.uses)

    @by_parts
    def attack(self, state: State, orders: EchelonOrders | None = None) -> Attack[Aim, Blow]:
        orders = orders or _BY_TACTICS
        weapon = self.weapon_named(orders.weapon) or self.preferred or self.weapon_names[0]
        return self._attack(weapon, orders.distance or self.sheet.tactics.distance, orders.unaware)

    @by_parts
    def actions(self, state: State) -> tuple[Attack[Aim, Blow], ...]:
        return tuple(
            self._attack(name, distance, None)
            for name, arm in self.arms.items()
            for distance in ("melee", "ranged")
            if arm.reaches(distance == "ranged")
        )

    def _new_attack(self, weapon: str, distance: str, unaware: bool | None) -> Attack[Aim, Blow]:
        """F3: only a weapon that works at both distances leaves a choice."""
        arm = self.arms[weapon]
        distance = distance if arm.range == "both" else arm.range
        ranged, orders = distance == "ranged", (("weapon", weapon), ("distance", distance))
        summary = f"{distance}, {show(arm.dice)}, damage +{arm.damage}"
        aim = Aim(arm.dice, ranged, self.passive, unaware)
        return Attack(weapon, aim, Blow(arm.damage, ranged), summary, orders=orders)

    @by_parts
    def suffer(self, state: State, backlash: int) -> State:
        """E10: hit points stop at 0."""
        hp = self._less(state.hp, backlash)
        return State(hp, state.active_defenses, state.unaware, state.helpless)

    @staticmethod
    def _less(number: int, taken: int) -> int:
        return max(0, number - taken)

    @by_parts
    def menu(self, state: State, aim: Aim) -> Menu[Result]:
        return self._menu(
            aim, self._barred(state.active_defenses, state.unaware, state.helpless, aim)
        )

    @staticmethod
    def _barred(uses: int, unaware: bool, helpless: bool, aim: Aim) -> str | None:
        """E6: passive is always there; active needs wits, freedom and a use."""
        if helpless:
            return "helpless, so unable to act"
        if unaware if aim.unaware is None else aim.unaware:
            return "unaware of the attack"
        return None if uses else "no active defense is left this round"

    def _new_menu(self, aim: Aim, barred: str | None) -> Menu[Result]:
        if barred:
            reasons = tuple(Unavailable(defense, barred) for defense in self._actives)
            return Menu((self._option(aim, PASSIVE),), reasons)
        return Menu(tuple(self._option(aim, defense) for defense in self.defense_names))

    def roll(self, label: str, by: Literal["attacker", "defender"], dice: Pool) -> PoolRoll:
        return PoolRoll(label, by, dice, self.rules.reading, self.rules.success_on)

    def _new_option(self, aim: Aim, defense: str) -> Option[Result]:
        if arm := self._actives.get(defense):
            dice = arm.dice
            means = f"hits back for margin + {arm.damage}"
            why = f"{arm.name} attack pool; " + (
                means if arm.reaches(aim.ranged) else "no means to hit back at this distance"
            )
        else:
            dice, why = self.passive, self._layering()
        rolls = self.roll("attack", "attacker", aim.dice), self.roll("defense", "defender", dice)
        parts = [Chance(sub, *rolls)]
        if self.aura and not aim.ranged:
            burn = self.roll("aura", "defender", self.aura)
            hide = self.roll("attacker's armor", "attacker", aim.armor)
            parts.append(Chance(lambda aura, passive: max(aura - passive, -1), burn, hide))
        return Option(defense, Chance(Result, *parts), ("pool", show(dice)), why)

    def _layering(self) -> str:
        named = ", ".join(f"{name} {show(dice)}" for name, dice in self.layers)
        return named if len(self.layers) == 1 else f"the best die in each place of {named}"

    @by_parts
    def declare(self, state: State, defense: str) -> tuple[State, Steps]:
        uses = self._pay(state.active_defenses, defense)
        return state._replace(active_defenses=uses[0]), uses[1]

    @staticmethod
    def _pay(uses: int, defense: str) -> tuple[int, Steps]:
        return (uses, ()) if defense == PASSIVE else (uses - 1, _SPENT)

    def _new_settlement(self, blow: Blow, defense: str, result: Result) -> Settled:
        aura = self.sheet.aura.damage if self.sheet.aura else 0
        return settle(self.rules.ties, aura, blow, self._actives.get(defense), result)

    @by_parts
    def resolve(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> tuple[State, int, Steps]:
        settled = self._settle(blow, defense, result)
        return self.suffer(state, settled.taken), settled.dealt, settled.steps

    def regret(self, losses: Sequence[int], backlash: int) -> tuple[int, ...]:
        return (losses[0] - backlash,)

    def is_hit(self, result: Result) -> bool:
        return attacker_wins(result.margin, self.rules.ties)

    def grade(self, result: Result, losses: tuple[int, ...]) -> tuple[int, str]:
        return losses[0], f"{losses[0] or 'no'} damage"

    def describe(self, state: State) -> str:
        parts = [f"{state.hp}/{self.max_hp} hp"]
        if self.is_out(state):
            return f"{parts[0]}, out of the fight"
        parts.append(f"{counted(state.active_defenses, 'active defense')} left")
        parts += [word for word in ("unaware", "helpless") if getattr(state, word)]
        return ", ".join(parts)

    def facts(self, state: State) -> dict[str, Any]:
        facts = {
            "tier": f"{self.sheet.tier} ({TIERS[self.sheet.tier - 1]})",
            "passive": show(self.passive),
            "layers": [f"{name} {show(dice)}" for name, dice in self.layers],
            "weapons": [
                f"{arm.name} {show(arm.dice)}, damage +{arm.damage}, {arm.range}"
                for arm in self.arms.values()
            ],
        }
        if self.sheet.aura:
            facts["aura"] = f"{show(self.aura)}, damage +{self.sheet.aura.damage}"
        return facts
