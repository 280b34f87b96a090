"""Stopwatches for a call and for a whole `buckler` process."""

import gc
import os
import resource
import statistics
import subprocess
import sys
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def median_seconds(call, repeats=5):
    times = []
    for _ in range(repeats):
        gc.collect()  # or a call would pay for, or profit from, what the last one left behind
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def process(*args, repeats=3, env=None, one_core=False, status=0):
    """The median run of a command, with its peak memory."""
    command = [sys.executable, "-m", "buckler", *map(str, args)]
    # An installed package has its bytecode.
    runs, env = [], os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | (env or {})
    for _ in range(repeats):
        # A child's peak memory starts at its parent's, so a small process does the launching.
        launch = [sys.executable, __file__, "1" if one_core else "", *command]
        ran = subprocess.run(launch, capture_output=True, text=True, env=env)
        seconds, megabytes, ended = map(float, ran.stderr.split())
        assert ended == status, f"{args} exited {ended}"
        runs.append(Run(seconds, megabytes, ran.stdout))
    return sorted(runs)[len(runs) // 2]


def by_habit(example):
    """An example's text, with the fixed tactics that were 0.1.0's defaults."""
    import buckler  # not at the top, as `_launch` must stay small

    return "tactics: {target: first, defense: greedy}\n" + buckler.example(example)


def line(work, figure):
    print(f"{work:<58} {figure}", flush=True)


def _launch(one_core, *command):
    if one_core and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    started = time.perf_counter()
    status = subprocess.call(command, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), status, file=sys.stderr)


if __name__ == "__main__":
    _launch(*sys.argv[1:])
