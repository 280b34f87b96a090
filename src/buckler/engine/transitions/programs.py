"""Python's side of a store's heap: the objects that values stand for, and the programs' calls."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from buckler.core import memo
from buckler.engine.kernels.heap import allocate
from buckler.engine.kernels.pointers import Array, Ints, flat
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.tracing import Call, Path, Place, Plan, Symbol, filler, shape

Getter = Callable[[Any], Any]
_LARGEST_WHOLE = 2**29
_OBJECT_BYTES = 600
_CACHED_ANSWERS, _CALLS_BETWEEN_TRIMS = 120_000, 10_000


class Programs:
    def __init__(self, heap: Array) -> None:
        self._heap = flat(heap)
        self._objects: list[Any] = [None]
        self._values: dict[object, int] = {(type(None), None): 0}
        self._records: dict[tuple[int, ...], int] = {}
        self._functions: list[tuple[Callable[..., Any], list[Getter | None]]] = []
        self._numbers: dict[object, int] = {}
        self._calls = 0

    @property
    def bytes_held(self) -> int:
        """About how much memory its Python objects take."""
        return _OBJECT_BYTES * (len(self._objects) + len(self._records))

    def value(self, thing: Any) -> int:
        kind = type(thing)
        if kind is int and -_LARGEST_WHOLE < thing < _LARGEST_WHOLE:
            return int(2 * thing + 1)
        new = 2 * len(self._objects)
        found = self._values.setdefault((kind, thing), new)
        if found == new:
            self._objects.append(thing)
        return found

    def thing(self, value: int) -> Any:
        return value >> 1 if value & 1 else self._objects[value >> 1]

    def write(self, entries: Sequence[int]) -> int:
        """The address of a new record."""
        heap = self._heap
        address = allocate(heap, len(entries))
        for place, entry in enumerate(entries, address):
            heap[place] = entry
        return address

    def write_wide(self, view: Callable[[Ints], Any], entries: Sequence[float]) -> int:
        """The place of a new record among the heap's `doubles` or `longs`."""
        first, wide = allocate(self._heap, 2 * len(entries)) // 2, view(self._heap)
        for place, entry in enumerate(entries, first):
            wide[place] = entry
        return first

    def shared(self, *entries: int) -> int:
        """The address of a record that never changes, and so is written once."""
        return self._records.get(entries) or self._records.setdefault(entries, self.write(entries))

    def listed(self, entries: Iterable[int]) -> int:
        found = tuple(entries)
        return self.shared(len(found), *found)

    def program(self, parts: Sequence[object], numbers: Sequence[object]) -> int:
        """The address of a program that gives these: the parts of a state if any, and numbers."""
        outputs = [*parts, *[None] * (at.MOST_PARTS - len(parts)), *numbers]
        plan, program = Plan(outputs), self.write([0] * at.PROGRAM_SIZE)
        results = {call: self.write([0] * len(call.paths)) for call in plan.calls}

        def address(place: Place) -> int:
            source, path = place
            if isinstance(source, int):
                return program + at.INPUTS + source
            return results[source] + source.paths.index(path)

        def code(calls: Iterable[Call]) -> list[int]:
            entries = []
            for call in calls:
                given = plan.calls[call]
                entries += [self._number(call), len(given), len(call.paths), results[call]]
                entries += map(address, given)
            return entries

        late = plan.reading(at.OUTPUTS - at.INPUTS - 1)
        early, then = code(call for call in plan.calls if call not in late), code(late)
        first, heap = self.write(early + then), self._heap
        heap[program + at.FIRST_CALL], heap[program + at.SPLIT] = first, first + len(early)
        heap[program + at.LAST_CALL] = first + len(early) + len(then)
        heap[program + at.GIVES_STATE] = bool(parts)
        for entry, (output, place) in enumerate(zip(outputs, plan.outputs, strict=True)):
            known = address(place) if place else self.shared(self.value(output))
            heap[program + at.OUTPUTS + entry] = known
        return program

    def _number(self, call: Call) -> int:
        """Alike calls share a number, and so their answers, whichever fighter makes them."""
        key = call.function, shape(call.arguments), tuple(call.paths)
        if key not in self._numbers:
            self._numbers[key] = len(self._functions)
            self._functions.append((_spread(call), [_getter(path) for path in call.paths]))
        return self._numbers[key]

    def make_call(self, record: int, length: int) -> None:
        """Write a call's results after its function's number and arguments."""
        heap, objects = self._heap, self._objects
        self._calls += 1
        if not self._calls % _CALLS_BETWEEN_TRIMS:
            # The heap has each answer from now on, so a game's own caches needn't keep them all.
            memo.trim(_CACHED_ANSWERS)
        number, *given = heap[record : record + length].tolist()
        function, getters = self._functions[number]
        result = function(*[value >> 1 if value & 1 else objects[value >> 1] for value in given])
        for place, getter in enumerate(getters, record + length):
            heap[place] = self.value(getter(result) if getter else result)


def _spread(call: Call) -> Callable[..., Any]:
    """The call's function, with an argument for each symbol that it was given."""
    function = call.function
    if all(isinstance(argument, Symbol) for argument in call.arguments):
        return function
    fill = filler(call.arguments)
    return lambda *given: function(*fill(iter(given)))


def _getter(path: Path) -> Getter | None:
    if all(isinstance(step, str) for step in path):
        return attrgetter(".".join(map(str, path))) if path else None

    def get(value: Any) -> Any:
        for step in path:
            value = value[step] if isinstance(step, int) else getattr(value, step)
        return value

    return get
