import math
from dataclasses import replace

import pytest
from buckler_classic import ClassicFighter
from engine.narrated import same_as_told
from support import GATE, HABITS, by_habit, cases, echelon, party, twentyfour

import buckler
from benchmarks.random_fights import random_fight, with_tactics
from buckler import limits
from buckler.engine import best
from buckler.engine.sampling import runs, simulate_kernel
from buckler.engine.simulation import workers
from buckler.engine.simulation.simulate import Rate

VARIED = [
    case["encounter"] | {"tactics": HABITS} for case in cases("stand")[::8] + cases("solve")[::5]
]
THREE_SIDES = echelon({}, {"tactics": {"target": "random"}}, {"side": "green"}, max_rounds=4)
# Some fall to backlash in the middle of their own turn, and one is out from the start.
BRAWL = echelon(
    {"state": {"hp": 0}},
    *(
        {"side": f"side {n % 4}", "hp": 6, "attacks": 1 + n % 3, "tactics": {"target": target}}
        for n, target in enumerate(["random", "weakest", "first"] * 3)
    ),
)
REROLLED = {"initiative": "each_round"}
EACH_ROUND = [
    buckler.build(BRAWL.written(), REROLLED),
    buckler.load("duel", REROLLED),
    buckler.build(buckler.load("ambush").written() | {"turn": {"who": "Wolf 1"}}, REROLLED),
]


@pytest.fixture
def brief_studies(monkeypatch):
    """For fights where it matters only that two engines play alike, and not how well."""
    monkeypatch.setattr(limits, "STUDY_WORK", 200_000)
    monkeypatch.setattr(best, "_learned", {})


class Shy(ClassicFighter):
    def shelter(self, state, aim=None):
        return "in hiding" if state <= self.sheet.hp // 3 else None


def shy_crowd():
    sheets = [{"hp": 15, "to_hit": 6, "damage": "1d8", "tactics": {"target": "random"}}] * 5
    crowd = party("classic", *sheets[:4], sheets[4] | {"side": "red"})
    game = replace(crowd.game, fighter=Shy)
    return buckler.Encounter.build(game, crowd.written()["combatants"])


@pytest.mark.parametrize(
    "encounter",
    [
        *map(by_habit, [*buckler.examples(), GATE]),
        *map(buckler.build, VARIED),
        THREE_SIDES,
        BRAWL,
        shy_crowd(),
        *(
            buckler.build(case["encounter"] | {"tactics": HABITS | {"target": "focus"}})
            for case in cases("conditions")[::16]
        ),
        *(buckler.build(random_fight(seed)) for seed in range(1, 12, 2)),
        *EACH_ROUND,
    ],
)
def test_it_plays_the_same_fights_as_the_narrator(encounter, brief_studies):
    same_as_told(encounter)


@pytest.mark.parametrize(
    "encounter", [BRAWL, shy_crowd(), by_habit("door"), by_habit("pack"), *EACH_ROUND]
)
def test_so_it_does_where_fights_take_over_each_others_places(encounter, brief_studies):
    same_as_told(encounter, 2 * simulate_kernel.AT_ONCE + 4)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("learned", [False, True])
def test_so_does_best_play(seed, learned, monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 20_000)
    monkeypatch.setattr(limits, "PLAY_STATES", 1 if learned else limits.PLAY_STATES)
    monkeypatch.setattr(best, "_learned", {})
    tactics = {"defense": "best"} | ({"attack": "best"} if seed % 4 < 2 else {})
    same_as_told(with_tactics(random_fight(seed, small=not learned), **tactics), 3)


@pytest.mark.parametrize("seed", range(8))
def test_walking_a_small_fights_graph_changes_nothing(seed, monkeypatch):
    encounter = buckler.build(random_fight(seed, small=True))
    walked = buckler.simulate(encounter, 100_000, 2)
    monkeypatch.setattr(limits, "PLAY_STATES", 1)
    assert buckler.simulate(encounter, 100_000, 2) == walked


@pytest.mark.parametrize("case", cases("solve")[::3])
def test_it_agrees_with_the_solver(case):
    encounter = buckler.build(case["encounter"], {"max_rounds": 1000})
    exact, sampled = buckler.solve(encounter, "tactics"), buckler.simulate(encounter, 400_000, 5)
    for side, chance in exact.win.items():
        error = math.sqrt(chance * (1 - chance) / sampled.fights)
        assert sampled.rates[side].rate == pytest.approx(chance, abs=4 * error + 1e-4)
    squares = sum(n * (r - sampled.mean_rounds) ** 2 for r, n in sampled.lengths.items())
    error = math.sqrt(squares) / sampled.fights
    assert sampled.mean_rounds == pytest.approx(exact.rounds, abs=4 * error + 1e-3)


def test_ctrl_c_as_a_thread_starts_stops_that_thread_too(monkeypatch):
    started = []

    class Interrupted(workers.ThreadPoolExecutor):
        def submit(self, work, *args):
            started.append(work.__self__)
            super().submit(work, *args)
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "ThreadPoolExecutor", Interrupted)
    with pytest.raises(KeyboardInterrupt):
        buckler.simulate(buckler.load("duel"), 50_000_000, 1, threads=2)
    assert started[0].played < 25_000_000


def test_a_seed_gives_the_same_result_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0)
    results = [buckler.simulate(by_habit("cover"), 3_000, 9, threads=n) for n in (1, 2, 5)]
    assert results[0] == results[1] == results[2]
    assert results[0].wins != buckler.simulate(by_habit("cover"), 3_000, 10).wins


def test_starting_a_store_afresh_changes_nothing(monkeypatch):
    casts, cast = [], runs.Cast
    monkeypatch.setattr(runs, "Cast", lambda position: casts.append(position) or cast(position))
    usual = buckler.simulate(by_habit("bridge"), 200, 1, threads=1)
    assert len(casts) == 1
    monkeypatch.setattr(limits, "STUDY_BYTES", 0)
    assert buckler.simulate(by_habit("bridge"), 200, 1, threads=1) == usual and len(casts) > 5


def test_what_a_game_raises_comes_out_of_the_kernel():
    class Faulty(ClassicFighter):
        def resolve(self, state, blow, defense, result):
            raise KeyError("a slip")

    gate = by_habit(GATE)
    with pytest.raises(KeyError, match="a slip"):
        buckler.simulate(buckler.Encounter.build(replace(gate.game, fighter=Faulty), gate.sheets()))


def test_so_it_does_out_of_the_choice_of_an_attack(brief_studies):
    class Faulty(ClassicFighter):
        def actions(self, state):
            raise KeyError("a slip")

    gate = by_habit(GATE).playing_best("all")
    faulty = buckler.Encounter.build(replace(gate.game, fighter=Faulty), gate.sheets())
    with pytest.raises(KeyError, match="a slip"):
        best.learned(faulty)


def test_the_typical_fight_and_the_upset_replay():
    bridge = by_habit("bridge")
    sampled = buckler.simulate(bridge, 5_000, 2)
    assert (sampled.typical.winner, sampled.upset.winner) == ("party", "foes")
    for replay in (sampled.typical, sampled.upset):
        told = buckler.fight(bridge, replay.seed)
        assert (told.winner, told.rounds) == (replay.winner, replay.rounds)


def test_precision_runs_until_the_interval_is_tight_and_not_much_longer():
    duel = by_habit("duel")
    sampled = buckler.simulate(duel, seed=1, precision=0.004)
    assert 0.0035 < max(rate.margin for rate in sampled.rates.values()) <= 0.004
    assert sampled == buckler.simulate(duel, seed=1, precision=0.004, threads=1)
    assert buckler.simulate(duel, 3_000, 1, precision=0.0001).fights == 3_000


@pytest.mark.parametrize("precision", [0, -1, 5, math.nan, 1e-9])
def test_an_impossible_precision_is_refused(precision):
    with pytest.raises(buckler.BucklerError):
        buckler.simulate(by_habit("duel"), precision=precision)


def test_wilsons_interval():
    assert Rate.of(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert Rate.of(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)


def test_stalemates_and_walkovers():
    stalled = buckler.simulate(twentyfour({}, {"cover": "total"}), 10, 1)
    assert (stalled.unfinished, stalled.lengths, stalled.upset) == (10, {100: 10}, None)
    assert buckler.simulate(twentyfour({}), 10, 1).wins == {"red": 10}
