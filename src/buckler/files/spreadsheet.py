"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from buckler.core.words import INVISIBLE, quote
from buckler.errors import BadInput

SEPARATORS = ",;\t|"
UNSAVED = "#UNSAVED!"
"""What stands in a workbook's cell for a formula that has no saved value."""
ERROR_VALUE = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)|Err:5\d\d")
# Text that already has guards gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r＝＋－＠]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    tab: str = ""
    spans: Sequence[Sequence[int]] = ()
    """The first and last column of each cell that is merged across several."""

    @property
    def place(self) -> str:
        return f"Line {self.line}" + f" of the tab {quote(self.tab)}" * bool(self.tab)

    @property
    def shown(self) -> str:
        return quote(", ".join(" ".join(cell.split()) for cell in self.cells if cell))

    def fault(self, message: str, *path: str | int) -> BadInput:
        tab = f"tab {quote(self.tab)}" if self.tab else None
        return BadInput(message, *path, file=tab, line=self.line)


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that show anything, without the blanks around their cells and at their ends."""
    for row in rows:
        cells = [cell.strip() if INVISIBLE.sub("", cell).strip() else "" for cell in row.cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield row._replace(cells=cells)


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe."""
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_csv(text: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    """The rows that have anything in them, each with the line that it starts on."""
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cells):
                yield from filled([Row(line, cells)])
            line = reader.line_num + 1
    except csv.Error as error:
        message = f"This is not valid CSV: {error}. Check the quotation marks in this row."
        raise BadInput(message, line=line) from None
