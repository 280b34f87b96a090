"""The graph of one turn order's positions, and its exact value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.engine.exact import value_kernel as kernel
from buckler.engine.exact.explore_kernel import (
    ASKED,
    BRANCHES,
    CHOICE,
    ENDINGS,
    EXPANDED,
    FIRST_OPTION,
    GOES_ON,
    INDEXED,
    MOVES,
    NODES,
    ROOT,
    SIDES,
    WAITING,
    explore,
)
from buckler.engine.exact.stand_moves import Floats
from buckler.engine.exact.value_kernel import LENGTH, VALUE_SIZE
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import Tables
from buckler.engine.kernels.turns import NOT_STARTED, START, UNSEEN
from buckler.errors import TooLarge

_NODE_ENTRIES = 24_000_000  # a position has an entry for each combatant, so crowds get fewer
_LARGEST_LOOP = 1_000
_LEAPS = 30
_BUDGET = 5_000_000  # moves between one sign of life and the next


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
        self._links = np.empty((limits.SOLVE_STATES, kernel.LINK_SIZE), np.int32)
        self.count = self._explore(np.array(order, np.int32))

    def _explore(self, order: NDArray[np.int32]) -> int:
        tables, cast = self._tables, self._tables.arrays.cast
        width = cast.shape[1] + 3
        most = min(limits.SOLVE_STATES, _NODE_ENTRIES // width)
        nodes, waiting = np.empty((most, width), np.int32), np.empty(most, np.int32)
        nodes[ROOT] = *cast[START], 0, NOT_STARTED, GOES_ON
        index = np.zeros(1 << 15, np.int32)
        counts = np.array([ROOT + 1, ROOT, ROOT, 0, 0, 0, 0], np.int64)
        questions, scratch = np.empty(4096, np.int64), np.full((3, SIDES * width), UNSEEN, np.int32)
        while counts[WAITING] or counts[EXPANDED] < counts[NODES]:
            one_node = width + tables.widest_node  # the most nodes or moves that one node can add
            if counts[MOVES] + one_node >= limits.SOLVE_MOVES:
                raise too_large(f"{limits.SOLVE_MOVES:,} moves between states")
            if counts[NODES] + one_node >= most:
                raise too_large(f"{most:,} states")
            while counts[NODES] + one_node >= len(index) // 2:
                index, counts[INDEXED] = np.zeros(len(index) * 4, np.int32), ROOT
            compiled(explore)(
                *tables.arrays, order, nodes, index, self._links, self._option_moves, self._move_to,
                self._move_chance, counts, waiting, questions, scratch,
                min(most, len(index) // 2) - one_node, limits.SOLVE_MOVES - one_node,
            )  # fmt: skip
            self._answer(np.unique(questions[: counts[ASKED]]))
            self._heartbeat(int(counts[NODES]))
        return int(counts[NODES])

    def _answer(self, questions: NDArray[np.int64]) -> None:
        tables = self._tables
        while len(questions):
            batch = max(1, 4096 // tables.widest_node) if tables.widest_node else 1
            tables.answer(questions[-batch:])
            questions = questions[:-batch]
            if tables.rules.outcomes > limits.SOLVE_OUTCOMES:
                raise too_large(f"{limits.SOLVE_OUTCOMES:,} outcomes")
        tables.publish()

    def value(self) -> Floats:
        """From the start: the chance of each ending, and the rounds that end before one."""
        count = self.count
        group, members = groups = np.full((2, count), kernel.UNGROUPED, np.int32)
        graph = self._links, self._option_moves, self._move_to
        compiled(kernel.components)(*graph, np.zeros((5, count), np.int32), groups)
        values = np.zeros((count, VALUE_SIZE))
        values[:ENDINGS, :ENDINGS] = np.eye(ENDINGS)
        options = int(self._links[ROOT:count, BRANCHES].sum())
        exits, inner_ends = np.empty((options, VALUE_SIZE)), np.empty(options, np.int32)
        start, stuck, leaps = 0, -1, 0
        while True:
            verdict, start = compiled(kernel.evaluate)(
                *graph, self._move_chance, groups, values, exits, inner_ends, start, _BUDGET
            )
            if verdict == kernel.DONE:
                return np.array(values[ROOT])
            self._heartbeat(count)
            if verdict == kernel.SLOW:
                stuck, leaps = start, leaps + 1 if start == stuck else 0
                if leaps > _LEAPS:
                    raise too_large(f"{_LEAPS * kernel.SWEEPS:,} passes over one loop of states")
                loop = members[: count - ROOT][start : start + _LARGEST_LOOP + 1]
                if len(loop := loop[group[loop] == start]) <= _LARGEST_LOOP:
                    self._leap(loop.tolist(), values)

    def _leap(self, loop: list[int], values: Floats) -> None:
        """Value a loop that is seldom left, outright, under the choices made so far."""
        place = {node: index for index, node in enumerate(loop)}
        inside, new_round = np.zeros((2, len(loop), len(loop)))
        leaving, worth = np.zeros(len(loop)), np.zeros((len(loop), VALUE_SIZE))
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
                        values.ravel(), self._move_to, self._move_chance, move, move + 1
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
