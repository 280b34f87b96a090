"""The solver's inner loops: map every position of a fight, then value them from the end.

A *node* is a position: everyone's state, the turn, the attacks made in it, and the target. Its
*options* are the defender's, and each has *moves*: a chance, and the node reached (doubled, plus 1
if a round ends on the way). Nodes 0 to 2 are the endings: nobody left, and each side's win.
"""

from typing import Any

import numpy as np

from buckler.engine.compiled import helper
from buckler.engine.kernels import (
    ASKING,
    NOT_STARTED,
    SIDE,
    STANDING,
    START,
    TO_ATTACK,
    UNKNOWN,
    Array,
    advance,
    after_attack,
    find_cell,
    scatter,
)
from buckler.engine.turns import NOBODY, UNDECIDED, victor

ENDINGS = 3
ROOT = ENDINGS
# In place of a target: no choice is made here, and the fight just goes on.
GOES_ON = -1

# Columns of `links`, a row for each node. SIGN is +1 where side 0 chooses, and -1 for side 1.
FIRST_OPTION, OPTIONS, SIGN, CHOICE = range(4)
# Entries of `counts`.
NODES, EXPANDED, OPTION_COUNT, MOVES, WAITING, ASKED = range(6)
# Why a kernel returned.
DONE, NEEDS_ANSWERS, NEEDS_ROOM, NO_MOVES_LEFT, SLOW, RESTING = range(6)
# Columns of `values`: the chance of each ending, then the rounds that end first, where one comes.
LENGTH = ENDINGS

SETTLED = 1e-14  # a relative change this small is convergence
SWEEPS = 1_000


@helper
def node_slot(nodes: Array, index: Array, position: Array) -> Any:
    key = np.uint64(0)
    for value in position:
        key = (key + np.uint64(np.int64(value))) * np.uint64(0xBF58476D1CE4E5B9)
        key ^= key >> np.uint64(29)
    slot = scatter(key, len(index))
    while index[slot] != UNKNOWN:
        same = True
        for column in range(len(position)):
            same &= nodes[index[slot], column] == position[column]
        if same:
            break
        slot = (slot + 1) & (len(index) - 1)
    return slot


@helper
def node_of(nodes: Array, index: Array, counts: Array, position: Array) -> Any:
    slot = node_slot(nodes, index, position)
    if index[slot] == UNKNOWN:
        index[slot] = counts[NODES]
        for column in range(len(position)):
            nodes[counts[NODES], column] = position[column]
        counts[NODES] += 1
    return np.int64(index[slot])


@helper
def ask(questions: Array, counts: Array, key: Any) -> None:
    if counts[ASKED] < len(questions) and (
        not counts[ASKED] or questions[counts[ASKED] - 1] != key
    ):
        questions[counts[ASKED]] = key
        counts[ASKED] += 1


def explore(
    cast: Array,
    states: Array,
    index: Array,
    records: Array,
    chances: Array,
    order: Array,
    nodes: Array,
    node_index: Array,
    links: Array,
    option_moves: Array,
    move_to: Array,
    move_chance: Array,
    counts: Array,
    waiting: Array,
    questions: Array,
    scratch: Array,
    reindex: bool,
    headroom: int,
) -> int:
    """Expand the waiting nodes and then the new ones. One that needs an answer waits."""
    size = cast.shape[1]
    position, now = scratch[0], scratch[0, :size]
    standing, found, drawn = scratch[1, :size], scratch[2, :size], scratch[3, :size]
    if counts[NODES] == ROOT:
        for who in range(size):
            nodes[ROOT, who] = cast[START, who]
        nodes[ROOT, size], nodes[ROOT, size + 1], nodes[ROOT, size + 2] = 0, NOT_STARTED, GOES_ON
        counts[NODES] += 1
    if reindex:
        for node in range(ROOT, counts[NODES]):
            node_index[node_slot(nodes, node_index, nodes[node])] = node

    retries, counts[WAITING], counts[ASKED] = counts[WAITING], 0, 0
    verdict, retried = DONE, 0
    while retried < retries or counts[EXPANDED] < counts[NODES]:
        if counts[NODES] + headroom > min(len(nodes), len(node_index) // 2):
            verdict = NEEDS_ROOM
        elif counts[MOVES] + headroom > len(move_to):
            verdict = NO_MOVES_LEFT
        elif counts[ASKED] == len(questions):
            verdict = NEEDS_ANSWERS
        if retried < retries:
            node, retried = int(waiting[retried]), retried + 1
        elif verdict == DONE:
            node = counts[EXPANDED]
            counts[EXPANDED] += 1
        else:
            break

        turn, made, target = nodes[node, size], nodes[node, size + 1], nodes[node, size + 2]
        who = order[turn] if target != GOES_ON else 0
        cell, options, complete = np.int64(0), 1, verdict == DONE
        if complete and target != GOES_ON:
            cell, key = find_cell(states, index, records, nodes[node, who], nodes[node, target])
            if cell == UNKNOWN:
                ask(questions, counts, key)
                complete = False
            else:
                options = records[cell + 1]
        moves = counts[MOVES]
        for option in range(options if complete else 0):
            option_moves[counts[OPTION_COUNT] + option] = moves
            row = records[cell + 4 + 3 * option]
            results = records[row] if target != GOES_ON else 1
            chance = 0.0
            for result in range(results):
                for column in range(size):
                    now[column] = nodes[node, column]
                then, attacks = np.int64(turn), np.int64(made)
                if target == GOES_ON:
                    chance = 1.0
                else:
                    outcome = row + 1 + 2 * result
                    chance += chances[records[cell + 3 + 3 * option] + result]
                    if (
                        result + 1 < results
                        and records[outcome] == records[outcome + 2]
                        and records[outcome + 1] == records[outcome + 3]
                    ):
                        continue  # the next result leads to the same place
                    attacker, key = after_attack(states, index, now[who], records[outcome + 1])
                    if attacker == UNKNOWN:
                        ask(questions, counts, key)
                        complete = False
                        continue
                    now[who], now[target], attacks = attacker, records[outcome], attacks + 1
                for column in range(size):
                    standing[column] = states[now[column], STANDING]

                # Go on to the next attack, through the end of one round at the most.
                crossed, why, count, winner = 0, UNKNOWN, np.int64(0), UNDECIDED
                while why != TO_ATTACK and why != ASKING:
                    winner = victor(cast[SIDE], standing)
                    if winner != UNDECIDED:
                        break
                    for column in range(size):
                        drawn[column] = now[column]
                    why, then, attacks, count = advance(
                        cast, states, order, now, standing, found, then, attacks
                    )
                    if why != TO_ATTACK and why != ASKING:
                        if crossed:  # a whole round without an attack is a move of its own
                            for column in range(size):
                                now[column] = drawn[column]
                            break
                        crossed = 1
                if why == ASKING:
                    ask(questions, counts, count)
                    complete = False
                elif winner != UNDECIDED:
                    move_to[moves], move_chance[moves] = 2 * (winner - NOBODY), chance
                    moves += 1
                else:
                    # Several possible targets get a node of their own, where one is drawn.
                    fans_out = why == TO_ATTACK and (count == 1 or target == GOES_ON)
                    branches = count if fans_out else 1
                    for branch in range(branches):
                        position[size], position[size + 1] = then, attacks
                        position[size + 2] = found[branch] if fans_out else GOES_ON
                        move_to[moves] = 2 * node_of(nodes, node_index, counts, position) + crossed
                        move_chance[moves] = chance / branches
                        moves += 1
                chance = 0.0
        if complete:
            links[node, FIRST_OPTION], links[node, OPTIONS] = counts[OPTION_COUNT], options
            links[node, SIGN] = 1 if target == GOES_ON or cast[SIDE, target] == 0 else -1
            links[node, CHOICE] = 0
            counts[OPTION_COUNT] += options
            counts[MOVES] = moves
        else:
            waiting[counts[WAITING]] = node
            counts[WAITING] += 1
        option_moves[counts[OPTION_COUNT]] = counts[MOVES]
    return NEEDS_ANSWERS if verdict == DONE and counts[WAITING] else verdict


def components(
    links: Array, option_moves: Array, move_to: Array, work: Array, group: Array, members: Array
) -> None:
    """Tarjan's algorithm. `members` lists the nodes so that moves lead within a group or back.

    A node's `group` is the place in `members` where its group starts.
    """
    seen, low, cursor, path, stack = work[0], work[1], work[2], work[3], work[4]
    clock, depth, height, placed = 1, 0, 1, 0
    path[0], stack[0], seen[ROOT], low[ROOT] = ROOT, ROOT, 1, 1
    cursor[ROOT] = option_moves[links[ROOT, FIRST_OPTION]]
    while depth >= 0:
        node = path[depth]
        if cursor[node] < option_moves[links[node, FIRST_OPTION] + links[node, OPTIONS]]:
            other = move_to[cursor[node]] >> 1
            cursor[node] += 1
            if other >= ROOT and not seen[other]:
                clock, depth, height = clock + 1, depth + 1, height + 1
                seen[other], low[other], path[depth], stack[height - 1] = clock, clock, other, other
                cursor[other] = option_moves[links[other, FIRST_OPTION]]
            elif other >= ROOT and group[other] == UNKNOWN and seen[other] < low[node]:
                low[node] = seen[other]
            continue
        if low[node] == seen[node]:
            start = placed
            while placed == start or members[placed - 1] != node:
                height -= 1
                members[placed], group[stack[height]] = stack[height], start
                placed += 1
        depth -= 1
        if depth >= 0 and low[node] < low[path[depth]]:
            low[path[depth]] = low[node]


@helper
def gather(values: Array, move_to: Array, move_chance: Array, start: int, stop: int) -> Any:
    drawn = first = second = length = 0.0
    for move in range(start, stop):
        chance, node = move_chance[move], move_to[move] >> 1
        drawn += chance * values[node, 0]
        first += chance * values[node, 1]
        second += chance * values[node, 2]
        ends = values[node, 0] + values[node, 1] + values[node, 2]
        length += chance * (values[node, LENGTH] + ends * (move_to[move] & 1))
    return drawn, first, second, length


def evaluate(
    links: Array,
    option_moves: Array,
    move_to: Array,
    move_chance: Array,
    group: Array,
    members: Array,
    values: Array,
    exits: Array,
    inner_end: Array,
    start: int,
    budget: int,
) -> tuple[int, int]:
    """Value the groups from `start` on, until one is SLOW or the budget of moves is spent.

    Values start at 0, which is what a fight that never ends is worth, and a choice changes only
    for a strictly better one. So ties go to greedy's pick, and nobody stalls a fight that it leads.
    """
    while start < len(members):
        if budget < 0:
            return RESTING, start
        stop, slot = start, 0
        while stop < len(members) and group[members[stop]] == start:
            node, stop = members[stop], stop + 1
            # Moves that leave the group have their final values, so they are summed just once.
            for option in range(
                links[node, FIRST_OPTION], links[node, FIRST_OPTION] + links[node, OPTIONS]
            ):
                inner, last = option_moves[option], option_moves[option + 1]
                for move in range(inner, last):
                    if group[move_to[move] >> 1] == start:
                        move_to[inner], move_to[move] = move_to[move], move_to[inner]
                        move_chance[inner], move_chance[move] = (
                            move_chance[move],
                            move_chance[inner],
                        )
                        inner += 1
                inner_end[slot] = inner
                exits[slot, 0], exits[slot, 1], exits[slot, 2], exits[slot, 3] = gather(
                    values, move_to, move_chance, inner, last
                )
                slot += 1
                budget -= last - option_moves[option]

        moving, sweeps = True, 0
        while moving:
            if sweeps == SWEEPS:
                return SLOW, start
            moving, sweeps, slot = False, sweeps + 1, 0
            for member in range(start, stop):
                node = members[member]
                best, pick, kept = -2.0, 0, (0.0, 0.0, 0.0, 0.0)
                for option in range(links[node, OPTIONS]):
                    moves = option_moves[links[node, FIRST_OPTION] + option]
                    a, b, c, d = gather(values, move_to, move_chance, moves, inner_end[slot])
                    value = (
                        a + exits[slot, 0],
                        b + exits[slot, 1],
                        c + exits[slot, 2],
                        d + exits[slot, 3],
                    )
                    slot += 1
                    lead = links[node, SIGN] * (value[1] - value[2])
                    if option == links[node, CHOICE]:
                        lead += SETTLED * (value[1] + value[2]) + 5e-324
                    if lead > best:
                        best, pick, kept = lead, option, value
                links[node, CHOICE] = pick
                for column in range(LENGTH + 1):
                    moving |= (
                        abs(kept[column] - values[node, column]) > SETTLED * kept[column] + 1e-300
                    )
                    values[node, column] = kept[column]
            budget -= slot
        start = stop
    return DONE, start
