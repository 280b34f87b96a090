"""What each piece of gear, rank and kind of cover is worth, and where more is worse."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.sheet import GREEDY
from buckler.core.words import counted, percent
from buckler.engine.exact.stand import BEST
from buckler.engine.sampling.simulate import Rate, simulate
from buckler.errors import TooLarge
from buckler.lab.balance.defenses import StandStudy
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, points, signed, spoken
from buckler.lab.balance.setups import (
    BoundedStand,
    Fields,
    Pair,
    altered,
    attackers,
    one_attack,
)
from buckler.lab.balance.whole_fight import SEED
from buckler.lab.figures import EXACT, Axis, Bars, Figure, Series, TableFigure, lasting, sampled

FEWEST_FIGHTS = 2_000
_MOST_BARS = 16
_WITHOUT = "the sheet without it"


class Level(NamedTuple):
    label: str
    fields: Fields


class Levels(NamedTuple):
    """Less to more of one thing. Each level is valued against the lowest."""

    topic: str
    levels: Sequence[Level]
    own: int | None
    """The level that the sheet has, if any."""
    should_help: bool = True


def piece(topic: str, label: str, without: Fields) -> Levels:
    """One thing that the sheet has. A weapon can cost a defense, so it needn't help to last."""
    return Levels(topic, [Level(_WITHOUT, without), Level(label, {})], 1, topic != "weapon")


def owned(choices: Sequence[Levels]) -> list[Levels]:
    """Only what the sheet has."""
    return [
        choice._replace(levels=[choice.levels[0], choice.levels[choice.own]], own=1)
        for choice in choices
        if choice.own
    ]


AS_IT_IS = Level("the sheet", {})


@dataclass(frozen=True)
class Plan:
    """How one defender's choices are valued."""

    stand: StandStudy
    choices: list[Levels]
    tactic: list[str]
    outcomes: int
    """About how much work it takes."""
    fights: int = 0


def key(who: Combatant, level: Level) -> str:
    """Rungs that come to the same sheet have the same key, and are valued once."""
    sheet = who.sheet.written() | {"tactics": None, "state": None} | dict(level.fields)
    return str(who.sheet.read(sheet).written())


def variants(who: Combatant, choices: Sequence[Levels]) -> dict[str, Fields]:
    levels = [AS_IT_IS, *(level for choice in choices for level in choice.levels)]
    return {key(who, level): level.fields for level in reversed(levels)}


def plan(who: Combatant, stand: StandStudy, choices: list[Levels], allowance: int) -> Plan | None:
    """Best play if the allowance covers it, or else a fixed habit; failing that, fewer things."""
    # Greedy works out every option, and a list only its own pick.
    by_habit = stand.greedy_outcomes // (1 if stand.habit == [GREEDY] else 2)
    ways = ([BEST], stand.outcomes), (stand.habit, by_habit)
    for tried in filter(None, (choices, owned(choices))):
        for tactic, size in ways:
            if (outcomes := len(variants(who, tried)) * size) <= allowance:
                return Plan(stand, tried, tactic, outcomes)
    return None


class Value(NamedTuple):
    survive: float | None
    harm: float
    wins: Rate | None


def _harm(encounter: Encounter, who: Combatant) -> float:
    """All that its attack costs its first attacker, who does nothing about it."""
    if who.is_out:
        return 0.0
    target = attackers(encounter, who)[0]
    costs = one_attack(encounter, Pair(target, who)).options[0].costs
    return float(sum(costs[name] for name in target.fighter.loss_names))


def value(encounter: Encounter, plan: Plan, fields: Fields, allowance: int) -> Value:
    """The defender's stand, and its side's fight, with these fields on its sheet."""
    who = encounter[plan.stand.defender]
    variant, survive, tactic = altered(encounter, who, fields), None, plan.tactic
    changed = variant[who.name]
    if tactic not in ([BEST], [GREEDY]):
        # Gear that is also a defense, such as a shield, joins the end of the list.
        wanted = (*tactic, *filter(fields.get, fields))
        tactic = [name for name in wanted if name in changed.fighter.defense_names]
    if changed.is_out:
        survive = 0.0
    else:
        with suppress(TooLarge):
            stand = BoundedStand(variant, who.name, allowance)
            survive = stand.play(plan.stand.rounds, tactic or GREEDY).survive
    wins = simulate(variant, plan.fights, SEED, threads=1).rates[who.side] if plan.fights else None
    return Value(survive, _harm(variant, variant[who.name]), wins)


@dataclass(frozen=True)
class Gain:
    thing: str
    over: str
    owned: bool
    survive: float | None
    """The change in the chance to last."""
    upgrade: float | None
    """The same, from the sheet as it is."""
    harm: float
    """The change in what its own attack costs an enemy."""
    wins: float | None
    """The change in its side's chance to win."""
    wins_margin: float | None


@dataclass(frozen=True)
class Reversal:
    topic: str
    less: Level
    more: Level
    survive: tuple[float, float]
    with_best: tuple[float, float] | None
    """The same two under best play, where that could be worked out."""


@dataclass(frozen=True)
class Valuation:
    defender: str
    rounds: int
    tactic: list[str]
    fights: int
    things: list[Gain]
    """The most valuable first."""
    reversals: list[Reversal]

    @property
    def lasting(self) -> str:
        return lasting(self.defender, self.rounds)

    @property
    def how(self) -> str:
        names = {BEST: "best play", GREEDY: "greedy play"}
        listing = ", then ".join(map(spoken, self.tactic))
        return names.get(self.tactic[0], f"a fixed habit ({listing})")

    def as_json(self) -> dict[str, Any]:
        reversals = [
            {
                "less": reversal.less.label,
                "more": reversal.more.label,
                "survive": reversal.survive,
                "with_best": reversal.with_best,
            }
            for reversal in self.reversals
        ]
        return asdict(replace(self, reversals=[])) | {"reversals": reversals}


def _falls(less: float, more: float) -> bool:
    return less - more >= NOTABLE


def _gain(before: Value, after: Value) -> float | None:
    return (
        None if before.survive is None or after.survive is None else after.survive - before.survive
    )


def appraise(who: Combatant, plan: Plan, values: dict[str, Value]) -> Valuation:
    things, reversals, now = [], [], values[key(who, AS_IT_IS)]
    for choice in plan.choices:
        steps = [(level, values[key(who, level)]) for level in choice.levels]
        bottom, low = steps[0]
        for number, (level, high) in enumerate(steps[1:], 1):
            wins = margin = None
            if high.wins and low.wins:
                wins = high.wins.rate - low.wins.rate
                margin = math.hypot(high.wins.margin, low.wins.margin)
            gains = _gain(low, high), _gain(now, high), high.harm - low.harm, wins, margin
            things.append(Gain(level.label, bottom.label, number == choice.own, *gains))
        known = [(level, found.survive) for level, found in steps if found.survive is not None]
        for (less, before), (more, after) in pairwise(known if choice.should_help else ()):
            if _falls(before, after):
                best = (before, after) if plan.tactic == [BEST] else None
                reversals.append(Reversal(choice.topic, less, more, (before, after), best))
    things.sort(key=lambda worth: (-round(worth.survive or 0, 9), -round(worth.harm, 9)))
    reversals.sort(key=lambda reversal: reversal.survive[1] - reversal.survive[0])
    stand = plan.stand
    return Valuation(stand.defender, stand.rounds, plan.tactic, plan.fights, things, reversals)


def recheck(encounter: Encounter, plan: Plan, reversal: Reversal, allowance: int) -> Reversal:
    """Whether a reversal under a habit is the habit's fault."""
    best = replace(plan, tactic=[BEST], fights=0)
    chances = []
    for level in (reversal.more, reversal.less):
        if (chance := value(encounter, best, level.fields, allowance).survive) is None:
            return reversal
        chances.append(chance)
    return replace(reversal, with_best=(chances[1], chances[0]))


def tell(valuations: list[Valuation], left_out: list[str], more: Section | None) -> Section:
    """`more` has a game's own look at reversals."""
    text = [
        "Each thing is valued by changing that one thing on the sheet and asking again: the chance "
        "to last a stand, the harm of its own attack and, where fights are quick enough to sample, "
        "the side's chance to win. A sheet with a count changes for all its creatures."
    ]
    findings: list[Finding] = []
    figures: list[Figure] = []
    if not valuations:
        text = ["Nothing could be valued here."]
    else:
        first = valuations[0]
        findings = [*_best_buys(first), *_reversals(valuations)]
        figures = [*_survival_chart(first), *_wins_chart(valuations), _table(valuations)]
        if any(valued.tactic != [BEST] for valued in valuations):
            text.append(
                "Where best play for every variant would take too long, the defender follows "
                "whichever did best on its own sheet: greedy play, or a fixed list of defenses."
            )
    if left_out:
        text.append(
            f"Too large to value in a report: {listed(left_out)}. The first defender, whom "
            "--defender chooses, is allowed the most work."
        )
    if more:
        text, findings, figures = text + more.text, findings + more.findings, figures + more.figures
    return Section("worth", "What things are worth", text, findings, figures)


def _over(worth: Gain) -> str:
    """A rank is valued against the one below, which needs saying. Gear, against having none."""
    return "" if worth.over == _WITHOUT or worth.over.startswith("no ") else f" over {worth.over}"


def _best_buys(valued: Valuation) -> Iterator[Finding]:
    own = [(w, w.survive) for w in valued.things if w.owned and w.survive]
    best = [f"{w.thing} ({signed(gain)}{_over(w)})" for w, gain in own if gain >= NOTABLE][:3]
    under = f" under {valued.how}" * (valued.tactic != [BEST])
    if best:
        text = f"In points, {valued.lasting}{under} owes most to {listed(best)}."
        yield Finding("worth", text)
    gain, thing = max(((w.upgrade or 0, w.thing) for w in valued.things), default=(0, ""))
    if gain >= NOTABLE:
        text = f"The best upgrade tried for {valued.defender}{under} is {thing}"
        yield Finding("upgrade", f"{text}: {signed(gain)} points.")


def _reversals(valuations: list[Valuation]) -> Iterator[Finding]:
    for valued in valuations:
        for reversal in valued.reversals:
            (less, more), how, caveat = reversal.survive, valued.how, ""
            if reversal.with_best is None:
                caveat = " Best play, which was too large to try, may remove this."
            elif _falls(*reversal.with_best):
                (less, more), how = reversal.with_best, "best play"
            else:
                caveat = " Best play removes this."
            text = (
                f"More is worse for {valued.defender}: under {how}, {reversal.more.label} lasts "
                f"{counted(valued.rounds, 'round')} {percent(more)} of the time, "
                f"{points(less - more)} below {reversal.less.label}.{caveat}"
            )
            yield Finding("reversal", text, flag="reversal")
        for worth in valued.things:
            # Twice the interval, since many things are tried and one may look bad by luck.
            if worth.wins and worth.wins_margin and worth.wins < -2 * worth.wins_margin:
                other = "without it" if worth.over == _WITHOUT else f"with {worth.over}"
                text = (
                    f"More is worse for {valued.defender}: under the sheets' tactics, its side "
                    f"wins {points(worth.wins)} less with {worth.thing} than {other}."
                )
                yield Finding("wins_reversal", text, exact=False, flag="reversal")


def _label(worth: Gain) -> str:
    return worth.thing + " •" * worth.owned


def _survival_chart(valued: Valuation) -> Iterator[Figure]:
    known = [(worth, worth.survive) for worth in valued.things if worth.survive is not None]
    if known:
        gains = [gain for _, gain in known]
        yield Bars(
            title=f"What each thing adds to {valued.lasting}",
            note=f"Under {valued.how}. A dot marks what is on the sheet.",
            axis=Axis("", [_label(worth) for worth, _ in known]),
            series=[Series("", gains, list(map(signed, gains)))],
            measure="percentage points of survival",
            unit="points",
        )


def _wins_chart(valuations: list[Valuation]) -> Iterator[Figure]:
    known = [
        (f"{valued.defender}: {worth.thing}", worth.wins, worth.wins_margin)
        for valued in valuations
        for worth in valued.things
        if worth.owned and worth.wins is not None and worth.wins_margin is not None
    ]
    largest = sorted(known, key=lambda entry: -abs(entry[1]))[:_MOST_BARS]
    shown = sorted(largest, key=lambda entry: -entry[1])
    if shown:
        gains = [gain for _, gain, _ in shown]
        intervals = [(gain - margin, gain + margin) for _, gain, margin in shown]
        yield Bars(
            title="What each thing on the sheets adds to its side's chance to win",
            basis=f"{sampled(valuations[0].fights)} for each",
            note="Lines are 95% intervals."
            + " The table has the rest." * (len(known) > len(shown)),
            axis=Axis("", [label for label, *_ in shown]),
            series=[Series("", gains, list(map(signed, gains)), intervals)],
            measure="percentage points of wins",
            unit="points",
        )


def _table(valuations: list[Valuation]) -> Figure:
    fights, rows = valuations[0].fights, []
    for valued in valuations:
        rows.append([f"{valued.defender}: {counted(valued.rounds, 'round')}, {valued.how}"])
        for worth in valued.things:
            survive = "too large" if worth.survive is None else signed(worth.survive)
            harm = f"{worth.harm:+.2f}".replace("-", "−") if abs(worth.harm) >= 0.005 else "0"
            rows.append([_label(worth), worth.over, survive, harm])
            if worth.wins is not None and worth.wins_margin is not None:
                rows[-1].append(f"{signed(worth.wins)} ±{worth.wins_margin * 100:.1f}")
    return TableFigure(
        title="Everything that was valued, ranked",
        basis=f"Exact, but wins are sampled: {fights:,} fights each" if fights else EXACT,
        note="Survival and wins are in percentage points. Harm is all that its own attack costs "
        "an enemy who makes no choice of defense. A dot marks what is on the sheet.",
        columns=["thing", "compared with", ">survival", ">harm", ">wins"][: 4 + bool(fights)],
        rows=rows,
    )
