"""The solver's second inner loop: value the mapped positions, from the end."""

from buckler.engine.exact.explore_kernel import (
    ADDS,
    CHOICE,
    ENDINGS,
    FIRST_MOVE,
    LAST_MOVE,
    LINK_SIZE,
    MOVE_SIZE,
    OPTION,
    SIGN,
    TO,
    VALUE,
    WHOLE,
    chance_of,
)
from buckler.engine.kernels.compiled import outlined
from buckler.engine.kernels.pointers import Array, Floats, Ints, flat, onward

# A node's value: the chance of each ending, then what the links on the way to one add up to.
LENGTH = ENDINGS
VALUE_SIZE = LENGTH + 1

# While a loop is settled, each option is a *sum*: its number, the chance and the worth of leaving
# the loop, and where its moves within the loop end. Those follow it, each a place and a chance.
_OPTION, _LEAVING, _END, _WORTH = range(4)
SUM_SIZE = _WORTH + VALUE_SIZE

SETTLED = 1e-14  # a relative change this small is convergence
SWEEPS = 1_000
_SHORTCUTS = 20


def find_loops(graph: Array, steps: Array, work: Array, order: Array, first: int) -> None:
    """Tarjan's algorithm. List the nodes from `first` on in `order[0]`.

    Each move then leads within a loop or back. `order[1]` gets the size of each loop, at the place
    where it starts.
    """
    links, moves, members, sizes = flat(graph), flat(steps), flat(order[0]), flat(order[1])
    seen, low, cursor = flat(work[0]), flat(work[1]), flat(work[2])
    path, stack, count = flat(work[3]), flat(work[4]), work.shape[1]
    clock, height, placed = 0, 0, 0
    for root in range(first, count):
        depth, path[0] = -1 if seen[root] else 0, root
        while depth >= 0:
            node = path[depth]
            if not seen[node]:
                clock, height = clock + 1, height + 1
                seen[node], low[node], stack[height - 1] = clock, clock, node
                cursor[node] = links[node * LINK_SIZE + FIRST_MOVE]
            move, least, other = cursor[node], low[node], 0
            while move < links[node * LINK_SIZE + LAST_MOVE]:
                other = moves[MOVE_SIZE * move + TO]
                if other >= first:
                    if not low[other]:
                        break
                    least = min(least, low[other])
                move += 1
            cursor[node], low[node] = move, least
            if move < links[node * LINK_SIZE + LAST_MOVE]:
                depth += 1
                path[depth] = other
                continue
            depth, start = depth - 1, placed
            while low[node] == seen[node]:
                height -= 1
                members[placed], low[stack[height]] = stack[height], count + 1
                placed += 1
                sizes[start] += 1


@outlined
def _sum_up(
    links: Ints, moves: Ints, members: Ints, size: int, values: Floats, sums: Floats
) -> bool:
    """Moves that leave a loop have their final values, so they are summed just once.

    Gives whether the loop is a ring, each member leading to the one before, that must be left.
    """
    for member in range(size):
        values[VALUE_SIZE * links[members[member] * LINK_SIZE + VALUE]] = -1.0
    at, ring, leaks = 0, True, False
    for member in range(size):
        link, sealed = onward(links, members[member] * LINK_SIZE), False
        before = links[members[(member or size) - 1] * LINK_SIZE + VALUE]
        move = link[FIRST_MOVE]
        while move < link[LAST_MOVE]:
            option, end = moves[MOVE_SIZE * move + OPTION], at + SUM_SIZE
            leaving = drawn = first = second = length = 0.0
            while move < link[LAST_MOVE] and moves[MOVE_SIZE * move + OPTION] == option:
                to, chance = moves[MOVE_SIZE * move + TO], chance_of(moves, move)
                if values[VALUE_SIZE * to] < 0:
                    sums[end], sums[end + 1], end = VALUE_SIZE * to, chance, end + 2
                    ring &= to == before
                else:
                    leaving += chance
                    drawn += chance * values[VALUE_SIZE * to]
                    first += chance * values[VALUE_SIZE * to + 1]
                    second += chance * values[VALUE_SIZE * to + 2]
                    length += chance * values[VALUE_SIZE * to + LENGTH]
                move += 1
            sums[at + _OPTION], sums[at + _LEAVING], sums[at + _END] = option, leaving, end
            sums[at + _WORTH], sums[at + _WORTH + 1] = drawn, first
            sums[at + _WORTH + 2], sums[at + _WORTH + LENGTH] = second, length
            at, sealed = end, sealed or not leaving
        sums[at], at, leaks = -1.0, at + 1, leaks or not sealed
    return ring and leaks


@outlined
def settle(
    links: Ints,
    moves: Ints,
    members: Ints,
    size: int,
    values: Floats,
    sums: Floats,
    care: float,
    anew: bool,
) -> bool:
    """Value one loop, and say whether it settled. Unless `anew`, go on from the last call.

    `care` is what a value's last entry counts for in a choice, where that is the margin.

    Values start at 0, which is what a fight that never ends is worth, and a choice changes only
    for a strictly better one. So ties go to the habit, and nobody stalls a fight that it leads.
    """
    ring, last = False, 0
    if anew:
        ring = _sum_up(links, moves, members, size, values, sums)
        for member in range(size):
            last = VALUE_SIZE * links[members[member] * LINK_SIZE + VALUE]
            values[last] = values[last + 1] = values[last + 2] = values[last + LENGTH] = 0.0
    for sweep in range(SWEEPS):
        at, moving = 0, False
        # What the last member's value would be if it led nowhere, and the chance of leaving first.
        left = round_drawn = round_first = round_second = round_length = 0.0
        for member in range(size):
            link = onward(links, members[member] * LINK_SIZE)
            best, pick, kept = -3.0, 0, (0.0, 0.0, 0.0, 0.0)
            while sums[at] >= 0:
                drawn, first = sums[at + _WORTH], sums[at + _WORTH + 1]
                second, length = sums[at + _WORTH + 2], sums[at + _WORTH + LENGTH]
                for inner in range(at + SUM_SIZE, int(sums[at + _END]), 2):
                    to, chance = int(sums[inner]), sums[inner + 1]
                    drawn, first = drawn + chance * values[to], first + chance * values[to + 1]
                    second += chance * values[to + 2]
                    length += chance * values[to + LENGTH]
                lead = link[SIGN] * (first - second + care * length)
                if sums[at + _OPTION] == link[CHOICE]:
                    lead += SETTLED * (first + second) + 1e-300
                if lead > best:
                    best, pick, kept = lead, at, (drawn, first, second, length)
                at = int(sums[at + _END])
            at, link[CHOICE], place = at + 1, int(sums[pick + _OPTION]), VALUE_SIZE * link[VALUE]
            counted = link[ADDS] / WHOLE * (kept[0] + kept[1] + kept[2])
            kept = kept[0], kept[1], kept[2], kept[LENGTH] + counted
            for entry in range(VALUE_SIZE):
                moving |= abs(kept[entry] - values[place + entry]) > SETTLED * kept[entry] + 1e-300
                values[place + entry] = kept[entry]
            staying = 1 - sums[pick + _LEAVING]
            left = sums[pick + _LEAVING] + staying * left
            round_drawn = sums[pick + _WORTH] + staying * round_drawn
            round_first = sums[pick + _WORTH + 1] + staying * round_first
            round_second = sums[pick + _WORTH + 2] + staying * round_second
            round_length = sums[pick + _WORTH + LENGTH] + counted + staying * round_length
        if not moving:
            return True
        if ring and sweep < _SHORTCUTS:  # a geometric series
            values[last], values[last + 1] = round_drawn / left, round_first / left
            values[last + 2], values[last + LENGTH] = round_second / left, round_length / left
    return False


def evaluate(
    graph: Array,
    steps: Array,
    order: Array,
    worth: Array,
    room: Array,
    start: int,
    stop: int,
    care: float,
    anew: bool,
) -> int:
    """Value the loops from one place in `order` until past `stop`, or one that won't settle."""
    while start < stop:
        members, size = onward(flat(order[0]), start), flat(order[1])[start]
        link = onward(flat(graph), members[0] * LINK_SIZE)
        # A node without moves has been given its value.
        if link[FIRST_MOVE] < link[LAST_MOVE] and not settle(
            flat(graph), flat(steps), members, size, flat(worth), flat(room), care, anew
        ):
            break
        start, anew = start + size, True
    return start
