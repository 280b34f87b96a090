"""Why one defense beats another, read from what each leaves and costs. It knows no game."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

from buckler.core import machine
from buckler.core.position import Position
from buckler.core.words import amount, percent, plain, spoken
from buckler.engine.exact.odds import Odds, OptionOdds
from buckler.engine.policies import greedy, habits
from buckler.table.advice.questions import Way, too_close
from buckler.table.play.ground import usual_attack

_MOST_REASONS = 2
_TRIFLE = 0.02  # of a chance or an expected cost: less explains nothing


class _Chance(NamedTuple):
    """What the defender has open to it when somebody next acts."""

    actor: int
    open: tuple[str, ...]
    """Its defenses or, where it is the actor, its weapons."""


def why(now: Position, odds: Odds, best: Way, other: Way, error: float) -> str:
    """A sentence to follow the best defense's name. `now` has the attack declared."""
    ours, theirs = odds[best.name], odds[other.name]
    found = [*islice(_kept(now, best.name, other.name), 1), *_gains(odds, ours, theirs)]
    rival = spoken(other.name)
    if too_close(best, other, error):
        return f"is about as good as {rival}{''.join(f', and {each}' for each in found[:1])}."
    harm = odds.defender.fighter.loss_names[0]
    reasons = " and ".join(found[:_MOST_REASONS]) or "does better over the rest of the fight"
    price = f", though it costs more {_loss(harm)} now" * _exceeds(ours, theirs, harm)
    return f"beats {rival}: it {reasons}{price}."


def _exceeds(one: OptionOdds, other: OptionOdds, cost: str) -> bool:
    return one.costs[cost] - other.costs[cost] >= _TRIFLE


def _kept(now: Position, ours: str, theirs: str) -> Iterator[str]:
    """What only the one defense leaves open, at each turn that is to come."""
    assert now.pending
    index, name = now.pending.defender, now.combatants[now.pending.defender].name
    other = {chance.actor: chance.open for chance in _coming(now, theirs)}
    for actor, mine in _coming(now, ours):
        if spared := [each for each in mine if each not in other.get(actor, mine)]:
            if actor == index:
                yield f"keeps {name}’s {spared[0]} free to attack"
            else:
                whom = now.combatants[actor].name + "’s next attack" * (actor == now.pending[0])
                yield f"keeps {name}’s {spoken(spared[0])} for {whom}"


def _coming(now: Position, defense: str) -> Iterator[_Chance]:
    """One round on from this defense, as though nobody did anything more."""
    assert now.pending
    attacker, index = now.pending[:2]
    who, turn = now.combatants[index], now.turn
    paid = who.with_state(who.fighter.declare(who.state, defense)[0])
    if turn and turn.who == attacker:
        turn = turn._replace(attacks_made=turn.attacks_made + 1)
    now, seen = replace(now.replacing({index: paid}), pending=None, queue=(), turn=turn), set()
    for _ in range(len(now.combatants) + 1):
        asked, who = machine.decision(now), now.combatants[index]
        if not isinstance(asked, machine.ChooseAction):
            return
        if asked.who is not None and asked.attacks_left and asked.who not in seen:
            seen.add(asked.who)
            if asked.who == index:
                attacks = (a for a in who.fighter.actions(who.state) if not a.maneuver)
                yield _Chance(index, tuple(attack.weapon for attack in attacks))
            elif index in habits.targets(now, asked.who) or _may_pick(now, asked.who, index):
                attack = usual_attack(now, asked.who, index)
                assert attack, "one who will attack has something to do it with"
                menu = who.fighter.menu(who.state, attack.aim)
                yield _Chance(asked.who, tuple(option.defense for option in menu.options))
        now = machine.apply(now, machine.EndTurn())[0]


def _may_pick(now: Position, actor: int, target: int) -> bool:
    who = now.combatants[actor]
    return who.will_attack and who.fighter.attacks_best and now.are_enemies(actor, target)


def _gains(odds: Odds, ours: OptionOdds, theirs: OptionOdds) -> Iterator[str]:
    """What is better about this attack alone, the weightiest first."""
    fighter = odds.defender.fighter
    if (finish := _finishes(odds, ours)) - _finishes(odds, theirs) >= _TRIFLE:
        yield f"may finish {odds.attacker.name} ({percent(finish, 0)})"
    if theirs.out - ours.out >= _TRIFLE:
        both = f"{percent(ours.out, 0)} against {percent(theirs.out, 0)}"
        yield f"is less likely to leave {odds.defender.name} out ({both})"
    for name, cost in ours.costs.items():
        both = f"{amount(cost)} against {amount(theirs.costs[name])}"
        if name == fighter.backlash_name:
            if _exceeds(ours, theirs, name):
                yield f"hurts {odds.attacker.name} more in return ({both})"
        elif _exceeds(theirs, ours, name):
            yield f"costs {'fewer' if name.endswith('s') else 'less'} {_loss(name)} now ({both})"


def _finishes(odds: Odds, row: OptionOdds) -> float:
    who, health = odds.defender, odds.attacker.fighter.health(odds.attacker.state)
    found = greedy.outcomes(who.fighter, who.state, odds.attack, row.option, health)
    chance = row.option.chance
    return sum(compress(chance.weights, (each >= health for each in found.backlash))) / chance.total


def _loss(name: str) -> str:
    return plain(name.removesuffix("_taken"))
