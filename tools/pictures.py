"""Takes the manual's pictures again: `make pictures`, or `python -m tools.pictures NAME...`.

It starts a table of its own in a scratch folder, and needs Chromium.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

from buckler.manual.pages import PICTURES

LAPTOP = {"viewport": {"width": 1366, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 700}, "device_scale_factor": 1.5, "is_mobile": True}
_PATIENCE_MS = 90_000


class Studio:
    """A running table, and a browser to look at it with."""

    def __init__(self, links: dict[str, Any], browser: Browser, folder: Path) -> None:
        self.base, self.token = links["api"].removesuffix("/api"), links["token"]
        self.browser, self.folder = browser, folder
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(base_url=self.base, headers=headers, trust_env=False, timeout=90)

    def post(self, path: str, **body: object) -> Any:
        return self.client.post(path, json=body).raise_for_status().json()

    def fight(self, example: str, *actions: dict[str, Any]) -> str:
        """The path of a new fight, after these actions. Its turns are in the file's order."""
        path = f"/fights/{self.post('/api/fights', example=example)['id']}"
        self.play(path, {"do": "rules", "rules": {"initiative": "listed"}}, *actions)
        return path

    def play(self, path: str, *actions: dict[str, Any]) -> Any:
        fight = self.client.get(f"/api{path}").json()
        for action in actions:
            done = self.post(f"/api{path}/actions", revision=fight["revision"], action=action)
            fight = done["fight"]
        return fight

    def open(self, address: str, device: dict[str, Any] = LAPTOP) -> Page:
        page = self.browser.new_page(color_scheme="light", **device)
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(f"{self.base}{address}?token={self.token}" if address[0] == "/" else address)
        return page

    def command(self, *args: str) -> None:
        subprocess.run(
            [sys.executable, "-m", "buckler", *args],
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )


def shot(page: Page, **options: Any) -> bytes:
    page.mouse.move(0, 0)
    picture = page.screenshot(animations="disabled", **options)
    page.close()
    return picture


def advised(page: Page) -> None:
    """Wait until no figure on the page is a rough one."""
    sharp = re.compile(r"exact|±\d\b")
    page.locator("#chances:not(.behind)", has_text=sharp).wait_for()
    page.locator(".advice", has_text=sharp).wait_for()


START, NEXT = {"do": "start"}, {"do": "next"}
OPENING = (
    START,
    {"do": "attack", "defender": "Raider", "defense": "parry", "faces": [[9, 7]]},
    NEXT,
)


def first_fight(studio: Studio) -> bytes:
    page = studio.open("/")
    page.get_by_role("button", name="Try a first fight").click()
    advised(page)
    return shot(page)


def table(studio: Studio) -> bytes:
    heroes = [{"do": "auto"}] * 4
    page = studio.open(studio.fight("skirmish", START, *heroes))
    page.locator(".target", has_text="Mara").click()
    page.wait_for_selector(".card .wins")
    advised(page)
    return shot(page)


def table_sheet(studio: Studio) -> bytes:
    page = studio.open(studio.fight("bridge", START))
    page.locator(".combatants").get_by_role("button", name="Knight").click()
    page.get_by_role("button", name="Edit the sheet").click()
    page.wait_for_selector("[data-preview] *")
    return shot(page)


def table_phone(studio: Studio) -> bytes:
    watch = studio.play(studio.fight("ambush", *OPENING))["watch"]
    return shot(studio.open(studio.base + watch, PHONE))


def seat(studio: Studio) -> bytes:
    path = studio.fight("ambush", *OPENING)
    link = studio.post(f"/api{path}/players", who=["Mara"])["link"]
    studio.play(path, {"do": "declare", "defender": "Mara"})
    return shot(studio.open(studio.base + link, PHONE))


def places(studio: Studio) -> bytes:
    closer = {"do": "place", "who": ["Chief", "Raider 1"], "at": "bridge"}
    page = studio.open(studio.fight("gate", closer, START, {"do": "give_turn", "who": "Chief"}))
    page.get_by_role("button", name="Step to gate").click()
    page.wait_for_selector("[data-guards]")
    advised(page)
    return shot(page)


def review(studio: Studio) -> bytes:
    path = studio.fight("duel", START)
    while not studio.play(path, {"do": "auto"})["over"]:
        pass
    page = studio.open(f"{path}/review")
    page.wait_for_selector("#parts-title")
    return shot(page)


def day(studio: Studio) -> bytes:
    page = studio.open("/day")
    page.locator("[name=party]").select_option("bridge")
    for number, fight in enumerate(("bridge", "barding", "bridge"), 1):
        page.locator(f"#pick-{number}:has([value={fight}])").select_option(fight)
    page.get_by_role("button", name="Forecast the day").click()
    page.locator("[data-verdict]").evaluate(
        "verdict => scrollBy(0, verdict.getBoundingClientRect().top - 20)"
    )
    return shot(page)


def cards(studio: Studio) -> bytes:
    studio.command("cards", "ambush", "Mara", "Raider")
    page = studio.open((studio.folder / "cards.html").as_uri())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 800, "height": 100})
    return shot(page, full_page=True)


def report(studio: Studio) -> bytes:
    studio.command("report", "bridge", "-o", "report.html")
    return shot(studio.open((studio.folder / "report.html").as_uri()))


def sweep_heat(studio: Studio) -> bytes:
    ranks = "--vary", "Mara.athletics=0..6", "--vary", "Raider.melee=0..6"
    asked = "--odds", "Raider", "Mara", "--show", "hit.dodge"
    studio.command("sweep", "ambush", *ranks, *asked, "--plot", "dodge.png")
    return (studio.folder / "dodge.png").read_bytes()


TAKERS: dict[str, Callable[[Studio], bytes]] = {
    take.__name__.replace("_", "-"): take
    for take in (
        *(first_fight, table, table_sheet, table_phone, seat, places, review, day),
        *(cards, report, sweep_heat),
    )
}


@contextmanager
def opened() -> Iterator[Studio]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        serve = "serve", "--no-browser", "--json", "--port", "0", "--data", folder
        with subprocess.Popen(
            [sys.executable, "-m", "buckler", *serve], stdout=subprocess.PIPE
        ) as server:
            try:
                links = json.loads(server.stdout.readline())
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                yield Studio(links, browser, Path(folder))
            finally:
                server.terminate()


if __name__ == "__main__":
    with opened() as studio:
        for name in sys.argv[1:] or TAKERS:
            (PICTURES / f"{name}.png").write_bytes(TAKERS[name](studio))
            print(f"Took {name}.png.")
