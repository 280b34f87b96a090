"""The lab's answers with allies, bystanders, places and morale."""

import re

import pytest

import buckler
from buckler.lab.balance.setups import attackers, players_side
from buckler.lab.forecast import against
from buckler.table.actions import vary
from buckler.table.scene.new_fight import from_encounter

ANN = {"name": "Ann", "side": "party", "tier": 2, "hp": 3}
BO = ANN | {"name": "Bo"}
RAT = {"name": "Rat", "side": "foes", "tier": 3, "hp": 4}
GOAT = {"name": "Goat", "side": "goats", "tier": 5}


def fight(*sheets, **more):
    usual = {"rules": {"initiative": "listed"}, "tactics": {"defense": "greedy", "target": "first"}}
    return buckler.build({"system": "echelon", **usual, "combatants": sheets, **more})


ONE_SIDE = fight(ANN, BO, RAT)
TEAMS = fight(
    GOAT, ANN, BO | {"side": "watch"}, RAT, allies=[["party", "watch"]], bystanders="goats"
)


def test_an_ally_counts_as_one_of_the_side_and_a_bystander_as_nobody():
    """So each answer is that of the same fight with one side, and without the goat."""

    def answers(encounter):
        rows = buckler.sweep(encounter, "Rat.hp=3,6", solve=True, defense="tactics")
        fitted = buckler.fit(encounter, "Rat.hp=2..5", "party", win=0.4)
        found = buckler.forecast(encounter, "party")
        return [
            *(row["score"]["party"] for row in rows),
            fitted.value,
            fitted.chance.value,
            found.habit.win.value,
            found.best.win.value,
            *sorted(each.gain for each in buckler.upgrades(encounter, "Ann").upgrades),
            buckler.tune(encounter, "Ann", 2, changes=1).in_force.fight.win("party").value,
        ]

    assert answers(TEAMS) == pytest.approx(answers(ONE_SIDE))


def test_only_enemies_are_foes():
    best = against(TEAMS, "party", best=True)
    assert [who.name for who in best.combatants if who.fighter.attacks_best] == ["Rat"]
    assert [who.name for who in attackers(TEAMS, TEAMS["Ann"])] == ["Rat"]
    assert {dial.who for dial in vary.dials(from_encounter("", TEAMS))} == {"Rat"}
    nameless = fight(GOAT, ANN | {"side": "reds"}, RAT, bystanders="goats")
    assert players_side(nameless) == "reds"


def test_a_bystander_has_no_score():
    for ask in (
        lambda: buckler.forecast(TEAMS, "goats"),
        lambda: buckler.retreat(TEAMS, "goats"),
        lambda: buckler.fit(TEAMS, "Rat.hp=2..5", "goats", win=0.5),
        lambda: buckler.upgrades(TEAMS, "Goat"),
    ):
        with pytest.raises(buckler.BadInput, match="bystander"):
            ask()


def test_one_who_can_flee_or_be_saved_by_an_ally_may_lose_without_falling():
    timid = fight(ANN | {"tactics": {"flee": {"health": 2}}}, RAT)
    found = buckler.forecast(timid, "party").habit
    assert found.fled.value > 0.1
    assert found.win.value + found.fled.value + found.down.value == pytest.approx(1, abs=0.02)
    helped = buckler.forecast(TEAMS, "party").habit
    assert helped.fled is None and helped.down.value > 1 - helped.win.value + 0.05


def test_the_fallen_still_count_for_morale_in_a_forecast():
    coward, fallen = RAT | {"tactics": {"flee": {"fallen": 1}}}, RAT | {"state": {"hp": 0}}
    found = buckler.forecast(fight(coward, fallen | {"name": "Mouse"}, ANN), "party")
    assert found.habit.win.value == 1


def test_a_retreat_is_the_fight_with_that_morale():
    found = buckler.retreat(ONE_SIDE, "party")
    timid = {"tactics": {"flee": {"fallen": 1}}}
    exact = buckler.solve(fight(ANN | timid, BO | timid, RAT), "tactics").win["party"]
    assert found.retreating.win.value == pytest.approx(exact)
    assert found.staying.fled is None and found.retreating.fled.value > 0.3
    assert found.fallen[1] < found.fallen[0] - 0.2 and "in place of" in found.verdict()
    earlier = fight(ANN, BO, ANN | {"name": "Cy", "state": {"hp": 0}}, RAT)
    assert buckler.retreat(earlier, "party").retreating.win.value == pytest.approx(exact)


@pytest.mark.slow
def test_the_report_sets_a_team_against_its_enemies():
    placed = TEAMS.with_places(["door", "hall"], {"Rat": "hall"})
    page = re.sub(r"\s+", " ", buckler.report(placed))
    assert "party (Ann) with watch (Bo) against foes (Rat), while goats (Goat) stand by" in page
    assert re.search(r"party \(with watch\)[^.]*wins \S+ of fights, and foes", page)
    assert "win for party and" in page and "win for goats" not in page
    assert "Also ours, with no house rule" in page
