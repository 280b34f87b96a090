"""Q3: the whole fight between two teams, exactly.

It maps the positions of each turn order, and values their loops from the end. Values start at 0, so
an endless fight is a draw. Loops too slow to converge are solved by elimination.
"""

import sys
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import permutations, product
from math import factorial, prod
from typing import Any

import numpy as np

from buckler import limits
from buckler.core import initiative
from buckler.core.encounter import Encounter
from buckler.core.fight_rules import INITIATIVE, turn_order
from buckler.core.position import Position
from buckler.core.words import choose, counted
from buckler.engine import assumptions
from buckler.engine.collector import collector_paused
from buckler.engine.exact import explore_kernel
from buckler.engine.exact.duel import is_duel, too_large
from buckler.engine.exact.solve_graph import Graph
from buckler.engine.kernels.compiled import compile_ahead
from buckler.engine.playing.cast import Cast
from buckler.engine.policies import footwork
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput

_ROUNDING = 1e-11


@dataclass(frozen=True)
class Solution:
    """A fight between two teams, worked out exactly."""

    defense: str
    """How both sides defend: `best` or `tactics`."""
    win: dict[str, float]
    """Each side's chance to win."""
    draw: float
    """Nobody is left, or the fight never ends."""
    endless: float
    """The part of `draw` in which the fight never ends."""
    rounds: float | None
    """The expected length of the fights that end, or None if none does."""
    states: int
    """How many positions were solved."""
    turn_orders: int
    """How many turn orders were averaged."""
    play: assumptions.Play
    """How each side attacks and defends."""
    loss: dict[str, float]
    """Each side's chance to lose."""
    standoff: str | None = None
    """Why a fight with places may never end."""

    @property
    def score(self) -> dict[str, float]:
        """Each side's chance to win, plus half the chance of a draw."""
        return {side: _doubtful(win + self.draw / 2, win == 1) for side, win in self.win.items()}

    def as_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            **asdict(self),
            **assumptions.as_json(self.play),
        }


def _doubtful(chance: float, certain: bool) -> float:
    return 1.0 if certain else min(chance, 1 - 2**-53)


def turn_orders(encounter: Position) -> dict[tuple[int, ...], float]:
    """F1: the chance of each order of those who take turns."""
    everyone = encounter.combatants
    actors = [n for n, who in enumerate(everyone) if who.takes_turns]
    if encounter.round or encounter.rules.initiative == "listed":
        return {tuple(actors): 1.0}
    if factorial(len(actors)) > limits.SOLVE_ORDERS:
        raise too_large(f"{limits.SOLVE_ORDERS} turn orders (`initiative: listed` has just one)")
    sources, chances = initiative.sources(encounter, opening=True), {}
    rollers = [roller for who in actors if (roller := sources[who].roller) is not None]
    if len(set(rollers)) < len(rollers):
        return _orders_by_groups(actors, sources, sorted(set(rollers)))
    for order in permutations(actors):
        # The weight of each score for the latest in the order, with all before it ranked ahead.
        weights, ahead = {sys.maxsize: 1}, -1
        for who in order:
            roller, bonus = sources[who]
            wins_ties = turn_order([0, 0])[0] == (ahead > who)
            scores: dict[int, int] = defaultdict(int)
            for result, weight in [(0, 1)] if roller is None else INITIATIVE.items():
                score = result + bonus
                scores[score] = weight * sum(
                    w
                    for other, w in weights.items()
                    if other > score or (other == score and wins_ties)
                )
            weights, ahead = scores, who
        if total := sum(weights.values()):
            chances[order] = total / INITIATIVE.total ** len(rollers)
    return chances


def _orders_by_groups(
    actors: list[int], sources: list[initiative.Source], rollers: list[int]
) -> dict[tuple[int, ...], float]:
    """Where some share a roll their totals aren't independent, so each set of rolls is tried."""
    if len(INITIATIVE.results) ** len(rollers) > limits.COMBINATIONS:
        raise too_large(f"{limits.COMBINATIONS:,} ways for its groups to roll initiative")
    chances: dict[tuple[int, ...], float] = defaultdict(float)
    for fell in product(INITIATIVE.items(), repeat=len(rollers)):
        rolls = {None: 0} | {who: result for who, (result, _) in zip(rollers, fell, strict=True)}
        ranked = turn_order([rolls[sources[who].roller] + sources[who].bonus for who in actors])
        chance = prod(weight / INITIATIVE.total for _, weight in fell)
        chances[tuple(actors[place] for place in ranked)] += chance
    return dict(chances)


def solve(
    encounter: Encounter, defense: str = "best", *, progress: Progress | None = None
) -> Solution:
    """Exact chances to win, draw and lose, with `best` defense or the sheets' `tactics`."""
    defense = choose(defense, ("best", "tactics"), "defense")
    present = encounter.present()
    teams = present.teams if len(encounter.teams) > 2 else encounter.teams
    if len(teams) != 2:
        what = "team" if encounter.allies or encounter.bystanders else "side"
        raise BadInput(
            f"Solving takes two {what}s, and this has {counted(len(teams), what)}. "
            "`buckler simulate` takes any number."
        )
    sides = [side for side in encounter.sides if any(side in team for team in teams)]
    if present.over:
        win = {side: float(side in present.winners) for side in sides}
        loss = {side: float(bool(present.winners) and not win[side]) for side in sides}
        draw = float(not present.winners)
        return Solution(defense, win, draw, 0.0, present.round, 0, 0, {}, loss)

    present = present.fighting()
    orders, value, states = turn_orders(present), np.zeros(4), 0

    def heartbeat(count: int) -> None:
        # Each turn order has about as many states as the first.
        if (
            not is_duel(present)
            and max(count * len(orders), states + count) > limits.SOLVE_TOTAL_STATES
        ):
            raise too_large(f"{limits.SOLVE_TOTAL_STATES:,} states over all its turn orders")
        if progress:
            progress(states + count, None)

    compile_ahead(explore_kernel.explore)
    with collector_paused():
        cast = Cast(present, all_defend_best=defense == "best")
        # The orders of a duel share one table. Any other's graph is let go before the next is made.
        for group in [list(orders)] if is_duel(present) else [[order] for order in orders]:
            graph = Graph(cast, heartbeat)
            values = graph.values_of([(present, order) for order in group])
            value += np.array([orders[order] for order in group]) @ values
            states += graph.states
            del graph

    nobody, first, second, length = value.tolist()
    ends = nobody + first + second
    endless = 1 - ends if 1 - ends > _ROUNDING else 0.0
    draw = nobody + endless
    wins = _doubtful(first, not (second or draw)), _doubtful(second, not (first or draw))
    win = {side: wins[side in present.teams[1]] for side in sides}
    loss = {side: wins[side in present.teams[0]] for side in sides}
    rounds = max(present.round, 1) + length / ends if ends else None
    draw = _doubtful(draw, not (first or second))
    play = assumptions.play_of(present, all_defend_best=defense == "best")
    standoff = footwork.standoff(present) if endless and present.places else None
    return Solution(defense, win, draw, endless, rounds, states, len(orders), play, loss, standoff)
