"""The odds, the stand, the solver and the simulator, beside their peers."""

import gc
import json
import random
import statistics
import tempfile
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

import buckler
from benchmarks import peers
from benchmarks.timing import by_habit, line, median_seconds, process


def main():
    _odds()
    _first_use()
    _stand()
    _solve()
    _bare_loop()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("duel", "skirmish"):
            Path(folder, name).write_text(by_habit(name))
        _simulate(Path(folder, "duel"), Path(folder, "skirmish"))


def odds_seconds():
    def table():
        gc.collect()  # encounters in memory share some work
        ambush = buckler.load("ambush")
        return median_seconds(lambda: buckler.odds(ambush, "Raider", "Mara"), 1)

    return statistics.median(table() for _ in range(21))


def _odds():
    line("odds ambush, in-process, a new encounter each time", f"{odds_seconds() * 1e3:.2f} ms")
    line(
        "odds ambush, whole process",
        f"{process('odds', 'ambush', 'Raider', 'Mara', repeats=7).seconds:.2f} s",
    )


def _first_use():
    for args in (("solve", "duel"), ("simulate", "barding", "--fights", 1000)):
        with tempfile.TemporaryDirectory() as cache:
            first, later = (process(*args, repeats=1, env={"NUMBA_CACHE_DIR": cache}) for _ in "12")
        line(
            f"{args[0]} {args[1]}, first use (compiling), then later use",
            f"{first.seconds:.1f} s, {later.seconds:.2f} s",
        )
        process(*args, repeats=1)


def _stand():
    line(
        "stand ambush, 5 rounds, whole process",
        f"{process('stand', 'ambush', 'Mara').seconds:.2f} s",
    )
    line("  asked again from a later state", f"{stand_again_seconds():.3f} s")


def stand_again_seconds():
    ambush = buckler.load("ambush")
    stand = buckler.Stand(ambush, "Mara")
    stand.play(5)
    blow = buckler.resolve(ambush, "Raider", "Mara", "shield", [[10, 6]])
    later = ambush.with_combatants(blow.defender)
    return median_seconds(lambda: stand.advise("Wolf 1", 5, now=later), 1)


def solve_seconds():
    duels = [buckler.load("duel") for _ in range(9)]
    return median_seconds(lambda: buckler.solve(duels.pop()), 9)


def _solve():
    score, ours = buckler.solve(buckler.load("duel")).score["party"], solve_seconds()
    line("solve duel, in-process", f"{ours * 1e3:.1f} ms")
    for number, peer in ((Fraction, "icepool, memoised"), (float, "the same, turned to floats")):
        duel = partial(peers.icepool_duel, number)
        assert abs(duel() - score) < 1e-9
        theirs = median_seconds(duel, 3)
        line(f"  beside {peer}", f"{theirs * 1e3:,.0f} ms: {theirs / ours:.1f} times faster")
    line("solve bridge, whole process", f"{process('solve', 'bridge').seconds:.2f} s")


def _bare_loop():
    fights, bare = 20_000_000, peers.bare_duel()
    ours = partial(buckler.simulate, seed=1, threads=1)
    share = ours(buckler.loads(by_habit("duel")), 100_000).rates["party"].rate
    assert abs(bare(100_000) / 100_000 - share) < 0.02
    mine = median_seconds(lambda: ours(buckler.loads(by_habit("duel")), fights), 3)
    theirs = median_seconds(lambda: bare(fights), 3)
    figures = f"{fights / mine:,.0f} a second against {fights / theirs:,.0f}"
    line("simulate duel, one core, beside a bare loop", f"{figures}: {mine / theirs:.1f}x the time")


def _simulate(duel, skirmish):
    random.seed(1)
    started, rolled = time.perf_counter(), 1_000
    share = sum(peers.d20_duel() for _ in range(rolled)) / rolled
    theirs = rolled / (time.perf_counter() - started)
    run = process("simulate", duel, "--fights", 2_000_000, "--seed", 1, "--json")
    assert abs(json.loads(run.output)["rates"]["party"]["rate"] - share) < 0.06
    ours = 2_000_000 / run.seconds
    figures = f"{ours:,.0f} a second against {theirs:,.0f}: {ours / theirs:,.0f} times"
    line("simulate duel, 2 million, whole process, beside d20", figures)

    skirmish = ("simulate", skirmish, "--seed", 1, "--fights")
    # In turn, so that a slow spell of the machine falls on both.
    pairs = [
        [process(*skirmish, 1_000_000, "--threads", n, repeats=1, one_core=n == 1) for n in (1, 2)]
        for _ in range(3)
    ]
    one, two = (statistics.median_low(runs) for runs in zip(*pairs, strict=True))
    ratios = sorted(alone.seconds / both.seconds for alone, both in pairs)
    many = process(*skirmish, 10_000_000, "--threads", 2, repeats=1)
    line("simulate skirmish, a million, one core", f"{one.seconds:.1f} s, {one.megabytes:.0f} MB")
    figures = (
        f"{two.seconds:.1f} s, {two.megabytes:.0f} MB: {one.seconds / two.seconds:.2f} times faster"
    )
    line("  two cores", f"{figures} (pairs: {ratios[0]:.2f} to {ratios[-1]:.2f})")
    line("  ten million, two cores", f"{many.seconds:.1f} s, {many.megabytes:.0f} MB")
