"""The review, the recap and copies, from a real server and in a browser."""

import re

import pytest
from playwright.sync_api import expect
from support import HABITS

from web.browsing import Desk

pytestmark = pytest.mark.slow
KNIGHT = {"name": "Knight", "side": "party", "tier": 3, "hp": 6, "weapons": [{"name": "sword"}]}
OGRE = {"name": "Ogre", "side": "foes", "tier": 2, "hp": 5, "weapons": [{"name": "club"}]}
DUEL = {"system": "echelon", "tactics": HABITS, "combatants": [KNIGHT, OGRE]}


def played(served, blows=3):
    """The knight deals 2 damage a blow, and takes 1 between them. The third ends the fight."""
    fight = served.create(encounter=DUEL)
    fight.do("start", faces={"Knight": [9, 9], "Ogre": [1, 1]})
    for blow in range(blows):
        if blow:
            fight.do("attack", defender="Knight", defense="passive", faces=[[1, 1], [1, 1, 1]])
            fight.do("next")
        fight.do("attack", defender="Ogre", defense="passive", faces=[[8, 1, 1], [1, 1]])
        if blow < 2:
            fight.do("next")
    return fight


def test_the_api(served):
    fight = played(served)
    found, theirs = fight.get("/review"), fight.get("/review", side="Foes")
    assert (found["side"], found["exact"], found["end"], theirs["end"]) == ("party", True, 1, 0)
    assert set(found["totals"]) == {"choices", "dice", "game_master"}
    assert sum(step["change"] for step in found["steps"]) == pytest.approx(1 - found["start"])
    defense = found["steps"][2]
    assert (defense["cause"], defense["who"], defense["what"]) == ("choice", "Ogre", "defense")
    assert defense["cost"] > 0 and defense["better"] == "active club against Knight"
    assert "cost" not in found["steps"][0] and found["combatants"][0]["put_out"] == ["Ogre"]
    fight.do("undo")
    assert len(fight.get("/review")["steps"]) == len(found["steps"]) - 3

    def asked(path, client=served.gm):
        return client.get(fight.path + path)

    assert "Did you mean 'party'?" in asked("/review?side=prty").json()["error"]
    assert asked("/recap.html?player=true").status_code == 422  # and not the game master's file
    assert "The chance for" not in asked("/recap.html?players=true").text
    assert "The chance for" in asked("/recap.html?players=true&odds=true").text
    with served.client() as stranger:
        assert asked("/recap.html?players=true", stranger).status_code == 401
    twice = [served.gm.post(f"{fight.path}/copies", json={"place": 2, "key": "k"}) for _ in "12"]
    assert twice[0].json()["id"] == twice[1].json()["id"] != fight.id


def test_the_end_opens_on_the_review_which_leads_to_a_copy_and_a_recap(served, visit, tmp_path):
    fight = played(served)
    page = Desk(visit, fight, forecasts=True).page
    expect(page.locator("#review .moments li")).to_have_count(3)
    page.locator(".moments a").last.click()
    ogre = page.locator("#replay .combatant", has_text="Ogre")
    expect(page.locator(".story.shown")).to_contain_text(" attacks ")
    expect(page.locator(".parts")).to_contain_text("The best option, active club against Knight")
    page.get_by_role("slider").fill("2")
    expect(ogre).to_contain_text("3/5")
    page.get_by_role("button", name="Back").click()
    expect(ogre).to_contain_text("5/5")
    page.keyboard.press("ArrowRight")

    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the players’ recap").click()
    saved.value.save_as(tmp_path / "recap.html")
    size = {"width": 320, "height": 640}
    phone = visit((tmp_path / "recap.html").as_uri(), viewport=size, offline=True)
    phone.get_by_role("button", name="Next").click()
    expect(phone.locator(".story.shown p")).to_have_text("Knight attacks Ogre with sword: hit.")
    assert phone.evaluate("document.documentElement.scrollWidth") == 320

    page.get_by_role("button", name="Play on from here").click()
    expect(page.locator("#board h1")).to_contain_text("from round 1")
    expect(page.locator(".combatant", has_text="Ogre")).to_contain_text("3/5")
    assert fight.who("Ogre")["state"] == {"hp": 0}


def test_the_line_fills_in_after_quick_play(served, visit):
    fight = played(served, blows=2)
    line = Desk(visit, fight, advised=True).page.locator("#chances polyline")
    points = fight.get()["revision"]
    expect(line).to_have_attribute("points", re.compile(rf"^(\S+ ){{{points - 1}}}\S+$"))
