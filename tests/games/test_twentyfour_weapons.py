"""T8 and T11: which weapon is used, what a bow can't do, and when a grab ends."""

from dataclasses import replace

import pytest
from support import CASES, after, state, twentyfour

import buckler
from buckler.core import machine
from buckler.games.twentyfour.conditions import GRABBED

MISS = [[1, 2]]


def test_a_weapon_stays_in_hand_to_parry_but_the_next_attack_uses_the_preferred_one():
    fight = twentyfour({"weapons": ["bow", "sword"]}, {"weapons": ["axe"]})
    fight = after(fight, buckler.resolve(fight, "A", "B", "none", MISS, weapon="sword"))
    assert "parry" in [option.option.defense for option in buckler.odds(fight, "B", "A").options]
    assert buckler.loads(buckler.dumps(fight))["A"].state == fight["A"].state
    again = buckler.resolve(fight, "A", "B", "none", MISS)
    assert again.attack.weapon == "bow" and "in_hand" not in state(again.attacker)


def test_a_bow_has_no_full_attack_and_pays_for_a_shot_at_a_limb():
    fight = twentyfour({"weapons": ["bow"]}, {})

    def hit(**orders):
        return buckler.odds(fight, "A", "B", **orders)["none"].hit

    assert hit(style="full") == hit() == hit(called="core")
    assert hit(called="legs") == hit(called="off_arm") == hit(pressure=2) < hit()


def test_a_grab_ends_when_the_holder_is_helpless_or_the_held_has_fled():
    held = {"state": {"conditions": ["grabbed"], "grabbed_by": "B"}}
    asleep = twentyfour(held, {"state": {"helpless": True}})
    assert asleep["A"].related == {}
    fight = twentyfour(held, {})
    assert fight["A"].related == {GRABBED: "B"}
    fled = machine.settle(fight.with_combatants(replace(fight["A"], fled=True)))[0]
    assert fled["A"].related == {}


@pytest.mark.slow
def test_heavier_armor_wins_more():
    duel = buckler.load(CASES / "figures" / "armor.yaml")
    rows = buckler.sweep(duel, {"Survivor.armor": "none,light,medium,heavy"}, solve=True)
    scores = [row["score"]["party"] for row in rows]
    assert scores == sorted(scores)
