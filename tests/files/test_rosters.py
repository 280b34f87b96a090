import csv
import io
from contextlib import suppress
from random import Random

import jsonschema
import pytest
from support import CASES, cases, twentyfour

import buckler
from buckler.files.schema import schema

pytestmark = pytest.mark.filterwarnings("ignore::buckler.errors.ReadingWarning")

ROSTER = (CASES / "roster.csv").read_text("utf-8").replace("Mara", "Zoë")
ROWS = list(csv.reader(io.StringIO(ROSTER)))


def read(data, system="24-system"):
    return buckler.read_roster(data, system, name="roster.csv").written()


def saved(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def test_the_roster():
    zoe, ives, raider = read(ROSTER)["combatants"]
    assert (zoe["name"], zoe["shield"], zoe["notes"]) == ("Zoë", True, "Holds the door")
    assert ives["weapons"] == ["bow", "dagger"]
    assert (raider["count"], raider["melee"]) == (2, "2d10+4")


@pytest.mark.parametrize(
    "data",
    [
        saved(delimiter=";"),
        saved(delimiter="\t").encode("utf-16"),
        saved(delimiter=";").encode("cp1252"),
        saved(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        saved(lineterminator="\r"),
        "sep=;\r\n" + saved(delimiter=";"),
        saved([["Name, side and so on"], [], *ROWS], delimiter=";"),
        saved([["Notes"], ["Friday's fight", "", ""], *ROWS]),
        saved([["", *row, "", ""] for row in [ROWS[0], [], ROWS[1], [""] * 11, *ROWS[2:], []]]),
        saved([[title.upper() for title in ROWS[0]], *ROWS[1:]]).replace("ARMOR", "Armour"),
        saved([row[::-1] for row in ROWS]),
        ROSTER.replace("yes", "TRUE").replace(",no,", ",FALSE,"),
        ROSTER.replace(",3,", ",3.0,").replace(",0,", ",,"),
        saved(delimiter=";").replace(";3;", ";3,00;"),
        ROSTER.replace(",", ", "),
    ],
    ids=range(15),
)
def test_as_spreadsheets_save_it(data):
    assert read(data) == read(ROSTER)


def test_nested_fields():
    text = (
        "name,side,Body.Core,weapons.1,weapons.2.name,weapons.2.hands,state.integrity.bite,rules.base_dc\n"
        "Wolf,pack,3,dagger,bite,0,1,12\n"
    )
    found = read(text)
    assert found["rules"] == {"base_dc": 12}
    assert found["combatants"][0]["body"] == {"core": 3}
    assert found["combatants"][0]["weapons"] == ["dagger", {"name": "bite", "hands": 0}]
    assert found["combatants"][0]["state"] == {"integrity": {"bite": 1}}


def test_echelon_cells():
    text = "name,side,tier,armor,weapons\n"
    text += 'A,x,Expert,"3d10, {d12, d12}","sword, {name: bow, range: ranged}"'
    sheet = read(text, "echelon")["combatants"][0]
    assert sheet["armor"] == ["3d10", "2d12"]
    assert sheet["weapons"] == [{"name": "sword"}, {"name": "bow", "range": "ranged"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: It is empty"),
        (",,\n,,\n", "It is empty"),
        ("a,b\n1,2", "No row is a header"),
        ("name,side\n", "no combatants"),
        ("name,melee\nA,1", "line 1: The column 'side' is required"),
        (
            "Title\nname,side,atletics\nA,x,",
            "line 2, column 3: Unknown column: 'atletics'. Did you mean 'athletics'?",
        ),
        ("name,side,body.tail\nA,x,", "column 3: Unknown column: 'tail'"),
        ("name,side,melee.rank\nA,x,", "no part called 'rank'"),
        ("name,side,Name\nA,x,B", "'Name' is given twice"),
        (
            ROSTER.replace("light", "lite"),
            "line 3, armor: Unknown armor: 'lite'. Did you mean 'light'?",
        ),
        (ROSTER.replace('"bow, dagger"', "bow,dagger"), "line 3, column 12"),
        (ROSTER.replace('dagger"', "dagger"), "line 3: This is not valid CSV"),
        ('name,side,notes\nA,x,"two\nlines"\nB,,', "line 4, side: This field is required"),
        ("name,side,armor,armor.converts\nA,x,light,2", "line 2, armor: This is given in two ways"),
        ("name,side,rules.base_dc\nA,x,12\nB,y,14", "line 3, rules.base_dc"),
        ("name,side\n" + "A,x\n" * 400, "300 combatants"),
    ],
    ids=range(16),
)
def test_a_fault_is_located(text, message):
    with pytest.raises(buckler.BadInput) as refused:
        read(text)
    assert str(refused.value).startswith("roster.csv, line") and message in str(refused.value)


def test_every_export_imports_without_loss():
    varied = [buckler.build(case["encounter"]) for case in cases("odds")[::3] + cases("solve")]
    awkward = [{"name": name} for name in ("a, b", "x: y", "[z]", "none", "1.5 m pole", "{q}")]
    odd = twentyfour(
        {"name": "'=1", "notes": 'two\n"lines"; here', "weapons": awkward, "shield": 1},
        {"weapons": awkward, "state": {"stamina": -2, "integrity": {"1.5 m pole": 1}}},
        {"tactics": {"defense": []}},
        repeatable=[],
    )
    for encounter in [*map(buckler.load, buckler.examples()), *varied, odd]:
        assert read(buckler.write_roster(encounter), encounter.game.name) == encounter.written()


@pytest.mark.parametrize("name", ["=HYPERLINK(1)", "+1", "-Ann", "@home"])
def test_a_name_is_never_a_formula(name):
    exported = buckler.write_roster(twentyfour({"name": name, "initiative": -2}))
    assert list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))[1][:3] == [
        f"'{name}",
        "red",
        "-2",
    ]
    assert read(exported)["combatants"][0]["name"] == name


def test_a_mangled_roster_gives_an_encounter_or_our_error():
    random = Random(1)
    originals = [ROSTER.encode(), buckler.write_roster(buckler.load("ambush"))]
    scraps = [b",", b";", b'"', b"\n", b".", b"1", b"{", b"[", b":", b"\x00", b"\xff", b"\x81", b""]
    loaded = 0
    for _ in range(600):
        data = random.choice(originals)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(data))
            data = data[:at] + random.choice(scraps) + data[at + random.choice([0, 1, 5]) :]
        with suppress(buckler.BadInput):
            loaded += bool(read(data))
    assert 0 < loaded < 600


def test_the_commands(run, tmp_path):
    roster, fight = tmp_path / "roster.csv", tmp_path / "fight.yaml"
    assert run("export", "dragon", "-o", roster).status == 0
    fight.write_text(run("import", roster, "--system", "Echelon").out, "utf-8")
    assert run("check", fight, "--json").json == run("check", "dragon", "--json").json
    before = fight.read_bytes()
    assert run("import", roster, "--system", "24-system", "-o", fight).status == 2
    assert fight.read_bytes() == before


def test_a_fight_under_way_is_kept_by_a_roster_and_fits_the_schema():
    names = ["-", "Smith, J.", "a.b", "Di"]
    sheets = [{"name": name, "side": name, "fled": name == "Di"} for name in names]
    turn = {"who": "-", "round": 2, "acted": ["a.b"], "delayed": {"Smith, J.": 1}}
    file = {"system": "24-system", "tactics": {"attack": "wild"}, "combatants": sheets}
    file["turn"] = turn | {"listed": names[::-1]}
    jsonschema.validate(file, schema())
    again = buckler.read_roster(buckler.write_roster(buckler.build(file))).written()
    assert (again["turn"], again["combatants"][3]["fled"]) == (file["turn"], True)
