"""How long the table takes to answer an action in a large, long fight with many watching."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import httpx

import buckler
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.table.storage.store import FILE_NAME, Store

COMBATANTS = 50
LOGGED = 5_000
VIEWERS = 20
TIMED = 300


def _actions(names: list[str]) -> Iterator[dict[str, Any]]:
    """Mostly attacks, with enough healing that the fight never ends."""
    for turn in count():
        who = names[turn * 7 % len(names)]
        fresh = {"stamina": 3, "wounds": {"head": 0, "main_arm": 0, "off_arm": 0, "legs": 0}}
        yield from ({"do": "auto"}, {"do": "auto"}, {"do": "set", "who": who, "state": fresh})
        if turn % 5 == 0:
            yield from ({"do": "undo"}, {"do": "redo"})


def long_fight(folder: Path, defense: str = "best") -> list[str]:
    sheets = [
        {
            "name": f"Fighter {n}",
            "side": ("party", "foes")[n % 2],
            "shield": n % 3 == 0,
            "melee": n % 5,
            "athletics": n % 4,
            "armor": ("light", "medium", "heavy")[n % 3],
            "body": {"head": 100, "core": 100},
            "weapons": [("sword", "axe", "maul", "bow")[n % 4], {"name": "teeth", "hands": 0}],
            "tactics": {"target": "random", "defense": defense},
        }
        for n in range(COMBATANTS)
    ]
    encounter = buckler.build({"system": "24-system", "combatants": sheets})
    names = [who.name for who in encounter.combatants]
    with closing(Store(folder)) as store:
        table = Fights(store)
        fight = table.create(new_fight.from_encounter("Benchmark", encounter))
        table.act(fight, 0, {"do": "start"})
        for revision, action in zip(range(1, LOGGED), _actions(names), strict=False):
            table.act(fight, revision, action)
    return names


@contextmanager
def serving(folder: Path) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "buckler", "serve", "--no-browser", "--json", "--port", "0"]
    with subprocess.Popen([*command, "--data", str(folder)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            links = json.loads(server.stdout.readline())
            with httpx.Client(
                base_url=links["api"].removesuffix("/api"),
                headers={"Authorization": f"Bearer {links['token']}"},
                trust_env=False,
                timeout=None,
            ) as client:
                yield client
        finally:
            server.terminate()


def _watch(url: httpx.URL, joined: threading.Semaphore) -> None:
    with httpx.stream("GET", url, trust_env=False, timeout=None) as events:
        chunks = events.iter_raw()
        next(chunks)
        joined.release()
        for _ in chunks:
            pass


def _time(client: httpx.Client, names: list[str], label: str, redraw: bool = False) -> None:
    """Each action is sent as soon as the last is answered, while the viewers are still served."""
    revision, spans = client.get("/api/fights/1").json()["revision"], []
    for n, action in zip(range(TIMED), _actions(names), strict=False):
        began = time.perf_counter()
        body = {"revision": revision + n, "action": action}
        client.post("/api/fights/1/actions", json=body).raise_for_status()
        if redraw:
            client.get("/fights/1").raise_for_status()
        spans.append(1000 * (time.perf_counter() - began))
    median, p95 = statistics.median(spans), statistics.quantiles(spans, n=20)[-1]
    print(f"  {label:36} median {median:4.0f} ms   p95 {p95:4.0f} ms   most {max(spans):4.0f} ms")


def _ask_at_length(client: httpx.Client, stop: threading.Event) -> None:
    while not stop.is_set():
        client.get("/api/fights/1/simulate", params={"fights": 5})


def main(defense: str = "best") -> None:
    print(
        f"The table: {COMBATANTS} combatants, {LOGGED:,} logged actions, {VIEWERS} viewers, "
        f"{TIMED} actions a row, {os.cpu_count()} cores"
    )
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        names = long_fight(folder, defense)
        print(f"  the store holds them in {(folder / FILE_NAME).stat().st_size / 1e6:.0f} MB")
        with serving(folder) as client:
            url = client.base_url.join(client.get("/api/fights/1").json()["watch"] + "/events")
            joined, stop = threading.Semaphore(0), threading.Event()
            for _ in range(VIEWERS):
                threading.Thread(target=_watch, args=(url, joined), daemon=True).start()
                assert joined.acquire(timeout=30), "a viewer could not join"
            _time(client, names, "an action")
            _time(client, names, "an action, and the GM's page again", redraw=True)
            bot = threading.Thread(target=_ask_at_length, args=(client, stop))
            bot.start()
            _time(client, names, "an action, while a bot simulates")
            stop.set()
            bot.join()


if __name__ == "__main__":
    main()
