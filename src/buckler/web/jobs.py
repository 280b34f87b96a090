"""What worker processes are asked to do. The engines are imported there, and never here."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import buckler
from buckler.table.scene import Scene

T = TypeVar("T")
_NICENESS = 10


def politely(job: Callable[[], T]) -> T:
    """Run a job behind the table's own work."""
    if hasattr(os, "nice"):
        os.nice(max(0, _NICENESS - os.nice(0)))
    return job()


def answer(stored: dict[str, Any], question: str, given: dict[str, Any]) -> dict[str, Any]:
    if question == "simulate":
        given = given | {"threads": 1}  # the other cores are the table's
    found = getattr(buckler, question)(Scene.restored(stored).encounter, **given)
    return dict(found.as_json())


def look_ahead(*asked: Any) -> dict[str, Any]:
    from buckler.table import advice

    return advice.look_ahead(*asked)


def report(stored: dict[str, Any]) -> str:
    from buckler.lab.report import report

    scene = Scene.restored(stored)
    return report(scene.encounter, title=scene.title)
