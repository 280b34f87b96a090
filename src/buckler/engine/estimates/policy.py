"""How best play is learned, for a fight that is too large to solve.

A network that starts from nothing plays so badly that an underdog never wins, and so it learns
nothing. Here it first learns what positions are worth under the best plain habits. Then it chooses
by those values and goes on learning, which is policy iteration. Last, it must beat the habits in
trials, or they are played in its place.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from buckler import limits
from buckler.core.fighter import AnyFighter
from buckler.core.position import Position
from buckler.engine.estimates import trials
from buckler.engine.estimates.network import Network, chooses_attacks, drop_spares, take_spare
from buckler.engine.estimates.study import Fallbacks, Schedule, Study
from buckler.engine.estimates.weights import Weights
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
# The race of habits, the trials and a look at their noise get these shares of the work, on top of
# it. Trials take theirs only where the result is close.
_RACE, _TRIALS, _SPREAD = 0.1, 0.6, 0.02
# Choosing attacks takes so many times the work. Past a few combatants the search skips more.
_WITH_ATTACKS, _WITH_MANY_TARGETS, _FEW_COMBATANTS = 3.0, 2.2, 5
# A study that starts from a like fight's gets one of these shares of the usual work.
_ADAPTING, _ADAPTING_ATTACKS = 1 / 6, 1 / 3
_ROOM_TO_LEARN = 0.5  # the share of a spare's store that must be free
_LEAST_RACE = 600_000  # work, as a race with less would pick at random

# What a study's doubt is made of. `_doubt` says how.
_LEAST_DOUBT, _LEAST_WITH_ATTACKS, _NOISE_ALLOWANCE = 0.007, 0.01, 2.6
_SPREAD_FIGHTS = 100  # enough to tell how noisy one fight is
_LOPSIDED = 0.05  # a chance nearer to 0 or 1 than this is taken to be as steep as this one
_ROUGH_DOUBT = 0.12
SEED = 0
"""Of every study of a whole fight, so that how it is played depends on the fight alone."""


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
        """To play by it, on one thread."""
        return Study(position, self.weights.copy(), self.fallbacks, take_spare(position))


def usual_work(position: Position) -> int:
    """What a study of this fight is given. Weighing attacks takes more than weighing defenses."""
    return int(_work_on_defenses(position) * _attack_factor(position))


def _work_on_defenses(position: Position) -> int:
    return int(limits.STUDY_WORK * max(1.0, len(position.combatants) / 10) ** 0.8)


def _attack_factor(position: Position) -> float:
    if not chooses_attacks(position):
        return 1.0
    return _WITH_ATTACKS if len(position.combatants) <= _FEW_COMBATANTS else _WITH_MANY_TARGETS


def unlike_sheets(position: Position) -> set[tuple[AnyFighter, str]]:
    return {(who.fighter, who.side) for who in position.combatants}


def learners(position: Position) -> list[int]:
    """The teams that have anybody who plays best."""
    return sorted({position.team_of(side) or 0 for side in trials.greedy_everywhere(position)})


def _check_size(position: Position) -> None:
    """Every attack is weighed against every enemy, and one fight's worth of those must fit."""
    kinds = unlike_sheets(position)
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
    return 1.0 if chooses_attacks(position) else _ROUGH_DOUBT


def learn_from(
    starts: Sequence[Position], like: Policy | None, effort: float, progress: Progress | None
) -> Policy:
    """One study, of fights that begin from each of these positions of one encounter in turn."""
    first, work = starts[0], int(usual_work(starts[0]) * effort)
    if not like:
        drop_spares()  # first, so that their stores aren't in memory beside the new one
        study = Study(first, Weights(SEED))
        return closing(study, train(study, starts, work, SEED, progress))
    work = int(work * (_ADAPTING_ATTACKS if chooses_attacks(first) else _ADAPTING))

    with suppress(Stopped):
        return _adapted(starts, like, work, progress, take_spare(first, _ROOM_TO_LEARN))
    return _adapted(starts, like, work, progress, None)


def _adapted(
    starts: Sequence[Position],
    like: Policy,
    work: int,
    progress: Progress | None,
    spare: Network | None,
) -> Policy:
    """A study that starts from a like fight's. It raises `Stopped` if it fills a spare's store.

    Running out of room changes what is learned, and that must not depend on what came before.
    """
    study = Study(starts[0], like.weights.copy(), spare=spare)

    def tell(done: int, whole: int | None) -> None:
        if spare and study.ran_out_of_room:
            raise Stopped
        if progress:
            progress(done, whole)

    found = train(study, starts, work, SEED, tell, anew=False, like=like.habits)
    return closing(study, replace(found, doubt=max(found.doubt, like.doubt)))


def closing(study: Study, found: Policy) -> Policy:
    """The policy with weights of its own, as those of the study go with its store."""
    found = replace(found, weights=found.weights.copy())
    study.close()
    return found


class Stopped(Exception):
    """Ends a study that is no longer wanted."""


def race(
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

    `habits` are the winners of the race, if that has been run. If it hasn't, `like` may give the
    winners in a similar fight, which shortens it.
    """
    began, fights, whole = study.work, study.fights, work * (1 + _RACE + _TRIALS / 3)
    if progress:
        study.progress = lambda done, _: progress(min(99, int(100 * (done - began) / whole)), 100)
    habits = race(study, starts, work, seed, like) if habits is None else habits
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
    scores = tried.played(kept, _SPREAD_FIGHTS, _SPREAD * work).scores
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


def steepness(scores: Floats) -> Floats:
    """How much each side's chance moves with the same change in play, beside an even chance."""
    chance = scores.mean(axis=0).clip(_LOPSIDED, 1 - _LOPSIDED)
    return np.asarray(np.sqrt(4 * chance * (1 - chance)))


def _doubt(position: Position, scores: Floats, fights: int) -> float:
    """`scores` are of fights with their luck taken out, and `fights` were learned from.

    What noise is left in those scores is the noise that learning had to average away. So studies
    differ by about its standard error, and a little more that no amount of fights removes.
    `python -m benchmarks trust` checks the allowances against studies from other seeds.
    """
    noise = float((scores.std(axis=0) / steepness(scores)).max())
    least = _LEAST_WITH_ATTACKS if chooses_attacks(position) else _LEAST_DOUBT
    # Where both sides learn, the result turns on which of them learned better.
    learning = min(2, len(learners(position)))
    return math.hypot(least, _NOISE_ALLOWANCE * learning * noise / math.sqrt(fights))
