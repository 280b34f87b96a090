from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from buckler.cli import options
from buckler.cli.outputs import CHART, Force, check_outputs, write
from buckler.cli.terminal import Page, print_json, progress, remark
from buckler.core.words import printable
from buckler.errors import BadInput, under

if TYPE_CHECKING:
    from buckler.days.results import Day


def day(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="The fights in order: files, or bundled examples."),
    ],
    party: Annotated[
        list[str],
        typer.Option(
            "--with", metavar="PARTY", help="The party: an encounter or a roster. Repeatable."
        ),
    ],
    rest: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="What is restored between fights, such as stamina,wounds or hp, or all. "
            "Default: nothing.",
        ),
    ] = None,
    days: Annotated[int | None, options.number("How many days to play. Default: 10,000.")] = None,
    seed: options.Seed = None,
    plot: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Draw how far the party gets, as .png or .svg."),
    ] = None,
    force: Force = False,
    best: options.Best = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Several fights in a row: how far a party gets, at what cost, and which fight to soften."""
    from buckler.core.fields import unless_none
    from buckler.days import figures
    from buckler.days.plan import Ahead, plan, read_party
    from buckler.days.playing import play

    kind = Path(plot or ".png").suffix.lower().removeprefix(".")
    if plot and kind not in ("png", "svg"):
        raise BadInput("End its name in .png or .svg.", "--plot")
    check_outputs([(plot, CHART)], [*files, *party], force)
    rules = options.settings(rule)
    read = {file: Ahead.read(file, None, rules, remark) for file in dict.fromkeys(files)}
    members = read_party(party, read[files[0]].encounter, remark)
    words = [str(word) for listed in rest or () for word in unless_none(listed)]
    planned = plan([read[file] for file in files], members, words, remark)
    with under("--best"):
        planned = planned.playing_best(best or ())
    with progress("Playing the day", "") as tell:
        found = play(planned, days, seed, tell)
    if plot:
        from buckler.lab.charts import image

        write(plot, image(figures.charts(found)[0], kind))
    if json:
        print_json(found.as_json())
    else:
        _show(found)


def _show(found: "Day") -> None:
    from buckler.days import figures

    page = Page()
    page.say(printable(found.verdict()), "bold")
    page.say(f"{found.basis}. {found.resting}")
    tables, noted = [figures.chances(found), figures.tolls(found), *figures.arrivals(found)], set()
    for table in tables:
        page.heading(printable(table.title))
        page.table(table.columns, table.rows, found.soften if table is tables[0] else None)
        if table.note not in noted:
            page.say(table.note, "dim", indent=2)
            noted.add(table.note)
    page.heading("How far the party gets")
    page.bars(
        (f"wins {n}. {each.title}", each.won / found.days) for n, each in enumerate(found.fights, 1)
    )
    page.say()
    for line in found.assumes:
        page.say(printable(line))
