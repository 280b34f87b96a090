"""What is a game's own comes from the game: its flags, its fields, its forms and its words."""

import ast
import json
import re

import pytest
from feinting import FIGHT
from support import ROOT
from table.playing import Playing

from buckler.core.orders import SurpriseOrders
from buckler.games import BUILT_IN, find_game


@pytest.fixture
def installed(tmp_path, install_game):
    """The game `feinting`. It gives a fight's file."""
    install_game("feinting")
    (tmp_path / "fight.json").write_text(json.dumps(FIGHT))
    return tmp_path / "fight.json"


@pytest.mark.parametrize(
    ("flags", "hit"),
    [
        ("", "11/20"),
        ("--feint High", "3/4"),
        ("--high-ground=2", "13/20"),
        ("--dazzled", "9/20"),
        ("--no-dazzled --feint high --High_Ground 1", "4/5"),
    ],
)
def test_a_plugins_orders_are_flags(run, installed, flags, hit):
    odds = run("odds", *flags.split(), installed, "A", "B", "--json").json
    assert odds["options"][0]["hit"] == hit


def test_the_flags_are_explained_and_checked(run, installed):
    helped = " ".join(run("advise", "--help").out.split())
    assert "--feint WORD Feinting: A high feint adds 4 to hit. One of low, high." in helped
    assert "Did you mean 'high'?" in run("odds", installed, "A", "B", "--feint", "hihg").err
    assert "--feint" in run("odds", installed, "A", "B", "--fient", "high").err
    other_game = run("odds", "ambush", "Raider", "Mara", "--feint", "high")
    assert other_game.status == 2 and "Unknown option" in other_game.err


def test_a_sweep_takes_them(run, installed):
    asked = "--vary", "A.to_hit=0,1", "--odds", "A", "B", "--feint", "high", "--json"
    rows = run("sweep", installed, *asked).json["rows"]
    assert [row["options"][0]["hit"] for row in rows] == ["3/4", "4/5"]


def test_a_plugins_tactic_is_set_by_a_flag(run, installed):
    assert run("solve", installed, "--json").json["win"]["party"] == pytest.approx(0.5, 0.02)
    assert run("solve", installed, "--tactics", "A.feint=high", "--json").json["win"]["party"] > 0.6
    assert "WHO.NAME=VALUE" in run("solve", installed, "--tactics", "feint=high").err
    assert "Did you mean 'feint'?" in run("solve", installed, "--tactics", "all.fient=high").err


def test_they_have_controls_in_the_forms(table, installed):
    attack, _, _, sheet = Playing(table, FIGHT).pages("A", defender="B", **{"orders.feint": "high"})
    for order in ("feint", "high_ground", "dazzled"):
        assert f'name="orders.{order}"' in attack
    assert "Exactly 3/4" in attack and 'name="sheet.tactics.feint"' in sheet


def test_they_are_fields_of_the_api(installed, own_server):
    fight = own_server().create(encounter=FIGHT)
    odds = fight.get("/odds", attacker="A", defender="B", feint="high")
    assert odds["options"][0]["hit"] == "3/4"
    fight.do("start")
    fight.do("attack", attacker="A", defender="B", orders={"feint": "high"}, faces=[[6], [3]])
    assert fight.who("B")["state"] == {"hp": 0}


def _explanations(tree):
    """Docstrings and the descriptions of fields, which may take their examples from a game."""
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str())) | ast.keyword("description"):
                yield node
            case ast.Call(ast.Name("_key")):  # a described key of the API's answers
                yield node
            case ast.Dict(keys, values):
                named = zip(keys, values, strict=True)
                yield from (v for key, v in named if getattr(key, "value", "") == "description")


def _working_lines(file):
    text = file.read_text("utf-8")
    spans = _explanations(ast.parse(text)) if file.suffix == ".py" else ()
    skipped = {n for node in spans for n in range(node.lineno, node.end_lineno + 1)}
    return [line for n, line in enumerate(text.split("\n"), 1) if n not in skipped]


def test_nothing_outside_a_game_knows_its_words():
    """The commands' examples and the first page's welcome name the games that come with Buckler."""
    games = [find_game(name) for name in BUILT_IN]
    own = {order for game in games for order in game.orders.model_fields}
    own -= {*SurpriseOrders.model_fields, "maneuver"}
    plain_english = {"called", "style", "cover", "distance"}
    words = [*BUILT_IN, *BUILT_IN.values(), *own - plain_english]
    words += ["limbs?", r"(main|off)_arm", "wild", r"(--|orders\.)(called|style|cover)"]
    pattern = re.compile(rf"(?i)(?<![a-z])({'|'.join(words)})(?![a-z])")
    source = ROOT / "src" / "buckler"
    found = [
        f"{file.relative_to(source)}: {line.strip()}"
        for room in ("cli", "core", "days", "engine", "files", "jobs", "lab", "table", "web")
        for file in (source / room).rglob("*")
        if file.suffix in (".py", ".html", ".js", ".css") and file.name != "usage.py"
        for line in _working_lines(file)
        if pattern.search(line) and "a fight in Echelon or the 24-System" not in line
    ]
    assert not found, "\n".join(found)
