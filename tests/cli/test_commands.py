import json

import pytest
from support import ROOT, twentyfour

import buckler

COMMANDS = [
    ("odds", "FILE", "[b]K'tar", "B"),
    ("fight", "FILE", "--seed", 1),
    ("check", "FILE"),
    ("stand", "FILE", "[b]K'tar", "--rounds", 2),
    ("solve", "FILE"),
    ("simulate", "FILE", "--fights", 500, "--seed", 1),
]


@pytest.fixture
def file(tmp_path):
    beast = {"body": {"core": 2, "head": 0, "arms": 0, "legs": 0}, "stamina": 1}
    beast["weapons"] = [{"name": "bite", "hands": 0}]
    path = tmp_path / "fight.yaml"
    buckler.save(twentyfour(beast | {"name": "[b]K'tar", "side": "[b]K'tar :smile:"}, beast), path)
    return path


def on(file, command):
    return [file if word == "FILE" else word for word in command]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_each_command_prints_text_as_text_and_json_and_takes_rules(run, file, command):
    args = on(file, command)
    assert "[b]K'tar" in run(*args).out
    assert run(*args, "--json").json != run(*args, "--json", "--rule", "Base-DC=5").json


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_narrow_terminal_loses_nothing(run, file, command, monkeypatch):
    def figures(text):
        return sorted(word.strip(",") for word in text.split() if "%" in word and "." in word)

    wide = run(*on(file, command)).out
    monkeypatch.setenv("COLUMNS", "30")
    narrow = run(*on(file, command)).out
    assert figures(narrow) == figures(wide)
    assert all(len(line) <= 30 for line in narrow.splitlines() if "buckler fight" not in line)


def test_odds_json(run):
    found = run("odds", "ambush", "raider", "MARA", "--json").json
    parry = found["options"][1]
    assert (parry["defense"], parry["dc"], parry["hit"]) == ("parry", 15, "11/20")
    assert found["unavailable"] == [
        {"defense": "object", "reason": "there is nothing to block with"}
    ]
    assert (found["weapon"], found["greedy"]) == ("greataxe", "shield")
    assert (
        run("odds", "duel", "Troll", "Knight", "--json").json["options"][0]["pool"]
        == "2d12+1d10+2d6"
    )


def test_options_in_any_spelling(run):
    odds = ("odds", "ambush", "Raider", "Mara", "--json")
    clean = run(*odds, "--called", "main_arm", "--style", "wild", "--leverage", 2).json
    assert run(*odds, "--called", "Main Arm", "--Style", "WILD", "--leverage", "2.0").json == clean
    stand = ("stand", "bridge", "Knight", "--json", "--tactic")
    assert (
        run(*stand, "Active: Sword, PASSIVE").json["survive"]
        == run(*stand, "active").json["survive"]
    )
    assert run(*stand, "always passive").json["survive"] == run(*stand, "passive").json["survive"]
    simulate = ("simulate", "duel", "--seed", 1, "--json")
    assert run(*simulate, "--fights", "1,000").json["fights"] == 1000
    assert run(*simulate, "--precision", "1%").json == run(*simulate, "--precision", "0.01").json
    assert run("solve", "duel", "--defence", "Tactics", "--json").json["defense"] == "tactics"


@pytest.mark.parametrize(
    ("value", "read"),
    [
        ("parry,Block", ["parry", "block"]),
        ("[parry, block]", ["parry", "block"]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_list_as_a_rule(run, value, read):
    assert (
        run("check", "ambush", "--json", "--rule", f"repeatable={value}").json["rules"][
            "repeatable"
        ]
        == read
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("odds ambsh A B", "Did you mean 'ambush'?"),
        ("odds . A B", "Can't read it"),
        ("odds ambush Raidr Mara", "Did you mean 'Raider'?"),
        ("odds ambush Wolf Mara", "Did you mean 'Wolf 1'?"),
        ("check tests/cases/roster.csv", "buckler import"),
        ("simulate duel --precision tight", "0.5%"),
        ("odds ambush Mara Mara", "both the attacker and the defender"),
        ("odds ambush Raider Mara --weapon bow", "Unknown weapon: 'bow'"),
        ("odds ambush Raider Mara --called hed", "Did you mean 'head'?"),
        ("odds ambush Raider Mara --leverage -1", "leverage: '-1' is too low"),
        ("odds ambush Raider Mara --pressure lots", "whole number"),
        ("odds duel Knight Troll --style wild", "Unknown option for Echelon: 'style'"),
        ("check duel --rule tie=both", "Did you mean 'ties'?"),
        ("check duel --rule ties=bth", "Did you mean 'both'?"),
        ("check duel --rule ties", "NAME=VALUE"),
        ("check duel --rule ties=both --rule Ties=neither", "given twice"),
        ("fight duel --seed -1", "seed"),
        ("stand duel Knight --rounds 0", "rounds"),
        ("stand duel Knight --rounds 1001", "past the limit"),
        ("stand duel Knight --tactic bst", "Did you mean 'best'?"),
        ("stand duel Knight --tactic ,", "tactic"),
        ("solve duel --defense greedy", "Choose from: best, tactics"),
        ("solve skirmish", "too large"),
        ("simulate duel --fights 0", "fights"),
        ("simulate duel --threads 0", "threads"),
        ("rules gurps", "Unknown system"),
        ("rules echelon --rule tie=both", "Did you mean 'ties'?"),
        ("examples dual", "Did you mean 'duel'?"),
        ("import missing.csv --system echelon", "No such file"),
        ("export duel -o no/such/folder.csv", "Can't write it"),
    ],
)
def test_bad_input_exits_2_with_a_message(run, args, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    ran = run(*args.split())
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_rules_says_whose_each_is(run):
    rules = run("rules", "echelon", "--json", "--rule", "ties=neither").json["rules"]
    sources = {rule["name"]: rule["source"] for rule in rules}
    assert [sources[name] for name in ("ties", "reading", "hp_per_tier")] == [
        "text",
        "author",
        "ruling",
    ]
    assert "you (the text: both)" in run("rules", "echelon", "--rule", "ties=neither").out


def test_examples_list_and_print(run):
    names = [example["name"] for example in run("examples", "--json").json["examples"]]
    assert (
        " ".join(names)
        == "ambush barding bridge cover door dragon duel ford gate lair pack skirmish"
    )
    assert run("examples", "duel").out == buckler.example("duel")
    assert (
        buckler.loads(run("examples", "duel", "--rule", "ties=neither").out).rules.ties == "neither"
    )


def test_a_file_wins_over_an_example_of_its_name(run, file, monkeypatch):
    monkeypatch.chdir(file.parent)
    file.rename("duel")
    assert run("check", "duel", "--json").json["system"] == "24-system"


def test_a_fight_without_a_seed_says_which_it_took(run):
    first = run("fight", "bridge", "--json").json
    assert run("fight", "bridge", "--json", "--seed", first["seed"]).json == first


def test_version_and_schema(run):
    assert run("--version").out == f"buckler {buckler.__version__}\n"
    assert json.loads(run("schema").out)["title"] == "Buckler encounter"


def test_every_public_name_imports():
    assert all(getattr(buckler, name) for name in buckler.__all__)


def test_check_speaks_in_plain_words(run):
    sheets = run("check", "cover").out.partition("Rules in force")[0]
    assert "13 for off arm" in sheets and "_" not in sheets
