"""Buckler as a stranger gets it: the manual's commands, on a fresh clone of what is committed."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.parse
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
from manual.blocks import SERVE, blocks, shell_lines
from support import ROOT

FROM_CLONE = "pip install ."
FROM_GIT = 'pip install "git+$REPOSITORY"'
WHEEL = "pip wheel --no-deps --wheel-dir dist ."
PLUGIN = "pip install ./plugins/classic"
OWN_PLUGIN = "pip install --editable ."
COMPLETION = "buckler --install-completion"
RUN = "make run"
PATIENCE = 300  # seconds, as CI runs these tests behind all others

EVERY_COMMAND = """
    buckler --version
    buckler examples duel > mine.yaml
    buckler check mine.yaml
    buckler rules 24-system
    buckler schema
    buckler odds ambush Raider Mara
    buckler fight duel
    buckler stand cover Oda --rounds 2
    buckler solve mine.yaml
    buckler simulate duel --fights 1000
    buckler export skirmish -o roster.csv
    buckler import roster.csv --system 24-system
    buckler sweep duel --vary Knight.hp=10,20 --solve --plot chart.png
    buckler report duel -o report.html
    test -s chart.png -a -s report.html
"""


def test_these_are_all_the_manuals_ways_to_set_up():
    # `make test` is what runs the other tests, and tests/manual starts the table.
    ways = {FROM_CLONE, FROM_GIT, WHEEL, PLUGIN, OWN_PLUGIN, COMPLETION, RUN, "make test"}
    assert {line for line in shell_lines() if SERVE not in line} == ways


class Machine:
    """An empty home, a clone, and an environment with nothing installed."""

    def __init__(self, folder):
        self.clone, self.away, venv = folder / "clone", folder / "away", folder / "venv"
        self.away.mkdir()
        subprocess.run(["git", "clone", "--quiet", ROOT, self.clone], check=True)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        path = [p for p in os.environ["PATH"].split(os.pathsep) if not Path(p, "buckler").exists()]
        self.env = os.environ | {
            "PATH": os.pathsep.join([str(venv / "bin"), *path]),
            "REPOSITORY": self.clone.as_uri(),
            "XDG_DATA_HOME": str(folder / "data"),
            "NUMBA_CACHE_DIR": str(folder / "cache"),
            "BROWSER": "true",
            "PIP_COMPILE": "0",  # most of what is installed is never imported
        }

    def run(self, script, where):
        ran = subprocess.run(["bash", "-ec", script], cwd=where, env=self.env, capture_output=True)
        assert ran.returncode == 0, ran.stderr.decode()
        return ran.stdout.decode()

    @contextmanager
    def serving(self, script, where):
        """What it printed, up to the table's link."""
        with subprocess.Popen(
            ["bash", "-ec", script],
            cwd=where,
            env=self.env,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as server:
            try:
                printed = ""
                while "http://" not in printed:
                    line = server.stdout.readline()
                    assert line, printed
                    printed += line
                yield printed
            finally:
                os.killpg(server.pid, signal.SIGTERM)


def check_the_table(printed):
    link = re.search(r"http://\S+", printed)[0]
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    page = browser.open(link, timeout=PATIENCE).read().decode()
    files = re.findall(r'"(/static/[^"]+)"', page)
    assert files
    for file in files:
        assert browser.open(urllib.parse.urljoin(link, file), timeout=PATIENCE).read()
    for path in ("/help", "/help/changelog", "/help/images/table.png"):
        assert browser.open(urllib.parse.urljoin(link, path), timeout=PATIENCE).read()


def installed_files(folder):
    (package,) = folder.glob("venv/lib/*/site-packages/buckler")
    files = (file for file in package.rglob("*") if file.is_file())
    return {file.relative_to(package): file.read_bytes() for file in files}


@pytest.mark.install
def test_the_git_url_and_the_wheel_install_the_same_and_give_every_command(tmp_path):
    machine = Machine(tmp_path)
    machine.run(FROM_GIT, machine.clone)
    from_git = installed_files(tmp_path)
    machine.run(f"pip uninstall --yes buckler; {WHEEL}; pip install dist/*.whl", machine.clone)
    assert installed_files(tmp_path) == from_git
    machine.clone.rename(tmp_path / "gone")
    assert "Raider attacks Mara" in machine.run(EVERY_COMMAND, machine.away)
    with machine.serving(
        "exec buckler serve ambush --port 0 --no-browser", machine.away
    ) as printed:
        check_the_table(printed)
    assert list(tmp_path.glob("venv/lib/*/site-packages/buckler/py.typed"))


@pytest.mark.install
def test_make_run_then_a_plugin_and_completion(tmp_path):
    machine = Machine(tmp_path)
    with machine.serving(RUN, machine.clone) as printed:
        assert "Raider attacks Mara" in printed
        check_the_table(printed)
    active = ". .venv/bin/activate"
    machine.run(f"{active}; {FROM_CLONE}; {PLUGIN}", machine.clone)
    read = machine.run(f"{active}; buckler check plugins/classic/gate.yaml --json", machine.clone)
    assert json.loads(read)["system"] == "classic"
    for _, file, text in blocks(ROOT / "docs" / "adding-a-game.md"):
        if file:
            (machine.away / file).write_text(text, "utf-8")
    elsewhere = f"cd ..; buckler odds {machine.away}/tavern.yaml Drover Bess --swing heavy"
    odds = machine.run(f"{active}; cd {machine.away}; {OWN_PLUGIN}; {elsewhere}", machine.clone)
    assert "heavy, d20-3" in odds
    machine.run(f"{active}; HOME={machine.away} {COMPLETION}; true", machine.clone)
    assert "buckler" in (machine.away / ".bashrc").read_text()
