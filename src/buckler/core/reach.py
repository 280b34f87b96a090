"""F10 and F11 in a position: who is engaged, and which attack can reach whom."""

from buckler.core import exchange, place_rules
from buckler.core.fight_rules import OUT
from buckler.core.orders import Orders
from buckler.core.position import Position
from buckler.core.terms import AnyAttack, Reach
from buckler.errors import IllegalMove


def is_engaged(position: Position, who: int) -> bool:
    """Whether an able enemy is at its place. Nobody is engaged in a fight without places."""
    return bool(position.places) and place_rules.is_engaged(
        len(position.combatants), who, *position.ground()
    )


def as_made(position: Position, who: int, attack: AnyAttack) -> AnyAttack:
    """What an attack comes to, if its maker has stepped in this turn."""
    turn = position.turn
    return (attack.after_step if turn and turn.who == who and turn.stepped else None) or attack


def reaches(position: Position, attacker: int, defender: int, attack: AnyAttack) -> bool:
    """Whether it can be made, as far as places go."""
    same_place = position.combatants[attacker].at == position.combatants[defender].at
    engaged = is_engaged(position, attacker)
    return not position.places or place_rules.reaches(attack.reach, engaged, same_place)


def attack_on(position: Position, attacker: int, defender: int, orders: Orders) -> AnyAttack:
    """The attack that these orders come to. Raises `IllegalMove`, with the reason, if none can.

    With places, that is by the first weapon that can reach, unless the orders name one.
    """
    striker, target = position.combatants[attacker], position.combatants[defender]
    usual = exchange.aimed(striker, target, orders)
    if not position.places:
        return usual
    for attack in striker.fighter.attacks(striker.state, orders):
        if reaches(position, attacker, defender, attack):
            exchange.in_the_open(target, attack)
            return as_made(position, attacker, attack)
    shoots = any(a.reach == Reach.FAR for a in striker.fighter.attacks(striker.state, orders))
    if shoots:
        raise IllegalMove(f"{striker.name} is engaged, and so can't attack at range.")
    raise IllegalMove(f"{target.name} is out of reach, at {target.at}.")


def further_targets(position: Position, attacker: int, struck: tuple[int, ...]) -> list[int]:
    """F11: the enemies that an attack on several may go on to, after those `struck`."""
    teams, standings, places = position.ground()
    size = len(standings)
    marks, seen = [int(who in struck) for who in range(size)], [OUT] * size
    place = places[struck[0]]
    place_rules.further_targets(size, attacker, place, teams, standings, places, marks, seen)
    return [who for who in range(size) if seen[who] != OUT]
