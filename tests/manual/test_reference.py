"""The reference is whole, and says what the models and docstrings say today."""

import re

import pytest
from support import ROOT

import buckler
from buckler import plugin
from buckler.core.game import FIGHT_RULINGS
from buckler.games import BUILT_IN, find_game
from buckler.manual.pages import rules
from manual.blocks import PAGES
from tools.reference import redrawn
from tools.reference.markdown import MISSING


def text_of(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def test_it_is_drawn_from_todays_source_and_describes_everything():
    for page in PAGES:
        text = page.read_text("utf-8")
        assert redrawn(text) == text, f"{page.name} is out of date: run `make docs`"
        assert [line for line in text.splitlines() if MISSING in line] == []


@pytest.mark.parametrize("module, page", [(buckler, "api"), (plugin, "plugin-api")])
def test_every_public_name_is_there(module, page):
    text = text_of(page)
    assert [name for name in module.__all__ if not re.search(rf"(`|### ){name}\b", text)] == []


@pytest.mark.parametrize("system", BUILT_IN)
def test_the_rules_give_each_house_rules_default(system):
    text = text_of(system) + text_of("fights")
    for rule in find_game(system).rules().in_force():
        default = f"[{', '.join(rule.default)}]" if isinstance(rule.default, list) else rule.default
        assert f"`{rule.name} = {default}`" in text


def test_every_rule_that_the_source_cites_is_in_the_manual():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    cited = set(re.findall(r'"([EFQT]\d+)"', source))
    assert {number for number, _ in FIGHT_RULINGS} < cited <= rules().keys()
