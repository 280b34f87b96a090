"""A real `buckler serve`, for tests to talk to."""

import json
import subprocess
import sys
from pathlib import Path

import httpx

THRIFTY = Path(__file__).with_name("thrifty.py")


class Served:
    def __init__(self, folder: Path, *args: str, thrifty: bool = True) -> None:
        """Unless it is `thrifty`, it studies and solves as much as a user's table does."""
        self.folder, self.port = folder, 0
        self._program = ["-P", THRIFTY] if thrifty else ["-m", "buckler"]
        self.start(*args)

    def start(self, *args: str) -> None:
        """Start it, on the port that it had before if it had one."""
        command = [sys.executable, *self._program, "serve", "--no-browser", "--json"]
        command += ["--data", str(self.folder), "--port", str(self.port), *args]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as printed:
            self.links = json.loads(printed.readline())
        self.token = self.links["token"]
        self.base = self.links["api"].removesuffix("/api")
        self.port = httpx.URL(self.base).port
        self.gm = self.client(headers={"Authorization": f"Bearer {self.token}"})

    def client(self, **options) -> httpx.Client:
        return httpx.Client(base_url=self.base, trust_env=False, timeout=120, **options)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.gm.close()
        self.process.terminate()
        self.process.wait(30)

    def create(self, **source) -> "Remote":
        made = self.gm.post("/api/fights", json=source)
        assert made.status_code == 201, made.text
        return Remote(self, made.json()["id"])


class Remote:
    """One fight, through the API."""

    def __init__(self, served: Served, number: int) -> None:
        self.served, self.id, self.path = served, number, f"/api/fights/{number}"

    def get(self, path: str = "", **query):
        answer = self.served.gm.get(self.path + path, params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def send(self, revision: int, action: dict) -> httpx.Response:
        body = {"revision": revision, "action": action}
        return self.served.gm.post(f"{self.path}/actions", json=body)

    def do(self, do: str, **fields) -> dict:
        answer = self.send(self.get()["revision"], {"do": do, **fields})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def seat(self, *who: str, **allowed) -> str:
        """The link of a new seat."""
        made = self.served.gm.post(f"{self.path}/players", json={"who": who, **allowed})
        assert made.status_code == 201, made.text
        return self.served.base + made.json()["link"]

    def who(self, name: str) -> dict:
        return next(who for who in self.get()["combatants"] if who["name"] == name)
