"""Whole days of skirmishes under best defense: three fights, and ten times as many."""

import json
import tempfile
from pathlib import Path

import buckler
from benchmarks.timing import line, process

VETERAN = {"side": "party", "melee": 5, "athletics": 4, "stamina": 5, "armor": "heavy"}
PARTY = [
    VETERAN | {"name": "Mara", "shield": True, "weapons": "sword, axe"},
    VETERAN | {"name": "Bram", "weapons": "maul"},
    VETERAN | {"name": "Ives", "ranged": 5, "armor": "medium", "weapons": "bow, dagger"},
    VETERAN | {"name": "Tess", "melee": 6, "armor": "medium", "weapons": "rapier"},
]
"""Strong enough for most days to reach every fight, since those that end early cost nothing."""
FOES = {
    "barrow": {"Barrow guard": 4, "Pit fighter": 1},
    "road": {"Highwayman": 2, "Wolf": 2, "Poacher": 1},
}


def _save(folder, name, sheets):
    buckler.save(buckler.build({"system": "24-system", "combatants": sheets}), folder / name)
    return folder / name


def _time(name, fights, party, rest):
    run = process("day", *fights, "--with", party, "--rest", rest, "--seed", 1, "--json", repeats=1)
    played = sum(fight["reached"] for fight in json.loads(run.output)["fights"])
    line(name, f"{run.seconds:.1f} s, {run.megabytes:.0f} MB, {played:,} fights")


def main() -> None:
    process("day", "skirmish", "--with", "skirmish", "--days", 1, repeats=1)  # compiles, if need be
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        party, fights = _save(folder, "party.yaml", PARTY), ["skirmish"]
        for title, kinds in FOES.items():
            sheets = [{"creature": k, "side": "foes", "count": n} for k, n in kinds.items()]
            fights.append(_save(folder, f"{title}.yaml", sheets))
        _time("10,000 days of 3 skirmishes, resting stamina", fights, party, "stamina")
        _time("10,000 days of 3 skirmishes, resting all", fights, party, "all")
        _time("10,000 days of 30 skirmishes, resting all", fights * 10, party, "all")
