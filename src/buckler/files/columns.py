"""What a roster's column titles mean, and which game they belong to."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple, get_args, get_origin

from buckler import limits
from buckler.core.fields import Model
from buckler.core.game import Game
from buckler.core.turn_field import TurnField
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, FieldPath
from buckler.files.spreadsheet import Row
from buckler.games import BUILT_IN, find_game

NOTES = ("notes",)
_TITLE_LENGTH = 200
# How alike a title and a field must be for a slip. Beside `side`, `size` is no slip.
_ALIKE, _ALIKE_BESIDE = 0.75, 0.8


class Column(NamedTuple):
    path: FieldPath = ()
    """Where its cells go in a sheet. An untitled column's is empty."""
    label: str | None = None
    """The title of a column of the user's own, whose cells go into the notes."""


def head(title: str) -> str:
    """The field that a title starts with, in its one spelling."""
    return keyword(title[:_TITLE_LENGTH].partition(".")[0].rstrip(" :*"))


def built_in() -> list[Game]:
    return [find_game(name) for name in BUILT_IN]


def games_shown(headers: Sequence[Row]) -> dict[str, str]:
    """Each game that the headers point to, with a title that only it has."""
    shown: dict[str, str] = {}
    games = built_in()
    for title in dict.fromkeys(title for header in headers for title in header.cells):
        having = [game for game in games if _has(game, title)]
        if len(having) == 1:
            shown.setdefault(having[0].name, title)
    return shown


def _has(game: Game, title: str) -> bool:
    try:
        return bool(_path(title, _fields(game)))
    except BadInput:
        return False


def required(game: Game) -> list[str]:
    return [name for name, field in game.sheet.model_fields.items() if field.is_required()]


def read_header(header: Row, game: Game) -> list[Column]:
    columns: list[Column] = []
    for number, title in enumerate(header.cells, 1):
        try:
            # Left of every title, no stray separator can have pushed a cell out of its place.
            margin = not any(header.cells[:number])
            column = Column(NOTES, "") if margin else _column(title, header, game)
            if column.path and column.label is None and column in columns:
                raise BadInput(f"{quote(title)} is given twice.")
        except BadInput as error:
            raise header.fault(str(error), f"column {number}") from None
        columns.append(column)
    for name in ["side"] if Column(("creature",)) in columns else required(game):
        if Column((name,)) not in columns:
            raise header.fault(f"The column {quote(name)} is required.")
    return columns


def _fields(game: Game) -> dict[str, Any]:
    fields = {name: field.annotation for name, field in game.sheet.model_fields.items()}
    return fields | {"rules": game.rules, "party_sides": tuple, "together": bool}


def _column(title: str, header: Row, game: Game) -> Column:
    if not title:
        return Column()
    fields, field, rest = _fields(game), head(title), title.partition(".")[2].strip()
    if field == "notes" and rest:
        return Column(NOTES, rest)
    if field == "rules" and not rest:
        raise BadInput("Give each house rule its own column, such as rules.initiative.")
    if field == "turn" and rest:
        return Column(_path(title, {"turn": TurnField}))
    if field in fields:
        return Column(_path(title, fields))
    keep = f"If it is a column of your own, call it {quote('notes.' + title)}."
    if meant := _meant(field, fields, {*map(head, header.cells), "party_sides"}):
        raise BadInput(f"Unknown column: {quote(title)}. Did you mean {quote(meant)}? {keep}")
    for other in built_in():
        if meant := _meant(field, dict.fromkeys({*required(other)} - {*fields}), set()):
            whose = f"{quote(meant)} is a column of {other.title}, not of {game.title}."
            raise BadInput(f"Unknown column: {quote(title)}. {whose} {keep}")
    return Column(NOTES, title.rstrip(" :")[: limits.NAME_LENGTH])


def _meant(typed: str, fields: Mapping[str, Any], present: set[str]) -> str | None:
    """The field that a title misspells, shortens, adds a word to or gives without its group."""
    words = typed.replace("(", "_").split("_")
    likeness = {name: SequenceMatcher(None, typed, name).ratio() for name in fields}
    for name in sorted(fields, key=likeness.__getitem__, reverse=True):
        if name in present:
            near = likeness[name] >= _ALIKE_BESIDE
        else:
            shortened = len(typed) > 2 and name.startswith(typed)
            near = likeness[name] >= _ALIKE or shortened or name in (words[0], words[0] + "s")
        if near:
            return _part(typed, {name: fields[name]}) or name
    return _part(typed, fields)


def _part(typed: str, fields: Mapping[str, Any]) -> str | None:
    for name, kind in fields.items():
        parts = kind.model_fields if isinstance(kind, type) and issubclass(kind, Model) else ()
        for part in parts:
            if typed in (part, f"{name}_{part}"):
                return f"{name}.{part}"
    return None


def kinds(annotation: Any) -> Iterator[Any]:
    """A type, and all the types inside it."""
    yield get_origin(annotation) or annotation
    for inner in get_args(annotation):
        yield from kinds(inner)


def _path(title: str, fields: Mapping[str, Any]) -> FieldPath:
    first, _, rest = title[:_TITLE_LENGTH].partition(".")
    name = choose(first.strip(" :*"), fields, "column")
    inside = list(kinds(fields[name]))
    if not rest:
        return (name,)
    if dict in inside:
        return name, rest.strip()
    path: FieldPath = (name,)
    number, _, after = rest.partition(".")
    if tuple in inside and number.strip().isdecimal() and len(number) < 5:
        path, rest = (name, int(number)), after
    models = [kind for kind in inside if isinstance(kind, type) and issubclass(kind, Model)]
    if rest and not models:
        raise BadInput(f"{quote(name)} has no part called {quote(rest)}.")
    inner = {part: field.annotation for m in models for part, field in m.model_fields.items()}
    return path + _path(rest, inner) if rest else path
