"""A fight's value by brute force over the turn machine, which the kernels are held to."""

from dataclasses import replace
from random import Random

import numpy as np

from buckler.core import machine, morale
from buckler.engine import choices
from buckler.engine.policies import habits


class Forks:
    """Dice that give one pick, and note how many there were to pick from."""

    def __init__(self, taken):
        self.taken, self.count = taken, 1

    def pick(self, count):
        self.count = count
        return self.taken


def _rolls(chance):
    faces = [chance.faces_for(result, Random(1)) for result in chance.results]
    shares = [weight / chance.total for weight in chance.weights]
    return [list(zip(shares, map(machine.Rolls, faces), strict=True))]


def _ways(position, best):
    """Who chooses, and each option's chances of each answer."""
    asked, everyone = machine.decision(position), position.combatants
    who, plays_best = getattr(asked, "who", None), False
    match asked:
        case machine.RollDice(option):
            return None, _rolls(option.chance)
        case machine.RollStep(contest=contest):
            return None, _rolls(contest.check.chance)
        case machine.ChooseEffect(choice) if choice.by == "attacker":
            if everyone[position.pending.attacker].fighter.attacks_best:
                return position.pending.attacker, [[(1, machine.Pick(a))] for a in choice.answers]
        case machine.ChooseDefense():
            plays_best = best or everyone[who].fighter.defends_best
        case machine.ChooseAction(int()) | machine.ChoosePush() | machine.ChooseTarget():
            plays_best = everyone[who].fighter.attacks_best and not morale.reason(position)
    if plays_best and (ways := choices.ways(position)):
        return who, [[(1, way.answer)] for way in ways]
    habits.answer(position, asked, first := Forks(0))
    picks = range(first.count)
    return None, [[(1 / first.count, habits.answer(position, asked, Forks(n))) for n in picks]]


def score(start, side, best=False, most=10**9):
    """One side's score from a position that is under way, or None past `most` positions.

    `best` makes every defense best. Where somebody could stall for ever, the value is the limit of
    a discounted game's.
    """
    start = replace(start, round=1)
    number, positions, signs, endings = {start: 0}, [start], [], []
    firsts, moves, options = [], [], 0
    for position in positions:
        endings.append(bool(position.winners) * (2 * (side in position.winners) - 1))
        who, ways = (None, [[]]) if position.over else _ways(position, best)
        team = position.team_of(side if who is None else position.combatants[who].side)
        signs.append(1 if team == position.team_of(side) else -1)
        firsts.append(options)
        for way in ways:
            for chance, answer in way:
                after = replace(machine.apply(position, answer)[0], round=1)
                if number.setdefault(after, len(positions)) == len(positions):
                    positions.append(after)
                moves.append((options, number[after], chance))
            options += 1
        if len(positions) > most:
            return None
    return (_value(np.array(signs), np.array(endings), np.array(firsts), moves, options) + 1) / 2


def _value(signs, endings, firsts, moves, options):
    """Iterate under ever slighter discounts to find the best choices, and then value those."""
    option, to, chance = map(np.array, zip(*moves, strict=True))
    sign = np.repeat(signs, np.diff([*firsts, options]))
    values = np.zeros(len(signs))
    for discount in (0.99, 0.9999, 1 - 1e-7):
        for _ in range(3_000):
            worth = sign * np.bincount(option, discount * chance * values[to], options)
            values, old = endings + signs * np.maximum.reduceat(worth, firsts), values
            if abs(values - old).max() < 1e-14:
                break
    ends = [*firsts[1:], options]
    chosen = [first + worth[first:end].argmax() for first, end in zip(firsts, ends, strict=True)]
    values, old = np.zeros(len(signs)), 1
    while abs(values - old).max() > 1e-15:
        values, old = endings + np.bincount(option, chance * values[to], options)[chosen], values
    return float(values[0])
