from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.outputs import STDOUT, write
from buckler.cli.terminal import Page, print_json


def examples(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The one to print.")] = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """List the bundled examples, or print one to start from."""
    if name is None:
        listing = [
            {"name": name, "system": buckler.loads(buckler.example(name)).game.name, "about": about}
            for name, about in buckler.examples().items()
        ]
        if json:
            print_json({"examples": listing})
            return
        page = Page()
        page.table(["example", "system", "about"], [list(entry.values()) for entry in listing])
        page.say()
        page.say("Any command takes these names. To edit one: buckler examples duel > mine.yaml")
        return
    text = buckler.example(name)
    encounter = buckler.loads(text, options.settings(rule))
    if json:
        print_json(encounter.written())
    else:
        write(STDOUT, buckler.dumps(encounter) if rule else text)
