"""Each finding, on an encounter built to make it true and on one built to make it false."""

import pytest

import buckler
from buckler.lab.balance import against, defenses, maps, notes, valuation, whole_fight
from buckler.lab.balance.game_report import report_for
from lab.cast import echelon, kinds, twentyfour

ROOM = 10**7
PLATE = [{"material": "plate", "coverage": "full", "bonus": 3}]


def _outcome(encounter):
    return whole_fight.tell(encounter, whole_fight.measure(encounter, 200_000)).findings


@pytest.mark.parametrize(
    ("hero", "favorite", "flag"),
    [
        ({"tier": 6}, "The favorite is us", "one-sided"),
        ({"tier": 1}, "The favorite is them", "one-sided"),
        ({"hp": 15}, "The favorite is us", ""),
        ({}, "There is no clear favorite", "even"),
    ],
)
def test_who_wins(hero, favorite, flag):
    winner, _ = _outcome(echelon(hero))
    assert winner.text.startswith(favorite)
    assert (winner.flag, winner.exact) == (flag, False)


def test_fights_of_one_length_are_given_no_range():
    winner, _ = _outcome(echelon({"hp": 1}, {"hp": 1}))
    assert winner.text.endswith("At least nine fights in ten take 1 round.")


def test_a_small_fight_is_also_solved():
    _, solved = _outcome(echelon({"hp": 15}))
    assert solved.exact
    assert f"{buckler.solve(echelon({'hp': 15})).win['us']:.1%} for us" in solved.text


def test_a_stalemate_and_no_fight():
    assert kinds(_outcome(echelon(max_rounds=2))) == ["winner", "solved", "stalemate"]
    assert kinds(_outcome(echelon({}, {"state": {"hp": 0}}))) == ["no_fight"]


def _flags(encounter, rounds=None):
    standing = defenses.measure(encounter, "Hero", rounds, ROOM)
    return {f.kind: f.text for f in defenses.tell(encounter, [standing], []).findings[1:]}


def test_a_dodge_that_is_never_worth_using_or_always_is():
    clumsy = twentyfour({"weapons": "maul", "armor": "light", "athletics": 0})
    assert "“dodge”" in _flags(clumsy)["never"] and "“none”" in _flags(clumsy)["always"]
    free = _flags(twentyfour({"weapons": "maul", "athletics": 6}, dodge_cost=0))
    assert list(free) == ["always"] and "“dodge”" in free["always"]


def test_a_real_choice_is_not_flagged():
    assert _flags(twentyfour({"weapons": "maul", "armor": "light", "athletics": 3})) == {}


def test_echelon_flags_follow_the_armor():
    bare, armored = _flags(echelon()), _flags(echelon({"armor": "4d10"}))
    assert "“active”" in bare["always"] and "“passive”" in bare["never_chosen"]
    assert "“passive”" in armored["always"] and list(armored) == ["never_safer", "always"]
    assert "“active”" in _flags(echelon({"armor": PLATE, "tier": 1}, {"tier": 5}))["never"]


def test_a_defense_that_hits_back_at_one_enemy_is_not_called_worthless():
    # In its stand, greedy spends the dragon's one use before the ranger shoots.
    dragon = buckler.load("dragon")
    assert buckler.odds(dragon, "Ranger", "Dragon").greedy == "active:breath"
    standing = defenses.measure(dragon, "Dragon", None, ROOM)
    found = {f.kind: f.text for f in defenses.tell(dragon, [standing], []).findings}
    assert "never" not in found and "“active:breath”" in found["never_safer"]


def test_of_two_equal_defenses_only_one_is_needless():
    standing = defenses.measure(echelon({"weapons": "sword, axe"}), "Hero", None, ROOM)
    assert [use.lost_by_ban for use in standing.uses] == pytest.approx([0, 0, 0])
    assert standing.needless == ["active:axe"]


def test_nothing_is_flagged_in_a_foregone_stand():
    assert _flags(echelon({"hp": 99}), rounds=2) == {}


def test_a_ban_costs_what_the_stand_says():
    encounter = twentyfour({"weapons": "sword", "melee": 2, "athletics": 4}, {"count": 2})
    standing, stand = defenses.measure(encounter, "Hero", 3, ROOM), buckler.Stand(encounter, "Hero")
    assert sum(use.share for use in standing.uses) == pytest.approx(1)
    for use in standing.uses:
        banned = stand.play(3, without=[use.defense]).survive
        assert use.lost_by_ban == pytest.approx(stand.play(3).survive - banned, abs=1e-12)


def test_a_stand_runs_to_even_odds():
    standing = defenses.measure(echelon({"hp": 25}), "Hero", None, ROOM)
    chances = buckler.stand(echelon({"hp": 25}), "Hero", 40, "greedy").play.by_round
    assert chances[standing.rounds - 1] == min(chances, key=lambda chance: abs(chance - 0.5))


def test_a_hopeless_stand_runs_for_one_round():
    standing = defenses.measure(echelon({"hp": 1}, success_on=9), "Hero", None, ROOM)
    assert (standing.rounds, standing.best.survive) == (1, 0)


def test_a_stand_runs_on_where_best_play_is_far_safer_than_greedy():
    standing = defenses.measure(echelon({"armor": PLATE, "hp": 3}), "Hero", None, ROOM)
    assert standing.greedy.survive < 0.01 and standing.best.survive < 0.9


def test_a_large_stand_is_cut_short_and_says_so():
    encounter = echelon({"hp": 200})
    standing = defenses.measure(encounter, "Hero", 40, 500)
    assert standing.rounds < standing.cut_from == 40
    assert standing.best.survive == buckler.stand(encounter, "Hero", standing.rounds).survive
    assert f"Hero ({standing.rounds} of 40)" in defenses.tell(encounter, [standing], []).text[1]
    assert defenses.measure(echelon({}, {"count": 9}), "Hero", 1, 10) is None


def _maps(encounter):
    makers = report_for(encounter.game).maps
    return [chart for make in makers for chart in make(encounter, "Hero", 4)]


def test_the_24_system_maps():
    athletics, stamina = _maps(twentyfour({"weapons": "maul", "athletics": 4}, {"melee": 2}))
    assert athletics.cells[3][1] == "dodge" and athletics.cells[0][1] == "none"
    assert stamina.down.ticks == list(range(-3, 4))
    assert stamina.cells[-1][0] == "dodge" and stamina.cells[0][0] == "none"


def test_a_cell_is_the_stands_own_first_answer():
    encounter = twentyfour({"weapons": "sword", "melee": 4, "athletics": 2}, {"melee": 2})
    melee, *_ = _maps(encounter)
    advice = buckler.stand(encounter, "Hero", 4).first_attack
    best, second, *_ = sorted(advice.values.values(), reverse=True)
    assert (melee.cells[2][1], melee.leads[2][1]) == (advice.best, pytest.approx(best - second))


def test_a_large_map_looks_less_far_ahead(monkeypatch):
    encounter = twentyfour({"weapons": "maul", "armor": "light"})
    monkeypatch.setattr(maps, "MAP_OUTCOMES", 2_500)
    (athletics,) = report_for(encounter.game).maps[0](encounter, "Hero", 9)
    assert any(f"outlasts {n} attacks" in athletics.note for n in range(2, 9))


def test_the_echelon_maps():
    _, armor, saving, _ = _maps(echelon({"hp": 6}))
    assert (armor.cells[0][2], armor.cells[-1][0]) == ("active", "passive")
    assert (saving.cells[1][3], saving.cells[3][1]) == ("save", "spend")
    assert _maps(echelon({"armor": PLATE, "hp": 6}))[2].cells[3][1] == "passive"


def test_a_map_with_one_answer_is_flagged():
    def found(attacks, **hero):
        encounter = twentyfour({"weapons": "maul", "armor": "light"} | hero)
        by_skill = report_for(encounter.game).maps[0](encounter, "Hero", attacks)
        (finding,) = maps.tell("Hero", list(by_skill)).findings
        return finding.kind, finding.flag

    assert found(9, armor="none", stamina=20) == ("flat_map", "one answer")
    assert found(9, stamina=7) == ("map", "")
    assert found(1) == ("flat_map", "")


def _valuation(encounter, rounds, topics, fights=0):
    who = encounter["Hero"]
    choices = [c for c in report_for(encounter.game).choices(encounter, who) if c.topic in topics]
    values = {
        key: valuation.value(encounter, "Hero", fields, rounds, fights)
        for key, fields in valuation.variants(who, choices).items()
    }
    return valuation.compare(who, choices, values, rounds, fights)


def test_worth_is_the_difference_of_two_stands_ranked():
    def lasts(**hero):
        return buckler.stand(twentyfour({"weapons": "maul"} | hero, archer), "Hero", 12).survive

    archer = {"weapons": "bow"}
    encounter = twentyfour({"weapons": "maul", "armor": "light"}, archer)
    found = _valuation(encounter, 12, ("armor", "cover", "melee"))
    things = {thing.thing: thing for thing in found.things}
    light = lasts(armor="light")
    assert things["light armor"].survive == pytest.approx(light - lasts())
    assert things["heavy armor"].upgrade == pytest.approx(lasts(armor="heavy") - light)
    held = lasts(armor="light", cover="obstacle", hold_cover=True)
    assert things["a held obstacle"].survive == pytest.approx(held - light)
    assert things["Melee rank 1"].harm > 0 == things["light armor"].harm
    gains = [round(thing.survive, 9) for thing in found.things]
    assert gains == sorted(gains, reverse=True)
    assert kinds(valuation.tell([found], []).findings)[:2] == ["worth", "upgrade"]


def test_a_finding_says_what_a_rank_was_measured_against():
    found = _valuation(echelon({}, {"count": 2}), 4, ("tier", "armor"))
    assert "over tier 2)" in valuation.tell([found], []).findings[0].text


def test_a_crowded_chart_of_wins_keeps_a_large_loss():
    gains = [0.01] * 20 + [-0.2]
    things = [
        valuation.Gain(f"thing {n}", "", True, 0, 0, 0, g, 0.001) for n, g in enumerate(gains)
    ]
    found = valuation.Valuation("Hero", 3, 2_000, things, [])
    chart = valuation.tell([found], []).figures[1]
    assert chart.series[0].values[-1] == -0.2


def test_nothing_is_said_of_things_that_are_worth_nothing():
    found = _valuation(echelon({"armor": "1d8", "hp": 99}), 2, ("aura", "talents", "armor"))
    assert valuation.tell([found], []).findings == []


@pytest.mark.parametrize(("stamina", "reversed_"), [(0, ["medium armor", "heavy armor"]), (20, [])])
def test_armor_that_tires_its_wearer_is_a_reversal(stamina, reversed_):
    hero = {"weapons": "maul", "athletics": 3, "stamina": stamina}
    found = _valuation(twentyfour(hero, {"weapons": "maul", "count": 2}), 4, ("armor",))
    assert {reversal.more for reversal in found.reversals} == set(reversed_)
    assert kinds(valuation.tell([found], []).findings).count("reversal") == len(reversed_)


@pytest.mark.parametrize(("dice", "flagged"), [("Td4", ["wins_reversal"]), ("Td12", ["worth"])])
def test_a_weapon_that_loses_fights_is_a_reversal(dice, flagged):
    encounter = echelon({"weapons": {"name": "twig", "dice": dice}}, {"weapons": "none"})
    found = _valuation(encounter, 9, ("weapon",), fights=2_000)
    assert kinds(valuation.tell([found], []).findings) == flagged


def test_leverage_that_deals_fewer_wounds_is_a_reversal():
    def found(**rules):
        encounter = twentyfour({"armor": "medium"}, {"weapons": "greataxe", "melee": 2}, **rules)
        section = valuation.tell([], [])
        report_for(encounter.game).add_reversals(encounter, "Hero", section)
        return kinds(section.findings)

    assert (found(), found(crit_wounds=0)) == (["leverage_reversal"], [])


def _against(**rules):
    def side(encounter):
        standing = defenses.measure(encounter, "Hero", 6, ROOM)
        margins = notes.run(report_for(encounter.game).notes[-1], encounter, house_rules=False)
        return against.Measures(
            encounter, whole_fight.measure(encounter, 200_000), [standing], [margins]
        )

    before = echelon({"armor": PLATE, "active_defenses": 0, "hp": 4})
    found = against.tell(side(before), side(before.with_rules(rules))).findings
    return {finding.kind.removeprefix("against:"): finding.flag for finding in found}


def test_before_and_after():
    assert _against(reading="sum") == dict.fromkeys(["wins", "survival", "note"], "changed")
    assert _against(max_rounds=99) == {"wins": "", "survival": ""}
    assert _against(ties="both") == {"same": ""}
