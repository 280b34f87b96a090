"""The example `gate`, played to its end by a game master and two phones."""

from playwright.sync_api import expect

import buckler
from web.browsing import Desk, Phone, complaints

HEROES = ("Oda", "Ives")


def gate():
    """With fixed defenses and turns as listed, so that nothing needs studying."""
    fight = buckler.load("gate", {"initiative": "listed"}).written()
    for sheet in fight["combatants"]:
        sheet["tactics"] = sheet.get("tactics", {}) | {"defense": "greedy"}
    return fight


def tokens(page, place):
    return (
        page.locator(".fight .place, #ground .place")
        .filter(has=page.locator("h2", has_text=place))
        .locator(".token")
    )


def answer(phone, choice):
    """Make the plainest move that the seat is offered, with lucky real dice."""
    phone.asked(choice["do"])
    if choice["do"] == "roll":
        for box in phone.move.locator("[data-face]").all():
            box.fill(box.get_attribute("placeholder")[1:])
        phone.press(phone.button("Use these dice"))
    elif choice["do"] in ("defend", "choose"):
        phone.press(phone.move.locator("button.card").first)
    else:
        phone.press(phone.button("Attack" if choice["target"] else "End turn"))


def test_gate_is_played_to_its_end_across_a_restart(own_server, visit):
    served = own_server()
    fight = served.create(encounter=gate())
    links = {name: fight.seat(name) for name in HEROES}
    desk, phones = Desk(visit, fight), {name: Phone(visit, links[name]) for name in HEROES}
    oda, ives = phones.values()
    expect(desk.page.locator("[data-who-fights]")).to_contain_text("party and watch against foes")
    desk.press("\n")

    # Oda reaches nobody and holds the gate. Ives comes down from the wall to join her.
    oda.asked("declare")
    expect(oda.move.get_by_label("Target")).to_contain_text("Chief (out of reach)")
    oda.press(oda.button("End turn"))
    ives.press(ives.button("Step to gate"))
    expect(tokens(oda.page, "gate").locator("b")).to_have_text(["Oda", "Ives", "Watchman"])
    ives.press(ives.button("End turn"))
    desk.catch_up()
    desk.press("n")

    # The Chief's firepot asks each of them in turn, and the server dies between the two.
    desk.press("1\n")
    oda.asked("defend")
    oda.press(oda.button("No defense"))
    desk.catch_up()
    desk.press("d1 1\n")
    expect(desk.title).to_have_text("Whom else does Chief’s attack strike?")
    desk.press("1")
    ives.asked("defend")
    served.kill()
    served.start()
    ives.press(ives.button("No defense"))
    desk.catch_up()
    desk.press("d1 1\n")
    assert fight.who("Chief")["state"]["uses"] == {"firepot": 0}

    # A raider fails to get past the three guards, and pushes through onto Oda's spear.
    desk.press("n")
    tokens(desk.page, "road").filter(has_text="Raider 1").drag_to(desk.page.locator("#place-3"))
    desk.settle()
    desk.page.keyboard.press("ArrowLeft")
    expect(desk.page.locator("[data-guards]")).to_have_text("On Guard: Oda, Ives, Watchman.")
    desk.press("d1 1\n2")
    expect(desk.title).to_have_text("Oda attacks Raider 1 with spear")
    expect(tokens(ives.page, "gate").get_by_label("engaged")).to_have_count(4)

    with served.client() as anyone:
        while not (now := fight.get())["over"]:
            # The table's dice may lame the last raider where nobody can reach him.
            if now["round"] > 20 and not now["waiting"]:
                foes = [who["name"] for who in now["combatants"] if who["side"] == "foes"]
                fight.do("harm", who=foes, amount=9)
                continue
            choices = {name: anyone.get(f"{links[name]}/state").json()["choice"] for name in HEROES}
            if asked := next((name for name in HEROES if choices[name]), None):
                answer(phones[asked], choices[asked])
            else:
                desk.catch_up()
                desk.press("\n" if now["waiting"] else "m")
            assert fight.get()["revision"] > now["revision"], complaints(desk.page)

    verdict = f"Victory for {' and '.join(now['winners'])}"
    assert now["winners"] in (["party", "watch"], ["foes"])
    for title in (desk.title, oda.move, ives.move):
        expect(title).to_contain_text(verdict)
