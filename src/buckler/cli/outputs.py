"""Where a command's files go. A bad place is refused before the work, not after it."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from buckler.core.words import printable
from buckler.errors import BadInput

STDOUT = "-"
Force = Annotated[
    bool, typer.Option("--force", help="Replace an encounter or roster, though never the input.")
]
_ENCOUNTER_ENDINGS = (".yaml", ".yml", ".json")
# An encounter's list or a roster's header, even in a draft that doesn't load yet.
_ENCOUNTER_OR_ROSTER = re.compile(
    rb"""(?im)(^|[{,\xbf\xfe\xff])[ \t"']*combatants["' ]*:"""
    rb"""|(^|[,;|\t\r\xbf\xfe\xff])[" ]*name[" :*]*[,;|\t\r\n]"""
)


def check_outputs(
    paths: Iterable[str | None], sources: Iterable[str], force: bool, *, renews: bool = False
) -> None:
    """A source is never replaced. A command that `renews` may replace its earlier results."""
    from buckler.files.disk import is_read_only

    taken = {source: "the input is read from" for source in sources if os.path.isfile(source)}
    for path in paths:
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
            if not renews:
                reason = "it exists. To replace it, add --force"
            elif _is_encounter_or_roster(real):
                reason = "it is an encounter or a roster. To replace it, add --force"
        if reason:
            raise BadInput(f"Can't write it: {reason}.", file=printable(path) or "''")
        taken[path] = "another output goes"


def _same(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _is_encounter_or_roster(path: str) -> bool:
    from buckler.files.disk import read_bytes
    from buckler.files.workbook import is_workbook

    data = read_bytes(path)
    if data.startswith((b"<", b"\x89PNG")):
        return False
    # Without its zero bytes, UTF-16 spells these words as every other encoding does.
    found = _ENCOUNTER_OR_ROSTER.search(data.replace(b"\0", b""))
    return bool(found) or is_workbook(data) or path.lower().endswith(_ENCOUNTER_ENDINGS)


def write(path: str, content: bytes | str) -> None:
    """To a file, or to standard output in UTF-8, whatever the console's encoding."""
    from buckler.files.disk import write_whole

    if path == STDOUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    else:
        write_whole(path, content)
