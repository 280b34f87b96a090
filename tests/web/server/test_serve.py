"""The command itself."""

import signal
import socket
import sqlite3
from contextlib import ExitStack, closing

import httpx
import pytest
from support import ROOT

import buckler
from buckler.cli import main
from buckler.table import limits
from buckler.table.storage.store import FILE_NAME
from web.serving import Remote

ROSTER = ROOT / "tests" / "cases" / "roster.csv"


@pytest.fixture
def refused(tmp_path, capsys):
    def serve(*args):
        with pytest.raises(SystemExit) as stopped:
            main(["serve", "--no-browser", "--data", str(tmp_path), "--port", "0", *args])
        assert stopped.value.code == 2
        return capsys.readouterr().err

    return serve


def test_bad_arguments_are_explained_before_anything_is_stored(refused, tmp_path):
    assert "Did you mean 'ambush'" in refused("ambsh")
    assert "give a FILE too" in refused("--rule", "dodge_cost=2")
    assert "Unknown house rule" in refused("duel", "--rule", "dodge_cost=2")
    assert "the range is 0 to 65,535" in refused("--port", "70000")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Can't listen on port" in refused("--port", str(taken.getsockname()[1]))
    assert list(tmp_path.iterdir()) == []


def test_a_store_that_cannot_be_used_is_explained(refused, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "is in format 99" in refused()
    assert "Can't open the store" in refused("--data", str(tmp_path / FILE_NAME))


def test_the_same_command_again_points_to_the_fight_under_way(own_server):
    args = str(ROSTER), "--rule", "dodge_cost=2"
    server = own_server(*args)
    first, old_token = Remote(server, server.links["fight"]), server.token
    assert first.do("start")["fight"]["rules"]["dodge_cost"] == 2
    server.stop()
    server.start(*args, "--new-links")
    assert server.token != old_token
    page = server.gm.get(f"/fights/{server.links['fight']}").text
    assert f'<a href="/fights/{first.id}">pick it up in round 1</a>' in page


def test_viewers_are_capped_and_ctrl_c_stops_cleanly_while_they_watch(own_server, capfd):
    server = own_server("duel")
    events = httpx.URL(server.links["players"]).path + "/events"
    with server.client(limits=httpx.Limits(max_connections=None)) as players, ExitStack() as open_:
        streams = [
            open_.enter_context(players.stream("GET", events)) for _ in range(limits.VIEWERS + 1)
        ]
        assert [stream.status_code for stream in streams] == [200] * limits.VIEWERS + [429]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert capfd.readouterr().err == ""


def test_a_file_with_a_turn_is_served_from_that_turn(own_server, tmp_path):
    file = tmp_path / "ford.yaml"
    file.write_text(buckler.example("ambush") + "turn: {who: Wolf 1, round: 3}\n")
    fight = Remote(own_server(str(file)), 1)
    assert (fight.get()["turn"], fight.get()["round"]) == ("Wolf 1", 3)
    assert fight.do("next")["fight"]["turn"] == "Wolf 2"
