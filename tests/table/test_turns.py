import pytest

import buckler
from buckler.errors import BadInput, IllegalMove
from table.playing import Playing

ROLLS = {"Mara": [3, 3], "Raider": [12, 12], "wolf 1": "3 3", "Wolf 2": [1, 1]}
BANDIT = {"name": "Bandit", "side": "FOES"}


@pytest.fixture
def rolled(table):
    fight = Playing(table, "ambush", start=False, initiative="rolled")
    fight.do("start", faces=ROLLS)
    return fight


def test_typed_initiative_sets_the_order_and_a_tie_goes_to_the_first_listed(rolled):
    assert rolled.order == ["Raider", "Mara", "Wolf 1", "Wolf 2"]
    assert [seat.initiative for seat in rolled.scene.in_order] == [24, 6, 6, 2]
    assert (rolled.scene.round, rolled.turn) == (1, "Raider")


def test_a_face_that_the_die_lacks_is_refused_and_located(table):
    fight = Playing(table, "ambush", start=False, initiative="rolled")
    with pytest.raises(BadInput, match=r"faces\.Mara: A d12 can't show '13'"):
        fight.do("start", faces={"Mara": [13, 1]})
    assert fight.now.head.revision == 0


def test_a_fight_needs_two_sides_and_starts_once(table):
    lonely = Playing(table, {"system": "24-system", "combatants": [BANDIT]}, start=False)
    with pytest.raises(IllegalMove, match="two sides"):
        lonely.do("start")
    with pytest.raises(IllegalMove, match="hasn't started"):
        lonely.do("next")
    with pytest.raises(IllegalMove, match="already started"):
        Playing(table, "duel").do("start")


def test_turns_pass_over_the_out_the_helpless_and_the_fled(table):
    fight = Playing(table, "skirmish")
    fight.do("harm", who="Bram", amount=5)
    fight.do("set", who="Ives", state={"helpless": "yes"})
    fight.do("flee", who="Tess")
    fight.do("next")
    assert fight.turn == "Captain"


def test_a_new_round_restores_active_defenses_and_a_turn_ends_unawareness(table):
    fight = Playing(table, "duel")
    fight.do("set", who="Troll", state={"active_defenses": 0, "unaware": True})
    fight.do("next")
    assert fight.state("Troll") == {"active_defenses": 0}
    fight.do("next")
    assert (fight.state("Troll"), fight.scene.round, fight.turn) == ({}, 2, "Knight")


@pytest.mark.parametrize(("faces", "place"), [([12, 12], 1), ([3, 3], 3), ([1, 1], 4), ([9, 9], 1)])
def test_reinforcements_get_a_place_and_the_turn_stays_put(rolled, faces, place):
    rolled.do("next")
    rolled.do("add", sheet=BANDIT, faces=faces)
    assert rolled.order.index("Bandit") == place
    assert (rolled.turn, rolled.scene.round) == ("Mara", 1)
    assert rolled.scene.sides == ["party", "foes"]


def test_more_of_a_kind_are_numbered_onward_and_a_taken_name_is_refused(rolled):
    rolled.do("add", sheet={"name": "Wolf", "side": "foes", "count": "2.0"})
    assert {"Wolf 3", "Wolf 4"} < set(rolled.order)
    with pytest.raises(BadInput, match=r"sheet\.name: Somebody is already called"):
        rolled.do("add", sheet={"name": "mara", "side": "foes"})


def test_the_limit_on_combatants_holds(table):
    fight = Playing(table, "ambush")
    with pytest.raises(BadInput, match="limit of 300"):
        fight.do("add", sheet=BANDIT | {"count": 297})
    assert len(fight.order) == 4


@pytest.mark.parametrize("leaving", ["remove", "flee"])
def test_the_last_in_the_order_can_leave_on_its_own_turn(table, leaving):
    fight = Playing(table, "bridge")
    fight.do("set", who="Knight", state={"active_defenses": 0})
    fight.do("give_turn", who="Goblin 2")
    fight.do(leaving, who="Goblin 2")
    assert (fight.turn, fight.scene.round, fight.state("Knight")) == ("Knight", 2, {})
    fight.do("undo")
    assert (fight.turn, fight.scene.round) == ("Goblin 2", 1)


def test_everyone_can_be_removed_and_the_fight_taken_up_again(table):
    fight = Playing(table, "duel")
    assert fight.do("remove", who="Knight")[-1].text == "Victory for foes"
    fight.do("remove", who="Troll")
    assert (fight.order, fight.turn, fight.scene.verdict) == ([], None, "Nobody is left")
    for side in "ab":
        fight.do("add", sheet={"name": side, "side": side, "tier": "Expert"})
    fight.do("next")
    assert (fight.turn, fight.scene.verdict) == ("a", None)


def test_reordering_leaves_the_turn_where_it_was(rolled):
    rolled.do("move", who="Wolf 2", place=1)
    rolled.do("initiative", who="Mara", total=30)
    assert (rolled.order, rolled.turn) == (["Mara", "Wolf 2", "Raider", "Wolf 1"], "Raider")


def test_a_turn_by_tactics_makes_every_attack_and_passes_on(table):
    fight = Playing(table, "duel")
    fight.do("edit", who="Knight", sheet={"name": "Knight", "side": "a", "tier": 3, "attacks": 3})
    fight.do("attack", defender="Troll")
    entries = fight.do("auto")
    assert [entry.kind in ("hit", "miss") for entry in entries] == [True, True, False]
    assert fight.turn == "Troll"


def test_tactics_leave_the_fled_alone(table):
    fight = Playing(table, "ambush")
    fight.do("flee", who="Raider")
    assert fight.do("auto")[0].text.startswith("Mara attacks Wolf 1")
    with pytest.raises(IllegalMove, match="has fled"):
        fight.do("attack", defender="Raider")


@pytest.mark.parametrize("example", buckler.examples())
def test_the_table_ends_where_the_narrated_fight_does_given_its_dice(table, example):
    told = buckler.fight(buckler.load(example, {"initiative": "rolled"}), seed=5)
    fight = Playing(table, example, start=False, initiative="rolled")
    fight.do("start", faces={roll.name: roll.faces for roll in told.initiative})
    assert tuple(fight.order) == told.order
    for number, exchanges in enumerate(told.exchanges, 1):
        for exchange in exchanges:
            while (fight.scene.round, fight.turn) != (number, exchange.attacker.name):
                fight.do("next")
            faces = [roll.faces for roll in exchange.rolls]
            fight.do("attack", defender=exchange.defender.name, faces=faces)
    assert [s.who.state for s in fight.scene.seats] == [c.state for c in told.end.combatants]
    assert fight.scene.verdict == f"Victory for {told.winner}"
