"""Bytes in and out of files."""

import os
import re
import secrets
import stat
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from buckler import limits
from buckler.core.words import printable, quote
from buckler.errors import BadInput, ReadingWarning

# Near kin of Windows-1252, such as 1250, are left out: on a short file they pass for it.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman",
    "cp1251", "cp1252", "cp1253", "cp1255", "cp932", "cp949", "gb18030",
)  # fmt: skip

Say = Callable[[str], None]
"""Takes a remark on how a file was read."""


def warn(remark: str) -> None:
    """The `Say` of the Python API: a warning, at the line that called Buckler."""
    callers = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())
    )
    outside = (n for n, module in enumerate(callers, 1) if module.partition(".")[0] != "buckler")
    warnings.warn(remark, ReadingWarning, stacklevel=next(outside, 1))


def silent(remark: str) -> None:
    """The `Say` of a caller that has nobody to tell."""


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or just enough of them to show that it is past the limit."""
    try:
        with open(path, "rb") as file:
            return file.read(limits.WORKBOOK_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Can't read it: {reason}.", file=printable(str(path))) from None


def check_size(data: bytes | str, most: int = limits.FILE_BYTES) -> None:
    if len(data) > most:
        raise BadInput(f"The file is past the limit of {most:,} bytes.")


def as_text(data: bytes | str, say: Say) -> str:
    """Text from a file, without a Markdown fence that was copied along with it."""
    check_size(data)
    text = _decoded(data, say)
    lines = text.splitlines(keepends=True)
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled or not all(lines[n].startswith("```") for n in (filled[0], filled[-1])):
        return text
    lines[filled[0]] = lines[filled[-1]] = "\n"
    return "".join(lines)


def _decoded(data: bytes | str, say: Say) -> str:
    """Outside Unicode the encoding is a guess, which `say` is told."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    with suppress(UnicodeError):
        if 0 not in data:  # The usual case is spared the library's slow start.
            return data.decode("utf-8-sig")
    import chardet

    # A short Windows file can pass for Mac Roman, but that one's lines end in a bare return.
    unlikely = ["mac-roman"] if b"\n" in data else None
    encoding = chardet.detect(
        data, max_bytes=limits.FILE_BYTES, include_encodings=_ENCODINGS, exclude_encodings=unlikely
    )["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise BadInput("This is not a text file. If it should be, save it as UTF-8.") from None
    foreign = (word for word in re.findall(r'[^ \t\r\n,;"]+', text) if not word.isascii())
    if encoding and not encoding.lower().startswith("utf") and (example := next(foreign, None)):
        say(
            f"It isn't Unicode, and was read as {encoding}, which gives {quote(example)}. "
            "If that is wrong, save it as UTF-8."
        )
    return text.removeprefix("\ufeff")


def is_read_only(path: str | os.PathLike[str]) -> bool:
    """The mode counts too, since the superuser has access to everything."""
    return os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def write_whole(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Write a file so that it appears whole or not at all. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part") if target.name else target
    if is_read_only(path):
        raise BadInput("Can't write it: it is read-only.", file=printable(str(path)))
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
