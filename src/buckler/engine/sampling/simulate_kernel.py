"""The simulator's inner loop. It draws luck in the same order as `fight`.

The tables are larger than the processor's caches, so one fight alone would mostly wait for memory.
Several go abreast instead: each takes one step of an attack and asks for what the next will read.
"""

from typing import Any

import numpy as np

from buckler.core.fight_rules import INITIATIVE as INITIATIVE_ROLL
from buckler.core.fight_rules import OUT, UNDECIDED, rank, victor
from buckler.engine.kernels.compiled import aside, helper
from buckler.engine.kernels.pointers import flat, onward, prefetch
from buckler.engine.kernels.turns import (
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
    survey,
)
from buckler.engine.rng import MIX_A, MIX_B, STRIDE

# A *fight* is a row of numbers: these fields, everyone's state, and the turn order. The fields from
# ATTACKER on describe the attack under way. In a lane, everyone's standing and the sights follow.
NUMBER, LUCK, ROUNDS, TURNS, TURN, MADE, OVER, SURVEYED, QUESTION = range(9)
ATTACKER, TARGET, LUCK_LEFT, ANSWER, STATES = range(9, 14)
# Entries of `dials`: the settings, then how far this worker has come. Its PAUSED fights wait in a
# ring, from OLDEST on; the first of them are DUE to resume, and there is ROOM for so many.
SEED, MAX_ROUNDS, INITIATIVE_AT, NEXT, LAST, FINISHED, PAUSED, OLDEST, DUE, ROOM = range(10)
DIALS = 10
ABREAST = 16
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
def parts(cast: Array, fight: Array) -> Any:
    """The states, turn order, standing and sights of a fight in a lane."""
    size, now = cast.shape[1], onward(fight, STATES)
    return now, onward(now, size), onward(now, 2 * size), onward(now, 3 * size)


@helper
def line_up(cast: Array, chances: Array, dials: Array, fight: Array, scores: Array) -> None:
    """Seed a fight's luck, and put everyone in their first state and in turn order."""
    now, order, _, _ = parts(cast, fight)
    word = mix(np.uint64(dials[SEED])) + np.uint64(fight[NUMBER] + 1) * np.uint64(STRIDE)
    luck = mix(mix(word) >> np.uint64(11))
    for who in range(cast.shape[1]):
        now[who], scores[who] = cast[START, who], 0
        if dials[INITIATIVE_AT] != LISTED:
            luck, drawn = draw(luck)
            rolled = result_of(chances, dials[INITIATIVE_AT], np.int64(INITIATIVE_RESULTS), drawn)
            scores[who] = LOWEST_INITIATIVE + rolled + cast[INITIATIVE, who]
    rank(scores, order)
    fight[LUCK] = np.int64(luck)


@aside
def begin(cast: Array, chances: Array, dials: Array, fight: Array, scores: Array) -> None:
    fight[NUMBER], dials[NEXT] = dials[NEXT], dials[NEXT] + 1
    fight[ROUNDS] = fight[TURN] = fight[OVER] = fight[ATTACKER] = fight[TARGET] = 0
    fight[TURNS], fight[MADE] = cast.shape[1], NOT_STARTED
    line_up(cast, chances, dials, fight, scores)


@helper
def take_stock(cast: Array, heap: Array, sides: int, fight: Array) -> None:
    """Note how the last attack left things: who has fallen, and whether that ends the fight."""
    now, order, standing, sights = parts(cast, fight)
    who, target = fight[ATTACKER], fight[TARGET]
    attacker, defender = heap[now[who] + STANDING], heap[now[target] + STANDING]
    if attacker >= 0 and defender >= 0 and fight[SURVEYED]:
        standing[who], standing[target] = attacker, defender
        return
    fight[OVER] |= survey(cast, heap, sides, now, standing, sights) != UNDECIDED
    # The fallen leave the turn order, since the processor can't predict which turns are skipped.
    turn, kept = fight[TURN], 0
    for place in range(fight[TURNS]):
        who = order[kept] = order[place]
        if place == turn:
            fight[TURN] = kept
        kept += (standing[who] != OUT) | (place == turn)
    fight[TURNS], fight[SURVEYED] = kept, True


@helper
def take_aim(cast: Array, heap: Array, max_rounds: int, fight: Array) -> bool:
    """Go on to the next attack and pick its target. If there is none, it is over or has asked."""
    now, order, standing, sights = parts(cast, fight)
    while not fight[OVER] and not fight[QUESTION]:
        why, turn, fight[MADE], first, count = advance(
            cast, heap, order, fight[TURNS], now, standing, sights, fight[TURN], fight[MADE], True
        )
        fight[TURN] = turn
        if why == TO_ATTACK:
            # A lone target spends no luck, but drawing anyway is quicker than a branch.
            luck = np.uint64(fight[LUCK])
            who, target = order[turn], sights[first + np.int64(draw(luck)[1] * count)]
            fight[LUCK_LEFT] = np.int64(luck + np.uint64(STRIDE) * np.uint64(count > 1))
            fight[ATTACKER], fight[TARGET] = who, target
            fight[QUESTION] = attack_question(heap, now[who], now[target])
            return True
        if why == ASKING:
            fight[QUESTION] = count
        else:
            fight[ROUNDS] += 1
            fight[OVER] = fight[ROUNDS] == max_rounds
    return False


@helper
def defend(cast: Array, heap: Array, answers: Array, size: int, fight: Array) -> None:
    _, _, standing, _ = parts(cast, fight)
    stake = standing[fight[ATTACKER]]
    answer, key = find_defense(heap, answers, size, fight[QUESTION], stake)
    fight[ANSWER], fight[QUESTION] = answer, key if answer == UNKNOWN else 0
    prefetch(heap, answer & HALF_MASK)


@helper
def roll(heap: Array, answers: Array, size: int, chances: Array, fight: Array, used: Array) -> None:
    """Draw the result and move the two to their new states. A question spends no luck."""
    offer, row = fight[ANSWER] >> HALF, fight[ANSWER] & HALF_MASK
    now, who, target = onward(fight, STATES), fight[ATTACKER], fight[TARGET]
    luck, drawn = draw(np.uint64(fight[LUCK_LEFT]))
    result = result_of(chances, np.int64(heap[offer + CHANCE]), np.int64(heap[row]), drawn)
    outcome = row + 1 + 2 * result
    attacker, key = after_attack(heap, answers, size, now[who], heap[outcome + 1])
    if attacker == UNKNOWN:
        fight[QUESTION] = key
        return
    now[who], now[target] = attacker, heap[outcome]
    fight[LUCK], fight[MADE] = np.int64(luck), fight[MADE] + 1
    flat(used)[target * used.shape[1] + heap[offer + DEFENSE]] += 1
    prefetch(heap, heap[outcome])


@helper
def tally(
    cast: Array, heap: Array, fight: Array, endings: Array, examples: Array, totals: Array
) -> None:
    now, _, standing, _ = parts(cast, fight)
    for who in range(cast.shape[1]):
        if heap[now[who] + SUMMARY] == UNKNOWN:
            fight[QUESTION] = question(now[who], SUMMARY, 0)
            return
        prefetch(heap, heap[now[who] + SUMMARY])
    ending = victor(cast[SIDE], standing) - UNDECIDED
    rounds = fight[ROUNDS] + (fight[MADE] != NOT_STARTED)  # with the one that an attack cut short
    endings[ending, rounds] += 1
    if fight[NUMBER] < examples[ending, rounds]:
        examples[ending, rounds] = fight[NUMBER]
    for who in range(cast.shape[1]):
        summary = heap[now[who] + SUMMARY]
        for entry in range(heap[summary]):
            flat(totals)[who * totals.shape[1] + entry] += heap[summary + 1 + entry]


@helper
def pause(dials: Array, paused: Array, fight: Array) -> None:
    ring, length = paused.shape
    start = (dials[OLDEST] + dials[PAUSED]) % ring * length
    for field in range(length):
        flat(paused)[start + field] = fight[field]
    dials[PAUSED] += 1


@helper
def resume(dials: Array, paused: Array, fight: Array) -> None:
    ring, length = paused.shape
    for field in range(length):
        fight[field] = flat(paused)[dials[OLDEST] * length + field]
    dials[OLDEST] = (dials[OLDEST] + 1) % ring
    dials[DUE], dials[PAUSED] = dials[DUE] - 1, dials[PAUSED] - 1


def play(
    cast: Array,
    records: Array,
    table: Array,
    thresholds: Array,
    settings: Array,
    allowance: Array,
    track: Array,
    starts: Array,
    paused: Array,
    scores: Array,
    endings: Array,
    examples: Array,
    used: Array,
    totals: Array,
) -> None:
    """Resume the fights that are due, then begin new ones while there is room and allowance.

    `track` holds the lanes end to end, and `starts` says where each is, the busy ones first.
    Another thread may zero `allowance[0]`. `endings` counts fights by their rounds and by how they
    end: unfinished, drawn, then each side's win.
    """
    heap, answers, chances, dials = flat(records), flat(table), flat(thresholds), flat(settings)
    lanes, sides, begun, busy = flat(starts), len(endings) - 2, 0, 0
    while True:
        while busy < ABREAST:
            fight, room = onward(flat(track), lanes[busy]), dials[PAUSED] + busy < dials[ROOM]
            if dials[DUE]:
                resume(dials, paused, fight)
            elif room and dials[NEXT] < dials[LAST] and begun < allowance[0]:
                begin(cast, chances, dials, fight, scores)
                begun += 1
            else:
                break
            fight[QUESTION], fight[SURVEYED], busy = 0, False, busy + 1
        if not busy:
            return

        lane = 0
        while lane < busy:
            fight = onward(flat(track), lanes[lane])
            take_stock(cast, heap, sides, fight)
            if take_aim(cast, heap, dials[MAX_ROUNDS], fight):
                prefetch(answers, 2 * scatter(fight[QUESTION], len(table)))
                lane += 1
                continue
            if not fight[QUESTION]:
                tally(cast, heap, fight, endings, examples, totals)
            if fight[QUESTION]:
                pause(dials, paused, fight)
            else:
                dials[FINISHED] += 1
            busy -= 1
            lanes[lane], lanes[busy] = lanes[busy], lanes[lane]
        for lane in range(busy):
            defend(cast, heap, answers, len(table), onward(flat(track), lanes[lane]))
        for lane in range(busy):
            fight = onward(flat(track), lanes[lane])
            if not fight[QUESTION]:
                roll(heap, answers, len(table), chances, fight, used)
