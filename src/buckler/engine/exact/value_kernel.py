"""The solver's second inner loop: value the mapped positions, from the end."""

from typing import Any

from buckler.engine.exact.explore_kernel import BRANCHES, CHOICE, ENDINGS, FIRST_OPTION, ROOT, SIGN
from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.pointers import flat
from buckler.engine.kernels.turns import Array

# A node's value: the chance of each ending, then the rounds that end first, where one comes.
LENGTH = ENDINGS
VALUE_SIZE = LENGTH + 1
LINK_SIZE = 4
UNGROUPED = -1
# Why `evaluate` returned.
DONE, SLOW, RESTING = range(3)

SETTLED = 1e-14  # a relative change this small is convergence
SWEEPS = 1_000


@helper
def options_of(links: Array, node: Any) -> Any:
    first = links[node * LINK_SIZE + FIRST_OPTION]
    return first, first + links[node * LINK_SIZE + BRANCHES]


def components(graph: Array, starts: Array, moves: Array, work: Array, groups: Array) -> None:
    """Tarjan's algorithm. It lists the nodes as `members`, so moves lead within a group or back.

    A node's `group` is the place in `members` where its group starts.
    """
    links, option_moves, move_to = flat(graph), flat(starts), flat(moves)
    group, members = flat(groups[0]), flat(groups[1])
    seen, low, cursor = flat(work[0]), flat(work[1]), flat(work[2])
    path, stack = flat(work[3]), flat(work[4])
    clock, depth, height, placed = 0, 0, 0, 0
    path[0] = ROOT
    while depth >= 0:
        node = path[depth]
        first, last = options_of(links, node)
        if not seen[node]:
            clock, height = clock + 1, height + 1
            seen[node], low[node], stack[height - 1] = clock, clock, node
            cursor[node] = option_moves[first]
        if cursor[node] < option_moves[last]:
            other = move_to[cursor[node]] >> 1
            if other >= ROOT and not seen[other]:
                depth += 1
                path[depth] = other
                continue
            cursor[node] += 1
            if other >= ROOT and group[other] == UNGROUPED and low[other] < low[node]:
                low[node] = low[other]
            continue
        depth, start = depth - 1, placed
        while low[node] == seen[node] and group[node] == UNGROUPED:
            height -= 1
            members[placed], group[stack[height]] = stack[height], start
            placed += 1


@helper
def gather(values: Array, move_to: Array, move_chance: Array, start: Any, stop: Any) -> Any:
    """What some moves are worth together."""
    drawn = first = second = length = 0.0
    for move in range(start, stop):
        chance, at = move_chance[move], (move_to[move] >> 1) * VALUE_SIZE
        drawn += chance * values[at]
        first += chance * values[at + 1]
        second += chance * values[at + 2]
        ends = values[at] + values[at + 1] + values[at + 2]
        length += chance * (values[at + LENGTH] + ends * (move_to[move] & 1))
    return drawn, first, second, length


def evaluate(
    graph: Array,
    starts: Array,
    moves: Array,
    chances: Array,
    groups: Array,
    worth: Array,
    exit_worth: Array,
    inner_ends: Array,
    start: int,
    budget: int,
) -> tuple[int, int]:
    """Value the groups from `start` on, until one is SLOW or the budget of moves is spent.

    Values start at 0, which is what a fight that never ends is worth, and a choice changes only
    for a strictly better one. So ties go to greedy's pick, and nobody stalls a fight that it leads.
    """
    links, option_moves, move_to, move_chance = (
        flat(graph),
        flat(starts),
        flat(moves),
        flat(chances),
    )
    group, members, count = flat(groups[0]), flat(groups[1]), groups.shape[1] - ROOT
    values, exits, inner_end = flat(worth), flat(exit_worth), flat(inner_ends)
    while start < count:
        if budget < 0:
            return RESTING, start
        # Moves that leave the group have their final values, so they are summed just once.
        stop, slot = start, 0
        while stop < count and group[members[stop]] == start:
            first, last = options_of(links, members[stop])
            for option in range(first, last):
                inner, end = option_moves[option], option_moves[option + 1]
                for move in range(inner, end):
                    if group[move_to[move] >> 1] == start:
                        move_to[inner], move_to[move] = move_to[move], move_to[inner]
                        move_chance[inner], move_chance[move] = (
                            move_chance[move],
                            move_chance[inner],
                        )
                        inner += 1
                inner_end[slot], at = inner, slot * VALUE_SIZE
                exits[at], exits[at + 1], exits[at + 2], exits[at + 3] = gather(
                    values, move_to, move_chance, inner_end[slot], end
                )
                slot, budget = slot + 1, budget - (end - option_moves[option])
            stop += 1

        moving, sweeps = True, 0
        while moving:
            if sweeps == SWEEPS:
                return SLOW, start
            moving, sweeps, slot = False, sweeps + 1, 0
            for member in range(start, stop):
                node = members[member]
                first, last = options_of(links, node)
                link = node * LINK_SIZE
                best, pick, kept = -2.0, 0, (0.0, 0.0, 0.0, 0.0)
                for option in range(first, last):
                    a, b, c, d = gather(
                        values, move_to, move_chance, option_moves[option], inner_end[slot]
                    )
                    at, slot = slot * VALUE_SIZE, slot + 1
                    value = a + exits[at], b + exits[at + 1], c + exits[at + 2], d + exits[at + 3]
                    lead = links[link + SIGN] * (value[1] - value[2])
                    if option - first == links[link + CHOICE]:
                        lead += SETTLED * (value[1] + value[2]) + 1e-300
                    if lead > best:
                        best, pick, kept = lead, option - first, value
                links[link + CHOICE] = pick
                for field in range(VALUE_SIZE):
                    at = node * VALUE_SIZE + field
                    moving |= abs(kept[field] - values[at]) > SETTLED * kept[field] + 1e-300
                    values[at] = kept[field]
            budget -= slot
        start = stop
    return DONE, start
