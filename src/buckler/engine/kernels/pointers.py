"""Bare pointers for the kernels, which skip numba's arithmetic for shapes and negative indices.

Each function means the same in plain Python, where NUMBA_DISABLE_JIT=1 runs the kernels with their
bounds checked.
"""

from importlib import import_module
from typing import Any


def flat(array: Any) -> Any:
    """A contiguous array's entries in one run. In a kernel it is a bare pointer, with no length."""
    return array.reshape(-1)


def onward(entries: Any, start: Any) -> Any:
    """`flat` entries from `start` on."""
    return entries[start:]


def prefetch(entries: Any, at: Any) -> None:
    """Start fetching one of some `flat` entries from memory. It changes nothing else."""


def teach(numba: Any) -> None:
    """Tell numba the types of these functions, and the code for them."""
    ir, types, extending = import_module("llvmlite.ir"), numba.types, numba.extending

    def data(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(signature.args[0])(context, builder, args[0]).data

    def offset(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.gep(args[0], [args[1]])

    def fetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        call = numba.core.cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(offset(context, builder, signature, args), pointer)
        builder.call(call, [address, word(0), word(3), word(1)])  # to read, keep close, as data
        return context.get_dummy_value()

    extending.type_callable(flat)(lambda _: lambda array: types.CPointer(array.dtype))
    extending.type_callable(onward)(lambda _: lambda entries, start: entries)
    extending.type_callable(prefetch)(lambda _: lambda entries, at: types.none)
    extending.lower_builtin(flat, types.Array)(data)
    extending.lower_builtin(onward, types.CPointer, types.Integer)(offset)
    extending.lower_builtin(prefetch, types.CPointer, types.Integer)(fetch)
