"""The command as a process: pipes, consoles and signals."""

import os
import pty
import signal
import subprocess
import sys

import pytest
from support import by_habit, twentyfour

import buckler

BUCKLER = [sys.executable, "-m", "buckler"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def process(*args, **env):
    return subprocess.run([*BUCKLER, *map(str, args)], env=os.environ | env, capture_output=True)


def on_a_terminal(*args, **env):
    ours, theirs = pty.openpty()
    usual = {key: value for key, value in os.environ.items() if "COLOR" not in key}
    with subprocess.Popen([*BUCKLER, *args], stdout=theirs, env=usual | {"TERM": "xterm"} | env):
        os.close(theirs)
        output = b""
        with pytest.raises(OSError):  # which is how a terminal says that it has ended
            while chunk := os.read(ours, 4096):
                output += chunk
            raise OSError
    os.close(ours)
    return output


def test_odds_loads_nothing_heavy():
    imported = process(
        "odds", "ambush", "Raider", "Mara", PYTHONPROFILEIMPORTTIME="1"
    ).stderr.decode()
    loaded = {line.split("|")[-1].strip() for line in imported.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"numpy", "numba", "matplotlib", "fastapi", "jinja2"}


@pytest.mark.parametrize(
    "args", ["fight habits.yaml --seed 1", "check skirmish --json", "export duel"]
)
def test_a_closed_pipe_is_quiet(args, tmp_path):
    buckler.save(by_habit("skirmish"), tmp_path / "habits.yaml")  # a study would tell its progress
    with subprocess.Popen([*BUCKLER, *args.split()], cwd=tmp_path, **PIPES) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf_8(encoding, tmp_path):
    buckler.save(twentyfour({"name": "龍"}, {}), tmp_path / "f.yaml")
    ran = process("odds", tmp_path / "f.yaml", "龍", "B", PYTHONIOENCODING=encoding)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"\\u9f8d attacks B" in ran.stdout and b"####" in ran.stdout
    exported = process("export", tmp_path / "f.yaml", PYTHONIOENCODING=encoding).stdout
    assert buckler.read_roster(exported, "24-system").combatants[0].name == "龍"


def test_color_on_a_terminal_and_none_under_no_color():
    odds = ("odds", "ambush", "Raider", "Mara")
    assert b"32m" in on_a_terminal(*odds)
    assert b"\x1b" not in on_a_terminal(*odds, NO_COLOR="1")
    assert b"\x1b" not in process(*odds).stdout


def test_long_work_shows_progress_and_ctrl_c_ends_it_cleanly():
    args = ["simulate", "duel", "--fights", "1000000000", "--json"]
    with subprocess.Popen(
        [*BUCKLER, *args], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **PIPES
    ) as child:
        try:
            # On a first use, the line about compiling comes before it.
            assert any(b"of 1,000,000,000 fights" in line for line in child.stderr)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, out) == (130, b"")
    assert b"Stopped." in err and b"Traceback" not in err


def test_shell_completion_offers_commands_and_examples():
    def offered(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        return process(_BUCKLER_COMPLETE="complete_bash", **words).stdout.split()

    assert offered("buckler sim") == [b"simulate"]
    assert offered("buckler odds d") == [b"door", b"dragon", b"duel"]


@pytest.mark.parametrize("args", ["odds ambush Raider Mara", "export duel"])
def test_standard_output_closed_from_the_start(args):
    ran = subprocess.run(
        [*BUCKLER, *args.split()], preexec_fn=lambda: os.close(1), stderr=subprocess.PIPE
    )
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_running_out_of_memory(run, monkeypatch):
    monkeypatch.setattr(buckler, "load", lambda *args, **kwargs: bytes(2**60), raising=False)
    ran = run("check", "duel")
    assert ran.status == 2 and "isn't enough memory" in ran.err
