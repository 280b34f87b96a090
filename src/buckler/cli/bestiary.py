from typing import Annotated

import typer

from buckler.cli import options
from buckler.cli.outputs import STDOUT, write
from buckler.cli.terminal import Page, print_json


def bestiary(
    system: options.GameName,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The one to print.")] = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """List a game's creatures, or print one as a file for --with."""
    import buckler
    from buckler.games import find_game

    game = find_game(system)
    names = list(game.sheet.bestiary) if name is None else [name]
    sheets = [{"creature": each, "side": "foes"} for each in names]
    found = buckler.Encounter.build(game, sheets, options.settings(rule))
    if json:
        print_json(found.written())
    elif name is not None:
        write(STDOUT, buckler.dumps(found))
    else:
        page = Page()
        page.table(["creature", "about"], [[c.name, c.sheet.notes] for c in found.combatants])
        page.say()
        page.say("In a file: {creature: NAME, side: foes}, with any other field to override.")
