"""Mapping every position of a fight, breadth first, as the graph that `value_kernel.py` values.

A node is a position before an attack, during one, or at the end of a round. Its options are the
attacks, defenses or effects that can be chosen there, and a habit has just one. A hash index finds
positions that have been reached before.
"""

from buckler.engine.exact.value_kernel import WHOLE, Game
from buckler.engine.kernels import turns
from buckler.engine.kernels.compiled import expanded, helper, outlined
from buckler.engine.kernels.index import Index, find, insert
from buckler.engine.kernels.tables import Memory, Table, add, copy, numbers_of, resize
from buckler.engine.kernels.turns import Fight, Lineup
from buckler.engine.transitions.lookups import first_outcome_of, habit_of, matchup_of, roll_of

# In place of a position's target. One that is OVER has the verdict in place of the attacks made.
BEFORE_ATTACK, NEW_ROUND, OVER = -1, -2, -3
_WIDEST_MARGIN = 3  # added to a margin, so that values stay positive


class Map(Memory):
    cast: Lineup
    game: Game
    positions: Table[Fight]
    """Each node's, without the fields that are only for working with."""
    index: Index
    expanded_count: int
    """The nodes before this one have their moves."""
    to_play: int
    """Whether it keeps every result and every last state apart, and tallies the margin."""
    is_duel: int
    """Whether it stops before each attack of an ordinary round, whose value `duel.py` has."""
    starts: Table[Fight]
    scratch: Table[Fight]
    """The position that is being expanded, and one that follows it."""


@outlined
def _node(graph: Map, fight: Fight) -> int:
    length = graph.index.row_width
    node = find(graph.index, numbers_of(fight), length)
    if not node:
        node = add(graph.positions, 1)
        copy(numbers_of(fight), numbers_of(graph.positions[node]))
        insert(graph.index, node, length)
    return node


@outlined
def _add_move(graph: Map, to: int, option: int, chance: float) -> None:
    move = graph.game.moves[add(graph.game.moves, 1)]
    move.to, move.option, move.chance = to, option, chance


@helper
def _following(graph: Map, here: Fight) -> Fight:
    """A copy, to move on."""
    copy(numbers_of(here), numbers_of(graph.scratch[1]))
    return graph.scratch[1]


@helper
def _in_a_duel(graph: Map, fight: Fight) -> bool:
    return graph.is_duel > 0 and fight.turn < graph.cast.size


@outlined
def _after(graph: Map, here: Fight, outcome: int) -> int:
    """The node that comes next, after an outcome if there is one."""
    cast, fight = graph.cast, _following(graph, here)
    verdict = turns.land(cast, fight, cast.store.outcomes[outcome]) if outcome else turns.UNDECIDED
    if verdict != turns.UNDECIDED:
        if not graph.to_play:
            return verdict - turns.NOBODY
        fight.order, fight.turn, fight.attacks_made, fight.target = 0, 0, verdict, OVER
        return _node(graph, fight)
    count = turns.advance(cast, fight)
    fight.target = BEFORE_ATTACK if count else NEW_ROUND
    if count == 1 and not cast.roles[fight.attacker].attacks_best and not _in_a_duel(graph, fight):
        turns.declare(cast, fight, fight.candidates[0])
    return _node(graph, fight)


@expanded
def _attack(graph: Map, here: Fight) -> None:
    """An option is the target's number times the number of actions, plus the action's place."""
    cast = graph.cast
    count = turns.advance(cast, here)
    if cast.roles[here.attacker].attacks_best:
        actions = turns.actions_of(cast, here)
        for option in range(cast.size * len(actions)):
            target, action = (
                option // len(actions),
                cast.store.actions[actions[option % len(actions)]],
            )
            if turns.matchup_if_legal(cast, here, target, action):
                fight = _following(graph, here)
                turns.declare_action(cast, fight, target, action)
                _add_move(graph, _node(graph, fight), option, 1.0)
    else:
        for place in range(count):
            fight = _following(graph, here)
            turns.declare(cast, fight, here.candidates[place])
            _add_move(graph, _node(graph, fight), 0, 1 / count)


@expanded
def _defend(graph: Map, here: Fight) -> int:
    """Gives the option that stands unless another is better: the habit, or one declared."""
    store, declared = graph.cast.store, -1 - here.stage
    matchup = matchup_of(store, here.states[here.target], here.strike)
    usual = declared if declared >= 0 else habit_of(store, matchup, here.standings[here.attacker])
    chooses = declared < 0 and graph.cast.roles[here.target].defends_best > 0
    for option in range(store.matchups[matchup].option_count):
        if option != usual and not chooses:
            continue
        first, chance = first_outcome_of(store, matchup, option), 0.0
        roll = store.rolls[roll_of(store, matchup, option)]
        for result in range(roll.result_count):
            outcome = store.outcomes[first + result]
            chance += store.chances[roll.first_chance + result]
            if result + 1 < roll.result_count and not graph.to_play and not outcome.choice:
                # Results in a row that come to the same are one move.
                then = store.outcomes[first + result + 1]
                if (
                    then.after == outcome.after
                    and then.backlash == outcome.backlash
                    and not then.choice
                ):
                    continue
            if outcome.choice:
                fight = _following(graph, here)
                fight.stage = outcome.choice
                _add_move(graph, _node(graph, fight), option, chance)
            else:
                _add_move(graph, _after(graph, here, first + result), option, chance)
            chance = 0.0
    return usual


def explore(graph: Map, start: int, budget: int) -> int:
    """Write the moves of the nodes that lack them, until about `budget` more are written.

    With no budget, give the node of one of the starts.
    """
    cast, game, here = graph.cast, graph.game, graph.scratch[0]
    if not budget:
        fight = graph.starts[start]
        return _node(graph, fight) if fight.strike else _after(graph, fight, 0)
    enough = len(game.moves) + budget
    while graph.expanded_count < len(graph.positions) and len(game.moves) < enough:
        resize(game.nodes, len(graph.positions))
        copy(numbers_of(graph.positions[graph.expanded_count]), numbers_of(here))
        for who in range(cast.size):
            turns.set_state(cast, here, who, here.states[who])
        node, chooser = game.nodes[graph.expanded_count], here.attacker
        node.first_move, node.value = len(game.moves), graph.expanded_count
        if here.target == OVER:
            node.adds = int((_WIDEST_MARGIN + turns.margin(cast, here, 0)) / 2 * WHOLE)
            _add_move(graph, here.attacks_made - turns.NOBODY, 0, 1.0)
        elif here.target == NEW_ROUND:
            node.adds = 0 if graph.to_play else WHOLE
            _add_move(graph, _after(graph, here, 0), 0, 1.0)
        elif here.target == BEFORE_ATTACK:
            if not _in_a_duel(graph, here):
                _attack(graph, here)
        elif here.stage > 0:
            choice = cast.store.choices[here.stage]
            for option in range(choice.count):
                _add_move(graph, _after(graph, here, choice.first_outcome + option), option, 1.0)
        else:
            node.choice, chooser = _defend(graph, here), here.target
        node.end_of_moves, node.sign = len(game.moves), 1 - 2 * cast.roles[chooser].side
        graph.expanded_count += 1
    return 0
