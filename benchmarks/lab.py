"""Fitting, upgrades, tuning, sweeps and the report: on a duel, a skirmish and 50 combatants."""

import tempfile
import time
from pathlib import Path

import buckler
from benchmarks.timing import line, process

GUARD = {"name": "Guard", "side": "party", "melee": 2, "armor": "medium", "shield": True}
ORC = {"name": "Orc", "side": "foes", "melee": 2, "armor": "light", "weapons": "greataxe"}


def _battle(guards, orcs):
    sheets = [GUARD | {"count": guards, "weapons": "sword"}, ORC | {"count": orcs}]
    return buckler.build({"system": "24-system", "combatants": sheets})


def _time(size, file, who, folder):
    encounter, fitted = buckler.load(file), "foes.melee=0..6"
    grid = [f"{who}.melee=0..4", "foes.athletics=0..4"]
    works = {
        "fit": (
            ("--vary", fitted, "--side", "party", "--win", 0.8),
            lambda: buckler.fit(encounter, fitted, "party", win=0.8),
        ),
        "upgrades": ((who,), lambda: buckler.upgrades(encounter, who)),
        "tune": ((who, "--rounds", 2), lambda: buckler.tune(encounter, who, 2)),
        "sweep": (
            ("--vary", grid[0], "--vary", grid[1], "--simulate"),
            lambda: buckler.sweep(encounter, grid, simulate=True),
        ),
        "report": (("-o", Path(folder, "report.html")), lambda: buckler.report(encounter)),
    }
    for name, (args, call) in works.items():
        run, started = process(name, file, *args, repeats=1), time.process_time()
        call()
        seconds = time.process_time() - started
        line(f"{name}, {size}: process, then library", f"{run.seconds:.1f} s, {seconds:.1f} CPU s")


def main() -> None:
    process("report", "duel", repeats=1)  # compiles the kernels, if this is their first use
    with tempfile.TemporaryDirectory() as folder:
        for size, counts in {"a duel": (1, 1), "50 combatants": (25, 25)}.items():
            buckler.save(_battle(*counts), file := Path(folder, f"{size}.yaml"))
            _time(size, file, "Guard" if counts[0] == 1 else "Guard 1", folder)
        _time("skirmish", "skirmish", "Mara", folder)
    line(
        "tune ambush Mara, process", f"{process('tune', 'ambush', 'Mara', repeats=1).seconds:.1f} s"
    )
