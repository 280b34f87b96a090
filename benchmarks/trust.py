"""Whether best play beats every plain habit, and whether its intervals hold, on random fights.

Each fight is simulated as a user would. The interval of the party's score is then held against the
mean of two more studies, from other seeds and, where the rules ignore it, in another order within
each side.

Last, the party plays each plain habit against the very same foes. The best is picked on one set
of dice and measured on another, so that a lucky one can't win. It is measured beside best play on
common dice, with the luck of the rolls taken out.
"""

import math
import sys
from random import Random
from statistics import mean, median

import buckler
from benchmarks.random_fights import LISTS, ranked_fight
from benchmarks.timing import line
from buckler.engine import best
from buckler.engine.estimates import policy, two_studies
from buckler.engine.estimates.study import Study
from buckler.engine.estimates.weights import Weights
from buckler.engine.policies.habits import Fallback
from buckler.lab.outlook import Outlook

FIGHTS, SCOUTING, COMPARED, OTHERS = 10_000, 400, 1_000, 2
NOISE = 3
"""Standard errors. Chance alone passes that once in 740 fights."""


def main(first=5_000, count=200):
    rows = [_trial(seed) for seed in range(first, first + count)]
    held, widths, gains, beaten = zip(*rows, strict=True)
    line(f"{count} fights, intervals that hold the others' mean", f"{sum(held)}")
    line("  half an interval", f"median {median(widths):.1f} points, at most {max(widths):.1f}")
    spread = f"mean {mean(gains):.1f} points, from {min(gains):.1f} to {max(gains):.1f}"
    line("  best play less the best habit", f"{spread}; below it beyond noise in {sum(beaten)}")


def _trial(seed):
    data = ranked_fight(seed)
    fight = buckler.build(data)
    ours = Outlook(None, buckler.simulate(fight, FIGHTS, seed, threads=1)).score("party")
    others = mean(_other(data, 100 * seed + 10 * n) for n in range(OTHERS))
    habit, gain, error = _against_habits(fight)
    held, beaten = abs(ours.value - others) <= ours.error, gain < -NOISE * error
    print(
        f"  fight {seed}: {ours}, others {others:.1%}; "
        f"{100 * gain:+.2f} ±{200 * error:.2f} points over {','.join(habit)}"
        + " OUTSIDE" * (not held)
        + " BEATEN" * beaten,
        file=sys.stderr,
        flush=True,
    )
    return held, 100 * ours.error, 100 * gain, beaten


def _other(data, seed):
    """The party's score after another study, with the luck of the rolls taken out."""
    sheets = list(data["combatants"])
    by_place = any(sheet.get("tactics", {}).get("target") == "first" for sheet in sheets)
    if not by_place and data.get("rules", {}).get("initiative") != "listed":
        Random(seed).shuffle(sheets)
        sheets.sort(key=lambda sheet: sheet["side"] != "party")  # as F1 gives ties to the first
    fight = buckler.build(data | {"combatants": sheets})
    study = Study(fight, Weights(seed))
    policy.train(study, [fight], policy.usual_work(fight), seed)
    return float(study.check([fight], range(2 * COMPARED), seed + 5).scores[:, 0].mean())


def _against_habits(fight):
    """The best habit, what best play gains over it, and the standard error of that."""
    learned = best.work_out(fight)
    if not isinstance(learned, policy.Policy):  # it was solved, and the foes need a study
        learned = two_studies.learn(fight, None, 1.0)
    player = learned.player(fight)

    def scores(play, habit, fights, seed):
        fallback = {"party": Fallback(habit, attack=True)} if habit else {}
        player.fallbacks = {**learned.fallbacks, **fallback}
        return play([fight], range(fights), seed).scores[:, 0]

    habits = [("greedy",), *map(tuple, LISTS[fight.game.name])]
    habit = max(habits, key=lambda each: scores(player.endings, each, SCOUTING, 20).mean())
    gains = scores(player.check, None, COMPARED, 30) - scores(player.check, habit, COMPARED, 30)
    return habit, float(gains.mean()), float(gains.std()) / math.sqrt(COMPARED)
