"""Keeping Python's garbage collector out of the engines' way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Asking the rules makes many tuples and no cycles, so collecting only wastes time.

    As a decorator it also lets the function's stores go first, which spares searching them.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
