"""The queue in which the table's long work waits for a worker."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import sleep

import pytest

from buckler.errors import TooLarge
from buckler.jobs.queue import Queue
from buckler.table import limits
from buckler.table.errors import Busy


def play(scenario):
    async def with_a_queue():
        queue = Queue()
        try:
            await scenario(queue)
        finally:
            queue.close()

    with ThreadPoolExecutor() as elsewhere:  # Playwright may have a loop running in this thread
        elsewhere.submit(asyncio.run, with_a_queue()).result()


def forever(tell):
    while True:
        tell(os.getpid())
        sleep(0.01)


def test_a_lane_is_bounded_and_holds_up_no_other():
    async def scenario(queue):
        asked = [
            asyncio.create_task(queue.run(partial(sleep, 600), 600, "long"))
            for _ in range(limits.WAITING_QUESTIONS + 2)
        ]
        assert await queue.run(partial(abs, -3), 60, "quick") == 3
        assert [task.done() for task in asked] == [False] * (len(asked) - 1) + [True]
        queue.close()
        refusals = await asyncio.gather(*asked, return_exceptions=True)
        assert all(isinstance(refusal, Busy) for refusal in refusals)

    play(scenario)


def test_stopped_work_hands_its_worker_on_and_a_job_that_overruns_or_dies_loses_it():
    async def scenario(queue):
        workers = []
        for _ in range(3):
            reports = queue.stream(forever, 60)
            workers.append(await anext(reports))
            await reports.aclose()
        assert len(set(workers)) == 1
        with pytest.raises(TooLarge, match=r"limit of 0\.1 seconds"):
            await queue.run(partial(sleep, 600), 0.1, "quick")
        with pytest.raises(TooLarge, match="was ended"):
            await queue.run(partial(os._exit, 1), 60, "quick")
        with pytest.raises(ValueError, match="two"):
            await queue.run(partial(int, "two"), 60, "quick")
        assert await queue.run(os.getpid, 60, "quick") not in workers and queue.workers == 1

    play(scenario)


@pytest.mark.skipif(os.name != "posix", reason="it looks for the process with signal 0")
def test_an_idle_worker_is_ended_and_the_next_job_gets_another(monkeypatch):
    async def scenario(queue):
        first = await queue.run(os.getpid, 60, "quick")
        monkeypatch.setattr(limits, "IDLE_SECONDS", 0.05)
        assert await queue.run(os.getpid, 60, "long") == first
        with pytest.raises(ProcessLookupError):
            async with asyncio.timeout(60):
                while True:
                    os.kill(first, 0)
                    await asyncio.sleep(0.02)
        assert await queue.run(os.getpid, 60, "quick") != first

    play(scenario)
