"""Carrying the survivors of one fight on to the next."""

import pytest

import buckler
from buckler.table import openings
from table.playing import Playing


@pytest.fixture
def fight(table):
    return Playing(table, "skirmish")


def against(fight, *sheets, **fields):
    """The next scene, and what was said of it."""
    ahead = buckler.build({"system": "24-system", "combatants": list(sheets), **fields})
    said, carried = [], openings.survivors(fight.scene)
    return openings.sequel("Next", fight.scene, carried, ahead, said.append), " ".join(said)


def test_the_fallen_whom_the_file_lists_stay_fallen_and_new_foes_are_fresh(fight):
    for name in ("Bram", "Captain"):
        fight.do("harm", who=name, amount=6)
    scene, said = against(
        fight, {"name": "Bram", "side": "party"}, {"name": "Captain", "side": "foes"}
    )
    assert scene.seat("Bram").stored["state"] == {"wounds": {"core": 6}}
    assert scene.seat("Captain").stored["state"] == {}
    assert "Bram" in said


def test_an_enemy_with_a_survivors_name_is_kept(fight):
    scene, said = against(fight, {"name": "mara", "side": "mirrors"})
    assert [scene.seat(name).who.side for name in ("Mara", "Mara 2")] == ["party", "mirrors"]
    assert "mara 2" in said


def test_a_files_heroes_are_on_the_survivors_side(fight):
    fight.do("harm", who="Mara", amount=1)
    heroes = [{"name": name, "side": "Heroes"} for name in ("Mara", "Oda")]
    scene, _ = against(fight, *heroes, {"name": "Orc", "side": "orcs"})
    assert (scene.sides, len(scene.seats)) == (["party", "orcs"], 6)
    assert scene.seat("Mara").stored["state"] == {"wounds": {"core": 1}}


def test_a_file_that_names_no_players_side_shows_none_of_its_numbers(fight):
    scene, _ = against(fight, {"name": "Rival", "side": "heroes"}, party_sides=[])
    assert (scene.sides, scene.party_sides) == (["party", "heroes"], ["party"])


@pytest.mark.parametrize(
    ("first", "second", "sides"),
    [
        ("ambush", "cover", ["party", "bandits"]),
        ("bridge", "dragon", ["party", "dragon"]),
        ("duel", "barding", ["party", "pack"]),
    ],
)
def test_an_examples_heroes_make_way(served, first, second, sides):
    old = served.create(example=first)
    new = served.create(example=second, survivors={"fight": old.id}).get()["combatants"]
    assert list(dict.fromkeys(who["side"] for who in new)) == sides
    assert [who["side"] for who in new].count("party") == 1


def test_a_house_rule_that_the_file_sets_wins_even_at_its_default(fight):
    usual = fight.scene.rules
    fight.do("rules", rules={"dodge_cost": 3, "base_dc": 20})
    scene, _ = against(fight, {"name": "Orc", "side": "orcs"}, rules={"base_dc": usual.base_dc})
    assert (scene.rules.dodge_cost, scene.rules.base_dc) == (3, usual.base_dc)


def test_the_players_link_shows_the_fight_that_is_being_played(served):
    old = served.create(example="ambush")
    old.do("start")
    new = served.create(example="cover", survivors={"fight": old.id})

    def foes():
        seen = served.gm.get(old.get()["watch"] + "/state").json()["combatants"]
        return {who["side"] for who in seen} - {"party"}

    new.do("hide", who="Brute")
    assert foes() == {"foes"}
    new.do("start")
    assert foes() == {"bandits"}
    assert "another fight" in served.gm.get(f"/fights/{old.id}/dialogs/players").text
    old.do("next")
    assert foes() == {"foes"}
