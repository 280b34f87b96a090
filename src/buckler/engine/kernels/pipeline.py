"""numba's compiler, cut down to what kernels need, which shortens the wait at their first use.

Kernels have no closures, arrays of their own or references to count, and LLVM sees each of them
just once, with all its helpers. This and `intrinsics.py` are all that rests on numba's internals.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

numba: Any = import_module("numba")
llvm: Any = import_module("llvmlite.binding")
core = numba.core
untyped, typed = core.untyped_passes, core.typed_passes

STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {}
"""For built-ins that numba would compile anew for each type of argument."""


class ForgivingCache(core.caching.FunctionCache):  # type: ignore[misc,name-defined]
    """A cache that is damaged, or can't be written, only costs the time to compile."""

    def load_overload(self, *args: Any) -> Any:
        try:
            return super().load_overload(*args)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *args: Any) -> None:
        with suppress(OSError):
            super().save_overload(*args)


class _Helper(core.codegen.JITCodeLibrary):  # type: ignore[misc,name-defined]
    """A helper's code, which is optimised and made runnable only as part of a kernel."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Kernel(_Helper):
    def finalize(self) -> None:
        needed = self._linking_libraries
        for library in needed:
            needed += [each for each in library._linking_libraries if each not in needed]
        core.codegen.JITCodeLibrary.finalize(self)

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization = options.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _Typing:
    """numba's typing context, but it works out each call just once."""

    def __getattr__(self, name: str) -> Any:
        return getattr(core.registry.cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, args: Any, named: Any) -> Any:
        return _signature(function, tuple(map(numba.types.unliteral, args)))

    def resolve_value_type(self, value: Any) -> Any:
        value = STAND_INS.get(value, value) if callable(value) else value
        return core.registry.cpu_target.typing_context.resolve_value_type(value)


@cache
def _signature(function: Any, args: Any) -> Any:
    return core.registry.cpu_target.typing_context.resolve_function_type(function, args, {})


class Pipeline(core.compiler.CompilerBase):  # type: ignore[misc,name-defined]
    def define_pipelines(self) -> list[Any]:
        state, manager = self.state, core.compiler_machinery.PassManager("kernel")
        kind = _Helper if state.flags.no_compile else _Kernel
        state.library = kind(state.targetctx.codegen(), state.func_id.func_name)
        state.library.enable_object_caching()
        state.typingctx = _Typing()
        for step in (
            *(untyped.TranslateByteCode, untyped.FixupArgs, untyped.IRProcessing),
            *(untyped.GenericRewrites, untyped.ReconstructSSA, typed.NopythonTypeInference),
            *(typed.PreLowerStripPhis, typed.NativeLowering, typed.NoPythonBackend),
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]


def compile_helper(function: Callable[..., Any], inline: bool, given: tuple[Any, ...]) -> Any:
    target, flags = core.registry.cpu_target, core.compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline, flags.error_model = inline, "numpy"
    contexts = target.typing_context, target.target_context
    return Pipeline(*contexts, None, given, None, flags, {}).compile_extra(function)
