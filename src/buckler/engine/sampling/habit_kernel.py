"""The simulator's loop for fights by habit.

A store is larger than the processor's caches, so the loop is a software pipeline. An attack is made
in stages: declare it, look up the defense, roll, and land the outcome. Each stage prefetches what
the next will read, which arrives while the other lanes take their turn.
"""

from buckler.core.fight_rules import HELPLESS, OUT
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import expanded, outlined
from buckler.engine.kernels.index import hash_pair
from buckler.engine.kernels.tables import Ints, Memory, Row, Table, part, prefetch
from buckler.engine.kernels.turns import Lineup
from buckler.engine.sampling.dice_kernel import pick, roll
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
    target_counts: Ints
    """For each habit of targets, how many it has, or 0 if they must be found again."""
    targets: Ints
    """For each habit, room for everyone."""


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

    def __init__(self, cast: Lineup) -> None:
        habits = cast.target_habit_count
        super().__init__(
            lanes=Table(Lane, AT_ONCE, target_counts=habits, targets=habits * cast.size),
            defenses=Table(CachedDefense, 1 << _CACHE_BITS),
        )


@outlined
def _take_stock(cast: Lineup, run: Counts, lane: Lane, place: int) -> None:
    """The fight has begun, or somebody may have fallen, become helpless or taken or left shelter.

    The fallen leave a rolled order, as the processor can't predict which turns are skipped.
    """
    fight = run.fights[place]
    for habit in range(len(lane.target_counts)):
        lane.target_counts[habit] = 0
    if fight.order == run.rolled_orders[place]:
        order, turn, read, kept = listed(cast.store, fight.order), fight.turn, 0, 0
        while order[read] != turns.ROUND_END:
            who = order[kept] = order[read]
            stays = (fight.standings[who] != OUT) | (read == turn)
            fight.turn -= (read < turn) & (not stays)
            read, kept = read + 1, kept + stays
        order[kept] = turns.ROUND_END


@outlined
def _begin(cast: Lineup, run: Counts, lane: Lane, place: int, number: int) -> None:
    begin(cast, run, place, number)
    lane.number, lane.rounds, lane.outcome = number, 0, 0
    _take_stock(cast, run, lane, place)


@expanded
def _land(cast: Lineup, run: Counts, lane: Lane, place: int) -> int:
    fight = run.fights[place]
    attacker, target = fight.attacker, fight.target
    before = fight.standings[target]
    verdict = turns.land(cast, fight, cast.store.outcomes[lane.outcome])
    either = before | fight.standings[target] | fight.standings[attacker]
    if either < 0 or either >= HELPLESS:
        _take_stock(cast, run, lane, place)
    return verdict


@expanded
def _declare(cast: Lineup, run: Counts, lane: Lane, place: int) -> bool:
    """Land the last attack and declare the next, or else count the fight as over."""
    fight = run.fights[place]
    verdict = _land(cast, run, lane, place) if lane.outcome else turns.UNDECIDED
    while verdict == turns.UNDECIDED and lane.rounds < run.most_rounds:
        if not turns.next_attacker(cast, fight):
            lane.rounds += 1
            roll_order(cast, run, place, False)
            continue
        role = cast.roles[fight.attacker]
        found = part(lane.targets, role.target_habit * cast.size, cast.size)
        count = lane.target_counts[role.target_habit] or turns.find_targets(cast, fight, found)
        lane.target_counts[role.target_habit] = count * role.ignores_health
        if count:
            turns.declare(cast, fight, found[pick(run.dice[place], count)])
            lane.cached_defense = hash_pair(fight.states[fight.target], fight.strike, _CACHE_BITS)
            return True
    count_ending(run, lane.number, verdict, lane.rounds)
    count_states(cast, run, fight, 1)
    return False


@outlined
def _look_up(cast: Lineup, cached: CachedDefense, state: int, strike: int, health: int) -> None:
    store = cast.store
    matchup = matchup_of(store, state, strike)
    option = habit_of(store, matchup, health)
    cached.first_outcome = first_outcome_of(store, matchup, option)
    cached.roll = roll_of(store, matchup, option)
    cached.defense = -1 if store.strikes[strike].is_maneuver else store.rolls[cached.roll].defense
    cached.strike, cached.safe_health = strike, store.matchups[matchup].safe_health
    cached.state = state if health >= cached.safe_health else 0


@expanded
def _roll(cast: Lineup, run: Counts, cached: CachedDefense, place: int) -> int:
    """Give the outcome of the attack that has been declared."""
    fight = run.fights[place]
    state, health = fight.states[fight.target], fight.standings[fight.attacker]
    if cached.state != state or cached.strike != fight.strike or health < cached.safe_health:
        _look_up(cast, cached, state, fight.strike, health)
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
