"""An answer in the terminal is in people's words. What it prints can be typed back."""

import re

import pytest

PROGRAM_WORD = re.compile(r"\w+_\w+|[a-z]:[a-z]+|\b(?:True|False|None|states|Q\d)\b")
ARMS_FIRST = "--tactics all.defense=off_arm,main_arm"


@pytest.mark.parametrize(
    "line",
    [
        "odds ambush Raider Mara --called main_arm",
        "odds bridge Ogre Knight",
        "odds door Tam Archer",
        "odds door Tam Archer --maneuver break_cover",
        "advise bridge Ogre Knight",
        f"fight gate --seed 4 {ARMS_FIRST}",
        "fight lair --seed 4 --tactics all.defense=active",
        "stand ford Mara --rounds 1",
        "stand bridge Knight --rounds 1 --tactic active:sword",
        "solve duel",
        f"simulate ford --fights 50 {ARMS_FIRST}",
        "sweep bridge --vary Knight.hp=9,10 --odds Ogre Knight --show damage_taken",
    ],
)
def test_no_program_word_is_printed(run, line):
    ran = run(*line.split())
    printed = (ran.out + ran.err).splitlines()
    # A command that is offered for copying is meant for the program.
    words = [
        word
        for each in printed
        if "buckler fight" not in each
        for word in PROGRAM_WORD.findall(each)
    ]
    assert printed and words == []


@pytest.mark.parametrize(
    "example, who, printed, written",
    [("bridge", "Knight", "active sword", "active:sword"), ("ford", "Mara", "no defense", "none")],
)
def test_a_defense_can_be_typed_as_it_is_printed(run, example, who, printed, written):
    one, other = (
        run("stand", example, who, "--rounds", 1, "--tactic", tactic, "--json").json["play"]
        for tactic in (printed, written)
    )
    assert one == other and written in next(iter(one.values()))
