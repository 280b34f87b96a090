"""Each finding, on an encounter built to make it true and on one built to make it false."""

import pytest

import buckler
from buckler.lab.balance import changes, notes, whole_fight
from buckler.lab.balance.game_report import report_for
from buckler.lab.outlook import Judge
from lab.cast import GREEDY, echelon

JUDGE = Judge(2_000, toll=True)
PLATE = [{"material": "plate", "coverage": "full", "bonus": 3}]


def _outcome(encounter):
    return whole_fight.winner(encounter, JUDGE(encounter), "us").finding


@pytest.mark.parametrize(
    ("hero", "favorite", "flag"),
    [
        ({"tier": 6}, "The favorite is us", "one-sided"),
        ({"tier": 1}, "The favorite is them", "one-sided"),
        ({"hp": 15}, "The favorite is us", ""),
        ({}, "There is no clear favorite", "even"),
    ],
)
def test_who_wins(hero, favorite, flag):
    winner = _outcome(echelon(hero))
    assert winner.text.startswith(favorite)
    assert winner.flag == flag


def test_fights_of_one_length_are_given_no_range():
    winner = _outcome(echelon({"hp": 1}, {"hp": 1}))
    assert winner.text.endswith("At least nine fights in ten take 1 round.")


def test_a_finding_says_whether_it_is_solved_or_simulated():
    solved = _outcome(echelon({"hp": 15}))
    assert solved.basis.startswith("Exact: the solved fight")
    assert f"{buckler.solve(echelon({'hp': 15})).win['us']:.1%} of fights" in solved.text
    crowd = _outcome(echelon({"count": 5, "tier": 1} | GREEDY, {"count": 5, "tier": 1} | GREEDY))
    assert crowd.basis == "Sampled: 2,000 simulated fights" and not crowd.as_json()["exact"]


def test_a_stalemate_and_no_fight():
    assert _outcome(echelon(max_rounds=2)).flag == "stalemate"
    assert _outcome(echelon({}, {"state": {"hp": 0}})).kind == "no_fight"


def test_the_cost_names_who_is_most_at_risk():
    frail = {"name": "Squire", "side": "us", "hp": 1}
    outlook = JUDGE(echelon({"tier": 4}, {"hp": 4}, frail))
    told = whole_fight.cost(outlook, "us").finding.text
    assert f"goes down in {outlook.sampled.toll['us']['down'] / 2_000:.1%} of" in told
    assert "Squire is most at risk" in told and "dies" not in told


def test_good_play_is_measured_against_greedy_and_against_good_enemies():
    foes = {"tier": 1, "hp": 2}, {"name": "Ogre", "tier": 4, "hp": 3}
    encounter = echelon({"hp": 6} | GREEDY, *foes, initiative="listed")
    ways = {way: JUDGE(one) for way, one in whole_fight.ways_to_play(encounter, "us").items()}
    greedy, defending, both, against = (one.score("us").value for one in ways.values())
    assert against <= greedy == pytest.approx(buckler.solve(encounter, "tactics").score["us"])
    assert greedy < defending < both
    assert whole_fight.play(ways, "us").finding.basis == "Exact: the solved fight"


def test_only_an_upgrade_that_pays_is_recommended():
    def told(hero):
        encounter = echelon(hero, {"hp": 4})
        found, risk = buckler.upgrades(encounter, "Hero"), JUDGE(encounter).toll("us")
        return changes.upgrades(found, risk).finding.text

    assert "tier 4 (heroic) (+" in told({})
    assert told({"hp": 60}).startswith("No upgrade for Hero")


def _against(**rules):
    before = echelon({"armor": PLATE, "active_defenses": 0, "hp": 4})
    both = before, before.with_rules(rules)
    margins = report_for(before.game).notes[-1]
    tried = [tuple(notes.run(margins, one, house_rules=False) for one in both)]
    return changes.against(both, tuple(map(JUDGE, both)), tried, "us").finding


def test_before_and_after():
    summed = _against(reading="sum")
    assert summed.flag == "changed" and "goes from holds to" in summed.text
    assert (_against(max_rounds=99).flag, _against(max_rounds=99).text.count("no clear")) == ("", 1)
    assert "nothing changes" in _against(ties="both").text
