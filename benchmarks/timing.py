"""Stopwatches for a call and for a whole `buckler` process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def median_seconds(call, repeats=5):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def process(*args, repeats=3, env=None, one_core=False, status=0):
    """The median run of a command, with its peak memory."""

    def pin():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output:
            started = time.perf_counter()
            child = subprocess.Popen(
                [sys.executable, "-m", "buckler", *map(str, args)],
                stdout=output,
                stderr=subprocess.DEVNULL,
                env=os.environ | (env or {}),
                preexec_fn=pin if one_core and hasattr(os, "sched_setaffinity") else None,
            )
            _, ending, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(ending)
            assert child.returncode == status, f"{args} exited {child.returncode}"
            output.seek(0)
            unit = 1e6 if sys.platform == "darwin" else 1e3
            runs.append(Run(seconds, usage.ru_maxrss / unit, output.read()))
    return sorted(runs)[len(runs) // 2]


def line(work, figure):
    print(f"{work:<58} {figure}", flush=True)
