"""F6: the answers that a combatant's tactics give the turn machine when no person does.

A habit looks no further than the attack at hand. It ranks the targets by a fixed rule, and takes
the first legal defense on a list, or else greedy's.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

from buckler.core import fight_rules, initiative, machine, morale, place_rules, reach
from buckler.core.chance import Chance, Faces
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import NAMED, OUT
from buckler.core.position import Position
from buckler.core.tactics import GREEDY, kind_of
from buckler.core.terms import AnyAttack, Menu, Option, Reach
from buckler.engine.policies import footwork, greedy

Habit = tuple[str, ...]
"""A habit of defense, as a sheet's tactics give it: a priority list, or `greedy` alone."""
GREEDY_HABIT: Habit = (GREEDY,)


class Fallback(NamedTuple):
    """The plain habits that a side plays where its sheets say `best`."""

    defense: Habit | None = None
    """None leaves its defenses to best play."""
    attack: bool = False
    """Whether it makes its usual attack, on the targets of `focus`."""
    move: str | None = None
    """How it steps, in place of its sheets' `move`. Best play steps so unless it finds better."""

    @property
    def replaces_best(self) -> bool:
        return bool(self.defense or self.attack)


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


def defend(
    attacker: Combatant,
    defender: Combatant,
    attack: AnyAttack,
    menu: Menu[Any] | None = None,
    habit: Habit | None = None,
) -> Option[Any]:
    """The option that a habit takes, by default the defender's own.

    Giving its `menu` saves finding it again.
    """
    fighter, state = defender.fighter, defender.state
    options = (menu or fighter.menu(state, attack.aim)).options
    priority = habit or fighter.priority
    if priority is not None and priority != GREEDY_HABIT:
        return options[first_legal(priority, [option.defense for option in options])]
    health = attacker.fighter.health(attacker.state)
    return options[greedy.pick(fighter, state, attack, options, health)]


def ranks(position: Position, index: int) -> list[int]:
    """A combatant's habit of targets, as `fight_rules.targets` reads it."""
    everyone, size = position.combatants, len(position.combatants)
    habit = everyone[index].sheet.tactics.target
    if everyone[index].fighter.attacks_best or habit == "focus":
        found = [0] * size
    elif isinstance(habit, str):
        found = [*{"first": range(-size, 0), "weakest": range(size), "random": [-1] * size}[habit]]
    else:
        named = list(dict.fromkeys(who for name in habit for who in position.called(name)))
        found = [NAMED + named.index(who) if who in named else 0 for who in range(size)]
    teams = position.ground().teams
    enemies = [n for n, team in enumerate(teams) if fight_rules.are_enemies(teams[index], team)]
    enemies.sort(key=found.__getitem__)
    ranked = [len(enemies)] * (1 + 2 * len(enemies))
    ranked[1::2], ranked[2::2] = enemies, map(found.__getitem__, enemies)
    return ranked


def has_way_in(who: Combatant) -> bool:
    """Whether it goes after the sheltered, when there is nobody else."""
    focuses = who.sheet.tactics.target not in ("first", "weakest", "random")
    return who.fighter.defines("way_in") and (focuses or who.fighter.attacks_best)


def targets(position: Position, index: int, unseen: Collection[int] = ()) -> list[int]:
    """Those whom a combatant's habit would go for now, each as likely as the others."""
    return _plan(position, index, unseen)[1]


def _picked(position: Position, index: int, seen: list[int], way_in: bool) -> list[int]:
    found = [0] * len(seen)
    return found[: fight_rules.targets(len(seen), ranks(position, index), seen, way_in, found)]


def _plan(
    position: Position, index: int, unseen: Collection[int]
) -> tuple[dict[str, str], list[int]]:
    """The orders that pick its weapon, and its targets."""
    who, ground = position.combatants[index], position.ground(unseen)
    if not who.will_attack or who.fighter.loses_turn(who.state):
        return {}, []
    if not position.places:
        return {}, _picked(position, index, ground.standings, has_way_in(who))
    engaged, seen = reach.is_engaged(position, index), [OUT] * len(ground.places)

    def prospect(how_far: Reach) -> int:
        return place_rules.in_reach(len(seen), index, how_far, engaged, *ground, seen)

    attack = max(who.fighter.attacks(who.state), key=lambda attack: prospect(attack.reach))
    if prospect(attack.reach) == place_rules.NO_TARGET:
        prospect(Reach.NEAR)
        return {}, _picked(position, index, seen, True) if has_way_in(who) and not engaged else []
    return dict(attack.orders), _picked(position, index, seen, False)


def further_targets(
    position: Position, asked: machine.ChooseTarget, unseen: Collection[int] = ()
) -> list[int]:
    """F11: those whom an attack on several would go on to, each as likely as the others."""
    standings = position.ground(unseen).standings
    seen = [standing if who in asked.targets else OUT for who, standing in enumerate(standings)]
    return _picked(position, asked.who, seen, False)


def _action(
    position: Position, who: int, dice: Dice, unseen: Collection[int], move: str | None
) -> machine.Answer:
    if morale.reason(position):
        return machine.Flee()
    if place := footwork.step(position, who, move, unseen):
        return machine.StepTo(place)
    attacker, (orders, found) = position.combatants[who], _plan(position, who, unseen)
    if not found:
        return machine.EndTurn()
    target = found[dice.pick(len(found))]
    if position.combatants[target].standing < 0:
        orders = dict(attacker.fighter.way_in(attacker.state).orders)
    return machine.Declare(target, orders)


def answer(
    position: Position,
    asked: machine.Decision,
    dice: Dice,
    unseen: Collection[int] = (),
    move: str | None = None,
) -> machine.Answer:
    """The habit's answer. In place of `best`, that is `focus`, the usual attack and `greedy`.

    `unseen` are those whom the attacker doesn't know to be there, and `move` stands in for the
    tactic of that name.
    """
    everyone = position.combatants
    match asked:
        case machine.RollInitiative(rollers, chance):
            rolled = {who: chance.read(dice.roll(chance)) for who in rollers}
            return machine.Start(initiative.totals(position, rolled))
        case machine.ChooseAction(int(who), left) if left:
            return _action(position, who, dice, unseen, move)
        case machine.ChooseTarget():
            found = further_targets(position, asked, unseen)
            return machine.NextTarget(found[dice.pick(len(found))] if found else None)
        case machine.RollStep(contest=contest):
            return machine.Rolls(dice.roll(contest.check.chance))
        case machine.ChoosePush():
            return machine.Push(footwork.pushes(position, asked, move))
        case machine.ChooseDefense(who, by, attack, menu):
            return machine.Defend(defend(everyone[by], everyone[who], attack, menu).defense)
        case machine.RollDice(option):
            return machine.Rolls(dice.roll(option.chance))
        case machine.ChooseEffect(choice):
            return machine.Pick(choice.answer)
    return machine.EndTurn()
