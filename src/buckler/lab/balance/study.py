"""Everything that the report measures, as jobs of a bounded size."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import asdict, dataclass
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
from buckler.lab.balance.valuation import Levels, Valuation
from buckler.lab.balance.whole_fight import WholeFight, attacks_a_fight
from buckler.lab.figures import Map
from buckler.lab.pool import Here

P = ParamSpec("P")
T = TypeVar("T")

MOST_DEFENDERS = 8
# Work is allowed by outcomes, not seconds, so that a report is the same on any computer.
# The first defender gets the first number, and each of the others the second.
STAND_OUTCOMES = 1_300_000, 300_000
VALUATION_OUTCOMES = 7_000_000, 1_000_000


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
            found.append(valuation.tell(self.valuations, self.unvalued))
            parts.add_reversals(encounter, self.first, found[-1])
        if self.notes:
            found.append(notes.tell(self.notes))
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
                asdict(chart) | {"down": chart.down._asdict(), "across": chart.across._asdict()}
                for chart in self.maps
            ],
            "worth": list(map(asdict, self.valuations)),
            "against": self.after and _side_json(self.after),
        }


def _side_json(side: Measures) -> dict[str, Any]:
    return {
        "rules": [rule._asdict() for rule in side.encounter.rules.in_force()],
        "outcome": side.fights.as_json(),
        "stands": [stand.as_json() for stand in side.stands],
        "notes": [result.as_json() for result in side.notes],
    }


def _work(job: Callable[[], T]) -> T:
    # Between a job's many stands, the collector would go through their tables again and again.
    with collector_paused():
        return job()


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
    parts, first, pool = report_for(encounter.game), next(iter(names), None), executor or Here()
    started: list[Future[Any]] = []

    def tell() -> None:
        if progress:
            progress(sum(job.done() for job in started), None)

    def start(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        started.append(future := pool.submit(_work, partial(job, *args, **kwargs)))
        tell()
        return future

    def finish(jobs: Iterable[Future[T]]) -> Iterator[T]:
        for job in jobs:
            yield job.result()
            tell()

    def start_stands(of: Encounter, wanted: Mapping[str, int | None]) -> list[Future[Any]]:
        return [
            start(defenses.measure, of, name, n, STAND_OUTCOMES[name != first])
            for name, n in wanted.items()
        ]

    def start_notes(of: Encounter) -> list[Future[NoteResult]]:
        return [start(notes.run, note, of, first, of is encounter) for note in parts.notes]

    try:
        studying = start_stands(encounter, dict.fromkeys(names[:MOST_DEFENDERS], rounds))
        fighting = start(whole_fight.measure, encounter, parts.attacks)
        testing = start_notes(encounter)
        drawing = [start(_draw_maps, make, encounter, first) for make in parts.maps if first]
        stands: list[StandStudy] = list(filter(None, finish(studying)))
        studied, fights = {stand.defender: stand.rounds for stand in stands}, fighting.result()

        plans, unvalued = _to_value(encounter, stands, first)
        runs = max(1, sum(len(valuation.variants(encounter[n], c)) for n, c in plans.items()))
        each = whole_fight.affordable(parts.attacks / runs, attacks_a_fight(fights.simulation))
        each = each if each >= valuation.FEWEST_FIGHTS else 0
        valuing = {
            name: {
                key: start(valuation.value, encounter, name, fields, studied[name], each)
                for key, fields in valuation.variants(encounter[name], choices).items()
            }
            for name, choices in plans.items()
        }
        after = None
        if other:
            again = start(whole_fight.sample, other, fights.simulation.fights)
            later, retested = start_stands(other, studied), start_notes(other)
            found = list(filter(None, finish(later))), list(finish(retested))
            after = Measures(other, WholeFight(again.result(), None), *found)
        valuations = []
        for name, jobs in valuing.items():
            values = dict(zip(jobs, finish(jobs.values()), strict=True))
            valuations.append(
                valuation.compare(encounter[name], plans[name], values, studied[name], each)
            )
        return Study(
            encounter,
            fights,
            stands,
            notes=list(finish(testing)),
            first=first,
            unstudied=[name for name in names if name not in studied],
            maps=[chart for charts in finish(drawing) for chart in charts],
            valuations=valuations,
            unvalued=unvalued,
            after=after,
        )
    finally:
        for job in started:
            job.cancel()


def _to_value(
    encounter: Encounter, stands: list[StandStudy], first: str | None
) -> tuple[dict[str, list[Levels]], list[str]]:
    """The things to value for each defender, and what is too large to."""
    plans, unvalued = {}, []
    for stand in stands:
        who, minor = encounter[stand.defender], stand.defender != first
        most = VALUATION_OUTCOMES[minor] / max(1, stand.outcomes)
        choices = list(report_for(encounter.game).choices(encounter, who))
        too_many = not minor and len(valuation.variants(who, choices)) > most
        choices = valuation.owned(choices) if minor or too_many else choices
        if len(valuation.variants(who, choices)) > most:
            unvalued.append(who.name)
        elif choices:
            plans[who.name] = choices
            unvalued += [f"what {who.name} doesn't have"] * too_many
    return plans, unvalued
