"""F7 and Q5, where they are exact and where they are learned."""

from dataclasses import replace

import pytest
from support import CASES, GATE, by_habit, echelon, twentyfour

import buckler
from benchmarks.random_fights import LISTS, random_fight, score, with_tactics
from buckler import limits
from buckler.engine import best, scores
from buckler.engine.estimates.two_studies import learn
from buckler.engine.exact import solve_graph

BEST = {"defense": "best", "attack": "best"}


@pytest.fixture
def learning(monkeypatch):
    """Even a small fight is learned."""
    monkeypatch.setattr(limits, "PLAY_STATES", 1)
    monkeypatch.setattr(best, "_learned", {})


def test_an_ordinary_duel_is_solved():
    ambush = buckler.load("ambush", {"past_floor": "wounds"})
    duel = ambush.with_sheets(ambush.sheets()[:2], ambush.rules)
    assert buckler.solve(duel).score["party"] == pytest.approx(0.8876643573, abs=1e-9)


@pytest.mark.parametrize("limit", ["DUEL_STATES", "DUEL_OUTCOMES", "DUEL_PAIRS"])
def test_a_duel_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 77)
    with pytest.raises(buckler.TooLarge, match=r"77 .* duel"):
        buckler.solve(twentyfour({"weapons": "sword"}, {"weapons": "axe"}))


@pytest.mark.parametrize("seed", range(1, 28, 2))  # odd seeds are of the 24-System
def test_a_duels_merged_states_give_what_the_whole_graph_does(seed, monkeypatch):
    data = random_fight(seed, small=True)
    duel = buckler.build(data | {"combatants": [data["combatants"][n] for n in (0, -1)]})
    assert solve_graph.is_duel(duel)
    merged = [buckler.solve(duel, defense) for defense in ("best", "tactics")]
    monkeypatch.setattr(solve_graph, "is_duel", lambda position: False)
    for defense, found in zip(("best", "tactics"), merged, strict=True):
        assert buckler.solve(duel, defense).score == pytest.approx(found.score, abs=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_exact_play_wins_as_the_solver_says_and_no_habit_wins_more(seed):
    data = random_fight(seed, small=True)
    chance = lambda **t: buckler.solve(with_tactics(data, **t), "tactics").score["party"]  # noqa: E731
    exact = chance(defense="best")
    assert all(chance(defense=h) <= exact + 1e-12 for h in ["greedy", *LISTS[data["system"]][:3]])
    played = buckler.simulate(with_tactics(data, defense="best"), 200_000, 1)
    assert played.exact_play and score(played) == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize(
    ("seed", "tactics"),
    [(16, BEST), (19, {"defense": "best"}), (3, BEST), (4, {"defense": "best"})],
)
@pytest.mark.slow
def test_learned_play_comes_within_a_point_of_exact(seed, tactics, learning):
    data = random_fight(seed, small=True)
    encounter = with_tactics(data, **tactics)
    greedy, exact = (
        buckler.solve(e, "tactics").score["party"] for e in (buckler.build(data), encounter)
    )
    played = buckler.simulate(encounter, 100_000, 1)
    assert not played.exact_play and greedy < exact - 0.04
    assert score(played) == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_an_estimate_is_as_near_as_it_says(seed, quick, learning, monkeypatch):
    encounter = with_tactics(random_fight(seed, small=True), defense="best")
    exact = buckler.advise(encounter, "foes 1", "party 1")
    monkeypatch.setattr(scores.Scorer, "_exact", lambda *_: None)
    guess = buckler.Adviser().advise(encounter, "foes 1", "party 1", quick=quick)
    assert exact.exact and not guess.exact and guess.error < 0.15
    for true, guessed in zip(exact.options, guess.options, strict=True):
        assert guessed.score == pytest.approx(true.score, abs=guess.error)


def test_best_defense_beats_greedy_against_the_giant(learning):
    giant = by_habit(CASES / "giant.yaml").written()
    side = "party"
    wins = [
        score(buckler.simulate(with_tactics(giant, side, defense=d), 20_000, 1), side)
        for d in ("greedy", "best")
    ]
    assert wins[0] < 0.47 and wins[1] > 0.58


@pytest.mark.slow
def test_a_party_that_is_sure_to_win_still_guards_its_own(learning):
    wolves = by_habit(CASES / "wolves.yaml").written()
    # Wolves who all bite Mara leave her next to no choice.
    for sheet in wolves["combatants"]:
        sheet["tactics"] = sheet["tactics"] | {"target": "focus"}
    greedy, careful = (
        buckler.simulate(with_tactics(wolves, defense=d), 5_000, 1) for d in ("greedy", "best")
    )
    assert careful.toll["party"]["down"] < 0.8 * greedy.toll["party"]["down"]
    assert careful.toll["party"]["maimed"] < 0.8 * greedy.toll["party"]["maimed"]


@pytest.mark.parametrize("weight", [-30.0, 30.0, float("nan")])
def test_a_wild_estimate_still_makes_legal_choices(weight):
    ambush = buckler.load("ambush", {"initiative": "listed"}).playing_best("all")
    wild = replace(learn(ambush, None, effort=0.001), fallbacks={})
    wild.weights.table["value"][:] = weight
    play = best.BestPlay(ambush, way=wild)
    now, _ = buckler.apply(ambush, buckler.Start())
    attack = play.answer(now, buckler.decision(now))
    assert buckler.apply(now, attack)[0].pending
    now, _ = buckler.apply(now, buckler.Declare(1))
    asked = buckler.decision(now)
    assert play.answer(now, asked).defense in [option.defense for option in asked.menu.options]


@pytest.mark.slow
def test_a_side_that_is_winning_does_not_shove_for_ever(monkeypatch):
    # One study will do.
    monkeypatch.setattr("buckler.engine.estimates.two_studies._MOST_KINDS_TWICE", 0)
    skirmish = buckler.load("skirmish").playing_best("all")
    assert buckler.simulate(skirmish, 1_000, 1).unfinished < 10


@pytest.mark.slow
def test_a_plugin_is_learned_with_no_code_of_its_own(learning):
    gate = by_habit(GATE)
    side = gate.sides[0]
    usual, learned = (buckler.simulate(e, 20_000, 1) for e in (gate, gate.playing_best(side)))
    assert not learned.exact_play and score(learned, side) > score(usual, side)


def test_one_seed_gives_one_answer_whatever_the_threads_or_what_came_before(learning, monkeypatch):
    monkeypatch.setattr("buckler.engine.simulation.workers._PATIENCE_SECONDS", 0)
    monkeypatch.setattr(limits, "STUDY_WORK", 1_000_000)
    barding = buckler.load("barding")
    first = buckler.simulate(barding, 3_000, 9, threads=1)
    best._learned.clear()
    assert buckler.simulate(barding, 3_000, 9, threads=3) == first


def test_focus_takes_no_notice_of_the_files_order():
    foes = [
        {"name": "Imp", "hp": 3},
        {"name": "Ogre", "hp": 9},
        {"name": "Elf", "hp": 3, "tier": 3},
    ]
    hero = {"hp": 14, "tier": 4, "initiative": 50, "tactics": {"target": "focus"}}
    ranked = [foe | {"initiative": -30 * n} for n, foe in enumerate(foes)]
    one, other = (buckler.solve(echelon(hero, *listed)).score for listed in (ranked, ranked[::-1]))
    assert one == pytest.approx(other, abs=1e-12)


def test_advice_in_a_fight_that_is_won_takes_the_least_harm():
    won = twentyfour(
        {"shield": True, "body": {"head": 0, "core": 60, "arms": 30, "legs": 0}, "melee": 5},
        {
            "body": {"head": 0, "core": 1, "arms": 0, "legs": 0},
            "stamina": 0,
            "weapons": [{"name": "nip", "hands": 0}],
        },
    )
    advice = buckler.advise(won, "B", "A")
    assert min(option.score for option in advice.options) > 1 - 1e-9
    assert advice.best.choice["defense"] == buckler.odds(won, "B", "A").greedy != "none"


@pytest.mark.parametrize("state", [{"helpless": True}, {"conditions": ["stunned"]}])
def test_no_advice_for_one_who_would_do_nothing(state):
    with pytest.raises(buckler.IllegalMove, match="would do nothing"):
        buckler.advise(twentyfour({"state": state}, {}), "A")
