"""The game master's page, as tests drive it."""

from playwright.sync_api import expect

# The first advice compiles the engines, and CI machines are slow.
expect.set_options(timeout=30_000)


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
