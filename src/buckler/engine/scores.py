"""The scores of a fight's positions: exact where they can be, and otherwise estimated."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from buckler.core import initiative, morale
from buckler.core.position import Position
from buckler.engine import solvable
from buckler.engine.best import step_of
from buckler.engine.collector import collector_paused
from buckler.engine.estimates import policy
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Estimates, Fallbacks, Study
from buckler.engine.estimates.weights import Weights
from buckler.engine.exact.duel import Floats
from buckler.engine.exact.solve import turn_orders
from buckler.engine.exact.solve_graph import Graph
from buckler.engine.playing.cast import Cast
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge

_HOPELESS = 1e10  # the product of the states that each combatant has shown in a small try
_FIRST_WORK, _TOP_UP_WORK, _CHECK_WORK = 2_000_000, 700_000, 700_000
# Of a whole fight's study. Advice needs less, as fights played out then correct its estimate.
_FIRST_SHARE, _LATER_SHARE = 0.6, 0.2
_FEWEST_CHECKS, _MOST_CHECKS = 16, 4_000
# What a studied estimate is off by, beyond chance, at even odds. benchmarks/play.py measures it.
_STUDIED_ERROR = 0.03
_HORIZON = 300  # rounds, after which a fight that is played out counts as one that never ends
_LEAST_ERROR = 0.005


class Scores(NamedTuple):
    scores: Floats
    """A row for each position, and a column for each of its `present` sides."""
    margins: Floats | None
    """The same for estimates of the margin at the end. Exact scores have none."""
    error: float
    """How far off a score may be. 0 is exact."""
    fallbacks: Fallbacks | None = None
    """The habits that were played in place of learned play. Exact scores have none."""


def cast_of(position: Position) -> Hashable:
    """The same for positions that one solved graph, or one study, can serve."""
    everyone = [(who.name, who.side, who.sheet.likeness()) for who in position.combatants]
    rolls = tuple(initiative.sources(position, opening=not position.round))
    nerves = tuple(morale.nerve(position, who) for who in range(len(everyone)))
    layout = position.places, position.teams, nerves
    return position.game.name, position.rules, tuple(everyone), rolls, layout


def attended(position: Position) -> Position:
    """A fight that people play isn't stopped at `max_rounds`, however long it has lasted."""
    rules = position.rules.model_copy(update={"max_rounds": _HORIZON})
    return replace(position.present(), rules=rules, round=min(position.round, 1), last_round=None)


def by_side(position: Position, by_team: Floats) -> Floats:
    """A study's columns, which are teams', with one for each side of a position instead."""
    return by_team[:, [position.team_of(side) or 0 for side in position.sides]]


def error_of(scores: Floats, chance: float, doubt: float) -> float:
    """How far off estimates may be, given the noise of their dice and their study's doubt."""
    doubt = max(_STUDIED_ERROR, doubt)
    # The doubt is for even odds. It is less near 0 and 1, as a sample's noise is.
    nearest_even = min(0.5, float(np.minimum(scores, 1 - scores).max()) + chance + doubt**2)
    return min(
        1.0, _LEAST_ERROR + chance + doubt * 2 * math.sqrt(nearest_even * (1 - nearest_even))
    )


def _likeness(position: Position, number: int) -> Hashable:
    """The same for positions whose estimates are off alike.

    One look ahead sees just one strike, so it misses more of an attack on several, and of a step.
    """
    if position.pending:
        return position.pending.attacker, position.pending.orders.weapon if position.queue else None
    return number


class Scorer:
    """Keep one for a fight: it remembers what it has solved and learned. One thread may use it.

    A `quick` answer adds just a little to that, and the others do all the usual work first.
    """

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._graph: tuple[Hashable, Graph] | None = None
        self._too_large: dict[tuple[Hashable, bool], int] = {}
        self._study: tuple[Hashable, Study] | None = None
        self._studied = False
        self.policy: Policy | None = None
        """What its latest estimates played by. It goes on learning in those very weights."""

    def score(
        self, positions: Sequence[Position], quick: bool = False, progress: Progress | None = None
    ) -> Scores:
        """One position, or several that differ only in the choice just made. None is over."""
        solvable.prepare(positions[0].fighting())
        with collector_paused():
            return self.exact(positions, quick, progress) or self._estimate(
                [attended(position) for position in positions], quick, progress
            )

    def exact(
        self, positions: Sequence[Position], quick: bool = False, progress: Progress | None = None
    ) -> Scores | None:
        """For positions with the same `cast_of` those still fighting, if they can be solved."""
        values = self._exact([position.fighting() for position in positions], quick, progress)
        if values is None:
            return None
        fighting, draws = positions[0].fighting(), 1 - values[:, 1] - values[:, 2]
        teams = map(fighting.team_of, positions[0].present().sides)
        wins = [0 * draws if team is None else values[:, 1 + team] for team in teams]
        return Scores(np.clip(np.column_stack(wins) + draws[:, None] / 2, 0, 1), None, 0.0)

    def solved_step(self, position: Position) -> str | None:
        """After an exact score: where best play steps in this turn, if it does.

        Scores alone can't say. To put a winning step off for a turn costs nothing, and so scores
        the same, but to put it off for ever is a draw.
        """
        assert self._graph, "the fight has been solved"
        graph, fighting = self._graph[1], position.fighting()
        node = graph.solve([(fighting, ())])[0]
        return step_of(fighting, graph.game.nodes[node].choice)

    def _exact(
        self, positions: list[Position], quick: bool, progress: Progress | None
    ) -> Floats | None:
        first, key = positions[0], cast_of(positions[0])
        health = sum(who.fighter.health(who.state) for who in first.combatants)
        if not solvable.may_solve(first):
            return None
        known = self._graph[1] if self._graph and self._graph[0] == key else None
        self._graph = None
        for most in [None] * bool(known) + solvable.budgets(first, quick):
            large = most != solvable.QUICK_STATES
            if most and health >= self._too_large.get((key, large), math.inf):
                continue
            graph = Graph(Cast(first), most=most) if most or not known else known
            graph.heartbeat = lambda count: progress(count, None) if progress else None
            try:
                orders = turn_orders(first)
                fights = [(each, order) for each in positions for order in orders]
                values = graph.values_of(fights).reshape(len(positions), len(orders), -1)
            except TooLarge:
                if most:
                    self._too_large[key, large] = health
                states = graph.positions["states"].T
                if math.prod(float(len(np.unique(each))) for each in states) > _HOPELESS:
                    self._too_large[key, True] = health
                continue
            self._graph = key, graph
            return np.asarray(np.einsum("pov,o->pv", values, list(orders.values())))
        return None

    def _estimate(
        self, positions: list[Position], quick: bool, progress: Progress | None
    ) -> Scores:
        first, (study, learned) = positions[0], self._learn(positions, quick, progress)
        groups: dict[Hashable, list[int]] = {}
        for number, position in enumerate(positions):
            groups.setdefault(_likeness(position, number), []).append(number)
        work = _CHECK_WORK / len(groups) if quick else 7 * _CHECK_WORK / math.sqrt(len(groups))
        scores, margins = np.zeros((2, len(positions), len(first.teams)))
        chance = 0.0
        for group in groups.values():
            found, noise = self._played_out(study, [positions[n] for n in group], work)
            (scores[group], margins[group]), chance = found, max(chance, noise)
        error = error_of(scores, chance, learned.doubt)
        return Scores(by_side(first, scores), by_side(first, margins), error, learned.fallbacks)

    def _played_out(
        self, study: Study, positions: list[Position], work: float
    ) -> tuple[Estimates, float]:
        """The estimates of like positions, and how far the dice may have put them off.

        Fights played out from the likeliest of them show how far off the network is there.
        """
        first, chosen, seed = positions[0], 0, self._seed + 3
        guessed = study.weigh(positions) if first.pending else None
        if guessed and first.pending:
            chooser = first.pending.defender if first.pending.defense else first.pending.attacker
            chosen = int(guessed.scores[:, first.ground().teams[chooser]].argmax())
        fewest = study.check([positions[chosen]], range(_FEWEST_CHECKS), seed)
        more = study.check([positions[chosen]], range(_FEWEST_CHECKS, _MOST_CHECKS), seed, work)
        played, margins_played = fewest.followed_by(more)
        found, margin = played.mean(axis=0).clip(1e-6, 1 - 1e-6), margins_played.mean(axis=0)
        scores, margins = (found[None], margin[None]) if guessed is None else guessed
        odds = scores.clip(1e-9, 1 - 1e-9) / (1 - scores.clip(1e-9, 1 - 1e-9))
        odds *= found / (1 - found) / odds[chosen]
        chance = 2 * float(played.std(axis=0).max()) / math.sqrt(len(played))
        return Estimates(odds / (1 + odds), margins + margin - margins[chosen]), chance

    def _learn(
        self, positions: list[Position], quick: bool, progress: Progress | None
    ) -> tuple[Study, Policy]:
        first, key = positions[0], cast_of(positions[0])
        if self._study and self._study[0] == key and self.policy and quick:
            policy.top_up(self._study[1], positions, _TOP_UP_WORK, self._seed)
            return self._study[1], self.policy
        if not self._study or self._study[0] != key:
            # What was learned of other sheets is still a better start than nothing.
            weights = self._study[1].weights if self._study else Weights(self._seed)
            self._study, self._studied, self.policy = (key, Study(first, weights)), False, None
        study, anew = self._study[1], not self._studied
        share = _FIRST_SHARE if anew else _LATER_SHARE
        work = _FIRST_WORK if quick else int(share * policy.usual_work(first))
        try:
            self.policy = policy.train(study, positions, work, self._seed, progress, anew=anew)
        finally:  # `progress` may have stopped it in the middle of a trial
            study.fallbacks, study.progress = self.policy.fallbacks if self.policy else {}, None
        self._studied |= not quick
        return study, self.policy
