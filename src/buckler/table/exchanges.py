"""One attack at the table: from its dice to the next scene and the log's account of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.exchange import Chosen, Exchange, face_off, rating, resolve
from buckler.core.game import AnyAttack
from buckler.core.words import counted, plain
from buckler.errors import IllegalMove, TooLarge
from buckler.table import limits
from buckler.table.flow import Outcome
from buckler.table.log import Entry, Line
from buckler.table.scene import Declared, Scene, Seat


class Question(NamedTuple):
    """A choice that a rolled attack waits on."""

    exchange: Exchange
    choice: Chosen
    effects: dict[str, list[str]]
    """What each answer costs the defender, and then the steps that set it apart."""


def on_the_field(scene: Scene, name: str) -> Seat:
    seat = scene.seat(name)
    if seat.fled:
        raise IllegalMove(f"{seat.name} has fled.")
    return seat


def squared_up(
    scene: Scene, attacker: str, defender: str, orders: Mapping[str, object]
) -> tuple[Combatant, Combatant, AnyAttack]:
    """`face_off`, if the attack is quick enough to work out while others wait on the table."""
    striker, target, attack = face_off(scene.encounter, attacker, defender, orders)
    if scene.kit.combinations(attack, target) > limits.ATTACK_COMBINATIONS:
        raise TooLarge(
            f"The defenses to this attack pass the table's limit of {limits.ATTACK_COMBINATIONS:,} "
            f"combinations of readings. Use fewer dice, or give {target.name} fewer weapons."
        )
    return striker, target, attack


def replay(scene: Scene, declared: Declared, answers: Mapping[str, str] | None = None) -> Exchange:
    return resolve(
        scene.encounter,
        declared.attacker,
        declared.defender,
        declared.defense,
        declared.faces,
        choices={**declared.choices, **(answers or {})},
        **declared.orders,
    )


def open_choice(exchange: Exchange) -> Chosen | None:
    return next((c for c in exchange.choices if not c.given and len(c.answers) > 1), None)


def question(scene: Scene) -> Question | None:
    if not scene.pending or not (choice := open_choice(exchange := replay(scene, scene.pending))):
        return None
    ends = {a: replay(scene, scene.pending, {choice.name: a}) for a in choice.answers}
    shared = set.intersection(*(set(end.steps) for end in ends.values()))
    effects = {
        answer: [
            f"costs {_costs(end) or 'nothing'}",
            *(step.text for step in end.steps if step not in shared),
        ]
        for answer, end in ends.items()
    }
    return Question(exchange, choice, effects)


def settle(scene: Scene, declared: Declared, ask: bool) -> Outcome:
    """Finish an attack or, with `ask`, stop at the first choice that is still open."""
    exchange = replay(scene, declared)
    attacker, defender = scene.seat(declared.attacker), scene.seat(declared.defender)
    opening = f"{attacker.name} attacks {defender.name} with {exchange.attack.weapon}"
    lines = _dice_lines(exchange, declared, attacker.id, defender.id)
    who = attacker.id, defender.id
    if ask and open_choice(exchange):
        entry = Entry(kind="rolled", text=opening, told=opening, who=who, lines=lines)
        return Outcome(replace(scene, pending=declared), (entry,))

    striker = exchange.attacker
    if scene.kit.keeps_weapon_in_hand and declared.orders.get("weapon"):
        striker = scene.revised(striker, tactics=preferring(attacker, exchange.attack.weapon))
    after = replace(
        scene.with_who(attacker, striker).with_who(defender, exchange.defender),
        pending=None,
        attacks_made=scene.attacks_made + (attacker.id == scene.turn),
    )
    fallen = "".join(f" {c.name} is out." for c in (exchange.defender, striker) if c.is_out)
    struck_back = f" {attacker.name} is hurt in return." * bool(exchange.backlash)
    entry = Entry(
        kind="hit" if exchange.hit else "miss",
        text=f"{opening}: {exchange.outcome}.{struck_back}{fallen}",
        told=f"{opening}: {'hit' if exchange.hit else 'miss'}.{struck_back}{fallen}",
        who=who,
        lines=lines + _result_lines(exchange, attacker.id, defender.id),
    )
    return Outcome(after, (entry,))


def preferring(seat: Seat, weapon: str) -> dict[str, Any]:
    """Its tactics, with this weapon as the one to prefer."""
    return dict(seat.stored["sheet"]["tactics"], weapon=weapon)


def _dice_lines(
    exchange: Exchange, declared: Declared, attacker: int, defender: int
) -> tuple[Line, ...]:
    option = exchange.option
    rollers = {"attacker": attacker, "defender": defender}
    return (
        Line(text=exchange.attack.summary, about=(attacker,)),
        # A DC has the attacker's pressure in it.
        Line(
            text=f"defense: {plain(option.defense)}, {rating(option)} ({option.why})",
            about=(attacker, defender),
        ),
        *(Line(text=step.text, rule=step.rule, about=(defender,)) for step in exchange.declaration),
        *(
            Line.of(roll, rollers[roll.by], typed)
            for roll, typed in zip(exchange.rolls, declared.typed, strict=True)
        ),
    )


def _result_lines(exchange: Exchange, attacker: int, defender: int) -> tuple[Line, ...]:
    lines = [
        Line(text=step.text, rule=step.rule, about=(attacker, defender)) for step in exchange.steps
    ]
    if costs := _costs(exchange):
        lines.append(Line(text=f"cost to {exchange.defender.name}: {costs}", about=(defender,)))
    if exchange.backlash:
        text = f"cost to {exchange.attacker.name}: {exchange.backlash} damage"
        lines.append(Line(text=text, about=(attacker,)))
    return tuple(lines)


def _costs(exchange: Exchange) -> str:
    return ", ".join(
        counted(lost, "wound") if name == "wounds" else f"{lost} {name.removesuffix('_taken')}"
        for name, lost in exchange.losses.items()
        if lost
    )
