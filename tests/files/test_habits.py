"""Files as people keep them: read right, or refused with the cause."""

import pytest
from ruamel.yaml import YAML
from support import CASES, echelon, twentyfour

import buckler
from buckler.core.fields import joined, split

pytestmark = pytest.mark.filterwarnings("ignore::buckler.errors.ReadingWarning")


def kept(name):
    return (CASES / "rosters" / name).read_bytes()


def sheets(data, system="24-system"):
    return buckler.read_roster(data, system).written()["combatants"]


def told(data, system="24-system"):
    remarks = []
    buckler.read_roster(data, system, say=remarks.append)
    return "\n".join(remarks)


def refusal(data, system="24-system"):
    with pytest.raises(buckler.BadInput) as refused:
        buckler.read_roster(data, system)
    return str(refused.value)


def names(data):
    return [sheet["name"] for sheet in sheets(data)]


def test_each_block_is_read_under_its_own_header():
    assert names(kept("two-blocks.csv")) == ["Mara", "Ives", "Wolf", "Bandit"]
    assert sheets(kept("two-blocks.csv"))[3]["count"] == 3
    assert "Line 5 is another header" in told(kept("two-blocks.csv"))
    assert names("Name,Side\nA,x\nName,Side\nB,y") == ["A", "B"]
    titled = "Party\nname,side\nA,x\n\nFoes\n,side,name\n,y,B"
    assert names(titled) == ["A", "B"]
    assert "Line 5 was taken for a title, and left out: 'Foes'" in told(titled)


@pytest.mark.parametrize("totals", ["Total,,3", ",,3", ",Sum:,3", "Grand total,,3"])
def test_totals_are_left_out_and_told_of(totals):
    text = f"name,side,count\nA,x,1\nTotal,y,2\n{totals}"
    assert names(text) == ["A", "Total"]
    assert "Line 4 was taken for totals" in told(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann,x\nname,side\nBo,x", "line 1: This combatant is above the header"),
        ("name,side\nA,x\nname,melee\nB,2", "line 3: The column 'side' is required"),
        ("name,side,melee\nA,x,1\nBob,,3", "If the row 'Bob, 3' is no combatant, delete it"),
        (kept("habits.csv"), "line 2, shield: 1 can mean yes, or an integrity of 1. Write 'yes'"),
        ("name,side,object\nA,x,1\nB,y,", "line 2, object: 1 can mean yes"),
        ("name,side\n#REF!,x", "'#REF!' is a formula's error"),
        ("name,side,tier\nA,x,1", "'tier' is a column of Echelon"),
    ],
)
def test_a_roster_in_doubt_is_refused(text, message):
    assert message in refusal(text)


def test_a_shield_of_one():
    for column in (["integrity 1", "no"], ["1", "3"]):
        shield = sheets("name,side,shield\nA,x,{}\nB,y,{}".format(*column))[0]["shield"]
        assert shield == 1 and shield is not True
    first_release = '"name","side","shield"\r\n"A","x",1\r\n"B","y",""\r\n'.encode("utf-8-sig")
    assert sheets(first_release)[0]["shield"] is not True
    assert b'"integrity 1"' in buckler.write_roster(twentyfour({"shield": 1}, {"shield": True}))


@pytest.mark.parametrize("mark", "\u200b\u200e\u200f\u2060\ufeff\xad\u202b\u202c\u2067\u2069")
def test_unseen_marks_change_nothing(mark):
    text = "name,side{0},melee,shield\n{0}דוד{0},party,{0}2,yes{0}\nB,party{0},2d10{0},{0}\n{0}"
    assert sheets(text.format(mark)) == sheets(text.format(""))
    assert twentyfour({"side": "a"}, {"side": f"a{mark}"}).sides == ("a",)


@pytest.mark.parametrize("between", ["; ", "/", " & ", " + ", " and ", " | ", "\n"])
def test_one_weapon_or_two(between):
    message = refusal(f'name,side,tier,weapons\nA,x,1,"bow{between}sword"', "echelon")
    assert "Write 'bow, sword' for several, or '{name: bow" in message


@pytest.mark.parametrize(
    ("cell", "weapons"),
    [("-", []), ("—", []), ("N/A", []), ("axe +1", ["axe +1"]), ("{name: a; b}", ["a; b"])],
)
def test_a_cell_of_weapons(cell, weapons):
    (sheet,) = sheets(f"name,side,tier,hp,weapons\nA,x,1,-,{cell}", "echelon")
    assert [weapon["name"] for weapon in sheet.get("weapons", ())] == weapons


@pytest.mark.parametrize("pair", ["WAHR FALSCH", "VRAI FAUX", "ИСТИНА ЛОЖЬ", "DOĞRU YANLIŞ", "x -"])
def test_switches_in_other_languages(pair):
    read = sheets("name;side;shield\nA;x;{}\nB;y;{}".format(*pair.split()))
    assert [sheet.get("shield") for sheet in read] == [True, None]


@pytest.mark.parametrize(
    ("file", "name", "encoding"),
    [("mac.csv", "Renée", "MacRoman"), ("cyrillic.csv", "Иван", "Windows-1251")],
)
def test_an_old_encoding_is_read_and_told_of(run, file, name, encoding):
    ran = run("import", CASES / "rosters" / file, "--system", "24-system", "--json")
    assert ran.json["combatants"][0]["name"] == name
    assert f"was read as {encoding}, which gives '{name}'" in ran.err


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Éowyn", "cp1252"), ("Mara’s", "cp1252"), ("Nazgûl", "cp1252")],
)
def test_windows_text_is_not_taken_for_another_kind(run, tmp_path, name, encoding):
    (tmp_path / "f.yaml").write_text(
        f"system: 24-system\ncombatants:\n- name: {name}\n  side: a", encoding
    )
    ran = run("export", tmp_path / "f.yaml")
    assert f'"{name}"' in ran.out and "f.yaml: It isn't Unicode" in ran.err


def test_a_clean_roster_gets_no_remark():
    assert told("name,side\nZoë,x".encode()) == told("name,side\nZoë,x".encode("utf-16")) == ""


def test_a_column_of_ones_own_goes_into_the_notes():
    text = "name,Remarks,side,notes,Size,notes.Mele\nA,limps,x,brave,big,3\nB,,y,,,"
    assert [sheet.get("notes") for sheet in sheets(text)] == [
        "brave\nRemarks: limps\nSize: big\nMele: 3",
        None,
    ]
    assert "The column 'Remarks' is no field of a sheet, so it was kept in the notes" in told(text)


@pytest.mark.parametrize(
    ("title", "meant"),
    [
        ("sheild", "shield"),
        ("Mele", "melee"),
        ("Intiative", "initiative"),
        ("Stamina (left)", "stamina"),
        ("tactic.attack", "tactics"),
    ],
)
def test_a_near_miss_is_no_column_of_ones_own(title, meant):
    assert f"Did you mean '{meant}'?" in refusal(f"name,side,{title}\nA,x,1")


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("name,side,Tier\nA,x,1", "echelon"),
        ("name,side,melee,notes\nA,x,1,tier", "24-system"),
        ("tier\nname,side\nA,x", "24-system"),
    ],
)
def test_the_header_shows_the_game(text, game):
    assert buckler.read_roster(text).game.name == game


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,side,hp\nA,x,1", "The column 'tier' is required"),
        ("name,side,weapons\nA,x,wand", "a roster for Echelon has a tier column"),
        ("name,side,tier,melee\nA,x,1,1", "The columns are of two games"),
    ],
)
def test_a_header_that_leaves_the_game_in_doubt(text, message):
    assert message in refusal(text, None)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("{name: A, side: x, shield, melee: 2}", "line 3, combatants[1].shield: 'shield' has no"),
        ("{name: A, side: x, weapons: sword, shield}", "put that whole value in quotes"),
        ("{name: A, side: x, weapons: [bow; sword]}", "one weapon or several"),
        ("name: A #3 of 4\n  side: x", "line 3, combatants[1].name: To YAML, # starts a comment"),
        ("{name: Guard #3, side: x}\n- {name: B, side: y}", "A # starts a comment, so put any"),
    ],
)
def test_a_slip_in_yaml(sheet, message):
    with pytest.raises(buckler.BadInput) as refused:
        buckler.loads(f"system: 24-system\ncombatants:\n- {sheet}\n")
    assert message in str(refused.value)


def test_comments_and_null_are_nothing():
    text = "system: 24-system\ncombatants:\n- name: A  # 2 of them\n  side: x #foes\n"
    text += "  melee: 2 #3\n  notes: NULL\n  shield: Null"
    assert buckler.loads(text).written()["combatants"] == [{"name": "A", "side": "x", "melee": 2}]


@pytest.mark.parametrize(
    "name", ["???", "? x", "<<", "No", "on", "y", "12:30", "NULL", "1_000", "=", "a #1", "a, b"]
)
def test_our_yaml_reads_back_here_and_elsewhere(name):
    sheet = {"name": name, "weapons": [{"name": name}], "state": {"integrity": {name: 1}}}
    encounter = twentyfour(sheet | {"notes": name, "tactics": {"weapon": name}})
    text = buckler.dumps(encounter)
    assert buckler.loads(text).written() == encounter.written()
    for version in ("1.1", "1.2"):
        assert YAML(typ="safe").load(f"%YAML {version}\n---\n{text}") == encounter.written()


@pytest.mark.parametrize("text", ['"active:axe, old", passive', 'active: "axe, old",passive'])
def test_a_priority_list_can_name_a_weapon_with_a_comma(text):
    encounter = echelon({"weapons": ["axe, old"], "tactics": {"defense": text}})
    assert encounter.combatants[0].fighter.priority == ("active:axe, old", "passive")


def test_a_long_run_of_spaces_in_a_list():
    assert split("a," + " " * 500_000 + "b") == ["a", "b"]


def test_joined_text_splits_back():
    entries = ['6" nail', "a, b", '"Sting"', "{", "}", 'parry:"x", y']
    assert split(joined(entries)) == entries
