from fractions import Fraction
from functools import cache

import pytest
from support import after, cases, echelon, twentyfour

import buckler
from buckler import limits
from buckler.engine.policies import greedy

SWORD = {"weapons": ["sword"]}


@pytest.fixture(scope="module")
def mara():
    return buckler.Stand(buckler.load("ambush"), "Mara")


def test_the_ambush():
    mara = buckler.Stand(buckler.load("ambush", {"past_floor": "wounds"}), "Mara")
    found = mara.compare(5)
    assert found.survive == pytest.approx(0.8601957109, abs=1e-9)
    assert round(found.tactics["greedy"].survive, 3) == 0.750
    assert round(found.tactics["dodge"].survive, 3) == 0.052
    assert found.first_attack.survive == pytest.approx(found.survive, abs=1e-12)
    assert (found.first_attack.best, found.first_attack.greedy) == ("parry", "shield")
    assert list(found.play.by_round) == sorted(found.play.by_round, reverse=True)
    assert sum(found.play.shares("Raider").values()) == pytest.approx(1)


def test_a_ban_costs_something_and_banning_all_leaves_no_defense(mara):
    assert mara.play(3, without=["shield"]).survive < mara.play(3).survive
    everything = ["parry", "dodge", "shield", "off_arm", "main_arm"]
    assert mara.play(3, without=everything).survive == pytest.approx(mara.play(3, "none").survive)


@pytest.mark.parametrize("case", cases("stand")[::5])
def test_best_is_never_below_any_tactic(case):
    found = buckler.stand(buckler.build(case["encounter"]), case["args"][1], 2)
    assert "greedy" in found.tactics
    assert all(play.survive <= found.survive + 1e-12 for play in found.tactics.values())


def test_among_equally_good_options_greedys_is_taken():
    # Nothing can fell the defender in one round, so every option is as good as any other.
    found = buckler.stand(echelon(SWORD, SWORD | {"hp": 50}), "B", 1)
    assert found.first_attack.values == {"passive": 1, "active:sword": 1}
    assert found.first_attack.best == "active:sword"
    assert found.play.shares() == {"active:sword": 1}


def test_it_saves_the_active_defense_for_the_more_dangerous_foe():
    giant = {"side": "blue", "tier": 5, "weapons": ["club"]}
    hero = {"tier": 4, "hp": 5, "weapons": [{"name": "sword", "talents": [4, 4]}]}
    found = buckler.stand(echelon(hero, {"tier": 1}, giant), "A", 1)
    assert (found.first_attack.best, found.first_attack.greedy) == ("passive", "active:sword")


def brute_force(fight, name, events):
    """Each option's chance to last, by recursion. An event is a name, or None as a round ends."""
    defender = fight[name]
    fighter = defender.fighter

    def values(state, at):
        attacker = fight[events[at]]
        attack = attacker.fighter.attack(attacker.state)
        return {
            option.defense: sum(
                Fraction(weight, option.chance.total) * last(later, at + 1)
                for weight, later in zip(
                    option.chance.weights,
                    greedy.outcomes(fighter, state, attack, option, 0).states,
                    strict=True,
                )
            )
            for option in fighter.menu(state, attack.aim).options
        }

    @cache
    def last(state, at):
        if fighter.is_out(state) or at == len(events):
            return int(not fighter.is_out(state))
        if events[at] is None:
            return last(fighter.end_round(state), at + 1)
        if events[at] == name:
            started = fighter.start_turn(state)
            return last(fighter.exert(started, fighter.attack(started)), at + 1)
        return max(values(state, at).values())

    return {defense: float(value) for defense, value in values(defender.state, 0).items()}


def test_advice_from_the_middle_of_a_round(mara):
    fight = mara.encounter
    fight = after(fight, buckler.resolve(fight, "Raider", "Mara", "dodge", [[10, 9]]))
    expected = brute_force(
        fight, "Mara", ["Wolf 1", "Wolf 2", None, "Mara", "Raider", "Wolf 1", "Wolf 2"]
    )
    assert mara.advise("Wolf 1", 2, now=fight).values == pytest.approx(expected, abs=1e-12)


def test_advice_follows_the_turn_order_and_the_attacks_already_made():
    fight = echelon(SWORD | {"hp": 9}, {"attacks": 3}, SWORD)
    advice = buckler.Stand(fight, "A").advise("B", 2, order=["C", "B", "A"], attacks_made=1)
    expected = brute_force(fight, "A", ["B", "B", "A", None, "C", "B", "B", "B"])
    assert advice.values == pytest.approx(expected, abs=1e-12)


def test_advice_takes_this_attacks_orders():
    fight = twentyfour({"weapons": ["maul"]}, {"state": {"wounds": {"head": 2}}})
    advice = buckler.Stand(fight, "B").advise("A", 1, called="head")
    odds = buckler.odds(fight, "A", "B", called="head")
    assert advice.values == pytest.approx({row.defense: float(1 - row.out) for row in odds.options})


def test_advice_refuses_a_changed_sheet(mara):
    with pytest.raises(buckler.BadInput, match="make a new Stand"):
        mara.advise("Raider", now=mara.encounter.with_rules({"dodge_cost": 2}))


def test_certainty_is_exact_and_doubt_never_rounds_to_it():
    assert buckler.stand(twentyfour({"tactics": {"attack": "hold"}}, {}), "B").survive == 1
    armored = {"hp": 3, "armor": "30d20"}
    assert buckler.stand(echelon({"tier": 1}, armored), "B", 3).survive < 1
    doomed = echelon({"weapons": [{"name": "doom", "dice": "20d20"}]}, {"hp": 1}, reading="sum")
    assert buckler.stand(doomed, "B", 2).survive == 0


@pytest.mark.parametrize("sheet", [{"cover": "total"}, {"state": {"wounds": {"core": 5}}}])
def test_one_who_is_out_or_in_total_cover_is_refused(sheet):
    with pytest.raises(buckler.IllegalMove):
        buckler.stand(twentyfour({}, sheet), "B")


def test_a_priority_list_costs_less_than_the_best_and_gives_the_same_as_beside_it(mara):
    alone = buckler.Stand(mara.encounter, "Mara")
    assert alone.play(5, "parry").survive == pytest.approx(mara.compare(5).tactics["parry"].survive)
    assert alone.outcomes < mara.outcomes / 5


def test_too_many_attacks_are_refused():
    with pytest.raises(buckler.TooLarge, match="buckler simulate"):
        buckler.stand(echelon({}, {"count": 100, "attacks": 20}), "A", 1000)


def test_too_many_outcomes_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "STAND_OUTCOMES", 5_000)
    with pytest.raises(buckler.TooLarge, match="5,000 outcomes"):
        buckler.stand(buckler.load("ambush"), "Mara")


def test_a_stand_that_was_stopped_can_be_asked_again():
    calls = iter(range(12))
    stand = buckler.Stand(buckler.load("ambush"), "Mara")
    with pytest.raises(StopIteration):
        stand.play(2, progress=lambda done, total: next(calls))
    assert stand.play(2) == buckler.Stand(buckler.load("ambush"), "Mara").play(2)
