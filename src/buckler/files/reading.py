"""Reading whichever kind of file a user brings."""

import os
from collections.abc import Sequence

from buckler.core.encounter import Encounter
from buckler.core.words import printable
from buckler.errors import BadInput
from buckler.files.disk import Say, read_bytes, silent
from buckler.files.encounters import Rules, is_roster, load, loads, located
from buckler.files.roster import read_roster


def read_file(
    data: bytes, name: str, system: str | None = None, rules: Rules = None, say: Say = silent
) -> Encounter:
    """An encounter file or a roster, by the ending of its name.

    `system` is a roster's game, where its header doesn't show it. `say` is given each remark on
    how the file was read.
    """
    if is_roster(name):
        return read_roster(data, system, rules, name=printable(name), say=say)
    return loads(data, rules, name=printable(name), say=say)


def read_part(
    path: str,
    system: str | None = None,
    rules: Rules = None,
    say: Say = silent,
    *,
    part: bool = True,
) -> Encounter:
    """An encounter file, an example or a roster, which other files may complete."""
    if is_roster(path) and os.path.exists(path):
        return read_roster(
            read_bytes(path), system, rules, name=printable(path), say=say, part=part
        )
    return load(path, rules, say=say, part=part)


def with_files(encounter: Encounter, paths: Sequence[str], say: Say = silent) -> Encounter:
    """The encounter with the combatants of these files too. Each file's `tactics` are its own."""
    others = [read_part(path, encounter.game.name, None, say) for path in paths]
    with located(", ".join(map(printable, paths)), {}):
        try:
            return encounter.with_others(others) if others else encounter
        except BadInput as error:
            # A place in the joined list would be no place in any file.
            raise BadInput.of(p._replace(path=p.path[2:]) for p in error.problems) from None
