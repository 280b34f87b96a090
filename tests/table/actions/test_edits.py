"""What the game master changes by hand: the log says what changed, and nothing else is lost."""

import pytest

from buckler.errors import BadInput
from buckler.table.fights import Fights
from table.playing import Playing

WOLF = {"side": "foes", "weapons": [{"name": "bite", "hands": 0}]}


@pytest.fixture
def fight(table):
    return Playing(table, "ambush")


def edit(fight, who, **changes):
    """Change some fields, as the form does; then forget all that isn't in the store."""
    sheet = fight.scene[who].who.sheet.written() | changes
    (entry, *_) = fight.do("edit", who=who, sheet=sheet)
    fight.table = Fights(fight.table.store)
    return entry


def test_headlines_give_the_change_and_not_the_amount_typed(fight):
    def headline(do, amount, place=None):
        return fight.do(do, who="Raider", amount=amount, place=place)[0].text

    assert headline("harm", 4, "off_arm") == "Raider is harmed by 1 (core) and 3 (off arm)"
    assert headline("heal", 4) == "Raider is healed by 1"
    assert headline("harm", 50, "stamina") == "Raider is harmed by 6 (stamina)"


@pytest.mark.parametrize(
    "action",
    [
        {"do": "heal", "who": "Wolf 1", "amount": 2},
        {"do": "set", "who": "Mara", "state": {"stamina": 3}},
        {"do": "hide", "who": "Raider", "hidden": False},
        {"do": "flee", "who": "Raider", "fled": False},
        {"do": "conceal", "who": "Mara", "concealment": "none"},
        {"do": "move", "who": "Mara", "place": 1},
        {"do": "rules", "rules": {"initiative": "listed"}},
    ],
)
def test_a_change_of_nothing_is_not_logged_as_one(fight, action):
    seen = fight.seen
    (entry,) = fight.do(**action)
    assert entry.text.startswith("Nothing changes")
    assert fight.seen == seen


@pytest.mark.parametrize(("hp", "left"), [(6, 0), (30, 0), (40, 10), (600, 570)])
def test_damage_outlasts_mistyped_hit_points(table, hp, left):
    fight = Playing(table, "duel")
    fight.do("harm", who="Troll", amount=30)
    edit(fight, "Troll", hp=hp)
    assert fight.state("Troll") == {"hp": left}
    edit(fight, "Troll", notes="Oops")
    edit(fight, "Troll", hp=60)
    assert fight.state("Troll") == {"hp": 30}


def test_damage_outlasts_a_house_rule_and_back(table):
    fight = Playing(table, "bridge")
    fight.do("harm", who="Knight", amount=12)
    for per_tier in (1, 4):
        fight.do("rules", rules={"hp_per_tier": per_tier})
    assert fight.state("Knight") == {"hp": 8}


def test_damage_that_was_healed_meanwhile_does_not_come_back(table):
    fight = Playing(table, "duel")
    fight.do("harm", who="Troll", amount=30)
    edit(fight, "Troll", hp=6)
    fight.do("heal", who="Troll", amount=6)
    edit(fight, "Troll", hp=60)
    assert fight.state("Troll") == {}


def test_wounds_stamina_and_wear_outlast_a_sheet_without_room_for_them(fight):
    hurt = {"stamina": -2, "wounds": {"core": 4, "off_arm": 2}}
    hurt["integrity"] = {"armor": 0, "shield": 1, "sword": 0}
    fight.do("set", who="Mara", state=hurt)
    sheet = fight.scene["Mara"].who.sheet.written()
    bare = {"armor": "none", "shield": False, "weapons": []}
    edit(fight, "Mara", stamina=0, body={"core": 1, "arms": 0}, **bare)
    fight.do("edit", who="Mara", sheet=sheet)
    assert fight.state("Mara") == hurt


def test_a_renamed_weapon_is_the_same_weapon_and_another_is_new(fight):
    sword = fight.scene["Mara"].who.sheet.weapons[0]
    edit(fight, "Mara", tactics={"weapon": "sword"})
    fight.do("set", who="Mara", state={"integrity": {"sword": 0}})
    edit(fight, "Mara", weapons=["bow", {"name": "Heirloom", "was": "sword"}])
    sheet = fight.scene["Mara"].who.sheet
    assert sheet.weapons[1] == sword.model_copy(update={"name": "Heirloom"})
    assert sheet.tactics.weapon == "Heirloom"
    assert fight.state("Mara") == {"integrity": {"Heirloom": 0}}
    edit(fight, "Mara", weapons=["bow", {"name": "sword", "was": "heirloom"}])
    assert fight.state("Mara") == {"integrity": {"sword": 0}}
    edit(fight, "Mara", weapons=["bow", {"name": "axe", "was": "sword"}])
    assert (fight.state("Mara"), fight.scene["Mara"].who.sheet.tactics.weapon) == ({}, None)


def test_the_weapon_in_hand_and_changed_cover_follow_an_edited_sheet(fight):
    edit(fight, "Mara", weapons=["bow", "sword"])
    fight.do("set", who="Mara", state={"weapon": "sword", "cover": "obstacle"})
    edit(fight, "Mara", weapons=["bow", {"name": "Heirloom", "was": "sword"}])
    assert fight.state("Mara") == {"weapon": "Heirloom", "cover": "obstacle"}
    edit(fight, "Mara", weapons=["bow"], cover="structure")
    assert fight.state("Mara") == {}


def test_tactics_follow_a_renamed_weapon(table):
    fight = Playing(table, "duel")
    edit(fight, "Knight", tactics={"weapon": "sword", "defense": ["active:sword", "passive"]})
    edit(fight, "Knight", weapons=[{"name": "Dawn", "dice": "5d10", "was": "sword"}])
    tactics = fight.scene["Knight"].who.sheet.tactics
    assert (tactics.weapon, tactics.defense) == ("Dawn", ("active:Dawn", "passive"))


def test_a_sheet_hides_or_shows_only_if_it_says_so(fight):
    fight.do("add", sheet=WOLF | {"name": "Lurker", "hidden": True})
    edit(fight, "Lurker", melee=1)
    assert "Lurker" not in fight.seen.model_dump_json()
    edit(fight, "Lurker", hidden=False)
    assert "Lurker" in fight.seen.model_dump_json()


@pytest.mark.parametrize(
    ("name", "count", "names"),
    [
        ("Wolf", 1, ["Wolf 3"]),
        ("Wolf 4", 2, ["Wolf 4", "Wolf 5"]),
        ("Raider", 2, ["Raider 2", "Raider 3"]),
        ("Bear", 1, ["Bear"]),
    ],
)
def test_more_of_a_kind_are_numbered_onward(fight, name, count, names):
    fight.do("add", sheet=WOLF | {"name": name, "count": count})
    assert fight.order[4:] == names


def test_one_who_joins_already_out_is_given_the_reason(fight):
    beast = {"name": "Boar", "side": "foes", "body": {"arms": 0}, "weapons": [{"name": "bite"}]}
    assert "is out: it has no working arm" in fight.do("add", sheet=beast)[0].text


def test_an_initiative_total_set_before_the_start_is_not_rolled_again(table):
    fight = Playing(table, "ambush", start=False, initiative="rolled")
    fight.do("initiative", who="Wolf 2", total=30)
    fight.do("initiative", who="Mara", total=40)
    fight.do("start", faces={"Mara": [1, 1], "Raider": [5, 5], "Wolf 1": [4, 4]})
    assert fight.order == ["Wolf 2", "Raider", "Wolf 1", "Mara"]
    assert fight.scene.current.initiative == 30
    with pytest.raises(BadInput, match="rolls no initiative"):
        Playing(table, "ambush", start=False).do("initiative", who="Mara", total=9)
