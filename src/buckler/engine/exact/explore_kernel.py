"""The solver's first inner loop: map every position of a fight.

A *node* is a fight's key, as `kernels.turns` has it: before an attack, during one, or at the end of
a round. Nodes 0 to 2 are the endings: nobody left, and each side's win. A node's *link* says where
its *moves* are, and each move belongs to one option.
"""

from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.heap import HeapFull, copy, find, insert
from buckler.engine.kernels.pointers import Array, Ints, doubles, flat, onward
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, habit_of, memo, outcome_of, row_of

ENDINGS = 3

# The header of the heap of nodes. They lie side by side from FIRST_NODE, each its key and number.
# A graph that is TO_PLAY keeps every result and every last state apart. One of A_DUEL stops before
# each attack of an ordinary round, whose value `duel.py` has.
NODES = 4  # a hash table
NODE_COUNT, MOST_NODES, EXPANDED, MOVE_COUNT, MOST_MOVES, TO_PLAY, A_DUEL = range(8, 15)
FIRST_NODE = 16

# SIGN is +1 where side 0 chooses and -1 for side 1. VALUE is the number of the node's value, to
# whose last entry it ADDS so many parts in WHOLE: a round or, to play, the margin at the end.
FIRST_MOVE, LAST_MOVE, SIGN, CHOICE, ADDS, VALUE, LINK_SIZE = range(7)
WHOLE = 1 << 24
_WIDEST = 3  # added to a margin, so that values stay positive
# A move's last two entries are its chance.
TO, OPTION, MOVE_SIZE = 0, 1, 4

# In place of a node's target. One that is OVER has the verdict in place of the attacks made.
BEFORE_ATTACK, NEW_ROUND, OVER = -1, -2, -3


@helper
def chance_of(moves: Ints, move: int) -> float:
    return float(doubles(moves)[2 * move + 1])


@helper
def write_move(moves: Ints, move: int, to: int, option: int, chance: float) -> None:
    moves[MOVE_SIZE * move + TO], moves[MOVE_SIZE * move + OPTION] = to, option
    doubles(moves)[2 * move + 1] = chance


@outlined
def _node(heap: Ints, nodes: Ints, fight: Ints) -> int:
    length, count = turns.STATES + heap[turns.SIZE], nodes[NODE_COUNT]
    new = FIRST_NODE + count * (length + 1)
    copy(fight, 0, nodes, new, length)
    known = find(nodes, NODES, new, length)
    if known:
        return nodes[known + length]
    if count >= nodes[MOST_NODES]:
        raise HeapFull
    nodes[new + length], nodes[NODE_COUNT] = count, count + 1
    insert(nodes, NODES, new, length)
    return count


@helper
def _add_move(nodes: Ints, moves: Ints, to: int, option: int, chance: float) -> None:
    if nodes[MOVE_COUNT] >= nodes[MOST_MOVES]:
        raise HeapFull
    write_move(moves, nodes[MOVE_COUNT], to, option, chance)
    nodes[MOVE_COUNT] += 1


@helper
def _in_a_duel(heap: Ints, nodes: Ints, fight: Ints) -> bool:
    return nodes[A_DUEL] > 0 and fight[turns.TURN] < heap[turns.SIZE]


@outlined
def _after(heap: Ints, nodes: Ints, here: Ints, fight: Ints, outcome: int) -> int:
    """The node that comes next, after an outcome if there is one. `fight` is scratch."""
    copy(here, 0, fight, 0, turns.STATES + 2 * heap[turns.SIZE])
    verdict = turns.land(heap, fight, outcome) if outcome else turns.UNDECIDED
    if verdict != turns.UNDECIDED:
        if not nodes[TO_PLAY]:
            return verdict - turns.NOBODY
        fight[turns.ORDER], fight[turns.TURN], fight[turns.MADE] = 0, 0, verdict
        fight[turns.TARGET] = OVER
        return _node(heap, nodes, fight)
    count = turns.advance(heap, fight)
    fight[turns.TARGET] = BEFORE_ATTACK if count else NEW_ROUND
    chooses = turns.role(heap, fight[turns.ATTACKER])[turns.ATTACKS_BEST]
    if count == 1 and not chooses and not _in_a_duel(heap, nodes, fight):
        turns.declare(heap, fight, turns.candidates(heap, fight)[0])
    return _node(heap, nodes, fight)


@helper
def _attack(heap: Ints, nodes: Ints, moves: Ints, here: Ints, fight: Ints) -> None:
    """An option is the target's number times the number of actions, plus the action's place."""
    size, count = heap[turns.SIZE], turns.advance(heap, here)
    if not turns.role(heap, here[turns.ATTACKER])[turns.ATTACKS_BEST]:
        for place in range(count):
            copy(here, 0, fight, 0, turns.STATES + 2 * size)
            turns.declare(heap, fight, turns.candidates(heap, here)[place])
            _add_move(nodes, moves, _node(heap, nodes, fight), 0, 1 / count)
        return
    actions = memo(heap, here[turns.STATES + here[turns.ATTACKER]], at.ACTIONS, 0)
    for option in range(size * heap[actions]):
        target, action = (
            option // heap[actions],
            actions + 1 + option % heap[actions] * at.ACTION_SIZE,
        )
        if turns.cell_if_legal(heap, here, target, action):
            copy(here, 0, fight, 0, turns.STATES + 2 * size)
            turns.declare_action(heap, fight, target, action)
            _add_move(nodes, moves, _node(heap, nodes, fight), option, 1.0)


@helper
def _defend(heap: Ints, nodes: Ints, moves: Ints, here: Ints, fight: Ints) -> int:
    """Gives the option that stands unless another is better: the habit, or one declared."""
    target, declared = here[turns.TARGET], -1 - here[turns.STAGE]
    cell = cell_of(heap, here[turns.STATES + target], here[turns.STRIKE])
    health = turns.standings(heap, here)[here[turns.ATTACKER]]
    usual = declared if declared >= 0 else habit_of(heap, cell, health)
    chooses = declared < 0 and turns.role(heap, target)[turns.DEFENDS_BEST] > 0
    for option in range(heap[cell + at.OPTION_COUNT]):
        if option != usual and not chooses:
            continue
        row, chance = row_of(heap, cell, option), 0.0
        shares, results = (
            heap[heap[cell + at.OPTIONS + 2 * option] + at.SHARES],
            heap[row + at.RESULT_TOTAL],
        )
        for result in range(results):
            outcome = outcome_of(row, result)
            chance += doubles(heap)[shares + result]
            same = result + 1 < results and not nodes[TO_PLAY]
            for entry in range(outcome, outcome + at.OUTCOME_SIZE):
                same &= heap[entry] == heap[entry + at.OUTCOME_SIZE]
            if same:
                continue
            if heap[outcome + at.CHOICES]:
                copy(here, 0, fight, 0, turns.STATES + heap[turns.SIZE])
                fight[turns.STAGE] = heap[outcome + at.CHOICES]
                to = _node(heap, nodes, fight)
            else:
                to = _after(heap, nodes, here, fight, outcome)
            _add_move(nodes, moves, to, option, chance)
            chance = 0.0
    return usual


def explore(
    store: Array, graph: Array, links: Array, steps: Array, fights: Array, budget: int
) -> int:
    """Write the moves of the nodes that lack them, until about `budget` more are written.

    With no budget, give the node of the fight in `fights[0]`.
    """
    heap, nodes, moves = flat(store), flat(graph), flat(steps)
    here, fight = flat(fights), onward(flat(fights), fights.shape[1])
    size, enough = heap[turns.SIZE], nodes[MOVE_COUNT] + budget
    if not budget:
        return (
            _node(heap, nodes, here) if here[turns.STRIKE] else _after(heap, nodes, here, fight, 0)
        )
    while nodes[EXPANDED] < nodes[NODE_COUNT] and nodes[MOVE_COUNT] < enough:
        node = nodes[EXPANDED]
        link = onward(flat(links), node * LINK_SIZE)
        copy(nodes, FIRST_NODE + node * (turns.STATES + size + 1), here, 0, turns.STATES + size)
        for who in range(size):
            turns.put(heap, here, who, here[turns.STATES + who])
        target, choices, chooser = here[turns.TARGET], here[turns.STAGE], here[turns.ATTACKER]
        link[FIRST_MOVE], link[VALUE] = nodes[MOVE_COUNT], node
        if target == OVER:
            link[ADDS] = int((_WIDEST + turns.margin(heap, here, 0)) / 2 * WHOLE)
            _add_move(nodes, moves, here[turns.MADE] - turns.NOBODY, 0, 1.0)
        elif target == NEW_ROUND:
            link[ADDS] = 0 if nodes[TO_PLAY] else WHOLE
            _add_move(nodes, moves, _after(heap, nodes, here, fight, 0), 0, 1.0)
        elif target == BEFORE_ATTACK:
            if not _in_a_duel(heap, nodes, here):
                _attack(heap, nodes, moves, here, fight)
        elif choices > 0:
            for choice in range(heap[choices]):
                to = _after(heap, nodes, here, fight, choices + 1 + at.OUTCOME_SIZE * choice)
                _add_move(nodes, moves, to, choice, 1.0)
        else:
            link[CHOICE], chooser = _defend(heap, nodes, moves, here, fight), target
        link[LAST_MOVE], link[SIGN] = (
            nodes[MOVE_COUNT],
            1 - 2 * turns.role(heap, chooser)[turns.SIDE],
        )
        nodes[EXPANDED] += 1
    return 0
