"""The script that `workbook` runs: a workbook on standard input, its cells as JSON on output.

Its arguments are the most bytes of memory and characters of text. Past either, it fails.
"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    # Spreadsheets show 15 digits, so a sum that shows as 3 is 3.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _rows(book: CalamineWorkbook, tab: str) -> Iterator[tuple[int, list[str]]]:
    try:
        sheet: CalamineSheet = book.get_sheet_by_name(tab, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(tab, load_merged_cells=False), []
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in merged:
        # A cell merged down a column speaks for each of its rows.
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]
    for line, row in enumerate(rows, 1):
        if row.count("") < len(row):
            yield line, [_text(cell) for cell in row]


def _read(data: bytes, room: int) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found: dict[str, Any] = {"tabs": {}, "hidden": []}
    for tab in book.sheets_metadata:
        if tab.visible != SheetVisibleEnum.Visible:
            found["hidden"].append(tab.name)
        elif tab.typ == SheetTypeEnum.WorkSheet:
            for line, cells in _rows(book, tab.name):
                room -= len(cells) + sum(map(len, cells))
                if room < 0:
                    raise MemoryError
                found["tabs"].setdefault(tab.name, []).append((line, cells))
    return found


if __name__ == "__main__":
    memory, characters = map(int, sys.argv[1:])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already, or the system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        print(json.dumps(_read(sys.stdin.buffer.read(), characters)))
    except CalamineError as error:
        print(json.dumps({"error": str(error)}))
