"""The commands, from what their `--help` says."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from typer.core import TyperOption
from typer.main import get_command

from buckler.cli import app
from buckler.cli.orders import TakesOrders
from buckler.cli.usage import EXAMPLES, argument_name
from tools.reference.markdown import joined, link, prose, table

_COMMON_FROM = 4
"""An option that this many commands take is described once, for all of them."""


@cache
def _commands() -> dict[str, Any]:
    return get_command(app).commands


def _options(command: Any) -> Iterator[tuple[str, str]]:
    for option in command.params:
        if isinstance(option, TyperOption) and not option.hidden:
            name = f"{', '.join(sorted(option.opts, key=len))} {option.metavar or ''}".strip()
            usual = f" Default: {option.default}." * bool(option.default and not option.is_flag)
            yield f"`{name}`", prose(option.help) + (" Required." if option.required else usual)


@cache
def _common() -> list[tuple[str, str]]:
    counts = Counter(row for command in _commands().values() for row in _options(command))
    return [row for row, count in counts.most_common() if count >= _COMMON_FROM]


def common_options() -> str:
    return table(("Option", "Meaning"), _common())


def _described(name: str, command: Any) -> str:
    arguments = [(argument_name(each), each.help) for each in command.arguments]
    options = list(_options(command))
    rows = [(f"`{word}`", prose(help)) for word, help in arguments if word != "FILE"]
    rows += [row for row in options if row not in _common()]
    shared = [f"`{row[0].strip('`').split()[0]}`" for row in options if row in _common()]
    shared += [f"a flag for each {link('Orders', text='order')}"] * isinstance(command, TakesOrders)
    line, does = EXAMPLES[name]
    usage = " ".join(["buckler", name, *(word for word, _ in arguments)])
    return joined(
        f"### {name}",
        f"`{usage}`: {prose(command.help)}",
        table(("Argument or option", "Meaning"), rows),
        f"It {'also ' * bool(rows)}takes {', '.join(shared)}." * bool(shared),
        f"For example, to {does[0].lower()}{does[1:].rstrip('.')}: `buckler {line}`",
    )


def commands() -> str:
    return joined(*(_described(name, command) for name, command in _commands().items()))
