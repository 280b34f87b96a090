from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, bar, print_json, progress
from buckler.core.words import printable
from buckler.engine.assumptions import with_advice


def fit(
    file: options.File,
    vary: Annotated[
        list[str], typer.Option(metavar="PATH=VALUES", help="What to vary: 'Wolf.count=1..20'.")
    ],
    side: Annotated[
        str, typer.Option("--side", metavar="SIDE", help="The side whose chance it is.")
    ],
    win: Annotated[float | None, options.chance("Its chance to win: 0.8 or 80%.")] = None,
    down: Annotated[float | None, options.chance("The chance that one of it goes down.")] = None,
    fights: options.FightsEach = None,
    seed: options.SameSeed = None,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """The count, rank or other value that makes a fight as hard as you want it."""
    encounter = options.encounter(file, rule, more, best)
    with progress("Fitting", "values tried") as tell:
        found = buckler.fit(
            encounter, vary, side, win=win, down=down, fights=fights, seed=seed, progress=tell
        )
    if json:
        print_json(found.as_json())
        return

    from buckler.lab.vary import on_one_line

    page, tried = Page(), [row for row in found.rows if row.chance]
    page.say(printable(found.verdict()), "bold")
    page.table(
        [f">{printable(found.path)}", f">{found.measure}", "", "basis"],
        [[on_one_line(v), str(c), bar(c.value, 10), basis] for v, c, basis in tried if c],
        marked=[row.value for row in tried].index(found.value),
    )
    if len(tried) < len(found.rows):
        page.say("The other values lie further off, so they were passed over.")
    page.say(printable(with_advice(found.play)))
