"""Fights in which best play is estimated: to learn from, to check an estimate by, or to count."""

from buckler.engine.estimates import learn_kernel as steps
from buckler.engine.estimates.choice_kernel import (
    DOUBT,
    WHILE_LEARNING,
    choose_attack,
    choose_defense,
    choose_effect,
    chosen_outcome,
    expect,
)
from buckler.engine.estimates.value_kernel import (
    WORK,
    estimate,
    final,
    hidden_layer,
    see_who_is_coming,
    share_of,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Array, Floats, Ints, flat, onward
from buckler.engine.kernels.vectors import Vector, load, singles
from buckler.engine.rng import BITS
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import Word, draw, pick, roll
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, memo, outcome_of, row_of

# What to do with each fight. To DECIDE or to WEIGH, it is taken just as far as its next choice.
COUNT, LEARN, CHECK, WEIGH, DECIDE = range(5)
# The settings: the RATE of learning, the share of choices that EXPLORE by being made at random,
# and the work that is ENOUGH to stop at.
RATE, EXPLORE, ENOUGH = range(3)


@helper
def _explore(rng: Word, share: float) -> tuple[Word, float]:
    """For that share of the choices, a random number from 0 to 1 to choose by. Otherwise -1."""
    if not share:
        return rng, -1.0
    rng, drawn = draw(rng)
    number = drawn / 2.0**BITS / share
    return rng, number if number < 1 else -1.0


@helper
def _aim(
    heap: Ints, weights: Floats, fight: Ints, rng: Word, count: int, exploring: float
) -> tuple[Word, int, bool]:
    """Declare the next attack. Give its option as the solver numbers them, or -1 for a habit's,
    and whether it was picked at random.
    """
    if not turns.role(heap, fight[turns.ATTACKER])[turns.ATTACKS_BEST]:
        rng, place = pick(rng, count)
        turns.declare(heap, fight, turns.candidates(heap, fight)[place])
        return rng, -1, False
    # A random attack teaches less than a random defense, so there are fewer.
    rng, at_random = _explore(rng, exploring / 2)
    actions = memo(heap, fight[turns.STATES + fight[turns.ATTACKER]], at.ACTIONS, 0)
    penalty = WHILE_LEARNING if exploring else DOUBT
    target, place = choose_attack(heap, weights, fight, at_random, penalty)
    turns.declare_action(heap, fight, target, actions + 1 + place * at.ACTION_SIZE)
    return rng, target * heap[actions] + place, at_random >= 0


@helper
def _foresee(
    heap: Ints, results: Floats, step: int, side: int, score: float, margin: float
) -> None:
    """Add what is now expected to the results, and write the TD error of the step before."""
    results[2 * side] += score
    results[2 * side + 1] += margin
    if step >= heap[steps.STEPS]:
        errors, floats = step + steps.ERRORS + 2 * side, singles(heap)
        floats[errors], floats[errors + 1] = score - floats[errors], margin - floats[errors + 1]


@helper
def _note(heap: Ints, weights: Floats, fight: Ints, step: int, results: Floats) -> None:
    """Write the position after an attack as a step, and take its estimate off the results."""
    hidden: Vector = hidden_layer(heap, weights, fight)
    steps.write_step(heap, fight, step, hidden)
    for side in range(steps.output_pairs(heap)):
        score, margin = estimate(heap, weights, hidden, side)
        singles(heap)[step + steps.ERRORS + 2 * side] = score
        singles(heap)[step + steps.ERRORS + 2 * side + 1] = margin
        results[2 * side] -= score
        results[2 * side + 1] -= margin


@helper
def _anyone_chooses(heap: Ints, fight: Ints) -> bool:
    attacker, target = (
        turns.role(heap, fight[turns.ATTACKER]),
        turns.role(heap, fight[turns.TARGET]),
    )
    return attacker[turns.ATTACKS_BEST] + target[turns.DEFENDS_BEST] > 0


@outlined
def _fight(
    heap: Ints,
    weights: Floats,
    run: Ints,
    fight: Ints,
    rng: Word,
    mode: int,
    settings: Floats,
    results: Floats,
) -> tuple[int, int]:
    """Play one fight, and give its verdict and rounds.

    `results` gets each side's score and margin. To COUNT, they are those that the fight ended with.
    Otherwise each roll's luck is taken out, by adding what was expected of it and taking off the
    estimate after it. That leaves the mean as it was, with far less noise.
    """
    verdict, rounds, taken, pairs = turns.UNDECIDED, 0, 0, steps.output_pairs(heap)
    while verdict == turns.UNDECIDED and rounds < run[runs.MOST_ROUNDS]:
        step, then = heap[steps.STEPS] + taken * heap[steps.STEP_SIZE], steps.BY_POLICY
        if not fight[turns.STRIKE]:
            count = turns.advance(heap, fight)
            heap[WORK] += 1
            if not count:
                rounds += 1
                rng = runs.reorder(heap, run, fight, rng, runs.EACH_ROUND)
                continue
            rng, option, at_random = _aim(heap, weights, fight, rng, count, settings[EXPLORE])
            if mode == DECIDE:
                return option, 0
            then = steps.RANDOM_ATTACK if at_random else then
        target, rest = fight[turns.TARGET], load(weights, 0)
        cell = cell_of(heap, fight[turns.STATES + target], fight[turns.STRIKE])
        if mode == COUNT and not fight[turns.STAGE] and not _anyone_chooses(heap, fight):
            place = turns.habitual_defense(heap, fight, cell)
        else:
            see_who_is_coming(heap, fight, fight[turns.MADE])
            rest = hidden_layer(heap, weights, fight) - share_of(heap, weights, target)
            if fight[turns.STAGE] > 0:
                return choose_effect(heap, weights, fight, rest, fight[turns.STAGE]), 0
            place, score, margin = choose_defense(heap, weights, fight, rest, cell, 0)
            for side in range(pairs * (mode != COUNT)):
                if side:
                    score, margin = expect(heap, weights, fight, rest, cell, place, side)
                _foresee(heap, results, step - heap[steps.STEP_SIZE], side, score, margin)
        if mode >= WEIGH:
            return place, 0
        if turns.role(heap, target)[turns.FREE_TO_DEFEND] and not fight[turns.STAGE]:
            rng, number = _explore(rng, settings[EXPLORE])
            tried = int(number * heap[cell + at.OPTION_COUNT])
            if number >= 0 and tried != place:
                place, then = tried, min(then, steps.RANDOM_DEFENSE)
        if taken:
            heap[step - heap[steps.STEP_SIZE] + steps.THEN] = then
        if taken == steps.MOST_STEPS:
            steps.learn(heap, weights, taken, settings[RATE])
            taken, step = 0, heap[steps.STEPS]
        offer = heap[cell + at.OPTIONS + 2 * place]
        runs.row(run, runs.USED, target)[runs.column(heap, offer, fight[turns.STRIKE])] += 1
        rng, result = roll(heap, rng, offer)
        outcome = outcome_of(row_of(heap, cell, place), result)
        verdict = turns.land(heap, fight, chosen_outcome(heap, weights, fight, rest, outcome))
        if mode != COUNT and verdict == turns.UNDECIDED:
            _note(heap, weights, fight, step, results)
            taken += mode == LEARN
    # The last attack's expectation already has the ending in it, unless the rounds ran out.
    for side in range(pairs * (mode == COUNT or verdict == turns.UNDECIDED)):
        score, margin = final(heap, fight, verdict, side)
        last = heap[steps.STEPS] + (taken - 1) * heap[steps.STEP_SIZE]
        _foresee(heap, results, last, side, score, margin)
        heap[max(last, heap[steps.STEPS]) + steps.THEN] = steps.BY_POLICY
    if mode == LEARN:
        steps.learn(heap, weights, taken, settings[RATE])
    return verdict, rounds


def play(
    records: Array,
    network: Array,
    counts: Array,
    fights: Array,
    first: int,
    last: int,
    mode: int,
    settings: Array,
    results: Array,
) -> int:
    """Play the fights with these numbers, and give the next number; or, to DECIDE, the choice.

    They take turns among the starts in `fights`, whose last row is scratch, and among the rows of
    `results`, each of which has a score and a margin for each pair of outputs.
    """
    heap, weights, run, width = flat(records), flat(network), flat(counts), fights.shape[1]
    fight = onward(flat(fights), (len(fights) - 1) * width)
    heap[WORK] = 0
    for number in range(first, last):
        start = onward(flat(fights), number % (len(fights) - 1) * width)
        rng = runs.begin(heap, run, start, fight, number)
        row = onward(flat(results), number % len(results) * results.shape[1])
        verdict, rounds = _fight(heap, weights, run, fight, rng, mode, flat(settings), row)
        if mode == DECIDE:
            return verdict
        if mode == COUNT:
            runs.count_ending(run, number, verdict, rounds)
            runs.count_states(heap, run, fight, 1)
        if heap[WORK] >= settings[ENOUGH]:
            return number + 1
    return last
