"""A review, as a value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from buckler.core.words import choose
from buckler.engine.phrases import Phrase
from buckler.engine.review.moves import Cause
from buckler.engine.review.tallies import Tally

TURNING_POINTS = 3
TRIFLE = 0.001  # of score. Best play itself gives up a little less, to spare its side harm


class Choice(NamedTuple):
    """The option that was taken, beside the best of the others."""

    taken: Phrase
    other: Phrase | None = None
    lead: float = 0.0
    """The chooser's score after the one, less that after the other."""


@dataclass(frozen=True)
class ReviewStep:
    """One choice, roll or edit."""

    cause: Cause
    """What moved the score: a `choice`, the `dice` or the `game_master`."""
    what: str
    """Such as `attack`, `defense`, `step`, `initiative` or `edit`."""
    text: str
    """What happened, in words."""
    round: int
    """The round that it was in."""
    scores: Mapping[str, float]
    """Each side's, after it."""
    change: float
    """How far it moved the score of the side under review."""
    error: float
    """How far off its scores and its cost may be. 0 is exact."""
    who: str | None = None
    """Who chose, or whose roll it was."""
    choice: Choice | None = None
    """For a choice: the option `taken`, the best `other` one, and the `lead` of the first over
    that.
    """
    place: int = 0
    """At the table, the `place` in the log of the action that it is part of."""
    puts_out: bool = False
    """Whether it is a roll that puts somebody out of the fight."""

    @property
    def cost(self) -> float:
        """How much more the chooser would have scored by the best option."""
        return max(0.0, -self.choice.lead) if self.choice else 0.0

    @property
    def is_mistake(self) -> bool:
        """Whether its cost is more than the error can explain."""
        return self.cost > self.error + TRIFLE

    def as_json(self, side: str) -> dict[str, Any]:
        found: dict[str, Any] = {
            "cause": self.cause,
            "change": self.change,
            "score": self.scores.get(side, 0.0),
            "error": self.error,
            "round": self.round,
            "place": self.place,
            "what": self.what,
            "text": self.text,
        }
        if self.choice:
            better = str(self.choice.other) if self.is_mistake else None
            found |= {"who": self.who, "cost": self.cost, "taken": str(self.choice.taken)}
            found |= {"mistake": self.is_mistake, "better": better}
        return found


class Totals(NamedTuple):
    """The changes by cause. Together they are the last score less the first."""

    choices: float
    dice: float
    game_master: float


@dataclass(frozen=True)
class CombatantReview:
    """One combatant's part. Its luck and its choices are valued for its own team."""

    name: str
    """Its name."""
    side: str
    """Its side."""
    tally: Tally
    """Its `attacks` and `hits`, what it `dealt`, `took` and `broke`, and whom it `put_out`."""
    luck: float
    """What the dice did to its team's score in its own rolls, and in attacks on it."""
    best: ReviewStep | None
    """Of its choices that cost nothing, the one that led the next option by most."""
    costliest: ReviewStep | None
    """None where no choice cost anything. One that is within its error is no mistake."""


@dataclass(frozen=True)
class Review:
    """A played fight, for the team of one `side`."""

    side: str
    """The side whose chance it follows."""
    sides: tuple[str, ...]
    """All that it can be given for."""
    opening: Mapping[str, float]
    """Each side's score before the first step."""
    steps: tuple[ReviewStep, ...]
    """Every choice, roll and edit, in order."""
    combatants: tuple[CombatantReview, ...]
    """What each combatant did."""
    error: float
    """How far off a score may be, at most. 0 is exact."""
    assumes: str
    """How each side is taken to play on, in a sentence."""

    @property
    def exact(self) -> bool:
        """Whether the fight was solved."""
        return not self.error

    @property
    def start(self) -> float:
        """The side's score before the first step."""
        return self.opening.get(self.side, 0.0)

    @property
    def end(self) -> float:
        """Its score after the last."""
        return self.steps[-1].scores.get(self.side, 0.0) if self.steps else self.start

    @cached_property
    def totals(self) -> Totals:
        """How far the score was moved in all by `dice`, by `choices` and by the `game_master`."""
        causes = "choice", "dice", "game_master"
        return Totals(*(sum((s.change for s in self.steps if s.cause == c), 0.0) for c in causes))

    @cached_property
    def turning_points(self) -> list[ReviewStep]:
        """The three steps that moved the score furthest, in the order that they came.

        Where it hardly moved, as in an easy fight, they are the rolls that put somebody out.
        """

        def weight(number: int) -> tuple[float, bool, float]:
            size = abs(self.steps[number].change)
            return size if size >= TRIFLE else 0.0, self.steps[number].puts_out, size

        told = (n for n, step in enumerate(self.steps) if step.puts_out or abs(step.change) > 1e-9)
        ranked = sorted(told, key=weight, reverse=True)
        return [self.steps[n] for n in sorted(ranked[:TURNING_POINTS])]

    def for_side(self, side: str) -> Self:
        """The same fight, as another side saw it."""
        side, steps = choose(side, self.sides, "side"), []
        score = self.opening.get(side, 0.0)
        for step in self.steps:
            steps.append(replace(step, change=step.scores.get(side, 0.0) - score))
            score = step.scores.get(side, 0.0)
        twins = {id(old): new for old, new in zip(self.steps, steps, strict=True)}
        combatants = (
            replace(who, best=twins.get(id(who.best)), costliest=twins.get(id(who.costliest)))
            for who in self.combatants
        )
        return replace(self, side=side, steps=tuple(steps), combatants=tuple(combatants))

    def as_json(self) -> dict[str, Any]:
        """A turning point, and a combatant's best and costliest choice, are numbers of `steps`."""
        numbers = {id(step): n for n, step in enumerate(self.steps)}
        return {
            "side": self.side,
            "exact": self.exact,
            "error": self.error,
            "start": self.start,
            "end": self.end,
            "totals": self.totals._asdict(),
            "steps": [step.as_json(self.side) for step in self.steps],
            "turning_points": [numbers[id(step)] for step in self.turning_points],
            "combatants": [
                {
                    "name": who.name,
                    "side": who.side,
                    **vars(who.tally),
                    "luck": who.luck,
                    "best": numbers.get(id(who.best)),
                    "costliest": numbers.get(id(who.costliest)),
                }
                for who in self.combatants
            ],
            "assumes": self.assumes,
        }


def best_and_costliest(steps: Iterable[ReviewStep]) -> tuple[ReviewStep | None, ReviewStep | None]:
    """Of one combatant's steps. A mistake comes before a larger gap that may be only error."""
    real = [(step.choice.lead, step) for step in steps if step.choice and step.choice.other]
    sound = [pair for pair in real if pair[0] >= -TRIFLE]
    costly = [step for _, step in real if step.cost > TRIFLE]
    return (
        max(sound, key=lambda pair: pair[0])[1] if sound else None,
        max(costly, key=lambda step: (step.is_mistake, step.cost), default=None),
    )
