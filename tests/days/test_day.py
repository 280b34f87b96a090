"""Q7: fights in a row, against exact values and against the table's own carrying and resting."""

from dataclasses import replace
from itertools import pairwise

import pytest
from support import GATE, HABITS

import buckler
from buckler import limits
from buckler.days.plan import as_saved
from buckler.engine.rng import fight_seed
from buckler.files.disk import silent
from buckler.table.actions.from_library import with_party
from buckler.table.library import drafts

ANN = {"name": "Ann", "side": "party", "tier": 3, "hp": 6}
RAT = {"name": "Rat", "side": "foes", "tier": 2, "hp": 3}


def some(*sheets, system="echelon", tactics=HABITS, **more):
    file = {"system": system, "rules": {"initiative": "listed"}, "tactics": tactics}
    return buckler.build(file | more | {"combatants": sheets}, part=True, say=silent)


def day(fights, party, days=4_000, **options):
    return buckler.day(fights, party, days=days, seed=1, say=silent, **options)


def near(count, days, chance):
    return abs(count - days * chance) <= 3.5 * (days * chance * (1 - chance)) ** 0.5


@pytest.mark.parametrize("initiative", ["listed", "rolled"])
def test_two_small_fights_come_to_their_exact_chances_under_best_play(initiative):
    """A rat that only stands there takes the same blows whatever Ann's hit points.

    So she wins with at least h left just as often as she wins with h - 1 fewer to start with.
    """
    rules = {"initiative": initiative}
    rat = some(RAT | {"tier": 3, "active_defenses": 0}, rules=rules)
    ann = ANN | {"active_defenses": 0}
    ogre = some(RAT | {"tier": 3, "hp": 4, "weapons": "club"}, tactics={}, rules=rules)

    def wins(fight, hp):
        hurt = some(ann | {"state": {"hp": hp}}, tactics={})
        return buckler.solve(fight.with_others([hurt])).win["party"] if hp else 0

    at_least = [wins(rat, 7 - left) for left in range(1, 8)]
    left = {hp: more - fewer for hp, (more, fewer) in enumerate(pairwise(at_least), 1)}
    party = some(ann, tactics={})
    found = day([rat, ogre], party, 20_000)
    first, second = found.fights
    assert near(first.won, 20_000, at_least[0]) and second.reached == first.won
    assert near(second.won, 20_000, sum(chance * wins(ogre, hp) for hp, chance in left.items()))
    mean = sum(hp * chance for hp, chance in left.items()) / at_least[0]
    assert second.arrivals[0].health == pytest.approx(mean, abs=0.05)
    assert first.walkover.value == pytest.approx(wins(ogre, 6), abs=2 * first.walkover.error)
    assert second.toll["down"] == 20_000 - second.won and not second.learning_error
    rested = day([rat, ogre], party, 20_000, rest="hp").fights[1]
    assert near(rested.won, 20_000, at_least[0] * wins(ogre, 6))


@pytest.mark.parametrize("rest", [(), ("stamina",)])
def test_days_go_dice_for_dice_as_they_would_at_the_table(rest):
    hero = {"side": "party", "melee": 2, "ranged": 3, "armor": "light"}
    heroes = [
        hero | {"name": "Ann", "at": "yard", "weapons": ["pistol", "spear"], "traits": "tough"},
        hero | {"name": "Bo", "shield": True, "weapons": "axe", "body": {"core": 1}},
        hero
        | {"name": "Cy", "armor": "none", "weapons": "mace", "tactics": {"flee": {"health": 4}}},
    ]
    thug = {
        "creature": "Cutpurse",
        "melee": 3,
        "side": "foes",
        "count": 2,
        "tactics": {"target": "random"},
    }
    fights = [
        some(thug, system="24-system"),
        some(thug | {"at": "road"}, system="24-system", places=["door", "yard", "road"]),
        some(thug | {"creature": "Boar", "count": 1}, system="24-system"),
    ]
    fresh = as_saved(some(*heroes, system="24-system"))
    found, parties = day(fights, fresh, 24, rest=rest), [fresh] * 24
    for number, (fight, forecast) in enumerate(zip(fights, found.fights, strict=True)):
        assert forecast.reached == len(parties) > 8
        for arrival in forecast.arrivals:
            there = [w for p in parties for w in p.encounter.combatants if w.name == arrival.name]
            healths = [who.fighter.health(who.state) for who in there]
            assert arrival.present == len(there)
            assert arrival.health == pytest.approx(sum(healths) / len(there))
        seed, winners = fight_seed(1, -number) if number else 1, []
        for rank, party in enumerate(parties):
            scene = with_party("", party, fight, silent, example=False)
            played = buckler.fight(scene.encounter, fight_seed(seed, rank))
            if played.winner == "party":
                scene = scene.at(played.end)
                up = [m for m in scene.members if m.saved and not m.who.is_out]
                after = drafts.with_members(replace(party, characters={}), scene, up)[0]
                # The table keeps where each was last; a day starts each at its own `at`.
                at = {each.name: each.at for each in fresh.characters.values()}
                home = {n: c._replace(at=at[c.name]) for n, c in after.characters.items()}
                after = replace(after, characters=home)
                winners.append(after.rested(rest, None) if rest else after)
        assert forecast.won == len(winners)
        parties = winners
    assert found.fights[-1].toll["fled"] and found.fights[-1].toll["down"]


def test_one_fight_is_what_simulate_gives():
    foes, party = some(RAT | {"count": 3}), some(ANN, ANN | {"name": "Bo"})
    simulated = buckler.simulate(foes.with_others([party]), 1_200, seed=1)
    (fight,) = day([foes], party, 1_200).fights
    assert (fight.won, fight.toll) == (simulated.wins["party"], simulated.toll["party"])


def test_the_out_stay_out_after_any_rest_and_are_no_loss_to_later_morale():
    timid = ANN | {
        "weapons": [{"name": "maul", "dice": "30d12"}],
        "tactics": {"flee": {"fallen": 2}},
    }
    frail = ANN | {"name": "Bo", "tier": 1, "hp": 1, "active_defenses": 0}
    party = some(frail, frail | {"name": "Cy"}, timid)
    hunter = RAT | {
        "hp": 1,
        "active_defenses": 0,
        "weapons": [{"name": "shot", "dice": "30d12", "uses": 1}],
    }
    found = day([some(hunter), some(hunter), some(hunter)], party, 200, rest="all")
    assert [[each.present for each in fight.arrivals] for fight in found.fights] == [
        [200, 200, 200],
        [0, 200, 200],
        [0, 0, 200],
    ]
    assert found.fights[1].toll["fled"] == 0


def test_a_day_ends_when_allies_win_it_with_nobody_of_the_party_left():
    guard = ANN | {"name": "Guard", "side": "watch", "tier": 8, "hp": 99}
    killer = RAT | {"weapons": [{"name": "shot", "dice": "30d12", "uses": 1}]}
    fight = some(killer | {"tactics": {"target": "Ann"}}, guard, allies=["party", "watch"])
    found = day([fight, fight], some(ANN), 50)
    assert [(each.reached, each.won) for each in found.fights] == [(50, 50), (0, 0)]
    assert found.wins_if_reached(1) is None and found.fights[1].toll["down"] == 50


def test_the_fight_to_soften_is_the_one_that_drains_and_not_the_one_that_kills():
    stone = {"name": "stone", "dice": "8d12", "damage": 20, "uses": 1}
    drain, last = some(RAT | {"hp": 1, "weapons": [stone]}), some(RAT | {"tier": 4, "hp": 10})
    found = day([drain, last, last], some(ANN | {"tier": 4, "hp": 34}), 1_000)
    lost = [each.reached - each.won for each in found.fights]
    assert lost[0] == 0 and lost[1] > 500 and found.soften == 0
    assert "The one to soften is fight 1" in found.verdict()


def test_tactics_may_name_those_who_are_elsewhere_in_the_day_but_nobody_else():
    party = some(ANN | {"tactics": {"target": ["Ogre"]}}, ANN | {"name": "Bo", "state": {"hp": 0}})
    rat = RAT | {"tactics": {"target": ["Bo"]}}
    assert day([some(rat), some(RAT | {"name": "Ogre"})], party, 50).fights[1].reached
    with pytest.raises(buckler.BadInput, match="Unknown target: 'Ogre'"):
        day([some(rat)], party, 50)


def test_a_plugins_party_carries_its_hit_points():
    gate = buckler.load(GATE)
    guard, foes = gate.keeping([0]), gate.keeping([2, 3])
    arrival = day([foes, foes], guard, 300).fights[1].arrivals[0]
    assert 0 < arrival.health < 30
    assert arrival.losses == {"damage_taken": pytest.approx(30 - arrival.health)}


@pytest.mark.slow
def test_learned_play_beats_greedy_for_a_party_that_arrives_hurt(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_WORK", 4_000_000)
    hero = {"name": "Hero", "side": "party", "count": 3, "melee": 4, "athletics": 4, "stamina": 5}
    hero |= {"armor": "medium", "shield": True, "weapons": "sword"}
    orcs = {"name": "Orc", "side": "foes", "count": 4, "melee": 3, "weapons": "greataxe"}
    fights = [some(orcs, system="24-system")] * 2
    best, greedy = (
        day(fights, some(hero, system="24-system", tactics=tactics), 2_000).wins_if_reached(1)
        for tactics in ({}, HABITS)
    )
    assert best.value > greedy.value + greedy.error


def test_the_work_tells_its_progress_and_can_be_stopped():
    told = []
    day([some(RAT)] * 2, some(ANN), 1_500, progress=lambda done, of: told.append(done / of))
    assert told[0] == 0 and told[-1] == 1 and len(set(told)) > 5 and told == sorted(told)
    with pytest.raises(ZeroDivisionError):
        day([some(RAT)] * 2, some(ANN), progress=lambda done, _: 1 / (done < 50))


def test_the_command(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "party.csv").write_text("name,tier,hp,at,tactics.defense\nAnn,3,6,hall,greedy\n")
    buckler.save(some(RAT), "rat.yaml")
    buckler.save(some(RAT | {"at": "door"}, places=["door", "hall"]), "hall.yaml")
    asked = "day", "rat.yaml", "hall.yaml", "--with", "party.csv", "--days", 300, "--seed", 4
    found = run(*asked, "--rest", "HP", "--json").json
    assert found["days"] == found["fights"][0]["reached"] == 300 and found["rest"] == ["hp"]
    assert found["fights"][1]["reached"] == found["fights"][0]["won"]
    assert found["fights"] == run(*asked, "--rest", "all", "--json").json["fights"]
    told = run(*asked, "--plot", "day.svg").out
    assert "Arriving at 2. Hall" in told and "There is no rest." in told
    assert "How far the party gets" in (tmp_path / "day.svg").read_text("utf-8")
    for wrong, error in (
        (("--rest", "stamina"), "Unknown thing to restore: 'stamina'"),
        (("--best", "wolves"), "--best: Unknown side"),
        (("--days", 0), "days"),
        (("ambush",), "can't join a fight in 24-System"),
        (("party.csv",), "side"),
    ):
        ran = run(*asked, *wrong)
        assert ran.status == 2 and error in ran.err
