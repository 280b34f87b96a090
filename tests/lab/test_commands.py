"""`buckler sweep` and `buckler report`, as they are typed."""

import csv
import io
import json
import os
import signal
from xml.etree import ElementTree

import pytest

import buckler
from buckler.jobs.pool import worker_count
from lab.cast import HOSTILE, echelon, start

ODDS = ("sweep", "ambush", "--vary", "Mara.athletics=0..6", "--odds", "Raider", "Mara")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_json_rows_have_the_paths_beside_the_commands_own_keys(run):
    options = ("--style", "full", "--rule", "base_dc=14", "--json")
    code, out, _ = run(*ODDS, "--vary", "rules.dodge_cost=1,2", *options)
    rows = json.loads(out)["rows"]
    _, alone, _ = run("odds", "ambush", "Raider", "Mara", "--rule", "dodge_cost=2", *options)
    assert (code, len(rows)) == (0, 14)
    assert rows[7] == {"Mara.athletics": 3, "rules.dodge_cost": 2} | json.loads(alone)


def test_the_table_shows_the_measure_asked_for(run):
    _, out, _ = run(*ODDS, "--show", "Stamina.Dodge")
    cost = buckler.odds(buckler.load("ambush"), "Raider", "Mara")["dodge"].costs["stamina"]
    assert "expected stamina" in out and "Exact" in out
    assert ["3", f"{float(cost):.2f}", "shield"] in [line.split() for line in out.splitlines()]


def test_csv_has_numbers_and_intervals_and_no_formulas(run, folder):
    buckler.save(echelon({"name": "=cmd()", "side": "@us"}), "fight.yaml")
    vary = ("--vary", "=cmd().initiative=-1,1", "--vary", "Foe.notes=+A1")
    asked = (
        "sweep",
        "fight.yaml",
        *vary,
        "--simulate",
        "--fights",
        200,
        "--seed",
        3,
        "--workers",
        1,
    )
    _, out, _ = run(*asked, "--csv", "out.csv", "--json")
    text = (folder / "out.csv").read_text("utf-8-sig")
    first, _ = csv.DictReader(io.StringIO(text))
    rate = json.loads(out)["rows"][0]["rates"]["@us"]
    assert (first["'=cmd().initiative"], first["Foe.notes"]) == ("-1", "'+A1")
    assert [float(first[f"win{end}.@us"]) for end in ("", "_low", "_high")] == list(rate.values())
    assert run(*asked, "--csv", "-")[1].split() == ("\ufeff" + text).split()


def test_the_table_has_the_toll_a_maneuver_and_what_lasts_longest(run):
    def header(*args):
        return run("sweep", *args, "--workers", 1).out.splitlines()[-2].split()[1:]

    shove = header(*ODDS[1:3], "Mara.athletics=1", *ODDS[4:], "--maneuver", "shove")
    assert shove == ["success", "prone", "dc"]
    duel = ("duel", "--vary", "foes.hp=1")
    assert header(*duel, "--simulate", "--fights", 9)[-4:] == ["party", "down", "foes", "down"]
    assert header(*duel, "--stand", "Troll")[:2] == ["longest", "greedy"]


def _words(path):
    return " ".join(text for text in ElementTree.parse(path).getroot().itertext() if text.strip())


def test_one_axis_is_lines_and_two_are_a_heat_map(run, folder):
    run(*ODDS, "--plot", "lines.SVG")
    lines = _words("lines.SVG")
    assert all(word in lines for word in ("Mara.athletics", "chance to be hit", "dodge", "Exact"))
    run(*ODDS, "--vary", "Raider.melee=2,4", "--show", "hit.dodge", "--plot", "heat.svg")
    assert all(word in _words("heat.svg") for word in ("Raider.melee", "45.0%", "(dodge)"))
    run(*ODDS, "--vary", "Mara.shield=true,false", "--plot", "heat.png")
    assert (folder / "heat.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_names_stay_text_in_a_chart(run):
    buckler.save(echelon({"name": HOSTILE, "side": "_$剣^$"}), "fight.yaml")
    for image in ("chart.png", "chart.svg"):
        asked = ("--vary", f"{HOSTILE}.tier=1..3", "--solve", "--workers", 1, "--plot", image)
        assert run("sweep", "fight.yaml", *asked)[0] == 0
    assert f"{HOSTILE}.tier" in _words("chart.svg") and "_$剣^$" in _words("chart.svg")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (ODDS[:4], "exactly one question"),
        ((*ODDS, "--rounds", 3), "'rounds'"),
        ((*ODDS, "--show", "wonds"), "Did you mean 'wounds'"),
        ((*ODDS, "--show", "hit.fly"), "Unknown defense"),
        ((*ODDS, "--plot", "chart.gif"), ".png or .svg"),
        ((*ODDS, "--plot", "no/chart.png"), "folder doesn't exist"),
        ((*ODDS, "--plot", "a.png", "--csv", "a.png"), "another output"),
        ((*ODDS, "--csv", "-", "--json"), "can't both"),
        (
            (*ODDS, "--vary", "Mara.melee=1,2", "--vary", "Raider.melee=1,2", "--plot", "a.png"),
            "has 3",
        ),
        ((*ODDS, "--vary", "Mara.stamina=0..999999999999"), "limit of 10,000 cells"),
        (
            (*ODDS, "--vary", "Mara.weapons=[sword", "--csv", "kept.csv", "--force"),
            "not valid YAML",
        ),
        ((*ODDS, "--workers", 0), "too low"),
        ((*ODDS[:4], "--simulate", "--threads", 0, "--workers", 2), "too low"),
        (("report", "kept.csv", "-o", "kept.csv"), "is read from there"),
        (("fit", "duel", "--vary", "Troll.hp=1,2", "--side", "party"), "exactly one chance"),
        (("fit", "duel", "--vary", "Troll.hp=1,2", "--side", "prty", "--win", 1), "'party'"),
        (("fit", "duel", "--vary", "Troll.hp=1,2", "--side", "party", "--win", 80), "80%"),
        (("fit", "duel", "--vary", "Troll.hp=0,1", "--side", "party", "--win", 1), "hp=0"),
        (("fit", "duel", "--vary", "Troll.hp=1..101", "--side", "party", "--win", 1), "100 values"),
        (("upgrades", "duel", "Trol"), "Did you mean 'Troll'"),
        (("tune", "duel", "Troll", "--changes", 6), "past the limit"),
        (("report", "duel", "-o", "."), "is a folder"),
        (("report", "duel", "--against", "tie=both"), "Did you mean 'ties'"),
        (("report", "duel", "--against", "ties"), "NAME=VALUE"),
        (
            ("report", "duel", "--defender", "Trol", "-o", "kept.csv", "--force"),
            "Did you mean 'Troll'",
        ),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(run, folder, args, message):
    (folder / "kept.csv").write_text(buckler.example("duel"))
    code, out, errors = run(*args)
    assert (code, out) == (2, "") and message in errors
    assert [file.read_text() for file in folder.iterdir()] == [buckler.example("duel")]


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        (("--simulate", "--show", "win.prty"), "party"),
        (("--stand", "Mara", "--show", "survive.pary"), "parry"),
    ],
)
def test_a_mistyped_series_is_refused_before_the_work(run, monkeypatch, asked, meant):
    monkeypatch.delattr("buckler.lab.sweep._answer")
    code, _, errors = run(*ODDS[:4], *asked)
    assert code == 2 and f"Did you mean '{meant}'" in errors


def test_a_series_that_only_a_later_cell_has_can_be_shown(run):
    vary = ("--vary", "Knight.weapons=sword,axe")
    code, out, _ = run(
        "sweep", "duel", *vary, "--odds", "Troll", "Knight", "--show", "hit.active:axe"
    )
    assert code == 0 and "active axe" in out


@pytest.mark.slow
def test_a_report_is_the_same_on_any_number_of_workers(run, folder):
    buckler.save(echelon({"tier": 1}, {"tier": 1}), "pit.yaml")
    asked = ("report", "pit.yaml", "--rule", "hp_per_tier=3", "--against", "Ties=Attacker")
    out, errors = start(*asked, "-o", "two.html", "--workers", 2, "--json").communicate()
    _, told, _ = run(*asked, "-o", "one.html", "--workers", 1)
    assert "Traceback" not in errors
    assert (folder / "one.html").read_bytes() == (folder / "two.html").read_bytes()
    found = json.loads(out)
    assert all(finding["text"] in " ".join(told.split()) for finding in found["findings"])
    assert len(found["findings"]) == 6
    for side, ties in ((found, "both"), (found["against"], "attacker")):
        encounter = buckler.load("pit.yaml", {"hp_per_tier": 3, "ties": ties})
        wins = side["outcome"]["simulated"]["wins"]
        assert wins == buckler.simulate(encounter, side["outcome"]["simulated"]["fights"], 1).wins


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_workers_end_with_the_command(folder, stop, code):
    # The first cell is quick, and the others would take many minutes.
    vary = (
        "--vary",
        "rules.max_rounds=1,999,1000",
        "--rule",
        "ties=neither",
        "--rule",
        "success_on=20",
    )
    sweep = start(
        *("sweep", "duel", *vary, "--simulate", "--fights", 5_000_000, "--workers", 2),
        *("--csv", "out.csv"),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & ignores it
    )
    try:
        assert sweep.stderr.readline().startswith("Sweeping")
        # A terminal sends Ctrl-C to the whole group; a kill reaches only the command itself.
        (os.killpg if stop == "SIGINT" else os.kill)(sweep.pid, getattr(signal, stop))
        # The workers hold the same pipes, so these close only when all have ended.
        _, errors = sweep.communicate(timeout=60)
    except BaseException:
        os.killpg(sweep.pid, signal.SIGKILL)
        raise
    assert sweep.returncode == code and "Traceback" not in errors
    assert not list(folder.iterdir())


def test_windows_gets_no_more_workers_than_its_pools_take(monkeypatch):
    assert worker_count(100, 100) == 100
    monkeypatch.setattr("sys.platform", "win32")
    assert worker_count(100, 100) == 61
