"""A hidden guard or engager tells the players nothing before the roll."""

import pytest

from buckler.core import reach
from buckler.errors import BucklerError
from buckler.table.seats.question import asked_by
from buckler.web.shared.templating import render
from table.grounds import FAIL, FIREPOT, IVES, RAIDER, fight, who
from table.playing import Playing
from table.seated import Seated

SECRETS = {
    "hidden guard": who("Lurker", "foes", "gate", "pike", hidden=True),
    "hidden engager": who("Lurker", "foes", "wall", "sword", hidden=True),
}


def phone_at(table, *combatants, **more):
    playing = Playing(table, fight(*combatants, **more))
    phone = Seated(playing, combatants[0]["name"])
    phone.allow(advice=True)
    return playing, phone


def learned(phone):
    """All that a seat can find out without rolling."""
    found = [
        phone.view.model_dump(exclude={"revision"}),
        render("players/play.html", view=phone.view),
    ]
    for orders in ({}, {"weapon": "bow"}, {"weapon": "dagger"}):
        try:
            found.append(phone.seats.odds(phone.token, "Raider", orders))
        except BucklerError as refusal:
            found.append(str(refusal))
    return found


@pytest.mark.parametrize("secret", SECRETS)
def test_the_fight_looks_just_as_it_would_without_them(table, secret):
    plain, open_phone = phone_at(table, IVES, RAIDER)
    tricky, phone = phone_at(table, IVES, RAIDER, SECRETS[secret])
    assert learned(phone) == learned(open_phone) and tricky.seen == plain.seen
    for each in (phone, open_phone):
        each.do("declare", defender="Raider")
    assert learned(phone) == learned(open_phone) and tricky.seen == plain.seen
    assert ("data-hindered" in tricky.pages()[0]) == (secret == "hidden engager")


@pytest.mark.parametrize("faces", [FAIL, [[99]]])
def test_a_hidden_guard_contests_the_step_and_stays_nameless(table, faces):
    playing, phone = phone_at(table, IVES, RAIDER, SECRETS["hidden guard"] | {"melee": "2d12+30"})
    phone.do("step", to="gate", faces=faces)
    assert phone.view.choice.answers[1].costs[0].endswith("by someone unseen")
    phone.do("choose", answer="push")
    assert phone.view.choice.prompt == "Someone unseen attacks Ives"
    phone.do("defend", defense="none")
    playing.do("roll", faces=[[1, 1]])
    assert phone.view.log[0].text.startswith("Someone unseen attacks Ives: hit")
    seen = phone.view.model_dump_json() + playing.seen.model_dump_json()
    assert "pushes through" in seen and "Lurker" not in seen and "pike" not in seen
    assert not any(token.engaged for place in playing.seen.places for token in place.tokens)


def test_a_traitor_engages_as_its_mask_says(table):
    traitor = who("Spy", "foes", "wall", "sword", mask={"name": "Guide", "side": "party"})
    playing, phone = phone_at(table, IVES, RAIDER, traitor)
    assert [token.engaged for token in playing.seen.places[0].tokens] == [False, False]
    assert phone.view.choice.steps[0].guards == [] and phone.view.choice.out_of_reach == {}
    advised_on, _ = asked_by(phone.seats.shown(phone.token).viewer)
    assert not reach.is_engaged(advised_on.encounter, 0) and advised_on["Guide"].who.side == "party"


def test_a_players_attack_on_several_passes_over_those_whom_they_dont_know(table):
    thrower = IVES | {"weapons": [FIREPOT]}
    spy = RAIDER | {"name": "Spy", "mask": {"name": "Guide", "side": "party"}}
    playing, phone = phone_at(
        table, thrower, RAIDER, spy, RAIDER | {"name": "Lurker", "hidden": True}
    )
    phone.do("attack", defender="Raider", faces=FAIL)
    assert not playing.scene.encounter.busy and playing.log[-1].text.startswith(
        "Ives attacks Raider"
    )
