"""An attack as the turn machine plays it: a strike on each of its targets, one after another.

A strike goes `Declare` or `NextTarget`, then `Defend`, `Rolls`, and a `Pick` for each choice that
the dice leave open. The attacker pays for the whole attack once its last strike has landed.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from buckler.core import exchange, reach, relations
from buckler.core.exchange import Exchange
from buckler.core.moves import (
    Answer,
    ChooseDefense,
    ChooseEffect,
    ChooseTarget,
    Declare,
    Defend,
    Events,
    NextTarget,
    Pick,
    RollDice,
    Rolls,
)
from buckler.core.position import MoreTargets, P, Pending, Position
from buckler.core.terms import AnyAttack, Option
from buckler.errors import BucklerError, IllegalMove


class _SoFar(NamedTuple):
    """What the rules make of a strike under way. Each of its steps hands it on to the next."""

    attack: AnyAttack
    option: Option[Any] | None = None
    played: Exchange | None = None


def declare(position: P, declared: Declare) -> P:
    attacker = declared.attacker
    if attacker is None:
        if not position.turn:
            raise IllegalMove("It is nobody's turn, so name the attacker.")
        attacker = position.turn.who
    orders = exchange.read_orders(position.game, declared.orders)
    attack = reach.attack_on(position, attacker, declared.defender, orders)
    if position.places or attack.targets > 1:
        # The weapon and the distance stay the same, whoever falls in the meantime.
        orders = exchange.read_orders(position.game, orders.written() | dict(attack.orders))
    if attack.targets > 1:
        position = position.but(queue=(MoreTargets(attacker, orders, (declared.defender,)),))
    choices = tuple(declared.choices.items())
    return begin(position, Pending(attacker, declared.defender, orders, choices=choices), attack)


def begin(position: P, pending: Pending, attack: AnyAttack | None = None) -> P:
    """Begin a strike, wherever the two stand."""
    striker, defender = (position.combatants[who] for who in pending[:2])
    attack, option = attack or _attack(position, pending), None
    if attack.maneuver:
        option = defender.fighter.menu(defender.state, attack.aim).options[0]
        pending = pending._replace(defense=option.defense)
    if not striker.takes_turns:
        raise IllegalMove(f"{striker.name} is helpless.")
    return _waiting(position, pending, _SoFar(attack, option))


def asked(position: Position, pending: Pending) -> ChooseDefense | RollDice | ChooseEffect:
    attack, option, played = _so_far(position, pending)
    if option is None:
        defender = position.combatants[pending.defender]
        menu = defender.fighter.menu(defender.state, attack.aim)
        return ChooseDefense(pending.defender, pending.attacker, attack, menu)
    if played is None:
        return RollDice(option)
    assert played.open_choice, "a strike with nothing left to choose is over"
    return ChooseEffect(played.open_choice, played)


def go_on(position: P, pending: Pending, answer: Answer) -> tuple[P, Events]:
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
    return _landed(position, pending, played), (played,)


def _landed(position: P, pending: Pending, played: Exchange) -> P:
    if position.queue:
        # It may go on to another target, so the attacker has suffered but has yet to pay.
        striker = position.combatants[pending.attacker].suffering(played.effect)
        changed = {pending.attacker: striker, pending.defender: played.defender}
        return settled(relations.settled(position.replacing(changed, pending=None)))
    changed = {pending.attacker: played.attacker, pending.defender: played.defender}
    position = _counted(position.replacing(changed, pending=None), pending.attacker)
    able = played.attacker.takes_turns and played.defender.takes_turns
    return position if able else relations.settled(position)


def _counted(position: P, attacker: int) -> P:
    turn = position.turn
    if not turn or turn.who != attacker:
        return position
    return position.but(turn=turn._replace(attacks_made=turn.attacks_made + 1))


def next_target(position: Position, more: MoreTargets) -> ChooseTarget | None:
    """F11: the choice of a further target, or None if the attack can't go on."""
    striker = position.combatants[more.attacker]
    if not striker.takes_turns or striker.standing < 0:
        return None
    with suppress(BucklerError):  # an edit may have taken its weapon
        attack = striker.fighter.attack(striker.state, more.orders)
        found = reach.further_targets(position, more.attacker, more.struck)
        if found and len(more.struck) < attack.targets:
            return ChooseTarget(more.attacker, attack, tuple(found))
    return None


def strike_next(position: P, more: MoreTargets, answer: Answer) -> P:
    if not isinstance(answer, NextTarget):
        raise IllegalMove("An attack on several is waiting on its next target.")
    if answer.defender is None:
        return _paid(position, more)
    first, target = (position.combatants[who] for who in (more.struck[0], answer.defender))
    if answer.defender in more.struck:
        raise IllegalMove(f"This attack has struck {target.name} already.")
    if target.at != first.at:
        raise IllegalMove(f"{target.name} is not at {first.at}, where this attack has struck.")
    more = more._replace(struck=(*more.struck, answer.defender))
    position = position.but(queue=(more, *position.queue[1:]))
    return begin(position, Pending(more.attacker, answer.defender, more.orders))


def settled(position: P) -> P:
    """With an attack on several ended, if it can't go on."""
    more = position.queue[0] if position.queue and not position.pending else None
    if isinstance(more, MoreTargets) and not next_target(position, more):
        return _paid(position, more)
    return position


def _paid(position: P, more: MoreTargets) -> P:
    striker = position.combatants[more.attacker]
    with suppress(BucklerError):  # an edit may have taken its weapon
        attack = striker.fighter.attack(striker.state, more.orders)
        striker = striker.with_state(striker.fighter.exert(striker.state, attack))
    position = position.replacing({more.attacker: striker}, queue=position.queue[1:])
    return _counted(position, more.attacker)


def preview(position: Position, answer: str) -> Exchange:
    """How the attack that waits on a choice would end, given this answer and then the defaults."""
    pending = position.pending
    waiting = asked(position, pending) if pending else None
    if not pending or not isinstance(waiting, ChooseEffect):
        raise IllegalMove("No attack is waiting on a choice.")
    pending = pending._replace(choices=(*pending.choices, (waiting.choice.name, answer)))
    return _played(position, pending, waiting.preview.attack, waiting.preview.option)


def attack_under_way(position: Position) -> AnyAttack:
    assert position.pending, "no attack is under way"
    return _attack(position, position.pending)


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


def _attack(position: Position, pending: Pending) -> AnyAttack:
    everyone = position.combatants
    return exchange.aimed(everyone[pending.attacker], everyone[pending.defender], pending.orders)


def _played(
    position: Position, pending: Pending, attack: AnyAttack, option: Option[Any]
) -> Exchange:
    assert pending.faces is not None
    attacker, defender = (position.combatants[who] for who in pending[:2])
    return exchange.play(attacker, defender, attack, option, pending.faces, dict(pending.choices))
