"""F10: what the tactic `move` does with a turn's step, and why a fight may come to a standoff."""

from collections.abc import Collection

from buckler.core import machine, place_rules, steps
from buckler.core.position import Position
from buckler.core.terms import Reach
from buckler.core.words import listed


def step(
    position: Position, index: int, move: str | None = None, unseen: Collection[int] = ()
) -> str | None:
    """The place that a habit steps to now, if any. `move` stands in for the sheet's tactic."""
    who = position.combatants[index]
    if not position.places or (move or who.sheet.tactics.move) == "hold" or who.standing < 0:
        return None
    if steps.why_not(position, index):
        return None
    reaches = (attack.reach for attack in who.fighter.attacks(who.state))
    shoots = next((reach for reach in reaches if reach != Reach.IF_ENGAGED), None) == Reach.FAR
    ground = position.ground(unseen)
    direction = place_rules.way_to_close(len(ground.places), index, shoots, *ground)
    return position.places[ground.places[index] + direction] if direction else None


def pushes(position: Position, asked: machine.ChoosePush, move: str | None = None) -> bool:
    charges = (move or position.combatants[asked.who].sheet.tactics.move) == "charge"
    return place_rules.pushes_through(charges, True in asked.contest.check.chance.results)


def standoff(position: Position) -> str:
    """Why nobody closes, in a fight with places that never ends."""
    able = [who for who in position.fighting().combatants if who.takes_turns]
    reasons = {
        "the tactic `move: hold` never steps": [
            who for who in able if who.sheet.tactics.move == "hold" and not who.fighter.attacks_best
        ],
        "best play won't close where that loses": [who for who in able if who.fighter.attacks_best],
        "some can't move": [who for who in able if who.fighter.immobile(who.state)],
        "no habit steps out of shelter": [who for who in able if who.standing < 0],
    }
    told = [
        f"{reason} ({listed(dict.fromkeys(who.sheet.name for who in those))})"
        for reason, those in reasons.items()
        if those
    ]
    because = "; ".join(told) or "those who are left can't move or can't attack"
    return f"It comes to a standoff, in which nobody will close: {because}."
