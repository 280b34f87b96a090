"""E2 and E7 to E9: reading a pool, who wins a contest, and what it costs."""

from dataclasses import dataclass
from typing import NamedTuple

from buckler.core.chance import Faces, Roll
from buckler.core.terms import Step, Steps
from buckler.core.words import counted
from buckler.games.echelon.rules import Reading, Ties
from buckler.games.echelon.weapons import Arm


@dataclass(frozen=True)
class PoolRoll(Roll[int]):
    """E2: a pool, under the house's reading."""

    reading: Reading
    success_on: int

    def blank(self) -> int:
        return 0

    def add(self, tally: int, die: int, face: int) -> int:
        if self.reading == "successes":
            return tally + (face >= self.success_on)
        return max(tally, face) if self.reading == "highest" else tally + face

    def tell(self, faces: Faces) -> str:
        value = self.read(faces)
        if self.reading != "successes":
            return f"{self.reading} {value}"
        ones = f", {counted(faces.count(1), 'complication')}" if 1 in faces else ""
        return counted(value, "success", "successes") + ones


class Result(NamedTuple):
    margin: int
    """The attacker's roll less the defender's."""
    aura: int = -1
    """The aura's roll less the attacker's passive roll. Every loss is -1, and so is no aura."""


class Blow(NamedTuple):
    damage: int
    ranged: bool


class Settled(NamedTuple):
    taken: int
    """Damage to the defender."""
    dealt: int
    """Damage to the attacker."""
    steps: Steps


def attacker_wins(margin: int, ties: Ties) -> bool:
    return margin > 0 or (margin == 0 and ties in ("both", "attacker"))


def defender_wins(margin: int, ties: Ties) -> bool:
    return margin < 0 or (margin == 0 and ties in ("both", "defender"))


def _verdict(margin: int, ties: Ties) -> str:
    if margin:
        return f"the {'attacker' if margin > 0 else 'defender'} wins by {abs(margin)}"
    winners = {"both": "both win", "neither": "neither wins"}
    return f"a tie: {winners.get(ties, f'the {ties} wins')}"


def settle(
    ties: Ties, aura_damage: int, blow: Blow, parrying: Arm | None, result: Result
) -> Settled:
    """E8 and E9. `parrying` is None for passive."""
    margin = result.margin
    taken = dealt = 0
    steps = [Step("E7", _verdict(margin, ties))]
    if attacker_wins(margin, ties):
        taken = margin + blow.damage
        steps.append(
            Step("E8", f"the defender takes {taken} damage: margin {margin} + weapon {blow.damage}")
        )
    if defender_wins(margin, ties) and parrying:
        if parrying.reaches(blow.ranged):
            dealt = parrying.damage - margin
            sum_ = f"margin {-margin} + weapon {parrying.damage}"
            steps.append(Step("E8", f"the attacker takes {dealt} damage: {sum_}"))
        else:
            distance = "at range" if blow.ranged else "in melee"
            steps.append(Step("E8", f"the defender has no means to harm {distance}"))
    if attacker_wins(result.aura, ties):
        burn = result.aura + aura_damage
        dealt += burn
        sum_ = f"margin {result.aura} + aura {aura_damage}"
        steps.append(Step("E9", f"the aura deals the attacker {burn} damage: {sum_}"))
    return Settled(taken, dealt, tuple(steps))
