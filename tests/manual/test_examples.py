"""Every example in the manual and in `--help` is run, in order, in a scratch folder."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import buckler
from buckler.cli import app
from buckler.cli.usage import EXAMPLES
from buckler.table.storage.store import FILE_NAME
from manual.blocks import PAGES, SERVE, blocks, shell_lines
from manual.reader import Reader

_SLOW = {"adding-a-game", "balance", "bot", "day", "report", "review"}


def starts_the_table(line, folder):
    # The last --port wins, which keeps the test off any port that is in real use.
    command = [sys.executable, "-m", *shlex.split(line), "--port", "0"]
    home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "BROWSER": "true"}
    with subprocess.Popen(
        command, env=os.environ | home, stdout=subprocess.PIPE, text=True
    ) as table:
        first = table.stdout.readline()
        table.terminate()
    assert re.fullmatch(r"Game master: +http://127\.0\.0\.1:\d+/\S*\?token=\S{24}\n", first)
    (store,) = folder.rglob(FILE_NAME)
    assert store.parent.name == ("my-campaign" if "--data" in line else "buckler")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.slow] * (page.stem in _SLOW))
        for page in PAGES
        if blocks(page)
    ],
)
def test_the_examples_of_a_page(page, run, own_server):
    table = {}
    if re.search(r"\bAPI\b.*\bTOKEN\b|table\.sqlite3", "".join(b.text for b in blocks(page)), re.S):
        server = own_server()
        table = {"API": server.links["api"], "TOKEN": server.token}
        if page.stem == "storage":
            server.create(example="ford")
    Reader(run, **table).follow(page)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    sorted({line for line in shell_lines() if SERVE in line} | {f"buckler {EXAMPLES['serve'][0]}"}),
)
def test_the_ways_to_start_the_table(line, tmp_path):
    for block in (block for page in PAGES for block in blocks(page)):
        if block.file in line.split():
            Path(block.file).write_text(block.text, "utf-8")
    starts_the_table(line, tmp_path)


def test_every_commands_help_ends_with_its_example(run):
    for command in app.registered_commands:
        name = command.name or command.callback.__name__
        helped = run(name, "--help").out
        assert helped.endswith(f"$ buckler {EXAMPLES[name][0]}\n")
        assert not re.search(r"<\w+|\[\[", helped), "Python's types mean nothing to a reader"


@pytest.mark.slow
def test_the_examples_of_help(run):
    reader = Reader(run)
    for name, (line, _) in EXAMPLES.items():
        if name != "serve":
            reader.check(f"buckler {line}")


def test_the_packages_own_example():
    failed, tried = doctest.testmod(buckler)
    assert tried and not failed
