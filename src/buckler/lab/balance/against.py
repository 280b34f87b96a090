"""The same encounter before and after a change of house rules, side by side."""

import math
from dataclasses import dataclass

from buckler.core.encounter import Encounter
from buckler.core.words import percent
from buckler.lab.balance.defenses import StandStudy
from buckler.lab.balance.notes import NoteResult
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, setting, spoken
from buckler.lab.balance.whole_fight import WholeFight, endings
from buckler.lab.figures import Figure, TableFigure, sampled, signed


@dataclass(frozen=True)
class Measures:
    """The measures that are taken both before and after."""

    encounter: Encounter
    fights: WholeFight
    stands: list[StandStudy]
    notes: list[NoteResult]


def tell(before: Measures, after: Measures) -> Section:
    rules = zip(before.encounter.rules.in_force(), after.encounter.rules.in_force(), strict=True)
    changes = [(old.name, old.value, new.value) for old, new in rules if old.value != new.value]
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
    fights = {"before": before.fights.simulation, "after": after.fights.simulation}
    figures: list[Figure] = [endings(fights)]
    if pairs:
        findings.append(_survival(new, pairs))
        figures.append(_uses(pairs))
    notes = list(zip(before.notes, after.notes, strict=True))
    for one, other in notes:
        if one.verdict != other.verdict:
            told = f"Under {new}, “{one.note.claim}” goes from {one.verdict} to {other.verdict}."
            findings.append(Finding("against:note", told, flag="changed"))
    outs = zip(*(one.combatants for one in fights.values()), strict=True)
    figures.append(
        TableFigure(
            title="Who is put out" + ", and the design notes" * bool(notes),
            basis=sampled(before.fights.simulation.fights),
            note="The notes' verdicts are exact." * bool(notes),
            columns=["", ">before", ">after"],
            rows=[[one.name, percent(one.out), percent(other.out)] for one, other in outs]
            + [[one.note.claim, one.verdict, other.verdict] for one, other in notes],
        )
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


def _uses(pairs: list[tuple[StandStudy, StandStudy]]) -> Figure:
    rows = []
    for both in pairs:
        lasts = " before and ".join(percent(stand.best.survive) for stand in both)
        rows.append([f"{both[0].lasting}: {lasts} after"])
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
