"""A position's estimated value: a small network over the features of each combatant's state.

A *weight* is a vector. A *feature* is a sum of weights, each times a factor. There is one for each
part of a state, and one for each combatant's *threat*: the enemies who come before its next turn,
together with what it has spent until then, and whether their habits are aimed at it. A combatant's
features add up to a layer of its own, with leaky rectified units. Those layers add up to the
hidden layer, from which a pair of *outputs* gives a side's score and its margin. With two sides one
pair does.
"""

from buckler.core.fight_rules import OUT, targets
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import allocate, find, insert
from buckler.engine.kernels.pointers import Floats, Ints, onward
from buckler.engine.kernels.vectors import (
    WIDTH,
    Vector,
    load,
    singles,
    store,
    total,
    where_positive,
)
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import field, memo

# The estimate's entries in the store's header. VERSION counts the changes to the weights, and WORK
# the positions valued. BIAS is a feature. LEAKS has the slopes below 0 of the hidden units, and
# then of a combatant's own. The rest are the addresses of lists: the features that are OUTPUTS; and
# for each combatant, the state whose features were last SUMMED, their sum, the enemies COMING, and
# the feature of that THREAT. After the threats comes what each of them was looked up by.
VERSION, WORK, BIAS, LEAKS, SIDES, OUTPUTS, SUMMED, SUMS, COMING, THREAT = range(
    turns.ROLES + 1, turns.ROLES + 11
)
FEW = 12
"""Up to so many combatants, COMING has a bit for each; in a crowd, it is a count. Where something
returns as a round ends, the bits from FEW on are for the enemies who come before that. From twice
FEW on is how many share the aim of an enemy's habit with it, itself included, up to three."""

# A feature: the VERSION that its VALUE is from, whether it is CHANGING, and the list of its TERMS,
# each a weight's address and its factor. Its CHANGE is what learning has asked of it since.
AS_OF, CHANGING, TERMS = range(3)
VALUE = 16
CHANGE = VALUE + WIDTH
FEATURE_SIZE = CHANGE + WIDTH


@outlined
def _refresh(heap: Ints, weights: Floats, feature: int) -> None:
    terms, summed = heap[feature + TERMS], load(weights, 0)
    for term in range(terms + 1, terms + 1 + 2 * heap[terms], 2):
        summed = summed + load(weights, heap[term]) * singles(heap)[term + 1]
    store(singles(heap), feature + VALUE, summed)
    heap[feature + AS_OF] = heap[VERSION]


@helper
def value_of(heap: Ints, weights: Floats, feature: int) -> Vector:
    if heap[feature + AS_OF] != heap[VERSION]:
        _refresh(heap, weights, feature)
    return load(singles(heap), feature + VALUE)


@helper
def _parts(heap: Ints, weights: Floats, state: int) -> Vector:
    summed = value_of(heap, weights, field(heap, state, at.FEATURES))
    for feature in range(1, at.FEATURE_COUNT):
        if heap[state + at.FEATURES + feature]:
            summed = summed + value_of(heap, weights, heap[state + at.FEATURES + feature])
    return summed


@outlined
def _new_threat(heap: Ints, state: int, coming: int) -> int:
    feature, record = memo(heap, state, at.THREAT, 2 * coming + 1), allocate(heap, 4)
    heap[record], heap[record + 1], heap[record + 2] = -heap[state + at.SPENT], coming, feature
    insert(heap, at.MEMOS, record, 2)
    return record


@helper
def _threat(heap: Ints, state: int, who: int) -> int:
    """It is looked up by what the state has spent, which far fewer differ in."""
    coming = heap[heap[COMING] + who]
    heap[at.KEY], heap[at.KEY + 1] = -heap[state + at.SPENT], coming
    return heap[(find(heap, at.MEMOS, at.KEY, 2) or _new_threat(heap, state, coming)) + 2]


@helper
def summed_parts(heap: Ints, weights: Floats, state: int, who: int) -> Vector:
    """The sum of a state's features, which is kept until that combatant's state changes."""
    if heap[heap[SUMMED] + who] != state:
        store(singles(heap), heap[SUMS] + who * WIDTH, _parts(heap, weights, state))
        heap[heap[SUMMED] + who] = state
    return load(singles(heap), heap[SUMS] + who * WIDTH)


@helper
def own_activated(heap: Ints, layer: Vector, vector: Vector) -> Vector:
    """`vector` times the slope of each unit of a combatant's own layer."""
    return where_positive(layer, vector, vector * load(singles(heap), heap[LEAKS] + WIDTH))


@helper
def features_of(heap: Ints, weights: Floats, state: int, who: int) -> Vector:
    """What a combatant in this state would add to the hidden layer."""
    layer = _parts(heap, weights, state) + value_of(heap, weights, _threat(heap, state, who))
    return own_activated(heap, layer, layer)


@helper
def share_of(heap: Ints, weights: Floats, who: int) -> Vector:
    """What one combatant added to the latest hidden layer."""
    threat = value_of(heap, weights, heap[heap[THREAT] + who])
    layer = load(singles(heap), heap[SUMS] + who * WIDTH) + threat
    return own_activated(heap, layer, layer)


@helper
def _enemies(heap: Ints, everyone: int, count: int, allies: int) -> int:
    if heap[turns.SIZE] <= FEW:
        return everyone & ~allies
    return (count - allies) * FEW // heap[turns.SIZE] + (count > allies)


@outlined
def see_who_is_coming(heap: Ints, fight: Ints, made: int) -> None:
    """Once the turn under way has had so many attacks."""
    order, size, coming = fight[turns.ORDER], heap[turns.SIZE], onward(heap, heap[COMING])
    standing, place, allies = turns.standings(heap, fight), fight[turns.TURN], onward(coming, size)
    for who in range(size):
        coming[who], allies[who] = -(standing[who] != OUT), 0
    turn = heap[order + place]
    if turn != turns.ROUND_END:
        place += made >= turns.role(heap, turn & turns.RESUMED - 1)[turns.ATTACKS]
    everyone = count = later = 0
    while later < 2:
        turn, place = heap[order + place], place + 1
        who = turn & turns.RESUMED - 1
        if turn == turns.ROUND_END:
            for who in range(size * heap[turns.RESTS] * (1 - later)):
                side = turns.role(heap, who)[turns.SIDE]
                allies[size + who] = _enemies(heap, everyone, count, allies[side]) << FEW
            place, later = 0, later + 1
        elif coming[who] < 0:
            side, mark = turns.role(heap, who)[turns.SIDE], 1 << who if size <= FEW else 1
            coming[who] = _enemies(heap, everyone, count, allies[side])
            everyone, count, allies[side] = everyone | mark, count + 1, allies[side] + mark
    for who in range(size):
        coming[who] = (max(0, coming[who]) | allies[size + who]) * (standing[who] != OUT)
    found, habits = turns.candidates(heap, fight), 0
    for who in range(size):
        its = turns.role(heap, who)
        if its[turns.HABIT] == habits:
            habits += 1
            count = targets(size, onward(heap, its[turns.RANKS]), standing, False, found)
            for place in range(count):
                coming[found[place]] |= min(count, 3) << 2 * FEW


@helper
def hidden_layer(heap: Ints, weights: Floats, fight: Ints) -> Vector:
    summed = value_of(heap, weights, heap[BIAS])
    for who in range(heap[turns.SIZE]):
        state = fight[turns.STATES + who]
        summed_parts(heap, weights, state, who)
        spent, coming = heap[state + at.SPENT], heap[heap[COMING] + who]
        known = onward(heap, heap[THREAT] + heap[turns.SIZE] + 2 * who)
        if known[0] != spent or known[1] != coming:
            heap[heap[THREAT] + who] = _threat(heap, state, who)
            known[0], known[1] = spent, coming
        summed = summed + share_of(heap, weights, who)
    heap[WORK] += 8 + heap[turns.SIZE] // 2
    return summed


@helper
def activated(heap: Ints, hidden: Vector, vector: Vector) -> Vector:
    """`vector` times the slope of each hidden unit."""
    return where_positive(hidden, vector, vector * load(singles(heap), heap[LEAKS]))


@helper
def _logistic(x: float) -> float:
    """Near enough, and quicker than an exponential."""
    power = 1 + min(abs(x), 30.0) / 64
    for _ in range(6):
        power *= power
    return (power if x > 0 else 1.0) / (1 + power)


@helper
def estimate(heap: Ints, weights: Floats, hidden: Vector, side: int) -> tuple[float, float]:
    """A side's score and margin."""
    pair = heap[OUTPUTS] + (2 * side if heap[SIDES] > 2 else 0)
    units, sign = activated(heap, hidden, hidden), 1 if heap[SIDES] > 2 else 1 - 2 * side
    odds = sign * total(units * value_of(heap, weights, heap[pair]))
    return _logistic(odds), sign * total(units * value_of(heap, weights, heap[pair + 1]))


@helper
def final(heap: Ints, fight: Ints, verdict: int, side: int) -> tuple[float, float]:
    """The same for a fight that has stopped."""
    return 0.5 if verdict < 0 else 1.0 * (verdict == side), turns.margin(heap, fight, side)
