"""Refusing a bad place for a file before the work, not after it."""

import os
from collections.abc import Iterable

from buckler.core.words import printable
from buckler.errors import BadInput


def check_writable(paths: Iterable[str | None], source: str) -> None:
    """`source` is the encounter file, which an output must never replace."""
    taken = (
        {os.path.realpath(source): "the encounter is read from"} if os.path.isfile(source) else {}
    )
    for path in paths:
        if path is None:
            continue
        real = os.path.realpath(path)
        folder, reason = os.path.dirname(real), None
        if real in taken:
            reason = f"{taken[real]} there"
        elif os.path.isdir(real) or path.endswith(os.sep):
            reason = "it is a folder"
        elif not os.path.exists(path) and not os.path.isdir(folder):
            reason = "its folder doesn't exist"
        elif not os.access(path if os.path.exists(path) else folder, os.W_OK):
            reason = "permission is denied"
        if reason:
            raise BadInput(f"Can't write it: {reason}.", file=printable(path) or "''")
        taken[real] = "another output goes"
