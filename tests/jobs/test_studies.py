"""The process that studies fights."""

import asyncio
import multiprocessing
import time
from unittest.mock import AsyncMock

from table.playing import Playing

from buckler.jobs import studies
from buckler.table import limits
from buckler.table.advice.questions import Advice, Way
from buckler.web.players import seat_advice
from buckler.web.shared.addresses import Addresses
from buckler.web.shared.site import Site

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
        until(lambda: inquiry.latest.final)
        found = inquiry.latest.found
        assert found.error == 0 and found.scores.keys() == {"a", "b"}
    finally:
        kept.close()


def test_rough_advice_is_not_called_final_when_sharper_comes_while_it_is_worded(table, monkeypatch):
    fight, site = Playing(table, DUEL), Site(table, Addresses(0))
    seat = site.seats.seat(fight.now, [fight.scene["a"]], attacks=True, advice=True)
    advice = Advice("a", (Way("b", {}, 0.5),), 0.1, "", {})
    inquiry = studies.Inquiry(fight.id, fight.scene.encounter, studies.Answer(advice))

    def sharpening(*_):
        inquiry.latest = studies.Answer(advice._replace(error=0.01), final=True)
        return "50%"

    monkeypatch.setattr(site.studies, "answer", AsyncMock(return_value=inquiry))
    monkeypatch.setattr(seat_advice, "score", sharpening)
    told = asyncio.run(seat_advice.advise_seat(site, seat.token))
    assert inquiry.latest.final and (told.error, told.final) == (0.1, False)
