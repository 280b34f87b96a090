"""Cards to print, from the library and the command."""

import re

import pytest
from support import GATE, echelon, twentyfour

import buckler
from buckler.table.cards.card import MOST_BOXES, cards_of

MARA = {"melee": 2, "athletics": 3, "armor": "medium", "shield": True, "weapons": ["sword"]}


def boxes(card):
    """Each row as text: a ticked box is x, and a bold one has a star."""
    return {
        row.label: " ".join(
            ("x" if box.ticked else str(box.value)) + "*" * box.critical for box in row.boxes
        )
        for rows in card.rows.values()
        for row in rows
    }


def test_the_boxes_are_the_tracks_with_the_harm_so_far_ticked():
    state = {"stamina": 1, "wounds": {"core": 2}, "integrity": {"shield": 0}, "used": ["tough"]}
    (card,) = cards_of(twentyfour(MARA | {"traits": ["tough"], "state": state}))
    assert boxes(card) == {
        "stamina": "x x 0* -1 -2 -3",
        "head": "1 2 3*",
        "core": "x x 3 4 5* 6",
        "main arm": "1 2* 3",
        "off arm": "1 2* 3",
        "legs": "1 2 3* 4 5 6",
        "armor": "2 1 0",
        "shield": "x x x",
        "sword": "2 1 0",
        "tough": "x",
    }


def test_the_dcs_are_those_of_the_open_with_the_present_ones_beside():
    page = buckler.cards(twentyfour(MARA | {"cover": "obstacle", "state": {"stamina": -1}}))
    cells = [re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", page)]
    assert cells[:3] == ["13", "15(14)", "16(15)"] and cells[6:9] == ["13(14)", "–", "16"]
    assert "<td>16</td>" in buckler.cards(twentyfour(MARA | {"cover": "total"}))


def test_a_long_track_has_boxes_of_several_points():
    (card,) = cards_of(echelon({"hp": 9_999, "state": {"hp": 9_850}}))
    row = card.rows[""][0]
    assert (row.points, len(row.boxes), row.boxes[-1].value) == (100, MOST_BOXES, 0)
    assert [box.ticked for box in row.boxes[:2]] == [True, False]


def test_a_players_card_holds_nothing_of_the_game_masters_and_names_stay_text():
    secret = {"notes": "a changeling", "own_conditions": [{"name": "cursed", "hidden": True}]}
    fight = twentyfour(secret | {"name": "<b>Ann", "side": "party"}, secret)
    hers = buckler.cards(fight, ["party"], title="<script>")
    assert "&lt;b&gt;Ann" in hers and "<script" not in hers and "href" not in hers
    assert "changeling" not in hers and "cursed" not in hers
    assert "changeling" in (his := buckler.cards(fight, ["B"])) and "cursed" in his


@pytest.mark.parametrize("example", buckler.examples())
def test_every_example_has_a_card_for_everyone(example):
    fight = buckler.load(example)
    assert buckler.cards(fight).count("<article") == len(fight.combatants)


def test_a_plugin_gets_its_dice_and_ratings():
    page = buckler.cards(buckler.load(GATE), ["guard"])
    assert "d20+6, damage 1d10+3" in page and "AC 16" in page and page.count("<i ") == 30


def test_the_command_picks_by_name_kind_or_side_and_replaces_only_cards(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    picked = run("cards", "skirmish", "raider", "Tess", "--json").json["cards"]
    assert [card["name"] for card in picked] == ["Tess", "Raider 1", "Raider 2"]
    assert not list(tmp_path.iterdir())
    assert "9 cards" in run("cards", "skirmish").out
    assert "4 cards" in run("cards", "skirmish", "party").out
    assert "Did you mean 'Mara'?" in run("cards", "skirmish", "Marra").err
    run("export", "dragon", "-o", "mine.csv")
    assert "5d12+1d6" in run("cards", "mine.csv", "-o", "-").out
    assert "isn't a page of cards" in run("cards", "dragon", "-o", "mine.csv").err
