"""Compiling the kernels with numba, which is imported only here and only when it is needed."""

import hashlib
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

from buckler.engine.kernels import pointers

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[2]
_SOURCES = ("core", "engine")
_helpers: list[tuple[Callable[..., Any], bool]] = []
_kernels: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()
# Kernels allocate nothing, and counting references to their arrays would double their time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: F) -> F:
    """Mark a plain function that kernels may call."""
    _helpers.append((function, True))
    return function


def aside(function: F) -> F:
    """Mark a helper that isn't copied into its caller, where it would crowd a busy loop.

    numba compiles a helper again for each kind of caller, so this one should share none.
    """
    _helpers.append((function, False))
    return function


def compiled(kernel: F) -> F:
    with _lock:
        if kernel not in _kernels:
            _kernels[kernel] = _compile(kernel)
        return cast(F, _kernels[kernel])


def _compile(kernel: Callable[..., Any]) -> Any:
    numba: Any = import_module("numba")
    if not _kernels:
        pointers.teach(numba)
    while _helpers:
        function, inline = _helpers.pop()
        numba.extending.register_jitable(forceinline=inline, **_OPTIONS)(function)
    # numba's cache watches only the kernel's own file, so an edit to a helper would go unseen.
    # A folder for each version of the engine's source closes that gap.
    files = sorted(path for part in _SOURCES for path in (_PACKAGE / part).rglob("*.py"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, files)) + sys.version.encode())
    usual = numba.config.CACHE_DIR
    folder = Path(usual or user_cache_path("buckler")) / f"kernels-{version.hexdigest()[:16]}"
    numba.config.CACHE_DIR = str(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return numba.njit(kernel, nogil=True, cache=True, **_OPTIONS)
    except (OSError, RuntimeError):  # nowhere to write: compile each time
        return numba.njit(kernel, nogil=True, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = usual
