"""This checkout beside 0.1.0, on that release's benchmarks. It needs the repository's history.

Both get the same files, with fixed tactics. `python -m benchmarks.released WORD...` runs only the
rows that have one of those words.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import buckler
from benchmarks import engines, scale
from benchmarks.timing import by_habit, line, process

RELEASE = "dc0880a"
NO_LONGER_NEEDED = ("charset-normalizer",)
SWEEP = (
    "sweep ambush --vary Mara.athletics=0..6 --vary rules.dodge_cost=0,1 --stand Mara "
    "--tactic greedy"
)
COMMANDS = (
    "odds ambush Raider Mara",
    "fight skirmish --seed 1",
    "stand ambush Mara",
    "solve duel",
    "solve bridge",
    "simulate duel --seed 1 --fights 1000",
    "simulate duel --seed 1 --fights 2000000",
    "simulate skirmish --seed 1 --fights 10000",
    "simulate skirmish --seed 1 --fights 1000000 --threads 1",
    "simulate skirmish --seed 1 --fights 1000000 --threads 2",
    "simulate skirmish --seed 1 --fights 10000000 --threads 2",
    f"{SWEEP} --workers 1",
    SWEEP,
    *(
        f"report {name}"
        for name in ("ambush", "barding", "bridge", "cover", "dragon", "duel", "skirmish")
    ),
)
FIRST_USES = ("solve duel", "simulate duel --fights 1000")
CALLS = {
    "odds ambush": engines.odds_seconds,
    "stand ambush, asked again": engines.stand_again_seconds,
    "solve duel": engines.solve_seconds,
}
# 0.1.0 couldn't solve any duel of this kind, so it refused them all without looking.
NOT_COMPARABLE = "solve, a duel with much gear"
PAIRS, FEWEST_PAIRS, PATIENCE_SECONDS = 9, 3, 30


def _arguments(work, folder):
    command, example, *rest = work.split()
    buckler.save(buckler.loads(by_habit(example)), file := Path(folder, f"{example}.yaml"))
    return command, file, *rest


def _command(args, status, env):
    return process(*args, repeats=1, env=env, status=status).seconds


def _first_use(args, env):
    with tempfile.TemporaryDirectory() as cache:
        return _command(args, 0, env | {"NUMBA_CACHE_DIR": cache})


def _call(asked, env):
    child = [sys.executable, "-c", "from benchmarks.released import answer; answer()"]
    return float(
        subprocess.check_output(child, input=json.dumps(asked), text=True, env=os.environ | env)
    )


def answer():
    """Time one call, in whichever version this process has imported."""
    label, document, times = json.load(sys.stdin)
    scale.load_kernels()
    print(scale.timed(scale.GROWTH[label], document, times)[0] if document else CALLS[label]())


def _rows(folder):
    """Each row's label, and what times it in one version's environment."""
    for work in COMMANDS:
        yield (
            work.replace(SWEEP, "sweep of 14 stands"),
            partial(_command, _arguments(work, folder), 0),
        )
    for work in FIRST_USES:
        yield f"first use: {work}", partial(_first_use, _arguments(work, folder))
    for label in CALLS:
        yield f"library: {label}", partial(_call, (label, None, 1))
    for label, growth in scale.GROWTH.items():
        for size, times in (("small", 1), ("large", 10)):
            yield (
                f"library: {label}, {size}",
                partial(_call, (label, growth.document(times), times)),
            )
    for what, args in scale.too_large(folder):
        if what != NOT_COMPARABLE:
            yield f"refuse {what}", partial(_command, args, 2)


def compare(label, seconds, versions, fewest=FEWEST_PAIRS):
    """In turn, so that a slow spell falls on both."""
    pairs = []
    while len(pairs) < fewest or (len(pairs) < PAIRS and sum(map(sum, pairs)) < PATIENCE_SECONDS):
        pairs.append([seconds(env) for env in versions])
    then, now = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(new / old for old, new in pairs)
    line(label, f"{now:.3g} s against {then:.3g} s: {ratio:.2f}x the time")


def versions_of(commit, folder):
    """Unpack a commit in a folder, and give its environment and this checkout's."""
    source = subprocess.check_output(["git", "archive", commit, "src", "benchmarks"])
    subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
    install = "install", "--quiet", "--target", Path(folder, "src"), *NO_LONGER_NEEDED
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    usual = {"PYTHONDONTWRITEBYTECODE": ""}
    return usual | {"PYTHONPATH": str(Path(folder, "src")), "NUMBA_CACHE_DIR": folder}, usual


def main(*words):
    with tempfile.TemporaryDirectory() as folder:
        versions = versions_of(RELEASE, folder)
        for env in versions:
            _call(("solve duel", None, 1), env)  # which compiles the kernels
        for label, seconds in _rows(folder):
            if not words or any(word in label for word in words):
                compare(label, seconds, versions)
        if not words or "table" in words:
            from benchmarks import table  # not at the top, as 0.1.0 imports this file too

            print("0.1.0's table, and then this one", flush=True)
            theirs = [sys.executable, "-m", "benchmarks.table"]
            subprocess.run(theirs, cwd=folder, env=os.environ | versions[0], check=True)
            table.main("greedy")


if __name__ == "__main__":
    main(*sys.argv[1:])
