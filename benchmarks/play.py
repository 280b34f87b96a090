"""How well learned best play wins, and how true its estimates are, on fights it wasn't tuned on."""

import sys
from unittest.mock import patch

import buckler
from benchmarks.random_fights import LISTS, random_fight, score, with_tactics
from benchmarks.timing import by_habit, line
from buckler import limits
from buckler.engine import scores

FIGHTS = 50_000


def main(first=1_000):
    _examples()
    _against_habits(range(first, first + 30))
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
        data = buckler.loads(by_habit(name))
        rate = _play(with_tactics(data.written(), side, **tactics)).rates["party"].rate
        line(f"{name}, {side}: {tactics}", f"the party wins {rate:.1%}")


def _against_habits(seeds):
    gains = []
    for seed in seeds:
        data = random_fight(seed)
        habits = ["greedy", *LISTS[data["system"]]]
        rival = max(habits, key=lambda h: score(_play(with_tactics(data, defense=h), 10_000)))
        theirs, ours = (score(_play(with_tactics(data, defense=d))) for d in (rival, "best"))
        gains.append(100 * (ours - theirs))
        print(f"  fight {seed}: {ours:.1%} against {theirs:.1%} by {rival}", file=sys.stderr)
    line(f"{len(gains)} random fights, best defense less the best habit", _spread(gains))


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
