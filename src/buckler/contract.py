"""The properties that the engines rely on, as checks that any game's tests can run."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any, Literal, get_args, get_origin

from buckler.core import machine, relations
from buckler.core.chance import Chance
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import face_off, play
from buckler.core.fight_rules import OUT
from buckler.core.tactics import BEST, GREEDY
from buckler.core.terms import THE_ATTACKER, AnyAttack, Option, harm
from buckler.engine.exact.odds import odds
from buckler.engine.fight import fight
from buckler.engine.simulation.simulate import simulate
from buckler.errors import BadInput, IllegalMove

_ROUNDS = 6


def check_contract(encounter: Encounter, seed: int = 0, attacks: int = 30) -> int:
    """Play random attacks with random orders and defenses, asserting every property at each.

    Gives the number of attacks that were made, which is fewer if the fight runs out.
    """
    random, start = Random(seed), encounter
    for relation in relations.among(encounter.combatants):
        assert relation.name.split() == [relation.name.lower()], (
            "a relation's name is in lower case, with no spaces"
        )
    made = 0
    while made < attacks:
        before = encounter
        encounter = encounter.with_combatants(*_some_time_later(encounter, random))
        _check_losses(start, before, encounter)
        able = [c for c in encounter.combatants if c.standing >= 0 and c.fighter.attacks(c.state)]
        if len(able) < 2:
            break
        attacker = random.choice(able)
        others = [c for c in encounter.combatants if c is not attacker and c.standing != OUT]
        defender = random.choice(others)
        if not (legal := _legal_orders(encounter, attacker, defender)):
            defender = random.choice([c for c in able if c is not attacker])
            legal = _legal_orders(encounter, attacker, defender)
        orders = random.choice(legal)
        attack = face_off(encounter, attacker.name, defender.name, orders)[2]
        menu = defender.fighter.menu(defender.state, attack.aim)
        named = [option.defense for option in menu.options] + [name for name, _ in menu.unavailable]
        if attack.maneuver:
            assert len(menu.options) == 1, "a maneuver has one option"
            assert attack.maneuver in encounter.game.maneuvers, "the game lists its maneuvers"
        else:
            assert sorted(named) == sorted(defender.fighter.defense_names), (
                "each defense comes once"
            )
        assert menu.options, "some defense is always legal"
        for row in odds(encounter, attacker.name, defender.name, **orders).options:
            assert sum(row.spread.values()) == 1, "the spread covers every outcome"
            assert next(iter(row.costs.values())) >= 0, "an attack heals nobody"
            _check_chance(row.option.chance, random)
        option = random.choice(menu.options)
        before = encounter
        after = encounter.with_combatants(*_attack(attacker, defender, attack, option, random))
        encounter = machine.settle(replace(after, round=0))[0]
        _check_losses(start, before, encounter)
        made += 1
    _check_engines(start, seed)
    return made


def _check_engines(encounter: Encounter, seed: int) -> None:
    """The simulator works from the parts of a state, and the narrated fight from the whole."""
    present = encounter.present()
    sheets = [_by_habit(sheet) for sheet in present.sheets()]
    short = present.with_sheets(sheets, present.rules.written() | {"max_rounds": _ROUNDS})
    sampled = simulate(short, 1, seed, threads=1)
    told = fight(short, sampled.typical.seed)
    for found, first, last in zip(
        sampled.combatants, short.combatants, told.end.combatants, strict=True
    ):
        ending = last.is_out, first.fighter.losses(first.state, last.state), told.rounds
        assert (found.out, tuple(found.losses.values()), sampled.typical.rounds) == ending, (
            "methods marked by_parts give the same in the engines as in Python"
        )


def _by_habit(sheet: dict[str, Any]) -> dict[str, Any]:
    """Best play takes seconds to learn, and asks nothing more of the rules than `actions`."""
    tactics = {
        key: value
        for key, value in sheet.get("tactics", {}).items()
        if key != "attack" or value != BEST
    }
    return sheet | {"tactics": {"defense": GREEDY} | tactics}


def _check_losses(*moments: Encounter) -> None:
    for first, then, now in zip(*(moment.combatants for moment in moments), strict=True):
        losses = first.fighter.losses
        steps = zip(losses(first.state, then.state), losses(then.state, now.state), strict=True)
        assert tuple(map(sum, steps)) == losses(first.state, now.state), "losses add up"


def _legal_orders(
    encounter: Encounter, attacker: Combatant, defender: Combatant
) -> list[dict[str, object]]:
    """No orders, each weapon, and each word or switch that the rules allow in another order."""
    fighter, state, kind = attacker.fighter, attacker.state, encounter.game.orders
    usual, ordered = fighter.attack(state), fighter.attack(state, kind())
    assert (usual.aim, usual.blow) == (ordered.aim, ordered.blow), "empty orders change nothing"
    with suppress(BadInput):
        fighter.attack(state, kind(weapon="no such weapon"))
        raise AssertionError("an order for a weapon that it lacks is refused")
    ways_in = [fighter.way_in(state)] if fighter.defines("way_in") else []
    assert all(way.maneuver for way in ways_in), "the way in is a maneuver"
    habitual = usual, *fighter.attacks(state), *ways_in
    assert not any(each.only_on for each in habitual), "a habit's attack can be made on anybody"
    for action in (*fighter.attacks(state), *fighter.actions(state), *ways_in):
        again = fighter.attack(state, kind.read(dict(action.orders)))
        assert (again.aim, again.blow) == (action.aim, action.blow), "its orders make it again"
    every: list[dict[str, object]] = [{}]
    for name, field in kind.model_fields.items():
        values = fighter.weapon_names if name == "weapon" else _values(field.annotation)
        every += [{name: value} for value in values]
    legal = []
    for orders in every:
        with suppress(IllegalMove):
            face_off(encounter, attacker.name, defender.name, orders)
            legal.append(orders)
    return legal


def _values(kind: object) -> Iterator[object]:
    if kind is bool:
        yield from (False, True)
    for part in get_args(kind):
        yield from [part] if get_origin(kind) is Literal else _values(part)


def _some_time_later(encounter: Encounter, random: Random) -> Iterator[Combatant]:
    for who in encounter.combatants:
        fighter = who.fighter
        if who.takes_turns and random.random() < 0.5:
            later = fighter.start_turn(fighter.end_round(fighter.end_turn(who.state)))
            assert not fighter.is_out(later), "time alone puts nobody out"
            assert fighter.shelter(later) == fighter.shelter(who.state), "nor into shelter"
            yield _in_range(who.with_state(later))


def _check_chance(chance: Chance[Any], random: Random) -> None:
    ways = 1
    for roll in chance.rolls:
        for die in roll.dice:
            ways *= die
    assert sum(chance.weights) == ways, "the weights sum to every way that the dice can fall"
    assert min(chance.weights) > 0, "only what can happen is listed"
    result = random.choice(chance.results)
    assert chance.read(chance.faces_for(result, random)) == result, (
        "faces drawn for a result give it"
    )


def _attack(
    attacker: Combatant, defender: Combatant, attack: AnyAttack, option: Option[Any], random: Random
) -> tuple[Combatant, Combatant]:
    fighter = defender.fighter
    faces = [tuple(random.randint(1, die) for die in roll.dice) for roll in option.chance.rolls]
    before = deepcopy((attacker.state, defender.state, attack))
    exchange = play(attacker, defender, attack, option, faces)
    assert (attacker.state, defender.state, attack) == before, "resolving changes no input"
    assert [roll.faces for roll in exchange.rolls] == faces, "the roll given is the one told"

    result = option.chance.read(faces)
    assert result in option.chance.results, "every roll has a weight"
    declared = fighter.declare(defender.state, option.defense)[0]
    state, effect, _ = fighter.resolve(declared, attack.blow, option.defense, result)
    for relation in (each.name for each in fighter.relations):
        if fighter.related(state, relation) == THE_ATTACKER:
            named = fighter.with_related(state, relation, attacker.name)
            assert fighter.related(named, relation) == attacker.name, "a relation takes a name"
        if fighter.related(state, relation):
            ended = fighter.with_related(state, relation, None)
            assert fighter.related(ended, relation) is None, "a relation can be ended"
    state = relations.begun(attacker, defender, state)[0]
    assert THE_ATTACKER not in exchange.attacker.related.values(), "only a target is newly related"
    assert exchange.defender.state == state, "the roll given is the one applied"
    assert exchange.steps, "every attack is told"
    backlash = harm(effect)
    assert backlash >= 0 and (fighter.backlash_name or not backlash), "backlash has a name"
    lost = attacker.fighter.health(attacker.state) - attacker.fighter.health(
        exchange.attacker.state
    )
    assert lost == exchange.backlash, "backlash is lost from health"
    return _in_range(exchange.attacker), _in_range(exchange.defender)


def _in_range(who: Combatant) -> Combatant:
    """A state is in range if a file may hold it, and it reads back the same."""
    state = who.fighter.read_state(type(who.sheet).read(who.written()).state)
    assert state == who.state and hash(state) == hash(who.state), "a state survives being written"
    assert who.fighter.health(state) > 0 or who.is_out, "one in the fight has some health"
    return who
