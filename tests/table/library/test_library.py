"""A party that lasts: what carries, what a rest restores, and that nothing is overwritten."""

import shutil

import pytest
from support import RELEASED_STORES, ROOT

import buckler
from buckler.errors import BadInput
from buckler.files.reading import with_files
from buckler.table.actions.from_library import with_party
from buckler.table.combatants import state_of
from buckler.table.errors import Stale, StoreError
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from buckler.table.storage.store import FILE_NAME, Store
from table.playing import Playing

GATE = ROOT / "plugins" / "classic" / "gate.yaml"
ORC = {"name": "Orc", "side": "foes"}


def saving(table, example="skirmish"):
    fight = Playing(table, example, start=False)
    fight.do("save", name="Company")
    return fight


def joining(table, *foes, rules=None, **how):
    data = {"system": "24-system", "combatants": foes or [ORC]}
    fight = Playing(table, data, start=False, **rules or {})
    fight.do("bring", name="company", **how)
    return fight


def company(table):
    return table.library.find("Company")


def kept(table, name):
    return state_of(company(table).encounter[name])


def behind(fight):
    return [m.name for _, members in fight.table.library.behind(fight.scene) for m in members]


def test_wounds_and_wear_carry_and_the_ground_stays_behind(table):
    first = saving(table)
    first.do("start")
    first.do("harm", who="Mara", amount=2, place="legs")
    first.do("set", who="Mara", state={"integrity": {"shield": 1}, "conditions": ["prone"]})
    first.do("pick_up", who="Bram", integrity=4)
    first.do("set", who="Bram", state={"integrity": {"object": 1}})
    second = joining(table)
    assert second.order == ["Mara", "Bram", "Ives", "Tess", "Orc"]
    assert second.state("Mara") == {"wounds": {"legs": 2}, "integrity": {"shield": 1}}
    assert second.state("Bram") == {} and not second.scene["Bram"].overflow
    assert second.scene["Ives"].who.sheet.cover == "none"
    assert behind(first) == behind(second) == []


def test_undo_and_redo_carry_too_even_after_the_end(table):
    fight = saving(table, "bridge")
    fight.do("start")
    fight.do("harm", who="Knight", amount=100)
    assert fight.scene.verdict and kept(table, "Knight") == {"hp": 0}
    fight.do("undo")
    assert kept(table, "Knight") == {}
    fight.do("redo")
    assert kept(table, "Knight") == {"hp": 0}
    assert len(table.library.versions(company(table).id)) == 2


def test_an_old_fight_never_overwrites_a_rest(table):
    fight = saving(table)
    for _ in range(2):
        fight.do("harm", who="Mara", amount=1, place="legs")
    table.library.rest(company(table))
    fight.do("undo")
    assert kept(table, "Mara") == {}
    assert behind(fight) == ["Mara"]


def test_of_two_open_fights_the_second_waits_to_be_told(table):
    first, second = saving(table), joining(table)
    first.do("harm", who="Mara", amount=2, place="legs")
    second.do("harm", who="Mara", amount=1, place="head")
    assert kept(table, "Mara") == {"wounds": {"legs": 2}}
    assert (behind(first), behind(second)) == ([], ["Mara"])

    second.do("bring", name="Company", who=["Mara"])
    assert second.state("Mara") == {"wounds": {"legs": 2}}
    second.do("undo")
    assert kept(table, "Mara") == {"wounds": {"legs": 2}}

    second.do("save", name="Company", who=["Mara"], over=True)
    assert kept(table, "Mara") == {"wounds": {"head": 1}}
    assert (behind(first), behind(second)) == (["Mara"], [])
    table.library.revert(company(table))
    assert kept(table, "Mara") == {"wounds": {"legs": 2}}


def test_edits_and_renames_carry_but_removal_and_trials_do_not(table):
    first = saving(table)
    first.do("harm", who="Mara", amount=1, place="legs")
    first.do("edit", who="Mara", sheet={"name": "Marah", "side": "party", "melee": 5})
    first.do("remove", who="Bram")
    trial = joining(table, trial=True)
    trial.do("harm", who="Marah", amount=2, place="head")
    assert trial.scene["Marah"].who.sheet.melee == 5 and "Bram" in trial.order
    assert kept(table, "Marah") == {"wounds": {"legs": 1}}


def test_other_house_rules_lose_no_damage(table):
    first = saving(table)
    first.do("harm", who="Mara", amount=50, place="stamina")
    spent = kept(table, "Mara")["stamina"]
    mild = joining(table, rules={"stamina_floor": 0})
    assert spent < 0 == mild.state("Mara")["stamina"] and behind(mild) == []
    mild.do("harm", who="Mara", amount=1, place="legs")
    assert joining(table).state("Mara") == {"stamina": spent, "wounds": {"legs": 1}}


def test_a_rest_restores_what_is_ticked_and_by_default_no_limb_or_life(table):
    fight, library = saving(table), table.library
    fight.do("set", who="Mara", state={"stamina": 0, "wounds": {"off_arm": 3, "head": 1}})
    fight.do("harm", who="Bram", amount=50)
    assert company(table).restorable == ["lost_limbs", "stamina", "wounds"]
    library.rest(company(table), ["Stamina"])
    assert kept(table, "Mara") == {"wounds": {"head": 1, "off_arm": 3}}
    library.rest(company(table))
    assert kept(table, "Mara") == {"wounds": {"off_arm": 3}}
    later = joining(table)
    assert "Bram" not in later.order
    assert any(line.text.startswith("Bram stays behind") for e in later.log for line in e.lines)
    library.rest(company(table), ["wounds", "lost limbs"], ["Mara", "Bram"])
    assert kept(table, "Mara") == kept(table, "Bram") == {}
    for wrong in ({"restore": ["luck"]}, {"restore": []}, {"who": []}, {"who": ["Nobody"]}):
        with pytest.raises(BadInput):
            library.rest(company(table), **wrong)


def test_a_change_from_an_outdated_version_is_refused(table):
    fight, library = saving(table), table.library
    seen = company(table)
    fight.do("harm", who="Mara", amount=1)
    for change in (library.rest, library.delete, lambda s: library.rename(s, "Band")):
        with pytest.raises(Stale, match="has changed elsewhere"):
            change(seen)
    with pytest.raises(BadInput, match="already has"):
        fight.do("save", name="company")


def test_renaming_dismissing_and_deleting_can_be_taken_back(table):
    fight, library = saving(table), table.library
    band = library.dismiss(library.rename(company(table), "Band"), ["Tess"])
    fight.do("harm", who="Mara", amount=1)
    assert state_of(library.find("Band").encounter["Mara"]) == {"wounds": {"core": 1}}
    gone = library.delete(library.get(band.id))
    assert library.all() == [] and library.carried(fight.scene) == {}
    Playing(table, "ambush", start=False).do("save", name="Band")
    back = library.revert(gone)
    assert (back.name, len(back.characters)) == ("Band 2", 3)
    assert len(library.revert(back, to=1).characters) == 4


def test_namesakes_make_way_or_get_a_number(table):
    saving(table)
    fight = joining(table, ORC | {"name": "Tess"}, {"name": "Mara", "side": "party"})
    assert fight.order == ["Mara", "Bram", "Ives", "Tess", "Tess 2"]
    assert fight.scene["Mara"].who.sheet.shield and fight.scene["Tess 2"].who.side == "foes"
    fight.do("undo")
    assert fight.order == ["Tess", "Mara"]


def test_a_party_joins_in_mid_fight_and_survivors_stay_in_it(table):
    saving(table)
    data = {"system": "24-system", "combatants": [ORC, {"name": "Ann", "side": "heroes"}]}
    fight = Playing(table, data, initiative="rolled")
    fight.do("bring", name="Company")
    mara = fight.scene["Mara"]
    assert mara.who.side == "heroes" and mara.initiative and behind(fight) == []
    after = Playing.at(table, table.create(new_fight.sequel("Next", fight.scene, [mara], None)))
    after.do("harm", who="Mara", amount=1)
    assert kept(table, "Mara") == {"wounds": {"core": 1}}


def test_the_players_see_only_a_party_that_they_saw_before(table):
    for name, seen in (("Shown", ["town"]), ("Secret", [])):
        first = Playing(table, buckler.load(GATE).written(), start=False)
        if seen:
            first.do("party", sides=seen)
        first.do("save", name=name)
        assert with_party("Next", table.library.find(name), None, print, False).party_sides == seen


def test_creatures_come_unhurt_in_any_number(table):
    first = Playing(table, "ambush")
    first.do("harm", who="Wolf 1", amount=1)
    first.do("save", kind="creature", name="Wolf", who=["Wolf 1"])
    assert list(table.library.unsaved(first.scene)) == ["Raider"]
    fight = Playing(table, {"system": "24-system", "combatants": [ORC]}, start=False)
    for count in (1, 1, 2):
        fight.do("bring", name="wolf", count=count)
    assert fight.order == ["Orc", "Wolf", "Wolf 2", "Wolf 3", "Wolf 4"]
    assert fight.state("Wolf") == {}


@pytest.mark.parametrize("source", ["skirmish", "bridge", GATE])
def test_the_library_goes_out_and_comes_back_as_files(source, table, tmp_path):
    encounter = buckler.load(source)
    hero, side = encounter.combatants[0].name, encounter.sides[0]
    party, *creatures = table.library.add(encounter, "Company", side, say=print)
    assert len(creatures) == len(
        {who.sheet.name for who in encounter.combatants if who.side != side}
    )
    fight = Playing.at(table, table.create(with_party("Next", party, encounter, print, True)))
    assert len(fight.order) == len(encounter.combatants)
    fight.do("harm", who=hero, amount=1)
    file = tmp_path / "company.yaml"
    buckler.save(company(table).encounter, file)
    assert (
        state_of(with_files(creatures[0].encounter, [str(file)])[hero]) == fight.state(hero) != {}
    )
    assert table.library.add(buckler.load(file), "Again", say=print) == [company(table)]
    with buckler.Library.open(tmp_path / "elsewhere") as other:
        assert other.add(buckler.load(file), "Band")[0].characters == company(table).characters


def test_a_fight_and_its_party_are_committed_together(table):
    fight = saving(table)
    table.store.write(
        "CREATE TRIGGER full BEFORE INSERT ON library BEGIN SELECT raise(ABORT, 'full'); END", ()
    )
    with pytest.raises(StoreError):
        fight.do("harm", who="Mara", amount=1)
    assert fight.state("Mara") == kept(table, "Mara") == {}


def test_a_party_that_has_died_is_told_what_a_rest_needs(table):
    saving(table, "ambush").do("harm", who="Mara", amount=9)
    table.library.put(company(table).rested(None, None))
    with pytest.raises(BadInput, match=r"^Nobody in Company can fight.*tick the dead"):
        joining(table)
    table.library.put(company(table).rested(None, ["Mara"]))
    assert joining(table).order == ["Mara", "Orc"]


def test_a_store_of_format_1_gains_a_library_that_outlasts_a_restart(tmp_path):
    shutil.copy(RELEASED_STORES / "version-1.sqlite3", tmp_path / FILE_NAME)
    store = Store(tmp_path)
    fight = Playing.at(Fights(store), 1)
    fight.do("save", name="Company")
    store.close()
    store = Store(tmp_path)
    fight.table = Fights(store)
    assert len(fight.table.library.carried(fight.scene)) == len(company(fight.table).characters) > 0
    assert behind(fight) == []
    store.close()


def test_the_api(served):
    gm, fight = served.gm, served.create(example="bridge")
    fight.do("save", name="API <b>knights")
    fight.do("harm", who="Knight", amount=3)
    (party,) = (one for one in gm.get("/api/library").json() if one["name"] == "API <b>knights")
    path, rest = f"/api/library/{party['id']}", {"revision": party["revision"], "do": "rest"}
    assert party["restorable"] == ["hp"] and "<b>knights" not in gm.get("/").text
    file = gm.get(f"{path}/encounter.yaml").text
    assert state_of(buckler.loads(file)["Knight"]) == fight.who("Knight")["state"]
    assert [gm.post(f"{path}/changes", json=rest).status_code for _ in range(2)] == [200, 409]
    assert [one["why"] for one in gm.get(path).json()][:2] == [
        "Rested: hit points",
        "Changed in Bridge",
    ]
    later = served.create(party=party["id"], example="dragon")
    assert later.who("Knight")["state"] == {} and later.get()["watch"] == fight.get()["watch"]
    added = gm.post("/api/library", files={"file": ("foes.yaml", buckler.example("bridge"))}).json()
    assert [one["name"] for one in added[1:]] == ["Ogre", "Goblin"]
    creatures = gm.get("/api/library/creatures.yaml", params={"system": "echelon"}).text
    assert buckler.loads(creatures)["Ogre"].sheet.hp == 12
    assert gm.get("/api/library/999").status_code == 404
    assert served.client().get("/api/library").status_code == 401
