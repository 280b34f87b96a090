"""Mapping every position of a fight, breadth first, as the graph that `value_kernel.py` values.

A node is a position between strikes, during one, or at the end of a round. Its options are the
steps, attacks, defenses or effects that can be chosen there, and a habit has just one. A hash index
finds positions that have been reached before.
"""

from buckler.core.fight_rules import NOBODY, OUT, UNDECIDED
from buckler.core.place_rules import BACK, ON
from buckler.engine.exact.value_kernel import WHOLE, Game
from buckler.engine.kernels.index import Index, find, insert
from buckler.engine.kernels.marks import expanded, helper, outlined
from buckler.engine.kernels.tables import Memory, Table, add, copy, numbers_of, resize
from buckler.engine.playing import steps, strikes, turns
from buckler.engine.playing.lineup import (
    FAILED,
    FIRST_ATTACK,
    MAY_STEP,
    PUSH,
    ROLLING,
    STAY,
    STEP_BACK,
    STEP_ON,
    STILL,
    STOP,
    Fight,
    Lineup,
    choice_for,
    margin,
    put_state,
    verdict,
)
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import first_outcome_of, habit_of, matchup_of, roll_of

# In place of a position's target. One that is OVER has the verdict in place of the attacks made.
BETWEEN_STRIKES, NEW_ROUND, OVER = -1, -2, -3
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
def _next_node(graph: Map, fight: Fight, ending: int) -> int:
    """Play a fight on through all that can go only one way, and give the node that it comes to."""
    cast = graph.cast
    while ending == UNDECIDED and not fight.strike:
        count = turns.advance(cast, fight)
        forks = count > 1 or fight.footwork == ROLLING or turns.is_chosen(cast, fight)
        if count == turns.LAST_HAS_FLED:
            ending = verdict(cast, fight)
        elif count == turns.ROUND_OVER or forks or _in_a_duel(graph, fight):
            fight.target = BETWEEN_STRIKES if count else NEW_ROUND
            return _node(graph, fight)
        else:
            turns.take(cast, fight, turns.habitual_option(cast, fight, 0))
    if ending != UNDECIDED:
        if not graph.to_play:
            return ending - NOBODY
        fight.order, fight.turn, fight.footwork, fight.attacker = 0, 0, STILL, 0
        fight.attacks_made, fight.target = ending, OVER
    return _node(graph, fight)


@helper
def _after(graph: Map, here: Fight, outcome: int) -> int:
    """The node that comes after one outcome of a strike."""
    cast, fight = graph.cast, _following(graph, here)
    return _next_node(graph, fight, strikes.land(cast, fight, cast.store.outcomes[outcome]))


@expanded
def _is_legal(cast: Lineup, here: Fight, option: int, can_attack: bool) -> bool:
    """Whether best play may take an option. It never stays while it can attack."""
    if here.footwork == FAILED:
        return option in (STOP, PUSH)
    if here.next_strike:
        strikes.see_further_targets(cast, here)
        return option >= 0 and cast.seen[option] != OUT
    if option >= 0:
        action, engaged = (
            cast.store.actions[cast.planned],
            strikes.is_engaged(cast, here, here.attacker),
        )
        return strikes.matchup_if_legal(cast, here, option, action, engaged) > 0
    if option in (STEP_BACK, STEP_ON):
        heading = ON if option == STEP_ON else BACK
        return here.footwork == MAY_STEP and steps.is_on_the_line(cast, here, heading)
    return option == STAY and not can_attack


@expanded
def _act(graph: Map, here: Fight) -> int:
    """Write the moves between strikes, and give the option that stands unless another is better.

    Best play's options are its choices, as `lineup.FIRST_ATTACK` numbers them. A habit or a step's
    roll has the one option 0, with a move for each way that it can go.
    """
    cast, store = graph.cast, graph.cast.store
    count, usual, chosen = turns.advance(cast, here), 0, turns.is_chosen(cast, here)
    rolls, can_attack = here.footwork == ROLLING, False
    if rolls:
        count = store.rolls[here.stage].result_count
    elif chosen:
        usual, count = choice_for(min(here.candidates[0], STAY)), FIRST_ATTACK
        if here.next_strike:
            count += cast.size
        elif store.states[here.states[here.attacker]].acts == records.ATTACKING:
            count += cast.size * len(strikes.actions_of(cast, here, records.ACTIONS))
            can_attack = strikes.find_targets(cast, here) > 0
    for place in range(count):
        if rolls:
            option = steps.option_rolled(cast, here.stage, place)
            chance = store.chances[store.rolls[here.stage].first_chance + place]
        elif chosen:
            option, chance = turns.chosen_option(cast, here, place), 1.0
            if not _is_legal(cast, here, option, can_attack):
                continue
        else:
            option, chance = turns.habitual_option(cast, here, place), 1 / count
        fight = _following(graph, here)
        turns.take(cast, fight, option)
        _add_move(graph, _next_node(graph, fight, UNDECIDED), place * chosen, chance)
    return usual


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
                alike = then.after == outcome.after and then.effect == outcome.effect
                if alike and not then.choice:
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
        return _next_node(graph, _following(graph, graph.starts[start]), UNDECIDED)
    enough = len(game.moves) + budget
    while graph.expanded_count < len(graph.positions) and len(game.moves) < enough:
        resize(game.nodes, len(graph.positions))
        copy(numbers_of(graph.positions[graph.expanded_count]), numbers_of(here))
        for who in range(cast.size):
            put_state(cast, here, who, here.states[who])
        node, chooser = game.nodes[graph.expanded_count], here.attacker
        node.first_move, node.value = len(game.moves), graph.expanded_count
        if here.target == OVER:
            node.adds = int((_WIDEST_MARGIN + margin(cast, here, 0)) / 2 * WHOLE)
            _add_move(graph, here.attacks_made - NOBODY, 0, 1.0)
        elif here.target == NEW_ROUND:
            node.adds = 0 if graph.to_play else WHOLE
            _add_move(graph, _next_node(graph, _following(graph, here), UNDECIDED), 0, 1.0)
        elif here.target == BETWEEN_STRIKES:
            if not _in_a_duel(graph, here):
                node.choice = _act(graph, here)
        elif here.stage > 0:
            choice = cast.store.choices[here.stage]
            for option in range(choice.count):
                _add_move(graph, _after(graph, here, choice.first_outcome + option), option, 1.0)
        else:
            node.choice, chooser = _defend(graph, here), here.target
        node.end_of_moves, node.sign = len(game.moves), 1 - 2 * cast.teams[chooser]
        graph.expanded_count += 1
    return 0
