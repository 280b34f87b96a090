"""Q5: the chooser's score after each way to make one choice."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from buckler.core import fight_rules, machine
from buckler.core.combatant import Combatant
from buckler.core.exchange import aimed, in_the_open, read_orders
from buckler.core.game import AnyAttack
from buckler.core.position import Position
from buckler.engine import assumptions, study_cache
from buckler.engine.estimates.choice_kernel import MANEUVER_HANDICAP, MARGIN_WEIGHT
from buckler.engine.policies import greedy, habits
from buckler.engine.rng import settle_seed
from buckler.engine.scores import Scorer, Scores
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput, BucklerError, IllegalMove

_TIE = 1e-10


class ScoredOption(NamedTuple):
    choice: dict[str, Any]
    """`defense`; or `target`, and the game's orders for that attack or maneuver."""
    score: float
    best: bool
    answer: machine.Declare | machine.Defend


@dataclass(frozen=True)
class FightAdvice:
    attacker: str
    defender: str | None
    side: str
    """The chooser's, whose scores these are."""
    options: tuple[ScoredOption, ...]
    error: float
    """How far off a score may be. 0 is exact."""
    play: assumptions.Play
    """How each side is taken to play from here on."""

    @property
    def exact(self) -> bool:
        return not self.error

    @property
    def best(self) -> ScoredOption:
        return next(option for option in self.options if option.best)

    def as_json(self) -> dict[str, Any]:
        return {
            "attacker": self.attacker,
            "defender": self.defender,
            "side": self.side,
            "exact": self.exact,
            "error": self.error,
            "options": [{**o.choice, "score": o.score, "best": o.best} for o in self.options],
            **assumptions.as_json(self.play),
        }


class Standing(NamedTuple):
    """Each side's score from here, when everybody plays by their tactics."""

    scores: dict[str, float]
    error: float
    play: assumptions.Play


class Adviser:
    """Keep one for a fight, and later advice comes sooner and sharper. One thread may use it.

    With `quick`, an answer takes a fraction of a second and says how rough it is. Without, the
    fight is first solved or studied.
    """

    def __init__(self, seed: int | None = None) -> None:
        self.scorer = Scorer(0 if seed is None else settle_seed(seed))

    def standing(
        self, encounter: Position, *, quick: bool = False, progress: Progress | None = None
    ) -> Standing:
        now = replace(encounter, pending=None)
        if now.over:
            ended = {s: 0.5 if now.winner is None else float(s == now.winner) for s in now.sides}
            return Standing(ended, 0, {})
        found = self.scorer.score([now], quick, progress)
        scores = dict(zip(now.present().sides, found.scores[0].tolist(), strict=True))
        play = assumptions.play_of(now, found.fallbacks)
        return Standing(dict.fromkeys(now.sides, 0.0) | scores, found.error, play)

    def advise(
        self,
        encounter: Position,
        attacker: str,
        defender: str | None = None,
        *,
        quick: bool = False,
        progress: Progress | None = None,
        **orders: object,
    ) -> FightAdvice:
        """For the defender if one is named, and otherwise for the attacker.

        `orders` are as for `odds`. For an attacker, they hold for every option.
        """
        if orders.get("maneuver"):
            raise BadInput("Nobody defends against a maneuver. Ask for the attacker.", "maneuver")
        index = encounter.index(attacker)
        now = _at_attack(replace(encounter, pending=None), index)
        given = read_orders(now.game, orders).model_dump(exclude_unset=True)
        if defender is None:
            chooser, options = index, _attacks(now, index, given)
        else:
            chooser = now.index(defender)
            now = machine.apply(now, machine.Declare(chooser, given, index))[0]
            asked = machine.decision(now)
            assert isinstance(asked, machine.ChooseDefense)
            options = [
                ({"defense": o.defense}, machine.Defend(o.defense)) for o in asked.menu.options
            ]
        positions = [machine.apply(now, answer)[0] for _, answer in options]
        side = now.combatants[chooser].side
        found = self.scorer.score(positions, quick, progress)
        column = now.present().sides.index(side)
        best = _best(found, column, positions, defends=defender is not None)
        scored = (
            ScoredOption(choice, float(found.scores[n, column]), n == best, answer)
            for n, (choice, answer) in enumerate(options)
        )
        named = defender and now.combatants[chooser].name
        name, play = now.combatants[index].name, assumptions.play_of(now, found.fallbacks)
        return FightAdvice(name, named, side, tuple(scored), found.error, play)


def advise(
    encounter: Position,
    attacker: str,
    defender: str | None = None,
    *,
    seed: int | None = None,
    progress: Progress | None = None,
    **orders: object,
) -> FightAdvice:
    """One choice, valued over the whole fight. See `Adviser.advise`."""
    adviser = Adviser(seed)

    def ask() -> FightAdvice:
        return adviser.advise(
            encounter, attacker, defender, quick=False, progress=progress, **orders
        )

    return study_cache.remembered(encounter, ("advice", attacker, defender, seed, orders), ask)


def _at_attack(position: Position, attacker: int) -> Position:
    """A fight that hasn't started is in the file's order, as the attacker's turn starts."""
    who = in_the_open(position.combatants[attacker])
    if position.over:
        raise IllegalMove("The fight is over.")
    idle = not who.takes_turns or who.fighter.loses_turn(who.state)
    if idle or not (position.round or who.will_attack):
        raise IllegalMove(f"{who.name} would do nothing on that turn.")
    if position.round:
        return position
    order = tuple(range(len(position.combatants)))
    return machine.settle(
        replace(position, round=1, order=order, acted=frozenset(order[:attacker]))
    )[0]


Options = list[tuple[dict[str, Any], machine.Declare | machine.Defend]]


def _attacks(position: Position, index: int, given: Mapping[str, object]) -> Options:
    """By target, and then as the game lists its actions."""
    who, found, refusal = position.combatants[index], {}, None
    actions = who.fighter.actions(who.state)
    keys = dict.fromkeys(["weapon", *(key for action in actions for key, _ in action.orders)])
    for target, enemy in enumerate(position.combatants):
        for action in actions if enemy.side != who.side else ():
            orders = dict(action.orders) | dict(given)
            if enemy.fighter.misses_the_point(action.blow):
                continue
            try:
                attack = aimed(who, enemy, read_orders(position.game, orders))
            except BucklerError as error:
                refusal = refusal or error
                continue
            made = dict(attack.orders) or {"weapon": attack.weapon}
            choice = {
                key: None if made.get(key) == "none" and key != "weapon" else made.get(key)
                for key in keys
            }
            found[target, attack.orders] = (
                {"target": enemy.name, **choice},
                machine.Declare(target, orders, index),
            )
    if not found:
        raise refusal or IllegalMove(f"{who.name} has nobody to attack.")
    return list(found.values())


def _best(found: Scores, side: int, positions: list[Position], defends: bool) -> int:
    """F7: the greatest score or, where the scores can't tell, what does most for its side."""
    scores = found.scores[:, side]
    close = [n for n, score in enumerate(scores) if score >= scores.max() - (found.error or _TIE)]
    if found.margins is not None and found.fallbacks is not None:
        fallback = found.fallbacks.get(positions[0].present().sides[side], habits.Fallback())
        if defends and fallback.defense:
            attacker, defender, attack = _under_way(positions[0])
            usual = habits.defend(attacker, defender, attack, habit=fallback.defense).defense
            declared = [position.pending and position.pending.defense for position in positions]
            close = [n for n in close if declared[n] == usual] or close
        worth = scores + MARGIN_WEIGHT * found.margins[:, side]
        attacks = {n: machine.attack_under_way(positions[n]) for n in close}
        close = [n for n in close if attacks[n].promising] or close
        worth[close] -= [MANEUVER_HANDICAP * bool(attacks[n].maneuver) for n in close]
        return max(close, key=lambda n: round(float(worth[n]), 9))
    return (min if defends else max)(close, key=lambda n: _harm(positions[n]))


def _under_way(position: Position) -> tuple[Combatant, Combatant, AnyAttack]:
    assert position.pending
    attacker, defender = (position.combatants[who] for who in position.pending[:2])
    return attacker, defender, machine.attack_under_way(position)


def _harm(position: Position) -> tuple[float | Fraction, ...]:
    """What the defender can expect to lose of its worth in the margin, and then greedy's regret.

    That is under the defense that is declared, or else its habit's.
    """
    (attacker, defender, attack), asked = _under_way(position), machine.decision(position)
    rolls = isinstance(asked, machine.RollDice) and asked.option
    option, health = rolls or habits.defend(attacker, defender, attack), attacker.standing
    outcomes = greedy.outcomes(defender.fighter, defender.state, attack, option, health)
    full, chance = max(1, defender.fighter.health(defender.state)), option.chance
    left = sum(
        weight / chance.total * _worth(defender.with_state(state), full)
        for weight, state in zip(chance.weights, outcomes.states, strict=True)
    )
    harm = round(_worth(defender, full) - left, 12)
    # Greedy weighs what an attacker suffers in return, which this one-sided loss would overrule.
    first = () if defender.fighter.backlash_name else (harm,)
    return *first, *greedy.regret(defender.fighter, option, outcomes)


def _worth(who: Combatant, full_health: int) -> float:
    dead, missing = who.fighter.toll(who.state)
    return fight_rules.worth(who.standing, full_health, dead, missing.bit_count())
