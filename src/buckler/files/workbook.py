"""Excel and OpenDocument workbooks.

A few bytes of a workbook can describe billions of cells, and the library aborts its process when
it can't hold them. So it runs in a process of its own, with limits on memory and time.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from buckler import limits
from buckler.core.words import printable, quote
from buckler.errors import BadInput
from buckler.files.disk import Say, check_size
from buckler.files.spreadsheet import UNSAVED, Row, filled

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the container of .xls
_READER = Path(__file__).with_name("workbook_reader.py")


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def read_workbook(data: bytes, say: Say) -> dict[str, list[Row]]:
    """Each visible tab's visible rows that have anything in them."""
    check_size(data, limits.WORKBOOK_FILE_BYTES)
    too_large = BadInput(
        f"The workbook unpacks to more than the limits allow: {limits.FILE_BYTES:,} characters, "
        f"{limits.WORKBOOK_BYTES:,} bytes of memory and {limits.WORKBOOK_SECONDS} seconds. "
        "Copy the roster into a new one."
    )
    command = [sys.executable, "-P", _READER, limits.WORKBOOK_BYTES, limits.FILE_BYTES]
    try:
        ran = subprocess.run(
            list(map(str, command)),
            input=data,
            capture_output=True,
            timeout=limits.WORKBOOK_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise too_large from None
    found = json.loads(ran.stdout)
    if "error" in found:
        raise BadInput(f"This can't be read as a workbook: {printable(found['error'][:200])}.")
    for tab in found["hidden"]:
        say(f"The tab {quote(tab)} is hidden, and was left out.")
    if found["binary"]:
        say("Any hidden rows were read too. To leave them out, save it as .xlsx or .ods.")
    return {tab: _visible(tab, rows, say) for tab, rows in found["tabs"].items()}


def _visible(tab: str, rows: list[dict[str, Any]], say: Say) -> list[Row]:
    visible = []
    for found in rows:
        cells = [UNSAVED if cell is None else cell for cell in found["cells"]]
        for row in filled([Row(found["line"], cells, tab, found["spans"])]):
            if found["hidden"]:
                say(f"{row.place} is hidden, and was left out: {row.shown}.")
            else:
                visible.append(row)
    return visible
