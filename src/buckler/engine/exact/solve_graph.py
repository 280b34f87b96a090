"""The graph of a fight's positions, and their exact values.

`explore_kernel.py` maps the graph and `value_kernel.py` values it, each in stages so that the work
can be stopped. A graph can be added to, and only what is new is valued then. A loop that is left so
seldom that iteration crawls is solved as a linear system, under the choices made so far.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.position import Position
from buckler.engine.exact import explore_kernel
from buckler.engine.exact import value_kernel as kernel
from buckler.engine.exact.duel import Duel, NotADuel, as_matrix, is_duel, too_large
from buckler.engine.exact.value_kernel import ENDINGS
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.index import Index
from buckler.engine.kernels.tables import Table, TableFull, resize
from buckler.engine.playing.cast import Cast, Start
from buckler.engine.playing.lineup import Fight
from buckler.errors import TooLarge

Floats = NDArray[np.float64]
_NODE_ENTRIES, _ENTRIES_A_NODE = 38_000_000, 11  # and one for each combatant, so crowds get fewer
_LARGEST_LOOP = 1_000
_ELIMINATIONS = 30
_MOVES_A_NODE = 20
_MARGIN_WEIGHT = 1e-4
_BUDGET = 200_000  # moves or nodes between one sign of life and the next


def keeps_order(position: Position) -> bool:
    """A graph has one turn order from each start to the end."""
    return position.rules.initiative != "each_round"


class Graph(explore_kernel.Map):
    """All that can follow the fights that it is given.

    One that is `to_play` can be walked with dice, and between choices that score alike to within
    `_MARGIN_WEIGHT` it takes the better margin.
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
        most = min(most or limits.SOLVE_STATES, _NODE_ENTRIES // (_ENTRIES_A_NODE + cast.size))
        self._most_nodes, self._most_moves = most, min(limits.SOLVE_MOVES, _MOVES_A_NODE * most)
        positions = Table(Fight, ENDINGS, max(most, ENDINGS), states=cast.size, struck=cast.marks)
        super().__init__(
            game=kernel.Game(most + ENDINGS, self._most_moves),
            positions=positions,
            index=Index(positions),
            expanded_count=ENDINGS,
            to_play=to_play,
            is_duel=not to_play and is_duel(cast.position),
            scratch=cast.blank_fights(2),
        )
        self.cast: Cast = cast
        self.heartbeat, self._valued = heartbeat, ENDINGS
        self._duel: Duel | None = None

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def states(self) -> int:
        """How many positions it has valued, a duel's merged pairs among them."""
        return self.count + (self._duel.count if self._duel else 0)

    def values_of(self, starts: Iterable[Start]) -> Floats:
        """`solve`, and give a row for each start with the fields of `value_kernel.Value`."""
        roots = self.solve(starts)
        return as_matrix(self.game.values)[roots]

    def add(self, starts: Iterable[Start]) -> list[int]:
        """Map all that follows some positions, and give their nodes."""
        explore, budget = compiled(explore_kernel.explore), 1_000
        self.starts = self.cast.fights(starts)
        try:
            roots = [explore(self, start, 0) for start in range(len(self.starts))]
            while self.expanded_count < self.count:
                explore(self, 0, budget)
                if self.cast.store.results_resolved > limits.SOLVE_OUTCOMES:
                    raise too_large(f"{limits.SOLVE_OUTCOMES:,} outcomes")
                budget = min(2 * budget, _BUDGET)
                self.heartbeat(self.count)
        except TableFull:
            if len(self.game.moves) >= self._most_moves:
                raise too_large(f"{self._most_moves:,} moves between states") from None
            raise too_large(f"{self._most_nodes:,} states") from None
        resize(self.game.nodes, self.count)
        return roots

    def solve(self, starts: Iterable[Start]) -> list[int]:
        """`add`, and value what is new."""
        roots, game = self.add(starts), self.game
        try:
            self._value_duel()
        except NotADuel:
            self.is_duel, self.expanded_count, self._valued = False, ENDINGS, ENDINGS
            self.add(())
        resize(game.values, self.count)
        compiled(kernel.find_loops)(game, kernel.Search(game), self._valued)
        start, tries, weight = 0, 0, _MARGIN_WEIGHT * self.to_play
        while start < len(game.members):
            stop = min(start + _BUDGET, len(game.members))
            reached = compiled(kernel.evaluate)(game, start, stop, weight, not tries)
            # Tries are counted for the loop that it has stopped at, if it has.
            start, tries = reached, (reached < stop) * (1 + tries * (reached == start))
            self.heartbeat(self.count)
            if tries > _ELIMINATIONS:
                raise too_large(f"{_ELIMINATIONS * kernel.SWEEPS:,} passes over one loop of states")
            if tries and game.loop_sizes[start] <= _LARGEST_LOOP:
                self._eliminate(game.members.array[start:][: game.loop_sizes[start]].tolist())
        self._valued = self.count
        return roots

    def _value_duel(self) -> None:
        nodes = self.game.nodes.array[self._valued :]
        ends = self._valued + np.flatnonzero(nodes["first_move"] == nodes["end_of_moves"])
        if len(ends):
            fights = self.positions.array[ends]
            if not (self._duel and self._duel.covers(fights)):
                self._duel = None  # first, as two may not fit in memory
                try:
                    self._duel = Duel(self.cast, fights, self.heartbeat)
                except TableFull:
                    raise too_large(f"{self.cast.store.state_count:,} states") from None
            resize(self.game.values, self.count)
            as_matrix(self.game.values)[ends] = self._duel.values(fights)

    def _eliminate(self, loop: list[int]) -> None:
        """Value a loop that is seldom left, outright, under the choices made so far."""
        place, values = (
            {node: index for index, node in enumerate(loop)},
            as_matrix(self.game.values),
        )
        nodes, inside = self.game.nodes.array[loop], np.zeros((len(loop), len(loop)))
        leaving, worth = np.zeros(len(loop)), np.zeros_like(values[loop])
        for index, node in enumerate(nodes):
            moves = self.game.moves.array[node["first_move"] : node["end_of_moves"]]
            for other, _, chance in moves[moves["option"] == node["choice"]].tolist():
                if other in place:
                    inside[index, place[other]] += chance
                else:
                    leaving[index] += chance
                    worth[index] += chance * values[other]
        endings = _absorbed(inside, leaving, worth[:, :ENDINGS])
        added = nodes["adds"] / kernel.WHOLE * endings.sum(axis=1)
        tallies = _absorbed(inside, leaving, worth[:, ENDINGS:] + added[:, None])
        values[loop] = np.hstack([endings, tallies])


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
