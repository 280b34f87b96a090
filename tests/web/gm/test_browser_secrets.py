"""The game master's forms that guard a secret or a seat."""

from playwright.sync_api import expect
from table.seated import TWENTYFOUR

from web.browsing import Desk


def test_a_mask_is_given_and_a_note_that_would_undo_it_waits_for_a_tick(served, visit):
    fight = served.create(encounter=TWENTYFOUR)
    fight.do("start")
    desk, watcher = Desk(visit, fight), visit(served.base + fight.get()["watch"])
    desk.open("Raider")
    desk.dialog.get_by_text("Its side and weapons").click()
    desk.fill(The_players_see_it_as="Monk", Side_on_show="pilgrims", Name_for_axe="a staff")
    desk.click("Mask")
    desk.page.keyboard.press("Escape")
    fight.do("attack", attacker="Raider", defender="Mara", faces=[[1, 1]])
    expect(watcher.locator("main")).to_contain_text("Monk attacks Mara with a staff")
    desk.catch_up()

    desk.page.locator("[data-open=note]").click()
    anyway = desk.dialog.get_by_label("Secret name")
    desk.fill(Note="The raider laughs")
    expect(anyway).to_be_hidden()
    desk.field("Players see it").check()
    desk.click("Add the note")
    expect(desk.dialog).to_contain_text("says 'Raider', which gives away Raider")
    expect(watcher.locator("main")).not_to_contain_text("raider", ignore_case=True)
    anyway.check()
    desk.fill(Note="The raider laughs at the axe")
    desk.click("Add the note")
    expect(anyway).not_to_be_checked()
    expect(watcher.locator("main")).not_to_contain_text("raider", ignore_case=True)
    anyway.check()
    desk.click("Add the note")
    expect(watcher.locator("main")).to_contain_text("The raider laughs")


def test_ending_a_seat_asks_first(served, visit):
    fight = served.create(encounter=TWENTYFOUR)
    served.gm.post(f"{fight.path}/players", json={"who": ["Mara"]})
    desk = Desk(visit, fight)
    desk.page.locator("[data-open=seats]").first.click()
    desk.dialog.locator("summary", has_text="Mara").click()
    for answer, left in (("dismiss", 1), ("accept", 0)):
        desk.page.once("dialog", lambda asked, answer=answer: getattr(asked, answer)())
        desk.click("End this seat")
        assert len(fight.get("/players")) == left
