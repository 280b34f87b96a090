"""The graph of one turn order's positions, and its exact value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.engine import solve_kernel as kernel
from buckler.engine.compiled import compiled
from buckler.engine.moves import Floats
from buckler.engine.solve_kernel import ASKED, CHOICE, ENDINGS, FIRST_OPTION, LENGTH, NODES, ROOT
from buckler.engine.tables import Tables
from buckler.errors import TooLarge

_NODE_ENTRIES = 24_000_000  # a position has an entry for each combatant, so crowds get fewer
_LARGEST_LOOP = 1_000
_LEAPS = 30


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"This fight is too large to solve exactly: it passes the limit of {limit}. "
        "Use `buckler stand` for one defender's best play, or `buckler simulate` for the fight."
    )


class Positions:
    def __init__(
        self, tables: Tables, order: Sequence[int], heartbeat: Callable[[int], None]
    ) -> None:
        self._tables, self._heartbeat = tables, heartbeat
        # Arrays are made at their limit; the system gives them memory only as they are written.
        self._option_moves = np.empty(limits.SOLVE_MOVES + 1, np.int32)
        self._move_to = np.empty(limits.SOLVE_MOVES, np.int32)
        self._move_chance = np.empty(limits.SOLVE_MOVES, np.float64)
        self._links = np.empty((limits.SOLVE_STATES, 4), np.int32)
        self.count = self._explore(np.array(order, np.int32))

    def _explore(self, order: NDArray[np.int32]) -> int:
        tables = self._tables
        size = tables.arrays.cast.shape[1]
        most = min(limits.SOLVE_STATES, _NODE_ENTRIES // (size + 3))
        nodes, waiting = np.empty((most, size + 3), np.int32), np.empty(most, np.int32)
        index, reindex = np.full(1 << 15, -1, np.int32), True
        counts = np.array([ROOT, ROOT, 0, 0, 0, 0], np.int64)
        questions, scratch = np.empty(8192, np.int64), np.empty((4, size + 3), np.int32)
        while True:
            headroom = size + tables.widest_cell
            verdict = compiled(kernel.explore)(
                *tables.arrays, order, nodes, index, self._links, self._option_moves, self._move_to,
                self._move_chance, counts, waiting, questions, scratch, reindex, headroom,
            )  # fmt: skip
            count, reindex = int(counts[NODES]), verdict == kernel.NEEDS_ROOM
            if verdict == kernel.DONE:
                return count
            if verdict == kernel.NO_MOVES_LEFT:
                raise too_large(f"{limits.SOLVE_MOVES:,} moves between states")
            if count + headroom > most:
                raise too_large(f"{most:,} states")
            if reindex:
                index = np.full(len(index) * 4, -1, np.int32)
            for question in dict.fromkeys(questions[: counts[ASKED]].tolist()):
                tables.answer([question])
                if tables.rules.outcomes > limits.SOLVE_OUTCOMES:
                    raise too_large(f"{limits.SOLVE_OUTCOMES:,} outcomes")
            tables.publish()
            self._heartbeat(count)

    def value(self) -> Floats:
        """From the start: the chance of each ending, and the rounds that end before one."""
        count = self.count
        group, members = np.full(count, -1, np.int32), np.empty(count - ROOT, np.int32)
        graph = self._links, self._option_moves, self._move_to
        compiled(kernel.components)(*graph, np.zeros((5, count), np.int32), group, members)
        values = np.zeros((count, LENGTH + 1))
        values[:ENDINGS, :ENDINGS] = np.eye(ENDINGS)
        options = int(self._links[ROOT:count, kernel.OPTIONS].sum())
        exits, inner_end = np.empty((options, LENGTH + 1)), np.empty(options, np.int32)
        start, stuck, leaps = 0, -1, 0
        while True:
            verdict, start = compiled(kernel.evaluate)(
                *graph,
                self._move_chance,
                group,
                members,
                values,
                exits,
                inner_end,
                start,
                5_000_000,
            )
            if verdict == kernel.DONE:
                return np.array(values[ROOT])
            self._heartbeat(count)
            if verdict == kernel.SLOW:
                stuck, leaps = start, leaps + 1 if start == stuck else 0
                if leaps > _LEAPS:
                    raise too_large(f"{_LEAPS * kernel.SWEEPS:,} passes over one loop of states")
                loop = members[start : start + _LARGEST_LOOP + 1]
                if len(loop := loop[group[loop] == start]) <= _LARGEST_LOOP:
                    self._leap(loop.tolist(), values)

    def _leap(self, loop: list[int], values: Floats) -> None:
        """Value a loop that is seldom left, outright, under the choices made so far."""
        place = {node: index for index, node in enumerate(loop)}
        inside, new_round = np.zeros((2, len(loop), len(loop)))
        leaving, worth = np.zeros(len(loop)), np.zeros((len(loop), LENGTH + 1))
        for index, node in enumerate(loop):
            option = self._links[node, FIRST_OPTION] + self._links[node, CHOICE]
            for move in range(self._option_moves[option], self._option_moves[option + 1]):
                other, crossed = divmod(int(self._move_to[move]), 2)
                if other in place:
                    inside[index, place[other]] += self._move_chance[move]
                    new_round[index, place[other]] += self._move_chance[move] * crossed
                else:
                    leaving[index] += self._move_chance[move]
                    worth[index] += kernel.gather(
                        values, self._move_to, self._move_chance, move, move + 1
                    )
        endings = _absorbed(inside, leaving, worth[:, :ENDINGS])
        rounds = worth[:, LENGTH:] + new_round @ endings.sum(axis=1, keepdims=True)
        values[loop] = np.hstack([endings, _absorbed(inside, leaving, rounds)])


def _absorbed(inside: Floats, leaving: Floats, worth: NDArray[Any]) -> Floats:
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
