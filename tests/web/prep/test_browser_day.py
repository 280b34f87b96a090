"""The forecast of a day, and what a retreat would save: on the page and through the API."""

import re

from playwright.sync_api import expect

from web.browsing import Desk
from web.prep.test_prep import HERO, RAT, tiny

FOE = RAT | {"tier": 3, "hp": 3}


def test_a_day_is_planned_forecast_and_begun(served, visit):
    home = served.create(encounter=tiny(HERO | {"name": "<i>Ann", "hp": 9}, RAT))
    home.do("save", name="Day trippers")
    rats = served.create(title="<b>Rats", encounter=tiny(FOE))
    page = Desk(visit, home).page
    page.goto(served.base)
    page.get_by_role("article", name="Day trippers").get_by_text("Forecast a day").click()
    for number, fight in enumerate(["duel", str(rats.id), str(rats.id)], 1):
        page.locator(f"#pick-{number}").select_option(fight)
    page.get_by_label("Move fight 2 earlier").click()
    expect(page.locator("#pick-2")).to_have_value("duel")
    page.get_by_label("Remove fight 2").click()
    expect(page.locator("#pick-3")).to_have_value("")
    page.reload()
    page.get_by_role("button", name="Forecast the day").click()
    result = page.locator("[data-result]")
    expect(result).to_contain_text("The party wins both fights", timeout=60_000)
    expect(result.get_by_role("group", name="Arriving at 2. <b>Rats")).to_contain_text("<i>Ann")
    expect(result.get_by_role("img")).to_have_count(2)

    page.get_by_label("hit points").check()
    expect(result).to_be_empty()
    expect(page).to_have_url(re.compile("rest=hp"))
    page.get_by_role("button", name="Forecast the day").click()
    expect(result).to_contain_text("9.0 of 9", timeout=60_000)
    page.get_by_role("button", name="Set up the first fight").click()
    expect(page.locator(".combatant", has_text="<i>Ann")).to_contain_text("saved")

    party = next(s["id"] for s in served.gm.get("/api/library").json() if "trippers" in s["name"])
    asked = {"party": party, "fights": f"{rats.id},{rats.id}", "days": 200, "seed": 3}
    found = served.gm.get("/api/day", params=asked).json()
    assert found["fights"][1]["reached"] == found["fights"][0]["won"] > 100
    home.do("start")
    for wrong in ({"fights": home.id}, {"fights": "ambush"}, {"rest": "sleep"}, {"party": "x"}):
        assert served.gm.get("/api/day", params=asked | wrong).status_code == 422


def test_one_click_tells_what_a_retreat_would_save(served, visit):
    fight = served.create(encounter=tiny(HERO, HERO | {"name": "Bo"}, FOE | {"hp": 9}))
    desk = Desk(visit, fight, forecasts=True)
    box = desk.page.locator("[data-retreat]")
    desk.click("What would retreating save?")
    expect(box).to_contain_text("If party retreats at its first fall", timeout=60_000)
    expect(box.locator("[data-figure=fled]")).to_contain_text("never")
    assert fight.get("/retreat")["verdict"] in box.inner_text()
    fight.do("harm", who="Bo", amount=1)
    desk.catch_up()
    expect(box).to_be_empty()
