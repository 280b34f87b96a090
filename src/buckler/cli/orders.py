"""A flag for each field of each game's `Orders`, on the commands that ask about one attack."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer
from typer.main import get_command

from buckler.cli.terminal import remark
from buckler.cli.usage import Command
from buckler.core.words import keyword, printable
from buckler.errors import BadInput
from buckler.games import find_game, game_names, working_games

Schema = dict[str, Any]
_GIVEN = f"{__name__}.given"


def given(context: typer.Context) -> dict[str, object]:
    """The orders as typed. The fight's own game checks them, and refuses another game's."""
    return dict(context.meta.get(_GIVEN, {}))


class TakesOrders(Command):
    """The flags are added only when they may be wanted, since that loads every installed game."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = _names(self.params)
        typed = {keyword(arg.lstrip("-").partition("=")[0]) for arg in args if arg[:1] == "-"}
        if typed - own or ctx.resilient_parsing:  # that is a shell, completing a flag
            flags = [_flag(name, games) for name, games in _orders().items() if name not in own]
            self.params = [*self.params, *flags]
            if typed - _names(self.get_params(ctx)) and not ctx.resilient_parsing:
                _tell_of_broken_games()
        return super().parse_args(ctx, args)


def _names(params: Iterable[Any]) -> set[str]:
    flags = (flag for param in params for flag in (*param.opts, *param.secondary_opts))
    return {keyword(flag.lstrip("-")) for flag in flags}


def _tell_of_broken_games() -> None:
    """A flag that nobody knows may be an order of a game that didn't load."""
    for name in game_names():
        try:
            find_game(name)
        except BadInput as error:
            remark(printable(str(error)))


def _orders() -> dict[str, dict[str, Schema]]:
    """Every order, with its JSON Schema in each game that has it, by the game's title."""
    orders: dict[str, dict[str, Schema]] = defaultdict(dict)
    for game in working_games().values():
        schema = game.orders.model_json_schema()
        for name, field in schema["properties"].items():
            parts = list(_parts(field, schema.get("$defs", {})))
            whole = {key: value for part in parts for key, value in part.items()}
            types = {part["type"] for part in parts if "type" in part}
            orders[name][game.title] = whole | {"type": types}
    return orders


def _parts(field: Schema, defined: dict[str, Schema]) -> Iterator[Schema]:
    """What a field may be, other than left out, and then the field itself."""
    for part in field.get("anyOf", ()):
        if part.get("type") != "null":
            yield from _parts(part, defined)
    if "$ref" in field:
        yield defined[field["$ref"].rpartition("/")[2]]
    yield field


def _help(games: dict[str, Schema]) -> str:
    """Games that say the same of an order share a sentence."""
    titles: dict[str, list[str]] = defaultdict(list)
    for title, field in games.items():
        words = ", ".join(map(str, field.get("enum", ())))
        said = [field.get("description", ""), f"One of {words}." if words else ""]
        titles[" ".join(filter(None, said)) or "For this attack."].append(title)
    return " ".join(f"{', '.join(names)}: {said}" for said, names in titles.items())


def _flag(name: str, games: dict[str, Schema]) -> Any:
    flag = name.replace("_", "-")
    types = {kind for field in games.values() for kind in field["type"]}

    def keep(context: typer.Context, value: Any) -> None:
        if value is not None:
            context.meta.setdefault(_GIVEN, {})[name] = value

    switch = types == {"boolean"}
    option = typer.Option(
        f"--{flag}/--no-{flag}" if switch else f"--{flag}",
        metavar=None if switch else "N" if types == {"integer"} else "WORD",
        help=_help(games),
        callback=keep,
        expose_value=False,
    )

    # Typer makes an option only from a function's parameter, so this one is here for that.
    def command(order: Any = None) -> None: ...

    command.__annotations__["order"] = Annotated[bool | None if switch else str | None, option]
    maker = typer.Typer(add_completion=False)
    maker.command()(command)
    (made,) = get_command(maker).params
    made.name = name
    return made
