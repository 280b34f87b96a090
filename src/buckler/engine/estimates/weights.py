"""The network's weights.

Each is made when it is first met, and is known by a name, so that a like encounter can start from
them. One that hasn't been made counts as zero.
"""

from collections.abc import Hashable
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from buckler.engine.estimates.value_kernel import Weight
from buckler.engine.kernels.tables import VECTOR_WIDTH, Table, add

_MOST_WEIGHTS = 100_000


class Weights:
    def __init__(self, seed: int = 0) -> None:
        self.table = Table(Weight, 1)
        self.numbers: dict[Hashable, int] = {}
        """Each one's row, by its name."""
        self._random = np.random.default_rng(seed)

    @property
    def array(self) -> NDArray[np.float32]:
        """A copy of all that learning goes on from."""
        return np.stack([self.table["value"], self.table["mean_square"]])

    @property
    def is_full(self) -> bool:
        return len(self.table) >= _MOST_WEIGHTS

    def new(self, name: Hashable) -> int:
        """A weight's row, or 0 once there is no room."""
        return 0 if self.is_full else self.numbers.setdefault(name, add(self.table, 1))

    def start_at_random(self, name: Hashable, spread: float) -> None:
        """Make a weight that isn't zero, unless it has been made already."""
        if name not in self.numbers and (number := self.new(name)):
            self.table[number].value = self._random.uniform(-spread, spread, VECTOR_WIDTH)

    def take(self, other: "Weights") -> None:
        """Have the other's values. Each name keeps its row here, as features refer to those."""
        missing = [name for name in other.numbers if name not in self.numbers]
        self.numbers.update(zip(missing, count(add(self.table, len(missing)))))
        rows = [self.numbers[name] for name in other.numbers]
        self.table.array[:] = 0
        self.table.array[rows] = other.table.array[list(other.numbers.values())]

    def copy(self) -> Self:
        """It leaves out those that are still as they would be made."""
        used = np.asarray(self.array.any(axis=(0, 2)))
        names = [name for name, number in self.numbers.items() if used[number]]
        used[0], twin = True, type(self)()
        twin.__setstate__((names, self.table.array[used]))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), (list(self.numbers), self.table.array)

    def __setstate__(self, state: tuple[list[Hashable], Any]) -> None:
        self.numbers, self.table = dict(zip(state[0], count(1))), Table(Weight)
        self.table.extend(state[1])
