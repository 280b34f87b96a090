"""What the table asks about winning, and what it is told. `study.py` works the answers out."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from buckler.core.exchange import read_orders
from buckler.core.orders import Orders
from buckler.core.position import P, Position
from buckler.core.words import plain

_TIE = 1e-9


class Question(NamedTuple):
    """Q5 for the defender if one is named, else for the attacker. With neither, how sides stand."""

    attacker: str | None = None
    defender: str | None = None
    orders: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, attacker: str, defender: str | None, orders: Orders) -> "Question":
        return cls(attacker, defender, tuple(sorted(orders.written().items())))

    @classmethod
    def at(
        cls, now: Position, attacker: str, defender: str | None, given: Mapping[str, object] | None
    ) -> "Question":
        """From names and orders as typed. An attack that is declared keeps its own orders."""
        two = now.index(attacker), None if defender is None else now.index(defender)
        declared = now.pending.orders.written() if now.pending and now.pending[:2] == two else {}
        orders = read_orders(now.game, declared | read_orders(now.game, given or {}).written())
        return cls.of(now[attacker].name, defender and now[defender].name, orders)


STANDING = Question()


def as_studied(now: P) -> P:
    """Without an attack that waits, so that one study serves before and after it is declared.

    With places or several targets it stays, as it may be one that couldn't be declared afresh.
    """
    return now if now.places or now.queue else replace(now, pending=None)


class Standing(NamedTuple):
    scores: dict[str, float]
    error: float
    """How far off a score may be. 0 is exact."""
    assumes: str = ""
    """How each side is taken to play. A point that was stored doesn't say."""
    habit_kept: bool = False
    """Whether a full study ended in a plain habit, for a side whose tactic is `best`."""


class Way(NamedTuple):
    """One way to make a choice."""

    name: str
    """The defense, the target, the place, or the answer."""
    orders: dict[str, object]
    score: float
    do: str = "declare"
    """Or `step`, where its name is the place; `next`, to do nothing; `defend`; or `choose`."""

    def in_words(self) -> str:
        if self.do != "declare":
            words = {"step": f"step to {self.name}", "next": "stay, and end the turn"}
            return words.get(self.do, self.name)
        orders = {order: str(value) for order, value in self.orders.items() if value != "none"}
        maneuver, weapon = orders.pop("maneuver", None), orders.pop("weapon", None)
        text = f"{plain(maneuver)} against {self.name}" if maneuver else f"attack {self.name}"
        details = "".join(f", {plain(order)}: {plain(value)}" for order, value in orders.items())
        return text + (f" with {weapon}" if weapon else "") + details


class Advice(NamedTuple):
    side: str
    ways: tuple[Way, ...]
    """The best, and then the others by their scores."""
    error: float
    why: str
    """For a defender, what sets the best apart from the next."""
    json: dict[str, Any]
    listed: Mapping[str, tuple[Way, ...]] = {}
    """The way behind each entry of the lists in `json`, by the list's key."""

    @property
    def is_close(self) -> bool:
        """Whether the scores can't tell the best from the next."""
        return too_close(self.ways[0], self.ways[1], self.error)

    def without(self, names: Collection[str]) -> "Advice | None":
        ways = tuple(way for way in self.ways if way.name not in names or way.do == "step")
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
    study: bytes | None = None
    """What a full study of a fight's opening learned, for its review. It is a pickled `Policy`,
    which the server passes on without loading the engines.
    """


def too_close(best: Way, other: Way, error: float) -> bool:
    return best.score - other.score <= (error or _TIE)
