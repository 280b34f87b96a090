"""Sweeps from Python: every cell is what the question gives on its own."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pandas
import pytest
from support import GATE

import buckler
from buckler import limits
from buckler.jobs.pool import processes
from buckler.lab import questions
from buckler.lab.outlook import learned
from lab.cast import echelon, twentyfour

VARY = {"Hero.tier": range(2, 4), "rules.ties": "both,neither"}


@pytest.mark.parametrize(
    ("asked", "alone"),
    [
        (
            {"odds": ("Foe", "Hero"), "unaware": True},
            lambda e: buckler.odds(e, "Foe", "Hero", unaware=True),
        ),
        ({"stand": "Hero"}, lambda e: buckler.stand(e, "Hero")),
        (
            {"stand": "hero", "rounds": 7, "tactic": ["passive"]},
            lambda e: buckler.stand(e, "Hero", 7, "passive"),
        ),
        ({"solve": True, "defense": "Tactics"}, lambda e: buckler.solve(e, "tactics")),
        ({"simulate": True, "fights": 300, "seed": 5}, lambda e: buckler.simulate(e, 300, 5)),
    ],
)
def test_rows_are_the_questions_own_answers_in_order(asked, alone):
    assert buckler.sweep(echelon(), VARY, **asked) == [
        {"Hero.tier": tier, "rules.ties": ties}
        | alone(echelon({"tier": tier}, ties=ties)).as_json()
        for tier, ties in product((2, 3), ("both", "neither"))
    ]


def test_another_game_is_swept_as_ours_are():
    gate = buckler.load(GATE)
    thin, usual = buckler.sweep(gate, "Guard.reduction=0,3", stand="Guard")
    assert thin["survive"] < usual["survive"] == buckler.stand(gate, "Guard").survive


def test_pandas_and_json_take_the_rows():
    rows = buckler.sweep(echelon(), VARY, stand="Hero")
    frame = pandas.DataFrame(rows)
    assert frame["Hero.tier"].dtype.kind == "i"
    table = frame.pivot(index="Hero.tier", columns="rules.ties", values="survive")
    assert table.loc[3, "neither"] == rows[3]["survive"]
    assert json.loads(json.dumps(rows)) == rows


def test_simulated_cells_share_their_random_numbers_even_with_no_seed():
    one, other = buckler.sweep(echelon(), {"Hero.notes": "a,b"}, simulate=True, fights=500)
    assert one | {"Hero.notes": "b"} == other
    assert one["rates"]["us"]["low"] < one["rates"]["us"]["rate"] < one["rates"]["us"]["high"]


@pytest.mark.parametrize("executor", [ThreadPoolExecutor, processes])
@pytest.mark.slow
def test_any_executor_gives_the_same_rows(executor):
    vary, told = {"Hero.hp": range(1, 121)}, []
    with executor(2) as pool:
        rows = buckler.sweep(
            echelon(),
            vary,
            stand="Hero",
            rounds=1,
            executor=pool,
            progress=lambda *n: told.append(n),
        )
        with pytest.raises(buckler.BadInput, match=r"With Hero\.hp=0, Hero\.hp: '0' is too low"):
            buckler.sweep(echelon(), {"Hero.hp": range(120, -1, -1)}, stand="Hero", executor=pool)
    assert rows == buckler.sweep(echelon(), vary, stand="Hero", rounds=1)
    assert told == sorted(told) and told[-1] == (120, 120)


@pytest.mark.parametrize(
    ("vary", "asked", "message"),
    [
        ({"Hero.melee": "0..7"}, {}, "With Hero.melee=7"),
        ({"Hero.state.stamina": "2,3", "Hero.stamina": "3,2"}, {}, "stamina=3, Hero.stamina=2"),
        ({"Hero.cover": "none,total"}, {}, "total cover"),
        ({"Hero.melee": "1"}, {"tactic": "fly"}, "Unknown tactic"),
        ({"Hero.melee": "1"}, {"rounds": 0}, "too low"),
        ({"Hero.melee": "1"}, {"fights": 10}, "Unknown option for a stand"),
        ({"Hero.melee": "1"}, {"solve": True}, "exactly one question"),
        ({"Foe.side": "them,us"}, {"stand": None, "solve": True}, "two sides"),
    ],
)
def test_every_cell_is_checked_before_any_is_answered(monkeypatch, vary, asked, message):
    for question in (questions.AskStand, questions.AskSolve):
        monkeypatch.setattr(question, "ask", lambda *_: pytest.fail("a cell was answered"))
    with pytest.raises(buckler.BucklerError, match=message):
        buckler.sweep(twentyfour(), vary, **{"stand": "Hero"} | asked)


@pytest.mark.parametrize("name", ["Foe", "Foe 1"])
def test_a_name_follows_its_count(name):
    rows = buckler.sweep(echelon({}, {"count": 2}), "Foe.count=1,2", odds=(name, "Hero"))
    assert [row["attacker"] for row in rows] == ["Foe", "Foe 1"]


def test_a_cell_that_is_too_large_costs_only_itself(monkeypatch):
    monkeypatch.setattr(limits, "STAND_OUTCOMES", 300)
    small, large = buckler.sweep(echelon(), "Hero.hp=2,90", stand="Hero", rounds=30)
    assert "survive" in small and list(large) == ["Hero.hp", "refused"]
    with pytest.raises(buckler.TooLarge, match="limit of 300 outcomes"):
        buckler.sweep(echelon(), "Hero.hp=80,90", stand="Hero", rounds=30)


@pytest.mark.parametrize("turn", ["Hero", {"who": "Foe", "round": 4, "listed": "Gone, Foe, Hero"}])
def test_cells_keep_the_turn_and_leave_out_the_fled(turn):
    def begun(hp):
        gone = {"name": "Gone", "side": "others", "fled": True}
        return echelon({"hp": hp}, {}, gone).with_turn(turn)

    for asked, alone in (
        ({"solve": True}, buckler.solve),
        ({"simulate": True, "fights": 99, "seed": 1}, lambda e: buckler.simulate(e, 99, 1)),
        ({"stand": "Hero"}, lambda e: buckler.stand(e, "Hero")),
    ):
        rows = buckler.sweep(begun(9), "Hero.hp=2,3", **asked)
        assert rows == [{"Hero.hp": hp} | alone(begun(hp)).as_json() for hp in (2, 3)]


def test_cells_start_from_what_the_middle_learned_on_any_workers(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 300_000)
    crowds = [echelon({"count": 4, "tier": n}, {"count": 4, "tier": 2}) for n in (1, 2, 3)]
    asked = {"simulate": True, "fights": 100, "seed": 2}
    rows = buckler.sweep(crowds[0], "us.tier=1..3", **asked)
    like = learned(crowds[1])
    assert like and rows == [
        {"us.tier": tier} | buckler.simulate(crowd, 100, 2, like=like).as_json()
        for tier, crowd in enumerate(crowds, 1)
    ]
    with ThreadPoolExecutor(2) as pool:
        assert rows == buckler.sweep(crowds[0], "us.tier=1..3", **asked, executor=pool)


def test_too_many_cells_of_best_play_are_refused_at_once():
    with pytest.raises(buckler.TooLarge, match="1,000 simulated cells"):
        buckler.sweep(echelon(), "Hero.hp=1..1001", simulate=True)
