"""How soon the table's advice comes, and what studying costs an action."""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.table import serving

EXAMPLES = ("skirmish", "gate", "ambush", "barding")
TURNS = 6
THINKING = 3  # seconds between turns, as at a table
ACTIONS = 40


class Fight:
    def __init__(self, client: httpx.Client, example: str) -> None:
        self._client = client
        self.now = client.post("/api/fights", json={"example": example}).json()
        self._path = f"/api/fights/{self.now['id']}"
        self.do("start")

    def do(self, do: str, **fields: Any) -> None:
        body = {"revision": self.now["revision"], "action": {"do": do, **fields}}
        answer = self._client.post(f"{self._path}/actions", json=body).raise_for_status()
        self.now = answer.json()["fight"]

    def advise(self) -> None:
        """On the defense of the first enemy of whoever has the turn or, among places, on the turn.

        There that enemy may be out of reach.
        """
        attacker, everyone = self.now["turn"], self.now["combatants"]
        side = next(who["side"] for who in everyone if who["name"] == attacker)
        defender = next(who["name"] for who in everyone if who["side"] != side)
        asked = {"attacker": attacker} | ({} if self.now["places"] else {"defender": defender})
        self._client.get(f"{self._path}/advice", params=asked).raise_for_status()


def _ms(call: Any) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


def _row(client: httpx.Client, example: str) -> str:
    def action() -> float:
        return statistics.median(_ms(partial(fight.do, "note", text="x")) for _ in range(ACTIONS))

    fight, studied, auto = Fight(client, example), [], []
    first, busy = _ms(fight.advise), action()
    time.sleep(3 * THINKING)
    idle = action()
    for _ in range(TURNS):
        fight.do("next")
        studied.append(_ms(fight.advise))
        time.sleep(THINKING)
        auto.append(_ms(partial(fight.do, "auto")))
        fight.do("undo")
        time.sleep(THINKING)
    figures = first, statistics.median(studied), busy, idle, statistics.median(auto)
    return f"  {example:10}" + "".join(f"{figure:10.0f}" for figure in figures)


def main() -> None:
    print("In ms: first advice; a new position's, once studied; an action while the table studies,")
    print("and while it is idle; a turn played by tactics. All but the first are medians.")
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as client:
        Fight(client, "duel").advise()  # which waits for the engines to compile
        for example in EXAMPLES:
            print(_row(client, example), flush=True)
