"""What worker processes are asked to do. The engines are imported there, and never here."""

import os
from collections.abc import Callable
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any, TypeVar

import buckler
from buckler.table.storage.stored import restored

T = TypeVar("T")
_NICENESS = 10
Tell = Callable[[object], None]
"""Sends a report, or with None nothing. Either way it raises once nobody is listening."""


def politely(job: Callable[[], T]) -> T:
    """Run a job behind the table's own work."""
    if hasattr(os, "nice"):
        os.nice(max(0, _NICENESS - os.nice(0)))
    return job()


def study(line: Connection) -> None:
    politely(lambda: resolve_name("buckler.table.advice.study:serve")(line))


def answer(function: str, scene: dict[str, Any], given: dict[str, Any]) -> Any:
    """It asks of the very file that a download gives, and so answers as the commands do."""
    file = restored(scene).as_file.written()
    found = resolve_name(function)(buckler.build(file), **given)
    return found.as_json() if hasattr(found, "as_json") else found
