"""Estimated scores for the positions of a played fight, as advice has them but in batches.

A study looks one attack ahead from each position. Fights that are played out from a few moments in
a row show how far off its estimates lie there. That correction changes smoothly from moment to
moment, and not at all within one, so the noise of those fights is never put down to a choice.

One look ahead compares two attacks well. It sees less of a step or of an attack on several. Where
one of those seems clearly better or worse than what was done, both are played out on the same dice.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from buckler.core import machine
from buckler.core.position import Position
from buckler.engine import best
from buckler.engine.estimates import policy
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Fallbacks, Study
from buckler.engine.estimates.weights import Weights
from buckler.engine.exact.duel import Floats
from buckler.engine.playing.cast import anyone_moves
from buckler.engine.review.positions import Fork, Moment, Score, Scores, in_runs, line_up
from buckler.engine.scores import attended, by_side, error_of
from buckler.engine.transitions.store import Progress

_SEED = 7
_BATCHES, _MOST_MOMENTS = 10, 12  # a short fight has so many batches, and a long one's are so long
_CHECK_WORK, _FEWEST_CHECKS, _MOST_CHECKS = 1_400_000, 8, 2_000  # for each batch
_COMPARING_WORK, _MOST_COMPARED = 500_000, 3  # for each option, and options for each choice
_TOP_UP_WORK, _STARTS = 3_000_000, 400
_NEWCOMERS_SHARE = 0.2  # of a whole study, to learn of those who join the fight
_HABITS_EFFORT = 0.3  # values alone are learned sooner than best play
_DRAWS = 64  # of a target, a guard's roll or initiative, to average a look ahead over
_MOST_SHIFT, _LEAST = 0.5, 1e-6


class _Part(NamedTuple):
    """The positions of a moment that one study can score."""

    moment: int
    cast: Hashable
    positions: list[Position]


class _Check(NamedTuple):
    shift: Floats
    """For each team, how far the estimates are too low, in standard deviations of a result."""
    noise: float
    """How far off they may still be for all that these fights show, 19 times in 20."""


class Estimator:
    """It puts what it finds in `scores`. Attacks that are seldom worth making get none."""

    def __init__(
        self, opening: Position, learned: Policy | None, scores: Scores, progress: Progress | None
    ) -> None:
        self._opening, self._learned = opening.present(), learned
        self._scores, self._progress = scores, progress
        self._weights: Weights | None = None
        self.fallbacks: Fallbacks | None = None
        """The habits that stood in for learned play, once anything has been estimated."""
        self._opened = {who.name for who in self._opening.combatants}
        self._known = {who.sheet.name for who in self._opening.combatants}
        """The sheets that have been learned of, by the names that their weights have."""

    def score(self, moments: Sequence[Moment]) -> Iterator[int]:
        """Each time that more are ready, it gives how many of the first moments have scores."""
        parts: list[_Part] = []
        for number, moment in enumerate(moments):
            wanted = (p for f in moment for p in (*f.reached, *filter(_promising, f.passed_over)))
            for run in in_runs(wanted):
                cast = line_up(self._with_the_fled(run[0]).present())
                if not parts or parts[-1][:2] != (number, cast):
                    parts.append(_Part(number, cast, []))
                parts[-1].positions.extend(run)
        size = min(_MOST_MOMENTS, math.ceil(len(parts) / _BATCHES))
        for _, alike in groupby(parts, key=lambda part: part.cast):
            yield from self._estimate(list(alike), moments, size)

    def _with_the_fled(self, position: Position) -> Position:
        """With those back who fled during the fight, where its study can keep them as fled."""
        fled = (pair for pair in enumerate(position.combatants) if pair[1].fled)
        back = {n: replace(who, fled=False) for n, who in fled if who.name in self._opened}
        whole = position.replacing(back) if back else position
        return whole if back and anyone_moves(whole.present()) else position

    def _as_studied(self, position: Position) -> Position:
        studied = attended(self._with_the_fled(position))
        fled = {who.name: who for who in position.combatants if who.fled}
        names = enumerate(who.name for who in studied.combatants)
        return studied.replacing({n: fled[s] for n, s in names if s in fled}) if fled else studied

    def _study(self, cast: Position, starts: Sequence[Position]) -> Study:
        """A study that has learned a little of these very positions."""
        if self._learned is None:
            opening = cast if self._opening.over else self._opening
            effort = 1.0 if opening.anyone_plays_best else _HABITS_EFFORT
            self._learned = best.learned(opening, progress=self._progress, effort=effort)
        if self._weights is None:
            self._weights, self.fallbacks = self._learned.weights.copy(), self._learned.fallbacks
        study = Study(cast, self._weights, self.fallbacks)
        if newcomers := {who.sheet.name for who in cast.combatants} - self._known:
            work = int(_NEWCOMERS_SHARE * policy.usual_work(cast))
            found = policy.train(study, starts, work, _SEED, self._progress, anew=False)
            self._known, self.fallbacks = self._known | newcomers, found.fallbacks
        else:
            policy.top_up(study, starts, _TOP_UP_WORK, _SEED)
        return study

    def _estimate(
        self, parts: Sequence[_Part], moments: Sequence[Moment], size: int
    ) -> Iterator[int]:
        """For parts of one cast, in batches of that size. It yields as `score` does."""
        cast = attended(self._with_the_fled(parts[0].positions[0]))
        study = self._study(cast, [self._as_studied(each) for each in _to_learn_from(parts)])
        doubt = self._learned.doubt if self._learned and cast.anyone_plays_best else 0.0
        batches = [range(n, min(n + size, len(parts))) for n in range(0, len(parts), size)]
        if not cast.round and len(batches[0]) > 1:  # all of a batch must roll initiative, or none
            batches[:1] = range(1), batches[0][1:]

        @cache
        def checked(number: int) -> _Check:
            starts = [self._as_studied(parts[n].positions[0]) for n in batches[number]]
            return _check(study, starts, _SEED + number)

        for number, batch in enumerate(batches):
            near = range(max(0, number - 1), min(len(batches), number + 2))
            middles = [np.mean(batches[n]) for n in near]
            shifts = np.array([checked(n).shift for n in near])
            for n in batch:
                moment, _, positions = parts[n]
                shift = np.array([np.interp(n, middles, column) for column in shifts.T])
                guessed = _looked_ahead(study, list(map(self._as_studied, positions)))
                scores = _shifted(guessed, shift)
                error = error_of(scores, checked(number).noise, doubt)
                for position, row in zip(positions, by_side(cast, scores), strict=True):
                    self._scores.keep(position, cast.sides, row, error)
                here = set(map(id, positions))
                for fork in moments[moment]:
                    if fork.chooser and fork.reached and id(fork.reached[0]) in here:
                        options = [each for each in fork.passed_over if id(each) in here]
                        self._compare(study, cast, fork._replace(passed_over=options))
            yield parts[batch[-1]].moment

    def _compare(self, study: Study, cast: Position, fork: Fork) -> None:
        """Play out the best of the options passed over, until that one can be trusted."""
        taken, compared = fork.reached[0], set[int]()

        def worth(position: Position) -> float:
            return self._scores[position].sides[fork.chooser or ""]

        while fork.passed_over:
            other, (scores, error) = max(fork.passed_over, key=worth), self._scores[taken]
            gap, alike = abs(worth(other) - worth(taken)), _one_strike(other) and _one_strike(taken)
            if alike or gap <= error or id(other) in compared:
                return
            if len(compared) == _MOST_COMPARED:
                self._scores[other] = Score(self._scores[other].sides, gap)
                return
            compared.add(id(other))
            ours = _played(study, [self._as_studied(taken)], _SEED, _COMPARING_WORK)
            theirs = study.check([self._as_studied(other)], range(len(ours)), _SEED).scores
            gains = by_side(cast, theirs - ours)
            noise = 2 * float(gains.std(axis=0).max()) / math.sqrt(len(gains))
            row = np.array([scores[side] for side in cast.sides]) + gains.mean(axis=0)
            self._scores.keep(other, cast.sides, row.clip(0, 1), max(error, noise))


def _promising(option: Position) -> bool:
    return not option.pending or machine.attack_under_way(option).promising


def _one_strike(position: Position) -> bool:
    return bool(position.pending and not position.queue)


def _to_learn_from(parts: Sequence[_Part]) -> list[Position]:
    """A habit never tries most options, so these are drawn from the options passed over too."""
    random = Random(_SEED)
    found = []
    for part in random.choices(parts, k=_STARTS):
        # Attacks are many, and would crowd out the steps.
        others = [each for each in part.positions if not _one_strike(each)]
        found.append(random.choice(others if others and random.random() < 0.3 else part.positions))
    return [each for each in found if each.round] or found[:1]


def _looked_ahead(study: Study, positions: Sequence[Position]) -> Floats:
    """Where luck comes before the attack, each position gets the same draws as any other."""
    declared = [position for position in positions if position.pending]
    rows = iter(study.weigh(declared).scores if declared else ())
    return np.array(
        [next(rows) if now.pending else study.weigh([now], _DRAWS).scores[0] for now in positions]
    )


def _spread(scores: Floats) -> Floats:
    return np.asarray(np.sqrt(scores * (1 - scores)))


def _shifted(scores: Floats, shift: Floats) -> Floats:
    return np.asarray((scores + shift * _spread(scores.clip(0, 1))).clip(_LEAST, 1 - _LEAST))


def _played(study: Study, starts: Sequence[Position], seed: int, work: float) -> Floats:
    """The results of fights from these starts in turn, with most of their luck taken out."""
    least = study.check(starts, range(_FEWEST_CHECKS), seed).scores
    more = study.check(starts, range(_FEWEST_CHECKS, _MOST_CHECKS), seed, work).scores
    return np.vstack([least, more])


def _check(study: Study, starts: Sequence[Position], seed: int) -> _Check:
    played = _played(study, starts, seed, _CHECK_WORK)
    start = np.arange(len(played)) % len(starts)
    guessed = _looked_ahead(study, starts).clip(_LEAST, 1 - _LEAST)[start]
    shift = (played - guessed).sum(axis=0) / _spread(guessed).sum(axis=0)
    shift = shift.clip(-_MOST_SHIFT, _MOST_SHIFT)
    left = played - _shifted(guessed, shift)
    variance = left.var(axis=0) / len(played)
    # What is left at single starts, beyond what their own dice explain, no one shift can mend.
    means = np.array([left[start == n].mean(axis=0) for n in np.unique(start)])
    misfit = ((means**2).mean(axis=0) - 2 * variance * len(means)).clip(0)
    return _Check(shift, 2 * float(np.sqrt(variance + misfit).max()))
