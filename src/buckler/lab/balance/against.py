"""The same encounter before and after a change of house rules, side by side."""

import math
from dataclasses import dataclass

from buckler.core.encounter import Encounter
from buckler.core.words import counted, percent
from buckler.lab.balance.defenses import Standing
from buckler.lab.balance.notes import Tested
from buckler.lab.balance.outcome import Outcome, endings, rates
from buckler.lab.balance.section import TELLING, Finding, Section, listed, setting, signed, spoken
from buckler.lab.figures import Axis, Bars, Figure, Series, Table, sampled

_MOST_BARS = 8


@dataclass(frozen=True)
class Side:
    """The measures that are taken both before and after."""

    encounter: Encounter
    outcome: Outcome
    standings: list[Standing]
    notes: list[Tested]


def changed(before: Encounter, after: Encounter) -> list[tuple[str, object, object]]:
    """Each house rule that differs, with its two values."""
    both = zip(before.rules.in_force(), after.rules.in_force(), strict=True)
    return [(old.name, old.value, new.value) for old, new in both if old.value != new.value]


def tell(before: Side, after: Side) -> Section:
    changes = changed(before.encounter, after.encounter)
    old = listed(setting(name, value) for name, value, _ in changes)
    new = listed(setting(name, value) for name, _, value in changes)
    if not changes:
        text = "The rules to compare against are those already in force, so nothing changes."
        return Section("against", "Before and after", [text], [Finding("against:same", text)])
    later = {(standing.defender, standing.rounds): standing for standing in after.standings}
    stands = [(s, later[key]) for s in before.standings if (key := (s.defender, s.rounds)) in later]
    text = (
        f"Before is {old}, and after is {new}. Both sets of fights use the same random numbers. "
        "The rest of the report is about before."
    )
    if missing := [s.defender for s in before.standings if (s.defender, s.rounds) not in later]:
        text += f" After the change, the stand is too large to compare for {listed(missing)}."
    findings = [_wins(new, before, after)]
    figures = [_endings(before, after)]
    if stands:
        findings.append(_survival(new, stands))
        figures += [_stands(stands), _uses(stands)]
    figures.append(_summary(before, after))
    for one, other in zip(before.notes, after.notes, strict=True):
        if one.verdict != other.verdict:
            told = f"Under {new}, “{one.claim}” goes from {one.verdict} to {other.verdict}."
            findings.append(Finding("against:note", told, flag="changed"))
    if before.notes:
        rows = [
            [a.claim, a.verdict, b.verdict] for a, b in zip(before.notes, after.notes, strict=True)
        ]
        figures.append(
            Table(title="The design notes", columns=["note", "before", "after"], rows=rows)
        )
    return Section("against", f"Before and after {new}", [text], findings, figures)


def _wins(new: str, before: Side, after: Side) -> Finding:
    one, other = before.outcome.simulation, after.outcome.simulation
    side = max(
        one.rates, key=lambda side: round(abs(other.rates[side].rate - one.rates[side].rate), 9)
    )
    old, now = one.rates[side], other.rates[side]
    clear = abs(now.rate - old.rate) > math.hypot(old.margin, now.margin)
    size = f"{signed(now.rate - old.rate)} points" if clear else "within sampling error"
    text = (
        f"Under {new}, wins for {side} go from {percent(old.rate)} to {percent(now.rate)} "
        f"({size}), and the mean fight from {one.mean_rounds:.1f} rounds to "
        f"{other.mean_rounds:.1f}."
    )
    return Finding("against:wins", text, exact=False, flag="changed" * clear)


def _survival(new: str, stands: list[tuple[Standing, Standing]]) -> Finding:
    one, other = max(stands, key=lambda both: abs(both[1].best.survive - both[0].best.survive))
    change = other.best.survive - one.best.survive
    if abs(change) < TELLING:
        return Finding("against:survival", f"Under {new}, no stand changes by a tenth of a point.")
    text = (
        f"Under {new}, the stand that changes most is {one.lasting}: from "
        f"{percent(one.best.survive)} to {percent(other.best.survive)} with best play."
    )
    return Finding("against:survival", text, flag="changed")


def _endings(before: Side, after: Side) -> Figure:
    one, other = (endings(side.outcome.simulation) for side in (before, after))
    ranked = sorted(one, key=lambda ending: -one[ending].rate - other[ending].rate)
    shown = [ending for ending in ranked if one[ending].rate or other[ending].rate][:_MOST_BARS]
    return Bars(
        title="How the fight ends",
        basis=f"{sampled(before.outcome.simulation.fights)} each",
        note="Lines are 95% intervals.",
        axis=Axis("", shown),
        series=[
            rates(name, [found[ending] for ending in shown])
            for name, found in (("before", one), ("after", other))
        ],
        measure="share of fights",
    )


def _stands(stands: list[tuple[Standing, Standing]]) -> Figure:
    series = []
    for index, name in enumerate(("before", "after")):
        chances = [both[index].best.survive for both in stands]
        series.append(Series(name, chances, [percent(chance) for chance in chances]))
    return Bars(
        title="Each stand, with best play",
        axis=Axis("", [f"{one.defender}, {counted(one.rounds, 'round')}" for one, _ in stands]),
        series=series,
        measure="chance to last",
    )


def _uses(stands: list[tuple[Standing, Standing]]) -> Figure:
    rows = []
    for both in stands:
        rows.append([both[0].defender])
        uses = [{use.defense: use for use in standing.uses} for standing in both]
        for defense in uses[0] | uses[1]:
            found = [known.get(defense) for known in uses]
            shares = [percent(use.share) if use else "illegal" for use in found]
            bans = [signed(-use.lost_by_ban) if use else "" for use in found]
            rows.append([spoken(defense), *shares, *bans])
    return Table(
        title="Each defense in best play",
        note="A ban's cost is in percentage points of survival.",
        columns=["defense", ">share before", ">share after", ">ban before", ">ban after"],
        rows=rows,
    )


def _summary(before: Side, after: Side) -> Figure:
    both = [side.outcome.simulation for side in (before, after)]
    rows = [["mean rounds", *(f"{one.mean_rounds:.1f}" for one in both)]]
    for fortunes in zip(*(one.combatants for one in both), strict=True):
        rows.append([f"{fortunes[0].name} is put out", *(percent(who.out) for who in fortunes)])
    return Table(
        title="An average fight",
        basis=f"{sampled(both[0].fights)} each",
        columns=["measure", ">before", ">after"],
        rows=rows,
    )
