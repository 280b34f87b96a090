"""Finding the headers in a spreadsheet, and the combatants' rows under each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from buckler import limits
from buckler.core.fields import as_switch, as_whole, is_blank
from buckler.core.words import keyword, quote
from buckler.errors import BadInput
from buckler.files.columns import built_in
from buckler.files.disk import Say
from buckler.files.spreadsheet import ERROR_VALUE, SEPARATORS, UNSAVED, Row, read_csv
from buckler.files.titles import head, heads
from buckler.files.workbook import read_workbook

_TITLE_ROWS = 30
_TOTALS = {
    "total", "totals", "subtotal", "sum", "average", "summe", "gesamt", "gesamtergebnis",
    "ergebnis", "totale", "totaal", "somme", "suma", "итого",
}  # fmt: skip


@dataclass
class Block:
    header: Row
    rows: list[Row]
    decimal_comma: bool = False
    """Whether it was saved where a comma in a number may well start its decimals."""

    @cached_property
    def fields(self) -> list[str]:
        return heads(self.header.cells[: limits.COLUMNS])

    def cell(self, row: Row, field: str) -> str:
        under = zip(self.fields, row.cells, strict=False)
        return next((cell for title, cell in under if title == field), "")


def _all_fields() -> set[str]:
    return {field for game in built_in() for field in game.sheet.model_fields}


def has_header(text: str) -> bool:
    """Whether one of its first rows has a column of names and another field's."""
    fields = _all_fields()
    titles = (_named(row, fields) for mark in SEPARATORS for row in _first_rows(text, mark))
    return any(len(named) > 1 and named & {"name", "creature"} for named in titles)


def read_blocks(data: bytes | str, say: Say) -> list[Block]:
    """Every row that isn't blank is in a block, or is told of. Bytes are a workbook."""
    fields = _all_fields()
    tabs: dict[str, Iterable[Row]]
    separator = _separator(data, fields) if isinstance(data, str) else ""
    tabs = (
        {"": read_csv(data, separator)} if isinstance(data, str) else {**read_workbook(data, say)}
    )
    listed = {tab: list(islice(rows, 4 * limits.COMBATANTS)) for tab, rows in tabs.items()}
    if not any(listed.values()):
        raise BadInput("It is empty. A roster starts with a header such as name,side.", line=1)
    blocks: list[Block] = []
    for tab, rows in listed.items():
        ranks = [_rank(row, fields) for row in rows[:_TITLE_ROWS]]
        # Beside other tabs, one that shares a single title with a roster is something else.
        if max(ranks, default=0) > (len(listed) > 1):
            if len(rows) == 4 * limits.COMBATANTS:
                raise _too_many(rows[-1])
            blocks += _blocks(rows, ranks.index(max(ranks)), fields, say)
        elif tab:
            say(f"The tab {quote(tab)} has no header with name and side, and was left out.")
    if not blocks:
        raise BadInput("No row is a header, with columns such as name and side.", line=1)
    rows = [row for block in blocks for row in block.rows]
    if not rows:
        raise blocks[0].header.fault("There are no combatants under the header.")
    if len(rows) > limits.COMBATANTS:
        raise _too_many(rows[limits.COMBATANTS])
    if sum(len(block.header.cells) for block in blocks) > limits.COLUMNS:
        raise blocks[-1].header.fault(f"This passes the limit of {limits.COLUMNS} columns.")
    for block in blocks:
        block.decimal_comma = separator == ";"
    for block in blocks[1:]:
        say(f"{block.header.place} is another header. The rows under it are in the same fight.")
    return blocks


def _too_many(row: Row) -> BadInput:
    return row.fault(f"This passes the limit of {limits.COMBATANTS} combatants.")


def _named(row: Row, fields: set[str]) -> set[str]:
    return fields.intersection(heads(row.cells[: limits.COLUMNS]))


def _rank(row: Row, fields: set[str]) -> int:
    """How much a row is like a header. All that have a name and a side are equal."""
    named = _named(row, fields)
    return len(fields) if {"name", "side"} <= named else len(named)


def _first_rows(text: str, separator: str) -> Iterator[Row]:
    return islice(read_csv(text[:100_000], separator, strict=False), _TITLE_ROWS)


def _separator(text: str, fields: set[str]) -> str:
    def best(separator: str) -> int:
        return max((_rank(row, fields) for row in _first_rows(text, separator)), default=0)

    return max(SEPARATORS, key=best)


def _blocks(rows: list[Row], first: int, fields: set[str], say: Say) -> Iterator[Block]:
    blocks = [Block(rows[first], [])]
    titles = rows[:first]
    for row in rows[first + 1 :]:
        named, above = _named(row, fields), blocks[-1].rows
        if {"name", "side"} <= named or (
            len(named) > 1 and head(blocks[-1].cell(row, "name")) == "name"
        ):
            while above and sum(map(bool, above[-1].cells)) == 1:
                titles.append(above.pop())
            blocks.append(Block(row, []))
        elif _is_banner(row, blocks[-1]):
            titles.append(row)
        else:
            above.append(row)
    sides = {keyword(block.cell(row, "side")) for block in blocks for row in block.rows} - {""}
    for row in sorted(titles):
        if blocks[0].cell(row, "name") and keyword(blocks[0].cell(row, "side")) in sides:
            raise row.fault("This combatant is above the header. Move the header to the top.")
        if not row.cells[0].lower().startswith("sep="):
            say(f"{row.place} was taken for a title, and left out: {row.shown}.")
    for block in blocks:
        yield Block(block.header, _combatants(block, say))


def _combatants(block: Block, say: Say) -> list[Row]:
    kept = []
    for row in block.rows:
        if _is_total(row, block):
            say(f"{row.place} was taken for totals, and left out: {row.shown}.")
        elif all(is_blank(cell.strip(":")) for cell in row.cells):  # Markdown aligns with colons.
            say(f"{row.place} has only dashes, and was left out.")
        else:
            kept.append(row)
    # A sheet is often made ready for more rows than it has, with formulas or unticked boxes.
    spare = list(takewhile(lambda row: _is_nobodys(row, block), reversed(kept)))
    if len(spare) == 1:
        say(f"{spare[0].place} was taken for totals, and left out: {spare[0].shown}.")
    elif spare:
        say(f"{spare[-1].place} and the rows under it name nobody, and were left out.")
    return kept[: len(kept) - len(spare)]


def _is_banner(row: Row, block: Block) -> bool:
    """One cell, merged across two or more of the columns: a heading such as "Second wave"."""
    alone = [column for column, cell in enumerate(row.cells) if cell]
    across = (block.fields[left : right + 1] for left, right in row.spans if alone == [left])
    return any(sum(map(bool, fields)) > 1 for fields in across)


def _is_total(row: Row, block: Block) -> bool:
    """Numbers after a word such as Total."""
    words = [cell for cell in row.cells if cell not in ("", UNSAVED) and as_whole(cell) is None]
    name, side = block.cell(row, "name"), block.cell(row, "side")
    labelled = bool(words) and not _TOTALS.isdisjoint(head(words[0]).split("_"))
    return labelled and not (name and side in words)


def _is_nobodys(row: Row, block: Block) -> bool:
    """It has no name, no side and no words."""
    return not (block.cell(row, "name") or block.cell(row, "side")) and all(
        cell in ("", UNSAVED)
        or as_whole(cell) is not None
        or as_switch(cell) is False
        or ERROR_VALUE.fullmatch(cell)
        for cell in row.cells
    )
