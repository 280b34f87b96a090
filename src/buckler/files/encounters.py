"""Encounter files."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.fields import keyed, switch
from buckler.core.words import hint, keyword, printable, quote
from buckler.errors import BadInput, Problem, under
from buckler.files import yaml_text
from buckler.files.disk import Say, as_text, read_bytes, silent, write_whole
from buckler.files.examples import example, examples
from buckler.games import find_game, game_names

_FIELDS = ("system", "rules", "tactics", "party_sides", "together", "turn", "combatants")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
Rules = Mapping[str, object] | None


def build(data: object, rules: Rules = None, *, part: bool = False) -> Encounter:
    """An encounter from plain data shaped like a file. `rules` override its house rules.

    A `part` may name combatants that `Encounter.with_others` has yet to bring.
    """
    if data is None:
        raise BadInput("It is empty. `buckler examples duel` prints one to start from.")
    given = keyed(data, _FIELDS, "field")
    if "system" not in given:
        raise BadInput(f"This field is required. Choose from: {', '.join(game_names())}.", "system")
    try:
        game = find_game(given["system"])
    except BadInput as error:
        raise error.under("system") from None
    sheets = given.get("combatants")
    if isinstance(sheets, Mapping):
        sheets = [sheets]
    if not isinstance(sheets, list | tuple) or not sheets:
        raise BadInput("List at least one combatant here.", "combatants")
    house: dict[str, Any] = {}
    for source, path in ((given.get("rules"), ("rules",)), (rules, ("--rule",))):
        try:
            house |= keyed({} if source is None else source, game.rules.model_fields, "house rule")
            game.rules.read(house)
        except BadInput as error:
            raise error.under(*path) from None
    encounter = Encounter.build(game, sheets, house, given.get("tactics"))
    encounter = encounter if part else encounter.with_names_checked()
    with under("together"):
        encounter = replace(encounter, together=switch(given.get("together", False)))
    if "turn" in given:
        encounter = encounter.with_turn(given["turn"])
    return encounter.with_party_sides(given["party_sides"]) if "party_sides" in given else encounter


def loads(
    text: str | bytes,
    rules: Rules = None,
    *,
    name: str | None = None,
    say: Say = silent,
    part: bool = False,
) -> Encounter:
    """An encounter from YAML or JSON. Errors give the line, and `name` as the file."""
    lines: yaml_text.Lines = {}
    with located(name, lines):
        data, found = yaml_text.parse(as_text(text, naming(name, say)))
        lines |= found
        return build(data, rules, part=part)


def is_roster(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".txt", *WORKBOOKS))


def load(
    source: str | os.PathLike[str], rules: Rules = None, *, say: Say = silent, part: bool = False
) -> Encounter:
    """An encounter from a path, or from the name of a bundled example."""
    name = os.fspath(source)
    if os.path.isdir(name) or not os.path.exists(name):
        if keyword(name) in map(keyword, examples()):
            return loads(example(name), rules, name=name, part=part)
        if not os.path.isdir(name):
            raise BadInput(f"No file or example is called {quote(name)}. {hint(name, examples())}")
    try:
        return loads(read_bytes(name), rules, name=printable(name), say=say, part=part)
    except BadInput as error:
        if not is_roster(name):
            raise
        advice = Problem("If this is a roster, make an encounter file of it with `buckler import`.")
        raise BadInput.of([*error.problems, advice]) from None


def dumps(encounter: Encounter) -> str:
    """The encounter as a file, with everyone in their present state."""
    return yaml_text.dump(encounter.written(attack=True))


def save(encounter: Encounter, path: str | os.PathLike[str]) -> None:
    write_whole(path, dumps(encounter))


def naming(file: str | None, say: Say) -> Say:
    """Give each remark its file."""
    return lambda remark: say(str(Problem(remark, file=file)))


@contextmanager
def located(file: str | None, lines: yaml_text.Lines) -> Iterator[None]:
    """Give each problem raised inside its file, and the line of the nearest part that has one."""

    def locate(problem: Problem) -> Problem:
        if problem.path[:1] == ("--rule",):
            return problem
        path = tuple(keyword(part) if isinstance(part, str) else part for part in problem.path)
        nearest = (lines[path[:end]] for end in range(len(path), -1, -1) if path[:end] in lines)
        where = ", ".join(filter(None, (file, problem.file))) or None
        return problem._replace(file=where, line=problem.line or next(nearest, None))

    try:
        yield
    except BadInput as error:
        raise BadInput.of(map(locate, error.problems)) from None
