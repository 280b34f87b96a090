"""Bare pointers for the kernels, which skip numba's arithmetic for shapes and negative indices.

Each function here is its meaning in plain Python, where NUMBA_DISABLE_JIT=1 runs the kernels with
their bounds checked. `intrinsics.py` gives numba the code for them.
"""

import ctypes
from typing import Any, NewType

from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NewType("Ints", memoryview)
"""A run of whole numbers. In a kernel it has no length."""
Floats = Any


def flat(array: Array) -> Any:
    """A contiguous array's entries in one run."""
    return array.reshape(-1).data


def onward(entries: Ints, start: int) -> Ints:
    return Ints(entries[start:])


def longs(entries: Ints) -> Ints:
    """32-bit entries, read two at a time as 64-bit ones."""
    return Ints(entries.cast("B").cast("q"))


def doubles(entries: Ints) -> Floats:
    """32-bit entries, read two at a time as floats."""
    return entries.cast("B").cast("d")


def fixed(entries: Ints, place: int) -> int:
    """An entry that doesn't change while a kernel runs, and so needn't be read again."""
    return entries[place]


def prefetch(entries: Ints, place: int) -> None:
    """Have an entry brought into the processor's cache, without waiting for it."""


def at_address(address: Any) -> Ints:
    """The entries that `call_kernel` was given."""
    return Ints(address)


def call_kernel(address: int, entries: Ints, kind: int, a: int, b: int, c: int) -> int:
    """Call a kernel that was compiled apart, so that its callers needn't compile it again."""
    return int(ctypes.cast(address, ctypes.py_object).value(entries, kind, a, b, c))


def call_python(address: int) -> None:
    """Call the Python function with this `id`, holding the GIL. What it raises ends the kernel."""
    ctypes.cast(address, ctypes.py_object).value()
