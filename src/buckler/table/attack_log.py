"""An attack in words: its entry in the log, and what each answer to its choice would do."""

from itertools import repeat
from typing import Any, NamedTuple

from buckler.core import machine
from buckler.core.exchange import Chosen, Exchange, declared, doing, rating
from buckler.core.game import AnyAttack, Option
from buckler.core.words import plain
from buckler.table.log import Entry, Kind, Line
from buckler.table.scene import Scene


class OpenChoice(NamedTuple):
    exchange: Exchange
    choice: Chosen
    effects: dict[str, list[str]]
    """What each answer costs the defender, and then the steps that set it apart."""


def open_choice(scene: Scene) -> OpenChoice | None:
    asked = machine.decision(scene.encounter)
    if not isinstance(asked, machine.ChooseEffect):
        return None
    ends = {answer: machine.preview(scene.encounter, answer) for answer in asked.choice.answers}
    shared = set.intersection(*(set(end.steps) for end in ends.values()))
    effects = {
        answer: [
            f"costs {_costs(end) or 'nothing'}",
            *(step.text for step in end.steps if step not in shared),
        ]
        for answer, end in ends.items()
    }
    return OpenChoice(asked.preview, asked.choice, effects)


def so_far(scene: Scene) -> Entry:
    """The entry of an attack that waits. The next step's takes its place."""
    now, asked = scene.encounter, machine.decision(scene.encounter)
    if isinstance(asked, machine.ChooseEffect):
        return entry(scene, asked.preview)
    assert now.pending, "an attack is under way"
    attacker, defender = (scene.members[index] for index in now.pending[:2])
    attack, both = machine.attack_under_way(now), (attacker.id, defender.id)
    lines = [Line(text=attack.summary, about=(attacker.id,))]
    if now.pending.defense:
        option = declared(defender.who, attack, now.pending.defense)
        lines.append(Line(text=_defense(attack, option), about=both))
    text = doing(attacker.name, defender.name, attack)
    return Entry(kind="declared", text=text, told=text, who=both, lines=tuple(lines))


def _defense(attack: AnyAttack, option: Option[Any]) -> str:
    against = "against" if attack.maneuver else f"defense: {plain(option.defense)},"
    return f"{against} {rating(option)} ({option.why})"


def entry(scene: Scene, exchange: Exchange) -> Entry:
    """Of an attack that waits on a choice, it tells only as far as the dice."""
    striker, target, option = exchange.attacker, exchange.defender, exchange.option
    attacker, defender = both = scene[striker.name].id, scene[target.name].id
    opening = doing(striker.name, target.name, exchange.attack)
    defense = _defense(exchange.attack, option)
    lines = [
        Line(text=exchange.attack.summary, about=(attacker,)),
        Line(text=defense, about=both),  # the attacker's numbers may be part of a rating
        *(Line(text=step.text, rule=step.rule, about=(defender,)) for step in exchange.declaration),
        *(
            Line.of(roll, attacker if roll.by == "attacker" else defender, bool(typed))
            for roll, typed in zip(exchange.rolls, scene.typed or repeat(()), strict=False)
        ),
    ]
    if exchange.open_choice:
        return Entry(kind="rolled", text=opening, told=opening, who=both, lines=tuple(lines))

    lines += [Line(text=step.text, rule=step.rule, about=both) for step in exchange.steps]
    if costs := _costs(exchange):
        lines.append(Line(text=f"cost to {target.name}: {costs}", about=(defender,)))
    ending = "".join(f" {who.name} is out." for who in (target, striker) if who.is_out)
    if exchange.backlash:
        text = f"cost to {striker.name}: {exchange.backlash} damage"
        lines.append(Line(text=text, about=(attacker,)))
        ending = f" {striker.name} is hurt in return.{ending}"
    kind: Kind = "hit" if exchange.hit else "miss"
    maneuver = exchange.attack.maneuver
    seen = ("success" if exchange.hit else "failure") if maneuver else kind
    results = (seen if maneuver else exchange.outcome), seen
    text, told = (f"{opening}: {result}.{ending}" for result in results)
    return Entry(kind=kind, text=text, told=told, who=both, lines=tuple(lines))


def _costs(exchange: Exchange) -> str:
    return ", ".join(
        f"{lost} {plain(name.removesuffix('_taken')).removesuffix('s' * (lost == 1))}"
        for name, lost in exchange.losses.items()
        if lost
    )
