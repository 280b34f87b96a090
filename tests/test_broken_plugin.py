"""A plugin that can't be loaded takes no other game with it."""

import pytest

from buckler.games import working_games


@pytest.fixture(autouse=True)
def broken(tmp_path, monkeypatch):
    record = tmp_path / "buckler_torn-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: buckler-torn\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[buckler.games]\ntorn = torn:GAME\n")
    (tmp_path / "torn.py").write_text("GAME = misspelled\n")
    monkeypatch.syspath_prepend(tmp_path)


def test_the_other_games_work(run):
    assert {"echelon", "24-system"} <= set(working_games()) and "torn" not in working_games()
    assert "torn" not in run("schema").json["properties"]["system"]["enum"]
    for command in ("odds --help", "odds ambush Raider Mara --style wild --no-unaware"):
        ran = run(*command.split())
        assert (ran.status, ran.err) == (0, "")


@pytest.mark.parametrize("command", ["rules torn", "odds ambush Raider Mara --its-own-order 1"])
def test_one_line_names_it_and_says_how_to_remove_it(run, command):
    ran = run(*command.split())
    told = ran.err.splitlines()[0]
    assert ran.status == 2 and "NameError" in told and "pip uninstall buckler-torn" in told
