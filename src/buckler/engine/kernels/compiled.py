"""Compiling the kernels with numba, which is imported only when one is needed."""

import hashlib
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[2]
_helpers: list[tuple[Callable[..., Any], bool]] = []
_kernels: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()
# Kernels allocate nothing, and counting references to their arrays would double their time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: F) -> F:
    """Mark a plain function that kernels may call. Its code is copied into each caller."""
    _helpers.append((function, True))
    return function


def outlined(function: F) -> F:
    """Mark a helper that stays a function of its own, as it is long or seldom reached."""
    _helpers.append((function, False))
    return function


def compiled(kernel: F) -> F:
    with _lock:
        if kernel not in _kernels:
            _kernels[kernel] = _compile(kernel)
        return cast(F, _kernels[kernel])


def address_of(kernel: Callable[..., int]) -> int:
    """What `pointers.call_kernel` needs to call this."""
    from buckler.engine.kernels import intrinsics

    made = compiled(kernel)
    return id(kernel) if made is kernel else intrinsics.address_of(made)


@cache
def _version() -> str:
    """numba's cache watches only a kernel's own file, and would miss an edit to a helper."""
    files = [_PACKAGE / "core" / "fight_rules.py", *sorted((_PACKAGE / "engine").rglob("*.py"))]
    source = b"".join(map(Path.read_bytes, files)) + sys.version.encode()
    return hashlib.sha256(source).hexdigest()[:16]


def _compile(kernel: Callable[..., Any]) -> Any:
    from buckler.engine.kernels.intrinsics import define_helper
    from buckler.engine.kernels.pipeline import ForgivingCache, Pipeline, numba

    while _helpers:
        define_helper(*_helpers.pop())
    made = numba.njit(kernel, nogil=True, pipeline_class=Pipeline, **_OPTIONS)
    usual = numba.config.CACHE_DIR
    folder = Path(usual or user_cache_path("buckler")) / f"kernels-{_version()}"
    numba.config.CACHE_DIR = str(folder)
    with suppress(OSError, RuntimeError):  # with nowhere to write, compile each time
        folder.mkdir(parents=True, exist_ok=True)
        made._cache = ForgivingCache(kernel)
    numba.config.CACHE_DIR = usual
    return made
