"""Bytes in and out of files."""

import math
import os
import secrets
import stat
from collections.abc import Callable
from pathlib import Path

from buckler import limits
from buckler.core.words import printable
from buckler.errors import BadInput

_ENCODINGS = ("utf_32", "utf_16", "utf_8", "cp1252")

Say = Callable[[str], None]
"""Takes a remark on how a file was read."""


def silent(remark: str) -> None:
    """The `Say` of a caller that has nobody to tell."""


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or just enough of them to show that it is past the limit."""
    try:
        with open(path, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Can't read it: {reason}.", file=printable(str(path))) from None


def as_text(data: bytes | str) -> str:
    """Text from a file in any of the encodings that editors and spreadsheets save."""
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"The file is past the limit of {limits.FILE_BYTES:,} bytes.")
    if isinstance(data, bytes):
        from charset_normalizer import from_bytes

        # On a short file the library's ranking can put mojibake first, so the order is ours.
        readings = from_bytes(
            data, cp_isolation=list(_ENCODINGS), preemptive_behaviour=False, threshold=math.inf
        )
        best = min(readings, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
        if best is None:
            raise BadInput("This is not a text file in UTF-8, UTF-16 or Windows-1252.")
        data = str(best)
    return data.removeprefix("\ufeff")


def write_whole(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Write a file so that it appears whole or not at all. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part") if target.name else target
    try:
        existing = os.stat(path).st_mode if os.path.exists(path) else None
        if existing and not stat.S_ISREG(existing):
            # A pipe or a device can't be swapped for a finished file.
            Path(path).write_bytes(data)
            return
        try:
            with open(draft, "xb") as file:
                if existing:
                    os.chmod(draft, stat.S_IMODE(existing))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Can't write it: {error.strerror}.", file=printable(str(path))) from None
