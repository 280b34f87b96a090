"""Advice at the table: through the API, in automatic play, and in words."""

import time

import pytest
from support import GATE, HABITS, cases, echelon, twentyfour
from web.serving import Served

import buckler
from buckler.core import machine
from buckler.table.advice import reasons
from buckler.table.advice.questions import Way
from table.playing import Playing

# Greedy spends the Knight's one active defense on the Imp, and has none left for the Ogre.
GAUNTLET = {
    "system": "echelon",
    "rules": {"initiative": "listed", "active_defenses": 1},
    "tactics": {"target": "weakest", "defense": ["passive"]},
    "combatants": [
        {"name": "Imp", "side": "foes", "tier": 1, "hp": 1, "weapons": ["claw"]},
        {
            "name": "Ogre",
            "side": "foes",
            "tier": 4,
            "hp": 2,
            "weapons": [{"name": "club", "damage": 3}],
        },
        {
            "name": "Knight",
            "side": "party",
            "tier": 3,
            "hp": 5,
            "weapons": ["sword"],
            "tactics": {"defense": "best"},
        },
    ],
}
SOLVED = [case for case in cases("best") if case["args"][0] == "advise"][:6]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    server = Served(tmp_path_factory.mktemp("table"), thrifty=False)
    yield server
    server.stop()


def begun(served, encounter=GAUNTLET):
    fight = served.create(encounter=encounter)
    fight.do("start")
    return fight


def now(fight):
    return buckler.loads(fight.served.gm.get(f"{fight.path}/encounter.yaml").text)


def without_actions(advice):
    """The command's keys, without the actions that the table adds for posting."""

    def plain(entry):
        return {key: value for key, value in entry.items() if key != "action"}

    return plain(advice) | {"options": list(map(plain, advice["options"]))}


def scores(advice):
    return [option["score"] for option in advice["options"]]


def until(check):
    deadline = time.monotonic() + 120
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.mark.parametrize("case", SOLVED)
def test_advice_is_exact_where_the_fight_can_be_solved(served, case):
    fight = served.create(encounter=case["encounter"])
    advice = fight.get("/advice", **dict(zip(("attacker", "defender"), case["args"][1:])))  # noqa: B905
    assert advice["exact"]
    assert scores(advice) == pytest.approx(scores(case["expect"]))


def test_a_defenders_advice_keeps_the_released_keys_and_rounds_gives_what_lasts(served):
    fight, two = begun(served), {"attacker": "imp", "defender": "knight"}
    advice = fight.get("/advice", **two)
    expected = buckler.advise(now(fight), "Imp", "Knight").as_json()
    values = {option["defense"]: option["score"] for option in expected["options"]}
    released = {"best": "passive", "greedy": "active:sword", "values": values, "rounds": None}
    assert without_actions(advice) == expected | released
    lasting = fight.get("/advice", **two, rounds=1)
    assert (lasting["rounds"], lasting["defender"], "options" in lasting) == (1, "Knight", False)
    assert lasting["values"]["passive"] > values["passive"]
    for query, words in [
        ("attacker=Imp&rounds=1", "name the defender"),
        ("attacker=Nobody", "Unknown combatant"),
        ("attacker=Imp&defender=Imp", "both the attacker and the defender"),
        ("attacker=Imp&weapon=lance", "Unknown weapon"),
        ("attacker=Imp&style=wild", "Unknown option"),
    ]:
        refused = served.gm.get(f"{fight.path}/advice?{query}")
        assert (refused.status_code, words in refused.json()["error"]) == (422, True), query


def test_advice_follows_the_real_order_and_a_declared_attacks_orders(served):
    fight, two = begun(served), {"attacker": "Imp", "defender": "Knight"}
    first = fight.get("/advice", **two)
    fight.do("move", who="Knight", place=2)
    moved = fight.get("/advice", **two)
    assert scores(moved) == pytest.approx(scores(buckler.advise(now(fight), **two).as_json()))
    assert scores(moved) != pytest.approx(scores(first))
    caught = fight.get("/advice", **two, unaware="yes")
    fight.do("declare", defender="Knight", orders={"unaware": True})
    declared = without_actions(fight.get("/advice", **two))
    assert declared == without_actions(caught) != without_actions(moved)


@pytest.mark.slow
def test_a_plugin_with_three_sides_gets_an_estimate_that_sharpens(served):
    encounter = buckler.load(GATE).written()
    encounter["combatants"][-1]["side"] = "vermin"
    fight = begun(served, encounter)
    first = fight.get("/advice", attacker=fight.get()["turn"])
    assert not first["exact"]
    assert sum(option["best"] for option in first["options"]) == 1
    until(lambda: fight.get("/advice", attacker=first["attacker"])["error"] < 0.06)
    page = until(
        lambda: ">estimate, ±" in (text := served.gm.get(f"/fights/{fight.id}").text) and text
    )
    assert page.count("<polyline") == 3


def test_automatic_play_is_best_once_studied_and_says_so_where_it_is_not(served, table):
    unstudied = Playing(table, GAUNTLET).do("auto")[0]
    assert unstudied.lines[1].text.startswith("defense: active")
    assert unstudied.lines[-1].text.startswith("Knight defended greedily, as nothing better")

    fight = begun(served)
    fight.get("/advice", attacker="Imp", defender="Knight")

    def play():
        lines = [line["text"] for line in fight.do("auto")["entries"][0]["lines"]]
        if "not worked out" not in lines[-1]:
            return lines
        fight.do("undo")  # a busy machine may miss the time limit
        return None

    lines = until(play)
    assert lines[1].startswith("defense: passive")
    fight.do("undo")
    fight.do("redo")
    assert [line["text"] for line in fight.get("/log")[0]["entries"][0]["lines"]] == lines


@pytest.mark.parametrize("sides", [("foes", "foes"), ("foes", "vermin")])
def test_the_best_attack_finishes_the_real_threat_but_passes_over_the_hidden(served, sides):
    frail = {"tier": 1, "hp": 1}
    hero = {"name": "Hero", "side": "party", "tier": 4, "hp": 3, "tactics": {"attack": "best"}}
    club = {"weapons": [{"name": "club", "talents": [4, 4], "damage": 3}], "attacks": 3}
    sheets = [
        hero,
        {"name": "Rat", "side": sides[0], "state": {"helpless": True}} | frail,
        {"name": "Brute", "side": sides[1], "tactics": {"target": ["Hero"]}} | frail | club,
    ]
    sheets[2]["state"] = {"unaware": True}
    rules = {"initiative": "listed"}
    fight = begun(
        served, {"system": "echelon", "rules": rules, "tactics": HABITS, "combatants": sheets}
    )
    options = fight.get("/advice", attacker="Hero")["options"]
    assert [option["target"] for option in options if option["best"]] == ["Brute"]

    def target():
        attack = fight.do("auto")["entries"][0]
        fight.do("undo")
        return "not worked out" not in attack["lines"][-1]["text"] and attack["text"].split()[2]

    assert until(target) == "Brute"
    fight.do("hide", who="Brute")
    assert until(target) == "Rat"


def test_a_seats_advice_is_off_at_first_and_knows_no_secret(served):
    def advice(fight):
        seat = served.gm.post(f"{fight.path}/players", json={"who": ["Knight"]}).json()
        fight.do("mask", who="Ogre", **{"as": "Shape"})
        fight.do("declare", defender="Knight")
        with served.client() as phone:
            assert phone.get(f"{seat['link']}/advice").status_code == 403
            served.gm.patch(f"{fight.path}/players/{seat['id']}", json={"advice": True})
            return phone.get(f"{seat['link']}/advice").json()

    plain, lurking = begun(served), begun(served)
    lurking.do("add", sheet={"name": "Lurker", "side": "foes", "tier": 8}, hidden=True)
    told = advice(plain)
    assert "keeps Knight’s active sword for Shape" in told["text"]
    assert advice(lurking) == told


def test_advice_goes_on_where_initiative_is_rolled_each_round(served):
    fight = begun(served, GAUNTLET | {"rules": {"initiative": "each_round"}})
    for _ in range(2):
        fight.do("next")
    assert len(fight.get("/advice", attacker="Ogre", defender="Knight")["options"]) == 2


def why(encounter, best, other, gap=0.2, error=0.0):
    position = machine.apply(encounter, machine.Start())[0]
    declared = machine.apply(position, machine.Declare(position.index("B")))[0]
    odds = buckler.odds(position, "A", "B")
    return reasons.why(declared, odds, Way(best, {}, 0.5 + gap), Way(other, {}, 0.5), error)


def test_the_reason_is_what_really_differs():
    sword = {"weapons": ["sword"], "melee": 3}
    two = twentyfour({}, sword | {"shield": True}, {"side": "red"}, initiative="listed")
    assert why(two, "parry", "none").startswith("beats no defense: it costs fewer wounds now (")
    assert why(two, "parry", "none", 0.02, 0.05).startswith("is about as good as no defense, and")

    def line(*others, **attacker):
        rules = {"initiative": "listed", "active_defenses": 1}
        return echelon(attacker, {"weapons": ["sword"]}, *others, **rules)

    kept = why(line({"side": "red"}), "passive", "active:sword")
    assert kept.startswith("beats active sword: it keeps B’s active sword for C")
    assert kept.endswith(", though it costs more damage now.")
    assert "for A’s next attack" in why(line(attacks=2), "passive", "active:sword")
    assert "keeps" not in why(line(), "passive", "active:sword")
    assert "may finish A (" in why(line(hp=1), "active:sword", "passive")
