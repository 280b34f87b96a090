"""Rosters: a row for each sheet, and a column for each field.

A nested field is a dotted column (`body.core`), and a list's entries may be numbered from 1
(`weapons.2.name`). House rules ride along as `rules.NAME`, and a fight under way as `turn.who` and
the like, so that an export loses nothing.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.fields import as_whole, is_blank, split
from buckler.core.game import Game
from buckler.core.words import quote
from buckler.errors import BadInput, FieldPath, Problem
from buckler.files import yaml_text
from buckler.files.blocks import Block, read_blocks
from buckler.files.columns import NOTES, Column, games_shown, kinds, read_header
from buckler.files.disk import Say, silent
from buckler.files.encounters import Rules, build, located, naming
from buckler.files.spreadsheet import ERROR_VALUE, Row, unguarded, write_csv
from buckler.games import PLAIN_ROSTER, find_game

_WITH_MAPPINGS = ("weapons", "armor")
_OF_THE_FIGHT = ("party_sides", "together", "rules", "turn")
_INTEGRITY = re.compile(r"(?i)integrity:? *(\d+)")
_EXPORTED = '"name","side"'.encode("utf-8-sig")  # how an export starts


def read_roster(
    data: bytes | str,
    system: str | None = None,
    rules: Rules = None,
    *,
    name: str | None = None,
    say: Say = silent,
    part: bool = False,
) -> Encounter:
    """An encounter from a roster's content: CSV, .xlsx or .ods.

    Without a `system`, the header shows the game. Errors give the line, and `name` as the file.
    `say` is given each remark on how it was read.
    """
    game = find_game(system) if system else None
    say = naming(name, say)
    exported = data[: len(_EXPORTED)] == _EXPORTED
    with located(name, {}):
        blocks = read_blocks(data, say)
        shown = {game.name: ""} if game else games_shown([block.header for block in blocks])
        if len(shown) > 1:
            clues = (f"{quote(title)} is {find_game(g).title}'s" for g, title in shown.items())
            raise blocks[0].header.fault(
                f"The columns are of two games: {' and '.join(clues)}. Say which game it is."
            )
        if shown:
            return _encounter(blocks, game or find_game(*shown), rules, exported, say, part)
        usual, remark = PLAIN_ROSTER
        say(remark)
        try:
            return _encounter(blocks, find_game(usual), rules, exported, say, part)
        except BadInput as error:
            raise BadInput.of([*error.problems, Problem(remark)]) from None


def _encounter(
    blocks: list[Block], game: Game, rules: Rules, exported: bool, say: Say, part: bool
) -> Encounter:
    sheets: list[dict[str, Any]] = []
    whole: dict[str, dict[str, Any]] = {}
    rows: dict[FieldPath, Row] = {}
    kept: dict[str, None] = {}
    party: dict[str, Any] = {}
    for block in blocks:
        columns = read_header(block.header, game)
        for row in block.rows:
            rows["combatants", len(sheets)] = row
            sheet = _sheet(row, columns)
            for group in ("rules", "turn"):
                for key, value in sheet.pop(group, {}).items():
                    if whole.setdefault(group, {}).setdefault(key, value) != value:
                        raise row.fault("An earlier row has another value.", group, key)
                    rows.setdefault((group, key), row)
            if "together" in sheet:
                party["together"] = sheet.pop("together")
            if "party_sides" in sheet:
                party.setdefault("party_sides", []).extend(split(sheet.pop("party_sides")))
                rows.setdefault(("party_sides",), row)
            sheets.append(sheet)
            for number, (column, cell) in enumerate(zip(columns, row.cells, strict=False), 1):
                if cell and column.label is not None:
                    kept[quote(column.label) if column.label else str(number)] = None
    for field in _switches_or_numbers(game):
        _settle_ones(field, sheets, rows, exported)
    for title in kept:
        say(f"The column {title} is no field of a sheet, so it was kept in the notes.")
    try:
        return build(
            {"system": game.name, "combatants": sheets, **whole, **party}, rules, part=part
        )
    except BadInput as error:
        raise BadInput.of(_in_rows(problem, rows) for problem in error.problems) from None


def _in_rows(problem: Problem, rows: dict[FieldPath, Row]) -> Problem:
    """Name a row by its line, and a field by its column."""
    if (row := rows.get(problem.path[:2])) is None:
        return problem
    path = problem.path[2:] if problem.path[0] == "combatants" else problem.path
    message = problem.message
    if len(path) == 1 and message == "This field is required.":
        message += f" If the row {row.shown} is no combatant, delete it."
    return row.fault(message, *path).problems[0]


def _switches_or_numbers(game: Game) -> list[str]:
    """The fields, such as `shield`, that take yes, no or an integrity."""
    fields = game.sheet.model_fields.items()
    return [name for name, field in fields if {bool, int} <= {*kinds(field.annotation)}]


def _settle_ones(
    field: str, sheets: list[dict[str, Any]], rows: dict[FieldPath, Row], exported: bool
) -> None:
    """A 1 is an integrity only beside higher ones, or where Buckler itself wrote it."""
    numbers = [as_whole(sheet.get(field)) for sheet in sheets]
    higher = any(number and number > 1 for number in numbers)
    if 1 in numbers and not higher and (0 in numbers or not exported):
        raise rows["combatants", numbers.index(1)].fault(
            "1 can mean yes, or an integrity of 1. Write 'yes' or 'integrity 1'.", field
        )
    for sheet in sheets:
        if spelled := _INTEGRITY.fullmatch(str(sheet.get(field))):
            sheet[field] = spelled[1]


def _sheet(row: Row, columns: list[Column]) -> dict[str, Any]:
    sheet: dict[Any, Any] = {}
    notes: list[str] = []
    cells = zip_longest(columns[: len(row.cells)], row.cells)
    for number, (column, typed) in enumerate(cells, 1):
        (path, label), cell = column or Column(), unguarded(typed)
        if not cell or (is_blank(typed) and path not in (NOTES, ("name",), ("turn", "who"))):
            continue
        if path == NOTES:
            notes.insert(0 if label is None else len(notes), f"{label}: {cell}" if label else cell)
            continue
        if not path:
            advice = "Give the column a title or, if a cell has a separator in it, quote that."
            raise row.fault(f"{quote(cell)} is under no header. {advice}", f"column {number}")
        if ERROR_VALUE.fullmatch(cell):
            raise row.fault(f"{quote(cell)} is a formula's error.", f"column {number}")
        holder = sheet
        for part in path[:-1]:
            holder = holder.setdefault(part, {}) if isinstance(holder, dict) else holder
        mixed = isinstance(holder, dict) and len({type(key) for key in (*holder, path[-1])}) > 1
        if not isinstance(holder, dict) or path[-1] in holder or mixed:
            raise row.fault("This is given in two ways in one row.", str(path[0]))
        holder[path[-1]] = _entries(cell, path, row)
    return {**_listed(sheet), "notes": "\n".join(notes)}


def _entries(cell: str, path: FieldPath, row: Row) -> Any:
    """A cell of weapons or armor may spell entries as a file does: `sword, {name: bite}`."""
    if len(path) > 1 or path[0] not in _WITH_MAPPINGS or not (cell[0] == "[" or ":" in cell):
        return cell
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


def write_roster(encounter: Encounter) -> bytes:
    """The encounter as a CSV roster, which `read_roster` turns back into the same encounter."""
    written = encounter.written(attack=True)
    sheets = written["combatants"] or [{}]
    sheets[0] |= {field: written[field] for field in _OF_THE_FIGHT if field in written}
    rows = [dict(_cells((), sheet)) for sheet in sheets]
    for field in _switches_or_numbers(encounter.game):
        for row in rows:
            if row.get((field,)) == 1:
                row[field,] = "integrity 1"
    order = [*encounter.game.sheet.model_fields, *_OF_THE_FIGHT]
    paths = dict.fromkeys([("name",), ("side",), *(path for row in rows for path in row)])
    columns = sorted(paths, key=lambda path: order.index(path[0]))
    return write_csv([[*map(".".join, columns)], *([row.get(c) for c in columns] for row in rows)])


def _cells(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from _cells((*path, key), entry)
    elif not isinstance(value, list):
        yield path, ("no", "yes")[value] if isinstance(value, bool) else value
    elif split(joined := ", ".join(map(str, value))) == [*map(str, value)] and _plain(value):
        yield path, joined or "[]"
    else:
        for number, entry in enumerate(value, 1):
            yield from _cells((*path, str(number)), entry)


def _plain(entries: list[Any]) -> bool:
    return not any(isinstance(entry, dict | list) for entry in entries)
