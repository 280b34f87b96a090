"""Caches that keep their function's type, which `functools.cache` hides from mypy."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")

# Weak, so that each cache goes with the last fighter that uses it.
_IN_USE: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember every answer. Keep the result on an object, so that the cache goes with it."""
    return cast("Callable[P, T]", functools.cache(function))


def cached_with(function: Callable[..., T], *first: Hashable) -> Callable[..., T]:
    """`cached`, with its first arguments fixed. All who fix equal ones share one cache."""
    found = _IN_USE.get((function, first))
    if found is None:
        found = _IN_USE[function, first] = cached(functools.partial(function, *first))
    return cast("Callable[..., T]", found)


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the latest answers only, which is safe at module level."""
    return cast("Callable[P, T]", functools.lru_cache(maxsize=256)(function))
