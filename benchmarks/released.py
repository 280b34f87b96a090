"""This checkout beside 0.1.0, on the same fixed tactics. It needs the repository's history."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import by_habit, line, process

RELEASE = "dc0880a"
WORK = (
    "odds ambush Raider Mara",
    "fight skirmish --seed 1",
    "stand ambush Mara",
    "solve duel",
    "solve bridge",
    "simulate duel --seed 1 --fights 1000",
    "simulate duel --seed 1 --fights 10000000 --threads 1",
    "simulate skirmish --seed 1 --fights 10000",
    "simulate skirmish --seed 1 --fights 1000000",
)


def main():
    with tempfile.TemporaryDirectory() as folder:
        source = subprocess.check_output(["git", "archive", RELEASE, "src"])
        subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
        old = {"PYTHONPATH": str(Path(folder, "src")), "NUMBA_CACHE_DIR": folder}
        for work in WORK:
            command, example, *rest = work.split()
            (file := Path(folder, f"{example}.yaml")).write_text(by_habit(example))
            # In turn, so that a slow spell falls on both. The first pair may have to compile.
            _, *pairs = [
                (
                    process(command, example, *rest, repeats=1, env=old).seconds,
                    process(command, file, *rest, repeats=1).seconds,
                )
                for _ in range(4 if "000000" in work else 8)
            ]
            then, now = map(statistics.median, zip(*pairs, strict=True))
            line(work, f"{now:.2f} s against {then:.2f} s: {now / then:.2f}x the time")
