"""The balance report for each bundled example, and a sweep."""

import tempfile
from pathlib import Path

import buckler
from benchmarks.timing import line, process


def main() -> None:
    process("report", "duel", repeats=1)  # compiles the kernels, if this is their first use
    with tempfile.TemporaryDirectory() as folder:
        for name in buckler.examples():
            run = process("report", name, "-o", Path(folder, "report.html"), repeats=1)
            line(f"report {name}, whole process", f"{run.seconds:.1f} s")
    grid = ("--vary", "Mara.athletics=0..6", "--vary", "rules.dodge_cost=0,1")
    sweep = ("sweep", "ambush", *grid, "--stand", "Mara", "--tactic", "greedy")
    one, every = (process(*sweep, *workers, repeats=1) for workers in (("--workers", 1), ()))
    line(
        "sweep of 14 stands, one worker, then every core",
        f"{one.seconds:.1f} s, {every.seconds:.1f} s",
    )
