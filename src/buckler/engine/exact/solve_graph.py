"""The graph of a fight's positions, and their exact values."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.position import Position
from buckler.engine.exact import explore_kernel as nodes
from buckler.engine.exact import value_kernel as kernel
from buckler.engine.exact.duel import Duel, NotADuel, is_duel, too_large
from buckler.engine.exact.explore_kernel import ENDINGS
from buckler.engine.exact.value_kernel import LENGTH, VALUE_SIZE
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast, Fight
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.heap import HeapFull, new_heap
from buckler.errors import TooLarge

Floats = NDArray[np.float64]
_NODE_ENTRIES = 32_000_000  # a node has an entry for each combatant, so crowds get fewer
_LARGEST_LOOP = 1_000
_LEAPS = 30
_MOVES_A_NODE = 20
_CARE = 1e-4
_BUDGET = 200_000  # moves or nodes between one sign of life and the next


def keeps_order(position: Position) -> bool:
    """A graph has one turn order from each start to the end."""
    return position.rules.initiative != "each_round"


class Graph:
    """All that can follow the fights that it is given.

    One that is `to_play` can be walked with dice, and between choices that score alike to within
    `_CARE` it takes the better margin.
    """

    def __init__(
        self,
        cast: Cast,
        heartbeat: Callable[[int], None] = lambda count: None,
        *,
        to_play: bool = False,
        most: int | None = None,
    ) -> None:
        if not keeps_order(cast.position):
            raise TooLarge(
                "A fight with `initiative: each_round` can't be solved exactly. "
                "Use `buckler simulate`, or `--rule initiative=rolled`."
            )
        self.cast, self.heartbeat = cast, heartbeat
        self._length = turns.STATES + cast.size
        most = min(most or limits.SOLVE_STATES, _NODE_ENTRIES // (self._length + 1))
        moves = min(limits.SOLVE_MOVES, _MOVES_A_NODE * most)
        # Arrays are made at their limit; the system gives them memory only as they are written.
        end = nodes.FIRST_NODE + 2 * ((most + ENDINGS + 2) * (self._length + 1) // 2)
        self._nodes = heap = new_heap(end, 20 * most + 4_096, nodes.NODES)
        self._links = np.zeros((most + ENDINGS, nodes.LINK_SIZE), np.int32)
        self._moves = np.empty((moves, nodes.MOVE_SIZE), np.int32)
        self.values = np.zeros((most + ENDINGS, VALUE_SIZE))
        self.values[:ENDINGS, :ENDINGS], self._valued = np.eye(ENDINGS), ENDINGS
        heap[[nodes.NODE_COUNT, nodes.EXPANDED]] = ENDINGS
        heap[[nodes.MOST_NODES, nodes.MOST_MOVES, nodes.TO_PLAY]] = most, moves, to_play
        heap[nodes.A_DUEL] = not to_play and is_duel(cast.position)
        self._duel: Duel | None = None

    @property
    def count(self) -> int:
        return int(self._nodes[nodes.NODE_COUNT])

    @property
    def states(self) -> int:
        """How many positions it has valued, a duel's merged pairs among them."""
        return self.count + (self._duel.count if self._duel else 0)

    @property
    def keys(self) -> NDArray[np.int32]:
        listed = self._nodes[nodes.FIRST_NODE :][: self.count * (self._length + 1)]
        return listed.reshape(self.count, -1)[:, :-1]

    @property
    def links(self) -> NDArray[np.int32]:
        return self._links[: self.count]

    @property
    def moves(self) -> NDArray[np.int32]:
        return self._moves[: self._nodes[nodes.MOVE_COUNT]]

    def add(self, fights: Iterable[Fight]) -> list[int]:
        """Map all that follows some fights, and give their nodes."""
        heap, store, budget = self._nodes, self.cast.store, 1_000
        explore = partial(compiled(nodes.explore), store.heap, heap, self._links, self._moves)
        scratch = np.zeros((2, turns.STATES + 3 * self.cast.size), np.int32)
        try:
            roots = [explore(np.stack([fight, fight]), 0) for fight in fights]
            while heap[nodes.EXPANDED] < self.count:
                explore(scratch, budget)
                if store.outcomes > limits.SOLVE_OUTCOMES:
                    raise too_large(f"{limits.SOLVE_OUTCOMES:,} outcomes")
                budget = min(2 * budget, _BUDGET)
                self.heartbeat(self.count)
        except HeapFull:
            if heap[nodes.MOVE_COUNT] >= heap[nodes.MOST_MOVES]:
                raise too_large(f"{heap[nodes.MOST_MOVES]:,} moves between states") from None
            raise too_large(f"{heap[nodes.MOST_NODES]:,} states") from None
        return roots

    def solve(self, fights: Sequence[Fight]) -> list[int]:
        """`add`, and value what is new."""
        roots = self.add(fights)
        try:
            self._value_duel()
        except NotADuel:
            self._nodes[[nodes.A_DUEL, nodes.EXPANDED]], self._valued = (False, ENDINGS), ENDINGS
            self.add(())
        first, count, graph = self._valued, self.count, (self._links, self._moves)
        order = np.zeros((2, count - first), np.int32)
        compiled(kernel.find_loops)(*graph, np.zeros((5, count), np.int32), order, first)
        room = np.empty((kernel.SUM_SIZE + 3) * len(self.moves))
        evaluate = partial(compiled(kernel.evaluate), *graph, order, self.values, room)
        start, leaps, care = 0, 0, _CARE * self._nodes[nodes.TO_PLAY]
        while start < count - first:
            stop = min(start + _BUDGET, count - first)
            reached = evaluate(start, stop, care, not leaps)
            start, leaps = reached, (reached < stop) * (1 + leaps * (reached == start))
            self.heartbeat(count)
            if leaps > _LEAPS:
                raise too_large(f"{_LEAPS * kernel.SWEEPS:,} passes over one loop of states")
            if leaps and order[1, start] <= _LARGEST_LOOP:
                self._leap(order[0, start:][: order[1, start]].tolist(), self.values)
        self._valued = count
        return roots

    def _value_duel(self) -> None:
        links = self.links[self._valued :]
        ends = self._valued + np.flatnonzero(
            links[:, nodes.FIRST_MOVE] == links[:, nodes.LAST_MOVE]
        )
        if len(ends):
            fights = self.keys[ends]
            if not (self._duel and self._duel.covers(fights)):
                self._duel = None  # first, as two may not fit in memory
                try:
                    self._duel = Duel(self.cast, fights, self.heartbeat)
                except HeapFull:
                    raise too_large(f"{self.cast.store.state_count:,} states") from None
            self.values[ends] = self._duel.values(fights)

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
        counted = self._links[loop, nodes.ADDS] / nodes.WHOLE * endings.sum(axis=1)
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
