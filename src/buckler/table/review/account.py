"""What a page shows of a review, tied to the frames of a replay."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from buckler.engine.review import wording
from buckler.engine.review.result import Review, ReviewStep, Totals
from buckler.table.advice import chances
from buckler.table.advice.questions import Standing
from buckler.table.review.replay import Replay


class Remark(NamedTuple):
    text: str
    frame: int
    change: float | None = None
    """For a turning point, how far it moved the chance."""
    is_mistake: bool = False


class Part(NamedTuple):
    """One combatant's."""

    name: str
    side: str
    hue: int
    tally: Mapping[str, str]
    luck: float | None = None
    best: Remark | None = None
    costliest: Remark | None = None


class Odds(NamedTuple):
    side: str
    hue: int
    summary: str
    trust: str
    totals: Totals
    points: Sequence[chances.Point]
    """One for each frame that has been reviewed. Its `place` is that frame's number."""
    rounds: int


class Account(NamedTuple):
    odds: Odds | None
    moments: Sequence[Remark]
    parts: Sequence[Part]


def standings(review: Review, places: Sequence[int]) -> Iterator[Standing]:
    """How the sides stood after each of these places in the log, which are in order."""
    steps, scores = list(reversed(review.steps)), review.opening
    error = steps[-1].error if steps else review.error
    for place in places:
        while steps and steps[-1].place <= place:
            step = steps.pop()
            scores, error = step.scores, step.error
        yield Standing(dict(scores), error)


def odds(review: Review, replay: Replay, hue: int, complete: bool = True) -> Odds:
    """A review that isn't `complete` has its line drawn as far as it has come."""
    reached = review.steps[-1].place if review.steps else -1
    places = [frame.place for frame in replay.frames if complete or frame.place <= reached]
    pairs = zip(replay.rounds(), standings(review, places), strict=False)
    points = [chances.Point(rounds, standing, n) for n, (rounds, standing) in enumerate(pairs)]
    summary, trust = wording.summary(review), wording.trust(review)
    rounds = max(1, replay.frames[-1].round)
    return Odds(review.side, hue, summary, trust, review.totals, points, rounds)


def choice(step: ReviewStep | None, replay: Replay) -> Remark | None:
    if step is None:
        return None
    return Remark(wording.choice(step), replay.frame_of(step.place), None, step.is_mistake)


def whole(
    review: Review, replay: Replay, hues: Mapping[str, int], complete: bool = True
) -> Account:
    """For the game master."""
    moments = [
        Remark(wording.turning_point(step, review.side), replay.frame_of(step.place), step.change)
        for step in review.turning_points
    ]
    parts = [
        Part(
            who.name,
            who.side,
            hues[who.side],
            wording.tally(who.tally),
            who.luck if who.side in review.sides else None,
            choice(who.best, replay),
            choice(who.costliest, replay),
        )
        for who in review.combatants
    ]
    return Account(odds(review, replay, hues[review.side], complete), moments, parts)
