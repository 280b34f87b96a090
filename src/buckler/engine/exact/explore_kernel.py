"""The solver's first inner loop: map every position of a fight.

A *node* is a fight's key, as `kernels.turns` has it: at an attack that waits for its defense, at a
draw among targets, or at the end of a round. Nodes 0 to 2 are the endings: nobody left, and each
side's win. A node's *link* says where its *moves* are, and each move belongs to one option.
"""

from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import HeapFull, copy, find, insert
from buckler.engine.kernels.pointers import Array, Ints, doubles, flat
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, habit_of, row_of

ENDINGS = 3

# The header of the heap of nodes. They lie side by side from FIRST_NODE, each its key and number.
NODES = 4  # a hash table
NODE_COUNT, MOST_NODES, EXPANDED, MOVE_COUNT, MOST_MOVES, OPEN_DEFENSE = range(8, 14)
FIRST_NODE = 16

# SIGN is +1 where side 0 chooses and -1 for side 1. VALUE is the number of the node's value.
FIRST_MOVE, LAST_MOVE, SIGN, CHOICE, ENDS_ROUND, VALUE, LINK_SIZE = range(7)
# A move's last two entries are its chance.
TO, OPTION, MOVE_SIZE = 0, 1, 4

# In place of a node's target.
DRAWN, NEW_ROUND = -1, -2


@helper
def chance_of(moves: Ints, move: int) -> float:
    return float(doubles(moves)[2 * move + 1])


@helper
def write_move(moves: Ints, move: int, to: int, option: int, chance: float) -> None:
    moves[MOVE_SIZE * move + TO], moves[MOVE_SIZE * move + OPTION] = to, option
    doubles(moves)[2 * move + 1] = chance


@outlined
def _add_move(
    nodes: Ints, moves: Ints, fight: Ints, length: int, verdict: int, option: int, chance: float
) -> None:
    """A move to where the fight now is."""
    count, to = nodes[NODE_COUNT], verdict - turns.NOBODY
    if verdict == turns.UNDECIDED:
        new = FIRST_NODE + count * (length + 1)
        copy(fight, 0, nodes, new, length)
        nodes[new + length] = count
        known = find(nodes, NODES, new, length)
        if not known:
            insert(nodes, NODES, new, length)
            nodes[NODE_COUNT] += 1
        to = nodes[(known or new) + length]
    write_move(moves, nodes[MOVE_COUNT], to, option, chance)
    nodes[MOVE_COUNT] += 1
    if nodes[NODE_COUNT] >= nodes[MOST_NODES] or nodes[MOVE_COUNT] >= nodes[MOST_MOVES]:
        raise HeapFull


@outlined
def _go_on(heap: Ints, fight: Ints, drawing: bool) -> int:
    """Move a fight to its next node and give 0 or, if `drawing`, count the targets of that."""
    count = turns.advance(heap, fight)
    if count > 1 and drawing:
        return count
    if count == 1:
        turns.declare(heap, fight, turns.candidates(heap, fight)[0])
    else:
        fight[turns.TARGET] = DRAWN if count else NEW_ROUND
    return 0


def explore(
    store: Array, graph: Array, links: Array, steps: Array, fights: Array, budget: int
) -> None:
    """Write the moves of the nodes that lack them, until about `budget` more are written."""
    heap, nodes, moves = flat(store), flat(graph), flat(steps)
    here, fight = flat(fights[0]), flat(fights[1])
    size = heap[turns.SIZE]
    length, enough = turns.STATES + size, nodes[MOVE_COUNT] + budget
    while nodes[EXPANDED] < nodes[NODE_COUNT] and nodes[MOVE_COUNT] < enough:
        node = nodes[EXPANDED]
        link = flat(links[node])
        copy(nodes, FIRST_NODE + node * (length + 1), here, 0, length)
        for who in range(size):
            turns.put(heap, here, who, here[turns.STATES + who])
        target = here[turns.TARGET]
        link[FIRST_MOVE], link[VALUE], link[ENDS_ROUND] = (
            nodes[MOVE_COUNT],
            node,
            target == NEW_ROUND,
        )
        if target < 0:
            count = _go_on(heap, here, True)
            for place in range(max(count, 1)):
                copy(here, 0, fight, 0, length + size)
                if count:
                    turns.declare(heap, fight, turns.candidates(heap, here)[place])
                _add_move(nodes, moves, fight, length, turns.UNDECIDED, 0, 1 / max(count, 1))
        else:
            link[SIGN] = 1 - 2 * heap[heap[turns.SIDES] + target]
            cell = cell_of(heap, here[turns.STATES + target], here[turns.STRIKE])
            habit = habit_of(heap, cell, turns.standings(heap, here)[here[turns.ATTACKER]])
            link[CHOICE] = habit  # which stands, unless another is better
            for option in range(heap[cell + at.OPTION_COUNT]):
                if option != habit and not nodes[OPEN_DEFENSE]:
                    continue
                row, chance = row_of(heap, cell, option), 0.0
                shares = heap[heap[cell + at.OPTIONS + 2 * option] + at.SHARES]
                for result in range(heap[row + at.RESULT_TOTAL]):
                    outcome = row + at.FIRST_OUTCOME + at.OUTCOME_SIZE * result
                    following = outcome + at.OUTCOME_SIZE
                    chance += doubles(heap)[shares + result]
                    if (
                        result + 1 < heap[row + at.RESULT_TOTAL]
                        and heap[outcome + at.AFTER] == heap[following + at.AFTER]
                        and heap[outcome + at.BACKLASH] == heap[following + at.BACKLASH]
                    ):
                        continue
                    copy(here, 0, fight, 0, length + size)
                    verdict = turns.land(heap, fight, outcome)
                    if verdict == turns.UNDECIDED:
                        _go_on(heap, fight, False)
                    _add_move(nodes, moves, fight, length, verdict, option, chance)
                    chance = 0.0
        link[LAST_MOVE] = nodes[MOVE_COUNT]
        nodes[EXPANDED] += 1
