"""Reading whichever kind of file a user brings."""

from buckler.core.encounter import Encounter
from buckler.core.words import printable
from buckler.files.disk import Say, silent
from buckler.files.encounters import Rules, is_roster, loads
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
