"""A fight that was studied once isn't studied again, and the answer is the same."""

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
