"""One question, asked of every cell of a grid of encounters."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.words import choose, keyword
from buckler.errors import TooLarge
from buckler.jobs.pool import Here, Progress, as_done, gather, waiting
from buckler.lab.outlook import learned, usual_fights
from buckler.lab.questions import AskSimulate, Row, SweepQuestion, question
from buckler.lab.vary import Grid, Vary, grid

REFUSED = "refused"
"""The key, in place of an answer, in the row of a cell that is too large."""
_JOBS = 200
_CHECKS_A_JOB = 100


def sweep(
    encounter: Encounter,
    vary: Vary,
    *,
    odds: tuple[str, str] | None = None,
    stand: str | None = None,
    solve: bool = False,
    simulate: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[Row]:
    """A row for each combination of the varied values, the last changing fastest.

    `vary` maps paths to values: `{"Mara.melee": range(7), "rules.dodge_cost": "1,2"}`. Ask one of
    `odds=(attacker, defender)`, `stand=defender`, `solve=True` and `simulate=True`, with that
    function's `options`. A row has the varied paths as keys, and those of the answer's `as_json()`.
    With no `executor`, the work is done in this process.
    """
    asked = question(odds, stand, solve, simulate, options)
    return run(grid(encounter, vary), asked, executor, progress)


def run(
    cells: Grid, asked: SweepQuestion, executor: Executor | None, progress: Progress | None
) -> list[Row]:
    """Check every cell, then answer every cell."""
    # The cells nearest the first go first: between them they have every value of every axis.
    order = sorted(range(len(cells)), key=lambda cell: sum(map(bool, cells.places(cell))))
    if isinstance(asked, AskSimulate) and len(cells) > limits.SWEEP_BEST_CELLS:
        ends = (_checked(cells, asked, cell) for cell in (0, len(cells) - 1))
        if any(encounter.anyone_plays_best for encounter in ends):
            raise TooLarge(
                f"This sweep passes the limit of {limits.SWEEP_BEST_CELLS:,} simulated cells under "
                "best play. Ask for fewer, or add --vary all.tactics.defense=greedy."
            )
    checks = [partial(_check, cells, asked, batch) for batch in _batches(order, _CHECKS_A_JOB)]
    gather(executor if len(checks) > 1 else None, checks, waiting(progress, len(cells)))
    if isinstance(asked, AskSimulate):
        asked = _shared(cells, asked, executor, waiting(progress, len(cells)))

    rows: dict[int, Row] = {}
    batches = _batches(range(len(cells)), -(-len(cells) // _JOBS))
    with closing(as_done(executor, [partial(_answer, cells, asked, b) for b in batches])) as coming:
        for done in coming:
            rows |= {cell: row for batch in done.values() for cell, row in batch.items()}
            if progress:
                progress(len(rows), len(cells))
    if all(REFUSED in row for row in rows.values()):
        raise TooLarge(rows[0][REFUSED])
    return [rows[cell] for cell in range(len(cells))]


def _batches(cells: Sequence[int], size: int) -> list[Sequence[int]]:
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def _shared(
    cells: Grid, asked: AskSimulate, executor: Executor | None, progress: Progress | None
) -> AskSimulate:
    """Every cell starts from what the middle one learned, so no row depends on the workers."""
    if asked.threads is None and executor and not isinstance(executor, Here):
        asked = replace(asked, threads=1)
    middle = 0
    for axis in cells.varied:
        middle = middle * len(axis.values) + len(axis.values) // 2
    encounter = cells.build(middle)
    like = learned(encounter, progress) if len(cells) > 1 else None
    if like and asked.fights is None and asked.precision is None:
        asked = replace(asked, fights=usual_fights(encounter, estimated=True))
    return replace(asked, like=like)


def _checked(cells: Grid, asked: SweepQuestion, cell: int) -> Encounter:
    """A cell's encounter, if the question can be asked of it."""
    return cells.checked(cell, lambda encounter: asked.named(encounter).check(encounter))


def check_shown(cells: Grid, asked: SweepQuestion, show: str) -> None:
    """Refuse a `measure` or `measure.series` that no answer will have, before the work."""
    measure, _, of = show.partition(".")
    choose(measure, asked.measures(_checked(cells, asked, 0)), "measure")
    known: dict[str, None] = {}
    for cell in range(len(cells)):
        encounter = _checked(cells, asked, cell)
        known |= dict.fromkeys(asked.named(encounter).series_in(encounter))
        if not of or keyword(of) in map(keyword, known):
            return
    choose(of, known, asked.series)


def _check(cells: Grid, asked: SweepQuestion, batch: Sequence[int]) -> None:
    for cell in batch:
        _checked(cells, asked, cell)


def _answer(cells: Grid, asked: SweepQuestion, batch: Sequence[int]) -> dict[int, Row]:
    rows = {}
    for cell in batch:
        encounter = cells.build(cell)
        try:
            answer = asked.named(encounter).ask(encounter)
        except TooLarge as error:
            answer = {REFUSED: str(error)}
        rows[cell] = cells.values(cell) | answer
    return rows
