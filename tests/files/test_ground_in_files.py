"""Places, teams, morale and uses: through rosters, the schema, `check`, `--with` and `--vary`."""

import jsonschema
import pytest
from ruamel.yaml import YAML
from support import GATE

import buckler
from buckler.core.game import FIGHT_RULINGS
from buckler.files.schema import schema
from buckler.lab.vary import changed

TYPED = """\
Name,Side,Place,Places,Allies,Bystanders,Weapons,\
tactics.move,tactics.flee,state.uses,state.attention
Oda,party,Gate,wall,,,spear,hold,,,no
Guard,watch,gate,gate,party,,pistol,,health: half,pistol: 0,
Chief,foes,road,road,,,"{name: pot, targets: all, uses: 2}",charge,,,
Raider,foes,road,,,,axe,,"{fallen: 1, leader: Chief}",,
Goat,goats,road,,,goats,,,,,
"""


def read(text, **options):
    remarks = []
    return buckler.read_roster(text, "24-system", say=remarks.append, **options), remarks


def test_a_typed_roster_has_them_all_and_is_exported_whole():
    fight = read(TYPED)[0]
    assert fight.places == ("wall", "gate", "road") and fight["Oda"].at == "gate"
    assert fight.teams == (("party", "watch"), ("foes",)) and fight.bystanders == ("goats",)
    sheets = {sheet["name"]: sheet for sheet in fight.sheets()}
    assert sheets["Oda"]["state"] == {"attention": False}
    assert sheets["Guard"]["state"] == {"uses": {"pistol": 0}}
    assert sheets["Raider"]["tactics"] == {"flee": {"fallen": 1, "leader": "Chief"}}
    assert sheets["Chief"]["weapons"] == [{"name": "pot", "targets": "all", "uses": 2}]
    stepped = fight.with_turn({"who": "Chief", "round": 2, "stepped": True})
    for each in (fight, stepped):
        assert read(buckler.write_roster(each))[0].written() == each.written()


def test_names_with_commas_and_several_alliances_are_exported_whole():
    sheets = [{"name": name, "side": f"{name}, sr", "at": "in, out"} for name in "ABCD"]
    teams = [["A, sr", "B, sr"], ["C, sr", "D, sr"]]
    file = {"system": "24-system", "places": ["in, out", "far"], "allies": teams}
    fight = buckler.build(file | {"combatants": sheets})
    assert read(buckler.write_roster(fight))[0].written() == fight.written()


@pytest.mark.parametrize(
    ("was", "now", "error"),
    [
        ("Chief,foes,road", "Chief,foes,raod", "line 4, at: Unknown place: 'raod'. Did you mean"),
        ("Chief,foes,road", "Chief,foes,", "line 4, at: Say where it is."),
        ("gate,party,,", "gate,praty,,", "line 3, allies.*Unknown side: 'praty'"),
        (",,goats,,", ",,watch,,", "line 3, allies.*'watch' is a bystander"),
        ("leader: Chief", "leader: Cheif", "line 5, tactics.flee.leader: Unknown leader"),
        ("pistol: 0", "pistol: 2", "line 3, state.uses.pistol: 2 is more than its full 1"),
        ("wall,,,spear", '"wall, Wall",,,spear', "line 2, places.*Two places"),
    ],
)
def test_a_fault_is_told_by_its_row(was, now, error):
    with pytest.raises(buckler.BadInput, match=error):
        read(TYPED.replace(was, now), name="cast.csv")


@pytest.mark.parametrize("part", [False, True])
def test_columns_of_a_users_own_stay_in_the_notes(part):
    own = {"AT": "12", "Allies": "the thieves' guild", "Bystander": "no", "Place": "the inn"}
    own |= {"Move": "30 ft", "Flee": "at half", "Uses": "3", "Reach": "10", "Attention": "poor"}
    text = f"name,side,{','.join(own)}\nAnn,party,{','.join(own.values())}\n"
    fight = read(text, part=part)[0]
    assert fight["Ann"].sheet.notes == "\n".join(f"{title}: {cell}" for title, cell in own.items())
    assert (fight.places, fight.allies, fight["Ann"].at) == ((), (), None)
    fight, remarks = read("name,side,Places\nAnn,party,the docks\n", part=part)
    assert not fight.places and "in a column 'at'" in remarks[0]


def test_a_crossbow_of_ones_own_stays_so_and_is_remarked_on():
    fight, remarks = read("name,side,weapons.1.name,weapons.1.wounds\nAnn,party,crossbow,2\n")
    (weapon,) = fight["Ann"].sheet.weapons
    assert (weapon.range, weapon.hands) == ("melee", 1) and "Give it a range" in remarks[0]
    for weapons in ("crossbow", '"{name: crossbow, range: ranged}"'):
        fight, remarks = read(f"name,side,weapons\nAnn,party,{weapons}\n")
        assert fight["Ann"].sheet.weapons[0].range == "ranged" and not remarks


def test_those_who_join_keep_their_place_or_are_told_of(run, tmp_path):
    (tmp_path / "more.csv").write_text("name,side,at\nAnn,party,Bridge\nBo,party,inn\n")
    ran = run("check", "gate", "--with", tmp_path / "more.csv", "--json")
    assert [who["at"] for who in ran.json["combatants"][-2:]] == ["bridge", "wall"]
    assert "at the first place, wall" in ran.err and ran.err.rstrip().endswith(": Bo.")
    assert ran.json["allies"] == [["party", "watch"]] and len(ran.json["places"]) == 4
    told = " ".join(run("check", "gate").out.split())
    assert "Allies: party and watch" in told and "flee (fallen half, leader Chief)" in told
    assert "move" not in run("check", "duel").out


@pytest.mark.parametrize("example", ["gate", "lair"])
def test_the_schema_takes_them(example):
    jsonschema.validate(YAML(typ="safe").load(buckler.example(example)), schema())


def test_each_can_be_varied():
    gate = buckler.load("gate")
    assert changed(gate, "foes.at", "Bridge")["Raider 3"].at == "bridge"
    assert changed(gate, "party.tactics.flee.fallen", "1")["Ives"].sheet.tactics.flee.fallen == 1
    assert changed(gate, "Raider.tactics.flee", "never")["Raider 1"].sheet.tactics.flee is None
    assert changed(gate, "Chief.weapons.firepot.targets", "all")["Chief"].sheet.weapons[0].uses == 1
    assert not changed(gate, "Oda.weapons.spear.reach", "no")["Oda"].sheet.weapons[0].reach
    assert (
        "firepot uses left 0 of 1"
        in changed(gate, "Chief.state.uses.firepot", "0")["Chief"].describe()
    )
    shooter = changed(gate, "Ives.weapons", "crossbow")
    (crossbow,) = changed(shooter, "Ives.weapons.crossbow.wounds", "1")["Ives"].sheet.weapons
    assert (crossbow.range, crossbow.wounds) == ("ranged", 1)
    for path, value in (("Oda.at", "moat"), ("Raider.tactics.flee.leader", "King")):
        with pytest.raises(buckler.BadInput, match=f"With {path}={value}.*Unknown"):
            buckler.sweep(gate, {path: value}, stand="Oda")


def test_the_rulings_for_every_game_are_marked_as_ours_for_a_plugin_too(run):
    for system in ("echelon", buckler.load(GATE).game.name):
        rulings = run("rules", system, "--json").json["rulings"]
        assert [(each["rule"], each["meaning"]) for each in rulings] == list(FIGHT_RULINGS)
    assert "T15" in run("rules", "24-system").out
