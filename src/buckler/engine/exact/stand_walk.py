"""Walking a stand's events, which are a decision process with a fixed horizon.

A first pass lists the states that can reach each event. Backward induction then gives each its
least risk of being put out, and the defenses that achieve it. A last pass carries the chance of
each state forward under any policy, to tell how the stand goes round by round.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.engine.exact.stand_moves import (
    AttackMatrix,
    Floats,
    Ids,
    StateSpace,
    Upkeep,
    too_large,
)
from buckler.engine.transitions.store import Progress

_EQUAL = 1e-12  # risks this close, relatively, differ only by rounding


class Assault(NamedTuple):
    """One attack on the defender, by an attacker with so much health."""

    attacker: str
    against: AttackMatrix
    health: int


Event = Assault | Upkeep
Policy = Callable[[int, Assault, Ids], NDArray[Any]]


@dataclass(frozen=True)
class Play:
    """How the stand goes under one way of defending."""

    survive: float
    """The chance to be in the fight after the last round."""
    by_round: tuple[float, ...]
    """The chance to be in the fight after each round."""
    choices: dict[str, dict[str, float]]
    """For each attacker, the expected number of its attacks that each defense meets."""

    def shares(self, attacker: str | None = None) -> dict[str, float]:
        """How often each defense is chosen against one attacker, or all; the commonest first."""
        totals: dict[str, float] = {}
        for name, counts in self.choices.items():
            for defense, count in counts.items() if attacker in (None, name) else ():
                totals[defense] = totals.get(defense, 0) + count
        ranked = sorted(totals.items(), key=lambda entry: -entry[1])
        return {defense: count / sum(totals.values()) for defense, count in ranked}


@dataclass(frozen=True)
class Advice:
    """One attack's options, each valued by the chance to last with the best defense after it."""

    attacker: str
    """The attacker's name."""
    rounds: int
    """The rounds that are left to last, with this one."""
    best: str
    """The defense that lasts longest."""
    greedy: str
    """The defense that costs least in this attack alone."""
    values: dict[str, float]
    """The chance to last after each defense."""

    @property
    def survive(self) -> float:
        return self.values[self.best]


class Walk:
    """A run of events from one state."""

    def __init__(
        self, space: StateSpace, events: list[Event], state: Any, progress: Progress | None
    ) -> None:
        self._space, self._events = space, events
        self._start = np.array([space.number(state)], np.int32)
        self._names = space.fighter.defense_names
        self._progress = progress or (lambda done, total: None)
        self._opening: tuple[Assault, Ids, Floats] | None = None
        self._work = 0
        self.ever_legal: list[str] = []

    def _step(self, index: int, states: int) -> None:
        self._space.heartbeat = lambda: self._progress(index, len(self._events))
        self._space.heartbeat()
        self._work += states
        if self._work > limits.STAND_STEPS:
            raise too_large(f"{limits.STAND_STEPS:,} states, counted at each attack")

    def _survivors(self, after: Ids) -> Ids:
        fighting = self._space.fighting()
        reached = np.zeros(len(fighting), np.bool_)
        reached[after] = True
        return (reached & fighting).nonzero()[0].astype(np.int32)

    def optimise(self, banned: NDArray[np.bool_]) -> Policy:
        """Find the least risk of being put out from every state that can come up."""
        layers, allowed, ids = [], {}, self._start
        seen = np.zeros(len(self._names), np.bool_)
        for index, event in enumerate(self._events):
            self._step(index, len(ids) * _breadth(event))
            layers.append(ids)
            if isinstance(event, Upkeep):
                ids = self._survivors(event(ids))
                continue
            offered = event.against.legal(ids)
            legal = allowed[index] = offered & ~banned
            legal[np.arange(len(ids)), offered.argmax(axis=1)] |= ~legal.any(axis=1)
            seen |= legal.any(axis=0)
            states, defenses = np.nonzero(legal)
            ids = self._survivors(event.against.after(ids[states], defenses))
        self.ever_legal = [name for name, legal in zip(self._names, seen, strict=True) if legal]

        risk = (~self._space.fighting()).astype(np.float64)
        for index in reversed(range(len(layers))):
            self._space.heartbeat()
            event, ids = self._events[index], layers[index]
            if isinstance(event, Upkeep):
                risk[ids] = risk[event(ids)]
                continue
            states, defenses = np.nonzero(allowed[index])
            after, weights = event.against.spread(ids[states], defenses)
            risks = np.full((len(self._names), len(ids)), np.inf)
            risks[defenses, states] = np.einsum("ij,ij->i", risk.take(after), weights)
            risk[ids] = least = risks.min(axis=0)
            allowed[index] = (risks <= least * (1 + _EQUAL)).T
            self._opening = event, ids, risks.T

        def best(index: int, assault: Assault, ids: Ids) -> NDArray[Any]:
            return _prefer_greedy(allowed[index][np.searchsorted(layers[index], ids)], assault, ids)

        return best

    def advice(self, rounds: int) -> Advice | None:
        """The options against the first attack, once `optimise` has run."""
        if self._opening is None or not len(self._opening[1]):
            return None
        assault, ids, risks = self._opening
        best = _prefer_greedy(risks <= risks.min() * (1 + _EQUAL), assault, ids)[0]
        greedy = assault.against.by_habit(ids, None, assault.health)[0]
        values = {
            name: _survival(max(0.0, 1 - risk), risk > 0, risk < 1 - _EQUAL)
            for name, risk in zip(self._names, risks[0].tolist(), strict=True)
            if risk != np.inf
        }
        return Advice(assault.attacker, rounds, self._names[best], self._names[greedy], values)

    def forward(self, policy: Policy, round_end: Upkeep) -> Play:
        ids, mass = self._start, np.ones(1)
        can_fall, by_round, self._work = False, [], 0
        choices: dict[str, Floats] = {}
        for index, event in enumerate(self._events):
            self._step(index, len(ids) * _breadth(event))
            if isinstance(event, Upkeep):
                after, flow = event(ids), mass
            else:
                event.against.meet(ids)
                picks = policy(index, event, ids)
                counts = choices.setdefault(event.attacker, np.zeros(len(self._names)))
                counts += np.bincount(picks, mass, len(self._names))
                after, weights = event.against.spread(ids, picks)
                after, flow = after.ravel(), (weights * mass[:, None]).ravel()
            can_fall = can_fall or bool(flow[~self._space.fighting()[after]].any())
            ids = self._survivors(after)
            mass = np.bincount(after, flow, len(self._space))[ids].astype(np.float64)
            if event is round_end:
                by_round.append(_survival(float(mass.sum()), can_fall, len(ids) > 0))
        named = {
            attacker: {name: n for name, n in zip(self._names, counts.tolist(), strict=True) if n}
            for attacker, counts in choices.items()
        }
        return Play(by_round[-1], tuple(by_round), named)


def _breadth(event: Event) -> int:
    """A step's cost for each state, where a roll with four results is 1."""
    return max(1, event.against.width // 4) if isinstance(event, Assault) else 1


def _prefer_greedy(good: NDArray[np.bool_], assault: Assault, ids: Ids) -> NDArray[Any]:
    """Among equally good defenses, greedy's; failing that, the earliest."""
    picks: NDArray[Any] = good.argmax(axis=1)
    tied = np.flatnonzero(good.sum(axis=1) > 1)
    greedy = assault.against.by_habit(ids[tied], None, assault.health)
    picks[tied] = np.where(good[tied, greedy], greedy, picks[tied])
    return picks


def _survival(chance: float, can_fall: bool, can_last: bool) -> float:
    """Keep rounding from making the doubtful certain, or the certain doubtful."""
    if not can_fall:
        return 1.0
    return min(max(chance, 5e-324 if can_last else 0.0), 1 - 2**-53)
