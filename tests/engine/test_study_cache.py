"""A fight that was studied once isn't studied again, and the answer is the same."""

import sys
from importlib import import_module
from unittest.mock import patch

import numpy as np
import pytest

import buckler
from buckler import limits
from buckler.engine import best, study_cache
from buckler.engine.estimates import policy


@pytest.fixture
def studies(tmp_path, monkeypatch):
    """Small ones, kept in a folder of this test's. It lists each one that is made."""
    made, train = [], policy.train
    monkeypatch.setenv(study_cache.VARIABLE, str(tmp_path / "studies"))
    monkeypatch.setattr(study_cache, "_WORTH_KEEPING", 0)
    for limit, value in {"STUDY_WORK": 400_000, "PLAY_STATES": 1, "SOLVE_STATES": 1}.items():
        monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(policy, "train", lambda *a, **named: made.append(a) or train(*a, **named))
    return made


def ask(fight):
    best._learned.clear()
    return buckler.simulate(fight, 300, 1), buckler.advise(fight, "Raider", "Mara").as_json()


def test_the_second_answer_is_the_first_and_another_fight_is_studied(studies):
    first, count = ask(buckler.load("ambush")), len(studies)
    assert ask(buckler.load("ambush")) == first and len(studies) == count > 0
    assert ask(buckler.load("ambush", {"dodge_cost": 0})) != first


def test_a_damaged_study_is_made_again(studies, tmp_path):
    first, count = ask(buckler.load("ambush")), len(studies)
    one, other = (tmp_path / "studies").iterdir()
    one.write_bytes(one.read_bytes()[:-1])
    other.write_bytes(b"")
    assert ask(buckler.load("ambush")) == first and len(studies) == 2 * count


def test_a_study_under_the_name_of_another_is_not_believed(studies, tmp_path):
    fight = buckler.load("duel")
    for question in "ab":
        study_cache.remembered(fight, question, question.upper)
    one, other = (tmp_path / "studies").iterdir()
    one.write_bytes(other.read_bytes())
    assert [study_cache.remembered(fight, each, each.upper) for each in "ab"] == ["A", "B"]


def test_the_folder_is_bounded_and_need_not_be_writable(studies, tmp_path, monkeypatch):
    fight = buckler.load("duel")
    monkeypatch.setattr(limits, "STUDY_CACHE_BYTES", 3_500)
    for number in range(6):
        study_cache.remembered(fight, number, lambda: "x" * 1_000)
    assert len(list((tmp_path / "studies").iterdir())) == 3
    (tmp_path / "file").touch()
    monkeypatch.setenv(study_cache.VARIABLE, str(tmp_path / "file" / "studies"))
    assert study_cache.remembered(fight, 0, lambda: "new") == "new"


def test_copies_written_one_by_one_do_not_take_a_counted_sheets_study(studies):
    counted = buckler.apply(buckler.load("pack", {"initiative": "listed"}), buckler.Start())[0]
    last = counted.combatants[-1]
    counted = counted.with_combatants(last.with_state(last.state._replace(stamina=0)))
    written = buckler.loads(buckler.dumps(counted))
    assert written.written() == counted.written()
    assert [study_cache.remembered(e, (), lambda e=e: id(e)) for e in (counted, written)] == [
        id(counted),
        id(written),
    ]


def test_a_told_fight_needs_one_study_and_is_played_as_after_two(studies):
    fight = buckler.load("ambush")
    best._learned.clear()
    alone = best.for_one_fight(fight)
    assert best.for_one_fight(fight) is alone
    best._learned.clear()
    assert len(studies) == 1 and buckler.fight(fight, 1) and len(studies) == 1
    both = best.work_out(fight)
    assert np.array_equal(alone.weights.array, both.weights.array)
    assert alone.fallbacks == both.fallbacks and len(studies) == 3


def test_a_brief_study_is_not_answered_with_an_earlier_full_one(studies):
    fight = buckler.load("ambush")
    best._learned.clear()
    brief = buckler.simulate(fight, 300, 1, effort=0.1)
    assert buckler.simulate(fight, 300, 1) != brief == buckler.simulate(fight, 300, 1, effort=0.1)


@pytest.mark.parametrize("main", ["duelling/__init__.py", "duelling/rules.py", "duelling.py"])
def test_an_edit_to_any_file_of_a_plugin_is_noticed(main, tmp_path, monkeypatch):
    file = tmp_path / main
    file.parent.mkdir(exist_ok=True)
    file.write_text("from buckler_classic import ClassicFighter\nclass Own(ClassicFighter): ...")
    monkeypatch.syspath_prepend(tmp_path)
    with patch.dict(sys.modules):
        name = main.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        fighter, hashes = import_module(name).Own, set()
        for bonus in (3, 0):
            file.with_name("bonuses.py").write_text(f"BONUS = {bonus}")
            hashes.add(study_cache._code.__wrapped__(fighter))
    assert len(hashes - {None}) == 2
