"""Where the lab's jobs run: here, or in processes that never outlive their owner."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import ParamSpec, TypeVar

from buckler import limits
from buckler.core.fields import whole
from buckler.engine.sampling.simulate import cores
from buckler.errors import TooLarge

P = ParamSpec("P")
T = TypeVar("T")


class Here(Executor):
    """Runs each job as it is submitted, and raises what the job raises."""

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(job(*args, **kwargs))
        return future


class _Processes(ProcessPoolExecutor):
    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(job, *args, **kwargs)
        # Workers start here and inherit the mask, so Ctrl-C can't catch one half started.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(job, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _serve_while_open(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def crew_size(wanted: int | None, most: int) -> int:
    """The workers that were asked for, or one for each core up to the `most` that can be used."""
    return min(cores(), most) if wanted is None else whole(wanted, 1, limits.THREADS, "workers")


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    """A pool whose workers end at once when the block does, or when this process is killed."""
    if workers < 2:
        yield Here()
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = _Processes(workers, context, initializer=_serve_while_open, initargs=(lifeline,))
    try:
        yield pool
    except BrokenExecutor:
        raise TooLarge(
            "A worker process ended unexpectedly, perhaps for lack of memory. Try --workers 1."
        ) from None
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()
