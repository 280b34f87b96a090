"""Remembering answers for whole arrays of questions, so that Python works only on the new ones."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
_NEW = -1


def once(
    known: dict[int, int], keys: NDArray[Any], make: Callable[..., int], *columns: NDArray[Any]
) -> Numbers:
    """Each key's number, which is never negative. `make` gives a new key's, from its `columns`."""
    found = np.fromiter(map(known.get, keys.tolist(), repeat(_NEW)), np.int64, len(keys))
    new = (found == _NEW).nonzero()[0]
    if len(new):
        entries = zip(*(column[new].tolist() for column in columns), strict=True)
        found[new] = [
            known[key] if key in known else known.setdefault(key, make(*entry))
            for key, entry in zip(keys[new].tolist(), entries, strict=True)
        ]
    return found
