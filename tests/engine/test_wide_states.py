"""A state may have any number of fields, and a game any number of losses."""

import pytest
from engine.narrated import same_as_told
from engine.wide_game import classic, wide

import buckler
from buckler import limits
from buckler.engine import best


def test_every_field_and_loss_is_counted():
    (hero, *_) = buckler.simulate(wide(), 2_000, 1).combatants
    assert len(hero.losses) == 40 and all(hero.losses.values())


@pytest.mark.parametrize("defense", ["greedy", "absorb", "best"])
def test_the_simulator_plays_as_the_machine_does(defense):
    same_as_told(wide(defense=defense), 40)


def test_so_does_learned_play(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 20_000)
    monkeypatch.setattr(limits, "PLAY_STATES", 1)
    monkeypatch.setattr(best, "_learned", {})
    assert not buckler.simulate(wide(defense="best"), 1).exact_play
    same_as_told(wide(defense="best"))


@pytest.mark.parametrize(("count", "hp"), [(2, 7), (3, 3)])
def test_exact_answers_are_those_of_the_same_game_in_one_field(count, hp):
    one, twelve = classic(count, hp), wide(count, hp)
    assert buckler.solve(twelve).score == pytest.approx(buckler.solve(one).score, abs=1e-12)
    lasting = [buckler.stand(each, "A", 3).survive for each in (one, twelve)]
    assert 0 < lasting[0] < 1 and lasting[1] == pytest.approx(lasting[0], abs=1e-12)
