"""The scores of all the positions of one played fight.

Positions come in *moments*: one position that the fight reached, and those that follow it by
choices alone, until the next roll or edit. The solver is given every position with the same
combatants left at once. Where the opening is too large for it, it still takes the small endgames.

The rest is estimated as advice is, but for many positions in one batch. A study looks one attack
ahead from each, and fights that are played out from a few moments in a row show how far off its
estimates lie there. That correction changes smoothly from moment to moment, and not at all within
one, so that the noise of those fights is never put down to anybody's choice.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from buckler.core.encounter import Encounter
from buckler.core.position import Position
from buckler.engine import assumptions, best
from buckler.engine.advice import Adviser
from buckler.engine.estimates import policy
from buckler.engine.estimates.network import Weights
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Fallbacks, Study
from buckler.engine.exact.duel import Floats
from buckler.engine.exact.solve import solve
from buckler.engine.playing.cast import anyone_moves
from buckler.engine.scores import Scorer, attended, by_side, error_of
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge

_SEED = 7
_BATCHES, _MOST_MOMENTS = 12, 10  # a short fight has so many batches, and a long one's are so long
_CHECK_WORK, _FEWEST_CHECKS, _MOST_CHECKS = 1_600_000, 8, 2_000  # for each batch
_TOP_UP_WORK, _STARTS = 3_000_000, 1_000
_NEWCOMERS_SHARE = 0.2  # of a whole study, to learn of those who join the fight
_HABITS_EFFORT = 0.3  # values alone are learned sooner than best play
_DRAWS = 64  # of a target, a guard's roll or initiative, to average a look ahead over
_MOST_SHIFT = 0.5


class Score(NamedTuple):
    sides: dict[str, float]
    error: float


Moment = Sequence[Position]


class _Part(NamedTuple):
    """The positions of a moment that are left to estimate, and that one study can serve."""

    moment: int
    cast: Hashable
    positions: Sequence[Position]


def _cast(position: Position) -> Hashable:
    """The same for positions that one solve or one study can score."""
    everyone = tuple((who.name, who.side, who.fighter) for who in position.combatants)
    return position.rules, position.places, position.teams, position.absent, everyone


class FightScorer:
    """`learned` is a study of the fight's opening, if one has been made."""

    def __init__(
        self, opening: Position, learned: Policy | None = None, progress: Progress | None = None
    ) -> None:
        self._opening, self._learned, self._progress = opening, learned, progress
        self._scores: dict[int, Score] = {}
        self._weights: Weights | None = None
        self._fallbacks: Fallbacks | None = None
        present = opening.present()
        self._may_flee = {who.name for who in present.combatants}
        self._known = {who.sheet.name for who in present.combatants}
        """The sheets that have been learned of, by the names that their weights have."""

    def __getitem__(self, position: Position) -> Score:
        return self._scores[id(position)]

    @property
    def play(self) -> assumptions.Play:
        return assumptions.play_of(self._opening.present(), self._fallbacks)

    def score(self, moments: Sequence[Moment]) -> Iterator[int]:
        """Each time that more are ready, it gives how many of the first moments have their scores.

        A position is known by its identity, so the caller must keep them all.
        """
        going = []
        for position in (position for moment in moments for position in moment):
            if position.over:
                self._scores[id(position)] = Score(Adviser().standing(position).scores, 0.0)
            else:
                going.append(position)
        self._solve(going)
        left = [
            _Part(number, cast, list(alike))
            for number, moment in enumerate(moments)
            for cast, alike in groupby(
                (each for each in moment if id(each) not in self._scores),
                key=lambda each: _cast(self._with_the_fled(each).present()),
            )
        ]
        size = min(_MOST_MOMENTS, math.ceil(len(left) / _BATCHES))
        for _, parts in groupby(left, key=lambda part: part.cast):
            yield from self._estimate(list(parts), size)
        yield len(moments)

    def _keep(self, position: Position, scored: Position, row: Floats, error: float) -> None:
        """`row` is for the sides of `scored`. A side shares its team's score, even once it left."""
        sides = dict(zip(scored.sides, row.tolist(), strict=True))
        shared = {
            s: max(sides.get(side, 0.0) for side in team) for team in position.teams for s in team
        }
        self._scores[id(position)] = Score(shared, error)

    def _solve(self, positions: Sequence[Position]) -> None:
        groups: dict[Hashable, list[Position]] = {}
        for position in positions:
            key = _cast(position.fighting()), position.present().sides, bool(position.round)
            groups.setdefault(key, []).append(position)
        # Before initiative there are many orders of turns to solve, so that group comes last.
        first, *later = sorted(groups.values(), key=lambda group: not group[0].round) or [[]]
        if first and self._solved(first, quick=False):
            for group in later:
                if not self._solved(group, quick=False) and not group[0].round:
                    self._solve_by_orders(group[0])
            return
        for group in reversed(later):
            if group[0].round and not self._solved(group, quick=True):
                break

    def _solved(self, group: Sequence[Position], quick: bool) -> bool:
        found, present = Scorer().exact(group, quick, self._progress), group[0].present()
        for position, row in zip(group, found.scores, strict=True) if found else ():
            self._keep(position, present, row, 0.0)
        return found is not None

    def _solve_by_orders(self, opening: Position) -> None:
        """One order at a time, as `solve` does, reaches further than all of them at once."""
        if isinstance(opening, Encounter):
            with suppress(TooLarge):
                found = solve(opening, "tactics", progress=self._progress)
                self._scores[id(opening)] = Score(found.score, 0.0)

    def _with_the_fled(self, position: Position) -> Position:
        """With those back who fled during the fight, where its study can keep them as fled."""
        fled = (n for n, who in enumerate(position.combatants) if who.fled)
        back = {n: replace(position.combatants[n], fled=False) for n in fled}
        back = {n: who for n, who in back.items() if who.name in self._may_flee}
        whole = position.replacing(back) if back else position
        return whole if back and anyone_moves(whole.present()) else position

    def _as_studied(self, position: Position) -> Position:
        studied = attended(self._with_the_fled(position))
        fled = {who.name: who for who in position.combatants if who.fled}
        here = enumerate(who.name for who in studied.combatants)
        return studied.replacing({n: fled[name] for n, name in here if name in fled})

    def _study(self, cast: Position, starts: Sequence[Position]) -> Study:
        """A study that has learned a little of these very positions."""
        if self._learned is None:
            opening = (cast if self._opening.over else self._opening).present()
            effort = 1.0 if opening.anyone_plays_best else _HABITS_EFFORT
            self._learned = best.learned(opening, progress=self._progress, effort=effort)
        if self._weights is None:
            self._weights, self._fallbacks = self._learned.weights.copy(), self._learned.fallbacks
        study = Study(cast, self._weights, self._fallbacks)
        newcomers = {who.sheet.name for who in cast.combatants} - self._known
        if newcomers:
            work = int(_NEWCOMERS_SHARE * policy.usual_work(cast))
            found = policy.train(study, starts, work, _SEED, self._progress, anew=False)
            self._known, self._fallbacks = self._known | newcomers, found.fallbacks
        else:
            policy.top_up(study, starts, _TOP_UP_WORK, _SEED)
        return study

    def _estimate(self, parts: Sequence[_Part], size: int) -> Iterator[int]:
        """For parts of one cast, in batches of that size. It yields as `score` does."""
        cast = attended(self._with_the_fled(parts[0].positions[0]))
        studied = [list(map(self._as_studied, part.positions)) for part in parts]
        # A habit never tries most options, so what follows those is learned here too.
        chosen = Random(_SEED).choices(studied, k=_STARTS)
        started = [each for each in map(Random(_SEED).choice, chosen) if each.round]
        study = self._study(cast, started or studied[0])
        doubt = self._learned.doubt if self._learned and cast.anyone_plays_best else 0.0
        batches = [range(n, min(n + size, len(parts))) for n in range(0, len(parts), size)]
        if not cast.round and len(batches[0]) > 1:  # all of a batch must roll initiative, or none
            batches[:1] = range(1), batches[0][1:]

        @cache
        def checked(number: int) -> _Check:
            return _check(study, [studied[n][0] for n in batches[number]], _SEED + number)

        for number, batch in enumerate(batches):
            near = range(max(0, number - 1), min(len(batches), number + 2))
            middles = [np.mean(batches[n]) for n in near]
            shifts = np.array([checked(n).shift for n in near])
            for n in batch:
                shift = np.array([np.interp(n, middles, column) for column in shifts.T])
                scores = _shifted(_looked_ahead(study, studied[n]), shift)
                error = error_of(scores, checked(number).noise, doubt)
                for position, row in zip(parts[n].positions, by_side(cast, scores), strict=True):
                    self._keep(position, cast, row, error)
            yield parts[batch[-1]].moment


def _looked_ahead(study: Study, positions: Sequence[Position]) -> Floats:
    """Where luck comes before the attack, each position gets the same draws as any other."""
    declared = [position for position in positions if position.pending]
    rows = iter(study.weigh(declared).scores if declared else ())
    return np.array(
        [next(rows) if now.pending else study.weigh([now], _DRAWS).scores[0] for now in positions]
    )


class _Check(NamedTuple):
    shift: Floats
    """For each side, how far the estimates are too low, in standard deviations of a result."""
    noise: float
    """How far off they may still be for all that these fights show, 19 times in 20."""


def _spread(scores: Floats) -> Floats:
    return np.asarray(np.sqrt(scores * (1 - scores)))


def _shifted(scores: Floats, shift: Floats) -> Floats:
    return np.asarray((scores + shift * _spread(scores)).clip(1e-6, 1 - 1e-6))


def _check(study: Study, starts: Sequence[Position], seed: int) -> _Check:
    """Play fights out from these starts in turn, and compare them with the estimates."""
    least = study.check(starts, range(_FEWEST_CHECKS), seed).scores
    more = study.check(starts, range(_FEWEST_CHECKS, _MOST_CHECKS), seed, _CHECK_WORK).scores
    played = np.vstack([least, more])
    start = np.arange(len(played)) % len(starts)
    guessed = _looked_ahead(study, starts).clip(1e-6, 1 - 1e-6)[start]
    shift = (played - guessed).sum(axis=0) / _spread(guessed).sum(axis=0)
    shift = shift.clip(-_MOST_SHIFT, _MOST_SHIFT)
    left = played - _shifted(guessed, shift)
    variance = left.var(axis=0) / len(played)
    # What is left at single starts, beyond what their own dice explain, no one shift can mend.
    means = np.array([left[start == n].mean(axis=0) for n in np.unique(start)])
    misfit = ((means**2).mean(axis=0) - 2 * variance * len(means)).clip(0)
    return _Check(shift, 2 * float(np.sqrt(variance + misfit).max()))
