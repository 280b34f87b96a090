"""How deadly a fight is for one side, against foes who attack by habit and foes who play to win."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from buckler.core.encounter import Encounter
from buckler.engine import assumptions, solvable
from buckler.engine.transitions.store import Progress
from buckler.errors import IllegalMove
from buckler.lab.outlook import FIGHTS, Estimate, Judge, Outlook, by_habit, usual_fights
from buckler.lab.sides import enemy_sides, scored_side

_ROUGH_FIGHTS = 0.02  # of the usual number
_BRIEF = ", after a brief study. A full one may find far deadlier foes"
_CROWD = 12
_MOST_AT_RISK = 3
_FIGURES = ("win", "down", "dead", "maimed", "fled", "rounds")


class Difficulty(NamedTuple):
    word: str
    meaning: str


EASY = Difficulty("easy", "wins at least 90% of fights, and loses someone in under 10%")
COSTLY = Difficulty("costly", "wins at least 90% of fights, but loses someone in 10% or more")
HARD = Difficulty("hard", "wins at least half of the fights, but under 90%")
DESPERATE = Difficulty("desperate", "wins under half of the fights")


@dataclass(frozen=True)
class Prospect:
    """One side's chances against foes who fight in one way."""

    win: Estimate
    """The chance that it wins. An estimate has a `value` and an `error`."""
    down: Estimate
    """The chance that one of it ends the fight out."""
    dead: Estimate | None
    """The chance that one of it dies, or None in a game without death."""
    maimed: Estimate | None
    """The chance that one of it is maimed, or None in a game without that."""
    fled: Estimate | None
    """That one of it flees. It is None where none of it has the tactic."""
    at_risk: dict[str, Estimate]
    """Those likeliest to end it out, the likeliest first."""
    rounds: Estimate
    """The average number of rounds."""
    usual_rounds: tuple[int, int]
    """Eight fights in ten end within these."""
    attacks: float
    """The average number of attacks."""
    basis: str
    """Where the figures come from, in words."""
    rough: bool
    """Whether it is a first look. Where simpler play stood in for best play, nothing can be said of
    how far off its figures are, and their errors are infinite.
    """
    assumes: str
    """How each side attacked and defended."""

    @property
    def difficulty(self) -> Difficulty | None:
        """None for a rough prospect whose ranges leave more than one word open."""
        words = {
            _difficulty(
                self.win.value + win * self.win.error, self.down.value + down * self.down.error
            )
            for win in (-1, 1)
            for down in (-1, 1)
        }
        if self.rough and len(words) > 1:
            return None
        return _difficulty(self.win.value, self.down.value)

    def without_ranges(self) -> "Prospect":
        figures: dict[str, Any] = {name: getattr(self, name) for name in _FIGURES}
        return replace(
            self,
            at_risk={name: one._replace(error=math.inf) for name, one in self.at_risk.items()},
            **{name: one and one._replace(error=math.inf) for name, one in figures.items()},
        )

    def as_json(self) -> dict[str, Any]:
        def told(figure: Estimate | None) -> dict[str, float | None] | None:
            if figure is None:
                return None
            return {
                "value": figure.value,
                "error": None if math.isinf(figure.error) else figure.error,
            }

        return vars(self) | {
            **{name: told(getattr(self, name)) for name in _FIGURES},
            "at_risk": {name: told(chance) for name, chance in self.at_risk.items()},
            "usual_rounds": list(self.usual_rounds),
            "difficulty": self.difficulty and self.difficulty._asdict(),
        }


def _difficulty(win: float, down: float) -> Difficulty:
    if win >= 0.9:
        return EASY if down < 0.1 else COSTLY
    return HARD if win >= 0.5 else DESPERATE


@dataclass(frozen=True)
class Forecast:
    """How a fight is likely to go for one side."""

    side: str
    """That side."""
    habit: Prospect
    """Its prospect against foes who attack by habit."""
    best: Prospect | None
    """Its prospect against foes who play to win. The earliest of `forecasts` have None."""

    def as_json(self) -> dict[str, Any]:
        best = self.best and self.best.as_json()
        return {"side": self.side, "habit": self.habit.as_json(), "best": best}


def forecast(
    encounter: Encounter, side: str, *, rough: bool = False, progress: Progress | None = None
) -> Forecast:
    """The sharpest of `forecasts` or, if `rough`, the first that has both kinds of foe."""
    for found in forecasts(encounter, side, progress=progress):
        if rough and found.best:
            break
    return found


def forecasts(
    encounter: Encounter, side: str, *, progress: Progress | None = None
) -> Iterator[Forecast]:
    """Ever sharper forecasts for a side that plays by its tactics.

    Those who are out already are left aside. `progress` is called often, and can raise to stop.
    """
    side = scored_side(encounter, side)
    habit, best = (against(encounter, side, best) for best in (False, True))
    judge = Judge(exact=False)

    def sampled(fight: Encounter) -> Outlook:
        return replace(judge, fights=usual_fights(fight, fight.anyone_plays_best))(fight, progress)

    def roughly(fight: Encounter, how: str, share: float, effort: float = 1) -> Prospect:
        fights = int(max(FIGHTS, usual_fights(fight, False)) * share)
        outlook = replace(judge, fights=fights, effort=effort)(fight, progress)
        simpler = bool(how) and not (fight.anyone_plays_best and outlook.sampled.exact_play)
        basis = f"Rough: {fights:,} simulated fights{how * simpler}"
        found = replace(prospect(fight, side, outlook), basis=basis, rough=True)
        return found.without_ranges() if simpler else found

    greedy = ", with greedy play in place of best" * habit.anyone_plays_best
    found = Forecast(side, roughly(by_habit(habit), greedy, _ROUGH_FIGHTS), None)
    yield found
    briefly = partial(roughly, best, _BRIEF, _ROUGH_FIGHTS / 2)
    crowd = len(best.combatants) > _CROWD
    if not crowd:
        yield (found := replace(found, best=briefly(1 / 16)))
    by_habits = sampled(habit)
    yield (found := replace(found, habit=prospect(habit, side, by_habits)))
    if crowd:  # where so little study finds nothing, and more is slower than the above
        yield (found := replace(found, best=briefly(1 / 4)))
    at_best = sampled(best)
    yield (found := replace(found, best=prospect(best, side, at_best)))
    if solution := solvable.solution(habit, progress):
        exact = prospect(habit, side, replace(by_habits, solution=solution))
        yield (found := replace(found, habit=exact))
    if solution := solvable.solution(best, progress):
        yield replace(found, best=prospect(best, side, replace(at_best, solution=solution)))


def against(encounter: Encounter, side: str, best: bool) -> Encounter:
    """The fight of those still in it, whose foes play to win or else attack by their habits."""
    fight = encounter.fighting()
    foes = enemy_sides(fight, side)
    if not foes or side not in fight.sides:
        raise IllegalMove(f"{side} needs somebody in the fight, and somebody to fight.")
    if best:
        return fight.playing_best(*foes)
    sheets = fight.sheets()
    for tactics in (sheet.get("tactics", {}) for sheet in sheets if sheet["side"] in foes):
        if tactics.get("attack") == "best":
            del tactics["attack"]
    return fight.with_sheets(sheets, fight.rules)


def prospect(fight: Encounter, side: str, outlook: Outlook) -> Prospect:
    played = outlook.sampled
    mortal = fight.combatants[0].fighter.kills_and_maims
    ours = [who for who in played.combatants if who.side == side and who.out]
    ours.sort(key=lambda who: -who.out)
    at_risk = {who.name: Estimate.of(played, who.out) for who in ours[:_MOST_AT_RISK]}
    basis, win, down = outlook.toll_basis, outlook.win(side), outlook.toll(side)
    team = [who for who in fight.combatants if who.side not in enemy_sides(fight, side)]
    flees = any(who.sheet.tactics.flee for who in team if who.side == side)
    if outlook.solution and len(team) == 1 and not (flees or played.unfinished):
        down = at_risk[team[0].name] = Estimate(1 - win.value)  # alone, to lose is to fall
    return Prospect(
        win,
        down,
        outlook.toll(side, "dead") if mortal else None,
        outlook.toll(side, "maimed") if mortal else None,
        outlook.toll(side, "fled") if flees else None,
        at_risk,
        Estimate(played.mean_rounds, played.rounds_margin),
        (played.rounds_at(0.1), played.rounds_at(0.9)),
        sum(sum(who.defenses.values()) for who in played.combatants),
        f"Solved where exact. {basis}" if outlook.solution else basis,
        rough=False,
        assumes=assumptions.told(outlook.play),
    )
