"""What the table asks about winning, and what it is told. `study.py` works the answers out."""

from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

from buckler.core.sheet import Orders


class Question(NamedTuple):
    """Q5 for the defender if one is named, else for the attacker. With neither, how sides stand."""

    attacker: str | None = None
    defender: str | None = None
    orders: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, attacker: str, defender: str | None, orders: Orders) -> "Question":
        return cls(attacker, defender, tuple(sorted(orders.written().items())))


STANDING = Question()


class Standing(NamedTuple):
    scores: dict[str, float]
    error: float
    """How far off a score may be. 0 is exact."""


class Way(NamedTuple):
    """One way to make a choice."""

    name: str
    """The defense, or the target."""
    orders: dict[str, object]
    score: float


class Advice(NamedTuple):
    side: str
    ways: tuple[Way, ...]
    """The best, and then the others by their scores."""
    error: float
    why: str
    """For a defender, what sets the best apart from the next."""
    json: dict[str, Any]

    def without(self, names: Collection[str]) -> "Advice | None":
        ways = tuple(way for way in self.ways if way.name not in names)
        return self._replace(ways=ways) if ways else None


class Ask(NamedTuple):
    """To the process that studies. A bare number takes that question back."""

    number: int
    key: Hashable
    """Questions with one key share what is learned."""
    scene: dict[str, Any]
    question: Question | None
    """None asks for best play's answer to the decision at hand."""


class Reply(NamedTuple):
    number: int
    found: Any
    final: bool
    """False where a sharper one is to come."""


def basis(error: float) -> str:
    return f"estimate, ±{max(1, round(100 * error))}" if error else "exact"
