import json
import os
from typing import NamedTuple

import pytest
from hypothesis import settings

from buckler.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A study that was kept from another run would leave the learning untested.
os.environ["BUCKLER_STUDIES"] = "off"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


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
