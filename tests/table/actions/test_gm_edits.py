import pytest

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.table.scene import new_fight
from table.playing import Playing


@pytest.fixture
def fight(table):
    return Playing(table, "cover")


def dc(fight, defender):
    return buckler.odds(fight.scene.encounter, "Poacher 1", defender)["none"].option.rating[1]


def test_hit_points_stay_between_nothing_and_full(table):
    fight = Playing(table, "duel")
    assert fight.do("harm", who="troll", amount=99)[0].text.endswith("and is out")
    fight.do("heal", who="Troll", amount="5")
    assert (fight.state("Troll"), fight.scene.verdict) == ({"hp": 5}, None)
    fight.do("heal", who="Troll", amount=500)
    assert fight.state("Troll") == {}
    with pytest.raises(BadInput, match="no places"):
        fight.do("harm", who="Troll", amount=1, place="head")
    with pytest.raises(BadInput, match="Unknown action"):
        fight.do("sprint", who="Troll")


def test_wounds_spill_to_the_core_and_stamina_stops_at_its_floor(fight):
    fight.do("harm", who="Brute", amount=5, place="off arm")
    fight.do("heal", who="Brute", amount=1)
    fight.do("harm", who="Brute", amount=50, place="stamina")
    assert fight.state("Brute") == {"stamina": -3, "wounds": {"core": 1, "off_arm": 3}}
    fight.do("heal", who="Brute", amount=50, place="stamina")
    assert "stamina" not in fight.state("Brute")


def test_cover_is_taken_held_and_kept_from_turn_to_turn(fight):
    fight.do("take_cover", who="Brute", cover="structure", hold=False)
    assert dc(fight, "Brute") == 14
    fight.do("take_cover", who="Brute")
    fight.do("give_turn", who="Brute")
    fight.do("conceal", who="Brute", concealment="light")
    assert dc(fight, "Brute") == 16
    fight.do("take_cover", who="Brute", cover="total")
    with pytest.raises(IllegalMove, match="total cover"):
        dc(fight, "Brute")


@pytest.mark.parametrize(
    ("action", "left"),
    [
        ({"do": "leave_cover"}, 13),
        ({"do": "leave_cover", "forced": True}, 13),
        ({"do": "sprint"}, 13),
        ({"do": "limb", "limb": "legs", "to": "spent"}, 14),
        ({"do": "limb", "limb": "legs", "to": "free"}, 14),
        ({"do": "harm", "place": "legs", "amount": 3}, 14),
        ({"do": "set", "state": {"wounds": {"legs": 3}}}, 14),
        ({"do": "set", "state": {"helpless": True}}, 11),
    ],
)
def test_held_cover_ends(fight, action, left):
    assert dc(fight, "Oda") == 15
    fight.do(**action, who="Oda")
    assert dc(fight, "Oda") == left


def test_spent_or_disabled_legs_hold_no_cover_and_disabled_ones_do_not_sprint(fight):
    fight.do("sprint", who="Brute")
    with pytest.raises(IllegalMove, match="the legs are spent"):
        fight.do("take_cover", who="Brute")
    fight.do("harm", who="Brute", amount=3, place="legs")
    with pytest.raises(IllegalMove, match="disabled"):
        fight.do("sprint", who="Brute")


def test_an_object_picked_up_is_whole_and_blocks(fight):
    fight.do("set", who="Ives", state={"integrity": {"object": 0, "bow": 1}})
    fight.do("pick_up", who="Ives")
    assert fight.state("Ives") == {"integrity": {"bow": 1}}
    assert buckler.odds(fight.scene.encounter, "Brute", "Ives")["object"].hit


def test_swapping_weapons_allows_a_parry_unless_the_weapon_is_broken(fight):
    fight.do("wield", who="Ives", weapon="Dagger")
    assert buckler.odds(fight.scene.encounter, "Brute", "Ives")["parry"].hit
    fight.do("set", who="Ives", state={"integrity": {"bow": 0}})
    with pytest.raises(IllegalMove, match="can't use the bow"):
        fight.do("wield", who="Ives", weapon="bow")


def test_setting_a_value_keeps_the_others_and_refuses_one_out_of_range(fight):
    fight.do("set", who="Oda", state={"wounds": {"core": 2}, "stamina": "−1"})
    fight.do("set", who="Oda", state={"wounds": {"Main-Arm": "1.0"}})
    assert fight.state("Oda") == {"stamina": -1, "wounds": {"core": 2, "main_arm": 1}}
    with pytest.raises(BadInput, match=r"state\.wounds\.head: This track holds 0 to 3"):
        fight.do("set", who="Oda", state={"wounds": {"head": 4}})


def test_an_edited_sheet_keeps_what_it_can_hold_of_its_state(fight):
    hurt = {"wounds": {"core": 4, "off_arm": 1}, "integrity": {"sword": 1, "armor": 2}}
    fight.do("set", who="Oda", state=hurt | {"spent": "off_arm"})
    sheet = {"name": "Odo", "side": "guards", "armour": "Light", "body": {"arms": 0}}
    fight.do("edit", who="Oda", sheet=sheet | {"weapons": [None, {"name": "bite", "hands": 0}]})
    assert fight.state("Odo") == {"wounds": {"core": 4}, "integrity": {"armor": 1}}
    fight.do("edit", who="Odo", sheet=sheet | {"state": {"stamina": 0}})
    assert fight.state("Odo") == {"stamina": 0}


def test_house_rules_change_the_future_and_not_the_past(table):
    fight = Playing(table, "bridge")
    fight.do("attack", defender="Ogre", defense="passive", faces=["9 9 9 1 1", "1 1 1 1"])
    fight.do("harm", who="Knight", amount=1)
    past = fight.log
    fight.do("rules", rules={"Reading": "SUM", "hp per tier": 2})
    assert fight.log[:-1] == past
    assert fight.state("Ogre") == {"hp": 8}
    assert fight.scene["Knight"].who.state.hp == 9
    fight.do("undo")
    assert (fight.scene.encounter.rules.reading, fight.state("Knight")) == ("successes", {"hp": 19})


def test_survivors_keep_their_wounds_and_leave_the_terrain_behind(fight):
    fight.do("party", sides="Guards")
    fight.do("rules", rules={"dodge_cost": 2})
    hurt = {"stamina": 1, "wounds": {"core": 2}, "integrity": {"bow": 2}}
    fight.do("set", who="Ives", state=hurt | {"spent": ["main_arm"], "unaware": True})
    fight.do("harm", who="Oda", amount=5)
    carried = new_fight.survivors(fight.scene)
    sequel = new_fight.sequel("Next", fight.scene, carried, buckler.load("skirmish"))
    ives = sequel.members[0]
    assert (ives.name, ives.stored["state"], ives.who.sheet.cover) == ("Ives", hurt, "none")
    assert (len(sequel.members), sequel.encounter.rules.dodge_cost, sequel.encounter.round) == (
        9,
        2,
        0,
    )
    with pytest.raises(BadInput, match="can't join a fight in Echelon"):
        new_fight.sequel("Next", fight.scene, carried, buckler.load("duel"))
