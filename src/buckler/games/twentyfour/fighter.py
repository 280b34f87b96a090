"""A 24-System combatant, as the engines see it.

The rules are in the modules beside this one. Here each is given just the parts of the state that it
reads, so that it is worked out once for all the states that share them.
"""

from typing import Any

from buckler.core.fighter import Fighter, by_parts
from buckler.core.memo import cached, cached_with
from buckler.core.sheet import UNARMED
from buckler.core.terms import Attack, Choice, Guard, Menu, Option, Post, Steps, Toll
from buckler.core.words import counted, shown
from buckler.games.twentyfour import (
    actions,
    attack,
    body,
    choices,
    cover,
    defenses,
    guard,
    hit,
    limbs,
    maneuvers,
    turns,
)
from buckler.games.twentyfour import state as states
from buckler.games.twentyfour.attack import Aim, Blow, Readiness, Setting
from buckler.games.twentyfour.body import Fitness
from buckler.games.twentyfour.build import Build, InHand
from buckler.games.twentyfour.conditions import GRABBED, Status
from buckler.games.twentyfour.defenses import DEFENSES, Footing
from buckler.games.twentyfour.maneuvers import Contest
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import TwentyFourSheet, TwentyFourState
from buckler.games.twentyfour.skills import RESULT_WORDS, Result, average
from buckler.games.twentyfour.state import State

Outcome = Result | Contest


class TwentyFourFighter(Fighter[State, Aim, Blow, Outcome]):
    loss_names = ("wounds", "stamina", "integrity")
    relations = (GRABBED,)

    def __init__(self, sheet: TwentyFourSheet, rules: TwentyFourRules) -> None:
        super().__init__(sheet, [*(weapon.name for weapon in sheet.weapons), UNARMED], DEFENSES)
        self.sheet = sheet
        self.build = build = Build(sheet, rules, self.preferred)
        self.usual_attacks = attack.usual_in_words(build)
        self._fitness = cached_with(body.fitness, build.marks)
        self._vitals = cached_with(body.vitals, build.marks)
        self._in_hand = cached(build.in_hand)
        self._at_hand = cached(build.at_hand)
        self._is_armed = cached(build.is_armed)
        self._used_up = build.uses.used_up
        self._wind = cached_with(defenses.wind, rules)
        self._recover = cached_with(turns.recover, sheet.stamina, rules.stamina_recovery)
        self._start_turn = cached_with(turns.start_turn, sheet.hold_cover)
        self._end_turn = cached_with(turns.end_turn, rules.stamina_floor)
        self._readiness = cached(attack.readiness)
        self._attack = cached_with(actions.make, build)
        self._attacks = cached_with(actions.with_each, self._attack)
        self._actions = cached_with(actions.every, self._attack, self.placed)
        self._after_making = cached_with(actions.after_making, build)
        self._contest = cached_with(guard.guard, build, self._attack)
        self._way_in = cached_with(actions.way_in, self._attack)
        self._commit = cached(limbs.Limbs.commit)
        self._guards = cached_with(defenses.guards, build)
        self._options = cached(self._new_options)
        self._option = cached_with(defenses.option, "prone" in build.immune)
        self._declare = cached_with(defenses.declare, rules)
        self._guard = cached(hit.guard)
        self._soak = cached_with(
            hit.soak, hit.Wearer(rules, build.converts, build.items, sheet.stamina)
        )
        self._mark = cached_with(hit.mark, rules, build.immune)
        self._toll = cached_with(body.toll, build.marks)
        self._unused = build.traits.difference
        self._land = cached_with(hit.land, build.marks)
        self._limbs_after = cached(hit.limbs_after)
        self._limb_choice = cached_with(choices.limb, build.marks)

    _intact = staticmethod(states.intact)
    _blocking_arm = staticmethod(hit.BLOCKING_ARMS.get)
    _through = staticmethod(hit.through)
    _unaimed = staticmethod(choices.unaimed)
    _loses_turn = staticmethod(turns.loses_turn)
    _held_by = staticmethod(Status.held_by)
    _immobile = staticmethod(guard.immobile)
    _arrive = staticmethod(guard.arrive)
    _upshot = staticmethod(actions.upshot)
    _kept = staticmethod(limbs.kept)

    def read_state(self, given: TwentyFourState) -> State:
        return states.read(self.build, given)

    def write_state(self, state: State) -> dict[str, Any]:
        return states.write(self.build, state)

    @by_parts
    def fitness(self, state: State) -> Fitness:
        return self._fitness(state.wounds)

    @by_parts
    def in_hand(self, state: State) -> InHand | None:
        """The weapon that it would parry with."""
        working, intact = self._fitness(state.wounds).working, self._intact(state.gear)
        return self._in_hand(state.status.in_hand, state.status.weapon, working, intact)

    @by_parts
    def _weapons(self, state: State, orders: TwentyFourOrders | None = None) -> tuple[InHand, ...]:
        """All that it can attack with, the one that it is told to use or else prefers first."""
        named = self.weapon_named(orders.weapon) if orders and orders.weapon else None
        working, intact = self._fitness(state.wounds).working, self._intact(state.gear)
        used_up = self._used_up(state.status.uses)
        return self._at_hand(named or state.status.weapon, working, intact, used_up)

    @staticmethod
    def _first(weapons: tuple[InHand, ...]) -> InHand | None:
        return weapons[0] if weapons else None

    @by_parts
    def health(self, state: State) -> int:
        return self._vitals(state.wounds).health

    @by_parts
    def is_out(self, state: State) -> bool:
        armed = self._is_armed(self._fitness(state.wounds).working, self._intact(state.gear))
        return self._is_out(self._vitals(state.wounds).down, armed)

    @staticmethod
    def _is_out(down: bool, armed: bool) -> bool:
        """T10."""
        return down or not armed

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

    @by_parts
    def toll(self, state: State) -> Toll:
        return self._toll(state.wounds)

    @by_parts
    def related(self, state: State, relation: str) -> str | None:
        return state.status.grabbed_by

    @by_parts
    def with_related(self, state: State, relation: str, other: str | None) -> State:
        return state._replace(status=self._held_by(state.status, other))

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
        return self.sheet.tactics.attack != "hold" and self._any(self._weapons(state))

    _any = staticmethod(bool)

    @by_parts
    def shelter(self, state: State, aim: Aim | None = None) -> str | None:
        return self._shelter(state.status, aim)

    def _shelter(self, status: Status, aim: Aim | None) -> str | None:
        if aim and aim.setting.maneuver:
            return maneuvers.barred(aim.setting.maneuver, status, self.build.immune)
        behind = (aim and aim.setting.cover) or status.cover
        return cover.TOTAL_COVER if behind == "total" else None

    @by_parts
    def loses_turn(self, state: State) -> bool:
        return self._loses_turn(state.status)

    @by_parts
    def end_turn(self, state: State) -> State:
        ended = self._end_turn(state.stamina, state.status)
        return state._replace(stamina=ended.stamina, status=ended.status)

    # Moving

    @by_parts
    def immobile(self, state: State) -> str | None:
        return self._immobile(self.fitness(state).working, state.limbs.legs, state.status)

    @by_parts
    def arrive(self, state: State) -> State:
        status = self._arrive(state.status)
        jobs = self._kept(state.limbs, status, self.fitness(state).working)
        return state._replace(limbs=jobs, status=status)

    @by_parts
    def guard(self, state: State, post: Post) -> Guard | None:
        return self._contest(self._ready_with_each(state), state.status, post)

    def step_check(
        self, state: State, strength: int, others: int, orders: TwentyFourOrders | None = None
    ) -> Option[bool]:
        tired, suffered = states.tiredness(state.stamina), state.status.conditions
        mover = attack.Burden(tired, state.wounds.head, suffered)
        return guard.check(self.build, mover, strength, others, orders)

    # Attacking

    @by_parts
    def _ready(self, state: State, held: InHand | None) -> Readiness:
        tired, suffered = self._wind(state.stamina).tired, state.status.conditions
        return self._readiness(held, self.fitness(state), tired, state.wounds.head, suffered)

    @by_parts
    def attack(self, state: State, orders: TwentyFourOrders | None = None) -> Attack[Aim, Blow]:
        return self._attack(self._ready(state, self._first(self._weapons(state, orders))), orders)

    @by_parts
    def attacks(
        self, state: State, orders: TwentyFourOrders | None = None
    ) -> tuple[Attack[Aim, Blow], ...]:
        return self._attacks(self._ready_with_each(state, orders), orders)

    @by_parts
    def actions(self, state: State) -> tuple[Attack[Aim, Blow], ...]:
        return self._actions(self._ready_with_each(state))

    def uses_left(self, state: State) -> dict[str, tuple[int, int]]:
        return self.build.uses.counts(state.status.uses)

    @by_parts
    def _ready_with_each(
        self, state: State, orders: TwentyFourOrders | None = None
    ) -> tuple[Readiness, ...]:
        tired, suffered = self._wind(state.stamina).tired, state.status.conditions
        weapons, fit = self._weapons(state, orders), self.fitness(state)
        return self._each_ready(weapons, fit, tired, state.wounds.head, suffered)

    def _each_ready(self, weapons: tuple[InHand, ...], *rest: Any) -> tuple[Readiness, ...]:
        return tuple(self._readiness(held, *rest) for held in weapons)

    @by_parts
    def way_in(self, state: State) -> Attack[Aim, Blow]:
        return self._way_in(self._ready(state, self._first(self._weapons(state))))

    @by_parts
    def suffer(self, state: State, effect: str) -> State:
        """The only effect on an actor here is `maneuvers.FREED`."""
        return self.with_related(state, GRABBED.name, None)

    @by_parts
    def exert(self, state: State, attack: Attack[Aim, Blow]) -> State:
        working, intact = self._fitness(state.wounds).working, self._intact(state.gear)
        usual = self._name(self._in_hand(None, state.status.weapon, working, intact))
        status = self._after_making(state.status, usual, self._upshot(attack))
        return state._replace(limbs=self._commit(state.limbs, attack.commits), status=status)

    @staticmethod
    def _name(held: InHand | None) -> str | None:
        return held.weapon.name if held else None

    # Defending

    def misses_the_point(self, blow: Blow) -> bool:
        return blow.place is not None and not self.build.marks.at(blow.place)

    @by_parts
    def _footing(self, state: State) -> Footing:
        intact = self._blocks_left(self._intact(state.gear))
        return Footing(self.fitness(state), intact, state.limbs, self.in_hand(state))

    _blocks_left = staticmethod(frozenset(defenses.BLOCKS_WITH.values()).intersection)

    @by_parts
    def menu(self, state: State, aim: Aim) -> Menu[Outcome]:
        wind = self._wind(state.stamina)
        guards = self._guards(self._footing(state), wind, state.status, aim.setting)
        return Menu(self._options(guards.legal, guards.leverage, aim), guards.unavailable)

    def _new_options(
        self, legal: defenses.Legal, leverage: int, aim: Aim
    ) -> tuple[Option[Outcome], ...]:
        return tuple([self._option(defense, terms, leverage, aim) for defense, terms in legal])

    @by_parts
    def declare(self, state: State, defense: str) -> tuple[State, Steps]:
        working = self.fitness(state).working
        paid = self._declare(working, state.limbs, self.in_hand(state), defense)
        stamina = self._less(state.stamina, paid.stamina)
        return State(stamina, state.wounds, state.gear, paid.limbs, state.status), paid.steps

    @by_parts
    def _guard_of(self, state: State, defense: str) -> hit.Guard:
        working, hampered = self._fitness(state.wounds).working, state.status.hampered
        return self._guard(defense, self.in_hand(state), working, state.limbs.legs, hampered)

    @by_parts
    def _soaked(self, state: State, blow: Blow, defense: str, result: Outcome) -> hit.Soaked:
        traits, guard = self._unused(state.status.used), self._guard_of(state, defense)
        return self._soak(state.stamina, state.gear, traits, blow.force, guard, result)

    @by_parts
    def resolve(
        self, state: State, blow: Blow, defense: str, result: Outcome
    ) -> tuple[State, str | None, Steps]:
        soaked, arm = self._soaked(state, blow, defense, result), self._blocking_arm(defense)
        landed = self._land(state.wounds, self._through(soaked.wounds, arm, result, blow.place))
        marked = self._mark(state.status, soaked.used, blow.effect, result)
        jobs = self._limbs_after(state.limbs, soaked.footing_lost, marked.status, landed.working)
        after = State(soaked.stamina, landed.wounds, soaked.gear, jobs, marked.status)
        return after, marked.on_attacker, self._told(soaked.steps, landed.steps, marked.steps)

    @staticmethod
    def _told(soaked: Steps, landed: Steps, marked: Steps) -> Steps:
        return soaked + landed + marked

    def gm_choice(
        self, state: State, blow: Blow, defense: str, result: Outcome
    ) -> Choice[Blow] | None:
        guard = self._guard_of(state, defense)
        if not isinstance(guard, hit.Parry) or result is Result.MISS:
            return None
        return choices.parry_effect(self.build.rules, state.gear, guard, blow)

    @by_parts
    def attacker_choice(
        self, state: State, blow: Blow, defense: str, result: Outcome
    ) -> Choice[Blow] | None:
        left, arm = self._soaked(state, blow, defense, result).wounds, self._blocking_arm(defense)
        return self._limb_choice(state.wounds, self._unaimed(left, arm, result, blow))

    # Words

    def is_hit(self, result: Outcome) -> bool:
        return result >= 0

    def grade(self, result: Outcome, losses: tuple[int, ...]) -> tuple[int, str]:
        return int(result), RESULT_WORDS[result] if isinstance(
            result, Result
        ) else result.name.lower()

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
            + ", reach" * w.reach
            + "".join(f", {words}" for words in w.limits_in_words())
            + (f", on a critical {shown(w.on_crit.shorthand())}" if w.on_crit else "")
            for w in self.sheet.weapons
        ]
        facts |= {
            name: list(listed)
            for name in ("traits", "immune")
            if (listed := getattr(self.sheet, name))
        }
        for distance in ("melee", "ranged"):
            aim = Aim(build.melee, 0, 0, Setting(ranged=distance == "ranged"))
            options = () if self.shelter(state) else self.menu(state, aim).options
            facts[f"dc_{distance}"] = {option.defense: option.rating[1] for option in options}
        return facts
