"""Every command and snippet in the table's pages is run here."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import RELEASED_STORES, ROOT
from table.playing import Playing

from buckler.games import find_game
from buckler.table import limits
from buckler.table.actions import actions_of
from buckler.table.storage.store import FILE_NAME

DOCS = ROOT / "docs"
GUIDE, API, STORAGE = (
    (DOCS / f"{page}.md").read_text("utf-8") for page in ("table", "http-api", "storage")
)


def block(page, language):
    (code,) = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    return code


def run(command, folder, **variables):
    environment = os.environ | variables | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("line", block(GUIDE, "sh").splitlines())
def test_the_guides_commands_print_the_link(line, tmp_path):
    # The last --port wins, which keeps the test off any port that is in real use.
    command = [sys.executable, "-m", *shlex.split(line), "--port", "0"]
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "BROWSER": "true"}
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | home, stdout=subprocess.PIPE, text=True
    ) as server:
        first = server.stdout.readline()
        server.terminate()
    assert re.fullmatch(r"Game master: +http://127\.0\.0\.1:\d+/\S*\?token=\S{24}\n", first)
    (store,) = tmp_path.rglob(FILE_NAME)
    assert store.parent.name == ("my-campaign" if "--data" in line else "buckler")


def test_the_guide_lists_the_limits():
    listed = dict(re.findall(r"^- `([A-Z_]+)` ([\d,.]+)", GUIDE, re.MULTILINE))
    own = vars(limits).keys() - {"FILE_BYTES", "WORKBOOK_FILE_BYTES"}
    assert listed == {name: f"{getattr(limits, name):,}" for name in own if name.isupper()}


def test_the_api_pages_examples_run(own_server, tmp_path):
    server = own_server()
    variables = {"API": server.links["api"], "TOKEN": server.token}
    assert '"greedy":"shield"' in run(["sh", "-ec", block(API, "sh")], tmp_path, **variables)
    assert len(server.gm.get("/api/fights").json()) == 2


def test_a_bot_plays_a_whole_fight(served):
    fight = served.gm.post("/api/fights", json={"example": "bridge"}).json()
    while not fight["over"]:
        action = {"do": "auto" if fight["round"] else "start"}
        body = {"revision": fight["revision"], "action": action}
        done = served.gm.post(f"/api/fights/{fight['id']}/actions", json=body).json()
        fight = done["fight"]
    assert done["entries"][-1]["text"].startswith(("Victory for", "Nobody is left"))


def test_the_api_page_lists_every_route(served):
    paths = served.gm.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    whole, under = (
        re.findall(r"`(GET|POST|PATCH|DELETE) ?(\S*)`", part) for part in API.split("\nUnder ")
    )
    whole += [(method, "/api/fights/{fight}" + path) for method, path in under]
    assert set(map(" ".join, whole)) == routes


def test_the_api_page_lists_every_action_with_its_fields():
    actions = {
        name: ", ".join(
            (field.alias or key) + "?" * (not field.is_required())
            for key, field in action.model_fields.items()
            if key != "do"
        )
        for name, action in actions_of(find_game("24-system")).items()
    }
    assert dict(re.findall(r"`(\w+)\((.*?)\)`", API)) == actions


def test_every_action_is_played_in_one_fight(table):
    lines = Path(__file__).with_name("every_action.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert sorted(row["do"] for row in rows) == sorted(actions_of(find_game("24-system")))
    fight = Playing(table, "ambush", start=False, initiative="rolled")
    for row in rows:
        fight.do(**row)
    assert fight.log[-1].text == "Rain sets in"


def test_the_storage_pages_reader_runs(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1.sqlite3", tmp_path / FILE_NAME)
    printed = run([sys.executable, "-c", block(STORAGE, "python")], tmp_path)
    assert "Bridge Ogre {'hp': 8}" in printed.splitlines()
