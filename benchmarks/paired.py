"""Best play in this checkout beside the last release's, in turn. It needs the repository's history.

`python -m benchmarks.paired WORD...` runs only the rows that have one of those words.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.released import compare, versions_of
from benchmarks.timing import process

RELEASE = "3adfed8"
PATROL = Path(__file__).parent.parent / "tests" / "cases" / "figures" / "patrol.yaml"
QUICK = (
    "simulate {} --fights 10000 --seed 1",
    "advise {} Reeve Anka",
    "fight {} --seed 1",
)
LONG = (
    "simulate {} --fights 10000 --seed 1 --best all",
    "upgrades {} Anka",
    "report {} --json",
)


def _seconds(work, env):
    args = (PATROL if word == "{}" else word for word in work.split())
    return process(*args, repeats=1, env=env | {"BUCKLER_STUDIES": "off"}).seconds


def main(*words):
    with tempfile.TemporaryDirectory() as folder:
        versions = versions_of(RELEASE, folder)
        for env in versions:  # which compiles the kernels
            for args in (("simulate", "barding"), ("solve", "duel"), ("stand", "ambush", "Mara")):
                process(*args, repeats=1, env=env)
            _seconds(QUICK[0], env)
        for work in (*QUICK, *LONG):
            if not words or any(word in work for word in words):
                label = work.format(PATROL.stem)
                compare(label, partial(_seconds, work), versions, 1 if work in LONG else 3)


if __name__ == "__main__":
    main(*sys.argv[1:])
