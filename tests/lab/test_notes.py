"""Each design note, on encounters built to give each verdict."""

from dataclasses import replace

import pytest

import buckler
from buckler.cli.options import settings
from buckler.games.echelon import armor
from buckler.lab.balance import notes
from buckler.lab.balance.game_report import report_for
from lab.cast import echelon, twentyfour

MAUL, BOW = {"weapons": "maul"}, {"weapons": "bow"}
ARMLESS = {"body": {"arms": 0}, "weapons": [{"name": "bite", "hands": 0}]}


def _run(key, encounter, house_rules=True):
    (note,) = (note for note in report_for(encounter.game).notes if note.key == key)
    return notes.run(note, encounter, house_rules=house_rules)


@pytest.mark.parametrize(
    ("key", "encounter", "verdict"),
    [
        ("parries", twentyfour(), "holds"),
        ("parries", twentyfour(repeatable="parry"), "fails"),
        ("heavy_weapons", twentyfour(), "holds"),
        ("heavy_weapons", twentyfour(heavy_wear=0), "depends"),
        ("heavy_weapons", twentyfour(heavy_wear=0, shield_free_wounds=4), "fails"),
        ("dodging", twentyfour(), "holds"),
        ("dodging", twentyfour({}, {"count": 3}, stamina_recovery=1), "depends"),
        ("dodging", twentyfour(dodge_cost=0), "fails"),
        ("negation", twentyfour(MAUL, MAUL), "holds"),
        ("negation", twentyfour(MAUL), "depends"),
        ("negation", twentyfour(), "fails"),
        ("shields", twentyfour(shield_free_wounds=0), "holds"),
        ("shields", twentyfour(repeatable="block"), "fails"),
        ("cover", twentyfour(), "holds"),
        ("cover", twentyfour(BOW, BOW, base_dc=21), "fails"),
        ("cover", twentyfour(base_dc=0), "fails"),
        ("both_have_uses", echelon({"count": 2}, {"attacks": 2}), "holds"),
        ("both_have_uses", echelon({}, {"count": 2}), "depends"),
        ("both_have_uses", echelon({}, {"attacks": 2}, active_defenses=0), "fails"),
        ("margins", echelon(), "holds"),
        ("margins", echelon({"tier": 8}, reading="sum"), "fails"),
    ],
)
def test_a_verdict_and_the_house_rule_that_changes_it(key, encounter, verdict):
    result = _run(key, encounter)
    assert result.verdict == verdict
    ((rules, promised),) = result.changed_by.items()
    changed = encounter.with_rules(settings(rules.split(" with ")))
    assert verdict != promised == _run(key, changed, house_rules=False).verdict


def test_bare_hands_are_as_safe_as_bare_skin_under_every_house_rule(monkeypatch, no_fighters_kept):
    result = _run("bare_hands", echelon({"armor": "3d12"}))
    assert (result.verdict, result.changed_by, len(result.tried)) == ("holds", {}, 4)
    # Both pools are Td6, so no encounter can make it false; only another game could.
    monkeypatch.setattr(armor, "BARE_DIE", 4)
    assert _run("bare_hands", echelon()).verdict == "fails"


@pytest.mark.parametrize(
    ("key", "encounter"),
    [
        ("parries", twentyfour(BOW, BOW)),
        ("shields", twentyfour(ARMLESS, ARMLESS)),
        ("negation", twentyfour(base_dc=50)),
        ("margins", echelon({}, {"side": "us"})),
    ],
)
def test_a_note_that_nobody_suits_is_untested(key, encounter):
    assert _run(key, encounter).verdict == "untested"


def test_a_trial_has_the_numbers_of_the_odds():
    (trial, *_) = _run("heavy_weapons", twentyfour({"shield": True}, MAUL)).trials
    costs = buckler.odds(twentyfour({"shield": True}, MAUL), "Foe", "Hero")["shield"].costs
    assert trial.numbers[1] == float(costs["integrity"])


def test_rules_that_a_state_cannot_have_are_passed_over():
    note = report_for(twentyfour().game).notes[2]
    note = replace(note, house_rules=[{"stamina_floor": 0}, {"dodge_cost": 0}])
    assert notes.run(note, twentyfour({"state": {"stamina": -2}})).tried == ["dodge_cost=0"]
