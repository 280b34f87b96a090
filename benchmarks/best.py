"""How long best play takes: whole processes, with the learning."""

import tempfile
from pathlib import Path

import buckler
from benchmarks.random_fights import random_fight
from benchmarks.timing import line, process


def _time(work, *args):
    run = process(*args, repeats=1)
    line(work, f"{run.seconds:.1f} s, {run.megabytes:.0f} MB")


def _fight(sheets):
    defaults = [{key: value for key, value in s.items() if key != "tactics"} for s in sheets]
    return buckler.build({"system": "24-system", "combatants": defaults})


def main():
    for args in (("simulate", "barding"), ("solve", "duel"), ("advise", "ambush", "Mara")):
        process(*args, repeats=1)  # compiles the kernels, if this is their first use
    for work in (
        "fight skirmish --seed 1",
        "advise skirmish Mara",
        "simulate skirmish --fights 10000",
        "simulate gate --fights 10000",
        "simulate skirmish --fights 10000 --best all",
    ):
        _time(work, *work.split())
    # Odd seeds give 24-System fights.
    drawn = [random_fight(seed)["combatants"] for seed in range(1_001, 1_101, 2)]
    crowd = [s | {"name": f"{s['name']}/{n}"} for n, d in enumerate(drawn) for s in (d[0], d[-1])]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fight.yaml")
        buckler.save(_fight(buckler.load("ambush").written()["combatants"][:2]), file)
        _time("solve Mara against the Raider", "solve", file)
        armed = [sheet for sheet in crowd if "armor" in sheet]
        duels = []
        for one, other in zip(armed[:10], armed[10:], strict=False):
            buckler.save(_fight([one | {"side": "party"}, other | {"side": "foes"}]), file)
            duels.append(process("solve", file, repeats=1))
        most = f"{max(duels).seconds:.1f} s, {max(run.megabytes for run in duels):.0f} MB"
        line(f"solve {len(duels)} random duels of armed people, at most", most)
        buckler.save(_fight(crowd), file)
        _time("simulate 100 random combatants, 10,000 fights", "simulate", file, "--fights", 10_000)
