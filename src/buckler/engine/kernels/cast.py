"""An encounter's combatants and positions, written in numbers for the kernels of `turns.py`.

Each combatant's sheet and tactics become a `Role`, and each position a `Fight`. Combatants with
alike sheets share their states in the store, so a crowd asks the rules no more than one of them.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from buckler.core import initiative, machine
from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.engine.kernels import turns
from buckler.engine.kernels.tables import Table, add
from buckler.engine.kernels.turns import Fight
from buckler.engine.policies import habits
from buckler.engine.policies.habits import GREEDY_HABIT, Fallback
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Store
from buckler.engine.transitions.topics import Features, Owner

Start = tuple[Position, Sequence[int]]
"""A position and, if it hasn't started, its turn order. An empty order is the file's."""


class Cast(turns.Lineup):
    """A store, set up for one encounter from which the fled have been left out."""

    def __init__(
        self, position: Position, *, all_defend_best: bool = False, with_features: bool = False
    ) -> None:
        everyone, fighter = position.combatants, position.combatants[0].fighter
        super().__init__(
            roles=Table(turns.Role),
            size=len(everyone),
            ends_rounds=fighter.defines("end_round"),
            ends_turns=fighter.defines("end_turn"),
        )
        self.store: Store = Store(everyone, with_features=with_features)
        self.position, self._all_defend_best = position, all_defend_best
        self.examples = {who.fighter: who.state for who in everyone}
        """The state that each fighter's losses are counted from."""
        self._owners: dict[Hashable, int] = {}
        self._fallbacks: dict[str, Fallback] = {}
        target_habits: dict[tuple[int, bool], int] = {}
        sides = position.sides
        opening, later = (initiative.sources(position, first) for first in (True, False))
        for index, who in enumerate(everyone):
            ranks = habits.ranks(position, index)
            habit = self.store.listed(ranks), habits.has_way_in(who)
            self.roles.append(
                side=sides.index(who.side),
                name=self.store.value(who.name),
                attacks=who.sheet.attacks,
                full_health=max(1, who.fighter.health(who.state)),
                missing_limbs=who.fighter.toll(who.state).missing,
                target_ranks=habit[0],
                has_way_in=habit[1],
                target_habit=target_habits.setdefault(habit, len(target_habits)),
                ignores_health=max(ranks[2::2], default=0) < 0,
                attacks_best=who.fighter.attacks_best,
                defends_best=who.fighter.defends_best or all_defend_best,
                free_to_defend=who.fighter.defends_best,
                opening_roller=_roller(opening[index]),
                opening_bonus=opening[index].bonus,
                later_roller=_roller(later[index]),
                later_bonus=later[index].bonus,
            )
        self.target_habit_count = len(target_habits)

    def fall_back(self, fallbacks: Mapping[str, Fallback]) -> None:
        """Have these sides play habits where their sheets say `best`, and the others play best."""
        if fallbacks == self._fallbacks:
            return
        self._fallbacks = dict(fallbacks)
        for index, who in enumerate(self.position.combatants):
            role, fighter = self.roles[index], who.fighter
            habit, usual_attack, _ = fallbacks.get(who.side, Fallback())
            role.attacks_best = fighter.attacks_best and not usual_attack
            role.defends_best = fighter.defends_best and not habit
            role.priority = 0
            if fighter.defends_best and habit and habit != GREEDY_HABIT:
                ranks = [habits.preference(habit, name) for name in fighter.defense_names]
                role.priority = self.store.listed(ranks)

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

    def blank_fights(self, count: int) -> Table[Fight]:
        return Table(Fight, count, states=self.size, standings=self.size, candidates=self.size)

    def fights(self, starts: Iterable[Start]) -> Table[Fight]:
        table = self.blank_fights(0)
        for position, order in starts:
            fight = table[add(table, 1)]
            for index, who in enumerate(position.combatants):
                turns.set_state(self, fight, index, self.state(who))
            fight.attacks_made = turns.NOT_STARTED
            if position.round:
                self._write_turns(fight, position)
            else:
                fight.order = self.store.listed([*(order or range(self.size)), turns.ROUND_END])
            if position.pending:
                self._write_attack(fight, position)
        return table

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
            fight.attacks_made, fight.attacker = made[turn.who], turn.who
        first = self.position.combatants
        listing = [n for n in position.order if first[n].takes_turns or everyone[n].takes_turns]
        start = listing.index(left[0]) if left and left[0] in listing else len(listing)
        if [n for n in listing[start:] if n in left or everyone[n].takes_turns] != left:
            listing, start = [*listing, turns.ROUND_END, *left], len(listing) + 1
        fight.order, fight.turn = self.store.listed([*listing, turns.ROUND_END]), start

    def _write_attack(self, fight: Fight, position: Position) -> None:
        pending, store = position.pending, self.store
        assert pending
        attacker, defender = (position.combatants[who] for who in pending[:2])
        attack = machine.attack_under_way(position)
        exerted = attacker.with_state(attacker.fighter.exert(attacker.state, attack))
        fight.strike = store.strike(attack, attacker.fighter.attacks_best)
        fight.states[pending.attacker] = self.state(exerted)
        fight.attacker, fight.target = pending.attacker, pending.defender
        if position.turn and position.turn.who == pending.attacker:
            fight.attacks_made = min(fight.attacks_made + 1, attacker.sheet.attacks)
        if pending.defense is None:
            return
        options = defender.fighter.menu(defender.state, attack.aim).options
        place = [option.defense for option in options].index(pending.defense)
        fight.stage = -1 - place
        if pending.faces is not None:
            chance = options[place].chance
            matchup = store.ask(records.MATCHUP, self.state(defender), fight.strike)
            first = int(store.ask(records.OUTCOMES, matchup, place)[0])
            result = chance.results.index(chance.read(pending.faces))
            fight.stage = store.outcomes[first + result].choice


def _roller(source: initiative.Source) -> int:
    return -1 if source.roller is None else source.roller
