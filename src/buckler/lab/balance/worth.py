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
from buckler.lab.balance.bench import (
    Bounded,
    Fields,
    Pair,
    altered,
    attackers,
    one_attack,
)
from buckler.lab.balance.defenses import Standing
from buckler.lab.balance.outcome import SEED
from buckler.lab.balance.section import TELLING, Finding, Section, listed, points, signed, spoken
from buckler.lab.figures import EXACT, Axis, Bars, Figure, Series, Table, lasting, sampled

FEWEST_FIGHTS = 2_000
_MOST_BARS = 16
_WITHOUT = "the sheet without it"


class Rung(NamedTuple):
    label: str
    fields: Fields


class Ladder(NamedTuple):
    """Less to more of one thing. Each rung is valued against the lowest."""

    topic: str
    rungs: Sequence[Rung]
    own: int | None
    """The rung that the sheet has, if any."""
    should_help: bool = True


def piece(topic: str, label: str, without: Fields) -> Ladder:
    """One thing that the sheet has. A weapon can cost a defense, so it needn't help to last."""
    return Ladder(topic, [Rung(_WITHOUT, without), Rung(label, {})], 1, topic != "weapon")


def owned(ladders: Sequence[Ladder]) -> list[Ladder]:
    """Only what the sheet has."""
    return [
        ladder._replace(rungs=[ladder.rungs[0], ladder.rungs[ladder.own]], own=1)
        for ladder in ladders
        if ladder.own
    ]


AS_IT_IS = Rung("the sheet", {})


@dataclass(frozen=True)
class Plan:
    """How one defender's ladders are valued."""

    standing: Standing
    ladders: list[Ladder]
    tactic: list[str]
    outcomes: int
    """About how much work it takes."""
    fights: int = 0


def key(who: Combatant, rung: Rung) -> str:
    """Rungs that come to the same sheet have the same key, and are valued once."""
    sheet = who.sheet.written() | {"tactics": None, "state": None} | dict(rung.fields)
    return str(who.sheet.read(sheet).written())


def variants(who: Combatant, ladders: Sequence[Ladder]) -> dict[str, Fields]:
    rungs = [AS_IT_IS, *(rung for ladder in ladders for rung in ladder.rungs)]
    return {key(who, rung): rung.fields for rung in reversed(rungs)}


def plan(who: Combatant, standing: Standing, ladders: list[Ladder], allowance: int) -> Plan | None:
    """Best play if the allowance covers it, or else a fixed habit; failing that, fewer things."""
    # Greedy works out every option, and a list only its own pick.
    by_habit = standing.greedy_outcomes // (1 if standing.habit == [GREEDY] else 2)
    ways = ([BEST], standing.outcomes), (standing.habit, by_habit)
    for tried in filter(None, (ladders, owned(ladders))):
        for tactic, size in ways:
            if (outcomes := len(variants(who, tried)) * size) <= allowance:
                return Plan(standing, tried, tactic, outcomes)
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
    who = encounter[plan.standing.defender]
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
            stand = Bounded(variant, who.name, allowance)
            survive = stand.play(plan.standing.rounds, tactic or GREEDY).survive
    wins = simulate(variant, plan.fights, SEED, threads=1).rates[who.side] if plan.fights else None
    return Value(survive, _harm(variant, variant[who.name]), wins)


@dataclass(frozen=True)
class Worth:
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
    less: Rung
    more: Rung
    survive: tuple[float, float]
    with_best: tuple[float, float] | None
    """The same two under best play, where that could be worked out."""


@dataclass(frozen=True)
class Appraisal:
    defender: str
    rounds: int
    tactic: list[str]
    fights: int
    things: list[Worth]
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
    return less - more >= TELLING


def _gain(before: Value, after: Value) -> float | None:
    return (
        None if before.survive is None or after.survive is None else after.survive - before.survive
    )


def appraise(who: Combatant, plan: Plan, values: dict[str, Value]) -> Appraisal:
    things, reversals, now = [], [], values[key(who, AS_IT_IS)]
    for ladder in plan.ladders:
        steps = [(rung, values[key(who, rung)]) for rung in ladder.rungs]
        bottom, low = steps[0]
        for number, (rung, high) in enumerate(steps[1:], 1):
            wins = margin = None
            if high.wins and low.wins:
                wins = high.wins.rate - low.wins.rate
                margin = math.hypot(high.wins.margin, low.wins.margin)
            gains = _gain(low, high), _gain(now, high), high.harm - low.harm, wins, margin
            things.append(Worth(rung.label, bottom.label, number == ladder.own, *gains))
        known = [(rung, found.survive) for rung, found in steps if found.survive is not None]
        for (less, before), (more, after) in pairwise(known if ladder.should_help else ()):
            if _falls(before, after):
                best = (before, after) if plan.tactic == [BEST] else None
                reversals.append(Reversal(ladder.topic, less, more, (before, after), best))
    things.sort(key=lambda worth: (-round(worth.survive or 0, 9), -round(worth.harm, 9)))
    reversals.sort(key=lambda reversal: reversal.survive[1] - reversal.survive[0])
    standing = plan.standing
    return Appraisal(
        standing.defender, standing.rounds, plan.tactic, plan.fights, things, reversals
    )


def recheck(encounter: Encounter, plan: Plan, reversal: Reversal, allowance: int) -> Reversal:
    """Whether a reversal under a habit is the habit's fault."""
    best = replace(plan, tactic=[BEST], fights=0)
    chances = []
    for rung in (reversal.more, reversal.less):
        if (chance := value(encounter, best, rung.fields, allowance).survive) is None:
            return reversal
        chances.append(chance)
    return replace(reversal, with_best=(chances[1], chances[0]))


def tell(appraisals: list[Appraisal], left_out: list[str], more: Section | None) -> Section:
    """`more` has a game's own look at reversals."""
    text = [
        "Each thing is valued by changing that one thing on the sheet and asking again: the chance "
        "to last a stand, the harm of its own attack and, where fights are quick enough to sample, "
        "the side's chance to win. A sheet with a count changes for all its creatures."
    ]
    findings: list[Finding] = []
    figures: list[Figure] = []
    if not appraisals:
        text = ["Nothing could be valued here."]
    else:
        first = appraisals[0]
        findings = [*_best_buys(first), *_reversals(appraisals)]
        figures = [*_survival_chart(first), *_wins_chart(appraisals), _table(appraisals)]
        if any(appraisal.tactic != [BEST] for appraisal in appraisals):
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


def _over(worth: Worth) -> str:
    """A rank is valued against the one below, which needs saying. Gear, against having none."""
    return "" if worth.over == _WITHOUT or worth.over.startswith("no ") else f" over {worth.over}"


def _best_buys(appraisal: Appraisal) -> Iterator[Finding]:
    own = [(w, w.survive) for w in appraisal.things if w.owned and w.survive]
    best = [f"{w.thing} ({signed(gain)}{_over(w)})" for w, gain in own if gain >= TELLING][:3]
    under = f" under {appraisal.how}" * (appraisal.tactic != [BEST])
    if best:
        text = f"In points, {appraisal.lasting}{under} owes most to {listed(best)}."
        yield Finding("worth", text)
    gain, thing = max(((w.upgrade or 0, w.thing) for w in appraisal.things), default=(0, ""))
    if gain >= TELLING:
        text = f"The best upgrade tried for {appraisal.defender}{under} is {thing}"
        yield Finding("upgrade", f"{text}: {signed(gain)} points.")


def _reversals(appraisals: list[Appraisal]) -> Iterator[Finding]:
    for appraisal in appraisals:
        for reversal in appraisal.reversals:
            (less, more), how, caveat = reversal.survive, appraisal.how, ""
            if reversal.with_best is None:
                caveat = " Best play, which was too large to try, may remove this."
            elif _falls(*reversal.with_best):
                (less, more), how = reversal.with_best, "best play"
            else:
                caveat = " Best play removes this."
            text = (
                f"More is worse for {appraisal.defender}: under {how}, {reversal.more.label} lasts "
                f"{counted(appraisal.rounds, 'round')} {percent(more)} of the time, "
                f"{points(less - more)} below {reversal.less.label}.{caveat}"
            )
            yield Finding("reversal", text, flag="reversal")
        for worth in appraisal.things:
            # Twice the interval, since many things are tried and one may look bad by luck.
            if worth.wins and worth.wins_margin and worth.wins < -2 * worth.wins_margin:
                other = "without it" if worth.over == _WITHOUT else f"with {worth.over}"
                text = (
                    f"More is worse for {appraisal.defender}: under the sheets' tactics, its side "
                    f"wins {points(worth.wins)} less with {worth.thing} than {other}."
                )
                yield Finding("wins_reversal", text, exact=False, flag="reversal")


def _label(worth: Worth) -> str:
    return worth.thing + " •" * worth.owned


def _survival_chart(appraisal: Appraisal) -> Iterator[Figure]:
    known = [(worth, worth.survive) for worth in appraisal.things if worth.survive is not None]
    if known:
        gains = [gain for _, gain in known]
        yield Bars(
            title=f"What each thing adds to {appraisal.lasting}",
            note=f"Under {appraisal.how}. A dot marks what is on the sheet.",
            axis=Axis("", [_label(worth) for worth, _ in known]),
            series=[Series("", gains, list(map(signed, gains)))],
            measure="percentage points of survival",
            unit="points",
        )


def _wins_chart(appraisals: list[Appraisal]) -> Iterator[Figure]:
    known = [
        (f"{appraisal.defender}: {worth.thing}", worth.wins, worth.wins_margin)
        for appraisal in appraisals
        for worth in appraisal.things
        if worth.owned and worth.wins is not None and worth.wins_margin is not None
    ]
    largest = sorted(known, key=lambda entry: -abs(entry[1]))[:_MOST_BARS]
    shown = sorted(largest, key=lambda entry: -entry[1])
    if shown:
        gains = [gain for _, gain, _ in shown]
        intervals = [(gain - margin, gain + margin) for _, gain, margin in shown]
        yield Bars(
            title="What each thing on the sheets adds to its side's chance to win",
            basis=f"{sampled(appraisals[0].fights)} for each",
            note="Lines are 95% intervals."
            + " The table has the rest." * (len(known) > len(shown)),
            axis=Axis("", [label for label, *_ in shown]),
            series=[Series("", gains, list(map(signed, gains)), intervals)],
            measure="percentage points of wins",
            unit="points",
        )


def _table(appraisals: list[Appraisal]) -> Figure:
    fights, rows = appraisals[0].fights, []
    for appraisal in appraisals:
        rows.append(
            [f"{appraisal.defender}: {counted(appraisal.rounds, 'round')}, {appraisal.how}"]
        )
        for worth in appraisal.things:
            survive = "too large" if worth.survive is None else signed(worth.survive)
            harm = f"{worth.harm:+.2f}".replace("-", "−") if abs(worth.harm) >= 0.005 else "0"
            rows.append([_label(worth), worth.over, survive, harm])
            if worth.wins is not None and worth.wins_margin is not None:
                rows[-1].append(f"{signed(worth.wins)} ±{worth.wins_margin * 100:.1f}")
    return Table(
        title="Everything that was valued, ranked",
        basis=f"Exact, but wins are sampled: {fights:,} fights each" if fights else EXACT,
        note="Survival and wins are in percentage points. Harm is all that its own attack costs "
        "an enemy who makes no choice of defense. A dot marks what is on the sheet.",
        columns=["thing", "compared with", ">survival", ">harm", ">wins"][: 4 + bool(fights)],
        rows=rows,
    )
