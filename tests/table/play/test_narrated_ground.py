"""Given the dice of a narrated fight with places, the table's actions come to the same end."""

import pytest
from support import by_habit

import buckler
from buckler.core import machine
from buckler.table.scene.waiting import waiting
from buckler.web.api.shapes import Waiting
from table.playing import Playing


def faces(deed, by):
    return [roll.faces for roll, wanted in zip(deed.rolls, by, strict=True) if wanted]


def strike(fight, deeds):
    """Play the strike that waits. Where all are to be struck, the table picks the order."""
    if Waiting.of(fight.scene).name == "target":
        fight.do("choose", answer=deeds[0].defender.name)
    name = waiting(fight.scene).defender.name
    deed = deeds.pop(next(n for n, each in enumerate(deeds) if each.defender.name == name))
    own = [roll.by == "defender" for roll in deed.option.chance.rolls]
    fight.do("defend", defense=deed.option.defense, faces=faces(deed, own))
    fight.do("roll", faces=faces(deed, [not each for each in own]))
    while (choice := Waiting.of(fight.scene)) and choice.name not in ("target", "defense"):
        fight.do("choose", answer=choice.default)


def begin(fight, number, deeds):
    """Begin the next deed, on its doer's turn."""
    deed = deeds[0]
    doer = deed.attacker if isinstance(deed, buckler.Exchange) else deed[0]
    while (fight.scene.encounter.round, fight.turn) != (number, doer.name):
        fight.do("next")
    if isinstance(deed, machine.Stepped):
        fight.do("step", to=deed.to, faces=[r.faces for r in deeds.pop(0).rolls], push=deed.arrived)
    elif isinstance(deed, machine.Fled):
        fight.do("flee", who=deeds.pop(0).who.name)
    else:
        fight.do("declare", defender=deed.defender.name, ask=True)


@pytest.mark.parametrize("example", [e for e in buckler.examples() if buckler.load(e).places])
def test_the_table_ends_where_the_narrated_fight_does(table, example):
    encounter = by_habit(example, {"initiative": "listed"})
    told, fight = buckler.fight(encounter, seed=5), Playing(table, encounter.written())
    for number, deeds in enumerate(map(list, told.deeds), 1):
        while deeds:
            strike(fight, deeds) if fight.scene.encounter.busy else begin(fight, number, deeds)
    ends = fight.scene.encounter, told.end
    ours, theirs = ([(c.state, c.at, c.fled) for c in end.combatants] for end in ends)
    assert ours == theirs and fight.scene.encounter.winner == told.winner
