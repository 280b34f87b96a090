"""Paths and values, as people type them."""

import itertools
import tracemalloc

import numpy as np
import pytest

import buckler
from buckler import limits
from buckler.lab.vary import change_in_words, grid
from lab.cast import echelon, twentyfour


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("0..3", [0, 1, 2, 3]),
        (" 3 .. 1 ", [3, 2, 1]),
        ("−2..0", [-2, -1, 0]),
        ("0..6 step 3", [0, 3, 6]),
        ("0-2, 4–5", [0, 1, 2, 4, 5]),
        ("-2 to 2 by 2", [-2, 0, 2]),
        ("0...2, 5,", [0, 1, 2, 5]),
        ("2.0,+3", [2, 3]),
        ("TRUE,false,no", [True, False, "no"]),
        ("007,2d10+4", ["007", "2d10+4"]),
        ("[sword, axe],{d8, d8},bow", ["[sword, axe]", "{d8, d8}", "bow"]),
    ],
)
def test_values(typed, values):
    (axis,) = grid(twentyfour(), [f"Hero.notes={typed}"]).varied
    assert [(type(value), value) for value in axis.values] == [(type(v), v) for v in values]


@pytest.mark.parametrize("typed", ["0 1 2", "0;1", "0:6:2"])
def test_numbers_in_another_tools_notation_are_shown_ours(typed):
    with pytest.raises(buckler.BadInput, match="Write a list, as in 0,3,6, or a range"):
        grid(twentyfour(), [f"Hero.melee={typed}"])


def test_python_values_become_plain_ones():
    cells = grid(twentyfour(), {"Hero.melee": np.arange(2), "Hero.stamina": 4})
    assert [type(value) for value in cells.values(1).values()] == [int, int]
    assert cells.values(1) == {"Hero.melee": 1, "Hero.stamina": 4}


@pytest.mark.parametrize(
    ("vary", "name", "expected"),
    [
        ("mara.ARMOUR=Heavy", "Mara", {"armor": "heavy"}),
        ("Mara.Hold Cover=yes", "Mara", {"hold_cover": True}),
        ("Mara.state.wounds.main-arm=1", "Mara", {"state": {"wounds": {"main_arm": 1}}}),
        ("Mara.state.integrity.sword=1", "Mara", {"state": {"integrity": {"sword": 1}}}),
        (
            "Mara.tactics.defence=[parry,dodge]",
            "Mara",
            {"tactics": {"defense": ["parry", "dodge"]}},
        ),
        ("Mara.weapons=[axe,bow]", "Mara", {"weapons": ["axe", "bow"]}),
        ("Mara.weapons.sword.wounds=2", "Mara", {"weapons": [{"name": "sword", "wounds": 2}]}),
        ("Mara.weapons[1].wounds=2", "Mara", {"weapons": [{"name": "sword", "wounds": 2}]}),
        ("Mara.weapons.1=maul", "Mara", {"weapons": ["maul"]}),
        ("Wolf.body.core=9", "Wolf 2", {"body": {"head": 2, "core": 9, "arms": 0, "legs": 4}}),
        ("foes.melee=5", "Wolf 2", {"melee": 5}),
        ("Foes.melee=5", "Raider", {"melee": 5}),
        ("foes.melee=5", "Mara", {"melee": 2}),
        ("foes.weapons.bite.wounds=3", "Raider", {"weapons": ["greataxe"]}),
        ("all.stamina=7", "Mara", {"stamina": 7}),
        ("Wolf.count=3", "Wolf 3", {"melee": 1}),
        ("Wolf 1.melee=5", "Wolf 1", {"melee": 5}),
        ("Wolf 1.melee=5", "Wolf 2", {"melee": 1}),
    ],
)
def test_paths(vary, name, expected):
    ambush = buckler.load("ambush")
    sheet = grid(ambush, vary).build(0)[name].written()
    assert {field: sheet[field] for field in expected} == expected
    assert ambush.written() == buckler.load("ambush").written()


def test_a_layer_of_armor_and_a_part_that_is_not_there_yet():
    vary = ["Knight.armor.2.coverage=piecemeal", "Knight.aura.dice=2d6"]
    knight = grid(buckler.load("bridge"), vary).build(0)["Knight"].written()
    assert knight["armor"][1] == {"material": "chain", "coverage": "piecemeal"}
    assert knight["aura"] == {"dice": "2d6"}


def test_a_sheet_and_one_of_its_creatures_at_once():
    cell = grid(buckler.load("ambush"), ["Wolf.melee=4", "Wolf 2.athletics=6"]).build(0)
    assert [(who.sheet.melee, who.sheet.athletics) for who in cell.combatants[2:]] == [
        (4, 2),
        (4, 6),
    ]


@pytest.mark.parametrize("name", ["Dr. No", "a=b", "x.tier=1", "rules", "007", "Zoë"])
def test_odd_names(name):
    cells = grid(echelon({"name": name}), [f"{name}.hp=7", "rules.ties=neither"])
    assert cells.values(0) == {f"{name}.hp": 7, "rules.ties": "neither"}
    assert (cells.build(0)[name].state.hp, cells.build(0).rules.ties) == (7, "neither")


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ([], "Name something"),
        (["Mara.melee"], "PATH=VALUES"),
        (["Mara.melee="], "at least one value"),
        (["Mara.melee=0.."], "two whole numbers"),
        (["Mara.melee=0..6 step 0"], "can't be 0"),
        (["Marra.melee=1"], "Did you mean 'Mara'"),
        (["Mara.mele=1"], "Did you mean 'melee'"),
        (["dodge_cost=1"], "rules.dodge_cost"),
        (["rules.dodge=1"], "Did you mean 'dodge_cost'"),
        (["Mara.weapons.bow.wounds=1"], "Unknown entry"),
        (["Mara.armor.converts=1"], "no parts"),
        (["Mara.name=Tess"], "can't be varied"),
        (["Mara.melee=1", "mara.Melee=2"], "varied twice"),
        (["Wolf.melee=1", "Wolf 1.melee=2"], "varied twice"),
        (["foes.melee=1", "Wolf.melee=2"], "varied twice"),
        (["foes.weapons.bow.wounds=1"], "Unknown entry"),
        (["Wolf.count=1", "Wolf 1.melee=2"], "count can't be varied"),
        (["Wolf 1.count=2"], "count can't be varied"),
    ],
)
def test_refusals(vary, message):
    with pytest.raises(buckler.BadInput, match=message):
        grid(buckler.load("ambush"), vary)


@pytest.mark.parametrize(
    "vary",
    [
        ["Hero.hp=0..999999999999"],
        ["Hero.hp=1.." + "9" * 5000],
        ["Hero.hp=1..101", "Foe.hp=1..100"],
        {"Hero.hp": range(10**30)},
        {"Hero.hp": itertools.count()},
    ],
)
def test_the_limit_on_cells_takes_little_memory(vary):
    encounter = echelon()
    tracemalloc.start()
    try:
        with pytest.raises(buckler.TooLarge, match=f"limit of {limits.SWEEP_CELLS:,} cells"):
            grid(encounter, vary)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_the_limit_itself_is_allowed():
    assert len(grid(echelon(), ["Hero.hp=1..100", "Foe.hp=1..100"])) == limits.SWEEP_CELLS


def test_a_combatant_comes_before_a_side_of_its_name():
    cell = grid(echelon({}, {"name": "Them"}, {}), "them.hp=1").build(0)
    assert [who.state.hp for who in cell.combatants] == [12, 1, 12]


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("mara.Melee", 1, "Mara’s melee set to 1"),
        ("Mara.weapons.1.wounds", 2, "Mara’s sword wounds set to 2"),
        ("Mara.state.wounds.main_arm", 1, "Mara’s current wounds main arm set to 1"),
        ("Wolf.count", 3, "the Wolf count set to 3"),
        ("party.hold_cover", "true", "party’s hold cover set to yes"),
        (
            "all.tactics.defense",
            "[parry, main_arm]",
            "everyone’s defense tactic set to parry and main arm",
        ),
        ("rules.dodge_cost", 2, "dodge cost set to 2"),
    ],
)
def test_a_change_is_told_in_plain_words(path, value, words):
    assert change_in_words(buckler.load("ambush"), path, value) == words
