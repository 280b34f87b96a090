"""Reading whichever kind of file a user brings."""

import os
from collections.abc import Sequence

from buckler.core.encounter import Encounter
from buckler.core.words import keyword, listed, printable, shown
from buckler.errors import BadInput, Problems
from buckler.files.disk import Say, read_bytes, warn
from buckler.files.encounters import Rules, is_roster, load, loads, located, naming
from buckler.files.roster import read_roster
from buckler.files.workbook import is_workbook


def read_file(
    data: bytes,
    name: str,
    system: str | None = None,
    rules: Rules = None,
    *,
    say: Say = warn,
    side: str | None = None,
) -> Encounter:
    """An encounter file or a roster that was uploaded to the table.

    `system` is a roster's game, where its header doesn't show it, and `side` is for a list that
    gives none. `say` is given each remark on how the file was read.
    """
    name = printable(name)
    if is_roster(name) or is_workbook(data):
        return read_roster(data, system, rules, name=name, say=say, at_table=True, side=side)
    return loads(data, rules, name=name, say=say, at_table=True, side=side)


def read_part(
    path: str,
    system: str | None = None,
    rules: Rules = None,
    say: Say = warn,
    *,
    part: bool = True,
    side: str | None = None,
) -> Encounter:
    """An encounter file, an example or a roster, which other files may complete.

    `side` is for a roster that has no column of sides.
    """
    if is_roster(path) and os.path.exists(path):
        data, name = read_bytes(path), printable(path)
        return read_roster(
            data, system, rules, name=name, say=say, part=part, at_table=True, side=side
        )
    return load(path, rules, say=say, part=part, at_table=True)


def with_files(encounter: Encounter, paths: Sequence[str], say: Say = warn) -> Encounter:
    """The encounter with the combatants of these files too. Each file's `tactics` are its own."""
    others, problems = [], Problems()
    for path in paths:
        with problems.noting():
            others.append(read_part(path, encounter.game.name, None, say))
    problems.refuse()
    with located(", ".join(map(printable, paths)), {}):
        try:
            joined = encounter.with_others(others) if others else encounter
        except BadInput as error:
            # A place in the joined list would be no place in any file.
            raise BadInput.of(p._replace(path=p.path[2:]) for p in error.problems) from None
    for path, other in zip(paths, others, strict=True):
        say_unused(other, joined, naming(printable(path), say))
        say_moved(other, joined, naming(printable(path), say))
    return joined


def say_unused(part: Encounter, whole: Encounter, say: Say) -> None:
    in_force = whole.rules.model_dump(mode="json")
    for rule, value in part.rules.model_dump(mode="json", exclude_unset=True).items():
        if value != in_force[rule]:
            say(
                f"Its house rule {rule}, {shown(value)}, was left out: the fight has "
                f"{shown(in_force[rule])}. Give --rule to change that."
            )
    if part.round:
        say("Its turn was left out. Only its combatants join the fight.")


def say_moved(part: Encounter, whole: Encounter, say: Say) -> None:
    """Tell of those who joined a fight with places, and whose own is none of them."""
    known = set(map(keyword, whole.places))
    moved = dict.fromkeys(w.sheet.name for w in part.combatants if keyword(w.at or "") not in known)
    if whole.places and moved:
        first = whole.places[0]
        say(f"These start at the first place, {first}, as they are at no other: {listed(moved)}.")
