"""A small fight's graph of positions, with every choice made, for the simulator to walk.

The graph is mapped for every turn order, and solved if anybody plays best. Only the moves of the
options that are taken are then kept, as the Markov chain of `walk_kernel.py`.
"""

from collections.abc import Hashable, Iterable
from itertools import islice

import numpy as np

from buckler.core.fight_rules import NOBODY
from buckler.core.position import Position
from buckler.engine.exact.duel import as_matrix, too_large
from buckler.engine.exact.explore_kernel import NEW_ROUND, OVER
from buckler.engine.exact.solve import turn_orders
from buckler.engine.exact.solve_graph import Graph
from buckler.engine.exact.value_kernel import ENDINGS
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import Ints, Longs, Table
from buckler.engine.playing.cast import Cast
from buckler.engine.playing.lineup import ROLLING
from buckler.engine.sampling import walk_kernel as kernel
from buckler.engine.sampling.runs import Run
from buckler.engine.sampling.simulate_kernel import AT_ONCE
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Numbers

_POSITIONS_A_START = 10  # writing a start takes as long as mapping at least so many positions


def _states(position: Position) -> Hashable:
    return tuple(who.state for who in position.combatants)


class Route(kernel.Chain):
    """Raises `TooLarge` past `most` positions. Any number of threads may walk it.

    `starts` are more positions to set out from, which differ only in the combatants' states.
    """

    def __init__(self, position: Position, most: int, starts: Iterable[Position] = ()) -> None:
        everyone, orders = position.combatants, turn_orders(position)
        self.graph = graph = Graph(Cast(position), to_play=True, most=most)
        chooses = any(who.fighter.attacks_best or who.fighter.defends_best for who in everyone)
        # Each order has about as many positions as the first, so too many show early.
        roots = []
        for order in orders:
            roots += graph.add([(position, order)])
            if graph.count * len(orders) > 2 * most * len(roots):
                raise too_large(f"{most:,} states")
        self._roots, self._chances = roots, list(orders.values())
        others = list(islice(starts, most // (_POSITIONS_A_START * len(orders)) + 1))
        if len(others) * len(orders) * _POSITIONS_A_START > most:
            raise too_large(f"{most:,} states")
        roots = roots + graph.add((start, order) for start in others for order in orders)
        if chooses:
            graph.solve(())
        actors = sorted(next(iter(orders)))
        digits = [actors.index(who) if who in actors else -1 for who in range(len(everyone))]
        rolled = not position.round and position.rules.initiative == "rolled"
        width = len(actors) ** len(actors) if rolled else 1
        first_stops = np.zeros((1 + len(others), width), np.int32)
        for order, its_roots in zip(orders, np.reshape(roots, (-1, len(orders))).T, strict=True):
            number = sum(digits[who] * len(actors) ** n for n, who in enumerate(reversed(order)))
            first_stops[:, number * rolled] = its_roots
        self._starts = {_states(start): n * width for n, start in enumerate([position, *others])}
        super().__init__(
            positions=graph.positions,
            digits=Ints(digits),
            base=len(actors),
            first_stops=Ints(first_stops.ravel()),
        )
        self._write_stops()
        self._walkers: dict[Run, kernel.Walker] = {}

    @property
    def endless(self) -> float:
        """The chance that the fight never ends. It is known only where somebody plays best."""
        values = as_matrix(self.graph.game.values)[self._roots, :ENDINGS]
        return float(1 - values.sum(axis=1) @ self._chances)

    def _write_stops(self) -> None:
        graph, store, positions = self.graph, self.graph.cast.store, self.graph.positions
        nodes, moves = graph.game.nodes, graph.game.moves
        source = np.repeat(np.arange(graph.count), nodes["end_of_moves"] - nodes["first_move"])
        taken = np.flatnonzero(moves["option"] == nodes["choice"][source])
        counts, to = np.bincount(source[taken], minlength=graph.count), moves["to"][taken]
        targets, strikes = positions["target"], positions["strike"]
        kinds = np.select(
            [targets == OVER, targets == NEW_ROUND],
            [kernel.FIGHT_ENDS, kernel.ROUND_ENDS],
            kernel.FIGHT_ENDS - counts,
        )
        rolling = np.flatnonzero((strikes > 0) & (positions["stage"] <= 0))
        states = positions["states"][rolling, targets[rolling]]
        matchups = store.ask(records.MATCHUP, states, strikes[rolling])
        kinds[rolling] = store.rolls_of(matchups, nodes["choice"][rolling])
        stepping = positions["footwork"] == ROLLING
        kinds[stepping] = positions["stage"][stepping]
        starts, onward = np.cumsum(counts) - counts, np.arange(graph.count)
        onward[targets == NEW_ROUND] = to[starts[targets == NEW_ROUND]]
        self.stops = Table.of(kernel.Stop, kind=kinds, following=starts, onward=onward)
        self.following = Ints(np.where(to < ENDINGS, to + NOBODY, to))
        self._defending = rolling[store.strikes["is_maneuver"][strikes[rolling]] == 0]

    def prepare(self, run: Run) -> None:
        """Before any thread walks."""
        run.start(self.graph.cast)
        visits, everyone = np.zeros(len(self.stops), np.int64), [0] * self.graph.cast.size
        self._walkers[run] = kernel.Walker(
            lanes=Table(kernel.Lane, AT_ONCE),
            starts=Ints([0]),
            rolls_at=Longs(visits),
            ends_at=Longs(visits),
            totals=Ints(everyone),
            order=Ints(everyone),
        )

    def number_of(self, start: Position) -> int:
        """Of one of its starts."""
        return self._starts[_states(start)]

    def set_out_from(self, run: Run, numbers: Numbers) -> None:
        """Have a run's fights take turns among the starts with these numbers."""
        self._walkers[run].starts = Ints(numbers)

    def play(self, run: Run, first: int, last: int) -> None:
        compiled(kernel.walk)(self.graph.cast, run, self, self._walkers[run], first, last)

    def finish(self, run: Run) -> None:
        """Once all threads stop: count the defenses and the last states that were visited."""
        walker, cast, stops = self._walkers.pop(run), self.graph.cast, self._defending
        defenses = cast.store.rolls["defense"][self.stops["kind"][stops]]
        places = self.positions["target"][stops], defenses
        np.add.at(run.totals["defenses"], places, walker.rolls_at.array[stops])
        compiled(kernel.count_ends)(cast, run, self, walker)
