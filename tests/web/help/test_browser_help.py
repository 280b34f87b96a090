"""A newcomer's first minutes, as the first tutorial tells them."""

from playwright.sync_api import expect

from web.browsing import Desk


def first_fight(visit, served, **options):
    page = visit("about:blank", **options)
    page.route("**/advised?*", lambda route: route.fulfill(status=422, body="Off"))
    page.goto(f"{served.base}/?token={served.token}")
    page.get_by_role("button", name="Try a first fight").click()
    expect(page.locator(".hint")).to_contain_text("picks a defense")
    return page


def press(page, keys):
    page.keyboard.type(keys)
    page.wait_for_selector("body:not([data-busy])")


def test_one_button_leads_to_a_defense_and_the_hints_follow_the_fight(visit, served):
    page = first_fight(visit, served)
    hint = page.locator(".hint")
    expect(page.locator("#defense-parry")).to_contain_text("55.0% to be hit")
    page.get_by_role("button", name="Got it").click()
    expect(hint).to_be_hidden()
    page.reload()
    expect(page.locator("#defense-shield")).to_be_visible()
    expect(hint).to_be_hidden()

    page.locator("#defense-shield").click()
    press(page, "\n")
    expect(hint).to_contain_text("Now the attacker rolls")
    press(page, "d10 3\n")
    expect(hint).to_contain_text("The log tells")
    expect(page.locator(".log")).to_contain_text("the shield loses 3 integrity and breaks")
    with page.expect_popup() as opened:
        page.locator(".log a.rule", has_text="T9").first.click()
    expect(opened.value.locator(":target")).to_have_text("T9 A hit")

    page.bring_to_front()
    press(page, "n")
    expect(hint).to_contain_text("Pick a target")
    page.get_by_role("button", name="No more hints").click()
    press(page, "u")
    expect(hint).to_be_hidden()


def test_a_term_explains_itself_on_hover_on_focus_and_on_a_tap(visit, served):
    page = first_fight(visit, served, has_touch=True)
    meaning, card = page.get_by_role("tooltip"), page.locator("#defense-none")
    card.get_by_text("integrity").hover()
    expect(meaning).to_contain_text("How much wear")
    page.mouse.move(0, 0)
    expect(meaning).to_have_count(0)

    card.get_by_text("put out").focus()
    expect(meaning).to_contain_text("unable to fight on")
    page.keyboard.press("Escape")
    expect(meaning).to_have_count(0)

    card.get_by_text("stamina").tap()
    expect(meaning).to_contain_text("The strength to keep going")
    page.locator("#center-title").tap()
    expect(meaning).to_have_count(0)


def test_another_fight_has_no_hints_and_each_screen_has_its_page(visit, served):
    desk = Desk(visit, served.create(example="ford"))
    expect(desk.page.get_by_role("link", name="Help")).to_have_attribute("href", "/help/prep")
    desk.click("Start the fight")
    expect(desk.page.get_by_role("link", name="Help")).to_have_attribute("href", "/help/table")
    expect(desk.page.locator(".hint")).to_have_count(0)
    desk.click("Seats")
    expect(desk.dialog.get_by_role("link", name="Help")).to_have_attribute("href", "/help/seats")
