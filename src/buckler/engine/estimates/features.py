"""The features that a game gets from the fields of its states.

No game has code for this. Each word in a state gets a weight of its own (one-hot). Each number gets
one that grows with it, and shares those of the two nearest steps on a scale.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from buckler.engine.estimates import value_kernel as kernel
from buckler.engine.estimates.value_kernel import AIMED_BIT, BESIDE, FEW, NEARNESS_BIT
from buckler.engine.estimates.weights import Weights
from buckler.engine.kernels.tables import Table
from buckler.engine.transitions.topics import Features

Names = tuple[Hashable, ...]
"""Whose weights a combatant adds up: its kind's, and perhaps its side's."""
OWN_BIAS = "own bias"
_MOST_FEATURES = 1_000_000
_EXACT_UP_TO = 6  # larger numbers lie between steps that grow by half


def _terms(value: Any, usual: Any, path: tuple[int, ...]) -> Iterator[tuple[Hashable, float]]:
    """Each number and word in a part of a state. `usual` is such a part, to give their sizes."""
    if isinstance(value, tuple):
        alike = usual if isinstance(usual, tuple) and len(usual) == len(value) else value
        for place, entry in enumerate(value):
            yield from _terms(entry, alike[place], (*path, place))
    elif isinstance(value, frozenset):
        yield from (((path, entry), 1.0) for entry in sorted(value, key=repr))
    elif type(value) is int:
        yield path, value / max(3, abs(usual) if type(usual) is int else 0, abs(value) / 2)
        size = abs(value)
        step = size if size <= _EXACT_UP_TO else _EXACT_UP_TO + math.log(size / _EXACT_UP_TO, 1.5)
        below, beyond = divmod(math.copysign(step, value), 1)
        yield (path, below), 1 - beyond
        if beyond:
            yield (path, below + 1), beyond
    else:
        yield (path, value), 1.0


class Writer:
    """Writes the features of one store. `kinds` has each combatant's, in order."""

    def __init__(self, kinds: tuple[str, ...], weights: Weights) -> None:
        self.features, self.terms = Table(kernel.Feature, 1, _MOST_FEATURES), Table(kernel.Term)
        self.kinds, self.weights = kinds, weights

    def start_from(self, weights: Weights) -> None:
        """Keep every feature, but forget all that was summed or learned with the former weights."""
        self.weights.take(weights)
        for column in ("version", "has_gradient", "gradient"):
            self.features[column][:] = 0

    def feature(self, terms: Iterable[tuple[Hashable, float]]) -> int:
        """The number of a new feature: the sum of the named weights, each times its factor."""
        known, new = self.weights.numbers.get, self.weights.new
        entries = [
            (number, factor)
            for name, factor in terms
            if factor and (number := known(name) or new(name))
        ]
        first = self.terms.extend(entries)
        return self.features.append(first_term=first, end_of_terms=first + len(entries))

    def for_owner(self, names: Names, usual: tuple[Any, ...]) -> Features:
        """`usual` has an example of each part of its states."""
        return Features(partial(self._of_part, names, usual), partial(self._of_threat, names))

    def _of_part(self, names: Names, usual: tuple[Any, ...], place: int, part: Any) -> int:
        if part is None:
            return 0
        terms = list(_terms(part, usual[place], (place,)))
        terms += [((place, part), 1.0)] * isinstance(part, tuple)
        terms += [(OWN_BIAS, 1.0)] * (not place)
        return self.feature([((name, term), factor) for name in names for term, factor in terms])

    def _of_threat(self, names: Names, spent: Hashable, coming: int) -> int:
        nearness, coming = divmod(coming, 1 << NEARNESS_BIT)
        aimed, coming = divmod(coming, 1 << AIMED_BIT)
        threats: list[Hashable] = [("aimed", aimed)] * bool(aimed)
        for when, enemies in enumerate(divmod(coming, 1 << FEW)):
            if len(self.kinds) <= FEW:
                threats += [(when, kind) for n, kind in enumerate(self.kinds) if enemies >> n & 1]
                enemies = enemies.bit_count()
            threats.append((when, enemies))
        if nearness:
            # The same enemies are another kind of threat to one who is engaged.
            threats = [*((nearness >= BESIDE, threat) for threat in threats), ("near", nearness)]
        whats = "any", spent
        return self.feature(
            [((name, what, threat), 1.0) for name in names for what in whats for threat in threats]
        )
