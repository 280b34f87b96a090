"""No command harms a file."""

import os
import shutil
from pathlib import Path

import pytest
from support import CASES

import buckler

SWEEP = "sweep in.yaml --vary rules.base_dc=12,13 --odds Raider Mara"
COMMANDS = {
    "import in.csv --system 24-system -o": "in.csv",
    "export in.yaml -o": "in.yaml",
    "report in.yaml -o": "in.yaml",
    f"{SWEEP} --csv": "in.yaml",
    f"{SWEEP} --plot": "in.yaml",
}
OUT = Path("out.svg")  # an ending that every command takes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(CASES / "roster.csv", "in.csv")
    Path("in.yaml").write_text(buckler.example("ambush"), "utf-8")


def refused(run, command, *more):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = run(*command.split(), *more)
    assert ran.status == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return ran.err


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_input_is_never_replaced(run, command, link):
    link(COMMANDS[command], OUT)
    refused(run, command, f"./{COMMANDS[command]}")
    refused(run, command, OUT)
    assert "the input is read from there" in refused(run, command, OUT, "--force")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "content",
    [
        buckler.example("duel").encode(),
        b'{"system": "echelon", "combatants": [',
        "Friday\rSide;Name\rx;A".encode("utf-16"),
        buckler.write_roster(buckler.load("duel")),
        (CASES / "rosters" / "roster.ods").read_bytes(),
        b"creature,side,count\nwolf,pack,3\n",
        '"body.core","name","side"\r\n3,"A","x"\r\n'.encode("utf-8-sig"),
        '"No.","Name","Side","success"\r\n1,"A","x",3\r\n'.encode("utf-8-sig"),
        b"<!doctype html><title>My campaign</title>",
        b'<?xml version="1.0"?><svg><title>A map</title></svg>',
        b"\x89PNG\r\n a portrait",
        b"Session notes",
    ],
    ids=range(12),
)
def test_any_other_kind_of_file_is_kept(run, command, content):
    OUT.write_bytes(content)
    assert "add --force" in refused(run, command, OUT)


@pytest.mark.parametrize("command", [one for one in COMMANDS if "report" not in one])
def test_force_replaces_one(run, command):
    OUT.write_text(buckler.example("duel"), "utf-8")
    assert run(*command.split(), OUT, "--force").status == 0
    assert OUT.read_text("utf-8") != buckler.example("duel")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_file_is_kept(run, command):
    OUT.write_text("mine")
    OUT.chmod(0o444)
    refused(run, command, OUT)
    assert "read-only" in refused(run, command, OUT, "--force")
    with pytest.raises(buckler.BadInput, match="read-only"):
        buckler.save(buckler.load("duel"), OUT)


@pytest.mark.parametrize("plot", ["out.svg", "out.png"])
def test_a_sweep_replaces_its_own_results_and_no_other_command_does(run, plot):
    for _ in range(2):
        assert run(*SWEEP.split(), "--csv", "out.csv", "--plot", plot).status == 0
    assert "isn't a sweep's CSV" in refused(run, SWEEP, "--csv", plot)
    assert "isn't a balance report" in refused(run, "report in.yaml -o out.csv")


@pytest.mark.parametrize(
    "question", ["--odds Raider Mara --maneuver shove", "--stand Mara --rounds 1"]
)
def test_a_sweep_replaces_the_csv_of_another_question(run, question):
    first = SWEEP.replace("--odds Raider Mara", question)
    for command in (first, SWEEP):
        assert run(*command.split(), "--csv", "out.csv").status == 0


@pytest.mark.parametrize("command", ["import in.csv --system 24-system", "export in.yaml"])
def test_a_dash_prints(run, command):
    assert run(*command.split(), "-o", "-").out == run(*command.split()).out != ""
    assert not Path("-").exists()


def test_an_export_is_never_named_as_a_workbook(run):
    assert "end its name in .csv" in refused(run, "export in.yaml -o out.xlsx")
