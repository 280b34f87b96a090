import math
from collections import Counter
from dataclasses import replace

import pytest
from buckler_classic import ClassicFighter
from support import GATE, cases, echelon, party, twentyfour

import buckler
from buckler.engine.rng import fight_seed
from buckler.engine.sampling import workers
from buckler.engine.sampling.simulate import Rate
from buckler.engine.sampling.simulate_kernel import ENDINGS, TOTALS, USED

VARIED = [case["encounter"] for case in cases("stand")[::8] + cases("solve")[::5]]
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
        *map(buckler.load, [*buckler.examples(), GATE]),
        *map(buckler.build, VARIED),
        THREE_SIDES,
        BRAWL,
        shy_crowd(),
        *EACH_ROUND,
    ],
)
def test_it_plays_the_same_fights_as_the_narrator(encounter):
    count = 6
    sampled = buckler.simulate(encounter, count, seed=3)
    told = [buckler.fight(encounter, fight_seed(3, number)) for number in range(count)]
    assert +Counter(sampled.wins) == Counter(fight.winner for fight in told if fight.winner)
    assert sampled.unfinished == sum(not fight.finished for fight in told)
    assert sampled.lengths == Counter(fight.rounds for fight in told)
    blows = [blow for fight in told for round_ in fight.exchanges for blow in round_]
    for start, found in zip(encounter.combatants, sampled.combatants, strict=True):
        fighter, ends = start.fighter, [fight.end[start.name].state for fight in told]
        lost = zip(*(fighter.losses(start.state, end) for end in ends), strict=True)
        assert list(found.losses.values()) == pytest.approx([sum(each) / count for each in lost])
        assert found.out == sum(map(fighter.is_out, ends)) / count
        for item, already in fighter.breakage(start.state):
            broke = sum(dict(fighter.breakage(end))[item] and not already for end in ends)
            assert found.broken[item] == broke / count
        used = Counter(blow.option.defense for blow in blows if blow.defender.name == start.name)
        assert found.defenses == {defense: uses / count for defense, uses in used.items()}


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


def test_a_seed_gives_the_same_result_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(workers, "_FIGHTS_A_THREAD", 100)
    results = [buckler.simulate(buckler.load("cover"), 3_000, 9, threads=n) for n in (1, 2, 5)]
    assert results[0] == results[1] == results[2]
    assert results[0].wins != buckler.simulate(buckler.load("cover"), 3_000, 10).wins


def test_starting_a_store_afresh_changes_nothing(monkeypatch):
    def played():
        crew = workers.Workers(buckler.load("bridge"), 1, 1)
        crew.play_up_to(200, None)
        return crew.workers[0].stores, [crew.count(n).tolist() for n in (ENDINGS, TOTALS, USED)]

    stores, usual = played()
    monkeypatch.setattr(workers, "_FULL", 0)
    more_stores, counts = played()
    assert (stores, counts) == (1, usual) and more_stores > 5


def test_what_a_game_raises_comes_out_of_the_kernel():
    class Faulty(ClassicFighter):
        def resolve(self, state, blow, defense, result):
            raise KeyError("a slip")

    gate = buckler.load(GATE)
    with pytest.raises(KeyError, match="a slip"):
        buckler.simulate(buckler.Encounter.build(replace(gate.game, fighter=Faulty), gate.sheets()))


def test_the_typical_fight_and_the_upset_replay():
    bridge = buckler.load("bridge")
    sampled = buckler.simulate(bridge, 5_000, 2)
    assert (sampled.typical.winner, sampled.upset.winner) == ("party", "foes")
    for replay in (sampled.typical, sampled.upset):
        told = buckler.fight(bridge, replay.seed)
        assert (told.winner, told.rounds) == (replay.winner, replay.rounds)


def test_precision_runs_until_the_interval_is_tight_and_not_much_longer():
    duel = buckler.load("duel")
    sampled = buckler.simulate(duel, seed=1, precision=0.004)
    assert 0.0035 < max(rate.margin for rate in sampled.rates.values()) <= 0.004
    assert sampled == buckler.simulate(duel, seed=1, precision=0.004, threads=1)
    assert buckler.simulate(duel, 3_000, 1, precision=0.0001).fights == 3_000


@pytest.mark.parametrize("precision", [0, -1, 5, math.nan, 1e-9])
def test_an_impossible_precision_is_refused(precision):
    with pytest.raises(buckler.BucklerError):
        buckler.simulate(buckler.load("duel"), precision=precision)


def test_wilsons_interval():
    assert Rate.of(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert Rate.of(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)


def test_stalemates_and_walkovers():
    stalled = buckler.simulate(twentyfour({}, {"cover": "total"}), 10, 1)
    assert (stalled.unfinished, stalled.lengths, stalled.upset) == (10, {100: 10}, None)
    assert buckler.simulate(twentyfour({}), 10, 1).wins == {"red": 10}
