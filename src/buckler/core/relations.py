"""A state may name another combatant, by one of its game's relations, such as a grab.

This gives a new relation the attacker's name, and ends those that can't last.
"""

from collections.abc import Iterable
from typing import Any

from buckler.core import fight_rules
from buckler.core.combatant import Combatant
from buckler.core.position import P
from buckler.core.terms import THE_ATTACKER, Relation, Step, Steps


def among(combatants: Iterable[Combatant]) -> tuple[Relation, ...]:
    """Every relation that any of these can be in."""
    return tuple(dict.fromkeys(each for who in combatants for each in who.fighter.relations))


def _lasts(relation: Relation, who: Combatant, other: Combatant | None) -> bool:
    if other is None or who.fled:
        return False
    needs = relation.needs_able, relation.needs_same_place
    return fight_rules.relation_lasts(*needs, other.standing, other.at == who.at)


def begun(attacker: Combatant, defender: Combatant, state: Any) -> tuple[Any, Steps]:
    """The state that `resolve` gave the defender, with the attacker named in it."""
    fighter, steps = defender.fighter, Steps()
    for relation in fighter.relations:
        if fighter.related(state, relation.name) == THE_ATTACKER:
            lasts = _lasts(relation, defender, attacker)
            state = fighter.with_related(state, relation.name, attacker.name if lasts else None)
            if not lasts:
                steps += (Step("F10", f"no longer {relation.name}, as the two are apart"),)
    return state, steps


def settled(position: P) -> P:
    """Without the relations that have ended."""
    if not any(who.related for who in position.combatants):
        return position
    named, changed = {who.name: who for who in position.combatants}, {}
    for index, who in enumerate(position.combatants):
        for relation, other in who.related.items():
            if not _lasts(relation, who, named.get(other)):
                who = changed[index] = who.with_related(relation, None)
    return position.replacing(changed) if changed else position
