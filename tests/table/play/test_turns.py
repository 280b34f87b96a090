from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from support import by_habit

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.table.fights import Fights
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
    assert (rolled.scene.encounter.round, rolled.turn) == (1, "Raider")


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
    assert (fight.state("Troll"), fight.scene.encounter.round, fight.turn) == ({}, 2, "Knight")


@pytest.mark.parametrize(("faces", "place"), [([12, 12], 1), ([3, 3], 3), ([1, 1], 4), ([9, 9], 1)])
def test_reinforcements_get_a_place_and_the_turn_stays_put(rolled, faces, place):
    rolled.do("next")
    rolled.do("add", sheet=BANDIT, faces=faces)
    assert rolled.order.index("Bandit") == place
    assert (rolled.turn, rolled.scene.encounter.round) == ("Mara", 1)
    assert rolled.scene.encounter.sides == ("party", "foes")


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
    for _ in range(3):
        fight.do("next")
    fight.do(leaving, who="Goblin 2")
    assert (fight.turn, fight.scene.encounter.round, fight.state("Knight")) == ("Knight", 2, {})
    fight.do("undo")
    assert (fight.turn, fight.scene.encounter.round) == ("Goblin 2", 1)


def test_everyone_can_be_removed_and_the_fight_taken_up_again(table):
    fight = Playing(table, "duel")
    assert fight.do("remove", who="Knight")[-1].text == "Victory for foes"
    fight.do("remove", who="Troll")
    assert (fight.order, fight.turn, fight.scene.verdict) == ([], None, "Nobody is left")
    for side in "ab":
        fight.do("add", sheet={"name": side, "side": side, "tier": "Expert"})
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
    fight = Playing(table, by_habit("ambush").written())
    fight.do("flee", who="Raider")
    assert fight.do("auto")[0].text.startswith("Mara attacks Wolf 1")
    with pytest.raises(IllegalMove, match="has fled"):
        fight.do("attack", defender="Raider")


@pytest.mark.parametrize("example", [e for e in buckler.examples() if not buckler.load(e).places])
def test_the_table_ends_where_the_narrated_fight_does_given_its_dice(table, example):
    encounter = by_habit(example, {"initiative": "rolled"})
    if example == "door":  # only `focus` has a way into total cover
        focusing = [sheet | {"tactics": {"defense": "greedy"}} for sheet in encounter.sheets()]
        encounter = encounter.with_sheets(focusing, encounter.rules)
    told = buckler.fight(encounter, seed=5)
    fight = Playing(table, encounter.written(), start=False, initiative="rolled")
    fight.do("start", faces={roll.name: roll.faces for roll in told.initiative})
    assert tuple(fight.order) == told.order
    for number, exchanges in enumerate(told.exchanges, 1):
        for exchange in exchanges:
            while (fight.scene.encounter.round, fight.turn) != (number, exchange.attacker.name):
                fight.do("next")
            faces = [roll.faces for roll in exchange.rolls]
            orders = dict(exchange.attack.orders) if exchange.attack.maneuver else {}
            fight.do("attack", defender=exchange.defender.name, orders=orders, faces=faces)
    assert [s.who.state for s in fight.scene.members] == [c.state for c in told.end.combatants]
    assert fight.scene.verdict == f"Victory for {told.winner}"


def test_the_last_foes_flee_on_their_own_turns_and_the_page_is_drawn(table):
    fight = Playing(table, "ambush")
    fight.do("next")
    for name in ("Raider", "Wolf 1", "Wolf 2"):
        fight.do("flee", who=name)
    assert "Victory for party" in fight.pages()[0]


def test_moving_the_one_who_has_the_turn_skips_and_repeats_nobody(table):
    fight = Playing(table, "ambush")
    fight.do("move", who="Mara", place=4)
    fight.do("next")
    assert (fight.turn, fight.scene.encounter.round) == ("Raider", 1)
    fight.do("next")
    fight.do("move", who="Wolf 1", place=1)
    fight.do("next")
    assert fight.turn == "Wolf 2"


def test_a_delayed_turn_goes_on_where_it_stopped(table):
    fight = Playing(table, "ambush")
    fight.do("sprint", who="Mara")
    fight.do("attack", defender="Raider", faces=[[1, 1]])
    assert [entry.text for entry in fight.do("delay")] == ["Mara delays", "Raider’s turn"]
    fight.do("next")
    assert (fight.turn, fight.scene.encounter.turn.attacks_made) == ("Mara", 1)
    assert fight.state("Mara")["spent"] == ["legs"]
    with pytest.raises(IllegalMove, match="Raider has no turn to come"):
        fight.do("delay", after="Raider")


def test_a_foe_added_after_the_last_was_removed_has_the_turn(table):
    fight = Playing(table, "duel")
    fight.do("next")
    fight.do("remove", who="Troll")
    fight.do("add", sheet={"name": "Imp", "side": "foes", "tier": 1})
    assert (fight.turn, fight.scene.encounter.round) == ("Imp", 1)


def test_one_healed_in_a_later_round_has_an_active_defense(table):
    fight = Playing(table, "bridge")
    fight.do("set", who="Goblin 2", state={"hp": 0, "active_defenses": 0})
    for _ in range(3):
        fight.do("next")
    fight.do("heal", who="Goblin 2", amount=99)
    assert (fight.scene.encounter.round, fight.state("Goblin 2")) == (2, {})


def test_by_tactics_the_party_passes_over_a_hidden_foe_who_still_attacks(table):
    fight = Playing(table, by_habit("ambush").written())
    fight.do("hide", who="Raider")
    fight.do("auto")
    assert fight.seen.log[0].text.startswith("Mara attacks Wolf 1")
    assert fight.do("auto")[0].text.startswith("Raider attacks Mara")


def _meddle(random, names, newcomer):
    who = {"who": random.choice(names)}
    return random.choice(
        [
            {"do": "move", "place": random.randint(1, 6), **who},
            {"do": "initiative", "total": random.randint(2, 24), **who},
            {"do": "delay", "after": random.choice([None, *names])},
            {"do": "delay"},
            {"do": "add", "sheet": newcomer | {"side": random.choice(["party", "foes"])}},
            {"do": "remove", **who},
            {"do": "harm", "amount": 99, **who},
            {"do": "heal", "amount": 99, **who},
            {"do": "flee", "fled": random.random() < 0.4, **who},
            {"do": "hide", "hidden": random.random() < 0.4, **who},
            *({"do": do} for do in ("undo", "redo", "auto", "next", "next", "next")),
        ]
    )


@pytest.mark.parametrize(("example", "fields"), [("ambush", {}), ("bridge", {"tier": 2})])
def test_whatever_is_done_everybody_has_one_turn_a_round_and_every_page_is_drawn(
    table, example, fields
):
    fight, random = Playing(table, example, initiative="rolled"), Random(example)
    for number in range(250):
        before = fight.scene.encounter.round
        action = _meddle(random, fight.order or ["A"], {"name": f"N{number}", **fields})
        with suppress(BadInput, IllegalMove):
            fight.do(**action)
        if not fight.scene.encounter.round:
            fight.do("redo")
        # Counted from the log, and so not from the machine's own record of who has acted.
        begun = {}
        for entry in fight.log:
            if entry.kind == "round":
                turns = begun[entry.text] = Counter()
            elif entry.kind == "turn" and entry.text.endswith("turn"):
                turns[entry.who[0]] += 1
        assert {count for turns in begun.values() for count in turns.values()} <= {1}
        able = {member.id for member in fight.scene.members if member.who.takes_turns}
        if fight.scene.encounter.round > before and action["do"] != "redo":
            assert able <= set(begun[f"Round {before}"])
        assert fight.scene.verdict or fight.turn
        fight.pages(random.choice(fight.order or [None]))
    assert fight.scene.encounter.round > 5


def coming(fight, count):
    """Whose turns these are, with the fight read back from the store and a file at each."""
    names = []
    for _ in range(count):
        fight.table = Fights(fight.table.store)
        now, file = fight.scene.encounter, buckler.loads(buckler.dumps(fight.scene.as_file))
        in_both = [[each.combatants[n].name for n in each.waiting()] for each in (now, file)]
        assert in_both[0] == in_both[1]
        names.append(fight.turn)
        fight.do("next")
    return names


def test_a_delayed_turn_follows_one_who_is_earlier_in_the_order(table):
    fight = Playing(table, "ambush")
    fight.do("give_turn", who="Wolf 2")
    assert fight.do("delay", after="Raider")[0].text == "Wolf 2 delays until after Raider"
    assert coming(fight, 4) == ["Raider", "Wolf 2", "Wolf 1", "Mara"]
    assert fight.order == ["Mara", "Raider", "Wolf 1", "Wolf 2"]


def test_a_delayed_turn_follows_one_who_is_given_the_turn(table):
    fight = Playing(table, "ambush")
    fight.do("delay", after="Wolf 2")
    fight.do("give_turn", who="Wolf 2")
    assert coming(fight, 3) == ["Wolf 2", "Mara", "Wolf 1"]


def test_a_delayed_turn_follows_one_who_delays_too(table):
    fight = Playing(table, "ambush")
    fight.do("delay", after="Raider")
    fight.do("delay", after="Wolf 1")
    assert coming(fight, 4) == ["Wolf 1", "Raider", "Mara", "Wolf 2"]


def test_two_who_wait_for_one_go_on_in_the_order_that_they_delayed(table):
    fight = Playing(table, "ambush")
    fight.do("delay", after="Wolf 1")
    fight.do("delay", after="Wolf 1")
    assert coming(fight, 4) == ["Wolf 1", "Mara", "Raider", "Wolf 2"]
