"""Steps at the table: the contest, stop or push, and one undo."""

import pytest
from support import GATE

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.table.fights import Fights
from buckler.table.storage.stored import stored
from buckler.web.api.shapes import Fight
from table.grounds import DOORWAY, FAIL, IVES, ODA, RAIDER, SUCCEED, fight, who
from table.playing import Playing
from table.seated import Seated


@pytest.fixture
def door(table):
    return Playing(table, DOORWAY)


def at(playing, name="Raider"):
    return playing.scene[name].who.at


def restarted(playing):
    return Playing.at(Fights(playing.table.store), playing.id)


def test_a_step_that_gets_by_arrives_and_leaves_the_attack(door):
    (entry,) = door.do("step", to="Gate", faces=SUCCEED, push=True)
    assert entry.text == "Raider steps from road to gate"
    assert "guarded by Oda, DC 16" in entry.lines[0].text and "real dice" in entry.lines[1].text
    with pytest.raises(IllegalMove, match="has had this turn's step"):
        restarted(door).do("step", to="road")
    assert door.do("attack", defender="Oda")[0].text.startswith("Raider attacks Oda with axe")


def test_a_failure_waits_across_a_restart_and_is_undone_whole(door):
    before = stored(door.scene)
    door.do("step", to="gate", faces=FAIL)
    door = restarted(door)
    choice = Fight.of(door.now).choice
    assert (choice.name, list(choice.answers), choice.default) == ("push", ["stop", "push"], "stop")
    for do, fields in [("next", {}), ("auto", {}), ("remove", {"who": "Oda"})]:
        with pytest.raises(IllegalMove):
            door.do(do, **fields)
    door.do("choose", answer="push")
    assert (at(door), Fight.of(door.now).choice.name) == ("gate", "defense")
    door = restarted(door)
    door.do("defend", defense="none")
    door.do("roll", faces=[[7, 7]])
    assert door.state("Raider")["wounds"] == {"core": 2}
    assert [entry.kind for entry in door.log[-2:]] == ["step", "hit"]
    assert (door.turn, door.scene.encounter.turn.attacks_made) == ("Raider", 0)
    door.do("undo")
    assert stored(door.scene) == before


def test_a_failure_can_be_answered_in_advance(door):
    assert door.do("step", to="gate", faces=FAIL, push=False)[0].text.endswith("short of gate")
    assert at(door) == "road" and not door.scene.encounter.busy
    door.do("undo")
    step, blow = door.do("step", to="gate", faces=[[1, 1], [7, 7]], push=True, defense="none")
    assert (step.text, blow.kind) == ("Raider pushes through from road to gate", "hit")


def test_an_edit_made_meanwhile_outlasts_the_undo_of_the_step(door):
    door.do("step", to="gate", faces=FAIL, push=True)
    door.do("harm", who="Ives", amount=1)
    door.do("defend")
    door.do("roll")
    door.do("undo")
    assert (at(door), door.state("Ives")["wounds"]) == ("road", {"core": 1})
    assert not door.scene.encounter.turn.stepped and not door.scene.encounter.busy


def test_illegal_steps_and_attacks_say_why(door):
    with pytest.raises(BadInput, match="Unknown place"):
        door.do("step", to="moat")
    with pytest.raises(IllegalMove, match="not next to wall"):
        door.do("step", to="wall")
    with pytest.raises(IllegalMove, match="Oda is out of reach, at gate"):
        door.do("attack", defender="Oda")
    assert "unhurt, out of reach, at gate" in door.pages()[0]
    door.do("condition", who="Raider", name="prone")
    assert "Raider is prone, and so can&#39;t move." in door.pages()[0]


def test_the_page_gives_the_guards_and_odds_first(door):
    assert "31.2% to get past Oda" in door.pages()[0]
    assert 'title="Exactly 5/16"' in door.pages(step="gate")[0]
    assert "DC 18" in door.pages(step="gate", **{"orders.pressure": "2"})[0]


def test_tactics_charge_and_leave_the_defense_to_a_seat(table):
    weak = RAIDER | {"tactics": {"move": "charge"}}
    door = Playing(table, fight(weak, ODA | {"melee": "2d12+30"}))
    phone = Seated(door, "Raider")
    door.do("auto", wait_for=["Raider"])
    assert (at(door), phone.view.choice.do) == ("gate", "defend")
    phone.do("defend", defense="none")
    door.do("roll")
    door.do("undo")
    assert at(door) == "road"


def test_a_seat_makes_its_own_step(door):
    phone = Seated(door, "Raider")
    (step,) = phone.view.choice.steps
    assert (step.to, step.guards, step.success) == ("gate", ["Oda"], None)
    assert phone.view.choice.out_of_reach["Oda"] == "Oda is out of reach, at gate."
    phone.allow(advice=True)
    assert phone.view.choice.steps[0].success == 5 / 16
    phone.do("step", to="gate", faces=FAIL)
    assert [each.answer for each in phone.view.choice.answers] == ["stop", "push"]
    phone.do("choose", answer="stop")
    assert "has had this turn's step" in phone.view.choice.no_step


def test_a_step_ends_a_hold_and_so_does_being_placed(table):
    held = IVES | {"at": "road", "state": {"grabbed_by": "Raider"}}
    door = Playing(table, fight(RAIDER, held))
    assert [token.relations for token in door.seen.places[2].tokens] == [(), ("grabbed by Raider",)]
    assert door.do("step", to="gate")[1].text == "Ives is no longer grabbed"
    door.do("undo")
    door.do("place", who=["Ives"], at="wall")
    assert door.scene["Ives"].who.related == {}


def test_a_plugin_gets_places_for_nothing(table):
    sheets = buckler.load(GATE).written()
    classic = Playing(table, sheets, start=False)
    classic.do("start_apart")
    classic.do("start")
    mover = classic.scene.current
    to = {"near": "far", "far": "near"}[mover.who.at]
    assert f"Step to {to}" in classic.pages(mover.name)[0]
    assert classic.do("auto")[0].text == f"{mover.name} steps from {mover.who.at} to {to}"
    assert any(token.engaged for place in classic.seen.places for token in place.tokens)


@pytest.mark.parametrize("rolls", ["listed", "each_round"])
def test_flight_is_offered_and_is_automatic_only_by_tactics(table, rolls):
    coward = who("Cur", "foes", "road", tactics={"flee": {"leader": "Raider"}})
    rout = Playing(table, fight(ODA, RAIDER, coward, RAIDER | {"name": "Brute"}), initiative=rolls)
    rout.do("edit", who="Raider", sheet=RAIDER | {"name": "Boss"})
    rout.do("flee", who="Boss")
    rout.do("give_turn", who="Cur")
    assert Fight.of(rout.now).flight == "its leader is gone" and 'id="flee"' in rout.pages()[0]
    assert not rout.scene["Cur"].status
    phone = Seated(rout, "Cur")
    phone.do("flee", who="Cur")
    following = rout.turn
    rout.do("undo")
    entry, *rest = rout.do("auto")
    assert (entry.text, rout.scene["Cur"].status) == ("Cur flees", "fled")
    assert [each.kind for each in rest].count("turn") == 1
    assert rolls != "listed" or rout.turn == following
