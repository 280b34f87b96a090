"""Advice on steps, on stop or push and on further targets, and play by tactics that follows it."""

import pytest

from buckler.engine.advice import Adviser
from buckler.table.advice import study
from buckler.table.advice.questions import Ask, Question
from buckler.table.seats.question import asked_by
from table.grounds import FAIL, fight, who
from table.playing import Playing
from table.seated import Seated

BEST = {"tactics": {"attack": "best"}}
FRAIL = {"stamina": 0, "body": {"head": 0, "core": 1, "arms": 0, "legs": 0}}
BITE = {"name": "bite", "hands": 0}


def advice(scene, question):
    return study._ask(Adviser(), scene, question, full=True)


def best_play(table):
    def answer(_, scene):
        job = study._Job(Ask(0, 0, {}, None), scene, None)
        return study._choice(study._Fight(), job, Adviser())

    table.best = answer


def test_an_archer_is_advised_to_back_away_and_tactics_do_so(table):
    archer = who("Ives", "party", "gate", "bow", tier=4, hp=1, **BEST)
    rooted = who("Ogre", "foes", "gate", "club", tier=4, hp=3, tactics={"move": "hold"})
    duel = Playing(table, fight(archer, rooted, system="echelon", places=["wall", "gate"]))
    best, *others = advice(duel.scene, Question("Ives")).ways
    assert (best.in_words(), best.score) == ("step to wall", pytest.approx(1))
    assert others and all(way.do == "declare" and way.score < 0.9 for way in others)
    best_play(table)
    step, shot, *_ = duel.do("auto")
    assert step.text == "Ives steps from gate to wall" and "attacks Ogre with bow" in shot.text
    assert "by habit" not in str(step.lines)


def test_a_failed_step_and_the_guards_attack_are_advised_on(table):
    """Pushing through draws one shot before the rat bites, and stopping draws three."""
    sling = BITE | {"name": "sling", "range": "ranged"}
    rat = who("Rat", "foes", "road", BITE, **FRAIL, **BEST)
    door = Playing(table, fight(rat, who("Ives", "party", "gate", sling, attacks=3, **FRAIL)))
    phone = Seated(door, "Rat")
    phone.do("step", to="gate", faces=FAIL)
    found = advice(*asked_by(phone.seats.shown(phone.token).viewer))
    assert [way.name for way in found.ways] == ["push", "stop"] and not found.error
    phone.do("choose", answer="push")
    # Ives is now engaged, and could declare no such attack.
    found = advice(*asked_by(phone.seats.shown(phone.token).viewer))
    assert found.ways[0].do == "defend" and found.json["values"].keys() >= {"none"}


def test_the_further_target_that_matters_is_advised_and_struck(table):
    breath = {"name": "breath", "range": "ranged", "targets": 2, "uses": 1, "damage": 9}
    dragon = who("Dragon", "foes", "road", breath, "bow", tier=6, hp=1, **BEST)
    still = {"tier": 2, "hp": 1, "tactics": {"move": "hold", "defense": ["passive"]}}
    armed = [("Page", "club"), ("Squire", "club"), ("Archer", "bow")]
    heroes = [who(name, "party", "gate", weapon, **still) for name, weapon in armed]
    lair, miss = Playing(table, fight(dragon, *heroes, system="echelon")), [[1] * 6, [6] * 2]
    lair.do("attack", defender="Page", faces=miss, ask=True)
    assert [way.name for way in advice(lair.scene, Question("Dragon")).ways] == ["Archer", "Squire"]
    lair.do("undo")
    best_play(table)
    assert lair.do("attack", defender="Page", faces=miss)[1].text.startswith(
        "Dragon attacks Archer"
    )


def test_a_further_defender_is_advised(table):
    pot = BITE | {"name": "pot", "range": "ranged", "targets": 2, "uses": 1}
    two = who("Rat", "party", "gate", BITE, count=2, **FRAIL)
    fire = Playing(table, fight(who("Imp", "foes", "road", pot, BITE, **FRAIL), two))
    fire.do("attack", defender="Rat 1", faces=FAIL, ask=True)
    found = advice(fire.scene, Question.at(fire.scene.encounter, "Imp", "Rat 2", None))
    assert 0 < found.ways[0].score < 1 and found.why


@pytest.mark.parametrize("cover", ["none", "total"])
def test_best_play_closes_where_that_wins_though_waiting_a_turn_costs_nothing(table, cover):
    holds = {"move": "hold", "defense": "greedy"}
    wolf = who("Wolf", "party", "wall", BITE, melee=6, cover=cover, **FRAIL)
    rat = who("Rat", "foes", "road", BITE, tactics=holds, **FRAIL)
    standoff = Playing(table, fight(wolf | {"tactics": holds | {"attack": "best"}}, rat))
    best_play(table)
    for _ in range(3):
        standoff.do("auto")
    assert standoff.scene["Wolf"].who.at == "road"
