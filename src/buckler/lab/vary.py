"""What a sweep varies: paths such as `Mara.state.stamina`, and values such as `0..6`."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import Model, as_switch, as_whole
from buckler.core.words import DASHES, choose, hint, keyword, plain, printable, quote
from buckler.errors import BadInput, BucklerError, FieldPath, Problem, TooLarge
from buckler.files import yaml_text

Vary = Mapping[str, object] | Sequence[str] | str
"""Each path with its values, or text such as `Mara.melee=0..6` for each."""

_RANGE = re.compile(r"([+-]?\d+) *(?:\.\.\.?|…|to|-) *([+-]?\d+)(?: *(?:step|by|:) *(\d+))?", re.I)
_LOOSE_NUMBERS = re.compile(r"[+-]?\d+(?:[ :;]+[+-]?\d+)+")
_ALL = "all"
_NESTING = dict.fromkeys("[{", 1) | dict.fromkeys("]}", -1)


@dataclass(frozen=True)
class Varied:
    path: str
    """As it was typed, since it is a key of each row."""
    values: Sequence[Any]
    """As rows show them."""
    targets: tuple[FieldPath, ...]
    """Where each value goes in the grid's document."""


@dataclass(frozen=True)
class Grid:
    """An encounter, and the changes that make each cell of it."""

    encounter: Encounter
    document: dict[str, Any]
    varied: tuple[Varied, ...]

    def __len__(self) -> int:
        return math.prod(len(axis.values) for axis in self.varied)

    def places(self, cell: int) -> list[int]:
        """How far along each axis a cell is. The last changes fastest."""
        places: list[int] = []
        for axis in reversed(self.varied):
            cell, place = divmod(cell, len(axis.values))
            places.insert(0, place)
        return places

    def values(self, cell: int) -> dict[str, Any]:
        return {a.path: a.values[n] for a, n in zip(self.varied, self.places(cell), strict=True)}

    def build(self, cell: int) -> Encounter:
        document = deepcopy(self.document)
        changes = zip(self.varied, self.values(cell).values(), strict=True)
        # A whole field goes in before any part of it.
        for axis, value in sorted(changes, key=lambda change: len(change[0].targets[0])):
            for target in axis.targets:
                _put(document, target, _data(value))
        # A varied count may leave out a named target, but not one whom a state names.
        naming = any({"state", "tactics", "at"} & {*axis.targets[0][2:3]} for axis in self.varied)
        naming = naming or any(who.related for who in self.encounter.combatants)
        return self.encounter.with_sheets(document["combatants"], document["rules"], naming)

    def checked(self, cell: int, check: Callable[[Encounter], None] | None = None) -> Encounter:
        """As `build`, but an error names its cell, and calls sheets by their names."""
        try:
            encounter = self.build(cell)
            if check:
                check(encounter)
        except BucklerError as error:
            values = (f"{path}={str(value)[:60]}" for path, value in self.values(cell).items())
            where = printable(f"With {', '.join(values)}")
            if not isinstance(error, BadInput):
                raise type(error)(f"{where}: {error}") from None
            raise BadInput.of(self._located(one, where) for one in error.problems) from None
        return encounter

    def _located(self, problem: Problem, where: str) -> Problem:
        match problem.path:
            case ("combatants", int(index), *rest):
                problem = problem._replace(path=(self.document["combatants"][index]["name"], *rest))
        return problem._replace(file=where, line=None)


def changed(encounter: Encounter, path: str, value: str) -> Encounter:
    return grid(encounter, {path: value}).build(0)


def on_one_line(value: object) -> str:
    """A varied value, spelled so that `--vary` would read it back."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return printable(" ".join(text.split()))


def path_in_words(encounter: Encounter, path: str) -> str:
    """For people: `Mara.weapons.1.wounds` is "Mara’s sword wounds"."""
    name, parts = _owner(encounter, path)
    if name is None:
        return plain(keyword(".".join(parts)))
    steps = [plain(keyword(part)) for part in parts]
    for who in encounter.combatants:
        if name in (who.name, who.sheet.name, who.side, _ALL):
            with suppress(BadInput):  # others on its side may have what the path names
                steps = _steps_in_words(who.sheet, _inside(who.sheet, parts))
                break
    if steps == ["count"] and name != _ALL:
        return f"the {name} count"
    match steps:
        case ["state", *rest] if rest:
            steps = ["current", *rest]
        case ["tactics", tactic]:
            steps = [tactic, "tactic"]
    return printable(f"{'everyone' if name == _ALL else name}’s {' '.join(steps)}")


def _steps_in_words(value: Any, path: FieldPath) -> list[str]:
    steps: list[str] = []
    for step in path:
        value = value[step] if isinstance(step, int) else getattr(value, step, None)
        if isinstance(step, str):
            steps.append(plain(step))
        elif called := getattr(value, "name", None):
            steps[-1] = called
        else:
            steps.append(str(step + 1))
    return steps


def value_in_words(value: object) -> str:
    """A varied value for people: `true` is "yes", and `each_round` is "each round"."""
    with suppress(BadInput):
        value = _data(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{plain(key)} {value_in_words(entry)}" for key, entry in value.items())
    if isinstance(value, list | tuple):
        return " and ".join(map(value_in_words, value)) or "none"
    text = on_one_line(value)
    return {"true": "yes", "false": "no", "null": "none"}.get(text, plain(text))


def change_in_words(encounter: Encounter, path: str, value: object) -> str:
    """For people: `Captain.melee` with 1 is "Captain’s melee set to 1"."""
    return f"{path_in_words(encounter, path)} set to {value_in_words(value)}"


def grid(encounter: Encounter, vary: Vary) -> Grid:
    if isinstance(vary, Mapping):
        given = [(str(path), values) for path, values in vary.items()]
    else:
        given = [_split(encounter, text) for text in ([vary] if isinstance(vary, str) else vary)]
    if not given:
        raise BadInput("Name something to vary, such as 'Mara.melee=0..6'.", "vary")
    axes = [(path, _values(path, values)) for path, values in given]
    if math.prod(len(values) for _, values in axes) > limits.SWEEP_CELLS:
        raise _too_many()
    owners = [_owner(encounter, path) for path, _ in axes]
    sheets = _apart(encounter, {name for name, _ in owners})
    varied: list[Varied] = []
    for (path, values), (name, parts) in zip(axes, owners, strict=True):
        try:
            targets = tuple(_targets(encounter, sheets, name, parts))
        except BadInput as error:
            raise error.under(quote(path)[1:-1]) from None
        if any(set(targets) & set(other.targets) for other in varied):
            raise BadInput(f"{quote(path)} is varied twice.", "vary")
        varied.append(Varied(path, values, targets))
    return Grid(
        encounter, {"rules": encounter.rules.written(), "combatants": sheets}, tuple(varied)
    )


def _too_many() -> TooLarge:
    return TooLarge(f"This sweep passes the limit of {limits.SWEEP_CELLS:,} cells.")


# Values


def _split(encounter: Encounter, text: str) -> tuple[str, object]:
    """PATH=VALUES, where a name may have its own `=` in it."""
    refusal = BadInput(f"Write PATH=VALUES, such as 'Mara.melee=0..6', not {quote(text)}.", "vary")
    cuts = [found.start() for found in re.finditer("=", text)][: limits.NAME_LENGTH]
    for number, cut in enumerate(cuts):
        try:
            _owner(encounter, text[:cut].strip())
        except BadInput as error:
            refusal = refusal if number else error
        else:
            return text[:cut].strip(), text[cut + 1 :]
    raise refusal


def _entries(text: str) -> Iterator[str]:
    """The parts between those commas that are outside brackets."""
    depth = start = 0
    for at, letter in enumerate(text):
        depth += _NESTING.get(letter, 0)
        if letter == "," and depth <= 0:
            yield text[start:at].strip()
            start = at + 1
    yield text[start:].strip()


def _typed(path: str, text: str) -> Iterator[object]:
    for entry in filter(None, _entries(text)):
        if span := _RANGE.fullmatch(entry.translate(DASHES)):
            first, last, step = (as_whole(part or "1") for part in span.groups())
            if first is None or last is None or step is None:
                raise _too_many()
            if not step:
                raise BadInput(f"The step in {quote(entry)} can't be 0.", path)
            way = 1 if last >= first else -1
            yield from range(first, last + way, step * way)
        elif ".." in entry and entry[0] not in _NESTING:
            raise BadInput(f"A range is two whole numbers, as in 0..6, not {quote(entry)}.", path)
        elif _LOOSE_NUMBERS.fullmatch(entry):
            forms = "a list, as in 0,3,6, or a range, as in 0..6 step 3"
            raise BadInput(f"Write {forms}, not {quote(entry)}.", path)
        else:
            number, switch = as_whole(entry), as_switch(entry)
            # Only these two words: `no` or `on` may be a name.
            spelled = switch if keyword(entry) in ("true", "false") else entry
            yield spelled if number is None or re.match("0[0-9]", entry) else number


def _values(path: str, given: object) -> list[Any]:
    where = quote(path)[1:-1]
    if isinstance(given, str):
        given = _typed(where, given)
    elif isinstance(given, Mapping) or not isinstance(given, Iterable):
        given = [given]
    values: list[Any] = list(islice(given, limits.SWEEP_CELLS + 1))
    if not values:
        raise BadInput("Give it at least one value.", where)
    # NumPy's numbers become plain ones, which JSON can hold.
    return [value.item() if hasattr(value, "dtype") else value for value in values]


def _data(value: object) -> object:
    """Text in brackets is YAML. The rest is left for its field to read."""
    if isinstance(value, str) and value[:1] in _NESTING:
        return yaml_text.parse(value)[0]
    return deepcopy(value)


# Paths


def _owner(encounter: Encounter, path: str) -> tuple[str | None, list[str]]:
    """Whom a path starts with (None for `rules`), and the rest of it."""
    names = {n: None for who in encounter.combatants for n in (who.sheet.name, who.name)}
    names |= dict.fromkeys([*encounter.sides, _ALL])
    known = {keyword(name): name for name in reversed(names)}  # a combatant before a side
    parts = path.split(".")
    readings: list[tuple[str | None, list[str]]] = [
        (known[name], parts[cut:])
        for cut in range(min(len(parts) - 1, limits.NAME_LENGTH), 0, -1)
        if (name := keyword(".".join(parts[:cut]))) in known
    ]
    if len(parts) > 1 and keyword(parts[0]) in ("rules", "rule"):
        # Someone called Rules has fields of its own, and `initiative` is the house rule's.
        is_rule = keyword(parts[1]) in encounter.game.rules.model_fields
        readings.insert(0 if is_rule else len(readings), (None, parts[1:]))
    if readings:
        return readings[0]
    if len(parts) == 1:
        example = f"rules.{path}" if keyword(path) in encounter.game.rules.model_fields else None
        example = example or f"{encounter.combatants[0].sheet.name}.attacks"
        raise BadInput(
            f"A path is NAME.FIELD or rules.NAME, such as {quote(example)}, not {quote(path)}."
        )
    raise BadInput(
        f"Unknown combatant or side in {quote(path)}. {hint(parts[0], [*names, 'rules'])}"
    )


def _apart(encounter: Encounter, named: set[str | None]) -> list[dict[str, Any]]:
    """The sheets, with any whose creatures are named singly written out one by one."""
    sheets, cast = [], iter(encounter.combatants)
    for sheet in encounter.sheets():
        group = list(islice(cast, sheet.get("count", 1)))
        singly = len(group) > 1 and any(who.name in named for who in group)
        sheets += [encounter.own_sheet(who) for who in group] if singly else [sheet]
    return sheets


def _targets(
    encounter: Encounter, sheets: list[dict[str, Any]], name: str | None, parts: list[str]
) -> Iterator[FieldPath]:
    if name is None:
        yield "rules", choose(".".join(parts), encounter.game.rules.model_fields, "house rule")
        return
    everyone = encounter.combatants
    cast = [who for who in everyone if who.name == name] or [
        who for who in everyone if who.sheet.name == name
    ]
    if cast:
        yield from _on_sheet(sheets, cast, name, parts)
        return
    # A whole side: those of its sheets that have what the path names, such as an axe.
    groups: dict[int, list[Combatant]] = {}
    for who in everyone:
        if who.side == name or name not in encounter.sides:
            groups.setdefault(id(who.sheet), []).append(who)
    refusals = []
    for group in groups.values():
        try:
            _inside(group[0].sheet, parts)
        except BadInput as error:
            refusals.append(error)
        else:
            yield from _on_sheet(sheets, group, group[0].sheet.name, parts)
    if len(refusals) == len(groups):
        raise refusals[0]


def _on_sheet(
    sheets: list[dict[str, Any]], cast: list[Combatant], name: str, parts: list[str]
) -> Iterator[FieldPath]:
    members = {who.name for who in cast} | {name}
    inner = _inside(cast[0].sheet, parts)
    found = [index for index, sheet in enumerate(sheets) if sheet["name"] in members]
    if inner in (("name",), ("creature",)):
        raise BadInput(f"A {inner[0]} can't be varied.")
    if inner == ("count",) and (len(found) > 1 or cast[0].sheet.name != name):
        raise BadInput("A count can't be varied where its creatures are treated singly.")
    for index in found:
        _unfold(sheets[index], cast[0].sheet, inner)
        yield "combatants", index, *inner


def _inside(value: object, parts: list[str]) -> FieldPath:
    """The path in its one spelling. An entry of a list goes by its name, or its place from 1."""
    if not parts:
        return ()
    if len(parts) > limits.NESTING:
        raise BadInput(f"This is nested past the limit of {limits.NESTING} levels.")
    if isinstance(value, Model):
        if numbered := re.fullmatch(r"(.+)\[(\d+)\]", parts[0].strip()):
            parts = [*numbered.groups(), *parts[1:]]
        field = choose(parts[0], type(value).model_fields, "field")
        return field, *_inside(getattr(value, field), parts[1:])
    if isinstance(value, tuple):
        names = [getattr(entry, "name", None) for entry in value]
        known = {str(n + 1): n for n in range(len(value))}
        known |= {name: n for n, name in enumerate(names) if name}
        cuts = range(len(parts), 1, -1)
        cut = next((n for n in cuts if keyword(".".join(parts[:n])) in map(keyword, known)), 1)
        index = known[choose(".".join(parts[:cut]), known, "entry")]
        return index, *_inside(value[index], parts[cut:])
    # Nothing is there to go by, so the sheet's own reading will judge these.
    return (".".join(parts),) if isinstance(value, dict) else tuple(map(keyword, parts))


def _unfold(written: Any, value: Any, path: FieldPath) -> None:
    """Spell out any shorthand on the way, such as a bare weapon name, so that a part can be set."""
    for step in path[:-1]:
        value = value[step] if isinstance(step, int) else getattr(value, str(step), None)
        there = written[step] if isinstance(step, int) else written.get(step)
        if isinstance(value, Model) and not isinstance(there, dict):
            there = value.written()
        elif there is None:
            there = list(value) if isinstance(value, tuple) else {}
        written[step] = there
        written = there
        if not isinstance(written, dict | list):
            raise BadInput(_no_parts(step, written))


def _no_parts(step: str | int, value: object) -> str:
    what = f"Entry {step + 1}" if isinstance(step, int) else quote(step)
    return f"{what} is {quote(value)}, which has no parts. Vary it as a whole."


def _put(document: Any, path: FieldPath, value: object) -> None:
    for number, step in enumerate(path):
        fits = isinstance(document, list) and isinstance(step, int) and step < len(document)
        if not fits and not (isinstance(document, dict) and isinstance(step, str)):
            raise BadInput(_no_parts(path[number - 1], document))
        if number == len(path) - 1:
            document[step] = value
        else:
            document = document[step] if fits else document.setdefault(step, {})
