"""The simulator's inner loop. It draws luck in the same order as `fight`.

The tables are larger than the processor's caches, so one fight alone would mostly wait for memory.
Several go abreast instead: each takes one step of an attack and asks for what the next will read.
"""

from typing import Any

import numpy as np

from buckler.engine.compiled import helper
from buckler.engine.kernels import (
    ASKING,
    CHANCE,
    DEFENSE,
    HALF,
    HALF_MASK,
    INITIATIVE,
    NOT_STARTED,
    SIDE,
    STANDING,
    START,
    SUMMARY,
    TO_ATTACK,
    UNKNOWN,
    Array,
    advance,
    after_attack,
    attack_question,
    find_defense,
    question,
    scatter,
)
from buckler.engine.luck import MIX_A, MIX_B, STRIDE
from buckler.engine.pointers import flat, onward, prefetch
from buckler.engine.turns import INITIATIVE as INITIATIVE_ROLL
from buckler.engine.turns import OUT, UNDECIDED, rank, victor

# Columns of `fights`. Those from ATTACKER on describe the attack under way.
NUMBER, LUCK, ROUNDS, TURN, MADE, OVER, QUESTION, ATTACKER, TARGET, LUCK_LEFT, ANSWER = range(11)
FIELDS = 11
# Entries of `dials`: the settings, then how far this worker has come.
SEED, MAX_ROUNDS, INITIATIVE_AT, NEXT, LAST, PAUSED, FREE, FINISHED = range(8)
# Rows of `lists`, each a list of slots.
PAUSED_SLOTS, FREE_SLOTS, LANES = range(3)
ABREAST = 12
LISTED = -1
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
    cast: Array, chances: Array, dials: Array, fight: Array, people: Array, scores: Array
) -> None:
    size, number = cast.shape[1], dials[NEXT]
    dials[NEXT] += 1
    word = mix(np.uint64(dials[SEED])) + np.uint64(number + 1) * np.uint64(STRIDE)
    luck = mix(mix(word) >> np.uint64(11))
    for who in range(size):
        people[who], scores[who] = cast[START, who], 0
        if dials[INITIATIVE_AT] != LISTED:
            luck, drawn = draw(luck)
            rolled = result_of(chances, dials[INITIATIVE_AT], np.int64(INITIATIVE_RESULTS), drawn)
            scores[who] = LOWEST_INITIATIVE + rolled + cast[INITIATIVE, who]
    rank(scores, onward(people, 2 * size))
    fight[NUMBER], fight[LUCK] = number, np.int64(luck)
    fight[ROUNDS] = fight[TURN] = fight[ATTACKER] = fight[TARGET] = 0
    fight[MADE] = NOT_STARTED


@helper
def take_aim(
    cast: Array, heap: Array, max_rounds: int, fight: Array, people: Array, found: Array
) -> bool:
    """Go on to the next attack and pick its target. If there is none, it is over or has asked."""
    size = cast.shape[1]
    standing, order = onward(people, size), onward(people, 2 * size)
    while not fight[OVER] and not fight[QUESTION]:
        why, fight[TURN], fight[MADE], count = advance(
            cast, heap, order, size, people, standing, found, fight[TURN], fight[MADE], True
        )
        if why == TO_ATTACK:
            luck, target = np.uint64(fight[LUCK]), found[0]
            if count > 1:
                luck, drawn = draw(luck)
                target = found[int(drawn * count)]
            fight[ATTACKER], fight[TARGET] = order[fight[TURN]], target
            fight[LUCK_LEFT] = np.int64(luck)
            return True
        if why == ASKING:
            fight[QUESTION] = count
        else:
            fight[ROUNDS] += 1
            fight[OVER] = fight[ROUNDS] == max_rounds
    return False


@helper
def roll(
    heap: Array, answers: Array, size: int, chances: Array, fight: Array, people: Array, used: Array
) -> None:
    """Draw the result and move the two to their new states. A question spends no luck."""
    offer, row = fight[ANSWER] >> HALF, fight[ANSWER] & HALF_MASK
    who, target = fight[ATTACKER], fight[TARGET]
    luck, drawn = draw(np.uint64(fight[LUCK_LEFT]))
    result = result_of(chances, np.int64(heap[offer + CHANCE]), np.int64(heap[row]), drawn)
    outcome = row + 1 + 2 * result
    attacker, key = after_attack(heap, answers, size, people[who], heap[outcome + 1])
    if attacker == UNKNOWN:
        fight[QUESTION] = key
        return
    people[who], people[target] = attacker, heap[outcome]
    fight[LUCK], fight[MADE] = np.int64(luck), fight[MADE] + 1
    flat(used)[target * used.shape[1] + heap[offer + DEFENSE]] += 1
    prefetch(heap, attacker)
    prefetch(heap, people[target])


@helper
def take_stock(cast: Array, heap: Array, fight: Array, people: Array) -> None:
    standing = onward(people, cast.shape[1])
    attacker, defender = people[fight[ATTACKER]], people[fight[TARGET]]
    standing[fight[ATTACKER]] = heap[attacker + STANDING]
    standing[fight[TARGET]] = heap[defender + STANDING]
    if (heap[defender + STANDING] == OUT or heap[attacker + STANDING] == OUT) and not fight[OVER]:
        fight[OVER] = victor(cast[SIDE], standing) != UNDECIDED
        fight[ROUNDS] += fight[OVER]


@helper
def tally(
    cast: Array,
    heap: Array,
    fight: Array,
    people: Array,
    endings: Array,
    examples: Array,
    totals: Array,
) -> None:
    size = cast.shape[1]
    for who in range(size):
        if heap[people[who] + SUMMARY] == UNKNOWN:
            fight[QUESTION] = question(people[who], SUMMARY, 0)
            return
    ending = victor(cast[SIDE], onward(people, size)) - UNDECIDED
    endings[ending, fight[ROUNDS]] += 1
    if fight[NUMBER] < examples[ending, fight[ROUNDS]]:
        examples[ending, fight[ROUNDS]] = fight[NUMBER]
    for who in range(size):
        summary = heap[people[who] + SUMMARY]
        for entry in range(heap[summary]):
            flat(totals)[who * totals.shape[1] + entry] += heap[summary + 1 + entry]


def play(
    cast: Array,
    records: Array,
    table: Array,
    thresholds: Array,
    settings: Array,
    allowance: Array,
    fights: Array,
    crowds: Array,
    lists: Array,
    scratch: Array,
    endings: Array,
    examples: Array,
    used: Array,
    totals: Array,
) -> None:
    """Resume the paused fights, then begin new ones while there is room and allowance.

    Each fight has a *slot*: a row of `fights`, and one of `crowds` with everyone's state, then
    their standing, then the turn order. Another thread may zero `allowance[0]`. `endings` counts
    fights by their rounds and by how they end: unfinished, drawn, then each side's win.
    """
    heap, answers, chances, dials = flat(records), flat(table), flat(thresholds), flat(settings)
    paused, free, lanes = flat(lists[PAUSED_SLOTS]), flat(lists[FREE_SLOTS]), flat(lists[LANES])
    size, width = cast.shape[1], crowds.shape[1]
    waiting, resumed, begun, busy, dials[PAUSED] = dials[PAUSED], 0, 0, 0, 0
    while True:
        while busy < ABREAST:
            if resumed < waiting:
                slot, resumed = paused[resumed], resumed + 1
            elif dials[FREE] and dials[NEXT] < dials[LAST] and begun < allowance[0]:
                dials[FREE] -= 1
                slot, begun = free[dials[FREE]], begun + 1
                fight, people = flat(fights[slot]), flat(crowds[slot])
                begin(cast, chances, dials, fight, people, scratch)
                for who in range(size):
                    people[size + who] = heap[people[who] + STANDING]
                fight[OVER] = victor(cast[SIDE], onward(people, size)) != UNDECIDED
            else:
                break
            fights[slot, QUESTION], lanes[busy], busy = 0, slot, busy + 1
        if not busy:
            return

        aimed = 0
        for lane in range(busy):
            slot = lanes[lane]
            fight, people = onward(flat(fights), slot * FIELDS), onward(flat(crowds), slot * width)
            take_stock(cast, heap, fight, people)
            if take_aim(cast, heap, dials[MAX_ROUNDS], fight, people, flat(scratch)):
                key = attack_question(heap, people[fight[ATTACKER]], people[fight[TARGET]])
                fight[QUESTION] = key
                prefetch(answers, 2 * scatter(key, len(table)))
                lanes[aimed], aimed = slot, aimed + 1
                continue
            if not fight[QUESTION]:
                tally(cast, heap, fight, people, endings, examples, totals)
            if fight[QUESTION]:
                paused[dials[PAUSED]] = slot
                dials[PAUSED] += 1
            else:
                free[dials[FREE]] = slot
                dials[FREE], dials[FINISHED] = dials[FREE] + 1, dials[FINISHED] + 1
        busy = aimed
        for lane in range(busy):
            slot = lanes[lane]
            fight, people = onward(flat(fights), slot * FIELDS), onward(flat(crowds), slot * width)
            stake = people[size + fight[ATTACKER]]
            answer, key = find_defense(heap, answers, len(table), fight[QUESTION], stake)
            fight[ANSWER], fight[QUESTION] = answer, key if answer == UNKNOWN else 0
            prefetch(heap, answer & HALF_MASK)
            prefetch(heap, (answer & HALF_MASK) + 8)
        for lane in range(busy):
            slot = lanes[lane]
            fight, people = onward(flat(fights), slot * FIELDS), onward(flat(crowds), slot * width)
            if not fight[QUESTION]:
                roll(heap, answers, len(table), chances, fight, people, used)
