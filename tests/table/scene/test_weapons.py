"""A weapon is itself through edits, and only a swap changes the one that a combatant prefers."""

import re

import pytest
from support import HABITS

from buckler.errors import BadInput, IllegalMove
from buckler.table.scene import weapons
from table.actions.test_edits import edit
from table.playing import Playing

MISS = [[1, 1]]


def armed(table, *arms, system="24-system", **mara):
    tier = {"tier": 3} if system == "echelon" else {}
    sheets = [
        {"name": "Mara", "side": "party", "weapons": list(arms), **tier, **mara},
        {"name": "Ogre", "side": "foes", **tier},
    ]
    return Playing(table, {"system": system, "tactics": HABITS, "combatants": sheets})


def boxes(fight, **orders):
    """The attack's page, and the labels of the options that it bars."""
    aim = {f"orders.{order}": value for order, value in orders.items()}
    page = fight.pages(attacker="Mara", defender="Ogre", **aim)[0]
    return page, re.findall(r"<option[^>]* disabled>([^<]*)", page)


@pytest.mark.parametrize("old", ["maul", "mace", "bow", {"name": "club"}], ids=str)
@pytest.mark.parametrize("new", [{"name": "knife"}, {"name": "knife", "was": None}], ids=str)
def test_a_weapon_that_takes_a_broken_ones_place_has_nothing_of_it(table, old, new):
    name = old if isinstance(old, str) else old["name"]
    fight = armed(table, old, tactics={"weapon": name}, state={"integrity": {name: 0}})
    entry = edit(fight, "Mara", weapons=[new])
    assert fight.scene["Mara"].who.sheet.written()["weapons"] == [{"name": "knife"}]
    assert fight.state("Mara") == {}
    assert [line.text for line in entry.lines[:2]] == [f"{name} is gone", "knife is added"]


def test_a_new_weapon_of_a_broken_ones_name_is_whole(table):
    fight = armed(table, "maul", state={"integrity": {"maul": 0}})
    before = weapons.identities(fight.scene["Mara"])
    edit(fight, "Mara", weapons=[{"name": "maul", "was": None}])
    assert fight.state("Mara") == {}
    assert weapons.identities(fight.scene["Mara"]) != before


def test_weapons_that_swap_names_keep_their_own_wear_and_identities(table):
    state = {"integrity": {"Fang": 1, "Claw": 2}, "weapon": "Claw", "in_hand": "Fang"}
    fight = armed(table, {"name": "Fang"}, {"name": "Claw"}, state=state)
    ids = weapons.identities(fight.scene["Mara"])
    swapped = [{"name": "Claw", "was": ids["Fang"], "hands": 2}, {"name": "Fang", "was": "claw"}]
    edit(fight, "Mara", weapons=swapped)
    after = {"integrity": {"Claw": 1, "Fang": 2}, "weapon": "Fang", "in_hand": "Claw"}
    assert fight.state("Mara") == after
    assert weapons.identities(fight.scene["Mara"]) == {"Claw": ids["Fang"], "Fang": ids["Claw"]}


def test_a_renamed_weapons_old_name_is_free_for_a_new_one(table):
    fight = armed(table, "sword", tactics={"weapon": "sword"}, state={"integrity": {"sword": 1}})
    edit(fight, "Mara", weapons=["sword", {"name": "Old Faithful", "was": "sword"}])
    assert fight.state("Mara") == {"integrity": {"Old Faithful": 1}}
    assert fight.scene["Mara"].who.sheet.tactics.weapon == "Old Faithful"
    assert len(set(weapons.identities(fight.scene["Mara"]).values())) == 2


def test_an_echelon_bow_still_shoots_under_a_name_of_its_own(table):
    fight = armed(table, "bow", system="echelon")
    edit(fight, "Mara", weapons=[{"name": "Windsong", "was": "bow"}])
    assert fight.scene["Mara"].who.sheet.weapons[0].range == "ranged"


@pytest.mark.parametrize(("was", "message"), [("swrod", "Did you mean"), ("sword", "Only one")])
def test_a_weapon_cannot_have_been_one_that_is_unknown_or_taken(table, was, message):
    arms = [{"name": "A", "was": "sword"}, {"name": "B", "was": was}]
    with pytest.raises(BadInput, match=message):
        edit(armed(table, "sword"), "Mara", weapons=arms)


@pytest.mark.parametrize("item", ["shield", "object"])
def test_an_integrity_of_one_is_logged_as_the_change_that_it_is(table, item):
    fight = armed(table, "sword", **{item: True})
    entry = edit(fight, "Mara", **{item: "1"})
    assert entry.text == "Mara’s sheet is changed"
    assert entry.lines[0].text.endswith(f"now {item} 1/1")


def test_only_a_swap_changes_the_weapon_that_tactics_use(table):
    fight = armed(table, "sword", "dagger", attacks=3)
    fight.do("attack", defender="Ogre", orders={"weapon": "unarmed"}, faces=MISS)
    edit(fight, "Mara", melee=0)
    assert fight.do("auto")[0].text.startswith("Mara attacks Ogre with sword")
    fight.do("undo")
    fight.do("wield", who="Mara", weapon="dagger")
    assert "dagger in hand" in fight.scene["Mara"].glance.tags
    fight.do("attack", defender="Ogre", orders={"weapon": "sword"}, faces=MISS)
    assert fight.do("auto")[0].text.startswith("Mara attacks Ogre with dagger")


def test_the_weapon_last_attacked_with_can_be_taken_off_the_sheet(table):
    fight = armed(table, "sword", "dagger")
    fight.do("attack", defender="Ogre", orders={"weapon": "dagger"}, faces=MISS)
    edit(fight, "Mara", weapons=["sword"])
    assert "in_hand" not in fight.state("Mara")


@pytest.mark.parametrize(
    ("state", "orders", "barred"),
    [
        ({"integrity": {"sword": 0}}, {"weapon": "sword"}, "sword (it is broken)"),
        ({"wounds": {"off_arm": 2}}, {"weapon": "bow"}, "bow (the off arm is disabled)"),
        ({"wounds": {"legs": 3}}, {"style": "full"}, "full (it has no working legs)"),
        ({"grabbed_by": "Ogre"}, {"style": "full"}, "full (it is grabbed)"),
        ({}, {"weapon": "bow", "style": "full"}, "full (it has a ranged weapon)"),
    ],
)
def test_orders_that_cannot_be_obeyed_are_barred_with_the_reason(table, state, orders, barred):
    fight, reason = armed(table, "sword", "bow", state=state), barred.partition("(")[2][:-1]
    page, labels = boxes(fight, **orders)
    assert barred in labels
    assert f": {reason}." in page and "data-face" not in page
    for action in ("attack", "declare"):
        with pytest.raises(IllegalMove, match=reason):
            fight.do(action, defender="Ogre", orders=orders)


def test_a_style_that_its_tactics_cannot_have_is_not_the_one_shown(table):
    page, labels = boxes(armed(table, "bow", tactics={"attack": "full"}))
    assert '<option value="focused" selected>' in page
    assert labels == ["full (it has a ranged weapon)"]


def test_a_distance_that_a_weapon_lacks_is_barred(table):
    fight = armed(table, "sword", {"name": "wand", "range": "both"}, system="echelon")
    assert boxes(fight)[1] == ["ranged (sword is melee only)"]
    assert boxes(fight, weapon="wand")[1] == []
    with pytest.raises(IllegalMove, match="can't make a ranged attack"):
        fight.do("attack", defender="Ogre", orders={"distance": "ranged"})


def test_a_maneuver_takes_the_orders_that_it_has_boxes_for(table):
    fight = armed(table, "sword")
    aim = {"orders.style": "wild", "orders.leverage": "2", "orders.unaware": "yes"}
    attack, shove = (
        fight.pages(attacker="Mara", defender="Ogre", **aim, **more)[0]
        for more in ({}, {"maneuver": "shove"})
    )
    chance = re.search(r"<b>([^<]*)</b> to succeed", shove)[1]
    assert "DC 10" in shove and shove.count("data-face") == 3
    assert f"Shove <b>{chance}</b>" in attack
