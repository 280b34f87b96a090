"""A stored fight is read back as the moves that were made, whichever release stored it."""

import shutil
from contextlib import closing, suppress
from random import Random

import pytest
from support import HABITS, RELEASED_STORES, by_habit

from buckler import limits
from buckler.engine import solvable
from buckler.engine.review.moves import Replay
from buckler.engine.review.reviewing import Reviewer
from buckler.errors import BucklerError
from buckler.table.advice import chances
from buckler.table.advice.questions import Standing
from buckler.table.fights import Fights
from buckler.table.review import copies, history
from buckler.table.storage.store import FILE_NAME, Store
from table.playing import Playing

KNIGHT = {"name": "Knight", "side": "party", "tier": 3, "hp": 6, "weapons": [{"name": "sword"}]}
OGRE = {"name": "Ogre", "side": "foes", "tier": 2, "hp": 5, "weapons": [{"name": "club"}]}
DUEL = {"system": "echelon", "tactics": HABITS, "combatants": [KNIGHT, OGRE]}
HIT = {"defense": "passive", "faces": [[8, 1, 1], [1, 1]]}


def stages(fight):
    rows = history.rows(fight.table.store, fight.now.head)
    return history.stages(rows)


def replayed(fight):
    return Replay(history.record(stages(fight)))


def moves(fight):
    return [(move.cause, move.what) for move in replayed(fight).moves]


def reviewed(fight, side="party"):
    reviewer = Reviewer(history.record(stages(fight)))
    list(reviewer.work())
    return reviewer.so_far(side)


ATTACK = [("choice", "attack"), ("choice", "defense"), ("dice", "attack")]


def test_an_attack_is_the_same_moves_at_once_or_a_step_at_a_time(table):
    at_once, by_steps = Playing(table, DUEL), Playing(table, DUEL)
    at_once.do("attack", defender="Ogre", **HIT)
    by_steps.do("declare", defender="Ogre")
    assert moves(by_steps) == ATTACK[:1]
    by_steps.do("note", text="Meanwhile")
    by_steps.do("defend", defense="passive", faces=[[1, 1]])
    by_steps.do("roll", faces=[[8, 1, 1]])
    assert moves(at_once) == moves(by_steps) == ATTACK
    assert reviewed(at_once).totals == reviewed(by_steps).totals


def test_what_was_undone_is_left_out_and_edits_are_the_game_masters(table):
    fight = Playing(table, DUEL, initiative="rolled")
    fight.do("auto")
    fight.do("undo")
    fight.do("harm", who="Ogre", amount=2)
    for secret in ({"do": "hide"}, {"do": "mask", "as": "Shape"}):
        fight.do(**secret, who="Ogre")
    fight.do("edit", who="Ogre", sheet=OGRE | {"name": "Troll", "notes": "Big", "tactics": HABITS})
    found = reviewed(fight)
    assert [(s.cause, s.what) for s in found.steps] == [
        ("dice", "initiative"),
        ("game_master", "edit"),
    ]
    assert found.steps[1].text == "Ogre is harmed by 2" and found.totals.game_master > 0.01
    assert [who.name for who in found.combatants] == ["Knight", "Troll"]


def test_what_the_rules_dont_give_is_the_game_masters(table):
    fight = Playing(table, by_habit("ambush").written())
    fight.do(
        "attack", defender="Raider", orders={"style": "full", "leverage": 1}, faces=[[1, 1, 1]]
    )
    assert moves(fight) == [ATTACK[0], ("game_master", "odds"), *ATTACK[1:]]
    parry = {"defense": "parry", "faces": [[7, 6]], "choices": {"parry_effect": "weapon"}}
    fight.do("attack", attacker="Raider", defender="Mara", **parry)
    granted = [("game_master", "attack"), *ATTACK[1:], ("game_master", "parry_effect")]
    assert moves(fight)[4:] == granted
    fight.do("give_turn", who="Wolf 2")
    fight.do("next")
    assert moves(fight)[8:] == [("game_master", "turn"), ("choice", "pass")]


def test_reinforcements_and_removals_keep_the_sum(table):
    fight = Playing(table, DUEL)
    fight.do("attack", defender="Ogre", **HIT)
    fight.do("add", sheet=OGRE | {"name": "Imp", "hp": 1, "tactics": HABITS})
    fight.do("remove", who="Ogre")
    fight.do("harm", who="Imp", amount=1)
    found = reviewed(fight)
    assert found.exact and found.end == 1 and sum(found.totals) == pytest.approx(1 - found.start)
    assert [step.change > 0 for step in found.steps[3:]] == [False, True, True]
    assert found.combatants[0].tally.dealt == {"damage_taken": 2}


def test_reinforcements_are_estimated_within_the_error(table, monkeypatch):
    fight = Playing(table, DUEL)
    fight.do("attack", defender="Ogre", **HIT)
    fight.do("add", sheet=KNIGHT | {"name": "Rival", "side": "foes", "tactics": HABITS})
    fight.do("auto")
    fight.do("flee", who="Ogre")
    exact = reviewed(fight)
    monkeypatch.setattr(solvable, "may_solve", lambda position: False)
    monkeypatch.setattr(limits, "STUDY_WORK", 2_000_000)
    for step, truth in zip(reviewed(fight).steps, exact.steps, strict=True):
        assert abs(step.scores["party"] - truth.scores["party"]) <= step.error < 0.1


def play_at_random(fight, random, actions):
    names = fight.order
    for _ in range(actions):
        who = fight.scene[random.choice(names)]
        defense = random.choice(who.who.fighter.defense_names)
        actor = fight.scene.current.who
        if fight.scene.verdict:
            return
        ways = [actor.fighter.attack(actor.state)] if not actor.is_out else []
        ways += actor.fighter.actions(actor.state) if ways else []
        orders = dict(random.choice(ways).orders) if ways else {}
        tries = random.choice(
            [
                [{"do": "auto"}],
                [{"do": "delay"}],
                [{"do": "attack", "defender": who.name, "orders": orders, "defense": defense}],
                [
                    {"do": "declare", "defender": who.name, "orders": orders, "ask": True},
                    {"do": "defend"},
                    {"do": "roll"},
                    *({"do": "choose", "answer": answer} for answer in ("weapon", "legs")),
                    {"do": "next"},
                ],
            ]
        )
        for action in tries:
            with suppress(BucklerError):
                fight.do(**action)


@pytest.mark.parametrize("example", ["ambush", "bridge"])
def test_the_log_alone_gives_the_moves_that_kept_answers_do(table, example, monkeypatch):
    fight = Playing(table, by_habit(example).written(), initiative="each_round")
    play_at_random(fight, Random(1), 30)
    kept, read = replayed(fight), Store.scene

    def as_before(store, *step):
        return {key: value for key, value in read(store, *step).items() if key != "answers"}

    monkeypatch.setattr(Store, "scene", as_before)
    from_log = replayed(fight)
    assert [move[:3] for move in from_log.moves] == [move[:3] for move in kept.moves]
    assert from_log.strikes == kept.strikes and len(kept.strikes) > 5
    assert "edit" not in [move.what for move in kept.moves]


@pytest.mark.parametrize("example", ["gate", "lair"])
def test_a_fight_on_the_ground_replays_with_nothing_left_over(table, example):
    fight = Playing(table, by_habit(example).written())
    while not fight.scene.verdict and fight.now.head.place < 40:
        fight.do("auto")
    assert {"step", "target"} <= {what for _, what in moves(fight)}
    assert "game_master" not in dict(moves(fight))


@pytest.mark.parametrize("name", ["version-1", "version-1-midfight", "version-2", "version-3"])
def test_every_attack_of_a_released_store_has_its_roll(tmp_path, name):
    shutil.copy(RELEASED_STORES / f"{name}.sqlite3", tmp_path / FILE_NAME)
    with closing(Store(tmp_path)) as store:
        for summary in store.summaries():
            fight = Playing.at(Fights(store), summary["id"])
            rolled = [e for e in fight.log if e.kind in ("hit", "miss", "rolled")]
            assert moves(fight).count(("dice", "attack")) == len(rolled)
            assert not any("not as today" in move.text for move in replayed(fight).moves)


def test_a_fight_of_the_first_release_is_reviewed_exactly(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Store(tmp_path)) as store:
        (number,) = (each["id"] for each in store.summaries() if each["title"] == "Bridge")
        found = reviewed(Playing.at(Fights(store), number))
    assert found.exact and [(s.cause, s.what) for s in found.steps] == ATTACK


def test_playing_on_leaves_the_record_the_party_and_the_players_link_alone(table):
    fight = Playing(table, DUEL)
    fight.do("save", name="The Company")
    fight.do("attack", defender="Ogre", **HIT)
    fight.do("harm", who="Ogre", amount=1)
    before = fight.now.head, fight.seen, table.library.find("The Company")
    copy = Playing.at(table, copies.play_on(table, fight.id, fight.now.head.place - 1))
    assert (copy.state("Ogre"), copy.turn) == ({"hp": 3}, "Knight")
    copy.do("harm", who="Knight", amount=2)
    assert (fight.now.head, fight.seen, table.library.find("The Company")) == before
    assert moves(copy) == [("game_master", "edit")]
    fight.do("undo")
    with pytest.raises(BucklerError, match="places 0 to 3"):
        copies.play_on(table, fight.id, 4)


def test_the_line_knows_of_its_gaps(table):
    fight = Playing(table, DUEL, start=False)
    fight.do("note", text="Setting up needs no point")
    even = Standing({"party": 0.5, "foes": 0.5}, 0)
    for action, has_gaps in (("start", False), ("next", True)):
        fight.do(action)
        assert chances.shown(table.store, fight.now.head, fight.scene, even).has_gaps == has_gaps
    chances.keep(table.store, fight.id, 2, fight.scene, even)
    assert not chances.shown(table.store, fight.now.head, fight.scene, even).has_gaps


def test_a_third_side_that_leaves_at_once_leaves_a_fight_to_solve(table, monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 100_000)
    fight = Playing(table, DUEL | {"combatants": [KNIGHT, OGRE, OGRE | {"name": "B", "side": "b"}]})
    fight.do("remove", who="B")
    found = reviewed(fight)
    assert found.end == pytest.approx(reviewed(Playing(table, DUEL)).start)
    assert found.totals.game_master == pytest.approx(found.end - found.start)
