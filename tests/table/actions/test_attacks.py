import pytest

import buckler
from buckler.errors import BadInput, IllegalMove, TooLarge
from buckler.table.advice import lasting
from buckler.table.play.attack_log import open_choice
from buckler.table.storage.stored import stored
from buckler.web.gm.attack_form import attack_form
from table.playing import Playing

AT_MARA = {"attacker": "Raider", "defender": "Mara"}


@pytest.fixture
def fight(table):
    return Playing(table, "ambush")


def test_zero_on_a_d10_is_ten_and_the_log_keeps_the_dice(fight):
    (entry,) = fight.do("attack", **AT_MARA, defense="Shield", faces=["0, 3"])
    (roll,) = [line for line in entry.lines if line.dice]
    assert (roll.faces, roll.text) == ((10, 3), "attack: 10 + 3 + 4 = 17 (real dice)")
    assert entry.text == "Raider attacks Mara with greataxe: Partial Critical."
    assert fight.state("Mara") == {"stamina": 1, "integrity": {"shield": 0}, "spent": ["off_arm"]}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"faces": [[11, 1]]}, "A d10 can't show '11'"),
        ({"faces": [[4]]}, "give 2 faces, not 1"),
        ({"faces": [["x", 1]]}, "A face is a whole number"),
        ({"faces": [[1, 1], [2]]}, "This takes 1 roll"),
        ({"defense": "object"}, "nothing to block with"),
        ({"defense": "prary"}, "Did you mean 'parry'"),
        ({"orders": {"cover": "total"}}, "total cover"),
        ({"choices": {"arm": "legs"}}, "Unknown choice"),
    ],
)
def test_a_bad_attack_is_explained_and_changes_nothing(fight, given, message):
    before = fight.now
    with pytest.raises((BadInput, IllegalMove), match=message):
        fight.do("attack", **AT_MARA, **given)
    assert fight.now == before


def test_some_rolls_may_be_typed_and_the_rest_left_to_the_table(table):
    fight = Playing(table, "dragon")
    faces = [None, None, [8, 8, 8]]
    (entry,) = fight.do("attack", defender="Dragon", defense="passive", faces=faces)
    rolls = [line for line in entry.lines if line.dice]
    assert ["real dice" in roll.text for roll in rolls] == [False, False, True, False]
    assert rolls[2].faces == (8, 8, 8)


def test_echelon_refuses_the_other_games_orders(table):
    with pytest.raises(BadInput, match="Unknown option for Echelon: 'style'"):
        Playing(table, "duel").do("attack", defender="Troll", orders={"style": "wild"})


def test_choices_are_asked_in_turn_and_undone_with_their_attack(fight):
    fight.do("set", who="Mara", state={"integrity": {"Armour": 0}})
    before = stored(fight.scene)
    fight.do("attack", **AT_MARA, defense="parry", faces=[[10, 5]], ask=True)
    assert open_choice(fight.scene).choice.name == "parry_effect"
    with pytest.raises(IllegalMove, match="waiting on a choice"):
        fight.do("next")
    with pytest.raises(BadInput, match="Unknown parry_effect"):
        fight.do("choose", answer="legs")
    fight.do("choose", answer="footing")
    assert open_choice(fight.scene).effects["off_arm"] == [
        "costs 1 wound, 2 integrity",
        "1 wound to the off arm: Injured",
    ]
    fight.do("choose", answer="Off Arm")
    after = stored(fight.scene)
    assert fight.state("Mara")["wounds"] == {"off_arm": 1}
    assert fight.state("Mara")["spent"] == ["main_arm", "legs"]
    assert [entry.kind for entry in fight.log].count("rolled") == 0

    fight.do("undo")
    assert stored(fight.scene) == before
    fight.do("redo")
    assert stored(fight.scene) == after


def test_while_an_attack_waits_the_rest_of_the_table_is_free(fight):
    fight.do("attack", **AT_MARA, defense="parry", faces=[[9, 5]], ask=True)
    fight.do("note", text="Thunder")
    fight.do("harm", who="Wolf 1", amount=1)
    fight.do("hide", who="Raider")
    for action, fields in [
        ("harm", {"who": "Mara", "amount": 1}),
        ("remove", {"who": "Raider"}),
        ("rules", {"rules": {"base_dc": 20}}),
        ("attack", {"attacker": "Wolf 1", "defender": "Wolf 2"}),
    ]:
        with pytest.raises(IllegalMove, match="waiting on a choice"):
            fight.do(action, **fields)
    fight.do("choose", answer="weapon")
    assert fight.state("Mara")["integrity"] == {"sword": 1}
    assert [entry.kind for entry in fight.log[-5:]] == ["turn", "note", "change", "change", "hit"]
    fight.do("undo")
    assert (fight.scene.encounter.pending, fight.state("Mara"), fight.scene.hidden) == (
        None,
        {},
        {2},
    )
    for _ in range(2):
        fight.do("undo")
        assert not fight.scene.encounter.pending
    assert fight.log[-1].text == "Thunder"
    for _ in range(3):
        fight.do("redo")
    assert fight.state("Mara")["integrity"] == {"sword": 1}


def test_a_parry_offers_only_what_could_help_and_still_takes_any_answer(fight):
    fight.do("set", who="Mara", state={"integrity": {"armor": 0}, "spent": ["legs"]})
    parried = AT_MARA | {"defense": "parry", "faces": [[10, 5]], "ask": True}
    fight.do("attack", **parried)
    assert list(open_choice(fight.scene).effects) == ["reduce", "weapon"]
    fight.do("undo")
    fight.do("attack", **parried, choices={"parry_effect": "armor"})
    assert open_choice(fight.scene).choice.name == "limb"


@pytest.mark.parametrize("leaving", ["flee", "remove"])
def test_the_last_foe_leaving_on_the_last_turn_begins_no_round(table, leaving):
    duel = Playing(table, "duel")
    duel.do("next")
    duel.do(leaving, who="Troll")
    assert (duel.scene.encounter.round, duel.scene.encounter.winner) == (1, "party")


def test_unasked_choices_take_their_defaults_or_the_answers_given(fight):
    fight.do("attack", defender="Raider", defense="none", faces=[[10, 5]])
    fight.do("attack", defender="Wolf 1", defense="none", faces=[[10, 5]], choices={"limb": "legs"})
    assert fight.state("Raider")["wounds"] == {"main_arm": 2}
    assert fight.state("Wolf 1")["wounds"] == {"legs": 2}


def test_only_attacks_in_turn_are_counted(fight):
    fight.do("attack", **AT_MARA, faces=[[1, 1]])
    assert fight.scene.encounter.turn.attacks_made == 0
    fight.do("attack", defender="Raider", faces=[[1, 1]])
    assert fight.scene.encounter.turn.attacks_made == 1


def test_the_weapon_last_attacked_with_stays_in_hand(table):
    pair = [{"name": side, "side": side, "weapons": ["bow", "rapier"]} for side in "AB"]
    fight, orders = (
        Playing(table, {"system": "24-system", "combatants": pair}),
        {"weapon": "rapier"},
    )
    told = buckler.resolve(fight.scene.encounter, "A", "B", "none", [[1, 1]], **orders)
    fight.do("attack", defender="B", defense="none", orders=orders, faces=[[1, 1]])
    assert "rapier in hand" in fight.scene["A"].glance.tags
    assert fight.scene["A"].who.state == told.attacker.state
    assert buckler.odds(fight.scene.encounter, "B", "A", **orders)["parry"].hit


def test_the_look_ahead_follows_the_turn_order_and_leaves_out_the_fled(fight):
    def lasts():
        found = lasting.look_ahead(fight.scene.encounter, "Raider", "Mara", 1)
        return found["values"][found["best"]]

    fight.do("set", who="Mara", state={"wounds": {"core": 4, "head": 2}, "helpless": True})
    fight.do("next")
    with_wolves_to_come = lasts()
    fight.do("delay", after="Wolf 2")
    for _ in range(2):
        fight.do("next")
    alone = lasts()
    assert with_wolves_to_come < alone < 1
    for _ in range(3):
        fight.do("undo")
    for wolf in ("Wolf 1", "Wolf 2"):
        fight.do("flee", who=wolf)
    assert lasts() == pytest.approx(alone)


def test_advice_out_of_turn_counts_everyone_who_is_still_to_act(fight):
    def lasts(attacker):
        return lasting.look_ahead(fight.scene.encounter, attacker, "Mara", 1)["values"]

    fight.do("set", who="Mara", state={"wounds": {"core": 4}})
    fight.do("next")
    interrupted = lasts("Wolf 2")
    # The same attacks in the same order, with a twin of Wolf 2 taking its turn first.
    twin = fight.scene["Wolf 2"].stored["sheet"] | {"name": "Twin"}
    fight.do("undo")
    fight.do("add", sheet=twin)
    fight.do("move", who="Twin", place=2)
    fight.do("next")
    assert interrupted == pytest.approx(lasts("Twin"))
    fight.do("flee", who="Wolf 1")
    assert lasts("Twin")["none"] > interrupted["none"]


def test_the_look_ahead_gives_the_depth_that_it_had_time_for(fight, monkeypatch):
    advise = lasting.Stand.advise

    def late_from_round_three(stand, attacker, rounds, **options):
        if rounds == 3:
            monkeypatch.setattr(lasting.time, "process_time", lambda: float("inf"))
        return advise(stand, attacker, rounds, **options)

    monkeypatch.setattr(lasting.limits, "LOOK_AHEAD_SECONDS", 1_000)
    monkeypatch.setattr(lasting.Stand, "advise", late_from_round_three)
    assert lasting.look_ahead(fight.scene.encounter, "Raider", "Mara", 10)["rounds"] == 2


def _giants(table, pool):
    weapons = [{"name": name, "dice": pool} for name in ("club", "fist", "tail")]
    sheet = {"tier": 8, "armor": pool, "aura": {"dice": pool}, "weapons": weapons}
    pair = [sheet | {"name": side, "side": side} for side in "AB"]
    return Playing(table, {"system": "echelon", "combatants": pair}, reading="sum")


def test_an_attack_that_would_hold_up_the_server_is_refused_before_the_work(table, monkeypatch):
    fight = _giants(table, "20d12")
    monkeypatch.delattr("buckler.core.chance.Chance._ways")
    shown = attack_form(fight.scene, [], {"defender": "B"})
    assert (shown.odds, "the table's limit" in shown.refusal) == (None, True)
    for action in ({"do": "attack", "defender": "B"}, {"do": "auto"}):
        with pytest.raises(TooLarge, match="the table's limit"):
            fight.do(**action)


def test_an_attacks_size_is_known_without_working_it_out(table):
    scene = _giants(table, "8d8").scene
    found = buckler.odds(scene.encounter, "A", "B")
    results = sum(len(row.option.chance.results) for row in found.options)
    assert scene.support.combinations(found.attack, found.defender) == pytest.approx(
        results, rel=0.05
    )


def test_an_attack_on_one_who_is_then_removed_is_dropped(fight):
    aim = {"attacker": "Mara", "defender": "Wolf 1"}
    assert attack_form(fight.scene, [], aim).odds
    fight.do("remove", who="Wolf 1")
    shown = attack_form(fight.scene, [], aim)
    assert (shown.defender, shown.refusal, len(shown.targets)) == (None, None, 2)


def test_harm_that_disables_a_limb_frees_it_as_a_hit_does(fight):
    fight.do("limb", who="Mara", limb="off_arm", to="spent")
    fight.do("harm", who="Mara", amount=2, place="off_arm")
    assert fight.state("Mara") == {"wounds": {"off_arm": 2}}
