"""Python's side of a store's programs: writing them, making their calls, and keeping values.

Tables hold only numbers, so each object that a game hands over is interned here and known by its
*value*. A traced method is written as a program for a register machine, which `filling.py` runs.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from buckler.core import memo
from buckler.engine.kernels.tables import Ints, add, resize
from buckler.engine.transitions.records import Records
from buckler.engine.transitions.tracing import Call, Path, Place, Plan, Symbol, filler, shape

Getter = Callable[[Any], Any]
OTHER_INPUTS = 3
"""A program takes the parts of a state, and so many values more."""
_LARGEST_WHOLE = 2**29
_OBJECT_BYTES = 600
_CACHED_ANSWERS, _CALLS_BETWEEN_TRIMS = 120_000, 10_000


class Programs:
    def __init__(self, store: Records, part_count: int) -> None:
        self._store, self._part_count = store, part_count
        self._known_calls = store.known_calls.storage
        self._objects: list[Any] = [None]
        self._values: dict[object, int] = {(type(None), None): 0}
        self._written: dict[Hashable, int] = {}
        self._functions: list[tuple[Callable[..., Any], list[Getter | None]]] = []
        self._numbers: dict[object, int] = {}
        self._calls = 0

    @property
    def bytes_held(self) -> int:
        """About how much memory its Python objects take."""
        return _OBJECT_BYTES * (len(self._objects) + len(self._written))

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

    def once(self, key: Hashable, write: Callable[[], int]) -> int:
        """The number of a record that never changes, and so is written only the first time."""
        return self._written.get(key) or self._written.setdefault(key, write())

    def new_list(self, entries: Sequence[int]) -> int:
        return self._store.lists.extend((len(entries), *entries))

    def listed(self, entries: Iterable[int]) -> int:
        """A list that is shared with all who ask for the same."""
        found = tuple(entries)
        return self.once(found, lambda: self.new_list(found))

    def program(self, parts: Sequence[object], numbers: Sequence[object]) -> int:
        """Write a program that gives these: the parts of a state if any, and whole numbers."""
        store, width = self._store, self._part_count
        outputs = [*parts, *[None] * (width - len(parts)), *numbers]
        plan, first_input = Plan(outputs), add(store.registers, width + OTHER_INPUTS)
        results = {call: add(store.registers, len(call.paths)) for call in plan.calls}

        def register(place: Place) -> int:
            source, path = place
            if isinstance(source, int):
                return first_input + source
            return results[source] + source.paths.index(path)

        late = plan.reading(width + OTHER_INPUTS - 1)
        early, first_call = [call for call in plan.calls if call not in late], len(store.calls)
        for call in early + late:
            arguments, key = plan.calls[call], store.call_index.wanted
            resize(key, max(len(key), 1 + len(arguments)))
            store.calls.append(
                function=self._number(call),
                arguments=self.new_list([register(place) for place in arguments]),
                first_result=results[call],
                result_count=len(call.paths),
            )
        ends = [
            register(place) if place else self._constant(self.value(output))
            for output, place in zip(outputs, plan.outputs, strict=True)
        ]
        return store.programs.append(
            first_call=first_call,
            first_late_call=first_call + len(early),
            end_of_calls=len(store.calls),
            first_input=first_input,
            parts=self.new_list(ends[:width] if parts else ()),
            numbers=self.new_list(ends[width:]),
        )

    def _constant(self, value: int) -> int:
        return self.once(value, lambda: self._store.registers.extend([value]))

    def _number(self, call: Call) -> int:
        """Alike calls share a number, and so their answers, whichever fighter makes them."""
        key = call.function, shape(call.arguments), tuple(call.paths)
        if key not in self._numbers:
            self._numbers[key] = len(self._functions)
            self._functions.append((_spread(call), [_getter(path) for path in call.paths]))
        return self._numbers[key]

    def make_call(self, start: int, length: int) -> int:
        """Write a call's results in `known_calls`, after its function and arguments."""
        known, objects = self._known_calls.view(Ints.dtype), self._objects
        self._calls += 1
        if not self._calls % _CALLS_BETWEEN_TRIMS:
            # The store has each answer from now on, so a game's own caches needn't keep them all.
            memo.trim(_CACHED_ANSWERS)
        number, *given = known[start : start + length].tolist()
        function, getters = self._functions[number]
        result = function(*[value >> 1 if value & 1 else objects[value >> 1] for value in given])
        for place, getter in enumerate(getters, start + length):
            known[place] = self.value(getter(result) if getter else result)
        return 0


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
