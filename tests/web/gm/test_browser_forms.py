"""Setting up, the game master's tools, and several pages at once."""

import pytest
from playwright.sync_api import expect

import buckler
from web.browsing import Desk
from web.serving import Remote

AWKWARD = ("K'tar", "Zoë", "<b>", '"><i>a.b#1%', "007")


def arrived(served, page):
    page.wait_for_url("**/fights/*")
    return Remote(served, int(page.url.rpartition("/")[2]))


def test_an_echelon_fight_is_built_from_nothing_and_downloaded(served, visit):
    home = visit(served.links["url"])
    home.get_by_role("button", name="Empty Echelon fight").click()
    desk = Desk(visit, arrived(served, home))
    desk.press("\nWarhorse")
    pool = desk.dialog.locator("caption")
    expect(pool).to_have_text("Passive pool: 3d6")
    desk.fill(Natural_armor="1 D12", Weapon="hooves")
    expect(pool).to_have_text("Passive pool: 1d12+2d6")
    desk.click("Add a layer of dice")
    desk.fill(Layer_of_dice="3d8 2d10")
    desk.click("Add", desk.dialog)
    expect(desk.dialog.locator(".footer")).to_contain_text("Layer of dice: Can't read the dice")
    expect(desk.field("Layer of dice")).to_be_focused()
    desk.fill(Layer_of_dice="{d8, d8, d8}")
    desk.click("Add a suit")
    expect(pool).to_have_text("Passive pool: 1d12+1d10+1d8")
    desk.click("Add", desk.dialog)

    desk.press("aWolf")
    desk.fill(Side="Pack", How_many="2.0")
    desk.press("\n")
    desk.click("House rules")
    desk.pick("ties", "attacker")
    desk.click("Save")
    desk.press("f")
    with desk.page.expect_download() as download:
        desk.page.get_by_role("link", name="Download the encounter").click()
    read = buckler.check(buckler.load(download.value.path()))
    pools = {who["name"]: who["passive"] for who in read["combatants"]}
    assert pools == {"Warhorse": "1d12+1d10+1d8", "Wolf 1": "3d6", "Wolf 2": "3d6"}
    assert read["rules"]["ties"] == "attacker"


def test_a_roster_is_uploaded_after_a_bad_one_is_explained(served, visit):
    page = visit(served.links["url"])
    for rows in (b"Mara;party;lots", b"Mara;party;2"):
        file = {"name": "inn.csv", "mimeType": "text/csv", "buffer": b"Name;Side;Melee\r\n" + rows}
        page.locator("[type=file]").set_input_files(file)
        page.get_by_role("button", name="Set it up").click()
        if b"lots" in rows:
            expect(page.locator("[data-upload] [role=alert]")).to_contain_text(
                "inn.csv, line 2, melee"
            )
    assert arrived(served, page).who("Mara")["sheet"]["melee"] == 2


FULL_SHEETS = {
    "echelon": {
        "tier": 6,
        "hp": 30,
        "active_defenses": 0,
        "natural_armor": "Td8",
        "aura": {"dice": "2d8", "damage": 0},
        "armor": ["2d12", {"material": "reinforced_chain", "coverage": "full", "bonus": 1}],
        "weapons": [{"name": "a_b", "dice": "3d10", "talents": [2, 1], "damage": 0}, "bow"],
        "tactics": {"target": "random", "weapon": "bow", "defense": ["active:a_b", "passive"]},
    },
    "24-system": {
        "melee": "2d10+5",
        "ranged": 1,
        "athletics": 6,
        "stamina": 0,
        "shield": 5,
        "object": True,
        "hold_cover": True,
        "cover": "structure",
        "concealment": "heavy",
        "armor": {"converts": 0, "integrity": 7},
        "body": {"head": 0, "core": 9, "arms": 1, "legs": 4},
        "weapons": [
            {"name": "sword", "parry": False, "wounds": 0, "property": "crushing"},
            {"name": "St. Elmo", "hands": 0, "range": "ranged", "stamina": 1, "leverage": 2},
        ],
        "tactics": {"attack": "hold", "defense": ["parry", "dodge"]},
    },
}


@pytest.mark.parametrize("system", FULL_SHEETS)
def test_forms_saved_untouched_change_nothing(served, visit, system):
    sheet = {"name": "X", "side": "x", "initiative": -2, "attacks": 3, "notes": "one\ntwo"}
    fight = served.create(encounter={"system": system, "combatants": sheet | FULL_SHEETS[system]})
    fight.do("harm", who="X", amount=2)
    before = fight.get()
    desk = Desk(visit, fight)
    desk.open("X")
    desk.dialog.get_by_text("Set any value").click()
    for button in ("Set", "Edit the sheet", "Save", "House rules", "Save"):
        desk.click(button)
    after = fight.get()
    assert after["revision"] == before["revision"] + 3
    assert (after["combatants"], after["rules"]) == (before["combatants"], before["rules"])


def test_the_gms_tools_and_carrying_the_survivors_on(served, visit):
    fight = served.create(example="skirmish")
    fight.do("start")
    fight.do("give_turn", who="Captain")
    desk = Desk(visit, fight)
    desk.open("Ives")
    for button, shown in (
        ("Force out", "is forced out of cover"),
        ("Take cover", "takes obstacle cover and holds it"),
        ("Sprint", "sprints"),
        ("Free legs", "frees the legs"),
        ("Spend off arm", "spends the off arm"),
        ("Pick up an object", "picks up an object"),
        ("dagger", "swaps to dagger"),
        ("Heavy", "has heavy concealment"),
        ("Hide from players", "is hidden"),
        ("Mark as fled", "flees"),
        ("Bring back", "returns"),
    ):
        desk.click(button)
        expect(desk.page.locator(".log .entry").first).to_contain_text(f"Ives {shown}")
    desk.click("Attack out of turn")
    expect(desk.title).to_have_text("Ives attacks")
    desk.open("Mara")
    desk.pick("place", "head")
    desk.press("2\n")
    desk.press("tThe door gives way\n")
    expect(desk.page.locator(".log .entry").first).to_have_text("The door gives way")

    desk.press("f")
    desk.page.get_by_role("button", name="Carry the survivors on").click()
    desk.dialog.get_by_role("checkbox", name="Tess").uncheck()
    desk.click("Set it up")
    expect(desk.title).to_have_text("Set up the fight")
    expect(desk.page.locator(".combatants .name")).to_have_text(["Mara", "Bram", "Ives"])
    expect(desk.card("Mara")).to_contain_text("head 2/3 Sensory Damage")


def test_a_copy_of_a_hidden_combatant_joins_hidden_with_typed_initiative(served, visit):
    fight = served.create(example="ambush")
    fight.do("hide", who="Wolf 2")
    turn = fight.do("start")["fight"]["turn"]
    desk = Desk(visit, fight)
    desk.open("Wolf 2")
    desk.click("Add a copy")
    desk.dialog.locator("[data-face]").first.focus()
    desk.press("12 11\n")
    wolf = fight.who("Wolf 3")
    assert (wolf["hidden"], wolf["initiative"], fight.get()["turn"]) == (True, 23, turn)
    assert wolf["sheet"] == fight.who("Wolf 2")["sheet"] | {"name": "Wolf 3"}


def test_the_whole_log_has_a_page_and_a_fight_can_be_deleted(served, visit):
    fight = served.create(example="duel")
    for number in range(30):
        fight.do("note", text=f"Note {number}")
    desk = Desk(visit, fight)
    desk.page.get_by_role("link", name="The whole log").click()
    expect(desk.page.locator(".entry")).to_have_count(31)
    desk.page.get_by_role("link", name="Back to the table").click()
    desk.page.wait_for_load_state()
    desk.click("Fight")
    desk.dialog.get_by_text("Delete this fight").click()
    desk.page.get_by_role("button", name="Delete it for good").click()
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("Run a fight")
    assert served.gm.get(fight.path).status_code == 404


def test_names_stay_text_on_every_page(served, visit):
    sheets = [{"name": n, "side": n, "weapons": [{"name": n}], "notes": n} for n in AWKWARD]
    fight = served.create(encounter={"system": "24-system", "combatants": sheets}, title="<b>")
    desk = Desk(visit, fight)
    players = visit(served.base + fight.get()["watch"])
    desk.press("d6 6 5 5 4 4 3 3 2 2\n")
    for name in AWKWARD:
        expect(desk.title).to_have_text(f"{name}’s turn")
        desk.press("11d1 1\ne")
        desk.dialog.get_by_text("Set any value").click()
        desk.dialog.locator("[name^='state.integrity']").fill("1")
        desk.click("Set")
        assert fight.who(name)["state"]["integrity"] == {name: 1}
        desk.click("Close")
        desk.press("n")
    for page in (desk.page, players):
        expect(page.locator(".combatants .name")).to_have_text(list(AWKWARD))
        expect(page.locator(".story").last).to_contain_text("<b> attacks K'tar with <b>: miss.")


def test_a_double_click_applies_once(served, visit):
    fight = served.create(example="skirmish")
    fight.do("start")
    desk = Desk(visit, fight)
    for delay in (0, 150):
        desk.page.get_by_role("button", name="Next turn").dblclick(delay=delay)
        desk.settle()
    assert fight.get()["revision"] == 3


def test_a_request_whose_answer_is_lost_is_resent_and_applies_once(served, visit):
    fight = served.create(example="duel")
    fight.do("start")
    desk = Desk(visit, fight)
    desk.page.route("**/actions", lambda route: (route.fetch(), route.abort()), times=1)
    desk.press("e7\n")
    expect(desk.dialog).to_be_hidden()
    assert fight.who("Knight")["state"] == {"hp": 53}


def test_a_tab_that_missed_its_updates_is_told_and_catches_up(served, visit):
    fight = served.create(example="duel")
    fight.do("start")
    desk = Desk(visit, fight)
    desk.page.route_web_socket("**/live?*", lambda line: None)
    desk.page.reload()
    fight.do("harm", who="Troll", amount=10)
    desk.press("m")
    expect(desk.page.locator("#toast")).to_contain_text("The fight has changed elsewhere")
    expect(desk.card("Troll")).to_contain_text("50/60")
    assert fight.get()["revision"] == 2


def test_another_tabs_change_shows_live_wipes_no_typing_and_is_not_overwritten(served, visit):
    fight = served.create(example="duel")
    fight.do("start")
    desk = Desk(visit, fight)
    desk.press("11d7 8")
    fight.do("harm", who="Troll", amount=10)
    expect(desk.card("Troll")).to_contain_text("50/60")
    desk.press(" 9")
    typed = desk.page.locator("[data-face]").evaluate_all("boxes => boxes.map(box => box.value)")
    assert typed[:4] == ["7", "8", "9", ""]

    desk.open("Troll")
    desk.dialog.get_by_text("Set any value").click()
    desk.fill(Active_defenses_of_1="0")
    fight.do("harm", who="Troll", amount=5)
    expect(desk.page.locator("#combatant-2")).to_contain_text("45/60")
    desk.click("Set")
    expect(desk.dialog).to_contain_text("The fight has changed elsewhere")
    assert fight.who("Troll")["state"] == {"hp": 45}
    desk.click("Set")
    assert fight.who("Troll")["state"] == {"hp": 45, "active_defenses": 0}


def test_the_players_page_follows_the_fight_through_a_restart(own_server, visit):
    server = own_server("ambush")
    fight = Remote(server, server.links["fight"])
    desk = Desk(visit, fight)
    desk.click("Players")
    expect(desk.dialog.get_by_role("img", name="QR code")).to_be_visible()
    players = visit(desk.dialog.locator("a.link").get_attribute("href"))
    expect(players.get_by_role("heading", level=1)).to_have_text("The fight hasn’t started")
    desk.click("Close")
    fight.do("hide", who="Wolf 2")
    fight.do("start", faces={"Mara": [12, 12]})
    expect(players.locator(".combatant")).to_have_count(3)
    assert "Wolf 2" not in players.content()

    server.kill()
    expect(desk.page.locator("#offline")).to_contain_text("isn’t answering")
    server.start()
    expect(desk.page.locator("#offline")).to_be_empty()
    desk.press("u")
    expect(players.get_by_role("heading", level=1)).to_have_text("The fight hasn’t started")


def test_a_note_keeps_its_own_line_breaks_and_gains_none(served, visit):
    fight = served.create(example="duel")
    fight.do("note", text="Rain")
    fight.do("note", text="Rain\nThunder")
    notes = Desk(visit, fight).page.locator(".log .note").all()
    two, one = (note.bounding_box()["height"] for note in notes)
    line = two - one
    assert line < one < 2 * line
