"""Valuing a stochastic game of two sides, given as a graph, from its endings backward.

At each node one side picks an option, and chance picks one of that option's moves. Tarjan's
algorithm splits the graph into *loops* (strongly connected components), in an order in which each
leads only to earlier ones. Each loop is then settled by Gauss-Seidel value iteration. Most loops
are one round in which everybody misses, and the sum of a geometric series settles those at once.

A loop that the players could keep going for ever needs more care, as value iteration can carry a
passing value round it without end. There the choices are improved one side at a time (Hoffman and
Karp, 1966), under a slight discount that makes a leader hurry and a loser stall.
"""

from buckler.engine.kernels.marks import expanded, helper, outlined
from buckler.engine.kernels.tables import Ints, Memory, Row, Table, add, part, resize

ENDINGS = 3
"""The first values are those of the endings: nobody left, and each side's win."""
WHOLE = 1 << 24
SETTLED = 1e-14  # a relative change this small is convergence
SWEEPS = 1_000
_SERIES_SWEEPS = 20
_TINY, _WIDER_THAN_ANY_GAP = 1e-300, 3.0
_DISCOUNT, _CLEAR_GAIN, _IMPROVEMENTS = 1 - 1e-9, 1e-12, 200
# In place of the sign of the one side that may change its choices.
_BOTH, _NEITHER = 2, 0


class Node(Row):
    first_move: int
    end_of_moves: int
    sign: int
    """+1 where side 0 chooses, and -1 where side 1 does."""
    choice: int
    """The option that it takes. It starts as the habit's."""
    adds: int
    """To a value's `tally`, in parts of WHOLE."""
    value: int
    """Its own number, except in a duel, whose nodes are written over while its values are kept."""


class Move(Row):
    to: int
    """A value's number."""
    option: int
    chance: float


class Value(Row):
    """The chance of each ending."""

    nobody: float
    first: float
    second: float
    tally: float
    """What the nodes on the way to an ending add up to: the rounds, or the margin at the end.

    It is never negative, as a margin is counted from below the least that there can be.
    """


class OptionSum(Row):
    """One option of a node in the loop that is being settled."""

    option: int
    end_of_inner_moves: int
    leaving: float
    """The chance that it leaves the loop. The rest is what those moves are worth."""
    nobody: float
    first: float
    second: float
    tally: float


class Visit(Row):
    """What Tarjan's algorithm notes of a node."""

    found_at: int
    low_link: int
    next_move: int


class Game(Memory):
    nodes: Table[Node]
    moves: Table[Move]
    values: Table[Value]
    members: Ints
    """Nodes, loop by loop."""
    loop_sizes: Ints
    """Each is at the place where its loop starts among the members."""
    # For the loop that is being settled.
    sums: Table[OptionSum]
    ends_of_sums: Ints
    """For each member."""
    inner_moves: Table[Move]
    may_stall: int
    """Whether some choices would keep it going for ever."""

    def __init__(self, most_values: int, most_moves: int) -> None:
        super().__init__(
            nodes=Table(Node, 0, most_values),
            moves=Table(Move, 0, most_moves),
            values=Table(Value, ENDINGS, most_values),
            members=Ints(),
            loop_sizes=Ints(),
            sums=Table(OptionSum, 0, most_moves),
            ends_of_sums=Ints(),
            inner_moves=Table(Move, 0, most_moves),
        )
        self.values[0].nobody = self.values[1].first = self.values[2].second = 1.0


class Search(Memory):
    """Room for `find_loops`."""

    visits: Table[Visit]
    path: Ints
    stack: Ints

    def __init__(self, game: Game) -> None:
        super().__init__(visits=Table(Visit, len(game.nodes)), path=Ints(), stack=Ints())
        resize(self.path, len(game.nodes))
        resize(self.stack, len(game.nodes))


def find_loops(game: Game, search: Search, first: int) -> None:
    """List the nodes from `first` on as members, so that each move leads within a loop or back."""
    visits, path, stack, count = search.visits, search.path, search.stack, len(game.nodes)
    resize(game.members, count - first)
    resize(game.loop_sizes, count - first)
    clock = height = placed = 0
    for root in range(first, count):
        path[0] = root
        depth = -1 if visits[root].found_at else 0
        while depth >= 0:
            visit, node = visits[path[depth]], game.nodes[path[depth]]
            if not visit.found_at:
                stack[height], clock, height = path[depth], clock + 1, height + 1
                visit.found_at, visit.low_link, visit.next_move = clock, clock, node.first_move
            while visit.next_move < node.end_of_moves:
                other = game.moves[visit.next_move].to
                if other >= first:
                    if not visits[other].found_at:
                        break
                    visit.low_link = min(visit.low_link, visits[other].low_link)
                visit.next_move += 1
            if visit.next_move < node.end_of_moves:
                depth += 1
                path[depth] = game.moves[visit.next_move].to
                continue
            depth, start = depth - 1, placed
            # A node that reaches back to none before it closes a loop, with all found since.
            # Each that is placed gets a low link past any other, and the node itself comes last.
            while visit.low_link == visit.found_at:
                height -= 1
                game.members[placed], visits[stack[height]].low_link = stack[height], count + 1
                placed += 1
                game.loop_sizes[start] = placed - start


@expanded
def _sum_up(game: Game, members: Ints) -> tuple[bool, bool]:
    """Moves that leave a loop have their final values, so they are summed just once.

    Gives whether the loop is a ring, each member leading to the one before, and whether it has a
    member at which every option may leave it.
    """
    for member in range(len(members)):
        game.values[game.nodes[members[member]].value].nobody = -1.0  # marks it as in the loop
    resize(game.sums, 0)
    resize(game.inner_moves, 0)
    resize(game.ends_of_sums, len(members))
    ring, must_leave = True, False
    for member in range(len(members)):
        node, can_stay = game.nodes[members[member]], False
        before = game.nodes[members[member - 1 if member else len(members) - 1]].value
        place = node.first_move
        while place < node.end_of_moves:
            option = game.moves[place].option
            leaving = nobody = first = second = tally = 0.0
            while place < node.end_of_moves and game.moves[place].option == option:
                move = game.moves[place]
                value, chance = game.values[move.to], move.chance
                if value.nobody < 0:
                    inner = game.inner_moves[add(game.inner_moves, 1)]
                    inner.to, inner.chance = move.to, chance
                    ring &= move.to == before
                else:
                    leaving += chance
                    nobody, first = nobody + chance * value.nobody, first + chance * value.first
                    second, tally = second + chance * value.second, tally + chance * value.tally
                place += 1
            summed = game.sums[add(game.sums, 1)]
            summed.option, summed.end_of_inner_moves = option, len(game.inner_moves)
            summed.leaving, summed.nobody, summed.first = leaving, nobody, first
            summed.second, summed.tally = second, tally
            can_stay |= not leaving
        game.ends_of_sums[member] = len(game.sums)
        must_leave |= not can_stay
    return ring, must_leave


@expanded
def _can_go_on_for_ever(game: Game, members: Ints) -> bool:
    """Whether some choices would keep the fight in this loop, whatever the dice did.

    All members start marked, as `_sum_up` left them. One loses its mark once each of its options
    may leave the loop or lead to an unmarked member, until none does.
    """
    marked, before = len(members), 0
    while marked and marked != before:
        place, inner, before, marked = 0, 0, marked, 0
        for member in range(len(members)):
            can_stay = False
            while place < game.ends_of_sums[member]:
                stays = not game.sums[place].leaving
                while inner < game.sums[place].end_of_inner_moves:
                    stays &= game.values[game.inner_moves[inner].to].nobody < 0
                    inner += 1
                can_stay, place = can_stay or stays, place + 1
            game.values[game.nodes[members[member]].value].nobody = -1.0 if can_stay else 0.0
            marked += can_stay
    return marked > 0


@helper
def _moved(old: float, new: float) -> bool:
    return abs(new - old) > SETTLED * new + _TINY


@outlined
def _iterate(
    game: Game, members: Ints, tally_weight: float, ring: bool, chooser: int, discount: float
) -> int:
    """Sweep a loop until it settles, and give how often a choice changed, or -1 if it won't settle.

    A sweep gives each member, in turn, the value of its best option by the values so far. A choice
    changes only for a strictly better one, and only at the nodes of the `chooser`. Unless that is
    _BOTH, it stops after the first sweep that changes one.
    """
    changes, edge = 0, SETTLED if chooser == _BOTH else _CLEAR_GAIN
    for sweep in range(SWEEPS):
        place, inner, moving = 0, 0, False
        # For a ring: the chance of leaving within one lap back from the last member, and its worth.
        left = lap_nobody = lap_first = lap_second = lap_tally = 0.0
        for member in range(len(members)):
            node = game.nodes[members[member]]
            most, best, kept = -_WIDER_THAN_ANY_GAP, place, (0.0, 0.0, 0.0, 0.0)
            may_change = chooser in (_BOTH, node.sign)
            while place < game.ends_of_sums[member]:
                summed = game.sums[place]
                nobody, first, second = summed.nobody, summed.first, summed.second
                tally = summed.tally
                while inner < summed.end_of_inner_moves:
                    move, inner = game.inner_moves[inner], inner + 1
                    value, chance = game.values[move.to], move.chance * discount
                    nobody, first = nobody + chance * value.nobody, first + chance * value.first
                    second, tally = second + chance * value.second, tally + chance * value.tally
                lead = node.sign * (first - second + tally_weight * tally)
                if summed.option == node.choice and may_change:
                    lead += edge * (first + second) + _TINY
                elif summed.option == node.choice:
                    lead += _WIDER_THAN_ANY_GAP
                if lead > most:
                    most, best, kept = lead, place, (nobody, first, second, tally)
                place += 1
            nobody, first, second, tally = kept
            value, summed = game.values[node.value], game.sums[best]
            added = node.adds / WHOLE * (nobody + first + second)
            moving |= _moved(value.nobody, nobody) | _moved(value.first, first)
            moving |= _moved(value.second, second) | _moved(value.tally, tally + added)
            changes += node.choice != summed.option
            value.nobody, value.first, value.second = nobody, first, second
            value.tally, node.choice, staying = tally + added, summed.option, 1 - summed.leaving
            left = summed.leaving + staying * left
            lap_nobody = summed.nobody + staying * lap_nobody
            lap_first = summed.first + staying * lap_first
            lap_second = summed.second + staying * lap_second
            lap_tally = summed.tally + added + staying * lap_tally
        if not moving or (changes and chooser != _BOTH):
            return changes
        if ring and sweep < _SERIES_SWEEPS:
            value = game.values[game.nodes[members[len(members) - 1]].value]
            value.nobody, value.first = lap_nobody / left, lap_first / left
            value.second, value.tally = lap_second / left, lap_tally / left
    return -1


@helper
def _forget(game: Game, members: Ints) -> None:
    """Values start at 0, which is what a fight that never ends is worth."""
    for member in range(len(members)):
        value = game.values[game.nodes[members[member]].value]
        value.nobody = value.first = value.second = value.tally = 0.0


@helper
def _improve(game: Game, members: Ints, tally_weight: float, discount: float) -> bool:
    """Change one side's choices for the better, and say whether there is still work to do.

    The first side changes its choices only once the second has answered them as best it can.
    """
    if _iterate(game, members, tally_weight, False, -1, discount):
        return True
    return _iterate(game, members, tally_weight, False, 1, discount) != 0


@outlined
def settle(game: Game, members: Ints, tally_weight: float, anew: bool) -> bool:
    """Value one loop, and say whether it settled. Unless `anew`, go on from the last call.

    `tally_weight` is what the tally counts for in a choice, where that is the margin. Ties go to
    the choice that a node starts with, which is the habit's.
    """
    if not anew:
        if game.may_stall:
            return not _improve(game, members, tally_weight, 1.0)
        return _iterate(game, members, tally_weight, False, _BOTH, 1.0) >= 0
    ring, must_leave = _sum_up(game, members)
    ring, has_choices = ring and must_leave, len(game.sums) > len(members)
    game.may_stall = has_choices and not ring and _can_go_on_for_ever(game, members)
    _forget(game, members)
    settled = _iterate(game, members, tally_weight, ring, _BOTH, 1.0) >= 0
    for _ in range(_IMPROVEMENTS if game.may_stall else 0):
        _forget(game, members)
        if _iterate(game, members, tally_weight, False, _NEITHER, _DISCOUNT) < 0:
            return False
        if not _improve(game, members, tally_weight, _DISCOUNT):
            _forget(game, members)
            return _iterate(game, members, tally_weight, False, _NEITHER, 1.0) >= 0
    return settled and not game.may_stall


def evaluate(game: Game, start: int, stop: int, tally_weight: float, anew: bool) -> int:
    """Value the loops from one place among the members until past `stop`, or one won't settle."""
    while start < stop:
        members = part(game.members, start, game.loop_sizes[start])
        node = game.nodes[members[0]]
        # A node without moves has been given its value.
        if node.first_move < node.end_of_moves and not settle(game, members, tally_weight, anew):
            break
        start, anew = start + len(members), True
    return start
