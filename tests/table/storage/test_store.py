import json
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from random import Random
from threading import Barrier, Event

import pytest
from support import RELEASED_STORES

import buckler
from buckler.errors import BucklerError, IllegalMove
from buckler.table.actions.attacks import Auto
from buckler.table.advice import chances
from buckler.table.advice.questions import Standing
from buckler.table.errors import NotFound, Stale, StoreError
from buckler.table.fights import Fights
from buckler.table.storage import store
from buckler.table.storage.store import FILE_NAME, Store
from buckler.table.storage.stored import restored, stored
from table.playing import Playing
from table.seated import Seated

HARM = {"do": "harm", "who": "Troll", "amount": 5}


@pytest.fixture
def reopened(tmp_path):
    """The same folder, as another run of the server would see it."""
    with closing(Store(tmp_path)) as again:
        yield Fights(again)


def test_undo_and_redo_work_after_a_restart(table, reopened):
    fight = Playing(table, "skirmish")
    scenes = [stored(fight.scene)]
    for _ in range(6):
        fight.do("auto")
        scenes.append(stored(fight.scene))
    log = fight.log
    fight.do("undo")
    fight.table = reopened
    for scene in reversed(scenes[:-2]):
        fight.do("undo")
        assert stored(fight.scene) == scene
    for scene in scenes[1:]:
        fight.do("redo")
        assert stored(fight.scene) == scene
    assert fight.log == log


def test_a_new_action_ends_redo_and_undo_stops_at_the_setup(table):
    fight = Playing(table, "duel")
    fight.do("undo")
    with pytest.raises(IllegalMove, match="nothing to undo"):
        fight.do("undo")
    fight.do("note", text="Instead")
    with pytest.raises(IllegalMove, match="nothing to redo"):
        fight.do("redo")
    assert [entry.text for entry in fight.log] == ["Test is set up", "Instead"]


def test_an_action_sent_many_times_at_once_applies_once(table):
    fight = Playing(table, "duel")
    with ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(lambda _: table.act(fight.id, 1, HARM), range(8)))
    assert sorted(receipt.repeat for receipt in receipts) == [False] + [True] * 7
    fight.do("next")
    assert table.act(fight.id, 1, HARM) == (receipts[0].entries, True)
    assert fight.state("Troll") == {"hp": 55}


def test_what_was_undone_is_not_called_done(table):
    fight, undo = Playing(table, "duel"), {"do": "undo"}
    table.act(fight.id, 1, HARM)
    table.act(fight.id, 2, undo)
    assert table.act(fight.id, 2, undo).repeat
    with pytest.raises(Stale):
        table.act(fight.id, 1, HARM)
    fight.do("redo")
    assert table.act(fight.id, 1, HARM).repeat
    with pytest.raises(Stale):
        table.act(fight.id, 2, undo)
    fight.do("undo")
    fight.do("next")
    with pytest.raises(Stale):
        table.act(fight.id, 1, HARM)


def test_an_attack_sent_again_is_a_repeat_once_answered_and_until_undone(table):
    fight = Playing(table, "ambush")
    blow = {"defender": "Raider", "defense": "none", "faces": [[10, 5]], "ask": True}
    attack = {"do": "attack", **blow}
    table.act(fight.id, 1, attack)
    fight.do("note", text="Thunder")
    fight.do("choose", answer="legs")
    assert table.act(fight.id, 1, attack).repeat
    fight.do("undo")
    with pytest.raises(Stale):
        table.act(fight.id, 1, attack)


def test_an_outside_reader_holds_up_no_action(table):
    fight = Playing(table, "duel")
    with closing(sqlite3.connect(table.store.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT revision FROM fights").fetchall() == [(1,)]
        fight.do("next")
    assert fight.turn == "Troll"


def test_commits_are_synced_past_the_drives_cache(table):
    settings = [table.store._row(f"PRAGMA {name}")[0] for name in ("synchronous", "fullfsync")]
    assert settings == [2, 1]


@pytest.mark.parametrize("revision", [0, 1, 3])
def test_an_action_from_another_revision_is_stale(table, revision):
    fight = Playing(table, "duel")
    fight.do("next")
    with pytest.raises(Stale):
        table.act(fight.id, revision, HARM)
    assert fight.state("Troll") == {}


def test_a_second_server_on_the_same_folder_overwrites_nothing(table, reopened):
    fight = Playing(table, "duel")
    head = fight.now.head
    reopened.act(fight.id, head.revision, HARM)
    with pytest.raises(Stale):
        table.store.append(head, head.place + 1, store.Record({}, [], {}, {}))
    assert fight.state("Troll") == {"hp": 55}


def test_a_full_disk_gives_an_error_and_keeps_the_last_good_state(table, reopened):
    fight = Playing(table, "duel")
    table.store._db.execute("PRAGMA max_page_count = 1")  # as low as it will go: the present size
    with pytest.raises(StoreError, match=r"nothing has changed.*disk is full"):
        while True:
            good = fight.now
            fight.do("note", text="x" * 2_000)
    assert fight.now == good
    assert reopened.moment(fight.id).head == good.head


def test_a_seat_reads_the_fight_while_the_store_takes_nothing(table):
    fight = Playing(table, "ambush")
    mara = Seated(fight, "Mara")
    revisions = [mara.view.revision]
    for _ in range(2):
        fight.do("harm", who="Mara", amount=1)
        table.store._db.execute("PRAGMA query_only = ON")
        revisions.append(mara.view.revision)
        table.store._db.execute("PRAGMA query_only = OFF")
    assert revisions == [0, 1, 2]
    assert mara.do("next") is False


def test_many_that_open_a_new_folder_together_all_get_the_one_store(tmp_path):
    def token(folder, together):
        together.wait()
        with closing(Store(folder)) as opened:
            return opened.token

    with ThreadPoolExecutor(4) as pool:
        for folder in map(tmp_path.joinpath, "abcdef"):
            assert len(set(pool.map(token, [folder] * 4, [Barrier(4)] * 4))) == 1


def test_no_other_store_can_commit_until_a_commit_and_its_checkpoint_are_over(table, reopened):
    reopened.store._turns.execute("PRAGMA busy_timeout = 0")
    with table.store._alone(), pytest.raises(StoreError, match="locked"):
        reopened.store.renew_tokens()
    reopened.store.renew_tokens()


def test_a_slow_action_holds_up_no_other_fight(table, monkeypatch):
    slow, other = Playing(table, "duel"), Playing(table, "duel")
    begun, overtaken, quickly = Event(), Event(), Auto.apply

    def slowly(*given, **named):
        begun.set()
        assert overtaken.wait(10)
        return quickly(*given, **named)

    monkeypatch.setattr(Auto, "apply", slowly)
    with ThreadPoolExecutor() as elsewhere:
        playing = elsewhere.submit(slow.do, "auto")
        assert begun.wait(10)
        other.do("next")
        overtaken.set()
        assert playing.result()


def test_fights_stand_apart_and_a_key_makes_one(table):
    first, second = Playing(table, "duel"), Playing(table, "ambush")
    table.store.delete(second.id)
    third = table.create(first.scene, key="once")
    assert table.create(first.scene, key="once") == third > second.id
    assert [fight["id"] for fight in table.store.summaries()] == [third, first.id]
    with pytest.raises(NotFound):
        table.moment(second.id)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (f"PRAGMA user_version = {store.VERSION + 1}", "upgrade Buckler"),
        ("PRAGMA application_id = 7", "not Buckler's store"),
    ],
)
def test_a_newer_or_foreign_store_is_refused_untouched(tmp_path, change, message):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute(change)
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}
    with pytest.raises(StoreError, match=message):
        Store(tmp_path)
    assert {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in tmp_path.iterdir()} == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text("my campaign notes " * 20)
    with pytest.raises(StoreError, match="not a database"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "my campaign notes " * 20


def test_the_store_is_private_and_its_links_can_be_renewed(table):
    assert stat.S_IMODE(table.store.path.stat().st_mode) == 0o600
    token, watch = table.store.token, Playing(table, "duel").now.head.watch
    table.store.renew_tokens()
    assert table.store.token != token
    with pytest.raises(NotFound):
        table.watch(watch)


def test_a_version_1_store_opens_and_plays_on(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Store(tmp_path)) as old:
        table = Fights(old)
        head, scene, _, redo = table.moment(1)
        assert (scene.title, scene["Ogre"].who.state.hp) == ("Bridge", 8)
        assert redo == "Ogre flees"
        table.act(1, head.revision, {"do": "redo"})
        head, scene, *_ = table.moment(1)
        assert scene["Ogre"].who.fled
        won = Standing({"party": 1, "foes": 0}, 0)
        chances.keep(old, 1, old.at_place(1, head.place).revision, scene, won)
        assert [point.standing for point in chances.line(old, head)] == [won]

        head = table.moment(2).head
        assert [who.name for who in table.watch(head.watch).combatants] == ["Mara", "Raider"]
        table.act(2, head.revision, {"do": "choose", "answer": "legs"})
        assert table.moment(2).scene["Raider"].who.state.wounds.legs == 2


def test_a_version_1_store_keeps_its_waiting_choice_and_all_its_history(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1-midfight.sqlite3", tmp_path / FILE_NAME)
    with closing(Store(tmp_path)) as old:
        fight = Playing.at(Fights(old), 1)
        assert old._row("PRAGMA user_version") == (store.VERSION,)
        assert (fight.turn, fight.scene["Poacher 1"].status) == ("Brute", "fled")
        assert "Poacher 2" not in fight.seen.model_dump_json()
        assert "dagger in hand" in fight.scene["Ives"].glance.tags
        assert "legs held for cover, structure cover" in fight.scene["Brute"].who.describe()
        (entry,) = fight.do("choose", answer="weapon")
        assert (entry.kind, "real dice" in str(entry.lines)) == ("hit", True)
        assert fight.state("Ives")["integrity"]["dagger"] < 3
        fight.do("next")
        assert fight.turn == "Poacher 2"
        end = stored(fight.scene)
        for do in ["undo"] * 9:
            fight.do(do)
        assert (fight.now.undo, fight.scene.encounter.round, fight.state("Ives")) == (None, 0, {})
        for do in ["redo"] * 9:
            fight.do(do)
        assert stored(fight.scene) == end

        # Format 1 could leave the turn with one who had fled.
        routed = Playing.at(fight.table, 2)
        assert "Victory for party" in routed.pages()[0]
        routed.do("flee", who="Wolf 2", fled=False)
        assert routed.turn == "Wolf 2"


def _whim(random, names):
    """Any action, legal or not."""
    who, place = random.choice(names), random.choice(["core", "legs", "main_arm", "head", None])
    sheet = {"name": random.choice("ABC"), "side": random.choice(["party", "foes"])}
    limb = {"limb": random.choice(["legs", "off_arm"]), "to": random.choice(["free", "spent"])}
    aimed = [
        {"do": random.choice(["harm", "heal", "heal"]), "amount": 2, "place": place},
        {"do": "take_cover", "hold": random.random() < 0.7},
        {"do": random.choice(["leave_cover", "sprint", "pick_up", "give_turn", "remove"])},
        {"do": "set", "state": {"helpless": random.random() < 0.3}},
        {"do": "flee", "fled": random.random() < 0.3},
        {"do": "hide", "hidden": random.random() < 0.5},
        {"do": "limb", **limb},
        {"do": "move", "place": random.randint(1, 9)},
    ]
    others = [
        {"do": "attack", "defender": who, "ask": True},
        {"do": "choose", "answer": random.choice(["legs", "footing", "core"])},
        {"do": "add", "sheet": sheet | random.choice([{}, {"tier": 2}])},
        *({"do": do} for do in ("auto", "next", "delay", "undo", "redo")),
    ]
    return random.choice([action | {"who": who} for action in aimed] + others * 2)


@pytest.mark.parametrize("example", ["cover", "ambush", "dragon"])
def test_whatever_is_done_the_stored_scene_and_the_download_match_the_live_one(table, example):
    fight, random = Playing(table, example, initiative="rolled"), Random(example)
    for _ in range(300):
        with suppress(BucklerError):
            fight.do(**_whim(random, fight.order or ["A"]))
        scene = fight.scene
        again = restored(json.loads(json.dumps(stored(scene))))
        assert (again.encounter.written(), again.encounter.pending) == (
            scene.encounter.written(),
            scene.encounter.pending,
        )
        shown = sum(member.id not in scene.hidden for member in scene.members)
        assert len(fight.seen.combatants) == shown * (scene.encounter.round > 0)
    assert fight.now.head.revision > 100
    downloaded = buckler.loads(buckler.dumps(scene.encounter))
    assert [who.state for who in downloaded.combatants] == [s.who.state for s in scene.members]
