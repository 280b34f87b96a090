"""A seeded walk through two tabs and two phones, with lost messages and double clicks.

After each step the pages, the log and the API must agree, and what was meant has happened once.
Every die is typed, so a seed always takes the same walk. WALKS=20 takes more of them.
"""

import os
from random import Random

import pytest
from playwright.sync_api import expect

from web.browsing import Desk, Line, Phone, complaints
from web.serving import Remote

STEPS = 40
EXAMPLES = ("cover", "bridge", "ambush", "pack", "door")
SHARED = ("orders.unaware", "orders.leverage")
READ = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const text = (selector) => document.querySelector(selector)?.textContent.trim();
    const form = document.querySelector(".attack");
    return {
        log: all(".log .entry > p", (p) => p.textContent),
        turn: text(".combatant[aria-current] .name"),
        form: form?.id,
        step: form?.dataset.do,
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


def click(control, random):
    (control.dblclick if random.random() < 0.3 else control.click)()


def thrown(fight):
    entries = fight.get("/log")[0]["entries"]
    return [str(face) for entry in entries for line in entry["lines"] for face in line["faces"]]


class Tab(Desk):
    """It remembers what the person has chosen and typed in the attack's form."""

    def __init__(self, visit, fight, random, **options):
        super().__init__(visit, fight, **options)
        self.random, self.orders, self.typed = random, {}, []
        self.line, self.form = Line(self.page), None
        self.page.on("dialog", lambda question: question.accept())  # to discard a refused form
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
                whole = control.locator("xpath=ancestor-or-self::*[self::label or self::button]")
                click(whole, self.random)
            self.settle()

    def change_an_order(self):
        if not (field := self.any(".orders [name]")):
            return
        if not (options := field.locator("option:enabled").all()):
            field.fill(self.random.choice(["", "1", "2"]))
        elif self.random.random() < 0.5 or not field.get_attribute("data-key"):
            field.focus()
            field.select_option(self.random.choice(options).get_attribute("value"))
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
        shown = self.page.evaluate(READ)
        if not shown["dice"] and shown["step"] != "defend":
            return
        if shown["dice"] and self.random.random() < 0.5:
            self.press("\n")
        else:
            self.use(".throw button:not([data-do])")
        if shown["step"] == "roll":
            assert thrown(self.fight)[: len(self.typed)] == self.typed
        if shown["step"] in ("defend", "roll"):
            return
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
        """Between an attack and its maneuvers, which keeps the dice or says that it hasn't."""
        if self.any(".offers button"):
            self.use(".offers button")
            shown = self.page.evaluate(READ)
            if shown["faces"] != self.typed:
                self.lose_dice()
            self.form = shown.get("form")
            self.orders = {name: value for name, value in self.orders.items() if name in SHARED}

    def lose_dice(self):
        if self.typed and not self.line.keys:
            assert "were not used" in self.page.locator("#toast").inner_text()
        self.typed = []

    def step(self):
        self.page.bring_to_front()
        moves = [self.change_somebody] * 2 + [lambda: self.use(":is(#undo, #redo):enabled")]
        if self.page.locator(".attack").count():
            moves += [self.change_an_order] * 3 + [self.type_dice, self.roll, self.roll]
            moves += [lambda: self.use("[name=defense]"), self.switch]
            moves += [lambda: self.use("[data-do=declare]")] * 3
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
        if shown.get("form") != self.form:
            self.lose_dice()
            self.form, self.orders = shown.get("form"), {}
        if not (fields := shown["fields"]):
            return
        if shown["step"] in ("defend", "roll"):
            now = self.fight.get()
            assert shown["step"] == now["waiting"]["do"]
            answers = now["choice"]["answers"] if now["choice"] else []
            assert [name for name, *_ in shown["cards"]] == list(answers)
            assert shown["faces"] in (self.typed, [] if shown["step"] == "defend" else None)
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


class Player(Phone):
    """It remembers the dice that it has typed, and for which question."""

    def __init__(self, visit, fight, random, who):
        self.fight, self.random, self.link = fight, random, fight.seat(who)
        super().__init__(visit, self.link)
        self.line, self.typed, self.question = Line(self.page), [], None

    def view(self):
        return self.fight.served.gm.get(f"{self.link}/state").json()

    def step(self):
        self.page.bring_to_front()
        asked = self.view()["choice"]
        form = self.move.locator("form").first if asked["do"] in ("defend", "roll") else self.move
        if self.typed or not form.locator("[data-face]").count():
            buttons = form.locator("button").filter(visible=True).all()
            button = buttons[-1] if self.random.random() < 0.7 else self.random.choice(buttons)
            self.page.wait_for_timeout(450)  # any sooner, and it is taken for a stray tap
            click(button, self.random)
            self.page.wait_for_selector("body:not([data-busy])")
            if self.typed and asked["do"] == "roll":
                assert thrown(self.fight)[: len(self.typed)] == self.typed
            return
        for folded in form.locator("summary").all():
            folded.press("Enter")
        for box in form.locator("[data-face]").all():
            sides = int(box.get_attribute("placeholder").removeprefix("d"))
            self.typed.append(str(self.random.randint(1, sides)))
            box.fill(self.typed[-1])

    def check(self):
        view = self.view()
        self.page.wait_for_selector(f"#board[data-revision='{view['revision']}']")
        asked = view["choice"]
        if asked:
            expect(self.page.locator("#move-title")).to_have_text(asked["prompt"])
        assert bool(self.move.locator("button").count()) == bool(asked)
        question = asked and (asked["do"], asked["number"])
        if question != self.question:
            if self.typed and not self.line.keys:
                assert "were not used" in self.page.locator("#toast").inner_text()
            self.question, self.typed = question, []
        assert [face for face in self.faces() if face] == self.typed


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
def test_the_pages_the_log_and_the_api_agree_at_every_step(own_server, visit, seed):
    server = own_server(EXAMPLES[seed % len(EXAMPLES)], "--rule", "initiative=listed")
    fight, random = Remote(server, server.links["fight"]), Random(seed)
    first, *_, last = fight.do("start")["fight"]["combatants"]
    for _ in range(STEPS // 10):
        fight.do("note", text="So that undo stays inside the fight")
    tabs = [Tab(visit, fight, random)]
    tabs.append(Tab(visit, fight, random, beside=tabs[0].page))
    phones = [Player(visit, fight, random, who["name"]) for who in (first, last)]
    pages, movers, lost = [*tabs, *phones], set(), 0
    for step in range(STEPS):
        if step == STEPS // 2:
            server.kill()
            server.start()
        weights = [2, 1, *(3 * bool(phone.view()["choice"]) for phone in phones)]
        (mover,), before = random.choices(pages, weights), fight.get()["revision"]
        loses = random.choice([None, "answers", "requests"])
        mover.line.loses, mover.line.only_once = loses, True
        mover.step()
        for page in pages:
            page.check()
        said = [text for text in complaints(mover.page) if "were not used" not in text]
        assert not any("elsewhere" in text or "answering" in text for text in said)
        applied = fight.get()["revision"] - before
        assert applied <= len(mover.line.keys) <= 1
        assert applied == len(mover.line.keys) or said
        if applied:
            movers.add(type(mover))
            lost += bool(loses)
        mover.line.keys.clear()
    assert lost and movers == {Tab, Player}
