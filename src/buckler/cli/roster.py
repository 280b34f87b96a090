"""The `import` and `export` commands."""

from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.outputs import STDOUT, Force, check_outputs, write
from buckler.cli.terminal import print_json, remark
from buckler.core.words import printable
from buckler.errors import BadInput

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="PATH", help="Write it here; - prints it.")
]


def import_roster(
    roster: Annotated[str, typer.Argument(metavar="ROSTER", help="CSV, .xlsx or .ods.")],
    system: options.System = None,
    output: Output = STDOUT,
    force: Force = False,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Print the encounter file for a spreadsheet's roster."""
    from buckler.files.disk import read_bytes

    check_outputs([(output, None)], [roster, *(more or ())], force)
    encounter = buckler.read_roster(
        read_bytes(roster),
        system,
        options.settings(rule),
        name=printable(roster),
        say=remark,
        part=bool(more),
    )
    encounter = options.completed(encounter, more)
    _deliver(buckler.dumps(encounter), output, encounter.written() if json else None)


def export_roster(
    file: options.File,
    output: Output = STDOUT,
    force: Force = False,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Print an encounter as a CSV roster for a spreadsheet."""
    from buckler.files.encounters import WORKBOOKS

    check_outputs([(output, None)], [file, *(more or ())], force)
    if output.lower().endswith(WORKBOOKS):
        raise BadInput("An export is CSV, so end its name in .csv.", file=printable(output))
    roster = buckler.write_roster(options.encounter(file, rule, more))
    _deliver(roster, output, {"csv": roster.decode("utf-8-sig")} if json else None)


def _deliver(content: bytes | str, output: str, document: object) -> None:
    if document is None or output != STDOUT:
        write(output, content)
    if document is not None:
        print_json(document)
