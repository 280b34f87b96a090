"""The value of one field that makes a fight as hard as it is meant to be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.words import quote
from buckler.engine import assumptions, solvable
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput, TooLarge
from buckler.lab import figures
from buckler.lab.outlook import Estimate, Judge, Outlook, by_habit, learned
from buckler.lab.sides import scored_side
from buckler.lab.vary import Vary, change_in_words, grid

NEAR = 0.1
"""A chance is near the one wanted within this much."""
_SCOUTING_FIGHTS = 400
_WORTH_SCOUTING = 4


class FitRow(NamedTuple):
    value: Any
    chance: Estimate | None
    """None for a value that was passed over, since a nearer one lies between."""
    basis: str


@dataclass(frozen=True)
class Fit:
    """The value that brings a side nearest to a chance."""

    path: str
    """What was varied."""
    side: str
    """Whose chance it is."""
    measure: str
    """`win` or `down`."""
    target: float
    """The chance that was wanted."""
    rows: tuple[FitRow, ...]
    """Every value, with its chance unless it was skipped."""
    value: Any
    """The one whose chance comes nearest."""
    chance: Estimate
    """The chance that this value gives."""
    encounter: Encounter
    """The encounter with that value."""
    setting: str
    """That value in words."""
    play: assumptions.Play
    """How each side attacked and defended."""

    @property
    def near(self) -> bool:
        return abs(self.chance.value - self.target) <= NEAR

    def verdict(self) -> str:
        event = f"{self.side} wins" if self.measure == "win" else f"one of {self.side} goes down in"
        setting, wanted = self.setting, f"{self.target * 100:g}%"
        told = f"{event} {figures.chance(*self.chance)} of fights"
        if self.near:
            return f"With {setting}, {told}. That is the nearest to {wanted}."
        chances = [row.chance.value for row in self.rows if row.chance]
        jumps = min(chances) < self.target < max(chances)
        advice = "Vary something finer." if jumps else "Try other values, or vary something else."
        return f"No value comes near {wanted}. With the nearest, {setting}, {told}. {advice}"

    def as_json(self) -> dict[str, Any]:
        def told(chance: Estimate | None) -> dict[str, Any]:
            value, error = chance or (None, None)
            return {"chance": value, "error": error, "exact": error == 0}

        return {
            **{key: getattr(self, key) for key in ("value", "path", "side", "measure", "target")},
            **told(self.chance),
            "near": self.near,
            "verdict": self.verdict(),
            **assumptions.as_json(self.play),
            "rows": [{self.path: row.value, **told(row.chance)} for row in self.rows],
        }


def fit(
    encounter: Encounter,
    vary: Vary,
    side: str,
    *,
    win: float | None = None,
    down: float | None = None,
    fights: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Of the values in `vary`, such as "Wolf.count=1..20", the one that comes nearest a chance.

    Give the chance that `side` is to `win`, or that one of it is to go `down`. Everyone plays by
    their tactics. `progress` is told the values tried so far, several times a second.
    """
    aim = wanted(win, down)
    side, judge = scored_side(encounter, side), Judge.asked(fights, seed)
    cells = grid(encounter, vary)
    if len(cells.varied) > 1:
        raise BadInput("Vary just one thing. `buckler sweep` takes several.", "vary")
    if len(cells) > limits.FIT_VALUES:
        raise TooLarge(f"This passes the limit of {limits.FIT_VALUES} values to fit.")
    path, values = cells.varied[0].path, cells.varied[0].values
    options = [cells.checked(cell) for cell in range(len(cells))]
    if any(side not in option.scored_sides for option in options):
        raise BadInput(f"With some of these values, nobody is on {quote(side)}.", "vary")
    return fit_among(encounter, path, values, options, side, aim, judge, progress)


def fit_among(
    encounter: Encounter,
    path: str,
    values: Sequence[Any],
    options: Sequence[Encounter],
    side: str,
    aim: tuple[str, float],
    judge: Judge,
    progress: Progress | None = None,
) -> Fit:
    """`fit`, given the encounter that each value makes."""
    measure, target = aim
    found: dict[int, tuple[Estimate, str]] = {}
    plays: dict[int, assumptions.Play] = {}

    def tell(*_: object) -> None:
        if progress:
            progress(len(found), None)

    def chance_of(outlook: Outlook) -> Estimate:
        return outlook.win(side) if measure == "win" else outlook.toll(side)

    # Best play is slow to learn, so quick fights by habit show where to begin, and the trend.
    start, trend = len(options) // 2, 0
    if len(options) > _WORTH_SCOUTING and any(option.anyone_plays_best for option in options):
        scout = Judge(_SCOUTING_FIGHTS, judge.seed, exact=False)
        rough = [chance_of(scout(by_habit(option), tell)) for option in options]
        start = min(range(len(rough)), key=lambda cell: abs(rough[cell].value - target))
        # Words have no order to follow.
        trend = _trend(rough) * all(type(value) is int for value in values)

    judge = replace(judge, exact=False)
    low, high, cell, stride = 0, len(options) - 1, start, 1
    while True:
        solution = solvable.solution(options[cell], tell) if measure == "win" else None
        outlook = Outlook(solution, None) if solution else judge(options[cell], tell)
        if not (solution or judge.like):
            judge = replace(judge, like=learned(options[cell], tell))
        found[cell], plays[cell] = (chance_of(outlook), outlook.basis), outlook.play
        tell()
        if trend:
            # Strides double until the target is passed, and then the gap is halved.
            onward = (target - found[cell][0].value) * trend > 0
            low, high = (cell + 1, high) if onward else (low, cell - 1)
            middle, stride = (low + high) // 2, 2 * stride
            cell = min(middle, cell + stride // 2) if onward else max(middle, cell - stride // 2)
        else:
            cell = low = next((n for n in range(len(options)) if n not in found), high + 1)
        if low > high:
            break
    nearest = min(sorted(found), key=lambda cell: abs(found[cell][0].value - target))
    rows = tuple(FitRow(value, *found.get(n, (None, ""))) for n, value in enumerate(values))
    chance, value = found[nearest][0], values[nearest]
    setting, play = change_in_words(encounter, path, value), plays[nearest]
    return Fit(path, side, measure, target, rows, value, chance, options[nearest], setting, play)


def wanted(win: float | None, down: float | None) -> tuple[str, float]:
    given = [
        (name, chance) for name, chance in (("win", win), ("down", down)) if chance is not None
    ]
    if len(given) != 1:
        raise BadInput("Give exactly one chance to aim for: win or down.")
    measure, target = given[0]
    if not isinstance(target, int | float) or not 0 <= target <= 1:
        raise BadInput(f"Give a chance such as 0.8 or 80%, not {quote(target)}.", measure)
    return measure, float(target)


def _trend(chances: Sequence[Estimate]) -> int:
    """1 if they clearly rise and never clearly fall, -1 for the reverse, and otherwise 0."""
    steps = [later.minus(earlier) for earlier, later in combinations(chances, 2)]
    rises, falls = (any(way * step.value > 1.5 * step.error for step in steps) for way in (1, -1))
    return rises - falls
