"""Wins with the luck of the rolls taken out: the same chance, from fewer fights."""

from dataclasses import replace

import pytest
from support import CASES, echelon

import buckler
from buckler import limits
from buckler.engine import best
from buckler.engine.simulation import workers
from buckler.lab.outlook import Outlook

SWORD = {"tier": 3, "hp": 8, "weapons": ["sword"], "tactics": {"defense": "best"}}


@pytest.fixture
def studied(monkeypatch):
    """A fight's study, without its doubt, so that an interval is that of the dice alone."""
    monkeypatch.setattr(limits, "STUDY_WORK", 8_000_000)
    monkeypatch.setattr(limits, "PLAY_STATES", 1)
    monkeypatch.setattr(best, "_learned", {})

    def study(fight):
        present = fight.present()
        best._learned[present, False] = replace(best.learned(present), doubt=0.0)
        return fight

    return study


def three_sides():
    sheets = [SWORD | {"name": side, "side": side} for side in ("party", "foes", "wolves")]
    return buckler.build({"system": "echelon", "combatants": sheets})


def cut_short():
    sheets = [SWORD | {"name": side, "side": side, "count": 2} for side in ("party", "foes")]
    return buckler.build({"system": "echelon", "combatants": sheets}, {"max_rounds": 5})


def underdogs():
    return buckler.load(CASES / "figures" / "underdogs.yaml", {"past_floor": "wounds"})


@pytest.mark.parametrize("make", [underdogs, three_sides, cut_short])
def test_their_intervals_are_narrower_and_hold_what_many_plain_fights_give(studied, make):
    fight = studied(make())
    plain = Outlook(None, buckler.simulate(fight, 40_000, 99))
    held = 0
    for seed in range(20):
        found = buckler.simulate(fight, 400, seed, without_luck=True)
        assert found.without_luck["party"].margin < 0.9 * found.rates["party"].margin
        for figure in (Outlook.win, Outlook.score):
            ours, truth = figure(Outlook(None, found), "party"), figure(plain, "party")
            held += abs(ours.value - truth.value) <= ours.error
    assert held >= 34 and (plain.sampled.unfinished > 400) == (make is cut_short)


def test_the_fights_and_their_counts_stay_the_same_on_any_number_of_threads(studied, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0)
    fight = studied(three_sides())
    one, three = (buckler.simulate(fight, 900, 1, threads=n, without_luck=True) for n in (1, 3))
    assert one == three and one.without_luck
    assert replace(one, without_luck={}) == buckler.simulate(fight, 900, 1)


def test_a_fight_with_hardly_an_upset_is_only_counted(studied):
    fight = studied(echelon(SWORD | {"tier": 5, "hp": 40}, SWORD | {"tier": 1}))
    found = buckler.simulate(fight, 300, 1, without_luck=True)
    assert not found.without_luck and Outlook(None, found).win("red").value == 1


def test_upgrades_play_as_few_fights_as_were_asked_for(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 20_000)
    monkeypatch.setattr(best, "_learned", {})
    assert "Sampled: 30 simulated" in buckler.upgrades(three_sides(), "party", fights=30).basis
