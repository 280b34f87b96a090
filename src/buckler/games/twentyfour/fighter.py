"""A 24-System combatant, as the engines see it.

The rules are in the modules beside this one. Here each is given just the parts of the state that it
reads, so that it is worked out once for all the states that share them.
"""

from typing import Any

from buckler.core.game import Attack, Choice, Fighter, Menu, Option, Steps, by_parts
from buckler.core.memo import cached, cached_with
from buckler.core.sheet import UNARMED
from buckler.core.words import counted
from buckler.games.twentyfour import attack, body, choices, cover, defenses, hit, limbs, turns
from buckler.games.twentyfour import state as states
from buckler.games.twentyfour.attack import Aim, Blow, Setting
from buckler.games.twentyfour.body import Fitness
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.defenses import DEFENSES, Footing
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import TwentyFourOrders, TwentyFourSheet, TwentyFourState
from buckler.games.twentyfour.skills import RESULT_WORDS, Result, average
from buckler.games.twentyfour.state import State, Status


class TwentyFourFighter(Fighter[State, Aim, Blow, Result]):
    loss_names = ("wounds", "stamina", "integrity")

    def __init__(self, sheet: TwentyFourSheet, rules: TwentyFourRules) -> None:
        super().__init__(sheet, [*(weapon.name for weapon in sheet.weapons), UNARMED], DEFENSES)
        self.sheet = sheet
        self.build = build = Build(sheet, rules, self.preferred)
        self._fitness = cached_with(body.fitness, build.marks)
        self._vitals = cached_with(body.vitals, build.marks)
        self._in_hand = cached(build.in_hand)
        self._wind = cached_with(defenses.wind, rules)
        self._recover = cached_with(turns.recover, sheet.stamina, rules.stamina_recovery)
        self._start_turn = cached_with(turns.start_turn, sheet.hold_cover)
        self._readiness = cached(attack.readiness)
        self._attack = cached_with(attack.make, build)
        self._commit = cached(limbs.Limbs.commit)
        self._guards = cached_with(defenses.guards, build)
        self._options = cached(self._new_options)
        self._option = cached(defenses.option)
        self._declare = cached_with(defenses.declare, rules)
        self._guard = cached(hit.guard)
        self._soak = cached_with(hit.soak, rules, build.converts, build.items)
        self._land = cached_with(hit.land, build.marks)
        self._limbs_after = cached(hit.limbs_after)
        self._limb_choice = cached_with(choices.limb, build.marks)

    _intact = staticmethod(states.intact)
    _blocking_arm = staticmethod(hit.BLOCKING_ARMS.get)
    _shelter = staticmethod(cover.shelter)

    def read_state(self, given: TwentyFourState) -> State:
        return states.read(self.build, given)

    def write_state(self, state: State) -> dict[str, Any]:
        return states.write(self.build, state)

    @by_parts
    def fitness(self, state: State) -> Fitness:
        return self._fitness(state.wounds)

    @by_parts
    def in_hand(self, state: State) -> InHand | None:
        working, intact = self.fitness(state).working, self._intact(state.gear)
        return self._in_hand(state.status.weapon, working, intact)

    @by_parts
    def health(self, state: State) -> int:
        return self._vitals(state.wounds).health

    @by_parts
    def is_out(self, state: State) -> bool:
        return self._is_out(self._vitals(state.wounds).down, self.in_hand(state))

    @staticmethod
    def _is_out(down: bool, held: InHand | None) -> bool:
        """T10."""
        return down or held is None

    @by_parts
    def losses(self, before: State, after: State) -> tuple[int, ...]:
        return (
            self._more(after.wounds, before.wounds),
            self._less(before.stamina, after.stamina),
            self._more(before.gear, after.gear),
        )

    @staticmethod
    def _more(these: tuple[int, ...], those: tuple[int, ...]) -> int:
        return sum(these) - sum(those)

    @staticmethod
    def _less(number: int, taken: int) -> int:
        return number - taken

    @by_parts
    def breakage(self, state: State) -> tuple[tuple[str, bool], ...]:
        return self._breakage(self._intact(state.gear))

    def _breakage(self, intact: frozenset[int]) -> tuple[tuple[str, bool], ...]:
        return tuple((item, slot not in intact) for item, slot in self.build.slots.items())

    # Turns

    @by_parts
    def takes_turns(self, state: State) -> bool:
        return self._takes_turns(state.status)

    @staticmethod
    def _takes_turns(status: Status) -> bool:
        return not status.helpless

    def is_unaware(self, state: State) -> bool:
        return state.status.unaware

    @by_parts
    def start_turn(self, state: State) -> State:
        begun = self._start_turn(self.fitness(state).working, state.status)
        stamina = self._recover(state.stamina)
        return state._replace(stamina=stamina, limbs=begun.limbs, status=begun.status)

    @by_parts
    def will_attack(self, state: State) -> bool:
        return self.sheet.tactics.attack != "hold"

    @by_parts
    def shelter(self, state: State, aim: Aim | None = None) -> str | None:
        return self._shelter(state.status.cover, aim and aim.setting.cover)

    # Attacking

    @by_parts
    def attack(self, state: State, orders: TwentyFourOrders | None = None) -> Attack[Aim, Blow]:
        fit, held = self.fitness(state), self.in_hand(state)
        if orders and orders.weapon:
            wanted = self.weapon_named(orders.weapon)
            held = self._in_hand(wanted, fit.working, self._intact(state.gear))
        tired = self._wind(state.stamina).tired
        return self._attack(self._readiness(held, fit, tired, state.wounds.head), orders)

    @by_parts
    def exert(self, state: State, attack: Attack[Aim, Blow]) -> State:
        status = self._holding(state.status, self.in_hand(state), attack.weapon)
        return state._replace(limbs=self._commit(state.limbs, attack.commits), status=status)

    @staticmethod
    def _holding(status: Status, held: InHand | None, weapon: str) -> Status:
        """T8: the weapon that it attacks with stays in hand."""
        return status if held and held.weapon.name == weapon else status._replace(weapon=weapon)

    # Defending

    @by_parts
    def _footing(self, state: State) -> Footing:
        intact = self._blocks_left(self._intact(state.gear))
        return Footing(self.fitness(state), intact, state.limbs, self.in_hand(state))

    _blocks_left = staticmethod(frozenset(defenses.BLOCKS_WITH.values()).intersection)

    @by_parts
    def menu(self, state: State, aim: Aim) -> Menu[Result]:
        wind = self._wind(state.stamina)
        guards = self._guards(self._footing(state), wind, state.status, aim.setting)
        return Menu(self._options(guards.legal, aim), guards.unavailable)

    def _new_options(self, legal: defenses.Legal, aim: Aim) -> tuple[Option[Result], ...]:
        return tuple([self._option(defense, terms, aim) for defense, terms in legal])

    @by_parts
    def declare(self, state: State, defense: str) -> tuple[State, Steps]:
        working = self.fitness(state).working
        paid = self._declare(working, state.limbs, self.in_hand(state), defense)
        stamina = self._less(state.stamina, paid.stamina)
        return state._replace(stamina=stamina, limbs=paid.limbs), paid.steps

    @by_parts
    def _soaked(self, state: State, blow: Blow, defense: str, result: Result) -> hit.Soaked:
        working = self.fitness(state).working
        guard = self._guard(defense, self.in_hand(state), working, state.limbs.legs)
        return self._soak(state.stamina, state.gear, blow.force, guard, result)

    @by_parts
    def resolve(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> tuple[State, int, Steps]:
        soaked, arm = self._soaked(state, blow, defense, result), self._blocking_arm(defense)
        landed = self._land(state.wounds, soaked.wounds, arm, result, blow.place)
        jobs = self._limbs_after(state.limbs, soaked.footing_lost, landed.working)
        after = state._replace(
            stamina=soaked.stamina, wounds=landed.wounds, gear=soaked.gear, limbs=jobs
        )
        return after, 0, self._told(soaked.steps, landed.steps)

    @staticmethod
    def _told(first: Steps, then: Steps) -> Steps:
        return first + then

    def gm_choice(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> Choice[Blow] | None:
        guard = self._guard(
            defense, self.in_hand(state), self.fitness(state).working, state.limbs.legs
        )
        if not isinstance(guard, hit.Parry) or result is Result.MISS:
            return None
        return choices.parry_effect(self.build.rules, state.gear, guard, blow)

    @by_parts
    def attacker_choice(
        self, state: State, blow: Blow, defense: str, result: Result
    ) -> Choice[Blow] | None:
        left, arm = self._soaked(state, blow, defense, result).wounds, self._blocking_arm(defense)
        return self._limb_choice(state.wounds, left, arm, result, blow)

    # Words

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
            aim = Aim(build.melee, 0, 0, Setting(ranged=distance == "ranged"))
            options = () if self.shelter(state) else self.menu(state, aim).options
            facts[f"dc_{distance}"] = {option.defense: option.rating[1] for option in options}
        return facts
