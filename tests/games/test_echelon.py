"""E1 to E10, worked by hand from scripted dice. Both fighters are tier 2 unless told."""

from fractions import Fraction

import pytest
from support import after, echelon, state

import buckler

SWORD = {"weapons": ["sword"]}
BOW = {"weapons": [{"name": "bow", "range": "ranged"}]}


def read(**sheet):
    return buckler.check(echelon(sheet))["combatants"][0]


def harm(fight, defense, *faces, **orders):
    exchange = buckler.resolve(fight, "A", "B", defense, faces, **orders)
    return exchange.losses["damage_taken"], exchange.backlash


@pytest.mark.parametrize(("tier", "pool"), [("pre-basic", "1d6"), ("heroic", "4d6"), (8, "8d6")])
def test_e1_tiers(tier, pool):
    assert read(tier=tier)["passive"] == pool


@pytest.mark.parametrize(
    ("rules", "margin"),
    [({}, 1), ({"success_on": 4}, 0), ({"reading": "highest"}, 2), ({"reading": "sum"}, 3)],
)
def test_e2_readings(rules, margin):
    assert harm(echelon(SWORD, {}, **rules), "passive", [8, 5], [6, 4]) == (margin + 1, 0)


def test_e2_ones_are_shown_as_complications_and_change_nothing():
    fight = echelon(SWORD, {})
    exchange = buckler.resolve(fight, "A", "B", "passive", [[8, 1], [1, 1]])
    assert [roll.reads for roll in exchange.rolls] == [
        "1 success, 1 complication",
        "0 successes, 2 complications",
    ]
    assert harm(fight, "passive", [8, 1], [1, 1]) == harm(fight, "passive", [8, 2], [2, 2])


@pytest.mark.parametrize(
    ("weapon", "pool"),
    [
        ({}, "4d8"),
        ({"talents": [2]}, "2d10+2d8"),
        ({"talents": [3, 1]}, "1d12+2d10+1d8"),
        ({"talents": [1, 1, 1]}, "1d12+3d8"),
        ({"talents": [8]}, "4d10"),
        ({"dice": "1d12+2d4", "talents": [2]}, "1d12+1d6+1d4"),
        ({"dice": "Td10+1d6"}, "4d10+1d6"),
    ],
)
def test_e3_attack_pools(weapon, pool):
    assert read(tier=4, weapons=[{"name": "axe", **weapon}])["weapons"][0].split()[1] == pool + ","


def test_e3_unarmed_comes_last_and_only_without_a_melee_weapon():
    assert read(**BOW)["weapons"][1:] == ["unarmed 2d6, damage +1, melee"]
    assert read(weapons=[{"name": "whip", "range": "both"}])["weapons"][1:] == []


@pytest.mark.parametrize(
    ("material", "coverage", "bonus", "pool"),
    [
        ("leather", "piecemeal", 0, "1d8"),
        ("quilted", "standard", 0, "1d10"),
        ("hide", "full", 0, "2d12"),
        ("scale", "piecemeal", 0, "2d8"),
        ("reinforced_chain", "standard", 0, "3d10"),
        ("plate", "full", 2, "5d12"),
    ],
)
def test_e4_armor_dice(material, coverage, bonus, pool):
    layer = {"material": material, "coverage": coverage, "bonus": bonus}
    assert read(tier=1, armor=[layer])["passive"] == pool


def test_e5_the_body_is_always_a_layer_and_order_is_nothing():
    assert read(tier=5, armor=["1d12", "2d4"])["passive"] == "1d12+4d6"
    assert read(armor=["3d8", "1d12"])["passive"] == read(armor=["1d12", "3d8"])["passive"]


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ({"unaware": True}, "unaware"),
        ({"helpless": True, "unaware": True}, "helpless"),
        ({"active_defenses": 0}, "no active defense is left"),
    ],
)
def test_e6_what_bars_an_active_defense(condition, reason):
    fight = echelon(SWORD, SWORD | {"state": condition})
    odds = buckler.odds(fight, "A", "B")
    assert [row.defense for row in odds.options] == ["passive"]
    assert odds.unavailable[0].defense == "active:sword"
    with pytest.raises(buckler.IllegalMove, match=reason):
        harm(fight, "active", [1, 1], [1, 1])


def test_e6_a_use_is_spent_even_on_a_win_and_returns_as_the_round_ends():
    fight = echelon(SWORD, SWORD, active_defenses=2)
    defender = buckler.resolve(fight, "A", "B", "active:sword", [[1, 1], [8, 8]]).defender
    assert state(defender) == {"active_defenses": 1}
    assert defender.fighter.start_turn(defender.state) == defender.state
    assert defender.fighter.end_round(defender.state) == fight["B"].state


def test_e7_armor_plays_no_part_in_an_active_defense():
    odds = buckler.odds(echelon(SWORD, SWORD | {"armor": ["5d12"]}), "A", "B")
    assert [row.option.rating[1] for row in odds.options] == ["5d12", "2d8"]


@pytest.mark.parametrize(
    ("ties", "expected"),
    [("both", (1, 1)), ("attacker", (1, 0)), ("defender", (0, 1)), ("neither", (0, 0))],
)
@pytest.mark.parametrize("faces", [[2, 3], [5, 3]])
def test_e7_ties_even_at_nothing(ties, expected, faces):
    assert harm(echelon(SWORD, SWORD, ties=ties), "active", faces, faces) == expected


def test_e7_odds_by_hand():
    # 1d8 succeeds half the time and 1d6 a third. The attacker loses only at 0 against 1.
    passive = buckler.odds(echelon(SWORD | {"tier": 1}, {"tier": 1}), "A", "B")["passive"]
    assert passive.hit == Fraction(5, 6)
    assert passive.spread == {
        "no damage": Fraction(1, 6),
        "1 damage": Fraction(1, 2),
        "2 damage": Fraction(1, 3),
    }


def test_e8_damage_is_the_margin_and_the_winners_weapon():
    maul, knife = ({"weapons": [{"name": "w", "damage": damage}]} for damage in (3, 0))
    assert harm(echelon(maul, knife), "active", [5, 5], [1, 1]) == (5, 0)
    assert harm(echelon(maul, knife), "active", [1, 1], [5, 5]) == (0, 2)
    assert harm(echelon(maul, knife), "passive", [1, 1], [5, 5]) == (0, 0)


@pytest.mark.parametrize(
    ("attack", "defense", "dealt"),
    [
        ("ranged", "melee", 0),
        ("ranged", "ranged", 3),
        ("ranged", "both", 3),
        ("melee", "ranged", 0),
        ("both", "ranged", 0),
        ("both", "melee", 3),
    ],
)
def test_e8_the_means_to_harm(attack, defense, dealt):
    sheets = ({"weapons": [{"name": "w", "range": reach}]} for reach in (attack, defense))
    assert harm(echelon(*sheets), "active:w", [1, 1], [5, 5]) == (0, dealt)


def test_e8_both_can_fall_together():
    frail = SWORD | {"hp": 1}
    exchange = buckler.resolve(echelon(frail, frail), "A", "B", "active", [[5, 1], [1, 5]])
    assert exchange.attacker.is_out and exchange.defender.is_out


def test_e9_an_aura_burns_whatever_happens_and_adds_to_the_counterblow():
    fiery = SWORD | {"aura": {"dice": "2d10", "damage": 2}, "hp": 1}
    fight = echelon(SWORD, fiery)
    assert harm(fight, "passive", [5, 5], [1, 1], [9, 9], [6, 1]) == (1, 3)
    assert harm(fight, "active", [1, 1], [5, 1], [1, 1], [1, 1]) == (0, 2 + 2)
    assert harm(fight, "passive", [1, 1], [5, 1], [1, 1], [6, 1]) == (0, 0)


def test_e9_an_aura_rolls_against_the_attackers_armor_and_never_at_range():
    fiery = {"aura": {"dice": "2d10"}}
    rolls = buckler.odds(echelon({"armor": "3d12"}, fiery), "A", "B")["passive"].option.chance.rolls
    assert [roll.dice for roll in rolls[2:]] == [(10, 10), (12, 12, 12)]
    assert buckler.odds(echelon(BOW, fiery), "A", "B")["passive"].costs["damage_dealt"] == 0


def test_e10_hit_points():
    assert read(tier=3)["state"].startswith("12/12 hp")
    fight = echelon(SWORD, {}, hp_per_tier=1)
    exchange = buckler.resolve(fight, "A", "B", "passive", [[8, 8], [1, 1]])
    assert state(exchange.defender) == {"hp": 0}
    with pytest.raises(buckler.IllegalMove, match="B is out of the fight"):
        buckler.odds(after(fight, exchange), "A", "B")


def test_greedy_breaks_an_exact_tie_toward_the_earlier_option():
    assert buckler.odds(echelon(BOW, {}), "A", "B").greedy == "passive"
    twins = {"weapons": ["sword", "sabre"]}
    assert buckler.odds(echelon(SWORD, twins), "A", "B").greedy == "active:sword"


def test_greedy_counts_only_the_damage_that_the_attacker_can_still_take():
    defender = {"armor": "4d12", "weapons": [{"name": "maul", "damage": 9}]}
    picks = [
        buckler.odds(echelon({"tier": 4, "hp": hp, **SWORD}, defender), "A", "B").greedy
        for hp in (20, 1)
    ]
    assert picks == ["active:maul", "passive"]


def test_awareness_can_be_ruled_for_one_attack():
    asleep = echelon(SWORD, {"state": {"unaware": True}})
    assert len(buckler.odds(asleep, "A", "B", unaware=False).options) == 2
    assert len(buckler.odds(echelon(SWORD, {}), "A", "B", unaware=True).options) == 1


def test_rolls_with_too_many_combinations_are_refused():
    huge = {"armor": "40d20", "weapons": [{"name": "w", "dice": "40d20"}]}
    assert buckler.odds(echelon(huge, huge), "A", "B")["passive"].hit > Fraction(1, 2)
    with pytest.raises(buckler.TooLarge, match="200,000 combinations"):
        buckler.odds(echelon(huge, huge, reading="sum"), "A", "B")
