"""The players read of a combatant only through its face: a name, a side and its weapons' names."""

import pytest

from buckler.errors import BadInput, IllegalMove
from table.playing import Playing
from table.seated import ECHELON, HABITS, TWENTYFOUR, Seated

ANA = {"name": "Ana", "side": "party"}
GHOULS = {"name": "Ghoul", "side": "ghoul pack", "count": 2, "weapons": [{"name": "ghoul claws"}]}
WOLF = {"name": "Wolf", "side": "foes"}


def playing(table, *sheets, **more):
    return Playing(table, {"system": "24-system", "tactics": HABITS, "combatants": sheets}, **more)


def mask(fight, who, name="Shape", **more):
    return fight.do("mask", who=who, **{"as": name}, **more)


def names(view):
    return [who.name for who in view.combatants]


@pytest.fixture
def crypt(table):
    return playing(table, ANA, GHOULS)


@pytest.fixture
def fight(table):
    return Playing(table, TWENTYFOUR)


@pytest.mark.parametrize("sides", [["party"], ["party", "ghoul pack"]])
def test_a_mask_leaves_no_name_side_or_weapon_even_where_numbers_are_shown(table, sides):
    crypt = playing(table, ANA, GHOULS, initiative="rolled")
    ana = Seated(crypt, "Ana")
    crypt.do("party", sides=sides)
    crypt.do("attack", attacker="Ghoul 1", defender="Ana", defense="none", faces=[[1, 1]])
    crypt.do("attack", attacker="Ana", defender="Ghoul 2", defense="none", faces=[[8, 8]])
    crypt.do("wield", who="Ghoul 1", weapon="unarmed")
    crypt.do("wield", who="Ghoul 1", weapon="ghoul claws")
    crypt.do("condition", who="Ana", name="Ghoul fever")
    crypt.do("note", text="The GHOULS howl", public=True)
    crypt.do("note", text="Rain falls", public=True)
    mask(crypt, "Ghoul 1")
    (entry,) = mask(crypt, "Ghoul 2")
    assert "Ghoul fever would give a secret away" in entry.lines[0].text
    crypt.do("declare", attacker="Ghoul 2", defender="Ana")
    assert ana.view.choice.prompt == "Shape 2 attacks Ana"
    assert "ghoul" not in (crypt.seen.model_dump_json() + ana.view.model_dump_json()).lower()
    assert {"Rain falls", "Shape attacks Ana: miss."} <= {news.text for news in crypt.seen.log}


def test_a_mask_may_give_a_side_and_weapons_and_a_masked_winner_keeps_its_side_secret(crypt):
    mask(crypt, "Ghoul 1", side="pilgrims", weapons={"Ghoul Claws": "a staff"})
    crypt.do("remove", who="Ghoul 2")
    crypt.do("attack", attacker="Ghoul 1", defender="Ana", defense="none", faces=[[1, 1]])
    assert crypt.seen.log[0].text == "Shape attacks Ana with a staff: miss."
    crypt.do("harm", who="Ana", amount=9)
    assert crypt.seen.verdict == "Victory for pilgrims"
    with pytest.raises(BadInput, match="Unknown weapon"):
        mask(crypt, "Ghoul 1", weapons={"tail": "a whip"})


def test_a_seats_odds_name_no_weapon_of_the_masked(table):
    fight = Playing(table, ECHELON)
    mara = Seated(fight, "Mara")
    mara.allow(advice=True)
    mask(fight, "Ogre")
    assert list(mara.seats.odds(mara.token, "Shape", {})) == ["passive", "active:weapon 1"]


@pytest.mark.parametrize(
    "text", ["the Ghoul howls", "GHOULS!", "ghoul-claws rake", "Orlok’s coffin", "the cult sings"]
)
def test_a_public_note_with_a_secret_name_waits_for_the_game_masters_word(crypt, text):
    for ghoul in ("Ghoul 1", "Ghoul 2"):
        mask(crypt, ghoul)
    crypt.do("add", sheet={"name": "Count Orlok", "side": "cult"}, hidden=True)
    before = crypt.seen
    with pytest.raises(BadInput, match="gives away") as refused:
        crypt.do("note", text=text, public=True)
    assert refused.value.problems[0].path == ("anyway",)
    with pytest.raises(BadInput, match="gives away"):
        crypt.do("condition", who="Ana", name="Shaken", note=text)
    crypt.do("note", text=text)
    assert crypt.seen == before
    crypt.do("note", text=text, public=True, anyway=True)
    assert crypt.seen.log[0].text == text


@pytest.mark.parametrize(
    ("name", "side", "telling", "harmless"),
    [
        ("Wolf", "foes", "Wolves howl", "A foe howls"),
        ("Harpy", "foes", "Harpies circle", "A harp plays"),
        ("Lizardman", "foes", "Tracks of lizardmen", "Tracks of men"),
        ("Orc Chief", "foes", "The orc grins", "An orchard"),
        ("The dire wolf", "foes", "A wolf howls", "The road is dire"),
        ("Zoë", "foes", "Zoe waves", "A zone"),
        ("Ares", "vampires", "A vampire!", "You are cold"),
    ],
)
def test_a_secret_name_is_known_however_it_is_written(table, name, side, telling, harmless):
    fight = playing(table, ANA, {"name": name, "side": side})
    for text in (telling, harmless):
        fight.do("note", text=text, public=True)
    fight.do("mask", who=name, **{"as": "Shape"})
    assert [news.text for news in fight.seen.log if news.kind == "note"] == [harmless]
    with pytest.raises(BadInput, match="gives away"):
        fight.do("note", text=telling, public=True)
    fight.do("note", text=harmless, public=True)


def test_a_sheet_brings_no_condition_that_undoes_its_mask(table, crypt):
    orlok = WOLF | {"name": "Orlok", "mask": "Monk", "own_conditions": ["Orlok’s thirst", "Tall"]}
    crypt.do("add", sheet=orlok)
    assert [each.name for each in crypt.seen.combatants[-1].glance.conditions] == ["Tall"]
    assert "holds a secret name" in str(playing(table, ANA, orlok, start=False).log)
    with pytest.raises(BadInput, match="needs a name"):
        crypt.do("mask", who="Orlok", side="pilgrims")


def test_a_sheet_brings_no_condition_that_names_somebody_hidden(table):
    fight = playing(table, ANA, WOLF | {"hidden": True})
    fight.do("condition", who="Ana", name="Wolf bane", anyway=True)
    fight.do("edit", who="Ana", sheet=ANA | {"own_conditions": ["Wolf bane"]})
    fight.do("add", sheet=ANA | {"name": "Bo", "own_conditions": ["Wolf fear"]})
    fight.do("add", sheet=ANA | {"name": "Cy"})
    fight.do("edit", who="Cy", sheet=ANA | {"name": "Cy", "own_conditions": ["Wolf bite", "Tall"]})
    shown = [[each.name for each in who.glance.conditions] for who in fight.seen.combatants]
    assert shown == [["Wolf bane"], [], ["Tall"]]


def test_a_name_that_the_players_can_see_anyway_is_no_secret(crypt):
    crypt.do("hide", who="Ghoul 2")
    crypt.do("note", text="The Ghoul bares its ghoul claws at the culture of Ana", public=True)
    assert crypt.seen.log[0].kind == "note"


def test_numbers_count_only_those_whom_the_players_have_seen(table):
    fight = playing(table, ANA, WOLF | {"count": 4, "hidden": True})
    fight.do("add", sheet=WOLF)
    assert fight.seen.log[0].text == "Wolf joins the fight"
    fight.do("hide", who="Wolf 3", hidden=False)
    fight.do("hide", who="Wolf 5")
    fight.do("add", sheet=WOLF | {"name": "Wolf 6", "copy_of": "Wolf"})
    fight.do("hide", who="Wolf 5", hidden=False)
    assert names(fight.seen) == ["Ana", "Wolf 2", "Wolf", "Wolf 3"]
    assert "as Wolf 2" in fight.pages()[0]
    Seated(fight, "Ana").do("attack", defender="Wolf 2", faces=[[1, 1]])
    assert fight.log[-1].text.startswith("Ana attacks Wolf 3")


def test_a_number_that_was_typed_is_part_of_the_name(table):
    fight = playing(table, ANA, WOLF | {"name": "Guard Level 3"}, WOLF | {"name": "Guard Level 5"})
    fight.do("add", sheet=WOLF | {"name": "Guard Level"})
    fight.do("add", sheet=WOLF | {"name": "Guard Level 7", "count": 2})
    guards = [f"Guard Level{ending}" for ending in (" 3", " 5", "", " 7 1", " 7 2")]
    assert names(fight.seen) == fight.order == ["Ana", *guards]


def test_a_hidden_ones_mask_takes_no_number(crypt):
    crypt.do("hide", who="Ghoul 1")
    for ghoul in ("Ghoul 1", "Ghoul 2"):
        mask(crypt, ghoul)
    assert names(crypt.seen) == ["Ana", "Shape"]


@pytest.mark.parametrize("place", [2, 3])
def test_on_a_hidden_turn_every_page_names_the_same_one(fight, place):
    mara, ives = Seated(fight, "Mara"), Seated(fight, "Ives")
    fight.do("hide", who="Raider")
    fight.do("move", who="Raider", place=place)
    for seat in (mara, ives)[: place - 1]:
        seat.do("next")
    views = mara.view, ives.view, fight.seen
    current = {who.name for view in views for who in view.combatants if who.current}
    assert current == {"Ives" if place == 2 else "Wolf 1"}
    assert ives.view.choice is None


def test_a_refusal_tells_no_immunity(fight):
    fight.do("add", sheet={"name": "Ooze", "side": "foes", "immune": ["grabbed"]})
    mara = Seated(fight, "Mara")
    mara.allow(advice=True)
    for attempt in (
        lambda: mara.do("maneuver", maneuver="grapple", target="Ooze"),
        lambda: mara.seats.odds(mara.token, "Ooze", {"maneuver": "grapple"}),
    ):
        with pytest.raises(IllegalMove, match=r"^That can't be done here\. Ask the game master\.$"):
            attempt()


def test_a_seat_learns_how_its_own_roll_against_the_hidden_went(fight):
    mara, ives = Seated(fight, "Mara"), Seated(fight, "Ives")
    fight.do("hide", who="Raider")
    fight.do("condition", who="Mara", name="grabbed", by="Raider")
    mara.do("maneuver", maneuver="break_free", target="someone unseen", faces=[[1, 2]])
    fight.do("hide", who="Raider", hidden=False)
    news = mara.view.log[1]
    assert news.text == "Mara tries to break free from someone unseen: failure."
    assert (1, 2) in [line.faces for line in news.lines]
    assert "break free" not in str([ives.view.log, fight.seen.log])


def test_a_seat_learns_the_end_of_a_hidden_attack_only_if_it_was_asked(fight):
    mara = Seated(fight, "Mara")
    fight.do("hide", who="Raider")
    before = mara.view
    fight.do("attack", attacker="Raider", defender="Mara", defense="none", faces=[[1, 1]])
    assert mara.view == before
    fight.do("declare", attacker="Raider", defender="Mara")
    mara.do("defend", defense="none")
    fight.do("roll", faces=[[10, 9]])
    assert mara.view.log[0].text == "Someone unseen attacks Mara: hit."
    assert mara.view.log[0].lines[-1].text.startswith("cost to Mara")


def test_with_no_foe_in_view_no_target_is_picked(fight):
    mara = Seated(fight, "Mara")
    assert mara.view.choice.target == "Raider"
    for foe in ("Raider", "Wolf 1", "Wolf 2"):
        fight.do("hide", who=foe)
    assert (mara.view.choice.target, mara.view.choice.targets) == (None, ["Ives"])
