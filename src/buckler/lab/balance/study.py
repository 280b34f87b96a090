"""Everything that the report measures, as jobs of a bounded size."""

from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.exchange import in_the_open
from buckler.engine import solvable
from buckler.engine.estimates.policy import Policy
from buckler.errors import BadInput
from buckler.jobs.pool import Progress, gather, waiting
from buckler.lab.balance import (
    changes,
    defenses,
    notes,
    ruling_effects,
    rulings,
    watching,
    whole_fight,
)
from buckler.lab.balance.game_report import report_for
from buckler.lab.balance.measures import Measures
from buckler.lab.balance.notes import Rules
from buckler.lab.balance.section import Finding, Section, either
from buckler.lab.balance.setups import attackers, players_side, subject
from buckler.lab.balance.upgrades import Plan, Upgrades
from buckler.lab.balance.whole_fight import AS_WRITTEN, BEST_DEFENSE
from buckler.lab.outlook import Judge, Outlook, learned, usual_fights

BEST_FIGHTS = 1_000  # where attacks are weighed too, which is slow
UPGRADE_STATES = 1_000_000
_RULING_EFFORT = 0.6


@dataclass(frozen=True)
class Study(Measures):
    side: str
    """The side that the report is about."""
    first: str | None
    """Whom of it the report is most about. Nobody, where there is no fight."""
    plays: dict[str, Outlook]
    watched: watching.Watched
    upgrades: Upgrades | None
    effects: ruling_effects.Effects | None
    after: Measures | None

    @property
    def preamble(self) -> list[str]:
        """What to know before reading any finding."""
        if not self.first:
            return []
        known = self.side in self.encounter.players_sides
        other = ". For another side, name one of it with --defender."
        whose = ", the players' side." if known else other
        return [f"This report is about {self.side}{whose}", self.fights.assumes]

    @cached_property
    def choices(self) -> dict[str, defenses.Choices]:
        if not self.first:
            return {}
        return defenses.choices(self.encounter, self.first, self.plays[BEST_DEFENSE], self.watched)

    @cached_property
    def comparison(self) -> Section | None:
        if not self.after:
            return None
        both = list(zip(self.notes, self.after.notes, strict=True))
        encounters = self.encounter, self.after.encounter
        return changes.against(encounters, (self.fights, self.after.fights), both, self.side)

    @cached_property
    def sections(self) -> list[Section]:
        encounter, parts = self.encounter, report_for(self.encounter.game)
        side, found = self.side, [self.comparison] if self.comparison else []
        found.append(whole_fight.winner(encounter, self.fights, side))
        if self.first:
            found.append(whole_fight.cost(self.fights, side))
            found.append(whole_fight.play(self.plays, side))
            found.append(defenses.tell(self.choices, self.watched, side, self.plays[BEST_DEFENSE]))
        if self.upgrades and self.upgrades.upgrades:
            found.append(changes.upgrades(self.upgrades, self.fights.toll(side)))
        if self.effects:
            found.append(ruling_effects.tell(self.effects))
        if self.notes:
            found.append(notes.tell(self.notes))
        if tensions := list(parts.tensions(self)):
            title = "Where the text pulls against itself"
            found.append(Section("tensions", title, topics=tensions))
        return [*found, rulings.tell(encounter, parts)]

    @property
    def findings(self) -> list[Finding]:
        """At most six. The comparison that was asked for stands apart."""
        return [one.finding for one in self.sections if one.finding and one is not self.comparison]

    def as_json(self) -> dict[str, Any]:
        compared = self.comparison and self.comparison.finding
        return {
            "system": self.encounter.game.name,
            "side": self.side,
            "defender": self.first,
            "assumes": self.fights.assumes,
            "findings": [finding.as_json() for finding in self.findings],
            **super().as_json(),
            "play": {way: outlook.as_json() for way, outlook in self.plays.items()},
            "defenses": {
                sheet: {when: watching.by_kind(answers) for when, answers in situations.items()}
                for sheet, situations in self.watched.items()
            },
            "choices": {sheet: its.as_json() for sheet, its in self.choices.items()},
            "upgrades": self.upgrades and self.upgrades.as_json(),
            "rulings": self.effects and self.effects.as_json(),
            "against": self.after
            and compared
            and self.after.as_json() | {"finding": compared.as_json()},
        }


def study(
    encounter: Encounter,
    *,
    against: Rules | None = None,
    defender: str | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Study:
    """Measure an encounter. The arguments are those of `report`."""
    if not encounter.present().combatants:
        raise BadInput("There is nobody in this encounter.")
    if defender is not None and not attackers(encounter, in_the_open(encounter[defender])):
        raise BadInput(f"Nobody attacks {encounter[defender].name}.", "defender")
    other = encounter.with_rules(against) if against else None
    side = encounter[defender].side if defender else players_side(encounter)
    who, busy = encounter[defender] if defender else subject(encounter, side), waiting(progress)
    first, design = who.name if who else None, report_for(encounter.game).notes

    solvable.prepare_every_way(encounter.present())
    verdicts: list[tuple[Policy | None, Outlook]] = []

    def play(alive: Progress) -> None:
        like = learned(encounter, alive)
        fights = usual_fights(encounter, like is not None)
        verdicts.append((like, Judge(fights, toll=True)(encounter, alive)))

    # The notes don't depend on the verdict, so the workers start on those while it is worked out.
    noting = {
        (of is other, note.key): partial(notes.run, note, of, first, of is encounter)
        for of in filter(None, (encounter, other))
        for note in design
    }
    noted = dict(zip(noting, gather(executor, list(noting.values()), busy, play), strict=True))
    [(like, now)] = verdicts
    judge = Judge(like=like, exact=bool(now.solution), toll=True)
    # The slowest jobs go first, so that no worker is left to finish one alone.
    jobs: dict[Hashable, Callable[..., Outlook]] = {}
    done: dict[Hashable, Outlook] = {}
    ways = whole_fight.ways_to_play(encounter, side) if who else {}
    for way, played in reversed(ways.items()):
        if played is not encounter:
            its = replace(judge, like=None if way == BEST_DEFENSE else like)
            fights = usual_fights(played, estimated=True)
            if any(one.fighter.attacks_best for one in played.combatants) and not its.like:
                fights = min(fights, BEST_FIGHTS)
            jobs[way] = partial(its.as_good_as(fights), played)
    # The defenses are counted and watched in this process, so that both go by one study.
    defending = jobs.pop(BEST_DEFENSE, None)
    plan = None
    if who and not encounter.over:
        plan = Plan(encounter, who.sheet.name if defender is None else who.name, trades=False)
    # Each upgrade takes a solution of its own, so only the quickest fights get them.
    exact = bool(now.solution and now.solution.states <= UPGRADE_STATES)
    weigh = Judge(like=like, exact=exact).as_good_as(now.sampled.fights // 2)
    tried = dict(enumerate(plan.encounters[1:] if plan else ()))
    jobs |= {number: partial(weigh, one) for number, one in tried.items()}
    if other:
        jobs["after"] = partial(replace(judge, fights=now.sampled.fights, like=None), other)
    trial = ruling_effects.Plan(encounter, side, now, like)
    jobs |= {("look", number): look for number, look in enumerate(trial.looks)}
    watched: watching.Watched = {}

    def watch(alive: Progress) -> None:
        if defending:
            done[BEST_DEFENSE] = defending(alive)
        watched.update(watching.watch(ways[BEST_DEFENSE], side, alive) if who else {})

    done.update(zip(jobs, gather(executor, list(jobs.values()), progress, watch), strict=True))
    picked = trial.likeliest([done["look", number] for number in range(len(trial.looks))])
    later = progress and (lambda count, _: progress(len(jobs) + count, len(jobs) + len(picked)))
    # Where play is learned, more work would narrow these errors little, and take long.
    gauge = replace(weigh, effort=_RULING_EFFORT) if like else weigh
    measured = gather(executor, [partial(gauge, one.encounter) for one in picked], later)

    plays = {way: done.get(way, now) for way in ways}
    if plays and all(way in done for way in ways):
        plays = {AS_WRITTEN: now} | plays
    after = upgrades = None
    if plan:
        # They are set against the report's own figures, so none can take more than there is.
        before = now if exact else replace(now, solution=None)
        upgraded = [done[number] for number in tried]
        basis = either(one.basis for one in upgraded or [before])
        upgrades = replace(plan.ranked([before, *upgraded]), basis=basis)
    if other:
        after = Measures(other, done["after"], [noted[True, note.key] for note in design])
    return Study(
        encounter,
        now,
        [noted[False, note.key] for note in design],
        side,
        first,
        plays,
        watched,
        upgrades,
        trial.effects(picked, measured, now) if picked else None,
        after,
    )
