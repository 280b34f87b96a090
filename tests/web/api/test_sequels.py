"""Carrying the survivors of one fight on to the next."""

import pytest

ORC = {"name": "Orc", "side": "orcs"}


@pytest.fixture
def fight(served):
    return served.create(example="skirmish")


def against(fight, *sheets, **fields):
    ahead = {"system": "24-system", "combatants": sheets, **fields}
    return fight.served.create(encounter=ahead, survivors={"fight": fight.id})


def sides(fight):
    return [who["side"] for who in fight.get()["combatants"]]


def test_the_fallen_whom_the_file_lists_stay_fallen_and_new_foes_are_fresh(fight):
    for name in ("Bram", "Captain"):
        fight.do("harm", who=name, amount=6)
    new = against(fight, {"name": "Bram", "side": "party"}, {"name": "Captain", "side": "foes"})
    assert new.who("Bram")["state"] == {"wounds": {"core": 6}}
    assert new.who("Captain")["state"] == {}
    assert "Bram" in str(new.get("/log"))


def test_an_enemy_with_a_survivors_name_is_kept(fight):
    new = against(fight, {"name": "Mara", "side": "mirrors"})
    assert sides(new) == ["party"] * 4 + ["mirrors"]
    assert "is called Mara 2" in str(new.get("/log"))


def test_a_files_heroes_are_on_the_survivors_side(fight):
    fight.do("harm", who="Mara", amount=1)
    new = against(fight, *({"name": name, "side": "Heroes"} for name in ("Mara", "Oda")), ORC)
    assert sides(new) == ["party"] * 5 + ["orcs"]
    assert new.who("Mara")["state"] == {"wounds": {"core": 1}}


def test_a_file_that_names_no_players_side_shows_none_of_its_numbers(fight):
    new = against(fight, {"name": "Rival", "side": "heroes"}, party_sides=[])
    assert (sides(new)[-1], new.get()["party"]) == ("heroes", ["party"])


@pytest.mark.parametrize(
    ("first", "second", "foes"),
    [("ambush", "cover", "bandits"), ("bridge", "dragon", "dragon"), ("duel", "barding", "pack")],
)
def test_an_examples_heroes_make_way(served, first, second, foes):
    old = served.create(example=first)
    survivor, *others = sides(served.create(example=second, survivors={"fight": old.id}))
    assert (survivor, set(others)) == ("party", {foes})


def test_a_house_rule_that_the_file_sets_wins_even_at_its_default(fight):
    usual = fight.get()["rules"]["base_dc"]
    fight.do("rules", rules={"dodge_cost": 3, "base_dc": 20})
    rules = against(fight, ORC, rules={"base_dc": usual}).get()["rules"]
    assert (rules["dodge_cost"], rules["base_dc"]) == (3, usual)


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
