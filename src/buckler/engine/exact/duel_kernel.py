"""The value of every pair of two duellists' states, from the most worn pair back."""

from buckler.engine.exact.explore_kernel import (
    ADDS,
    CHOICE,
    ENDINGS,
    FIRST_MOVE,
    LAST_MOVE,
    LINK_SIZE,
    SIGN,
    VALUE,
    WHOLE,
    write_move,
)
from buckler.engine.exact.value_kernel import settle
from buckler.engine.kernels.compiled import helper
from buckler.engine.kernels.pointers import Array, Ints, doubles, flat, onward

# A *duellist* is one side's state in one PHASE of the round, which has a phase for each attack.
# PLACE is its share of the number of a pair's value. Its LABEL is the attack that it makes, 0 for
# none, or DEFENDS. NEXT is the duellist that it becomes or, if it defends, where its range of
# *replies* to each label is.
PHASE, PLACE, LABEL, NEXT, DUELLIST_SIZE = range(5)
DEFENDS = -1
# A reply is an option, the PLACE that it leads to or else FALLS, and a chance, as a move is.
FALLS = -1


@helper
def _write_moves(
    ranges: Ints, replies: Ints, moves: Ints, move: int, attacker: Ints, defender: Ints, win: int
) -> int:
    at = defender[NEXT] + attacker[LABEL]
    for reply in range(ranges[at], ranges[at + 1]):
        place = replies[4 * reply]
        to = win if place == FALLS else ENDINGS + place + attacker[NEXT]
        write_move(moves, move, to, replies[4 * reply + 1], doubles(replies)[2 * reply + 1])
        move += 1
    return move


def sweep(
    duellists: Array,
    loops: Array,
    spans: Array,
    answers: Array,
    worth: Array,
    graph: Array,
    steps: Array,
    room: Array,
    bounds: Array,
) -> bool:
    """Settle each loop of the first side with each of the second's, and say if all settled.

    Duellists are listed loop by loop, and `loops` has where each starts. `bounds` has the first and
    the last loop to take of each side.
    """
    everyone, starts, links, moves = flat(duellists), flat(loops), flat(graph[0]), flat(steps)
    members, ranges, replies = flat(graph[1]), flat(spans), flat(answers)
    for mine in range(bounds[0], bounds[1]):
        for theirs in range(bounds[2], bounds[3]):
            size = move = 0
            for one in range(starts[mine], starts[mine + 1]):
                first = onward(everyone, one * DUELLIST_SIZE)
                for other in range(starts[theirs], starts[theirs + 1]):
                    second = onward(everyone, other * DUELLIST_SIZE)
                    if first[PHASE] != second[PHASE]:
                        continue
                    link, defends = onward(links, size * LINK_SIZE), first[LABEL] == DEFENDS
                    attacker, defender = (second, first) if defends else (first, second)
                    link[FIRST_MOVE], link[CHOICE], link[SIGN] = move, 0, 2 * defends - 1
                    link[VALUE] = ENDINGS + first[PLACE] + second[PLACE]
                    link[ADDS] = WHOLE * (first[PHASE] == 0)
                    move = _write_moves(
                        ranges, replies, moves, move, attacker, defender, 1 + defends
                    )
                    link[LAST_MOVE], members[size], size = move, size, size + 1
            if size and not settle(links, moves, members, size, flat(worth), flat(room), 0.0, True):
                return False
    return True
