from collections import Counter
from itertools import product

import brute
import pytest
from support import by_habit, cases, echelon, party, twentyfour

import buckler
from buckler import limits
from buckler.core import machine
from buckler.core.fight_rules import turn_order
from buckler.engine.exact.solve import turn_orders

PASSIVE = {"tactics": {"defense": "passive"}}


@pytest.mark.parametrize(("name", "score"), [("bridge", 0.9648665874), ("duel", 0.7124981983)])
def test_the_examples(name, score):
    solved = buckler.solve(by_habit(name))
    assert solved.score["party"] == pytest.approx(score, abs=1e-9)
    assert solved.win["party"] + solved.draw + solved.loss["party"] == pytest.approx(1)


def test_a_duel_by_hand():
    # 1d6 against 1d6: the attacker loses only at 0 against 1, so it hits with p = 7/9.
    frail = {"tier": 1, "hp": 1, **PASSIVE}
    solved = buckler.solve(echelon(frail, frail, initiative="listed"), "tactics")
    both_miss = (2 / 9) ** 2
    assert solved.win["red"] == pytest.approx(7 / 9 / (1 - both_miss), abs=1e-12)
    assert solved.rounds == pytest.approx(1 / (1 - both_miss), abs=1e-12)
    assert solved.draw == 0


def test_a_fight_that_never_ends_is_a_draw():
    idle = {"tactics": {"attack": "hold"}}
    for fight in (twentyfour(idle, idle), twentyfour({}, {"cover": "total"})):
        solved = buckler.solve(fight)
        assert (solved.score, solved.draw, solved.rounds) == ({"red": 0.5, "blue": 0.5}, 1, None)


def test_a_fight_that_only_sometimes_ends():
    # A can fell B but never C, who is in total cover. B can fell A first.
    beast = {"stamina": 0, "body": {"core": 1, "head": 0, "arms": 0, "legs": 0}}
    beast |= {"weapons": [{"name": "bite", "hands": 0}], "tactics": {"defense": "none"}}
    solved = buckler.solve(
        twentyfour(beast, beast, {"cover": "total"}, initiative="listed"), "tactics"
    )
    hit = 78 / 144
    assert solved.endless == pytest.approx(hit / (1 - (1 - hit) ** 2), abs=1e-12)
    assert solved.win == pytest.approx({"red": 0, "blue": 1 - solved.endless}, abs=1e-12)


def test_the_leader_ends_a_fight_that_both_could_stall():
    # Neither can pierce the other's armor, so harm comes only from an active defense.
    def fighter(dice, hp):
        return {"hp": hp, "armor": "20d4", "weapons": [{"name": "w", "dice": dice}]}

    even = buckler.solve(echelon(fighter("1d6", 3), fighter("1d6", 3), reading="sum"))
    assert even.score == pytest.approx({"red": 0.5, "blue": 0.5}, abs=1e-9)
    uneven = buckler.solve(echelon(fighter("3d6", 30), fighter("1d2", 3), reading="sum"))
    assert (uneven.win["red"], uneven.endless) == (1, 0)


def test_a_loop_that_is_very_seldom_left():
    # A hit needs each of ten d20s to fail, and a tie is nobody's: about one in a hundred million.
    def tank(count):
        return {"tier": 1, "hp": 1, "armor": f"{count}d20", **PASSIVE}

    solved = buckler.solve(
        echelon(tank(10), tank(11), ties="neither", initiative="listed"), "tactics"
    )
    first, second = 0.2**11 / 3, 0.2**10 / 3
    ends = first + second - first * second
    assert solved.win["red"] == pytest.approx(first / ends, abs=1e-10)
    assert solved.rounds == pytest.approx(1 / ends, rel=1e-9)


def test_turn_orders_against_every_roll():
    bonuses = (0, 3, 0)
    totals = Counter(a + b for a in range(1, 13) for b in range(1, 13))
    expected = Counter()
    for rolls in product(totals, repeat=3):
        order = tuple(
            turn_order([roll + bonus for roll, bonus in zip(rolls, bonuses, strict=True)])
        )
        expected[order] += totals[rolls[0]] * totals[rolls[1]] * totals[rolls[2]] / 144**3
    fight = echelon(*({"initiative": bonus} for bonus in bonuses))
    assert turn_orders(fight) == pytest.approx(dict(expected), abs=1e-12)


@pytest.mark.parametrize("case", cases("solve")[::4])
def test_best_is_never_below_the_tactics_where_only_one_side_chooses(case):
    sheets = case["encounter"]["combatants"]
    if case["encounter"]["system"] == "echelon":
        stuck = {"active_defenses": 0, "state": {}}
    else:
        stuck = {"state": {"helpless": True}}
    sheets = [sheet if sheet["side"] == "blue" else sheet | stuck for sheet in sheets]
    fight = buckler.build(case["encounter"] | {"combatants": sheets})
    assert (
        buckler.solve(fight).score["blue"] >= buckler.solve(fight, "tactics").score["blue"] - 1e-12
    )


def test_a_fight_that_is_already_over():
    solved = buckler.solve(echelon({}, {"state": {"hp": 0}}))
    assert (solved.score, solved.rounds) == ({"red": 1, "blue": 0}, 0)


@pytest.mark.parametrize("sides", [["a"], ["a", "b", "c"]])
def test_it_takes_two_sides(sides):
    with pytest.raises(buckler.BadInput, match="two sides"):
        buckler.solve(party("24-system", *({"side": side} for side in sides)))


@pytest.mark.parametrize(("name", "limit"), [("skirmish", "turn orders"), ("ambush", "states")])
def test_a_large_fight_is_refused_with_the_way_forward(name, limit):
    with pytest.raises(buckler.TooLarge, match=f"{limit}.*buckler simulate.*buckler advise"):
        buckler.solve(buckler.load(name))


@pytest.mark.parametrize(
    "limit", ["SOLVE_STATES", "SOLVE_MOVES", "SOLVE_OUTCOMES", "SOLVE_TOTAL_STATES"]
)
def test_each_limit_is_kept(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2_000)
    with pytest.raises(buckler.TooLarge, match="limit of 2,000"):
        buckler.solve(buckler.load("duel"))


def test_a_24_system_fight_in_which_both_have_a_choice():
    frail = {"stamina": 1, "athletics": 4, "body": {"head": 0, "core": 1, "arms": 1, "legs": 0}}
    fight = twentyfour(frail, frail | {"melee": 2}, initiative="listed", stamina_floor=0)
    begun = machine.apply(fight, machine.Start())[0]
    best, usual = (buckler.solve(fight, defense).score["red"] for defense in ("best", "tactics"))
    assert best == pytest.approx(brute.score(begun, "red", best=True), abs=1e-10)
    assert usual == pytest.approx(brute.score(begun, "red"), abs=1e-10)
    assert abs(best - usual) > 1e-4
