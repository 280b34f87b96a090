"""Caches that keep their function's type, which `functools.cache` hides from mypy."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember every answer. Keep the result on an object, so that the cache goes with it."""
    return cast(Callable[P, T], functools.cache(function))


def shared(function: Callable[P, T], part: int | None = None) -> Callable[P, T]:
    """As `cached`, and equal answers are one object; or, of tuples, equal entries at `part` are.

    Comparing a value with itself is instant, and fewer objects fit the processor's caches better.
    """
    seen: dict[Any, Any] = {}

    def once(*args: P.args, **kwargs: P.kwargs) -> Any:
        answer: Any = function(*args, **kwargs)
        if part is None:
            return seen.setdefault(answer, answer)
        entries = list(answer)
        entries[part] = seen.setdefault(answer[part], answer[part])
        return tuple.__new__(type(answer), entries)

    return cached(once)


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the latest answers only, which is safe at module level."""
    return cast(Callable[P, T], functools.lru_cache(maxsize=256)(function))
