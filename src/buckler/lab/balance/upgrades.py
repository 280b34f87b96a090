"""What each next rank, tier, talent, trait and piece of gear adds to a side's score."""

import json
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.words import choose
from buckler.engine import assumptions, solvable
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput
from buckler.jobs.pool import gather, waiting
from buckler.lab.balance.game_report import report_for
from buckler.lab.balance.section import either
from buckler.lab.figures import signed
from buckler.lab.outlook import Estimate, Judge, Outlook, learned, usual_fights
from buckler.lab.sides import scored_side
from buckler.lab.vary import changed


@dataclass(frozen=True)
class Upgrade:
    change: str
    """As `vary` takes it."""
    label: str
    gain: float
    """In its side's score."""
    error: float
    """Half the gain's 95% interval. 0 is exact."""
    down: float | None
    """The change in the chance that one of its side goes down, where fights were simulated."""

    @property
    def told(self) -> str:
        return signed(self.gain, self.error)


@dataclass(frozen=True)
class Upgrades:
    """What each next step would add to one combatant's side."""

    who: str
    """That combatant."""
    side: str
    """Its side."""
    score: Estimate
    """The side's score with the sheet as it is."""
    basis: str
    """Where the figures come from, in words."""
    upgrades: tuple[Upgrade, ...]
    """The greatest gain first."""
    untried: dict[str, str]
    """Each change that the rest of the sheet rules out, and why."""
    play: assumptions.Play
    """How each side attacked and defended."""

    @property
    def exact(self) -> bool:
        return not self.score.error and not any(one.error for one in self.upgrades)

    def as_json(self) -> dict[str, Any]:
        upgrades = [asdict(one) | {"exact": not one.error} for one in self.upgrades]
        found = {"score": self.score.value, "error": self.score.error, "exact": self.exact}
        return vars(self) | found | {"upgrades": upgrades} | assumptions.as_json(self.play)


def upgrades(
    encounter: Encounter,
    who: str,
    *,
    fights: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Upgrades:
    """Try each of the game's next steps on one sheet, with everyone playing by their tactics.

    A counted sheet's name stands for all its creatures. `fights` and `seed` are for a fight that is
    too large to solve. With no `executor`, the work is done in this process.
    """
    judge, plan = Judge.asked(fights, seed), Plan(encounter, who)
    solution = solvable.solution(encounter, waiting(progress))
    tried = plan.encounters[1:]
    if solution:
        jobs, outlooks = [partial(judge, one) for one in tried], [Outlook(solution, None)]
        outlooks += gather(executor, jobs, progress)
    else:
        like = learned(encounter, waiting(progress))
        adapting = replace(judge, exact=False, like=like, without_luck=bool(like))
        if not fights:
            adapting = adapting.as_good_as(usual_fights(encounter, bool(like)))
        judge = replace(adapting, like=None)
        jobs, outlooks = [partial(adapting, one) for one in tried], []
        # The fight as it is has been studied in this process, so it is played here meanwhile.
        upgraded = gather(
            executor, jobs, progress, lambda alive: outlooks.append(judge(encounter, alive))
        )
        outlooks += upgraded
    return plan.ranked(outlooks)


class Plan:
    """The `encounters` to judge alike: the one as it is, and then one for each upgrade."""

    def __init__(self, encounter: Encounter, name: str, trades: bool = True) -> None:
        named = {who.sheet.name: who for who in reversed(encounter.combatants)}
        named |= {who.name: who for who in encounter.combatants}
        self._name = name = choose(name, named, "combatant")
        self._who = who = named[name]
        scored_side(encounter, who.side)
        if who.fled or who.is_out or encounter.over:
            raise BadInput("The fight is over." if encounter.over else f"{name} is out of it.")
        self.encounters = [encounter]
        self._labels: dict[str, str] = {}
        self._untried: dict[str, str] = {}
        for label, path, value, trade in report_for(encounter.game).upgrades(who):
            if trade and not trades:
                continue
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            change = f"{name}.{path}={text}"
            try:
                self.encounters.append(changed(encounter, f"{name}.{path}", text))
            except BadInput as error:
                self._untried[change] = error.problems[0].message
            else:
                self._labels[change] = label

    def ranked(self, outlooks: list[Outlook]) -> Upgrades:
        (now, *others), side, found = outlooks, self._who.side, []
        for (change, label), other in zip(self._labels.items(), others, strict=True):
            sampled = now.simulation and other.simulation
            down = other.toll(side).value - now.toll(side).value if sampled else None
            found.append(Upgrade(change, label, *other.score(side).minus(now.score(side)), down))
        found.sort(key=lambda one: (-round(one.gain, 12), one.down or 0))
        basis = either(outlook.basis for outlook in outlooks)
        return Upgrades(
            self._name, side, now.score(side), basis, tuple(found), self._untried, now.play
        )
