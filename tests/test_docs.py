"""Every command and snippet in the manual is run, in order, in a scratch folder for its page.

A `console` block has commands and their output, in which a line of `...` skips lines. A `python`
block is a doctest. A block that names a file is either an excerpt of it, or is written there.
`sh` blocks set Buckler up, and test_install.py runs them.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import PAGES, TABLE_PAGES, blocks
from support import ROOT

import buckler
from buckler import limits
from buckler.cli import app
from buckler.games import BUILT_IN, find_game


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def run_console(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        ran = subprocess.run(command, shell=True, env=env, capture_output=True, encoding="utf-8")
        assert ran.returncode == 0, f"{command}\n{ran.stderr}"
        lines = shown.splitlines()
        pattern = "".join(r"(.*\n)*?" if s.strip() == "..." else re.escape(s) + "\n" for s in lines)
        assert not shown or re.fullmatch(pattern, ran.stdout), f"{command}\n{ran.stdout}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(p, id=p.name, marks=[pytest.mark.slow] * (p.name == "design-question.md"))
        for p in PAGES
        if p.name not in TABLE_PAGES
    ],
)
def test_the_blocks_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "plugins", "plugins")
    names = {}
    for language, file, text in blocks(page):
        if file and (ROOT / file).exists():
            assert text in (ROOT / file).read_text("utf-8")
        elif file:
            Path(file).write_text(text, "utf-8")
            assert language != "yaml" or buckler.load(file)
        elif language == "console":
            run_console(text)
        elif language == "python":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            failed, tried = doctest.DocTestRunner().run(test, clear_globs=False)
            assert tried and not failed
            names = test.globs
        else:
            assert language == "sh", f"nothing runs this block:\n{text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []


def test_the_limits_page_has_every_limit():
    listed = dict(re.findall(r"^- `(\w+)` ([\d,]+):", text_of("limits.md"), re.M))
    assert listed == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize("system", BUILT_IN)
def test_every_field_and_house_rule_is_described(system):
    game, rules = find_game(system), text_of(f"{system}.md") + text_of("fights.md")
    for rule in game.rules().in_force():
        default = f"[{', '.join(rule.default)}]" if isinstance(rule.default, list) else rule.default
        assert f"`{rule.name} = {default}`" in rules
    assert [f for f in game.sheet.model_fields if f"`{f}" not in text_of("file-format.md")] == []


def test_every_command_and_public_name_is_described():
    commands = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert [
        name for name in commands if not re.search(f"(`|## ){name}", text_of("commands.md"))
    ] == []
    assert [name for name in buckler.__all__ if f"`{name}" not in text_of("api.md")] == []


def test_the_packages_own_example():
    failed, tried = doctest.testmod(buckler)
    assert tried and not failed
