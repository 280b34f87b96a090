"""Output for people. Everything printed is text: no markup in a name is ever obeyed."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from buckler.core.words import percent

if TYPE_CHECKING:
    from rich.console import Console

_PIPED_WIDTH = 100
_EIGHTHS = " ▏▎▍▌▋▊▉"
_PATIENCE_SECONDS = 1.0
_LOG_SECONDS = 5.0


def _console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    console = Console(
        file=stream,
        markup=False,
        emoji=False,
        highlight=False,
        color_system=None if os.environ.get("NO_COLOR") else "auto",  # rich alone would keep bold
    )
    if not stream.isatty() and "COLUMNS" not in os.environ:
        console.width = _PIPED_WIDTH
    return console


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def remark(text: str) -> None:
    """Something said beside the answer, on standard error."""
    print(f"buckler: {text}", file=sys.stderr)


def bar(chance: float | Fraction, width: int = 20) -> str:
    """A bar that shows something for any chance above 0."""
    eighths = max(round(float(chance) * width * 8), int(chance > 0))
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return "#" * (eighths // 8) or "." * bool(eighths)
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


class Page:
    """Standard output, wrapped to its width."""

    def __init__(self) -> None:
        self._console = _console()

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        from rich.text import Text

        width = max(10, self._console.width - indent)
        for line in Text(text).wrap(self._console, width, overflow="fold") if text else [Text()]:
            shown = " " * indent + line.plain.rstrip()
            self._console.print(Text(shown, style), soft_wrap=True)

    def heading(self, text: str) -> None:
        self.say()
        self.say(text, "bold")

    def table(
        self,
        columns: Sequence[str],
        rows: Iterable[Sequence[str]],
        marked: int | None = None,
        if_too_wide: str = "",
    ) -> None:
        """Columns whose title starts with `>` are set right. Untitled tables have no header.

        Where the columns can't fit, each row becomes a paragraph, so that nothing is cut off.
        """
        from rich.cells import cell_len

        titles = [title.removeprefix(">") for title in columns]
        body = [list(row) for row in rows]
        lines = [titles, *body] if any(titles) else body
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        last_starts = 2 + sum(widths[:-1]) + 2 * len(widths[:-1])
        room = self._console.width - last_starts
        wraps = not columns[-1].startswith(">") and room >= 24
        if lines and room < widths[-1] and not wraps:
            for row in body:
                cells = (
                    f"{title} {cell}".strip()
                    for title, cell in zip(titles, row, strict=True)
                    if cell
                )
                self.say(", ".join(cells), indent=2)
            if if_too_wide:
                self.say(if_too_wide)
            return
        for row in lines:
            picked = marked is not None and row is body[marked]
            style = "dim" if row is titles else "bold green" * picked
            self._row(columns, row, widths, last_starts, style)

    def _row(
        self,
        columns: Sequence[str],
        row: list[str],
        widths: list[int],
        last_starts: int,
        style: str,
    ) -> None:
        from rich.cells import cell_len
        from rich.text import Text

        cells = []
        for title, cell, width in zip(columns, row, widths, strict=True):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if title.startswith(">") else cell + gap)
        room = max(1, self._console.width - last_starts)
        last = Text(cells[-1].rstrip()).wrap(self._console, room, overflow="fold")
        lead = "  " + "".join(f"{cell}  " for cell in cells[:-1])
        for part in list(last) or [Text()]:
            self._console.print(Text((lead + part.plain).rstrip(), style), soft_wrap=True)
            lead = " " * last_starts

    def bars(
        self, chances: Iterable[tuple[str, float | Fraction]], marked: int | None = None
    ) -> None:
        rows = [(label, percent(chance), bar(chance)) for label, chance in chances]
        self.table(["", ">", ""], rows, marked)


@contextmanager
def progress(doing: str, unit: str) -> Iterator[Callable[[int, int | None], None]]:
    """Progress on standard error, once the work has gone on long enough to need it."""
    due = time.monotonic() + _PATIENCE_SECONDS
    live: Any = None

    def report(done: int, total: int | None) -> None:
        nonlocal due, live
        if time.monotonic() < due:
            return
        counts = f"{done:,}{f' of {total:,}' if total else ''} {unit}".rstrip()
        if not sys.stderr.isatty():
            print(f"{doing}: {counts}", file=sys.stderr, flush=True)
            due = time.monotonic() + _LOG_SECONDS
            return
        if live is None:
            from rich.progress import BarColumn, Progress, TextColumn

            columns = TextColumn(doing), BarColumn(), TextColumn("{task.description}")
            live = stack.enter_context(Progress(*columns, console=_console(True), transient=True))
            live.add_task("")
        live.update(live.task_ids[0], completed=done, total=total, description=counts)
        if done == total:
            stack.close()  # another bar may follow
            live = None

    with ExitStack() as stack:
        try:
            yield report
        except KeyboardInterrupt:
            stack.close()
            print("Stopped.", file=sys.stderr)
            raise
