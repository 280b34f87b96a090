"""The turn machine: `decision` says what a position is waiting for, and `apply` answers it.

People, tactics and bots all answer here, and tests hold the compiled engines to the same fights.
An action may take several answers. Its strike under way is played first, and then what is left in
the position's queue. `moves.py` has the decisions and answers, and `turns.py`, `strikes.py` and
`steps.py` play them.
"""

from dataclasses import replace

from buckler.core import morale, relations, steps, strikes, turns
from buckler.core.moves import (
    Answer,
    ChooseAction,
    ChooseDefense,
    ChooseEffect,
    ChoosePush,
    ChooseTarget,
    Decision,
    Declare,
    Deed,
    Defend,
    Delay,
    EndTurn,
    Event,
    Events,
    Fled,
    Flee,
    NextTarget,
    Over,
    Pick,
    Push,
    RollDice,
    RollInitiative,
    Rolls,
    RollStep,
    RoundBegan,
    Start,
    Stepped,
    StepTo,
    TurnBegan,
    TurnEnded,
)
from buckler.core.position import P, Position, StepUnderWay
from buckler.core.strikes import attack_under_way, preview
from buckler.core.turns import between_rounds, rollers
from buckler.errors import IllegalMove

__all__ = [
    "Answer", "ChooseAction", "ChooseDefense", "ChooseEffect", "ChoosePush",
    "ChooseTarget", "Decision", "Declare", "Deed", "Defend",
    "Delay", "EndTurn", "Event", "Events", "Fled",
    "Flee", "NextTarget", "Over", "Pick", "Push",
    "RollDice", "RollInitiative", "RollStep", "Rolls", "RoundBegan",
    "Start", "StepTo", "Stepped", "TurnBegan", "TurnEnded",
    "apply", "attack_under_way", "between_rounds", "decision", "preview",
    "rollers", "settle",
]  # fmt: skip


def decision(position: Position) -> Decision:
    """What the position is waiting for."""
    if position.pending:
        return strikes.asked(position, position.pending)
    if queued := _queued(position):
        return queued
    if position.over:
        return Over(position.winner)
    if not position.round or between_rounds(position):
        return RollInitiative(rollers(position))
    if turn := position.turn:
        attacks = position.combatants[turn.who].sheet.attacks
        return ChooseAction(turn.who, max(0, attacks - turn.attacks_made))
    return Over(None, False) if position.round == position.last_round else ChooseAction(None, 0)


def _queued(position: Position) -> Decision | None:
    if not position.queue:
        return None
    first = position.queue[0]
    if isinstance(first, StepUnderWay):
        return steps.asked(position, first)
    return strikes.next_target(position, first)


def apply(position: P, answer: Answer) -> tuple[P, Events]:
    """The position after an answer, and what happened. An answer out of place is refused."""
    if position.pending:
        return strikes.go_on(position, position.pending, answer)
    if position.queue:
        first = position.queue[0]
        if isinstance(first, StepUnderWay):
            return steps.go_on(position, first, answer)
        return strikes.strike_next(position, first, answer), ()
    if isinstance(answer, Start):
        return turns.start(position, answer.totals)
    if not position.round:
        raise IllegalMove("The fight hasn't started yet.")
    match answer:
        case Declare():
            return strikes.declare(position, answer), ()
        case StepTo():
            return steps.begin(position, answer)
        case Flee():
            return _flee(position)
        case EndTurn():
            return turns.end_turn(position, answer.next)
        case Delay():
            return turns.delay(position, answer.after)
        case Push():
            raise IllegalMove("No step has failed.")
    raise IllegalMove("No attack is under way.")


def settle(position: P) -> tuple[P, Events]:
    """What follows from an edit.

    Relations that can't last end, so does an action that can't go on, and a turn that nobody has
    passes on.
    """
    position = strikes.settled(relations.settled(position))
    if position.queue and not position.pending and not _queued(position):
        position = position.but(queue=position.queue[1:])
    if position.current and position.current.fled:
        position = turns.turn_over(position)
    if not position.round or position.turn or position.busy or position.over:
        return position, ()
    if not any(position.combatants[who].takes_turns for who in position.taking_part()):
        return position, ()
    return turns.next_turn(position)


def _flee(position: P) -> tuple[P, Events]:
    turn, who = position.turn, position.current
    if not turn or not who or not who.takes_turns:
        raise IllegalMove("Nobody who can act has the turn.")
    if reason := who.fighter.immobile(who.state):
        raise IllegalMove(f"{who.name} {reason}, and so can't flee.")
    fled = Fled(replace(who, fled=True), morale.reason(position))
    position, events = settle(position.replacing({turn.who: fled.who}))
    return position, (fled, TurnEnded(turn.who), *events)
