"""A hash index, which finds a table's row by the numbers that it starts with: its *key*.

It uses open addressing with linear probing, and is never more than half full. Row 0 can't be
entered, so that 0 can mean none.
"""

from typing import Any

import numpy as np

from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.kernels.tables import Ints, Memory, Row, Table, part, resize

_MULTIPLIER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, as in Fibonacci hashing
_FIRST_SLOTS, _MANY_SLOTS = 1 << 10, 1 << 18


class Slot(Row):
    hash: int
    row: int


class Index(Memory):
    slots: Table[Slot]
    """Their number is a power of two."""
    former_slots: Table[Slot]
    count: int
    numbers: Ints
    """Those of the whole table, row after row."""
    row_width: int
    wanted: Ints
    """Room to write a key that is being looked for."""

    def __init__(self, table: Table[Any] | Ints, longest_key: int = 0) -> None:
        """In a list, a key may start at any entry, and that entry's place is its row."""
        super().__init__(
            slots=Table(Slot, _FIRST_SLOTS),
            former_slots=Table(Slot),
            numbers=Ints.within(table.storage),
            row_width=table.storage.row_bytes // Ints.dtype.itemsize,
            wanted=Ints([0] * longest_key),
        )


@helper
def hash_pair(first: int, second: int, bits: int) -> int:
    """A hash with so many bits."""
    mixed = np.uint64(first << 32 | second) * np.uint64(_MULTIPLIER)
    return int(np.int64(mixed >> np.uint64(64 - bits)))


@helper
def _hash(key: Ints, length: int) -> int:
    mixed = np.uint64(0)
    for place in range(length):
        mixed = (mixed + np.uint64(key[place] & 0xFFFFFFFF)) * np.uint64(_MULTIPLIER)
    return int(np.int64(mixed >> np.uint64(33)))


@helper
def find(index: Index, key: Ints, length: int) -> int:
    """The row that starts with the same `length` numbers as `key` does, or 0."""
    probe = hashed = _hash(key, length)
    while True:
        slot, same = index.slots[probe & len(index.slots) - 1], 0
        if slot.row and slot.hash == hashed:
            start = slot.row * index.row_width
            while same < length and index.numbers[start + same] == key[same]:
                same += 1
        if same == length or not slot.row:
            return slot.row
        probe += 1


@helper
def _place(slots: Table[Slot], hashed: int, row: int) -> None:
    place = hashed & len(slots) - 1
    while slots[place].row:
        place = place + 1 & len(slots) - 1
    slots[place].hash, slots[place].row = hashed, row


@outlined
def insert(index: Index, row: int, length: int) -> None:
    """Enter a row once it is whole, so that work that is stopped leaves nothing half made."""
    slots, former, size = index.slots, index.former_slots, len(index.slots)
    if 2 * index.count + 2 > size:
        resize(former, size)
        resize(slots, size * (4 if size < _MANY_SLOTS else 2))
        for place in range(size):
            former[place].hash, former[place].row = slots[place].hash, slots[place].row
            slots[place].row = 0
        for place in range(size):
            if former[place].row:
                _place(slots, former[place].hash, former[place].row)
    _place(slots, _hash(part(index.numbers, row * index.row_width, length), length), row)
    index.count += 1
