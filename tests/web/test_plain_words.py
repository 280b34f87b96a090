"""No word of the program's reaches a person through the table's pages, log or refusals."""

import html
import json
import re
from random import Random

import pytest
from support import HABITS
from table.playing import Playing

from buckler.errors import BucklerError
from buckler.table.actions import followed_up, read_action
from buckler.web.gm import dialogs

PROGRAM_WORD = re.compile(
    r"\w+_\w+|\b[a-z]+\.[a-z]+\b|\w+=\w+|`\w+`|\b(?:True|False|None)\b(?!\s*<)"
)
MARA = {"name": "Mara", "side": "party", "weapons": ["sword", "bow"], "traits": ["guarded_swing"]}
STATES = [
    {},
    {"cover": "obstacle", "state": {"conditions": ["prone"], "wounds": {"legs": 3, "off_arm": 2}}},
    {"cover": "obstacle", "state": {"grabbed_by": "Ogre", "spent": ["main_arm"]}},
    {"cover": "structure", "state": {"helpless": True}},
    {"body": {"arms": 0}, "weapons": [{"name": "bite", "hands": 0, "on_crit": {"extra": 1}}]},
]


def program_words(*texts):
    return [word for text in texts for word in PROGRAM_WORD.findall(text)]


def on_page(page):
    hints = re.findall(r'(?:placeholder|title|aria-label)="([^"]*)"', page)
    return program_words(html.unescape(re.sub(r"<[^>]*>", "<>", page)), *hints)


def duel(table, mara):
    ogre = {"name": "Ogre", "side": "foes", "cover": "obstacle", "tactics": {"called": "main_arm"}}
    return Playing(
        table, {"system": "24-system", "tactics": HABITS, "combatants": [MARA | mara, ogre]}
    )


def said_by(scene, sent):
    """The log's entries for an action, or its refusal."""
    action, random = read_action(scene.encounter.game, sent), Random(1)
    try:
        entries = followed_up(scene, action, action.apply(scene, random), random).entries
    except BucklerError as refusal:
        return [str(refusal)]
    return [part.text for entry in entries for part in (entry, *entry.lines)]


@pytest.mark.parametrize("mara", STATES, ids=range(len(STATES)))
def test_a_combatants_forms_and_all_that_its_buttons_say(table, mara):
    fight = duel(table, mara)
    pages = fight.pages("Mara")
    preview = dialogs.preview(fight.now, fight.scene["Mara"].who.sheet.written(), "Mara")
    assert [word for page in (*pages, preview.body.decode()) for word in on_page(page)] == []
    enabled = re.findall('data-act="([^"]*)"(?! disabled)', pages[2])
    buttons = [json.loads(html.unescape(act)) for act in enabled]
    forms = [{"do": "take_cover", "who": "Mara"}, {"do": "harm", "who": "Mara", "amount": 9}]
    limbs = [{"do": "limb", "who": "Mara", "limb": "off_arm", "to": "spent"}]
    for action in (*buttons, *forms, *limbs):
        assert program_words(*said_by(fight.scene, action)) == [], action


@pytest.mark.parametrize("mara", STATES[:3], ids=range(3))
def test_attacks_and_maneuvers(table, mara):
    fight = duel(table, mara)
    for actor, target in (("Mara", "Ogre"), ("Ogre", "Mara")):
        for maneuver in ("", *fight.scene.encounter.game.maneuvers):
            assert on_page(fight.pages(attacker=actor, defender=target, maneuver=maneuver)[0]) == []
            attack = {"do": "attack", "attacker": actor, "defender": target, "faces": [[12, 9]]}
            attack |= {"orders": {"maneuver": maneuver}} if maneuver else {"defense": "off_arm"}
            assert program_words(*said_by(fight.scene, attack)) == [], attack


def test_what_is_wrong_with_a_half_written_sheet(table):
    sheet = {"weapons": ["sword", {"name": "axe", "on_crit": {"extra": "x"}}]}
    page = dialogs.preview(duel(table, {}).now, sheet).body.decode()
    assert "Weapons 2, on critical, extra: Expected a whole number" in page


@pytest.mark.parametrize("example", ["ambush", "dragon"])
def test_house_rules(table, example):
    fight = Playing(table, example)
    change = {"do": "rules", "rules": {"initiative": "each_round", "max_rounds": 9}}
    assert "initiative: listed to each round" in said_by(fight.scene, change)
    fight.do(**change)
    pages = [form(fight.now).body.decode() for form in (dialogs.rules, dialogs.keys, dialogs.add)]
    pages += fight.pages(fight.order[0], attacker=fight.order[0], defender=fight.order[-1])
    assert [word for page in pages for word in on_page(page)] == []
