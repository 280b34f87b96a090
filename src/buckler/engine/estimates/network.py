"""The estimate's weights, and the features that a game gets from the fields of its states."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.estimates import learn_kernel, value_kernel
from buckler.engine.estimates.learn_kernel import WEIGHT_SIZE
from buckler.engine.estimates.value_kernel import FEW
from buckler.engine.kernels.cast import Cast
from buckler.engine.kernels.heap import allocate
from buckler.engine.kernels.pointers import flat
from buckler.engine.kernels.vectors import WIDTH
from buckler.engine.transitions.topics import Features, Owner

Terms = Sequence[tuple[Hashable, float]]
_MOST_WEIGHTS = 100_000
_EXACT_UP_TO = 6  # larger numbers lie between steps that grow by half
_LINEAR_UNITS = 4, 8  # in the hidden layer, and in a combatant's own
_LEAK = 0.1
_LINE = 16  # entries in a cache line
# Only the biases and the outputs start at random. Noise in a weight that is seldom used would stay.
_SPREAD, _OWN_SPREAD = 0.3, 0.5
_OWN_BIAS = "own bias"


class Weights:
    """They are kept by name, so that a like encounter can start from them."""

    def __init__(self, seed: int = 0) -> None:
        spare = np.zeros(_MOST_WEIGHTS * WEIGHT_SIZE + _LINE, np.float32)
        self.array = spare[-spare.ctypes.data // 4 % _LINE :][: _MOST_WEIGHTS * WEIGHT_SIZE]
        self.addresses: dict[Hashable, int] = {}
        self._random = np.random.default_rng(seed)

    def new(self, name: Hashable, spread: float) -> int:
        """A weight's address. Address 0 is always zeros, and stands in once there is no room."""
        address = (len(self.addresses) + 1) * WEIGHT_SIZE
        if address == len(self.array):
            return 0
        self.addresses[name] = address
        if spread:
            self.array[address : address + WIDTH] = self._random.uniform(-spread, spread, WIDTH)
        return address

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            type(self),
            (),
            (self.addresses, self.array[: (len(self.addresses) + 1) * WEIGHT_SIZE]),
        )

    def __setstate__(self, state: tuple[dict[Hashable, int], Any]) -> None:
        self.addresses = dict(state[0])
        self.array[: len(state[1])] = state[1]

    def copy(self) -> Self:
        twin = type(self)()
        twin.__setstate__(self.__reduce__()[2])
        return twin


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


def _kind(position: Position, who: Combatant) -> str:
    """One name for all of a side who have alike sheets. They share their weights."""
    alike = (o for o in position.combatants if o.side == who.side and o.fighter is who.fighter)
    return next(alike).sheet.name


class _Writer:
    """Writes features in one store's heap."""

    def __init__(self, cast: Cast, weights: Weights, learning: bool) -> None:
        heap, self._weights, self._learning = cast.store.heap, weights, learning
        self._heap, self._floats = flat(heap), flat(heap.view(np.float32))
        self._first_line = -heap.ctypes.data // 4
        self._kinds = [_kind(cast.position, who) for who in cast.position.combatants]

    def aligned(self, length: int) -> int:
        address = allocate(self._heap, length + _LINE)
        return address + int(self._first_line - address) % _LINE

    def feature(self, terms: Terms, random: Sequence[tuple[Hashable, float]] = ()) -> int:
        """`random` names more weights, each with the spread of its random start."""
        weights, entries = self._weights, []
        given = [(name, factor, 0.0) for name, factor in terms]
        for name, factor, spread in given + [(name, 1.0, spread) for name, spread in random]:
            address = weights.addresses.get(name) or (self._learning and weights.new(name, spread))
            if address and factor:
                entries.append((address, factor))
        feature, listed = (
            self.aligned(value_kernel.FEATURE_SIZE),
            self.aligned(1 + 2 * len(entries)),
        )
        self._heap[feature + value_kernel.TERMS], self._heap[listed] = listed, len(entries)
        for place, (address, factor) in enumerate(entries):
            self._heap[listed + 1 + 2 * place] = address
            self._floats[listed + 2 + 2 * place] = factor
        return feature

    def of_part(self, names: list[Hashable], usual: list[Any], place: int, part: Any) -> int:
        if part is None:
            return 0
        terms = list(_terms(part, usual[place], (place,)))
        terms += [((place, part), 1.0)] * isinstance(part, tuple)
        named = [((name, term), factor) for name in names for term, factor in terms]
        return self.feature(
            named, [((name, _OWN_BIAS), _OWN_SPREAD) for name in names if not place]
        )

    def of_threat(self, names: list[Hashable], spent: Hashable, coming: int) -> int:
        aimed, coming = divmod(coming, 1 << 2 * FEW)
        threats: list[Hashable] = [("aimed", aimed)] * bool(aimed)
        for when, enemies in enumerate(divmod(coming, 1 << FEW)):
            if len(self._kinds) <= FEW:
                threats += [(when, kind) for n, kind in enumerate(self._kinds) if enemies >> n & 1]
                enemies = enemies.bit_count()
            threats.append((when, enemies))
        crossed = [
            (name, what, threat) for name in names for what in ("any", spent) for threat in threats
        ]
        return self.feature([(name, 1.0) for name in crossed])


class Network(Cast):
    """A store with the estimate's entries. One that isn't `learning` leaves its weights alone."""

    def __init__(self, position: Position, weights: Weights, learning: bool) -> None:
        super().__init__(position)
        self.weights, sides = weights, position.sides
        self._writer = writer = _Writer(self, weights, learning)
        heap, write = self.store.heap, self.store.programs.write
        self.pairs = len(sides) if len(sides) > 2 else 1
        outputs = [
            writer.feature((), [((side, name), _SPREAD)])
            for side in sides[: self.pairs]
            for name in ("score", "margin")
        ]
        leaks = writer.aligned(2 * WIDTH)
        slopes = [
            1.0 if unit < linear else _LEAK for linear in _LINEAR_UNITS for unit in range(WIDTH)
        ]
        heap[leaks : leaks + 2 * WIDTH].view(np.float32)[:] = slopes
        step_size = -(-(learn_kernel.ERRORS + 2 * self.pairs + 2 * self.size) // _LINE) * _LINE
        header = {
            value_kernel.VERSION: 1,
            value_kernel.BIAS: writer.feature((), [("bias", _SPREAD)]),
            value_kernel.LEAKS: leaks,
            value_kernel.SIDES: len(sides),
            value_kernel.OUTPUTS: write(outputs),
            value_kernel.SUMMED: writer.aligned(self.size),
            value_kernel.SUMS: writer.aligned(self.size * WIDTH),
            value_kernel.COMING: writer.aligned(3 * self.size),
            value_kernel.THREAT: writer.aligned(3 * self.size),
            learn_kernel.OWED: writer.aligned(self.size * WIDTH),
            learn_kernel.STEPS: writer.aligned(step_size * (learn_kernel.MOST_STEPS + 1)),
            learn_kernel.STEP_SIZE: step_size,
            learn_kernel.TO_CHANGE: writer.aligned(1 + learn_kernel.MOST_CHANGES),
        }
        heap[list(header)] = list(header.values())

    def alike(self, who: Combatant) -> Hashable:
        return who.fighter, who.side

    def _names(self, who: Combatant) -> list[Hashable]:
        """Whose weights it adds up: its kind's and, where it has others beside it, its side's."""
        side = [other for other in self.position.combatants if other.side == who.side]
        mixed = any(other.fighter is not who.fighter for other in side)
        return [("kind", _kind(self.position, who)), *[("side", who.side)] * mixed]

    def features(self, who: Combatant) -> Features:
        fighter, state, names = who.fighter, self.examples[who.fighter], self._names(who)
        usual = [(fighter.health(state), False, 0), *Owner(fighter, state, None).parts(state)]
        writer = self._writer
        return Features(partial(writer.of_part, names, usual), partial(writer.of_threat, names))
