"""What each topic of a store asks of a game, and how the answers are written as records.

A topic is a few lines of ordinary calls on a fighter. They are run once for each owner, on symbols
in place of a state, and `tracing.py` turns the calls that they make into a program.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import cache, partial
from operator import getitem
from typing import Any, NamedTuple

from buckler.core import fight_rules
from buckler.core.chance import Chance
from buckler.core.fighter import AnyFighter
from buckler.core.terms import THE_ATTACKER, AnyAttack, Choice, Guard, Option, Post, Relation, Toll
from buckler.engine.kernels.tables import resize
from buckler.engine.policies import greedy, habits
from buckler.engine.rng import BITS
from buckler.engine.transitions import records
from buckler.engine.transitions.programs import OTHER_INPUTS, Programs
from buckler.engine.transitions.records import Records
from buckler.engine.transitions.tracing import Symbol, Traced, call


class Features(NamedTuple):
    """For estimates. Each gives the number of a feature."""

    of_part: Callable[[int, Any], int]
    """Takes a part's place from 1, or 0 for its health and toll, and the part."""
    of_threat: Callable[[Hashable, int], int]
    """Takes what has been spent, and who is coming."""


class Owner(NamedTuple):
    """Those whose states are alike, and can be shared."""

    fighter: AnyFighter
    example: Any
    """A state: the one that losses are counted from."""
    priority: tuple[str, ...] | None
    features: Features | None = None

    @property
    def in_parts(self) -> bool:
        return hasattr(self.example, "_fields")

    @property
    def part_count(self) -> int:
        return len(self.example) if self.in_parts else 1

    def parts(self, state: Any) -> list[Any]:
        return [state[n] for n in range(len(self.example))] if self.in_parts else [state]

    def whole(self, parts: list[Any]) -> Any:
        return self.example._make(parts[: len(self.example)]) if self.in_parts else parts[0]


class Topics:
    def __init__(
        self, store: Records, part_count: int, with_places: bool, relations: tuple[Relation, ...]
    ) -> None:
        self._relations = relations
        self._store, self._part_count, self._with_places = store, part_count, with_places
        self.programs = Programs(store, part_count)
        self.owners: dict[int, Owner] = {}
        self._attacks: dict[int, AnyAttack] = {}
        self._rolls: dict[tuple[int, str, Chance[Any]], int] = {}
        # Owners with the same defenses and habit get the very same function, and share its answers.
        self._menu_writer = cache(lambda names, priority: partial(self._menu, names, priority))

    def key(self, owner: Owner, state: Any, place: Any) -> list[Any]:
        """The parts of a state as the store has them, with its place last if it keeps places."""
        parts = owner.parts(state)
        parts += [None] * (self._part_count - self._with_places - len(parts))
        return [*parts, place] if self._with_places else parts

    def state_of(self, number: int) -> Any:
        """The game's own value for one of the store's states."""
        key = self._store.state_keys[number]
        parts = [self.programs.thing(key.parts[n]) for n in range(len(key.parts))]
        return self.owners[key.owner].whole(parts)

    def pick_exactly(self, number: int, health: int) -> int:
        """Greedy's option in a matchup, in exact fractions."""
        matchup = self._store.matchups[number]
        owner = self.owners[self._store.state_keys[matchup.state].owner]
        state, attack = self.state_of(matchup.state), self._attacks[matchup.strike]
        options = owner.fighter.menu(state, attack.aim).options
        return greedy.pick(owner.fighter, state, attack, options, health)

    def trace(self, owner: int, topic: int) -> int:
        """Write an owner's program for a topic."""
        program = self._trace(self.owners[owner], topic)
        self._store.owners[owner].programs[topic] = program
        return program

    def _trace(self, owner: Owner, topic: int) -> int:
        *parts, a, b, c = map(Symbol, range(self._part_count + OTHER_INPUTS))
        game: Any = Traced(owner.fighter)
        state, listed = owner.whole(parts), self.programs.listed
        after, numbers, chooses = None, [], owner.fighter.attacks_best
        place: Any = parts[-1] if self._with_places else 0
        match topic:
            case records.DESCRIPTION:
                standing = call(_unless_fled, _standing(game, state), place)
                acts = call(_acts, standing, game.will_attack(state), game.loses_turn(state))
                can_move = call(_is_none, game.immobile(state)) if self._with_places else 0
                others = tuple(
                    game.related(state, each.name) if each in owner.fighter.relations else None
                    for each in self._relations
                )
                numbers = [standing, acts, call(_names_attacker, others), place, can_move]
                numbers.append(call(self._related, others))
            case records.ARRIVED:
                after, place = game.arrive(state), a
            case records.PLACED:
                after, place = state, a
            case records.GUARD:
                numbers = [call(self._guard, game.guard(state, call(_post, a)), chooses)]
            case records.STEP_CHECK:
                guards = call(divmod, a, records.MOST_GUARDS)
                numbers = [call(self.step_roll, game.step_check(state, guards[0], guards[1]))]
            case records.ATTACKS:
                numbers = [call(self._actions, game.attacks(state), chooses)]
            case records.STARTED:
                after = game.start_turn(state)
            case records.ENDED:
                after = game.end_turn(state)
            case records.NAMED:
                after = state
                for relation in owner.fighter.relations:
                    other = call(_with_attacker_named, game.related(state, relation.name), a)
                    after = game.with_related(after, relation.name, other)
            case records.UNRELATED:
                after = game.with_related(state, call(getitem, self._relations, a).name, None)
            case records.EXERTED_BY:
                after = game.exert(state, a)
            case records.ACTIONS:
                numbers = [call(self._actions, game.actions(state), chooses)]
            case records.WAY_IN:
                numbers = [call(self._actions, (game.way_in(state),), chooses)]
            case records.CHOICE:
                choice = game.attacker_choice(game.declare(state, b)[0], a, b, c)
                numbers = [call(self._blows, choice)]
            case records.FEATURES | records.THREAT:
                coming = a if topic == records.THREAT else None
                numbers = self._features(owner, game, state, place, coming)
            case records.RESTED:
                after = game.end_round(state)
            case records.EXERTED:
                after = game.exert(state, game.attack(state))
            case records.SUFFERED:
                after = game.suffer(state, a)
            case records.RESOLVED:
                resolved = game.resolve(game.declare(state, b)[0], a, b, c)
                after, numbers = resolved[0], [call(self._effect, resolved[1])]
            case records.ATTACK:
                numbers = [call(self.strike, game.attack(state), chooses)]
            case records.MENU:
                write = self._menu_writer(owner.fighter.defense_names, owner.priority)
                numbers = [call(write, game.menu(state, a).options, game.shelter(state, a))]
            case records.REGRET:
                numbers = [call(listed, game.regret(game.losses(owner.example, state), 0))]
            case records.SUMMARY:
                toll, lost = game.toll(state), game.losses(owner.example, state)
                numbers = [_standing(game, state), call(_has_fled, place), call(int, toll.dead)]
                numbers += [
                    toll.missing,
                    call(listed, lost),
                    call(self._broken, game.breakage(state)),
                ]
        return self.programs.program(
            [] if after is None else self.key(owner, after, place), numbers
        )

    def _features(
        self, owner: Owner, game: Any, state: Any, place: Any, coming: Symbol | None
    ) -> list[Any]:
        assert owner.features, "only estimates ask"
        fallen, parts = game.is_out(state), owner.parts(state)
        out = call(_is_gone, fallen, place) if self._with_places else fallen
        restored = zip(parts, owner.parts(game.start_turn(game.end_round(state))), strict=True)
        spent = tuple(
            call(_spent, out, part, later) for part, later in restored if part is not later
        )
        if coming is not None:
            return [call(owner.features.of_threat, spent, coming)]
        # Of those who have left the fight, only the toll matters, and whether they fled.
        kept = [call(_unless, out, part) for part in self.key(owner, state, place)]
        if self._with_places:
            kept[-1] = call(_unless, fallen, place)
        kept.insert(0, call(_fate, out, game.health(state), game.toll(state)))
        features = [call(owner.features.of_part, n, part) for n, part in enumerate(kept)]
        return [*features, call(self.programs.value, (id(owner), spent))]

    def strike(self, attack: AnyAttack, attacker_chooses: bool = False) -> int:
        aim, blow = self.programs.value(attack.aim), self.programs.value(attack.blow)
        row = aim, blow, attacker_chooses, bool(attack.maneuver), attack.targets
        number = self.programs.once(("strike", row), lambda: self._store.strikes.extend([row]))
        self._attacks.setdefault(number, attack)
        return number

    def _actions(self, actions: tuple[AnyAttack, ...], attacker_chooses: bool) -> int:
        return self.programs.listed([self._action(each, attacker_chooses) for each in actions])

    def _action(self, attack: AnyAttack, attacker_chooses: bool) -> int:
        value = self.programs.value(attack)

        def write() -> int:
            strike, other = self.strike(attack, attacker_chooses), attack.after_step
            after_step = self._action(other, attacker_chooses) if other else 0
            kind = self.programs.value((attack.weapon, attack.blow))
            limit = attack.only_on
            only_on = self._relations.index(limit) if limit else records.ON_ANYBODY
            row = strike, value, int(attack.reach), attack.promising, kind, after_step, only_on
            return self._store.actions.extend([row])

        return self.programs.once(("action", value, attacker_chooses), write)

    def _guard(self, guard: Guard | None, attacker_chooses: bool) -> int:
        if guard is None:
            return 0
        row = guard.strength, self._action(guard.attack, attacker_chooses)
        return self.programs.once(("guard", row), lambda: self._store.guards.extend([row]))

    def step_roll(self, check: Option[bool]) -> int:
        return self.roll(0, "", check.chance)

    def _effect(self, effect: object) -> int:
        return self.programs.value(effect) if effect else 0

    def _related(self, others: tuple[str | None, ...]) -> int:
        return self.programs.listed(map(self.programs.value, others)) if any(others) else 0

    def _blows(self, choice: Choice[Any] | None) -> int:
        if choice is None or len(choice.answers) < 2:
            return 0
        return self.programs.listed(self.programs.value(blow) for _, blow in choice.answers)

    def _menu(
        self,
        names: tuple[str, ...],
        priority: tuple[str, ...] | None,
        options: tuple[Option[Any], ...],
        barred: str | None,
    ) -> int:
        options = () if barred else options
        if len(options) > len(names):
            raise ValueError("A menu may offer each defense only once.")
        rolls = [self.roll(names.index(o.defense), o.defense, o.chance) for o in options]
        if len(options) < 2:
            habit = 0
        elif priority is None:
            habit = records.WEIGHED
        else:
            habit = habits.first_legal(priority, [option.defense for option in options])
        return self.programs.once(
            ("menu", habit, *rolls),
            lambda: self._store.menus.append(habit=habit, rolls=self.programs.new_list(rolls)),
        )

    def roll(self, number: int, defense: str, chance: Chance[Any]) -> int:
        key, store, programs = (number, defense, chance), self._store, self.programs
        if key not in self._rolls:
            thresholds = [math.ceil(step * 2**BITS) for step in chance.thresholds]
            leading_bits = range(0, 2**BITS, 2 ** (BITS - records.GUIDE_BITS))
            first = store.chances.extend([weight / chance.total for weight in chance.weights])
            resize(store.thresholds, first)
            store.thresholds.extend(thresholds)
            self._rolls[key] = store.rolls.append(
                defense=number,
                defense_value=programs.value(defense),
                results=programs.listed(map(programs.value, chance.results)),
                result_count=len(chance.results),
                first_chance=first,
                ways=float(chance.total),
                guide=[bisect_right(thresholds, draw) for draw in leading_bits],
            )
        return self._rolls[key]

    def _broken(self, items: tuple[tuple[str, bool], ...]) -> int:
        return self.programs.listed(broken for _, broken in items)


def _standing(game: Any, state: Any) -> Any:
    out, shelter = game.is_out(state), game.shelter(state)
    return call(fight_rules.standing, out, shelter, game.takes_turns(state), game.health(state))


def _names_attacker(others: tuple[str | None, ...]) -> int:
    return int(THE_ATTACKER in others)


def _with_attacker_named(other: str | None, attacker: str) -> str | None:
    return attacker if other == THE_ATTACKER else other


def _unless_fled(standing: int, place: int) -> int:
    return fight_rules.OUT if place == records.FLED else standing


def _has_fled(place: int) -> int:
    return int(place == records.FLED)


def _is_gone(out: bool, place: int) -> bool:
    return out or place == records.FLED


def _is_none(value: object) -> int:
    return int(value is None)


def _post(bits: int) -> Post:
    return Post(*(bool(bits & bit) for bit in (records.AHEAD, records.ENGAGED, records.ADVANCING)))


def _unless(out: bool, part: Any) -> Any:
    return None if out else part


def _spent(out: bool, part: Any, restored: Any) -> Any:
    return None if out or part == restored else part


def _fate(out: bool, health: int, toll: Toll) -> tuple[int, bool, int]:
    return fight_rules.OUT if out else health, toll.dead, toll.missing.bit_count()


def _acts(standing: int, will_attack: bool, loses_turn: bool) -> int:
    if not fight_rules.takes_turns(standing):
        return records.IDLE
    return (
        records.ATTACKING if will_attack and standing >= 0 and not loses_turn else records.HOLDING
    )
