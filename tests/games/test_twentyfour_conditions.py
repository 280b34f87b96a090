"""T11 to T14, a sentence at a time. Rank 0 rolls 2d12, and the base DC is 13."""

from fractions import Fraction

import pytest
from support import state, twentyfour

import buckler
from buckler import Declare, EndTurn, Rolls, Start
from buckler.errors import IllegalMove
from buckler.games.twentyfour.conditions import GRABBED

SWORD = {"weapons": ["sword"]}
HIT, PARTIAL, LEGENDARY, MISS = [[10, 10]], [[12, 8]], [[12, 12]], [[1, 2]]


def with_(*conditions, **more):
    return {"state": {"conditions": list(conditions), **more}}


def dc(attacker, defender=None, **orders):
    found = buckler.odds(twentyfour(attacker, defender or {}), "A", "B", **orders)
    return found.options[0].option.rating[1]


def struck(weapon, defender, faces, defense="none", **orders):
    fight = twentyfour({"weapons": [{"name": "thing", **weapon}]}, defender)
    return state(buckler.resolve(fight, "A", "B", defense, faces, **orders).defender)


def tried(maneuver, actor, target, faces):
    fight = twentyfour(SWORD | actor, target)
    done = buckler.resolve(fight, "A", "B", "none", faces, maneuver=maneuver)
    return state(done.attacker), state(done.defender)


def played(fight, *answers):
    for answer in (Start(), *answers):
        fight = buckler.apply(fight, answer)[0]
    return fight


def listed(*sheets):
    return twentyfour(*sheets, initiative="listed")


# T11


@pytest.mark.parametrize(
    ("conditions", "weapon", "pressure"),
    [
        (["prone"], "sword", 2),
        (["prone"], "bow", 0),
        (["disoriented"], "bow", 2),
        (["prone", "disoriented", "blind"], "sword", 4),
        (["stunned", "bleeding"], "sword", 0),
    ],
)
def test_only_the_highest_pressure_counts(conditions, weapon, pressure):
    assert dc({"weapons": [weapon]} | with_(*conditions)) == 13 + pressure


def test_the_prone_are_easier_in_melee_and_harder_at_range():
    assert dc({"weapons": ["bow"]}, with_("prone")) == 14
    down, up = (twentyfour(SWORD, sheet) for sheet in (with_("prone"), {}))
    assert (
        buckler.odds(down, "A", "B")["none"].hit
        == buckler.odds(up, "A", "B", leverage=1)["none"].hit
    )


@pytest.mark.parametrize("hampered", [with_("prone"), with_(grabbed_by="A")])
def test_the_hampered_cannot_dodge_hold_cover_go_full_or_use_their_footing(hampered):
    fight = twentyfour(SWORD, SWORD | {"cover": "structure", "hold_cover": True} | hampered)
    found = buckler.odds(fight, "A", "B")
    assert "dodge" in dict(found.unavailable) and found["none"].option.rating == ("dc", 13)
    assert buckler.odds(fight, "B", "A", style="full").attack.summary.startswith("focused")
    faces = [[10, 10, 1][: 3 if "prone" in str(state(fight["B"])) else 2]]
    after = struck(
        {"wounds": 2}, SWORD | hampered, faces, "parry", choices={"parry_effect": "footing"}
    )
    assert after["wounds"] == {"core": 1} and after["spent"] == ["main_arm"]


@pytest.mark.parametrize(
    ("sheet", "after"),
    [
        (with_("prone") | {"cover": "obstacle", "hold_cover": True}, {"spent": ["legs"]}),
        (with_("prone") | {"body": {"legs": 0}}, {"spent": ["legs"]}),
        (with_("prone", grabbed_by="B"), {"conditions": ["prone"], "grabbed_by": "B"}),
        (with_("prone", wounds={"legs": 3}), {"conditions": ["prone"], "wounds": {"legs": 3}}),
    ],
)
def test_standing_up(sheet, after):
    assert state(played(listed(sheet, {}))["A"]) == after


def test_what_a_turns_end_does():
    everything = with_("stunned", "disoriented", "blind", "bleeding", stamina=-2)
    fight = played(listed(everything, {}), EndTurn())
    assert state(fight["A"]) == {"stamina": -3, "conditions": ["bleeding", "blind"]}
    later = buckler.apply(buckler.apply(fight, EndTurn())[0], EndTurn())[0]
    assert state(later["A"])["stamina"] == -3, "as far as the floor"


def test_the_stunned_lose_one_turn():
    fight = twentyfour(with_("stunned"), {"tactics": {"attack": "hold"}}, max_rounds=1)
    assert state(buckler.fight(fight, 1).end["A"]) == state(buckler.fight(fight, 1).end["B"]) == {}


def test_a_new_grab_replaces_the_old_and_ends_as_the_holder_falls():
    frail = {"body": {"core": 1}}
    fight = listed(SWORD, frail | with_(grabbed_by="C"), with_(grabbed_by="B"))
    grabbed = played(fight, Declare(2, {"maneuver": "grapple"}), Rolls(HIT))
    assert grabbed["C"].related == {GRABBED: "A"}
    fallen = played(fight, Declare(1), buckler.Defend("none"), Rolls(HIT))
    assert fallen["B"].is_out and fallen["C"].related == {}


# T12


@pytest.mark.parametrize(
    ("on_crit", "faces", "after"),
    [
        ("stunned", HIT, {"stamina": 2, "wounds": {"core": 1}}),
        ("stunned", PARTIAL, {"stamina": 2, "wounds": {"main_arm": 1}, "conditions": ["stunned"]}),
        ({"extra": 1, "stamina": 0}, LEGENDARY, {"wounds": {"head": 3}}),
        ({"stamina": 3}, LEGENDARY, {"stamina": 0, "wounds": {"head": 1}}),
        ("blind", PARTIAL, {"stamina": 2, "wounds": {"main_arm": 1}}),
        ("stunned", MISS, {}),
    ],
)
def test_critical_effects(on_crit, faces, after):
    assert struck({"stamina": 1, "on_crit": on_crit}, {"immune": ["blind"]}, faces) == after


def test_a_critical_grabs_through_any_defense_and_leaves_the_cover():
    after = struck({"on_crit": "grabbed"}, {"shield": True, "cover": "obstacle"}, PARTIAL, "shield")
    assert after == {"integrity": {"shield": 2}, "spent": ["off_arm"], "grabbed_by": "A"}


# T13


@pytest.mark.parametrize(
    ("weapon", "defender", "after"),
    [
        ({"wounds": 2}, {"traits": ["evasive"]}, {"wounds": {"core": 1}, "used": ["evasive"]}),
        ({"wounds": 0}, {"traits": ["evasive"]}, {"used": ["evasive"]}),
        ({}, {"traits": ["tough"], "armor": "light"}, {"stamina": 2}),
        ({}, {"traits": ["tough", "unbowed"]}, {"used": ["tough"]}),
        ({}, {"traits": ["unbowed"]}, {"wounds": {"core": 1}, "used": ["unbowed"]}),
        ({"stamina": 2}, {"traits": ["unbowed"]},
         {"stamina": 2, "wounds": {"core": 1}, "used": ["unbowed"]}),
        ({}, {"traits": ["tough"], "state": {"used": ["tough"]}},
         {"wounds": {"core": 1}, "used": ["tough"]}),
    ],
)  # fmt: skip
def test_once_a_fight(weapon, defender, after):
    assert struck(weapon, defender, HIT) == after


def test_an_evaded_blow_still_wears_a_shield_as_a_heavy_one():
    after = struck({"wounds": 2}, {"traits": ["evasive"], "shield": True}, HIT, "shield")
    assert after["integrity"] == {"shield": 2} and "stamina" not in after


@pytest.mark.parametrize(
    ("weapons", "after"),
    [
        (["axe"], {"held": {"main_arm": "parry"}}),
        (["bow"], {"spent": ["main_arm", "off_arm"]}),
        ([], {"spent": ["main_arm"]}),
    ],
)
def test_a_guarded_swing(weapons, after):
    fight = twentyfour({"traits": ["guarded_swing"], "weapons": weapons}, {})
    assert state(buckler.resolve(fight, "A", "B", "none", MISS).attacker) == after


# T14


@pytest.mark.parametrize(
    ("actor", "target", "expected"),
    [
        ({}, {"melee": 1, "athletics": 4, "state": {"stamina": -1}}, 16),
        ({}, {"state": {"stamina": -3}}, 13),
        ({}, {"melee": 6, "state": {"unaware": True}}, 10),
        ({}, {"cover": "structure", "hold_cover": True, "concealment": "heavy"}, 13),
        (with_("disoriented", stamina=-1, wounds={"head": 1, "main_arm": 1}), with_("prone"), 17),
    ],
)
def test_the_contest_dc(actor, target, expected):
    assert dc(actor, target, maneuver="grapple") == expected


TOTAL, HELD = {"cover": "total"}, with_(grabbed_by="B")
SHOVED, ARM = {"spent": ["main_arm", "legs"]}, {"spent": ["main_arm"]}
BITE = {"name": "bite", "hands": 0}
SWUNG = {"held": {"main_arm": "parry"}}


@pytest.mark.parametrize(
    ("maneuver", "actor", "target", "faces", "after"),
    [
        ("shove", {}, TOTAL, [[6, 6]], (SHOVED, {})),
        ("shove", {}, TOTAL, [[8, 8]], (SHOVED, {"cover": "none"})),
        ("shove", {}, TOTAL, [[9, 8]], (SHOVED, {"cover": "none", "conditions": ["prone"]})),
        ("shove", {}, {"immune": ["prone"]}, [[9, 8]], (SHOVED, {})),
        ("grapple", {}, TOTAL, HIT, (ARM, {"cover": "none", "grabbed_by": "A"})),
        ("break_free", HELD, {}, HIT, ({"spent": ["legs"]}, {})),
        ("break_free", HELD, {}, MISS, ({"spent": ["legs"], "grabbed_by": "B"}, {})),
        ("reposition", {}, TOTAL | {"melee": 6}, [[7, 6]], ({}, {"cover": "structure"})),
        ("break_cover", {}, TOTAL, [[5, 5]], (SWUNG, {"integrity": {"cover": 9}})),
        ("break_cover", {}, TOTAL, LEGENDARY, (SWUNG, {"integrity": {"cover": 7}})),
        ("break_cover", {}, TOTAL | {"state": {"integrity": {"cover": 1}}}, LEGENDARY,
         (SWUNG, {"cover": "structure"})),
        ("break_cover", {}, {"cover": "obstacle"}, LEGENDARY, (SWUNG, {"cover": "none"})),
    ],
)  # fmt: skip
def test_what_a_maneuver_spends_and_does(maneuver, actor, target, faces, after):
    assert tried(maneuver, actor, target, faces) == after


@pytest.mark.parametrize(
    ("maneuver", "actor", "target", "reason"),
    [
        ("shove", with_("prone"), {}, "is prone"),
        ("shove", {"state": {"wounds": {"legs": 3}}}, {}, "no working legs"),
        ("grapple", {"creature": "wolf", "weapons": [BITE]}, {}, "no working arm"),
        ("grapple", {}, {"immune": ["grabbed"]}, "immune"),
        ("grapple", TOTAL, {}, "total cover"),
        ("break_free", {}, {}, "not grabbed"),
        ("reposition", HELD, TOTAL, "is grabbed"),
        ("reposition", {}, {"cover": "structure"}, "not in total cover"),
        ("break_cover", {}, {}, "no cover"),
    ],
)  # fmt: skip
def test_what_a_maneuver_needs(maneuver, actor, target, reason):
    with pytest.raises(IllegalMove, match=reason):
        tried(maneuver, actor, target, HIT)


def test_spent_limbs_bar_no_maneuver_and_a_shove_gives_both_chances():
    fight = twentyfour({"state": {"spent": ["main_arm", "off_arm", "legs"]}}, {})
    chances = buckler.odds(fight, "A", "B", maneuver="shove").chances
    assert chances == {"success": Fraction(78, 144), "prone": Fraction(36, 144)}


def test_a_weapon_called_cover_keeps_its_key():
    worn = {"integrity": {"cover": 1, "the cover": 5}}
    fight = twentyfour(TOTAL | {"weapons": [{"name": "cover"}], "state": worn}, {})
    assert state(fight["A"]) == worn and "total cover 5/10" in fight["A"].describe()
