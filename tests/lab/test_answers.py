"""`fit`, `upgrades` and `tune`, held to the questions that they rest on."""

from itertools import product

import pytest
from support import GATE

import buckler
from buckler import limits
from buckler.engine import solvable
from buckler.lab import outlook
from buckler.lab.balance.upgrades import Plan
from buckler.lab.vary import grid
from lab.cast import GREEDY, echelon, twentyfour


def _win(encounter):
    return buckler.solve(encounter, "tactics").win["us"]


@pytest.mark.parametrize("target", [0, 0.2, 0.5, 0.8, 1])
@pytest.mark.parametrize("values", [range(2, 20), range(19, 1, -1), [9, 2, 19, 5, 14, 3]])
def test_fit_finds_what_trying_every_value_finds(values, target):
    found = buckler.fit(echelon({"hp": 8}), {"Foe.hp": values}, "us", win=target)
    chances = {hp: _win(echelon({"hp": 8}, {"hp": hp})) for hp in values}
    assert found.value == min(chances, key=lambda hp: abs(chances[hp] - target))
    assert found.chance == (chances[found.value], 0)
    assert found.encounter["Foe"].state.hp == found.value
    assert [row.value for row in found.rows] == list(values)
    assert any(row.chance is None for row in found.rows) == isinstance(values, range)


def test_fit_by_the_toll_is_the_simulators(run, tmp_path):
    def pack(count):
        return echelon({"count": 2} | GREEDY, {"count": count, "tier": 2} | GREEDY)

    buckler.save(pack(1), file := tmp_path / "pack.yaml")
    asked = ("fit", file, "--vary", "Foe.count=1..5", "--side", "US", "--down", "25%")
    found = run(*asked, "--fights", 500, "--json").json
    downs = [buckler.simulate(pack(n), 500, 1).toll["us"]["down"] / 500 for n in range(1, 6)]
    assert [row["chance"] for row in found["rows"]] == downs and not found["exact"]
    assert downs[found["value"] - 1] == min(downs, key=lambda down: abs(down - 0.25))


@pytest.mark.parametrize(("values", "advice"), [("1,2", "other values"), ("1,40", "finer")])
def test_fit_says_when_no_value_comes_near(values, advice):
    found = buckler.fit(echelon(), f"Foe.hp={values}", "us", win=0.5)
    assert not found.near and found.verdict().startswith("No value comes near 50%")
    assert advice in found.verdict()


def test_a_round_limit_that_matters_is_not_solved_away():
    found = buckler.fit(echelon(), "rules.max_rounds=1,100", "us", win=0, fights=500)
    short, usual = (row.chance for row in found.rows)
    assert short.error and short.value == 0 and usual == (_win(echelon()), 0)


def test_each_gain_is_the_difference_of_two_solutions():
    encounter = echelon({"armor": {"material": "leather", "coverage": "piecemeal"}, "hp": 6})
    found = buckler.upgrades(encounter, "hero")
    for one in found.upgrades:
        (row,) = buckler.sweep(encounter, one.change, solve=True)
        assert one.gain == pytest.approx(row["score"]["us"] - buckler.solve(encounter).score["us"])
    gains = [one.gain for one in found.upgrades]
    assert found.exact and gains == sorted(gains, reverse=True) and len(gains) == 7
    assert "Hero.tier=4" in [one.change for one in found.upgrades]


def test_sampled_gains_are_within_their_errors_of_the_exact_ones(monkeypatch):
    encounter = echelon({"hp": 8}, {"count": 2, "tier": 2, "hp": 4})
    exact = {one.change: one.gain for one in buckler.upgrades(encounter, "Foe").upgrades}
    monkeypatch.setattr(solvable, "LAB_STATES", 1)
    sampled = buckler.upgrades(encounter, "Foe", fights=4_000)
    assert not sampled.exact and sampled.side == "them"
    assert all(abs(one.gain - exact[one.change]) < one.error < 0.03 for one in sampled.upgrades)


def test_the_24_systems_upgrades_can_all_be_varied():
    hero = {"melee": 6, "athletics": 2, "armor": "light", "weapons": "axe, bow", "traits": "tough"}
    encounter = twentyfour(hero)
    plan = Plan(encounter, "Hero")
    blank = outlook.Outlook(buckler.solve(echelon()), None)
    changes = [one.change for one in plan.ranked([blank] * len(plan.encounters)).upgrades]
    wanted = "ranged=1", "athletics=3", "armor=medium", "shield=true", "weapons.1=sword"
    assert {f"Hero.{one}" for one in (*wanted, "traits=[tough, guarded_swing]")} <= set(changes)
    assert not any("melee" in change for change in changes)
    for change, tried in zip(changes, plan.encounters[1:], strict=True):
        assert grid(encounter, change).build(0).written() == tried.written() != encounter.written()


def test_a_weapon_that_the_tactics_name_can_still_be_replaced():
    encounter = twentyfour({"weapons": "sword, bow", "tactics": {"weapon": "bow"}})
    tried = [buckler.odds(one, "Hero", "Foe").attack for one in Plan(encounter, "Hero").encounters]
    maul = buckler.odds(twentyfour({"weapons": "maul"}), "Hero", "Foe").attack
    assert (maul.aim, maul.blow) in [(attack.aim, attack.blow) for attack in tried]


def test_an_upgrade_that_the_sheet_rules_out_is_named():
    found = buckler.upgrades(echelon({"active_defenses": limits.NUMBER, "hp": 2}), "Hero")
    assert list(found.untried) == ["Hero.active_defenses=101"]


def test_another_games_upgrades_come_from_its_sheet(run):
    found = run("upgrades", GATE, "Guard", "--workers", 1, "--json").json["upgrades"]
    changes = {f"Guard.{one}" for one in ("reduction=4", "to_hit=7", "armor=7", "hp=31")}
    gains = {one["change"]: one["gain"] for one in found}
    assert gains.pop("Guard.ranged=true") == pytest.approx(0), "there are no places"
    assert set(gains) == {*changes, "Guard.targets=2"} and min(gains.values()) > 0


def test_tune_keeps_rules_that_will_do(run):
    found = run("tune", GATE, "Guard", "--workers", 1, "--json").json
    assert found["candidates"][0]["rules"] == {} and min(found["in_force"]["bans"].values()) > 0.01
    assert not any("armor_model" in one["rules"] for one in found["candidates"])


def test_tune_raises_the_cheapest_ban_and_its_bans_are_the_stands():
    hero = {"armor": "2d10", "hp": 6, "weapons": {"name": "club", "dice": "4d6"}}
    encounter = echelon(hero, {"hp": 3, "attacks": 2})
    found = buckler.tune(encounter, "Hero", 3, changes=2)
    assert found.in_force.cheapest == 0 < found.candidates[0].cheapest
    assert {len(one.rules) for one in found.candidates} == {0, 1, 2}
    for one in found.candidates:
        changed = encounter.with_rules(one.rules)
        stand = buckler.Stand(changed, "Hero")
        for defense, cost in one.bans.items():
            assert cost == pytest.approx(one.survive - stand.play(3, without=[defense]).survive)
        assert one.survive == pytest.approx(stand.play(3).survive)
        assert one.fight.win("us").value == _win(changed)


def test_a_hopeless_stand_is_not_searched():
    found = buckler.tune(echelon({"tier": 1}, {"tier": 8}), "Hero")
    assert found.tried == 1 and found.candidates == (found.in_force,)


def test_a_ban_falls_back_on_a_defense_that_is_legal():
    for model, banned in product(("avoid", "absorb"), repeat=2):
        stand = buckler.Stand(buckler.load(GATE, {"armor_model": model}), "Guard")
        assert stand.play(2, without=[banned]).survive == stand.play(2).survive


@pytest.mark.parametrize(
    "work",
    [
        lambda **told: buckler.fit(echelon(), "Foe.hp=1..9", "us", win=0.5, **told),
        lambda **told: buckler.upgrades(echelon(), "Hero", **told),
        lambda **told: buckler.tune(echelon(), "Hero", **told),
    ],
)
def test_progress_can_stop_the_work(work):
    def stop(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        work(progress=stop)
