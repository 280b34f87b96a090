"""A fighter's methods as runs of calls on the parts of a state.

A method marked `by_parts` is run once on *symbols*, which stand for values that aren't known yet.
Each function that it hands them to is noted, not called. Any other method is noted as one call.
A kernel replays the calls, so Python is asked about each new *part* of a state, not each state.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn

Path = tuple[str | int, ...]


class Call:
    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments
        self.paths: list[Path] = []
        """The parts of its result that anything reads."""


class Symbol:
    """A part of a call's result or, where `source` is a number, of that input."""

    def __init__(self, source: Call | int, path: Path = ()) -> None:
        self._source, self._path = source, path

    def __getattr__(self, name: str) -> "Symbol":
        return self[name]

    def __getitem__(self, step: str | int) -> "Symbol":
        source = self._source if isinstance(self._source, Call) else Call(_itself, (self,))
        return Symbol(source, (*self._path, step))

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("A method marked by_parts must leave tests and loops to other functions.")

    __bool__ = __iter__ = __eq__ = __hash__ = _refuse


def _itself(value: Any) -> Any:
    return value


def symbols(value: object) -> Iterator[Symbol]:
    if isinstance(value, Symbol):
        yield value
    elif isinstance(value, tuple):
        for entry in value:
            yield from symbols(entry)


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function's result or, if that depends on a symbol, a symbol for it."""
    if next(symbols(arguments), None) is None:
        return function(*arguments)
    return Symbol(Call(function, arguments))


class Traced:
    """Stands for a fighter as `self`."""

    def __init__(self, fighter: object) -> None:
        self.__fighter = fighter

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.__fighter, name)
        if getattr(member, "by_parts", False):
            return partial(member.__func__, self)
        return partial(call, member) if callable(member) else member


def shape(value: Any) -> object:
    """Equal for values that differ only in which symbols they hold."""
    if isinstance(value, Symbol):
        return Symbol
    if next(symbols(value), None) is None:
        return type(value), (), value
    return type(value), tuple(map(shape, value))


def filler(value: Any) -> Callable[[Iterator[Any]], Any]:
    """A function that rebuilds `value`, taking the next of some values for each symbol."""
    if isinstance(value, Symbol):
        return next
    if next(symbols(value), None) is None:
        return lambda _: value
    kind, parts = type(value), [filler(entry) for entry in value]
    return lambda given: tuple.__new__(kind, [part(given) for part in parts])


Place = tuple[Call | int, Path]


class Plan:
    """The calls that some outputs need, each once, in an order that they can be made in."""

    def __init__(self, outputs: Sequence[object]) -> None:
        self.calls: dict[Call, list[Place]] = {}
        """Where each call's arguments come from."""
        self._alike: dict[object, Call] = {}
        self._seen: dict[Call, Call] = {}
        self.outputs = [self._place(each) if isinstance(each, Symbol) else None for each in outputs]

    def _place(self, symbol: Symbol) -> Place:
        source, path = symbol._source, symbol._path
        if isinstance(source, int):
            return source, path
        if source not in self._seen:
            given = [self._place(each) for each in symbols(source.arguments)]
            key = source.function, shape(source.arguments), tuple(given)
            self._seen[source] = self._alike.setdefault(key, source)
            self.calls.setdefault(self._seen[source], given)
        source = self._seen[source]
        if path not in source.paths:
            source.paths.append(path)
        return source, path

    def reading(self, number: int) -> list[Call]:
        """The calls that depend on one input."""
        found: dict[Call | int, None] = {number: None}
        for each, given in self.calls.items():
            if any(source in found for source, _ in given):
                found[each] = None
        return [each for each in found if isinstance(each, Call)]
