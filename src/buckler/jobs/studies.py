"""Advice, worked out in a process of its own. Nothing that asks here waits, unless it says so."""

import asyncio
import time
from collections.abc import Callable, Collection, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from threading import RLock, Thread
from typing import Any, NamedTuple

from cachetools import LRUCache

from buckler.core import machine
from buckler.core.encounter import Encounter
from buckler.errors import BucklerError, TooLarge
from buckler.jobs.pool import Companion, politely
from buckler.jobs.queue import DIED, STOPPED
from buckler.table import limits
from buckler.table.advice import chances
from buckler.table.advice.questions import STANDING, Ask, Question, Reply, Standing, as_studied
from buckler.table.errors import Busy, NotFound, StoreError
from buckler.table.fights import Fights, Moment
from buckler.table.scene import Scene
from buckler.table.storage.stored import stored

_RESPITE = 2  # seconds in which no action waits again, after a choice came too late
_KEPT_ANSWERS = 128
_SHARPENED = 12  # questions that are open at once, beside those that somebody waits on


def _study(line: Connection) -> None:
    """It is loaded by name, so that only the process that studies imports the engines."""
    politely(lambda: resolve_name("buckler.table.advice.study:serve")(line))


def _news() -> Future[None]:
    news: Future[None] = Future()
    news.set_running_or_notify_cancel()  # so that one waiter can't cancel it for the others
    return news


class Answer(NamedTuple):
    found: Any = None
    """`Advice`, a `Standing` or a refusal; or None so far."""
    final: bool = False
    version: int = 0
    """It differs for each answer."""


@dataclass(eq=False)
class Inquiry:
    """One question about one position."""

    key: Hashable
    position: Encounter
    latest: Answer = field(default_factory=Answer)
    """Read it once, since another thread may put a sharper one in its place at any moment."""
    asked_at: float = 0
    waiters: int = 0
    news: Future[None] = field(default_factory=_news)
    """Done at the next change."""
    then: Callable[[Standing], None] | None = None

    def announce(self) -> None:
        news, self.news = self.news, _news()
        news.set_result(None)


class Studies:
    """`key` is a fight's number, or any other name for a view of it that is studied apart."""

    def __init__(self, fights: Fights, watched: Callable[[], bool] = lambda: False) -> None:
        """While a page is `watched`, the process is kept however long it is idle."""
        self._fights, self._watched, self._lock = fights, watched, RLock()
        fights.best, fights.changed = self._best, self._changed
        self._running, self._slow_until = False, 0.0
        self._process: Companion | None = None
        self._errands = ThreadPoolExecutor(1)  # sending and saving, which may block
        self._numbers = count(time.time_ns() // 1_000_000)  # so that a restart repeats no version
        self._kept = LRUCache[Hashable, Inquiry](_KEPT_ANSWERS)
        self._open: dict[int, Inquiry] = {}
        self._begun = LRUCache[Hashable, None](limits.STUDIED_FIGHTS)
        """The keys that the process has answered for lately."""
        self._openings = LRUCache[Hashable, bytes](limits.STUDIED_FIGHTS)

    def open(self) -> None:
        """Start the process, which compiles the engines while it has nothing else to do."""
        self._running = True
        self._later(self._companion)

    def close(self) -> None:
        with self._lock:
            self._running = False
        self._fail(Busy(STOPPED))  # first, as an errand may be stuck in sending
        self._errands.shutdown(cancel_futures=True)
        self._fail(Busy(STOPPED))

    def known(self, key: Hashable, scene: Scene, question: Question) -> Answer:
        """The latest answer, without asking for one."""
        with self._lock:
            inquiry = self._kept.get((key, as_studied(scene.encounter), question))
        return inquiry.latest if inquiry else Answer()

    def opening(self, key: Hashable) -> bytes | None:
        """The `Reply.study` of a fight's first round. It outlasts the process."""
        with self._lock:
            return self._openings.get(key)

    def ask(self, key: Hashable, scene: Scene, question: Question) -> Inquiry:
        """Have it worked out. Questions about the key's other positions are dropped."""
        now = as_studied(scene.encounter)
        with self._lock:
            if not self._running:
                raise Busy(STOPPED)
            inquiry = self._kept.setdefault((key, now, question), Inquiry(key, now))
            if not inquiry.latest.final and not self.is_open(inquiry):
                self._send(inquiry, scene, question)
            unheeded = [(n, each) for n, each in self._open.items() if not each.waiters]
            for place, (number, each) in enumerate(reversed(unheeded)):
                if place >= _SHARPENED or (each.key == key and each.position != now):
                    self._drop(number)
            return inquiry

    def is_open(self, inquiry: Inquiry) -> bool:
        """Whether an answer, or a sharper one, is on its way."""
        with self._lock:
            return inquiry in self._open.values()

    def follow(self, now: Moment) -> Inquiry:
        """Ask how the sides stand, and keep each answer as a point of the fight's line."""
        store, head = self._fights.store, now.head
        step = store.at_place(head.id, head.place)

        def keep(standing: Standing) -> None:
            if step and step.revision <= head.revision and now.scene.encounter.round:
                with suppress(StoreError):  # a full disk, or a fight that was just deleted
                    chances.keep(store, head.id, step.revision, now.scene, standing)

        with self._lock:
            inquiry = self.ask(head.id, now.scene, STANDING)
            inquiry.then = keep
            if isinstance(found := inquiry.latest.found, Standing):
                self._later(keep, found)
        return inquiry

    async def answer(self, key: Hashable, scene: Scene, question: Question) -> Inquiry:
        """Wait until it has an answer: the sharpest so far, or else the first."""
        with self._lock:
            if sum(each.waiters for each in self._open.values()) > limits.WAITING_QUESTIONS:
                raise Busy("Too many questions are waiting. Ask again in a moment.")
            inquiry = self.ask(key, scene, question)
            inquiry.waiters += 1
        try:
            await until([inquiry], lambda: inquiry.latest.found is not None)
        finally:
            inquiry.waiters -= 1
        if isinstance(found := inquiry.latest.found, BucklerError):
            with self._lock:  # it may have been a process that died, so the next asker tries anew
                self._kept.pop((key, inquiry.position, question), None)
            raise found.with_traceback(None)
        return inquiry

    def _changed(self, fight: int) -> None:
        def follow() -> None:
            with suppress(Busy, NotFound, StoreError):
                now = self._fights.moment(fight)
                if now.scene.encounter.anyone_plays_best or fight in self._begun:
                    self.follow(now)

        self._later(follow)

    def _best(self, fight: int, scene: Scene) -> machine.Answer | None:
        inquiry = Inquiry(fight, scene.encounter, waiters=1)
        with self._lock:
            if fight not in self._begun or time.monotonic() < self._slow_until:
                return None
            news, number = inquiry.news, self._send(inquiry, scene, None)
        wait([news], limits.CHOICE_SECONDS)
        found, final, _ = inquiry.latest
        if not final:
            self._slow_until = time.monotonic() + _RESPITE
        self._drop(number)
        return None if isinstance(found, BucklerError) else found

    def _later(self, errand: Callable[..., object], *args: object) -> None:
        with self._lock:
            if self._running:
                self._errands.submit(errand, *args)

    def _send(self, inquiry: Inquiry, scene: Scene, question: Question | None) -> int:
        number = next(self._numbers)
        self._open[number], inquiry.asked_at = inquiry, time.monotonic()
        self._later(lambda: self._post(Ask(number, inquiry.key, stored(scene), question)))
        return number

    def _drop(self, number: int) -> None:
        with self._lock:
            if inquiry := self._open.pop(number, None):
                self._later(self._post, number)
                inquiry.announce()

    def _post(self, message: Ask | int) -> None:
        with suppress(OSError):  # the listener tells of a process that has died
            self._companion().line.send(message)

    def _companion(self) -> Companion:
        process = self._process
        if process is None:
            process = self._process = Companion(_study)
            Thread(target=self._listen, args=[process], daemon=True).start()
        return process

    def _listen(self, process: Companion) -> None:
        why = DIED
        with suppress(EOFError, OSError):
            while not self._overdue():
                if process.line.poll(1):
                    self._heard(process.line.recv())
            why = f"This takes longer than the limit of {limits.QUESTION_SECONDS} seconds."
        with self._lock:
            if self._process is process:
                self._fail(TooLarge(why))

    def _overdue(self) -> bool:
        with self._lock:
            asked = [each.asked_at for each in self._open.values() if each.latest.found is None]
        return bool(asked) and time.monotonic() - min(asked) > limits.QUESTION_SECONDS

    def _heard(self, reply: Reply | None) -> None:
        """None says that the process has long been idle. Ending it gives its memory back."""
        with self._lock:
            if reply is None:
                if not self._open and not self._watched():
                    self._fail(Busy(STOPPED))
                return
            inquiry = (self._open.pop if reply.final else self._open.get)(reply.number, None)
            if not inquiry:
                return
            if reply.study:
                self._openings[inquiry.key] = reply.study
            if not isinstance(reply.found, BucklerError):
                self._begun[inquiry.key] = None
            if inquiry.then and isinstance(reply.found, Standing):
                self._later(inquiry.then, reply.found)
            self._settle(inquiry, reply.found, reply.final)

    def _settle(self, inquiry: Inquiry, found: object, final: bool) -> None:
        inquiry.latest = Answer(found, final, next(self._numbers))
        inquiry.announce()

    def _fail(self, refusal: BucklerError) -> None:
        """End the process. The next question starts another."""
        with self._lock:
            process, self._process = self._process, None
            self._begun.clear()
            if process:
                process.end()
            while self._open:
                inquiry = self._open.popitem()[1]
                self._settle(inquiry, inquiry.latest.found or refusal, final=True)


async def until(
    inquiries: Collection[Inquiry], enough: Callable[[], bool], seconds: float | None = None
) -> None:
    """Wait for answers to these until there is `enough`, or the time is up."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while True:
                news = [asyncio.wrap_future(inquiry.news) for inquiry in inquiries]
                if enough():
                    return
                await asyncio.wait(news, return_when=asyncio.FIRST_COMPLETED)
