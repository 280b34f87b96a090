"""Everything that the report measures, as jobs of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any, ParamSpec, TypeVar

from buckler.core.encounter import Encounter
from buckler.core.exchange import in_the_open
from buckler.engine.transitions.store import Progress, collector_paused
from buckler.errors import BadInput
from buckler.lab.balance import against as comparing
from buckler.lab.balance import notes, rulings, whole_fight
from buckler.lab.balance.against import Measures
from buckler.lab.balance.game_report import report_for
from buckler.lab.balance.notes import NoteResult, Rules
from buckler.lab.balance.section import Finding, Section
from buckler.lab.balance.setups import attackers, defenders
from buckler.lab.balance.whole_fight import WholeFight
from buckler.lab.pool import Here

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Study(Measures):
    first: str | None
    """The defender whom the design notes try first."""
    after: Measures | None

    @cached_property
    def sections(self) -> list[Section]:
        encounter, parts = self.encounter, report_for(self.encounter.game)
        found = [whole_fight.tell(encounter, self.fights)]
        if self.after:
            found.append(comparing.tell(self, self.after))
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
            "against": self.after and _side_json(self.after),
        }


def _side_json(side: Measures) -> dict[str, Any]:
    return {
        "rules": [rule._asdict() for rule in side.encounter.rules.in_force()],
        "outcome": side.fights.as_json(),
        "notes": [result.as_json() for result in side.notes],
    }


def _work(job: Callable[[], T]) -> T:
    # Between a job's many stands, the collector would go through their tables again and again.
    with collector_paused():
        return job()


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

    def start_notes(of: Encounter) -> list[Future[NoteResult]]:
        return [start(notes.run, note, of, first, of is encounter) for note in parts.notes]

    try:
        fighting = start(whole_fight.measure, encounter, parts.attacks)
        testing = start_notes(encounter)
        fights, after = fighting.result(), None
        if other:
            again = start(whole_fight.sample, other, fights.simulation.fights)
            retested = list(finish(start_notes(other)))
            after = Measures(other, WholeFight(again.result(), None), retested)
        return Study(encounter, fights, list(finish(testing)), first, after)
    finally:
        for job in started:
            job.cancel()
