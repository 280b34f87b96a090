"""An encounter's combatants and positions, written for the kernels."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from buckler.core import initiative, machine
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.kernels import turns
from buckler.engine.policies import habits
from buckler.engine.policies.habits import GREEDY_HABIT, Fallback
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.store import Store
from buckler.engine.transitions.topics import Features, Owner

Fight = NDArray[np.int32]


class Cast:
    """A store, set up for one encounter from which the fled have been left out."""

    def __init__(self, position: Position, *, all_defend_best: bool = False) -> None:
        self.store = store = Store()
        self.position, self._all_defend_best = position, all_defend_best
        everyone, sides, programs = position.combatants, position.sides, store.programs
        self.size, fighter = len(everyone), everyone[0].fighter
        self.examples = {who.fighter: who.state for who in everyone}
        """The state that each fighter's losses are counted from."""
        self._owners: dict[Hashable, int] = {}
        self._fallbacks: dict[str, Fallback] = {}
        roles: list[int] = []
        numbers: dict[tuple[int, bool], int] = {}
        opening, later = (initiative.sources(position, first) for first in (True, False))
        for index, who in enumerate(everyone):
            ranks = habits.ranks(position, index)
            habit = programs.shared(*ranks), habits.has_way_in(who)
            roles += (
                sides.index(who.side),
                who.sheet.attacks,
                *habit,
                who.fighter.attacks_best,
                who.fighter.defends_best or all_defend_best,
                programs.value(who.name),
                max(1, who.fighter.health(who.state)),
                who.fighter.toll(who.state).missing,
                numbers.setdefault(habit, len(numbers)),
                max(ranks[2::2], default=0) < 0,
                0,
                who.fighter.defends_best,
            )
            for roller, bonus in (opening[index], later[index]):
                roles += -1 if roller is None else roller, bonus
        header = self.size, fighter.defines("end_round"), fighter.defines("end_turn"), len(numbers)
        store.heap[turns.SIZE : turns.ROLES + 1] = *header, programs.write(roles)

    def fall_back(self, fallbacks: Mapping[str, Fallback]) -> None:
        """Have these sides play habits where their sheets say `best`, and the others play best."""
        if fallbacks == self._fallbacks:
            return
        heap, self._fallbacks = self.store.heap, dict(fallbacks)
        roles = heap[heap[turns.ROLES] :][: self.size * turns.ROLE_SIZE].reshape(self.size, -1)
        for role, who in zip(roles, self.position.combatants, strict=True):
            fighter, (habit, usual_attack) = who.fighter, fallbacks.get(who.side, Fallback())
            role[turns.ATTACKS_BEST] = fighter.attacks_best and not usual_attack
            role[turns.DEFENDS_BEST] = fighter.defends_best and not habit
            role[turns.PRIORITY] = 0
            if fighter.defends_best and habit and habit != GREEDY_HABIT:
                ranks = [habits.preference(habit, name) for name in fighter.defense_names]
                role[turns.PRIORITY] = self.store.programs.shared(*ranks)

    def alike(self, who: Combatant) -> Hashable:
        """Equal for those who share their states."""
        return who.fighter

    def features(self, who: Combatant) -> Features | None:
        return None

    def state(self, who: Combatant) -> int:
        group, fighter = self.alike(who), who.fighter
        if group not in self._owners:
            priority = None if self._all_defend_best else fighter.priority
            owner = Owner(fighter, self.examples[fighter], priority, self.features(who))
            self._owners[group] = self.store.owner(owner)
        return self.store.state(self._owners[group], who.state)

    def fight(self, position: Position, order: Sequence[int] = ()) -> Fight:
        """A position as `turns` has it. `order` is for one that hasn't started."""
        fight = np.zeros(turns.STATES + 3 * self.size, np.int32)
        states = fight[turns.STATES : turns.STATES + self.size]
        states[:] = [self.state(who) for who in position.combatants]
        fight[turns.STATES + self.size : -self.size] = self.store.heap[states + at.STANDING]
        fight[turns.MADE] = turns.NOT_STARTED
        if position.round:
            self._write_turns(fight, position)
        else:
            listing = *(order or range(self.size)), turns.ROUND_END
            fight[turns.ORDER] = self.store.programs.shared(*listing)
        if position.pending:
            self._write_attack(fight, position)
        return fight

    def _write_turns(self, fight: Fight, position: Position) -> None:
        everyone, turn = position.combatants, position.turn
        # However many attacks have been made, no more are to come once a sheet's are.
        made = {
            begun.who: min(begun.attacks_made, everyone[begun.who].sheet.attacks)
            for begun in (turn, *position.delayed)
            if begun
        }
        waiting = [who for who in position.waiting() if everyone[who].takes_turns]
        left = [who + turns.RESUMED * (made.get(who, -1) + 1) for who in waiting]
        if turn:
            left.insert(0, turn.who)
            fight[turns.MADE], fight[turns.ATTACKER] = made[turn.who], turn.who
        first = self.position.combatants
        listing = [n for n in position.order if first[n].takes_turns or everyone[n].takes_turns]
        start = listing.index(left[0]) if left and left[0] in listing else len(listing)
        if [n for n in listing[start:] if n in left or everyone[n].takes_turns] != left:
            listing, start = [*listing, turns.ROUND_END, *left], len(listing) + 1
        fight[turns.ORDER] = self.store.programs.shared(*listing, turns.ROUND_END)
        fight[turns.TURN] = start

    def _write_attack(self, fight: Fight, position: Position) -> None:
        pending, store = position.pending, self.store
        assert pending
        attacker, defender = (position.combatants[who] for who in pending[:2])
        attack = machine.attack_under_way(position)
        exerted = attacker.with_state(attacker.fighter.exert(attacker.state, attack))
        strike = store.strike(attack, attacker.fighter.attacks_best)
        fight[turns.STATES + pending.attacker] = self.state(exerted)
        fight[turns.ATTACKER : turns.STAGE] = pending.attacker, pending.defender, strike
        if position.turn and position.turn.who == pending.attacker:
            fight[turns.MADE] = min(fight[turns.MADE] + 1, attacker.sheet.attacks)
        if pending.defense is None:
            return
        options = defender.fighter.menu(defender.state, attack.aim).options
        place = [option.defense for option in options].index(pending.defense)
        fight[turns.STAGE] = -1 - place
        if pending.faces is not None:
            chance, cell = (
                options[place].chance,
                store.ask(at.NEW_CELL, self.state(defender), strike),
            )
            result = chance.results.index(chance.read(pending.faces))
            outcome = store.ask(at.NEW_ROW, cell, place)[0] + at.FIRST_OUTCOME
            fight[turns.STAGE] = store.heap[outcome + at.OUTCOME_SIZE * result + at.CHOICES]
