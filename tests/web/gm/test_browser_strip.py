"""Setting the ground up by mouse, keys and finger."""

from playwright.sync_api import expect
from table.grounds import FIRE
from table.seated import TWENTYFOUR

from web.browsing import Desk


def where(fight):
    return [who["at"] for who in fight.get()["combatants"]]


def token(desk, name):
    return desk.page.locator("#ground .token", has_text=name)


def test_places_are_laid_out_and_people_keyed_onto_them(served, visit):
    fight = served.create(encounter=TWENTYFOUR)
    desk = Desk(visit, fight)
    desk.click("Start apart")
    desk.page.locator("#edit-places").click()
    desk.dialog.get_by_label("Place", exact=True).first.fill("gate")
    desk.click("Add a place")
    desk.press("hill")
    desk.dialog.get_by_role("button", name="Earlier").last.click()
    fight.do("note", text="From another tab")
    desk.catch_up()
    for _ in range(2):  # the first is refused, as the fight has changed
        desk.click("Start apart", desk.dialog)
    assert fight.get()["places"] == ["gate", "hill", "far"]

    for key in ("p", "ArrowDown", "ArrowRight", "ArrowRight"):
        desk.page.keyboard.press(key)
    desk.settle()
    assert where(fight) == ["gate", "far", "far", "far", "far"]
    expect(token(desk, "Ives")).to_be_focused()
    desk.page.keyboard.press("Escape")
    expect(desk.page.get_by_role("button", name="Start the fight")).to_be_focused()


def test_on_a_phone_a_token_is_tapped_or_dragged_and_allies_take_a_tap(served, visit):
    fight = served.create(encounter=FIRE | {"allies": []})
    size = {"width": 360, "height": 740}
    desk = Desk(visit, fight, viewport=size, is_mobile=True, has_touch=True)
    token(desk, "Chief").tap()
    desk.page.get_by_role("button", name="Put here: wall").tap()
    desk.settle()

    finger, boxes = desk.page.context.new_cdp_session(desk.page), []
    for part in (token(desk, "Oda"), desk.page.locator("#place-3")):
        box = part.bounding_box()
        boxes.append([{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}])
    for kind, points in zip(("Start", "Move", "End"), (*boxes, []), strict=True):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(desk.page.locator("#place-3")).to_contain_text("Oda")
    assert where(fight) == ["wall", "road", "gate", "wall"]

    desk.click("Players")
    alliance = desk.dialog.get_by_label("They are allies")
    expect(alliance).to_be_hidden()
    desk.field("watch").check()
    alliance.check()
    desk.click("Save")
    desk.click("at the first fall", desk.page.locator("#side-party"))
    assert fight.get()["teams"] == [["foes"], ["party", "watch"]]
    assert fight.who("Ives")["sheet"]["tactics"]["flee"] == {"fallen": 1}
    assert desk.page.evaluate("document.documentElement.scrollWidth") == size["width"]
