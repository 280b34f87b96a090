"""The `buckler` command. Each command imports its engine when it runs, to keep start-up short."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

import buckler
from buckler.cli import (
    advise,
    bestiary,
    cards,
    check,
    day,
    examples,
    fight,
    fit,
    odds,
    report,
    roster,
    rules,
    schema,
    serve,
    simulate,
    solve,
    stand,
    sweep,
    tune,
    upgrades,
)
from buckler.cli.orders import TakesOrders
from buckler.cli.terminal import remark
from buckler.cli.usage import Command
from buckler.core.words import keyword, printable
from buckler.errors import BucklerError

BAD_INPUT = 2
INTERRUPTED = 130
_MOST_PROBLEMS = 200
_ABOUT_AN_ATTACK = (odds.odds, advise.advise, sweep.sweep)
_ONE_ANSWER = {"odds", "advise", "fight", "stand", "solve", "simulate"}


def _spelling(word: str) -> str:
    """Commands and options are read in any spelling, as keywords are."""
    return keyword(word).replace("_", "-")


app = typer.Typer(
    name="buckler",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": _spelling,
        "max_content_width": 100,
    },
)
for command in (
    serve.serve,
    odds.odds,
    advise.advise,
    fight.fight,
    stand.stand,
    solve.solve,
    simulate.simulate,
    day.day,
    fit.fit,
    upgrades.upgrades,
    tune.tune,
    sweep.sweep,
    report.report,
    cards.cards,
    check.check,
    rules.rules,
    examples.examples,
    bestiary.bestiary,
    schema.schema,
):
    app.command(cls=TakesOrders if command in _ABOUT_AN_ATTACK else Command)(command)
app.command("import", cls=Command)(roster.import_roster)
app.command("export", cls=Command)(roster.export_roster)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"buckler {buckler.__version__}")
        raise typer.Exit


@app.callback()
def _buckler(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact odds and the way to win, for Echelon and the 24-System.

    To begin, run "buckler serve" and press "Try a first fight". The manual is there too, under
    Manual. Each command's --help ends with an example.
    """


class _Remarks(logging.Handler):
    """What the library says of a long wait."""

    def emit(self, record: logging.LogRecord) -> None:
        remark(record.getMessage())


def main(args: list[str] | None = None) -> None:
    if args is None and _ONE_ANSWER.intersection(sys.argv[1:2]):
        # These make no garbage worth finding, but millions of objects to search for it.
        gc.disable()
        atexit.register(gc.freeze)
        # Nor do they want pydantic's plugins, for which it searches every installed package.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if args is None:
        engine = logging.getLogger("buckler.engine")
        engine.setLevel(logging.INFO)
        engine.addHandler(_Remarks())
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed before the start
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(args, prog_name="buckler")
        finally:
            sys.stdout.flush()
    except BucklerError as error:
        lines = printable(str(error)).split("\n")
        for line in lines[:_MOST_PROBLEMS]:
            remark(line)
        if len(lines) > _MOST_PROBLEMS:
            remark(f"and {len(lines) - _MOST_PROBLEMS} more.")
        sys.exit(BAD_INPUT)
    except (MemoryError, ImportError) as error:
        # This is how the system says that a library didn't fit.
        if isinstance(error, ImportError) and "failed to map segment" not in str(error):
            raise
        remark("There isn't enough memory for this. Close other programs, or ask for less.")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        # Nothing more can be written, and Python would complain again as it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"buckler: {error}")
