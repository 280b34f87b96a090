"""F7 by estimate: look one attack ahead with the exact odds, and take what is worth most.

In each function `rest` is the hidden layer without the features of the attack's target.
"""

from buckler.core.fight_rules import OUT
from buckler.engine.estimates.value_kernel import (
    SIDES,
    WORK,
    estimate,
    features_of,
    final,
    hidden_layer,
    see_who_is_coming,
    share_of,
)
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Floats, Ints, doubles
from buckler.engine.kernels.vectors import Vector
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import memo, outcome_of, row_of

CARE = 0.03
"""What the margin counts for beside the score: about what an estimate's error is."""
DOUBT = 0.02
"""What a maneuver must gain over an attack. Most leave the position much as it was, so an estimate
that flatters that position would have the winning side repeat them for ever.
"""
WHILE_LEARNING = 2.0
"""The same, which no maneuver can gain. A loop of maneuvers would have its value rest on nothing
but itself, so values are learned of play that attacks whenever it can. Random choices still show
what each maneuver leads to.
"""
_ALIKE = 1e-9


@outlined
def _outcome(
    heap: Ints, weights: Floats, fight: Ints, rest: Vector, outcome: int, side: int
) -> tuple[float, float]:
    attacker, target = fight[turns.ATTACKER], fight[turns.TARGET]
    attackers, targets = turns.states_after(heap, fight, outcome)
    heap[WORK] += 1
    if heap[targets + at.STANDING] == OUT or heap[attackers + at.STANDING] == OUT:
        before = fight[turns.STATES + attacker], fight[turns.STATES + target]
        turns.put(heap, fight, attacker, attackers)
        turns.put(heap, fight, target, targets)
        verdict = turns.verdict(heap, turns.standings(heap, fight))
        ended = final(heap, fight, verdict, side) if verdict != turns.UNDECIDED else (0.0, 0.0)
        turns.put(heap, fight, attacker, before[0])
        turns.put(heap, fight, target, before[1])
        if verdict != turns.UNDECIDED:
            return ended
    hidden = rest + features_of(heap, weights, targets, target)
    if attackers != fight[turns.STATES + attacker]:
        hurt = features_of(heap, weights, attackers, attacker)
        hidden = (
            hidden + hurt - features_of(heap, weights, fight[turns.STATES + attacker], attacker)
        )
    return estimate(heap, weights, hidden, side)


@outlined
def choose_effect(heap: Ints, weights: Floats, fight: Ints, rest: Vector, choices: int) -> int:
    """The attacker's choice after the roll."""
    side, most, best = turns.role(heap, fight[turns.ATTACKER])[turns.SIDE], 0.0, 0
    for choice in range(heap[choices]):
        score, margin = _outcome(
            heap, weights, fight, rest, choices + 1 + at.OUTCOME_SIZE * choice, side
        )
        if not choice or score + CARE * margin > most + _ALIKE:
            most, best = score + CARE * margin, choice
    return best


@helper
def chosen_outcome(heap: Ints, weights: Floats, fight: Ints, rest: Vector, outcome: int) -> int:
    """A result's outcome, once an attacker who plays best has made any choice that it leaves."""
    choices = heap[outcome + at.CHOICES]
    if not choices or not turns.role(heap, fight[turns.ATTACKER])[turns.ATTACKS_BEST]:
        return outcome
    return choices + 1 + at.OUTCOME_SIZE * choose_effect(heap, weights, fight, rest, choices)


@outlined
def expect(
    heap: Ints, weights: Floats, fight: Ints, rest: Vector, cell: int, place: int, side: int
) -> tuple[float, float]:
    """A side's expected score and margin under one defense."""
    row, shares = row_of(heap, cell, place), heap[heap[cell + at.OPTIONS + 2 * place] + at.SHARES]
    mean_score = mean_margin = score = margin = 0.0
    last = -1
    for result in range(heap[row + at.RESULT_TOTAL]):
        outcome = outcome_of(row, result)
        outcome = chosen_outcome(heap, weights, fight, rest, outcome)
        reached = heap[outcome + at.AFTER] | heap[outcome + at.BACKLASH] << 32
        if reached != last:
            (score, margin), last = _outcome(heap, weights, fight, rest, outcome, side), reached
        mean_score += doubles(heap)[shares + result] * score
        mean_margin += doubles(heap)[shares + result] * margin
    return mean_score, mean_margin


@outlined
def choose_defense(
    heap: Ints, weights: Floats, fight: Ints, rest: Vector, cell: int, side: int
) -> tuple[int, float, float]:
    """The place of the defense that the target takes, and `side`'s score and margin under it."""
    its, best, kept = turns.role(heap, fight[turns.TARGET]), -1 - fight[turns.STAGE], (0.0, 0.0)
    if best < 0 and its[turns.DEFENDS_BEST]:
        for place in range(heap[cell + at.OPTION_COUNT]):
            score, margin = expect(heap, weights, fight, rest, cell, place, its[turns.SIDE])
            if best < 0 or score + CARE * margin > kept[0] + CARE * kept[1] + _ALIKE:
                best, kept = place, (score, margin)
        if side == its[turns.SIDE]:
            return best, kept[0], kept[1]
        if heap[SIDES] == 2:
            return best, 1 - kept[0], -kept[1]
    elif best < 0:
        best = turns.habitual_defense(heap, fight, cell)
    score, margin = expect(heap, weights, fight, rest, cell, best, side)
    return best, score, margin


@outlined
def choose_attack(
    heap: Ints, weights: Floats, fight: Ints, at_random: float, penalty: float
) -> tuple[int, int]:
    """The attacker's target, and its action's place. `at_random`, from 0 to 1, picks blindly.

    `penalty` is what a maneuver must gain over an attack.
    """
    attacker, state = fight[turns.ATTACKER], fight[turns.STATES + fight[turns.ATTACKER]]
    see_who_is_coming(heap, fight, fight[turns.MADE] + 1)
    others = hidden_layer(heap, weights, fight) - share_of(heap, weights, attacker)
    actions, side = memo(heap, state, at.ACTIONS, 0), turns.role(heap, attacker)[turns.SIDE]
    found, most, best = False, 0.0, (0, 0)
    for place in range(heap[actions]):
        action = actions + 1 + place * at.ACTION_SIZE
        exerted = memo(heap, state, at.EXERTED_BY, heap[action + at.ACTION_VALUE])
        fight[turns.STATES + attacker], hidden = (
            exerted,
            others + features_of(heap, weights, exerted, attacker),
        )
        doubt = penalty * heap[heap[action + at.ACTION_STRIKE] + at.IS_MANEUVER]
        for target in range(heap[turns.SIZE] * heap[action + at.PROMISING]):
            cell = turns.cell_if_legal(heap, fight, target, action)
            if not cell:
                continue
            if at_random >= 0:
                worth = at_random = at_random * 9_973.0 % 1
            else:
                fight[turns.TARGET], rest = target, hidden - share_of(heap, weights, target)
                _, score, margin = choose_defense(heap, weights, fight, rest, cell, side)
                worth = score + CARE * margin - doubt
            if not found or worth > most + _ALIKE:
                found, most, best = True, worth, (target, place)
    fight[turns.STATES + attacker] = state
    return best
