"""Attacks on several, and weapons that have only so many uses."""

import pytest

import buckler
from buckler.errors import IllegalMove
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.table.storage.stored import stored
from buckler.web.api.shapes import Fight
from table.grounds import CHIEF, FIRE, FIREPOT, fight, who
from table.playing import Playing
from table.seated import Seated

HIT = [[7, 7]]


@pytest.fixture
def fire(table):
    return Playing(table, FIRE)


def test_each_defender_is_asked_in_turn_and_it_is_undone_whole(fire):
    before, phones = stored(fire.scene), [Seated(fire, name) for name in ("Oda", "Watchman")]
    fire.do("declare", defender="Oda")
    for phone, other in (phones, phones[::-1]):
        assert (phone.view.choice.do, other.view.choice) == ("defend", None)
        phone.do("defend", defense="none")
        fire = Playing.at(Fights(fire.table.store), fire.id)
        fire.do("roll", faces=HIT)
    assert [entry.text.split(":")[0] for entry in fire.log[-2:]] == [
        "Chief attacks Oda with firepot",
        "Chief attacks Watchman with firepot",
    ]
    assert fire.state("Chief")["uses"] == {"firepot": 0}
    assert fire.scene.encounter.turn.attacks_made == 1
    fire.do("undo")
    assert stored(fire.scene) == before


def test_typed_dice_are_for_the_first_target_alone(fire):
    first, second = fire.do("attack", defender="Oda", defense="none", faces=HIT)[:2]
    assert ["real dice" in str(entry.lines) for entry in (first, second)] == [True, False]


def test_the_attacker_picks_where_some_will_be_spared(fire):
    fire.do("place", who="Ives", at="gate")
    phone = Seated(fire, "Chief")
    phone.do("declare", defender="Oda")
    fire.do("defend")
    phone.do("roll", faces=[[1, 1]])
    assert list(Fight.of(fire.now).choice.answers) == ["Watchman", "Ives"]
    assert "Whom else" in fire.pages()[0]
    with pytest.raises(IllegalMove, match="struck Oda already"):
        fire.do("choose", answer="Oda")
    phone.do("choose", answer="ives")
    assert Fight.of(fire.now).waiting.defender == "Ives"


def test_edits_between_strikes_stay_or_are_refused(fire):
    fire.do("attack", defender="Oda", defense="none", faces=HIT, ask=True)
    with pytest.raises(IllegalMove, match="Finish it first"):
        fire.do("heal", who="Oda", amount=1)
    fire.do("harm", who="Ives", amount=1)
    fire.do("defend")
    fire.do("roll", faces=[[1, 1]])
    fire.do("undo")
    assert [fire.state(name).get("wounds") for name in ("Oda", "Ives")] == [None, {"core": 1}]


def test_a_download_halfway_goes_on_where_it_was(fire):
    fire.do("attack", defender="Oda", defense="none", faces=HIT, ask=True)
    file = buckler.loads(buckler.dumps(fire.scene.as_file), at_table=True)
    again = Playing.at(fire.table, fire.table.create(new_fight.from_encounter("Again", file)))
    again.do("defend")
    assert again.do("roll", faces=HIT)[0].text.startswith("Chief attacks Watchman")
    assert again.scene.encounter.teams == fire.scene.encounter.teams
    assert again.state("Chief")["uses"] == {"firepot": 0}


@pytest.mark.parametrize("system", ["24-system", "echelon"])
def test_uses_are_pips_that_follow_a_rename_and_come_back_with_any_rest(table, system):
    gun = {"name": "gun", "range": "ranged", "uses": 3}
    more = {"tier": 2} if system == "echelon" else {}
    ana = who("Ana", "party", "wall", gun, **more)
    duel = Playing(table, fight(ana, who("Orc", "foes", "road", **more), system=system))
    duel.do("save", name="Band")
    duel.do("set", who="Ana", state={"uses": {"gun": 1}})
    duel.do("edit", who="Ana", sheet=ana | {"weapons": [gun | {"name": "Bess", "was": "gun"}]})
    assert ("Bess uses", 1, 3) in duel.scene["Ana"].glance.gauges
    duel.do("attack", defender="Orc")
    with pytest.raises(IllegalMove, match="no uses left"):
        duel.do("attack", defender="Orc", orders={"weapon": "Bess"})
    duel.do("mask", who="Ana", **{"as": "Stranger"})
    assert "Bess" not in duel.seen.model_dump_json()
    band = table.library.find("Band")
    assert band.members[1].stored["state"]["uses"] == {"Bess": 0}
    rested = table.library.rest(band, ["hp" if more else "stamina"])
    assert "uses" not in rested.members[1].stored["state"]


def test_one_with_nothing_left_to_attack_with_can_still_be_played(table):
    spitter = CHIEF | {"body": {"arms": 0}, "weapons": [FIREPOT | {"hands": 0}]}
    fire = Playing(table, FIRE | {"combatants": [spitter, *FIRE["combatants"][1:]]})
    fire.do("set", who="Chief", state={"uses": {"firepot": 0}})
    assert "nothing to attack with" in fire.pages("Chief", defender="Oda")[0]
    assert Seated(fire, "Chief").view.choice.do == "next"
    fire.do("auto")
