"""What to change: upgrades, and the same fight under other house rules."""

from collections import Counter

from buckler.core.encounter import Encounter
from buckler.lab.balance.notes import NoteResult
from buckler.lab.balance.section import NOTABLE, Finding, Section, in_words, label, listed
from buckler.lab.balance.upgrades import Upgrades
from buckler.lab.balance.whole_fight import LOPSIDED, endings, sampled
from buckler.lab.figures import TableFigure, bars, chance, signed, with_margin
from buckler.lab.outlook import Estimate, Outlook

_MOST_BARS = 6
_NOTABLE_FALL = 0.02
_NOTABLE_SHARE = 0.03


def upgrades(found: Upgrades, risk: Estimate) -> Section:
    """`risk` is the chance that one of the side goes down, which the upgrades were set against."""
    ranked, who = found.upgrades, found.who
    clear = [one for one in ranked if one.gain > max(one.error, NOTABLE)]
    if clear:
        told = listed(f"{one.label} ({signed(one.gain)})" for one in clear[:3])
        text = f"Of {who}'s upgrades, these add most points to the score of {found.side}: {told}."
    else:
        text = f"No upgrade for {who} clearly adds to the score of {found.side}."
    safest = min(ranked, key=lambda one: one.down or 0)
    fall = -(safest.down or 0)
    # The difference of two such samples is about twice as uncertain as the risk itself.
    if found.score.value >= LOPSIDED and fall > max(_NOTABLE_FALL, 2 * risk.error):
        fallen = f"from {chance(*risk)} to {chance(risk.value - fall, risk.error)}"
        text += f" The chance of losing someone falls most with {safest.label}: {fallen}."
    table = TableFigure(
        title="Every upgrade tried",
        basis=found.basis,
        note=f"In points. The score is wins plus half of draws, now {with_margin(*found.score)}.",
        columns=["upgrade", ">score", ">someone down"],
        rows=[
            [one.label, one.told, "-" if one.down is None else signed(one.down)] for one in ranked
        ],
    )
    gains = {one.label: Estimate(one.gain, one.error) for one in ranked[:_MOST_BARS]}
    title = f"What each upgrade for {who} adds"
    return Section(
        "upgrades",
        "What to change?",
        [f"One upgrade could not be tried. {why}" for why in found.untried.values()],
        [table],
        finding=Finding("upgrade", text, found.basis),
        picture=bars(title, {"": gains}, "points of score", "points", found.basis),
    )


def _defense_shares(outlook: Outlook, side: str) -> dict[str, float]:
    """The share of the attacks on a side that each defense answers."""
    used: Counter[str] = Counter()
    for who in outlook.sampled.combatants:
        if who.side == side:
            used.update(who.defenses)
    return {defense: count / used.total() for defense, count in (+used).items()}


def _defenses_moved(before: Outlook, after: Outlook, side: str) -> str:
    old, new = _defense_shares(before, side), _defense_shares(after, side)
    moved = [
        f"“{label(name)}” goes from {sampled(before.sampled, was)} to {sampled(after.sampled, now)}"
        for name in old | new
        if abs((was := old.get(name, 0)) - (now := new.get(name, 0))) >= _NOTABLE_SHARE
    ]
    if moved:
        return f" Of the defenses that {side} makes, {listed(moved)}."
    return f" The defenses that {side} makes hardly change." * bool(old or new)


def against(
    encounters: tuple[Encounter, Encounter],
    outlooks: tuple[Outlook, Outlook],
    notes: list[tuple[NoteResult, NoteResult]],
    side: str,
) -> Section:
    rules = zip(*(one.rules.in_force() for one in encounters), strict=True)
    changes = [(old.name, old.value, new.value) for old, new in rules if old.value != new.value]
    old = listed(f"“{in_words(name, value)}”" for name, value, _ in changes)
    new = listed(f"“{in_words(name, value)}”" for name, _, value in changes)
    if not changes:
        text = "The rules to compare against are those already in force, so nothing changes."
        return Section("against", "Before and after", finding=Finding("against", text, "Exact"))
    before, after = outlooks
    shift = after.win(side).minus(before.win(side))
    clear = abs(shift.value) > max(shift.error, NOTABLE)
    size = f"{signed(*shift)} points" if clear else "no clear change"
    wins = " to ".join(chance(*one.win(side)) for one in outlooks)
    lengths = " to ".join(f"{one.sampled.mean_rounds:.1f}" for one in outlooks)
    text = f"Wins for {side} go from {wins} ({size}), and the mean fight from {lengths} rounds."
    text += _defenses_moved(before, after, side)
    turned = [(one, other) for one, other in notes if one.verdict != other.verdict]
    for one, other in turned:
        text += f" “{one.note.claim}” goes from {one.verdict} to {other.verdict}."
    outs = zip(*(one.sampled.combatants for one in outlooks), strict=True)
    table = TableFigure(
        title="Who goes down" + ", and the design notes" * bool(notes),
        basis=before.toll_basis,
        note="The notes' verdicts are exact." * bool(notes),
        columns=["", ">before", ">after"],
        rows=[
            [one.name, sampled(before.sampled, one.out), sampled(after.sampled, other.out)]
            for one, other in outs
        ]
        + [[one.note.claim, one.verdict, other.verdict] for one, other in notes],
    )
    picture = endings(encounters[0], {"before": before, "after": after}, side)
    about = f"Before is {old}, as in the rest of the report. Both use the same dice."
    solved = before.solution or after.solution
    basis = picture.basis + "; its length and the defenses are sampled" * bool(solved)
    found = Finding("against", text, basis, "changed" * bool(clear or turned))
    return Section(
        "against", f"What would {new} change?", [about], [table], finding=found, picture=picture
    )
