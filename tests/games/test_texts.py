"""Every worked example and figure in the two authors' texts."""

import pytest
from support import echelon, state, twentyfour

import buckler


def passive(**sheet):
    return buckler.check(echelon(sheet))["combatants"][0]["passive"]


def dcs(defender, weapon="sword"):
    odds = buckler.odds(twentyfour({"weapons": [weapon]}, defender), "A", "B")
    return {row.defense: row.option.rating[1] for row in odds.options}


def suit(material, coverage):
    return {"material": material, "coverage": coverage}


def test_a_breastplate_over_full_chain_is_half_plate():
    assert passive(armor=[suit("plate", "standard"), suit("chain", "full")], tier=3) == "2d12+1d10"


def test_a_bare_expert_has_3d6():
    assert passive(tier="expert") == "3d6"


def test_a_horse_its_barding_and_the_two_together():
    barding = [suit("plate", "piecemeal"), suit("chain", "standard")]
    assert passive(tier=3, natural_armor="1d12") == "1d12+2d6"
    assert passive(tier=1, armor=barding) == "2d10+1d8"
    assert buckler.check(buckler.load("barding"))["combatants"][0]["passive"] == "1d12+1d10+1d8"


def test_a_scaly_hide_and_a_legendary_dragon():
    assert passive(tier=4, natural_armor="Td8") == "4d8"
    dragon = buckler.check(buckler.load("dragon"))["combatants"][-1]
    assert (dragon["tier"], dragon["passive"]) == ("7 (legendary)", "7d12")


def test_a_sword_stops_an_arrow_but_harms_the_archer_only_with_the_means():
    archer = {"weapons": [{"name": "bow", "range": "ranged"}]}
    swords = {"weapons": ["sword", {"name": "windblade", "range": "both"}]}
    odds = buckler.odds(echelon(archer, swords), "A", "B")
    assert odds["active:sword"].hit == odds["active:windblade"].hit < odds["passive"].hit
    assert odds["active:sword"].costs["damage_dealt"] == 0
    assert odds["active:windblade"].costs["damage_dealt"] > 0


def test_bare_passive_is_as_safe_as_unarmed_active_but_cannot_hit_back():
    odds = buckler.odds(echelon({"weapons": ["sword"]}, {}), "A", "B")
    bare, fists = odds["passive"], odds["active:unarmed"]
    assert (bare.hit, bare.costs["damage_taken"]) == (fists.hit, fists.costs["damage_taken"])
    assert bare.costs["damage_dealt"] == 0 < fists.costs["damage_dealt"]


def test_a_passive_dragon_is_safe_to_attack_but_for_its_aura():
    def dealt(**aura):
        fight = echelon({"tier": 5}, {"tier": 7, "natural_armor": "7d12", **aura})
        return buckler.odds(fight, "A", "B")["passive"].costs["damage_dealt"]

    assert dealt() == 0 < dealt(aura={"dice": "3d8"})


def test_the_summary_of_defenses():
    found = dcs({"melee": 2, "athletics": 3, "shield": True, "object": True, "weapons": ["sword"]})
    blocks = dict.fromkeys(["shield", "object", "off_arm", "main_arm"], 13)
    assert found == {"none": 13, "parry": 15, "dodge": 16, **blocks}


def test_a_shield_takes_the_first_wound_free_and_the_rest_as_stamina():
    fight = twentyfour({"weapons": ["spear"]}, {"shield": True})
    blocked = buckler.resolve(fight, "A", "B", "shield", [[7, 7]])
    assert (blocked.losses["wounds"], blocked.losses["stamina"]) == (0, 1)


def test_an_arm_blocks_up_to_its_mark_and_the_rest_goes_on():
    fight = twentyfour({"weapons": [{"name": "claw", "wounds": 3}]}, {})
    blocked = buckler.resolve(fight, "A", "B", "off_arm", [[7, 7]])
    assert state(blocked.defender)["wounds"] == {"off_arm": 2, "core": 1}


@pytest.mark.parametrize(
    ("defender", "ranged", "melee"),
    [
        ({"concealment": "light"}, 14, 13),
        ({"concealment": "heavy"}, 14, 14),
        ({"cover": "obstacle"}, 14, 13),
        ({"cover": "obstacle", "hold_cover": True}, 15, 13),
        ({"cover": "structure"}, 14, 13),
        ({"cover": "structure", "hold_cover": True}, 15, 14),
    ],
)
def test_cover_and_concealment(defender, ranged, melee):
    assert (dcs(defender, "bow")["none"], dcs(defender)["none"]) == (ranged, melee)


def test_a_dodge_in_active_cover_stacks():
    assert dcs({"athletics": 3, "cover": "obstacle", "hold_cover": True}, "bow")["dodge"] == 16 + 2


def test_a_parry_in_a_corner_stacks():
    cornered = {"melee": 2, "weapons": ["sword"], "cover": "structure", "hold_cover": True}
    assert dcs(cornered)["parry"] == 15 + 1
