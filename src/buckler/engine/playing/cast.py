"""An encounter's combatants and positions, written in numbers for the kernels.

Each combatant's sheet and tactics become a `Role`, and each position a `Fight`. Combatants with
alike sheets share their states in the store, so a crowd asks the rules no more than one of them.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import is_

from buckler.core import initiative, machine, morale, relations
from buckler.core.combatant import Combatant
from buckler.core.position import MoreTargets, Position, StepUnderWay, Turn
from buckler.core.terms import AnyAttack
from buckler.engine.kernels.tables import Ints, Table, add
from buckler.engine.playing import lineup, strikes
from buckler.engine.playing.lineup import ROUND_END, Fight
from buckler.engine.policies import habits
from buckler.engine.policies.habits import GREEDY_HABIT, Fallback
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Store
from buckler.engine.transitions.topics import Features, Owner

Start = tuple[Position, Sequence[int]]
"""A position and, if it hasn't started, its turn order. An empty order is the file's."""

_MOVES = {"advance": lineup.ADVANCE, "charge": lineup.CHARGE, "hold": lineup.HOLD}


def anyone_moves(position: Position) -> bool:
    """Whether the fight has places, or anybody who may flee."""
    return bool(position.places) or any(who.sheet.tactics.flee for who in position.combatants)


def _strikes_several(who: Combatant) -> bool:
    """By its sheet, as a weapon that is broken or used up now may be whole at another start."""
    fresh = who.fighter.read_state(type(who.sheet.state)())
    return any(attack.targets > 1 for attack in who.fighter.attacks(fresh))


class Cast(lineup.Lineup):
    """A store, set up for one encounter from which the fled and bystanders have been left out."""

    def __init__(
        self,
        position: Position,
        *,
        all_defend_best: bool = False,
        with_features: bool = False,
        store: Store | None = None,
    ) -> None:
        """`store` is that of a like encounter, to go on filling in place of a new one."""
        everyone, fighter = position.combatants, position.combatants[0].fighter
        sides = position.sides
        super().__init__(
            roles=Table(lineup.Role),
            relations=Table(lineup.Relation),
            size=len(everyone),
            sides=Ints([sides.index(who.side) for who in everyone]),
            teams=Ints(position.ground().teams),
            place_count=len(position.places),
            ends_rounds=fighter.defines("end_round"),
            ends_turns=fighter.defines("end_turn"),
            seen=Ints([0] * len(everyone)),
        )
        self.store: Store = store or Store(
            everyone, with_features=with_features, with_places=anyone_moves(position)
        )
        self.position, self._all_defend_best = position, all_defend_best
        kinds = {who.fighter: who for who in everyone}
        self.examples = {fighter: who.state for fighter, who in kinds.items()}
        """The state that each fighter's losses are counted from."""
        self.marks = self.size * any(map(_strikes_several, kinds.values()))
        """The width of `Fight.struck`."""
        self._owners: dict[Hashable, int] = {}
        self._fallbacks: dict[str, Fallback] = {}
        self._last_starts: tuple[Sequence[Position], Table[Fight]] = (), self.blank_fights(0)
        needs = [(each.needs_able, each.needs_same_place) for each in relations.among(everyone)]
        self.relations.extend(needs)
        self._write_roles()

    def _write_roles(self) -> None:
        position, target_habits = self.position, dict[tuple[int, bool], int]()
        opening, later = (initiative.sources(position, first) for first in (True, False))
        for index, who in enumerate(position.combatants):
            habit = self.store.listed(habits.ranks(position, index)), habits.has_way_in(who)
            nerve = morale.nerve(position, index)
            self.roles.append(
                name=self.store.value(who.name),
                attacks=who.sheet.attacks,
                full_health=max(1, who.fighter.health(who.state)),
                missing=who.fighter.toll(who.state).missing,
                target_ranks=habit[0],
                has_way_in=habit[1],
                target_habit=target_habits.setdefault(habit, len(target_habits)),
                attacks_best=who.fighter.attacks_best,
                defends_best=who.fighter.defends_best or self._all_defend_best,
                free_to_attack=who.fighter.attacks_best,
                free_to_defend=who.fighter.defends_best,
                opening=_footwork(position, Turn(index)),
                move=_MOVES[who.sheet.tactics.move],
                flees_at_health=nerve.health,
                flees_at_fallen=nerve.fallen,
                leader=nerve.leader,
                opening_roller=_roller(opening[index]),
                opening_bonus=opening[index].bonus,
                later_roller=_roller(later[index]),
                later_bonus=later[index].bonus,
            )

    def fall_back(self, fallbacks: Mapping[str, Fallback]) -> None:
        """Have these sides play habits where their sheets say `best`, and the others play best."""
        if fallbacks == self._fallbacks:
            return
        self._fallbacks = dict(fallbacks)
        for index, who in enumerate(self.position.combatants):
            role, fighter = self.roles[index], who.fighter
            habit, usual_attack, move = fallbacks.get(who.side, Fallback())
            role.attacks_best = fighter.attacks_best and not usual_attack
            role.defends_best = fighter.defends_best and not habit
            role.move = _MOVES[move if move and fighter.attacks_best else who.sheet.tactics.move]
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
        """The number of a combatant's state, with where it is."""
        group, fighter, places = self.alike(who), who.fighter, self.position.places
        if group not in self._owners:
            priority = None if self._all_defend_best else fighter.priority
            owner = Owner(fighter, self.examples[fighter], priority, self.features(who))
            self._owners[group] = self.store.owner(owner)
        place = records.FLED if who.fled else places.index(str(who.at)) if places else 0
        return self.store.state(self._owners[group], who.state, place)

    def combatant(self, index: int, state: int) -> Combatant:
        """One of the cast in the state with this number. One who has fled is where it began."""
        who, place = self.position.combatants[index], self.store.details[state].place
        at = self.position.places[place] if self.place_count and place >= 0 else who.at
        return replace(who, state=self.store.state_of(state), fled=place == records.FLED, at=at)

    def blank_fights(self, count: int) -> Table[Fight]:
        widths = dict.fromkeys(("states", "standings", "places", "candidates"), self.size)
        return Table(Fight, count, None, struck=self.marks, **widths)

    def fights(self, starts: Iterable[Start]) -> Table[Fight]:
        table, everyone = self.blank_fights(0), None
        for position, order in starts:
            fight = table[add(table, 1)]
            if position.combatants is not everyone:  # the options of one choice share them
                everyone, stood = position.combatants, self.blank_fights(1)
                for index, who in enumerate(everyone):
                    lineup.put_state(self, stood[0], index, self.state(who))
            table.array[-1] = stood.array[0]
            fight.attacks_made = lineup.NOT_STARTED
            if position.round:
                self._write_turns(fight, position)
            else:
                fight.order = self.store.listed([*(order or range(self.size)), ROUND_END])
            self._write_action(fight, position)
        return table

    def starts(self, positions: Sequence[Position]) -> Table[Fight]:
        """`fights`, to be read only. A study sets out from the same positions again and again."""
        known, table = self._last_starts
        if len(known) != len(positions) or not all(map(is_, known, positions)):
            table = self.fights((position, ()) for position in positions)
            self._last_starts = tuple(positions), table
        return table

    def _write_turns(self, fight: Fight, position: Position) -> None:
        everyone, first, left = position.combatants, self.position.combatants, []
        for turn in position.schedule():
            if not isinstance(turn, Turn):
                left.append(turn)
                continue
            # However many attacks have been made, no more are to come once a sheet's are.
            made = min(turn.attacks_made, everyone[turn.who].sheet.attacks)
            footwork = _footwork(position, turn)
            if turn is position.turn:
                fight.attacks_made, fight.footwork, fight.attacker = made, footwork, turn.who
            so_far = 0 if turn is position.turn else 1 + footwork + lineup.PER_ATTACK * made
            left.append(turn.who + lineup.RESUMED * so_far)
        listing = [n for n in position.order if first[n].takes_turns or everyone[n].takes_turns]
        start = listing.index(left[0]) if left and left[0] in listing else len(listing)
        if [n for n in listing[start:] if n in left or everyone[n].takes_turns] != left:
            listing, start = [*listing, ROUND_END, *left], len(listing) + 1
        fight.order, fight.turn = self.store.listed([*listing, ROUND_END]), start

    def _write_action(self, fight: Fight, position: Position) -> None:
        """Whatever is under way: a step, a strike, or an attack on several between its strikes."""
        queued = position.queue[0] if position.queue else None
        if isinstance(queued, StepUnderWay):
            self._write_step(fight, position, queued)
            return
        under_way = position.pending or queued
        if not under_way:
            return
        attacker = position.combatants[under_way.attacker]
        attack = attacker.fighter.attack(attacker.state, under_way.orders)
        exerted = attacker.with_state(attacker.fighter.exert(attacker.state, attack))
        strike = self.store.strike(attack, attacker.fighter.attacks_best)
        fight.states[under_way.attacker], fight.attacker = self.state(exerted), under_way.attacker
        if position.turn and position.turn.who == under_way.attacker:
            fight.attacks_made = min(fight.attacks_made + 1, attacker.sheet.attacks)
            fight.footwork = lineup.STEPPED if position.turn.stepped else lineup.STILL
        if isinstance(queued, MoreTargets):
            for who in queued.struck:
                fight.struck[who] = 1
            strikes.plan_next_strike(self, fight, strike)
        if position.pending:
            fight.target, fight.strike = position.pending.defender, strike
            fight.stage = self._stage(position, attack, strike)

    def _write_step(self, fight: Fight, position: Position, step: StepUnderWay) -> None:
        asked = machine.decision(position)
        assert isinstance(asked, machine.RollStep | machine.ChoosePush)
        fight.footwork = lineup.ROLLING if step.faces is None else lineup.FAILED
        fight.heading = position.places.index(step.to) - fight.places[step.who]
        fight.stage = self.store.step_roll(asked.contest.check)

    def _stage(self, position: Position, attack: AnyAttack, strike: int) -> int:
        pending, store = position.pending, self.store
        if not pending or pending.defense is None:
            return 0
        defender = position.combatants[pending.defender]
        options = defender.fighter.menu(defender.state, attack.aim).options
        place = [option.defense for option in options].index(pending.defense)
        if pending.faces is None:
            return -1 - place
        chance, matchup = (
            options[place].chance,
            store.ask(records.MATCHUP, self.state(defender), strike),
        )
        first = int(store.ask(records.OUTCOMES, matchup, place)[0])
        return store.outcomes[first + chance.results.index(chance.read(pending.faces))].choice


def _footwork(position: Position, turn: Turn) -> int:
    if turn.is_fresh and position.combatants[turn.who].sheet.tactics.flee:
        return lineup.MAY_FLEE
    if turn.stepped and position.places:
        return lineup.STEPPED
    return lineup.MAY_STEP if position.places and not turn.attacks_made else lineup.STILL


def _roller(source: initiative.Source) -> int:
    return -1 if source.roller is None else source.roller
