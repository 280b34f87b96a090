"""Where long jobs run: here, or in processes that never outlive their owner."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import ParamSpec, TypeVar

from buckler import limits
from buckler.core.fields import whole
from buckler.engine.kernels.compiled import announce_for_workers
from buckler.errors import TooLarge

P = ParamSpec("P")
T = TypeVar("T")
Progress = Callable[[int, int | None], None]
_MOST_ON_WINDOWS = 61  # which is all that a process pool takes there
_MOST_USEFUL = 8
_NICENESS = 10
_SAFE_PATH = "PYTHONSAFEPATH"


class Here(Executor):
    """Runs each job as it is submitted, and raises what the job raises."""

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(job(*args, **kwargs))
        return future


class Processes(ProcessPoolExecutor):
    """Workers that end at once, busy or not, on `end` or when this process is killed."""

    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._lifeline, self._held = context.Pipe(duplex=False)
        with _safe_path():
            super().__init__(workers, context, _serve_while_open, (self._lifeline,))

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # Workers start here.
        with _safe_path(), _uninterrupted():
            return super().submit(job, *args, **kwargs)

    def end(self) -> None:
        self._held.close()
        self.shutdown(cancel_futures=True)
        self._lifeline.close()


class Companion:
    """One process that runs `job` on its end of a line, and ends as `Processes` do."""

    def __init__(self, job: Callable[[Connection], None]) -> None:
        context = multiprocessing.get_context("spawn")
        lifeline, self._held = context.Pipe(duplex=False)
        self.line, theirs = context.Pipe()
        self._process = context.Process(target=_keep_company, args=(lifeline, job, theirs))
        with _safe_path(), _uninterrupted(), lifeline, theirs:
            self._process.daemon = True
            self._process.start()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._held.close()


def politely(job: Callable[[], T]) -> T:
    """Run a job behind the table's own work."""
    if hasattr(os, "nice"):
        os.nice(max(0, _NICENESS - os.nice(0)))
    return job()


def _keep_company(
    lifeline: Connection, job: Callable[[Connection], None], line: Connection
) -> None:
    _serve_while_open(lifeline)
    job(line)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A Python that starts inside this won't take a user's `token.py` for the library's."""
    usual = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if usual is None:
            os.environ.pop(_SAFE_PATH, None)
        else:
            os.environ[_SAFE_PATH] = usual


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A process that starts inside this inherits the mask, so Ctrl-C can't catch it half begun."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _serve_while_open(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def worker_count(wanted: int | None, most: int = _MOST_USEFUL) -> int:
    """The workers that were asked for, or one for each core up to the `most` that can be used."""
    from buckler.engine.simulation.simulate import cores  # which the table's server does without

    size = min(cores(), most) if wanted is None else whole(wanted, 1, limits.THREADS, "workers")
    return min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    """A pool whose workers end at once when the block does, or when this process is killed."""
    if workers < 2:
        yield Here()
        return
    announce_for_workers()
    pool = Processes(workers)
    try:
        yield pool
    except BrokenExecutor:
        raise TooLarge(
            "A worker process ended unexpectedly, perhaps for lack of memory. Try --workers 1."
        ) from None
    finally:
        pool.end()


def as_done(
    executor: Executor | None,
    jobs: Iterable[Callable[[], T]],
    meanwhile: Callable[[], object] = lambda: None,
) -> Generator[dict[int, T], None, None]:
    """The results that have come, by the job's number: at least each second, in other processes."""
    running: dict[Future[T], int] = {}
    try:
        for number, job in enumerate(jobs):
            future = (executor or Here()).submit(job)
            if future.done():
                yield {number: future.result()}
            else:
                running[future] = number
        meanwhile()
        while running:
            done, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            yield {running.pop(future): future.result() for future in done}
    finally:
        for future in running:
            future.cancel()


def gather(
    executor: Executor | None,
    jobs: Sequence[Callable[[], T]],
    progress: Progress | None,
    meanwhile: Callable[[Progress], object] = lambda _: None,
) -> list[T]:
    """`meanwhile` is run here once the jobs are under way, with what to call as a sign of life."""
    results: dict[int, T] = {}

    def tell(*_: object) -> None:
        if progress:
            progress(len(results), len(jobs))

    with closing(as_done(executor, jobs, lambda: meanwhile(tell))) as coming:
        for done in coming:
            results |= done
            tell()
    return [results[number] for number in range(len(jobs))]


def waiting(progress: Progress | None, total: int | None = None) -> Progress | None:
    """For work that comes before the jobs: it tells that none is done, and can be stopped."""
    return progress and (lambda *_: progress(0, total))
