"""A review in sentences, for the terminal, the table and the recap alike."""

import math
from collections.abc import Iterable

from buckler.core.words import costs, counted, score
from buckler.engine.review.result import TRIFLE, Review, ReviewStep
from buckler.engine.review.tallies import Tally

CAUSES = {"dice": "Dice", "choices": "Choices", "game_master": "Game master"}
"""A label for each of a review's totals."""
LUCK = (
    "A combatant’s luck is what the dice did to its own side’s chance, in its rolls and in attacks "
    "on it."
)
NO_COST = "None of its choices cost anything."
_MOVERS = {"choice": "a choice", "dice": "a roll", "game_master": "a ruling"}


def points(change: float, signed: bool = False) -> str:
    """A difference of scores, in points of percent."""
    size = f"{abs(100 * change):.{0 if abs(change) >= 0.0995 else 1}f}".removesuffix(".0")
    sign = ("−" if change < 0 else "+") * (signed and size != "0")
    return f"{sign}{size} point{'s' * (size != '1')}"


def chance(value: float, error: float) -> str:
    """Only a fight that is over has an estimated score of 0 or 1."""
    value = round(value, 12)
    return score(value, 0 if value in (0, 1) else error)


def summary(review: Review) -> str:
    first = chance(review.start, review.error)
    if not review.steps:
        return f"Nothing has happened yet. The chance for {review.side} is {first}."
    last = chance(review.end, review.steps[-1].error)
    return f"The chance for {review.side} went from {first} to {last}."


def trust(review: Review) -> str:
    if review.exact:
        return "Every figure is exact. A draw counts as half a win."
    return (
        "With every choice weighed, this fight is too large to solve, so the figures are "
        "estimates. A chance or a cost may be "
        f"off by up to {counted(math.ceil(100 * review.error), 'point')}, and by less near 0 and "
        "100%. A gap within its error is not called a mistake. A draw counts as half a win."
    )


def moved(side: str, before: float, after: float, error: float) -> str:
    if abs(after - before) < TRIFLE:
        return f"barely moves the chance for {side}"
    verb = "lifts" if after > before else "drops"
    was, now = chance(before, error), chance(after, error)
    how_far = f"from {was} to {now}" if was != now else f"by {points(after - before)}"
    return f"{verb} the chance for {side} {how_far}"


def moments_title(changes: Iterable[float | None]) -> str:
    turned = any(abs(change or 0) >= TRIFLE for change in changes)
    return "The moments that turned it" if turned else "Moments to remember"


def turning_point(step: ReviewStep, side: str) -> str:
    after = step.scores.get(side, 0.0)
    effect = moved(side, after - step.change, after, step.error)
    return f"In round {step.round}, {step.text}: {_MOVERS[step.cause]} that {effect}."


def choice(step: ReviewStep) -> str:
    """The option that was taken, and how the best of the others compares."""
    assert step.choice, "the step is a choice"
    taken, other, lead = step.choice
    opening = f"In round {step.round}, {taken}"
    gap = points(lead) + f" (±{100 * step.error:.1f})" * bool(step.error)
    if step.is_mistake:
        return f"{opening}. The best option, {other}, was better by {gap}."
    if lead > step.error and points(lead) != points(0):
        return f"{opening}. The next best, {other}, was worse by {gap}."
    if not step.error:
        return f"{opening}. It was as good as {other}."
    if points(lead) == points(0):
        return f"{opening}. It was about as good as {other}."
    ahead = "better" if lead < 0 else "worse"
    return f"{opening}. Another option, {other}, seems {ahead} by {gap}: too close to call."


def tally(done: Tally) -> dict[str, str]:
    """By its label, each part that has anything in it."""
    told = {
        "Attacks": f"{done.attacks}, with {counted(done.hits, 'hit')}" * bool(done.attacks),
        "Dealt": costs(done.dealt),
        "Took": costs(done.took),
        "Broke": ", ".join(f"{bearer}’s {item}" for bearer, item in done.broke),
        "Put out": ", ".join(done.put_out),
    }
    return {label: text for label, text in told.items() if text}
