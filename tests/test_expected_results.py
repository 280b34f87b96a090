"""Results that a separate brute-force program computed from the rules, through the command."""

import json

import pytest
from support import cases


@pytest.fixture
def answer(run, tmp_path):
    def ask(case):
        file = tmp_path / "case.yaml"
        file.write_text(json.dumps(case["encounter"]))
        command, *args = case["args"]
        return run(command, file, *args, "--json").json

    return ask


def test_every_case_is_here():
    assert [len(cases(name)) for name in ("odds", "stand", "solve")] == [600, 206, 40]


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
