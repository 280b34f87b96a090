"""The script that `workbook` runs: a workbook on standard input, its cells as JSON on output.

Its arguments are the most bytes of memory and characters of text. Past either, it fails.

Calamine gives the cells' values. It tells nothing of hidden rows, of formulas that have no saved
value or of an OpenDocument's merged cells, so those are looked up in the workbook's XML, or
with xlrd for the old .xls format.
"""

import io
import json
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile, is_zipfile

import xlrd  # type: ignore[import-untyped]
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_DRAWN = ":xmlns:drawing:"
Cell = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Layout:
    hidden: list[range] = field(default_factory=list)
    values: dict[Cell, str | None] = field(default_factory=dict)
    """In place of calamine's. None is a formula that has no saved value."""
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _elements(archive: ZipFile, part: str, *names: str) -> Iterator[Element]:
    """Each element with one of these names, as it ends."""
    with archive.open(part) as xml:
        for _, element in iterparse(xml):
            if _local(element.tag) in names:
                yield element
                element.clear()


def _excel_layouts(archive: ZipFile) -> Iterator[tuple[str, Layout]]:
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    parts = {link.get("Id"): posixpath.join("/xl", link.attrib["Target"]) for link in links}
    for tab in map(_attributes, _elements(archive, "xl/workbook.xml", "sheet")):
        if tab.get("id") not in parts:  # a macro's module has no cells
            continue
        layout, line = Layout(), 0
        for row in _elements(archive, posixpath.normpath(parts[tab["id"]])[1:], "row"):
            line, column = int(row.get("r", line + 1)), -1
            if row.get("hidden") in ("1", "true"):
                layout.hidden.append(range(line - 1, line))
            for cell in row:
                column = _column(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                inside = {_local(part.tag): part.text for part in cell}
                empty_text = "v" in inside and cell.get("t") == "str"
                if "f" in inside and not (inside.get("v") or empty_text or "is" in inside):
                    layout.values[line - 1, column] = None
        yield tab["name"], layout


def _column(reference: str) -> int:
    number = 0
    for letter in re.sub("[^A-Z]", "", reference.upper()):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _open_document_layouts(archive: ZipFile) -> Iterator[tuple[str, Layout]]:
    layout, top = Layout(), 0
    for element in _elements(archive, "content.xml", "table", "table-row"):
        row = _attributes(element)
        if _local(element.tag) == "table":
            yield row.get("name", ""), layout
            layout, top = Layout(), 0
            continue
        lines, left = range(top, top + int(row.get("number-rows-repeated", 1))), 0
        if row.get("visibility") in ("collapse", "filter"):
            layout.hidden.append(lines)
        for child in element:
            cell = _attributes(child)
            down, across = (int(cell.get(f"number-{n}-spanned", 1)) for n in ("rows", "columns"))
            if down * across > 1:
                layout.merged.append(((top, left), (top + down - 1, left + across - 1)))
            if "formula" in cell and "value-type" not in cell and child.find("{*}p") is None:
                layout.values[top, left] = None
            elif cell.get("value-type") == "string" and any(_DRAWN in part.tag for part in child):
                # Calamine would add the caption of a picture that is anchored to the cell.
                layout.values[top, left] = "\n".join(map(_written, child.findall("{*}p")))
            left += int(cell.get("number-columns-repeated", 1))
        top = lines.stop


def _written(text: Element) -> str:
    blank = " " if _local(text.tag) in ("s", "tab", "line-break") else ""
    return (text.text or blank) + "".join(_written(part) + (part.tail or "") for part in text)


def _old_excel_layouts(data: bytes) -> Iterator[tuple[str, Layout]]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=sys.stderr)
    for sheet in book.sheets():
        hidden = [range(row, row + 1) for row, info in sheet.rowinfo_map.items() if info.hidden]
        yield sheet.name, Layout(hidden)


def _layouts(data: bytes) -> dict[str, Layout] | None:
    """None for a format whose layout can't be read, such as .xlsb."""
    if not data.startswith(b"PK"):
        return dict(_old_excel_layouts(data))
    if is_zipfile(io.BytesIO(data)):
        with ZipFile(io.BytesIO(data)) as archive:
            if "content.xml" in archive.namelist():
                return dict(_open_document_layouts(archive))
            if "xl/workbook.xml" in archive.namelist():
                return dict(_excel_layouts(archive))
    return None


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    # Spreadsheets show 15 digits, so a sum that shows as 3 is 3.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _put(cells: list[str | None], column: int, value: str | None) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = value


def _rows(book: CalamineWorkbook, tab: str, layout: Layout) -> Iterator[dict[str, Any]]:
    """A formula that has no saved value is None."""
    try:
        sheet = book.get_sheet_by_name(tab, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(tab, load_merged_cells=False), layout.merged
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows: dict[int, list[str | None]] = {
        number: [_text(cell) for cell in row]
        for number, row in enumerate(values)
        if row.count("") < len(row)
    }
    for (number, column), value in layout.values.items():
        _put(rows.setdefault(number, []), column, value)
    spans: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, left), (bottom, right) in merged:
        # A merged cell speaks for each of its rows, and hides whatever they held.
        value = next(iter(rows.get(top, [])[left : left + 1]), "")
        for number in filter(range(top, bottom + 1).__contains__, rows):
            _put(cells := rows[number], left, value)
            cells[left + 1 : right + 1] = [""] * len(cells[left + 1 : right + 1])
            spans[number] += [(left, right)] * (right > left)
    for number in sorted(rows):
        hidden = any(number in lines for lines in layout.hidden)
        yield {"line": number + 1, "cells": rows[number], "spans": spans[number], "hidden": hidden}


def _read(data: bytes, room: int) -> dict[str, Any]:
    book, layouts = CalamineWorkbook.from_filelike(io.BytesIO(data)), _layouts(data)
    found: dict[str, Any] = {"tabs": {}, "hidden": [], "binary": layouts is None}
    for tab in book.sheets_metadata:
        if tab.visible != SheetVisibleEnum.Visible:
            found["hidden"].append(tab.name)
        elif tab.typ == SheetTypeEnum.WorkSheet:
            for row in _rows(book, tab.name, (layouts or {}).get(tab.name, Layout())):
                room -= sum(1 + len(cell or "") for cell in row["cells"])
                if room < 0:
                    raise MemoryError
                found["tabs"].setdefault(tab.name, []).append(row)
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
    except (CalamineError, xlrd.XLRDError, BadZipFile, ParseError, KeyError, ValueError) as error:
        print(json.dumps({"error": str(error)}))
