"""T14 at the table."""

import pytest
from support import HABITS

from buckler.errors import BadInput, IllegalMove
from table.playing import Playing


def yard(table, mara=(), raider=(), **rules):
    sheets = [
        {"name": "Mara", "side": "party", "athletics": 3, "weapons": ["sword"], **dict(mara)},
        {"name": "Raider", "side": "foes", "melee": 2, "weapons": ["axe"], **dict(raider)},
        {"name": "Dog", "side": "foes", "cover": "total"},
    ]
    return Playing(table, {"system": "24-system", "tactics": HABITS, "combatants": sheets}, **rules)


def test_a_shove_takes_real_dice_an_attack_of_the_turn_and_one_undo(table):
    fight = yard(table, raider={"cover": "total"})
    entry = fight.do("maneuver", maneuver="Shove", target="raider", faces=[[9, 8]])[0]
    assert entry.text == entry.told == "Mara tries to shove Raider: success."
    assert "against DC 15 (Melee average 15)" in [line.text for line in entry.lines]
    assert fight.state("Raider") == {"cover": "none", "conditions": ["prone"]}
    assert fight.state("Mara") == {"spent": ["main_arm", "legs"]}
    assert fight.scene.encounter.turn.attacks_made == 1
    assert "Melee average" not in fight.seen.model_dump_json()
    fight.do("undo")
    assert fight.state("Raider") == fight.state("Mara") == {}


def test_a_grapple_out_of_turn_and_breaking_free(table):
    fight = yard(table)
    fight.do("maneuver", maneuver="grapple", actor="Raider", target="Mara", faces=["10 9"])
    assert fight.state("Mara") == {"grabbed_by": "Raider"}
    assert "Break free from Raider" in fight.pages()[0]
    with pytest.raises(IllegalMove, match="not grabbed by Dog"):
        fight.do("maneuver", maneuver="break free", target="Dog")
    fight.do(
        "maneuver", maneuver="break_free", target="Raider", orders={"pressure": 1}, faces=["5 4"]
    )
    assert fight.state("Mara")["grabbed_by"] == "Raider"
    fight.do("maneuver", maneuver="break_free", target="Raider", faces=["5 4"])
    assert fight.state("Mara") == {"spent": ["legs"]}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"maneuver": "trip"}, "maneuver: Unknown maneuver"),
        ({"maneuver": "reposition"}, "Raider is not in total cover"),
        ({"maneuver": "break_cover"}, "behind no cover"),
        ({"maneuver": "break_free"}, "not grabbed"),
        ({"maneuver": "shove", "actor": "Dog"}, "Dog is in total cover"),
        ({"maneuver": "shove", "orders": {"style": "full"}}, "no style"),
        ({"maneuver": "shove", "faces": [[11, 1]]}, "faces"),
    ],
)
def test_an_illegal_maneuver_is_refused_with_its_reason(table, action, message):
    with pytest.raises((BadInput, IllegalMove), match=message):
        yard(table).do("maneuver", target="Raider", **action)


def test_a_maneuver_has_no_defense_and_echelon_no_maneuver(table):
    with pytest.raises(BadInput, match="No defense"):
        yard(table).do("attack", defender="Raider", orders={"maneuver": "shove"}, defense="parry")
    with pytest.raises(BadInput, match="Echelon has no maneuvers"):
        Playing(table, "dragon").do("maneuver", maneuver="shove", target="Dragon")


def test_the_page_gives_the_odds_first(table):
    fight = yard(table)
    assert "maneuver=shove" in fight.pages()[0], "the way into total cover is ready"
    page = fight.pages(attacker="Mara", defender="Dog", maneuver="shove")[0]
    # d10+d8+6 misses 13 on 15 of its 80 rolls, and misses 17 on 44.
    assert "Exactly 13/16" in page and "Exactly 9/20" in page
    assert 'id="offer-reposition"' in page and "not grabbed" in page


def test_no_maneuver_is_offered_to_one_who_can_make_none(table):
    fight = yard(table, {"body": {"arms": 0}, "weapons": [{"name": "bite", "hands": 0}]})
    page = fight.pages(attacker="Mara", defender="Raider")[0]
    assert "data-defense" in page and 'aria-label="Maneuvers"' not in page


def test_focus_plays_its_way_into_total_cover(table):
    fight = yard(table, {"tactics": {"target": "focus"}}, {"cover": "total"})
    assert fight.do("auto")[0].text.startswith("Mara tries to shove")


def test_one_who_is_stunned_does_nothing_on_its_turn(table):
    fight = yard(table, {"state": {"conditions": ["stunned"]}})
    with pytest.raises(IllegalMove, match="loses this turn"):
        fight.do("maneuver", maneuver="shove", target="Raider")
    assert "loses this turn" in (page := fight.pages()[0]) and "Change that for Mara" in page
    fight.do("auto")
    assert (fight.turn, fight.state("Mara"), fight.state("Raider")) == ("Raider", {}, {})
