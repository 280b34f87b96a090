"""Caches that keep their function's type, which `functools.cache` hides from mypy."""

import functools
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember every answer. Keep the result on an object, so that the cache goes with it."""
    return cast(Callable[P, T], functools.cache(function))


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """As `cached`, and equal answers are one object.

    Comparing a value with itself is instant, and fewer objects fit the processor's caches better.
    """
    seen: dict[T, T] = {}

    def once(*args: P.args, **kwargs: P.kwargs) -> T:
        answer = function(*args, **kwargs)
        return seen.setdefault(answer, answer)

    return cached(once)


def shared_parts(function: Callable[P, T]) -> Callable[P, T]:
    """As `shared`, for a function that gives tuples: equal entries in one place are one object."""
    seen: defaultdict[int, dict[Any, Any]] = defaultdict(dict)

    def once(*args: P.args, **kwargs: P.kwargs) -> Any:
        answer: Any = function(*args, **kwargs)
        parts = [seen[place].setdefault(part, part) for place, part in enumerate(answer)]
        return tuple.__new__(type(answer), parts)

    return cached(once)


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the latest answers only, which is safe at module level."""
    return cast(Callable[P, T], functools.lru_cache(maxsize=256)(function))
