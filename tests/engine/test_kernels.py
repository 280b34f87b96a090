"""How the kernels are compiled. Each test takes a process of its own."""

import json
import os
import subprocess
import sys

import pytest
from support import echelon

import buckler

SMALL = echelon({"hp": 5, "aura": "1d8", "tactics": {"target": "random"}}, {"hp": 3, "count": 2})


def command(tmp_path, *args, **env):
    buckler.save(SMALL, tmp_path / "small.yaml")
    ran = subprocess.run(
        [
            sys.executable,
            "-W",
            "ignore",
            "-m",
            "buckler",
            args[0],
            "small.yaml",
            *args[1:],
            "--json",
        ],
        capture_output=True,
        cwd=tmp_path,
        env=os.environ | env,
    )
    assert ran.returncode == 0, ran.stderr.decode()
    return json.loads(ran.stdout)


def test_as_plain_python_with_bounds_checked_they_give_the_same(tmp_path):
    plain = command(tmp_path, "simulate", "--fights", "200", "--seed", "4", NUMBA_DISABLE_JIT="1")
    assert plain == buckler.simulate(SMALL, 200, 4).as_json()
    plain = command(tmp_path, "solve", NUMBA_DISABLE_JIT="1")
    assert plain["score"] == pytest.approx(buckler.solve(SMALL).score, abs=1e-12)


@pytest.mark.slow
def test_nothing_is_written_beside_the_package_and_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "cache")
    assert command(tmp_path, "simulate", "--fights", "10", NUMBA_CACHE_DIR=nowhere)["fights"] == 10
    package = os.path.dirname(buckler.__file__)
    assert not [name for *_, names in os.walk(package) for name in names if name.endswith(".nbi")]


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again(tmp_path):
    ask = ("stand", "A", "--rounds", "1")
    usual = command(tmp_path, *ask, NUMBA_CACHE_DIR=str(tmp_path))
    kept = sorted(tmp_path.rglob("*.nb[ci]"))
    assert len(kept) == 4
    kept[0].write_bytes(kept[0].read_bytes()[:100])
    kept[-1].write_bytes(b"")
    assert command(tmp_path, *ask, NUMBA_CACHE_DIR=str(tmp_path)) == usual
    assert min(path.stat().st_size for path in kept) > 100
