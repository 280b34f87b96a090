"""How best play is learned, for a fight that is too large to solve.

A network that starts from nothing plays so badly that an underdog never wins, and so it learns
nothing. Here it first learns what positions are worth under the best plain habits. Then it chooses
by those values and goes on learning, which is policy iteration. Last, it must beat the habits in
trials, or they are played in its place.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from hashlib import sha256
from threading import Event, local

import numpy as np

from buckler import limits
from buckler.core.game import AnyFighter
from buckler.core.position import Position
from buckler.engine.estimates import trials
from buckler.engine.estimates.network import Weights
from buckler.engine.estimates.study import Estimates, Fallbacks, Schedule, Study
from buckler.engine.exact.duel import Floats
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge

# These and the settings of `learn_kernel.py` were found together, by a search for the best play on
# sixteen fights. `python -m benchmarks trust` tries them on others.
_OF_HABITS = Schedule(rate=(0.013, 0.013), exploration=(0.15, 0.15))
_IMPROVING = Schedule(rate=(0.013, 0.0003), exploration=(0.35, 0.13))
_GOING_ON = _IMPROVING._replace(rate=(0.007, 0.0003))
_TOPPING_UP = Schedule(rate=(0.0015, 0.0001), exploration=(0.3, 0.15))
_ON_HABITS = 0.2  # of the work
# The race of habits, the trials and the comparing of two studies get these shares of the work, on
# top of it. Trials take theirs only where the result is close, and the two studies are looked at
# again only where they seem to differ.
_RACE, _TRIALS, _COMPARING, _LOOKING_AGAIN = 0.1, 0.6, 0.15, 0.6
# Choosing attacks takes so many times the work. Past a few combatants the search skips more.
_WITH_ATTACKS, _WITH_MANY_TARGETS, _FEW_COMBATANTS = 3.0, 2.2, 5
# A study that starts from a like fight's gets one of these shares of the usual work.
_ADAPTING, _ADAPTING_ATTACKS = 1 / 6, 1 / 3
# The second study has its store to fill, so with this share of the work it ends with the first.
_SECOND_STUDY = 0.65
_MOST_KINDS_TWICE = 16  # unlike sheets, past which a fight is studied only once
_LEAST_RACE = 600_000  # work, as a race with less would pick at random
_MOST_COMPARED = 10_000  # fights, by each of two studies

# What a study's doubt is made of. `_doubt` and `_learn_twice` say how.
_LEAST_DOUBT, _LEAST_WITH_ATTACKS, _NOISE_ALLOWANCE, _GAP_ALLOWANCE = 0.007, 0.01, 2.6, 2.0
_SPREAD_FIGHTS = 100  # enough to tell how noisy one fight is
_LOPSIDED = 0.05  # a chance nearer to 0 or 1 than this is taken to be as steep as this one
_ROUGH_DOUBT = 0.12
SEED, _OTHER_SEED = 0, 4
"""Of every study of a whole fight, so that how it is played depends on the fight alone."""
_latest = local()


@dataclass(frozen=True)
class Policy:
    """What a study came to."""

    weights: Weights
    habits: Fallbacks
    """The best plain habits that were found for each side."""
    fallbacks: Fallbacks
    """For each side where a plain habit did as well or better, and is played instead."""
    doubt: float
    """How far its chances may lie from the mean of other studies', 19 times in 20, at even odds."""

    def fingerprint(self) -> str:
        """The same for policies from which a study would go on alike."""
        return f"{sha256(self.weights.array.data).hexdigest()} {self.doubt} {self.habits}"

    def player(self, position: Position) -> Study:
        """To play by it, on one thread. A study's store is full of what playing will need."""
        studies: list[Study] = getattr(_latest, "studies", [])
        if not (studies and _latest.weights is self.weights and studies[0].position == position):
            vars(_latest).clear()
            return Study(position, self.weights, self.fallbacks, learning=False)
        study = studies.pop(0)
        if study.weights is not self.weights:
            study.adopt(self.weights)
        study.fallbacks = self.fallbacks
        return study


def usual_work(position: Position) -> int:
    """What a study of this fight is given. Weighing attacks takes more than weighing defenses."""
    return int(_work_on_defenses(position) * _attack_factor(position))


def _work_on_defenses(position: Position) -> int:
    return int(limits.STUDY_WORK * max(1.0, len(position.combatants) / 10) ** 0.8)


def _chooses_attacks(position: Position) -> bool:
    return any(who.fighter.attacks_best for who in position.combatants)


def _attack_factor(position: Position) -> float:
    if not _chooses_attacks(position):
        return 1.0
    return _WITH_ATTACKS if len(position.combatants) <= _FEW_COMBATANTS else _WITH_MANY_TARGETS


def _kinds(position: Position) -> set[tuple[AnyFighter, str]]:
    return {(who.fighter, who.side) for who in position.combatants}


def _learners(position: Position) -> list[int]:
    """The teams that have anybody who plays best."""
    return sorted({position.team_of(side) or 0 for side in trials.greedy_everywhere(position)})


def _check_size(position: Position) -> None:
    """Every attack is weighed against every enemy, and one fight's worth of those must fit."""
    kinds = _kinds(position)
    choosing = [side for fighter, side in kinds if fighter.attacks_best]
    team = position.team_of
    matchups = sum(team(side) != team(other) for side in choosing for _, other in kinds)
    if matchups > limits.STUDY_MATCHUPS:
        raise TooLarge(
            f"Best attacks here pass the limit of {limits.STUDY_MATCHUPS:,} match-ups of unlike "
            "sheets. Have fewer attack best, or use `count` for those who are alike."
        )


def rough_doubt(position: Position) -> float:
    """After a brief study. Better attacks can turn any fight around, so those have no bound."""
    return 1.0 if _chooses_attacks(position) else _ROUGH_DOUBT


def learn(
    position: Position, like: Policy | None, effort: float, progress: Progress | None = None
) -> Policy:
    """A study of one fight, from nothing or from what was learned of a like one."""
    vars(_latest).clear()  # first, so that its stores aren't in memory beside the new ones
    # With many unlike sheets the time and memory go on the rules, which two threads can't share.
    if like or effort < 1 or len(_kinds(position)) > _MOST_KINDS_TWICE:
        return learn_from([position], like, effort, progress)
    return _learn_twice(position, int(usual_work(position) * effort), progress)


def learn_from(
    starts: Sequence[Position], like: Policy | None, effort: float, progress: Progress | None
) -> Policy:
    """One study, of fights that begin from each of these positions of one encounter in turn."""
    work = int(usual_work(starts[0]) * effort)
    if not like:
        study = Study(starts[0], Weights(SEED))
        return _leaving(study, train(study, starts, work, SEED, progress))
    study = Study(starts[0], like.weights.copy())
    share = _ADAPTING_ATTACKS if _chooses_attacks(starts[0]) else _ADAPTING
    found = train(study, starts, int(share * work), SEED, progress, anew=False, like=like.habits)
    return _leaving(study, replace(found, doubt=max(found.doubt, like.doubt)))


def _leaving(study: Study, found: Policy, other: Study | None = None) -> Policy:
    """The policy, whose first players on this thread will be the studies that have just run."""
    study.stop_learning()
    # One that ran out of room for weights has features that lack some, and would play otherwise.
    spare = [other] if other and not other.weights.is_full else []
    _latest.studies, _latest.weights = [study, *spare], found.weights
    return found


class _Stopped(Exception):
    """The other study has failed or been interrupted."""


def _learn_twice(position: Position, work: int, progress: Progress | None) -> Policy:
    """Two studies from different seeds, side by side. The gap between them is part of the doubt."""
    starts, stop = [position], Event()
    first = Study(position, Weights(SEED))
    first.progress = progress and (lambda *_: progress(0, 100))
    # A new fight asks the rules most of its questions in this race. They are in Python, where two
    # threads would only wait for each other, so one runs the race for both.
    habits = _race(first, starts, work, SEED)
    second = Study(position, Weights(_OTHER_SEED))

    def unless_stopped(*_: object) -> None:
        if stop.is_set():
            raise _Stopped

    def compared(study: Study, share: float) -> Estimates:
        return study.check(starts, range(_MOST_COMPARED), SEED + 3, share * work)

    def one(study: Study, seed: int, tell: Progress | None) -> tuple[Policy, Estimates]:
        its_work = work if study is first else int(_SECOND_STUDY * work)
        found = train(study, starts, its_work, seed, tell, habits=habits)
        return found, compared(study, _COMPARING)

    with ThreadPoolExecutor(1) as pool:
        try:
            other = pool.submit(one, second, _OTHER_SEED, unless_stopped)
            (ours, firsts), (theirs, seconds) = one(first, SEED, progress), other.result()
            if _gap(firsts, seconds):  # so few fights often show one by chance
                again = pool.submit(compared, second, _LOOKING_AGAIN)
                firsts, seconds = compared(first, _LOOKING_AGAIN), again.result()
        finally:
            stop.set()
    study, kept, choosers = first, ours, _learners(position)
    # Where several teams learn, one's gain may be only another's failure, so the first is kept.
    if len(choosers) == 1:
        fights = min(len(firsts.scores), len(seconds.scores))
        merits = [trials.merit(found, choosers[0])[:fights].mean() for found in (firsts, seconds)]
        study, kept = (second, theirs) if merits[1] > merits[0] else (first, ours)
    doubt = math.hypot(kept.doubt, _GAP_ALLOWANCE * _gap(firsts, seconds))
    return _leaving(study, replace(kept, doubt=doubt), second if study is first else first)


def _gap(firsts: Estimates, seconds: Estimates) -> float:
    """The spread of two studies' chances at even odds, less what the dice can well account for."""
    fights = min(len(firsts.scores), len(seconds.scores))
    gaps = seconds.scores[:fights] - firsts.scores[:fights]
    unexplained = (gaps.mean(axis=0) ** 2 - 3 * gaps.var(axis=0) / fights).clip(0)
    return float((np.sqrt(unexplained / 2) / _steepness(firsts.scores)).max())


def _race(
    study: Study, starts: Sequence[Position], work: int, seed: int, like: Fallbacks | None = None
) -> Fallbacks:
    """The habits that a study of so much work starts from."""
    _check_size(starts[0])
    share = int(_RACE * work / _attack_factor(starts[0]))
    return trials.best_habits(study, starts, max(_LEAST_RACE, share), seed + 1, like)


def train(
    study: Study,
    starts: Sequence[Position],
    work: int,
    seed: int,
    progress: Progress | None = None,
    *,
    anew: bool = True,
    habits: Fallbacks | None = None,
    like: Fallbacks | None = None,
) -> Policy:
    """Learn for so much work. Unless `anew`, the weights already play a like fight well.

    `habits` are the winners of the race, if that has been run, and `like` those of the like fight's.
    """
    began, fights, whole = study.work, study.fights, work * (1 + _RACE + _TRIALS / 3)
    if progress:
        study.progress = lambda done, _: progress(min(99, int(100 * (done - began) / whole)), 100)
    habits = _race(study, starts, work, seed, like) if habits is None else habits
    on_defenses = int(work / _attack_factor(starts[0]))
    on_habits = int(_ON_HABITS * on_defenses) if anew else 0
    if on_habits:
        study.fallbacks = habits
        study.learn(starts, on_habits, _OF_HABITS, seed)
    study.fallbacks = trials.without_habits(habits)
    study.learn(starts, work - on_habits, _IMPROVING if anew else _GOING_ON, seed)
    tried = trials.Trials(study, starts, seed + 2)
    brief = anew and work < usual_work(starts[0]) / 2
    kept = tried.better(habits, _TRIALS * max(on_defenses, work / 3))
    scores = tried.played(kept, _SPREAD_FIGHTS, _COMPARING * work / 8).scores
    study.fallbacks, study.progress = kept, None
    if progress:
        progress(100, 100)
    doubt = _doubt(starts[0], scores, study.fights - fights)
    return Policy(study.weights, habits, kept, max(doubt, rough_doubt(starts[0]) * brief))


def top_up(study: Study, starts: Sequence[Position], work: int, seed: int) -> None:
    """Learn a little of some new positions. The habits that were kept stay so."""
    kept, study.fallbacks = study.fallbacks, trials.without_habits(study.fallbacks)
    study.learn(starts, work, _TOPPING_UP, seed)
    study.fallbacks = kept


def _steepness(scores: Floats) -> Floats:
    """How much each side's chance moves with the same change in play, beside an even chance."""
    chance = scores.mean(axis=0).clip(_LOPSIDED, 1 - _LOPSIDED)
    return np.asarray(np.sqrt(4 * chance * (1 - chance)))


def _doubt(position: Position, scores: Floats, fights: int) -> float:
    """`scores` are of fights with their luck taken out, and `fights` were learned from.

    What noise is left in those scores is the noise that learning had to average away. So studies
    differ by about its standard error, and a little more that no amount of fights removes.
    `python -m benchmarks trust` checks the allowances against studies from other seeds.
    """
    noise = float((scores.std(axis=0) / _steepness(scores)).max())
    least = _LEAST_WITH_ATTACKS if _chooses_attacks(position) else _LEAST_DOUBT
    # Where both sides learn, the result turns on which of them learned better.
    learners = min(2, len(_learners(position)))
    return math.hypot(least, _NOISE_ALLOWANCE * learners * noise / math.sqrt(fights))
