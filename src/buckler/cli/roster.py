"""The `import` and `export` commands."""

from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import print_file, print_json
from buckler.core.words import printable

Output = Annotated[
    str | None, typer.Option("--output", "-o", metavar="PATH", help="Write it here instead.")
]


def import_roster(
    roster: Annotated[str, typer.Argument(metavar="ROSTER.csv")],
    system: Annotated[str, typer.Option(help="echelon or 24-system.")],
    output: Output = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Print the encounter file for a spreadsheet's roster."""
    from buckler.files.disk import read_bytes

    rules = options.settings(rule)
    encounter = buckler.read_roster(read_bytes(roster), system, rules, name=printable(roster))
    if output:
        buckler.save(encounter, output)
    if json:
        print_json(encounter.written())
    elif not output:
        print_file(buckler.dumps(encounter))


def export_roster(
    file: options.File,
    output: Output = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Print an encounter as a CSV roster for a spreadsheet."""
    from buckler.files.disk import write_whole

    roster = buckler.write_roster(options.encounter(file, rule))
    if output:
        write_whole(output, roster)
    if json:
        print_json({"csv": roster.decode("utf-8-sig")})
    elif not output:
        print_file(roster.decode())
