"""The library and the bestiary, in a browser."""

import pytest
from playwright.sync_api import expect

from web.browsing import Desk

pytestmark = pytest.mark.slow


def roster(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def imported(desk, file):
    desk.click("Library")
    desk.dialog.get_by_text("Import a file into the library").click()
    desk.dialog.locator("[type=file]").set_input_files(file)
    desk.click("Import")


def test_an_import_shows_its_remarks_and_its_creature_comes_hidden(own_server, visit):
    desk = Desk(visit, own_server().create(example="ambush"))
    imported(desk, roster("list.csv", "Monster,melee,<b>Size\nLurker 3,1,small\nTotal,1,"))
    remarks = desk.dialog.get_by_role("status", name="How the file was read")
    expect(remarks).to_contain_text("Line 3 was taken for totals")
    expect(remarks).to_contain_text("The column '<b>Size' is no field")
    lurker = desk.dialog.get_by_role("article", name="Lurker 3")
    lurker.get_by_label("Hidden").check()
    desk.click("Add", lurker)
    assert desk.fight.who("Lurker 3")["hidden"]


def test_picking_from_the_bestiary_keeps_what_was_entered(served, visit):
    desk = Desk(visit, served.create(system="24-system"))
    desk.page.locator("[data-open=bestiary]").first.click()
    desk.fill(How_many="2", Side="night")
    desk.field("Hidden from players").check()
    desk.click("Wolf", desk.dialog)
    desk.dialog.locator("form.writing button.primary").click()
    desk.settle()
    wolves = [(who["name"], who["side"], who["hidden"]) for who in desk.fight.get()["combatants"]]
    assert wolves == [("Wolf 1", "night", True), ("Wolf 2", "night", True)]


def test_a_second_rest_spares_the_unticked_and_versions_say_what_changed(own_server, visit):
    served = own_server()
    desk = Desk(visit, served.create(example="ambush"))
    imported(desk, roster("Weary.csv", "name,side,state.stamina\nUna,party,0\nVic,party,1"))
    party = desk.dialog.get_by_role("article", name="Weary")
    party.get_by_text("Rename, download").click()
    party.get_by_label("Vic").uncheck()
    for _ in range(2):
        party.get_by_role("button", name="Rest", exact=True).press("Enter")
        desk.settle()
    expect(party.locator(".versions li")).to_have_count(3)
    expect(party.locator(".versions li").nth(1)).to_contain_text("Una: was stamina 0")
    (weary,) = (each for each in served.gm.get("/api/library").json() if each["name"] == "Weary")
    assert [who.get("state") for who in weary["combatants"]] == [None, {"stamina": 1}]

    desk.field("The party’s name").fill("Weary")
    desk.dialog.get_by_label("Into the saved party of that name").check()
    desk.click("Save the party")
    assert len(served.gm.get(f"/api/library/{weary['id']}").json()[0]["combatants"]) == 3
    desk.page.goto(served.base)
    desk.page.locator("[type=file]").set_input_files(
        roster("Weary.csv", "name,side\nUna,Adventurers")
    )
    desk.click("Import into the library")
    expect(desk.page.locator("[data-remarks]")).to_contain_text("still in Weary")
