"""Each finding, on an encounter built to make it true and on one built to make it false."""

import pytest

import buckler
from buckler.games.twentyfour.report import _leverage
from buckler.lab.balance import against, notes, whole_fight
from buckler.lab.balance.game_report import report_for
from buckler.lab.balance.setups import pairs
from lab.cast import echelon, kinds, twentyfour

PLATE = [{"material": "plate", "coverage": "full", "bonus": 3}]


def _outcome(encounter):
    return whole_fight.tell(encounter, whole_fight.measure(encounter, 200_000)).findings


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
    winner, _ = _outcome(echelon(hero))
    assert winner.text.startswith(favorite)
    assert (winner.flag, winner.exact) == (flag, False)


def test_fights_of_one_length_are_given_no_range():
    winner, _ = _outcome(echelon({"hp": 1}, {"hp": 1}))
    assert winner.text.endswith("At least nine fights in ten take 1 round.")


def test_a_small_fight_is_also_solved():
    _, solved = _outcome(echelon({"hp": 15}))
    assert solved.exact
    assert f"{buckler.solve(echelon({'hp': 15})).win['us']:.1%} for us" in solved.text


def test_a_stalemate_and_no_fight():
    assert kinds(_outcome(echelon(max_rounds=2))) == ["winner", "solved", "stalemate"]
    assert kinds(_outcome(echelon({}, {"state": {"hp": 0}}))) == ["no_fight"]


def test_leverage_that_deals_fewer_wounds_is_told():
    def told(**rules):
        encounter = twentyfour({"armor": "medium"}, {"weapons": "greataxe", "melee": 2}, **rules)
        return _leverage(encounter, pairs(encounter, "Hero")).text[0]

    assert "can deal fewer" in told() and "never" in told(crit_wounds=0)


def _against(**rules):
    def side(encounter):
        margins = notes.run(report_for(encounter.game).notes[-1], encounter, house_rules=False)
        return against.Measures(encounter, whole_fight.measure(encounter, 200_000), [margins])

    before = echelon({"armor": PLATE, "active_defenses": 0, "hp": 4})
    found = against.tell(side(before), side(before.with_rules(rules))).findings
    return {finding.kind.removeprefix("against:"): finding.flag for finding in found}


def test_before_and_after():
    assert _against(reading="sum") == dict.fromkeys(["wins", "note"], "changed")
    assert _against(max_rounds=99) == {"wins": ""}
    assert _against(ties="both") == {"same": ""}
