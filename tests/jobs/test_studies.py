"""The process that studies fights."""

import multiprocessing
import time

from table.playing import Playing

from buckler.jobs import studies
from buckler.table import limits

DUEL = {
    "system": "echelon",
    "combatants": [{"name": side, "side": side, "tier": 1, "hp": 2} for side in "ab"],
}


def soon_idle(line):
    limits.IDLE_SECONDS = limits.STUDY_SECONDS = 0.02
    studies._study(line)


def until(check):
    deadline = time.monotonic() + 120
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_stays_while_a_page_is_open_then_ends_and_comes_back_when_asked(table, monkeypatch):
    others, pages, looks = set(multiprocessing.active_children()), ["one"], []

    def processes():
        return set(multiprocessing.active_children()) - others

    monkeypatch.setattr(studies, "_study", soon_idle)
    kept = studies.Studies(table, lambda: looks.append(1) or bool(pages))
    kept.open()
    try:
        until(lambda: len(looks) > 2)
        assert len(processes()) == 1
        pages.clear()
        until(lambda: not processes())
        inquiry = kept.follow(Playing(table, DUEL).now)
        until(lambda: inquiry.final)
        assert inquiry.found.error == 0 and inquiry.found.scores.keys() == {"a", "b"}
    finally:
        kept.close()
