"""Rosters: a row for each sheet, and a column for each field.

A nested field is a dotted column (`body.core`), and a list's entries may be numbered from 1
(`weapons.2.name`). House rules ride along as `rules.NAME`, so that an export loses nothing.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any, get_args, get_origin

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.fields import Model, split
from buckler.core.game import Game
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, FieldPath, Problem
from buckler.files import yaml_text
from buckler.files.disk import Say, as_text, silent
from buckler.files.encounters import Rules, build, located
from buckler.files.spreadsheet import SEPARATORS, Row, read_csv, write_csv
from buckler.games import find_game

_TITLE_ROWS = 30
_WITH_MAPPINGS = ("weapons", "armor")


def read_roster(
    data: bytes | str,
    system: str | None = None,
    rules: Rules = None,
    *,
    name: str | None = None,
    say: Say = silent,
) -> Encounter:
    """An encounter from a CSV roster's content. Errors give the line, and `name` as the file."""
    game = find_game(system or "echelon")
    lines: yaml_text.Lines = {}
    with located(name, lines):
        if not system and "tier" not in map(keyword, _table(as_text(data), game)[0].cells):
            game = find_game("24-system")
        header, rows = _table(as_text(data), game)
        columns = _columns(header, game)
        sheets, house = [], dict[str, Any]()
        party: dict[str, list[Any]] = {}
        for index, row in enumerate(rows):
            lines["combatants", index] = row.line
            sheet = _sheet(row, columns)
            for rule, value in sheet.pop("rules", {}).items():
                if house.setdefault(rule, value) != value:
                    raise BadInput(
                        "An earlier row has another value.", "rules", rule, line=row.line
                    )
                lines.setdefault(("rules", rule), row.line)
            if "party_sides" in sheet:
                party.setdefault("party_sides", []).extend(split(sheet.pop("party_sides")))
                lines.setdefault(("party_sides",), row.line)
            sheets.append(sheet)
        try:
            return build(
                {"system": game.name, "rules": house, "combatants": sheets, **party}, rules
            )
        except BadInput as error:
            raise BadInput.of(_in_columns(problem, lines) for problem in error.problems) from None


def _in_columns(problem: Problem, lines: yaml_text.Lines) -> Problem:
    """Name a row by its line, and a field by its column."""
    if problem.path[:2] not in lines or problem.path[0] != "combatants":
        return problem
    return problem._replace(path=problem.path[2:], line=lines[problem.path[:2]])


def _table(text: str, game: Game) -> tuple[Row, list[Row]]:
    """The header is the early row that names the most fields, under whichever separator."""
    if not text.strip(SEPARATORS + ' \r\n"'):
        raise BadInput("It is empty. A roster starts with a header such as name,side.", line=1)

    def fields_in(row: Row) -> int:
        return len(
            {keyword(c[:100].split(".")[0]) for c in row.cells[:500]} & {*game.sheet.model_fields}
        )

    candidates = [
        (fields_in(row), -row.line, separator)
        for separator in SEPARATORS
        for row in islice(read_csv(text[:100_000], separator, strict=False), _TITLE_ROWS)
    ]
    found, line, separator = max(candidates, key=lambda c: c[:2], default=(0, -1, ","))
    if not found:
        raise BadInput("No row is a header, with columns such as name and side.", line=1)
    below = (row for row in read_csv(text, separator) if row.line >= -line)
    header, *rows = islice(below, limits.COMBATANTS + 2)
    if not rows:
        raise BadInput("There are no combatants under the header.", line=header.line)
    if len(rows) > limits.COMBATANTS:
        raise BadInput(
            f"This passes the limit of {limits.COMBATANTS} combatants.", line=rows[-1].line
        )
    return header, rows


def _columns(header: Row, game: Game) -> list[FieldPath]:
    """Each column's path in a sheet. An untitled column's is empty."""
    fields = {name: field.annotation for name, field in game.sheet.model_fields.items()}
    fields["party_sides"] = tuple
    columns: list[FieldPath] = []
    while not header.cells[-1]:
        header.cells.pop()
    if len(header.cells) > limits.COLUMNS:
        raise BadInput(f"This passes the limit of {limits.COLUMNS} columns.", line=header.line)
    for number, title in enumerate(header.cells, 1):
        try:
            path = _path(title, fields | {"rules": game.rules}) if title else ()
            if path and path in columns:
                raise BadInput(f"{quote(title)} is given twice.")
            if path == ("rules",):
                raise BadInput("Give each house rule its own column, such as rules.initiative.")
        except BadInput as error:
            raise BadInput(str(error), f"column {number}", line=header.line) from None
        columns.append(path)
    for name, field in game.sheet.model_fields.items():
        if field.is_required() and (name,) not in columns:
            raise BadInput(f"The column {quote(name)} is required.", line=header.line)
    return columns


def _kinds(annotation: Any) -> Iterator[Any]:
    """A type, and all the types inside it."""
    yield get_origin(annotation) or annotation
    for inner in get_args(annotation):
        yield from _kinds(inner)


def _path(title: str, fields: Mapping[str, Any]) -> FieldPath:
    head, _, rest = title.partition(".")
    name = choose(head.strip(), fields, "column")
    kinds = list(_kinds(fields[name]))
    if not rest:
        return (name,)
    if dict in kinds:
        return name, rest.strip()
    path: FieldPath = (name,)
    number, _, after = rest.partition(".")
    if tuple in kinds and number.strip().isdecimal() and len(number) < 5:
        path, rest = (name, int(number)), after
    models = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)]
    if rest and not models:
        raise BadInput(f"{quote(name)} has no part called {quote(rest)}.")
    inner = {part: field.annotation for m in models for part, field in m.model_fields.items()}
    return path + _path(rest, inner) if rest else path


def _sheet(row: Row, columns: list[FieldPath]) -> dict[str, Any]:
    sheet: dict[Any, Any] = {}
    for number, (path, cell) in enumerate(zip_longest(columns, row.cells), 1):
        if not cell:
            continue
        if not path:
            raise BadInput(
                f"{quote(cell)} is under no header. If a cell has a separator in it, quote it.",
                f"column {number}",
                line=row.line,
            )
        holder = sheet
        for part in path[:-1]:
            holder = holder.setdefault(part, {}) if isinstance(holder, dict) else holder
        mixed = isinstance(holder, dict) and len({type(key) for key in (*holder, path[-1])}) > 1
        if not isinstance(holder, dict) or path[-1] in holder or mixed:
            raise BadInput("This is given in two ways in one row.", str(path[0]), line=row.line)
        holder[path[-1]] = _entries(cell, path, row.line)
    return dict(_listed(sheet))


def _entries(cell: str, path: FieldPath, line: int) -> Any:
    """A cell of weapons or armor may spell entries as a file does: `sword, {name: bite}`."""
    if len(path) > 1 or path[0] not in _WITH_MAPPINGS or not (cell[0] == "[" or ":" in cell):
        return cell
    try:
        entries = yaml_text.parse(cell if cell[0] == "[" else f"[{cell}]")[0]
    except BadInput as error:
        raise BadInput(error.problems[0].message, *path, line=line) from None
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
    written = encounter.written()
    sheets = written["combatants"] or [{}]
    sheets[0]["rules"] = written.get("rules", {})
    if "party_sides" in written:
        sheets[0]["party_sides"] = written["party_sides"]
    rows = [dict(_cells((), sheet)) for sheet in sheets]
    order = [*encounter.game.sheet.model_fields, "party_sides", "rules"]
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
    return not any(isinstance(entry, dict) for entry in entries)
