"""T3, T9 and T10, worked by hand. The attacker rolls 2d12 against DC 13."""

import gc
import weakref

import pytest
from support import state, twentyfour

import buckler
from buckler.games.twentyfour.body import word

HIT, PARTIAL, LEGENDARY = [7, 7], [12, 5], [12, 12]
SWORD = {"weapons": ["sword"]}
BEAST = {"weapons": [{"name": "bite", "hands": 0}]}


def exchange(weapon, defender, defense="none", faces=HIT, rules=None, **more):
    weapon = {"name": "claw", "wounds": weapon} if isinstance(weapon, int) else weapon
    fight = twentyfour({"weapons": [weapon]}, defender, **(rules or {}))
    return buckler.resolve(fight, "A", "B", defense, [faces], **more)


def struck(*args, **more):
    """The defender's state, leaving out the limbs that its defense spent."""
    found = state(exchange(*args, **more).defender)
    found.pop("spent", None)
    return found


@pytest.mark.parametrize(
    ("place", "mark", "words"),
    [
        ("main_arm", 2, ["", "Injured", "Disabled", "Missing"]),
        ("legs", 3, ["", "Injured", "Injured", "Disabled", "Disabled", "Missing", "Missing"]),
        ("head", 3, ["", "Injured", "Sensory Damage", "Unconscious"]),
        ("head", 2, ["", "Injured", "Unconscious"]),
        ("core", 5, ["", "Wounded", "Wounded", "Failing", "Failing", "Dying", "Dead"]),
        ("core", 2, ["", "Wounded", "Dying", "Dead"]),
    ],
)
def test_t3_the_words_for_wounds(place, mark, words):
    assert [word(place, wounds, mark) for wounds in range(len(words))] == words


@pytest.mark.parametrize(
    ("called", "wounds"),
    [
        ("head", {"head": 3, "core": 5}),
        ("off_arm", {"off_arm": 3, "core": 5}),
        ("legs", {"legs": 6, "core": 2}),
        ("core", {"core": 6}),
    ],
)
def test_t3_what_a_track_cannot_hold_goes_to_the_core_or_is_lost(called, wounds):
    assert struck(8, {}, faces=[9, 9], called=called) == {"wounds": wounds}


def test_t3_a_missing_track_passes_wounds_on_and_missing_legs_always_work():
    ooze = BEAST | {"body": {"head": 0, "arms": 0, "legs": 0}}
    assert struck(1, ooze, faces=LEGENDARY) == {"wounds": {"core": 3}}
    assert struck(1, ooze, faces=PARTIAL) == {"wounds": {"core": 2}}
    assert struck(1, ooze, "dodge", called="legs") == {"stamina": 2, "wounds": {"core": 1}}


def test_t9_a_weapon_can_drain_stamina_and_the_drain_comes_first():
    rat = {"name": "bite", "wounds": 0, "stamina": 1}
    assert struck(rat, {"armor": "light"}) == {"stamina": 2}
    draining = {"name": "lash", "stamina": 2}
    tired = {"armor": "heavy", "state": {"stamina": -2}}
    assert struck(draining, tired) == {"stamina": -3, "integrity": {"armor": 4}}


@pytest.mark.parametrize(
    ("faces", "crit_wounds", "wounds"),
    [
        (HIT, 1, {"core": 1}),
        (PARTIAL, 1, {"main_arm": 2}),
        (LEGENDARY, 1, {"head": 3}),
        (LEGENDARY, 0, {"head": 1}),
    ],
)
def test_t9_crits_add_wounds_and_choose_the_place(faces, crit_wounds, wounds):
    assert struck("sword", {}, faces=faces, rules={"crit_wounds": crit_wounds}) == {
        "wounds": wounds
    }


@pytest.mark.parametrize(
    ("effect", "faces", "expected"),
    [
        ("reduce", HIT, {"stamina": 2}),
        ("weapon", HIT, {"integrity": {"sword": 1}}),
        ("armor", HIT, {"integrity": {"armor": 0}}),
        ("footing", HIT, {}),
        # The extra wound is never deflected, and the sword wears.
        ("footing", PARTIAL, {"stamina": 2, "integrity": {"armor": 1, "sword": 2}}),
        (
            "weapon",
            LEGENDARY,
            {"stamina": 2, "wounds": {"head": 1}, "integrity": {"armor": 0, "sword": 0}},
        ),
        # The armor broke in the parry, so it converts nothing after it.
        ("armor", PARTIAL, {"wounds": {"main_arm": 1}, "integrity": {"armor": 0, "sword": 2}}),
    ],
)
def test_t9_the_four_parries(effect, faces, expected):
    defender = SWORD | {"armor": "light"}
    assert struck("spear", defender, "parry", faces, {"parry_effect": effect}) == expected
    assert struck("spear", defender, "parry", faces, choices={"parry_effect": effect}) == expected


def test_t9_an_item_deflects_only_while_it_lasts():
    worn = SWORD | {"state": {"integrity": {"sword": 1}}}
    found = struck(3, worn, "parry", rules={"parry_effect": "weapon"})
    assert found == {"wounds": {"core": 2}, "integrity": {"sword": 0}}


def test_t9_footing_spends_the_legs_and_needs_them():
    footing = {"parry_effect": "footing"}
    assert "legs" in state(exchange(2, SWORD, "parry", rules=footing).defender)["spent"]
    unsteady = SWORD | {"state": {"spent": ["legs"]}}
    assert struck(2, unsteady, "parry", rules=footing) == {"wounds": {"core": 1}}


@pytest.mark.parametrize(
    ("weapon", "defense", "faces", "expected"),
    [
        ("sword", "shield", HIT, {}),
        ("sword", "shield", PARTIAL, {"stamina": 2, "integrity": {"shield": 2}}),
        ("axe", "shield", PARTIAL, {"stamina": 2, "integrity": {"shield": 1}}),
        ("maul", "shield", HIT, {"stamina": 2, "integrity": {"shield": 2}}),
        ("sword", "object", HIT, {"stamina": 2}),
        ("greataxe", "object", PARTIAL, {"stamina": 0, "integrity": {"object": 0}}),
        # No wound is left, so there is no bleeding and the armor doesn't wear.
        ("dagger", "shield", LEGENDARY, {"stamina": 1, "integrity": {"shield": 1}}),
    ],
)
def test_t9_blocks(weapon, defense, faces, expected):
    assert (
        struck(weapon, {"shield": True, "object": True, "armor": "light"}, defense, faces)
        == expected
    )


def test_t4_past_the_floor_wounds_go_on_by_that_house_rule():
    spent = {"shield": True, "armor": "heavy", "state": {"stamina": -2}}
    expected = {"stamina": -3, "wounds": {"core": 2}, "integrity": {"shield": 2}}
    assert struck(4, spent, "shield", rules={"past_floor": "wounds"}) == expected


def test_t4_past_the_floor_each_item_takes_wounds_while_it_lasts():
    spent = {"shield": 2, "armor": "light", "state": {"stamina": -2}}
    # Of 7 wounds, 1 is free, 1 tires, 2 break the shield, and light armor takes the 1 it converts.
    expected = {"stamina": -3, "wounds": {"core": 2}, "integrity": {"shield": 0, "armor": 1}}
    assert struck(7, spent, "shield") == expected


@pytest.mark.parametrize(
    ("weapon", "faces", "expected"),
    [
        ("spear", HIT, {"stamina": 1}),
        ("spear", PARTIAL, {"stamina": 1, "wounds": {"main_arm": 1}, "integrity": {"armor": 2}}),
        ("mace", PARTIAL, {"stamina": 2, "wounds": {"main_arm": 1}, "integrity": {"armor": 2}}),
        ("mace", LEGENDARY, {"wounds": {"head": 3}, "integrity": {"armor": 1}}),
        ("axe", LEGENDARY, {"stamina": 1, "wounds": {"head": 1}, "integrity": {"armor": 0}}),
        ("rapier", PARTIAL, {"stamina": 0, "integrity": {"armor": 2}}),
    ],
)
def test_t9_armor(weapon, faces, expected):
    assert struck(weapon, {"armor": "medium"}, faces=faces) == expected


def test_t9_precision_bleeds_without_armor_too():
    assert struck("dagger", {}, faces=PARTIAL) == {"stamina": 2, "wounds": {"main_arm": 2}}


def test_t9_the_unattended_limb_is_the_first_that_worked_before_the_hit():
    def landed(wounds, defense="none"):
        return struck(2, BEAST | {"state": {"wounds": wounds}}, defense, PARTIAL)["wounds"]

    assert landed({"main_arm": 2}) == {"main_arm": 2, "legs": 3}
    assert landed({"main_arm": 2, "legs": 3}) == {"main_arm": 2, "legs": 3, "off_arm": 3}
    assert landed({"main_arm": 2, "legs": 3, "off_arm": 2})["core"] == 3
    assert landed({}, "main_arm") == {"main_arm": 3}


def test_t9_the_choices_after_the_roll():
    asked = exchange("spear", SWORD, "parry", PARTIAL, choices={"limb": "legs"})
    assert [(c.name, c.answer, c.given) for c in asked.choices] == [
        ("parry_effect", "reduce", False),
        ("limb", "legs", True),
    ]
    assert state(asked.defender)["wounds"] == {"legs": 2}
    assert not exchange("sword", {"armor": "heavy"}, faces=PARTIAL).choices
    assert not exchange("sword", {}, "off_arm", PARTIAL).choices
    assert not exchange("sword", {}, faces=PARTIAL, called="legs").choices


def test_disabled_legs_lose_their_cover():
    covered = {"cover": "structure", "hold_cover": True}
    assert "held for cover" in exchange(2, covered, called="legs").defender.describe()
    assert "held for cover" not in exchange(3, covered, called="legs").defender.describe()


@pytest.mark.parametrize(
    ("sheet", "out"),
    [
        ({"state": {"wounds": {"core": 4, "head": 2, "legs": 6}}}, False),
        ({"state": {"wounds": {"core": 5}}}, True),
        ({"state": {"wounds": {"head": 3}}}, True),
        ({"state": {"wounds": {"main_arm": 2, "off_arm": 2}}}, True),
        (BEAST | {"state": {"wounds": {"main_arm": 2, "off_arm": 2}}}, False),
        (BEAST | {"body": {"arms": 0}, "state": {"integrity": {"bite": 0}}}, True),
    ],
)
def test_t10_out_of_the_fight(sheet, out):
    assert twentyfour(sheet)["A"].is_out == out


@pytest.mark.parametrize(
    ("faces", "message"),
    [([13, 1], "A d12 can't show '13'"), ([0, 1], "can't show '0'"), ([5], "give 2 faces, not 1")],
)
def test_impossible_faces_are_refused(faces, message):
    with pytest.raises(buckler.BadInput, match=message):
        exchange("sword", {}, faces=faces)


def test_a_d10s_zero_is_ten():
    rolled = buckler.resolve(twentyfour({"melee": 2}, {}), "A", "B", "none", [[0, 3]]).rolls[0]
    assert (rolled.faces, rolled.reads) == ((10, 3), "10 + 3 + 4 = 17")


def test_what_alike_bodies_share_goes_with_the_last_of_them(no_fighters_kept):
    odd = {"body": {"head": 7, "core": 11}}
    encounter = twentyfour(odd, odd | {"melee": 2}, {})
    first, second, usual = (who.fighter._land for who in encounter.combatants)
    assert first is second is not usual
    remembered = weakref.ref(first)
    del encounter, first, second
    gc.collect()
    assert remembered() is None
