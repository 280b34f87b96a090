"""The recap is one file, and the players' holds only what they may know."""

import re

import pytest
from support import HABITS
from table.playing import Playing

from buckler.engine.review.reviewing import Reviewer
from buckler.table.review import history
from buckler.web.review import recap

MARKUP = '</script><img src=x onerror="alert(1)">'


def sheet(name, side, **more):
    return {"name": name, "side": side, "tier": 2, "hp": 3, "weapons": [{"name": "sword"}]} | more


def crypt(table, foe=None, lurker=True, secrets=True):
    """With every kind of secret. What the players see is the same whatever the arguments."""
    count = sheet("Orlok", "vampires", weapons=[{"name": "fangs"}], notes="Hates garlic")
    everyone = [sheet("Mara", "party", hp=6), count | {"hp": 4} | (foe or {})]
    everyone += [sheet("Lurker", "vampires", hp=1, hidden=True)] * lurker
    fight = Playing(table, {"system": "echelon", "tactics": HABITS, "combatants": everyone})
    fight.do("attack", defender="Orlok", defense="passive", faces=[[8, 1], [1, 1]])
    if secrets:
        fight.do("title", title="Nosferatu")
        fight.do("note", text="Sunrise kills him")
        fight.do("condition", who=["Mara"], name="Doomed", hidden=True)
        fight.do("note", text="Orlok hisses", public=True)
    if lurker:
        fight.do(
            "attack", attacker="Lurker", defender="Mara", defense="passive", faces=[[1, 1], [6, 6]]
        )
    fight.do("attack", attacker="Orlok", defender="Mara", defense="passive", faces=[[8, 8], [1, 1]])
    fight.do("note", text="Rain falls", public=True)
    fight.do("mask", who="Orlok", **{"as": "Shape"})
    return fight


def stages(fight):
    return history.stages(history.rows(fight.table.store, fight.now.head))


def review_of(fight):
    reviewer = Reviewer(history.record(stages(fight)))
    list(reviewer.work())
    return reviewer.so_far("party")


@pytest.mark.parametrize("odds", [False, True])
def test_the_players_file_names_no_secret(table, odds):
    fight = crypt(table)
    found = review_of(fight)
    theirs = recap.for_players(stages(fight), found if odds else None)
    whole = recap.for_game_master(stages(fight), found)
    for secret in ("Orlok", "vampires", "fangs", "Lurker", "Nosferatu", "Sunrise", "Doomed"):
        assert secret not in theirs and secret in whole
    assert "garlic" not in theirs
    for seen in ("Mara attacks Shape with sword: hit.", "Shape attacks Mara: hit.", "Rain falls"):
        assert seen in theirs
    assert ("The chance for party went from" in theirs) == ("against Shape" in theirs) == odds


def test_without_odds_the_players_file_is_the_same_whatever_the_secrets(table):
    fights = (
        crypt(table),
        crypt(table, {"weapons": [{"name": "claws"}], "active_defenses": 3}, False, False),
    )
    one, other = (recap.for_players(stages(fight), None) for fight in fights)
    assert one == other


def test_what_a_foe_lost_is_not_told(table):
    text = recap.for_players(stages(crypt(table)), None)
    mara, shape = re.findall(r"<dl>(.*?)</dl>", text, re.S)
    assert "<dt>Took</dt><dd>3 damage" in mara and "Dealt" not in mara and "Took" not in shape


def test_what_was_behind_a_mask_stays_there_though_the_mask_is_off(table):
    spy = sheet("Spy", "assassins", weapons=[{"name": "garrote"}], mask="Monk")
    fight = Playing(table, {"system": "echelon", "combatants": [spy, sheet("Mara", "party")]})
    fight.do("attack", defender="Mara", defense="passive", faces=[[1, 1], [1, 1]])
    fight.do("edit", who="Spy", sheet=sheet("Brother Tom", "monks", mask="Monk"))
    fight.do("mask", who="Brother Tom")
    text = recap.for_players(stages(fight), None)
    assert "Brother Tom" in text and not re.search("Spy|assassins|garrote", text)


def test_a_fight_that_has_not_started_tells_the_players_nothing(table):
    text = recap.for_players(stages(Playing(table, "ambush", start=False)), None)
    assert "hasn’t started" in text and "Mara" not in text


def test_users_text_stays_text_and_nothing_is_loaded(table):
    odd = sheet(MARKUP, f"a{MARKUP}", weapons=[{"name": f"b{MARKUP}"}])
    fight = Playing(table, {"system": "echelon", "combatants": [odd, sheet("Mara", "party")]})
    fight.do("title", title=MARKUP)
    fight.do("note", text=MARKUP, public=True)
    fight.do("attack", defender="Mara", defense="passive", faces=[[8, 8], [1, 1]])
    past, found = stages(fight), review_of(fight)
    for text in (recap.for_game_master(past, found), recap.for_players(past, found)):
        assert "<img" not in text and "&lt;img" in text and text.count("</script>") == 1
        assert not re.search(r'<link|url\(|@import|src="|href="[^#]', text)
