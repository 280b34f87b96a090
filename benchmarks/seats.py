"""How long a declared attack takes to reach its phone, at a crowded table."""

import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue

import httpx
from wsproto import ConnectionType, WSConnection, events
from wsproto.extensions import PerMessageDeflate

from benchmarks.table import COMBATANTS, LOGGED, VIEWERS, long_fight, serving

SEATS = 8
TIMED = 200
CALLED = 'data-asked="defend '.replace('"', '\\"')


def _pages(base: httpx.URL, link: str) -> Iterator[str]:
    """Each drawing of a page, over the WebSocket that the page itself uses."""
    with socket.create_connection((base.host, base.port)) as line:
        client, parts = WSConnection(ConnectionType.CLIENT), []
        as_browsers_do = [PerMessageDeflate()]
        request = events.Request(base.netloc.decode(), f"{link}/live", as_browsers_do)
        line.sendall(client.send(request))
        while data := line.recv(1 << 16):
            client.receive_data(data)
            for event in client.events():
                if isinstance(event, events.Ping):
                    line.sendall(client.send(event.response()))
                elif isinstance(event, events.TextMessage):
                    parts.append(event.data)
                    if event.message_finished:
                        yield "".join(parts)
                        parts.clear()


def _follow(pages: Iterator[str], calls: SimpleQueue[float]) -> None:
    for page in pages:
        if CALLED in page:
            calls.put(time.perf_counter())


def main() -> None:
    print(
        f"Seats: {SEATS} seats, {VIEWERS} viewers, {COMBATANTS} combatants, "
        f"{LOGGED:,} logged actions, {TIMED} attacks back to back"
    )
    with tempfile.TemporaryDirectory() as temporary:
        long_fight(Path(temporary))
        with serving(Path(temporary)) as client:

            def post(path: str, **body: object) -> dict:
                return client.post(path, json=body).raise_for_status().json()

            fight, calls, spans = client.get("/api/fights/1").json(), SimpleQueue(), []
            able = [who for who in fight["combatants"] if not who["out"]]
            heroes = [who["name"] for who in able if who["side"] == "party"][:SEATS]
            foe = next(who["name"] for who in able if who["side"] == "foes")
            links = [post("/api/fights/1/players", who=[name])["link"] for name in heroes]
            for link in [fight["watch"]] * VIEWERS + links:
                next(pages := _pages(client.base_url, link))
                threading.Thread(target=_follow, args=(pages, calls), daemon=True).start()

            def act(**action: object) -> None:
                revision = client.get("/api/fights/1").json()["revision"]
                began[0] = time.perf_counter()
                post("/api/fights/1/actions", revision=revision, action=action)

            began = [0.0]
            act(do="mask", who=foe, **{"as": "Hooded figure"})
            for n in range(TIMED):
                act(do="declare", attacker=foe, defender=heroes[n % SEATS])
                spans.append(1000 * (calls.get(timeout=30) - began[0]))
                link = links[n % SEATS]
                seen = client.get(f"{link}/state").json()["revision"]
                post(f"{link}/actions", revision=seen, action={"do": "defend", "defense": "none"})
                act(do="roll", faces=[[1, 1]])
    median, p95 = statistics.median(spans), statistics.quantiles(spans, n=20)[-1]
    print(f"  from sending it to the phone's page   median {median:4.0f} ms   p95 {p95:4.0f} ms")


if __name__ == "__main__":
    main()
