"""What a game gives the table."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.game import AnyAttack, Steps
from buckler.core.words import keyword


class Gauge(NamedTuple):
    label: str
    left: int
    full: int


class Part(NamedTuple):
    """One place on the body diagram."""

    place: str
    wounds: int
    mark: int
    word: str
    job: str
    """What a limb is committed to, or nothing."""


class Glance(NamedTuple):
    """How a combatant stands."""

    health: Gauge | None
    gauges: tuple[Gauge, ...]
    parts: tuple[Part, ...]
    tags: tuple[str, ...]
    looks: str
    """How hurt it seems to its enemies, without a number."""


class Kit(ABC):
    template: ClassVar[str]
    """The name of the file that holds its forms."""
    words: ClassVar[Mapping[str, Sequence[object]]]
    """What its forms offer to choose from."""
    greedy_aim: ClassVar[str]
    """F6: what greedy makes least."""
    keeps_weapon_in_hand: ClassVar[bool] = False
    """Whether the weapon that it last attacked with is the one that it defends with."""
    terrain: ClassVar[tuple[str, ...]] = ()
    """The fields of a sheet that stay behind when it goes on to another fight."""

    @abstractmethod
    def glance(self, who: Combatant) -> Glance: ...

    def combinations(self, attack: AnyAttack, defender: Combatant) -> int:
        """About how many readings its odds go through, in a game where that can be a great many."""
        return 0

    @abstractmethod
    def tracks(self, who: Combatant) -> dict[str, Gauge]:
        """Everything of its that can be used up, and how much more each can take."""

    @abstractmethod
    def damaged(self, fresh: Combatant, lost: Mapping[str, int]) -> dict[str, Any]:
        """The fields of a written state in which each of its `tracks` has lost this much."""

    @abstractmethod
    def why_out(self, who: Combatant) -> str: ...

    def renamed(self, old: Any, new: Any) -> Any:
        """A sheet's new weapon as the old one under another name, or None if it isn't that."""
        return new

    def fit(self, fresh: Combatant, state: dict[str, Any]) -> dict[str, Any]:
        """A written state, less what this sheet has no part for."""
        return state

    def patched(
        self, who: Combatant, state: dict[str, Any], changes: dict[str, Any]
    ) -> dict[str, Any]:
        """A written state with some of its values replaced."""
        return state | changes

    @abstractmethod
    def lasting(self, state: dict[str, Any]) -> dict[str, Any]:
        """The part of a written state that is carried into another fight."""

    @abstractmethod
    def harm(self, who: Combatant, amount: int, place: str | None) -> tuple[Combatant, Steps]:
        """Harm that nothing defends against. A negative amount heals."""


def wear(item: str) -> str:
    """The name of an item's track."""
    return f"integrity.{keyword(item)}"


def looks(left: int, full: int) -> str:
    return "unhurt" if left == full else "hurt" if 2 * left > full else "badly hurt"


def caught_out(who: Combatant) -> tuple[str, ...]:
    return tuple(word for word in ("unaware", "helpless") if getattr(who.state, word))
