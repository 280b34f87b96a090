import io
import zipfile

import openpyxl
import pytest
from support import CASES, with_picture

import buckler
from buckler.files.reading import read_file

pytestmark = pytest.mark.filterwarnings("ignore::buckler.errors.ReadingWarning")

HEADER = ["name", "side", "melee"]


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    return book


def edited(file, part, old, new):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(CASES / "rosters" / file) as source,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            assert name != part or old in data
            target.writestr(name, data.replace(old, new, 1) if name == part else data)
    return stream.getvalue()


@pytest.mark.parametrize("file", ["roster.xlsx", "roster.ods"])
def test_as_libreoffice_saves_it(run, file):
    path = CASES / "rosters" / file
    expected = run("import", CASES / "roster.csv", "--system", "24-system", "--json").json
    assert run("import", path, "--system", "24-system", "--json").json == expected
    assert read_file(path.read_bytes(), file.upper()).written() == expected


def test_tabs_and_kinds_of_cell():
    book = workbook(
        About=[["Notes"], ["For Friday"]],
        Party=[[], [None, *HEADER, "shield"], [None, 7, "us", 0.1 * 3 * 10, True], [None, "B"]],
        Foes=[HEADER, ["C", "them", "2d10+4"]],
        Old=[HEADER, ["D", "them", 1]],
    )
    book["Party"].merge_cells("C3:C4")
    book["Old"].sheet_state = "hidden"
    remarks = []
    assert buckler.read_roster(saved(book), say=remarks.append).written()["combatants"] == [
        {"name": "7", "side": "us", "melee": 3, "shield": True},
        {"name": "B", "side": "us"},
        {"name": "C", "side": "them", "melee": "2d10+4"},
    ]
    assert all(tab in " ".join(remarks) for tab in ("'About'", "'Foes'", "'Old'"))


@pytest.mark.parametrize(("cell", "message"), [(9, "melee: '9' is past"), ("#N/A", "formula's")])
def test_a_fault_names_its_tab_and_row(cell, message):
    book = workbook(Foes=[HEADER, [], ["A", "x", cell]])
    with pytest.raises(buckler.BadInput, match=f"^f.xlsx, tab 'Foes', line 3, .*{message}"):
        buckler.read_roster(saved(book), name="f.xlsx")


@pytest.mark.parametrize("file", ["layout.xlsx", "layout.ods", "layout.xls"])
def test_merged_cells_formulas_and_hidden_rows_as_libreoffice_saves_them(run, file):
    path = CASES / "rosters" / file
    ran, foe = (
        run("import", path, "--json"),
        {"side": "foes", "hidden": True, "melee": 2, "ranged": 2},
    )
    mara, orc, troll, *spare = ran.json["combatants"]
    assert mara == {
        "name": "Mara",
        "side": "party",
        "notes": "Holds the door",
        "melee": 3,
        "ranged": 1,
    }
    assert (orc, troll) == (foe | {"name": "Orc"}, foe | {"name": "Troll", "count": 2})
    assert not spare and "is hidden, and was left out: 'Spare" in ran.err
    joined = run("check", "cover", "--with", path, "--json")
    assert "Troll 2" in [who["name"] for who in joined.json["combatants"]]
    assert "taken for totals" in joined.err


@pytest.mark.parametrize(
    ("file", "part", "old", "new"),
    [
        ("layout.xlsx", "xl/worksheets/sheet1.xml", b"1+2</f><v>3</v>", b"1+2</f><v/>"),
        (
            "layout.ods",
            "content.xml",
            b' office:value-type="float" office:value="3" calcext:value-type="float">'
            b"<text:p>3</text:p>",
            b">",
        ),
    ],
)
def test_a_formula_with_no_saved_value_is_no_default(file, part, old, new):
    with pytest.raises(
        buckler.BadInput, match=r"^tab 'Fight', line 3, column 4: This formula has no"
    ):
        buckler.read_roster(edited(file, part, old, new), say=print)


def test_a_heading_merged_across_is_no_combatant():
    book = workbook(Foes=[HEADER, ["A", "x", 1], ["Second wave"], ["B", "x", "=1+1"]])
    book["Foes"].merge_cells("A3:C3")
    book["Foes"].row_dimensions[4].hidden = True
    assert [who.name for who in buckler.read_roster(saved(book), say=print).combatants] == ["A"]


def test_a_workbook_with_a_picture(run, tmp_path):
    path = tmp_path / "portraits.xlsx"
    path.write_bytes(with_picture("roster.xlsx"))
    assert run("import", path).out == run("import", CASES / "roster.csv").out != ""


def test_a_pictures_caption_is_no_part_of_its_cell():
    picture = b"<draw:frame><draw:image><text:p/></draw:image><svg:desc>Portrait</svg:desc>"
    cell = b"<text:p>party</text:p>"
    data = edited("layout.ods", "content.xml", cell, picture + b"</draw:frame>" + cell)
    assert buckler.read_roster(data, say=print).sides == ("party", "foes")


def test_a_damaged_workbook():
    with pytest.raises(buckler.BadInput, match="can't be read as a workbook"):
        buckler.read_roster((CASES / "rosters" / "roster.xlsx").read_bytes()[:2000])


def test_a_small_file_that_stands_for_a_huge_sheet():
    book = workbook(Foes=[HEADER, ["A", "x", 1]])
    book["Foes"]["CA1000000"] = 1
    row = b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
    row += b'table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    repeated = edited(
        "roster.ods", "content.xml", b"</table:table>", row + b"</table:table-row></table:table>"
    )
    wordy = edited("roster.xlsx", "xl/sharedStrings.xml", b"Holds", b"a" * 5_000_000)
    for data in (saved(book), repeated, wordy):
        with pytest.raises(buckler.BadInput, match="unpacks to more than the limits"):
            buckler.read_roster(data)
