"""How well learned best play wins, and how true its estimates are, on fights it wasn't tuned on."""

import sys
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import buckler
from benchmarks.random_fights import random_fight, score, with_tactics
from benchmarks.timing import by_habit, line
from buckler import limits
from buckler.engine import scores
from buckler.engine.exact import solve_graph

FIGHTS = 30_000
CASES = Path(__file__).parent.parent / "tests" / "cases" / "figures"


def main(first=1_000):
    _examples()
    _hard_cases()
    _against_exact(range(first, first + 30))
    _estimates(range(first, first + 30))


def _play(encounter, fights=FIGHTS):
    return buckler.simulate(encounter, fights, 1)


def _examples():
    for name, side, tactics in (
        ("skirmish", "party", {"defense": "greedy"}),
        ("skirmish", "party", {"defense": "best"}),
        ("skirmish", "foes", {"defense": "best"}),
        ("skirmish", "party", {"defense": "best", "attack": "best"}),
        ("ambush", "party", {"defense": "best", "attack": "best"}),
    ):
        data = buckler.loads(by_habit(name), {"past_floor": "wounds"})
        wins = _wins(_play(with_tactics(data.written(), side, **tactics)))
        line(f"{name}, {side}: {tactics}", f"the party wins {wins}")
    line("simulate skirmish", f"the party wins {_wins(_play(buckler.load('skirmish'), 100_000))}")


def _hard_cases():
    for name, count in (("underdogs", 3), ("underdogs", 4), ("mirror", 6)):
        data = buckler.load(CASES / f"{name}.yaml", {"past_floor": "wounds"}).written()
        data["combatants"] = [sheet | {"count": count} for sheet in data["combatants"]]
        greedy, best = (_play(with_tactics(data, defense=d)) for d in ("greedy", "best"))
        line(f"{name}, {count} a side", f"{_wins(best)}, or {_wins(greedy)} by greedy")
    data = buckler.load(CASES / "dragon-order.yaml").playing_best("heroes").written()
    *heroes, dragon = data["combatants"]
    for order in permutations(heroes):
        listed = data | {"combatants": [*order, dragon]}
        best, greedy = (
            _play(with_tactics(listed, "dragon", defense=d)) for d in ("best", "greedy")
        )
        told = f"{_wins(best, 'heroes')}, or {_wins(greedy, 'heroes')} if the dragon is greedy"
        line(", ".join(sheet["name"] for sheet in order), told)
    with (
        patch.multiple(limits, SOLVE_STATES=6_000_000, SOLVE_MOVES=90_000_000),
        patch.object(solve_graph, "_NODE_ENTRIES", 10**8),
    ):
        exact = buckler.solve(buckler.build(data), "tactics")
    line("  solved, with the limits raised", f"{exact.win['heroes']:.1%}")


def _wins(simulation, side="party"):
    return f"{simulation.rates[side].rate:.1%} ±{100 * simulation.rates[side].margin:.1f}"


def _against_exact(seeds):
    for tactics in ({"defense": "best"}, {"defense": "best", "attack": "best"}):
        gaps = []
        for seed in seeds:
            encounter = with_tactics(random_fight(seed, small=True), **tactics)
            try:
                exact = buckler.solve(encounter, "tactics").score["party"]
            except buckler.TooLarge:
                continue
            with patch.object(limits, "PLAY_STATES", 1):
                gaps.append(100 * (score(_play(encounter, 200_000)) - exact))
            print(f"  fight {seed}: {gaps[-1]:+.2f} from {exact:.1%}", file=sys.stderr)
        line(f"{len(gaps)} solved fights, learned less exact, {'+'.join(tactics)}", _spread(gaps))


def _estimates(seeds):
    for quick in (True, False):
        misses, claims = [], []
        for seed in seeds:
            data = random_fight(seed, small=True)
            encounter = with_tactics(data, defense="best")
            for names in (("foes 1", "party 1"), ("party 1",)):
                exact = buckler.advise(encounter, *names)
                with patch.object(scores.Scorer, "_exact", lambda *_: None):
                    guess = buckler.Adviser().advise(encounter, *names, quick=quick)
                if exact.exact:
                    pairs = zip(exact.options, guess.options, strict=True)
                    misses.append(100 * max(abs(a.score - b.score) for a, b in pairs))
                    claims.append(100 * guess.error)
                    print(
                        f"  fight {seed}: off by {misses[-1]:.2f} of {claims[-1]:.2f}",
                        file=sys.stderr,
                    )
        kept = sum(miss <= claim for miss, claim in zip(misses, claims, strict=True))
        line(f"{'first' if quick else 'studied'} advice, its worst option's error", _spread(misses))
        line("  the error that it claims", f"{_spread(claims)}; it held in {kept} of {len(claims)}")


def _spread(points):
    return (
        f"mean {sum(points) / len(points):.2f} points, from {min(points):.2f} to {max(points):.2f}"
    )
