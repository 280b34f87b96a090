"""The graph of a fight's positions, and their exact values."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.engine.exact import explore_kernel as nodes
from buckler.engine.exact import value_kernel as kernel
from buckler.engine.exact.explore_kernel import ENDINGS
from buckler.engine.exact.value_kernel import LENGTH, VALUE_SIZE
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.heap import HeapFull, new_heap
from buckler.errors import TooLarge

Floats = NDArray[np.float64]
_NODE_ENTRIES = 32_000_000  # a node has an entry for each combatant, so crowds get fewer
_LARGEST_LOOP = 1_000
_LEAPS = 30
_BUDGET = 200_000  # moves or nodes between one sign of life and the next


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"This fight is too large to solve exactly: it passes the limit of {limit}. "
        "Use `buckler stand` for one defender's best play, or `buckler simulate` for the fight."
    )


class Graph:
    """All that can follow one fight. Its node is the first after the endings."""

    def __init__(
        self, cast: Cast, fight: NDArray[np.int32], best: bool, heartbeat: Callable[[int], None]
    ) -> None:
        self._cast, self._heartbeat = cast, heartbeat
        length = turns.STATES + cast.size
        most = min(limits.SOLVE_STATES, _NODE_ENTRIES // (length + 1))
        # Arrays are made at their limit; the system gives them memory only as they are written.
        end = nodes.FIRST_NODE + 2 * ((most + ENDINGS + 2) * (length + 1) // 2)
        self._nodes = heap = new_heap(end, 20 * most + 4_096, nodes.NODES)
        self._links = np.zeros((most + ENDINGS, nodes.LINK_SIZE), np.int32)
        self._moves = np.empty((limits.SOLVE_MOVES, nodes.MOVE_SIZE), np.int32)
        heap[[nodes.NODE_COUNT, nodes.EXPANDED]] = ENDINGS + 1, ENDINGS
        heap[[nodes.MOST_NODES, nodes.MOST_MOVES]] = most, limits.SOLVE_MOVES
        heap[nodes.OPEN_DEFENSE] = best
        root = heap[nodes.FIRST_NODE + ENDINGS * (length + 1) :][:length]
        root[:], root[turns.TARGET] = fight[:length], nodes.DRAWN
        self._explore(np.stack([fight, fight]))

    @property
    def count(self) -> int:
        return int(self._nodes[nodes.NODE_COUNT])

    def _explore(self, fights: NDArray[np.int32]) -> None:
        heap, store, budget = self._nodes, self._cast.store, 1_000
        while heap[nodes.EXPANDED] < self.count:
            try:
                compiled(nodes.explore)(store.heap, heap, self._links, self._moves, fights, budget)
            except HeapFull:
                if heap[nodes.MOVE_COUNT] >= limits.SOLVE_MOVES:
                    raise too_large(f"{limits.SOLVE_MOVES:,} moves between states") from None
                raise too_large(f"{heap[nodes.MOST_NODES]:,} states") from None
            if store.outcomes > limits.SOLVE_OUTCOMES:
                raise too_large(f"{limits.SOLVE_OUTCOMES:,} outcomes")
            budget = min(2 * budget, _BUDGET)
            self._heartbeat(self.count)

    def value(self) -> Floats:
        """From the start: the chance of each ending, and the rounds that end before one."""
        count, graph = self.count, (self._links, self._moves)
        order = np.zeros((2, count), np.int32)
        compiled(kernel.find_loops)(*graph, np.zeros((5, count), np.int32), order)
        values = np.zeros((count, VALUE_SIZE))
        values[:ENDINGS, :ENDINGS] = np.eye(ENDINGS)
        room = np.empty((kernel.SUM_SIZE + 3) * int(self._nodes[nodes.MOVE_COUNT]))
        start, leaps = 0, 0
        while start < count - ENDINGS:
            stop = min(start + _BUDGET, count - ENDINGS)
            reached = compiled(kernel.evaluate)(*graph, order, values, room, start, stop, not leaps)
            start, leaps = reached, (reached < stop) * (1 + leaps * (reached == start))
            self._heartbeat(count)
            if leaps > _LEAPS:
                raise too_large(f"{_LEAPS * kernel.SWEEPS:,} passes over one loop of states")
            if leaps and order[1, start] <= _LARGEST_LOOP:
                self._leap(order[0, start:][: order[1, start]].tolist(), values)
        return np.array(values[ENDINGS])

    def _leap(self, loop: list[int], values: Floats) -> None:
        """Value a loop that is seldom left, outright, under the choices made so far."""
        place = {node: index for index, node in enumerate(loop)}
        inside = np.zeros((len(loop), len(loop)))
        leaving, worth = np.zeros(len(loop)), np.zeros((len(loop), VALUE_SIZE))
        for index, link in enumerate(self._links[loop]):
            moves = self._moves[link[nodes.FIRST_MOVE] : link[nodes.LAST_MOVE]]
            for move in moves[moves[:, nodes.OPTION] == link[nodes.CHOICE]]:
                other, chance = int(move[nodes.TO]), move.view(np.float64)[1]
                if other in place:
                    inside[index, place[other]] += chance
                else:
                    leaving[index] += chance
                    worth[index] += chance * values[other]
        endings = _absorbed(inside, leaving, worth[:, :ENDINGS])
        counted = self._links[loop, nodes.ENDS_ROUND] * endings.sum(axis=1)
        rounds = _absorbed(inside, leaving, worth[:, LENGTH:] + counted[:, None])
        values[loop] = np.hstack([endings, rounds])


def _absorbed(inside: Floats, leaving: Floats, worth: Floats) -> Floats:
    """Solve x = inside @ x + worth without subtracting, so that tiny chances keep their digits."""
    size = len(leaving)
    table = np.hstack([inside, leaving[:, None], worth])
    for node in range(size):
        onward = table[node, node + 1 : size + 1].sum()
        table[node, : node + 1] = 0
        if onward:
            table[node] /= onward
        else:  # it never leaves, and that is worth nothing
            table[node], table[node, size] = 0, 1
        table += np.outer(table[:, node], table[node])
        table[:, node] = 0
    return table[:, size + 1 :]
