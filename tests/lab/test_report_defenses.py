"""What the report says of each defense: chosen, forced, or never worth taking."""

from dataclasses import replace

import pytest

from buckler.lab.balance import defenses, watching
from buckler.lab.outlook import Judge
from lab.cast import GREEDY, echelon, twentyfour


@pytest.fixture(autouse=True)
def few_attacks(monkeypatch):
    monkeypatch.setattr(watching, "ATTACKS", 400)


def _studied(encounter):
    watched = watching.watch(encounter, "us", None)
    outlook = Judge(2_000, toll=True)(encounter)
    found = defenses.choices(encounter, "Hero", outlook, watched)
    return found["Hero"], defenses.tell(found, watched, "us", outlook)


def _column(section):
    return {series.name: series.texts[0] for series in section.picture.series}


def test_best_play_keeps_its_active_defense_for_the_ogre():
    rat = {"name": "Rat", "tier": 1, "weapons": "none"}
    ogre = {"name": "Ogre", "hp": 8}
    hero = {"tier": 4, "hp": 8, "tactics": {"target": "Ogre"}}
    encounter = echelon(hero, rat, ogre, initiative="listed")
    watched = watching.watch(encounter, "us", None)
    assert list(watched) == ["Hero"]
    against_ogre = watching.by_kind(watched["Hero"]["against Ogre"])
    assert against_ogre["active"] > against_ogre["passive"]
    _, section = _studied(encounter)
    assert "“active” is chosen most against Ogre" in section.finding.text
    assert sum(series.values[0] for series in section.picture.series) == pytest.approx(1)


def test_a_defense_that_best_play_leaves_is_in_the_sentence_the_chart_and_the_tables():
    # At rank 0 a dodge is no harder to hit than no defense, and it costs stamina.
    frail = {"body": {"core": 1, "head": 0, "arms": 0, "legs": 0}}
    bite = {"weapons": [{"name": "bite", "hands": 0}]}
    its, section = _studied(twentyfour(frail | bite | {"stamina": 0}, frail | bite | GREEDY))
    assert its.defenses["dodge"] == defenses.Use(1, 0, "never")
    assert "Never worth taking: “dodge”." in section.finding.text
    assert _column(section) == {"none, forced": "never", "none, chosen": "always", "dodge": "never"}
    worth, when = section.figures
    assert ["dodge", "always", "never", "never"] in worth.rows
    assert when.rows[1][when.columns.index(">dodge")] == "never"


def test_the_worse_of_two_weapons_is_never_worth_defending_with():
    weapons = [{"name": "twig", "dice": "1d4"}, {"name": "sword"}]
    _, section = _studied(echelon({"weapons": weapons, "tactics": {"weapon": "sword"}}))
    assert "“active twig”" in section.finding.text.partition("Never worth taking:")[2]
    assert "sword" not in section.finding.text and _column(section)["active twig"] == "never"


def test_a_habit_that_stood_in_for_best_play_is_not_taken_for_proof():
    encounter = echelon({"hp": 2}, {"hp": 2})
    watched, outlook = watching.watch(encounter, "us", None), Judge(200, toll=True)(encounter)
    found = defenses.choices(encounter, "Hero", outlook, watched)
    play = {"us": outlook.play["us"]._replace(defense="greedy defense", habit_kept=True)}
    kept = replace(outlook, simulation=replace(outlook.sampled, play=play))
    told = [defenses.tell(found, watched, "us", one).finding.text for one in (outlook, kept)]
    assert ["best play found is greedy defense" in text for text in told] == [False, True]


def test_a_forced_defense_is_no_choice():
    # One active defense meets the first of two attacks, and nothing is left for the second.
    its, section = _studied(echelon({"hp": 8}, {"hp": 8, "attacks": 2}, initiative="listed"))
    passive = its.forced + its.defenses["passive"].chosen
    assert 0.3 < its.forced <= passive < 0.55
    assert "there is no choice: “passive” is forced" in section.finding.text

    its, section = _studied(echelon({"active_defenses": 0}))
    assert (its.forced, its.defenses) == (1, {})
    assert section.finding.text.startswith("Hero never has a choice of defense")
    assert _column(section) == {"passive, forced": "always"}
