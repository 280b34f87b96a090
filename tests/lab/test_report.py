"""The whole page, for usual encounters and odd ones."""

import json
import re
from html.parser import HTMLParser

import pytest
from support import GATE

import buckler
from buckler.lab import outlook
from buckler.lab.balance import notes, study
from buckler.lab.balance.game_report import report_for
from buckler.lab.report import page
from lab.cast import HOSTILE, echelon, twentyfour

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("few_fights")]


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def _sections(html):
    return re.findall(r'<details id="(\w+)"', html)


def test_the_page_stands_alone_and_names_stay_text():
    weapons = [{"name": "$剣^$"}, {"name": "</svg>"}]
    hero = {"name": HOSTILE, "side": "<b>", "weapons": weapons, "armor": "2d10", "hp": 4}
    encounter = echelon(hero, {"count": 2, "name": "ドラゴン", "hp": 2}, success_on=4)
    html = buckler.report(encounter, title="<i>x</i>", against={"ties": "attacker"})
    read = Read(html)
    assert _sections(html) == [
        *("against", "outcome", "cost", "play", "defenses", "upgrades", "ruling_effects"),
        *("notes", "tensions", "rulings"),
    ]
    assert not {"script", "link", "img", "i"} & set(read.tags) and "http" not in html.replace(
        "http-equiv", ""
    )
    assert all(text in read.text for text in (HOSTILE, "<i>x</i>", "win for <b>"))
    ids = read.values("id")
    assert len(ids) == len(set(ids))
    assert {link.removeprefix("#") for link in read.values("href", "src")} <= set(ids)
    assert read.tags.count("svg") == read.values("class").count("chart") >= 6
    assert "open" not in dict(read.attributes) and read.values("class").count("card") == 7
    assert len(re.findall("<small>(Exact|Sampled): ", html)) == 7
    measured = html[html.index("<details") : html.index('id="rulings"')]
    for caption in re.findall("<figcaption>(.*?)</figcaption>", measured, re.S):
        assert re.search("<em>(Exact|Sampled)", caption)
    assert "this encounter (the author: 5)" in read.text and "our ruling" in read.text


def _tensions(encounter):
    parts, fights = report_for(encounter.game), outlook.Judge(200, exact=False)(encounter)
    tried = [notes.run(n, encounter, "Hero", False) for n in parts.notes if n.key == "negation"]
    found = study.Study(encounter, fights, tried, "us", "Hero", {}, {}, None, None, None)
    return " ".join(paragraph for topic in parts.tensions(found) for paragraph in topic.text)


def test_the_24_systems_tensions_follow_the_encounter():
    maul = {"weapons": "maul"}
    assert "It happens in no trial" in _tensions(twentyfour(maul, maul))
    usual = _tensions(twentyfour(maul, {"weapons": "bow"}))
    assert "That happens for Foe attacking Hero" in usual


def test_echelons_armor_is_rolled_only_when_outnumbered():
    assert "never rolled for Hero" in _tensions(echelon({"armor": "1d8"}))
    assert "rolled for all" in _tensions(echelon({"armor": "1d8"}, {"count": 2}))


WORN = {
    "armor": {"converts": 1, "integrity": 1},
    "melee": "2d8+3",
    "weapons": ["axe", "bow"],
    "tactics": {"weapon": "bow"},
    "state": {"integrity": {"armor": 1, "axe": 0}, "stamina": -3, "unaware": True},
}
ODD = {
    "one side": (twentyfour({}, {"side": "us"}), None),
    "all out": (echelon({"state": {"hp": 0}}, {"state": {"hp": 0}}), None),
    "total cover": (twentyfour({"cover": "total"}), "Hero"),
    "helpless": (echelon({"state": {"helpless": True}}), "Hero"),
    "three sides, one out": (
        echelon({"state": {"hp": 0}}, {}, {"name": "Third", "side": "others"}),
        "Foe",
    ),
    "never hit": (echelon(success_on=20, ties="neither", max_rounds=3), "Hero"),
    "worn gear": (twentyfour(WORN, {"weapons": "maul"}), "Hero"),
    "a hundred": (echelon({"count": 50, "tier": 1}, {"count": 50, "tier": 1}), "Hero 1"),
}


@pytest.mark.parametrize("name", ODD)
@pytest.mark.slow
def test_odd_encounters(name):
    encounter, first = ODD[name]
    found = study.study(encounter)
    assert json.loads(json.dumps(found.as_json(), allow_nan=False))["defender"] == first
    html = page(found, name)
    assert found.findings[0].text in Read(html).text
    assert not re.search(r"\b(nan|None)\b", Read(html).text)


def test_another_game_gets_the_sections_that_suit_any():
    found = study.study(buckler.load(GATE))
    sections = ["outcome", "cost", "play", "defenses", "upgrades", "ruling_effects", "rulings"]
    assert _sections(page(found, "")) == sections
    assert len(found.findings) == 6 and "reduction 4" in found.findings[-2].text


def test_the_chosen_defender_leads():
    encounter = echelon({}, {"count": 2, "tier": 1})
    assert study.study(encounter, defender="foe 2").first == "Foe 2"
    with pytest.raises(buckler.BadInput, match="Nobody attacks Foe"):
        study.study(echelon({"state": {"helpless": True}}), defender="Foe")


def test_a_report_starts_from_the_files_turn_and_leaves_out_the_fled():
    # Any win kills, and only attackers win, so the turn is all but the whole fight.
    one = {"hp": 1, "active_defenses": 0}
    fled = {"name": "Gone", "side": "others", "fled": True}
    encounter = echelon(one, one, fled, ties="attacker").with_turn({"who": "Foe", "round": 3})
    found = study.study(encounter, against={"success_on": 6})
    assert found.fights.solution.win == buckler.solve(encounter, "tactics").win
    assert found.fights.solution.win["them"] > 0.75
    assert min(found.after.fights.simulation.lengths) == 3
    assert page(found, "").count("Gone") == 1  # in the list of sides


def test_progress_can_stop_the_work():
    def stop(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        buckler.report(echelon(), progress=stop)
