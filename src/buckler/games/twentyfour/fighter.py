"""A 24-System combatant, as the engines see it.

The rules are in the modules beside this one. Here each is cached on just the part of the state
that it reads, which is where the engines' speed comes from.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from buckler.core.chance import Chance
from buckler.core.dice import Pool
from buckler.core.game import Attack, Choice, Fighter, Menu, Option, Step, Steps
from buckler.core.memo import cached, shared, shared_parts
from buckler.core.sheet import UNARMED
from buckler.core.words import counted
from buckler.errors import IllegalMove
from buckler.games.twentyfour import attack, body, cover, defenses, hit, limbs
from buckler.games.twentyfour import state as states
from buckler.games.twentyfour.anatomy import Anatomy
from buckler.games.twentyfour.attack import Aim, Blow, Setting
from buckler.games.twentyfour.body import LIMBS, Fitness, Tracks
from buckler.games.twentyfour.build import ARMOR, Build, Gear, InHand
from buckler.games.twentyfour.defenses import DEFENSES, Footing, Guards, Wind
from buckler.games.twentyfour.limbs import SPENT, Limbs
from buckler.games.twentyfour.rules import ParryEffect, TwentyFourRules
from buckler.games.twentyfour.sheet import TwentyFourCondition, TwentyFourOrders, TwentyFourSheet
from buckler.games.twentyfour.skills import RESULT_WORDS, Result, SkillRoll, average
from buckler.games.twentyfour.state import State

Stance = tuple[Wind, Fitness, tuple[bool, ...], Limbs, bool, bool]

_MISSED = (Step("T2", "miss"),)
_BY_TACTICS = TwentyFourOrders()
# Twice as quick as calling the class, and this is done a million times.
_state: Callable[[tuple[int, Tracks, Gear, Limbs, bool, bool]], State] = partial(
    tuple.__new__, State
)


class TwentyFourFighter(Fighter[State, Aim, Blow, Result]):
    loss_names = ("wounds", "stamina", "integrity")

    def __init__(self, sheet: TwentyFourSheet, rules: TwentyFourRules) -> None:
        super().__init__(sheet, [*(weapon.name for weapon in sheet.weapons), UNARMED], DEFENSES)
        self.sheet = sheet
        self.build = build = Build(sheet, rules)
        self._anatomy = anatomy = Anatomy.of(build.marks)
        self._fitness, self._land = anatomy.fitness, anatomy.land
        self._intact = shared(_intact)
        self._in_hand = cached(build.in_hand)
        self._fresh = shared(partial(limbs.fresh, sheet))
        self._attack = cached(self._new_attack)
        self._slacken = shared(Limbs.slacken)
        self._commit = shared(Limbs.commit)
        self._guards = cached(self._new_guards)
        self._menus = cached(lambda guards: cached(partial(self._new_menu, guards)))
        self._wind = shared(partial(defenses.wind, build))
        self._option = cached(self._new_option)
        self._chance = cached(_chance)
        self._declare = shared_parts(self._new_declaration)
        self._parry = shared(self._new_parry)
        self._soak = shared_parts(partial(hit.soak, build))

    def read_state(self, condition: TwentyFourCondition) -> State:
        return states.read(self.build, condition)

    def write_state(self, state: State) -> dict[str, Any]:
        return states.write(self.build, state)

    def in_hand(self, wounds: Tracks, gear: Gear) -> InHand | None:
        return self._in_hand(self.preferred, self._fitness(wounds).working, self._intact(gear))

    def health(self, state: State) -> int:
        return max(0, self.build.marks.core - state.wounds.core)

    def is_out(self, state: State) -> bool:
        """T10."""
        wounds = state.wounds
        return body.is_down(self.build.marks, wounds) or not self.in_hand(wounds, state.gear)

    def losses(self, before: State, after: State) -> tuple[int, ...]:
        return (
            sum(after.wounds) - sum(before.wounds),
            before.stamina - after.stamina,
            sum(before.gear) - sum(after.gear),
        )

    def breakage(self, state: State) -> dict[str, bool]:
        return {item: not state.gear[slot] for item, slot in self.build.slots.items()}

    def takes_turns(self, state: State) -> bool:
        return not state.helpless

    def is_unaware(self, state: State) -> bool:
        return state.unaware

    def start_turn(self, state: State) -> State:
        stamina = min(self.sheet.stamina, state.stamina + self.build.rules.stamina_recovery)
        fresh = self._fresh(self._fitness(state.wounds).working)
        return State(stamina, state.wounds, state.gear, fresh, False, state.helpless)

    def will_attack(self, state: State) -> bool:
        return self.sheet.tactics.attack != "hold"

    def shelter(self, state: State, aim: Aim | None = None) -> str | None:
        behind = (aim and aim.setting.cover) or self.sheet.cover
        return cover.TOTAL_COVER if behind == "total" else None

    def attack(self, state: State, orders: TwentyFourOrders | None = None) -> Attack[Aim, Blow]:
        fit, tired = self._fitness(state.wounds), states.tiredness(state.stamina)
        return self._attack(fit, self._intact(state.gear), tired, state.wounds.head, orders)

    def _new_attack(
        self,
        fit: Fitness,
        intact: tuple[bool, ...],
        tired: int,
        head: int,
        orders: TwentyFourOrders | None,
    ) -> Attack[Aim, Blow]:
        orders = orders or _BY_TACTICS
        held = self._in_hand(
            self.weapon_named(orders.weapon) or self.preferred, fit.working, intact
        )
        if held is None:
            raise IllegalMove("Nothing is left to attack with.")
        return attack.make(self.build, held, fit, tired, head, orders)

    def exert(self, state: State, attack: Attack[Aim, Blow]) -> State:
        stamina, wounds, gear, jobs, unaware, helpless = state
        return State(stamina, wounds, gear, self._commit(jobs, attack.commits), unaware, helpless)

    def menu(self, state: State, aim: Aim) -> Menu[Result]:
        return self._guards(self.menu_key(state), aim.setting)(aim)

    def menu_key(self, state: State) -> Stance:
        stamina, wounds, gear, jobs, unaware, helpless = state
        fit, intact = self._fitness(wounds), self._intact(gear)
        return self._wind(stamina), fit, intact, jobs, unaware, helpless

    def _new_guards(self, stance: Stance, setting: Setting) -> Callable[[Aim], Menu[Result]]:
        wind, fit, intact, jobs, unaware, helpless = stance
        caught_out = None
        if helpless:
            caught_out = "helpless"
        elif unaware if setting.unaware is None else setting.unaware:
            caught_out = "unaware of the attack"
        held = self._in_hand(self.preferred, fit.working, intact)
        footing = Footing(fit, intact, jobs)
        return self._menus(defenses.guards(self.build, footing, held, wind, caught_out, setting))

    def _new_menu(self, guards: Guards, aim: Aim) -> Menu[Result]:
        return Menu(
            tuple([self._option(*guard, aim) for guard in guards.legal]), guards.unavailable
        )

    def _new_option(self, defense: str, terms: cover.Terms, aim: Aim) -> Option[Result]:
        if aim.pressure:
            terms = (*terms, ("attacker's pressure", aim.pressure))
        dc = sum(value for _, value in terms)
        return Option(
            defense, self._chance(aim.dice, aim.bonus, dc), ("dc", dc), cover.added(terms)
        )

    def declare(self, state: State, defense: str) -> tuple[State, Steps]:
        if defense == "none":
            return state, ()
        stamina, wounds, gear, jobs, unaware, helpless = state
        jobs, cost, steps = self._declare(self._fitness(wounds), self._intact(gear), jobs, defense)
        return _state((stamina - cost, wounds, gear, jobs, unaware, helpless)), steps

    def _new_declaration(
        self, fit: Fitness, intact: tuple[bool, ...], jobs: Limbs, defense: str
    ) -> tuple[Limbs, int, Steps]:
        held = self._in_hand(self.preferred, fit.working, intact)
        return defenses.declare(self.build, Footing(fit, intact, jobs), held, defense)

    def _new_parry(self, wounds: Tracks, gear: Gear, legs: str) -> hit.Parry:
        held = self.in_hand(wounds, gear)
        if held is None or held.slot is None:
            raise IllegalMove("There is no weapon to parry with.")
        return hit.Parry(held.slot, legs != SPENT and "legs" in self._fitness(wounds).working)

    def resolve(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> tuple[State, int, Steps]:
        if result < 0:
            return state, 0, _MISSED
        stamina, wounds, gear, jobs, unaware, helpless = state
        parry = self._parry(wounds, gear, jobs.legs) if defense == "parry" else None
        stamina, gear, left, footing_lost, steps = self._soak(
            stamina, gear, blow, defense, result, parry
        )
        if footing_lost:
            jobs = jobs._replace(legs=SPENT)
        if left:
            place = blow.called or blow.limb
            wounds, working, landing = self._land(wounds, left, defense, result, place)
            steps += landing
            jobs = self._slacken(jobs, working)
        return _state((stamina, wounds, gear, jobs, unaware, helpless)), 0, steps

    def choice(self, state: State, blow: Blow, defense: str, result: Result) -> Choice[Blow] | None:
        if result is Result.MISS:
            return None
        parry = (
            self._parry(state.wounds, state.gear, state.limbs.legs) if defense == "parry" else None
        )
        if parry and blow.parry_effect is None:
            effects = {name: blow._replace(parry_effect=name) for name in get_args(ParryEffect)}
            default = self.build.rules.parry_effect
            pointless = ("armor",) * (not state.gear[ARMOR]) + ("footing",) * (
                not parry.sure_footed
            )
            return Choice("parry_effect", "What does the parry do?", effects, default, pointless)
        if result is not Result.PARTIAL_CRITICAL or blow.called or blow.limb:
            return None
        marks = self.build.marks
        left = self._soak(state.stamina, state.gear, blow, defense, result, parry).wounds
        places: dict[str, Blow] = {n: blow._replace(limb=n) for n in LIMBS if marks.at(n)}
        if not places or left == hit.blocked(marks, state.wounds, left, defense):
            return None
        usual = hit.unattended_limb(marks, state.wounds)
        places.setdefault(usual, blow._replace(called=usual))
        return Choice("limb", "Which limb does the attacker strike?", places, usual)

    def is_hit(self, result: Result) -> bool:
        return result is not Result.MISS

    def grade(self, result: Result, losses: tuple[int, ...]) -> tuple[int, str]:
        return int(result), RESULT_WORDS[result]

    def describe(self, state: State) -> str:
        return states.describe(self.build, state) + (", out of the fight" * self.is_out(state))

    def facts(self, state: State) -> dict[str, Any]:
        build = self.build
        skills = {"melee": build.melee, "ranged": build.ranged, "athletics": build.athletics}
        facts: dict[str, Any] = {
            name: f"{dice}, average {average(dice)}" for name, dice in skills.items()
        }
        facts["marks"] = ", ".join(f"{place} {mark}" for place, mark in self.sheet.body)
        if "armor" in build.slots:
            facts["armor"] = f"converts {counted(build.converts, 'wound')} a hit"
        facts["weapons"] = [
            f"{w.name}: {counted(w.hands, 'hand')}, {counted(w.wounds, 'wound')}, {w.range}"
            + f", {w.property}" * (w.property != "none")
            + ", parry" * w.parry
            for w in self.sheet.weapons
        ]
        for distance in ("melee", "ranged"):
            aim = Aim(build.melee.fixed, 0, 0, Setting(ranged=distance == "ranged"))
            options = () if self.shelter(state) else self.menu(state, aim).options
            facts[f"dc_{distance}"] = {option.defense: option.rating[1] for option in options}
        return facts


def _intact(gear: Gear) -> tuple[bool, ...]:
    return tuple(map(bool, gear))


def _chance(dice: Pool, bonus: int, dc: int) -> Chance[Result]:
    roll = SkillRoll("attack", "attacker", dice, bonus)
    return Chance(partial(roll.against, dc), roll)
