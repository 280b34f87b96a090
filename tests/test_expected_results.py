"""Results that a separate brute-force program computed from the rules, through the command."""

import json

import pytest
import typer
from support import cases

from buckler.cli import app


@pytest.fixture(scope="module")
def commands():
    """They are built once, as building them takes longer than most of these answers."""
    return typer.main.get_command(app)


@pytest.fixture
def answer(commands, capsys, tmp_path):
    def ask(case):
        file = tmp_path / "case.yaml"
        file.write_text(json.dumps(case["encounter"]))
        command, *args = case["args"]
        commands.main([command, str(file), *args, "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return ask


def test_every_case_is_here():
    counts = {"odds": 600, "stand": 206, "solve": 40, "conditions": 400, "best": 60, "places": 300}
    assert {name: len(cases(name)) for name in counts} == counts


def like(found, expected):
    """What was found, without the keys that the case says nothing of."""
    if isinstance(expected, dict):
        return {key: like(found[key], part) for key, part in expected.items()}
    if isinstance(expected, list):
        return [like(*pair) for pair in zip(found, expected, strict=True)]
    return pytest.approx(found, rel=0, abs=1e-9) if isinstance(found, float) else found


@pytest.mark.parametrize("case", cases("conditions") + cases("best") + cases("places"))
def test_conditions_best_play_and_places(case, answer):
    found = answer(case)
    assert like(found, case["expect"]) == case["expect"]
    if case["args"][0] == "advise":
        [best] = [option["score"] for option in found["options"] if option["best"]]
        assert best == pytest.approx(max(o["score"] for o in found["options"]), rel=0, abs=1e-9)


@pytest.mark.parametrize("case", cases("odds"))
def test_odds(case, answer):
    expected = case["expect"]["options"]
    options = answer(case)["options"]
    assert [{key: option[key] for key in expected[0]} for option in options] == expected


@pytest.mark.parametrize("case", cases("stand"))
def test_stand(case, answer):
    assert answer(case)["survive"] == pytest.approx(case["expect"]["survive"], rel=0, abs=1e-9)


@pytest.mark.parametrize("case", cases("solve"))
def test_solve(case, answer):
    assert answer(case)["score"] == pytest.approx(case["expect"]["score"], rel=0, abs=1e-9)
