"""The server's worker processes."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

BUSY = """
import asyncio, functools, sys, time
from buckler.jobs.queue import Queue

def hold(path):
    with open(path, "w") as pipe:
        print("busy", file=pipe, flush=True)
        time.sleep(600)

if __name__ == "__main__":
    asyncio.run(Queue().run(functools.partial(hold, sys.argv[1]), 600, "long"))
"""


@pytest.mark.parametrize("module", [False, True])
@pytest.mark.slow
def test_workers_import_nothing_from_the_current_folder(tmp_path, module):
    # `python -m` itself looks in the current folder until Buckler's first line.
    for name in ("numba", "multiprocessing", "token", "types")[: 2 if module else 4]:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a file of the user')")
    buckler = (
        [sys.executable, "-m", "buckler"] if module else [Path(sys.executable).with_name("buckler")]
    )
    command = [*buckler, "serve", "duel", "--no-browser", "--json", "--port", "0", "--data", "."]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            links = json.loads(server.stdout.readline())
            answer = httpx.get(
                links["api"] + "/fights/1/stand?defender=Troll&rounds=1",
                headers={"Authorization": f"Bearer {links['token']}"},
                trust_env=False,
                timeout=120,
            )
        finally:
            server.terminate()
    assert answer.status_code == 200, answer.text


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it watches the worker through a named pipe")
def test_a_busy_worker_ends_when_its_server_is_killed(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (script := tmp_path / "busy.py").write_text(BUSY)
    command = [sys.executable, script, pipe]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server, pipe.open() as held:
        assert held.readline() == "busy\n"
        server.kill()
        assert select.select([held], [], [], 30)[0], "the worker still holds its pipe"
