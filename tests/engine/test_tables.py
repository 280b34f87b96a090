"""The tables that Python and the kernels share."""

import gc
import weakref

import pytest
from support import by_habit

import buckler
from buckler.engine.kernels.tables import Ints, Long, Row, Table, TableFull, add, part
from buckler.engine.playing.cast import Cast
from buckler.engine.transitions import store


class Entry(Row):
    small: int
    large: Long
    share: float
    others: Ints


def test_a_row_stays_good_while_its_table_moves():
    table = Table(Entry, others=3)
    row = table[table.append(small=1, large=2**40, share=0.5, others=[7, 8, 9])]
    others = row.others
    add(table, 10_000)
    row.small, others[2] = 4, 5
    assert table.array[0].tolist()[:3] == (4, 2**40, 0.5)
    assert table["others"][:2].tolist() == [[7, 8, 5], [0, 0, 0]]


@pytest.mark.parametrize("index", [-1, 2])
def test_python_checks_every_index(index):
    table = Table(Entry, 2, others=2)
    for indexed in (table, table[0].others, part(Ints([1, 2, 3, 4]), 1, 2)):
        with pytest.raises(IndexError):
            indexed[index]


def test_a_table_keeps_to_its_limit():
    table = Table(Entry, 20, most=20)
    with pytest.raises(TableFull):
        add(table, 1)
    assert len(table) == 20


def test_a_table_that_fills_inside_a_kernel_is_a_clear_refusal(monkeypatch):
    monkeypatch.setattr(store, "_MOST_STATES", 30)
    with pytest.raises(buckler.TooLarge, match="states of one such fight"):
        buckler.simulate(by_habit("skirmish"), 10, 1)


def test_a_store_starts_small_and_goes_with_its_last_user():
    cast = Cast(by_habit("skirmish"))
    cast.fights([(cast.position, ())])
    tables = [each for each in vars(cast.store).values() if hasattr(each, "storage")]
    assert 0 < sum(len(table.storage.bytes) for table in tables) < 1_000_000
    states = weakref.ref(cast.store.states.storage)
    gc.disable()
    try:
        del cast, tables
        assert states() is None
    finally:
        gc.enable()
