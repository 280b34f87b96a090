"""Whose side the report takes, how sure it sounds, and what it says of our rulings."""

import re

import pytest

import buckler
from buckler.lab import charts
from buckler.lab.balance import ruling_effects, study
from buckler.lab.balance.setups import players_side
from buckler.lab.figures import bars, chance
from buckler.lab.outlook import Judge
from buckler.lab.report import page
from lab.cast import GREEDY, echelon, twentyfour
from lab.test_report import Read

pytestmark = pytest.mark.usefixtures("few_fights")


def _sides(*sheets, **more):
    named = [{"name": f"N{n}"} | sheet for n, sheet in enumerate(sheets)]
    return buckler.build({"system": "24-system", "combatants": named, **more})


@pytest.mark.parametrize(
    "encounter",
    [
        _sides({"side": "orcs"}, {"side": "Heroes"}),
        _sides({"side": "party"}, {"side": "watch"}, party_sides="watch"),
        _sides({"side": "foes"}, {"side": "watch"}),
        _sides({"side": "pack", "creature": "wolf"}, {"side": "drovers"}),
        _sides({"side": "party", "fled": True}, {"side": "red"}, {"side": "blue"}),
    ],
)
def test_the_players_side_need_not_be_listed_first(encounter):
    assert players_side(encounter) == encounter.sides[1]


def test_every_finding_is_about_the_players_though_a_foe_is_listed_first():
    ogre, mara = {"name": "Ogre", "side": "ogres"}, {"name": "Mara", "side": "party", "hp": 3}
    sheets = [{"tier": 2, "hp": 4} | sheet for sheet in (ogre, mara)]
    encounter = buckler.build({"system": "echelon", "combatants": sheets})
    found = study.study(encounter, against={"ties": "attacker"})
    told = {one.kind: one.text for one in (*found.findings, found.comparison.finding)}
    assert found.as_json()["defender"] == "Mara" and "Mara" in told["defenses"]
    assert "party wins" in told["winner"] and "party wins" in told["play"]
    assert all("party" in told[kind] for kind in ("toll", "upgrade", "rulings", "against"))
    assert "defenses that party makes" in told["against"]
    assert found.comparison.finding.basis.endswith("its length and the defenses are sampled")
    assert "about party, the players' side" in Read(page(found, "")).text


def test_the_verdict_says_what_it_assumes():
    found = study.study(echelon({"hp": 2} | GREEDY, {"hp": 2}).playing_best("them"))
    line = found.as_json()["assumes"]
    assert "greedy defense" in line and "best attacks" in line and "--best us" in line
    assert line in Read(page(found, "")).text


def test_a_sample_never_proves_nothing_or_everything():
    assert [chance(0), chance(1), chance(0.5, 0.1)] == ["0%", "100%", "50.0%"]
    assert [chance(0, 0.0019), chance(1, 0.0019)] == ["<0.4%", ">99.6%"]
    crowd = {"count": 5, "hp": 2} | GREEDY
    found = study.study(echelon(crowd | {"tier": 8, "hp": 40}, crowd), against={"success_on": 4})
    assert found.fights.sampled.wins["them"] == found.fights.sampled.toll["us"]["down"] == 0
    told = [one.finding.text for one in found.sections if one.finding]
    for section in found.sections:
        if section.key != "notes":  # whose trials are exact
            told += [c for f in section.figures for row in getattr(f, "rows", ()) for c in row]
            told += [figure.note for figure in section.figures]
        if section.picture:
            told += [text for series in section.picture.series for text in series.texts]
    assert not [text for text in told if re.search(r"(?<![\d.])(0|100)%", text)]
    assert any(">99." in text for text in told)


def test_risks_are_drawn_to_one_scale():
    def length(risk):
        canvas = charts._draw(bars("", {"": {"Mara": (risk, 0)}}, "share"), 4.7, titled=False)
        canvas.draw_without_rendering()
        return canvas.axes[0].patches[0].get_window_extent().width

    assert length(0.98) == pytest.approx(49 * length(0.02), rel=0.01)


@pytest.mark.parametrize("hp", [8, 9, 10])
def test_no_upgrade_takes_more_from_a_risk_than_there_is(hp):
    hero = {"count": 4, "tier": 3, "hp": hp} | GREEDY
    found = study.study(echelon(hero, {"count": 5, "tier": 1, "hp": 2} | GREEDY))
    risk, score = found.fights.toll("us").value, found.fights.score("us").value
    assert found.upgrades.score.value == score
    assert -risk <= min(one.down for one in found.upgrades.upgrades) < 0
    assert all(one.gain <= 1 - score + 1e-12 for one in found.upgrades.upgrades)


def test_the_ruling_that_matters_most_is_named_with_its_exact_effect():
    # The hero strikes first for certain only in the file's order, and any win is fatal.
    glass = {"hp": 1, "active_defenses": 0}
    encounter = echelon(glass, glass, ties="attacker")
    found = study.study(encounter)
    top = found.as_json()["rulings"]["measured"][0]
    both = encounter, encounter.with_rules({"initiative": "listed"})
    before, after = (buckler.solve(one, "tactics").win["us"] for one in both)
    assert (top["rule"], top["ours"], top["value"]) == ("initiative", "rolled", "listed")
    assert top["shift"] == {"value": pytest.approx(after - before), "error": 0}
    assert "“initiative” moves the verdict most" in found.findings[-1].text
    assert f"us wins {after:.1%} of fights" in found.findings[-1].text


def _effects(encounter, judge):
    now = judge(encounter)
    plan = ruling_effects.Plan(encounter, "us", now, None)
    picked = plan.likeliest([look() for look in plan.looks])
    return plan.effects(picked, [judge(one.encounter) for one in picked], now)


def test_a_quick_look_finds_the_ruling_that_a_full_measure_ranks_first():
    hero = {"weapons": "sword", "melee": 3, "athletics": 5, "tactics": {"defense": "dodge"}}
    encounter = twentyfour(hero, {"count": 2, "tactics": {"defense": "none"}})
    judge = Judge(5_000, exact=False)
    others = list(ruling_effects.alternatives(encounter, unfinished=False))
    now = judge(encounter).win("us")
    strongest = max(others, key=lambda one: abs(judge(one.encounter).win("us").minus(now).value))
    found = _effects(encounter, judge)
    top = found.measured[0]
    assert top.alternative[:2] == strongest[:2] and 0 < top.shift.error < abs(top.shift.value)
    assert len(found.measured) + len(found.passed_over) == len(others)


def test_rulings_that_change_nothing_are_not_blamed():
    found = _effects(echelon({"tier": 8, "hp": 50}, {"tier": 1, "hp": 1}), Judge(500, toll=True))
    assert ruling_effects.tell(found).finding.text.startswith("No ruling of ours")


def test_only_our_own_rulings_are_tried():
    def tried(encounter, unfinished=False):
        return {one.ruling.name for one in ruling_effects.alternatives(encounter, unfinished)}

    assert tried(echelon()) == {"initiative", "active_defenses", "hp_per_tier"}
    assert tried(echelon(hp_per_tier=5), True) == {"initiative", "active_defenses", "max_rounds"}
    assert not tried(twentyfour()) & {"initiative", "base_dc", "shield_free_wounds"}


FRAIL = {"body": {"core": 1}} | GREEDY


@pytest.mark.parametrize("encounter", [twentyfour(FRAIL, FRAIL), echelon({"hp": 2}, {"hp": 2})])
def test_the_page_has_no_program_words(encounter):
    found = study.study(encounter, against={"initiative": "each_round"})
    text = Read(re.sub("<style>.*?</style>", "", page(found, ""), flags=re.S)).text
    assert "“initiative: each round”" in text and not re.findall(r"\w+[_=:]\w+", text)
