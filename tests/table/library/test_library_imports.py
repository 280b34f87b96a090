"""Files into the library, and back out of it; and taking a save back."""

import pytest
from support import CASES, with_picture
from web.serving import Served

import buckler
from buckler.files.reading import read_file
from buckler.table.combatants import state_of
from buckler.table.scene import new_fight
from table.playing import Playing

PARTY = "name,side,melee\nMara,party,2\nBram,party,1\n"
FOE = {"system": "24-system", "combatants": [{"name": "Orc", "side": "foes"}]}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A server whose library no other module's tests will find filled."""
    server = Served(tmp_path_factory.mktemp("library"))
    yield server
    server.stop()


def imported(table, text, name="Company", **how):
    remarks = []
    encounter = buckler.read_roster(text, "24-system")
    return table.library.add(encounter, name, say=remarks.append, **how), "\n".join(remarks)


def melee(table):
    everyone = (who for saved in table.library.all() for who in saved.encounter.combatants)
    return {who.name: who.sheet.melee for who in everyone}


def joined(table, name="Company", **how):
    fight = Playing(table, FOE, start=False)
    fight.do("bring", name=name, **how)
    return fight


def uploaded(table, file):
    encounter = read_file(file.encode(), "fight.yaml")
    return Playing.at(table, table.create(new_fight.from_encounter("Again", encounter)))


def kept(table, name):
    return state_of(table.library.find("Company").encounter[name])


def test_a_number_that_was_typed_is_part_of_the_name(table):
    rows = "".join(f"Guard Level {n},foes,{n},\n" for n in (1, 3, 5))
    imported(table, f"name,side,melee,count\n{rows}Wolf,foes,2,3")
    assert melee(table) == {"Guard Level 1": 1, "Guard Level 3": 3, "Guard Level 5": 5, "Wolf": 2}
    fight = joined(table, "Guard Level 3")
    fight.do("bring", name="Guard Level 3")
    assert fight.order == ["Orc", "Guard Level 3", "Guard Level 3 2"]


def test_importing_again_updates_and_heals_nobody(table):
    first, _ = imported(table, PARTY + "Orc,foes,1")
    fight = joined(table)
    fight.do("harm", who="Mara", amount=1)
    again, remarks = imported(table, "name,side,melee\nMara,party,3\nIves,party,0\nOrc,foes,4")
    assert [saved.id for saved in again] == [saved.id for saved in first]
    assert melee(table) == {"Mara": 3, "Bram": 1, "Ives": 0, "Orc": 4}
    assert kept(table, "Mara") == {"wounds": {"core": 1}}
    assert joined(table).scene["Mara"].identity == fight.scene["Mara"].identity
    assert "Orc was in the library, and is updated" in remarks
    assert "Not in the file, and still in Company: Bram" in remarks
    assert table.library.revert(again[1]).encounter["Orc"].sheet.melee == 1


def test_a_copy_or_another_party_gets_a_number(table):
    imported(table, PARTY + "Orc,foes,1")
    copies, _ = imported(table, PARTY + "Orc,foes,2", keep_both=True)
    strangers, _ = imported(table, "name,side\nZed,party")
    assert [saved.name for saved in copies + strangers] == ["Company 2", "Orc 2", "Company 3"]


@pytest.mark.parametrize("side", ["Adventurers", "The Party", "Player characters"])
def test_the_players_side_by_another_name(table, side):
    (party,), remarks = imported(table, PARTY.replace("party", side))
    assert party.kind == "party" and "was taken for the players’" in remarks


def test_what_belongs_to_one_fight_is_told_of(table):
    text = "name,side,hidden,state.stamina,cover\nA,party,,,obstacle\nB,foes,yes,1,"
    hiding, wounds, cover = imported(table, text)[1].splitlines()
    assert "hiding" in hiding and "wounds" in wounds and "cover" in cover
    assert [remark[-2] for remark in (hiding, wounds, cover)] == ["B", "B", "A"]


def test_the_masked_come_back_masked(table):
    def masks(scene):
        return {m.name: scene.masks[m.id].name for m in scene.members if m.id in scene.masks}

    imported(table, "name,side,mask\nMara,party,Stranger\nBram,party,\nGhoul,foes,Figure")
    imported(table, PARTY + "Ghoul,foes,3")
    fight = joined(table)
    fight.do("bring", name="Ghoul")
    assert masks(fight.scene) == {"Mara": "Stranger", "Ghoul": "Figure"}
    fight.do("mask", who="Bram", **{"as": "Monk"})
    fight.do("mask", who="Mara")
    assert masks(joined(table).scene) == {"Bram": "Monk"}
    assert "mask: Monk" in buckler.dumps(table.library.find("Company").encounter)


def test_a_download_finds_its_party_under_any_name(table):
    imported(table, PARTY)
    file = buckler.dumps(joined(table).scene.as_file)
    table.library.rename(table.library.rename(table.library.find("Company"), "Band"), "Company")
    fight = uploaded(table, file.replace("Bram", "Bran"))
    assert [member.name for member in table.library.carried(fight.scene)] == ["Mara", "Bran"]
    fight.do("harm", who="Mara", amount=1)
    assert kept(table, "Mara") == {"wounds": {"core": 1}}
    trial = uploaded(table, buckler.dumps(joined(table, trial=True).scene.as_file))
    assert table.library.carried(trial.scene) == {}


def test_a_creature_comes_hidden_by_its_number_in_the_library(table):
    (wolf,), _ = imported(table, "name,side\nWolf,foes")
    table.library.rename(wolf, "Warg")
    scene = joined(table, "Wolf", id=wolf.id, count=2, hidden=True).scene
    assert [m.name for m in scene.members if m.id in scene.hidden] == ["Warg 1", "Warg 2"]


def test_a_shield_of_1_is_a_change(table):
    imported(table, "name,side,shield\nMara,party,yes")
    joined(table).do("edit", who="Mara", sheet={"name": "Mara", "side": "party", "shield": 1})
    assert table.library.find("Company").encounter["Mara"].sheet.shield is not True


def test_undo_takes_a_first_save_out_of_the_library(table):
    fight = Playing(table, "ambush", start=False)
    fight.do("save", name="Company")
    fight.do("harm", who="Mara", amount=1)
    for do, entries in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 1)):
        fight.do(do)
        assert len(table.library.all()) == entries
    assert kept(table, "Mara") == {"wounds": {"core": 1}}


def test_undo_brings_back_what_a_save_replaced(table):
    imported(table, PARTY + "Wolf,foes,6")
    before, fight = melee(table), Playing(table, "ambush", start=False)
    fight.do("save", name="Company", who=["Mara", "Raider"], over=True)
    fight.do("save", name="Wolf", kind="creature", who=["Wolf 1"], over=True)
    after = melee(table)
    assert after["Wolf"] != 6 and "Raider" in after
    for do, expected in (("undo", before), ("redo", after)):
        fight.do(do)
        fight.do(do)
        assert melee(table) == expected


def test_undoing_a_save_spares_what_another_fight_has_done_since(table):
    first = Playing(table, "ambush", start=False)
    first.do("save", name="Company")
    joined(table).do("harm", who="Mara", amount=1)
    (entry,) = table.act(first.id, table.moment(first.id).head.revision, {"do": "undo"}).entries
    assert "stays in the library" in entry.lines[0].text
    assert kept(table, "Mara") == {"wounds": {"core": 1}}


def test_an_import_tells_how_it_read_a_monster_list(served):
    file = {"file": ("list.csv", "Marsh\nAdversary Name,melee,Size\nBog imp,1,small\nTotal,1,")}
    first, again = (served.gm.post("/api/library", files=file, data={"key": "a"}) for _ in range(2))
    (imp,) = first.json()
    assert (imp["name"], imp["kind"]) == ("Bog imp", "creature") and again.json() == [imp]
    for remark in ("taken for a title", "taken for totals", "no column of sides", "'Size'"):
        assert remark in " ".join(imp["remarks"])


def test_a_change_sent_twice_is_made_once_and_versions_are_listed_when_asked_for(served):
    gm, file = served.gm, {"file": ("Twice.csv", "name,side,state.stamina\nUna,party,0")}
    (party,) = gm.post("/api/library", files=file).json()
    path, rest = f"/api/library/{party['id']}", {"revision": 1, "do": "rest", "key": "k"}
    first = gm.post(f"{path}/changes", json=rest).json()
    for revision in range(2, 14):
        gm.post(f"{path}/changes", json={"revision": revision, "do": "revert"})
    assert gm.post(f"{path}/changes", json=rest).json() == first
    assert len(gm.get(path).json()) == 14 and "Go back to this" not in gm.get("/").text
    listed = gm.get(f"/library/{party['id']}/versions").text
    assert listed.count("<time") == 10 and "Show earlier versions" in listed
    assert "Version 14: Back to version 12" in listed and "Una: was stamina 0" in listed
    assert served.client().get(f"/library/{party['id']}/versions").status_code == 401


@pytest.mark.parametrize("file", ["layout.xlsx", "layout.ods"])
def test_a_workbook_with_a_picture_is_uploaded_and_imported(served, file):
    sent = {"file": (file, with_picture(file))}
    fight = served.gm.post("/api/uploads", files=sent).json()
    log = served.gm.get(f"/api/fights/{fight['id']}/log").text
    added = served.gm.post("/api/library", files=sent, data={"keep_both": "on"}).json()
    assert [who["name"] for who in fight["combatants"]] == ["Mara", "Orc", "Troll 1", "Troll 2"]
    assert [saved["kind"] for saved in added] == ["party", "creature", "creature"]
    assert "is hidden, and was left out" in log and "is hidden" in added[0]["remarks"][0]


def test_a_table_is_served_from_a_workbook(own_server):
    gm = own_server(str(CASES / "rosters" / "layout.ods")).gm
    hidden = [who["name"] for who in gm.get("/api/fights/1").json()["combatants"] if who["hidden"]]
    assert hidden == ["Orc", "Troll 1", "Troll 2"]
    assert "is hidden, and was left out" in gm.get("/api/fights/1/log").text
