"""F6: the answers that a combatant's tactics give the turn machine when no person does."""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from buckler.core import fight_rules, machine
from buckler.core.chance import Chance, Faces
from buckler.core.combatant import Combatant
from buckler.core.game import AnyAttack, Option
from buckler.core.position import Position
from buckler.core.sheet import kind_of
from buckler.engine.policies import greedy


class Dice(Protocol):
    """Where luck comes from."""

    def pick(self, count: int) -> int: ...
    def roll(self, chance: Chance[Any]) -> list[Faces]: ...


def preference(priority: Sequence[str], defense: str) -> int:
    """The place of the first entry in a priority list that names a defense, or else past them."""
    naming = (n for n, entry in enumerate(priority) if entry in (defense, kind_of(defense)))
    return next(naming, len(priority))


def first_legal(priority: Sequence[str], defenses: Sequence[str]) -> int:
    """The place of a priority list's pick, which falls back on the no-choice defense."""
    return min(range(len(defenses)), key=lambda place: preference(priority, defenses[place]))


def defend(attacker: Combatant, defender: Combatant, attack: AnyAttack) -> Option[Any]:
    """The option that the defender's habit takes."""
    fighter, state = defender.fighter, defender.state
    options = fighter.menu(state, attack.aim).options
    if fighter.priority is not None:
        return options[first_legal(fighter.priority, [option.defense for option in options])]
    return options[greedy.pick(fighter, state, attack, attacker.fighter.health(attacker.state))]


def targets(position: Position, index: int, unseen: Collection[int] = ()) -> list[int]:
    """Those whom a combatant's habit would attack now, each as likely as the others."""
    who, everyone = position.combatants[index], position.combatants
    if not who.will_attack:
        return []
    standing = [fight_rules.OUT if n in unseen else c.standing for n, c in enumerate(everyone)]
    sides = [int(other.side == who.side) for other in everyone]
    found, habit = [0] * len(everyone), fight_rules.TARGETING[who.sheet.tactics.target]
    return found[: fight_rules.targets(habit, len(everyone), sides, 1, standing, found)]


def answer(
    position: Position, asked: machine.Decision, dice: Dice, unseen: Collection[int] = ()
) -> machine.Answer:
    """`unseen` are those whom the attacker doesn't know to be there."""
    everyone = position.combatants
    match asked:
        case machine.RollInitiative(rollers, chance):
            rolled = {who: chance.read(dice.roll(chance)) for who in rollers}
            return machine.Start({n: r + everyone[n].sheet.initiative for n, r in rolled.items()})
        case machine.ChooseAction(int(who), left) if left:
            if found := targets(position, who, unseen):
                return machine.Declare(found[dice.pick(len(found))])
        case machine.ChooseDefense(who, attacker, attack):
            return machine.Defend(defend(everyone[attacker], everyone[who], attack).defense)
        case machine.RollDice(option):
            return machine.Rolls(dice.roll(option.chance))
        case machine.ChooseEffect(choice):
            return machine.Pick(choice.answer)
    return machine.EndTurn()
