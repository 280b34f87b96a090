"""What to change: upgrades, and the same fight under other house rules."""

from buckler.core.encounter import Encounter
from buckler.core.words import percent
from buckler.lab.balance.notes import NoteResult
from buckler.lab.balance.section import Finding, Section, listed, setting
from buckler.lab.balance.whole_fight import LOPSIDED, endings
from buckler.lab.figures import TableFigure, bars, signed
from buckler.lab.outlook import Estimate, Outlook
from buckler.lab.upgrades import Upgrades

_NOTABLE = 0.001
_MOST_BARS = 6


def upgrades(found: Upgrades) -> Section:
    ranked, who = found.upgrades, found.who
    clear = [one for one in ranked if one.gain > max(one.error, _NOTABLE)]
    if clear:
        told = listed(f"{one.label} ({signed(one.gain)})" for one in clear[:3])
        text = f"Of {who}'s upgrades, these add most points to the score of {found.side}: {told}."
    else:
        text = f"No upgrade for {who} clearly adds to the score of {found.side}."
    safest = min(ranked, key=lambda one: one.down or 0)
    if found.score.value >= LOPSIDED and safest.down and safest.down < -0.02:
        points = f"{signed(safest.down)} points"
        text += f" The chance of losing someone falls most with {safest.label}: {points}."
    table = TableFigure(
        title="Every upgrade tried",
        basis=found.basis,
        note=f"In points. The score is wins plus half of draws, and is now {found.score}.",
        columns=["upgrade", ">score", ">someone down", "change"],
        rows=[
            [one.label, one.told, "-" if one.down is None else signed(one.down), one.change]
            for one in ranked
        ],
    )
    gains = {one.label: Estimate(one.gain, one.error) for one in ranked[:_MOST_BARS]}
    title = f"What each upgrade for {who} adds"
    return Section(
        "upgrades",
        "What to change?",
        [f"{change} was not tried. {why}" for change, why in found.untried.items()],
        [table],
        finding=Finding("upgrade", text, found.basis),
        picture=bars(title, {"": gains}, "points of score", "points", found.basis),
    )


def against(
    encounters: tuple[Encounter, Encounter],
    outlooks: tuple[Outlook, Outlook],
    notes: list[tuple[NoteResult, NoteResult]],
) -> Section:
    rules = zip(*(one.rules.in_force() for one in encounters), strict=True)
    changes = [(old.name, old.value, new.value) for old, new in rules if old.value != new.value]
    old = listed(setting(name, value) for name, value, _ in changes)
    new = listed(setting(name, value) for name, _, value in changes)
    if not changes:
        text = "The rules to compare against are those already in force, so nothing changes."
        return Section("against", "Before and after", finding=Finding("against", text, "Exact"))
    before, after = outlooks
    shifts = {side: after.win(side).minus(before.win(side)) for side in encounters[0].sides}
    side = max(shifts, key=lambda side: round(abs(shifts[side].value), 9))
    clear = abs(shifts[side].value) > max(shifts[side].error, _NOTABLE)
    size = f"{signed(shifts[side].value)} points" if clear else "no clear change"
    wins = " to ".join(percent(one.win(side).value) for one in outlooks)
    lengths = " to ".join(f"{one.sampled.mean_rounds:.1f}" for one in outlooks)
    text = f"Wins for {side} go from {wins} ({size}), and the mean fight from {lengths} rounds."
    turned = [(one, other) for one, other in notes if one.verdict != other.verdict]
    for one, other in turned:
        text += f" “{one.note.claim}” goes from {one.verdict} to {other.verdict}."
    outs = zip(*(one.sampled.combatants for one in outlooks), strict=True)
    table = TableFigure(
        title="Who goes down" + ", and the design notes" * bool(notes),
        basis=before.toll_basis,
        note="The notes' verdicts are exact." * bool(notes),
        columns=["", ">before", ">after"],
        rows=[[one.name, percent(one.out), percent(other.out)] for one, other in outs]
        + [[one.note.claim, one.verdict, other.verdict] for one, other in notes],
    )
    picture = endings(encounters[0], {"before": before, "after": after})
    about = f"Before is {old}, as in the rest of the report. Both use the same dice."
    found = Finding("against", text, picture.basis, "changed" * bool(clear or turned))
    return Section("against", f"What if {new}?", [about], [table], finding=found, picture=picture)
