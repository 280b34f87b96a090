"""Duels in which an attack changes only its defender.

Each side's states can then be listed apart, and those that play alike merged into classes, by
partition refinement (the classes are those of bisimulation). That leaves a table of pairs small
enough to value whole, where the graph of positions would be far too large.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from buckler import limits
from buckler.core.fight_rules import OUT
from buckler.core.position import Position
from buckler.engine.exact import duel_kernel as kernel
from buckler.engine.exact import value_kernel
from buckler.engine.exact.value_kernel import ENDINGS, Game, Move, Value
from buckler.engine.kernels.compiled import compiled
from buckler.engine.kernels.tables import Ints, Table, resize
from buckler.engine.playing.cast import Cast, anyone_moves
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import listed
from buckler.engine.transitions.store import Numbers
from buckler.errors import TooLarge

Floats = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Rows = NDArray[Any]
"""Some of a table's rows, with its fields."""
_LOOP_COST = 12  # a pair in a loop that isn't one plain round takes about this many times as long
_BATCH = 300_000  # pairs between one sign of life and the next


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"This fight is too large to solve exactly: it passes the limit of {limit}. "
        "Use `buckler simulate` for the fight, or `buckler advise` for one choice."
    )


def as_matrix(values: Table[Value]) -> Floats:
    """The same memory, with a column for each field."""
    return np.asarray(structured_to_unstructured(values.array))


def is_duel(position: Position) -> bool:
    """Whether `Duel` can value it. It has no place for steps, or a choice of attacks."""
    plain = len(position.combatants) == 2 and not anyone_moves(position)
    return plain and all(
        who.takes_turns
        and who.standing >= 0
        and not (who.fighter.attacks_best or who.fighter.backlash_name)
        and not who.fighter.defines("end_round")
        for who in position.combatants
    )


class NotADuel(Exception):
    """A side has taken shelter, after which the other's choice of attack depends on it."""


def _ragged(counts: NDArray[np.integer]) -> tuple[Numbers, Numbers]:
    """For runs of these lengths, end to end: which run each entry is in, and its place there."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


def _mixed(numbers: NDArray[np.integer]) -> Hashes:
    word = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ word >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(word ^ word >> np.uint64(29))


class _Side:
    """One duellist's states. A *key* is a state times the number of phases, plus a phase."""

    def __init__(self, cast: Cast, who: int, attackers: list[int], starts: Numbers) -> None:
        self.store, self._attackers = cast.store, np.array(attackers)
        self.who, self._phases, self._ends = who, len(attackers), bool(cast.ends_turns)
        self._chooses, self._enemy_name = cast.roles[who].defends_best, cast.roles[1 - who].name
        self.keys = np.unique(starts)
        self._asked = self.keys[:0], self.keys[:0]

    def _then(
        self, states: Numbers, topic: int, where: NDArray[np.bool_], given: int = 0
    ) -> Numbers:
        later = states.copy()
        later[where] = self.store.ask(topic, states[where], given)
        return later

    def _onward(self, states: Numbers, phases: Numbers) -> Numbers:
        """The keys of some states as their phase ends, or 0 for the fallen."""
        known, following = self.store.states, (phases + 1) % self._phases
        states = self._then(
            states, records.NAMED, known["names_attacker"][states] != 0, self._enemy_name
        )
        if (known["standing"][states] < OUT).any():
            raise NotADuel
        passes = self._attackers[phases] != self._attackers[following]
        passes &= known["acts"][states] != records.IDLE
        states = self._then(
            states, records.ENDED, passes & (self._attackers[phases] == self.who) & self._ends
        )
        states = self._then(
            states, records.STARTED, passes & (self._attackers[following] == self.who)
        )
        return np.where(known["standing"][states] == OUT, 0, states * self._phases + following)

    def attacking(self, keys: Numbers) -> NDArray[np.bool_]:
        return np.asarray(self._attackers[keys % self._phases] == self.who)

    def attacks(self, keys: Numbers) -> tuple[Numbers, Numbers]:
        """For keys that attack: each one's strike or 0, and the key that follows."""
        states, phases = np.divmod(keys, self._phases)
        able = self.store.states["acts"][states] == records.ATTACKING
        strikes = self._then(states, records.ATTACK, able) * able
        return strikes, self._onward(self._then(states, records.EXERTED, able), phases)

    def options(self, keys: Numbers, strike: int) -> tuple[Numbers, Numbers, Numbers]:
        """For keys that defend, each option that they weigh: whose, its roll, its first outcome."""
        store = self.store
        matchups = store.ask(records.MATCHUP, keys // self._phases, strike)
        if self._chooses:
            whose, places = _ragged(store.matchups["option_count"][matchups])
        else:
            whose, places = (
                np.arange(len(keys)),
                store.ask(records.HABIT, matchups, limits.HIT_POINTS),
            )
        matchups = matchups[whose]
        return (
            whose,
            store.rolls_of(matchups, places),
            store.ask(records.OUTCOMES, matchups, places),
        )

    def outcomes(self, firsts: Numbers, phases: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The outcomes of some options: which option, which result, and the key that follows."""
        store, known = self.store, self.store.transitions
        transitions = np.searchsorted(known["first_outcome"], firsts)
        which, results = _ragged(known["outcome_count"][transitions])
        after = store.outcomes["after"][firsts[which] + results]
        return which, results, self._onward(after.astype(np.int64), phases[which])

    def passed(self, keys: Numbers) -> Numbers:
        """The keys that follow where no attack comes."""
        return self._onward(*np.divmod(keys, self._phases))

    def strikes(self) -> Numbers:
        return np.unique(self.attacks(self.keys[self.attacking(self.keys)])[0])

    def grow(self, strikes: Numbers, heartbeat: Callable[[], None]) -> bool:
        """List all that these strikes can lead to, and say if any of it is new."""
        count, (keys, met) = len(self.keys), self._asked
        # Strikes with one blow mostly share their outcomes, so these are followed once.
        for new, against in (
            (keys, np.setdiff1d(strikes, met)),
            (np.setdiff1d(self.keys, keys), strikes),
        ):
            while len(new):
                mine = self.attacking(new)
                found, defending = [self.attacks(new[mine])[1]], new[~mine]
                firsts = [np.zeros(0, np.int64)]
                for strike in against.tolist():
                    if strike:
                        whose, _, first = self.options(defending, strike)
                        firsts.append(first * self._phases + defending[whose] % self._phases)
                    else:
                        found.append(self.passed(defending))
                found.append(
                    self.outcomes(*np.divmod(np.unique(np.concatenate(firsts)), self._phases))[2]
                )
                new, against = np.setdiff1d(np.concatenate(found), [0]), strikes
                new = new[~np.isin(new, self.keys, assume_unique=True)]
                self.keys = np.sort(np.concatenate([self.keys, new]))
                if len(self.keys) > limits.DUEL_STATES:
                    raise too_large(f"{limits.DUEL_STATES:,} states for one side of a duel")
                heartbeat()
        self._asked = self.keys, strikes
        return len(self.keys) > count

    def merged(self, strikes: Numbers) -> Numbers:
        """A class for each key, shared by those that attack alike and lead to the same classes.

        Each pass splits the classes by a 64-bit hash of where they lead, until none splits.
        """
        keys, mine = self.keys, self.attacking(self.keys)
        made, following = self.attacks(keys[mine])
        defending = np.flatnonzero(~mine)
        plain = [(np.flatnonzero(mine), following, _mixed(made))]
        firsts, weights = [np.zeros(0, np.int64)], [np.zeros(0, np.uint64)]
        for strike in strikes.tolist():
            if strike:
                whose, rolls, first = self.options(keys[defending], strike)
                firsts.append(first * len(keys) + defending[whose])
                weights.append(_mixed(rolls << 32 | strike))
            else:
                plain.append((defending, self.passed(keys[defending]), _mixed(0 * defending)))
        distinct, inverse = np.unique(np.concatenate(firsts), return_inverse=True)
        summed = np.zeros(len(distinct), np.uint64)
        np.add.at(summed, inverse, np.concatenate(weights))
        first, source = np.divmod(distinct, len(keys))
        which, results, following = self.outcomes(first, keys[source] % self._phases)
        plain.append((source[which], following, summed[which] * _mixed(results)))
        source, following, weight = (np.concatenate(column) for column in zip(*plain, strict=True))
        target = np.where(following, np.searchsorted(keys, following), len(keys))
        classes, count = keys % self._phases, 0
        while count <= classes.max():
            count, hashes = classes.max() + 1, _mixed(np.append(classes, -2))
            signatures = hashes[:-1].copy()
            np.add.at(signatures, source, weight * _mixed(hashes[target]))
            classes = np.unique(signatures, return_inverse=True)[1]
        return classes


class Duel:
    """The values of all that can follow some fights, each before an attack of a plain round."""

    def __init__(self, cast: Cast, fights: Rows, heartbeat: Callable[[int], None]) -> None:
        self._store, everyone = cast.store, cast.position.combatants
        self._attackers = [n for n, who in enumerate(everyone) for _ in range(who.sheet.attacks)]
        self._side = cast.teams.array.tolist()
        self._sides = [_Side(cast, n, self._attackers, self._keys(fights, n)) for n in (0, 1)]
        first, second = self._sides
        most = cast.store.results_resolved + limits.DUEL_OUTCOMES

        def growing() -> None:
            # Duels with this many nearly always pass the limit on pairs too, but seconds later.
            if cast.store.results_resolved > most:
                raise too_large(f"{limits.DUEL_OUTCOMES:,} outcomes in a duel")
            heartbeat(0)

        while True:
            strikes = second.strikes(), first.strikes()
            grown = [side.grow(s, growing) for side, s in zip(self._sides, strikes, strict=True)]
            if not any(grown):
                break
        classes = [side.merged(s) for side, s in zip(self._sides, strikes, strict=True)]
        self._value(classes, strikes, heartbeat)

    def _keys(self, fights: Rows, who: int) -> Numbers:
        phases = fights["attacker"] * self._attackers.index(1) + fights["attacks_made"]
        return np.asarray(fights["states"][:, who].astype(np.int64) * len(self._attackers) + phases)

    def covers(self, fights: Rows) -> bool:
        return all(np.isin(self._keys(fights, s.who), s.keys).all() for s in self._sides)

    def values(self, fights: Rows) -> Floats:
        """Each fight's value, with the rounds counted in its own turn order."""
        places = (
            p[np.searchsorted(s.keys, self._keys(fights, s.who))]
            for s, p in zip(self._sides, self._places, strict=True)
        )
        values: Floats = self._values[ENDINGS + sum(places)]
        attacker, wins = fights["attacker"], values[:, 1:ENDINGS].copy()
        values[:, ENDINGS] -= wins.sum(axis=1) * (self._keys(fights, 0) % len(self._attackers) == 0)
        # The table counts the first's turns to come. A duel ends in its winner's turn.
        swapped = np.array(
            [listed(self._store, order)[0] == 1 for order in fights["order"].tolist()]
        )
        values[:, ENDINGS] += swapped * np.where(attacker == 0, wins[:, 1], -wins[:, 0])
        values[:, 1:ENDINGS] = wins[:, self._side]
        return values

    def _value(
        self,
        classes: list[Numbers],
        strikes: tuple[Numbers, Numbers],
        heartbeat: Callable[[int], None],
    ) -> None:
        phases = len(self._attackers)
        graphs = [
            _Graph(side, classes[n], strikes[n], strikes[1 - n], phases)
            for n, side in enumerate(self._sides)
        ]
        first, second = graphs
        sizes = first.counts * second.counts
        self.count = int(sizes.sum())
        cost = self.count + _LOOP_COST * int(sizes.sum() - (first.in_rings * second.in_rings).sum())
        if self.count > limits.DUEL_PAIRS or cost > 2 * limits.DUEL_PAIRS:
            raise too_large(f"{limits.DUEL_PAIRS:,} pairs of states in a duel")
        places = [
            (np.cumsum(sizes) - sizes)[first.phases] + first.ranks * second.counts[first.phases],
            second.ranks,
        ]
        self._places = [place[of] for place, of in zip(places, classes, strict=True)]
        tables = (
            first.tables(places[0], 0, 0, 0),
            second.tables(places[1], len(first.phases), len(first.spans), len(first.replies)),
        )
        duellists, loops, spans, replies = map(np.concatenate, zip(*tables, strict=True))
        game = Game(ENDINGS + self.count, limits.SOLVE_MOVES)
        resize(game.values, ENDINGS + self.count)
        pairs = kernel.Pairs(
            game=game,
            duellists=Table.of_rows(kernel.Duellist, duellists),
            loop_starts=Ints(loops),
            first_side_loops=len(first.loops) - 1,
            reply_starts=Ints(spans),
            replies=Table.of_rows(Move, replies),
        )
        mine, step = pairs.first_side_loops, _BATCH // len(second.phases) + 1
        for start in range(0, mine, step):
            if not compiled(kernel.value_pairs)(pairs, start, min(start + step, mine)):
                raise too_large(f"{value_kernel.SWEEPS:,} passes over one loop of states")
            heartbeat(self.count * start // mine)
        self._values = as_matrix(game.values)


class _Graph:
    """One side's classes: where each leads, and their loops from the fight's end backward."""

    def __init__(
        self, side: _Side, classes: Numbers, met: Numbers, made: Numbers, phases: int
    ) -> None:
        keys = side.keys[np.unique(classes, return_index=True)[1]]
        store, mine = side.store, side.attacking(keys)

        def class_of(following: Numbers) -> Numbers:
            return np.where(following, classes[np.searchsorted(side.keys, following)], kernel.FALLS)

        self.phases = keys % phases
        self._labels, self._next = np.full((2, len(keys)), kernel.DEFENDS)
        strikes, following = side.attacks(keys[mine])
        self._labels[mine], self._next[mine] = np.searchsorted(made, strikes), class_of(following)
        defending, parts = np.flatnonzero(~mine), []
        for label, strike in enumerate(met.tolist()):
            if strike:
                whose, rolls, firsts = side.options(keys[defending], strike)
                which, results, following = side.outcomes(firsts, self.phases[defending[whose]])
                chances = store.chances.array[store.rolls["first_chance"][rolls][which] + results]
                parts.append(
                    (defending[whose][which] * len(met) + label, which, following, chances)
                )
            else:
                following = side.passed(keys[defending])
                parts.append(
                    (
                        defending * len(met) + label,
                        0 * defending,
                        following,
                        np.ones(len(defending)),
                    )
                )
        span, option, following, chance = (
            np.concatenate(column) for column in zip(*parts, strict=True)
        )
        order = np.argsort(span, kind="stable")
        span, option, target = span[order], option[order], class_of(following[order])
        # Results of one option that lead to one class are one reply.
        starts = np.flatnonzero(np.diff([span, option, target], prepend=-9).any(axis=0))
        chances = np.add.reduceat(chance[order], starts)
        self.replies = Table.of(
            Move, to=target[starts], option=option[starts], chance=chances
        ).array
        self.spans = np.searchsorted(span[starts], np.arange(len(keys) * len(met) + 1))
        self._width = len(met)
        source = np.concatenate([np.flatnonzero(mine), span[starts] // len(met)])
        self._sort(source, np.concatenate([self._next[mine], target[starts]]), phases)

    def _sort(self, source: Numbers, target: Numbers, phases: int) -> None:
        count = len(self.phases)
        source, target = np.divmod(np.unique((source * count + target)[target >= 0]), count)
        ends, game = np.searchsorted(source, np.arange(count + 1)), Game(ENDINGS, 0)
        game.nodes = Table.of(value_kernel.Node, first_move=ends[:-1], end_of_moves=ends[1:])
        game.moves = Table.of(Move, to=target)
        compiled(value_kernel.find_loops)(game, value_kernel.Search(game), 0)
        members, sizes = game.members.array, game.loop_sizes.array
        self.loops, loop = np.append(np.flatnonzero(sizes), count), np.cumsum(sizes > 0) - 1
        # Within a plain round each member then leads to the one before it, as `settle` likes.
        self._order = members[np.lexsort((-self.phases[members], loop))]
        in_order = self.phases[self._order]
        self.counts = np.bincount(in_order, minlength=phases)
        self.in_rings = np.bincount(in_order[np.diff(self.loops)[loop] <= phases], minlength=phases)
        self.ranks = np.empty(count, np.int64)
        for phase in range(phases):
            self.ranks[self._order[in_order == phase]] = np.arange(self.counts[phase])

    def tables(
        self, places: Numbers, duellists: int, spans: int, replies: int
    ) -> tuple[Rows, Numbers, Numbers, Rows]:
        """Its share of `duel_kernel.Pairs`, to go after so many of the other side's entries."""
        own_spans = spans + np.arange(len(places)) * self._width
        following = np.where(self._labels == kernel.DEFENDS, own_spans, places[self._next])
        own = Table.of(
            kernel.Duellist,
            phase=self.phases,
            place=places,
            attack=self._labels,
            following=following,
        )
        answers, to = self.replies.copy(), self.replies["to"]
        answers["to"] = np.where(to == kernel.FALLS, to, places[to])
        return own.array[self._order], self.loops + duellists, self.spans + replies, answers
