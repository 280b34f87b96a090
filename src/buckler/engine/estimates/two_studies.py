"""Two studies of one fight, from different seeds and on two cores.

One study can't show how much of what it learned is chance. The gap between two can, and so it is
added to the doubt. The better of the two is kept.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np

from buckler.core.position import Position
from buckler.engine.estimates import policy, trials
from buckler.engine.estimates.network import drop_spares
from buckler.engine.estimates.policy import Policy, Stopped
from buckler.engine.estimates.study import Estimates, Study
from buckler.engine.estimates.weights import Weights
from buckler.engine.transitions.store import Progress

_OTHER_SEED = 4
# The second study has its store to fill, so with this share of the work it ends with the first.
_SECOND_STUDY = 0.65
_MOST_KINDS_TWICE = 16  # unlike sheets, past which a fight is studied only once
# Comparing the two gets this share of the work on top, and the other where they seem to differ.
_COMPARING, _LOOKING_AGAIN = 0.15, 0.45
_MOST_COMPARED = 10_000  # fights, by each of the two
_GAP_ALLOWANCE = 2.0


def learn(
    position: Position, like: Policy | None, effort: float, progress: Progress | None = None
) -> Policy:
    """A study of one fight, from nothing or from what was learned of a like one."""
    # With many unlike sheets the time and memory go on the rules, which two threads can't share.
    if like or effort < 1 or len(policy.unlike_sheets(position)) > _MOST_KINDS_TWICE:
        return policy.learn_from([position], like, effort, progress)
    return _learn_twice(position, int(policy.usual_work(position) * effort), progress)


def first_is_always_kept(position: Position) -> bool:
    """Whether the first study is played, however the second turns out.

    Where several teams learn, one's gain may be only another's failure, so neither study is better.
    """
    return len(policy.learners(position)) != 1


def _learn_twice(position: Position, work: int, progress: Progress | None) -> Policy:
    drop_spares()
    starts, stop = [position], Event()
    first = Study(position, Weights(policy.SEED))
    first.progress = progress and (lambda *_: progress(0, 100))
    # A new fight asks the rules most of its questions in this race. They are in Python, where two
    # threads would only wait for each other, so one runs the race for both.
    habits = policy.race(first, starts, work, policy.SEED)
    second = Study(position, Weights(_OTHER_SEED))

    def unless_stopped(*_: object) -> None:
        if stop.is_set():
            raise Stopped

    def compared(study: Study, share: float, first_fight: int = 0) -> Estimates:
        return study.check(
            starts, range(first_fight, _MOST_COMPARED), policy.SEED + 3, share * work
        )

    def again(study: Study, so_far: Estimates, tell: Progress | None) -> Estimates:
        study.progress = tell
        return so_far.followed_by(compared(study, _LOOKING_AGAIN, len(so_far.scores)))

    def one(study: Study, seed: int, tell: Progress | None) -> tuple[Policy, Estimates]:
        its_work = work if study is first else int(_SECOND_STUDY * work)
        found = policy.train(study, starts, its_work, seed, tell, habits=habits)
        return found, compared(study, _COMPARING)

    with ThreadPoolExecutor(1) as pool:
        try:
            other = pool.submit(one, second, _OTHER_SEED, unless_stopped)
            (ours, firsts), (theirs, seconds) = one(first, policy.SEED, progress), other.result()
            if _gap(firsts, seconds):  # so few fights often show one by chance
                longer = pool.submit(again, second, seconds, unless_stopped)
                firsts, seconds = again(first, firsts, None), longer.result()
        finally:
            stop.set()
    study, kept = first, ours
    if not first_is_always_kept(position):
        [team], fights = policy.learners(position), min(len(firsts.scores), len(seconds.scores))
        merits = [trials.merit(found, team)[:fights].mean() for found in (firsts, seconds)]
        study, kept = (second, theirs) if merits[1] > merits[0] else (first, ours)
    doubt = math.hypot(kept.doubt, _GAP_ALLOWANCE * _gap(firsts, seconds))
    (second if study is first else first).close()
    return policy.closing(study, replace(kept, doubt=doubt))


def _gap(firsts: Estimates, seconds: Estimates) -> float:
    """The spread of two studies' chances at even odds, less what the dice can well account for."""
    fights = min(len(firsts.scores), len(seconds.scores))
    gaps = seconds.scores[:fights] - firsts.scores[:fights]
    unexplained = (gaps.mean(axis=0) ** 2 - 3 * gaps.var(axis=0) / fights).clip(0)
    return float((np.sqrt(unexplained / 2) / policy.steepness(firsts.scores)).max())
