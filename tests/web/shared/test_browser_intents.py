"""What a person means to do happens once, whatever the network does, and errors don't linger."""

import pytest
from playwright.sync_api import expect
from table.seated import TWENTYFOUR

from web.browsing import Desk, Line, Phone, complaints

LISTED = TWENTYFOUR | {"rules": {"initiative": "listed"}}
HANG_ONCE = """() => {
    const real = fetch;
    window.fetch = (url, options) => {
        if (!options?.method) return real(url, options);
        window.fetch = real;
        real(url, options);
        return new Promise((_, reject) => options.signal?.addEventListener("abort", reject));
    };
}"""
# A route can't pass a file on, so this loses the answer inside the page.
LOSE_ONE_ANSWER = """() => {
    const real = fetch;
    window.fetch = async (...request) => {
        window.fetch = real;
        await real(...request);
        throw new TypeError("Failed to fetch");
    };
}"""
NUMBERS = ("attacks", "initiative")


@pytest.fixture
def fight(served):
    fight = served.create(encounter=LISTED)
    fight.do("start")
    return fight


@pytest.mark.parametrize("lost", ["answers", "requests"])
def test_a_harm_counts_once_however_often_it_is_pressed_and_lost(fight, visit, lost):
    desk = Desk(visit, fight)
    line = Line(desk.page)
    desk.open("Raider")
    desk.fill(Amount="1")
    with line.losing(lost):
        desk.page.keyboard.press("Enter")
        line.failed()
        desk.page.keyboard.type("\n\n")
        desk.dialog.get_by_role("button", name="Harm", exact=True).click()
        desk.dialog.get_by_role("button", name="Heal", exact=True).click()
        expect(desk.page.locator("#toast")).to_contain_text("That was not done")
    expect(desk.dialog).to_be_hidden()
    assert fight.who("Raider")["state"] == {"wounds": {"core": 1}}
    assert fight.get()["revision"] == 2


def test_keys_pressed_while_nothing_answers_are_not_played_afterwards(fight, visit):
    desk = Desk(visit, fight)
    line = Line(desk.page)
    with line.losing("requests"):
        desk.page.keyboard.type("nn")
        line.failed()
        desk.page.keyboard.type("n")
        expect(desk.page.locator("#toast")).to_contain_text("were not used")
    assert fight.get()["turn"] == "Ives"


def test_a_page_knows_its_own_action_after_others_have_acted(fight, visit):
    desk = Desk(visit, fight)
    line = Line(desk.page)
    with line.losing("answers"):
        desk.page.keyboard.type("n")
        line.failed()
        fight.do("note", text="Meanwhile")
    assert (complaints(desk.page), fight.get()["turn"]) == ([], "Ives")


def test_an_answer_that_never_comes_is_asked_for_again(fight, visit):
    desk = Desk(visit, fight)
    desk.page.evaluate(HANG_ONCE)
    desk.press("n")
    expect(desk.title).to_have_text("Ives’s turn")
    assert (complaints(desk.page), fight.get()["turn"]) == ([], "Ives")


def test_both_pages_resend_after_a_restart_and_stop_complaining(own_server, visit):
    server = own_server()
    fight, other = server.create(encounter=LISTED), server.create(encounter=LISTED)
    for each in (fight, other):
        each.do("start")
    fight.do("declare", attacker="Raider", defender="Mara")
    phone, desk = Phone(visit, fight.seat("Mara")), Desk(visit, other)
    server.kill()
    phone.button("Dodge").press("Enter")
    desk.page.keyboard.type("n")
    for page in (phone.page, desk.page):
        expect(page.locator("#offline")).to_contain_text("will count once")
    server.start()
    expect(phone.move).to_contain_text("Waiting for the roll")
    expect(desk.title).to_have_text("Ives’s turn")
    for page in (phone.page, desk.page):
        expect(page.locator("#offline")).to_be_empty()
        assert complaints(page) == []


def test_a_seat_with_two_turns_in_a_row_ends_only_one(fight, visit):
    phone = Phone(visit, fight.seat("Mara", "Ives"))
    line = Line(phone.page)
    with line.losing("answers"):
        phone.button("End turn").press("Enter")
        line.failed()
        expect(phone.move).to_contain_text("Ives’s turn")
        phone.button("End turn").press("Enter")
    assert fight.get()["turn"] == "Ives"


def test_a_fight_is_made_once_and_deleted_without_complaint(served, visit):
    def fights():
        return len(served.gm.get("/api/fights").json())

    page, before = visit(served.links["url"]), fights()
    line = Line(page)
    line.loses = "answers"
    page.get_by_role("button", name="Empty Echelon fight").click()
    line.failed()
    page.get_by_role("button", name="Empty Echelon fight").click()
    line.loses = None
    page.wait_for_url("**/fights/*")
    assert fights() == before + 1
    page.get_by_role("button", name="Fight", exact=True).click()
    page.get_by_text("Delete this fight").click()
    line.loses = "answers"
    page.get_by_role("button", name="Delete it for good").click()
    line.failed()
    line.loses = None
    expect(page.get_by_role("heading", level=1)).to_have_text("Run a fight")
    assert fights() == before


def test_an_error_goes_when_its_field_is_changed_or_the_fight_moves_on(fight, visit):
    desk = Desk(visit, fight)
    desk.press("aNewcomer")
    attacks, initiative = (desk.dialog.locator(f"[name='sheet.{n}']") for n in NUMBERS)
    attacks.fill("many")
    initiative.fill("soon")
    desk.press("\n")
    box = desk.dialog.locator(".footer [role=alert]")
    assert len(box.inner_text().splitlines()) == 2
    fight.do("note", text="This mends nothing")
    desk.catch_up()
    attacks.fill("2")
    assert [line.split()[0].strip(":") for line in box.inner_text().splitlines()] == ["Initiative"]
    initiative.fill("1")
    assert complaints(desk.page) == []

    desk.page.once("dialog", lambda question: question.accept())
    desk.click("Close")
    fight.do("declare", defender="Raider")
    desk.catch_up()
    desk.open("Raider")
    desk.click("Remove")
    assert complaints(desk.page)
    fight.do("undo")
    desk.catch_up()
    assert complaints(desk.page) == []


def test_an_error_names_no_field_by_its_path(fight, visit):
    desk = Desk(visit, fight)
    problem = {"message": "It has no legs.", "path": ["action", "state", "held", "legs"]}
    refusal = {"error": "action.state.held.legs: It has no legs.", "problems": [problem]}
    desk.page.route("**/actions", lambda route: route.fulfill(status=422, json=refusal))
    desk.press("n")
    assert complaints(desk.page) == ["It has no legs."]


@pytest.fixture
def hurt_party(served):
    fight = served.create(encounter=LISTED)
    fight.do("harm", who=["Mara", "Ives"], amount=1)
    name = f"Party {fight.id}"
    fight.do("save", name=name, who=["Mara", "Ives"])
    return next(saved for saved in served.gm.get("/api/library").json() if saved["name"] == name)


@pytest.mark.parametrize("mishap", ["a lost answer", "a double click"])
def test_a_rest_happens_once_and_only_to_those_ticked(served, visit, hurt_party, mishap):
    page = visit(served.links["url"])
    party, line = page.locator(f"#saved-{hurt_party['id']}"), Line(page)
    party.get_by_role("checkbox", name="Ives").uncheck()
    rest = party.get_by_role("button", name="Rest", exact=True)
    with line.losing("answers" if mishap == "a lost answer" else None):
        if line.loses:
            rest.click()
            line.failed()
            rest.click()
        else:
            rest.dblclick(delay=200)
    now, *_ = served.gm.get(f"/api/library/{hurt_party['id']}").json()
    assert now["revision"] == hurt_party["revision"] + 1
    assert [bool(who.get("state")) for who in now["combatants"]] == [False, True]
    assert complaints(page) == [f"{now['name']}: {now['why']}"]


def test_an_import_whose_answer_is_lost_is_made_once(served, visit):
    page = visit(served.links["url"])
    rows = b"Name,Side,Melee\r\nLost lamb,flock,2\r\n"
    file = {"name": "flock.csv", "mimeType": "text/csv", "buffer": rows}
    page.locator("[type=file]").set_input_files(file)
    page.evaluate(LOSE_ONE_ANSWER)
    page.get_by_role("button", name="Import into the library").click()
    expect(page.locator("#toast")).to_contain_text("In the library")
    (lamb,) = (s for s in served.gm.get("/api/library").json() if "Lost lamb" in str(s))
    assert len(served.gm.get(f"/api/library/{lamb['id']}").json()) == 1
