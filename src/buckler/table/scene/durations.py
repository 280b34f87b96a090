"""How long a timed condition has left, as turns pass and combatants leave."""

from collections.abc import Sequence
from math import inf

from buckler.core import machine
from buckler.core.position import Position
from buckler.core.sheet import OwnCondition


def is_timed(own: OwnCondition) -> bool:
    return bool(own.rounds or own.until)


def after(
    own: OwnCondition, bearer: int, before: Position, events: Sequence[machine.Event]
) -> OwnCondition | None:
    """What is left of a condition once these events have passed."""
    if not is_timed(own):
        return own
    who = before.index(own.whose) if own.whose else bearer
    had_turn = who in before.acted or _has_turn(before, who)
    for event in events:
        at_end = own.until == "this_turn_ends" or not (own.until or own.whose)
        match event:
            case machine.TurnBegan(index, False) if index == who and own.until == "next_turn_ends":
                own, due = own.model_copy(update={"until": "this_turn_ends"}), False
            case machine.TurnBegan(index, False):
                due = index == who and not at_end
            case machine.TurnEnded(index):
                due = index == who and at_end
            case machine.RoundBegan() if before.round:
                # The round's end stands in for a turn that never came, or never ended.
                due = not had_turn or own.until == "this_turn_ends"
            case _:
                due = False
        if due and (own.rounds or 1) == 1:
            return None
        if due and own.rounds:
            own = own.model_copy(update={"rounds": own.rounds - 1})
    return own


def by_bearers_turns(own: OwnCondition, bearer: int, now: Position) -> OwnCondition:
    """A condition that is timed by another's turns, as one that spans as many of its bearer's."""
    whose = now.index(own.whose) if own.whose else bearer
    if whose == bearer:
        return own
    to_come = [*now.waiting(), *now.order]
    if own.until == "this_turn_ends" and _has_turn(now, whose):
        bearer_first = False
    else:
        bearer_first = not now.round or to_come.index(bearer) < to_come.index(whose)
    turns = (own.rounds or 1) - (not bearer_first and not _has_turn(now, bearer))
    until = None if turns else "next_turn_starts"
    return own.model_copy(update={"whose": None, "rounds": turns or None, "until": until})


def length(own: OwnCondition, bearer: int, now: Position) -> float:
    """How many of its bearer's turns to come it lasts. Until one starts is half of it."""
    own, under_way = by_bearers_turns(own, bearer, now), _has_turn(now, bearer)
    if own.rounds:
        return own.rounds - (0.5 if own.whose else under_way)
    lengths = {"next_turn_starts": 0.5, "next_turn_ends": 1, "this_turn_ends": not under_way}
    return lengths[own.until] if own.until else inf


def _has_turn(now: Position, who: int) -> bool:
    return now.turn is not None and now.turn.who == who
