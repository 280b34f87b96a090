"""Creatures by reference, and the fields for conditions and traits in files, rosters and sweeps."""

import json
from typing import get_args

import jsonschema
import pytest
from support import cases, twentyfour

import buckler
from buckler.cli import main
from buckler.errors import BadInput
from buckler.files.schema import schema
from buckler.games import BUILT_IN, find_game
from buckler.games.twentyfour.conditions import GRABBED
from buckler.games.twentyfour.sheet import Condition, Trait


def everything(system):
    sheets = [{"creature": name, "side": "foes"} for name in find_game(system).sheet.bestiary]
    return {"system": system, "combatants": sheets}


def one(system, **sheet):
    return buckler.build({"system": system, "combatants": [{"side": "a"} | sheet]}).combatants[0]


def test_between_them_the_creatures_use_everything():
    sheets = [who.sheet for who in buckler.build(everything("24-system")).combatants]
    crits = [weapon.on_crit for sheet in sheets for weapon in sheet.weapons if weapon.on_crit]
    assert {trait for sheet in sheets for trait in sheet.traits} == set(get_args(Trait))
    assert {crit.condition for crit in crits} == {None, *get_args(Condition)}
    assert {name for sheet in sheets for name in sheet.immune} == set(get_args(Condition))
    assert any(crit.extra for crit in crits) and any(crit.stamina for crit in crits)
    sheets = [who.sheet for who in buckler.build(everything("echelon")).combatants]
    for field in ("natural_armor", "aura", "armor"):
        assert any(getattr(sheet, field) for sheet in sheets)


@pytest.mark.parametrize("system", BUILT_IN)
def test_creatures_fit_the_schema_and_are_saved_whole(system, capsys):
    fight = buckler.build(everything(system))
    assert len(fight.combatants) >= 15 and not any(who.is_out for who in fight.combatants)
    checker = jsonschema.Draft202012Validator(schema())
    for file in (everything(system), fight.written()):
        checker.validate(file)
    for wrong in ({"creature": "unicorn", "side": "a"}, {"side": "a"}):
        assert not checker.is_valid({"system": system, "combatants": [wrong]})
    assert "creature" not in buckler.dumps(fight)
    assert buckler.read_roster(buckler.write_roster(fight), system).written() == fight.written()
    with pytest.raises(SystemExit):
        main(["bestiary", system, "--json"])
    assert json.loads(capsys.readouterr().out) == fight.written()


def test_given_fields_override_a_creatures_and_a_group_keeps_its_other_parts():
    wolf = one("24-system", creature="wolf", name="Fang", melee=0, body={"Core": 6}, weapons="axe")
    again = one("24-system", **wolf.written())
    for sheet in (wolf.sheet, again.sheet):
        assert (sheet.name, sheet.melee, sheet.athletics) == ("Fang", 0, 2)
        assert (sheet.body.core, sheet.body.arms) == (6, 0)
        assert [weapon.name for weapon in sheet.weapons] == ["axe"]
    assert one("echelon", creature="ember wisp", aura="none").sheet.aura is None
    assert one("echelon", creature="ember wisp", aura={"damage": 3}).sheet.aura.dice == "2d8"


def test_a_roster_names_creatures():
    fight = buckler.read_roster("creature,side,count,hp\nwolf,pack,2,\nBoar,pack,,5\n")
    assert [(who.name, who.state.hp) for who in fight.combatants] == [
        ("Wolf 1", 6), ("Wolf 2", 6), ("Boar", 5),
    ]  # fmt: skip


def test_a_roster_as_people_type_it():
    fight = buckler.read_roster(
        "Name,Side,Traits,Immune,Weapons,state.conditions,state.grabbed by,own conditions\n"
        'Mara,party,"Tough, guarded swing",-,"{name: net, on_crit: Grabbed}",Prone,ogre,cursed\n'
        "Ogre,foes,none,prone,maul,,,\n"
    )
    mara = fight["Mara"]
    assert mara.sheet.traits == ("tough", "guarded_swing") and mara.related == {GRABBED: "Ogre"}
    assert mara.sheet.weapons[0].on_crit.condition == "grabbed"
    assert mara.sheet.own_conditions[0].name == "cursed"


def test_every_new_field_survives_a_file_and_a_roster():
    for case in cases("conditions")[::4]:
        fight = buckler.build(case["encounter"])
        roster = buckler.read_roster(buckler.write_roster(fight), "24-system")
        for again in (buckler.loads(buckler.dumps(fight)), roster):
            assert again.written() == fight.written()
            assert [c.state for c in again.combatants] == [c.state for c in fight.combatants]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("creature: wolff", "creature: Unknown creature: 'wolff'. Did you mean 'Wolf'"),
        ("traits: [touhg]", "traits.*Did you mean 'tough'"),
        ("immune: [poison]", "immune.*'poison'"),
        ("weapons: [{name: x, on_crit: dazed}]", "on_crit.*'dazed'"),
        ("state: {conditions: [dazed]}", "conditions.*'dazed'"),
        ("state: {conditions: [grabbed]}", "grabbed_by"),
        ("state: {grabbed_by: Bear}", "grabbed_by: Unknown holder: 'Bear'"),
        ("state: {used: [tough]}", "used: tough is no"),
        ("own_conditions: [{name: x, rounds: 1, whose: Bear}]", "whose: Unknown combatant"),
    ],
)
def test_an_error_gives_its_line_and_field(field, message):
    text = (
        f"system: 24-system\ncombatants:\n- {{name: A, side: a}}\n- name: B\n  side: b\n  {field}"
    )
    with pytest.raises(BadInput, match=f"line 6.*{message}"):
        buckler.loads(text)


def test_sweeps_vary_the_new_fields():
    fight = twentyfour({"weapons": ["sword"]}, {"cover": "obstacle"})

    def column(vary, key, **orders):
        rows = buckler.sweep(fight, vary, odds=("A", "B"), **orders)
        return [row[key] if orders else row["options"][0][key] for row in rows]

    assert column("A.state.conditions=none,blind,[prone, disoriented]", "dc") == [13, 17, 15]
    assert len(set(column("B.traits=none,tough", "wounds"))) == 2
    assert len(set(column("A.weapons.sword.on_crit.extra=0..2", "wounds"))) == 3
    assert len(set(column("A.weapons.sword.on_crit=prone,{extra: 2}", "wounds"))) == 2
    assert column("B.athletics=0,3", "dc", maneuver="shove") == [13, 16]
    assert column("A.state.grabbed_by=b", "dc", maneuver="break_free") == [13]
    for vary, message in (
        ("A.state.grabbed_by=C", "Unknown holder"),
        ("A.creature=wolf", "varied"),
    ):
        with pytest.raises(BadInput, match=message):
            column(vary, "dc")
