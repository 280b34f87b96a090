"""The value of every pair of two duellists' states, from the most worn pair back.

The graph of a duel is the product of its two sides' graphs, so it is never written whole. For one
loop of each side at a time, the nodes and moves of their product are written, settled by
`value_kernel.py` and thrown away. Only the values are kept.
"""

from buckler.engine.exact.value_kernel import ENDINGS, WHOLE, Game, Move, settle
from buckler.engine.kernels.marks import expanded
from buckler.engine.kernels.tables import Ints, Memory, Row, Table, add, resize

DEFENDS = FALLS = -1


class Duellist(Row):
    """One side's state, in one phase of the round. A round has a phase for each attack."""

    phase: int
    place: int
    """Its share of the number of a pair's value, which is the sum of two such shares."""
    attack: int
    """Its place among all those that this side makes, or DEFENDS."""
    following: int
    """The `place` of what it becomes or, if it defends, where its `reply_starts` are."""


class Pairs(Memory):
    game: Game
    duellists: Table[Duellist]
    """The first side's and then the second's, loop by loop."""
    loop_starts: Ints
    first_side_loops: int
    """How many of those are the first side's. Each side's are followed by where they end."""
    reply_starts: Ints
    """For each defender and each attack on it."""
    replies: Table[Move]
    """Each leads to the `place` of what the defender becomes, or to FALLS."""


@expanded
def _write_node(pairs: Pairs, first: Duellist, second: Duellist) -> None:
    game, defends = pairs.game, first.attack == DEFENDS
    attacker, defender = (second, first) if defends else (first, second)
    number, attack = add(game.nodes, 1), defender.following + attacker.attack
    node, start = game.nodes[number], pairs.reply_starts[attack]
    count = pairs.reply_starts[attack + 1] - start
    node.first_move = add(game.moves, count)
    node.end_of_moves, node.choice, node.sign = len(game.moves), 0, 1 if defends else -1
    node.value, node.adds = ENDINGS + first.place + second.place, WHOLE * (first.phase == 0)
    for place in range(count):
        reply, move = pairs.replies[start + place], game.moves[node.first_move + place]
        move.to = 1 + defends if reply.to == FALLS else ENDINGS + reply.to + attacker.following
        move.option, move.chance = reply.option, reply.chance
    resize(game.members, number + 1)
    game.members[number] = number


def value_pairs(pairs: Pairs, start: int, stop: int) -> bool:
    """Settle these loops of the first side with each of the second's, and say if all settled."""
    game, starts = pairs.game, pairs.loop_starts
    for mine in range(start, stop):
        for theirs in range(pairs.first_side_loops + 1, len(starts) - 1):
            resize(game.nodes, 0)
            resize(game.moves, 0)
            for one in range(starts[mine], starts[mine + 1]):
                for other in range(starts[theirs], starts[theirs + 1]):
                    if pairs.duellists[one].phase == pairs.duellists[other].phase:
                        _write_node(pairs, pairs.duellists[one], pairs.duellists[other])
            if len(game.nodes) and not settle(game, game.members, 0.0, True):
                return False
    return True
