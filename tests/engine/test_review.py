"""Q6 for narrated fights, held to fights that can be solved."""

import statistics
from random import Random

import pytest
from support import echelon, twentyfour

import buckler
from buckler import limits
from buckler.core import machine
from buckler.engine import solvable
from buckler.engine.review import estimating, wording
from buckler.engine.review.moves import Record, Stretch
from buckler.engine.review.reviewing import Reviewer

FRAIL = {"body": {"head": 1, "core": 2, "arms": 1, "legs": 0}, "stamina": 1}
BEAST = {"body": {"head": 0, "core": 2, "arms": 0, "legs": 1}, "stamina": 0} | {
    "weapons": [{"name": "bite", "hands": 0}],
    "immune": ["prone", "grabbed"],
}
SMALL = {"tier": 2, "hp": 3, "weapons": [{"name": "sword"}]}


def three(**rules):
    return echelon(SMALL | {"tier": 3, "hp": 5}, SMALL, SMALL | {"hp": 2}, **rules)


def on_the_ground():
    """Steps past a guard, an attack on several, an ally and flight, in a fight small to solve."""
    body = {"body": {"head": 0, "core": 1, "arms": 0, "legs": 0}, "stamina": 0}
    pike = {"name": "pike", "hands": 0, "wounds": 1, "reach": True}
    pot = {"name": "pot", "hands": 0, "range": "ranged", "targets": 2, "uses": 1}
    bite = {"name": "bite", "hands": 0}
    return buckler.build(
        {
            "system": "24-system",
            "rules": {"initiative": "listed", "stamina_floor": 0},
            "tactics": {"defense": "greedy", "move": "charge"},
            "places": ["gate", "road"],
            "allies": [["party", "watch"]],
            "combatants": [
                body | {"name": "Wolf", "side": "foes", "at": "road", "weapons": [bite]},
                body
                | {"name": "Chief", "side": "foes", "at": "road", "weapons": [pot, bite]}
                | {"tactics": {"flee": {"fallen": 1}}},
                body
                | {"name": "Oda", "side": "party", "at": "gate", "weapons": [pike]}
                | {"tactics": {"move": "hold"}},
                body | {"name": "Sal", "side": "watch", "at": "gate", "weapons": [bite]},
            ],
        }
    )


def reviewed(encounter, answers, side="red"):
    reviewer = Reviewer(Record(encounter, [Stretch(answers)]))
    list(reviewer.work())
    return reviewer.so_far(side)


def test_the_steps_lead_from_the_solved_score_to_the_result():
    encounter = three(initiative="rolled")
    fight = buckler.fight(encounter, 1)
    found = buckler.review(fight)
    assert found.exact and found.side == "red"
    assert found.start == pytest.approx(buckler.solve(encounter, "tactics").score["red"], abs=1e-9)
    assert found.end == (fight.winner == "red")
    assert sum(found.totals) == pytest.approx(found.end - found.start, abs=1e-12)
    attack = [("choice", "attack"), ("choice", "defense"), ("dice", "attack")]
    attacks = sum(map(len, fight.exchanges))
    assert [(s.cause, s.what) for s in found.steps] == [("dice", "initiative"), *attack * attacks]
    mirrored = found.for_side("blue")
    assert [s.change for s in mirrored.steps] == pytest.approx([-s.change for s in found.steps])
    assert [s.cost for s in mirrored.steps] == [s.cost for s in found.steps]


@pytest.mark.parametrize("encounter", [three(), twentyfour(BEAST, BEAST, stamina_floor=0)])
def test_best_play_on_both_sides_costs_nothing(encounter):
    best = encounter.playing_best("all")
    for seed in range(3):
        found = buckler.review(buckler.fight(best, seed))
        choices = [step for step in found.steps if step.cause == "choice"]
        assert found.exact and any(step.choice.lead > 0.001 for step in choices)
        assert max(step.cost for step in choices) < 1e-3 and not found.totals.game_master
        assert not any(who.costliest for who in found.combatants)


def test_a_choice_costs_what_advice_says_it_does():
    encounter, answers = three(initiative="listed"), [machine.Start()]
    now = machine.apply(encounter, answers[0])[0]
    attacks, defenses = buckler.advise(now, "A"), buckler.advise(now, "A", "B")
    worst = min(defenses.options, key=lambda option: option.score)
    at_b = next(option for option in attacks.options if option.choice["target"] == "B")
    attack, defense = reviewed(encounter, [*answers, at_b.answer, worst.answer]).steps
    assert attack.cost == pytest.approx(attacks.best.score - at_b.score, abs=1e-9)
    assert defense.cost == pytest.approx(defenses.best.score - worst.score, abs=1e-9)
    assert (defense.who, defense.is_mistake) == ("B", True)
    assert "The best option, active sword against A, was better by" in wording.choice(defense)


def test_luck_averages_to_zero_over_every_way_that_a_roll_can_fall():
    """A critical hit leaves a limb to choose, and a parry a ruling, which mustn't count as luck."""
    sword = FRAIL | {"weapons": ["sword"]}
    encounter = twentyfour(sword, sword, initiative="listed", stamina_floor=0)
    for defense in ("none", "parry"):
        answers, now = [machine.Start(), machine.Declare(1), machine.Defend(defense)], encounter
        for answer in answers:
            now = machine.apply(now, answer)[0]
        chance, lucks = machine.decision(now).option.chance, []
        for result, weight in chance.items():
            rolls = machine.Rolls(chance.faces_for(result, Random(0)))
            lucks.append(weight / chance.total * reviewed(encounter, [*answers, rolls]).totals.dice)
        assert sum(lucks) == pytest.approx(0, abs=1e-9) and max(lucks) > 0.001


def test_luck_averages_to_zero_over_whole_fights():
    encounter = echelon(SMALL, SMALL, initiative="rolled")
    reviews = [buckler.review(buckler.fight(encounter, seed)) for seed in range(40)]
    lucks = [found.totals.dice for found in reviews]
    assert abs(statistics.mean(lucks)) < 3 * statistics.stdev(lucks) / len(lucks) ** 0.5
    for found in reviews:
        first, other = found.combatants
        assert first.luck + found.steps[0].change == pytest.approx(found.totals.dice)
        assert first.tally.dealt == other.tally.took


def test_steps_pushes_further_targets_and_flight_are_moves_of_their_own():
    encounter, seen = on_the_ground(), set()
    solved = buckler.solve(encounter, "tactics").score
    for seed in range(12):
        fight = buckler.fight(encounter, seed)
        found = buckler.review(fight, "watch")
        assert found.exact and found.start == pytest.approx(solved["party"], abs=1e-9)
        assert found.end == ("watch" in fight.end.winners)
        seen |= {(step.cause, step.what) for step in found.steps}
        # Where a habit has just one answer, the score before it has counted on that answer.
        foreseen = (s for s in found.steps if s.what in ("step", "push", "flight", "defense"))
        assert all(abs(s.change) < 1e-9 for s in foreseen if s.cause == "choice")
    choices = {"step", "push", "attack", "target", "defense", "flight"}
    assert seen >= {("dice", "step"), *(("choice", what) for what in choices)}
    assert "game_master" not in dict(seen)


@pytest.mark.parametrize("encounter", [three(initiative="rolled"), on_the_ground()])
def test_an_estimated_review_lies_within_its_error_of_the_exact_one(encounter, monkeypatch):
    fight = max((buckler.fight(encounter, seed) for seed in range(4)), key=lambda f: len(f.answers))
    exact = buckler.review(fight)
    monkeypatch.setattr(solvable, "may_solve", lambda position: False)
    monkeypatch.setattr(limits, "STUDY_WORK", 4_000_000)
    found = buckler.review(fight)
    assert exact.exact and found.error > 0
    assert abs(found.start - exact.start) <= found.error
    assert sum(found.totals) == pytest.approx(found.end - found.start, abs=1e-12)
    for step, truth in zip(found.steps, exact.steps, strict=True):
        assert abs(step.scores[found.side] - truth.scores[found.side]) <= step.error + 1e-12
        # A choice's error is at least a fifth of its lead, which here reaches 40 points.
        lead = abs(truth.choice.lead) if truth.choice and truth.choice.other else 0
        assert step.error < max(0.05, lead / 5 + 0.002)
        assert truth.cost > 0 or not step.is_mistake
        if step.choice and step.choice.other and step.cost <= step.error:
            assert not step.is_mistake and "best option" not in wording.choice(step)


def test_bystanders_have_no_review():
    sheets = [SMALL | {"name": side, "side": side} for side in ("red", "blue", "crowd")]
    data = {"system": "echelon", "bystanders": ["crowd"], "combatants": sheets}
    fight = buckler.fight(buckler.build(data | {"tactics": {"defense": "greedy"}}), 1)
    assert buckler.review(fight).sides == ("red", "blue")
    with pytest.raises(buckler.BadInput, match="Bystanders"):
        buckler.review(fight, "crowd")


def test_a_step_that_the_estimate_flatters_is_played_out(monkeypatch):
    waiting = on_the_ground(), [machine.Start(), *[machine.EndTurn()] * 3], "party"
    truth, looked_ahead = reviewed(*waiting).steps[-1], estimating._looked_ahead

    def flattering(study, positions):
        scores = looked_ahead(study, positions)
        for row, now in zip(scores, positions, strict=True):
            if now.current == now["Oda"] and (now.queue or now.turn.stepped):
                row[:] = [team == now.team_of("party") for team in range(2)]
        return scores

    monkeypatch.setattr(solvable, "may_solve", lambda position: False)
    monkeypatch.setattr(limits, "STUDY_WORK", 4_000_000)
    monkeypatch.setattr(estimating, "_looked_ahead", flattering)
    step = reviewed(*waiting).steps[-1]
    assert (step.who, str(step.choice.other)) == ("Oda", "a step to road")
    assert abs(step.choice.lead - truth.choice.lead) <= step.error < 0.1


def test_the_moments_of_a_fight_that_was_never_in_doubt_are_its_falls():
    rat = SMALL | {"tier": 1, "hp": 2}
    found = buckler.review(buckler.fight(echelon(SMALL | {"tier": 3, "hp": 20}, rat, rat, rat), 1))
    told = [wording.turning_point(step, found.side) for step in found.turning_points]
    assert len(told) == 3 and all(" out" in each and "barely moves" in each for each in told)
    assert wording.moments_title(s.change for s in found.turning_points) == "Moments to remember"


def test_a_fight_that_can_be_solved_has_exact_scores_though_its_options_are_too_many(monkeypatch):
    plain = FRAIL | {"weapons": ["sword"], "tactics": {"defense": ["none"]}}
    duel = twentyfour(plain, plain)
    fight = buckler.fight(duel, 1)
    truth = buckler.review(fight)
    monkeypatch.setattr(limits, "SOLVE_STATES", buckler.solve(duel, "tactics").states)
    monkeypatch.setattr(limits, "STUDY_WORK", 200_000)
    found = buckler.review(fight)
    assert truth.exact and not found.exact
    for step, true in zip(found.steps, truth.steps, strict=True):
        assert step.scores == pytest.approx(true.scores, abs=1e-9)
