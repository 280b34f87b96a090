"""Conditions at the table: the 24-System's, and the game master's own in any game."""

import pytest
from support import GATE, HABITS, by_habit

import buckler
from buckler.errors import BadInput, IllegalMove
from buckler.games.twentyfour.conditions import GRABBED
from buckler.table.fights import Fights
from buckler.table.scene import new_fight
from table.playing import Playing


def den(table, mara=(), wolf=(), start=True, **rules):
    sheets = [
        {"name": "Mara", "side": "party", "weapons": ["sword"], **dict(mara)},
        {"creature": "wolf", "side": "foes", **dict(wolf)},
        {"creature": "boar", "side": "foes"},
    ]
    file = {"system": "24-system", "tactics": HABITS, "combatants": sheets}
    return Playing(table, file, start, **rules)


def shown(fight, name):
    return [each.name for each in fight.scene[name].glance.conditions]


def texts(entries):
    return [entry.text for entry in entries]


def turns_with(fight, name, condition="slow"):
    """Play on until it ends, and count the turns that its bearer has with it."""
    turns = 0
    for _ in range(40):
        if condition not in shown(fight, name):
            return turns
        turns += fight.turn == name
        fight.do("next")
    return None


def sequel(fight):
    scene = new_fight.sequel("Next", fight.scene, new_fight.survivors(fight.scene), None)
    return Playing.at(fight.table, fight.table.create(scene))


def test_a_condition_is_shown_explained_in_the_dc_and_told_when_it_ends(table):
    fight = den(table)
    fight.do("condition", who="Mara", name="Disoriented")
    for page in fight.pages("Mara")[:3]:
        assert "its attacks take 2 pressure. <i>Ends as its next turn ends." in page
    assert "disoriented 2" in fight.pages(attacker="Mara", defender="Wolf")[0]
    assert texts(fight.do("next")) == ["Mara is no longer disoriented", "Wolf’s turn"]
    assert fight.seen.log[0].text == "Mara is no longer disoriented"


def test_what_ends_is_told_on_its_own_side_of_the_headings(table):
    fight = den(table)
    fight.do("next")
    fight.do("next")
    fight.do("condition", who="Mara", name="prone")
    fight.do("condition", who="Mara", name="blessed", until="this_turn_ends", whose="Boar")
    fight.do("condition", who="Mara", name="braced", until="next_turn_starts")
    assert texts(fight.do("next")) == [
        *("blessed ends for Mara", "Round 2", "Mara’s turn"),
        *("Mara is no longer prone", "braced ends for Mara"),
    ]


def test_bleeding_is_logged_as_it_costs(table):
    fight = den(table, {"state": {"conditions": ["blind", "bleeding"]}})
    entry = fight.do("next")[0]
    assert entry.text == "Mara ends its turn bleeding"
    assert texts(entry.lines) == ["was stamina 3/3; now stamina 2/3"]


def test_prone_frees_the_legs_which_stay_free_when_it_is_ended(table):
    fight = den(table, {"cover": "obstacle", "hold_cover": True})
    fight.do("condition", who="Mara", name="prone")
    assert fight.scene["Mara"].who.state.limbs.legs == "free"
    fight.do("end_condition", who="Mara", name="prone")
    assert fight.state("Mara") == {"held": {"legs": "free"}}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"do": "condition", "name": "grabbed"}, "by: Say who its holder is"),
        ({"do": "condition", "name": "grabbed", "by": "Mara"}, "by: Unknown holder"),
        ({"do": "condition", "name": "prone", "by": "Wolf"}, "names no other"),
        ({"do": "condition", "name": "blind", "hidden": True}, "another name"),
        ({"do": "condition", "name": "stunned"}, "immune"),
        ({"do": "condition", "name": "x", "rounds": 2, "until": "next turn ends"}, "not both"),
        ({"do": "condition", "name": "x", "rounds": 2, "whose": "Bear"}, "whose: Unknown"),
        ({"do": "end_condition", "name": "prone"}, "no condition"),
        ({"do": "set", "state": {"grabbed_by": "Bear"}}, "Unknown holder"),
        ({"do": "set", "state": {"conditions": ["dazed"]}}, "dazed"),
        ({"do": "edit", "sheet": {"name": "M", "side": "party", "tactics": {"target": "weekest"}}},
         "target: Unknown target"),
    ],
)  # fmt: skip
def test_what_cannot_be_is_refused(table, action, message):
    with pytest.raises((BadInput, IllegalMove), match=message):
        den(table, {"immune": ["stunned"]}).do(who="Mara", **action)


@pytest.mark.parametrize("action", [{"do": "remove"}, {"do": "flee"}, {"do": "harm", "amount": 3}])
def test_a_hold_ends_with_its_holder(table, action):
    fight = den(table, {"state": {"grabbed_by": "wolf"}})
    assert "Mara is no longer grabbed" in texts(fight.do(who="Wolf", **action))
    assert fight.state("Mara") == {}
    with pytest.raises((BadInput, IllegalMove), match="hold"):
        fight.do("condition", who="Mara", name="grabbed", by="Wolf")


def test_references_follow_a_new_name_and_keep_a_hidden_one_secret(table):
    fight = den(table, {"tactics": {"target": ["wolf"]}})
    fight.do("condition", who="Mara", name="grabbed", by="wolf")
    fight.do("condition", who="Mara", name="marked", until="next_turn_ends", whose="Wolf")
    fight.do("edit", who="Wolf", sheet={"creature": "wolf", "name": "Fang", "side": "foes"})
    mara = fight.scene["Mara"]
    assert (mara.who.related[GRABBED], mara.who.sheet.tactics.target) == ("Fang", ("Fang",))
    assert mara.own_conditions[0].whose == "Fang"
    assert "grabbed by Fang" in fight.pages()[1]
    fight.do("hide", who="Fang")
    assert "grabbed by someone unseen" in fight.pages()[1]
    assert "Fang" not in fight.seen.model_dump_json()


def test_cover_keeps_its_damage_until_it_changes(table):
    fight = den(table, wolf={"cover": "total", "state": {"integrity": {"cover": 8}}})
    fight.do("conceal", who="Wolf", concealment="light")
    fight.do("rules", rules={"dodge_cost": 2})
    assert fight.state("Wolf") == {"integrity": {"cover": 8}}
    assert "Cover left, of 10" in fight.pages("Wolf")[2]
    fight.do("set", who="Wolf", state={"cover": "obstacle"})
    assert fight.state("Wolf") == {"cover": "obstacle"}
    fight.do("set", who="Wolf", state={"integrity": {"cover": 1}})
    fight.do("take_cover", who="Wolf", cover="structure", hold=False)
    assert fight.state("Wolf") == {}


def test_a_used_trait_is_given_back_or_goes_with_the_sheet(table):
    fight = den(table, {"traits": ["tough", "evasive"], "state": {"used": ["tough", "evasive"]}})
    assert "Give back tough" in fight.pages("Mara")[2]
    fight.do("edit", who="Mara", sheet={"name": "Mara", "side": "party", "traits": ["tough"]})
    assert fight.state("Mara") == {"used": ["tough"]}
    fight.do("set", who="Mara", state={"used": []})
    assert fight.state("Mara") == {}


def test_the_acrobatic_sprint_with_their_legs_to_spare(table):
    fight = den(table, {"traits": ["acrobatic"], "cover": "obstacle", "hold_cover": True})
    for name in ("Mara", "Wolf"):
        fight.do("sprint", who=name)
    assert (fight.state("Mara"), fight.state("Wolf")) == ({}, {"spent": ["legs"]})


def test_only_what_has_no_end_goes_on_to_another_fight(table):
    state = {"conditions": ["prone", "blind", "stunned", "bleeding"], "grabbed_by": "Wolf"}
    state |= {"used": ["tough"], "integrity": {"cover": 2, "object": 1, "sword": 1}}
    own = ["cursed", {"name": "blessed", "rounds": 9}]
    mara = {"traits": ["tough"], "cover": "obstacle", "object": True, "own_conditions": own}
    after = sequel(den(table, mara | {"state": state}))
    assert after.state("Mara") == {"integrity": {"sword": 1}, "conditions": ["bleeding", "blind"]}
    assert shown(after, "Mara") == ["blind", "bleeding", "cursed"]


def turns_until_it_ends(fight, name="Boar"):
    for turns in range(1, 12):
        if f"slow ends for {name}" in texts(fight.do("next")):
            assert not shown(fight, name)
            return turns
    return None


@pytest.mark.parametrize(
    ("how", "turns"),
    [
        ({"rounds": 2}, 5),
        ({"rounds": 1, "whose": "Mara"}, 2),
        ({"until": "next_turn_starts"}, 1),
        ({"until": "next_turn_ends"}, 2),
        ({"until": "next_turn_ends", "whose": "Wolf"}, 4),
        ({"until": "this_turn_ends", "whose": "Wolf"}, 1),
        ({}, None),
    ],
)
def test_own_conditions_count_down(table, how, turns):
    fight = den(table)
    fight.do("next")
    fight.do("condition", who="Boar", name="slow", **how)
    assert turns_until_it_ends(fight) == turns


@pytest.mark.parametrize("gone", ["flee", "remove"])
def test_its_bearers_turn_ends_it_if_the_turn_that_it_waits_for_never_comes(table, gone):
    fight = den(table)
    fight.do("next")
    fight.do("condition", who="Boar", name="slow", until="next_turn_starts", whose="Wolf")
    fight.do(gone, who="Wolf")
    buckler.loads(buckler.dumps(fight.scene.as_file))
    assert turns_until_it_ends(fight) == 1


def test_a_delay_does_not_count_and_new_initiative_does_not_disturb(table):
    fight = den(table)
    fight.do("condition", who="Boar", name="slow", rounds=1)
    fight.do("delay")
    assert turns_until_it_ends(fight) == 3
    fight = den(
        table, wolf={"own_conditions": {"name": "slow", "rounds": 2}}, initiative="each_round"
    )
    assert turns_with(fight, "Wolf") == 2


@pytest.mark.parametrize("source", ["dragon", "ambush", str(GATE)])
def test_own_conditions_survive_undo_restarts_and_downloads_and_change_no_number(table, source):
    fight = Playing(table, by_habit(source).written())
    name, before = fight.order[-1], fight.scene.encounter
    fight.do("condition", who=name, name="<slow>", note="Half speed", rounds=3)
    fight.do("condition", who=name, name="doomed", hidden=True)
    assert fight.scene.encounter == before
    for _ in fight.order:
        fight.do("next")
    assert "&lt;slow&gt;</span> Half speed. <i>Ends in 2 rounds." in fight.pages(name)[1]
    assert "doomed" not in fight.seen.model_dump_json()
    fight.do("undo")
    again = Playing.at(Fights(table.store), fight.id)
    own = again.scene[name].own_conditions
    assert [(each.name, each.rounds) for each in own] == [("<slow>", 3), ("doomed", None)]
    file = again.scene.as_file
    roster = buckler.read_roster(buckler.write_roster(file), file.game.name)
    for read in (buckler.loads(buckler.dumps(file)), roster):
        assert new_fight.from_encounter("Again", read)[name].own_conditions == own
    assert file[name].sheet.likeness() == before[name].sheet.likeness()


def test_a_creature_is_added_by_its_name(table):
    fight = den(table)
    fight.do("add", sheet={"creature": "WOLF", "side": "foes"})
    fight.do("add", sheet={"creature": "cave-bear", "side": "foes", "count": 2})
    assert fight.order[3:] == ["Wolf 2", "Cave bear 1", "Cave bear 2"]


@pytest.mark.parametrize("name", ["pack", "door"])
def test_the_examples_play_to_the_end(table, name):
    habits = buckler.loads(f"tactics: {{defense: greedy}}\n{buckler.example(name)}")
    fight = Playing(table, habits.written())
    while not fight.scene.verdict and fight.scene.encounter.round < 50:
        fight.do("auto")
    assert fight.scene.verdict.startswith("Victory")
    simulated = buckler.simulate(habits, 300, 1)
    assert simulated.unfinished == 0 and min(simulated.wins.values()) > 0
