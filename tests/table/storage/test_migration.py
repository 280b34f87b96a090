"""A store that the last release wrote opens whole.

In version-2.sqlite3, The Company was saved from Crypt, where two ghouls are masked, two wolves are
hidden and the last step is undone. Mara, since renamed, Ives and the Raider have seats. In its
sequel, Gate, another Raider is hidden and an attack waits on Marah. Bridge is prepared.
"""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support import RELEASED_STORES

from buckler.table.errors import StoreError
from buckler.table.fights import Fights
from buckler.table.seats.seats import Seats
from buckler.table.storage import migration
from buckler.table.storage.store import FILE_NAME, Store
from table.playing import Playing

CRYPT, GATE, BRIDGE, DUEL = range(1, 5)


def copied(folder, name="version-2"):
    return shutil.copy(RELEASED_STORES / f"{name}.sqlite3", folder / FILE_NAME)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchall(), list(db.iterdump())


@pytest.fixture
def table(tmp_path):
    copied(tmp_path)
    with closing(Store(tmp_path)) as store:
        yield Fights(store)


@pytest.fixture
def phones(table):
    """The views of Mara's, Ives's and the Raider's seats."""
    seats = Seats(table)
    tokens = [seat.token for seat in seats.at(table.moment(CRYPT))]
    return lambda: [seats.shown(token).view for token in tokens]


def test_seats_keep_their_combatants_and_answer_the_waiting_attack(table, phones):
    gate, (mara, ives, raider) = Playing.at(table, GATE), phones()
    assert (mara.who, ives.who) == (["Marah"], ["Ives"])
    assert mara.choice.prompt == "Guard Level 3 attacks Marah with spear"
    assert "Raider" not in [who.name for who in raider.combatants]
    seats = Seats(table)
    seats.act(seats.at(gate.now)[0].token, mara.revision, {"do": "defend", "defense": "shield"})
    gate.do("roll", faces=[[1, 1]])
    Playing.at(table, CRYPT).do("show")
    assert [bool(who.glance.gauges) for who in phones()[2].combatants] == [1, 1, 0, 0, 1]
    assert phones()[0].choice.who == "Marah"


def test_masks_now_cover_the_old_log_and_unmasking_restores_it(table):
    crypt = Playing.at(table, CRYPT)
    crypt.do("show")
    assert "ghoul" not in crypt.seen.model_dump_json().lower()
    log = [news.text for news in crypt.seen.log]
    assert {"Shape attacks Marah: hit.", "Shape 2 limps", "Rain falls"} <= set(log)
    for ghoul in ("Ghoul 1", "Ghoul 2"):
        crypt.do("mask", who=ghoul)
    log = [news.text for news in crypt.seen.log]
    assert {"Ghoul 1 attacks Marah with ghoul claws: hit.", "The Ghoul howls"} <= set(log)
    crypt.do("hide", who="Wolf 2", hidden=False)
    assert crypt.seen.log[0].text == "Wolf comes into view"


def test_every_step_can_be_undone_and_redone_under_the_floor_that_it_was_played_by(table):
    crypt = Playing.at(table, CRYPT)
    assert crypt.now.redo == "Raider flees"
    for way in ("undo", "redo"):
        while getattr(crypt.now, way):
            crypt.do(way)
            assert crypt.scene.encounter.rules.past_floor == "wounds"
    assert crypt.scene["Raider"].status == "fled"
    assert crypt.state("Ives") == {"wounds": {"core": 1}}
    assert Playing(table, "ambush").scene.encounter.rules.past_floor == "integrity"
    Playing.at(table, DUEL).do("next")


def test_a_saved_party_keeps_its_floor_and_its_wounds_and_takes_its_players_along(table, phones):
    party = table.library.find("The Company")
    assert {old.rules["past_floor"] for old in table.library.versions(party.id)} == {"wounds"}
    bridge = Playing.at(table, BRIDGE)
    bridge.do("bring", name="The Company")
    bridge.do("start")
    assert bridge.state("Ives") == {"wounds": {"core": 1}}
    for view in (*phones()[:2], Playing.at(table, CRYPT).seen):
        assert [who.name for who in view.combatants] == ["Marah", "Ives", "Troll"]


def test_an_old_key_is_still_known(table):
    note = {"do": "note", "text": "Rain falls", "public": True}
    assert table.act(CRYPT, 5, note, "Rain falls").repeat


@pytest.mark.parametrize("name", ["version-1", "version-1-midfight", "version-2"])
def test_an_old_store_gets_the_tables_of_a_new_one_and_is_migrated_once(tmp_path, name):
    def tables(folder):
        with closing(Store(folder)) as store:
            listed = (
                "SELECT m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
            )
            return store.rows(f"{listed} ORDER BY m.name, c.cid")

    path = copied(tmp_path, name)
    assert tables(tmp_path) == tables(tmp_path / "new")
    migrated = dump(path)
    Store(tmp_path).close()
    assert dump(path) == migrated


def test_a_migration_that_fails_leaves_the_old_store_as_it_was(tmp_path, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    before = dump(path := copied(tmp_path))
    monkeypatch.setattr(migration, "_rewrite_library", full)
    with pytest.raises(StoreError, match="disk is full"):
        Store(tmp_path)
    assert dump(path) == before


def test_a_store_of_format_3_goes_on_with_its_waiting_attack(tmp_path):
    """The hidden Wolf was harmed while Raider's attack waited on the seat of Mara, of Company."""
    copied(tmp_path, "version-3")
    with closing(Store(tmp_path)) as store:
        ford, seats = Playing.at(Fights(store), 1), Seats(Fights(store))
        (seat,) = seats.at(ford.now)
        view = seats.shown(seat.token).view
        seats.act(seat.token, view.revision, {"do": "defend", "defense": "none"})
        ford.do("roll", faces=[[7, 7]])
        assert ford.table.library.find("Company").characters[1].damage == {"wounds.core": 2}
        ford.do("undo")
        assert [ford.state(name)["wounds"] for name in ("Mara", "Wolf")] == [{"core": 1}] * 2
        ford.do("start_apart")
        assert [place.name for place in ford.seen.places] == ["near", "far"]
