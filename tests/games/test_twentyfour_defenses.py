"""T1, T2 and T4 to T8, worked by hand. Attackers have Melee 0 (2d12) unless told."""

import pytest
from support import after, state, twentyfour

import buckler

SWORD = {"weapons": ["sword"]}
BOW = {"weapons": ["bow"]}
MISS = [[1, 2]]


def dcs(defender, attacker=SWORD, rules=None, **orders):
    odds = buckler.odds(twentyfour(attacker, defender, **(rules or {})), "A", "B", **orders)
    return {row.defense: row.option.rating[1] for row in odds.options}


def barred(defender, attacker=SWORD):
    return dict(buckler.odds(twentyfour(attacker, defender), "A", "B").unavailable)


def attack(attacker, **orders):
    return buckler.odds(twentyfour(attacker, {}), "A", "B", **orders).attack


def dice(attacker, **orders):
    odds = buckler.odds(twentyfour(attacker, {}), "A", "B", **orders)
    return odds["none"].option.chance.rolls[0].dice


def declared(defender, *defenses, **rules):
    """The defender's state after some attacks that miss."""
    fight = twentyfour(SWORD, defender, **rules)
    for defense in defenses:
        fight = after(fight, buckler.resolve(fight, "A", "B", defense, MISS))
    return state(fight["B"])


@pytest.mark.parametrize("rank", range(7))
def test_t1_a_ranks_average(rank):
    assert dcs({"athletics": rank})["dodge"] == 13 + rank


def test_t1_any_two_dice_and_a_bonus_round_up():
    assert dcs({"athletics": "d7+d12+5"})["dodge"] == 16  # 4 + 6.5 + 5


@pytest.mark.parametrize(("leverage", "die"), [(1, 4), (2, 6), (3, 8), (4, 10), (5, 12), (9, 12)])
def test_t1_leverage_adds_one_die(leverage, die):
    assert dice(SWORD, leverage=leverage) == (12, 12, die)


@pytest.mark.parametrize(
    ("melee", "faces", "orders", "outcome"),
    [
        (0, [6, 6], {}, "miss"),
        (0, [7, 6], {}, "hit"),
        (0, [12, 1], {}, "Partial Critical"),
        (0, [12, 1], {"pressure": 1}, "miss"),
        (0, [12, 12], {}, "Legendary"),
        (0, [12, 12], {"pressure": 12}, "miss"),
        ("2d12+2", [11, 11], {}, "Legendary"),
        (0, [9, 8, 4], {"leverage": 1}, "Partial Critical"),  # the d4 isn't kept, but it shows 4
        (0, [9, 1, 5], {"leverage": 2}, "hit"),
        (0, [5, 5, 5], {"leverage": 2}, "miss"),
    ],
)
def test_t2_results(melee, faces, orders, outcome):
    fight = twentyfour(SWORD | {"melee": melee}, {})
    assert buckler.resolve(fight, "A", "B", "none", [faces], **orders).outcome == outcome


@pytest.mark.parametrize(
    ("recovery", "stamina"), [(0, {"stamina": 1}), (1, {"stamina": 2}), (5, {})]
)
def test_t4_stamina_returns_up_to_its_full_value(recovery, stamina):
    who = twentyfour({"state": {"stamina": 1}}, stamina_recovery=recovery)["A"]
    assert state(who.with_state(who.fighter.start_turn(who.state))) == stamina


def test_t5_a_defense_spends_its_limbs_hit_or_miss():
    assert declared({"weapons": ["greatsword"]}, "parry") == {"spent": ["main_arm", "off_arm"]}
    assert declared({"shield": True}, "shield") == {"spent": ["off_arm"]}
    assert declared({"shield": True}, "shield", "shield") == {"spent": ["main_arm", "off_arm"]}
    with pytest.raises(buckler.IllegalMove, match="the main arm is spent"):
        declared(SWORD, "parry", "parry")


def test_t5_a_repeatable_defense_holds_its_arms_for_that_option_alone():
    both = {"shield": True, "object": True}
    assert declared(both, "shield", "shield", repeatable="block") == {"held": {"off_arm": "shield"}}
    held = declared(both, "shield", "object", repeatable="block")["held"]
    assert held == {"main_arm": "object", "off_arm": "shield"}
    with pytest.raises(buckler.IllegalMove, match="held for shield"):
        declared(both, "shield", "off_arm", repeatable="block")


def test_t5_a_dodge_keeps_cover_only_while_it_is_repeatable():
    covered = {"cover": "obstacle", "hold_cover": True}
    assert dcs(covered | {"state": declared(covered, "dodge")}, BOW)["none"] == 15
    assert dcs(covered | {"state": declared(covered, "dodge", repeatable=[])}, BOW)["none"] == 14


@pytest.mark.parametrize(
    ("condition", "dc"),
    [({"unaware": True}, 12), ({"helpless": True}, 11), ({"wounds": {"legs": 3}}, 14)],
)
def test_t5_who_holds_cover_from_the_start(condition, dc):
    assert dcs({"cover": "obstacle", "hold_cover": True, "state": condition}, BOW)["none"] == dc


@pytest.mark.parametrize(
    ("weapon", "style", "limbs"),
    [
        ("axe", "focused", {"spent": ["main_arm"]}),
        ("sword", "wild", {"held": {"main_arm": "parry"}}),
        ("maul", "full", {"spent": ["main_arm", "off_arm", "legs"]}),
        ({"name": "bite", "hands": 0}, "focused", {}),
    ],
)
def test_t5_attacking_commits_limbs_until_the_next_turn(weapon, style, limbs):
    faces = [[1] * (3 if style == "full" else 2)]
    fight = twentyfour({"weapons": [weapon]}, {})
    who = buckler.resolve(fight, "A", "B", "none", faces, style=style).attacker
    assert state(who) == limbs
    assert who.fighter.start_turn(who.state) == fight["A"].state


def test_t5_spent_limbs_never_bar_an_attack():
    assert attack(SWORD | {"state": {"spent": ["main_arm"]}}).weapon == "sword"


@pytest.mark.parametrize(
    ("defender", "attacker", "defense", "reason"),
    [
        (SWORD, BOW, "parry", "only against melee"),
        ({}, SWORD, "parry", "no weapon is in hand"),
        ({"weapons": ["bow", "dagger"]}, SWORD, "parry", "not a melee weapon"),
        ({"weapons": [{"name": "bite", "hands": 0}]}, SWORD, "parry", "not held in an arm"),
        (
            {"weapons": ["spear"], "state": {"spent": ["off_arm"]}},
            SWORD,
            "parry",
            "off arm is spent",
        ),
        ({"state": {"stamina": -3}}, SWORD, "dodge", "too tired"),
        ({"state": {"wounds": {"legs": 3}}}, SWORD, "dodge", "legs are disabled"),
        ({"state": {"spent": ["legs"]}}, SWORD, "dodge", "legs are spent"),
        ({}, SWORD, "shield", "none is carried"),
        ({"shield": True, "state": {"integrity": {"shield": 0}}}, SWORD, "shield", "broken"),
        (
            {"shield": True, "state": {"spent": ["main_arm"], "wounds": {"off_arm": 2}}},
            SWORD,
            "shield",
            "the off arm is disabled and the main arm is spent",
        ),
        ({"object": True}, BOW, "object", "only against melee"),
        (
            {"body": {"arms": 0}, "weapons": [{"name": "b", "hands": 0}]},
            SWORD,
            "off_arm",
            "no arms",
        ),
        ({"state": {"unaware": True}}, SWORD, "dodge", "unaware"),
        ({"state": {"helpless": True}}, SWORD, "main_arm", "helpless"),
    ],
)
def test_t6_why_an_option_is_unavailable(defender, attacker, defense, reason):
    assert reason in barred(defender, attacker)[defense]


def test_t6_tiredness_and_wounds_lower_the_dc_as_far_as_the_base():
    hurt = {"stamina": -1, "wounds": {"main_arm": 1, "legs": 1}}
    found = dcs(SWORD | {"melee": 5, "athletics": 1, "state": hurt})
    assert (found["parry"], found["dodge"]) == (18 - 1 - 1, 13)


def test_t6_the_dc_shows_how_it_adds_up():
    defender = {"athletics": 1, "concealment": "heavy", "state": {"stamina": -2}}
    dodge = buckler.odds(twentyfour(SWORD, defender), "A", "B", pressure=2)["dodge"].option
    assert dodge.rating == ("dc", 16)
    assert dodge.why == (
        "Athletics average 14, tired -2, floor of 13 +1, heavy concealment +1, "
        "attacker's pressure +2"
    )


def test_t6_a_dodge_is_paid_after_its_dc_is_set_and_before_the_hit():
    fight = twentyfour(SWORD, {"athletics": 3, "stamina": 0})
    assert not buckler.resolve(fight, "A", "B", "dodge", [[8, 7]]).hit
    assert declared({}, "dodge", dodge_cost=2) == {"stamina": 1}
    spent = twentyfour(SWORD, {"armor": "heavy", "state": {"stamina": -2}})
    lost = buckler.resolve(spent, "A", "B", "dodge", [[7, 7]]).losses
    assert lost == {"wounds": 0, "stamina": 1, "integrity": 1}


@pytest.mark.parametrize(("attacker", "defender"), [("A", "B"), ("B", "A")])
def test_t7_no_attack_goes_into_or_out_of_total_cover(attacker, defender):
    ways_out = "shove, grapple, reposition and break cover"
    with pytest.raises(buckler.IllegalMove, match=f"B is in total cover.*{ways_out}"):
        buckler.odds(twentyfour(SWORD, {"cover": "total"}), attacker, defender)


def test_t7_cover_can_be_ruled_for_one_attack():
    assert dcs({"cover": "total"}, BOW, cover="obstacle", concealment="light")["none"] == 15
    with pytest.raises(buckler.IllegalMove, match="total cover"):
        dcs({}, cover="total")


@pytest.mark.parametrize(
    ("condition", "preferred", "weapon"),
    [
        ({}, None, "maul"),
        ({}, "dagger", "dagger"),
        ({"integrity": {"dagger": 0}}, "dagger", "maul"),
        ({"wounds": {"off_arm": 2}}, "maul", "dagger"),
        ({"wounds": {"main_arm": 2}}, None, "unarmed"),
    ],
)
def test_t8_the_weapon_in_hand(condition, preferred, weapon):
    sheet = {"weapons": ["maul", "dagger"], "state": condition}
    assert attack(sheet, weapon=preferred).weapon == weapon


def test_t8_pressure_and_leverage_add_up():
    hurt = {"stamina": -2, "wounds": {"head": 1, "main_arm": 1}}
    sheet = {"weapons": [{"name": "flail", "pressure": 1, "leverage": 2}], "state": hurt}
    wild = attack(sheet, style="wild", called="head", pressure=3)
    assert wild.aim.pressure == 3 + 1 + 2 + 2 + 2 + 1 + 1
    assert dice(sheet, style="full", leverage=1) == (12, 12, 10)
    assert attack({}).aim.pressure == 2


def test_t8_a_full_attack_without_legs_is_focused_and_so_is_hold():
    assert attack(SWORD | {"state": {"wounds": {"legs": 3}}}, style="full") == attack(SWORD)
    assert attack(SWORD | {"tactics": {"attack": "hold"}}) == attack(SWORD)


def test_t8_a_ranged_weapon_rolls_the_ranged_skill():
    assert dice(BOW | {"melee": 1, "ranged": 6}) == (6, 6)


def test_greedy_weighs_wounds_then_stamina_then_integrity_then_the_order():
    def greedy(attacker, defender):
        return buckler.odds(twentyfour(attacker, defender), "A", "B").greedy

    feeble = {"weapons": [{"name": "feather", "wounds": 0}]}
    assert greedy(SWORD, {"athletics": 6}) == "dodge"
    assert greedy(SWORD, {"armor": "heavy", "athletics": 6, "stamina": 9}) == "none"
    assert greedy(SWORD, {"armor": "heavy", "shield": True}) == "shield"
    fight = twentyfour(feeble, {"shield": True}, crit_wounds=0)
    assert buckler.odds(fight, "A", "B").greedy == "none"
