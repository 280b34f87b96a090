"""An attack in words: its entry in the log, and what each answer to its choice would do."""

from itertools import repeat
from typing import Any, NamedTuple

from buckler.core import machine
from buckler.core.exchange import Chosen, Exchange, declared, rating
from buckler.core.terms import AnyAttack, Option
from buckler.core.words import costs, plain, spoken
from buckler.table.log import Entry, Kind, Line, Part, Weapon
from buckler.table.scene import Member, Scene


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
            f"costs {costs(end.losses) or 'nothing'}",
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
    return _known(Entry.of(*doing(attacker, defender, attack), told=True, kind="declared"), lines)


def doing(attacker: Member, defender: Member, attack: AnyAttack) -> tuple[Part, ...]:
    if attack.maneuver:
        return attacker, f" tries to {attack.verb or plain(attack.maneuver)} ", defender
    return attacker, " attacks ", defender, Weapon(attack.weapon, " with ")


def _known(entry: Entry, lines: list[Line]) -> Entry:
    """The attacker's seat learns how its own roll went, whomever it was against."""
    return entry.model_copy(update={"lines": tuple(lines), "known_to": entry.who[:1]})


def _defense(attack: AnyAttack, option: Option[Any]) -> str:
    against = "against" if attack.maneuver else f"defense: {spoken(option.defense, 'none')},"
    return f"{against} {rating(option)} ({option.why})"


def entry(scene: Scene, exchange: Exchange) -> Entry:
    """Of an attack that waits on a choice, it tells only as far as the dice."""
    striker, target = scene[exchange.attacker.name], scene[exchange.defender.name]
    attacker, defender = both = striker.id, target.id
    opening, option = doing(striker, target, exchange.attack), exchange.option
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
        return _known(Entry.of(*opening, told=True, kind="rolled"), lines)

    about = {"attacker": (attacker,), "defender": (defender,), "both": both}
    lines += [Line(text=s.text, rule=s.rule, about=about[s.tells_of]) for s in exchange.steps]
    if lost := costs(exchange.losses):
        lines.append(Line.naming("cost to ", target, f": {lost}"))
    ending: list[Part] = []
    if exchange.backlash:
        lines.append(Line.naming("cost to ", striker, f": {exchange.backlash} damage"))
        ending += " ", striker, " is hurt in return."
    for member, who in ((target, exchange.defender), (striker, exchange.attacker)):
        ending += (" ", member, " is out.") * who.is_out
    kind: Kind = "hit" if exchange.hit else "miss"
    maneuver = exchange.attack.maneuver
    seen = ("success" if exchange.hit else "failure") if maneuver else kind
    results = (seen if maneuver else exchange.outcome), seen
    text, told = ((*opening, f": {result}.", *ending) for result in results)
    return _known(Entry.of(*text, told=told, kind=kind), lines)
