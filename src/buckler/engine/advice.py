"""Q5: the chooser's score after each way to make one choice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from buckler.core import fight_rules, machine, morale, strikes
from buckler.core.combatant import Combatant
from buckler.core.exchange import in_the_open, read_orders
from buckler.core.orders import Orders
from buckler.core.position import Pending, Position
from buckler.core.terms import AnyAttack
from buckler.engine import assumptions, choices, study_cache
from buckler.engine.choices import Way
from buckler.engine.estimates.attack_kernel import MANEUVER_HANDICAP
from buckler.engine.estimates.choice_kernel import MARGIN_WEIGHT
from buckler.engine.estimates.move_kernel import HABIT_BONUS
from buckler.engine.policies import footwork, greedy, habits
from buckler.engine.rng import settle_seed
from buckler.engine.scores import Scorer, Scores
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput, IllegalMove

_TIE = 1e-10


class ScoredOption(NamedTuple):
    choice: dict[str, Any]
    """`defense`; or `target`, and the game's orders for that attack or maneuver; or
    `push`; or `step`, which is a place or None to stay."""
    score: float
    best: bool
    answer: machine.Answer


@dataclass(frozen=True)
class FightAdvice:
    """The chooser's score after each way to make one choice."""

    attacker: str
    """The attacker's name."""
    defender: str | None
    """The defender's name, or None if the choice is the attacker's."""
    side: str
    """The chooser's, whose scores these are."""
    options: tuple[ScoredOption, ...]
    """Each way, with its `score`, its `choice` as plain data, and its `answer` for `apply`."""
    error: float
    """How far off a score may be. 0 is exact."""
    play: assumptions.Play
    """How each side is taken to play from here on."""
    steps: tuple[ScoredOption, ...] = ()
    """Where the attacker may step first: staying, and then each step. One of these is the best."""

    @property
    def exact(self) -> bool:
        return not self.error

    @property
    def best(self) -> ScoredOption:
        """The option that best play takes."""
        found = [option for option in (*self.steps, *self.options) if option.best]
        return found[0] if found[0].choice.get("step") else found[-1]

    def as_json(self) -> dict[str, Any]:
        steps = [{**o.choice, "score": o.score, "best": o.best} for o in self.steps]
        return {
            "attacker": self.attacker,
            "defender": self.defender,
            "side": self.side,
            "exact": self.exact,
            "error": self.error,
            "options": [{**o.choice, "score": o.score, "best": o.best} for o in self.options],
            **({"steps": steps} if steps else {}),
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
        """How the sides stand: their `scores`, the `error` of those, and the `play` that they
        assume.
        """
        # With places, a strike that has been declared may be one that couldn't be declared again.
        now = encounter if encounter.places or encounter.queue else replace(encounter, pending=None)
        while isinstance(asked := machine.decision(now), machine.ChooseEffect):
            now = machine.apply(now, machine.Pick(asked.choice.answer))[0]
        if now.over:
            ended = {s: float(s in now.winners) if now.winners else 0.5 for s in now.scored_sides}
            return Standing(ended, 0, {})
        found = self.scorer.score([now], quick, progress)
        scores = dict(zip(now.present().sides, found.scores[0].tolist(), strict=True))
        # A side that has wholly fled has its allies' score.
        for team in now.teams:
            scores |= dict.fromkeys(team, next((scores[s] for s in team if s in scores), 0.0))
        play = assumptions.play_of(now, found.fallbacks)
        return Standing({side: scores[side] for side in now.scored_sides}, found.error, play)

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

        `orders` are as for `odds`. For an attacker, they hold for every option. An attacker whose
        step has failed, or whose attack has further targets, is advised on that.
        """
        if orders.get("maneuver"):
            raise BadInput("Nobody defends against a maneuver. Ask for the attacker.", "maneuver")
        index, checked = encounter.index(attacker), read_orders(encounter.game, orders)
        chooser, moves = index if defender is None else encounter.index(defender), []
        for who in (encounter.combatants[index], encounter.combatants[chooser]):
            if encounter.team_of(who.side) is None:
                raise IllegalMove(f"{who.name} is a bystander, so no score turns on this choice.")
        if defender is not None:
            now = _declared(encounter, index, chooser, checked)
            options = choices.ways(now)
        elif _chooses_midway(encounter, index):
            now, options = encounter, choices.ways(encounter)
        else:
            now = _at_attack(replace(encounter, pending=None, queue=()), index)
            options, refusal = choices.attacks(now, index, checked.model_dump(exclude_unset=True))
            moves = choices.moves(now, index)
            if not options and not moves:
                raise refusal
        positions = [machine.apply(now, way.answer)[0] for way in options + moves]
        side = now.combatants[chooser].side
        found = self.scorer.score(positions, quick, progress)
        column, numbered = now.present().sides.index(side), dict(enumerate(options + moves))

        def scored(among: dict[int, Way], best: int) -> tuple[ScoredOption, ...]:
            return tuple(
                ScoredOption(way.choice, float(found.scores[n, column]), n == best, way.answer)
                for n, way in among.items()
            )

        weighed, best = {n: numbered.pop(n) for n in range(len(options))}, -1
        if isinstance(machine.decision(now), machine.ChoosePush):
            best = self._best_move(found, column, now, weighed)
        elif options:
            best = _best(found, column, positions, list(weighed), defends=defender is not None)
        if moves and moves[0].choice["step"] is not None and options:
            # To stay is to make the best attack from here.
            numbered = {best: Way({"step": None}, weighed[best].answer)} | numbered
        steps = scored(numbered, self._best_move(found, column, now, numbered)) if moves else ()
        named = defender and now.combatants[chooser].name
        name, play = now.combatants[index].name, assumptions.play_of(now, found.fallbacks)
        return FightAdvice(name, named, side, scored(weighed, best), found.error, play, steps)

    def _best_move(self, found: Scores, side: int, now: Position, moves: dict[int, Way]) -> int:
        """F7 for a step, or for stop or push. Where scores can't tell, it is the tactics' own."""
        assert now.turn and now.current, "a step is made in a turn"
        move = (found.fallbacks or {}).get(now.present().sides[side], habits.Fallback()).move
        asked = machine.decision(now)
        if isinstance(asked, machine.ChoosePush):
            usual: dict[str, Any] = {"push": footwork.pushes(now, asked, move)}
        elif now.current.fighter.attacks_best and not found.error and len(moves) > 1:
            usual = {"step": self.scorer.solved_step(now)}
        else:
            usual = {"step": footwork.step(now, now.turn.who, move)}
        worth = found.scores[:, side].copy()
        if found.margins is not None:
            worth += MARGIN_WEIGHT * found.margins[:, side]
        bonus = HABIT_BONUS if found.error else _TIE
        return max(moves, key=lambda n: worth[n] + bonus * (moves[n].choice == usual))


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


def _chooses_midway(position: Position, who: int) -> bool:
    asked = machine.decision(position)
    return isinstance(asked, machine.ChoosePush | machine.ChooseTarget) and asked.who == who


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
    begun = replace(position, round=1, order=order, acted=frozenset(order[:attacker]))
    begun = machine.settle(begun)[0]
    if reason := morale.reason(begun):
        raise IllegalMove(f"{who.name} would flee on that turn, as {reason}.")
    return begun


def _declared(position: Position, attacker: int, defender: int, orders: Orders) -> Position:
    """The position at an attack's defense. One that is under way needn't be in reach again."""
    pending = position.pending
    if pending and pending[:2] == (attacker, defender) and (position.places or position.queue):
        again = pending.orders.written() | orders.written()
        return strikes.begin(
            position, Pending(attacker, defender, read_orders(position.game, again))
        )
    now = _at_attack(replace(position, pending=None, queue=()), attacker)
    given = orders.model_dump(exclude_unset=True)
    return machine.apply(now, machine.Declare(defender, given, attacker))[0]


def _close(found: Scores, side: int, among: Sequence[int]) -> list[int]:
    """Those whose scores can't be told from the greatest."""
    least = found.scores[among, side].max() - (found.error or _TIE)
    return [n for n in among if found.scores[n, side] >= least]


def _best(
    found: Scores, side: int, positions: list[Position], among: Sequence[int], defends: bool
) -> int:
    """F7: the strike with the greatest score or, where scores can't tell, that does most."""
    close = _close(found, side, among)
    if found.margins is not None and found.fallbacks is not None:
        fallback = found.fallbacks.get(positions[0].present().sides[side], habits.Fallback())
        if defends and fallback.defense:
            attacker, defender, attack = _under_way(positions[0])
            usual = habits.defend(attacker, defender, attack, habit=fallback.defense).defense
            declared = [position.pending and position.pending.defense for position in positions]
            close = [n for n in close if declared[n] == usual] or close
        worth = found.scores[:, side] + MARGIN_WEIGHT * found.margins[:, side]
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
