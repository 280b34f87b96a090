"""Compiling the kernels with numba, which is imported only when one is needed.

A *kernel* is a function that Python calls in compiled form, for the types that its annotations
give. A *helper* is one that kernels call. Both are plain Python as well, and run as such under
NUMBA_DISABLE_JIT=1. Compiled code is kept in the user's cache folder, under a hash of all the
engine's source, since numba watches only a kernel's own file and would miss an edit to a helper.
"""

import ctypes
import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

FAILED = -(2**63)
"""What a call into Python, or into a kernel that was compiled apart, gives if it raised."""

_PACKAGE = Path(__file__).parents[2]
_helpers: dict[object, tuple[Callable[..., Any], dict[str, Any]]] = {}
"""For each function that kernels may call: what is compiled for it, and numba's options."""
_kernels: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()
_thread = threading.local()


class CallFailed(Exception):
    """Unwinds a kernel when Python has raised, so that `compiled` can raise the real error."""


def helper(function: F) -> F:
    """Mark a plain function that kernels may call. Its compiled code is copied into each caller."""
    _helpers[function] = function, {"forceinline": True}
    return function


def outlined(function: F) -> F:
    """Mark a helper that stays a function of its own, as it is long or seldom reached."""
    _helpers[function] = function, {}
    return function


def expanded(function: F) -> F:
    """Mark a helper that is compiled only as part of its callers.

    numba optimizes any other helper together with all that it calls. So this saves time for one
    that has a single caller and much beneath it. Its arguments may be of any type.
    """
    _helpers[function] = function, {"inline": "always"}
    return function


def stands_for(plain: F) -> Callable[[F], F]:
    """Mark what kernels call in place of a function that only Python can run."""

    def mark(function: F) -> F:
        _helpers[plain] = function, {"forceinline": True}
        return function

    return mark


def try_python(function: int, a: int, b: int) -> int:
    """`call_python`, except that an error is kept and FAILED is given in its place."""
    try:
        return int(ctypes.cast(function, ctypes.py_object).value(a, b))
    except Exception as error:
        keep_error(error)
        return FAILED


def try_kernel(address: int, memory: Any, a: int, b: int, c: int) -> int:
    """Call the kernel at an `address_of`, which gives FAILED in place of an error."""
    return int(ctypes.cast(address, ctypes.py_object).value(memory, a, b, c))


@outlined
def call_python(function: int, a: int, b: int) -> int:
    """Call the Python function with this `id`, holding the GIL. What it raises ends the kernel."""
    result = try_python(function, a, b)
    if result == FAILED:
        raise CallFailed
    return result


def keep_error(error: BaseException) -> None:
    """Compiled code can't carry an exception, so `try_python` leaves it here."""
    _thread.error = error


def compiled(kernel: F) -> F:
    """The kernel, ready to call. It runs without the GIL."""
    return cast(F, partial(_run, _load(kernel, for_kernels=False)))


def _run(kernel: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(CallFailed):
        return kernel(*arguments)
    raise vars(_thread).pop("error")


def address_of(kernel: Callable[..., int]) -> int:
    """For `try_kernel`, so that a kernel that many others call is compiled just once.

    It takes a `Memory` and three whole numbers, and must give FAILED in place of raising.
    """
    made = _load(kernel, for_kernels=True)
    return id(kernel) if made is kernel else int(made.address)


def _load(kernel: Callable[..., Any], for_kernels: bool) -> Any:
    with _lock:
        if kernel not in _kernels:
            _kernels[kernel] = _compile(kernel, for_kernels)
        return _kernels[kernel]


@cache
def _folder_name() -> str:
    files = [_PACKAGE / "core" / "fight_rules.py", *sorted((_PACKAGE / "engine").rglob("*.py"))]
    source = b"".join(map(Path.read_bytes, files)) + sys.version.encode()
    return f"kernels-{hashlib.sha256(source).hexdigest()[:16]}"


def _cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("buckler"), _folder_name())


@cache
def _announce() -> None:
    logging.getLogger(__name__).info(
        "Compiling the engine for this computer, which takes up to half a minute the first time."
    )


def announce_for_workers() -> None:
    """Say that there is compiling to do, where other processes are about to do it unheard."""
    if not os.path.isdir(_cache_folder()):
        _announce()


def _compile(kernel: Callable[..., Any], for_kernels: bool) -> Any:
    """A cache that is damaged, or can't be written, only costs the time to compile."""
    import numba

    from buckler.engine.kernels import lowering

    if numba.config.DISABLE_JIT:
        return kernel
    arguments = lowering.arguments_of(kernel)
    if for_kernels:
        jit = partial(numba.cfunc, numba.int64(*arguments), error_model="numpy")
    else:
        jit = partial(numba.njit, arguments, error_model="numpy", nogil=True)
    folder = _cache_folder() / lowering.TARGET / kernel.__name__
    # The loops are short, so that vectorizing them would only slow them and their compiling.
    with _configured(numba.config, CACHE_DIR=str(folder), LOOP_VECTORIZE=False):
        # Given a folder that it can't write, numba would turn to the package's own.
        if _is_writable(folder) and any(folder.rglob("*.nbc")):
            with suppress(Exception):  # reading a damaged file can raise nearly anything
                return jit(cache=True)(kernel)
            shutil.rmtree(folder, ignore_errors=True)
        _announce()
        linked = _linked(kernel)
        if _is_writable(folder):
            with suppress(OSError):
                return jit(cache=True)(linked)
        return jit()(linked)


@contextmanager
def _configured(config: Any, **settings: object) -> Iterator[None]:
    """numba's settings are the whole program's, so they are put back."""
    usual = {name: getattr(config, name) for name in settings}
    vars(config).update(settings)
    try:
        yield
    finally:
        vars(config).update(usual)


def _linked(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of a function, in which the names of helpers stand for their compiled forms."""
    names = function.__code__.co_names
    return FunctionType(function.__code__, _with_helpers(function.__globals__, names))


def _with_helpers(namespace: dict[str, Any], used: tuple[str, ...]) -> dict[str, Any]:
    found = dict(namespace)
    for name in used:
        value = namespace.get(name)
        if isinstance(value, FunctionType) and value in _helpers:
            found[name] = _compiled_helper(value)
        elif isinstance(value, ModuleType) and value.__name__.startswith("buckler."):
            found[name] = ModuleType(value.__name__)
            vars(found[name]).update(_with_helpers(vars(value), used))
    return found


@cache
def _compiled_helper(function: FunctionType) -> Any:
    import numba

    from buckler.engine.kernels import lowering

    body, options = _helpers[function]
    # Left to itself, numba would compile it again for each constant that it is given.
    arguments = None if "inline" in options else lowering.arguments_of(body)
    # Only kernels call it, so it needs no wrapper for Python or for C.
    uncallable = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(arguments, error_model="numpy", **uncallable, **options)(_linked(body))


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False
