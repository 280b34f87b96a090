"""Ways to play, tried against one another on common dice.

First the plain habits of moving and of defense are raced by successive halving: all play a few
fights, the worse half drop out, and the rest play twice as many. Learning starts from the winners.
Afterwards the learned play meets those habits, side by side and fight for fight, and the better is
kept.
"""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import get_args

import numpy as np

from buckler.core.position import Position
from buckler.core.tactics import Move, kind_of
from buckler.engine.estimates.choice_kernel import MARGIN_WEIGHT
from buckler.engine.estimates.study import Estimates, Fallbacks, Study
from buckler.engine.exact.duel import Floats
from buckler.engine.policies.habits import GREEDY_HABIT, Fallback, Habit

_LONGEST_LIST = 3
_HEATS, _HEATS_OF_MOVES = 100, 6  # a race is about this many times its first heat
_FEWEST, _MOST = 8, 4_000  # fights in a first heat
_FEWEST_TRIED = 32
# A short trial often misjudges a gap of some points. So one that shows a gain of less than so many
# standard errors gets so many times the work.
_CLOSE_CALL, _MORE_WORK_IF_CLOSE = 2.0, 3
_CLEAR = 3.0  # standard errors, past which more fights would change no decision
_TRIFLE = 0.002  # of score. Learned play is forgiven that much, as it also guards its own


def merit(found: Estimates, team: int) -> Floats:
    """F7: the score, and the margin where scores can't tell."""
    return found.scores[:, team] + MARGIN_WEIGHT * found.margins[:, team]


def greedy_everywhere(position: Position) -> dict[str, Fallback]:
    """For each side that has a `best` to come, the habits that stand in for it."""
    found = {}
    for side in position.sides:
        able = [who.fighter for who in position.combatants if who.side == side and who.takes_turns]
        attacks, defends = any(f.attacks_best for f in able), any(f.defends_best for f in able)
        if attacks or defends:
            found[side] = Fallback(GREEDY_HABIT if defends else None, attacks)
    return found


def best_habits(
    study: Study, starts: Sequence[Position], work: int, seed: int, like: Fallbacks | None = None
) -> dict[str, Fallback]:
    """The same with each side's best habits, against the best found so far.

    `like` has the winners in a like fight. Only the defenses nearest to those are then raced.
    """
    found = greedy_everywhere(starts[0])
    moving = [side for side, fallback in found.items() if fallback.attack and starts[0].places]
    for side in moving:
        race = _Race(study, starts, found, side, seed)
        fights = race.first_heat(found[side], work / len(moving) / _HEATS_OF_MOVES)
        moves = [found[side]._replace(move=move) for move in (None, *get_args(Move))]
        found[side] = race.winner(moves, max(_FEWEST, fights))
    racing = [side for side, fallback in found.items() if fallback.defense]
    for side in racing:
        race = _Race(study, starts, found, side, seed)
        former = (like or {}).get(side, Fallback()).defense
        found[side] = _best_defense(race, starts[0], found[side], work / len(racing), former)
    return found


def without_habits(habits: Fallbacks) -> dict[str, Fallback]:
    """Learned play, which keeps of these only the moves that it starts from."""
    return {side: Fallback(move=habit.move) for side, habit in habits.items() if habit.move}


class _Race:
    """One side's habits, each against the same `others` and on the same dice."""

    def __init__(
        self, study: Study, starts: Sequence[Position], others: Fallbacks, side: str, seed: int
    ) -> None:
        self._study, self._starts, self._others, self._seed = study, starts, others, seed
        self.side = side
        self._merits: dict[Fallback, list[float]] = {}

    def mean(self, habit: Fallback, fights: int, work: float = math.inf) -> float:
        """Its merit over so many fights. Those that it has played already are remembered."""
        known, team = self._merits.setdefault(habit, []), self._starts[0].team_of(self.side) or 0
        self._study.fallbacks = {**self._others, self.side: habit}
        found = self._study.endings(self._starts, range(len(known), fights), self._seed, work)
        known += merit(found, team).tolist()
        return sum(known) / len(known)

    def first_heat(self, habit: Fallback, work: float) -> int:
        """How many fights so much work is enough for."""
        self.mean(habit, _MOST, work)
        return len(self._merits[habit])

    def winner(self, left: list[Fallback], fights: int) -> Fallback:
        while len(left) > 1:
            left.sort(key=lambda habit: -self.mean(habit, fights))
            left, fights = left[: (len(left) + 1) // 2], 2 * fights
        return left[0]


def _best_defense(
    race: _Race, position: Position, usual: Fallback, work: float, former: Habit | None
) -> Fallback:
    fights = race.first_heat(usual, work / _HEATS)
    if fights < _FEWEST:  # so few would only pick at random
        return usual

    def alone(kind: str) -> float:
        return race.mean(usual._replace(defense=(kind,)), fights)

    names = (w.fighter.defense_names for w in position.combatants if w.side == race.side)
    no_choice, *kinds = dict.fromkeys(kind_of(name) for each in names for name in each)
    if former:
        rest = [kind for kind in former if kind in kinds]
        lists = [former, *(tuple(dict.fromkeys([kind, *rest])) for kind in kinds)]
    else:
        # A defense that is never legal plays just as the no-choice one does.
        kinds = [kind for kind in kinds if alone(kind) != alone(no_choice)]
        kinds = sorted(kinds, key=lambda kind: -alone(kind))[:_LONGEST_LIST]
        lists = [each for length in range(len(kinds)) for each in permutations(kinds, length + 1)]
    habits = dict.fromkeys([GREEDY_HABIT, (no_choice,), *lists])
    return race.winner([usual._replace(defense=habit) for habit in habits], fights)


class Trials:
    """Luck-corrected fights by several ways to play, all on the same dice."""

    def __init__(self, study: Study, starts: Sequence[Position], seed: int) -> None:
        self._study, self._starts, self._seed = study, starts, seed
        self._played: dict[frozenset[tuple[str, Fallback]], Estimates] = {}

    def played(self, fallbacks: Fallbacks, fights: int, work: float = math.inf) -> Estimates:
        """The first so many, or as many more as take so much work."""
        key, none = frozenset(fallbacks.items()), np.zeros((0, len(self._starts[0].teams)))
        known, self._study.fallbacks = self._played.get(key, Estimates(none, none)), fallbacks
        more = self._study.check(self._starts, range(len(known.scores), fights), self._seed, work)
        found = self._played[key] = known.followed_by(more)
        return Estimates(found.scores[:fights], found.margins[:fights])

    def better(self, habits: Fallbacks, work: float) -> dict[str, Fallback]:
        """The habits that are to stand in for learned play.

        A habit is the safe choice, so learned play must gain at least a standard error over it.
        """
        rivals = []
        for side, habit in habits.items():
            rivals += [(side, habit._replace(attack=False))] * bool(habit.defense and habit.attack)
            rivals.append((side, habit))
        kept = without_habits(habits)
        for side, rival in rivals:
            if not self._gains(kept, kept | {side: rival}, side, work / len(rivals)):
                kept[side] = rival
        # The race had only plain wins to go by, so a list that is to be played meets greedy again.
        for side in [side for side, its in kept.items() if its.defense not in (None, GREEDY_HABIT)]:
            greedy = kept | {side: kept[side]._replace(defense=GREEDY_HABIT)}
            if self._gains(greedy, kept, side, work / len(rivals)):
                kept = greedy
        return kept

    def _gains(self, one: Fallbacks, other: Fallbacks, side: str, work: float) -> bool:
        column, began = self._starts[0].team_of(side) or 0, self._study.work
        fights = max(2, len(self.played(one, _FEWEST_TRIED, work / 2).scores))
        while True:
            ours, theirs = (merit(self.played(way, fights), column) for way in (one, other))
            gain, error = (ours - theirs).mean(), (ours - theirs).std(ddof=1) / math.sqrt(fights)
            allowed = work if gain > _CLOSE_CALL * error else _MORE_WORK_IF_CLOSE * work
            more = min(fights, int(fights * (allowed / (self._study.work - began + fights) - 1)))
            if abs(gain) >= _CLEAR * error or error < _TRIFLE / 2 or more < fights / 4:
                return bool(gain > error - _TRIFLE)
            fights += more
