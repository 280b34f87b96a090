"""What the forecast of a day comes to, in numbers and in words."""

from dataclasses import asdict, dataclass
from typing import Any

from buckler.core.words import counted, listed, percent
from buckler.engine.simulation.simulate import TOLL_DOUBT, Rate
from buckler.lab.figures import chance
from buckler.lab.outlook import Estimate
from buckler.table.support import label


@dataclass(frozen=True)
class Arrival:
    """How one member of the party stands as a fight begins."""

    name: str
    """Its name."""
    present: int
    """The days on which it arrives, and so is not out."""
    health: float | None
    """Its mean health on those days. This and the next two are empty where there are none."""
    losses: dict[str, float]
    """The mean of each of its game's losses, counted from unhurt."""
    typical: str
    """Its state on the middle one of those days, from the least hurt to the most."""
    full_health: int
    """Its health when it is unhurt."""


@dataclass(frozen=True)
class DayFight:
    """One fight of a day. Its counts are of days."""

    title: str
    """The fight's title."""
    reached: int
    """The days on which the party came to it."""
    won: int
    """The days on which the party won it."""
    toll: dict[str, int]
    """The days on which one of the party has been `down`, `dead`, `maimed` or `fled` by its end."""
    arrivals: tuple[Arrival, ...]
    """How each member stood as it began."""
    walkover: Estimate
    """The chance to win every fight, if this one cost the party nothing."""
    learning_error: float
    """How far other studies of best play, here and earlier, might move an even chance."""
    assumes: str
    """How each side attacked and defended."""


@dataclass(frozen=True)
class Day:
    """Q7: how several fights in a row go for one party."""

    side: str
    """The party's side."""
    days: int
    """How many days were played."""
    seed: int
    """The seed, which gives the same result again."""
    rest: tuple[str, ...]
    """What was restored between fights."""
    fights: tuple[DayFight, ...]
    """Each fight, in order."""

    def reaches(self, number: int) -> Estimate:
        """The chance to reach a fight, counted from 0."""
        if not number:
            return Estimate(1.0)
        before, fight = self.fights[number - 1], self.fights[number]
        return Estimate.around(Rate.of(fight.reached, self.days, before.learning_error))

    def wins(self, number: int) -> Estimate:
        """The chance to win a fight and all before it. Give -1 for the whole day."""
        fight = self.fights[number]
        return Estimate.around(Rate.of(fight.won, self.days, fight.learning_error))

    def wins_if_reached(self, number: int) -> Estimate | None:
        """None for a fight that no day reached."""
        fight = self.fights[number]
        if not fight.reached:
            return None
        return Estimate.around(Rate.of(fight.won, fight.reached, fight.learning_error))

    def toll(self, number: int, kind: str = "down") -> Estimate:
        """The chance of that toll by the end of a fight."""
        fight = self.fights[number]
        return Estimate.around(
            Rate.of(fight.toll[kind], self.days, TOLL_DOUBT * fight.learning_error)
        )

    @property
    def soften(self) -> int | None:
        """The fight, counted from 0, that would help the day most by being a walkover.

        Among those that the days played can't tell apart, it is the one in which most days end.
        It is None where every day was won.
        """
        if self.fights[-1].won == self.days:
            return None
        top = max(fight.walkover for fight in self.fights)
        gaps = (top.minus(fight.walkover) for fight in self.fights)
        close = [number for number, gap in enumerate(gaps) if gap.value <= gap.error]
        return max(close, key=lambda n: self.fights[n].reached - self.fights[n].won)

    def verdict(self) -> str:
        """How the day goes, and which fight to soften."""
        whole, count = self.wins(-1), len(self.fights)
        fights = (
            "its fight" if count == 1 else "both fights" if count == 2 else f"all {count} fights"
        )
        told = f"The party wins {fights} on {chance(*whole)} of days."
        if self.soften is None or count == 1:
            return told
        fight = self.fights[self.soften]
        ended = percent((fight.reached - fight.won) / self.days)
        told += f" The one to soften is fight {self.soften + 1}, {fight.title}: "
        told += f"{ended} of days end there"
        gain = fight.walkover.minus(whole)
        if gain.value <= gain.error:
            return f"{told}, though no one fight clearly decides the day."
        return f"{told}, and if it cost nothing, the party would win {chance(*fight.walkover)}."

    @property
    def basis(self) -> str:
        learned = ", best play estimated" * bool(self.fights[-1].learning_error)
        return f"Sampled: {counted(self.days, 'day')} with seed {self.seed}{learned}"

    @property
    def resting(self) -> str:
        """The rest, in a sentence."""
        return (
            f"Between fights a rest restores {listed(map(label, self.rest))}."
            if self.rest
            else "There is no rest."
        )

    @property
    def assumes(self) -> list[str]:
        """How each side played, with a line for each way that it was."""
        ways: dict[str, list[str]] = {}
        for number, fight in enumerate(self.fights, 1):
            if fight.assumes:
                ways.setdefault(fight.assumes, []).append(str(number))
        if len(ways) == 1:
            return list(ways)
        return [f"Fight{'s' * (len(its) > 1)} {listed(its)}: {way}" for way, its in ways.items()]

    def as_json(self) -> dict[str, Any]:
        def told(estimate: Estimate | None) -> dict[str, float] | None:
            return estimate and estimate._asdict()

        fights = [
            asdict(fight)
            | {
                "arrivals": list(map(asdict, fight.arrivals)),
                "walkover": told(fight.walkover),
                "reaches": told(self.reaches(number)),
                "wins": told(self.wins(number)),
                "wins_if_reached": told(self.wins_if_reached(number)),
            }
            for number, fight in enumerate(self.fights)
        ]
        found = {"rest": list(self.rest), "fights": fights, "soften": self.soften}
        return vars(self) | found | {"verdict": self.verdict()}
