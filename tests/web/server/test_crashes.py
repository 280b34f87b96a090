"""The real server, killed and starved of disk."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from random import Random

import httpx
import pytest

from buckler.table.storage.store import FILE_NAME

KILLS = 5
LONG_DUEL = {
    "system": "echelon",
    "combatants": [{"name": side, "side": side, "tier": 5, "hp": 10_000} for side in "AB"],
}
DIE_WRITING = """
import os, pathlib, sys
from buckler.table.storage.store import Record, Store

store = Store(pathlib.Path(sys.argv[1]))
store.create(Record({}, [], {}, {}), None, None)
with store.writing():
    # More than SQLite's cache holds, so that part of it reaches the disk.
    store._db.execute("UPDATE fights SET revision = 1, summary = zeroblob(5000000)")
    os._exit(9)
"""


@pytest.mark.slow
def test_every_acknowledged_action_survives_a_kill_at_a_random_moment(own_server):
    server, random = own_server(), Random(1)
    fight = server.create(encounter=LONG_DUEL)
    last = fight.do("start")
    acknowledged = []
    for _ in range(KILLS):
        killer = threading.Timer(random.uniform(0.02, 0.4), server.kill)
        killer.start()
        with pytest.raises(httpx.TransportError):
            while True:
                last = fight.send(last["fight"]["revision"], {"do": "auto"}).json()
                acknowledged.append(last["entries"])
        killer.join()
        server.start()

        revision = last["fight"]["revision"]
        found = fight.get()
        assert found == last["fight"] or found["revision"] == revision + 1
        # The action that got no answer is sent again, and counts once whether or not it had landed.
        last = fight.send(revision, {"do": "auto"}).json()
        assert last["fight"]["revision"] == revision + 1
        acknowledged.append(last["entries"])

    logged = [item["entries"] for item in reversed(fight.get("/log", most=1_000))]
    assert logged[2:] == acknowledged
    with closing(sqlite3.connect(server.folder / FILE_NAME)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_store_that_died_in_mid_write_reads_whole_from_outside(tmp_path):
    assert subprocess.run([sys.executable, "-c", DIE_WRITING, tmp_path]).returncode == 9
    shutil.copy(tmp_path / FILE_NAME, tmp_path / "alone.sqlite3")
    for name in (FILE_NAME, "alone.sqlite3"):
        with closing(sqlite3.connect(f"file:{tmp_path / name}?mode=ro", uri=True)) as db:
            assert db.execute("SELECT revision FROM fights").fetchall() == [(0,)]


def test_a_disk_that_takes_no_more_gives_507_and_play_goes_on_once_it_does(own_server):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can cap the file size of a running process")
    server = own_server()
    fight = server.create(example="duel")
    note = {"do": "note", "text": "x" * 2_000}
    full = (server.folder / FILE_NAME).stat().st_size, resource.RLIM_INFINITY
    roomy = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, full)
    good = fight.get()
    while (answer := fight.send(good["revision"], note)).status_code == 200:
        good = answer.json()["fight"]
    assert answer.status_code == 507
    assert "nothing has changed" in answer.json()["error"]
    assert fight.get() == good

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, roomy)
    assert fight.send(good["revision"], note).json()["fight"]["revision"] == good["revision"] + 1
