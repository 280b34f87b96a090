import sys
from pathlib import Path
from typing import Annotated

import typer

from buckler.cli import options
from buckler.cli.outputs import REPORT, STDOUT, Force, check_outputs, write
from buckler.cli.terminal import Page, print_json, progress
from buckler.core.words import printable
from buckler.errors import BadInput

_PLAIN_SIGNS = str.maketrans("“”−×", '""-x')


def report(
    file: options.File,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="Write it all as HTML; - prints it."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A house rule to compare with. Repeatable."),
    ] = None,
    defender: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Whom to study most. Default: the first of the players' side."
        ),
    ] = None,
    workers: options.Workers = None,
    force: Force = False,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """The balance report: who wins, at what cost, how to play, and what to change."""
    from buckler.jobs.pool import processes, worker_count
    from buckler.lab.balance.study import study

    encounter, changes = (
        options.encounter(file, rule, more, best),
        options.settings(against, "--against"),
    )
    try:
        encounter.game.rules.read(changes)
    except BadInput as error:
        raise error.under("--against") from None
    if output == STDOUT and json:
        raise BadInput("JSON and HTML can't both be printed. Give -o a file.")
    check_outputs([(output, REPORT)], [file, *(more or ())], force)
    with (
        progress("Running experiments", "done") as tell,
        processes(worker_count(workers)) as executor,
    ):
        found = study(
            encounter,
            against=changes,
            defender=defender,
            executor=executor,
            progress=tell,
        )
    if output is not None:
        from buckler.lab.report import page as as_html

        write(output, as_html(found, Path(file).stem))
    if output == STDOUT:
        return
    if json:
        print_json(found.as_json())
        return
    page = Page()
    page.say(f"Findings for {printable(Path(file).stem)} ({encounter.game.title})", "bold")
    plainer = {} if (sys.stdout.encoding or "").lower().startswith("utf") else _PLAIN_SIGNS
    for line in found.preamble:
        page.say(line.translate(plainer))
    for section in found.sections:
        if told := section.finding:
            page.heading(section.title)
            page.say(f"{told.text} ({told.basis}.)".translate(plainer), indent=2)
    page.say()
    if output is None:
        page.say("For the charts, the design notes and the detail, add -o report.html.")
    else:
        page.say(f"The whole report is in {printable(output)}.")
