"""Remembering answers for whole arrays of questions, so that Python works only on the new ones."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
UNKNOWN = -1


def grown(array: NDArray[Any], rows: int, fill: int = UNKNOWN) -> NDArray[Any]:
    """`array` with room for at least `rows` rows."""
    if rows <= len(array):
        return array
    larger = np.full((max(rows, 2 * len(array)), *array.shape[1:]), fill, array.dtype)
    larger[: len(array)] = array
    return larger


class Column:
    """As `once`, and far quicker, where the keys are numbered from 0."""

    def __init__(self) -> None:
        self._known: Numbers = np.empty(0, np.int64)

    def at(self, keys: NDArray[Any], make: Callable[[int], int]) -> Numbers:
        known = self._known = grown(self._known, int(keys.max(initial=0)) + 1)
        if new := list(dict.fromkeys(keys[known[keys] == UNKNOWN].tolist())):
            known[new] = [make(key) for key in new]
        return np.asarray(known[keys])


def once(
    known: dict[int, int], keys: NDArray[Any], make: Callable[..., int], *columns: NDArray[Any]
) -> Numbers:
    """Each key's number, which is never negative. `make` gives a new key's, from its `columns`."""
    found = np.fromiter(map(known.get, keys.tolist(), repeat(UNKNOWN)), np.int64, len(keys))
    new = (found == UNKNOWN).nonzero()[0]
    if len(new):
        entries = zip(*(column[new].tolist() for column in columns), strict=True)
        found[new] = [
            known[key] if key in known else known.setdefault(key, make(*entry))
            for key, entry in zip(keys[new].tolist(), entries, strict=True)
        ]
    return found
