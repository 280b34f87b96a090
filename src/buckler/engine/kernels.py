"""What the simulator's and the solver's kernels share: the arrays' layout, and F2's turns.

`cast` has a column for each combatant. `states` has a row for each state. `index` is a hash table
from a question to its answer. `records` holds, end to end:

- a *cell*: reach, the number of options, then defense, chance and row for each (the pick first);
- a *row*: the number of results, then the defender's state and the backlash for each;
- a *summary*: its length, then out, each loss, and each item's breakage.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler.engine import turns
from buckler.engine.compiled import helper
from buckler.engine.turns import OUT, targets

Array = NDArray[Any]

UNKNOWN = -1

# Rows of `cast`.
SIDE, ATTACKS, TARGETING, INITIATIVE, START = range(5)

# Columns of `states`. Those from TURN on are filled when asked, and are also questions' topics.
STANDING, ACTS, TURN, ROUND, ATTACK, SUMMARY, EXERTED = range(7)
STATE_COLUMNS = 8
IDLE, TAKES_TURN, ATTACKING = range(3)

# A question packs a state, a topic and an amount. The other topics are these.
FIELD = 20
FIELD_MASK = 2**FIELD - 1
SUFFER = 7
FIRST_ATTACK = 8

# Why `advance` stopped.
TO_ATTACK, ROUND_ENDED, ASKING = range(3)
NOT_STARTED = -1

for rule in (turns.rank, turns.targets, turns.victor):
    helper(rule)


@helper
def question(state: Any, topic: int, amount: int) -> Any:
    return (np.int64(state) << FIELD | topic) << FIELD | amount


@helper
def scatter(key: Any, size: int) -> Any:
    """A key's first slot in a hash table whose size is a power of two."""
    return np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(36)) & (size - 1)


@helper
def slot_of(index: Array, key: Any) -> Any:
    slot = scatter(key, len(index))
    while index[slot, 0] != key and index[slot, 0] != UNKNOWN:
        slot = (slot + 1) & (len(index) - 1)
    return slot


def enter(index: Array, entries: Array) -> None:
    for entry in range(len(entries)):
        slot = slot_of(index, entries[entry, 0])
        index[slot, 0] = entries[entry, 0]
        index[slot, 1] = entries[entry, 1]


@helper
def find_cell(states: Array, index: Array, records: Array, attacker: int, defender: int) -> Any:
    """The cell for an attack between two states, or UNKNOWN, and the last question asked."""
    attack = states[attacker, ATTACK]
    if attack == UNKNOWN:
        return np.int64(UNKNOWN), question(attacker, ATTACK, 0)
    key = question(defender, attack, 0)
    cell = index[slot_of(index, key), 1]
    if cell != UNKNOWN and states[attacker, STANDING] < records[cell]:
        key = question(defender, attack, states[attacker, STANDING])
        cell = index[slot_of(index, key), 1]
    return cell, key


@helper
def after_attack(states: Array, index: Array, attacker: int, backlash: int) -> Any:
    """The attacker's state after its attack, or UNKNOWN, and the question."""
    exerted = np.int64(states[attacker, EXERTED])
    key = question(exerted, SUFFER, backlash)
    return index[slot_of(index, key), 1] if backlash else exerted, key


@helper
def advance(
    cast: Array,
    states: Array,
    order: Array,
    now: Array,
    standing: Array,
    found: Array,
    turn: Any,
    made: Any,
) -> Any:
    """F2: go on from a place in the round to the next attack, or else through the round's end.

    Gives why it stopped, the turn, the attacks made in it, and the number of targets in `found` or
    the question. It can always be called again from where it stopped.
    """
    while turn < len(order):
        who = order[turn]
        if made == NOT_STARTED and states[now[who], ACTS] != IDLE:
            started = states[now[who], TURN]
            if started == UNKNOWN:
                return ASKING, turn, made, question(now[who], TURN, 0)
            now[who], standing[who], made = started, states[started, STANDING], 0
        if made < cast[ATTACKS, who] and states[now[who], ACTS] == ATTACKING:
            count = targets(cast[TARGETING, who], cast[SIDE, who], cast[SIDE], standing, found)
            if count:
                return TO_ATTACK, turn, made, np.int64(count)
        turn, made = turn + 1, NOT_STARTED
    for who in range(len(now)):
        if standing[who] != OUT and states[now[who], ROUND] == UNKNOWN:
            return ASKING, turn, made, question(now[who], ROUND, 0)
    for who in range(len(now)):
        if standing[who] != OUT:
            now[who] = states[now[who], ROUND]
            standing[who] = states[now[who], STANDING]
    return ROUND_ENDED, 0, NOT_STARTED, np.int64(0)
