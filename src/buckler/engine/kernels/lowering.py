"""What numba is told of `tables.py`, `vectors.py` and the calls of `marks.py`.

Each operation gets a typing rule and a few LLVM instructions, by `numba.extending`. A memory is
the address of its directory, and a table that of its entry there. A row is its table and its offset
in bytes, and a list has its length too. A table's start is read at each use, as it may have moved.
Numbers are read as 64 bits whatever their size, so that each helper is compiled for one type.

With NUMBA_BOUNDSCHECK=1 every index is checked, and a bad one ends the process with a traceback.
"""

import inspect
import operator
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, get_args, get_origin

import numba
from llvmlite import binding, ir
from numba import extending, types

from buckler.core import fight_rules
from buckler.core.memo import recent
from buckler.engine.kernels import marks, tables, vectors
from buckler.engine.kernels.tables import (
    FIRST_LIST,
    ROW_BYTES,
    START,
    STORAGE,
    VECTOR_WIDTH,
    Storage,
)

_CHECKS_BOUNDS = bool(numba.config.BOUNDSCHECK)
TARGET = f"{numba.__version__}-{binding.get_host_cpu_name()}" + "-checked" * _CHECKS_BOUNDS
"""What compiled code depends on, besides its source."""

_INT, _LONG, _VOID = ir.IntType(32), ir.IntType(64), ir.VoidType()
_ADDRESS = ir.IntType(8).as_pointer()
_ROW = ir.LiteralStructType([_ADDRESS, _LONG])
_LIST = ir.LiteralStructType([_ADDRESS, _LONG, _LONG])
_VECTOR = ir.VectorType(ir.FloatType(), VECTOR_WIDTH)


class _Type(types.Type):
    """`of` is the class of a table's rows, or the NumPy type of a list's entries."""

    def __init__(self, of: Any = None) -> None:
        self.of = of
        super().__init__(_name(self))


class TableType(_Type): ...


class ListType(_Type): ...


class VectorType(_Type): ...


class _Fields(types.Record):
    """A record that declares its fields by the annotations of the class that it is `of`."""

    def __init__(self, of: Any) -> None:
        self.of = of
        super().__init__([], 0, False)
        self.name = _name(self)

    def __bool__(self) -> bool:
        return True

    def can_convert_to(self, context: Any, other: Any) -> None:
        """It is no other kind of record, though numba sees no fields to tell them apart."""


class MemoryType(_Fields):
    def typeof(self, name: str) -> Any:
        return _declared(self.of.fields[name])


class RowType(_Fields):
    def typeof(self, name: str) -> Any:
        return (ListType if name in self.of.widths else _as_read)(self.of.formats[name])


def _name(kind: Any) -> str:
    of = f"{kind.of.__module__}.{kind.of.__name__}" if isinstance(kind.of, type) else kind.of
    return f"{type(kind).__name__}({of})"


for _kind, _held_as in {
    MemoryType: _ADDRESS,
    TableType: _ADDRESS,
    RowType: _ROW,
    ListType: _LIST,
    VectorType: _VECTOR,
}.items():
    extending.register_model(_kind)(partial(extending.models.PrimitiveModel, be_type=_held_as))


_PLAIN = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    tables.Word: types.uint64,
    tables.Vector: VectorType(),
    fight_rules.Ints: ListType(tables.Ints.dtype),
}


@recent
def _declared(annotation: Any) -> Any:
    """numba's type for a field of a memory, or for an argument."""
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    if get_origin(annotation) is tables.Table:
        return TableType(get_args(annotation)[0])
    if issubclass(annotation, tables.List):
        return ListType(annotation.dtype)
    if issubclass(annotation, tables.Row):
        return RowType(annotation)
    return MemoryType(annotation.declared_by)


def arguments_of(function: Callable[..., Any]) -> tuple[Any, ...]:
    return tuple(
        _declared(each.annotation) for each in inspect.signature(function).parameters.values()
    )


extending.typeof_impl.register(tables.Memory)(lambda memory, _: _declared(type(memory)))


@extending.unbox(MemoryType)
def _unbox(kind: Any, memory: Any, unboxing: Any) -> Any:
    attribute = unboxing.pyapi.object_getattr_string(memory, "address")
    address = unboxing.unbox(types.intp, attribute)
    unboxing.pyapi.decref(attribute)
    pointer = unboxing.builder.inttoptr(address.value, _ADDRESS)
    return extending.NativeValue(pointer, is_error=address.is_error)


def _define(function: Any, takes: tuple[Any, ...], gives: Callable[..., Any]) -> Any:
    """Register a function's code. `gives` has the type of its result from its arguments'."""

    @wraps(gives)
    def typer(*given: Any) -> Any:
        if all(map(isinstance, given, takes)):
            wide = (types.int64 if isinstance(each, types.Integer) else each for each in given)
            return gives(*given)(*wide)
        return None

    extending.type_callable(function)(lambda _: typer)
    return extending.lower_builtin(function, *takes)


# Reading and writing


def _at(builder: Any, address: Any, offset: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(address, [offset], inbounds=True), kind.as_pointer())


def _apart(builder: Any, access: Any, group: str) -> Any:
    """Tell LLVM that only a write in the same group can change what is read (its `tbaa`)."""
    add = builder.module.add_metadata
    kind = add([group, add(["buckler"]), _LONG(0)])
    access.set_metadata("tbaa", add([kind, kind, _LONG(0)]))
    return access


def _constant(builder: Any, address: Any, slot: int, kind: Any) -> Any:
    """A slot that can't change while a kernel runs, and so needn't be read again."""
    value = builder.load(_at(builder, address, _LONG(8 * slot), kind))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _start(builder: Any, entry: Any) -> Any:
    """Where a table now starts."""
    return _apart(builder, builder.load(_at(builder, entry, _LONG(8 * START), _ADDRESS)), "start")


def _length(builder: Any, entry: Any) -> Any:
    storage, offset = _constant(builder, entry, STORAGE, _ADDRESS), 8 * Storage.slot_of["length"]
    return _apart(
        builder, builder.load(_at(builder, storage, _LONG(offset), _LONG)), "Storage.length"
    )


def _joined(builder: Any, kind: Any, *members: Any) -> Any:
    value = kind(ir.Undefined)
    for place, member in enumerate(members):
        value = builder.insert_value(value, member, place)
    return value


def _members(builder: Any, value: Any) -> list[Any]:
    return [builder.extract_value(value, place) for place in range(len(value.type))]


def _as_read(dtype: Any) -> Any:
    if dtype.shape:
        return VectorType()
    return {"i": types.int64, "u": types.uint64, "f": types.float64}[dtype.kind]


def _place(context: Any, builder: Any, within: Any, offset: Any, dtype: Any) -> tuple[Any, Any]:
    """The address so many bytes into a row or list, and the type of what is kept there."""
    entry, start, *_ = _members(builder, within)
    kept = VectorType() if dtype.shape else numba.from_dtype(dtype)
    table, kind = _start(builder, entry), context.get_value_type(kept)
    return _at(builder, builder.gep(table, [start], inbounds=True), offset, kind), kept


def _read(context: Any, builder: Any, within: Any, offset: Any, dtype: Any) -> Any:
    address, kept = _place(context, builder, within, offset, dtype)
    value = _apart(builder, builder.load(address, align=min(dtype.itemsize, 64)), str(kept))
    return context.cast(builder, value, kept, _as_read(dtype))


def _write(context: Any, builder: Any, within: Any, offset: Any, dtype: Any, value: Any) -> Any:
    address, kept = _place(context, builder, within, offset, dtype)
    value = context.cast(builder, value, _as_read(dtype), kept)
    _apart(builder, builder.store(value, address, align=min(dtype.itemsize, 64)), str(kept))
    return context.get_dummy_value()


def _check(builder: Any, index: Any, length: Any, subject: object) -> None:
    if _CHECKS_BOUNDS:
        with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
            message = f"an index is outside {subject}, in {builder.function.name}"
            _call(builder, "Py_FatalError", _VOID, _text(builder, message))
            builder.unreachable()


# Fields


@extending.lower_getattr_generic(MemoryType)
def _memory_field(context: Any, builder: Any, kind: Any, memory: Any, name: str) -> Any:
    slot, field = kind.of.slot_of[name], _declared(kind.of.fields[name])
    if isinstance(field, types.Number):
        address = _at(builder, memory, _LONG(8 * slot), context.get_value_type(field))
        return _apart(builder, builder.load(address), f"{kind.of.__name__}.{name}")
    if isinstance(field, MemoryType):
        return _constant(builder, memory, slot, _ADDRESS)
    entry = builder.gep(memory, [_LONG(8 * slot)], inbounds=True)
    if isinstance(field, TableType):
        return entry
    size = builder.mul(_length(builder, entry), _constant(builder, entry, ROW_BYTES, _LONG))
    return _joined(builder, _LIST, entry, _LONG(0), builder.udiv(size, _LONG(field.of.itemsize)))


@extending.lower_setattr_generic(MemoryType)
def _set_memory_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind = signature.args[0].of
    field = _declared(kind.fields[name])
    assert isinstance(field, types.Number), "a kernel may change only a memory's numbers"
    value = context.cast(builder, args[1], signature.args[1], field)
    address = _at(builder, args[0], _LONG(8 * kind.slot_of[name]), value.type)
    _apart(builder, builder.store(value, address), f"{kind.__name__}.{name}")


def _offset(row: type[tables.Row], name: str) -> Any:
    places: Any = tables.row_dtype(row).fields
    assert not set(tables.open_lists(row)) & set(list(places)[: list(places).index(name)])
    return _LONG(places[name][1])


@extending.lower_getattr_generic(RowType)
def _row_field(context: Any, builder: Any, kind: Any, row: Any, name: str) -> Any:
    if name not in kind.of.widths:
        return _read(context, builder, row, _offset(kind.of, name), kind.of.formats[name])
    entry, start = _members(builder, row)
    if kind.of.widths[name]:
        offset, width = _offset(kind.of, name), _LONG(kind.of.widths[name])
    else:
        slot = FIRST_LIST + 2 * tables.open_lists(kind.of).index(name)
        offset, width = (_constant(builder, entry, n, _LONG) for n in (slot, slot + 1))
    return _joined(builder, _LIST, entry, builder.add(start, offset), width)


@extending.lower_setattr_generic(RowType)
def _set_row_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    row = signature.args[0].of
    value = context.cast(builder, args[1], signature.args[1], _as_read(row.formats[name]))
    _write(context, builder, args[0], _offset(row, name), row.formats[name], value)


# Tables and lists


@_define(len, (TableType,), lambda table: types.int64)
def _table_length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _length(builder, args[0])


@_define(len, (ListType,), lambda entries: types.int64)
def _list_length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 2)


def _row_bytes(builder: Any, entry: Any, row: type[tables.Row]) -> Any:
    if tables.open_lists(row):
        return _constant(builder, entry, ROW_BYTES, _LONG)
    return _LONG(tables.row_dtype(row).itemsize)


@_define(operator.getitem, (TableType, types.Integer), lambda table, number: RowType(table.of))
def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (entry, number), row = args, signature.args[0].of
    _check(builder, number, _length(builder, entry), f"a table of {row.__name__}")
    return _joined(builder, _ROW, entry, builder.mul(number, _row_bytes(builder, entry, row)))


def _indexed(builder: Any, signature: Any, args: Any) -> tuple[Any, Any, Any]:
    dtype = signature.args[0].of
    _check(builder, args[1], builder.extract_value(args[0], 2), "a list")
    return args[0], builder.mul(args[1], _LONG(dtype.itemsize)), dtype


@_define(operator.getitem, (ListType, types.Integer), lambda entries, place: _as_read(entries.of))
def _get_entry(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _read(context, builder, *_indexed(builder, signature, args))


@_define(operator.setitem, (ListType, types.Integer, types.Number), lambda a, b, c: types.none)
def _set_entry(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    value = context.cast(builder, args[2], signature.args[2], _as_read(signature.args[0].of))
    return _write(context, builder, *_indexed(builder, signature, args), value)


@_define(tables.storage_of, (_Type,), lambda table: MemoryType(Storage))
def _storage_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    is_table = isinstance(signature.args[0], TableType)
    entry = args[0] if is_table else builder.extract_value(args[0], 0)
    return _constant(builder, entry, STORAGE, _ADDRESS)


@_define(tables.part, (ListType, types.Integer, types.Integer), lambda entries, a, b: entries)
def _part(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (entry, start, length), first, count = _members(builder, args[0]), args[1], args[2]
    for end in (first, count, builder.add(first, count)):
        _check(builder, end, builder.add(length, _LONG(1)), "a list")
    start = builder.add(start, builder.mul(first, _LONG(signature.args[0].of.itemsize)))
    return _joined(builder, _LIST, entry, start, count)


@_define(tables.numbers_of, (RowType,), lambda row: _declared(tables.Ints))
def _numbers_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entry, start = _members(builder, args[0])
    size = _row_bytes(builder, entry, signature.args[0].of)
    return _joined(builder, _LIST, entry, start, builder.udiv(size, _LONG(4)))


@_define(tables.prefetch, (RowType,), lambda row: types.none)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entry, start = _members(builder, args[0])
    address = builder.gep(_start(builder, entry), [start])
    # To read, into every level of the cache, as data.
    _call(builder, "llvm.prefetch.p0", _VOID, address, _INT(0), _INT(3), _INT(1))
    return context.get_dummy_value()


# Calls


def _call(builder: Any, name: str, gives: Any, *args: Any, fixed: int | None = None) -> Any:
    """Call one of LLVM's or Python's C functions. Past `fixed`, its arguments are variadic."""
    kind = ir.FunctionType(gives, [each.type for each in args[:fixed]], var_arg=bool(fixed))
    module = builder.module
    return builder.call(module.globals.get(name) or ir.Function(module, kind, name), args)


def _text(builder: Any, text: str) -> Any:
    data = bytearray(text.encode() + b"\0")
    value = ir.ArrayType(ir.IntType(8), len(data))(data)
    kept = ir.GlobalVariable(builder.module, value.type, builder.module.get_unique_name("text"))
    kept.initializer, kept.global_constant, kept.linkage = value, True, "private"
    return builder.bitcast(kept, _ADDRESS)


@_define(
    marks.try_kernel,
    (types.Integer, MemoryType, *[types.Integer] * 3),
    lambda address, memory, a, b, c: types.int64,
)
def _try_kernel(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(_LONG, [each.type for each in args[1:]])
    return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])


@_define(marks.try_python, (types.Integer,) * 3, lambda function, a, b: types.int64)
def _try_python(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    call, answer = partial(_call, builder), builder.alloca(_LONG)
    lock = call("PyGILState_Ensure", _INT)
    function, two_longs = builder.inttoptr(args[0], _ADDRESS), _text(builder, "LL")
    result = call("PyObject_CallFunction", _ADDRESS, function, two_longs, *args[1:], fixed=2)
    with builder.if_else(builder.icmp_unsigned("==", result, _ADDRESS(None))) as (raised, returned):
        with raised:
            _keep_error(builder)
            builder.store(_LONG(marks.FAILED), answer)
        with returned:
            builder.store(call("PyLong_AsLongLong", _LONG, result), answer)
            call("Py_DecRef", _VOID, result)
    call("PyGILState_Release", _VOID, lock)
    return builder.load(answer)


def _keep_error(builder: Any) -> None:
    """Take the exception that has been raised, with its traceback, to `marks.keep_error`."""
    call, text = partial(_call, builder), partial(_text, builder)
    places = [builder.alloca(_ADDRESS) for _ in range(3)]
    call("PyErr_Fetch", _VOID, *places)
    call("PyErr_NormalizeException", _VOID, *places)
    kind, error, traceback = map(builder.load, places)
    with builder.if_then(builder.icmp_unsigned("!=", traceback, _ADDRESS(None))):
        call("PyException_SetTraceback", _INT, error, traceback)
    module = call("PyImport_AddModule", _ADDRESS, text(marks.__name__))
    given = module, text(marks.keep_error.__name__), text("O"), error
    for each in (call("PyObject_CallMethod", _ADDRESS, *given, fixed=3), kind, error, traceback):
        call("Py_DecRef", _VOID, each)


# Vectors


@_define(vectors.zeros, (), lambda: VectorType())
def _zeros(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _VECTOR(None)


@_define(vectors.total, (VectorType,), lambda vector: types.float64)
def _total(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    summed = args[0]
    while (half := summed.type.count // 2) > 0:
        places = (ir.VectorType(_INT, half)(list(range(n, n + half))) for n in (0, half))
        summed = builder.fadd(*(builder.shuffle_vector(summed, summed, each) for each in places))
    return builder.fpext(builder.extract_element(summed, _INT(0)), ir.DoubleType())


@_define(vectors.square_root, (VectorType,), lambda vector: vector)
def _square_root(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{VECTOR_WIDTH}f32", _VECTOR, *args)


@_define(vectors.where_positive, (VectorType,) * 3, lambda test, then, otherwise: test)
def _where_positive(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", args[0], _VECTOR(None)), *args[1:])


def _arithmetic(instruction: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    left, right = args
    if not isinstance(signature.args[1], VectorType):
        number = context.cast(builder, right, signature.args[1], types.float32)
        first = builder.insert_element(_VECTOR(None), number, _INT(0))
        right = builder.shuffle_vector(first, first, ir.VectorType(_INT, VECTOR_WIDTH)(None))
    return getattr(builder, instruction)(left, right)


for _sign, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _sign), (VectorType, types.Type), lambda left, right: left)(
        partial(_arithmetic, _instruction)
    )
