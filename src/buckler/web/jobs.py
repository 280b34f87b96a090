"""What worker processes are asked to do. The engines are imported there, and never here."""

import faulthandler
import os
import signal
from collections.abc import Callable
from typing import Any, TypeVar

import buckler
from buckler.table.scene import Scene

T = TypeVar("T")
_NICENESS = 10
_GRACE_SECONDS = 5


def politely(job: Callable[[], T], seconds: float) -> T:
    """Run a job behind the table's own work, and never for ever: the server may be killed."""
    if hasattr(os, "nice"):
        os.nice(max(0, _NICENESS - os.nice(0)))
    # Ctrl+C reaches every process of a terminal, and the server ends this one itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
    try:
        return job()
    finally:
        faulthandler.cancel_dump_traceback_later()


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
