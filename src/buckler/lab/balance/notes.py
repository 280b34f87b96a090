"""Design notes as experiments, each with a verdict and the house rules that would change it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from buckler.core.encounter import Encounter
from buckler.errors import BadInput, TooLarge
from buckler.lab.balance.section import Section, Topic, in_words, listed, setting
from buckler.lab.figures import TableFigure

Verdict = Literal["holds", "fails", "depends", "untested"]
Rules = Mapping[str, object]


class Trial(NamedTuple):
    case: str
    numbers: tuple[float, ...]
    passed: bool


@dataclass(frozen=True)
class DesignNote:
    key: str
    claim: str
    method: str
    """The experiment, and when a trial bears the claim out."""
    columns: Mapping[str, Callable[[float], str]]
    """A title for each of a trial's numbers, and how to write it."""
    trials: Callable[[Encounter, str | None], Iterator[Trial]]
    """Takes the encounter, and the defender to put first."""
    gist: str
    """One trial in words, with a `{}` for each of its numbers."""
    house_rules: Sequence[Rules]
    """House rules that might change the verdict, the gentlest first."""


@dataclass(frozen=True)
class NoteResult:
    note: DesignNote
    verdict: Verdict
    trials: list[Trial]
    others: list[tuple[Rules, Verdict]]
    """The house rules that were tried on it, and its verdict under each."""

    @property
    def tried(self) -> list[str]:
        return [_settings(rules) for rules, _ in self.others]

    @property
    def changed_by(self) -> dict[str, Verdict]:
        return {_settings(rules): verdict for rules, verdict in self.changes}

    @property
    def changes(self) -> list[tuple[Rules, Verdict]]:
        return [other for other in self.others if other[1] not in (self.verdict, "untested")]

    def as_json(self) -> dict[str, Any]:
        note = self.note
        found = {"verdict": self.verdict, "tried": self.tried, "changed_by": self.changed_by}
        trials = [
            trial._asdict() | {"numbers": dict(zip(note.columns, trial.numbers, strict=True))}
            for trial in self.trials
        ]
        return {"key": note.key, "claim": note.claim, **found, "trials": trials}


def _settings(rules: Rules) -> str:
    return " with ".join(setting(*rule) for rule in rules.items())


def _quoted(rules: Rules) -> str:
    return " with ".join(f"“{in_words(*rule)}”" for rule in rules.items())


def _trials(note: DesignNote, encounter: Encounter, first: str | None) -> list[Trial]:
    trials: list[Trial] = []
    with suppress(TooLarge):
        trials.extend(note.trials(encounter, first))
    return trials


def _verdict(trials: Sequence[Trial]) -> Verdict:
    passed = {trial.passed for trial in trials}
    if len(passed) == 1:
        return "holds" if True in passed else "fails"
    return "depends" if passed else "untested"


def run(
    note: DesignNote, encounter: Encounter, first: str | None = None, house_rules: bool = True
) -> NoteResult:
    """Run the experiment, then try its house_rules until one changes the verdict."""
    trials = _trials(note, encounter, first)
    result = NoteResult(note, _verdict(trials), trials, [])
    for rules in note.house_rules if house_rules and trials else ():
        try:
            other = encounter.with_rules(rules)
        except BadInput:  # someone's state can't exist under those rules
            continue
        if other.rules != encounter.rules:
            result.others.append((rules, _verdict(_trials(note, other, first))))
            if result.changes:
                break
    return result


def tell(results: Sequence[NoteResult]) -> Section:
    text = [
        "Each note is the author's claim in our words, tried on this encounter's own combatants, "
        "at full strength, under its house rules. It holds if every trial bears it out, fails if "
        "none does, and otherwise depends. The experiments and their thresholds are ours."
    ]
    topics = []
    for result in results:
        note = result.note
        if not result.trials:
            why = "Nobody here suits this experiment, or it is too large for a report."
            topics.append(Topic(note.claim, [note.method, why], flag=result.verdict))
            continue
        rows = []
        sentences: dict[str, str] = {}
        for case, numbers, passed in result.trials:
            shown = [show(n) for show, n in zip(note.columns.values(), numbers, strict=True)]
            rows.append([case, *shown, "yes" if passed else "no"])
            lead = "For" if result.verdict != "depends" else "True for" if passed else "Not for"
            sentences.setdefault(lead, f"{lead} {case}: {note.gist.format(*shown)}.")
        changes = [f"Under {_quoted(rules)} it {verdict}." for rules, verdict in result.changes]
        tried = listed((_quoted(rules) for rules, _ in result.others), "or")
        unchanged = f"No house rule that was tried changes it: {tried}."
        table = TableFigure(
            title="The trials",
            basis="Exact: single attacks and stands",
            columns=["trial", *(f">{title}" for title in note.columns), ">borne out"],
            rows=rows,
        )
        told = [" ".join(sorted(sentences.values(), reverse=True)), note.method]
        told += changes or [unchanged]
        topics.append(Topic(note.claim, told, [table], result.verdict))
    tally = Counter(result.verdict for result in results)
    counts = ", ".join(f"{verdict}: {count}" for verdict, count in tally.items())
    return Section("notes", f"The design notes, tested ({counts})", text, topics=topics)
