import gc
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import settings
from web.serving import Served

from buckler.cli import main
from buckler.core import encounter
from buckler.table.fights import Fights
from buckler.table.storage.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A study that was kept from another run would leave the learning untested.
os.environ["BUCKLER_STUDIES"] = "off"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Before several workers start, compile each kernel once, so that they don't all do so."""
    if session.config.getoption("numprocesses", None):
        subprocess.run([sys.executable, Path(__file__).with_name("compile_kernels.py")], check=True)


def pytest_collection_finish():
    # The collector would otherwise search every module and test again and again, for a tenth of
    # the run.
    gc.freeze()
    gc.set_threshold(50_000)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch):
    """The `buckler` command, in this process."""
    monkeypatch.delenv("COLUMNS", raising=False)

    def command(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Ran(stopped.value.code, *capsys.readouterr())

    return command


@pytest.fixture
def no_fighters_kept(monkeypatch):
    """Each encounter makes its own fighters, where the latest few are usually kept."""
    monkeypatch.setattr(encounter, "_fighter", encounter._fighter.__wrapped__)


@pytest.fixture
def table(tmp_path):
    store = Store(tmp_path)
    yield Fights(store, Random(7))
    store.close()


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server for the tests that leave it running. Each makes its own fights."""
    server = Served(tmp_path_factory.mktemp("table"))
    yield server
    server.stop()


@pytest.fixture
def own_server(tmp_path):
    """Makes servers that a test may kill and start again."""
    started = []

    def start(*args, **options):
        started.append(Served(tmp_path, *args, **options))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def install_game(tmp_path, monkeypatch):
    """Installs a module of the tests as a plugin, for this process and those that it starts."""

    def install(name):
        record = tmp_path / "site" / f"{name}-1.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        (record / "entry_points.txt").write_text(f"[buckler.games]\n{name} = {name}:GAME\n")
        monkeypatch.syspath_prepend(record.parent)
        for folder in (record.parent, Path(__file__).parent):
            monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    return install
