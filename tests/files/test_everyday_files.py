"""Files with the slips, spare rows and own words that game masters' real ones have."""

import io

import openpyxl
import pytest
from support import echelon

import buckler
from buckler.files.reading import read_file
from buckler.table.library.library import Library

HEAD = "system: 24-system\ncombatants:\n"


def uploaded(data, **how):
    remarks = []
    data = data.encode() if isinstance(data, str) else data
    return read_file(data, "file.txt", say=remarks.append, **how), "\n".join(remarks)


def sheets(data):
    return uploaded(data)[0].written()["combatants"]


def problems(text):
    with pytest.raises(buckler.BadInput) as refused:
        uploaded(text)
    return refused.value.problems


def workbook(**tabs):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("Quantity", "1d4"),
        ("Hit points", "7 (2d6)"),
        ("Max HP", "varies"),
        ("Together", "with Bram"),
        ("Mask", "no"),
        ("Masks", "two"),
        ("In hand", "torch"),
    ],
)
def test_a_column_whose_cells_fit_no_field_stays_ones_own(title, cell):
    notes = f"{title}: {cell}"
    assert sheets(f"name,side,tier,{title}\nA,x,1,{cell}") == [
        {"name": "A", "side": "x", "notes": notes, "tier": 1}
    ]


def test_a_formula_without_a_value_does_not_make_a_column_ones_own():
    (problem,) = problems(workbook(Foes=[["name", "side", "melee", "Qty"], ["A", "x", 1, "=1+1"]]))
    assert "no saved value" in problem.message


@pytest.mark.parametrize(("title", "field"), [("#", "count"), ("Current HP", "state.hp")])
def test_a_column_is_pointed_to_the_field_that_it_may_be(title, field):
    assert f"If it is '{field}'" in uploaded(f"name,side,tier,{title}\nA,x,1,2")[1]


def test_many_columns_of_ones_own_make_one_remark():
    remarks = uploaded("name,side,melee,Str,Dex,Wis,Cha,XP\nA,party,1,1,2,3,4,5")[1]
    assert remarks.endswith("'Str', 'Dex', 'Wis', 'Cha', 'XP'.") and "\n" not in remarks


def test_a_bonus_whose_title_has_periods():
    (sheet,) = sheets("name,side,Initiative,Init. Mod.\nA,x,8,2")
    assert (sheet["initiative"], sheet["initiative_total"]) == (2, 8)


@pytest.mark.parametrize("spare", [",,0,FALSE", ",,#N/A,", ",,1,"])
def test_rows_made_ready_for_more_are_left_out(spare):
    encounter, remarks = uploaded("name,side,melee,hidden\n007,party,1,FALSE" + f"\n{spare}" * 900)
    assert [who.name for who in encounter.combatants] == ["007"]
    assert remarks == "file.txt: Line 3 and the rows under it name nobody, and were left out."


def test_an_aligned_markdown_table():
    text = "| name | side | melee |\n|:--|:-:|--:|\n| A | x | 1 |"
    assert sheets(text) == [{"name": "A", "side": "x", "melee": 1}]


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("notes: #boss #undead", "notes", "#boss #undead"),
        ("notes: # none yet", "notes", None),
        ("own_conditions: Curse #ii", "own_conditions", [{"name": "Curse #ii"}]),
        ("own_conditions:\n  - Curse #2", "own_conditions", [{"name": "Curse #2"}]),
    ],
)
def test_a_hash_in_other_text(line, field, value):
    assert sheets(f"{HEAD}- name: A\n  {line}\n  side: x\n")[0].get(field) == value


def test_the_lost_end_of_a_side_is_told():
    assert "'#red' was taken for a comment" in uploaded(HEAD + "- name: A\n  side: Squad #red")[1]


def test_an_encounter_saved_as_text_gets_an_encounters_errors():
    assert "Did you mean 'combatants'" in str(problems("system: echelon\ncombatant:\n- name: A"))
    assert "not valid YAML" in problems(HEAD + "-name: A\n side: x")[0].message


def test_neither_kind_of_text_passes_for_the_other():
    assert sheets("System: Echelon\nname,side,tier\nA,x,2")[0]["tier"] == 2
    assert sheets('name,side,notes\nA,x,"allies\ncombatants: [B]"')[0]["name"] == "A"
    assert sheets(HEAD + "- name: A\n  side: x\n  notes: has, shield, armor")[0]["name"] == "A"


@pytest.mark.parametrize("side", ["The Party", "PC", "player", "“party”"])
def test_the_table_finds_the_players_side(side):
    encounter = uploaded(f"name,side\nA,{side}\nB,NPC")[0]
    assert encounter.players_sides == [encounter["A"].side]


def test_those_who_may_be_rivals_are_not_shown_to_the_players():
    assert uploaded("name,side\nA,Adventurers")[0].players_sides == []


def test_a_side_and_its_plural_are_told_of():
    assert "'foe' and 'foes' are two sides" in uploaded("name,side\nA,foe\nB,foes")[1]


@pytest.mark.parametrize(("tab", "party"), [("Adventurers", None), ("Crew", "crew")])
def test_the_library_takes_a_tab_for_the_party(tab, party, tmp_path):
    header = ["name", "melee"]
    data = workbook(**{tab: [header, ["Ana", 2]]}, Monsters=[header, ["Orc", 1]])
    with Library.open(tmp_path) as library:
        added = library.add(uploaded(data, side=party or "foes")[0], "Ours", party, say=print)
        assert [(saved.kind, saved.name) for saved in added] == [
            ("party", "Ours"),
            ("creature", "Orc"),
        ]


@pytest.mark.parametrize("name", ["beasts.yaml", "beasts.txt"])
def test_an_encounter_file_of_monsters_needs_no_sides_for_the_library(name):
    with pytest.warns(buckler.ReadingWarning, match="It gives no sides"):
        found = read_file(f"{HEAD}- name: Newt\n- creature: wolf".encode(), name, side="foes")
    assert [who.side for who in found.combatants] == ["foes", "foes"]


def test_a_namesake_is_told_with_the_other_problems_in_the_order_of_the_file():
    text = HEAD + "- {name: A, side: x, melee: 9}\n- {name: A, side: x, state: {stamina: 9}}\n"
    assert [(p.line, p.field) for p in problems(text + "rules: {base_dc: high}")] == [
        (3, "combatants[1].melee"),
        (4, "combatants[2].state.stamina"),
        (4, "combatants[2].name"),
        (5, "rules.base_dc"),
    ]


def test_a_file_whose_sheets_are_all_wrong_is_not_said_to_have_none():
    _, turn = problems(HEAD + "- {name: A, side: x, melee: 9}\nturn: Z")
    assert turn.message == "Unknown combatant: 'Z'."


@pytest.mark.parametrize(
    ("layer", "dice"),
    [("Boiled leather.", "1d10"), ("full plate mail", "3d12"), ("half-plate armour", "2d12+1d10")],
)
def test_more_words_for_armor(layer, dice):
    (sheet,) = buckler.check(echelon({"tier": 1, "armor": [layer]}))["combatants"]
    assert sheet["passive"] == dice


def test_a_coverage_alone_is_asked_for_its_material():
    assert "'patchwork leather'" in problems("name,side,tier,armor\nA,x,1,patchwork")[0].message


def test_a_grade_of_armor_with_the_word():
    assert sheets("name,side,armor\nA,x,Heavy Armour")[0]["armor"] == "heavy"


def test_the_problems_of_one_state_come_at_once():
    state = "{stamina: 9, wounds: {head: 99}, weapon: axe, integrity: {shield: 1}}"
    found = problems(f"{HEAD}- {{name: A, side: x, state: {state}}}")
    assert [problem.path[3] for problem in found] == ["stamina", "wounds", "weapon", "integrity"]
