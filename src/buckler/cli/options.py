"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import reduce
from typing import Annotated, Any

import typer

import buckler
from buckler.cli.terminal import remark
from buckler.core.words import keyword, quote
from buckler.errors import BadInput, under
from buckler.games import BUILT_IN


def _whole(text: str | int) -> int:
    from buckler.core.fields import as_whole

    number = as_whole(text)
    if number is None:
        raise typer.BadParameter(f"expected a whole number, not {quote(text)}.")
    return number


def _share(text: str) -> float:
    try:
        return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise typer.BadParameter(f"expected 0.005 or 0.5%, say, not {quote(text)}.") from None


def number(help: str) -> Any:
    """An option that takes a whole number. Its range is checked where it is used."""
    return typer.Option(parser=_whole, metavar="N", help=help)


def chance(help: str) -> Any:
    return typer.Option(parser=_share, metavar="CHANCE", help=help)


def _example_names(incomplete: str) -> list[str]:
    return [name for name in buckler.examples() if name.startswith(incomplete)]


File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="An encounter file, or the name of a bundled example.",
        autocompletion=_example_names,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="Set a house rule. Repeat it for more."),
]
With = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="FILE",
        help="Add the combatants of an encounter or a roster. Repeat it for more.",
    ),
]
Best = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SIDE", help="Have this side, or all, attack and defend to win. Repeat it for more."
    ),
]
Tactics = Annotated[
    list[str] | None,
    typer.Option(
        metavar="WHO.NAME=VALUE",
        help="Set one tactic of a combatant, a side or all, as in foes.target=weakest.",
    ),
]
_GAMES = f"{', '.join(BUILT_IN)}, or a plugin's name"
GameName = Annotated[str, typer.Argument(metavar="SYSTEM", help=f"The game: {_GAMES}.")]
System = Annotated[
    str | None,
    typer.Option(
        metavar="GAME", help=f"A roster's game: {_GAMES}. Default: what its header shows."
    ),
]
Seed = Annotated[
    int | None,
    number("A number for the dice: the same one gives the same result. Default: a new one."),
]

Rounds = Annotated[int, number("How many rounds to last.")]
Tactic = Annotated[
    str,
    typer.Option(
        metavar="HOW",
        help="How it defends: best (what lasts longest), greedy, or a list such as parry,shield.",
    ),
]
Defense = Annotated[
    str, typer.Option(metavar="HOW", help="How both sides defend: best, or by their own tactics.")
]
Fights = Annotated[int | None, number("How many fights to play. Default: 100,000.")]
FightsEach = Annotated[
    int | None, number("How many fights to play for each value. Default: by the fight's size.")
]
SameSeed = Annotated[int | None, number("Every value gets these same dice. Default: 1.")]
Workers = Annotated[int | None, number("How many processes to use. Default: one for each core.")]
Precision = Annotated[
    float | None,
    typer.Option(
        parser=_share,
        metavar="X",
        help="Play until every 95% interval is within X either way (0.005 or 0.5%), "
        "or until --fights.",
    ),
]


def settings(given: list[str] | None, option: str = "--rule") -> dict[str, str]:
    """NAME=VALUE options as a mapping. An empty VALUE is `none`, as for an empty list."""
    found: dict[str, str] = {}
    for setting in given or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"Write NAME=VALUE, such as dodge_cost=2, not {quote(setting)}.", option)
        if keyword(name) in found:
            raise BadInput(f"{quote(name)} is given twice.", option)
        value = value.strip()
        listed = value.startswith("[") and value.endswith("]")
        found[keyword(name)] = (value[1:-1].strip() if listed else value) or "none"
    return found


def encounter(
    file: str,
    rules: list[str] | None,
    more: list[str] | None = None,
    best: list[str] | None = None,
    tactics: list[str] | None = None,
) -> "buckler.Encounter":
    read = completed(buckler.load(file, settings(rules), say=remark, part=bool(more)), more, best)
    return reduce(_with_tactic, tactics or (), read)


def _with_tactic(encounter: "buckler.Encounter", setting: str) -> "buckler.Encounter":
    from buckler.lab.vary import grid

    path, equals, value = setting.partition("=")
    who, _, name = path.rpartition(".")
    with under("--tactics"):
        if not (who and equals):
            raise BadInput(f"Write WHO.NAME=VALUE, as in all.target=first, not {quote(setting)}.")
        return grid(encounter, {f"{who}.tactics.{name}": [value]}).checked(0)


def completed(
    first: "buckler.Encounter",
    more: list[str] | None,
    best: list[str] | None = None,
    say: Callable[[str], None] = remark,
) -> "buckler.Encounter":
    """After --with and --best."""
    if more:
        from buckler.files.reading import with_files

        first = with_files(first, more, say)
    with under("--best"):
        return first.playing_best(*best) if best else first
