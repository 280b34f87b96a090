"""The network's weights, and the features that a game gets from the fields of its states.

No game has code for this. Each word in a state gets a weight of its own (one-hot). Each number gets
one that grows with it, and shares those of the two nearest steps on a scale. Weights are made when
they are first met, and are known by name, so that a like encounter can start from them.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.estimates import value_kernel as kernel
from buckler.engine.estimates.learn_kernel import MOST_STEPS
from buckler.engine.estimates.move_kernel import choose_action
from buckler.engine.estimates.value_kernel import AIMED_BIT, BESIDE, FEW, LEAK, NEARNESS_BIT
from buckler.engine.kernels.compiled import address_of
from buckler.engine.kernels.tables import VECTOR_WIDTH, Doubles, Ints, Table, add
from buckler.engine.playing.cast import Cast
from buckler.engine.transitions.topics import Features, Owner

Terms = Sequence[tuple[Hashable, float]]
_MOST_WEIGHTS, _MOST_FEATURES = 100_000, 1_000_000
_EXACT_UP_TO = 6  # larger numbers lie between steps that grow by half
_LINEAR_UNITS = 4  # in the hidden layer
# Only the biases and the outputs start at random. Noise in a weight that is seldom used would stay.
_BIAS_SPREAD, _OWN_SPREAD, _OUTPUT_SPREAD = 0.35, 0.8, 0.2
_OWN_BIAS = "own bias"


class Weights:
    def __init__(self, seed: int = 0) -> None:
        self.table = Table(kernel.Weight, 1)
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

    def take(self, other: "Weights") -> None:
        """Have the other's values. Each name keeps its row here, as features refer to those."""
        missing = [name for name in other.numbers if name not in self.numbers]
        self.numbers.update(zip(missing, count(add(self.table, len(missing)))))
        rows = [self.numbers[name] for name in other.numbers]
        self.table["value"][:] = 0
        self.table["value"][rows] = other.table["value"][list(other.numbers.values())]

    def new(self, name: Hashable, spread: float) -> int:
        """A weight's row, or 0 once there is no room."""
        if self.is_full:
            return 0
        number = self.numbers[name] = add(self.table, 1)
        if spread:
            self.table[number].value = self._random.uniform(-spread, spread, VECTOR_WIDTH)
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), (self.numbers, self.table.array)

    def __setstate__(self, state: tuple[dict[Hashable, int], Any]) -> None:
        self.numbers, self.table = dict(state[0]), Table(kernel.Weight)
        self.table.extend(state[1])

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
    """Writes features for one store."""

    def __init__(self, position: Position, weights: Weights, learning: bool) -> None:
        self.features, self.terms = Table(kernel.Feature, 1, _MOST_FEATURES), Table(kernel.Term)
        self._weights, self.learning = weights, learning
        self._kinds = [_kind(position, who) for who in position.combatants]

    def feature(self, terms: Terms, random: Sequence[tuple[Hashable, float]] = ()) -> int:
        """`random` names more weights, each with the spread of its random start."""
        weights, entries = self._weights, []
        given = [(name, factor, 0.0) for name, factor in terms]
        for name, factor, spread in given + [(name, 1.0, spread) for name, spread in random]:
            number = weights.numbers.get(name) or (self.learning and weights.new(name, spread))
            if number and factor:
                entries.append((number, factor))
        first = self.terms.extend(entries)
        return self.features.append(first_term=first, end_of_terms=first + len(entries))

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
        nearness, coming = divmod(coming, 1 << NEARNESS_BIT)
        aimed, coming = divmod(coming, 1 << AIMED_BIT)
        threats: list[Hashable] = [("aimed", aimed)] * bool(aimed)
        for when, enemies in enumerate(divmod(coming, 1 << FEW)):
            if len(self._kinds) <= FEW:
                threats += [(when, kind) for n, kind in enumerate(self._kinds) if enemies >> n & 1]
                enemies = enemies.bit_count()
            threats.append((when, enemies))
        if nearness:
            # The same enemies are another kind of threat to one who is engaged.
            threats = [*((nearness >= BESIDE, threat) for threat in threats), ("near", nearness)]
        crossed = [
            (name, what, threat) for name in names for what in ("any", spent) for threat in threats
        ]
        return self.feature([(name, 1.0) for name in crossed])


class _FeaturedCast(Cast):
    """A cast whose states have features."""

    def __init__(self, position: Position, writer: _Writer) -> None:
        super().__init__(position, with_features=True)
        self._writer = writer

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
        usual += [0] * (self.store.state_keys["parts"].shape[1] + 1 - len(usual))
        writer = self._writer
        return Features(partial(writer.of_part, names, usual), partial(writer.of_threat, names))


class Network(kernel.Net):
    """The weights, applied to one store. One that isn't `learning` leaves them alone."""

    def __init__(self, position: Position, weights: Weights, learning: bool) -> None:
        writer, size = _Writer(position, weights, learning), len(position.combatants)
        sides = [team[0] for team in position.teams]  # a team's weights go by its first side
        outputs, slopes = Table(kernel.Output), Table(kernel.Slopes)
        for side in sides if len(sides) > 2 else sides[:1]:
            names = ("score", "margin")
            outputs.append(
                **{name: writer.feature((), [((side, name), _OUTPUT_SPREAD)]) for name in names}
            )
        slopes.append(hidden=np.where(np.arange(VECTOR_WIDTH) < _LINEAR_UNITS, 1.0, LEAK))
        super().__init__(
            team_count=len(sides),
            weights=weights.table,
            version=1,
            features=writer.features,
            terms=writer.terms,
            bias=writer.feature((), [("bias", _BIAS_SPREAD)]),
            outputs=outputs,
            slopes=slopes,
            members=Table(kernel.Member, size),
            allies=Ints([0] * size),
            crowds=Ints([0] * (len(position.places) + 2) * (len(sides) + 1)),
            merits=Doubles([0.0] * size),
            steps=Table(
                kernel.Step, MOST_STEPS, errors=2 * len(outputs), states=size, threats=size
            ),
            features_with_gradients=Ints(),
        )
        self.writer = writer
        self.cast: Cast = _FeaturedCast(position, writer)
        self.store, self.trial = self.cast.store, self.cast.blank_fights(1)
        if any(who.fighter.attacks_best for who in position.combatants):
            self.chooser_address = address_of(choose_action)
