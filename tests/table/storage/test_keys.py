"""A key makes a request count once, on every route and whatever has happened since."""

import pytest

import buckler
from buckler.errors import BucklerError
from buckler.table.scene import new_fight
from table.playing import Playing
from table.seated import TWENTYFOUR, Seated

HARM = {"do": "harm", "who": "Mara", "amount": 1}
DODGE = {"do": "defend", "defense": "dodge"}


@pytest.fixture
def fight(table):
    return Playing(table, TWENTYFOUR)


def test_an_action_is_known_by_its_key_at_any_revision(table, fight):
    first = table.act(fight.id, 1, HARM, "press")
    fight.do("next")
    for revision in (1, 2, 3):
        assert table.act(fight.id, revision, HARM, "press") == (first.entries, True)
    assert not table.act(fight.id, 3, HARM, "another press").repeat
    assert fight.state("Mara")["wounds"] == {"core": 2}
    assert [item.key for item in table.log(fight.now.head, 3)] == ["another press", None, "press"]


def test_a_seats_key_answers_no_later_attack_even_in_the_next_fight(table, fight):
    mara = Seated(fight, "Mara")
    fight.do("declare", attacker="Raider", defender="Mara")
    seen = mara.view.revision
    assert not mara.seats.act(mara.token, seen, DODGE, "tap")
    fight.do("roll", faces=[[1, 1]])
    scene = new_fight.sequel("Next", fight.scene, [fight.scene["Mara"]], buckler.build(TWENTYFOUR))
    later = Playing.at(table, table.create(scene))
    later.do("start")
    later.do("declare", attacker="Raider", defender="Mara")
    assert all(mara.seats.act(mara.token, at, DODGE, "tap") for at in (seen, mara.view.revision))
    assert mara.view.choice.do == "defend"


def test_a_question_keeps_its_number_and_the_next_has_another(fight):
    mara, numbers = Seated(fight, "Mara"), []
    for _ in range(2):
        fight.do("declare", attacker="Raider", defender="Mara")
        numbers.append(mara.view.choice.number)
        fight.do("harm", who="Wolf 1", amount=1)
        assert mara.view.choice.number == numbers[-1]
        fight.do("defend", defense="none")
        fight.do("roll", faces=[[1, 1]])
    assert numbers[0] != numbers[1]


def test_a_change_that_fails_leaves_its_key_unused(table):
    def refuse():
        raise BucklerError("No.")

    with pytest.raises(BucklerError):
        table.store.once("key", refuse)
    assert [table.store.once("key", lambda n=n: n) for n in (1, 2)] == [1, 1]


def test_the_routes_for_seats_and_for_deleting_take_keys(served):
    fight, gm = served.create(example="ambush"), served.gm
    seats, new = f"{fight.path}/players", {"who": ["Mara"], "key": "a"}
    seat = f"{seats}/{gm.post(seats, json=new).json()['id']}"
    for advice, key in ((True, "b"), (False, "c"), (True, "b")):
        gm.patch(seat, json={"advice": advice, "attacks": False, "key": key})
    gm.post(seats, json=new)
    assert [each["advice"] for each in fight.get("/players")] == [False]
    for path in (seat, fight.path):
        answers = [gm.delete(path, params={"key": key}).status_code for key in "dde"]
        assert answers == [204, 204, 404]
