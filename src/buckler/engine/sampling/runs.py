"""One thread's share of a simulation: where its fights start, and what it has counted.

A run outlasts its store. When that is full the run writes its starts in a new one and goes on
counting, which bounds memory and changes no result.
"""

from collections.abc import Sequence

from buckler import limits
from buckler.core.fight_rules import INITIATIVE
from buckler.core.position import Position
from buckler.engine.kernels.compiled import compile_ahead, compiled
from buckler.engine.kernels.tables import Ints, Table, TableFull
from buckler.engine.playing.cast import Cast
from buckler.engine.playing.lineup import ROUND_END
from buckler.engine.sampling import habit_kernel
from buckler.engine.sampling import simulate_kernel as kernel
from buckler.engine.sampling.dice_kernel import Dice
from buckler.engine.sampling.simulate_kernel import AT_ONCE
from buckler.errors import TooLarge


def too_many_states() -> TooLarge:
    """For a store that fills in the middle of a fight, where it can't start afresh."""
    return TooLarge(
        f"The states of one such fight pass the limit of {limits.STUDY_BYTES:,} bytes to remember. "
        "Lower max_rounds, or have fewer combatants."
    )


class Run(kernel.Counts):
    def __init__(self, position: Position, seed: int) -> None:
        everyone, sides = position.combatants, len(position.sides)
        rounds = (position.unattended().last_round or 0) - max(position.round, 1) + 1
        losses = max(len(w.fighter.loss_names) + len(w.fighter.breakage(w.state)) for w in everyone)
        defenses = max(len(who.fighter.defense_names) for who in everyone)
        endings = kernel.FIRST_TEAM + len(position.teams)
        super().__init__(
            seed=seed,
            most_rounds=rounds,
            dice=Table(Dice, AT_ONCE),
            endings=Table(kernel.Ending, endings, fights=rounds + 1, earliest=rounds + 1),
            totals=Table(kernel.Totals, len(everyone), losses=losses, defenses=defenses),
            tolls=Table(kernel.Toll, sides),
            verdicts=Ints(),
        )
        self.endings["earliest"][:] = limits.FIGHTS
        self.position = position
        self.cast: Cast | None = None
        self.pipeline: habit_kernel.Pipeline | None = None
        """For fights by habit. It goes with the cast's store."""

    def start(self, cast: Cast, starts: Sequence[Position] = ()) -> None:
        """Write the starts, by default its own position, in a store."""
        self.cast, store, rule = cast, cast.store, self.position.rules.initiative
        self.starts = cast.starts(starts or [self.position])
        self.fights, self.ends = cast.blank_fights(AT_ONCE), cast.blank_fights(0)
        opens, repeats = rule != "listed" and not self.position.round, rule == "each_round"
        roll = store.roll(0, "", INITIATIVE) if opens or repeats else 0
        self.opening_roll, self.later_roll = roll * opens, roll * repeats
        blank = [ROUND_END] * (cast.size + 1)
        self.rolled_orders = Ints([store.new_list(blank) if roll else 0 for _ in range(AT_ONCE)])


def play_by_habit(run: Run, first: int, last: int) -> None:
    if not run.cast or run.cast.store.is_full:
        compile_ahead(habit_kernel.play_by_habit)
        run.cast = None  # first, so that two stores aren't in memory at once
        run.start(Cast(run.position))
        run.pipeline = habit_kernel.Pipeline()
    assert run.cast and run.pipeline
    try:
        compiled(habit_kernel.play_by_habit)(run.cast, run, run.pipeline, first, last)
    except TableFull:
        raise too_many_states() from None
