"""The `duel` example, written the way one would with d20, with icepool, and as a bare loop.

The knight (5d10, damage +1, armor 2d12+1d10+2d6) goes first against the troll (5d8, damage +2, hide
5d8). Each has 60 hit points and one active defense a round, and a tie is a win for both.
"""

import functools
import sys
from fractions import Fraction

import d20
import icepool
import numba
import numpy as np

HP = 60
WEAPON = ("5d10", "5d8")
BONUS = (1, 2)
WEAPON_DICE = ((10,) * 5, (8,) * 5)
ARMOR_DICE = ((12, 12, 10, 6, 6), (8,) * 5)


def d20_duel():
    """Whether the knight wins one fight. Both always defend actively, as greedy nearly does."""
    hp = [HP, HP]
    while True:
        for attacker, defender in ((0, 1), (1, 0)):
            margin = _successes(WEAPON[attacker]) - _successes(WEAPON[defender])
            if margin >= 0:
                hp[defender] -= margin + BONUS[attacker]
            if margin <= 0:
                hp[attacker] -= BONUS[defender] - margin
            if min(hp) <= 0:
                return hp[0] > 0


def _successes(dice):
    return len(d20.roll(f"{dice}k>4").expr.roll.keptset)


def _margins(attacker, dice):
    def successes(dice):
        return sum((icepool.d(die) >= 5).if_else(1, 0) for die in dice)

    return successes(WEAPON_DICE[attacker]) - successes(dice)


def bare_duel():
    """A function that counts the knight's wins in so many fights, by one table lookup an attack."""
    draws = (np.arange(1 << 12) + 0.5) / (1 << 12)
    table = np.zeros((2, len(draws), 2), np.int8)
    for who in (0, 1):
        die = _margins(who, WEAPON_DICE[1 - who])
        margin = np.array(die.outcomes())[np.searchsorted(die.probabilities("<="), draws)]
        table[who, :, 0] = (margin + BONUS[who]) * (margin >= 0)
        table[who, :, 1] = (BONUS[1 - who] - margin) * (margin <= 0)
    return functools.partial(_bare_loop, table)


@numba.njit
def _bare_loop(table, fights):
    wins, random = 0, np.uint64(1)
    for _ in range(fights):
        attackers, defenders, who = HP, HP, 0
        while attackers > 0 and defenders > 0:
            random = random * np.uint64(6364136223846793005) + np.uint64(1)
            dealt, taken = table[who, random >> np.uint64(52)]
            attackers, defenders, who = defenders - dealt, attackers - taken, 1 - who
        wins += (defenders if who else attackers) > 0
    return wins


def icepool_duel(number=Fraction):
    """The knight's score under the best defense on both sides.

    icepool's chances are fractions. With `number=float` it only supplies the dice.
    """

    def margins(attacker, dice):
        margin = _margins(attacker, dice)
        return [(m, number(margin.probability(m))) for m in margin.outcomes()]

    active = [margins(who, WEAPON_DICE[1 - who]) for who in (0, 1)]
    passive = [margins(who, ARMOR_DICE[1 - who]) for who in (0, 1)]

    def after(hp, attacker, dealt, taken):
        left = list(hp)
        left[1 - attacker] -= dealt
        left[attacker] -= taken
        if min(left) <= 0:
            return number(1) / 2 if max(left) <= 0 else int(left[0] > 0)
        return score(*left)[1 - attacker]

    def options(hp, attacker):
        """Each defense as (the score from harm done, the chance that none is)."""
        hit, back = BONUS[attacker], BONUS[1 - attacker]
        fought = sum(
            p * after(hp, attacker, (m + hit) * (m >= 0), (back - m) * (m <= 0))
            for m, p in active[attacker]
        )
        borne = sum(p * after(hp, attacker, m + hit, 0) for m, p in passive[attacker] if m >= 0)
        return (fought, 0), (borne, sum(p for m, p in passive[attacker] if m < 0))

    @functools.cache
    def score(*hp):
        """With the knight to attack, and with the troll. A round without harm is solved for."""
        trolls, knights = options(hp, 0), options(hp, 1)
        first = min(max((a + p * b) / (1 - p * q) for b, q in knights) for a, p in trolls)
        return first, max(b + q * first for b, q in knights)

    sys.setrecursionlimit(10_000)
    return score(HP, HP)[0]
