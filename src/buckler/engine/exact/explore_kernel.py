"""The solver's first inner loop: map every position of a fight.

A *node* is a position: everyone's state, the turn, the attacks made in it, and the target. Its
*options* are the defender's, and each has *moves*: a chance, and the node reached (doubled, plus 1
if a round ends on the way). Nodes 0 to 2 are the endings: nobody left, and each side's win.
"""

from typing import Any

import numpy as np

from buckler.core.fight_rules import NOBODY, UNDECIDED
from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.pointers import flat, onward
from buckler.engine.kernels.turns import (
    ASKING,
    CHANCE,
    HALF,
    HALF_MASK,
    OPTIONS,
    ROUND_ENDED,
    SIDE,
    STANDING,
    TO_ATTACK,
    UNKNOWN,
    Array,
    advance,
    after_attack,
    attack_question,
    find_defense,
    look_up,
    scatter,
    survey,
)

SIDES = 2
ENDINGS = SIDES + 1
ROOT = ENDINGS
# The fields of a node that follow the states.
AT_TURN, AT_MADE, AT_TARGET = range(3)
# In place of a target: nobody chooses here, and the fight goes on or a target is drawn.
GOES_ON = -1

# Columns of `links`, a row for each node. SIGN is +1 where side 0 chooses, and -1 for side 1.
FIRST_OPTION, BRANCHES, SIGN, CHOICE = range(4)
# Entries of `counts`.
NODES, INDEXED, EXPANDED, OPTION_COUNT, MOVES, WAITING, ASKED = range(7)


@helper
def node_slot(nodes: Array, index: Array, position: Array) -> Any:
    """Where a position is in the hash table `index`, or would go."""
    width, slots, entries = nodes.shape[1], flat(index), flat(nodes)
    key = np.uint64(0)
    for field in range(width):
        key = (key ^ key >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(
            position[field]
        )
    slot = scatter(key, len(index))
    while slots[slot] != UNKNOWN:
        field = 0
        while field < width and entries[slots[slot] * width + field] == position[field]:
            field += 1
        if field == width:
            break
        slot = (slot + 1) & (len(index) - 1)
    return slot


@helper
def catch_up(nodes: Array, index: Array, counts: Array) -> None:
    """Enter the nodes that a new `index` lacks. Only helpers share one compiled `node_slot`."""
    for node in range(counts[INDEXED], counts[NODES]):
        flat(index)[node_slot(nodes, index, onward(flat(nodes), node * nodes.shape[1]))] = node


@helper
def ask(questions: Array, counts: Array, key: Any) -> None:
    if counts[ASKED] < len(questions):
        flat(questions)[counts[ASKED]] = key
        counts[ASKED] += 1


@helper
def go_on(
    cast: Array, heap: Array, order: Array, position: Array, standing: Array, sights: Array
) -> Any:
    """Move a position to its next attack: why it stopped, the targets or question, rounds ended.

    It passes the end of one round at the most, so a round with no attack is a move of its own.
    """
    size = cast.shape[1]
    turn, made = np.int64(position[size + AT_TURN]), np.int64(position[size + AT_MADE])
    crossed = 0
    while True:
        why, turn, made, first, count = advance(
            cast, heap, flat(order), len(order), position, standing, sights, turn, made, not crossed
        )
        if why != ROUND_ENDED:
            position[size + AT_TURN], position[size + AT_MADE] = turn, made
            return why, first, count, crossed
        crossed = 1


@helper
def expand(
    cast: Array,
    heap: Array,
    answers: Array,
    chances: Array,
    order: Array,
    nodes: Array,
    index: Array,
    option_moves: Array,
    move_to: Array,
    move_chance: Array,
    counts: Array,
    questions: Array,
    scratch: Array,
    node: Array,
) -> Any:
    """Write a node's options and moves, and give how many options; or ask, and give 0."""
    size, entries = cast.shape[1], flat(answers)
    position, standing, sights = flat(scratch[0]), flat(scratch[1]), flat(scratch[2])
    target = node[size + AT_TARGET]
    attacked = target != GOES_ON
    who, options, key = 0, 1, np.int64(0)
    if attacked:
        who = flat(order)[node[size + AT_TURN]]
        key = attack_question(heap, node[who], node[target])
        answer, key = find_defense(heap, entries, len(answers), key, heap[node[who] + STANDING])
        if answer == UNKNOWN:
            ask(questions, counts, key)
            return 0
        options = heap[(answer >> HALF) + OPTIONS]

    moves, complete = counts[MOVES], True
    for option in range(options):
        option_moves[counts[OPTION_COUNT] + option] = moves
        answer = look_up(entries, len(answers), key + option)
        row, shares, chance = answer & HALF_MASK, heap[(answer >> HALF) + CHANCE], 0.0
        results = heap[row] if attacked else 1
        for result in range(results):
            outcome = row + 1 + 2 * result
            chance += chances[shares + result] if attacked else 1.0
            last = result + 1 == results
            if (
                not last
                and heap[outcome] == heap[outcome + 2]
                and heap[outcome + 1] == heap[outcome + 3]
            ):
                continue  # the next result leads to the same place
            share, chance = chance, 0.0
            for field in range(nodes.shape[1]):
                position[field] = node[field]
            if attacked:
                hurt, asked = after_attack(
                    heap, entries, len(answers), node[who], heap[outcome + 1]
                )
                if hurt == UNKNOWN:
                    ask(questions, counts, asked)
                    complete = False
                    continue
                position[who], position[target] = hurt, heap[outcome]
                position[size + AT_MADE] += 1
            winner = survey(cast, heap, SIDES, position, standing, sights)
            if winner != UNDECIDED:
                move_to[moves], move_chance[moves] = 2 * (winner - NOBODY), share
                moves += 1
                continue
            why, first, count, crossed = go_on(cast, heap, order, position, standing, sights)
            if why == ASKING:
                ask(questions, counts, count)
                complete = False
                continue
            # Several possible targets get a node of their own, where one is drawn.
            chosen = why == TO_ATTACK and (count == 1 or not attacked)
            for branch in range(count if chosen else 1):
                position[size + AT_TARGET] = sights[first + branch] if chosen else GOES_ON
                slot = node_slot(nodes, index, position)
                if flat(index)[slot] == UNKNOWN:
                    flat(index)[slot] = counts[NODES]
                    for field in range(nodes.shape[1]):
                        flat(nodes)[counts[NODES] * nodes.shape[1] + field] = position[field]
                    counts[NODES] += 1
                move_to[moves] = 2 * flat(index)[slot] + crossed
                move_chance[moves] = share / count if chosen else share
                moves += 1
    if complete:
        counts[OPTION_COUNT] += options
        counts[MOVES] = moves
    option_moves[counts[OPTION_COUNT]] = counts[MOVES]
    return options if complete else 0


def explore(
    cast: Array,
    heap: Array,
    answers: Array,
    chances: Array,
    order: Array,
    nodes: Array,
    index: Array,
    links: Array,
    option_moves: Array,
    move_to: Array,
    move_chance: Array,
    tallies: Array,
    waiting: Array,
    questions: Array,
    scratch: Array,
    node_room: int,
    move_room: int,
) -> None:
    """Expand the waiting nodes and then new ones, while there is room. One that asks, waits."""
    counts = flat(tallies)
    catch_up(nodes, index, counts)
    retries, retried, counts[WAITING], counts[ASKED] = counts[WAITING], 0, 0, 0
    while True:
        room = (
            counts[NODES] < node_room
            and counts[MOVES] < move_room
            and counts[ASKED] < len(questions)
        )
        if retried < retries:
            node, retried = np.int64(waiting[retried]), retried + 1
        elif room and counts[EXPANDED] < counts[NODES]:
            node = counts[EXPANDED]
            counts[EXPANDED] += 1
        else:
            break
        first, options = counts[OPTION_COUNT], 0
        if room:
            options = expand(
                cast, flat(heap), answers, flat(chances), order, nodes, index, flat(option_moves),
                flat(move_to), flat(move_chance), counts, questions, scratch, flat(nodes[node]),
            )  # fmt: skip
        if options:
            target = nodes[node, cast.shape[1] + AT_TARGET]
            link = flat(links[node])
            link[FIRST_OPTION], link[BRANCHES], link[CHOICE] = first, options, 0
            link[SIGN] = 1 if target == GOES_ON or cast[SIDE, target] == 0 else -1
        else:
            waiting[counts[WAITING]] = node
            counts[WAITING] += 1
    counts[INDEXED] = counts[NODES]
