"""Where a command's files go. A bad place is refused before the work, not after it."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Annotated, NamedTuple

import typer

from buckler.core.words import printable
from buckler.errors import BadInput

STDOUT = "-"
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that is there, though never the input.")
]


class Result(NamedTuple):
    """A kind of output that a command may write again over its own."""

    called: str
    pattern: bytes
    """What only a file of this kind has."""


REPORT = Result("a balance report", rb"(?s)\A\s*<!doctype html>.{0,2000}: balance report</title>")
CHART = Result("a chart of Buckler's", rb"(?s)\A(\x89PNG|<\?xml).{0,2000}Buckler chart")
# A varied path comes first and a measure later, and no title is a roster's.
SWEEP_CSV = Result(
    "a sweep's CSV",
    rb'\A\xef\xbb\xbf(?![^\r\n]*"(?i:name|side|creature)")'
    rb'"([^".]|"")*+\.[^"][^\r\n]*,"((hit|survive|score|win)\.|success")[^\r\n]*\r\n',
)


def check_outputs(
    outputs: Iterable[tuple[str | None, Result | None]], sources: Iterable[str], force: bool
) -> None:
    """Each output is a path, and the kind of file that it may replace without `force`.

    A source is never replaced.
    """
    from buckler.files.disk import is_read_only, read_bytes

    taken = {source: "the input is read from" for source in sources if os.path.isfile(source)}
    for path, kind in outputs:
        if path is None or path == STDOUT:
            continue
        real = os.path.realpath(path)
        folder, reason = os.path.dirname(real), None
        if clash := next((why for other, why in taken.items() if _same(path, other)), None):
            reason = f"{clash} there"
        elif os.path.isdir(real) or path.endswith(os.sep):
            reason = "it is a folder"
        elif not os.path.exists(path) and not os.path.isdir(folder):
            reason = "its folder doesn't exist"
        elif is_read_only(path):
            reason = "it is read-only"
        elif not os.path.exists(path) and not os.access(folder, os.W_OK):
            reason = "permission is denied"
        elif not force and os.path.isfile(path) and os.path.getsize(path):
            if not kind:
                reason = "it exists. To replace it, add --force"
            elif not re.match(kind.pattern, read_bytes(real)):
                reason = f"it exists, and isn't {kind.called}. To replace it, add --force"
        if reason:
            raise BadInput(f"Can't write it: {reason}.", file=printable(path) or "''")
        taken[path] = "another output goes"


def _same(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def write(path: str, content: bytes | str) -> None:
    """To a file, or to standard output in UTF-8, whatever the console's encoding."""
    from buckler.files.disk import write_whole

    if path == STDOUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    else:
        write_whole(path, content)
