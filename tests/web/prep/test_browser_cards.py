"""Cards to print, from a fight and from the library."""

from playwright.sync_api import expect

from web.browsing import Desk


def test_cards_open_from_a_fight_and_a_party_and_unticked_ones_are_not_printed(served, visit):
    fight = served.create(example="skirmish")
    fight.do("harm", who="Mara", amount=2)
    fight.do("save", name="Card carriers")
    desk = Desk(visit, fight)
    desk.press("f")
    with desk.page.expect_popup() as opened:
        desk.dialog.get_by_role("link", name="Cards to print").click()
    cards = opened.value
    expect(cards.get_by_role("article")).to_have_count(9)
    cards.get_by_role("article", name="Bram").get_by_label("Print").uncheck()
    cards.emulate_media(media="print")
    expect(cards.get_by_role("article")).to_have_count(8)

    cards.goto(served.base)
    with cards.expect_popup() as opened:
        cards.get_by_role("article", name="Card carriers").get_by_text("Cards to print").click()
    expect(opened.value.get_by_role("article")).to_have_count(4)
    expect(opened.value.get_by_role("article", name="Mara").locator(".ticked")).to_have_count(2)

    one = served.gm.get(f"/fights/{fight.id}/cards", params={"who": fight.who("Tess")["identity"]})
    assert one.text.count("<article") == 1
