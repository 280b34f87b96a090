"""How a whole fight goes by everyone's tactics: solved where it is small, and else simulated."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.fields import whole
from buckler.engine import assumptions, best, solvable
from buckler.engine.estimates.policy import Policy
from buckler.engine.exact.solve import Solution
from buckler.engine.rng import settle_seed
from buckler.engine.simulation.simulate import Rate, Simulation, simulate
from buckler.engine.transitions.store import Progress
from buckler.lab.figures import with_margin

SEED = 1
FIGHTS = 10_000
_FEWEST = 100  # fights
_FEW = 10  # combatants: a larger fight is played fewer times
_WITHOUT_LUCK = 0.25  # the share of some fights that tell a score as well, once their luck is out
_SOLVED = "Exact: the solved fight"


class Estimate(NamedTuple):
    value: float
    error: float = 0.0
    """Half its 95% interval. 0 is exact."""

    @classmethod
    def of(cls, simulation: Simulation, share: float) -> "Estimate":
        """Of anything but an ending."""
        return cls.around(simulation.toll_rate(round(share * simulation.fights)))

    @classmethod
    def around(cls, rate: Rate) -> "Estimate":
        return cls(rate.rate, rate.margin)

    def minus(self, other: "Estimate") -> "Estimate":
        """The error is that of separate dice, and common dice can only be expected to lower it."""
        return Estimate(self.value - other.value, math.hypot(self.error, other.error))

    def __str__(self) -> str:
        return with_margin(*self)


@dataclass(frozen=True)
class Outlook:
    """A fight's solution, or a simulation of it, or both."""

    solution: Solution | None
    simulation: Simulation | None

    @property
    def sampled(self) -> Simulation:
        assert self.simulation, "it was asked for with the toll"
        return self.simulation

    @property
    def basis(self) -> str:
        """Of `win` and `score`."""
        return _SOLVED if self.solution else self.toll_basis

    @property
    def toll_basis(self) -> str:
        estimated = ", best play estimated" * (not self.sampled.exact_play)
        kept = [side for side, its in self.sampled.play.items() if its.habit_kept]
        habits = f", {' and '.join(kept)} playing by habit as learning did no better" * bool(kept)
        return f"Sampled: {self.sampled.fights:,} simulated fights{estimated}{habits}"

    @property
    def assumes(self) -> str:
        return assumptions.with_advice(self.play)

    @property
    def play(self) -> assumptions.Play:
        """How each side attacked and defended, for `win` and `score`."""
        return self.solution.play if self.solution else self.sampled.play

    def _share(self, count: int) -> Estimate:
        return Estimate.around(self.sampled.rate(count))

    @property
    def no_winner(self) -> Estimate:
        if self.solution:
            return Estimate(self.solution.draw)
        return self._share(self.sampled.draws + self.sampled.unfinished)

    def win(self, side: str) -> Estimate:
        if self.solution:
            return Estimate(self.solution.win.get(side, 0.0))
        if side in self.sampled.without_luck:
            return Estimate.around(self.sampled.without_luck[side])
        return self._share(self.sampled.wins[side])

    def score(self, side: str) -> Estimate:
        """F7. An unfinished fight counts as a draw."""
        if self.solution:
            return Estimate(self.solution.score.get(side, 0.0))
        found = self.sampled
        halves = (found.draws + found.unfinished) / 2
        if side in found.without_luck:
            return self.win(side)._replace(value=self.win(side).value + halves / found.fights)
        error = max(self._share(found.wins[side] + n).error for n in (0, int(halves)))
        return Estimate((found.wins[side] + halves) / found.fights, error)

    def toll(self, side: str, kind: str = "down") -> Estimate:
        return Estimate.around(self.sampled.toll_rate(self.sampled.toll[side][kind]))

    def as_json(self) -> dict[str, Any]:
        return {
            "simulated": self.simulation and self.simulation.as_json(),
            "solved": self.solution and self.solution.as_json(),
        }


def learned(encounter: Encounter, progress: Progress | None = None) -> Policy | None:
    """What like fights can start from, where best play has to be estimated."""
    present = encounter.present()
    way = best.work_out(present, None, progress) if present.anyone_plays_best else None
    return way if isinstance(way, Policy) else None


def by_habit(encounter: Encounter) -> Encounter:
    """With greedy defenses and the usual attacks in place of `best`."""
    sheets = encounter.sheets()
    for sheet in sheets:
        habits = {key: one for key, one in sheet.get("tactics", {}).items() if one != "best"}
        sheet["tactics"] = {"defense": "greedy"} | habits
    return encounter.with_sheets(sheets, encounter.rules)


def usual_fights(encounter: Encounter, estimated: bool) -> int:
    """As many as take a second or two."""
    everyone = encounter.present().combatants
    fights = FIGHTS * min(1, _FEW / max(1, len(everyone)))
    if not estimated:
        fights *= 5 if len(everyone) <= _FEW else 1
    elif any(who.fighter.attacks_best for who in everyone):
        fights /= 4
    return max(_FEWEST, int(round(fights, -2)))


@dataclass(frozen=True)
class Judge:
    """Gives like encounters the same treatment and the same dice, in any process."""

    fights: int | None = None
    """None is the usual number for each."""
    seed: int = SEED
    like: Policy | None = None
    exact: bool = True
    """Whether to try solving."""
    toll: bool = False
    """Whether to simulate even what is solved."""
    effort: float = 1.0
    """The share of the usual work that a study of best play gets."""
    without_luck: bool = False
    """Whether to take the luck of the rolls out of the wins, so that fewer fights will do."""

    @classmethod
    def asked(cls, fights: int | None, seed: int | None) -> "Judge":
        return cls(
            None if fights is None else whole(fights, 1, limits.FIGHTS, "fights"),
            SEED if seed is None else settle_seed(seed),
        )

    def as_good_as(self, fights: int) -> "Judge":
        """For so many fights or, where play is learned, for fewer without their luck."""
        if not self.like:
            return replace(self, fights=fights)
        fewer = min(fights, max(_FEWEST, int(fights * _WITHOUT_LUCK)))
        return replace(self, fights=fewer, without_luck=True)

    def __call__(self, encounter: Encounter, progress: Progress | None = None) -> Outlook:
        solution = solvable.solution(encounter, progress) if self.exact else None
        if solution and not self.toll:
            return Outlook(solution, None)
        simulation = simulate(
            encounter,
            self.fights or usual_fights(encounter, self.like is not None),
            self.seed,
            threads=1,
            like=self.like,
            effort=self.effort,
            without_luck=self.without_luck,
            progress=progress,
            studying=progress,
        )
        return Outlook(solution, simulation)
