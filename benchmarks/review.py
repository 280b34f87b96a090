"""How long a review takes, how large a recap is, and how near an estimated review comes."""

import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import buckler
from benchmarks.table import serving
from benchmarks.timing import line
from buckler.engine import solvable

ATTACKS = 100
THINKING = 40  # seconds before the first attack, in which the table studies the fight


def _fighter(name, side, weapon, **more):
    return {"name": name, "side": side, "weapons": [weapon]} | more


# None of these was looked at while the review was written.
SKIRMISHES = {
    "ford (24-System, 4 against 5)": {
        "system": "24-system",
        "combatants": [
            _fighter("Anna", "party", "spear", melee=3, armor="medium"),
            _fighter("Bo", "party", "sword", melee=2, athletics=2, armor="medium", shield=True),
            _fighter("Cy", "party", "bow", ranged=2, athletics=3, armor="light"),
            _fighter("Di", "party", "mace", melee=3, armor="heavy", shield=True),
            _fighter("Boss", "foes", "greataxe", melee=3, athletics=1, armor="medium"),
            _fighter("Thug", "foes", "sword", count=4, melee=1, athletics=2, armor="light"),
        ],
    },
    "hall (Echelon, 4 against 6)": {
        "system": "echelon",
        "combatants": [
            _fighter("Hero", "party", {"name": "sword"}, count=4, tier=4, hp=24),
            _fighter("Guard", "foes", {"name": "spear"}, count=6, tier=3, hp=15),
        ],
    },
}
SOLVED = {
    "Echelon, 2 against 2": {
        "system": "echelon",
        "rules": {"initiative": "listed"},
        "combatants": [
            _fighter("Hero", "party", {"name": "sword"}, tier=4, hp=8),
            _fighter("Orc", "foes", {"name": "axe", "damage": 2}, tier=4, hp=6),
            _fighter("Squire", "party", {"name": "spear"}, tier=2, hp=5),
            _fighter("Wolf", "foes", {"name": "bite"}, tier=2, hp=5),
        ],
    },
    "24-System, a duel": {
        "system": "24-system",
        "combatants": [
            _fighter("Anna", "party", "rapier", melee=2, athletics=2),
            _fighter("Boss", "foes", "mace", melee=2, athletics=1, armor="light"),
        ],
    },
}


def _timed(call):
    began = time.perf_counter()
    found = call()
    return time.perf_counter() - began, found


def _played(client, encounter, attacks):
    """A fight of so many attacks. Those who fall are healed, to keep it going."""
    now = client.post("/api/fights", json={"encounter": encounter}).json()
    path = f"/api/fights/{now['id']}"

    def do(do, **fields):
        nonlocal now
        body = {"revision": now["revision"], "action": {"do": do, **fields}}
        answer = client.post(f"{path}/actions", json=body).raise_for_status().json()
        now = answer["fight"]
        return [entry["kind"] for entry in answer["entries"]]

    do("start")
    time.sleep(THINKING)
    fresh = {who["name"]: who["state"] for who in now["combatants"]}
    made = 0
    while made < attacks:
        kinds = do("auto")
        made += kinds.count("hit") + kinds.count("miss")
        if "end" in kinds and made < attacks:
            for name in fresh:
                for place in _places(encounter):
                    do("heal", who=name, amount=100, **place)
    return path


def _places(encounter):
    if encounter["system"] == "echelon":
        return [{}]
    return [{"place": place} for place in ("head", "core", "main_arm", "off_arm", "legs")]


def _at_the_table(name, encounter, attacks):
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as client:
        path = _played(client, encounter, attacks)
        seconds, found = _timed(lambda: client.get(f"{path}/review").raise_for_status().json())
        more, recap = _timed(lambda: client.get(f"{path}/recap.html").raise_for_status())
    figure = f"{seconds:.1f} s, ±{100 * found['error']:.0f}"
    line(
        f"{name}, {attacks:,} attacks",
        f"{figure}; recap {len(recap.content) / 1e6:.2f} MB in {more:.1f} s",
    )


def _beside_the_solver(name, data, fights=4):
    encounter, misses, covered, false, called = buckler.build(data), [], [], 0, 0
    for seed in range(fights):
        fight = buckler.fight(encounter, seed)
        exact = buckler.review(fight)
        assert exact.exact, f"{name} is too large to solve"
        with patch.object(solvable, "may_solve", return_value=False):
            estimated = buckler.review(fight)
        for step, truth in zip(estimated.steps, exact.steps, strict=True):
            miss = abs(step.scores[exact.side] - truth.scores[exact.side])
            misses.append(miss)
            covered.append(max(miss, abs(step.cost - truth.cost)) <= step.error + 1e-12)
            called += step.is_mistake
            false += step.is_mistake and not truth.is_mistake
    figure = f"off by {100 * statistics.mean(misses):.1f} points, {100 * max(misses):.1f} at most"
    within = f"{statistics.mean(covered):.0%} of {len(covered)} steps within their error"
    line(
        f"Estimated beside exact: {name}", f"{figure}; {within}; {false} of {called} mistakes false"
    )


def main():
    for name, encounter in SKIRMISHES.items():
        _at_the_table(name, encounter, ATTACKS)
    _at_the_table(*next(iter(SKIRMISHES.items())), 10 * ATTACKS)
    for name, data in SOLVED.items():
        _beside_the_solver(name, data)
