"""Caches that keep their function's type, which `functools.cache` hides from mypy."""

import functools
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakSet, WeakValueDictionary

P = ParamSpec("P")
T = TypeVar("T")

# Weak, so that each cache goes with the last fighter that uses it.
_IN_USE: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_ALL: WeakSet[Any] = WeakSet()
_lock = Lock()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember its answers. Keep the result on an object, so that the cache goes with it."""
    cache = functools.cache(function)
    with _lock:
        _ALL.add(cache)
    return cast("Callable[P, T]", cache)


def trim(most: int) -> None:
    """Empty the largest caches, until they hold at most so many answers between them."""
    with _lock:
        caches = sorted(_ALL, key=lambda cache: cache.cache_info().currsize)
    held = 0
    for cache in caches:
        held += cache.cache_info().currsize
        if held > most:
            cache.cache_clear()


def cached_with(function: Callable[..., T], *first: Hashable) -> Callable[..., T]:
    """`cached`, with its first arguments fixed. All who fix equal ones share one cache."""
    found = _IN_USE.get((function, first))
    if found is None:
        found = _IN_USE[function, first] = cached(functools.partial(function, *first))
    return cast("Callable[..., T]", found)


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the latest answers only, which is safe at module level."""
    return cast("Callable[P, T]", functools.lru_cache(maxsize=256)(function))
