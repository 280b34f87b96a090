"""F6: whom a habit attacks."""

import pytest
from support import CASES, echelon

import buckler
from buckler.engine.policies import habits

ASLEEP = {"hp": 1, "state": {"helpless": True}}


def picks(fight):
    return [fight.combatants[who].name for who in habits.targets(fight, 0)]


@pytest.mark.parametrize("habit", ["focus", "first", "weakest", "random"])
def test_the_helpless_are_passed_over_while_another_can_be_attacked(habit):
    hero = {"tactics": {"target": habit}}
    assert picks(echelon(hero, ASLEEP, {"hp": 9}, ASLEEP)) == ["C"]
    assert picks(echelon(hero, ASLEEP, {"state": {"hp": 0}})) == ["B"]


def test_a_list_may_name_the_helpless_and_then_falls_back_on_the_waking():
    assert picks(echelon({"tactics": {"target": ["B", "C"]}}, ASLEEP, {})) == ["B"]
    assert picks(echelon({"tactics": {"target": ["D"]}}, ASLEEP, {}, {"state": {"hp": 0}})) == ["C"]


def test_a_sleeping_foe_costs_nothing():
    fight = buckler.load(CASES / "figures" / "sleeper.yaml")
    without = fight.with_sheets(fight.sheets()[:2], fight.rules)
    wins = buckler.simulate(fight, 20_000, 1).rates["party"].rate
    assert wins == pytest.approx(buckler.solve(without, "tactics").win["party"], abs=0.015)
