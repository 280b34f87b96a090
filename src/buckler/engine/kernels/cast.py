"""An encounter's combatants and positions, written for the kernels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from buckler.core import fight_rules
from buckler.core.game import AnyFighter, Fighter
from buckler.core.position import Position
from buckler.engine.kernels import turns
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.store import Owner, Store


class Cast:
    """A store, set up for one encounter from which the fled have been left out."""

    def __init__(self, position: Position, *, greedy: bool = False) -> None:
        """`greedy` sets every habit of defense aside."""
        self.store = store = Store()
        everyone, sides = position.combatants, position.sides
        self.size = len(everyone)
        self.examples = {who.fighter: who.state for who in everyone}
        owners: dict[AnyFighter, int] = {
            fighter: store.owner(Owner(fighter, state, None if greedy else fighter.priority))
            for fighter, state in self.examples.items()
        }
        self._owners = [owners[who.fighter] for who in everyone]
        store.heap[turns.SIZE] = self.size
        store.heap[turns.RESTS] = any(type(f).end_round is not Fighter.end_round for f in owners)
        rows = {
            turns.SIDES: [sides.index(who.side) for who in everyone],
            turns.ATTACKS: [who.sheet.attacks for who in everyone],
            turns.TARGETING: [fight_rules.TARGETING[who.sheet.tactics.target] for who in everyone],
            turns.INITIATIVE: [who.sheet.initiative for who in everyone],
        }
        for row, entries in rows.items():
            store.heap[row] = store.programs.write(entries)

    def fight(self, position: Position, order: Sequence[int] = ()) -> NDArray[np.int32]:
        """A position as `turns` has it. `order` is for one that hasn't started."""
        store, everyone = self.store, position.combatants
        fight = np.zeros(turns.STATES + 3 * self.size, np.int32)
        states = [store.state(o, who.state) for o, who in zip(self._owners, everyone, strict=True)]
        fight[turns.STATES : turns.STATES + self.size] = states
        fight[turns.STATES + self.size : -self.size] = store.heap[np.add(states, at.STANDING)]
        fight[turns.MADE] = turns.NOT_STARTED
        listing = [*(position.order or order or range(self.size)), turns.ROUND_END]
        if position.round:
            # No more attacks than a sheet has are ever to come, however many have been made.
            begun = {
                turn.who: min(turn.attacks_made, everyone[turn.who].sheet.attacks)
                for turn in (position.turn, *position.delayed)
                if turn
            }
            left = [n + turns.RESUMED * (begun.get(n, -1) + 1) for n in position.waiting()]
            if position.turn:
                left.insert(0, position.turn.who)
                fight[turns.MADE] = begun[position.turn.who]
            if listing[-1 - len(left) : -1] != left:
                listing += [*left, turns.ROUND_END]
            fight[turns.TURN] = len(listing) - 1 - len(left)
        fight[turns.ORDER] = store.programs.shared(*listing)
        return fight
