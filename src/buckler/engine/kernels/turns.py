"""The turn machine over a store's numbers. Tests hold it to `core.machine`, dice for dice.

A *fight* here is a run of entries: the fields below, everyone's state, everyone's standing, and
room for a list of targets. All up to the standings is its *key*.
"""

from buckler.core.fight_rules import OUT, rank, targets
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Ints, onward
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import field, memo

# The fight's entries in the store's header. From SIDES on, each is the address of an entry for
# every combatant. RESTS is whether the game does anything as a round ends.
SIZE, RESTS, SIDES, ATTACKS, TARGETING, INITIATIVE = range(at.CAST, at.CAST + 6)

# ORDER is the address of the turns: a round of them, ROUND_END, then perhaps the rest of a round
# that is under way, and ROUND_END again. A turn is who takes it plus, for one that was put off,
# RESUMED times one more than its attacks made. STRIKE is 0 between attacks.
ORDER, TURN, MADE, ATTACKER, TARGET, STRIKE, STATES = range(7)
ROUND_END, RESUMED, NOT_STARTED = -1, 1 << 16, -1

# A verdict is the winning side's number, or one of these.
NOBODY, UNDECIDED = -1, -2

for rule in (rank, targets):
    helper(rule)


@helper
def standings(heap: Ints, fight: Ints) -> Ints:
    return onward(fight, STATES + heap[SIZE])


@helper
def candidates(heap: Ints, fight: Ints) -> Ints:
    return onward(fight, STATES + 2 * heap[SIZE])


@helper
def put(heap: Ints, fight: Ints, who: int, state: int) -> None:
    fight[STATES + who], standings(heap, fight)[who] = state, heap[state + at.STANDING]


@helper
def advance(heap: Ints, fight: Ints) -> int:
    """F2: go on to the next attack and count its possible targets, or end the round and give 0."""
    while True:
        turn = heap[fight[ORDER] + fight[TURN]]
        if turn == ROUND_END:
            for who in range(heap[SIZE] * heap[RESTS]):
                put(heap, fight, who, field(heap, fight[STATES + who], at.RESTED))
            fight[TURN] = 0
            return 0
        who = turn & RESUMED - 1
        state = fight[STATES + who]
        if fight[MADE] == NOT_STARTED and heap[state + at.ACTS] != at.IDLE:
            fight[MADE] = max(0, turn // RESUMED - 1)
            if turn < RESUMED:
                state = field(heap, state, at.STARTED)
                put(heap, fight, who, state)
        if fight[MADE] < heap[heap[ATTACKS] + who] and heap[state + at.ACTS] == at.ATTACKING:
            sides, habit = onward(heap, heap[SIDES]), heap[heap[TARGETING] + who]
            found = candidates(heap, fight)
            count = targets(habit, heap[SIZE], sides, sides[who], standings(heap, fight), found)
            if count:
                fight[ATTACKER] = who
                return count
        fight[TURN], fight[MADE] = fight[TURN] + 1, NOT_STARTED


@helper
def declare(heap: Ints, fight: Ints, target: int) -> None:
    """The attack of the attacker's habit."""
    state = fight[STATES + fight[ATTACKER]]
    fight[TARGET], fight[STRIKE], fight[MADE] = (
        target,
        field(heap, state, at.ATTACK),
        fight[MADE] + 1,
    )
    fight[STATES + fight[ATTACKER]] = field(heap, state, at.EXERTED)


@outlined
def verdict(heap: Ints, fight: Ints) -> int:
    """F5."""
    side = NOBODY
    for who in range(heap[SIZE]):
        if standings(heap, fight)[who] != OUT and heap[heap[SIDES] + who] != side:
            if side != NOBODY:
                return UNDECIDED
            side = heap[heap[SIDES] + who]
    return side


@helper
def land(heap: Ints, fight: Ints, outcome: int) -> int:
    """End the attack under way with one of its row's outcomes, and give the verdict."""
    attacker, target, backlash = fight[ATTACKER], fight[TARGET], heap[outcome + at.BACKLASH]
    fight[ATTACKER] = fight[TARGET] = fight[STRIKE] = 0
    put(heap, fight, target, heap[outcome + at.AFTER])
    if backlash:
        put(
            heap,
            fight,
            attacker,
            memo(heap, fight[STATES + attacker], at.SUFFERED, 2 * backlash + 1),
        )
    if standings(heap, fight)[target] == OUT or standings(heap, fight)[attacker] == OUT:
        return verdict(heap, fight)
    return UNDECIDED
