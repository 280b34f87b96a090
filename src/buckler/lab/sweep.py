"""One question, asked of every cell of a grid of encounters."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.words import choose, keyword, printable
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput, BucklerError, Problem, TooLarge
from buckler.lab.pool import Here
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
    tell = progress or (lambda done, total: None)
    executor = executor or Here()
    if isinstance(asked, AskSimulate) and asked.threads is None and not isinstance(executor, Here):
        asked = replace(asked, threads=1)

    # The cells nearest the first go first: between them they have every value of every axis.
    order = sorted(range(len(cells)), key=lambda cell: sum(map(bool, cells.places(cell))))
    checker = executor if len(cells) > _CHECKS_A_JOB else Here()
    for _ in _in_batches(checker, _check, cells, asked, order, _CHECKS_A_JOB):
        tell(0, len(cells))

    rows: dict[int, Row] = {}
    size = -(-len(cells) // _JOBS)
    for answered in _in_batches(executor, _answer, cells, asked, range(len(cells)), size):
        rows |= answered
        tell(len(rows), len(cells))
    if all(REFUSED in row for row in rows.values()):
        raise TooLarge(rows[0][REFUSED])
    return [rows[cell] for cell in range(len(cells))]


def _in_batches(
    executor: Executor,
    job: Callable[[Grid, SweepQuestion, Sequence[int]], dict[int, Row]],
    cells: Grid,
    asked: SweepQuestion,
    order: Sequence[int],
    size: int,
) -> Iterator[dict[int, Row]]:
    waiting: set[Future[dict[int, Row]]] = set()
    try:
        for start in range(0, len(order), size):
            future = executor.submit(job, cells, asked, order[start : start + size])
            if future.done():
                yield future.result()
            else:
                waiting.add(future)
        while waiting:
            # Progress is told each second, however long the cells take.
            done, waiting = wait(waiting, timeout=1, return_when=FIRST_COMPLETED)
            yield {cell: row for future in done for cell, row in future.result().items()}
    finally:
        for future in waiting:
            future.cancel()


def _checked(cells: Grid, asked: SweepQuestion, cell: int) -> Encounter:
    """A cell's encounter, if the question can be asked of it."""
    try:
        encounter = cells.build(cell)
        asked.named(encounter).check(encounter)
    except BucklerError as error:
        raise _located(error, cells, cell) from None
    return encounter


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


def _check(cells: Grid, asked: SweepQuestion, batch: Sequence[int]) -> dict[int, Row]:
    for cell in batch:
        _checked(cells, asked, cell)
    return {}


def _located(error: BucklerError, cells: Grid, cell: int) -> BucklerError:
    """The error with its cell, and with sheets called by their names."""
    values = ", ".join(f"{path}={str(value)[:60]}" for path, value in cells.values(cell).items())
    where = printable(f"With {values}")
    if not isinstance(error, BadInput):
        return type(error)(f"{where}: {error}")

    def locate(problem: Problem) -> Problem:
        match problem.path:
            case ("combatants", int(index), *rest):
                problem = problem._replace(
                    path=(cells.document["combatants"][index]["name"], *rest)
                )
        return problem._replace(file=where, line=None)

    return BadInput.of(map(locate, error.problems))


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
