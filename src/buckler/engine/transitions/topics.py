"""What each topic of a store asks of a game, and how its answers are written in the heap."""

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core import fight_rules
from buckler.core.chance import Chance
from buckler.core.game import THE_ATTACKER, AnyAttack, AnyFighter, Choice, Option, Toll
from buckler.engine.kernels.pointers import doubles, flat, longs
from buckler.engine.policies import greedy, habits
from buckler.engine.rng import BITS
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.programs import Programs
from buckler.engine.transitions.tracing import Symbol, Traced, call


class Features(NamedTuple):
    """For estimates. Each gives the address of a feature."""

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
        return hasattr(self.example, "_fields") and len(self.example) <= at.MOST_PARTS

    def parts(self, state: Any) -> list[Any]:
        return [state[n] for n in range(len(self.example))] if self.in_parts else [state]

    def whole(self, parts: list[Any]) -> Any:
        return self.example._make(parts[: len(self.example)]) if self.in_parts else parts[0]


class Topics:
    def __init__(self, heap: NDArray[np.int32]) -> None:
        self.heap = flat(heap)
        self.programs = Programs(heap)
        self.owners: dict[int, Owner] = {}
        self._attacks: dict[int, AnyAttack] = {}
        self._offers: dict[tuple[int, str, Chance[Any]], int] = {}

    def answer(self) -> None:
        heap = self.heap
        question, subject, detail = heap[at.QUESTION], heap[at.SUBJECT], heap[at.DETAIL]
        if question == at.CALL:
            self.programs.make_call(subject, detail)
        elif question == at.TRACE:
            program = self._trace(self.owners[subject], detail)
            heap[at.SUBJECT] = heap[subject + detail % at.TOPICS] = program
        else:
            state, attack = (
                heap[subject + at.CELL_STATE],
                self._attacks[heap[subject + at.CELL_STRIKE]],
            )
            fighter = self.owners[heap[state + at.OWNER]].fighter
            defending = self.state_at(state)
            options = fighter.menu(defending, attack.aim).options
            heap[at.SUBJECT] = greedy.pick(fighter, defending, attack, options, detail)

    def state_at(self, address: int) -> Any:
        owner, *parts = self.heap[address + at.OWNER :][: at.STATE_KEY].tolist()
        return self.owners[owner].whole([self.programs.thing(part) for part in parts])

    def _trace(self, owner: Owner, topic: int) -> int:
        *parts, a, b, c = map(Symbol, range(at.MOST_PARTS + 3))
        game: Any = Traced(owner.fighter)
        state, listed = owner.whole(parts), self.programs.listed
        after, numbers, is_open = None, [], owner.fighter.attacks_best
        match topic:
            case at.DESCRIPTION:
                out, shelter = game.is_out(state), game.shelter(state)
                able, health = game.takes_turns(state), game.health(state)
                standing = call(fight_rules.standing, out, shelter, able, health)
                acts = call(_acts, standing, game.will_attack(state), game.loses_turn(state))
                numbers = [standing, acts, call(self._holder, game.holder(state))]
            case at.STARTED:
                after = game.start_turn(state)
            case at.ENDED:
                after = game.end_turn(state)
            case at.HELD:
                after = game.held_by(state, a)
            case at.EXERTED_BY:
                after = game.exert(state, a)
            case at.ACTIONS:
                numbers = [call(self._actions, game.actions(state), is_open)]
            case at.WAY_IN:
                numbers = [call(self._actions, (game.way_in(state),), is_open)]
            case at.CHOICE:
                choice = game.attacker_choice(game.declare(state, b)[0], a, b, c)
                numbers = [call(self._blows, choice)]
            case at.FEATURES | at.THREAT:
                numbers = self._features(owner, game, state, a if topic == at.THREAT else None)
            case at.RESTED:
                after = game.end_round(state)
            case at.EXERTED:
                after = game.exert(state, game.attack(state))
            case at.SUFFERED:
                after = game.suffer(state, a)
            case at.RESOLVED:
                resolved = game.resolve(game.declare(state, b)[0], a, b, c)
                after, numbers = resolved[0], [resolved[1]]
            case at.ATTACK:
                numbers = [call(self.strike, game.attack(state), is_open)]
            case at.MENU:
                numbers = [
                    call(
                        partial(self._menu, owner),
                        game.menu(state, a).options,
                        game.shelter(state, a),
                    )
                ]
            case at.REGRET:
                numbers = [call(listed, game.regret(game.losses(owner.example, state), 0))]
            case at.SUMMARY:
                lost = game.losses(owner.example, state)
                numbers = [
                    call(
                        self._summary,
                        game.is_out(state),
                        game.toll(state),
                        lost,
                        game.breakage(state),
                    )
                ]
        return self.programs.program([] if after is None else owner.parts(after), numbers)

    def _features(self, owner: Owner, game: Any, state: Any, coming: Symbol | None) -> list[Any]:
        assert owner.features, "only estimates ask"
        out, parts = game.is_out(state), owner.parts(state)
        restored = zip(parts, owner.parts(game.start_turn(game.end_round(state))), strict=True)
        spent = tuple(
            call(_spent, out, part, later) for part, later in restored if part is not later
        )
        if coming is not None:
            return [call(owner.features.of_threat, spent, coming)]
        # Of the fallen only the toll matters.
        kept = [call(_unless, out, part) for part in parts] + [None] * (at.MOST_PARTS - len(parts))
        kept.insert(0, call(_fate, out, game.health(state), game.toll(state)))
        features = [call(owner.features.of_part, place, part) for place, part in enumerate(kept)]
        return [*features, call(self.programs.value, (id(owner), spent))]

    def strike(self, attack: AnyAttack, is_open: bool = False) -> int:
        aim, blow = self.programs.value(attack.aim), self.programs.value(attack.blow)
        address = self.programs.shared(aim, blow, is_open, bool(attack.maneuver))
        self._attacks.setdefault(address, attack)
        return address

    def _actions(self, actions: tuple[AnyAttack, ...], is_open: bool) -> int:
        entries = [len(actions)]
        for action in actions:
            value = self.programs.value(action)
            entries += self.strike(action, is_open), value, action.at_holder, action.promising
        return self.programs.shared(*entries)

    def _holder(self, name: str | None) -> int:
        return at.NEWLY_HELD if name == THE_ATTACKER else self.programs.value(name)

    def _blows(self, choice: Choice[Any] | None) -> int:
        if choice is None or len(choice.answers) < 2:
            return 0
        return self.programs.listed(self.programs.value(blow) for _, blow in choice.answers)

    def _menu(self, owner: Owner, options: tuple[Option[Any], ...], barred: str | None) -> int:
        if barred:
            return self.programs.shared(0, 0)
        names = owner.fighter.defense_names
        offers = [self.offer(names.index(o.defense), o.defense, o.chance) for o in options]
        habit = habits.first_legal(owner.priority or (), [option.defense for option in options])
        weighs = owner.priority is None and len(options) > 1
        return self.programs.shared(at.WEIGHED if weighs else habit, len(offers), *offers)

    def offer(self, number: int, defense: str, chance: Chance[Any]) -> int:
        key, programs = (number, defense, chance), self.programs
        if key not in self._offers:
            # The number of ways that the dice can fall goes just before their shares.
            shares = [float(chance.total), *(weight / chance.total for weight in chance.weights)]
            steps = [math.ceil(step * 2**BITS) for step in chance.thresholds]
            slices = range(0, 2**BITS, 2 ** (BITS - at.GUIDE_BITS))
            self._offers[key] = programs.write(
                [
                    number,
                    programs.value(defense),
                    programs.listed(map(programs.value, chance.results)),
                    programs.write_wide(doubles, shares) + 1,
                    programs.write_wide(longs, steps),
                    *(bisect_right(steps, n) for n in slices),
                ]
            )
        return self._offers[key]

    def _summary(
        self, out: bool, toll: Toll, lost: tuple[int, ...], items: tuple[tuple[str, bool], ...]
    ) -> int:
        return self.programs.listed((out, *toll, *lost, *(broken for _, broken in items)))


def _unless(out: bool, part: Any) -> Any:
    return None if out else part


def _spent(out: bool, part: Any, restored: Any) -> Any:
    return None if out or part == restored else part


def _fate(out: bool, health: int, toll: Toll) -> tuple[int, bool, int]:
    return fight_rules.OUT if out else health, toll.dead, toll.missing.bit_count()


def _acts(standing: int, will_attack: bool, loses_turn: bool) -> int:
    if not fight_rules.takes_turns(standing):
        return at.IDLE
    return at.ATTACKING if will_attack and standing >= 0 and not loses_turn else at.HOLDING
