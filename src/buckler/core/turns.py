"""F1 and F2: rounds and turns, as the turn machine begins, ends and puts them off."""

from collections.abc import Mapping

from buckler.core import fight_rules
from buckler.core.moves import Events, RoundBegan, TurnBegan, TurnEnded
from buckler.core.position import P, Position, Turn
from buckler.errors import BadInput, IllegalMove


def rollers(position: Position) -> tuple[int, ...]:
    """Those who roll for initiative."""
    return () if position.rules.initiative == "listed" else tuple(position.taking_part())


def between_rounds(position: Position) -> bool:
    """Under `initiative: each_round`, whether a round is over and the next one's order due."""
    if position.rules.initiative != "each_round" or position.round in (0, position.last_round):
        return False
    return not position.turn and position.up_next() is None


def start(position: P, totals: Mapping[int, int]) -> tuple[P, Events]:
    rolling = rollers(position)
    if between_rounds(position):
        position = _round_over(position)
    elif position.round:
        raise IllegalMove("The fight has already started.")
    elif position.over:
        raise IllegalMove("A fight needs two sides that are enemies, with somebody able to fight.")
    if set(totals) != set(rolling):
        raise BadInput("Give an initiative for each who rolls one, and for nobody else.")
    ranked = [rolling[n] for n in fight_rules.turn_order([totals[who] for who in rolling])]
    rest = [who for who in range(len(position.combatants)) if who not in totals]
    return _new_round(position.but(order=(*ranked, *rest)))


def _new_round(position: P) -> tuple[P, Events]:
    position = position.but(round=position.round + 1, acted=frozenset(), delayed=(), awaited=())
    first, began = position.up_next(), RoundBegan(position.round)
    if first is None:
        return position, (began,)
    position, events = _begin_turn(position, first)
    return position, (began, *events)


def _begin_turn(position: P, index: int) -> tuple[P, Events]:
    if put_off := next((turn for turn in position.delayed if turn.who == index), None):
        delayed = tuple(turn for turn in position.delayed if turn is not put_off)
        awaited = tuple(pair for pair in position.awaited if pair[0] != index)
        resumed = position.but(turn=put_off, delayed=delayed, awaited=awaited)
        return resumed, (TurnBegan(index, resumed=True),)
    who = position.combatants[index]
    begun, acted = who.with_state(who.fighter.start_turn(who.state)), position.acted - {index}
    return position.replacing({index: begun}, turn=Turn(index), acted=acted), (TurnBegan(index),)


def next_turn(position: P) -> tuple[P, Events]:
    if (who := position.up_next()) is not None:
        return _begin_turn(position, who)
    if between_rounds(position):
        return position, ()
    position = _round_over(position)
    return (position, ()) if position.round == position.last_round else _new_round(position)


def _round_over(position: P) -> P:
    # The fallen and the fled rest too, as they may yet be healed or come back.
    rested = (who.with_state(who.fighter.end_round(who.state)) for who in position.combatants)
    return position.but(combatants=tuple(rested))


def turn_over(position: P) -> P:
    if not position.turn:
        return position
    return position.but(turn=None, acted=position.acted | {position.turn.who})


def end_turn(position: P, then: int | None) -> tuple[P, Events]:
    if then is not None and not position.combatants[then].takes_turns:
        name = position.combatants[then].name
        raise IllegalMove(f"{name} can't take a turn while out, helpless or fled.")
    ended: Events = ()
    if position.turn and (who := position.current):
        ended = (TurnEnded(position.turn.who),)
        if who.takes_turns:
            rested = who.with_state(who.fighter.end_turn(who.state))
            if rested is not who:
                position = position.replacing({position.turn.who: rested})
    position = turn_over(position)
    position, events = next_turn(position) if then is None else _begin_turn(position, then)
    return position, ended + events


def delay(position: P, after: int | None) -> tuple[P, Events]:
    turn, after = position.turn, position.up_next() if after is None else after
    if not turn or not position.combatants[turn.who].takes_turns:
        raise IllegalMove("Nobody who can act has the turn.")
    if after is None:
        raise IllegalMove("Everybody else has had a turn in this round.")
    if after not in position.waiting() or not position.combatants[after].takes_turns:
        raise IllegalMove(f"{position.combatants[after].name} has no turn to come in this round.")
    # One who is earlier in the order may be still to come, having been healed or added.
    position = position.moved(turn.who, max(map(position.order.index, (turn.who, after))))
    position, put_off = position.awaiting(turn.who, after), turn._replace(resumed=True)
    return next_turn(position.but(turn=None, delayed=(*position.delayed, put_off)))
