"""What is counted of a party as it arrives at a fight, and as it leaves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler.core.combatant import Combatant
from buckler.days.carrying import Traveler
from buckler.days.results import Arrival
from buckler.engine.simulation.simulate import TOLLS
from buckler.engine.simulation.varied import Ended, Parties
from buckler.engine.transitions.store import Numbers
from buckler.table.combatants import in_state


def arrival(who: Combatant, parties: Parties, member: int) -> Arrival:
    fighter, fresh = who.fighter, in_state(who, {}).state
    places, counts = np.unique(parties.rows[:, member], return_counts=True)
    states = (parties.states[member][place] for place in places.tolist())
    there = [
        (fighter.health(state), fighter.losses(fresh, state), state, days)
        for state, days in zip(states, counts.tolist(), strict=True)
        if state is not None and not fighter.is_out(state)
    ]
    if not there:
        return Arrival(who.name, 0, None, {}, "", who.full_health)
    there.sort(key=lambda each: (-each[0], each[1]))
    healths, losses, found, days = zip(*there, strict=True)
    middle = found[int(np.searchsorted(np.cumsum(days), sum(days) / 2))]
    means = dict(zip(fighter.loss_names, np.average(losses, 0, days).tolist(), strict=True))
    health = float(np.average(healths, weights=days))
    return Arrival(who.name, sum(days), health, means, fighter.describe(middle), who.full_health)


def tolls(party: Sequence[Traveler], before: Parties, ended: Ended) -> NDArray[np.bool_]:
    """Q4's toll of the first fights that ended, which began as `before`: a column for each kind."""
    count = len(before.rows)
    found, after = {kind: np.zeros(count, bool) for kind in TOLLS}, ended.parties[:count]
    for member, each in enumerate(party):
        (was_out, _, was_missing), (out, dead, missing) = (
            _fates(each.who, parties, member) for parties in (before, after)
        )
        fought = was_out == 0
        found["down"] |= fought & (out != 0)
        found["dead"] |= fought & (dead != 0)
        found["maimed"] |= fought & (missing & ~was_missing != 0)
        found["fled"] |= ended.fled[:count, member]
    return np.column_stack(list(found.values()))


def _fates(who: Combatant, parties: Parties, member: int) -> Numbers:
    """Three rows: whether it is out, or dead, and the toll's bits for what is missing."""

    def fate(state: Any) -> tuple[int, ...]:
        return (1, 0, 0) if state is None else (who.fighter.is_out(state), *who.fighter.toll(state))

    fates = np.array(list(map(fate, parties.states[member])), np.int64).reshape(-1, 3)
    return np.asarray(fates[parties.rows[:, member]].T)
