"""Playing many days, a fight at a time.

All the days that are still going enter a fight together, each in its own states. Three kinds of
day are played side by side:

- those that were asked for;
- for each fight, a sample of those, which go on as if that fight had cost the party nothing;
- a few scouting days with dice of their own, whose arrivals best play is learned from. So how a
  fight is played doesn't depend on the seed, and its study can be kept for the next time.
"""

import math
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.fields import unless_none, whole
from buckler.days.carrying import AS_LISTED, LEFT_BEHIND, Characters, Traveler
from buckler.days.plan import Ahead, Plan, plan
from buckler.days.results import Day, DayFight
from buckler.days.tally import arrival, tolls
from buckler.engine import assumptions
from buckler.engine.arrivals import Stage
from buckler.engine.collector import collector_paused
from buckler.engine.estimates.policy import SEED, Policy
from buckler.engine.rng import fight_seed, settle_seed
from buckler.engine.simulation.simulate import TOLLS, Rate
from buckler.engine.simulation.varied import Parties
from buckler.engine.transitions.store import Numbers, Progress
from buckler.files.disk import Say, warn
from buckler.lab.outlook import Estimate
from buckler.table.library.saved import Saved

DAYS = 10_000
_SCOUTS = 400
_WALKOVER_SHARE, _FEWEST_WALKOVERS = 0.4, 200
"""The days with a walkover are that share of those asked for, however many fights there are."""
# A day's kind is one of these, or the number of the fight that was its walkover.
_ASKED, _SCOUT = -1, limits.DAY_FIGHTS


def day(
    fights: Sequence[Encounter | str | os.PathLike[str]],
    party: Encounter | Saved,
    *,
    rest: Collection[str] | str = (),
    days: int | None = None,
    seed: int | None = None,
    best: Collection[str] | str = (),
    say: Say = warn,
    progress: Progress | None = None,
) -> Day:
    """Play these fights in a row for a party, on 10,000 days or as many as `days`.

    A fight is an encounter, a path, or the name of an example, whose heroes make way for the
    party. `rest` lists what is restored between fights, such as "stamina", or is "all". The sides
    in `best` attack and defend best. `say` is told who was left out or added. `progress` is told
    the percentage that is done, and can raise to stop.
    """
    ahead = [
        Ahead(f"Fight {number}", fight)
        if isinstance(fight, Encounter)
        else Ahead.read(fight, party.game.name, None, say)
        for number, fight in enumerate([fights] if isinstance(fights, str) else fights, 1)
    ]
    words = list(map(str, unless_none(rest))) if isinstance(rest, str) else rest
    planned = plan(ahead, party, words, say).playing_best([best] if isinstance(best, str) else best)
    return play(planned, days, seed, progress)


def play(planned: Plan, days: int | None, seed: int | None, progress: Progress | None) -> Day:
    days = DAYS if days is None else whole(days, 1, limits.DAYS, "days")
    seed, count = settle_seed(seed), len(planned.fights)

    def tell(fights_done: int, share: float) -> None:
        if progress:
            progress(int(100 * (fights_done + share) / count), 100)

    tell(0, 0)
    going, fights = _Days(planned, days, seed), []
    for number in range(count):
        with collector_paused():
            fights.append(going.fight(number, partial(tell, number)))
    tell(count, 0)
    found = Day(planned.side, days, seed, planned.rest, tuple(fights))
    walkovers = [*map(going.walkover, range(count - 1)), found.reaches(count - 1)]
    both = zip(fights, walkovers, strict=True)
    return replace(found, fights=tuple(replace(fight, walkover=each) for fight, each in both))


class _Days:
    """The days that are still going, sorted by kind. Each has a place in three arrays."""

    def __init__(self, planned: Plan, days: int, seed: int) -> None:
        self._plan, self._days, self._seed, count = planned, days, seed, len(planned.fights)
        scouts = _SCOUTS * any(fight.anyone_plays_best for fight in planned.fights[1:])
        self._kinds = np.repeat([_ASKED, _SCOUT], [days, scouts])
        self._numbers = np.arange(days + scouts)
        self._rows = np.full((days + scouts, len(planned.members)), AS_LISTED)
        """For each member, the number of its character."""
        self._known = Characters()
        self._learned: Policy | None = None
        self._tolls, self._doubt = np.zeros((days, len(TOLLS)), bool), 0.0
        share = int(_WALKOVER_SHARE * days / max(1, count - 1))
        self._sample = min(days, max(_FEWEST_WALKOVERS, share))

    def fight(self, number: int, tell: Callable[[float], None]) -> DayFight:
        """Play the next fight, and the rest after it. Its `walkover` isn't known yet."""
        plan, fight, kinds = self._plan, self._plan.fights[number], self._kinds
        party = [Traveler(fight, name, plan.rest, self._known) for name in plan.members]
        arriving, reached = _arriving(party, self._rows, tell), int((kinds == _ASKED).sum())
        stage = Stage(fight, plan.members, self._learned, lambda share: tell(0.05 + 0.85 * share))
        # The first fight has the dice that `simulate` gives it with this seed.
        dice = fight_seed(self._seed, -number) if number else self._seed
        ended = stage.fights(arriving, int((kinds == _SCOUT).sum()), dice, fight_seed(SEED, number))
        self._doubt, self._learned = math.hypot(self._doubt, stage.doubt), stage.learned
        self._tolls[self._numbers[:reached]] |= tolls(party, arriving[:reached], ended)
        found = DayFight(
            plan.titles[number],
            reached,
            int(ended.won[:reached].sum()),
            dict(zip(TOLLS, self._tolls.sum(axis=0).tolist(), strict=True)),
            tuple(arrival(each.who, arriving[:reached], n) for n, each in enumerate(party)),
            Estimate(math.nan),
            self._doubt,
            assumptions.told(stage.play),
        )
        if number + 1 == len(plan.fights):
            self._kinds = kinds[ended.won]
            return found
        passing = np.flatnonzero((kinds == _ASKED) & (self._numbers < self._sample))
        rested = [_rested(party, p, tell) for p in (ended.parties[ended.won], arriving[passing])]
        rows = np.vstack(rested)
        kinds = np.append(kinds[ended.won], np.full(len(passing), number))
        going = np.flatnonzero((rows != LEFT_BEHIND).any(axis=1))
        going = going[np.argsort(kinds[going], kind="stable")]
        self._numbers = np.append(self._numbers[ended.won], self._numbers[passing])[going]
        self._rows, self._kinds = rows[going], kinds[going]
        return found

    def walkover(self, number: int) -> Estimate:
        """Once all are played: the chance to win the day, if this fight had cost nothing."""
        won = int((self._kinds == number).sum())
        return Estimate.around(Rate.of(won, self._sample, self._doubt))


def _arriving(party: Sequence[Traveler], rows: Numbers, tell: Callable[[float], None]) -> Parties:
    """The states in which these days' characters begin a fight."""
    states, columns = [], []
    for each, numbers in zip(party, rows.T, strict=True):
        tell(0)
        distinct, column = np.unique(numbers, return_inverse=True)
        states.append(list(map(each.arriving, distinct.tolist())))
        columns.append(column)
    return Parties(states, np.column_stack(columns))


def _rested(party: Sequence[Traveler], ended: Parties, tell: Callable[[float], None]) -> Numbers:
    columns = []
    for member, each in enumerate(party):
        tell(0.9)
        columns.append(ended.mapped(member, each.leaving))
    return np.column_stack(columns)
