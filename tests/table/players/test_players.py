"""What the players may not know must make no difference to what they are shown."""

import pytest

from table.playing import Playing

SPY = {"name": "Lurker", "side": "cultists", "weapons": "dagger"}


@pytest.fixture
def fight(table):
    return Playing(table, "ambush")


def shown(fight):
    return fight.seen.model_dump_json()


def test_nothing_shows_until_the_fight_starts(table):
    fight = Playing(table, "ambush", start=False)
    fight.do("add", sheet=SPY)
    assert (fight.seen.combatants, fight.seen.log) == ([], [])
    fight.do("edit", who="Lurker", sheet=SPY | {"name": "Old man"})
    fight.do("start")
    assert "Old man" in shown(fight)
    assert "Lurker" not in shown(fight)


def test_a_hidden_combatant_and_the_gms_notes_leave_no_trace(fight):
    before = shown(fight)
    for action in (
        {"do": "add", "sheet": SPY, "hidden": True},
        {"do": "move", "who": "Lurker", "place": 2},
        {"do": "next"},
        {"do": "attack", "defender": "Mara", "defense": "none", "faces": [[1, 1]]},
        {"do": "sprint", "who": "Lurker"},
        {"do": "harm", "who": "Lurker", "amount": 1},
        {"do": "note", "text": "The mayor did it"},
        {"do": "title", "title": "The mayor's trap"},
        {"do": "undo"},
    ):
        fight.do(**action)
        assert shown(fight) == before, action
    fight.do("remove", who="Lurker")
    assert "Lurker" not in shown(fight)


def test_hiding_reaches_back_through_the_log_and_showing_tells_no_old_secrets(fight):
    fight.do("attack", defender="Raider", faces=[[1, 1]])
    fight.do("hide", who="Raider")
    fight.do("sprint", who="Raider")
    assert "Raider" not in shown(fight)
    fight.do("hide", who="Raider", hidden=False)
    assert "Mara attacks Raider" in shown(fight)
    assert "sprints" not in shown(fight)


def test_a_victory_for_the_unseen_is_not_announced(fight):
    fight.do("add", sheet=SPY, hidden=True)
    for name in ("Mara", "Raider", "Wolf 1", "Wolf 2"):
        fight.do("harm", who=name, amount=9)
    assert fight.scene.verdict == "Victory for cultists"
    assert "cultists" not in shown(fight)


def test_foes_that_differ_only_in_their_numbers_look_the_same(table):
    def played(hp, tier, initiative):
        hero = {"name": "Hero", "side": "party", "tier": 2, "initiative": 50}
        foe = {"name": "Foe", "side": "foes", "tier": tier, "hp": hp, "initiative": initiative}
        encounter = {"system": "echelon", "combatants": [hero, foe | {"notes": str(hp)}]}
        fight = Playing(table, encounter, start=False, initiative="rolled")
        fight.do("start", faces={"Hero": [5, 5]})
        fight.do("attack", defender="Foe", defense="passive", faces=[[6, 6], [1] * tier])
        fight.do("harm", who="Foe", amount=tier)
        fight.do("set", who="Foe", state={"hp": hp - 9})
        fight.do("next")
        fight.do("attack", defender="Hero", defense="passive", faces=[[1] * tier, [6, 6]])
        return shown(fight)

    assert played(40, 3, 0) == played(77, 6, 9)


def test_the_party_sees_its_own_numbers_for_as_long_as_it_is_the_party(fight):
    fight.do("attack", attacker="Raider", defender="Mara", defense="shield", faces=[[9, 8]])
    mara, raider, *_ = fight.seen.combatants
    assert ("stamina", 2, 3) in mara.glance.gauges
    assert (raider.glance.gauges, raider.glance.parts) == ((), ())
    lines = [line.text for line in fight.seen.log[0].lines]
    assert lines == [
        "off arm spent",
        "the shield converts 1 wound to stamina",
        "the shield loses 1 integrity",
        "no wound gets through",
        "cost to Mara: 1 stamina, 1 integrity",
    ]
    fight.do("attack", attacker="Mara", defender="Raider", defense="none", faces=[[10, 7]])
    own_hit = " / ".join(line.text for line in fight.seen.log[0].lines)
    assert "Critical: " in own_hit and "cost to" not in own_hit and "converts" not in own_hit
    fight.do("party", sides=[])
    assert "stamina" not in shown(fight)


def test_no_side_is_the_party_by_accident(table):
    assert not any(who.glance.health for who in Playing(table, "barding").seen.combatants)


def test_a_note_can_be_shared(fight):
    fight.do("note", text="The bridge is on fire", public="yes")
    assert fight.seen.log[0].text == "The bridge is on fire"
