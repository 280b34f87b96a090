"""What each piece of gear, rank and kind of cover is worth, and where more is worse."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import counted, percent
from buckler.engine.sampling.simulate import Rate
from buckler.errors import TooLarge
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, points
from buckler.lab.balance.setups import BoundedStand, Fields, Pair, altered, attackers, one_attack
from buckler.lab.balance.whole_fight import sample
from buckler.lab.figures import EXACT, Figure, TableFigure, bars, lasting, sampled, signed

FEWEST_FIGHTS = 2_000
_MOST_BARS = 16
_OUTCOMES = 1_500_000
_WITHOUT = "the sheet without it"


class Levels(NamedTuple):
    """Less to more of one thing. Each level is valued against the lowest."""

    topic: str
    levels: Mapping[str, Fields]
    """Each one's name, and what it changes on the sheet."""
    own: str | None
    """The one that the sheet has, if any."""
    should_help: bool = True


def piece(topic: str, name: str, without: Fields) -> Levels:
    """One thing that the sheet has. A weapon can cost a defense, so it needn't help to last."""
    return Levels(topic, {_WITHOUT: without, name: {}}, name, topic != "weapon")


def owned(choices: Sequence[Levels]) -> list[Levels]:
    """Only what the sheet has."""
    return [
        one._replace(levels={name: one.levels[name] for name in (lowest, one.own)})
        for one in choices
        if one.own and one.own != (lowest := next(iter(one.levels)))
    ]


def _key(who: Combatant, fields: Fields) -> str:
    """Levels that come to the same sheet have the same key, and are valued once."""
    sheet = who.sheet.written() | {"tactics": None, "state": None} | dict(fields)
    return str(who.sheet.read(sheet).written())


def variants(who: Combatant, choices: Sequence[Levels]) -> dict[str, Fields]:
    changes = (fields for one in choices for fields in one.levels.values())
    return {_key(who, fields): fields for fields in (*changes, {})}


class Value(NamedTuple):
    survive: float | None
    harm: float
    """All that its attack costs its first attacker, who does nothing about it."""
    wins: Rate | None


def value(encounter: Encounter, name: str, fields: Fields, rounds: int, fights: int) -> Value:
    """One defender's stand, and its side's fight, with these fields on its sheet."""
    variant = altered(encounter, encounter[name], fields)
    who, survive = variant[name], None
    wins = sample(variant, fights).rates[who.side] if fights else None
    if who.is_out:
        return Value(0.0, 0.0, wins)
    with suppress(TooLarge):
        survive = BoundedStand(variant, name, _OUTCOMES).play(rounds).survive
    target = attackers(variant, who)[0]
    costs = one_attack(variant, Pair(target, who)).options[0].costs
    return Value(survive, float(sum(costs[loss] for loss in target.fighter.loss_names)), wins)


@dataclass(frozen=True)
class Gain:
    """What one thing adds to each measure of a `Value`."""

    thing: str
    over: str
    owned: bool
    survive: float | None
    upgrade: float | None
    """The gain in survival over the sheet as it is."""
    harm: float
    wins: float | None = None
    wins_margin: float | None = None


@dataclass(frozen=True)
class Reversal:
    topic: str
    less: str
    more: str
    survive: tuple[float, float]


@dataclass(frozen=True)
class Valuation:
    defender: str
    rounds: int
    fights: int
    things: list[Gain]
    """The most valuable first."""
    reversals: list[Reversal]


def _gain(before: Value, after: Value) -> float | None:
    if before.survive is None or after.survive is None:
        return None
    return after.survive - before.survive


def compare(
    who: Combatant, choices: Sequence[Levels], values: Mapping[str, Value], rounds: int, fights: int
) -> Valuation:
    """`values` has a value for each of the `variants`."""
    things, reversals, now = [], [], values[_key(who, {})]
    for topic, levels, own, should_help in choices:
        steps = [(name, values[_key(who, fields)]) for name, fields in levels.items()]
        (lowest, low), *others = steps
        for name, high in others:
            wins = []
            if high.wins and low.wins:
                margin = math.hypot(high.wins.margin, low.wins.margin)
                wins = [high.wins.rate - low.wins.rate, margin]
            gains = _gain(low, high), _gain(now, high), high.harm - low.harm
            things.append(Gain(name, lowest, name == own, *gains, *wins))
        known = [(name, found.survive) for name, found in steps if found.survive is not None]
        for (less, before), (more, after) in pairwise(known):
            if should_help and before - after >= NOTABLE:
                reversals.append(Reversal(topic, less, more, (before, after)))
    things.sort(key=lambda gain: (-round(gain.survive or 0, 9), -round(gain.harm, 9)))
    reversals.sort(key=lambda reversal: reversal.survive[1] - reversal.survive[0])
    return Valuation(who.name, rounds, fights, things, reversals)


def tell(valuations: list[Valuation], left_out: list[str]) -> Section:
    section = Section("worth", "What things are worth", ["Nothing could be valued here."])
    if valuations:
        section.text[0] = (
            "Each thing is valued by changing that one thing on the sheet and asking again: the "
            "chance to last a stand with best play, the harm of its own attack and, where fights "
            "are quick enough to sample, the side's chance to win. A sheet with a count changes "
            "for all its creatures."
        )
        section.findings.extend([*_best_buys(valuations[0]), *_reversals(valuations)])
        section.figures.extend(_figures(valuations))
    if left_out:
        section.text.append(
            f"Too large to value in a report: {listed(left_out)}. The first defender, whom "
            "--defender chooses, is allowed the most work."
        )
    return section


def _best_buys(valued: Valuation) -> Iterator[Finding]:
    best = []
    for gain in valued.things:
        if gain.owned and gain.survive and gain.survive >= NOTABLE:
            # A rank is valued against the one below, which needs saying. Gear, against none.
            over = "" if gain.over.startswith((_WITHOUT, "no ")) else f" over {gain.over}"
            best.append(f"{gain.thing} ({signed(gain.survive)}{over})")
    if best:
        chance = lasting(valued.defender, valued.rounds)
        yield Finding("worth", f"In points, {chance} owes most to {listed(best[:3])}.")
    upgrade, thing = max(((g.upgrade or 0, g.thing) for g in valued.things), default=(0, ""))
    if upgrade >= NOTABLE:
        text = f"The best upgrade tried for {valued.defender} is {thing}: {signed(upgrade)} points."
        yield Finding("upgrade", text)


def _reversals(valuations: list[Valuation]) -> Iterator[Finding]:
    for valued in valuations:
        lead = f"More is worse for {valued.defender}: under"
        for reversal in valued.reversals:
            less, more = reversal.survive
            text = (
                f"{lead} best play, {reversal.more} lasts {counted(valued.rounds, 'round')} "
                f"{percent(more)} of the time, {points(less - more)} below {reversal.less}."
            )
            yield Finding("reversal", text, flag="reversal")
        for gain in valued.things:
            # Twice the interval, since many things are tried and one may look bad by luck.
            if gain.wins and gain.wins_margin and gain.wins < -2 * gain.wins_margin:
                text = (
                    f"{lead} the sheets' tactics, its side wins {points(gain.wins)} less with "
                    f"{gain.thing} than with {gain.over}."
                )
                yield Finding("wins_reversal", text, exact=False, flag="reversal")


def _figures(valuations: list[Valuation]) -> Iterator[Figure]:
    first, rows = valuations[0], []
    survival: dict[str, float] = {}
    wins: dict[str, Rate] = {}
    for valued in valuations:
        rows.append([f"{valued.defender}: {counted(valued.rounds, 'round')}"])
        for gain in valued.things:
            label = gain.thing + " •" * gain.owned
            survive = "too large" if gain.survive is None else signed(gain.survive)
            harm = f"{gain.harm:+.2f}".replace("-", "−") if abs(gain.harm) >= 0.005 else "0"
            rows.append([label, gain.over, survive, harm])
            if valued is first and gain.survive is not None:
                survival.setdefault(label, gain.survive)
            if (won := gain.wins) is not None and (margin := gain.wins_margin) is not None:
                rows[-1].append(f"{signed(won)} ±{margin * 100:.1f}")
                if gain.owned:
                    wins[f"{valued.defender}: {gain.thing}"] = Rate(won, won - margin, won + margin)
    dot = "A dot marks what is on the sheet."
    if survival:
        title = f"What each thing adds to {lasting(first.defender, first.rounds)}"
        yield bars(title, {"": survival}, "percentage points of survival", "points", note=dot)
    if wins:
        largest = sorted(wins, key=lambda name: -abs(wins[name].rate))[:_MOST_BARS]
        yield bars(
            "What the things on the sheets add most to their side's chance to win",
            {"": {name: wins[name] for name in sorted(largest, key=wins.__getitem__)[::-1]}},
            "percentage points of wins",
            "points",
            f"{sampled(first.fights)} for each",
        )
    yield TableFigure(
        title="Everything that was valued, ranked",
        basis=f"Exact, but wins are sampled: {first.fights:,} fights each" if wins else EXACT,
        note="Survival and wins are in percentage points. Harm is all that its own attack costs "
        f"an enemy who makes no choice of defense. {dot}",
        columns=["thing", "compared with", ">survival", ">harm", *[">wins"] * bool(first.fights)],
        rows=rows,
    )
