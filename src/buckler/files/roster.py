"""Rosters: a row for each sheet, and a column for each field.

A nested field is a dotted column (`body.core`), and a list's entries may be numbered from 1
(`weapons.2.name`). House rules ride along as `rules.NAME`, and a fight under way as `turn.who` and
the like, so that an export loses nothing. So do `places`, `allies` and `bystanders`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from buckler.core.encounter import Encounter, may_be_party
from buckler.core.fields import REQUIRED, as_whole, split
from buckler.core.game import Game
from buckler.core.words import keyword, quote
from buckler.errors import BadInput, FieldPath, Problem, Problems
from buckler.files.blocks import Block, has_header, read_blocks
from buckler.files.columns import (
    OF_THE_FIGHT,
    PASSED_OVER,
    games_shown,
    keep,
    kinds,
    read_header,
    required,
)
from buckler.files.disk import Say, as_text, warn
from buckler.files.encounters import Rules, build, loads, located, naming
from buckler.files.rows import read_row, spread
from buckler.files.spreadsheet import Row, write_csv
from buckler.files.titles import heads, stands_for
from buckler.files.workbook import is_workbook
from buckler.games import PLAIN_ROSTER, find_game

_LIKELY_ROLLED = 10
_FEW = 3
_KEY_OF_AN_ENCOUNTER = re.compile(r"""(?im)(^|[{,])[ \t]*+["']?(system|combatants)["']?[ \t]*+:""")
_OF_THE_FIGHT = (*OF_THE_FIGHT, "rules", "turn")
_INTEGRITY = re.compile(r"(?i)integrity:? *(\d+)")
_EXPORTED = '"name","side"'.encode("utf-8-sig")  # how an export starts


def read_roster(
    data: bytes | str,
    system: str | None = None,
    rules: Rules = None,
    *,
    name: str | None = None,
    say: Say = warn,
    part: bool = False,
    at_table: bool = False,
    side: str | None = None,
) -> Encounter:
    """An encounter from a roster's content: CSV, .xlsx or .ods.

    Without a `system`, the header shows the game. `side` is for a list that has no such column.
    Errors give the line, and `name` as the file. `say` is given each remark on how it was read.
    """
    game = find_game(system) if system else None
    told = naming(name, say)
    exported = data[: len(_EXPORTED)] == _EXPORTED
    if isinstance(data, str) or not is_workbook(data):
        with located(name, {}):
            data = as_text(data, told)
        if _KEY_OF_AN_ENCOUNTER.search(data) and not has_header(data):  # saved as .txt, say
            return loads(data, rules, name=name, say=say, part=part, at_table=at_table, side=side)
    with located(name, {}):
        blocks, guess = read_blocks(data, told), None
        shown = {game.name: ""} if game else games_shown([block.header for block in blocks])
        if len(shown) > 1:
            clues = (f"{quote(title)} is {find_game(g).title}'s" for g, title in shown.items())
            raise blocks[0].header.fault(
                f"The columns are of two games: {' and '.join(clues)}. Say which game it is."
            )
        if not shown:
            usual, guess = PLAIN_ROSTER
            game = find_game(usual)
            told(guess)
        reader = _Reader(game or find_game(*shown), told, side, part)
        file, faults = reader.read(blocks, exported), Problems()
        with faults.noting():
            encounter = build(file, rules, say=told, part=part, at_table=at_table)
        problems = reader.with_places(faults)
        if problems:
            raise BadInput.of([*problems, *([Problem(guess)] if guess else [])])
        return encounter


class _Reader:
    """Turns blocks of rows into the plain data of a file, and notes every problem on the way."""

    def __init__(self, game: Game, say: Say, side: str | None, part: bool) -> None:
        self._game, self._say, self._side, self._part = game, say, side, part
        self._problems = Problems()
        self._sheets: list[dict[str, Any]] = []
        self._whole: dict[str, Any] = {}
        self._rows: dict[FieldPath, Row] = {}
        self._unread: set[FieldPath] = set()
        """The fields that were passed over, for a problem that has been noted."""

    def read(self, blocks: list[Block], exported: bool) -> dict[str, Any]:
        own: dict[str, str | None] = {}
        usual_sides = self._usual_sides(blocks)
        sides = {*filter(None, usual_sides), *(side for b in blocks for side in _sides_in(b))}
        for block, side in zip(blocks, usual_sides, strict=True):
            optional = ["side"] if side else []
            columns = read_header(
                block.header,
                block.rows,
                self._game,
                self._say,
                self._problems,
                optional,
                sides=sides,
                part=self._part,
            )
            given = {column.path[0] for column in columns if column.path}
            usual = {} if "side" in given or not side else {"side": side}
            if usual:
                what = f"The tab {quote(block.header.tab)}" if block.header.tab else "It"
                self._say(f"{what} has no column of sides, so its rows are on {quote(side)}.")
            for row in block.rows:
                place = ("combatants", len(self._sheets))
                self._unread |= {(*place, f) for f in required(self._game) if f not in given}
                self._rows[place] = row = spread(row, columns)
                sheet, unread = read_row(
                    row, columns, block.decimal_comma, self._say, self._problems
                )
                self._unread |= {(*place, field) for field in unread}
                self._sheets.append(self._without_the_fights(usual | sheet, row))
                for number, (column, cell) in enumerate(zip(columns, row.cells, strict=False), 1):
                    if cell and column.label is not None and column != PASSED_OVER:
                        own[quote(column.label) if column.label else str(number)] = column.akin
        for field in _switches_or_numbers(self._game):
            with self._problems.noting():
                _settle_ones(field, self._sheets, self._rows, exported)
        self._say_kept(own)
        if not exported:
            self._say_if_rolled()
        return {"system": self._game.name, "combatants": self._sheets, **self._whole}

    def _usual_sides(self, blocks: list[Block]) -> list[str | None]:
        """Each block's side, if it has no such column. A tab's name may tell it."""
        tabs, side = [block.header.tab for block in blocks], self._side
        if side and any(keyword(tab) == keyword(side) for tab in tabs):
            return [*tabs]
        if side and not may_be_party(side):
            return [tab if may_be_party(tab) else side for tab in tabs]
        return [side] * len(blocks)

    def _say_kept(self, own: dict[str, str | None]) -> None:
        """Tell of the user's own columns. Each comes with the field that it may be meant for."""
        plain = [title for title, akin in own.items() if not akin]
        if len(plain) > _FEW:
            self._say(
                f"These columns are no fields, and were kept in the notes: {', '.join(plain)}."
            )
            own = {title: akin for title, akin in own.items() if akin}
        for title, akin in own.items():
            advice = f" If it is {quote(akin)}, call it that." if akin else ""
            self._say(
                f"The column {title} is no field of a sheet, so it was kept in the notes.{advice}"
            )

    def _say_if_rolled(self) -> None:
        bonus = max(as_whole(sheet.get("initiative")) or 0 for sheet in self._sheets)
        totals = any("initiative_total" in sheet for sheet in self._sheets)
        if bonus >= _LIKELY_ROLLED and not totals:
            self._say(
                f"Initiative, up to {bonus}, was read as a bonus to the roll. "
                "If it is what was rolled, call the column 'initiative total'."
            )

    def _without_the_fights(self, sheet: dict[str, Any], row: Row) -> dict[str, Any]:
        """Take out the fields that ride on a row, but are the whole fight's."""
        for group in ("rules", "turn"):
            for key, value in sheet.pop(group, {}).items():
                if self._whole.setdefault(group, {}).setdefault(key, value) != value:
                    fault = row.fault("An earlier row has another value.", group, key)
                    self._problems += fault.problems
                self._rows.setdefault((group, key), row)
        if "together" in sheet:
            self._whole["together"] = sheet.pop("together")
            self._rows.setdefault(("together",), row)
        for field in ("party_sides", "places", "bystanders"):
            if field in sheet:
                self._add(field, list(split(sheet.pop(field))), row)
        if "allies" in sheet:
            self._add("allies", _teams(sheet.pop("allies"), sheet.get("side")), row)
        return sheet

    def _add(self, field: str, entries: list[Any], row: Row) -> None:
        """A list may be in one cell, be filled down the column, or have an entry in each row."""
        known = self._whole.setdefault(field, [])
        earlier = list(known)
        for entry in entries:
            if entry not in earlier:
                self._rows[field, len(known)] = row
                known.append(entry)
        self._rows.setdefault((field,), row)

    def with_places(self, faults: list[Problem]) -> list[Problem]:
        """Its own problems and those of the data that it gave, in the order of the rows."""
        faults = [p for p in faults if p.message != REQUIRED or p.path not in self._unread]
        problems = [*self._problems, *map(self._in_rows, faults)]
        problems.sort(key=lambda problem: (problem.file or "", problem.line or 0))
        wrong = Counter(path[2] for path in {p.path[:3] for p in faults} if len(path) == 3)
        for field, rows in wrong.items():
            unreadable = rows > 1 and rows == sum(field in sheet for sheet in self._sheets)
            if field == "creature":
                problems.append(Problem("For creatures of your own, call that column 'name'."))
            elif unreadable and field not in required(self._game):
                problems.append(Problem(f"No cell under {quote(field)} fits. {keep(str(field))}"))
        return problems

    def _in_rows(self, problem: Problem) -> Problem:
        """Name a row by its line, and a field by its column."""
        if (row := self._rows.get(problem.path[:2]) or self._rows.get(problem.path[:1])) is None:
            return problem
        path = problem.path[2:] if problem.path[0] == "combatants" else problem.path
        message = problem.message
        if len(path) == 1 and message == REQUIRED:
            message += f" If the row {row.shown} is no combatant, delete it."
        return row.fault(message, *path).problems[0]


def _sides_in(block: Block) -> list[str]:
    words = heads(block.header.cells)
    columns = [
        n for n, word in enumerate(words) if "side" in (word, stands_for(word, {"side": str}))
    ]
    return [row.cells[n] for n in columns for row in block.rows if n < len(row.cells)]


def _teams(cell: Any, own_side: object) -> list[list[Any]]:
    """A cell of allies lists a team, or several in brackets. One side is an ally of the row's."""
    listings = cell if isinstance(cell, list) else [cell]
    teams = [list(split(listing)) for listing in listings]
    if isinstance(cell, list) and all(len(team) == 1 for team in teams):
        teams = [[side for team in teams for side in team]]
    return [
        sorted([*team, own_side], key=str) if len(team) == 1 and own_side else team
        for team in teams
    ]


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
