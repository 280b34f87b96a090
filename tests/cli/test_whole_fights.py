"""`advise`, `--best` and `--with`."""

from pathlib import Path

import pytest

FOES = """system: echelon
rules: {initiative: listed}
combatants: [{name: Imp, side: foes, tier: 2, hp: 4, count: 2, tactics: {target: [Bo]}}]
"""
PARTY = """system: echelon
rules: {initiative: rolled}
tactics: {defense: [passive]}
combatants:
  - {name: Al, side: party, tier: 2, hp: 3, tactics: {target: [Imp 2]}}
  - {name: Bo, side: party, tier: 2, hp: 4}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("foes.yaml").write_text(FOES)
    Path("party.yaml").write_text(PARTY)
    Path("party.csv").write_text("name,side,tier,hp\nAl,party,2,3\nBo,party,2,4\n")


def test_files_join_and_may_name_each_others_combatants(run):
    assert run("check", "foes.yaml").status == 2
    for party in ("party.yaml", "party.csv"):
        read = run("check", "foes.yaml", "--with", party, "--json").json
        assert [who["name"] for who in read["combatants"]] == ["Imp 1", "Imp 2", "Al", "Bo"]
    assert run("solve", "foes.yaml", "--with", "party.yaml", "--json").json["turn_orders"] == 1


@pytest.mark.parametrize(
    ("other", "why"), [("foes.yaml", "Two combatants"), ("ambush", "can't join"), ("duel", "Bo")]
)
def test_what_cannot_join_is_refused(run, other, why):
    ran = run("check", "foes.yaml", "--with", other)
    assert ran.status == 2 and why in ran.err and other in ran.err


def test_a_joined_file_is_never_written_over(run):
    ran = run("export", "foes.yaml", "--with", "party.csv", "-o", "party.csv", "--force")
    assert ran.status == 2 and Path("party.csv").read_text().startswith("name,side")


def test_best_raises_a_sides_score_and_is_in_the_replay(run):
    fight = ("foes.yaml", "--with", "party.yaml")
    usual, best = (
        run("solve", *fight, "--defense", "tactics", *more, "--json").json["score"]["party"]
        for more in ((), ("--best", "PARTY"))
    )
    assert best > usual + 0.01
    told = run("simulate", *fight, "--best", "party", "--fights", 100, "--seed", 1).out
    assert "--with party.yaml --best party" in told and "down" in told
    assert "Choose from" in run("fight", *fight, "--best", "nobody").err


def test_advice_for_people(run):
    defending = run("advise", "foes.yaml", "Imp 1", "Bo", "--with", "party.csv").out
    assert "(exact)" in defending and defending.count(" best\n") == 1
    attacking = run("advise", "foes.yaml", "Al", "--with", "party.csv", "--json").json
    assert [option["target"] for option in attacking["options"]] == ["Imp 1", "Imp 2"]
