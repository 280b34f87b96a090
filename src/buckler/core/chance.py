"""Exact chances with integer weights.

A game says once how its dice are read. The same statement gives the weight of every result, the
result of given faces, and fair faces for a given result, so the three can't disagree.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, product
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from buckler import limits
from buckler.core.dice import Pool, show
from buckler.core.memo import recent
from buckler.core.words import counted, quote
from buckler.errors import BadInput, TooLarge

T = TypeVar("T")
R = TypeVar("R")
Faces = tuple[int, ...]
Weighted = tuple[list[T], list[int]]
"""Some values, and the running total of their weights."""


class Rolled(NamedTuple):
    """A roll as it fell."""

    label: str
    by: str
    dice: Pool
    faces: Faces
    reads: str

    def __str__(self) -> str:
        return f"{self.label} {show(self.dice)} [{' '.join(map(str, self.faces))}]: {self.reads}"


@dataclass(frozen=True)
class Roll(ABC, Generic[T]):
    """A handful of dice, read one die at a time into a tally."""

    label: str
    """What the roll is called on the page, such as `attack`."""
    by: Literal["attacker", "defender"]
    """Who rolls it."""
    dice: Pool
    """The number of faces on each die, the largest first. So 2d6 is `(6, 6)`."""

    @abstractmethod
    def blank(self) -> T:
        """The tally before any die."""

    @abstractmethod
    def add(self, tally: T, die: int, face: int) -> T:
        """The tally after a die with `die` faces shows `face`."""

    def tell(self, faces: Faces) -> str:
        """What the faces come to, in words."""
        return str(self.read(faces))

    def read(self, faces: Faces) -> T:
        tally = self.blank()
        for die, face in zip(self.dice, faces, strict=True):
            tally = self.add(tally, die, face)
        return tally

    def fell(self, faces: Sequence[int]) -> Rolled:
        """Check faces from real dice, given largest die first. A d10's 0 is its 10."""
        if len(faces) != len(self.dice):
            need = counted(len(self.dice), "face")
            raise BadInput(
                f"The {self.label} roll is {show(self.dice)}: give {need}, not {len(faces)}."
            )
        shown = []
        for die, face in zip(self.dice, faces, strict=True):
            shown.append(10 if die == 10 and face == 0 else face)
            if type(shown[-1]) is not int or not 1 <= shown[-1] <= die:
                raise BadInput(f"A d{die} can't show {quote(face)}, in the {self.label} roll.")
        return Rolled(self.label, self.by, self.dice, tuple(shown), self.tell(tuple(shown)))


@dataclass(frozen=True)
class Total(Roll[int]):
    """A `Roll` that is the plain sum of its dice, such as `Total("attack", "attacker", (6, 6))`."""

    def blank(self) -> int:
        return 0

    def add(self, tally: int, die: int, face: int) -> int:
        return tally + face


class Chance(Generic[R]):
    """What `judge` makes of independent rolls (or of other chances), one argument for each.

    Results must be hashable and sortable. Those that can't happen are left out.
    """

    def __init__(self, judge: Callable[..., R], *parts: "Roll[Any] | Chance[Any]") -> None:
        self._judge = judge
        self._parts = parts
        self.rolls: tuple[Roll[Any], ...] = tuple(
            roll for part in parts for roll in (part.rolls if isinstance(part, Chance) else [part])
        )
        weights: dict[Any, int] = defaultdict(int)
        for values, weight in self._ways():
            weights[judge(*values)] += weight
        self.results: tuple[R, ...] = tuple(sorted(weights))
        self.weights = tuple(weights[result] for result in self.results)
        self.total = sum(self.weights)

    def _ways(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        tables = [
            dict(part.items()) if isinstance(part, Chance) else _tallies(part)[-1]
            for part in self._parts
        ]
        if math.prod(map(len, tables)) > limits.COMBINATIONS:
            limit = f"the limit of {limits.COMBINATIONS:,} combinations of readings"
            raise TooLarge(f"These rolls pass {limit}. Use fewer or smaller dice.")
        weights = map(math.prod, product(*(table.values() for table in tables)))
        return zip(product(*tables), weights, strict=True)

    def items(self) -> Iterator[tuple[R, int]]:
        """Each result with its weight, out of `total`."""
        return zip(self.results, self.weights, strict=True)

    @cached_property
    def thresholds(self) -> tuple[float, ...]:
        """A draw from [0, 1) gives the first result whose threshold is above it."""
        return tuple(weight / self.total for weight in accumulate(self.weights))

    def read(self, faces: Sequence[Faces]) -> R:
        """The result of these faces: one tuple for each of `rolls`."""
        return self._read(iter(faces))

    def _read(self, faces: Iterator[Faces]) -> R:
        return self._judge(
            *(p._read(faces) if isinstance(p, Chance) else p.read(next(faces)) for p in self._parts)
        )

    @recent
    def _ways_to(self, result: R) -> Weighted[tuple[Any, ...]]:
        return _weighted([way for way in self._ways() if self._judge(*way[0]) == result])

    def faces_for(self, result: R, random: Random) -> list[Faces]:
        """Faces that give `result`, every such set being equally likely."""
        values = _draw(self._ways_to(result), random)
        faces: list[Faces] = []
        for part, value in zip(self._parts, values, strict=True):
            if isinstance(part, Chance):
                faces += part.faces_for(value, random)
            else:
                faces.append(_faces_for(part, value, random))
        return faces


@recent
def _tallies(roll: Roll[T]) -> list[dict[T, int]]:
    """The weight of each tally after no dice, one die, two dice and so on."""
    stages = [{roll.blank(): 1}]
    for die in roll.dice:
        weights: dict[T, int] = defaultdict(int)
        for tally, weight in stages[-1].items():
            for face in range(1, die + 1):
                weights[roll.add(tally, die, face)] += weight
        stages.append(dict(weights))
    return stages


def _faces_for(roll: Roll[T], tally: T, random: Random) -> Faces:
    faces = []
    for place in reversed(range(len(roll.dice))):
        tally, face = _draw(_last_faces(roll, place, tally), random)
        faces.append(face)
    return tuple(reversed(faces))


@lru_cache(maxsize=4_096)
def _last_faces(roll: Roll[T], place: int, tally: T) -> Weighted[tuple[T, int]]:
    """Each earlier tally, with the face of the die at `place` that turns it into this one."""
    die = roll.dice[place]
    return _weighted(
        [
            ((earlier, face), weight)
            for earlier, weight in _tallies(roll)[place].items()
            for face in range(1, die + 1)
            if roll.add(earlier, die, face) == tally
        ]
    )


def _weighted(ways: list[tuple[T, int]]) -> Weighted[T]:
    return [value for value, _ in ways], list(accumulate(weight for _, weight in ways))


def _draw(ways: Weighted[T], random: Random) -> T:
    values, bounds = ways
    # random() is the one method whose sequence Python promises to keep.
    return values[bisect_right(bounds, int(random.random() * 2**53) * bounds[-1] >> 53)]
