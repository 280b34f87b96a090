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
    value_of,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Floats, Ints, onward
from buckler.engine.kernels.vectors import WIDTH, Vector, load, root, singles, store
from buckler.engine.transitions import layout as at

# More entries in the store's header: the address of the steps and the size of each; how many have
# been learned from since the weights changed; and the address of a list of the features to change.
STEPS, STEP_SIZE, UNAPPLIED, TO_CHANGE = range(THREAT + 1, THREAT + 5)
MOST_STEPS = 512
MOST_CHANGES = 200_000
# A step: its hidden layer; whether the next attack was FOLLOWED, not made on a whim; two floats for
# each pair of outputs, at first its estimates and then their errors; everyone's states and threats.
FOLLOWED, ERRORS = WIDTH, WIDTH + 1

# A weight is followed by the change asked of it, the recent size of such changes, and a mark.
ASKED, SIZE, MARKED, WEIGHT_SIZE = WIDTH, 2 * WIDTH, 3 * WIDTH, 3 * WIDTH + 16

TRACE = 0.5  # λ
BATCH = 512  # steps between changes to the weights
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
def learn(heap: Ints, weights: Floats, count: int) -> None:
    """Go back through some steps, asking each feature to lessen their errors.

    A state lasts for many steps. Its features get the running total of all that is asked from its
    first step on, less the same from the step after its last.
    """
    floats, pairs, size = singles(heap), output_pairs(heap), heap[turns.SIZE]
    running = nothing = load(weights, 0)
    for back in range(count):
        step = heap[STEPS] + (count - 1 - back) * heap[STEP_SIZE]
        hidden, change, states = load(floats, step), nothing, step + ERRORS + 2 * pairs
        for output in range(2 * pairs):
            entry, feature = step + ERRORS + output, heap[heap[OUTPUTS] + output]
            if back:
                floats[entry] += TRACE * floats[entry + heap[STEP_SIZE]]
            floats[entry] *= heap[step + FOLLOWED]
            error = floats[entry]
            change = change + value_of(heap, weights, feature) * error
            _ask(heap, feature, activated(heap, hidden, hidden) * error)
        change = activated(heap, hidden, change)
        running = running + change
        for who in range(size):
            now = heap[states + who]
            before = heap[states + who - heap[STEP_SIZE]] if back + 1 < count else 0
            _ask(heap, heap[states + size + who], change)
            for place in range(at.FEATURE_COUNT * (now != before)):
                new, old = (
                    heap[now + at.FEATURES + place],
                    heap[before + at.FEATURES + place] if before else 0,
                )
                if new != old and new:
                    _ask(heap, new, running)
                if new != old and old:
                    _ask(heap, old, nothing - running)
    _ask(heap, heap[BIAS], running)
    heap[UNAPPLIED] += count


@outlined
def apply_changes(heap: Ints, weights: Floats, rate: float) -> None:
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
