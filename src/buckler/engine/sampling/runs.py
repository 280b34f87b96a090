"""One thread's share of a simulation: where its fights start, and what it has counted."""

from collections.abc import Sequence

import numpy as np

from buckler import limits
from buckler.core.fight_rules import INITIATIVE
from buckler.core.position import Position
from buckler.engine.kernels import turns
from buckler.engine.kernels.cast import Cast
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.heap import HeapFull
from buckler.engine.sampling import habit_kernel
from buckler.engine.sampling import simulate_kernel as kernel
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.store import Numbers
from buckler.errors import TooLarge


def too_many_states() -> TooLarge:
    """For a store that fills in the middle of a fight, where it can't start afresh."""
    return TooLarge(
        f"The states of one such fight pass the limit of {limits.STUDY_BYTES:,} bytes to remember. "
        "Lower max_rounds, or have fewer combatants."
    )


class Run:
    def __init__(self, position: Position, seed: int) -> None:
        self.position, everyone, sides = position, position.combatants, len(position.sides)
        self.cast: Cast | None = None
        self.shortcuts = np.zeros(0, np.int32)
        """`habit_kernel`'s, which go with the cast's store."""
        rounds = (position.unattended().last_round or 0) - max(position.round, 1) + 1
        totals = max(len(w.fighter.loss_names) + len(w.fighter.breakage(w.state)) for w in everyone)
        self._shapes = {
            kernel.ENDINGS: (sides + 2, rounds + 1),
            kernel.EXAMPLES: (sides + 2, rounds + 1),
            kernel.TOTALS: (len(everyone), at.LOSSES + totals),
            kernel.USED: (len(everyone), 1 + max(len(w.fighter.defense_names) for w in everyone)),
            kernel.TOLL: (sides, 2 * at.LOSSES),
        }
        size = kernel.SETTINGS + sum(rows * width for rows, width in self._shapes.values())
        # The margin keeps one thread's busiest counts off another's cache lines.
        self.counts, start = np.zeros(size + 16, np.int64), kernel.SETTINGS
        self.counts[[kernel.SEED, kernel.MOST_ROUNDS]] = seed, rounds
        for count, (rows, width) in self._shapes.items():
            self.counts[[count, count + 1]], start = (start, width), start + rows * width
        self.count(kernel.EXAMPLES)[:] = limits.FIGHTS

    def start(self, cast: Cast, starts: Sequence[Position] = ()) -> None:
        """Write the starts, by default its own position, in a store."""
        self.cast, fights = cast, [cast.fight(start) for start in starts or [self.position]]
        self.fights = np.stack([*fights, fights[0]])
        rule = self.position.rules.initiative
        opens, repeats = rule != "listed" and not self.position.round, rule == "each_round"
        if opens or repeats:
            offer = cast.store.offer(0, "", INITIATIVE)
            self.counts[[kernel.INITIATIVE, kernel.EACH_ROUND]] = offer * opens, offer * repeats
            self.counts[kernel.NEW_ORDER] = cast.store.programs.write(
                [turns.ROUND_END] * (cast.size + 1) * kernel.AT_ONCE
            )

    def count(self, count: int) -> Numbers:
        rows, width = self._shapes[count]
        return self.counts[self.counts[count] :][: rows * width].reshape(rows, width)


def play_by_habit(run: Run, first: int, last: int) -> None:
    if not run.cast or run.cast.store.is_full:
        run.cast = None
        run.start(Cast(run.position))
        run.shortcuts = np.zeros(habit_kernel.SHORTCUT_SIZE << habit_kernel.SHORTCUT_BITS, np.int32)
    assert run.cast
    heap, start = run.cast.store.heap, run.fights[0]
    width = habit_kernel.NOTES + len(start) + heap[turns.HABITS] * run.cast.size
    rows = np.zeros((kernel.AT_ONCE, width + width % 2), np.int32)
    try:
        compiled(habit_kernel.play)(heap, run.counts, run.shortcuts, start, rows, first, last)
    except HeapFull:
        raise too_many_states() from None
