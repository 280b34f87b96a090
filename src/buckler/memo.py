"""Caches that keep their function's type, which `functools.cache` hides from mypy."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember every answer. Keep the result on an object, so that the cache goes with it."""
    return cast(Callable[P, T], functools.cache(function))


def recent(function: Callable[P, T]) -> Callable[P, T]:
    """Remember the latest answers only, which is safe at module level."""
    return cast(Callable[P, T], functools.lru_cache(maxsize=256)(function))
