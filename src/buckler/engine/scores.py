"""The scores of a fight's positions: exact where they can be, and otherwise estimated."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from buckler import limits
from buckler.core.position import Position
from buckler.engine.best import usual_work
from buckler.engine.collector import collector_paused
from buckler.engine.estimates.network import Weights
from buckler.engine.estimates.study import Study
from buckler.engine.exact.duel import Floats, is_duel
from buckler.engine.exact.solve import turn_orders
from buckler.engine.exact.solve_graph import Graph, keeps_order
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge

_QUICK_STATES = 60_000
_HOPELESS = 1e10  # the product of the states that each combatant has shown in a small try
_FIRST_WORK, _TOP_UP_WORK, _CHECK_WORK = 3_000_000, 700_000, 700_000
# What an estimate is off by, beyond chance, at even odds. benchmarks/play.py measures it.
_ROUGH_ERROR, _STUDIED_ERROR = 0.08, 0.03
_LEAST_ERROR = 0.005


class Scores(NamedTuple):
    scores: Floats
    """A row for each position, and a column for each side."""
    margins: Floats | None
    """The same for estimates of the margin at the end. Exact scores have none."""
    error: float
    """How far off a score may be. 0 is exact."""


def _cast_of(position: Position) -> Hashable:
    everyone = [(who.name, who.side, who.sheet.likeness()) for who in position.combatants]
    return position.game.name, position.rules, tuple(everyone)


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

    @property
    def weights(self) -> Weights | None:
        return self._study[1].weights if self._study else None

    def score(
        self, positions: Sequence[Position], quick: bool = False, progress: Progress | None = None
    ) -> Scores:
        """One position, or several that differ only in the attack under way. None is over."""
        with collector_paused():
            exact = self._exact([position.fighting() for position in positions], quick, progress)
            if exact is None:
                return self._estimate(
                    [position.present() for position in positions], quick, progress
                )
        sides, known = positions[0].present().sides, positions[0].fighting().sides
        columns = [exact[:, 1 + known.index(s)] if s in known else 0 * exact[:, 0] for s in sides]
        draws = 1 - exact[:, 1] - exact[:, 2]
        return Scores(np.clip(np.column_stack(columns) + draws[:, None] / 2, 0, 1), None, 0.0)

    def _exact(
        self, positions: list[Position], quick: bool, progress: Progress | None
    ) -> Floats | None:
        first, key = positions[0], _cast_of(positions[0])
        health = sum(who.fighter.health(who.state) for who in first.combatants)
        if len(first.sides) != 2 or not keeps_order(first):
            return None
        known = self._graph[1] if self._graph and self._graph[0] == key else None
        self._graph = None
        # A small try comes first, as it shows a hopeless fight for what it is.
        for most in [None] * bool(known) + [_QUICK_STATES] + [limits.SOLVE_STATES] * (not quick):
            large = most != _QUICK_STATES
            if most and (
                health >= self._too_large.get((key, large), math.inf) or is_duel(first) > large
            ):
                continue
            graph = Graph(Cast(first), most=most) if most or not known else known
            graph.heartbeat = lambda count: progress(count, None) if progress else None
            try:
                orders = turn_orders(first)
                fights = [graph.cast.fight(each, order) for each in positions for order in orders]
                values = graph.values[graph.solve(fights)].reshape(len(positions), len(orders), -1)
            except TooLarge:
                if most:
                    self._too_large[key, large] = health
                states = graph.keys[:, turns.STATES :].T
                if math.prod(float(len(np.unique(each))) for each in states) > _HOPELESS:
                    self._too_large[key, True] = health
                continue
            self._graph = key, graph
            return np.asarray(np.einsum("pov,o->pv", values, list(orders.values())))
        return None

    def _estimate(
        self, positions: list[Position], quick: bool, progress: Progress | None
    ) -> Scores:
        first, key = positions[0], _cast_of(positions[0])
        new = not self._study or self._study[0] != key
        if not self._study or new:
            # What was learned of other sheets is still a better start than nothing.
            self._study, self._studied = (key, Study(first, self.weights)), False
        study, seed = self._study[1], self._seed
        if quick:
            work, pace = (_FIRST_WORK, 1.0) if new else (_TOP_UP_WORK, 0.1)
        else:
            work, pace = (
                (usual_work(first) // 4, 0.3) if self._studied else (usual_work(first), 1.0)
            )
        study.learn(positions, work, seed=seed, pace=pace, progress=progress)
        self._studied |= not quick
        # Fights played out from the likeliest position show how far off the estimate is there.
        guessed = study.weigh(positions) if first.pending else None
        chosen = 0
        if guessed and first.pending:
            chooser = first.pending.defender if first.pending.defense else first.pending.attacker
            chosen = int(
                guessed.scores[:, first.sides.index(first.combatants[chooser].side)].argmax()
            )
        played = study.check(positions[chosen], _CHECK_WORK * (1 if quick else 7), seed + 1)
        found = played.mean(axis=0).clip(1e-6, 1 - 1e-6)
        scores, margins = (found[None], 0 * found[None]) if guessed is None else guessed
        odds = scores.clip(1e-9, 1 - 1e-9) / (1 - scores.clip(1e-9, 1 - 1e-9))
        odds *= found / (1 - found) / odds[chosen]
        scores = odds / (1 + odds)
        doubt = 2 * float(np.sqrt(scores * (1 - scores)).max())
        chance = 2 * float(played.std(axis=0).max()) / math.sqrt(len(played))
        error = _LEAST_ERROR + chance + doubt * (_STUDIED_ERROR if self._studied else _ROUGH_ERROR)
        return Scores(scores, margins, error)
