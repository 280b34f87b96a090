"""Random actions, legal or not, on fights that use places, teams, morale and several targets."""

import json
from contextlib import suppress
from random import Random

import pytest
from support import GATE, HABITS

import buckler
from buckler.errors import BucklerError
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.table.scene.waiting import waiting
from buckler.table.storage.stored import restored, stored
from buckler.web.api.shapes import Fight, Waiting
from buckler.web.shared.templating import render
from table.grounds import CHIEF, FIRE, IVES, ODA, RAIDER, WATCHMAN, fight, who
from table.playing import Playing
from table.seated import Seated

SECRET = {"hidden": True, "tactics": {"move": "charge"}}
SPY = {"mask": {"name": "Guide", "side": "party"}}
PIKE = {"name": "Zzpike", "reach": True, "targets": 2}
BREATH = {"name": "breath", "range": "ranged", "targets": "all", "uses": 2}
MORALE = {"tactics": {"flee": {"fallen": 1, "leader": "Chief"}}}


def classic():
    sheets = buckler.load(GATE).written()
    placed = [sheet | {"at": "gate"} for sheet in sheets["combatants"]]
    return sheets | {"tactics": HABITS, "places": ["wall", "gate", "road"], "combatants": placed}


FIGHTS = {
    "24-system": lambda: (
        FIRE
        | {
            "bystanders": ["folk"],
            "combatants": [
                *(ODA, IVES, WATCHMAN, CHIEF, RAIDER | MORALE | {"count": 2}),
                who("Zzlurker", "foes", "gate", PIKE, "bow", **SECRET),
                who("Zzspy", "foes", "wall", "sword", **SPY),
                who("Miller", "folk", "gate"),
            ],
        }
    ),
    "echelon": lambda: fight(
        who("Oda", "party", "gate", {"name": "sword", "range": "both", "targets": 2}, tier=3),
        who("Ives", "party", "wall", "bow", tier=3, **MORALE),
        who("Watchman", "watch", "gate", "spear", tier=2),
        who("Chief", "foes", "road", BREATH, tier=3, aura={"dice": "1d6"}),
        who("Zzlurker", "foes", "wall", "Zzclaw", tier=2, **SECRET),
        who("Zzspy", "foes", "road", "Zzknife", tier=2, **SPY),
        system="echelon",
        allies=[["party", "watch"]],
    ),
    "classic": classic,
}


def whim(random, scene):
    """Mostly what moves the fight on, and now and then an edit."""
    now, pick = scene.encounter, random.choice
    name, other = (pick(scene.names_taken()) for _ in range(2))
    place, side, ask = pick(now.places or ["gate"]), pick(now.sides), random.random() < 0.7
    if (wait := waiting(scene)) and random.random() < 0.8:
        choice = Waiting.of(scene)
        return {"do": wait.do} | (
            {"answer": pick([*choice.answers])} if wait.do == "choose" else {}
        )
    moves = [
        {"do": "step", "to": place, "push": pick([None, None, True, False]), "ask": ask},
        {"do": pick(["attack", "declare"]), "defender": name, "ask": ask},
        {"do": "auto", "wait_for": [name, other]},
        {"do": "next"},
    ]
    edits = [
        {"do": "place", "who": name, "at": place},
        {"do": "attack", "attacker": other, "defender": name, "ask": ask},
        {"do": "maneuver", "maneuver": "grapple", "target": name},
        {"do": pick(["heal", "heal", "harm"]), "who": name, "amount": 2},
        {"do": "flee", "who": name, "fled": random.random() < 0.3},
        {"do": pick(["delay", "undo", "redo", "start_apart"])},
        {"do": pick(["give_turn", "give_turn", "remove"]), "who": name},
        {"do": "team", "side": side} | pick([{"ally": pick(now.sides)}, {"bystander": True}, {}]),
        {"do": "morale", "side": side, "flee": pick([{}, {"health": "half"}])},
        {
            "do": "places",
            "places": random.sample(["wall", "gate", "road", "moat"], pick([0, 3, 4])),
        },
        {"do": "add", "sheet": scene[name].stored["sheet"] | {"name": f"New {random.random()}"}}
        if not name.startswith("Zz")
        else {"do": "note", "text": "Rain"},
    ]
    return pick(moves if random.random() < 0.7 else edits)


def by_phone(random, phone):
    """A move from among those that the seat is offered, which must then be accepted."""
    choice, pick = phone.view.choice, random.choice
    answers = [each.answer for each in choice.answers]
    targets = [name for name in choice.targets if name not in choice.out_of_reach]
    moves = {
        "defend": [{"do": "defend", "defense": each} for each in answers],
        "choose": [{"do": "choose", "answer": each} for each in answers],
        "roll": [{"do": "roll"}],
    }.get(choice.do, [{"do": "next"}])
    moves += [{"do": "step", "to": step.to} for step in choice.steps]
    moves += [{"do": "declare", "defender": name} for name in targets]
    moves += [{"do": "flee", "who": choice.who}] * choice.flight
    phone.do(**pick(moves))


def plain(scene):
    return json.loads(json.dumps(stored(scene)))


def walk(table, game, seed, length):
    random, playing = Random(seed), Playing(table, FIGHTS[game]())
    phone = Seated(playing, *playing.order[:2])
    for number in range(length):
        if playing.scene.verdict and random.random() < 0.5:
            playing.do("undo")
        elif phone.view.choice and random.random() < 0.6:
            by_phone(random, phone)
        else:
            with suppress(BucklerError):
                playing.do(**whim(random, playing.scene))
        scene = playing.scene
        assert plain(restored(plain(scene))) == plain(scene)
        assert all(who.at == who.sheet.at for who in scene.encounter.combatants)
        assert "Zz" not in phone.view.model_dump_json() + playing.seen.model_dump_json()
        assert sum(entry.waits for entry in playing.log) == scene.encounter.busy
        if scene.encounter.queue or not number % 5:
            Fight.of(playing.now)
            playing.pages(defender=random.choice(scene.names_taken()) * (number % 2))
            assert "Zz" not in render("players/play.html", view=phone.view)
        if not number % 20:
            playing = Playing.at(Fights(table.store, Random(number)), playing.id)
            file = buckler.loads(buckler.dumps(scene.as_file), at_table=True)
            again = new_fight.from_encounter("Again", file).encounter
            assert len(again.queue) == len(scene.encounter.queue) and again.places == file.places
    return playing


@pytest.mark.parametrize("game", FIGHTS)
def test_nothing_breaks_or_leaks_and_undo_never_stops_halfway(table, game):
    playing = walk(table, game, 1, 70)
    while playing.scene.encounter.busy:
        playing.do("undo")
    end, steps = plain(playing.scene), playing.now.head.place
    for _ in range(steps):
        playing.do("undo")
        assert not playing.scene.encounter.busy
    for _ in range(steps):
        playing.do("redo")
    assert plain(playing.scene) == end
