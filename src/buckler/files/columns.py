"""What a roster's column titles mean, and which game they belong to."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args, get_origin

from buckler import limits
from buckler.core.fields import Model, as_switch, as_whole, is_blank
from buckler.core.game import Game
from buckler.core.turn_field import TurnField
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, FieldPath, Problems
from buckler.files.disk import Say
from buckler.files.spreadsheet import ERROR_VALUE, UNSAVED, Row
from buckler.files.titles import (
    FOR_AT,
    LONGEST,
    akin_to,
    head,
    heads,
    initiative_is,
    is_bonus,
    is_reworded,
    slip_for,
    stands_for,
)
from buckler.games import BUILT_IN, find_game

NOTES = ("notes",)
OF_THE_FIGHT: dict[str, Any] = {
    "party_sides": tuple,
    "together": bool,
    "places": tuple,
    "allies": tuple[tuple[str, ...], ...],
    "bystanders": tuple,
}
"""The fields that ride on any row but are the whole fight's, beside `rules` and `turn`."""


class Column(NamedTuple):
    path: FieldPath = ()
    """Where its cells go in a sheet. An untitled column's is empty."""
    label: str | None = None
    """The title of a column of the user's own, whose cells go into the notes."""
    akin: str | None = None
    """The field that such a column might yet be meant for."""


PASSED_OVER = Column(NOTES, "?")


def built_in() -> list[Game]:
    return [find_game(name) for name in BUILT_IN]


def games_shown(headers: Sequence[Row]) -> dict[str, str]:
    """Each game that the headers point to, with a title that only it has.

    Of two, one that lacks a required column is passed over: `HP` may be a column of the user's own.
    """
    shown: dict[str, str] = {}
    games, present = built_in(), {word for header in headers for word in heads(header.cells)}
    for title in dict.fromkeys(title for header in headers for title in header.cells):
        having = [game for game in games if _has(game, title)]
        if len(having) == 1:
            shown.setdefault(having[0].name, title)
    able = [name for name in shown if {*required(find_game(name))} <= present | {"name", "side"}]
    return {name: shown[name] for name in able or shown}


def _has(game: Game, title: str) -> bool:
    try:
        return bool(_path(title, _fields(game)))
    except BadInput:
        return False


def required(game: Game) -> list[str]:
    return [name for name, field in game.sheet.model_fields.items() if field.is_required()]


def read_header(
    header: Row,
    rows: Sequence[Row],
    game: Game,
    say: Say,
    problems: Problems,
    optional: Collection[str] = (),
    *,
    sides: Collection[str] = (),
    part: bool = False,
) -> list[Column]:
    """A column whose title is among the `problems` is passed over, so that the rest are checked.

    `sides` are all that the roster has. A `part` may leave its places to the fight that it joins.
    """
    fields, words = _fields(game), heads(header.cells)
    titles = _spelled(header.cells, words, fields)
    cells = [[row.cells[n] for row in rows if n < len(row.cells)] for n in range(len(titles))]
    under_title = dict(zip(map(head, titles), cells, strict=True))
    own = {
        n: why
        for n, (typed, title) in enumerate(zip(header.cells, titles, strict=True))
        if (why := _why_own(typed, title, cells[n], fields, under_title, sides, part))
    }
    taken = [head(title) for n, title in enumerate(titles) if n not in own]
    absent = [name for name in game.sheet.model_fields if name not in taken]
    # A header that has columns of this game alone wasn't meant for another.
    others = [] if game.name in games_shown([header]) else built_in()
    columns: list[Column] = []
    for number, (typed, title) in enumerate(zip(header.cells, titles, strict=True), 1):
        if number - 1 in own:
            say(own[number - 1])
            columns.append(Column(NOTES, typed[: limits.NAME_LENGTH]))
            continue
        try:
            # Left of every title, no stray separator can have pushed a cell out of its place.
            margin = not any(header.cells[:number])
            column = Column(NOTES, "") if margin else _column(title, game, absent, others)
            if column.path and column.label is None and column in columns:
                raise BadInput(f"{quote(title)} is given twice.")
            if title != typed:
                say(f"The column {quote(typed)} was read as {quote(title)}.")
        except BadInput as error:
            problems += header.fault(str(error), f"column {number}").problems
            column = PASSED_OVER
        columns.append(column)
    for name in ["side"] if Column(("creature",)) in columns else required(game):
        misspelt = any(slip_for(word, [name]) for word in words)
        if Column((name,)) not in columns and name not in optional and not misspelt:
            problems += header.fault(f"The column {quote(name)} is required.").problems
    return columns


def _fields(game: Game) -> dict[str, Any]:
    fields = {name: field.annotation for name, field in game.sheet.model_fields.items()}
    return fields | {"rules": game.rules} | OF_THE_FIGHT


def _spelled(typed: Sequence[str], words: Sequence[str], fields: Mapping[str, Any]) -> list[str]:
    """The titles, with each that plainly stands for a missing column spelled as that column."""
    titles = [t if head(t) == word else word for t, word in zip(typed, words, strict=True)]
    if "places" in words and "at" not in words:
        for number in [n for n, word in enumerate(words) if word in FOR_AT][:1]:
            titles[number] = "at"
    if any(map(is_bonus, words)) and "initiative_total" not in map(initiative_is, words):
        # Beside a column of bonuses, plain initiative is what was rolled.
        plain = ("initiative", "init")
        titles = ["initiative_total" if head(title) in plain else title for title in titles]
    taken = {keyword(title.rstrip(" :*?")) for title in titles}
    for number, title in enumerate(titles):
        meant = head(title) not in fields and stands_for(head(title), fields)
        # Neither a field and its parts, nor one field twice, can be given.
        if meant and not any(_overlap(meant, other) for other in taken):
            titles[number] = meant
            taken.add(meant)
    return titles


def _why_own(
    typed: str,
    title: str,
    cells: Sequence[str],
    fields: Mapping[str, Any],
    under_title: Mapping[str, Sequence[str]],
    sides: Collection[str],
    part: bool,
) -> str | None:
    """Why a column is the user's own, though its title is a field's.

    People keep columns such as "AT" and "Allies" for their own ends, so the rest of the roster
    must show that one is about the ground or the teams.
    """
    cells = [c for c in cells if not (is_blank(c) or c == UNSAVED or ERROR_VALUE.fullmatch(c))]
    word, unfit = head(title), f"The cells under {quote(typed)} don't fit the field"
    if word == "at" and cells and "places" not in under_title:
        if any(map(str.isdigit, "".join(cells))) and not any(map(str.isalpha, "".join(cells))):
            return f"{unfit} 'at'."
        return None if part else f"To use {quote(typed)}, list the places in a column 'places'."
    if word == "places" and cells and "at" not in under_title:
        return f"To use {quote(typed)}, say where everyone is in a column 'at'."
    if word in ("allies", "bystanders") and cells and "." not in title:
        named = {keyword(name) for cell in cells for name in re.split(r"[,;\[\]\n]", cell)}
        known = set(map(keyword, sides))
        fits = any(name in known or slip_for(name, known) for name in named)
        return None if fits else f"{unfit} {quote(word)}, as they name no side."
    return f"{unfit} {quote(word)}." if _is_own(typed, title, cells, fields) else None


def _is_own(typed: str, title: str, cells: Sequence[str], fields: Mapping[str, Any]) -> bool:
    """Whether a column's cells show that it isn't the field that its title suggests."""
    if keyword(title) == "mask":  # A mask is a name, and not a yes or a no.
        return bool(cells) and all(as_switch(cell) is not None for cell in cells)
    if keyword(title) == "together":
        return any(as_switch(cell) is None and as_whole(cell) not in (0, 1) for cell in cells)
    # A "Qty" of 1d4 and "Hit points" of 7 (2d6) are for the game master to read.
    held = {*kinds(fields.get(title))}
    numbers = is_reworded(head(typed)) and int in held and str not in held
    return numbers and any(as_whole(cell) is None for cell in cells)


def _overlap(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")


def _column(title: str, game: Game, absent: list[str], others: Sequence[Game]) -> Column:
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
    if meant := slip_for(field, fields if rest else absent):
        raise BadInput(
            f"Unknown column: {quote(title)}. Did you mean {quote(meant)}? {keep(title)}"
        )
    for other in others:
        if field in required(other):
            whose = f"{quote(field)} is a column of {other.title}, not of {game.title}."
            raise BadInput(f"Unknown column: {quote(title)}. {whose} {keep(title)}")
    return Column(NOTES, title.rstrip(" :")[: limits.NAME_LENGTH], akin_to(field, fields, absent))


def keep(title: str) -> str:
    return f"If it is a column of your own, call it {quote('notes.' + title)}."


def kinds(annotation: Any) -> Iterator[Any]:
    """A type, and all the types inside it."""
    yield get_origin(annotation) or annotation
    for inner in get_args(annotation):
        yield from kinds(inner)


def _path(title: str, fields: Mapping[str, Any]) -> FieldPath:
    first, _, rest = title[:LONGEST].partition(".")
    name = choose(first.strip(" :*?"), fields, "column")
    inside = list(kinds(fields[name]))
    if not rest:
        return (name,)
    if dict in inside:
        return name, rest.strip()
    path: FieldPath = (name,)
    for _level in range(inside.count(tuple)):
        number, _, after = rest.partition(".")
        if number.strip().isdecimal() and len(number) < 5:
            path, rest = (*path, int(number)), after
    models = [kind for kind in inside if isinstance(kind, type) and issubclass(kind, Model)]
    if rest and not models:
        raise BadInput(f"{quote(name)} has no part called {quote(rest)}.")
    inner = {part: field.annotation for m in models for part, field in m.model_fields.items()}
    return path + _path(rest, inner) if rest else path
