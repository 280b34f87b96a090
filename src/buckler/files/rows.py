"""One row of a roster, as the plain data of a sheet."""

import re
from itertools import zip_longest
from typing import Any

from buckler.core.fields import is_blank, thousands_or_decimals
from buckler.core.words import quote
from buckler.errors import BadInput, FieldPath, Problems
from buckler.files import yaml_text
from buckler.files.columns import NOTES, PASSED_OVER, Column
from buckler.files.disk import Say
from buckler.files.spreadsheet import ERROR_VALUE, UNSAVED, Row, unguarded

_WITH_MAPPINGS = {("weapons",), ("armor",), ("allies",), ("tactics", "flee"), ("state", "uses")}
_NO_VALUE = (
    "This formula has no saved value. Open the workbook in a spreadsheet, and save it again."
)


def spread(row: Row, columns: list[Column]) -> Row:
    """A cell that is merged across several fields speaks for each. Text just needed the room."""
    cells = row.cells + [""] * (len(columns) - len(row.cells)) if row.spans else row.cells
    for left, right in row.spans:
        merged = [(n, column.path) for n, column in enumerate(columns) if left <= n <= right]
        if merged and merged[0][1] not in (NOTES, ("name",)):
            for number, path in merged:
                if path not in ((), NOTES):
                    cells[number] = cells[left]
    return row._replace(cells=cells)


def read_row(
    row: Row, columns: list[Column], decimal_comma: bool, say: Say, problems: Problems
) -> tuple[dict[str, Any], list[str | int]]:
    """The sheet, and the fields that it lacks because their cells are among the `problems`."""
    sheet: dict[Any, Any] = {}
    notes: list[str] = []
    unread: list[str | int] = []
    cells = zip_longest(columns[: len(row.cells)], row.cells)
    for number, (column, typed) in enumerate(cells, 1):
        (path, label, _), cell = column or Column(), unguarded(typed)
        blank = is_blank(typed) and path not in (NOTES, ("name",), ("turn", "who"))
        if not cell or blank or column == PASSED_OVER:
            continue
        if path == NOTES and cell == UNSAVED:
            say(f"{row.place} has a formula with no saved value in column {number}, left out.")
        elif path == NOTES:
            notes.insert(0 if label is None else len(notes), f"{label}: {cell}" if label else cell)
        elif fault := _fault(cell, path, decimal_comma):
            problems += row.fault(fault, f"column {number}").problems
            unread += path[:1]
        else:
            with problems.noting():
                _put(sheet, path, cell, row)
    return {**_listed(sheet), "notes": "\n".join(notes)}, unread


def _fault(cell: str, path: FieldPath, decimal_comma: bool) -> str | None:
    if cell == UNSAVED:
        return _NO_VALUE
    if not path:
        advice = "Give the column a title or, if a cell has a separator in it, quote that."
        return f"{quote(cell)} is under no header. {advice}"
    if ERROR_VALUE.fullmatch(cell):
        return f"{quote(cell)} is a formula's error."
    if decimal_comma and re.fullmatch(r"[1-9]\d{0,2},000", cell):
        return thousands_or_decimals(cell)
    return None


def _put(sheet: dict[Any, Any], path: FieldPath, cell: str, row: Row) -> None:
    holder = sheet
    for part in path[:-1]:
        holder = holder.setdefault(part, {}) if isinstance(holder, dict) else holder
    mixed = isinstance(holder, dict) and len({type(key) for key in (*holder, path[-1])}) > 1
    if not isinstance(holder, dict) or path[-1] in holder or mixed:
        raise row.fault("This is given in two ways in one row.", str(path[0]))
    holder[path[-1]] = _entries(cell, path, row)


def _entries(cell: str, path: FieldPath, row: Row) -> Any:
    """Some cells may spell entries as a file does: `sword, {name: bite}`, or `fallen: half`."""
    spelled = cell[0] == "[" or (":" in cell and path != ("allies",))
    if path not in _WITH_MAPPINGS or not spelled:
        return cell
    if len(path) > 1 and cell[0] not in "[{":
        cell = f"{{{cell}}}"
    try:
        entries = yaml_text.parse(cell if cell[0] == "[" else f"[{cell}]")[0]
    except BadInput as error:
        raise row.fault(error.problems[0].message, *path) from None
    return entries[0] if len(entries) == 1 and isinstance(entries[0], dict) else entries


def _listed(value: Any) -> Any:
    """Numbered parts as the lists that they are."""
    if not isinstance(value, dict):
        return value
    if value and all(isinstance(key, int) for key in value):
        return [_listed(value[key]) for key in sorted(value)]
    return {key: _listed(entry) for key, entry in value.items()}
