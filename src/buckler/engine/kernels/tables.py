"""Named, typed tables, which Python and the kernels read alike: `store.states[n].standing`.

A `Row` class declares a table's fields, and a `Memory` class gathers the tables and numbers that
belong together. Python owns every byte. A table grows by moving to a larger NumPy array, even in
the middle of a kernel, so a row is held as its table and its number and never as an address. That
keeps it valid however the table moves, with no references to count.

Only this module and `lowering.py`, which gives numba the same meanings, know how the bytes lie.
"""

import inspect
from collections.abc import Sequence
from itertools import repeat
from operator import setitem
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, get_args, get_origin, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from buckler.core.memo import recent
from buckler.engine.kernels.marks import call_python, expanded, helper, stands_for

VECTOR_WIDTH = 32

# A row's field may be an `int` of 32 bits, a `float` of 64, or one of these. It may also be a list,
# whose width is given with its table, or else in its declaration: `Annotated[Ints, 5]`.
Long = Annotated[int, np.dtype(np.int64)]
Word = Annotated[Any, np.dtype(np.uint64)]
Single = Annotated[float, np.dtype(np.float32)]
Vector = Annotated[Any, np.dtype((np.float32, VECTOR_WIDTH))]

# A table's entry in a directory. It ends with the offset and width of each list of open width.
START, STORAGE, ROW_BYTES, FIRST_LIST = range(4)

_CACHE_LINE = 64
_MOST_BYTES = 2**28  # in a table that has no limit of its own
_FEWEST_ROWS, _LARGE_BYTES = 64, 2**24

T = TypeVar("T", int, float)
R = TypeVar("R", bound="Row")


class TableFull(MemoryError):
    """A table would pass its limit."""


def _zeros(size: int) -> NDArray[np.uint8]:
    """Bytes on cache lines of their own, so that threads don't slow each other."""
    spare = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
    return spare[-spare.ctypes.data % _CACHE_LINE :][:size]


def _checked(index: int, length: int) -> int:
    if not 0 <= index < length:
        raise IndexError(f"{index} is outside a table or list of length {length}")
    return index


class Memory:
    """Tables, lists, numbers and other memories, each declared by an annotation on the class.

    Kernels reach them through a directory of 64-bit slots. A number or a memory's address takes
    one, and a table or list takes its `Storage.entry`. A field that isn't a number must not be
    given another object while a kernel runs.
    """

    fields: ClassVar[dict[str, Any]]
    slot_of: ClassVar[dict[str, int]]
    """Each field's first."""
    slot_count: ClassVar[int]
    declared_by: ClassVar[type["Memory"]]
    """What kernels take it for. A subclass may add methods, but no fields."""

    def __init_subclass__(cls) -> None:
        if fields := inspect.get_annotations(cls):
            cls.fields, cls.declared_by, cls.slot_of, slot = fields, cls, {}, 0
            for name, kind in fields.items():
                is_number, cls.slot_of[name] = kind in (int, float), slot
                setattr(cls, name, _number(slot, kind) if is_number else _Reference(slot, name))
                if is_number or (isinstance(kind, type) and issubclass(kind, Memory)):
                    slot += 1
                else:
                    slot += FIRST_LIST + 2 * sum(map(len, map(open_lists, get_args(kind))))
            cls.slot_count = slot

    def __init__(self, **fields: Any) -> None:
        directory = _zeros(8 * self.slot_count)
        self.address = directory.ctypes.data
        self._directory: dict[type, Any] = {
            int: directory.data.cast("q"),
            float: directory.data.cast("d"),
        }
        for name, value in fields.items():
            setattr(self, name, value)


def _number(slot: int, kind: type) -> property:
    return property(
        lambda memory: memory._directory[kind][slot],
        lambda memory, value: memory._directory[kind].__setitem__(slot, kind(value)),
    )


class _Reference:
    """A field that keeps an object alive, and its address in the directory."""

    def __init__(self, slot: int, name: str) -> None:
        self._slot, self._name = slot, name

    def __set__(self, memory: Memory, value: "Memory | _Growing") -> None:
        directory, former = memory._directory[int], vars(memory).get(self._name)
        vars(memory)[self._name] = value
        if isinstance(value, Memory):
            directory[self._slot] = value.address
            return
        if former is not None:
            del former.storage.listings[memory.address, self._slot]
        value.storage.listings[memory.address, self._slot] = directory[self._slot :]
        entry = value.storage.entry[: None if isinstance(value, Table) else FIRST_LIST]
        for slot, number in enumerate(entry, self._slot):
            directory[slot] = number


class Storage(Memory):
    """The bytes of one table or list."""

    length: int
    capacity: int
    grow: int
    """The `id` of this object, for `call_python`."""

    def __init__(self, dtype: np.dtype[Any], most: int | None, shape: Sequence[int] = ()) -> None:
        super().__init__(grow=id(self))
        self.row_bytes, self._dtype, self._shape = dtype.itemsize, dtype, shape
        self._most = _MOST_BYTES // dtype.itemsize if most is None else most
        self.listings: dict[tuple[int, int], Any] = {}
        """Its entry in each directory that has one."""
        self.bytes = np.zeros(0, np.uint8)
        self._views: dict[np.dtype[Any], Any] = {}
        self(0)

    @property
    def entry(self) -> tuple[int, ...]:
        return self.bytes.ctypes.data, self.address, self.row_bytes, *self._shape

    def __call__(self, needed: int, _: int = 0) -> int:
        """Make room for so many rows. It leaves room to spare, so that rows seldom move."""
        if needed > self._most:
            raise TableFull
        growth = 4 if len(self.bytes) < _LARGE_BYTES else 2
        capacity = min(max(needed, growth * self.capacity, _FEWEST_ROWS), self._most)
        larger = _zeros(capacity * self.row_bytes)
        larger[: len(self.bytes)] = self.bytes
        rows = larger.view(self._dtype)
        telling = map(setitem, self.listings.values(), repeat(START), repeat(larger.ctypes.data))
        # No Python code is called in these two lines, so Ctrl-C can't leave a table half moved.
        self.bytes, self.rows, self._views = larger, rows, {}
        list(telling)
        self.capacity = capacity
        return 0

    def view(self, dtype: np.dtype[Any]) -> Any:
        """All of it as plain Python numbers, until it next grows."""
        if dtype not in self._views:
            self._views[dtype] = self.bytes.view(dtype).data
        return self._views[dtype]


class _Growing:
    """What tables and lists share."""

    storage: Storage

    @property
    def array(self) -> NDArray[Any]:
        """Its entries for NumPy. Writing to this changes them, until it next grows."""
        return self.storage.rows[: self.storage.length]

    def extend(self, entries: Sequence[Any] | NDArray[Any]) -> int:
        """Add some numbers, or rows as tuples, and give the place of the first."""
        first = add(self, len(entries))
        self.storage.rows[first : first + len(entries)] = entries
        return first


class List(_Growing, Generic[T]):
    """Numbers in a row of a table, or on their own, in which case they can be added to."""

    dtype: ClassVar[np.dtype[Any]]

    def __init__(self, entries: ArrayLike = ()) -> None:
        self.storage, self._start = Storage(self.dtype, None), 0
        self._length: int | None = None
        self.extend(np.asarray(entries))

    @classmethod
    def within(cls, storage: Storage, start: int = 0, length: int | None = None) -> Self:
        """Some of the numbers of a table or list, or by default all that it will ever have."""
        found = cls.__new__(cls)
        found.storage, found._start, found._length = storage, start, length
        return found

    def __len__(self) -> int:
        if self._length is None:
            return self.storage.length * self.storage.row_bytes // self.dtype.itemsize
        return self._length

    def __getitem__(self, index: int) -> T:
        found: T = self.storage.view(self.dtype)[self._start + _checked(index, len(self))]
        return found

    def __setitem__(self, index: int, value: T) -> None:
        self.storage.view(self.dtype)[self._start + _checked(index, len(self))] = value


class Ints(List[int]):
    dtype = np.dtype(np.int32)


class Longs(List[int]):
    dtype = np.dtype(np.int64)


class Singles(List[float]):
    dtype = np.dtype(np.float32)


class Doubles(List[float]):
    dtype = np.dtype(np.float64)


class Row:
    """One row of a table. Its fields are declared by annotations, those of open width last."""

    formats: ClassVar[dict[str, np.dtype[Any]]]
    """Each field's type, or that of its entries if it is a list."""
    widths: ClassVar[dict[str, int | None]]
    """Of each list. None leaves it to the table."""

    def __init_subclass__(cls) -> None:
        cls.formats, cls.widths = {}, {}
        for name, declared in inspect.get_annotations(cls).items():
            kind, detail = get_args(declared) if get_origin(declared) else (declared, None)
            if isinstance(kind, type) and issubclass(kind, List):
                cls.formats[name], cls.widths[name] = kind.dtype, detail
                setattr(cls, name, _list_field(name, kind))
            else:
                usual = np.dtype(np.int32 if kind is int else np.float64)
                cls.formats[name] = usual if detail is None else detail
                setattr(cls, name, _field(name, cls.formats[name]))

    def __init__(self, storage: Storage, number: int) -> None:
        self._storage, self._number = storage, number


def _field(name: str, dtype: np.dtype[Any]) -> property:
    def read(row: Row) -> Any:
        value = row._storage.rows[name][row._number]
        return value.copy() if dtype.shape or dtype == np.uint64 else value.item()

    def write(row: Row, value: Any) -> None:
        row._storage.rows[name][row._number] = value

    return property(read, write)


def _list_field(name: str, kind: type[List[Any]]) -> property:
    def read(row: Row) -> List[Any]:
        places: Any = row._storage.rows.dtype.fields
        field, offset = places[name]
        start = (row._number * row._storage.row_bytes + offset) // kind.dtype.itemsize
        return kind.within(row._storage, start, field.shape[0])

    return property(read)


@recent
def row_dtype(row: type[Row], **widths: int) -> np.dtype[Any]:
    """The fields in order, each aligned to its size, and a vector to a cache line."""
    formats, offsets, size, largest = [], [], 0, 1
    for name, dtype in row.formats.items():
        alignment = min(dtype.itemsize, _CACHE_LINE)
        if name in row.widths:
            dtype = np.dtype((dtype, (row.widths[name] or widths.get(name, 0),)))
        formats.append(dtype)
        offsets.append(size + -size % alignment)
        size, largest = offsets[-1] + dtype.itemsize, max(largest, alignment)
    size = max(size + -size % largest, largest)
    return np.dtype(
        {"names": list(row.formats), "formats": formats, "offsets": offsets, "itemsize": size}
    )


def open_lists(row: type[Row]) -> list[str]:
    """Those of its fields whose width is left to the table."""
    return [name for name, width in row.widths.items() if width is None]


class Table(_Growing, Generic[R]):
    """Rows, which start as zeros. `table[n]` is one of them, and `table["field"]` a column."""

    def __init__(
        self, row: type[R], length: int = 0, most: int | None = None, **widths: int
    ) -> None:
        """Growing past `most` rows raises `TableFull`. `widths` are those of the row's lists."""
        self.row, dtype = row, row_dtype(row, **widths)
        places: Any = dtype.fields
        shape = [n for name in open_lists(row) for n in (places[name][1], widths.get(name, 0))]
        self.storage = Storage(dtype, most, shape)
        resize(self, length)

    @classmethod
    def of(cls, row: type[R], **columns: NDArray[Any]) -> "Table[R]":
        length = len(next(iter(columns.values())))
        table = cls(row, length, length)
        for name, column in columns.items():
            table[name][:] = column
        return table

    @classmethod
    def of_rows(cls, row: type[R], rows: NDArray[Any]) -> "Table[R]":
        return cls.of(row, **{name: rows[name] for name in row.formats})

    def __len__(self) -> int:
        return self.storage.length

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: str) -> NDArray[Any]: ...
    def __getitem__(self, index: int | str) -> R | NDArray[Any]:
        if isinstance(index, str):
            return self.array[index]
        return self.row(self.storage, _checked(index, len(self)))

    def append(self, **fields: Any) -> int:
        """Add a row, and give its number."""
        number = add(self, 1)
        for name, value in fields.items():
            self.storage.rows[name][number] = value
        return number


def storage_of(table: _Growing) -> Storage:
    return table.storage


def part(entries: Ints, start: int, length: int) -> Ints:
    """So many of a list's entries, which it shares with the list."""
    _checked(length, len(entries) - _checked(start, len(entries) + 1) + 1)
    return Ints.within(entries.storage, entries._start + start, length)


def numbers_of(row: Row) -> Ints:
    """All the fields of a row of `int`s and `Ints`, in order, for copying or comparing it."""
    width = row._storage.row_bytes // Ints.dtype.itemsize
    return Ints.within(row._storage, row._number * width, width)


def prefetch(row: Row) -> None:
    """Have a row brought into the processor's cache, without waiting for it."""


def make_room(storage: Storage, length: int) -> None:
    storage(length)


@stands_for(make_room)
def _make_room_from_a_kernel(storage: Storage, length: int) -> None:
    call_python(storage.grow, length, 0)


@helper
def _add(storage: Storage, count: int) -> int:
    first = storage.length
    if first + count > storage.capacity:
        make_room(storage, first + count)
    storage.length = first + count
    return first


@expanded
def add(table: _Growing, count: int) -> int:
    """Add so many rows or entries, and give the number of the first."""
    return _add(storage_of(table), count)


@expanded
def resize(table: _Growing, length: int) -> None:
    """Rows that are cut off keep what they held, should the table come to have them again."""
    _add(storage_of(table), length - storage_of(table).length)


@helper
def copy(source: Ints, target: Ints) -> None:
    """As many entries as both have."""
    for place in range(min(len(source), len(target))):
        target[place] = source[place]
