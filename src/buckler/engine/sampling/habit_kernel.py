"""The simulator's loop for fights by habit.

A store is larger than the processor's caches, so the loop is a software pipeline. An attack is made
in stages: declare it, look up the defense, roll, and land the outcome. Each stage prefetches what
the next will read, which arrives while the other lanes take their turn.
"""

from buckler.core.fight_rules import OUT, UNDECIDED
from buckler.engine.kernels.index import hash_pair
from buckler.engine.kernels.marks import expanded, outlined
from buckler.engine.kernels.tables import Memory, Row, Table, prefetch
from buckler.engine.playing import strikes, turns
from buckler.engine.playing.lineup import ROUND_END, Fight, Lineup, verdict
from buckler.engine.sampling.dice_kernel import roll, sampled_option
from buckler.engine.sampling.simulate_kernel import (
    AT_ONCE,
    Counts,
    begin,
    count_ending,
    count_states,
    roll_order,
)
from buckler.engine.transitions.lookups import (
    first_outcome_of,
    habit_of,
    listed,
    matchup_of,
    roll_of,
)

_CACHE_BITS = 19
_IDLE = -1


class Lane(Row):
    number: int
    """Of its fight, or _IDLE."""
    rounds: int
    cached_defense: int
    outcome: int
    """One that has been rolled and is still to land."""


class CachedDefense(Row):
    """What a habit came to in one matchup. This cache is direct-mapped, so it takes one read."""

    state: int
    strike: int
    safe_health: int
    roll: int
    first_outcome: int
    defense: int
    """As the fighter numbers it, or -1 against a maneuver."""


class Pipeline(Memory):
    lanes: Table[Lane]
    defenses: Table[CachedDefense]

    def __init__(self) -> None:
        super().__init__(
            lanes=Table(Lane, AT_ONCE),
            defenses=Table(CachedDefense, 1 << _CACHE_BITS),
        )


@outlined
def _drop_the_fallen(cast: Lineup, run: Counts, place: int) -> None:
    """Take them out of a rolled order, as the processor can't predict which turns are skipped."""
    fight = run.fights[place]
    if fight.order == run.rolled_orders[place]:
        order, turn, read, kept = listed(cast.store, fight.order), fight.turn, 0, 0
        while order[read] != ROUND_END:
            who = order[kept] = order[read]
            stays = (fight.standings[who] != OUT) | (read == turn)
            fight.turn -= (read < turn) & (not stays)
            read, kept = read + 1, kept + stays
        order[kept] = ROUND_END


@outlined
def _begin(cast: Lineup, run: Counts, lane: Lane, place: int, number: int) -> None:
    begin(cast, run, place, number)
    lane.number, lane.rounds, lane.outcome = number, 0, 0


@expanded
def _declare(cast: Lineup, run: Counts, lane: Lane, place: int) -> bool:
    """Land the last strike and play on to the next, or else count the fight as over."""
    fight, ending = run.fights[place], UNDECIDED
    if lane.outcome:
        target = fight.target
        ending = strikes.land(cast, fight, cast.store.outcomes[lane.outcome])
        if fight.standings[target] == OUT:
            _drop_the_fallen(cast, run, place)
    while ending == UNDECIDED and lane.rounds < run.most_rounds and not fight.strike:
        count = turns.advance(cast, fight)
        if count == turns.ROUND_OVER:
            lane.rounds += 1
            roll_order(cast, run, place, False)
        elif count == turns.LAST_HAS_FLED:
            ending = verdict(cast, fight)
        else:
            turns.take(cast, fight, sampled_option(cast, fight, run.dice[place], count))
    if fight.strike:
        lane.cached_defense = hash_pair(fight.states[fight.target], fight.strike, _CACHE_BITS)
        return True
    count_ending(run, lane.number, fight, ending, lane.rounds)
    count_states(cast, run, fight, 1)
    return False


@outlined
def _look_up(cast: Lineup, cached: CachedDefense, fight: Fight) -> None:
    """A fight may begin with a defense that has been declared, which is not to be kept."""
    store, state, strike = cast.store, fight.states[fight.target], fight.strike
    health = fight.standings[fight.attacker]
    matchup = matchup_of(store, state, strike)
    option = -1 - fight.stage if fight.stage else habit_of(store, matchup, health)
    cached.first_outcome = first_outcome_of(store, matchup, option)
    cached.roll = roll_of(store, matchup, option)
    cached.defense = -1 if store.strikes[strike].is_maneuver else store.rolls[cached.roll].defense
    cached.strike, cached.safe_health = strike, store.matchups[matchup].safe_health
    cached.state = state if health >= cached.safe_health and not fight.stage else 0


@expanded
def _roll(cast: Lineup, run: Counts, cached: CachedDefense, place: int) -> int:
    """Give the outcome of the attack that has been declared."""
    fight = run.fights[place]
    state, health = fight.states[fight.target], fight.standings[fight.attacker]
    missed = cached.state != state or cached.strike != fight.strike or health < cached.safe_health
    if missed or fight.stage:
        _look_up(cast, cached, fight)
    if cached.defense >= 0:
        run.totals[fight.target].defenses[cached.defense] += 1
    return cached.first_outcome + roll(cast.store, run.dice[place], cached.roll)


def play_by_habit(cast: Lineup, run: Counts, pipeline: Pipeline, first: int, last: int) -> None:
    """Play the fights with these numbers."""
    store, lanes, width = cast.store, pipeline.lanes, min(AT_ONCE, last - first)
    for place in range(width):
        _begin(cast, run, lanes[place], place, first + place)
    number, under_way = first + width, width
    while under_way:
        for place in range(width):
            lane = lanes[place]
            while lane.number != _IDLE and not _declare(cast, run, lane, place):
                if number < last:
                    _begin(cast, run, lane, place, number)
                    number += 1
                else:
                    lane.number, under_way = _IDLE, under_way - 1
            prefetch(pipeline.defenses[lane.cached_defense])
        for place in range(width):
            lane = lanes[place]
            if lane.number != _IDLE:
                lane.outcome = _roll(cast, run, pipeline.defenses[lane.cached_defense], place)
                prefetch(store.outcomes[lane.outcome])
        for place in range(width):
            prefetch(store.states[store.outcomes[lanes[place].outcome].after])
