"""A seeded walk through two tabs. After each step the cards, the log and the API must agree.

Every die is typed, so a seed always takes the same walk. WALKS=20 takes more of them.
"""

import os
from random import Random

import pytest

from table.browsing import Desk
from table.serving import Remote

STEPS = 40
EXAMPLES = ("cover", "bridge", "ambush", "pack", "door")
READ = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const text = (selector) => document.querySelector(selector)?.textContent.trim();
    const form = document.querySelector(".attack");
    return {
        log: all(".log .entry > p", (p) => p.textContent),
        turn: text(".combatant[aria-current] .name"),
        fields: form && Object.fromEntries(new FormData(form)),
        cards: all("[data-defense]", (card) => [
            card.dataset.defense,
            card.querySelector(".rating").textContent.split(" ")[1],
            card.querySelector(".chance").title.split(" ")[1],
        ]),
        maneuver: form?.dataset.do === "maneuver" && form.querySelector(".chance")?.title,
        button: text(".throw button"),
        dice: all("[data-face]", (box) => +box.placeholder.slice(1)),
        faces: all("[data-face]", (box) => box.value).join(" ").split(" ").filter(Boolean),
    };
}"""


class Tab(Desk):
    """It remembers what the person has chosen and typed in the attack's form."""

    def __init__(self, visit, fight, random, **options):
        super().__init__(visit, fight, **options)
        self.random, self.orders, self.typed = random, {}, []
        self.page.route("**/look-ahead?*", lambda route: route.fulfill(status=422, body="Off"))

    def any(self, selector):
        found = self.page.locator(selector).filter(visible=True).all()
        return self.random.choice(found) if found else None

    def use(self, selector):
        """By mouse, or by its key."""
        if control := self.any(selector):
            key = control.get_attribute("data-key")
            if key and self.random.random() < 0.5:
                self.page.locator("#center").focus()
                self.page.keyboard.press(key)
            else:
                control.locator("xpath=ancestor-or-self::*[self::label or self::button]").click()
            self.settle()

    def change_an_order(self):
        field = self.any(".orders [name]")
        if not (options := field.locator("option").count()):
            field.fill(self.random.choice(["", "1", "2"]))
        elif self.random.random() < 0.5 or not field.get_attribute("data-key"):
            field.focus()
            field.select_option(index=self.random.randrange(options))
        else:
            self.page.locator("#center").focus()
            self.page.keyboard.press(field.get_attribute("data-key"))
        self.orders[field.get_attribute("name")] = field.input_value()

    def type_dice(self):
        if dice := self.page.evaluate(READ)["dice"]:
            self.typed = [str(self.random.randint(1, die)) for die in dice]
            for box in self.page.locator("[data-face]").all():
                box.fill("")
            self.page.locator("#center").focus()
            self.press("d" + " ".join(self.typed))

    def roll(self):
        self.type_dice()
        if not (shown := self.page.evaluate(READ))["dice"]:
            return
        if self.random.random() < 0.5:
            self.press("\n")
        else:
            self.use(".throw button")
        lines = self.fight.get("/log")[0]["entries"][0]["lines"]
        assert [str(face) for line in lines for face in line["faces"]] == self.typed
        if shown.get("maneuver"):
            return
        defense = shown["fields"]["defense"]
        rating = next(rating for name, rating, _ in shown["cards"] if name == defense)
        assert lines[1]["text"].startswith(f"defense: {defense.replace('_', ' ')}, ")
        assert f" {rating} (" in lines[1]["text"]

    def change_somebody(self):
        self.any(".combatants .name").click()
        self.settle()
        if self.random.random() < 0.3:
            self.press("1\n")
        elif self.random.random() < 0.3:
            self.use("dialog [aria-label=Conditions] button")
        else:
            self.use("dialog :is([data-do=take_cover], [role=group]) button:enabled")
        if self.dialog.is_visible():
            self.click("Close")

    def switch(self):
        """Between an attack and its maneuvers, each of which has a form of its own."""
        if self.any(".offers button"):
            self.use(".offers button")
            self.orders, self.typed = {}, []

    def step(self):
        self.page.bring_to_front()
        moves = [self.change_somebody] * 2 + [lambda: self.use(":is(#undo, #redo):enabled")]
        if self.page.locator(".attack").count():
            moves += [self.change_an_order] * 3 + [self.type_dice, self.roll, self.roll]
            moves += [lambda: self.use("[name=defense]"), self.switch]
        else:
            moves += [lambda: self.use(".target, button.card")] * 6 + [lambda: self.use("#next")]
        self.random.choice(moves)()
        self.settle()

    def check(self):
        self.catch_up()
        shown = self.page.evaluate(READ)
        log = self.fight.get("/log", most=25)
        assert shown["log"] == [entry["text"] for item in log for entry in item["entries"][::-1]]
        assert shown["turn"] == self.fight.get()["turn"]
        if not (fields := shown["fields"]):
            self.orders, self.typed = {}, []
            return
        assert self.orders.items() <= fields.items()
        asked = {name.removeprefix("orders."): value for name, value in fields.items() if value}
        roles = {"actor": "attacker", "target": "defender"}
        asked = {roles.get(name, name): value for name, value in asked.items()}
        asked = {k: v for k, v in asked.items() if f"orders.{k}" in fields or k.endswith("er")}
        odds = self.fight.served.gm.get(f"{self.fight.path}/odds", params=asked).json()
        options = odds.get("options", [])
        if "maneuver" in fields:
            assert shown.get("maneuver") == (odds.get("success") and f"Exactly {odds['success']}")
            assert not shown.get("maneuver") or shown["faces"] == self.typed
            return
        assert shown["cards"] == [
            [row["defense"], str(row.get("dc", row.get("pool"))), row["hit"]] for row in options
        ]
        if options:
            assert shown["faces"] == self.typed
            assert (
                fields["defense"].replace("none", "no").replace("_", " ").replace(":", " ")
                in (shown["button"])
            )


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
def test_the_cards_the_log_and_the_api_agree_at_every_step(own_server, visit, seed):
    server = own_server(EXAMPLES[seed % len(EXAMPLES)], "--rule", "initiative=listed")
    fight, random = Remote(server, server.links["fight"]), Random(seed)
    fight.do("start")
    for _ in range(STEPS // 10):
        fight.do("note", text="So that undo stays inside the fight")
    tabs = [Tab(visit, fight, random)]
    tabs.append(Tab(visit, fight, random, beside=tabs[0].page))
    for step in range(STEPS):
        if step == STEPS // 2:
            server.kill()
            server.start()
        random.choices(tabs, weights=(2, 1))[0].step()
        for tab in tabs:
            tab.check()
    kinds = {entry["kind"] for item in fight.get("/log") for entry in item["entries"]}
    assert kinds & {"hit", "miss", "rolled"}
