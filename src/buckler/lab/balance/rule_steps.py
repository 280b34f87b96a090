"""The nearest other values of each house rule."""

from collections.abc import Iterator
from typing import Any, get_args

from buckler.core.rules import HouseRules


def _words(annotation: Any) -> list[str]:
    if isinstance(annotation, str):
        return [annotation]
    return [word for part in get_args(annotation) for word in _words(part)]


def steps(rules: HouseRules) -> Iterator[tuple[str, Any]]:
    """Each small change to one house rule, and its default. Some may be out of range."""
    for name, field in type(rules).model_fields.items():
        value, words = getattr(rules, name), _words(field.annotation)
        others: list[Any] = words
        if isinstance(value, bool):
            others = [not value]
        elif isinstance(value, int):
            others = [value - 1, value + 1]
        elif isinstance(value, tuple):
            others = [tuple(w for w in words if (w in value) != (w == word)) for word in words]
        tried = dict.fromkeys([*others, field.default])
        yield from ((name, other) for other in tried if other != value)
