"""Everything that the report measures, as jobs of a bounded size."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any, ParamSpec, TypeVar

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.exchange import in_the_open
from buckler.core.fields import whole
from buckler.engine.transitions.store import Progress, collector_paused
from buckler.errors import BadInput
from buckler.lab.balance import against as comparing
from buckler.lab.balance import defenses, maps, notes, rulings, valuation, whole_fight
from buckler.lab.balance.against import Measures
from buckler.lab.balance.defenses import StandStudy
from buckler.lab.balance.game_report import MapMaker, report_for
from buckler.lab.balance.notes import NoteResult, Rules
from buckler.lab.balance.section import Finding, Section
from buckler.lab.balance.setups import attackers, defenders
from buckler.lab.balance.valuation import Plan, Valuation
from buckler.lab.figures import Map
from buckler.lab.pool import Here

P = ParamSpec("P")
T = TypeVar("T")

MOST_DEFENDERS = 8
# Work is allowed by outcomes, not seconds, so that a report is the same on any computer.
# The first defender gets the first number, and each of the others the second.
STAND_OUTCOMES = 1_300_000, 300_000
VALUATION_OUTCOMES = 800_000, 90_000
RECHECK_OUTCOMES = 600_000
_WINS_OUTCOMES = 700_000
_SOLVABLE_OUTCOMES = 60_000


@dataclass(frozen=True)
class Study(Measures):
    first: str | None
    """The defender whom the maps and the fullest valuation are about."""
    unstudied: list[str]
    maps: list[Map]
    valuations: list[Valuation]
    unvalued: list[str]
    after: Measures | None

    @cached_property
    def sections(self) -> list[Section]:
        encounter, parts = self.encounter, report_for(self.encounter.game)
        found = [whole_fight.tell(encounter, self.fights)]
        if self.after:
            found.append(comparing.tell(self, self.after))
        found.append(defenses.tell(encounter, self.stands, self.unstudied))
        if self.first:
            found.append(maps.tell(self.first, self.maps))
            more = parts.reversals(encounter, self.first)
            found.append(valuation.tell(self.valuations, self.unvalued, more))
        if parts.notes:
            found.append(notes.tell(parts.notes, self.notes))
        if tensions := list(parts.tensions(self)):
            found.append(
                Section("tensions", "Where the text pulls against itself", topics=tensions)
            )
        return [*found, rulings.tell(encounter, parts), rulings.cast(encounter)]

    @property
    def findings(self) -> list[Finding]:
        return [finding for section in self.sections for finding in section.findings]

    def as_json(self) -> dict[str, Any]:
        return {
            "system": self.encounter.game.name,
            "defender": self.first,
            "findings": [asdict(finding) for finding in self.findings],
            **_side_json(self),
            "maps": [
                {
                    "title": chart.title,
                    "note": chart.note,
                    "down": chart.down._asdict(),
                    "across": chart.across._asdict(),
                    "cells": chart.cells,
                    "leads": chart.leads,
                }
                for chart in self.maps
            ],
            "worth": [valued.as_json() for valued in self.valuations],
            "against": self.after and _side_json(self.after),
        }


def _side_json(side: Measures) -> dict[str, Any]:
    known = {note.key: note for note in report_for(side.encounter.game).notes}
    return {
        "rules": [rule._asdict() for rule in side.encounter.rules.in_force()],
        "outcome": side.fights.as_json(),
        "stands": [stand.as_json() for stand in side.stands],
        "notes": [result.as_json(known[result.key]) for result in side.notes],
    }


class _Jobs:
    """Hands jobs to an executor, and counts them as their answers are collected."""

    def __init__(self, executor: Executor, progress: Progress | None) -> None:
        self._executor, self._progress = executor, progress
        self.started: list[Future[Any]] = []

    def start(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        self.started.append(future := self._executor.submit(_work, partial(job, *args, **kwargs)))
        self._tell()
        return future

    def finish(self, future: Future[T]) -> T:
        answer = future.result()
        self._tell()
        return answer

    def _tell(self) -> None:
        if self._progress:
            self._progress(sum(future.done() for future in self.started), None)


def _work(job: Callable[[], T]) -> T:
    # Between a job's many stands, the collector would go through their tables again and again.
    with collector_paused():
        return job()


def _run_note(encounter: Encounter, index: int, first: str | None, house_rules: bool) -> NoteResult:
    return notes.run(report_for(encounter.game).notes[index], encounter, first, house_rules)


def _draw_maps(make: MapMaker, encounter: Encounter, name: str) -> list[Map]:
    return list(make(encounter, name, maps.horizon(encounter, name)))


def study(
    encounter: Encounter,
    *,
    against: Rules | None = None,
    defender: str | None = None,
    rounds: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Study:
    """Measure an encounter. The arguments are those of `report`."""
    if not encounter.present().combatants:
        raise BadInput("There is nobody in this encounter.")
    if rounds is not None:
        rounds = whole(rounds, 1, limits.ROUNDS, "rounds")
    if defender is not None and not attackers(encounter, in_the_open(encounter[defender])):
        raise BadInput(f"Nobody attacks {encounter[defender].name}.", "defender")
    other = encounter.with_rules(against) if against else None
    names = [who.name for who in defenders(encounter, defender)]
    jobs = _Jobs(executor or Here(), progress)
    try:
        return _study(jobs, encounter, other, names, rounds)
    finally:
        for future in jobs.started:
            future.cancel()


def _study(
    jobs: _Jobs, encounter: Encounter, other: Encounter | None, names: list[str], rounds: int | None
) -> Study:
    parts, first = report_for(encounter.game), next(iter(names), None)

    def start_stands(
        of: Encounter, wanted: dict[str, int | None]
    ) -> list[Future[StandStudy | None]]:
        return [
            jobs.start(defenses.measure, of, name, n, STAND_OUTCOMES[name != first])
            for name, n in wanted.items()
        ]

    def start_notes(of: Encounter) -> list[Future[NoteResult]]:
        return [
            jobs.start(_run_note, of, n, first, of is encounter) for n in range(len(parts.notes))
        ]

    running = start_stands(encounter, dict.fromkeys(names[:MOST_DEFENDERS], rounds))
    tests = start_notes(encounter)
    stands = list(filter(None, map(jobs.finish, running)))
    studied = {stand.defender: stand.rounds for stand in stands}
    solvable = len(studied) == len(names) and sum(s.outcomes for s in stands) <= _SOLVABLE_OUTCOMES
    fought = jobs.start(whole_fight.measure, encounter, parts.attacks, solvable)
    drawn = [jobs.start(_draw_maps, m, encounter, first) for m in parts.maps if first]
    if other:
        stands_after, tests_after = start_stands(other, dict(studied)), start_notes(other)

    result = jobs.finish(fought)
    if other:
        fought_after = jobs.start(whole_fight.repeat, other, result)
    valuations, unvalued = _appraise(jobs, encounter, stands, first, result)
    after = None
    if other:
        later = list(filter(None, map(jobs.finish, stands_after)))
        after = Measures(
            other, jobs.finish(fought_after), later, list(map(jobs.finish, tests_after))
        )
    return Study(
        encounter=encounter,
        fights=result,
        stands=stands,
        notes=list(map(jobs.finish, tests)),
        first=first,
        unstudied=[name for name in names if name not in studied],
        maps=[chart for future in drawn for chart in jobs.finish(future)],
        valuations=valuations,
        unvalued=unvalued,
        after=after,
    )


def _appraise(
    jobs: _Jobs,
    encounter: Encounter,
    stands: list[StandStudy],
    first: str | None,
    result: whole_fight.WholeFight,
) -> tuple[list[Valuation], list[str]]:
    """What each defender's things are worth, and what is too large to value."""
    parts = report_for(encounter.game)
    plans: list[Plan] = []
    unvalued = []
    for stand in stands:
        who, minor = encounter[stand.defender], stand.defender != first
        choices = list(parts.choices(encounter, who))
        choices = valuation.owned(choices) if minor else choices
        spare = max(0, VALUATION_OUTCOMES[0] - sum(plan.outcomes for plan in plans)) // 3
        if plan := valuation.plan(who, stand, choices, VALUATION_OUTCOMES[minor] + spare * minor):
            plans.append(plan)
            unvalued += [f"what {who.name} doesn't have"] * (plan.choices != choices)
        elif choices:
            unvalued.append(who.name)

    cast = [encounter[plan.stand.defender] for plan in plans]
    sheets = [valuation.variants(who, plan.choices) for who, plan in zip(cast, plans, strict=True)]
    # However few its fights, each simulation has about everyone's greedy stand to work out.
    runs = max(1, sum(map(len, sheets)))
    fights = whole_fight.affordable(parts.attacks, result.attacks * runs)
    setup = runs * sum(stand.greedy_outcomes for stand in stands)
    if fights >= valuation.FEWEST_FIGHTS and setup <= _WINS_OUTCOMES:
        plans = [replace(plan, fights=fights) for plan in plans]
    started = [
        {
            key: jobs.start(valuation.value, encounter, plan, fields, RECHECK_OUTCOMES)
            for key, fields in variants.items()
        }
        for plan, variants in zip(plans, sheets, strict=True)
    ]
    valuations = [
        valuation.appraise(who, plan, {key: jobs.finish(job) for key, job in values.items()})
        for who, plan, values in zip(cast, plans, started, strict=True)
    ]
    rechecks = [
        (valued, index, jobs.start(valuation.recheck, encounter, plan, reversal, RECHECK_OUTCOMES))
        for plan, valued in zip(plans, valuations, strict=True)
        for index, reversal in enumerate(valued.reversals[:2])
        if reversal.with_best is None and plan.stand.outcomes <= RECHECK_OUTCOMES
    ]
    for valued, index, job in rechecks:
        valued.reversals[index] = jobs.finish(job)
    return valuations, unvalued
