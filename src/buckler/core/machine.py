"""The turn machine: `decision` says what a position is waiting for, and `apply` answers it.

An attack goes `Declare`, `Defend`, `Rolls`, then a `Pick` for each choice that the dice leave open.
People, tactics and bots all answer here, and tests hold the compiled engines to the same fights.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from buckler.core import exchange, fight_rules
from buckler.core.chance import Chance
from buckler.core.exchange import Chosen, Exchange
from buckler.core.game import AnyAttack, Menu, Option
from buckler.core.position import Pending, Position, Turn
from buckler.errors import BadInput, IllegalMove

P = TypeVar("P", bound=Position)


# Decisions


class Over(NamedTuple):
    winner: str | None
    finished: bool = True


class RollInitiative(NamedTuple):
    """Answer with `Start`."""

    who: tuple[int, ...]
    """Nobody, where the order is the file's."""
    chance: Chance[int] = fight_rules.INITIATIVE


class ChooseAction(NamedTuple):
    """Answer with `Declare`, `EndTurn` or `Delay`. `who` is None if nobody has the turn."""

    who: int | None
    attacks_left: int


class ChooseDefense(NamedTuple):
    """Answer with `Defend`."""

    who: int
    attacker: int
    attack: AnyAttack
    menu: Menu[Any]


class RollDice(NamedTuple):
    """Answer with `Rolls`, for `option.chance.rolls`."""

    option: Option[Any]


class ChooseEffect(NamedTuple):
    """Answer with `Pick`. `preview` is the attack as it would end if every default were taken."""

    choice: Chosen
    preview: Exchange


Decision = Over | RollInitiative | ChooseAction | ChooseDefense | RollDice | ChooseEffect


# Answers


class Start(NamedTuple):
    totals: Mapping[int, int] = {}
    """F1: the initiative of each who rolled, bonus included."""


class Declare(NamedTuple):
    defender: int
    orders: Mapping[str, object] = {}
    attacker: int | None = None
    """For an attack out of turn. Attacks in a turn are counted, and the caller may cap them."""
    choices: Mapping[str, str] = {}
    """Answers in advance to what the dice may leave open."""


class Defend(NamedTuple):
    defense: str


class Rolls(NamedTuple):
    faces: Sequence[Sequence[int]]


class Pick(NamedTuple):
    answer: str


class EndTurn(NamedTuple):
    next: int | None = None
    """The game master may give the next turn to anyone who can take it."""


class Delay(NamedTuple):
    """Put off the rest of this turn until after another's, and keep any later place that takes."""

    after: int | None = None
    """One whose turn is still to come. Default: the next."""


Answer = Start | Declare | Defend | Rolls | Pick | EndTurn | Delay


# What happened


class RoundBegan(NamedTuple):
    round: int


class TurnBegan(NamedTuple):
    who: int
    resumed: bool = False


class TurnEnded(NamedTuple):
    who: int


Event = RoundBegan | TurnBegan | TurnEnded | Exchange
Events = tuple[Event, ...]


def decision(position: Position) -> Decision:
    if pending := position.pending:
        attack, option, played = _so_far(position, pending)
        if option is None:
            defender = position.combatants[pending.defender]
            menu = defender.fighter.menu(defender.state, attack.aim)
            return ChooseDefense(pending.defender, pending.attacker, attack, menu)
        if played is None:
            return RollDice(option)
        assert played.open_choice, "an attack with nothing left to choose is over"
        return ChooseEffect(played.open_choice, played)
    if position.over:
        return Over(position.winner)
    if not position.round or between_rounds(position):
        return RollInitiative(rollers(position))
    if turn := position.turn:
        attacks = position.combatants[turn.who].sheet.attacks
        return ChooseAction(turn.who, max(0, attacks - turn.attacks_made))
    return Over(None, False) if position.round == position.last_round else ChooseAction(None, 0)


def rollers(position: Position) -> tuple[int, ...]:
    rolled = position.rules.initiative != "listed"
    return tuple(n for n, who in enumerate(position.combatants) if rolled and not who.fled)


def between_rounds(position: Position) -> bool:
    """Under `initiative: each_round`, whether a round is over and the next one's order due."""
    if position.rules.initiative != "each_round" or position.round in (0, position.last_round):
        return False
    return not position.turn and position.up_next() is None


def apply(position: P, answer: Answer) -> tuple[P, Events]:
    """The position after an answer, and what happened. An answer out of place is refused."""
    if pending := position.pending:
        return _go_on(position, pending, answer)
    if isinstance(answer, Start):
        return _start(position, answer.totals)
    if not position.round:
        raise IllegalMove("The fight hasn't started yet.")
    match answer:
        case Declare():
            return _declare(position, answer), ()
        case EndTurn():
            return _end_turn(position, answer.next)
        case Delay():
            return _delay(position, answer.after)
    raise IllegalMove("No attack is under way.")


def settle(position: P) -> tuple[P, Events]:
    """What follows from an edit: holds of the fallen end, and a turn that nobody has passes on."""
    position = _let_go(position)
    if position.current and position.current.fled:
        position = _turn_over(position)
    if not position.round or position.turn or position.pending or position.over:
        return position, ()
    if not any(who.takes_turns for who in position.combatants):
        return position, ()
    return _next_turn(position)


def _let_go(position: P) -> P:
    """T11: a hold ends as soon as its holder is out or helpless, or either of the two has left."""
    held = [(n, who) for n, who in enumerate(position.combatants) if who.holder]
    if not held:
        return position
    able = {who.name for who in position.combatants if who.takes_turns}
    freed = {n: who.held_by(None) for n, who in held if who.fled or who.holder not in able}
    return position.replacing(freed) if freed else position


def preview(position: Position, answer: str) -> Exchange:
    """How the attack that waits on a choice would end, given this answer and then the defaults."""
    asked, pending = decision(position), position.pending
    if not pending or not isinstance(asked, ChooseEffect):
        raise IllegalMove("No attack is waiting on a choice.")
    pending = pending._replace(choices=(*pending.choices, (asked.choice.name, answer)))
    return _played(position, pending, asked.preview.attack, asked.preview.option)


def _start(position: P, totals: Mapping[int, int]) -> tuple[P, Events]:
    rolling = rollers(position)
    if between_rounds(position):
        position = _round_over(position)
    elif position.round:
        raise IllegalMove("The fight has already started.")
    elif position.over:
        raise IllegalMove("A fight needs two sides with somebody able to fight.")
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


def _next_turn(position: P) -> tuple[P, Events]:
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


def _turn_over(position: P) -> P:
    if not position.turn:
        return position
    return position.but(turn=None, acted=position.acted | {position.turn.who})


def _end_turn(position: P, then: int | None) -> tuple[P, Events]:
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
    position = _turn_over(position)
    position, events = _next_turn(position) if then is None else _begin_turn(position, then)
    return position, ended + events


def _delay(position: P, after: int | None) -> tuple[P, Events]:
    turn, after = position.turn, position.up_next() if after is None else after
    if not turn or not position.combatants[turn.who].takes_turns:
        raise IllegalMove("Nobody who can act has the turn.")
    if after is None:
        raise IllegalMove("Everybody else has had a turn in this round.")
    if after not in position.waiting() or not position.combatants[after].takes_turns:
        raise IllegalMove(f"{position.combatants[after].name} has no turn to come in this round.")
    # One who is earlier in the order may be still to come, having been healed or added.
    position = position.moved(turn.who, max(map(position.order.index, (turn.who, after))))
    position = position.awaiting(turn.who, after)
    return _next_turn(position.but(turn=None, delayed=(*position.delayed, turn)))


def _declare(position: P, declared: Declare) -> P:
    attacker = declared.attacker
    if attacker is None:
        if not position.turn:
            raise IllegalMove("It is nobody's turn, so name the attacker.")
        attacker = position.turn.who
    orders = exchange.read_orders(position.game, declared.orders)
    pending = Pending(attacker, declared.defender, orders, choices=tuple(declared.choices.items()))
    striker, defender = position.combatants[attacker], position.combatants[declared.defender]
    attack, option = _attack(position, pending), None
    if attack.maneuver:
        option = defender.fighter.menu(defender.state, attack.aim).options[0]
        pending = pending._replace(defense=option.defense)
    if not striker.takes_turns:
        raise IllegalMove(f"{striker.name} is helpless.")
    return _waiting(position, pending, _SoFar(attack, option))


class _SoFar(NamedTuple):
    """What the rules make of an attack under way. Each step hands it on to the next."""

    attack: AnyAttack
    option: Option[Any] | None = None
    played: Exchange | None = None


def _waiting(position: P, pending: Pending, so_far: _SoFar) -> P:
    position = position.but(pending=pending)
    vars(position)["so_far"] = so_far  # not being a field, it is lost with any edit
    return position


def _so_far(position: Position, pending: Pending) -> _SoFar:
    known: _SoFar | None = vars(position).get("so_far")
    if known:
        return known
    attack = _attack(position, pending)
    if pending.defense is None:
        return _SoFar(attack)
    option = exchange.declared(position.combatants[pending.defender], attack, pending.defense)
    played = None if pending.faces is None else _played(position, pending, attack, option)
    return _SoFar(attack, option, played)


def attack_under_way(position: Position) -> AnyAttack:
    assert position.pending, "no attack is under way"
    return _attack(position, position.pending)


def _attack(position: Position, pending: Pending) -> AnyAttack:
    everyone = position.combatants
    return exchange.aimed(everyone[pending.attacker], everyone[pending.defender], pending.orders)


def _played(
    position: Position, pending: Pending, attack: AnyAttack, option: Option[Any]
) -> Exchange:
    assert pending.faces is not None
    attacker, defender = (position.combatants[who] for who in pending[:2])
    return exchange.play(attacker, defender, attack, option, pending.faces, dict(pending.choices))


def _go_on(position: P, pending: Pending, answer: Answer) -> tuple[P, Events]:
    attack, option, played = _so_far(position, pending)
    if option is None:
        if not isinstance(answer, Defend):
            raise IllegalMove("An attack is waiting on its defense.")
        option = exchange.declared(position.combatants[pending.defender], attack, answer.defense)
        pending = pending._replace(defense=option.defense)
        return _waiting(position, pending, _SoFar(attack, option)), ()
    if played is None:
        if not isinstance(answer, Rolls):
            raise IllegalMove("An attack is waiting on its dice.")
        pending = pending._replace(faces=tuple(map(tuple, answer.faces)))
    else:
        choice = played.open_choice
        if not choice or not isinstance(answer, Pick):
            raise IllegalMove("An attack is waiting on a choice.")
        pending = pending._replace(choices=(*pending.choices, (choice.name, answer.answer)))
    played = _played(position, pending, attack, option)
    if played.open_choice:
        return _waiting(position, pending, _SoFar(attack, option, played)), ()
    turn = position.turn
    if turn and turn.who == pending.attacker:
        turn = Turn(turn.who, turn.attacks_made + 1)
    changed = {pending.attacker: played.attacker, pending.defender: played.defender}
    position = position.replacing(changed, turn=turn, pending=None)
    able = played.attacker.takes_turns and played.defender.takes_turns
    return position if able else _let_go(position), (played,)
