"""Compiling the kernels with numba, which is imported only when one is needed.

Compiled code is kept in the user's cache folder, under a hash of all the source that kernels are
made from, since numba watches only a kernel's own file and would miss an edit to a helper.
"""

import atexit
import dis
import gc
import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from subprocess import DEVNULL, Popen
from types import FunctionType, ModuleType
from typing import Any, cast

from platformdirs import user_cache_path

from buckler.engine.kernels.marks import BY_ADDRESS, HELPERS, CallFailed, F, take_error

_PACKAGE = Path(__file__).parents[2]
_SOURCES = (
    "core/*_rules.py",
    "engine/rng.py",
    "engine/kernels/*.py",
    "engine/playing/*.py",
    "engine/transitions/*.py",
    "engine/*/*_kernel.py",
)
_LONGEST_WAIT = 60  # seconds
_kernels: dict[Callable[..., Any], Any] = {}
_ahead: set[Callable[..., Any]] = set()
_lock = threading.Lock()


def compiled(kernel: F) -> F:
    """The kernel, ready to call. It runs without the GIL."""
    return cast(F, partial(_run, _load(kernel)))


def _run(kernel: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(CallFailed):
        return kernel(*arguments)
    raise take_error()


def address_of(kernel: Callable[..., int]) -> int:
    """Of a kernel that is marked `by_address`, for `try_kernel`."""
    made = _load(kernel)
    return id(kernel) if made is kernel else int(made.address)


def compile_ahead(*kernels: Callable[..., Any]) -> None:
    """Have another process compile these into the cache, while this one compiles others.

    It takes them in turn, which saves time where they have helpers in common.
    """
    with _lock:
        wanted = [k for k in kernels if k not in _kernels and k not in _ahead and not _is_cached(k)]
        if not wanted or os.environ.get("NUMBA_DISABLE_JIT") or not _is_writable(_cache_folder()):
            return
        _announce()
        # Its path is this process's, as the cache is kept apart for each copy of the package.
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        names = [f"{kernel.__module__}:{kernel.__name__}" for kernel in wanted]
        command = [sys.executable, "-P", "-m", __name__, *names]
        with suppress(OSError):
            process = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, env=env)
            atexit.register(process.kill)
            # A process that has ended stays in the system's list until somebody waits for it.
            threading.Thread(target=process.wait, daemon=True).start()
            _ahead.update(wanted)


def _is_cached(kernel: Callable[..., Any]) -> bool:
    return any(_cache_folder().glob(f"*/{kernel.__name__}/*/*.nbc"))


def _load(kernel: Callable[..., Any]) -> Any:
    with _lock:
        if kernel not in _kernels:
            _kernels[kernel] = _compile(kernel)
        return _kernels[kernel]


@cache
def _folder_name() -> str:
    files = sorted(file for pattern in _SOURCES for file in _PACKAGE.glob(pattern))
    # numba drops what another copy of the same source compiled, so each copy has its own folder.
    source = b"".join(map(Path.read_bytes, files)) + sys.version.encode() + bytes(_PACKAGE)
    return f"kernels-{hashlib.sha256(source).hexdigest()[:16]}"


def _cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("buckler"), _folder_name())


@cache
def _announce() -> None:
    logging.getLogger(__name__).info(
        "Compiling the engine for this computer, which takes 10 to 20 seconds, once."
    )


def announce_for_workers() -> None:
    """Say that there is compiling to do, where other processes are about to do it unheard."""
    if not os.path.isdir(_cache_folder()):
        _announce()


def _compile(kernel: Callable[..., Any]) -> Any:
    """A cache that is damaged, or can't be written, only costs the time to compile."""
    import numba

    from buckler.engine.kernels import lowering

    if numba.config.DISABLE_JIT:
        return kernel
    arguments = lowering.arguments_of(kernel)
    if kernel in BY_ADDRESS:
        jit = partial(numba.cfunc, numba.int64(*arguments), error_model="numpy")
    else:
        jit = partial(numba.njit, arguments, error_model="numpy", nogil=True)
    folder = _cache_folder() / lowering.TARGET / kernel.__name__

    def from_the_cache() -> Any:
        # Given a folder that it can't write, numba would turn to the package's own.
        if _is_writable(folder) and any(folder.rglob("*.nbc")):
            with suppress(Exception):  # reading a damaged file can raise nearly anything
                return jit(cache=True)(kernel)
            shutil.rmtree(folder, ignore_errors=True)
        return None

    def anew() -> Any:
        linked = _linked(kernel)
        if _is_writable(folder):
            with suppress(OSError):
                return jit(cache=True)(linked)
        return jit()(linked)

    # The loops are short, so that vectorizing them would only slow them and their compiling.
    with _configured(numba.config, CACHE_DIR=str(folder), LOOP_VECTORIZE=False):
        if found := from_the_cache():
            return found
        _announce()
        with _in_turn(folder.with_suffix(".lock")):
            return from_the_cache() or anew()


@contextmanager
def _in_turn(lock: Path) -> Iterator[None]:
    """Wait for any other process that is compiling the same, unless it seems to be stuck."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # which includes running out of time
            held.enter_context(FileLock(lock, _LONGEST_WAIT))
        yield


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
    own, found = function.__globals__, dict(function.__globals__)
    instructions = (
        each for each in dis.get_instructions(function) if each.opname != "EXTENDED_ARG"
    )
    for first, second in pairwise(instructions):
        if first.opname != "LOAD_GLOBAL":
            continue
        name, value = first.argval, own.get(first.argval)
        if isinstance(value, ModuleType) and value.__name__.startswith("buckler."):
            # It is followed by the name of what is taken from it, as in `turns.advance`.
            found[name] = ModuleType(value.__name__) if found[name] is value else found[name]
            setattr(found[name], second.argval, _as_compiled(getattr(value, second.argval)))
        elif name in own:
            found[name] = _as_compiled(value)
    return FunctionType(function.__code__, found)


def _as_compiled(value: object) -> object:
    return (
        _compiled_helper(value) if isinstance(value, FunctionType) and value in HELPERS else value
    )


@cache
def _compiled_helper(function: FunctionType) -> Any:
    import numba

    from buckler.engine.kernels import lowering

    body, options = HELPERS[function]
    # Only kernels call it, so it needs no wrapper for Python or for C.
    uncallable = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    made = numba.njit(error_model="numpy", **uncallable, **options)(_linked(body))
    if "inline" not in options:
        # One that is copied into its callers is optimized there, so doing it here would only take
        # time. Any other's own code is what runs in the process that compiled it.
        with _configured(numba.config, OPT=0 if "forceinline" in options else 2):
            made.compile(lowering.arguments_of(body))
        made.disable_compile()  # or numba would compile it again for each constant that it is given
    return made


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False


if __name__ == "__main__":  # as `compile_ahead` runs it
    gc.disable()  # this process soon ends, so collecting would only take time
    for name in sys.argv[1:]:
        _load(resolve_name(name))
