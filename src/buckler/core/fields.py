"""The kinds of value on a sheet, read as people type them.

Files, spreadsheets, options and forms all deliver text, so each kind takes text as well as its
Python type. Each raises `BadInput` itself, which keeps the wording of errors in our hands.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from buckler import limits
from buckler.core import dice
from buckler.core.words import DASHES, INVISIBLE, UNPRINTABLE, choose, keyword, quote
from buckler.errors import BadInput, Problem, Problems

T = TypeVar("T")

_NUMBER = re.compile(r"[+-]?\d{1,30}([.,](?!\d{3}$)\d{1,20})?([eE][+-]?\d{1,2})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(([,_'’ \xa0\u202f])\d{3})(\2\d{3}){0,9}")
_POINTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_MOST_UNKNOWN = 20
REQUIRED = "This field is required."
# Spreadsheets save TRUE and FALSE in their user's language.
_YES = "true yes y on x ✓ ✔ ja oui sí wahr vrai verdadero verdadeiro vero waar sant sand sann tosi"
_NO = "false no n off nein non falsch faux falso onwaar falskt falsk usann epätosi"
_SWITCHES = {
    **dict.fromkeys(f"{_YES} prawda pravda igaz doğru истина".split(), True),
    **dict.fromkeys(f"{_NO} fałsz nepravda hamis yanliş ложь".split(), False),
}
_QUOTED = r'\s*+([\w ]++:\s*+)?"((?:[^"]|"")*+)"\s*+(?=,|$)'
_ENTRY = re.compile(rf"{_QUOTED}|((?:\{{[^{{}}]*\}}|[^,])+)")
_JOINERS = "\u200c\u200d"  # unseen, but they shape the letters and emoji around them
_AND = re.compile(r"(?i)[;|/&\n]|\+(?! *\d)|\sand\s")


def as_whole(value: object) -> int | None:
    """`value` as a whole number, if it is one. `2.000` is not: it may mean two thousand."""
    if isinstance(value, str):
        text = INVISIBLE.sub("", value).translate(DASHES).strip()
        if grouped := _GROUPED.fullmatch(text):
            return int(text.replace(grouped[2], ""))
        found = _NUMBER.fullmatch(text)
        number = Fraction(found[0].replace(",", ".")) if found else None
        return int(number) if number is not None and number.denominator == 1 else None
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    index = getattr(value, "__index__", None)
    return int(index()) if index and not isinstance(value, bool) else None


def thousands_or_decimals(text: str) -> str:
    small, large = f"{float(text.replace(',', '.')):g}", re.sub("[.,]", "", text)
    return f"Expected a whole number in digits alone: {quote(text)} can mean {small} or {large}."


def whole(value: object, low: int, high: int, what: str = "") -> int:
    number = as_whole(value)
    where = (what,) if what else ()
    if isinstance(value, str) and _POINTED.fullmatch(value.strip()):
        raise BadInput(thousands_or_decimals(value.strip()), *where)
    if number is None:
        raise BadInput(
            f"Expected a whole number from {low} to {high:,}, not {quote(value)}.", *where
        )
    if number < low:
        raise BadInput(f"{quote(number)} is too low: the range is {low} to {high:,}.", *where)
    if number > high:
        raise BadInput(
            f"{quote(number)} is past the limit: the range is {low} to {high:,}.", *where
        )
    return number


def without_period(value: T) -> T | str:
    """A keyword that ended a sentence, or that a phone put a period after."""
    return value.rstrip(".") if isinstance(value, str) else value


def as_switch(value: object) -> bool | None:
    if isinstance(value, str):
        return _SWITCHES.get(keyword(without_period(value)))
    return value if isinstance(value, bool) else None


def switch(value: object) -> bool:
    found = as_switch(value)
    if found is None and as_whole(value) not in (0, 1):
        raise BadInput(f"Expected true or false (or yes or no), not {quote(value)}.")
    return bool(as_whole(value)) if found is None else found


def _text(value: object, longest: int) -> str:
    if as_whole(value) is not None and not isinstance(value, str):
        value = whole(value, -limits.SEED, limits.SEED)
    elif not isinstance(value, str):
        raise BadInput(f"Expected text, not {quote(value)}. Put it in quotes if it is meant so.")
    text = INVISIBLE.sub(lambda mark: "" if UNPRINTABLE.match(mark[0]) else mark[0], str(value))
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\xa0", " ").strip()
    if len(text) > longest:
        raise BadInput(f"{quote(text)} is past the limit of {longest:,} characters.")
    if UNPRINTABLE.search(text):
        raise BadInput(f"{quote(text)} has a control character in it.")
    return text


def name(value: object) -> str:
    typed = _text(value, limits.NAME_LENGTH)
    text = " ".join(INVISIBLE.sub(lambda mark: mark[0] * (mark[0] in _JOINERS), typed).split())
    if not text:
        raise BadInput("A name can't be empty.")
    return text


def notation(value: object) -> dice.Dice:
    """Dice from text, or from a list of single dice."""
    if isinstance(value, list | tuple) and all(isinstance(die, str) for die in value):
        value = "{" + ", ".join(value) + "}"
    if not isinstance(value, str):
        raise BadInput(f"Expected dice such as 2d12, not {quote(value)}.")
    return dice.parse(INVISIBLE.sub("", value))


def split(value: object) -> list[Any]:
    """A list, from a list, from one value, or from text with commas outside braces and quotes."""
    if isinstance(value, str):
        parts = (
            bare.strip() or kind + quoted.replace('""', '"')
            for kind, quoted, bare in _ENTRY.findall(value)
        )
        return [part for part in parts if part not in ("", "[]")]
    return list(value) if isinstance(value, list | tuple) else [value]


def joined(entries: Iterable[str], separator: str = ", ") -> str:
    """The text that `split` turns back into these entries."""
    return separator.join(
        '"' + entry.replace('"', '""') + '"' if re.search('[,"{]', entry) else entry
        for entry in entries
    )


def is_blank(text: str) -> bool:
    """Whether it is what people put where there is nothing to say: a dash, or n/a."""
    return keyword(text) in ("", "n/a")


def unless_none(value: object) -> list[Any]:
    """As `split`, where the word `none` or a dash is the empty list."""
    empty = isinstance(value, str) and (keyword(value) == "none" or is_blank(value))
    return [] if empty else split(value)


def weapon_list(value: object) -> list[Any]:
    """As `unless_none`, refusing text that may be one weapon or several."""
    entries = unless_none(value)
    for entry in entries:
        # Whoever wrote a list knows of commas, so there only a semicolon leaves doubt.
        if isinstance(entry, str) and (
            _AND.search(entry) if isinstance(value, str) else ";" in entry
        ):
            several = ", ".join(filter(None, map(str.strip, _AND.split(entry))))
            one = "{name: " + " ".join(entry.split()) + "}"
            raise BadInput(
                f"This can be one weapon or several. Write {quote(several)} for several, "
                f"or {quote(one)} for one."
            )
    return entries


def between(low: int, high: int = limits.NUMBER) -> BeforeValidator:
    """Marks a whole number's range, as in `Annotated[int, between(1, 20)]`."""
    return BeforeValidator(
        lambda value: whole(value, low, high),
        json_schema_input_type=Annotated[int, Field(ge=low, le=high)],
    )


class Keyword:
    """Marks a `Literal` whose words may be typed in any spelling, as in `Annotated[Literal[...],
    Keyword]`.
    """

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda value: choose(without_period(value), get_args(source), "word"), handler(source)
        )


class Listed:
    """Marks a tuple for which one value, or text with commas, may stand."""

    def __init__(
        self, most: int = limits.LIST_LENGTH, read: Callable[[object], list[Any]] = split
    ) -> None:
        self._most = most
        self._read = read

    def _items(self, value: object) -> list[Any]:
        items = self._read(value)
        if len(items) > self._most:
            raise BadInput(f"{len(items):,} entries are past the limit of {self._most}.")
        return items

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        one_or_many = [handler(source), handler.generate_schema(get_args(source)[0])]
        return core_schema.no_info_before_validator_function(
            self._items,
            handler(source),
            json_schema_input_schema=core_schema.union_schema(list(one_or_many)),
        )


Switch = Annotated[bool, BeforeValidator(switch)]
"""The type of a field that takes yes or no."""
Name = Annotated[str, BeforeValidator(name, json_schema_input_type=str | int)]
"""The type of a field that takes one short line of text."""
Note = Annotated[str, BeforeValidator(lambda value: _text(value, limits.NOTE_LENGTH))]
Count = Annotated[int, between(0)]
"""The type of a field that takes a whole number from 0 to 100."""


class UnknownKeys(BadInput):
    """Some of a mapping's keys are bad. The rest may have faults of their own."""

    rest: Mapping[str, Any] = {}


def keyed(
    value: object, known: Mapping[str, object] | tuple[str, ...], what: str
) -> dict[str, Any]:
    """A mapping with its keys in their one spelling. An empty value is as good as none."""
    if not isinstance(value, Mapping):
        example = next(iter(known), "name")
        raise BadInput(f"Expected a mapping such as {{{example}: ...}}, not {quote(value)}.")
    read: dict[str, Any] = {}
    problems: list[Problem] = []
    for typed, entry in value.items():
        try:
            key = choose(typed, known, what)
        except BadInput as error:
            group = _group_of(typed, known)
            message = f"{quote(typed)} belongs under {group}, as {group}.{keyword(str(typed))}."
            problems.append(Problem(message if group else str(error), (quote(typed)[1:-1],)))
            if len(problems) >= _MOST_UNKNOWN:
                break
            continue
        if key in read:
            problems.append(Problem(f"{quote(typed)} is given twice.", (key,)))
        read.setdefault(key, entry)
    given = {key: entry for key, entry in read.items() if entry is not None and entry != ""}
    if problems:
        unknown = UnknownKeys.of(problems)
        unknown.rest = given
        raise unknown
    return given


def _group_of(typed: object, known: Mapping[str, object] | tuple[str, ...]) -> str | None:
    """The group of fields that has this one, unless it is a field's name but for a plural."""
    word = keyword(str(typed))
    if isinstance(known, Mapping) and f"{word}s" not in known:
        for group, field in known.items():
            if word in getattr(getattr(field, "annotation", None), "model_fields", ()):
                return group
    return None


def known_part(
    value: object, known: Mapping[str, object] | tuple[str, ...], what: str, problems: Problems
) -> dict[str, Any]:
    """As `keyed`, but bad keys are noted in `problems` and passed over."""
    try:
        return keyed(value, known, what)
    except UnknownKeys as error:
        problems += error.problems
        return dict(error.rest)


class Model(BaseModel):
    """The base of every group of fields.

    It is immutable, and it refuses a field that it doesn't have.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def expand(cls, value: object) -> object:
        """Turn a shorthand, such as a bare weapon name, into the fields that it stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _spell(cls, value: object) -> object:
        if isinstance(value, cls):
            return value
        try:
            return keyed(cls.expand(value), cls.model_fields, "field")
        except UnknownKeys as error:
            others = Problems()
            with others.noting():
                cls.read(error.rest)
            # A field that is missing may well be the one that was misspelt.
            more = (problem for problem in others if problem.message != REQUIRED)
            raise BadInput.of([*error.problems, *more]) from None

    @classmethod
    def read(cls, value: object) -> Self:
        """Validate `value`, raising `BadInput` with the path of each fault."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise BadInput.of(_problems(error)) from None

    def written(self) -> dict[str, Any]:
        """Plain data that `read` turns back into this, without the defaults."""
        data = self.model_dump(mode="json", exclude_defaults=True)
        return {key: value for key, value in data.items() if value != {}}


def _problems(error: ValidationError) -> Iterator[Problem]:
    for fault in error.errors(include_url=False):
        ours = fault.get("ctx", {}).get("error")
        if isinstance(ours, BadInput):
            yield from ours.under(*fault["loc"]).problems
        elif fault["type"] == "missing":
            yield Problem(REQUIRED, fault["loc"])
        else:
            yield Problem(f"{fault['msg']}, not {quote(fault['input'])}.", fault["loc"])
