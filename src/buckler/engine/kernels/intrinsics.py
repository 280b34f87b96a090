"""The code that numba is given for `pointers.py`, `vectors.py` and calls of helpers."""

import operator
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from buckler.engine.kernels import pointers, vectors
from buckler.engine.kernels.pipeline import STAND_INS, compile_helper, numba

ir: Any = import_module("llvmlite.ir")
types, extending, cgutils = numba.types, numba.extending, numba.core.cgutils


def address_of(kernel: Any) -> int:
    """For `call_kernel`."""
    kernel.compile(_CALLED.args)
    made = kernel.overloads[_CALLED.args]
    return int(made.library.get_pointer_to_function(made.fndesc.llvm_func_name))


class Pointer(numba.types.Type):  # type: ignore[misc]
    """Whole numbers are read as 64 bits, so that each helper is compiled for just one width."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.read = types.int64 if isinstance(dtype, types.Integer) else types.float64
        super().__init__(f"pointer({dtype})")


extending.register_model(Pointer)(numba.core.datamodel.models.PointerModel)
_CALLED = types.int64(*[types.int64] * 5)


def define(function: Any, gives: Callable[..., Any], *takes: Any) -> Callable[[Any], Any]:
    """Register the code for a function. `gives` has its result's type from its arguments'."""

    def generic(template: Any, given: Any, named: Any) -> Any:
        given = [types.unliteral(each) for each in given]
        fits = len(given) == len(takes) and all(map(isinstance, given, takes))
        return gives(*given)(*given) if fits else None

    templates = numba.core.typing.templates
    members = {"key": function, "generic": generic}
    templates.infer_global(function)(type("Typing", (templates.AbstractTemplate,), members))
    return extending.lower_builtin(function, *takes)  # type: ignore[no-any-return]


def define_helper(function: Callable[..., Any], inline: bool) -> None:
    """Let kernels call a function."""
    made = cache(lambda *given: compile_helper(function, inline, given))
    takes = [types.Type] * function.__code__.co_argcount

    @define(function, lambda *given: made(*given).signature.return_type, *takes)
    def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        helper = made(*signature.args)
        context.add_linking_libs([helper.library])
        return context.call_internal(builder, helper.fndesc, helper.signature, args)


def _whole() -> None: ...
def _least() -> None: ...
def _most() -> None: ...


STAND_INS.update({int: _whole, min: _least, max: _most})


@define(_whole, lambda _: types.int64, types.Type)
def _int(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.cast(builder, args[0], signature.args[0], types.int64)


def _extreme(sign: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    first, second = (
        context.cast(builder, *each, kind) for each in zip(args, signature.args, strict=True)
    )
    compare = builder.fcmp_ordered if kind == types.float64 else builder.icmp_signed
    return builder.select(compare(sign, second, first), second, first)


def _wider(*given: Any) -> Any:
    return types.float64 if any(isinstance(each, types.Float) for each in given) else types.int64


define(_least, _wider, types.Type, types.Type)(partial(_extreme, "<"))
define(_most, _wider, types.Type, types.Type)(partial(_extreme, ">"))


def _index(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(args[0], [context.cast(builder, args[1], signature.args[1], types.int64)])


define(pointers.onward, lambda entries, _: entries, Pointer, types.Integer)(_index)


@define(pointers.flat, lambda array: Pointer(array.dtype), types.Array)
def _flat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.make_array(signature.args[0])(context, builder, args[0]).data


@define(operator.getitem, lambda entries, _: entries.read, Pointer, types.Integer)
def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entry = builder.load(_index(context, builder, signature, args))
    return context.cast(builder, entry, signature.args[0].dtype, signature.return_type)


@define(pointers.fixed, lambda entries, _: entries.read, Pointer, types.Integer)
def _fixed(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entry = builder.load(_index(context, builder, signature, args))
    entry.set_metadata("invariant.load", builder.module.add_metadata([]))
    return context.cast(builder, entry, signature.args[0].dtype, signature.return_type)


@define(operator.setitem, lambda *_: types.none, Pointer, types.Integer, types.Type)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    entry = context.cast(builder, args[2], signature.args[2], signature.args[0].dtype)
    builder.store(entry, _index(context, builder, signature, args))
    return context.get_dummy_value()


@define(pointers.longs, lambda _: Pointer(types.int64), Pointer)
@define(pointers.doubles, lambda _: Pointer(types.float64), Pointer)
def _view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(args[0], context.get_value_type(signature.return_type))


@define(pointers.prefetch, lambda *_: types.none, Pointer, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = builder.bitcast(_index(context, builder, signature, args), cgutils.voidptr_t)
    given = [place, *map(cgutils.int32_t, (0, 3, 1))]  # to read, into every level, as data
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in given])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given)
    return context.get_dummy_value()


@define(pointers.at_address, lambda _: Pointer(types.int32), types.Integer)
def _at_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], context.get_value_type(signature.return_type))


@define(pointers.call_kernel, lambda *_: types.int64, types.Integer, Pointer, *[types.Integer] * 4)
def _call_kernel(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, shape = context.call_conv, (_CALLED.return_type, _CALLED.args)
    callee = builder.inttoptr(args[0], convention.get_function_type(*shape).as_pointer())
    callee.args = convention.get_function_type(*shape).args
    given = [builder.ptrtoint(args[1], args[0].type), *args[2:]]
    status, result = convention.call_function(builder, callee, *shape, given)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@define(pointers.call_python, lambda _: types.none, types.Integer)
def _call_python(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    python = context.get_python_api(builder)
    gil = python.gil_ensure()
    result = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), [])
    python.decref(result)
    python.gil_release(gil)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
        context.call_conv.return_exc(builder)
    return context.get_dummy_value()


define(vectors.singles, lambda _: Pointer(types.float32), Pointer)(_view)
_FLOATS = ir.VectorType(ir.FloatType(), vectors.WIDTH)


class Vector(numba.types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("vector")


@extending.register_model(Vector)  # type: ignore[untyped-decorator]
def _vector_model(manager: Any, kind: Any) -> Any:
    return numba.core.datamodel.models.PrimitiveModel(manager, kind, _FLOATS)


def _llvm(builder: Any, name: str, gives: Any, *args: Any) -> Any:
    kind = ir.FunctionType(gives, [each.type for each in args])
    function = cgutils.get_or_insert_function(
        builder.module, kind, f"llvm.{name}.v{vectors.WIDTH}f32"
    )
    return builder.call(function, args)


@define(vectors.load, lambda *_: Vector(), Pointer, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = builder.bitcast(_index(context, builder, signature, args), _FLOATS.as_pointer())
    return builder.load(place, align=4)


@define(vectors.store, lambda *_: types.none, Pointer, types.Integer, Vector)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = builder.bitcast(_index(context, builder, signature, args), _FLOATS.as_pointer())
    builder.store(args[2], place, align=4)
    return context.get_dummy_value()


@define(vectors.total, lambda _: types.float64, Vector)
def _total(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    summed, index = args[0], ir.IntType(32)
    while (half := summed.type.count // 2) > 0:
        places = (ir.VectorType(index, half)(list(range(n, n + half))) for n in (0, half))
        summed = builder.fadd(*(builder.shuffle_vector(summed, summed, each) for each in places))
    return builder.fpext(builder.extract_element(summed, index(0)), ir.DoubleType())


@define(vectors.root, lambda _: Vector(), Vector)
def _root(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _llvm(builder, "sqrt", _FLOATS, *args)


@define(vectors.where_positive, lambda *_: Vector(), Vector, Vector, Vector)
def _where_positive(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", args[0], _FLOATS(None)), *args[1:])


def _arithmetic(instruction: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    left, right = args
    if not isinstance(signature.args[1], Vector):
        number = context.cast(builder, right, signature.args[1], types.float32)
        first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
        right = builder.shuffle_vector(
            first, first, ir.VectorType(ir.IntType(32), vectors.WIDTH)(None)
        )
    return getattr(builder, instruction)(left, right)


for _sign, _name in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    define(getattr(operator, _sign), lambda *_: Vector(), Vector, types.Type)(
        partial(_arithmetic, _name)
    )
