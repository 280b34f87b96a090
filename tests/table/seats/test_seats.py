"""Attacks a step at a time, and the seats that take those steps."""

import shutil
from contextlib import closing

import pytest
from support import RELEASED_STORES

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.table.errors import Forbidden, NotFound, Stale
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.table.seats.seats import Seats
from buckler.table.storage.store import FILE_NAME, Store
from table.playing import Playing
from table.seated import ECHELON, TWENTYFOUR, Seated


@pytest.fixture
def fight(table):
    return Playing(table, TWENTYFOUR)


@pytest.fixture
def mara(fight):
    return Seated(fight, "Mara")


def attacked(fight, **more):
    fight.do("declare", attacker="Raider", defender="Mara", **more)


def test_an_attack_in_steps_ends_as_one_made_at_once_and_is_undone_whole(table):
    whole, steps = Playing(table, ECHELON), Playing(table, ECHELON)
    attack, armor, guard, aura = [8, 2], [1, 1], [3, 3, 3], [6]
    faces = [attack, guard, aura, armor]
    whole.do("attack", defender="Ogre", defense="active", faces=faces)
    steps.do("declare", defender="Ogre")
    steps.do("defend", defense="active", faces=[guard, aura])
    steps.do("roll", faces=[attack, armor])
    assert steps.log == whole.log
    assert steps.scene.encounter == whole.scene.encounter
    assert steps.state("Ogre")["hp"] < 20
    steps.do("undo")
    assert (steps.state("Ogre"), steps.scene.encounter.pending) == ({}, None)


def test_steps_out_of_order_are_refused_and_the_rest_of_the_table_goes_on(fight):
    attacked(fight)
    for do, fields in (("roll", {}), ("next", {}), ("harm", {"who": "Mara", "amount": 1})):
        with pytest.raises(IllegalMove, match="waiting"):
            fight.do(do, **fields)
    with pytest.raises(BadInput, match="defender rolls no dice"):
        fight.do("defend", defense="dodge", faces=[[9, 8]])
    fight.do("harm", who="Wolf 1", amount=1)
    fight.do("choose", answer="shield")
    with pytest.raises(IllegalMove, match="No attack is waiting on its defense"):
        fight.do("defend", defense="dodge")
    fight.do("roll", faces=[[9, 8]])
    assert fight.state("Mara")["spent"] == ["off_arm"]
    fight.do("undo")
    assert (fight.state("Mara"), fight.state("Wolf 1")["wounds"]) == ({}, {"core": 1})


def test_a_seat_is_shown_its_defenses_their_costs_and_why_the_others_are_barred(fight, mara):
    attacked(fight, orders={"pressure": 3})
    asked = mara.view.choice
    assert (asked.do, asked.prompt) == ("defend", "Raider attacks Mara with axe")
    answers = {each.answer: each for each in asked.answers}
    assert "the dodge costs 1 stamina" in answers["dodge"].costs
    assert (answers["none"].rating, answers["none"].odds) == ("DC 13", None)
    assert [(each.defense, each.reason) for each in asked.unavailable] == [
        ("object", "there is nothing to block with")
    ]
    mara.allow(advice=True)
    informed = mara.view.choice.answers[0]
    assert informed.rating == "DC 16" and 0 < informed.odds.hit < 1
    mara.do("defend", defense="dodge")
    assert (mara.view.choice, fight.scene.encounter.pending.defense) == (None, "dodge")
    assert mara.view.waiting.endswith("Mara’s defense: dodge. Waiting for the roll.")


def test_a_seat_plays_its_turn_with_no_more_attacks_than_its_sheet_gives(fight, mara):
    assert mara.view.choice.targets == ["Raider", "Wolf 1", "Wolf 2", "Ives"]
    mara.do("declare", defender="raider", orders={"style": "wild"})
    assert "Waiting for the defense" in mara.view.waiting
    fight.do("defend", defense="none")
    mara.do("roll", faces=[[10, 9]])
    assert [each.answer for each in mara.view.choice.answers] == ["main_arm", "off_arm", "legs"]
    assert mara.view.choice.prompt == "Mara hits Raider. Which limb is struck?"
    legs = mara.view.choice.answers[-1]
    assert "can’t dodge" in legs.why and not legs.costs
    mara.do("choose", answer="legs")
    assert "legs" in fight.state("Raider")["wounds"]
    with pytest.raises(Forbidden, match="no attack left"):
        mara.do("declare", defender="Raider")
    fight.do("undo")
    mara.do("attack", defender="Wolf 1", faces=[[1, 1]])
    mara.do("next")
    assert fight.turn == "Ives"


def test_a_turn_played_by_tactics_stops_to_ask_a_seated_defender(fight, mara):
    fight.do("give_turn", who="Raider")
    assert "wait_for" in fight.pages()[0]
    fight.do("auto", wait_for=["Mara"])
    mara.do("defend", defense="none")
    fight.do("roll", faces=[[1, 1]])
    assert [entry.kind for entry in fight.do("auto", wait_for=["Mara"])] == ["turn"]


def test_a_seat_gets_the_odds_of_its_own_attacks_once_they_are_on(fight, mara):
    mara.allow(advice=True)
    fight.do("mask", who="Raider", **{"as": "Shadow"})
    found = mara.seats.odds(mara.token, "Shadow", {"style": "wild"})
    exact = buckler.odds(fight.scene.encounter, "Mara", "Raider", style="wild")
    assert {name: row.hit for name, row in found.items()} == {
        row.defense: float(row.hit) for row in exact.options
    }
    with pytest.raises(IllegalMove, match="Shadow is behind no cover"):
        mara.seats.odds(mara.token, "Shadow", {"maneuver": "break_cover"})
    with pytest.raises(Forbidden):
        mara.seats.odds(mara.token, "Raider", {})


def test_a_seat_makes_maneuvers(fight, mara):
    assert "shove" in mara.view.choice.orders["maneuver"]
    mara.do("declare", defender="Raider", orders={"maneuver": "shove"})
    mara.do("roll", faces=[[max(die, 2) for die in mara.view.choice.rolls[0].dice]])
    assert fight.state("Raider")["conditions"] == ["prone"]
    fight.do("undo")
    mara.do("maneuver", maneuver="grapple", target="Raider", faces=[[10, 9]])
    assert fight.state("Raider")["grabbed_by"] == "Mara"
    with pytest.raises(Forbidden, match="no attack left"):
        mara.do("declare", defender="Raider")


@pytest.mark.parametrize(
    "action",
    [
        {"do": "undo"},
        {"do": "auto"},
        {"do": "heal", "who": "Mara", "amount": 1},
        {"do": "nonsense"},
        {"do": "roll"},
        {"do": "defend", "defense": "none"},
        {"do": "choose", "answer": "legs"},
        {"do": "next", "faces": {"Mara": [12, 12]}},
        {"do": "declare", "attacker": "Ives", "defender": "Raider"},
        {"do": "declare", "defender": "Nobody"},
        {"do": "declare", "defender": "Raider", "orders": {"Leverage": 3}},
        {"do": "declare", "defender": "Raider", "choices": {"parry effect": "deflect"}},
        {"do": "attack", "defender": "Raider", "defense": "none"},
        {"do": "attack", "defender": "Raider", "faces": [[], [1]]},
        {"do": "attack", "defender": "Ives"},
        {"do": "maneuver", "maneuver": "shove", "actor": "Ives", "target": "Raider"},
        {"do": "maneuver", "maneuver": "shove", "target": "Raider", "orders": {"leverage": 1}},
    ],
)
def test_what_is_not_its_own_move_is_forbidden(fight, mara, action):
    Seated(fight, "Ives")
    with pytest.raises(Forbidden):
        mara.do(**action)
    assert fight.now.head.revision == 1


def test_a_seat_takes_no_step_of_anothers(fight, mara):
    ives = Seated(fight, "Ives")
    attacked(fight, ask=True)
    for seat, action in ((ives, {"do": "defend", "defense": "none"}), (mara, {"do": "next"})):
        with pytest.raises(Forbidden):
            seat.do(**action)
    mara.do("defend", defense="parry")
    with pytest.raises(Forbidden):
        mara.do("roll", faces=[[1, 1]])
    fight.do("roll", faces=[[9, 8]])
    with pytest.raises(Forbidden):
        mara.do("choose", answer="weapon")


def test_a_seat_can_be_kept_to_defending(fight, mara):
    mara.allow(attacks=False)
    assert mara.view.choice is None
    for action in ({"do": "next"}, {"do": "declare", "defender": "Raider"}):
        with pytest.raises(Forbidden, match="to defending"):
            mara.do(**action)
    attacked(fight)
    mara.do("defend", defense="none")


def test_an_answer_applies_once_however_it_is_repeated(table, fight, mara):
    attacked(fight)
    seen, dodge = mara.view.revision, {"do": "defend", "defense": "dodge"}
    fight.do("note", text="A secret")
    assert mara.seats.act(mara.token, seen, dodge, "tap") is False
    restarted = Seats(Fights(table.store))
    assert restarted.act(mara.token, seen, dodge, "tap") is True
    for action, key in ((dodge, "the other phone"), (dodge | {"defense": "none"}, "tap")):
        with pytest.raises(Stale):
            restarted.act(mara.token, seen, action, key)
    fight.do("roll", faces=[[1, 1]])
    assert restarted.act(mara.token, seen, dodge, "tap") is True
    assert fight.state("Mara")["stamina"] == 2
    fight.do("undo")
    with pytest.raises(Stale):
        restarted.act(mara.token, seen, dodge, "tap")


def test_a_sleeping_phones_answer_fits_no_later_attack_that_looks_the_same(fight, mara):
    attacked(fight)
    seen = mara.view.revision
    fight.do("undo")
    attacked(fight)
    with pytest.raises(Stale):
        mara.seats.act(mara.token, seen, {"do": "defend", "defense": "dodge"})


def test_real_dice_wait_with_their_attack_across_a_restart(table):
    fight = Playing(table, ECHELON)
    fight.do("declare", attacker="Ogre", defender="Mara")
    Seated(fight, "Mara").do("defend", defense="passive", faces=[[6, 5]])
    (entry,) = Playing.at(Fights(table.store), fight.id).do("roll")
    assert (6, 5) in [line.faces for line in entry.lines if "real dice" in line.text]


def test_a_seat_follows_its_combatant_through_a_new_name_and_into_the_next_fight(table, fight):
    mara, ives = Seated(fight, "Mara"), Seated(fight, "Ives")
    fight.do("edit", who="Mara", sheet=TWENTYFOUR["combatants"][0] | {"name": "Marah"})
    seen, old = mara.view.revision, fight.scene
    scene = new_fight.sequel("Next", old, [old["Marah"]], None)
    sequel = Playing.at(table, table.create(scene, watch=fight.now.head.watch))
    sequel.do("add", sheet={"name": "Ives", "side": "doubles"})
    sequel.do("start")
    assert (mara.view.choice.who, mara.view.choice.targets) == ("Marah", ["Ives"])
    assert mara.view.revision > seen
    sequel.do("next")
    assert ives.view.choice is None and not ives.view.combatants[1].glance.gauges


def test_a_seat_follows_a_saved_party_however_it_comes_to_a_fight(table, fight):
    mara, wolf = Seated(fight, "Mara"), Seated(fight, "Wolf 1")
    fight.do("save", name="The Company")
    fight.do("edit", who="Mara", sheet=TWENTYFOUR["combatants"][0] | {"name": "Marah"})
    foes = TWENTYFOUR | {"combatants": TWENTYFOUR["combatants"][2:]}
    trial, later = (Playing(table, foes, start=False) for _ in range(2))
    trial.do("bring", name="The Company", trial=True)
    trial.do("start")
    later.do("bring", name="The Company", side="heroes")
    assert mara.seats.shown(mara.token).head.id == fight.id
    later.do("start")
    assert [seat.id for seat in mara.seats.at(later.now)] == [mara.seat.id]
    mara.do("next")
    assert (later.turn, wolf.seats.shown(wolf.token).head.id) == ("Ives", fight.id)
    fight.do("declare", attacker="Raider", defender="Marah")
    assert mara.view.choice.prompt == "Raider attacks Marah with axe"


@pytest.mark.parametrize(
    ("state", "prompt"),
    [
        ({"conditions": ["stunned"]}, "Mara loses this turn"),
        ({"helpless": True}, "Mara is helpless"),
        ({"cover": "total"}, "Mara makes no attack from this cover"),
    ],
)
def test_a_seat_is_told_why_it_can_only_end_its_turn(fight, mara, state, prompt):
    fight.do("set", who="Mara", state=state)
    assert (mara.view.choice.do, mara.view.choice.prompt) == ("next", prompt)
    with pytest.raises(Forbidden, match=prompt):
        mara.do("maneuver", maneuver="shove", target="Raider")


def test_a_store_of_format_1_takes_seats(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Store(tmp_path)) as store:
        fight = Playing.at(Fights(store), store.summaries()[0]["id"])
        names = fight.order[:2]
        assert Seated(fight, *names).view.who == names


def test_new_links_and_deleting_the_last_fight_end_a_seat(table, fight, mara):
    table.store.renew_tokens()
    with pytest.raises(NotFound):
        mara.seats.shown(mara.token)
    (renewed,) = mara.seats.at(fight.now)
    assert mara.seats.shown(renewed.token).view.who == ["Mara"]
    table.store.delete(fight.id)
    assert mara.seats.store.find(renewed.token) is None


def test_the_seats_routes(served):
    fight = served.create(encounter=TWENTYFOUR | {"rules": {"initiative": "listed"}})
    fight.do("start")
    seats = f"{fight.path}/players"
    assert served.gm.post(seats, json={"who": ["Mra"]}).status_code == 422
    seat = served.gm.post(seats, json={"who": ["Mara"]}).json()
    assert served.gm.post(seats, json={"who": "Mara"}).json() == seat
    link, token = seat["link"], seat["link"].removeprefix("/play/")
    choice = fight.do("declare", attacker="Raider", defender="Mara")["fight"]["choice"]
    assert choice["name"] == "defense" and "parry" in choice["answers"]
    with served.client() as phone:
        revision = phone.get(f"{link}/state").json()["revision"]

        def send(action, **options):
            body = {"revision": revision, "action": action}
            return phone.post(f"{link}/actions", json=body, **options)

        parry, bearer = {"do": "defend", "defense": "parry"}, {"Authorization": f"Bearer {token}"}
        refused = [
            send({"do": "undo"}),
            send(parry, headers={"Origin": "http://table.example"}),
            phone.delete(link),
            phone.get(f"{link}/log"),
            phone.get(f"{link}/odds", params={"defender": "Raider"}),
            phone.get(fight.path, headers=bearer),
            phone.delete(f"{seats}/{seat['id']}", headers=bearer),
        ]
        assert [answer.status_code for answer in refused] == [403] * len(refused)
        assert [send(parry).json()["repeat"] for _ in range(2)] == [False, True]
        assert send(parry | {"defense": "none"}).status_code == 409
        assert fight.get()["waiting"]["do"] == "roll"
        allowed = served.gm.patch(f"{seats}/{seat['id']}", json={"attacks": False}).json()
        assert fight.get("/players") == [allowed] == [seat | {"attacks": False}]
        served.gm.delete(f"{seats}/{seat['id']}")
        assert phone.get(f"{link}/state").status_code == send(parry).status_code == 404
