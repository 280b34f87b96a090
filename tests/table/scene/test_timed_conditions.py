"""How long conditions last, what a second of one name does, and those named like the game's."""

from random import Random

import pytest

from buckler.errors import BadInput
from buckler.table.fights import Fights
from table.actions.test_conditions import den, sequel, shown, texts, turns_with
from table.playing import Playing
from table.seated import ECHELON

FATES = [
    {"do": "remove"},
    {"do": "flee"},
    {"do": "harm", "amount": 9},
    {"do": "set", "state": {"helpless": True}},
]


def rounds_left(fight, name):
    return [own.rounds for own in fight.scene[name].own_conditions]


@pytest.mark.parametrize("fate", FATES, ids=lambda fate: fate["do"])
@pytest.mark.parametrize("bearer", ["Mara", "Boar"])
@pytest.mark.parametrize("timing", [{}, {"whose": "Wolf"}], ids=["usual", "by the giver"])
def test_two_rounds_are_two_of_its_bearers_turns_whatever_befalls_the_giver(
    table, fate, bearer, timing
):
    for turns_before in range(5):
        fight = den(table)
        fight.do("next")
        fight.do("condition", who=bearer, name="slow", rounds=2, **timing)
        had = 0
        for _ in range(turns_before):
            had += fight.turn == bearer and bool(shown(fight, bearer))
            fight.do("next")
        fight.do(who="Wolf", **fate)
        assert had + turns_with(fight, bearer) == 2, turns_before


@pytest.mark.parametrize("seed", range(4))
def test_no_change_of_order_gains_or_loses_it_a_turn(table, seed):
    random, fight = Random(seed), den(table, initiative="each_round")
    fight.do("condition", who="Mara", name="slow", rounds=4)
    turns = int(fight.turn == "Mara")
    while shown(fight, "Mara"):
        who, whim = random.choice(fight.order), random.random()
        if whim < 0.3:
            entries = fight.do("move", who=who, place=random.randint(1, 3))
        elif whim < 0.5 and fight.scene.encounter.up_next() is not None:
            entries = fight.do("delay")
        else:
            entries = fight.do("next")
        turns += "Mara’s turn" in texts(entries) and bool(shown(fight, "Mara"))
    assert turns == 4


def test_a_turn_that_its_bearer_flees_in_counts(table):
    fight = den(table)
    fight.do("condition", who="Wolf", name="slow", rounds=2)
    fight.do("next")
    fight.do("flee", who="Wolf")
    assert rounds_left(fight, "Wolf") == [1]


def test_of_two_with_one_name_the_longer_stands(table):
    fight = den(table)
    fight.do("condition", who="Wolf", name="Poisoned", note="1 a turn", rounds=10)
    (entry,) = fight.do("condition", who="Wolf", name="poisoned", rounds=1)
    assert "for longer already" in entry.lines[0].text
    fight.do("condition", who="Wolf", name="Poisoned", until="next_turn_ends", whose="Boar")
    assert rounds_left(fight, "Wolf") == [10]
    fight.do("condition", who="Wolf", name="Poisoned", rounds=12)
    assert [(c.rounds, c.note) for c in fight.scene["Wolf"].own_conditions] == [(12, "1 a turn")]
    fight.do("condition", who="Wolf", name="Poisoned")
    fight.do("condition", who="Wolf", name="Poisoned", rounds=99)
    assert rounds_left(fight, "Wolf") == [None]


def test_a_shorter_one_with_a_note_or_a_secret_of_its_own_runs_beside_the_longer(table):
    fight = den(table)
    fight.do("condition", who="Wolf", name="Poisoned", rounds=3)
    fight.do("condition", who="Wolf", name="Poisoned", note="Nausea", rounds=1)
    fight.do("condition", who="Wolf", name="Poisoned", note="Deadly", rounds=9, hidden=True)
    assert rounds_left(fight, "Wolf") == [3, 1, 9]
    assert "Deadly" not in fight.seen.model_dump_json()
    fight.do("next")
    assert texts(fight.do("next")) == ["Boar’s turn"]
    assert rounds_left(fight, "Wolf") == [2, 8]
    assert texts(fight.do("end_condition", who="Wolf", name="poisoned")) == [
        "Poisoned ends for Wolf"
    ]
    assert not shown(fight, "Wolf")


@pytest.mark.parametrize("name", ["helpless", "Unaware"])
def test_being_caught_out_is_given_and_ended_as_a_condition(table, name):
    for fight in (den(table), Playing(table, ECHELON)):
        who = fight.order[1]
        fight.do("condition", who=who, name=name)
        assert (fight.state(who), fight.scene[who].own_conditions) == ({name.lower(): True}, ())
        assert f"End {name.lower()}" in fight.pages(who)[2]
        fight.do("end_condition", who=who, name=name)
        assert fight.state(who) == {}


def test_an_own_condition_on_a_sheet_that_has_the_games_name_is_the_games(table):
    with pytest.warns(UserWarning, match="(?i)prone"):
        fight = den(table, {"own_conditions": ["Prone", "cursed"]}, start=False)
    assert fight.state("Mara") == {"conditions": ["prone"]}
    assert shown(fight, "Mara") == ["prone", "cursed"]
    fight.do("harm", who="Wolf", amount=1)
    sheet = {"creature": "wolf", "side": "foes", "own_conditions": ["helpless"]}
    fight.do("edit", who="Wolf", sheet=sheet)
    assert fight.state("Wolf") == {"wounds": {"core": 1}, "helpless": True}


@pytest.mark.parametrize("initiative", ["listed", "each_round"])
@pytest.mark.parametrize("sleeper", ["Mara", "Boar"])
def test_one_who_is_helpless_for_two_rounds_misses_two_turns_and_keeps_its_place(
    table, initiative, sleeper
):
    fight = den(table, start=False, initiative=initiative)
    faces = {"Mara": [12, 12], "Wolf": [6, 6], "Boar": [1, 1]} if initiative != "listed" else {}
    fight.do("start", faces=faces)
    turns = []
    for step in range(10):
        last = fight.scene.encounter.up_next() is None
        fight.do("next", faces=faces if last else {})
        if not step:
            fight.do("condition", who=sleeper, name="helpless", rounds=2)
        turns.append(f"{fight.turn[0]}{fight.scene.encounter.round}")
    expected = {"Mara": "W1 B1 W2 B2 W3 B3 M4 W4 B4 M5", "Boar": "W1 M2 W2 M3 W3 B3 M4 W4 B4 M5"}
    assert " ".join(turns) == expected[sleeper]


def test_one_who_wakes_as_a_turn_ends_has_the_next(table):
    fight = den(table)
    fight.do("condition", who="Wolf", name="helpless", until="this_turn_ends", whose="Mara")
    assert not fight.scene["Wolf"].who.takes_turns
    assert texts(fight.do("next")) == ["helpless ends for Wolf", "Wolf’s turn"]


@pytest.mark.parametrize("name", ["stunned", "prone", "blind", "bleeding"])
def test_one_of_the_games_lasts_as_long_as_it_is_given_for(table, name):
    fight = den(table)
    fight.do("condition", who="Wolf", name=name, rounds=2)
    assert [(c.name, c.ends) for c in fight.seen.combatants[1].glance.conditions] == [
        (name, "in 2 rounds")
    ]
    fight.table = Fights(table.store)
    turns = 0
    while name in fight.state("Wolf").get("conditions", ()):
        turns += fight.turn == "Wolf"
        fight.do("next")
    assert (turns, shown(fight, "Wolf")) == (2, [])


def test_a_time_neither_cuts_short_what_was_for_good_nor_outlasts_its_condition(table):
    fight = den(table, {"state": {"conditions": ["blind"]}})
    fight.do("condition", who="Mara", name="blind", rounds=1)
    fight.do("condition", who="Mara", name="bleeding", rounds=5)
    fight.do("condition", who="Mara", name="grabbed", by="Wolf", rounds=5)
    fight.do("remove", who="Wolf")
    assert [own.name for own in fight.scene["Mara"].own_conditions] == ["bleeding"]
    assert sequel(fight).state("Mara") == {"conditions": ["blind"]}


def test_a_group_loses_a_condition_that_some_of_it_have(table):
    fight = den(table)
    fight.do("condition", who=["Wolf", "Boar"], name="prone")
    ended = fight.do("end_condition", who=["Mara", "Wolf", "Boar"], name="prone")
    assert texts(ended) == ["Wolf is no longer prone", "Boar is no longer prone"]
    with pytest.raises(BadInput, match="have no condition"):
        fight.do("end_condition", who=["Wolf", "Boar"], name="prone")
