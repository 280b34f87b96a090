"""Advice as actions that a bot can post as they are."""

from typing import Any

from buckler.core.encounter import Encounter
from buckler.table.advice.questions import Advice, Question, Way

Posted = dict[str, Any]


def action(now: Encounter, question: Question, way: Way) -> Posted:
    """The action that takes one way of answering a question about this position."""
    attacker, defender, orders = question
    if way.do == "declare":
        return {"do": "declare", "attacker": attacker, "defender": way.name, "orders": way.orders}
    if way.do == "defend":
        assert attacker and defender
        if now.pending and now.pending[:2] == (now.index(attacker), now.index(defender)):
            return {"do": "defend", "defense": way.name}
        # The attack was only asked about, so the action makes all of it.
        attack = {"attacker": attacker, "defender": defender, "orders": dict(orders)}
        return {"do": "attack", **attack, "defense": way.name}
    if way.do == "next":
        return {"do": "next"}
    return {"do": way.do, "to" if way.do == "step" else "answer": way.name}


def with_actions(now: Encounter, question: Question, advice: Advice) -> dict[str, Any]:
    """The command's JSON, with an action on each option and one for the best.

    The same advice serves before and after an attack is declared, so these aren't kept with it.
    """
    lists = {
        key: [
            row | {"action": action(now, question, way)}
            for row, way in zip(advice.json[key], ways, strict=True)
        ]
        for key, ways in advice.listed.items()
    }
    return advice.json | lists | {"action": action(now, question, advice.ways[0])}
