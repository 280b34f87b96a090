"""F9 as a question: what a side would save by retreating at its first fall."""

from dataclasses import dataclass
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.words import listed
from buckler.engine.transitions.store import Progress
from buckler.lab.figures import chance
from buckler.lab.forecast import Prospect, against, prospect
from buckler.lab.outlook import Estimate, Judge, Outlook, usual_fights
from buckler.lab.sides import scored_side

_CHANGES = {"win": "wins", "dead": "has someone die in", "maimed": "has someone maimed in"}


@dataclass(frozen=True)
class Retreat:
    """One side's prospects against foes who attack by habit, with and without a retreat."""

    side: str
    """The side that retreats."""
    staying: Prospect
    """By its own tactics."""
    retreating: Prospect
    """Where each of it also flees once one more of it has fallen."""
    fallen: tuple[float, float]
    """How many of it end an average fight out, when it stays and when it retreats."""

    def verdict(self) -> str:
        before, after = self.fallen
        told = []
        for figure, event in _CHANGES.items():
            was: Estimate | None = getattr(self.staying, figure)
            now: Estimate | None = getattr(self.retreating, figure)
            if was and now and (figure == "win" or was.value or now.value):
                told.append(f"{event} {chance(*now)} of fights in place of {chance(*was)}")
        return (
            f"If {self.side} retreats at its first fall, {after:.2f} of it go down in an average "
            f"fight, in place of {before:.2f}. It {listed(told)}."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "side": self.side,
            "staying": self.staying.as_json(),
            "retreating": self.retreating.as_json(),
            "fallen": list(self.fallen),
            "verdict": self.verdict(),
        }


def retreat(encounter: Encounter, side: str, *, progress: Progress | None = None) -> Retreat:
    """What a side would save and give up, if each of it fled once one of it had fallen.

    Both ways are played on the same dice. `progress` is called often, and can raise to stop.
    """
    side = scored_side(encounter, side)
    staying = against(encounter, side, best=False)
    judge = Judge(usual_fights(staying, staying.anyone_plays_best), toll=True)
    fights = staying, _retreating(staying, side)
    outlooks = [judge(fight, progress) for fight in fights]
    stays, retreats = (prospect(f, side, o) for f, o in zip(fights, outlooks, strict=True))
    return Retreat(side, stays, retreats, (_fallen(outlooks[0], side), _fallen(outlooks[1], side)))


def _retreating(fight: Encounter, side: str) -> Encounter:
    """Those who fell before the fight as it stands are no reason to leave it."""
    first = 1 + sum(who.fallen for who in fight.absent if who.side == side)
    sheets = fight.sheets()
    for sheet in (sheet for sheet in sheets if sheet["side"] == side):
        tactics = sheet.setdefault("tactics", {})
        tactics["flee"] = tactics.get("flee", {}) | {"fallen": first}
    return fight.with_sheets(sheets, fight.rules)


def _fallen(outlook: Outlook, side: str) -> float:
    return sum(who.out for who in outlook.sampled.combatants if who.side == side)
