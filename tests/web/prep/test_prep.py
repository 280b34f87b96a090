"""The forecast and the fit, from the library's function to the table's routes."""

from dataclasses import replace

import pytest
from table.playing import Playing

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.lab.outlook import Estimate, by_habit
from buckler.table.actions import vary
from buckler.web.shared.templating import render

HERO = {"name": "Ann", "side": "party", "tier": 3, "hp": 4}
RAT = {"name": "Rat", "side": "foes", "tier": 2, "hp": 2}


def tiny(*sheets):
    return {"system": "echelon", "rules": {"initiative": "listed"}, "combatants": sheets}


def test_a_forecast_sharpens_to_what_solve_and_simulate_say():
    fight = buckler.build(tiny(HERO, HERO | {"name": "Bo", "hp": 2}, RAT | {"tier": 3, "count": 2}))
    first, *_, last = buckler.forecasts(fight, "Party")
    assert first.habit.rough and first.best is None and first.habit.win.error > 0
    for prospect, played in ((last.habit, fight), (last.best, fight.playing_best("foes"))):
        assert prospect.win == (pytest.approx(buckler.solve(played, "tactics").win["party"]), 0)
        other = buckler.simulate(played, 20_000, seed=5)
        down = other.toll["party"]["down"] / other.fights
        assert prospect.down.value == pytest.approx(down, abs=2 * prospect.down.error)
        assert prospect.rounds.value == pytest.approx(other.mean_rounds, rel=0.03)
        assert (prospect.dead, prospect.maimed, prospect.rough) == (None, None, False)
    assert last.best.win.value < last.habit.win.value


def test_those_who_are_out_already_are_no_loss_and_foes_by_habit_never_attack_best():
    plain = buckler.forecast(buckler.build(tiny(HERO, RAT)), "party")
    fallen = HERO | {"name": "Bo", "state": {"hp": 0}}
    cunning = RAT | {"tactics": {"attack": "best"}}
    assert buckler.forecast(buckler.build(tiny(HERO, fallen, cunning)), "party") == plain
    assert plain.habit.down == (pytest.approx(1 - plain.habit.win.value), 0)
    with pytest.raises(IllegalMove, match="somebody to fight"):
        buckler.forecast(buckler.build(tiny(HERO)), "party")


def test_the_24_system_has_deaths_and_lost_limbs():
    found = next(buckler.forecasts(buckler.load("ambush"), "party")).habit
    assert 0 < found.dead.value < found.down.value and found.maimed.value > 0
    assert list(found.at_risk) == ["Mara"]


def test_a_first_look_by_simpler_play_has_no_range_and_no_word():
    found = next(buckler.forecasts(buckler.load("skirmish"), "party"))
    assert found.habit.difficulty is None and found.as_json()["habit"]["win"]["error"] is None
    page = render("prep/forecast.html", found=found.as_json())
    assert "±" not in page and "Too early to say" in page and "greedy defense" in page


def test_a_first_look_by_the_sheets_own_habits_has_a_word_once_its_range_supports_one():
    def first(**hero):
        fight = tiny(HERO | hero, RAT) | {"tactics": {"defense": "greedy"}}
        return next(buckler.forecasts(buckler.build(fight), "party")).habit

    assert first(tier=8, hp=99).difficulty.word == "easy"
    even = replace(first(), win=Estimate(0.49, 0.03))
    assert even.difficulty is None and replace(even, rough=False).difficulty.word == "desperate"


@pytest.mark.parametrize("together", [False, True])
def test_the_forecast_is_of_the_fight_with_its_initiative_as_set(together):
    sheets = HERO | {"initiative_total": 14}, RAT | {"count": 2, "tier": 3}
    fight = buckler.build({"system": "echelon", "together": together, "combatants": sheets})
    exact = buckler.forecast(fight, "party").habit.win

    def started(rolls):
        totals = dict(enumerate([14, *rolls]))
        return buckler.solve(buckler.apply(fight, buckler.Start(totals))[0], "tactics").win["party"]

    # A rat goes first on 15 or more, and two alike ones may swap places.
    first = sum(a + b > 14 for a in range(1, 13) for b in range(1, 13)) / 144
    both, one, neither = started([20, 19]), started([20, 2]), started([3, 2])
    mixed = 0 if together else first * (1 - first)
    expected = (first - mixed) * both + 2 * mixed * one + (1 - first - mixed) * neither
    assert exact == (pytest.approx(expected, abs=1e-9), 0)
    for fights in (20_000, 200_000):  # the longer run walks a map of the fight
        habits = by_habit(fight)
        rate = buckler.simulate(habits, fights, 1).rates["party"]
        assert rate.rate == pytest.approx(buckler.solve(habits, "tactics").win["party"], abs=0.01)
    assert "Ann 14 [set]" in buckler.fight(fight, 1).log()[0]


def test_a_sampled_chance_is_never_shown_as_certain():
    found = buckler.forecast(buckler.build(tiny(HERO | {"tier": 8, "hp": 99}, RAT)), "party")
    found = replace(found, habit=replace(found.habit, win=Estimate(1.0, 0.001)))
    assert "<b>&gt;99.9%</b>" in render("prep/forecast.html", found=found.as_json())


def test_varying_keeps_a_kind_together_and_is_one_step(table):
    fight = Playing(table, "skirmish", start=False)
    before = fight.order
    fight.do("hide", who="Raider 2")
    fight.do("vary", who="raider", value=4)
    assert fight.order[5:] == [*(f"Raider {n}" for n in range(1, 5)), "Archer 1", "Archer 2"]
    assert fight.scene["Raider 4"].id in fight.scene.hidden
    fight.do("undo")
    assert fight.order == before
    fight.do("vary", who="Archer", value=1)
    was = [m.who.sheet.melee for m in fight.scene.members]
    fight.do("vary", who="foes", field="melee", value=5)
    step = 5 - max(was[4:])
    moved = [*was[:4], *(melee + step for melee in was[4:])]
    assert step and [m.who.sheet.melee for m in fight.scene.members] == moved
    assert {dial.who for dial in vary.dials(fight.scene)} == {"Captain", "Raider", "Archer", "foes"}
    for wrong in ({"who": "Mara"}, {"value": 0}, {"field": "melee", "value": 9}, {"field": "side"}):
        with pytest.raises(BadInput):
            fight.do("vary", **{"who": "Raider", "value": 1} | wrong)
    fight.do("start")
    with pytest.raises(IllegalMove):
        fight.do("vary", who="Raider", value=1)


def test_the_api_fits_a_fight_and_the_forecast_then_agrees(served):
    fight = served.create(encounter=tiny(HERO, RAT))
    found = fight.get("/fit", who="Rat", win=0.5)
    assert found["value"] > 1 and found["exact"]
    fight.do(**found["action"])
    assert fight.get("/forecast", rough=True)["best"]["rough"]
    assert fight.get("/forecast")["habit"]["win"]["value"] == pytest.approx(found["chance"])
    for wrong in ({"who": "Rat"}, {"who": "Ann", "win": 0.5}, {"who": "Rat", "win": 80}):
        assert served.gm.get(f"{fight.path}/fit", params=wrong).status_code == 422
    for kind in ("forecast", "fit"):
        assert served.client().get(f"{fight.path}/{kind}").status_code == 401
