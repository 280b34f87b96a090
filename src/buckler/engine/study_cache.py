"""Studies kept in the cache folder, so that the same question needs no study a second time.

A study depends only on its fight and on the code, so a file is named by a hash of those. It starts
with a hash of its name and content, so one that is missing or damaged only costs the time to study.
"""

import hashlib
import inspect
import json
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.position import Position

T = TypeVar("T")
VARIABLE, OFF = "BUCKLER_STUDIES", "off"
_SUFFIX = ".study"
_WORTH_KEEPING = 0.2  # seconds of work: quicker answers would only fill the folder
_DIGEST = hashlib.sha256().digest_size


def remembered(position: Position, question: object, study: Callable[[], T]) -> T:
    """What `study` gave before for this fight and this question, or else what it gives now.

    `question` is plain data, and has all else that the answer depends on.
    """
    file = _file(position, question)
    if file is None:
        return study()
    with suppress(OSError):
        content = file.read_bytes()
        if content[:_DIGEST] == _seal(file, content[_DIGEST:]):
            file.touch()
            return cast(T, pickle.loads(content[_DIGEST:]))
    began, found = time.process_time(), study()
    if time.process_time() - began < _WORTH_KEEPING:
        return found
    content = pickle.dumps(found)
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(_seal(file, content) + content)
        _make_room(file.parent)
    return found


def has(position: Position, question: object) -> bool:
    """Whether `remembered` is likely to need no study."""
    file = _file(position, question)
    return file is not None and os.path.isfile(file)


def _seal(file: Path, content: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + content).digest()


def _file(position: Position, question: object) -> Path | None:
    folder = os.environ.get(VARIABLE) or user_cache_path("buckler") / "studies"
    code = _code(type(position.combatants[0].fighter)) if position.combatants else None
    if folder == OFF or code is None or not isinstance(position, Encounter):
        return None
    settings = {name: value for name, value in vars(limits).items() if name.isupper()}
    # A file doesn't keep which combatants came from one counted sheet, and weights are named so.
    fight = position.written(attack=True), [who.sheet.name for who in position.combatants]
    left_out = position.absent, position.teams
    asked = json.dumps([code, settings, fight, left_out, question], default=repr)
    return Path(folder, hashlib.sha256(asked.encode()).hexdigest() + _SUFFIX)


@cache
def _code(fighter: type) -> str | None:
    """A hash of the engine and the game's rules. None for a game whose source can't be read."""
    try:
        tops = {kind.__module__.partition(".")[0] for kind in fighter.__mro__}
        files = {file for top in tops - sys.stdlib_module_names for file in _source(top)}
        return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()
    except (KeyError, OSError, TypeError):
        return None


def _source(name: str) -> Iterator[Path]:
    """All the files of a package, or a lone module's with those beside it, which it may import."""
    module = sys.modules[name]
    if hasattr(module, "__path__"):
        for folder in module.__path__:
            yield from Path(folder).rglob("*.py")
    else:
        yield from Path(inspect.getfile(module)).parent.glob("*.py")


def _make_room(folder: Path) -> None:
    """Delete those that were used longest ago."""
    files, size = {file: file.stat() for file in folder.glob(f"*{_SUFFIX}")}, 0
    for file in sorted(files, key=lambda file: -files[file].st_mtime_ns):
        size += files[file].st_size
        if size > limits.STUDY_CACHE_BYTES:
            file.unlink(missing_ok=True)
