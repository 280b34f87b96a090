"""The damage that a combatant has taken stays with it, whatever becomes of its sheet."""

from collections.abc import Mapping

from buckler.core.combatant import Combatant
from buckler.table.games.kit import Kit
from buckler.table.muster import in_state, state_of

Damage = Mapping[str, int]
"""Points lost on each of a kit's `tracks`."""


def taken(kit: Kit, who: Combatant, overflow: Damage) -> dict[str, int]:
    """What its tracks show, or the `overflow` that stands behind one that is still used up."""
    tracks = kit.tracks(who)
    shown = {name: gauge.full - gauge.left for name, gauge in tracks.items()}
    return shown | {
        name: lost for name, lost in overflow.items() if name not in tracks or not tracks[name].left
    }


def refit(
    kit: Kit, who: Combatant, fresh: Combatant, damage: Damage
) -> tuple[Combatant, dict[str, int]]:
    """`fresh` in the state of `who`, with this damage; and the damage that it has no room for."""
    room = {name: gauge.full for name, gauge in kit.tracks(fresh).items()}
    shown = {name: min(damage.get(name, 0), full) for name, full in room.items()}
    state = kit.fit(fresh, state_of(who) | kit.damaged(fresh, shown))
    return in_state(fresh, state), {name: n for name, n in damage.items() if n > room.get(name, 0)}
