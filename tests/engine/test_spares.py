"""A store that a like fight has left behind must change nothing but the time."""

from dataclasses import replace

import numpy as np
import pytest

import buckler
from buckler import limits
from buckler.engine.estimates import network, two_studies
from buckler.engine.transitions.store import Store
from buckler.lab.vary import changed


@pytest.fixture(autouse=True)
def brief_studies(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 300_000)


@pytest.fixture
def stores(monkeypatch):
    """One entry for each store that is made."""
    made, make = [], Store.__init__
    monkeypatch.setattr(Store, "__init__", lambda *a, **named: made.append(1) or make(*a, **named))
    return made


def learned(policy):
    weights = policy.weights
    values = {name: weights.array[:, row].tobytes() for name, row in weights.numbers.items()}
    return values, policy.habits, policy.fallbacks, policy.doubt


def like_fights(fight):
    first = fight.combatants[0].name
    return [
        changed(fight, f"{first}.stamina", "5"),
        fight.with_rules({"dodge_cost": 0}),
        changed(fight, f"{first}.armor", "heavy"),
    ]


@pytest.mark.parametrize("attacks", [[], ["all"]])
def test_both_studies_then_play_just_as_a_new_player_does(attacks, stores):
    fight = buckler.load("ambush").playing_best(*attacks)
    found = replace(two_studies.learn(fight, None, 1.0), fallbacks={})
    players = [found.player(fight) for _ in range(3)]
    assert len(stores) == 3  # the two studies', and one for the third player
    ours, theirs, usual = (each.check([fight], range(30), 5).scores for each in players)
    assert np.array_equal(ours, usual) and np.array_equal(theirs, usual)


@pytest.mark.parametrize(("name", "attacks"), [("ambush", []), ("ambush", ["all"]), ("gate", [])])
def test_a_study_learns_the_same_whatever_was_studied_before(name, attacks, stores):
    fight = buckler.load(name).playing_best(*attacks)
    like, others = two_studies.learn(fight, None, 1.0), like_fights(fight)
    in_turn = [two_studies.learn(other, like, 1.0) for other in others]
    assert len(stores) == 2
    for other, found in zip(others, in_turn, strict=True):
        network.drop_spares()
        assert learned(two_studies.learn(other, like, 1.0)) == learned(found)
    assert len(stores) == 2 + len(others)


def test_a_study_that_fills_a_spare_starts_again_in_its_own_store(monkeypatch):
    fight = buckler.load("ambush")
    like, other = two_studies.learn(fight, None, 1.0), like_fights(fight)[1]
    network.drop_spares()
    alone = two_studies.learn(other, like, 1.0)
    needed = network.take_spare(other).cast.store.size
    # The study just fits a store of its own, and not one that has had a few fights in it.
    monkeypatch.setattr(limits, "STUDY_BYTES", needed)
    player = like.player(fight)
    player.check([fight], range(20), 1)
    player.close()
    told = []
    after = two_studies.learn(other, like, 1.0, lambda done, _: told.append(done))
    assert told != sorted(told), "it began in the spare, and then again"
    assert learned(after) == learned(alone)


def test_a_fight_of_other_kinds_gets_a_store_of_its_own():
    two_studies.learn(buckler.load("ambush"), None, 1.0)
    assert network.take_spare(buckler.load("skirmish")) is None
    assert network.take_spare(buckler.load("ambush")) is None, "those that didn't suit have gone"
