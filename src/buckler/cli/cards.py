from pathlib import Path
from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.outputs import STDOUT, Force, Result, check_outputs, write
from buckler.cli.terminal import Page, print_json, remark
from buckler.core.words import counted, printable
from buckler.errors import BadInput

CARDS = Result("a page of cards", rb"(?s)\A\s*<!doctype html>.{0,2000}: cards to print</title>")
_USUAL_OUTPUT = "cards.html"


def cards(
    file: options.File,
    who: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WHO]...", help="Combatants or sides. Default: everyone."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help=f"Write the page here; - prints it. Default: {_USUAL_OUTPUT}, unless --json.",
        ),
    ] = None,
    force: Force = False,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Cards to print, with each combatant's numbers and boxes to tick. FILE may be a roster."""
    from buckler.files.reading import read_part
    from buckler.table.cards.card import cards_of

    if output == STDOUT and json:
        raise BadInput("JSON and HTML can't both be printed. Give -o a file.")
    output = _USUAL_OUTPUT if output is None and not json else output
    check_outputs([(output, CARDS)], [file, *(more or ())], force)
    encounter = options.completed(read_part(file, None, options.settings(rule), remark), more)
    found = cards_of(encounter, who or ())
    if output is not None:
        write(output, buckler.cards(encounter, who or (), title=Path(file).stem))
    if json:
        print_json({"cards": [card.as_json() for card in found]})
    elif output and output != STDOUT:
        Page().say(
            f"{printable(output)} has {counted(len(found), 'card')}. Open it in a browser to print."
        )
