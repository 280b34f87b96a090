"""A heap: one array of integers that holds records end to end, and hash tables to find them.

A record is known by its address, and starts with its key. Address 0 means none.
"""

import numpy as np

from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Array, Ints, longs

# Every heap starts with where its free room begins and ends. A table is three entries after them.
TOP, END = 1, 2
SLOTS, MASK, FILLED = range(3)
_CACHE_LINE = 64
_MULTIPLIER = 0x9E3779B97F4A7C15


class HeapFull(MemoryError):
    """More was asked than a heap has room to remember."""


def new_heap(start: int, room: int, *tables: int) -> Array:
    """The system gives it memory only as it is written. Entries before `start` are its owner's."""
    spare = np.zeros(start + room + _CACHE_LINE // 4, np.int32)
    heap = spare[-spare.ctypes.data % _CACHE_LINE // 4 :][: start + room]
    heap[TOP], heap[END] = start + 2 * len(tables), len(heap)
    for number, table in enumerate(tables):
        heap[table + SLOTS] = start // 2 + number
    return heap


@helper
def allocate(heap: Ints, length: int) -> int:
    """The address of some zeros. It is even, so that 64-bit entries can start there."""
    address = heap[TOP]
    if address + length >= heap[END]:
        raise HeapFull
    heap[TOP] = address + length + (length & 1)
    return address


@helper
def copy(source: Ints, start: int, target: Ints, to: int, length: int) -> None:
    entry = 0
    while entry < length:
        target[to + entry] = source[start + entry]
        entry += 1


@helper
def scatter(key: int, bits: int) -> int:
    """A hash of one whole number."""
    return int(np.int64(np.uint64(key) * np.uint64(_MULTIPLIER) >> np.uint64(64 - bits)))


@helper
def _hash(heap: Ints, key: int, length: int) -> int:
    mixed = np.uint64(0)
    for entry in range(length):
        mixed = (mixed + np.uint64(heap[key + entry] & 0xFFFFFFFF)) * np.uint64(_MULTIPLIER)
    return int(np.int64(mixed >> np.uint64(33)))


@helper
def find(heap: Ints, table: int, key: int, length: int) -> int:
    """The record that starts with the same entries as are at the address `key`."""
    slot = tag = _hash(heap, key, length)
    while True:
        # A slot has its record's hash in its high half and its address in the low.
        found = longs(heap)[heap[table + SLOTS] + (slot & heap[table + MASK])]
        record, same = found & 0xFFFFFFFF, 0
        if found >> 32 == tag:
            while same < length and heap[record + same] == heap[key + same]:
                same += 1
        if same == length or not found:
            return record
        slot += 1


@helper
def _place(heap: Ints, table: int, entry: int) -> None:
    slot = entry >> 32
    while longs(heap)[heap[table + SLOTS] + (slot & heap[table + MASK])]:
        slot += 1
    longs(heap)[heap[table + SLOTS] + (slot & heap[table + MASK])] = entry


@outlined
def insert(heap: Ints, table: int, record: int, length: int) -> None:
    """Enter a record once it is whole, so that work that is stopped leaves nothing half made."""
    old, size = heap[table + SLOTS], heap[table + MASK] + 1
    if 2 * heap[table + FILLED] + 2 > size:
        larger = max(1024, size * (4 if size < 1 << 18 else 2))
        heap[table + SLOTS], heap[table + MASK] = allocate(heap, 2 * larger) >> 1, larger - 1
        for slot in range(old, old + size):
            if longs(heap)[slot]:
                _place(heap, table, longs(heap)[slot])
    _place(heap, table, _hash(heap, record, length) << 32 | record)
    heap[table + FILLED] += 1
