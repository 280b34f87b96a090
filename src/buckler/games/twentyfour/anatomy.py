"""What wounds do to one kind of body, remembered once for everyone who has it."""

from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

from buckler.core.game import Steps
from buckler.core.memo import shared, shared_parts
from buckler.games.twentyfour import body, hit
from buckler.games.twentyfour.body import Fitness, Limb, Place, Tracks
from buckler.games.twentyfour.skills import Result

# Weak, so that the caches go with the last fighter that uses them.
_IN_USE: "WeakValueDictionary[Tracks, Anatomy]" = WeakValueDictionary()


class Anatomy:
    def __init__(self, marks: Tracks) -> None:
        self.fitness = shared(partial(body.fitness, marks))
        self.land = shared_parts(partial(_land, marks, self.fitness))

    @classmethod
    def of(cls, marks: Tracks) -> "Anatomy":
        return _IN_USE.get(marks) or _IN_USE.setdefault(marks, cls(marks))


def _land(
    marks: Tracks,
    fitness: Callable[[Tracks], Fitness],
    wounds: Tracks,
    number: int,
    defense: str,
    crit: Result,
    place: Place | None,
) -> tuple[Tracks, frozenset[Limb], Steps]:
    """The wounds after a hit lands, the limbs that still work, and the steps."""
    wounds, steps = hit.land(marks, wounds, number, defense, crit, place)
    return wounds, fitness(wounds).working, steps
