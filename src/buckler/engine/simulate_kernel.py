"""The simulator's inner loop. It draws luck in the same order as `fight`."""

from typing import Any

import numpy as np

from buckler.engine.compiled import flat, helper
from buckler.engine.kernels import (
    ANSWER,
    ASKING,
    CHANCE,
    DETAILS,
    INITIATIVE,
    NOT_STARTED,
    ROUND_ENDED,
    SIDE,
    STANDING,
    START,
    SUMMARY,
    UNKNOWN,
    Array,
    advance,
    after_attack,
    find_defense,
    question,
)
from buckler.engine.luck import MIX_A, MIX_B, STRIDE
from buckler.engine.turns import INITIATIVE as INITIATIVE_ROLL
from buckler.engine.turns import OUT, UNDECIDED, rank, victor

# Columns of `slots`, a row for each fight under way.
NUMBER, LUCK, ROUNDS, TURN, MADE, QUESTION = range(6)
# Entries of `dials`: the settings, then how far this worker has come.
SEED, MAX_ROUNDS, INITIATIVE_AT, NEXT, LAST, PAUSED, FINISHED = range(7)
LISTED = -1
DONE = 0
LOWEST_INITIATIVE = INITIATIVE_ROLL.results[0]
INITIATIVE_RESULTS = len(INITIATIVE_ROLL.results)


@helper
def mix(word: Any) -> Any:
    word = (word ^ word >> np.uint64(30)) * np.uint64(MIX_A)
    word = (word ^ word >> np.uint64(27)) * np.uint64(MIX_B)
    return word ^ word >> np.uint64(31)


@helper
def draw(luck: Any) -> Any:
    luck += np.uint64(STRIDE)
    return luck, np.int64(mix(luck) >> np.uint64(11)) / 2.0**53


@helper
def result_of(thresholds: Array, at: Any, count: Any, drawn: float) -> Any:
    """How many thresholds the draw has reached. They end with spare 1s, so none is overrun.

    The last steps are sums, since a branch on the dice is one that the processor can't predict.
    """
    low = at
    while count > 16:
        half = count >> 1
        low += half if thresholds[low + half - 1] <= drawn else 0
        count -= half
    while thresholds[low + 3] <= drawn:
        low += 4
    near = np.int64(thresholds[low] <= drawn) + np.int64(thresholds[low + 1] <= drawn)
    return low - at + near + np.int64(thresholds[low + 2] <= drawn)


@helper
def begin(
    cast: Array, chances: Array, dials: Array, slot: Array, now: Array, order: Array, scores: Array
) -> None:
    number = dials[NEXT]
    dials[NEXT] += 1
    word = mix(np.uint64(dials[SEED])) + np.uint64(number + 1) * np.uint64(STRIDE)
    luck = mix(mix(word) >> np.uint64(11))
    for who in range(len(scores)):
        now[who], scores[who] = cast[START, who], 0
        if dials[INITIATIVE_AT] != LISTED:
            luck, drawn = draw(luck)
            rolled = result_of(chances, dials[INITIATIVE_AT], np.int64(INITIATIVE_RESULTS), drawn)
            scores[who] = LOWEST_INITIATIVE + rolled + cast[INITIATIVE, who]
    rank(scores, order)
    slot[NUMBER], slot[LUCK] = number, np.int64(luck)
    slot[ROUNDS], slot[TURN], slot[MADE] = 0, 0, NOT_STARTED


@helper
def carry_on(
    cast: Array,
    heap: Array,
    answers: Array,
    size: int,
    chances: Array,
    max_rounds: int,
    slot: Array,
    now: Array,
    order: Array,
    standing: Array,
    found: Array,
    used: Array,
) -> Any:
    """Play one fight to its end (DONE), or to the first question. Luck is spent only on success."""
    luck, rounds, turn, made = np.uint64(slot[LUCK]), slot[ROUNDS], slot[TURN], slot[MADE]
    asked = np.int64(DONE)
    over = victor(cast[SIDE], standing) != UNDECIDED
    while not over and rounds < max_rounds:
        why, turn, made, count = advance(cast, heap, order, now, standing, found, turn, made, True)
        if why == ASKING:
            asked = count
            break
        if why == ROUND_ENDED:
            rounds += 1
            continue
        who, target, spent = flat(order)[turn], found[0], luck
        if count > 1:
            spent, drawn = draw(spent)
            target = found[int(drawn * count)]
        at, key = find_defense(heap, answers, size, now[who], now[target])
        if at < 0:
            asked = key
            break
        spent, drawn = draw(spent)
        row = answers[at + ANSWER]
        outcome = row + 1 + 2 * result_of(chances, answers[at + CHANCE], np.int64(heap[row]), drawn)
        defender = heap[outcome]
        attacker, key = after_attack(heap, answers, size, now[who], heap[outcome + 1])
        if attacker == UNKNOWN:
            asked = key
            break
        luck, made = spent, made + 1
        flat(used)[target * used.shape[1] + (answers[at + DETAILS] & 0xFF)] += 1
        now[who], standing[who] = attacker, heap[attacker + STANDING]
        now[target], standing[target] = defender, heap[defender + STANDING]
        if heap[defender + STANDING] == OUT or heap[attacker + STANDING] == OUT:
            over = victor(cast[SIDE], standing) != UNDECIDED
            rounds += over
    slot[LUCK], slot[ROUNDS], slot[TURN], slot[MADE] = np.int64(luck), rounds, turn, made
    return asked


def play(
    cast: Array,
    records: Array,
    answers: Array,
    thresholds: Array,
    dials: Array,
    allowance: Array,
    slots: Array,
    nows: Array,
    orders: Array,
    scratch: Array,
    endings: Array,
    examples: Array,
    used: Array,
    totals: Array,
) -> None:
    """Resume the paused fights, then begin new ones while there is room and allowance.

    Paused fights are kept at the front of `slots`. Another thread may zero `allowance[0]`.
    `endings` counts fights by their rounds and by how they end: unfinished, drawn, then each side.
    """
    heap, chances, everyone = flat(records), flat(thresholds), cast.shape[1]
    standing, found = flat(scratch[0]), flat(scratch[1])
    waiting, resumed, paused, begun = dials[PAUSED], 0, 0, 0
    while resumed < waiting or (
        paused < len(slots) and dials[NEXT] < dials[LAST] and begun < allowance[0]
    ):
        slot, now, order = flat(slots[paused]), flat(nows[paused]), orders[paused]
        if resumed < waiting:
            for column in range(QUESTION):
                slot[column] = slots[resumed, column]
            for who in range(everyone):
                now[who], order[who] = nows[resumed, who], orders[resumed, who]
            resumed += 1
        else:
            begin(cast, chances, flat(dials), slot, now, flat(order), scratch[1])
            begun += 1
        for who in range(everyone):
            standing[who] = heap[now[who] + STANDING]
        asked = carry_on(
            cast, heap, flat(answers), len(answers), chances, dials[MAX_ROUNDS],
            slot, now, order, standing, found, used,
        )  # fmt: skip
        for who in range(everyone):
            if asked == DONE and heap[now[who] + SUMMARY] == UNKNOWN:
                asked = question(now[who], SUMMARY, 0)
        if asked != DONE:
            slot[QUESTION] = asked
            paused += 1
            continue
        ending = victor(cast[SIDE], standing) - UNDECIDED
        endings[ending, slot[ROUNDS]] += 1
        if slot[NUMBER] < examples[ending, slot[ROUNDS]]:
            examples[ending, slot[ROUNDS]] = slot[NUMBER]
        for who in range(everyone):
            summary = heap[now[who] + SUMMARY]
            for entry in range(heap[summary]):
                totals[who, entry] += heap[summary + 1 + entry]
        dials[FINISHED] += 1
    dials[PAUSED] = paused
