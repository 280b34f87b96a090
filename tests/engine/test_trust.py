"""Learned play never loses to a plain habit, and a figure says how sure it is."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import CASES, by_habit, echelon, twentyfour

import buckler
from benchmarks.random_fights import score, with_tactics
from buckler import limits
from buckler.engine import best
from buckler.engine.estimates import policy, trials, two_studies
from buckler.engine.estimates.study import Estimates, Study
from buckler.engine.fight import play_out
from buckler.engine.kernels import vectors
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import VECTOR_WIDTH, Memory, Row, Table, Vector
from buckler.engine.policies.habits import Fallback
from buckler.engine.rng import fight_seed
from buckler.engine.simulation.simulate import Rate

FIGURES = CASES / "figures"


@pytest.fixture(scope="module")
def underdogs():
    return buckler.load(FIGURES / "underdogs.yaml", {"past_floor": "wounds"})


@pytest.mark.slow
def test_underdogs_do_far_better_than_by_greedy(underdogs):
    greedy = buckler.simulate(with_tactics(underdogs.written(), defense="greedy"), 10_000, 1)
    learned = buckler.simulate(underdogs, 10_000, 1)
    assert greedy.rates["party"].high < 0.16 and learned.rates["party"].low > 0.21
    assert learned.play["party"].defense == "learned best defense"


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.slow
def test_advice_to_underdogs_is_as_near_as_it_says(underdogs, quick):
    wins = buckler.simulate(underdogs, 10_000, 1).rates["party"].rate
    found = buckler.Adviser().standing(underdogs, quick=quick)
    assert abs(found.scores["party"] - wins) <= found.error < (0.2 if quick else 0.05)


@pytest.mark.slow
def test_an_interval_covers_another_study_however_many_fights_are_played(underdogs, monkeypatch):
    usual = buckler.simulate(underdogs, 10_000, 1)
    monkeypatch.setattr(policy, "SEED", 77)
    monkeypatch.setattr(best, "_learned", {})
    other = buckler.simulate(underdogs, 10_000, 2)
    assert usual.rates["party"].low < other.rates["party"].rate < usual.rates["party"].high
    assert Rate.of(10**8, 2 * 10**8, usual.learning_error).margin == pytest.approx(
        usual.learning_error, rel=0.01
    )
    assert 0.004 < usual.learning_error < 0.015


def test_a_habit_is_played_and_named_where_learning_fails(underdogs, monkeypatch):
    monkeypatch.setattr(
        Study, "learn", lambda study, *_: setattr(study, "fights", study.fights + 1)
    )
    monkeypatch.setattr(best, "_learned", {})
    played = buckler.simulate(underdogs, 5_000, 1)
    habit = list(best.work_out(underdogs).fallbacks["party"].defense)
    plain = buckler.simulate(with_tactics(underdogs.written(), defense=habit), 5_000, 1)
    assert played.wins == plain.wins and played.rates["party"].rate > 0.12
    assert played.play["party"].habit_kept and "learned play did no better" in played.assumes


def test_the_narrator_falls_back_on_the_simulators_habits():
    ambush = buckler.load("ambush").playing_best("party")
    learned = two_studies.learn(ambush, None, effort=0.01)
    kept = replace(learned, fallbacks={"party": Fallback(("dodge", "shield"), attack=True)})
    played, narrator = (
        buckler.simulate(ambush, 8, 3, like=kept, effort=0),
        best.BestPlay(ambush, way=kept),
    )
    told = [play_out(ambush, fight_seed(3, number), narrator).rounds for number in range(8)]
    assert {rounds: told.count(rounds) for rounds in told} == played.lengths


def test_the_race_finds_a_list_where_greedy_is_poor():
    data = by_habit("skirmish").written()
    fight = with_tactics(data, defense="best")
    habit = trials.best_habits(Study(fight), [fight], 1_000_000, 0)["party"].defense
    found, greedy = (
        score(buckler.simulate(with_tactics(data, defense=list(one)), 10_000, 1))
        for one in (habit, ["greedy"])
    )
    assert found > greedy + 0.02


def test_a_store_that_starts_afresh_leaves_a_study_repeatable(underdogs, monkeypatch):
    monkeypatch.setattr(limits, "STUDY_BYTES", 2_000_000)
    one, other = (two_studies.learn(underdogs, None, effort=0.05) for _ in range(2))
    assert np.array_equal(one.weights.array, other.weights.array) and one.doubt == other.doubt


class Sample(Row):
    numbers: Vector


class Samples(Memory):
    rows: Table[Sample]


def _total(samples: Samples):
    return vectors.total(samples.rows[0].numbers)


def test_the_networks_sums_are_made_in_one_order_on_every_processor():
    random = np.random.default_rng(0)
    for numbers in random.normal(size=(50, VECTOR_WIDTH)).astype(np.float32):
        halves = numbers
        while len(halves) > 1:
            halves = np.add(*np.split(halves, 2))
        samples = Samples(rows=Table.of(Sample, numbers=numbers[None]))
        assert compiled(_total)(samples) == halves[0] == _total(samples)


def test_a_fight_that_passes_max_rounds_is_not_called_exact():
    slow = buckler.load(FIGURES / "slow.yaml")
    found = buckler.fit(slow, "A.hp=1", "party", win=0.5).chance
    assert 0 < found.error < 0.01
    assert found.value == pytest.approx(
        buckler.simulate(slow, 50_000, 7).rates["party"].rate, abs=0.01
    )
    assert (
        buckler.fit(slow.with_rules({"max_rounds": 1_000}), "A.hp=1", "party", win=0.5).chance.error
        == 0
    )


def test_a_verdict_says_how_each_side_played_and_how_to_ask_for_better(run, tmp_path):
    fight = with_tactics(
        buckler.load(FIGURES / "underdogs.yaml").written(), defense=["parry", "shield"]
    )
    buckler.save(fight, tmp_path / "fight.yaml")
    said = " ".join(run("simulate", tmp_path / "fight.yaml", "--fights", 10).out.split())
    assert (
        "for party, plain, uncalled attacks on the weakest" in said and "parry, else shield" in said
    )
    assert (
        "for foes, full head shots on the weakest, and greedy defense" in said and "--best" in said
    )


def test_advice_offers_no_shot_at_a_limb_that_the_target_lacks():
    frail = {
        "body": {"head": 0, "core": 1, "arms": 0, "legs": 1},
        "weapons": [{"name": "bite", "hands": 0}],
    }
    advice = buckler.advise(twentyfour({"weapons": ["sword"], "body": {"core": 1}}, frail), "A")
    assert {option.choice["called"] for option in advice.options} == {None, "core", "legs"}


@pytest.mark.slow
def test_a_defender_learns_its_best_against_chosen_attacks_in_any_order_of_the_file():
    data = buckler.load(FIGURES / "dragon-order.yaml").playing_best("heroes").written()
    *heroes, dragon = data["combatants"]
    one, other = (
        buckler.simulate(buckler.build(data | {"combatants": [*order, dragon]}), 10_000, 1).rates[
            "heroes"
        ]
        for order in (heroes, heroes[::-1])
    )
    assert one.low < other.high and other.low < one.high and one.margin < 0.02
    # Solved with its limits raised, they win under 20%. Against a greedy dragon they win 25%.
    assert min(one.low, other.low) > 0.17 and max(one.high, other.high) < 0.22


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the unit of ru_maxrss is Linux's")
def test_a_fight_with_endless_states_is_studied_within_a_gigabyte():
    # A third of the usual work already fills each store, so that it starts afresh.
    script = (
        "import buckler, resource, sys; from buckler import limits; limits.STUDY_WORK //= 3; "
        "buckler.simulate(buckler.load(sys.argv[1]), 10, 1); "
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, FIGURES / "hundreds.yaml"]
    assert int(subprocess.run(command, capture_output=True, check=True).stdout) < 1_000_000


def test_estimated_advice_is_not_cut_short_by_max_rounds(underdogs):
    usual = buckler.Adviser().standing(underdogs, quick=True)
    assert buckler.Adviser().standing(underdogs.with_rules({"max_rounds": 2}), quick=True) == usual


def test_under_a_short_limit_best_attacks_lose_to_no_habit_and_are_not_called_exact(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 4_000_000)
    hero = {"tier": 3, "hp": 5, "weapons": ["sword", {"name": "sling", "dice": "d6"}]}
    plain = echelon(hero, {"hp": 4, "weapons": ["sword"]}, max_rounds=2)
    chosen = plain.playing_best("red")
    habit, found = (score(buckler.simulate(e, 20_000, 1), "red") for e in (plain, chosen))
    assert found > habit - 0.01
    assert buckler.fit(chosen, "A.hp=5", "red", win=0.5).chance.error


def test_varying_one_of_a_kind_leaves_them_one_roll():
    archer = {"hp": 1, "weapons": ["bow"]}
    fight = replace(
        echelon(archer | {"attacks": 3}, archer | {"count": 3, "tier": 1}), together=True
    )
    same = buckler.fit(fight, "B 1.hp=1", "red", win=0.5).chance.value
    assert same == pytest.approx(buckler.solve(fight, "tactics").win["red"], abs=1e-9)


def test_a_bow_is_not_said_to_make_full_attacks():
    archer = {"weapons": ["bow"], "tactics": {"attack": "full"}}
    assert buckler.simulate(twentyfour(archer, {}), 1).play["red"].attack.startswith("plain")


def test_too_many_unlike_attackers_are_refused_before_any_study():
    sheets = [{"name": f"W{n}", "side": "ab"[n % 2], "hp": 1 + n} for n in range(50)]
    crowd = echelon(*sheets).playing_best("all")
    with pytest.raises(buckler.TooLarge, match="1,000 match-ups"):
        buckler.simulate(crowd, 1)


@pytest.mark.parametrize(("gain", "habit_kept"), [(0.03, False), (-0.03, True)])
def test_a_trial_goes_on_before_it_gives_up_a_gain_of_some_points(gain, habit_kept):
    class Noisy:
        """Each fight is one unit of work, and learned play's first 100 are unlucky."""

        work, fallbacks = 0, None

        def check(self, starts, numbers, seed, work):
            numbers = np.array(numbers[: int(min(work, len(numbers)))])
            self.work += len(numbers)
            luck = 0.2 * (-1.0) ** numbers - 0.03 * (numbers < 100)
            scores = np.full(len(numbers), 0.5) + (not self.fallbacks) * (gain + luck)
            return Estimates(np.column_stack([scores, 1 - scores]), np.zeros((len(numbers), 2)))

    habits = {"red": Fallback(("greedy",))}
    kept = trials.Trials(Noisy(), [echelon({}, {})], 0).better(habits, 300)
    assert kept == (habits if habit_kept else {})


def test_a_list_that_won_the_race_by_luck_gives_way_to_greedy():
    class Steady:
        work, fallbacks = 0, None

        def check(self, starts, numbers, seed, work):
            habit = self.fallbacks.get("red", Fallback()).defense
            score = {None: 0.4, ("active",): 0.5, ("greedy",): 0.53}[habit]
            return Estimates(*[np.tile([score, 1 - score], (len(numbers), 1))] * 2)

    kept = trials.Trials(Steady(), [echelon({}, {})], 0).better({"red": Fallback(("active",))}, 300)
    assert kept == {"red": Fallback(("greedy",))}
