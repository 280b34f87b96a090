"""The third game, which reaches the commands through its entry point alone."""

from fractions import Fraction

import pytest
from support import GATE, party

import buckler


def test_odds_by_hand(run):
    avoid, absorb = run("odds", GATE, "Kobold 1", "Guard", "--json").json["options"]
    # d20+3 reaches 16 on 8 faces and 10 on 14. A d4 averages 5/2, and less 3 it averages 1/4.
    assert (avoid["ac"], avoid["hit"], avoid["damage_taken"]) == (16, "2/5", "1")
    assert (absorb["ac"], absorb["hit"]) == (10, "7/10")
    assert Fraction(absorb["damage_taken"]) == Fraction(7, 10) * Fraction(1, 4)


def test_the_stand_avoids_heavy_blows_and_absorbs_light_ones(run):
    play = run("stand", GATE, "Guard", "--json").json["play"]
    assert [next(iter(play[name])) for name in ("Ogre", "Kobold 1")] == ["avoid", "absorb"]


def test_solve_by_hand():
    # Each kills with any hit and hits half the time, so the first wins 1/2 + 1/8 + ... = 2/3.
    duel = party("classic", {"hp": 1}, {"hp": 1}, base_ac=11, initiative="listed")
    assert buckler.solve(duel).win == pytest.approx({"red": 2 / 3, "blue": 1 / 3}, abs=1e-12)


def test_simulate_agrees_with_solve_and_fight_replays_it(run):
    exact = run("solve", GATE, "--defense", "tactics", "--json").json["win"]["town"]
    sampled = run("simulate", GATE, "--fights", 50_000, "--seed", 1, "--json").json
    assert sampled["rates"]["town"]["rate"] == pytest.approx(exact, abs=0.01)
    told = run("fight", GATE, "--seed", sampled["upset"]["seed"], "--json").json
    assert (told["winner"], told["rounds"]) == (
        sampled["upset"]["winner"],
        sampled["upset"]["rounds"],
    )


def test_sweep(run):
    vary = ("--vary", "Guard.armor=0,10", "--vary", "rules.armor_model=avoid,absorb")
    rows = run("sweep", GATE, *vary, "--odds", "Ogre", "Guard", "--json").json["rows"]
    assert [row["options"][0]["ac"] for row in rows] == [10, 10, 20, 10]


def test_rules_check_and_rosters(run):
    assert "armor_model" in run("rules", "classic").out
    assert "30/30 hp" in run("check", GATE).out
    gate = buckler.load(GATE)
    assert buckler.read_roster(buckler.write_roster(gate), "classic").written() == gate.written()
