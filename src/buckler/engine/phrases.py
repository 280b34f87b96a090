"""Options and rolls in a few words, for a review and for a fight that is told briefly."""

from typing import NamedTuple

from buckler.core import machine
from buckler.core.exchange import Exchange, doing
from buckler.core.position import Position
from buckler.core.words import costs, listed, plain, spoken


class Phrase(NamedTuple):
    """An option in words. The one whom it names is kept apart, so that a mask can replace it."""

    lead: str
    whom: str = ""
    rest: str = ""

    def __str__(self) -> str:
        return "".join(self)


def option(position: Position, answer: machine.Answer, after: Position) -> Phrase:
    """What a combatant chooses with this answer, which leads to `after`."""
    names = [who.name for who in position.combatants]
    match answer, position.pending:
        case machine.Declare(defender), _:
            return _attack(names[defender], after)
        case machine.Defend(defense), pending if pending:
            declared = after.pending and after.pending.defense
            return Phrase(f"{spoken(declared or defense)} against ", names[pending.attacker])
        case machine.Pick(picked), pending if pending:
            return Phrase("", names[pending.defender], f"’s {plain(picked)}")
        case machine.NextTarget(int(defender)), _:
            return Phrase("", names[defender], " as the next target")
        case machine.NextTarget(), _:
            return Phrase("no further target")
        case machine.StepTo(place), _:
            return Phrase(f"a step to {position.place_named(place)}")
        case machine.Push(through), _:
            return Phrase("pushing through" if through else "stopping short")
        case machine.Flee(), _:
            return Phrase("flight")
        case machine.Delay(), _:
            return Phrase("a delay")
    return Phrase("ending the turn")


def _attack(target: str, declared: Position) -> Phrase:
    attack = machine.attack_under_way(declared)
    if attack.maneuver:
        return Phrase(f"trying to {attack.verb or plain(attack.maneuver)} ", target)
    own = (
        f"{plain(order)}: {plain(value)}"
        for order, value in attack.orders
        if order != "weapon" and value != "none"
    )
    details = ", ".join(own)
    return Phrase(
        "an attack on ", target, f" with {attack.weapon}" + f" ({details})" * bool(details)
    )


def brief(deed: machine.Deed) -> str:
    """An attack, a step or a flight in one sentence."""
    return f"{roll(deed) if isinstance(deed, Exchange) else deed.headline()}."


def roll(exchange: Exchange) -> str:
    """How an attack's dice fell. Of one that waits on a choice, it doesn't tell the harm."""
    attacker, defender, attack = exchange.attacker, exchange.defender, exchange.attack
    if attack.maneuver:
        result = "succeeds" if exchange.hit else "fails"
        return f"{doing(attacker.name, defender.name, attack)} and {result}"
    verb = "hits" if exchange.hit else "misses"
    defense = spoken(exchange.option.defense)
    told = [f"{attacker.name} {verb} {defender.name} ({defense}) with {attack.weapon}"]
    if exchange.open_choice:
        return f"{told[0]} ({exchange.outcome})"
    if exchange.hit:
        told[0] += f" for {costs(exchange.losses) or 'no harm'}"
    told += ["is hurt in return"] * bool(exchange.backlash and not attacker.is_out)
    told += [f"puts {defender.name} out"] * defender.is_out
    told += ["is put out in return"] * attacker.is_out
    return listed(told)
