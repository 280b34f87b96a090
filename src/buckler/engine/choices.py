"""Q5: every way to make the choice at hand, as best play weighs them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from buckler.core import machine, reach, steps
from buckler.core.exchange import read_orders
from buckler.core.position import Position
from buckler.engine.policies import habits
from buckler.errors import BucklerError, IllegalMove


class Way(NamedTuple):
    choice: dict[str, Any]
    """What is chosen, as plain data."""
    answer: machine.Answer


def ways(position: Position) -> list[Way]:
    """For the decision at hand in a fight under way. There are none where nobody has a choice."""
    asked, everyone = machine.decision(position), position.combatants
    match asked:
        case machine.ChooseDefense(menu=menu):
            return [Way({"defense": o.defense}, machine.Defend(o.defense)) for o in menu.options]
        case machine.ChoosePush():
            return [Way({"push": through}, machine.Push(through)) for through in (False, True)]
        case machine.ChooseTarget(attack=attack, targets=targets):
            return [
                Way({"target": everyone[n].name, "weapon": attack.weapon}, machine.NextTarget(n))
                for n in targets
            ]
        case machine.ChooseAction(int(who), left) if left and everyone[who].takes_turns:
            if not everyone[who].fighter.loses_turn(everyone[who].state):
                return attacks(position, who)[0] + moves(position, who)
    return []


def attacks(
    position: Position, index: int, given: Mapping[str, object] | None = None
) -> tuple[list[Way], BucklerError]:
    """By target, and then as the game lists its actions. `given` orders hold for them all.

    It also gives the reason that there would be for finding none.
    """
    who, found, refusal = position.combatants[index], {}, None
    actions = who.fighter.actions(who.state)
    keys = dict.fromkeys(["weapon", *(key for action in actions for key, _ in action.orders)])
    told = [dict(action.orders) | dict(given or {}) for action in actions]
    read = [read_orders(position.game, orders) for orders in told]
    for target, enemy in enumerate(position.combatants):
        if not position.are_enemies(index, target):
            continue
        for action, orders, checked in zip(actions, told, read, strict=True):
            if enemy.fighter.misses_the_point(action.blow):
                continue
            if not given and not reach.reaches(position, index, target, action):
                continue
            try:
                attack = reach.attack_on(position, index, target, checked)
            except BucklerError as error:
                refusal = refusal or error
                continue
            made = dict(attack.orders) or {"weapon": attack.weapon}
            choice = {
                key: None if made.get(key) == "none" and key != "weapon" else made.get(key)
                for key in keys
            }
            # After a step, an attack may count as another. The answer names the one that is made.
            answer = machine.Declare(target, orders | dict(attack.orders), index)
            found[target, attack.orders] = Way({"target": enemy.name, **choice}, answer)
    return list(found.values()), refusal or IllegalMove(f"{who.name} has nobody to attack.")


def moves(position: Position, index: int) -> list[Way]:
    """Each step that it may take on its turn, after staying where it has nobody to attack."""
    if not position.places or not position.turn or position.turn.who != index:
        return []
    places = [] if steps.why_not(position, index) else steps.neighbors(position, index)
    stay = [] if habits.targets(position, index) else [Way({"step": None}, machine.EndTurn())]
    return stay + [Way({"step": to}, machine.StepTo(to)) for to in places]
