"""One attack, from the declaration to where the wounds land."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckler.core import relations
from buckler.core.chance import Rolled
from buckler.core.combatant import Combatant
from buckler.core.fields import keyed
from buckler.core.game import Game
from buckler.core.memo import recent
from buckler.core.orders import Orders
from buckler.core.position import Position
from buckler.core.tactics import kind_of, read_priority
from buckler.core.terms import AnyAttack, Option, Steps
from buckler.core.words import choose, counted, plain, quote, spoken
from buckler.errors import BadInput, IllegalMove


class Chosen(NamedTuple):
    """A choice that came up after the roll, and its answer."""

    name: str
    prompt: str
    answers: tuple[str, ...]
    answer: str
    given: bool
    """False where nobody answered, so that the default was taken."""
    by: str
    """Whose choice it is: the "attacker" or the "game master"."""


@dataclass(frozen=True)
class Exchange:
    """One attack as it was played."""

    attacker: Combatant
    """The attacker, as the attack left it."""
    defender: Combatant
    """The defender, as the attack left it."""
    attack: AnyAttack
    """The attack that was made."""
    option: Option[Any]
    """The defense that was declared."""
    declaration: Steps
    """What the defense cost before the roll."""
    rolls: tuple[Rolled, ...]
    """Each roll, with its `dice` and `faces`."""
    hit: bool
    """Whether it hit."""
    outcome: str
    """The kind of result in a word or two, such as `miss`."""
    losses: dict[str, int]
    """What the defender lost, by the game's names for its losses."""
    backlash: int
    """The health that the attacker lost."""
    steps: Steps
    """What followed from the roll, each with its rule's number."""
    choices: tuple[Chosen, ...]
    """The choices that the dice left open, with the answers that were taken."""
    effect: Any = 0
    """On the attacker, as the game's `resolve` gave it. `backlash` is the health that it cost."""

    @property
    def open_choice(self) -> Chosen | None:
        """The first real choice that nobody has answered."""
        return next((c for c in self.choices if not c.given and len(c.answers) > 1), None)

    def headline(self) -> str:
        """Who attacked whom and how, in one line."""
        return (
            f"{doing(self.attacker.name, self.defender.name, self.attack)} ({self.attack.summary})"
        )

    def details(self) -> list[str]:
        """The defense, the dice, each step, and how those hurt now stand."""
        defense = spoken(self.option.defense, "none")
        against = "against" if self.attack.maneuver else f"defense: {defense},"
        lines = [f"{against} {rating(self.option)} ({self.option.why})"]
        lines += [*map(str, self.declaration), *map(str, self.rolls), *map(str, self.steps)]
        changed = [(self.defender, any(self.losses.values())), (self.attacker, self.backlash)]
        return lines + [f"{who.name}: {who.describe()}" for who, lost in changed if lost]


def doing(attacker: str, defender: str, attack: AnyAttack) -> str:
    if attack.maneuver:
        return f"{attacker} tries to {attack.verb or plain(attack.maneuver)} {defender}"
    return f"{attacker} attacks {defender} with {attack.weapon}"


def rating(option: Option[Any]) -> str:
    """`DC 15`, or `pool 3d6`."""
    label, value = option.rating
    return f"{label.upper() if len(label) <= 2 else label} {value}"


def in_the_open(combatant: Combatant, attack: AnyAttack | None = None) -> Combatant:
    """Refuse one who is out of the fight, or sheltered from attacks."""
    if combatant.fled:
        raise IllegalMove(f"{combatant.name} has fled.")
    if combatant.is_out:
        raise IllegalMove(f"{combatant.name} is out of the fight.")
    if reason := combatant.fighter.shelter(combatant.state, attack.aim if attack else None):
        raise IllegalMove(f"{combatant.name} is {reason}.")
    return combatant


@recent
def _no_orders(kind: type[Orders]) -> Orders:
    return kind()


def read_orders(game: Game, orders: Mapping[str, object]) -> Orders:
    given = {name: value for name, value in orders.items() if value is not None}
    if not given:
        return _no_orders(game.orders)
    return game.orders.read(keyed(given, game.orders.model_fields, f"option for {game.title}"))


def aimed(attacker: Combatant, defender: Combatant, orders: Orders) -> AnyAttack:
    """The attack between two, if it can be made."""
    if attacker is defender:
        raise IllegalMove(f"{attacker.name} can't be both the attacker and the defender.")
    attack = attacker.fighter.attack(in_the_open(attacker).state, orders)
    if attack.only_on and attacker.related.get(attack.only_on) != defender.name:
        raise IllegalMove(f"{attacker.name} is not {attack.only_on.name} by {defender.name}.")
    in_the_open(defender, attack)
    return attack


def face_off(
    encounter: Position, attacker: str, defender: str, orders: Mapping[str, object]
) -> tuple[Combatant, Combatant, AnyAttack]:
    """The two by name, and the attack between them."""
    striker, target = encounter[attacker], encounter[defender]
    return striker, target, aimed(striker, target, read_orders(encounter.game, orders))


def declared(defender: Combatant, attack: AnyAttack, defense: str) -> Option[Any]:
    """The option of that name, or the reason that it is unavailable."""
    menu = defender.fighter.menu(defender.state, attack.aim)
    names = defender.fighter.defense_names
    wanted = defense if defense in names else (read_priority([defense], names) or (defense,))[0]
    for option in menu.options:
        if wanted in (option.defense, kind_of(option.defense)):
            return option
    for name, reason in menu.unavailable:
        if wanted in (name, kind_of(name)):
            raise IllegalMove(f"{defender.name} can't use {spoken(name)}: {reason}.")
    raise BadInput(f"{quote(defense)} is a tactic. Name the defense itself.")


def fell(option: Option[Any], faces: Sequence[Sequence[int]]) -> tuple[Rolled, ...]:
    """An option's rolls, from a sequence of faces for each."""
    wanted = option.chance.rolls
    if len(faces) != len(wanted) or not all(isinstance(shown, Sequence) for shown in faces):
        labels = ", ".join(roll.label for roll in wanted)
        raise BadInput(f"Give {counted(len(wanted), 'list')} of faces: {labels}.")
    return tuple(roll.fell(shown) for roll, shown in zip(wanted, faces, strict=True))


def play(
    attacker: Combatant,
    defender: Combatant,
    attack: AnyAttack,
    option: Option[Any],
    faces: Sequence[Sequence[int]],
    choices: Mapping[str, str] | None = None,
) -> Exchange:
    """Resolve a legal option from its dice: a sequence of faces for each of its rolls."""
    rolls = fell(option, faces)
    result = option.chance.read([roll.faces for roll in rolls])

    fighter, blow, chosen = defender.fighter, attack.blow, []
    state, paid = fighter.declare(defender.state, option.defense)
    for by, ask in (("game master", fighter.gm_choice), ("attacker", fighter.attacker_choice)):
        while choice := ask(state, blow, option.defense, result):
            blows, given = dict(choice.answers), (choices or {}).get(choice.name)
            answer = choice.default if given is None else choose(given, blows, choice.name)
            answers = tuple(a for a in blows if a not in choice.pointless or a == answer)
            chosen.append(Chosen(choice.name, choice.prompt, answers, answer, bool(given), by))
            blow = blows[answer]
    state, effect, steps = fighter.resolve(state, blow, option.defense, result)
    state, ended_at_once = relations.begun(attacker, defender, state)

    after = attacker.with_state(attacker.fighter.exert(attacker.state, attack)).suffering(effect)
    losses = fighter.losses(defender.state, state)
    return Exchange(
        after,
        defender.with_state(state),
        attack,
        option,
        paid,
        rolls,
        fighter.is_hit(result),
        fighter.grade(result, losses)[1],
        dict(zip(fighter.loss_names, losses, strict=True)),
        attacker.fighter.health(attacker.state) - attacker.fighter.health(after.state),
        steps + ended_at_once,
        tuple(chosen),
        effect,
    )


def resolve(
    encounter: Position,
    attacker: str,
    defender: str,
    defense: str,
    faces: Sequence[Sequence[int]],
    *,
    choices: Mapping[str, str] | None = None,
    **orders: object,
) -> Exchange:
    """Resolve one attack from given faces, largest die first in each roll.

    The encounter is left as it was: `encounter.with_combatants(exchange.attacker,
    exchange.defender)` is the one that follows. `choices` answers what the rules leave open after
    the roll by the game's names for those choices, and `orders` are as for `odds`.
    """
    striker, target, attack = face_off(encounter, attacker, defender, orders)
    return play(striker, target, attack, declared(target, attack, defense), faces, choices)
