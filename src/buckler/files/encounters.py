"""Encounter files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import permutations
from typing import Any

from buckler.core import layout
from buckler.core.encounter import Encounter, is_plainly_party
from buckler.core.fields import REQUIRED, known_part, switch, without_period
from buckler.core.game import Game
from buckler.core.words import NONE, hint, keyword, printable, quote
from buckler.errors import BadInput, Problem, Problems
from buckler.files import yaml_text
from buckler.files.disk import Say, as_text, read_bytes, warn, write_whole
from buckler.files.examples import example, examples
from buckler.games import find_game, game_names

_FIELDS = (
    "system", "rules", "tactics", "party_sides", "together", "places", "allies", "bystanders",
    "turn", "combatants",
)  # fmt: skip
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
Rules = Mapping[str, object] | None


def build(
    data: object,
    rules: Rules = None,
    *,
    say: Say = warn,
    part: bool = False,
    at_table: bool = False,
    side: str | None = None,
) -> Encounter:
    """An encounter from plain data shaped like a file. `rules` override its house rules.

    A `part` may name combatants that `Encounter.with_others` has yet to bring. An attack that
    waits is kept only `at_table`. `side` is for a list in which nobody has one.
    """
    if data is None:
        raise BadInput("It is empty. `buckler examples duel` prints one to start from.")
    problems = Problems()
    given = known_part(data, _FIELDS, "field", problems)
    game, sheets = None, given.get("combatants")
    with problems.noting("system"):
        if "system" not in given:
            raise BadInput(f"{REQUIRED} Choose from: {', '.join(game_names())}.")
        game = find_game(without_period(given["system"]))
    sheets = [sheets] if isinstance(sheets, Mapping) else sheets
    if not isinstance(sheets, list | tuple) or not sheets:
        problems.append(Problem("List at least one combatant here.", ("combatants",)))
        sheets = []
    if side:
        sheets = _on_a_side(sheets, side, say)
    if game is None:
        raise BadInput.of(problems)
    house = _house_rules(game, given.get("rules"), rules, problems)
    if not sheets:
        problems.refuse()
    encounter, kept = _readable(game, sheets, house, given.get("tactics"), say, problems)
    later = Problems()
    with later.noting("places"):
        places = layout.read_places(given.get("places", ()))
        encounter = layout.spelled_alike(replace(encounter, places=places))
    with later.noting():
        allies, bystanders = given.get("allies", ()), given.get("bystanders", ())
        encounter = layout.with_teams(encounter, allies, bystanders)
    # With places that can't be read, everybody's place would seem to be wrong too.
    with later.noting():
        encounter = encounter if part or later else encounter.with_names_checked()
    with later.noting("together"):
        encounter = replace(encounter, together=switch(given.get("together", False)))
    if "turn" in given:
        with later.noting():
            encounter = encounter.with_turn(given["turn"])
    if "party_sides" in given:
        with later.noting():
            encounter = encounter.with_party_sides(given["party_sides"])
    problems += _besides(later, sheets, kept)
    problems.refuse()
    _say_alike(encounter, say)
    for remark in dict.fromkeys(r for who in encounter.combatants for r in who.sheet.remarks()):
        say(remark)
    if at_table and not part:
        encounter = _with_players(encounter, say)
    if encounter.busy and not at_table:
        what = "An attack" if encounter.pending else "An action"
        say(f"{what} waits in it, which only the table can take up. It was left out.")
        return replace(encounter, pending=None, queue=(), typed=(), ask=False)
    return encounter


def _on_a_side(sheets: Sequence[Any], side: str, say: Say) -> Sequence[Any]:
    if not all(isinstance(s, Mapping) and "side" not in map(keyword, map(str, s)) for s in sheets):
        return sheets
    say(f"It gives no sides, so its combatants are on {quote(side)}.")
    return [{**sheet, "side": side} for sheet in sheets]


def _say_alike(encounter: Encounter, say: Say) -> None:
    for one, other in permutations(encounter.scored_sides, 2):
        allied = encounter.team_of(one) == encounter.team_of(other)
        if f"{keyword(one)}s" == keyword(other) and not allied:
            say(f"{quote(one)} and {quote(other)} are two sides, which fight each other.")


def _with_players(encounter: Encounter, say: Say) -> Encounter:
    """The table needs the players' side, though the file may spell it in its own way."""
    theirs = [side for side in encounter.sides if is_plainly_party(side)]
    if encounter.party_sides is not None or encounter.players_sides or not theirs:
        return encounter
    say(f"The side {quote(theirs[0])} was taken for the players’.")
    return encounter.with_party_sides(theirs[:1])


def _house_rules(game: Game, own: object, over: Rules, problems: Problems) -> dict[str, Any]:
    """Those that can be read, so that the sheets can still be checked."""
    house: dict[str, Any] = {}
    for source, where in ((own, "rules"), (over, "--rule")):
        found = Problems()
        with found.noting():
            fields = game.rules.model_fields
            house |= known_part({} if source is None else source, fields, "house rule", found)
            game.rules.read(house)
        wrong = {problem.path[:1] for problem in found}
        house = {k: v for k, v in house.items() if wrong.isdisjoint([(k,), ()])}
        problems += BadInput.of(found).under(where).problems
    return house


def _readable(
    game: Game,
    sheets: Sequence[object],
    rules: object,
    tactics: object,
    say: Say,
    problems: Problems,
) -> tuple[Encounter, list[int]]:
    """The encounter of those sheets that have no problem, and their places among `sheets`."""
    try:
        return Encounter.build(game, sheets, rules, tactics, say), list(range(len(sheets)))
    except BadInput as error:
        problems += error.problems
        wrong = {p.path[1] for p in error.problems if p.path[:1] == ("combatants",)}
    kept = [n for n in range(len(sheets)) if n not in wrong]
    with suppress(BadInput):
        return Encounter.build(game, [sheets[n] for n in kept], rules, tactics), kept
    raise BadInput.of(problems)


def _besides(problems: Problems, sheets: Sequence[object], kept: list[int]) -> Iterator[Problem]:
    """The problems of the `kept` sheets' encounter, but for those of having left the others out."""
    missing = [
        keyword(str(value))
        for n, sheet in enumerate(sheets)
        if n not in kept and isinstance(sheet, Mapping)
        for key, value in sheet.items()
        if keyword(str(key)) in ("name", "creature", "side")
    ]
    for problem in problems:
        if not any(f"'{word}" in keyword(problem.message).partition("'.")[0] for word in missing):
            match problem.path:
                case ("combatants", int(place), *rest):
                    problem = problem._replace(path=("combatants", kept[place], *rest))
            # With every sheet left out, a hint has nobody to offer, though the file has some.
            yield (
                problem
                if kept
                else problem._replace(message=problem.message.removesuffix(f" {NONE}"))
            )


def loads(
    text: str | bytes,
    rules: Rules = None,
    *,
    name: str | None = None,
    say: Say = warn,
    part: bool = False,
    at_table: bool = False,
    side: str | None = None,
) -> Encounter:
    """An encounter from YAML or JSON. Errors give the line, and `name` as the file."""
    lines: yaml_text.Lines = {}
    problems, say = Problems(), naming(name, say)
    with located(name, lines):
        with problems.noting():
            data, found = yaml_text.parse(as_text(text, say), say, problems)
            lines |= found
            encounter = build(data, rules, say=say, part=part, at_table=at_table, side=side)
        problems.refuse()
        return encounter


def is_roster(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".txt", *WORKBOOKS))


def is_example(name: str) -> bool:
    """Whether a name is a bundled example's. A file of that name comes first."""
    no_file = os.path.isdir(name) or not os.path.exists(name)
    return no_file and keyword(name) in map(keyword, examples())


def load(
    source: str | os.PathLike[str],
    rules: Rules = None,
    *,
    say: Say = warn,
    part: bool = False,
    at_table: bool = False,
) -> Encounter:
    """An encounter from a path, or from the name of a bundled example."""
    name = os.fspath(source)
    if is_example(name):
        return loads(example(name), rules, name=name, say=say, part=part)
    if not os.path.exists(name):
        raise BadInput(f"No file or example is called {quote(name)}. {hint(name, examples())}")
    try:
        return loads(
            read_bytes(name), rules, name=printable(name), say=say, part=part, at_table=at_table
        )
    except BadInput as error:
        if not is_roster(name):
            raise
        advice = Problem("If this is a roster, make an encounter file of it with `buckler import`.")
        raise BadInput.of([*error.problems, advice]) from None


def dumps(encounter: Encounter) -> str:
    """The encounter as a file, with everyone in their present state."""
    return yaml_text.dump(encounter.written(attack=True))


def save(encounter: Encounter, path: str | os.PathLike[str]) -> None:
    """Write the encounter to a file, with everybody in their present state."""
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
        placed = list(map(locate, error.problems))
        if lines:
            placed.sort(key=lambda problem: problem.line or 0)
        raise BadInput.of(placed) from None
