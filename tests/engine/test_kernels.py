"""How the kernels are compiled. Each test takes a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from engine.every_kernel import answers
from support import ROOT, echelon

import buckler

SMALL = echelon({"hp": 5, "aura": "1d8", "tactics": {"target": "random"}}, {"hp": 3, "count": 2})


def python(tmp_path, *args, **env):
    return subprocess.run(
        [sys.executable, "-W", "ignore", *args],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | env,
    )


def said(tmp_path, name, *args, **env):
    """A command's answer, and whether it said that it was compiling."""
    buckler.save(SMALL, tmp_path / "small.yaml")
    ran = python(tmp_path, "-m", "buckler", name, "small.yaml", *args, "--json", **env)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout), ran.stderr.count("buckler: Compiling") == 1


def command(*args, **env):
    return said(*args, **env)[0]


def checked(tmp_path, code):
    paths = [ROOT, ROOT / "tests", os.path.dirname(os.path.dirname(buckler.__file__))]
    path = os.pathsep.join(map(str, paths))
    return python(tmp_path, "-c", code, NUMBA_BOUNDSCHECK="1", PYTHONPATH=path)


@pytest.mark.slow
def test_every_kernel_stays_in_bounds_and_a_bad_index_would_be_caught(tmp_path):
    ran = checked(
        tmp_path,
        "from engine.every_kernel import answers; from buckler.engine.kernels import compiled;"
        "print(answers()); print(len(compiled._kernels))",
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.splitlines() == [answers(), "11"]
    ran = checked(
        tmp_path,
        "import buckler; from buckler.engine.transitions.store import Store;"
        "Store(buckler.load('duel').combatants).ask(0, 1)",
    )
    assert ran.returncode and "an index is outside a table of State" in ran.stderr


@pytest.mark.slow
def test_as_plain_python_with_bounds_checked_they_give_the_same(tmp_path):
    plain = command(tmp_path, "simulate", "--fights", "200", "--seed", "4", NUMBA_DISABLE_JIT="1")
    assert plain == buckler.simulate(SMALL, 200, 4).as_json()
    plain = command(tmp_path, "solve", NUMBA_DISABLE_JIT="1")
    assert plain["score"] == pytest.approx(buckler.solve(SMALL).score, abs=1e-12)


@pytest.mark.slow
def test_nothing_is_written_beside_the_package_and_no_cache_folder_is_needed(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "cache")
    assert command(tmp_path, "stand", "A", "--rounds", "1", NUMBA_CACHE_DIR=nowhere)["rounds"] == 1
    package = os.path.dirname(buckler.__file__)
    assert not [name for *_, names in os.walk(package) for name in names if name.endswith(".nbi")]


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again(tmp_path):
    ask = ("stand", "A", "--rounds", "1")
    usual, compiling = said(tmp_path, *ask, NUMBA_CACHE_DIR=str(tmp_path))
    assert compiling and said(tmp_path, *ask, NUMBA_CACHE_DIR=str(tmp_path)) == (usual, False)
    kept = sorted(tmp_path.rglob("*.nb[ci]"))
    assert len(kept) == 4
    kept[0].write_bytes(kept[0].read_bytes()[:100])
    kept[-1].write_bytes(b"")
    assert said(tmp_path, *ask, NUMBA_CACHE_DIR=str(tmp_path)) == (usual, True)
    assert min(path.stat().st_size for path in kept) > 100


@pytest.mark.slow
def test_two_processes_that_need_one_kernel_compile_it_once(tmp_path):
    code = (
        "from buckler.engine.kernels import compiled; from buckler.engine.exact import duel_kernel;"
        "print(len(compiled._load(duel_kernel.value_pairs).stats.cache_misses))"
    )
    with ThreadPoolExecutor() as pool:
        both = pool.map(lambda _: python(tmp_path, "-c", code, NUMBA_CACHE_DIR=str(tmp_path)), "ab")
    assert sorted(int(ran.stdout) for ran in both) == [0, 1]


@pytest.mark.slow
def test_an_edit_to_a_helper_is_noticed(tmp_path):
    copy = shutil.copytree(os.path.dirname(buckler.__file__), tmp_path / "source" / "buckler")
    env = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(copy.parent)}
    usual = command(tmp_path, "stand", "A", **env)
    helpers = copy / "engine" / "kernels" / "marks.py"
    text = helpers.read_text("utf-8")
    helpers.write_text(text.replace("result == FAILED", "result != FAILED", 1), "utf-8")
    ran = python(tmp_path, "-m", "buckler", "stand", "small.yaml", "A", **env)
    assert usual["survive"] and ran.returncode and "Compiling" in ran.stderr
