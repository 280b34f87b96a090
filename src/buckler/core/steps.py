"""F10: a step to a neighboring place, from its declaration to where the mover ends up.

The core finds the enemies who stand in the way. The game says which of them guard, and what the
mover must roll.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from buckler.core import exchange, place_rules, relations
from buckler.core.chance import Rolled
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import OUT
from buckler.core.game import Game
from buckler.core.moves import (
    Answer,
    ChoosePush,
    Contest,
    Events,
    Push,
    Rolls,
    RollStep,
    Stepped,
    StepTo,
)
from buckler.core.orders import Orders
from buckler.core.position import P, Pending, Position, StepUnderWay
from buckler.core.terms import Guard, Post
from buckler.core.words import listed
from buckler.errors import BadInput, IllegalMove


def neighbors(position: Position, who: int) -> list[str]:
    """The places next to a combatant's own, in the line's order."""
    at = position.combatants[who].at
    here = position.places.index(at) if at in position.places else -2
    return [place for n, place in enumerate(position.places) if abs(n - here) == 1]


def why_not(position: Position, index: int, to: str | None = None) -> str | None:
    """Why a combatant can't step now, or can't step to that place, if so."""
    who, turn = position.combatants[index], position.turn
    if not position.places:
        return "This fight has no places."
    if who.standing == OUT:
        return f"{who.name} has fled." if who.fled else f"{who.name} is out of the fight."
    if reason := ("is helpless" if not who.takes_turns else who.fighter.immobile(who.state)):
        return f"{who.name} {reason}, and so can't move."
    if turn and turn.who == index and turn.stepped:
        return f"{who.name} has had this turn's step."
    if turn and turn.who == index and turn.attacks_made:
        return f"{who.name} has attacked, and a step comes before a turn's attacks."
    if to == who.at:
        return f"{who.name} is at {to} already."
    if to is not None and to not in neighbors(position, index):
        near = " or ".join(neighbors(position, index))
        return f"{who.name} is at {who.at}, which is not next to {to}. A step reaches only {near}."
    return None


def read_orders(game: Game, given: Mapping[str, object]) -> Orders:
    """The orders for a step. Those that only an attack can obey are refused."""
    orders = exchange.read_orders(game, given)
    for name in orders.written():
        if name not in orders.for_steps:
            takes = listed(orders.for_steps) if orders.for_steps else "none"
            raise BadInput(f"That is an option of an attack. A step takes {takes}.", name)
    return orders


def is_advancing(position: Position, mover: int, to: str, unseen: Collection[int] = ()) -> bool:
    """Whether a step to a neighboring place heads toward an enemy."""
    ground = position.ground(unseen)
    direction = position.places.index(to) - ground.places[mover]
    return place_rules.is_advancing(len(ground.places), mover, direction, *ground)


def contest(
    position: Position,
    mover: int,
    to: str,
    orders: Orders | None = None,
    unseen: Collection[int] = (),
) -> Contest | None:
    """What stands in the way of a step to a neighboring place, or None if nobody guards it.

    Those `unseen` are taken not to be there, as for one who doesn't know of them.
    """
    teams, standings, places = ground = position.ground(unseen)
    size, direction = len(places), position.places.index(to) - places[mover]
    advancing = is_advancing(position, mover, to, unseen)
    guards: dict[int, Guard] = {}
    for index, who in enumerate(position.combatants):
        if place_rules.may_guard(index, mover, direction, teams, standings, places):
            engaged = place_rules.is_engaged(size, index, *ground)
            post = Post(places[index] != places[mover], engaged, advancing)
            if guard := who.fighter.guard(who.state, post):
                guards[index] = guard
    if not guards:
        return None
    ranked = sorted(guards, key=lambda index: -guards[index].strength)
    chief, who = guards[ranked[0]], position.combatants[mover]
    check = who.fighter.step_check(who.state, chief.strength, len(ranked) - 1, orders)
    return Contest(tuple(ranked), chief.attack, check)


def on_guard(position: Position, index: int, unseen: Collection[int] = ()) -> bool:
    """Whether it would contest an enemy's step into its place."""
    who, ground = position.combatants[index], position.ground(unseen)
    if not position.places or position.team_of(who.side) is None:
        return False
    post = Post(True, place_rules.is_engaged(len(ground.places), index, *ground), True)
    return place_rules.is_able(who.standing) and bool(who.fighter.guard(who.state, post))


def begin(position: P, step: StepTo) -> tuple[P, Events]:
    if not position.turn:
        raise IllegalMove("It is nobody's turn, so nobody can step.")
    mover, to = position.turn.who, position.place_named(step.place)
    if reason := why_not(position, mover, to):
        raise IllegalMove(reason)
    orders = read_orders(position.game, step.orders)
    if contest(position, mover, to, orders):
        return position.but(queue=(StepUnderWay(mover, to, orders),)), ()
    who = position.combatants[mover]
    return _ended(position, mover, Stepped(_arrived(who, to), str(who.at), to))


def asked(position: Position, step: StepUnderWay) -> RollStep | ChoosePush | None:
    """What a step waits for, or None if an edit has left it nothing to wait for."""
    if not position.turn or position.turn.who != step.who or why_not(position, step.who, step.to):
        return None
    found = contest(position, step.who, step.to, step.orders)
    if not found or step.faces is None:
        return found and RollStep(step.who, step.to, found)
    dice = [roll.dice for roll in found.check.chance.rolls]
    if [len(each) for each in dice] != [len(shown) for shown in step.faces]:
        return None
    rolls = exchange.fell(found.check, step.faces)
    return None if _succeeds(found, rolls) else ChoosePush(step.who, step.to, found, rolls)


def go_on(position: P, step: StepUnderWay, answer: Answer) -> tuple[P, Events]:
    waiting, who = asked(position, step), position.combatants[step.who]
    assert waiting, "a step with nothing to wait for has been settled"
    found, rest = waiting.contest, position.but(queue=position.queue[1:])
    guards = tuple(position.combatants[guard].name for guard in found.guards)
    tried = Stepped(who, str(who.at), step.to, guards, found.check)
    if isinstance(waiting, RollStep):
        if not isinstance(answer, Rolls):
            raise IllegalMove("A step is waiting on its dice.")
        rolls = exchange.fell(found.check, answer.faces)
        if _succeeds(found, rolls):
            return _ended(rest, step.who, tried._replace(mover=_arrived(who, step.to), rolls=rolls))
        failed = step._replace(faces=tuple(roll.faces for roll in rolls))
        return position.but(queue=(failed, *rest.queue)), ()
    if not isinstance(answer, Push):
        raise IllegalMove(f"{who.name} must first stop or push through.")
    if answer.through:
        orders = exchange.read_orders(position.game, dict(found.attack.orders))
        rest = rest.but(pending=Pending(found.guards[0], step.who, orders))
        tried = tried._replace(mover=_arrived(who, step.to))
    return _ended(rest, step.who, tried._replace(rolls=waiting.rolls, succeeded=False))


def _succeeds(found: Contest, rolls: tuple[Rolled, ...]) -> bool:
    return found.check.chance.read([roll.faces for roll in rolls])


def _arrived(who: Combatant, to: str) -> Combatant:
    return replace(who, state=who.fighter.arrive(who.state), at=to)


def _ended(position: P, mover: int, told: Stepped) -> tuple[P, Events]:
    assert position.turn, "a step is made in a turn"
    turn = position.turn._replace(stepped=True)
    return relations.settled(position.replacing({mover: told.mover}, turn=turn)), (told,)
