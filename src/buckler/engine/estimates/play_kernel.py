"""Fights in which best play is estimated: to learn from, to check an estimate by, or to count."""

from buckler.engine.estimates import learn_kernel as steps
from buckler.engine.estimates.choice_kernel import (
    choose_attack,
    choose_defense,
    choose_effect,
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
from buckler.engine.kernels.vectors import Vector, singles
from buckler.engine.rng import BITS
from buckler.engine.sampling import simulate_kernel as runs
from buckler.engine.sampling.dice_kernel import Word, draw, pick, roll
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, memo, outcome_of, row_of

# What to do with each fight. To DECIDE or to WEIGH, it is taken just as far as its next choice.
COUNT, LEARN, CHECK, WEIGH, DECIDE = range(5)
# The settings: the RATE of learning, the share of choices made on a WHIM, and the work to stop at.
RATE, WHIM, ENOUGH = range(3)


@helper
def _aim(
    heap: Ints, weights: Floats, fight: Ints, rng: Word, count: int, whim: float
) -> tuple[Word, int]:
    """Declare the next attack. Where it is chosen, give its option as the solver numbers them."""
    if not turns.role(heap, fight[turns.ATTACKER])[turns.ATTACKS_BEST]:
        rng, place = pick(rng, count)
        turns.declare(heap, fight, turns.candidates(heap, fight)[place])
        return rng, -1
    actions = memo(heap, fight[turns.STATES + fight[turns.ATTACKER]], at.ACTIONS, 0)
    target, place = choose_attack(heap, weights, fight, whim)
    turns.declare_action(heap, fight, target, actions + 1 + place * at.ACTION_SIZE)
    return rng, target * heap[actions] + place


@helper
def _foresee(heap: Ints, scores: Floats, step: int, side: int, score: float, margin: float) -> None:
    """What has now come to be expected is the error of the step before, if there is one."""
    scores[side] += score
    if step >= heap[steps.STEPS]:
        errors, floats = step + steps.ERRORS + 2 * side, singles(heap)
        floats[errors], floats[errors + 1] = score - floats[errors], margin - floats[errors + 1]


@outlined
def _fight(
    heap: Ints,
    weights: Floats,
    run: Ints,
    fight: Ints,
    rng: Word,
    mode: int,
    settings: Floats,
    scores: Floats,
) -> tuple[int, int]:
    """Play one fight, and give its verdict and rounds.

    `scores` gets the first estimate plus every later error: the result, less the luck in it.
    """
    verdict, rounds, taken, pairs = (
        turns.UNDECIDED,
        0,
        0,
        steps.output_pairs(heap) * (mode != COUNT),
    )
    while verdict == turns.UNDECIDED and rounds < run[runs.MOST_ROUNDS]:
        step, whim, followed = heap[steps.STEPS] + taken * heap[steps.STEP_SIZE], -1.0, True
        if mode == LEARN:
            rng, drawn = draw(rng)
            share = drawn / 2.0**BITS
            whim = share / settings[WHIM] if share < settings[WHIM] else whim
        if not fight[turns.STRIKE]:
            count = turns.advance(heap, fight)
            if not count:
                rounds, heap[WORK] = rounds + 1, heap[WORK] + 1
                rng = runs.reorder(heap, run, fight, rng, runs.EACH_ROUND)
                continue
            rng, option = _aim(heap, weights, fight, rng, count, whim)
            if mode == DECIDE:
                return option, 0
            if option >= 0:
                followed, whim = whim < 0, -1.0
        target = fight[turns.TARGET]
        see_who_is_coming(heap, fight, fight[turns.MADE])
        rest = hidden_layer(heap, weights, fight, True) - share_of(heap, weights, target)
        if fight[turns.STAGE] > 0:
            return choose_effect(heap, weights, fight, rest, fight[turns.STAGE]), 0
        cell = cell_of(heap, fight[turns.STATES + target], fight[turns.STRIKE])
        if whim >= 0 and turns.role(heap, target)[turns.DEFENDS_BEST] and not fight[turns.STAGE]:
            fight[turns.STAGE], followed = -1 - int(whim * heap[cell + at.OPTION_COUNT]), False
        place, score, margin = choose_defense(heap, weights, fight, rest, cell, 0)
        for side in range(pairs):
            if side:
                score, margin = expect(heap, weights, fight, rest, cell, place, side)
            _foresee(heap, scores, step - heap[steps.STEP_SIZE], side, score, margin)
            scores[pairs + side] = margin
        if mode >= WEIGH:
            return place, 0
        if taken:
            heap[step - heap[steps.STEP_SIZE] + steps.FOLLOWED] = followed
        if taken == steps.MOST_STEPS:
            steps.learn(heap, weights, taken)
            taken, step = 0, heap[steps.STEPS]
        offer = heap[cell + at.OPTIONS + 2 * place]
        runs.row(run, runs.USED, target)[runs.column(heap, offer, fight[turns.STRIKE])] += 1
        rng, result = roll(heap, rng, offer)
        outcome = outcome_of(row_of(heap, cell, place), result)
        choices = heap[outcome + at.CHOICES]
        if choices:
            outcome = (
                choices + 1 + at.OUTCOME_SIZE * choose_effect(heap, weights, fight, rest, choices)
            )
        verdict = turns.land(heap, fight, outcome)
        if mode != COUNT and verdict == turns.UNDECIDED:
            _note(heap, weights, fight, step, scores)
            taken += mode == LEARN
    for side in range(pairs * (verdict == turns.UNDECIDED)):
        score, margin = final(heap, fight, verdict, side)
        last = heap[steps.STEPS] + (taken - 1) * heap[steps.STEP_SIZE]
        _foresee(heap, scores, last, side, score, margin)
        heap[max(last, heap[steps.STEPS]) + steps.FOLLOWED] = True
    if mode == LEARN:
        steps.learn(heap, weights, taken)
        if heap[steps.UNAPPLIED] >= steps.BATCH:
            steps.apply_changes(heap, weights, settings[RATE])
    return verdict, rounds


@helper
def _note(heap: Ints, weights: Floats, fight: Ints, step: int, scores: Floats) -> None:
    hidden: Vector = hidden_layer(heap, weights, fight, False)
    steps.write_step(heap, fight, step, hidden)
    for side in range(steps.output_pairs(heap)):
        score, margin = estimate(heap, weights, hidden, side)
        singles(heap)[step + steps.ERRORS + 2 * side] = score
        singles(heap)[step + steps.ERRORS + 2 * side + 1] = margin
        scores[side] -= score


def play(
    records: Array,
    network: Array,
    counts: Array,
    fights: Array,
    first: int,
    last: int,
    mode: int,
    settings: Array,
    scores: Array,
) -> int:
    """Play the fights with these numbers, and give the next number; or, to DECIDE, the choice.

    They take turns among the starts in `fights`, whose last row is scratch, and among the rows of
    `scores`, each of which has the scores and then, to WEIGH, the margins.
    """
    heap, weights, run, width = flat(records), flat(network), flat(counts), fights.shape[1]
    fight = onward(flat(fights), (len(fights) - 1) * width)
    heap[WORK] = 0
    for number in range(first, last):
        start = onward(flat(fights), number % (len(fights) - 1) * width)
        rng = runs.begin(heap, run, start, fight, number)
        row = onward(flat(scores), number % len(scores) * scores.shape[1])
        verdict, rounds = _fight(heap, weights, run, fight, rng, mode, flat(settings), row)
        if mode == DECIDE:
            return verdict
        if mode == COUNT:
            runs.count_ending(run, number, verdict, rounds)
            runs.count_states(heap, run, fight, 1)
        if heap[WORK] >= settings[ENOUGH]:
            return number + 1
    return last
