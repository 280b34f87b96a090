"""T1 and T2: skills, leverage, and what a roll comes to."""

from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from buckler.core.chance import Chance, Faces, Roll
from buckler.core.dice import Dice, Pool, parse, pool
from buckler.core.memo import recent

RANKS = ("2d12", "d10+d12+2", "2d10+4", "d8+d10+6", "2d8+8", "d6+d8+10", "2d6+12")
LEVERAGE_DICE = (4, 6, 8, 10, 12)
LEGENDARY_TOTAL = 24

Tally = tuple[int, int, bool]
"""The highest face, the next, and whether any die showed its top face."""


class Result(IntEnum):
    """A hit's value is its crit level."""

    MISS = -1
    HIT = 0
    PARTIAL_CRITICAL = 1
    LEGENDARY = 2


RESULT_WORDS = {
    Result.MISS: "miss",
    Result.HIT: "hit",
    Result.PARTIAL_CRITICAL: "Partial Critical",
    Result.LEGENDARY: "Legendary",
}


def skill(rank_or_dice: int | str) -> Dice:
    return parse(RANKS[rank_or_dice] if isinstance(rank_or_dice, int) else rank_or_dice)


def average(dice: Dice) -> int:
    """Rounded up."""
    return -(-sum(die + 1 for die in dice.fixed) // 2) + dice.bonus


def with_leverage(dice: Pool, leverage: int) -> Pool:
    if not leverage:
        return dice
    return pool([*dice, LEVERAGE_DICE[min(leverage, len(LEVERAGE_DICE)) - 1]])


@dataclass(frozen=True)
class SkillRoll(Roll[Tally]):
    bonus: int

    def blank(self) -> Tally:
        return 0, 0, False

    def add(self, tally: Tally, die: int, face: int) -> Tally:
        high, second, topped = tally
        if face > second:
            high, second = (face, high) if face > high else (high, face)
        return high, second, topped or face == die

    def total(self, tally: Tally) -> int:
        return tally[0] + tally[1] + self.bonus

    def against(self, dc: int, tally: Tally) -> Result:
        total = self.total(tally)
        if total < dc:
            return Result.MISS
        if total >= LEGENDARY_TOTAL:
            return Result.LEGENDARY
        return Result.PARTIAL_CRITICAL if tally[2] else Result.HIT

    def tell(self, faces: Faces) -> str:
        tally = self.read(faces)
        bonus = f" {'+' if self.bonus > 0 else '-'} {abs(self.bonus)}" if self.bonus else ""
        return f"{tally[0]} + {tally[1]}{bonus} = {self.total(tally)}"


@recent
def chance(skill: Dice, leverage: int, dc: int) -> Chance[Result]:
    roll = SkillRoll("attack", "attacker", with_leverage(skill.fixed, leverage), skill.bonus)
    return Chance(partial(roll.against, dc), roll)
