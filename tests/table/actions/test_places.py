"""Setting up places, teams and morale, and bringing people into a fight that has them."""

import pytest

import buckler
from buckler.errors import BadInput
from buckler.table.actions.from_library import with_party
from buckler.table.scene import new_fight
from table.grounds import CHIEF, FIRE, ODA, fight, who
from table.playing import Playing
from table.seated import TWENTYFOUR


def where(scene):
    return {member.name: member.who.at for member in scene.members}


@pytest.fixture
def fire(table):
    return Playing(table, FIRE, start=False)


def test_starting_apart_takes_one_action(table):
    plain = Playing(table, TWENTYFOUR, start=False)
    assert 'id="ground"' not in plain.pages()[0] and "party against foes." in plain.pages()[0]
    plain.do("start_apart")
    assert list(where(plain.scene).values()) == ["near", "near", "far", "far", "far"]
    plain.do("places", places=[])
    assert set(where(plain.scene).values()) == {None}
    plain.do("places", places="wall, gate, road")
    assert set(where(plain.scene).values()) == {"wall", "road"}


def test_a_third_team_starts_apart_from_both_if_the_players_know_of_it(table):
    three = Playing(table, FIRE | {"allies": []}, start=False)
    three.do("places", places=[])
    three.do("start_apart")
    assert list(where(three.scene).values()) == ["far", "near", "middle", "near"]
    three.do("undo")
    three.do("hide", who="Watchman")
    three.do("start_apart")
    assert three.scene.encounter.places == ("near", "far")


def test_places_are_renamed_reordered_and_removed_with_their_people(fire):
    fire.do("harm", who="Oda", amount=2)
    fire.do("places", places=["road", {"name": "door", "was": "gate"}, "yard"])
    assert where(fire.scene) == {"Chief": "road", "Oda": "door", "Watchman": "door", "Ives": "door"}
    assert fire.state("Oda")["wounds"] == {"core": 2}
    for places, fault in [("a, A", "Two places"), (list("abcdefghijklm"), "limit of 12")]:
        with pytest.raises(BadInput, match=fault):
            fire.do("places", places=places)
    fire.do("hide", who="Chief")
    with pytest.raises(BadInput, match="gives away Chief"):
        fire.do("places", places=["road", "the chief's tent"])


def test_an_edit_or_a_house_rule_moves_nobody_back(fire):
    fire.do("place", who=["Oda", "Chief"], at="wall")
    fighter = fire.scene["Oda"].who.fighter
    fire.do("take_cover", who="Chief")
    fire.do("edit", who="Oda", sheet=fire.scene["Oda"].stored["sheet"] | {"at": None})
    assert fire.scene["Oda"].who.fighter is fighter
    fire.do("rules", rules={"dodge_cost": 2})
    assert where(fire.scene)["Oda"] == where(fire.scene)["Chief"] == "wall"
    fire.do("edit", who="Oda", sheet=ODA)
    assert where(fire.scene)["Oda"] == "gate"


def test_newcomers_stand_with_their_side_unless_told(fire):
    fire.do("save", name="Boss", kind="creature", who="Chief")
    fire.do("place", who="Chief", at="gate")
    fire.do("bring", name="Boss")
    fire.do("add", sheet={"name": "Bear", "side": "beasts"})
    fire.do("add", sheet=who("Scout", "foes", "Wall"))
    assert list(where(fire.scene).values())[-3:] == ["gate", "road", "wall"]
    with pytest.raises(BadInput, match=r"sheet\.at"):
        fire.do("add", sheet=who("Lost", "foes", "moat"))
    with pytest.raises(BadInput, match="Unknown leader"):
        fire.do("add", sheet=who("Lost", "foes", "road", tactics={"flee": {"leader": "Cheif"}}))


def test_a_party_and_survivors_start_at_their_place_or_else_the_first(fire):
    fire.do("party", sides=["party", "watch"])
    fire.do("save", name="Band")
    ahead = buckler.build(fight(CHIEF, places=["yard", "gate", "road"]))
    brought = with_party("Next", fire.table.library.find("Band"), ahead, print, False)
    assert where(brought) == {"Oda": "gate", "Ives": "yard", "Chief": "road"}
    survivors = new_fight.survivors(fire.scene)
    sequel = new_fight.sequel("Next", fire.scene, survivors, ahead)
    assert where(sequel) == where(brought) | {"Watchman": "gate"}
    assert sequel.encounter.teams == (("party", "watch"), ("foes",))
    assert set(where(new_fight.sequel("Next", fire.scene, survivors, None)).values()) == {None}


def test_a_bystander_who_goes_along_still_stands_by(fire):
    fire.do("team", side="watch", bystander=True)
    sequel = new_fight.sequel("Next", fire.scene, fire.scene.members[1:], None)
    assert "watch" in sequel.encounter.sides and sequel.encounter.team_of("watch") is None


def test_teams_are_set_a_side_at_a_time_and_share_the_victory(fire):
    fire.do("team", side="watch", bystander=True)
    assert "foes against party. Standing by: watch." in fire.pages()[0]
    fire.do("team", side="watch")
    fire.do("party", sides=["party", "watch"])
    assert "Make them allies" in fire.pages()[0]
    fire.do("party", sides=["party", "watch"], allied=True)
    fire.do("start")
    fire.do("flee", who="Chief")
    assert fire.scene.verdict == fire.seen.verdict == "Victory for party and watch"
    fire.do("hide", who="Watchman")
    assert fire.seen.verdict == "Victory for party"


def test_a_sides_morale_is_set_a_reason_at_a_time(fire):
    def flee():
        return [m.who.sheet.tactics.written().get("flee") for m in fire.scene.members]

    fire.do("morale", side="party", flee={"fallen": 1})
    (entry,) = fire.do("morale", side="party", flee={"leader": "watchman"})
    assert entry.text.endswith("it flees at the first fall, or without Watchman")
    fire.do("morale", side="party", flee={"fallen": None})
    assert flee() == [None, {"leader": "Watchman"}, None, {"leader": "Watchman"}]
    fire.do("remove", who="Watchman")
    assert buckler.loads(buckler.dumps(fire.scene.as_file)).teams == (("foes",), ("party",))
    fire.do("morale", side="party")
    assert flee() == [None] * 3
