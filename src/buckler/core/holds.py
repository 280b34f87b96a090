"""A state may name another combatant as its holder. This ends the holds that can't last."""

from buckler.core import fight_rules
from buckler.core.position import P


def let_go(position: P) -> P:
    """T11: a hold ends once its holder is out or helpless, or either of the two has left."""
    held = [(n, who) for n, who in enumerate(position.combatants) if who.holder]
    if not held:
        return position
    named, freed = {who.name: who for who in position.combatants}, {}
    for index, who in held:
        holder = named.get(str(who.holder))
        beside = holder is not None and holder.at == who.at and not who.fled
        if not holder or not fight_rules.hold_lasts(holder.standing, beside):
            freed[index] = who.held_by(None)
    return position.replacing(freed) if freed else position
