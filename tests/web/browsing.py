"""The game master's page and a seat's, as tests drive it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

# The first advice compiles the engines, and CI machines are slow.
expect.set_options(timeout=30_000)

# Those that the topmost element at both corners doesn't belong to: off the screen, or covered.
OUT_OF_SIGHT = """(all, scroll) => all.filter((part) => {
    if (scroll) part.scrollIntoView({block: "center", inline: "nearest"});
    const {left, right, top, bottom} = part.getBoundingClientRect();
    const corners = [[left + 9, top + 2], [right - 9, bottom - 2]];
    return !corners.every(([x, y]) => part.contains(document.elementFromPoint(x, y)));
}).map((part) => part.textContent || part.name)"""


class Line:
    """A page's connection, on which its changes, or the answers to them, can be lost."""

    def __init__(self, page):
        self.page, self.loses, self.only_once = page, None, False
        self.keys = set()
        page.route(re.compile(r"/api/|/actions$"), self._carry)

    def _carry(self, route):
        if route.request.url.endswith("/actions"):
            self.keys.add(route.request.post_data_json["key"])
        if not self.loses or route.request.method == "GET":
            return route.fallback()
        if self.loses == "answers":
            route.fetch()
        if self.only_once:
            self.loses = None
        return route.abort()

    @contextmanager
    def losing(self, what):
        """`what` is "requests" or "answers". Afterwards the page has caught up by itself."""
        self.loses = what
        yield
        self.loses = None
        self.page.wait_for_selector("body:not([data-busy])")
        expect(self.page.locator("#offline")).to_be_empty()

    def failed(self):
        expect(self.page.locator("#offline")).to_contain_text("isn’t answering")


def complaints(page):
    return [text for text in page.locator("[role=alert]").all_inner_texts() if text]


class Phone:
    def __init__(self, visit, link, width=360, height=700):
        size = {"width": width, "height": height}
        self.page = visit(link, viewport=size, is_mobile=True, has_touch=True)
        self.move = self.page.locator("#move")

    def asked(self, step):
        self.page.wait_for_selector(f"body:not([data-busy]) #move.{step}")

    def press(self, button):
        """By the keyboard, which has no pause against stray taps."""
        button.press("Enter")
        self.page.wait_for_selector("body:not([data-busy])")

    def button(self, name):
        return self.move.get_by_role("button", name=name)

    def faces(self):
        return self.page.locator("[data-face]").evaluate_all("all => all.map(box => box.value)")


class Desk:
    def __init__(self, visit, fight, advised=False, **options):
        """Unless it is `advised`, no advice comes to move the selection at some odd moment."""
        self.fight, served = fight, fight.served
        self.page = visit("about:blank", **options)
        if not advised:
            self.page.route("**/advised?*", lambda route: route.fulfill(status=422, body="Off"))
        self.page.goto(f"{served.base}/fights/{fight.id}?token={served.token}")
        self.title = self.page.locator("#center-title")
        self.dialog = self.page.get_by_role("dialog")

    def settle(self):
        self.page.wait_for_selector("body:not([data-busy])")

    def press(self, keys):
        """Type as fast as a machine can. A line break is Enter."""
        self.page.keyboard.type(keys)
        self.settle()

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()
        self.settle()

    def open(self, name):
        self.click(name, self.page.locator(".combatants"))

    def fill(self, **fields):
        for label, value in fields.items():
            self.field(label.replace("_", " ")).fill(value)

    def field(self, label):
        return self.dialog.get_by_label(label, exact=True).last

    def pick(self, name, value):
        self.dialog.locator(f'select[name$="{name}"]').last.select_option(value)

    def order(self, name):
        return self.page.locator(f"[name='orders.{name}']")

    def aim(self, name):
        self.page.locator(".target", has_text=name).click()
        self.settle()

    def faces(self):
        return self.page.locator("[data-face]").evaluate_all("all => all.map(box => box.value)")

    def catch_up(self):
        revision = self.fight.get()["revision"]
        self.page.wait_for_selector(f"body:not([data-busy]) #board[data-revision='{revision}']")

    def card(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        return self.page.locator(".combatants .combatant").filter(has=button)
