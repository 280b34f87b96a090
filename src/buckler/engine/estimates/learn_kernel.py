"""Learning from the attacks of a fight: TD(λ), with each roll replaced by its expectation.

A *step* is the position after one attack. Its error is what the next attack was expected to lead
to, less its own estimate. As the dice are averaged out exactly, little noise is left in that.
"""

from buckler.engine.estimates.value_kernel import (
    BIAS,
    CHANGE,
    CHANGING,
    OUTPUTS,
    SIDES,
    SUMMED,
    TERMS,
    THREAT,
    VERSION,
    activated,
    own_activated,
    summed_parts,
    value_of,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Floats, Ints, onward
from buckler.engine.kernels.vectors import WIDTH, Vector, load, root, singles, store
from buckler.engine.transitions import layout as at

# More entries in the store's header: the address of the steps and the size of each; how many have
# been learned from since the weights changed; and the address of a list of the features to change;
# and that of each combatant's changes that are still OWED to the features of its state.
STEPS, STEP_SIZE, UNAPPLIED, TO_CHANGE, OWED = range(THREAT + 1, THREAT + 6)
MOST_STEPS = 512
MOST_CHANGES = 200_000
# A step: its hidden layer; what was done THEN; two floats for each pair of outputs, at first its
# estimates and then their errors; everyone's states and threats.
THEN, ERRORS = WIDTH, WIDTH + 1
# After a random attack, nobody knows what the policy's own would have been worth, so the step is
# left out. After a random defense that is known, and only the later errors are left out.
RANDOM_ATTACK, RANDOM_DEFENSE, BY_POLICY = range(3)

# A weight is followed by the change asked of it, the recent size of such changes, and a mark.
ASKED, SIZE, MARKED, WEIGHT_SIZE = WIDTH, 2 * WIDTH, 3 * WIDTH, 3 * WIDTH + 16

TRACE = 0.2  # λ
BATCH = 128  # steps between changes to the weights
MEMORY = 0.99
STEADY = 0.01  # keeps a weight that is seldom asked to change from jumping


@helper
def output_pairs(heap: Ints) -> int:
    return heap[SIDES] if heap[SIDES] > 2 else 1


@helper
def write_step(heap: Ints, fight: Ints, step: int, hidden: Vector) -> None:
    states, size = step + ERRORS + 2 * output_pairs(heap), heap[turns.SIZE]
    store(singles(heap), step, hidden)
    for who in range(size):
        heap[states + who], heap[states + size + who] = (
            fight[turns.STATES + who],
            heap[heap[THREAT] + who],
        )


@helper
def _ask(heap: Ints, feature: int, change: Vector) -> None:
    listed = onward(heap, heap[TO_CHANGE])
    if not heap[feature + CHANGING] and listed[0] < MOST_CHANGES:
        listed[0] += 1
        listed[listed[0]], heap[feature + CHANGING] = feature, 1
    store(singles(heap), feature + CHANGE, load(singles(heap), feature + CHANGE) + change)


@outlined
def learn(heap: Ints, weights: Floats, count: int, rate: float) -> None:
    """Go back through some steps, asking each feature to lessen their errors.

    A state lasts for many steps, so what is asked of its features is added up first.
    """
    floats, pairs, size = singles(heap), output_pairs(heap), heap[turns.SIZE]
    running = nothing = load(weights, 0)
    for back in range(count):
        step = heap[STEPS] + (count - 1 - back) * heap[STEP_SIZE]
        hidden, change, states = load(floats, step), nothing, step + ERRORS + 2 * pairs
        for output in range(2 * pairs):
            entry, feature = step + ERRORS + output, heap[heap[OUTPUTS] + output]
            if back and heap[step + THEN] == BY_POLICY:
                floats[entry] += TRACE * floats[entry + heap[STEP_SIZE]]
            floats[entry] *= heap[step + THEN] != RANDOM_ATTACK
            error = floats[entry]
            change = change + value_of(heap, weights, feature) * error
            _ask(heap, feature, activated(heap, hidden, hidden) * error)
        change = activated(heap, hidden, change)
        running = running + change
        for who in range(size):
            now = heap[states + who]
            before = heap[states + who - heap[STEP_SIZE]] if back + 1 < count else 0
            threat, owed = heap[states + size + who], heap[OWED] + who * WIDTH
            layer = summed_parts(heap, weights, now, who) + value_of(heap, weights, threat)
            its_change = own_activated(heap, layer, change)
            _ask(heap, threat, its_change)
            its_change = its_change + load(floats, owed)
            for place in range(at.FEATURE_COUNT * (now != before)):
                if heap[now + at.FEATURES + place]:
                    _ask(heap, heap[now + at.FEATURES + place], its_change)
            store(floats, owed, its_change if now == before else nothing)
    _ask(heap, heap[BIAS], running)
    heap[UNAPPLIED] += count
    if heap[UNAPPLIED] >= BATCH:
        _apply_changes(heap, weights, rate)


@outlined
def _apply_changes(heap: Ints, weights: Floats, rate: float) -> None:
    """RMSProp: each weight moves by `rate`, times its change over the size of its recent ones."""
    floats, listed, nothing = singles(heap), onward(heap, heap[TO_CHANGE]), load(weights, 0)
    for entry in range(1, listed[0] + 1):
        feature = listed[entry]
        change, terms = load(floats, feature + CHANGE), heap[feature + TERMS]
        for term in range(terms + 1, terms + 1 + 2 * heap[terms], 2):
            store(
                weights,
                heap[term] + ASKED,
                load(weights, heap[term] + ASKED) + change * floats[term + 1],
            )
            weights[heap[term] + MARKED] = 1.0
        store(floats, feature + CHANGE, nothing)
        heap[feature + CHANGING] = 0
    for entry in range(1, listed[0] + 1):
        terms = heap[listed[entry] + TERMS]
        for term in range(terms + 1, terms + 1 + 2 * heap[terms], 2):
            weight = heap[term]
            if weights[weight + MARKED]:
                change = load(weights, weight + ASKED)
                size = load(weights, weight + SIZE) * MEMORY + change * change + 1e-12
                store(weights, weight, load(weights, weight) + change * rate / root(size + STEADY))
                store(weights, weight + SIZE, size)
                store(weights, weight + ASKED, nothing)
                weights[weight + MARKED] = 0.0
    for who in range(heap[turns.SIZE]):
        heap[heap[SUMMED] + who] = 0
    listed[0], heap[UNAPPLIED], heap[VERSION] = 0, 0, heap[VERSION] + 1
