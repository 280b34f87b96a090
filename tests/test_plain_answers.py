"""Answers that could be read for something else say what they mean."""

import json
from types import SimpleNamespace

import buckler
from buckler.cli.odds import _ratings
from buckler.core import machine
from buckler.engine import choices

YARD = {
    "system": "24-system",
    "rules": {"initiative": "listed"},
    "places": ["hall", "door", "yard"],
    "combatants": [
        {"name": "Oda", "side": "party", "at": "door", "weapons": ["sword"]},
        {"name": "Thief", "side": "foes", "at": "yard", "weapons": ["axe"]},
    ],
}


def saved(tmp_path):
    (tmp_path / "yard.json").write_text(json.dumps(YARD))
    return tmp_path / "yard.json"


def test_a_column_of_ratings_has_no_label_that_fits_only_some():
    def column(*ratings):
        return _ratings([SimpleNamespace(rating=rating) for rating in ratings])

    assert column(("roll", "2d6"), ("dc", 9)) == ("rating", ["roll 2d6", "DC 9"])
    assert column(("to beat", 7), ("to beat", 9)) == ("to beat", ["7", "9"])


def test_a_step_says_why_it_is_free_or_too_far(run, tmp_path):
    file = saved(tmp_path)
    assert "backing away" in run("odds", file, "Oda", "--step", "hall").out
    assert "backing away" not in run("odds", file, "Oda", "--step", "yard").out
    assert "A step reaches only door." in run("odds", file, "Thief", "--step", "hall").err


def test_after_a_step_an_attack_is_ordered_as_it_is_made(tmp_path):
    position = buckler.load(saved(tmp_path)).unattended()
    for answer in (machine.Start({}), machine.StepTo("yard")):
        position, _ = machine.apply(position, answer)
    ways, _ = choices.attacks(position, 0)
    styles = {(way.choice["style"], way.answer.orders.get("style")) for way in ways}
    assert styles - {(None, None)} == {("focused", "focused"), ("wild", "wild")}
