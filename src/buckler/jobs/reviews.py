"""Reviews of the table's fights. A worker makes each, and the latest few are kept."""

import pickle
import time
from collections.abc import AsyncGenerator, Hashable, Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from buckler.engine.review.result import Review
from buckler.jobs.queue import Queue, Tell
from buckler.jobs.studies import Studies
from buckler.table import limits
from buckler.table.advice import chances
from buckler.table.errors import StoreError
from buckler.table.review import history
from buckler.table.review.account import standings
from buckler.table.storage.store import Store

_KEPT = 4
_PAUSE = 0.4  # seconds between one part of a review and the next, so that drawing them costs little


class SoFar(NamedTuple):
    """How far a review has come."""

    status: str
    """Empty once it is complete."""
    review: Review | None = None


def _review(rows: Sequence[history.Row], study: bytes | None, costs: bool, tell: Tell) -> None:
    from buckler.engine.collector import collector_paused
    from buckler.engine.review.reviewing import Reviewer

    told = time.monotonic()

    def is_due() -> bool:
        nonlocal told
        tell(None)
        if due := time.monotonic() - told > _PAUSE:
            told = time.monotonic()
        return due

    def studying(done: int, total: int | None) -> None:
        if is_due() and done:
            tell(SoFar(f"Studying the fight: {done}%" if total else "Solving the fight…"))

    with collector_paused():
        record = history.record(history.stages(rows))
        reviewer = Reviewer(record, pickle.loads(study) if study else None, studying, costs=costs)
        side = reviewer.sides[0]
        for done in reviewer.work():
            if is_due() and costs:
                status = f"Reviewing: {100 * done // max(1, len(reviewer.moves))}%"
                tell(SoFar(status, reviewer.so_far(side)))
        tell(SoFar("", reviewer.so_far(side)))


class Reviews:
    """It belongs to the queue's event loop."""

    def __init__(self, store: Store, queue: Queue, studies: Studies) -> None:
        self._store, self._queue, self._studies = store, queue, studies
        self._kept = LRUCache[Hashable, Review](_KEPT)

    async def follow(
        self, fight: int, rows: Sequence[history.Row], costs: bool = True
    ) -> AsyncGenerator[SoFar, None]:
        """A review as it fills in. Without `costs` it is quicker, and has only the chances."""
        # A step's scene, and all before it, change only when its place does.
        key = fight, rows[-1].step.revision, rows[-1].step.place
        if key in self._kept:
            yield SoFar("", self._kept[key])
            return
        job = partial(_review, rows, self._studies.opening(fight), costs)
        async with aclosing(self._queue.stream(job, limits.PREP_SECONDS)) as reports:
            async for report in reports:
                if costs and not report.status:
                    self._kept[key] = report.review
                yield report

    async def complete(self, fight: int, rows: Sequence[history.Row], costs: bool = True) -> Review:
        async with aclosing(self.follow(fight, rows, costs)) as reports:
            found = [report.review async for report in reports if not report.status]
        assert found[-1], "a review's last report has all of it"
        return found[-1]

    def fill_line(self, fight: int, stages: Sequence[history.Stage], review: Review) -> None:
        """Give the table's line of chances a point for every step."""
        begun = [stage for stage in stages if stage.scene.encounter.round]
        found = standings(review, [stage.place for stage in begun])
        # The disk may be full, or the fight just deleted.
        with suppress(StoreError), self._store.writing():
            for stage, standing in zip(begun, found, strict=True):
                chances.keep(self._store, fight, stage.revision, stage.scene, standing, True)
