"""What the simulator's and the solver's kernels share: the tables' layout, and F2's turns.

`cast` describes the combatants. `answers` is a hash table from a question to its answer. `heap`
holds records end to end, and a state is known by the address of its record:

- a *state*: the fields from STANDING to NUMBER;
- a *row*: the number of results, then the defender's state and the backlash for each;
- an *offer*: where its chances are, its defense, how many options there are, and the most
  backlash that greedy had to weigh;
- a *summary*: its length, then out, each loss, and each item's breakage.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckler.core.fight_rules import ATTACKING, IDLE, exposed, rank, targets, victor
from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.pointers import flat, onward

Array = NDArray[Any]

# No record is at address 0, so it can mean that the rules haven't been asked.
UNKNOWN = 0

# Rows of `cast`. RESETS is 0 throughout where the game does nothing as a round ends.
SIDE, ATTACKS, TARGETING, INITIATIVE, START, RESETS = range(6)

# Fields of a state. TURN to SUMMARY are filled when asked, and are also questions' topics. EXERTED
# comes with ATTACK, and NUMBER is what `Transitions` calls the state.
STANDING, ACTS, TURN, ROUND, ATTACK, SUMMARY, EXERTED, NUMBER = range(8)

# A question packs a state, a topic and an amount. The other topics are SUFFER, where the amount
# is backlash, and each attack, where it is the attacker's stake or else the option's place.
FIELD = 18
FIELD_MASK = 2**FIELD - 1
SUFFER = 8
FIRST_ATTACK = 9

# An entry of `answers` is a question and its answer. For SUFFER the answer is a state. For an
# attack it is a row in its low half, and in its high half an offer, whose fields are these.
CHANCE, DEFENSE, OPTIONS, REACH = range(4)
HALF = 32
HALF_MASK = 2**HALF - 1

# Why `advance` stopped.
TO_ATTACK, AT_ROUND_END, ROUND_ENDED, ASKING = range(4)
NOT_STARTED = -1

# A fight's `sights` have a run for each side: how many foes are exposed to it, then who they are,
# with room for everyone. They start UNSEEN, and hold until someone falls or takes shelter.
UNSEEN = -1

for rule in (exposed, rank, targets, victor):
    helper(rule)


class Arrays(NamedTuple):
    """What every kernel reads."""

    cast: NDArray[np.int32]
    heap: NDArray[np.int32]
    answers: NDArray[np.int64]
    chances: NDArray[np.float64]


@helper
def question(state: Any, topic: Any, amount: Any) -> Any:
    return (np.int64(state) << FIELD | topic) << FIELD | amount


@helper
def scatter(key: Any, size: int) -> Any:
    """A key's first slot in a hash table whose size is a power of two."""
    return np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(36)) & (size - 1)


@helper
def slot_of(answers: Array, size: int, key: Any) -> Any:
    """Where a question is, or would go."""
    slot = scatter(key, size)
    while answers[2 * slot] != key and answers[2 * slot] != UNKNOWN:
        slot = (slot + 1) & (size - 1)
    return slot


@helper
def look_up(answers: Array, size: int, key: Any) -> Any:
    return answers[2 * slot_of(answers, size, key) + 1]


def enter(answers: Array, new: Array) -> None:
    for entry in range(len(new)):
        slot = slot_of(flat(answers), len(answers), new[entry, 0])
        answers[slot, 0], answers[slot, 1] = new[entry, 0], new[entry, 1]


def sift(heap: Array, answers: Array, questions: Array, unanswered: Array) -> None:
    """Mark the questions that the tables can't answer yet."""
    for place in range(len(questions)):
        key = questions[place]
        state, topic = key >> 2 * FIELD, key >> FIELD & FIELD_MASK
        if topic < SUFFER:
            unanswered[place] = heap[state + topic] == UNKNOWN
        else:
            unanswered[place] = look_up(flat(answers), len(answers), key) == UNKNOWN


@helper
def attack_question(heap: Array, attacker: Any, defender: Any) -> Any:
    """What to look up for an attack between two states: first of all, which attack it is."""
    attack = heap[attacker + ATTACK]
    return question(attacker, ATTACK, 0) if attack == UNKNOWN else question(defender, attack, 0)


@helper
def find_defense(heap: Array, answers: Array, size: int, key: Any, stake: Any) -> Any:
    """The answer to an attack by one with `stake` health, or UNKNOWN, and the last question."""
    answer = look_up(answers, size, key)
    if stake < heap[(answer >> HALF) + REACH] and answer != UNKNOWN:
        key += stake
        answer = look_up(answers, size, key)
    return answer, key


@helper
def after_attack(heap: Array, answers: Array, size: int, attacker: Any, backlash: Any) -> Any:
    """The attacker's state after its attack, or UNKNOWN, and the question."""
    exerted = np.int64(heap[attacker + EXERTED])
    key = question(exerted, SUFFER, backlash)
    return look_up(answers, size, key) if backlash else exerted, key


@helper
def survey(cast: Array, heap: Array, sides: int, now: Array, standing: Array, sights: Array) -> Any:
    """Note everyone's standing and give F5's verdict. Sights that it outdates are forgotten."""
    size, outdated = cast.shape[1], False
    for who in range(size):
        noted = heap[now[who] + STANDING]
        outdated |= (noted < 0) != (standing[who] < 0)
        standing[who] = noted
    if outdated:
        for side in range(sides):
            sights[side * (size + 1)] = UNSEEN
    return victor(cast[SIDE], standing)


@helper
def advance(
    cast: Array,
    heap: Array,
    order: Array,
    turns: int,
    now: Array,
    standing: Array,
    sights: Array,
    turn: Any,
    made: Any,
    may_end: bool,
) -> Any:
    """F2: go on from a place in the round to the next attack, or else through the round's end.

    Gives why it stopped, the turn, the attacks made in it, where in `sights` the targets start, and
    their number or else the question. It can always be called again from where it stopped.
    """
    size, table = cast.shape[1], flat(cast)
    while turn < turns:
        who = order[turn]
        state = now[who]
        if made == NOT_STARTED and heap[state + ACTS] != IDLE:
            if heap[state + TURN] == UNKNOWN:
                return ASKING, turn, made, 0, question(state, TURN, 0)
            state, made = heap[state + TURN], 0
            now[who], standing[who] = state, heap[state + STANDING]
        if made < table[ATTACKS * size + who] and heap[state + ACTS] == ATTACKING:
            side, targeting = table[SIDE * size + who], table[TARGETING * size + who]
            at = side * (size + 1)
            foes = onward(sights, at + 1)
            if sights[at] == UNSEEN:
                sights[at] = exposed(cast[SIDE], side, standing, foes)
            if sights[at]:
                first, count = targets(targeting, foes, sights[at], standing)
                return TO_ATTACK, turn, made, at + 1 + first, count
        turn, made = turn + 1, NOT_STARTED
    if not may_end:
        return AT_ROUND_END, turn, made, 0, 0
    for who in range(made + 1, size * table[RESETS * size]):
        state = heap[now[who] + ROUND]
        if state == UNKNOWN:
            return ASKING, turn, who - 1, 0, question(now[who], ROUND, 0)
        now[who], standing[who] = state, heap[state + STANDING]
    return ROUND_ENDED, 0, NOT_STARTED, 0, 0
