from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options, orders
from buckler.cli.outputs import CHART, STDOUT, SWEEP_CSV, Force, check_outputs, write
from buckler.cli.terminal import Page, print_json, progress, remark
from buckler.core.words import counted, printable, quote
from buckler.errors import BadInput

if TYPE_CHECKING:
    from buckler.lab.views import View

_IMAGES = ("png", "svg")
_ODDS_A_WORKER = 150  # fewer are done sooner than a process can start


def sweep(
    context: typer.Context,
    file: options.File,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="PATH=VALUES",
            help="'Mara.melee=0..6', 'foes.melee=1,2', 'rules.dodge_cost=1,2'. Repeatable.",
        ),
    ],
    odds: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="ATTACKER DEFENDER", help="Ask for the odds of one attack."),
    ] = None,
    stand: Annotated[
        str | None, typer.Option(metavar="DEFENDER", help="Ask for one defender's stand.")
    ] = None,
    solve: Annotated[bool, typer.Option("--solve", help="Solve the whole fight.")] = False,
    simulate: Annotated[bool, typer.Option("--simulate", help="Simulate many fights.")] = False,
    rounds: Annotated[int | None, options.number("How many rounds to last. Default: 5.")] = None,
    tactic: Annotated[
        str | None,
        typer.Option(metavar="HOW", help="For --stand: best (the default), greedy or a list."),
    ] = None,
    defense: Annotated[
        str | None, typer.Option(metavar="HOW", help="For --solve: best (the default) or tactics.")
    ] = None,
    fights: options.FightsEach = None,
    seed: options.Seed = None,
    precision: options.Precision = None,
    threads: Annotated[int | None, options.number("Threads for each simulated cell.")] = None,
    show: Annotated[
        str | None,
        typer.Option(metavar="MEASURE", help="What to tabulate and plot: wounds, hit.dodge..."),
    ] = None,
    csv: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write every number as CSV; - prints it.")
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="PATH", help="Draw a chart, as .png or .svg.")
    ] = None,
    workers: options.Workers = None,
    force: Force = False,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Ask one question over a grid of sheet fields and house rules."""
    from buckler.lab.vary import grid

    # The grid comes before the heavy imports, so that one past the limit is refused at once.
    cells = grid(options.encounter(file, rule, more, best), vary)

    from buckler.jobs.pool import processes, worker_count
    from buckler.lab.questions import question
    from buckler.lab.sweep import check_shown, run
    from buckler.lab.views import View, plotted

    given = {
        "rounds": rounds, "tactic": tactic, "defense": defense, "fights": fights, "seed": seed,
        "precision": precision, "threads": threads, **orders.given(context),
    }  # fmt: skip
    asked = question(odds, stand, solve, simulate, given)
    if show is not None:
        check_shown(cells, asked, show)
    image = Path(plot or "").suffix.lower().removeprefix(".")
    if plot is not None:
        plotted(cells)
        if image not in _IMAGES:
            raise BadInput(f"The name must end in .png or .svg, unlike {quote(plot)}.", "--plot")
    if csv == STDOUT and json:
        raise BadInput("JSON and CSV can't both be printed. Give --csv a file.")
    check_outputs([(plot, CHART), (csv, SWEEP_CSV)], [file, *(more or ())], force)

    count = worker_count(workers, len(cells) // _ODDS_A_WORKER if odds else len(cells))
    with progress("Sweeping", "cells") as tell, processes(count) as executor:
        view = View(cells, asked.named(cells.encounter), run(cells, asked, executor, tell))

    if csv is not None:
        write(csv, view.csv())
    if plot is not None:
        from buckler.lab.charts import image as draw

        write(plot, draw(view.chart(show), image))
    if json:
        print_json({"varied": [axis.path for axis in cells.varied], "rows": view.rows})
    elif csv != STDOUT:
        _show(Page(), view, show, [path for path in (csv, plot) if path])
    if refused := view.refused:
        remark(f"{counted(len(refused), 'cell')} of {len(cells):,} left empty. {refused[0]}")


def _show(page: Page, view: "View", show: str | None, written: list[str]) -> None:
    table = view.table(show)
    page.say(table.title, "bold")
    page.say(f"{table.basis}. {table.note}".strip())
    if assumes := dict.fromkeys(row["assumes"] for row in view.rows if "assumes" in row):
        first, *others = assumes
        if others:
            page.say("Play differs from cell to cell, as --json shows. The first cell's is below.")
        page.say(printable(first))
    hint = "That is too wide for a table here. Narrow it with --show, or write it with --csv PATH."
    page.table(table.columns, table.rows, if_too_wide=hint)
    for path in written:
        page.say(f"Wrote {printable(path)}.")
