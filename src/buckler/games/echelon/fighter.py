"""An Echelon combatant, as the engines see it."""

from collections.abc import Sequence
from operator import not_, sub
from typing import Any, Literal, NamedTuple

from buckler.core.chance import Chance
from buckler.core.dice import Pool, parse, show
from buckler.core.fighter import Fighter, by_parts
from buckler.core.memo import cached
from buckler.core.terms import Attack, Menu, Option, Reach, Step, Steps, Unavailable
from buckler.core.weapons import Left, Uses
from buckler.core.words import counted
from buckler.errors import BadInput, Problems
from buckler.games.echelon import armor, weapons
from buckler.games.echelon.contest import Blow, PoolRoll, Result, Settled, attacker_wins, settle
from buckler.games.echelon.rules import EchelonRules
from buckler.games.echelon.sheet import TIERS, EchelonOrders, EchelonSheet, EchelonState

PASSIVE = "passive"
_DISTANCES = ("melee", "ranged")
_BY_TACTICS = EchelonOrders()
_SPENT = (Step("E6", "one active defense is used"),)


class State(NamedTuple):
    hp: int
    active_defenses: int
    unaware: bool = False
    helpless: bool = False
    uses: Left = ()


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
        self._actives = {f"active:{name}": arm for name, arm in self.arms.items() if arm.defends}
        self.weapon_uses = Uses.of(sheet.weapons)
        self._used_up, self._spend = self.weapon_uses.used_up, self.weapon_uses.spend
        super().__init__(sheet, list(self.arms), [PASSIVE, *self._actives])
        self.layers = armor.layers(sheet)
        self.passive = armor.layered(dice for _, dice in self.layers)
        self.aura = parse(sheet.aura.dice).at_tier(sheet.tier) if sheet.aura else ()
        self.max_hp = sheet.hp or sheet.tier * rules.hp_per_tier
        uses = sheet.active_defenses
        self.uses = rules.active_defenses if uses is None else uses
        self._attack = cached(self._new_attack)
        self._attacks = cached(self._new_attacks)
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
        with problems.noting():
            uses = self.weapon_uses.read(given)
        problems.refuse()
        return State(values[0], values[1], given.unaware, given.helpless, uses)

    def write_state(self, state: State) -> dict[str, Any]:
        fresh: dict[str, Any] = State(self.max_hp, self.uses)._asdict() | {"uses": {}}
        now = state._asdict() | {"uses": self.weapon_uses.write(state.uses)}
        return {field: value for field, value in now.items() if value != fresh[field]}

    def uses_left(self, state: State) -> dict[str, tuple[int, int]]:
        return self.weapon_uses.counts(state.uses)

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
        return self.attacks(state, orders)[0]

    @by_parts
    def attacks(
        self, state: State, orders: EchelonOrders | None = None
    ) -> tuple[Attack[Aim, Blow], ...]:
        return self._attacks(self._used_up(state.uses), orders or _BY_TACTICS)

    def _new_attacks(
        self, used_up: frozenset[str], orders: EchelonOrders
    ) -> tuple[Attack[Aim, Blow], ...]:
        """The preferred weapon first, and a `both` weapon at the distance that is wanted first."""
        named, wanted = (
            self.weapon_named(orders.weapon),
            orders.distance or self.sheet.tactics.distance,
        )
        usable = [name for name in self.arms if name not in used_up]
        usable.sort(key=lambda name: name != (named or self.preferred))
        return tuple(
            self._attack(name, distance, orders.unaware)
            for name in usable[: 1 if named else None]
            for distance in sorted(_DISTANCES, key=lambda distance: distance != wanted)
            if self.arms[name].reaches(distance == "ranged")
        )

    @by_parts
    def actions(self, state: State) -> tuple[Attack[Aim, Blow], ...]:
        return self._actions(self._used_up(state.uses))

    def _actions(self, used_up: frozenset[str]) -> tuple[Attack[Aim, Blow], ...]:
        return tuple(
            self._attack(name, distance, None)
            for name, arm in self.arms.items()
            for distance in _DISTANCES
            if name not in used_up and arm.reaches(distance == "ranged")
        )

    @by_parts
    def exert(self, state: State, attack: Attack[Aim, Blow]) -> State:
        return state._replace(uses=self._spend(state.uses, attack.weapon))

    def _new_attack(self, weapon: str, distance: str, unaware: bool | None) -> Attack[Aim, Blow]:
        arm = self.arms[weapon]
        ranged, orders = distance == "ranged", (("weapon", weapon), ("distance", distance))
        summary = ", ".join([distance, show(arm.dice), f"damage +{arm.damage}", *arm.limits])
        aim = Aim(arm.dice, ranged, self.passive, unaware)
        # F10: with places, a `both` weapon is melee only while its wielder is engaged.
        reach = Reach.FAR if ranged else Reach.IF_ENGAGED if arm.range == "both" else Reach.NEAR
        blow = Blow(arm.damage, ranged)
        return Attack(weapon, aim, blow, summary, orders=orders, reach=reach, targets=arm.targets)

    @by_parts
    def suffer(self, state: State, effect: int) -> State:
        """E10: hit points stop at 0."""
        return state._replace(hp=self._less(state.hp, effect))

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
        parts += self.weapon_uses.describe(state.uses)
        parts += [word for word in ("unaware", "helpless") if getattr(state, word)]
        return ", ".join(parts)

    def facts(self, state: State) -> dict[str, Any]:
        facts = {
            "tier": f"{self.sheet.tier} ({TIERS[self.sheet.tier - 1]})",
            "passive": show(self.passive),
            "layers": [f"{name} {show(dice)}" for name, dice in self.layers],
            "weapons": [
                f"{arm.name} {show(arm.dice)}, damage +{arm.damage}, {arm.range}"
                + "".join(f", {words}" for words in arm.limits)
                for arm in self.arms.values()
            ],
        }
        if self.sheet.aura:
            facts["aura"] = f"{show(self.aura)}, damage +{self.sheet.aura.damage}"
        return facts
