"""The network of one encounter: its weights, applied to the states in a store.

Most of a short study's time goes on filling its store. So a network that is finished with is kept
as a *spare*, and that of a like encounter takes over its store. A store only remembers what the
rules answered, so this changes no result.
"""

from collections import deque
from collections.abc import Hashable
from threading import Lock

import numpy as np

from buckler import limits
from buckler.core import relations
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.estimates import value_kernel as kernel
from buckler.engine.estimates.features import OWN_BIAS, Names, Writer
from buckler.engine.estimates.learn_kernel import MOST_STEPS
from buckler.engine.estimates.move_kernel import choose_action
from buckler.engine.estimates.weights import Weights
from buckler.engine.kernels.compiled import address_of
from buckler.engine.kernels.tables import VECTOR_WIDTH, Doubles, Ints, Table
from buckler.engine.playing.cast import Cast, anyone_moves
from buckler.engine.transitions.store import widths
from buckler.engine.transitions.topics import Features, Owner

_LINEAR_UNITS = 4  # in the hidden layer
# Only the biases and the outputs start at random. Noise in a weight that is seldom used would stay.
_BIAS_SPREAD, _OWN_SPREAD, _OUTPUT_SPREAD = 0.35, 0.8, 0.2
_BIAS, _OUTPUTS = "bias", ("score", "margin")

_spares: deque["Network"] = deque(maxlen=2)
_lock = Lock()


def chooses_attacks(position: Position) -> bool:
    return any(who.fighter.attacks_best for who in position.combatants)


def _kinds(position: Position) -> tuple[str, ...]:
    """For each combatant, one name for all of its side with alike sheets. They share weights."""
    names: dict[Hashable, str] = {}
    return tuple(names.setdefault((w.side, w.fighter), w.sheet.name) for w in position.combatants)


def _names(position: Position) -> dict[Hashable, Names]:
    """By side and fighter: its kind's and, where there are other kinds beside it, its side's."""
    everyone = zip(position.combatants, _kinds(position), strict=True)
    kinds = {(who.side, who.fighter): kind for who, kind in everyone}
    sides = [side for side, _ in kinds]
    return {
        (side, fighter): (("kind", kind), *[("side", side)] * (sides.count(side) > 1))
        for (side, fighter), kind in kinds.items()
    }


def _shape(position: Position) -> Hashable:
    """Equal for the encounters that can use one store."""
    everyone, moves = position.combatants, anyone_moves(position)
    game = type(everyone[0].fighter), relations.among(everyone)
    return game, _kinds(position), moves, widths(everyone, moves)


class _FeaturedCast(Cast):
    """A cast whose states have features."""

    def __init__(self, position: Position, writer: Writer, former: "_FeaturedCast | None") -> None:
        super().__init__(position, with_features=True, store=former.store if former else None)
        self._writer, self._names = writer, _names(position)
        self._features: dict[Hashable, Features] = former._features if former else {}

    def alike(self, who: Combatant) -> Hashable:
        return who.side, who.fighter

    def features(self, who: Combatant) -> Features:
        fighter, state = who.fighter, self.examples[who.fighter]
        names = self._names[self.alike(who)]
        usual = (fighter.health(state), False, 0), *Owner(fighter, state, None).parts(state)
        usual += (0,) * (self.store.state_keys["parts"].shape[1] + 1 - len(usual))
        # A store knows a function by its identity, so equal ones must be the very same.
        return self._features.setdefault((names, usual), self._writer.for_owner(names, usual))


class Network(kernel.Net):
    def __init__(self, position: Position, weights: Weights, spare: "Network | None") -> None:
        """Given a spare, the weights' values are copied to the spare's own, which it goes by."""
        size, teams = len(position.combatants), position.teams
        # A team's weights go by its first side, and with two teams one pair of outputs will do.
        sides = [team[0] for team in (teams if len(teams) > 2 else teams[:1])]
        _start_at_random(weights, position, sides)
        writer = spare.writer if spare else Writer(_kinds(position), weights)
        if spare:
            writer.start_from(weights)
        outputs, slopes = Table(kernel.Output), Table(kernel.Slopes)
        for side in sides:
            outputs.append(**{name: writer.feature([((side, name), 1.0)]) for name in _OUTPUTS})
        slopes.append(hidden=np.where(np.arange(VECTOR_WIDTH) < _LINEAR_UNITS, 1.0, kernel.LEAK))
        super().__init__(
            team_count=len(teams),
            weights=writer.weights.table,
            version=1,
            features=writer.features,
            terms=writer.terms,
            bias=writer.feature([(_BIAS, 1.0)]),
            outputs=outputs,
            slopes=slopes,
            members=Table(kernel.Member, size),
            allies=Ints([0] * size),
            crowds=Ints([0] * (len(position.places) + 2) * (len(teams) + 1)),
            merits=Doubles([0.0] * size),
            steps=Table(
                kernel.Step, MOST_STEPS, errors=2 * len(outputs), states=size, threats=size
            ),
            features_with_gradients=Ints(),
        )
        self.writer: Writer = writer
        self.cast: _FeaturedCast = _FeaturedCast(position, writer, spare.cast if spare else None)
        self.store, self.trial = self.cast.store, self.cast.blank_fights(1)
        if chooses_attacks(position):
            self.chooser_address = address_of(choose_action)


def _start_at_random(weights: Weights, position: Position, sides: list[str]) -> None:
    for side in sides:
        for name in _OUTPUTS:
            weights.start_at_random((side, name), _OUTPUT_SPREAD)
    weights.start_at_random(_BIAS, _BIAS_SPREAD)
    for names in _names(position).values():
        for whose in names:
            weights.start_at_random((whose, OWN_BIAS), _OWN_SPREAD)


def keep_as_spare(network: Network) -> None:
    """For one that nothing will use again."""
    # Once the weights had no room, features were written without some of them.
    if not network.writer.weights.is_full:
        with _lock:
            _spares.append(network)


def take_spare(position: Position, room: float = 0.0) -> Network | None:
    """The latest that suits this encounter, and has that share of its store free.

    Any that don't are dropped, to free their memory.
    """
    shape, most = _shape(position), (1 - room) * limits.STUDY_BYTES
    with _lock:
        while _spares:
            spare = _spares.pop()
            if spare.cast.store.size <= most and _shape(spare.cast.position) == shape:
                return spare
    return None


def drop_spares() -> None:
    with _lock:
        _spares.clear()
