"""Marking the functions that kernels may call, and calling back from a kernel.

A *kernel* is a function that Python calls in compiled form, for the types that its annotations
give. A *helper* is one that kernels call. Both are plain Python as well, and run as such under
NUMBA_DISABLE_JIT=1. The marks here only take a note, which `compiled.py` reads.
"""

import ctypes
import threading
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

FAILED = -(2**63)
"""What a call into Python, or into a kernel that was compiled apart, gives if it raised."""

HELPERS: dict[object, tuple[Callable[..., Any], dict[str, Any]]] = {}
"""For each function that kernels may call: what is compiled for it, and numba's options."""
BY_ADDRESS: set[object] = set()
_thread = threading.local()


class CallFailed(Exception):
    """Unwinds a kernel when Python has raised, so that `compiled` can raise the real error."""


def helper(function: F) -> F:
    """Mark a plain function that kernels may call. Its compiled code is copied into each caller."""
    HELPERS[function] = function, {"forceinline": True}
    return function


def outlined(function: F) -> F:
    """Mark a helper that stays a function of its own, as it is long or seldom reached."""
    HELPERS[function] = function, {}
    return function


def expanded(function: F) -> F:
    """Mark a helper that is compiled only as part of its callers.

    numba optimizes any other helper together with all that it calls. So this saves time for one
    that has a single caller and much beneath it. Its arguments may be of any type.
    """
    HELPERS[function] = function, {"inline": "always"}
    return function


def by_address(kernel: F) -> F:
    """Mark a kernel that other kernels call by its `address_of`, so that it is compiled just once.

    It takes a `Memory` and three whole numbers, and must give FAILED in place of raising.
    """
    BY_ADDRESS.add(kernel)
    return kernel


def shared_rules(*modules: ModuleType) -> None:
    """Mark every function of these modules as a helper. Only those in use are compiled."""
    for module in modules:
        for function in vars(module).values():
            if isinstance(function, FunctionType):
                helper(function)


def stands_for(plain: F) -> Callable[[F], F]:
    """Mark what kernels call in place of a function that only Python can run."""

    def mark(function: F) -> F:
        HELPERS[plain] = function, {"forceinline": True}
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


@expanded
def call_kernel(address: int, memory: Any, a: int, b: int, c: int) -> int:
    """`try_kernel`, except that its failure ends this kernel too."""
    result = try_kernel(address, memory, a, b, c)
    if result == FAILED:
        raise CallFailed
    return result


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


def take_error() -> BaseException:
    """The one that `keep_error` was last given on this thread."""
    error: BaseException = vars(_thread).pop("error")
    return error
