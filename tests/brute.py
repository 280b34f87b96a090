"""A fight's value by brute force over the turn machine, which the kernels are held to."""

from dataclasses import replace
from random import Random

from buckler.core import machine
from buckler.engine.policies import habits


def _ways(position, best):
    """Who chooses, and each option's chances of each answer."""
    asked = machine.decision(position)
    match asked:
        case machine.ChooseAction(int(who), left) if left:
            if found := habits.targets(position, who):
                return None, [[(1 / len(found), machine.Declare(target)) for target in found]]
        case machine.ChooseDefense(who, menu=menu) if best:
            return who, [[(1, machine.Defend(option.defense))] for option in menu.options]
        case machine.RollDice(option):
            chance = option.chance
            faces = [chance.faces_for(result, Random(1)) for result in chance.results]
            shares = [weight / chance.total for weight in chance.weights]
            return None, [list(zip(shares, map(machine.Rolls, faces), strict=True))]
    return None, [[(1, habits.answer(position, asked, None))]]


def score(start, side, best=False):
    """One side's score from a position that is under way. `best` makes every defense best."""
    start = replace(start, round=1)
    number, positions, graph = {start: 0}, [start], []
    for position in positions:
        if position.over:
            graph.append(
                (None, 0 if position.winner is None else 2 * (position.winner == side) - 1)
            )
            continue
        who, options = _ways(position, best)
        moves = []
        for option in options:
            moves.append([])
            for chance, answer in option:
                after = replace(machine.apply(position, answer)[0], round=1)
                if number.setdefault(after, len(positions)) == len(positions):
                    positions.append(after)
                moves[-1].append((chance, number[after]))
        graph.append(
            (min if who is not None and position.combatants[who].side != side else max, moves)
        )
    values, moving = [0.0] * len(graph), True
    while moving:
        moving = False
        for node in reversed(range(len(graph))):
            choose, moves = graph[node]
            value = (
                choose(sum(p * values[to] for p, to in way) for way in moves) if choose else moves
            )
            moving |= abs(value - values[node]) > 1e-13
            values[node] = value
    return (values[0] + 1) / 2
