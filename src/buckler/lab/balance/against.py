"""The same encounter before and after a change of house rules, side by side."""

import math
from dataclasses import dataclass

from buckler.core.encounter import Encounter
from buckler.core.words import counted, percent
from buckler.lab.balance.defenses import StandStudy
from buckler.lab.balance.notes import NoteResult
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, setting, signed, spoken
from buckler.lab.balance.whole_fight import WholeFight, endings, rates
from buckler.lab.figures import Axis, Bars, Figure, Series, TableFigure, sampled

_MOST_BARS = 8


@dataclass(frozen=True)
class Measures:
    """The measures that are taken both before and after."""

    encounter: Encounter
    fights: WholeFight
    stands: list[StandStudy]
    notes: list[NoteResult]


def changed(before: Encounter, after: Encounter) -> list[tuple[str, object, object]]:
    """Each house rule that differs, with its two values."""
    both = zip(before.rules.in_force(), after.rules.in_force(), strict=True)
    return [(old.name, old.value, new.value) for old, new in both if old.value != new.value]


def tell(before: Measures, after: Measures) -> Section:
    changes = changed(before.encounter, after.encounter)
    old = listed(setting(name, value) for name, value, _ in changes)
    new = listed(setting(name, value) for name, _, value in changes)
    if not changes:
        text = "The rules to compare against are those already in force, so nothing changes."
        return Section("against", "Before and after", [text], [Finding("against:same", text)])
    later = {(stand.defender, stand.rounds): stand for stand in after.stands}
    pairs = [(s, later[key]) for s in before.stands if (key := (s.defender, s.rounds)) in later]
    text = (
        f"Before is {old}, and after is {new}. Both sets of fights use the same random numbers. "
        "The rest of the report is about before."
    )
    if missing := [s.defender for s in before.stands if (s.defender, s.rounds) not in later]:
        text += f" After the change, the stand is too large to compare for {listed(missing)}."
    findings = [_wins(new, before, after)]
    figures = [_endings(before, after)]
    if pairs:
        findings.append(_survival(new, pairs))
        figures += [_stands(pairs), _uses(pairs)]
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
            TableFigure(title="The design notes", columns=["note", "before", "after"], rows=rows)
        )
    return Section("against", f"Before and after {new}", [text], findings, figures)


def _wins(new: str, before: Measures, after: Measures) -> Finding:
    one, other = before.fights.simulation, after.fights.simulation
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


def _survival(new: str, pairs: list[tuple[StandStudy, StandStudy]]) -> Finding:
    one, other = max(pairs, key=lambda both: abs(both[1].best.survive - both[0].best.survive))
    change = other.best.survive - one.best.survive
    if abs(change) < NOTABLE:
        return Finding("against:survival", f"Under {new}, no stand changes by a tenth of a point.")
    text = (
        f"Under {new}, the stand that changes most is {one.lasting}: from "
        f"{percent(one.best.survive)} to {percent(other.best.survive)} with best play."
    )
    return Finding("against:survival", text, flag="changed")


def _endings(before: Measures, after: Measures) -> Figure:
    one, other = (endings(side.fights.simulation) for side in (before, after))
    ranked = sorted(one, key=lambda ending: -one[ending].rate - other[ending].rate)
    shown = [ending for ending in ranked if one[ending].rate or other[ending].rate][:_MOST_BARS]
    return Bars(
        title="How the fight ends",
        basis=f"{sampled(before.fights.simulation.fights)} each",
        note="Lines are 95% intervals.",
        axis=Axis("", shown),
        series=[
            rates(name, [found[ending] for ending in shown])
            for name, found in (("before", one), ("after", other))
        ],
        measure="share of fights",
    )


def _stands(pairs: list[tuple[StandStudy, StandStudy]]) -> Figure:
    series = []
    for index, name in enumerate(("before", "after")):
        chances = [both[index].best.survive for both in pairs]
        series.append(Series(name, chances, [percent(chance) for chance in chances]))
    return Bars(
        title="Each stand, with best play",
        axis=Axis("", [f"{one.defender}, {counted(one.rounds, 'round')}" for one, _ in pairs]),
        series=series,
        measure="chance to last",
    )


def _uses(pairs: list[tuple[StandStudy, StandStudy]]) -> Figure:
    rows = []
    for both in pairs:
        rows.append([both[0].defender])
        uses = [{use.defense: use for use in stand.uses} for stand in both]
        for defense in uses[0] | uses[1]:
            found = [known.get(defense) for known in uses]
            shares = [percent(use.share) if use else "illegal" for use in found]
            bans = [signed(-use.lost_by_ban) if use else "" for use in found]
            rows.append([spoken(defense), *shares, *bans])
    return TableFigure(
        title="Each defense in best play",
        note="A ban's cost is in percentage points of survival.",
        columns=["defense", ">share before", ">share after", ">ban before", ">ban after"],
        rows=rows,
    )


def _summary(before: Measures, after: Measures) -> Figure:
    both = [side.fights.simulation for side in (before, after)]
    rows = [["mean rounds", *(f"{one.mean_rounds:.1f}" for one in both)]]
    for pair in zip(*(one.combatants for one in both), strict=True):
        rows.append([f"{pair[0].name} is put out", *(percent(who.out) for who in pair)])
    return TableFigure(
        title="An average fight",
        basis=f"{sampled(both[0].fights)} each",
        columns=["measure", ">before", ">after"],
        rows=rows,
    )
