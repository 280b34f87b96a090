"""A small fight's graph of positions, as a route for the simulator to walk."""

import numpy as np

from buckler.core.position import Position
from buckler.engine.exact import explore_kernel as nodes
from buckler.engine.exact.duel import too_large
from buckler.engine.exact.solve import turn_orders
from buckler.engine.exact.solve_graph import Graph
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast
from buckler.engine.kernels.compiled import compiled
from buckler.engine.sampling import simulate_kernel, walk_kernel
from buckler.engine.sampling.runs import Run
from buckler.engine.sampling.walk_kernel import FIGHT_ENDS, FOLLOWING, ROLL, ROUND_ENDS, VISITS
from buckler.engine.transitions import layout as at


class Route:
    """Raises `TooLarge` past `most` positions. Any number of threads may walk it."""

    def __init__(self, position: Position, most: int) -> None:
        everyone, orders = position.combatants, list(turn_orders(position))
        self.graph = graph = Graph(Cast(position), to_play=True, most=most)
        chooses = any(who.fighter.attacks_best or who.fighter.defends_best for who in everyone)
        # Each order has about as many positions as the first, so too many show early.
        roots = []
        for order in orders:
            roots += graph.add([graph.cast.fight(position, order)])
            if graph.count * len(orders) > 2 * most * len(roots):
                raise too_large(f"{most:,} states")
        if chooses:
            graph.solve(())
        self._write_stops()
        actors = sorted(orders[0])
        digits = [actors.index(who) if who in actors else -1 for who in range(len(everyone))]
        rolled = not position.round and position.rules.initiative == "rolled"
        self._roots = np.zeros(
            len(everyone) + 1 + (len(actors) ** len(actors) if rolled else 1), np.int32
        )
        self._roots[: len(everyone) + 1] = *digits, len(actors)
        for order, root in zip(orders, roots, strict=True):
            code = sum(digits[who] * len(actors) ** n for n, who in enumerate(reversed(order)))
            self._roots[len(everyone) + 1 + code * rolled] = self._addresses[root]
        self._visits: dict[Run, np.ndarray] = {}

    def _write_stops(self) -> None:
        graph, store = self.graph, self.graph.cast.store
        keys, links, moves = graph.keys, graph.links, graph.moves
        node = np.repeat(
            np.arange(graph.count), links[:, nodes.LAST_MOVE] - links[:, nodes.FIRST_MOVE]
        )
        taken = np.flatnonzero(moves[:, nodes.OPTION] == links[node, nodes.CHOICE])
        counts = np.bincount(node[taken], minlength=graph.count)
        starts = np.cumsum(counts) - counts
        self._addresses = starts + FOLLOWING * np.arange(graph.count)
        targets = keys[:, turns.TARGET]
        self._rolls = rolls = np.flatnonzero(
            (keys[:, turns.STRIKE] > 0) & (keys[:, turns.STAGE] <= 0)
        )
        cells = store.ask(
            at.NEW_CELL, keys[rolls, turns.STATES + targets[rolls]], keys[rolls, turns.STRIKE]
        )
        offers = store.heap[cells + at.OPTIONS + 2 * links[rolls, nodes.CHOICE]]
        maneuvers = store.heap[keys[rolls, turns.STRIKE] + at.IS_MANEUVER]
        self._columns = np.where(maneuvers, 0, 1 + store.heap[offers + at.DEFENSE])
        kinds = np.select(
            [targets == nodes.OVER, targets == nodes.NEW_ROUND], [FIGHT_ENDS, ROUND_ENDS], -counts
        )
        kinds[rolls] = offers
        self._stops = stops = np.zeros(len(taken) + FOLLOWING * graph.count, np.int32)
        stops[self._addresses + ROLL], stops[self._addresses + VISITS] = (
            kinds,
            np.arange(graph.count),
        )
        places = np.arange(len(taken)) + FOLLOWING * (node[taken] + 1)
        to = moves[taken, nodes.TO]
        stops[places] = np.where(to < nodes.ENDINGS, to + turns.NOBODY, self._addresses[to])

    def prepare(self, run: Run) -> None:
        """Before any thread walks."""
        run.start(self.graph.cast)
        self._visits[run] = np.zeros(self.graph.count, np.int64)

    def play(self, run: Run, first: int, last: int) -> None:
        heap, spare = self.graph.cast.store.heap, np.zeros(2 * self.graph.cast.size + 16, np.int32)
        arrays = heap, run.counts, self._stops, self._visits[run], self._roots, spare
        under_way = np.zeros(simulate_kernel.AT_ONCE * walk_kernel.FIGHT_SIZE, np.int64)
        compiled(walk_kernel.walk)(*arrays, under_way, first, last)

    def finish(self, run: Run) -> None:
        """Once all threads stop: count the defenses and the last states that were visited."""
        visits, keys, heap = self._visits.pop(run), self.graph.keys, self.graph.cast.store.heap
        places = keys[self._rolls, turns.TARGET], self._columns
        np.add.at(run.count(simulate_kernel.USED), places, visits[self._rolls])
        visits[self._rolls] = 0
        ends = np.flatnonzero(visits)
        compiled(walk_kernel.count_ends)(
            heap, run.counts, np.ascontiguousarray(keys[ends]), visits[ends]
        )
