"""Which of our rulings move the verdict most, and by how much.

Studying the fight afresh under every other value of every ruling would take longer than the rest
of the report. So each value gets a quick look, with no new study, and only those that seem to
matter most get a study of their own. The look has dice of its own, so that its luck in picking them
doesn't inflate their figures.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from buckler.core.encounter import Encounter
from buckler.core.rules import RuleInForce
from buckler.core.words import plain, shown
from buckler.engine.estimates.policy import Policy
from buckler.errors import BadInput
from buckler.lab.balance.rule_steps import steps
from buckler.lab.balance.section import NOTABLE, Finding, Section, either, in_words, listed
from buckler.lab.balance.whole_fight import LOPSIDED
from buckler.lab.figures import TableFigure, bars, chance, signed, with_margin
from buckler.lab.outlook import SEED, Estimate, Judge, Outlook, by_habit

MEASURED = 4
_LOOK_SHARE, _FEWEST_FIGHTS = 0.06, 100  # the share is of the report's own fights
_TOLL_WEIGHT = 0.25  # beside wins, so that the toll decides only where wins hardly move


class Alternative(NamedTuple):
    """One ruling, decided otherwise."""

    ruling: RuleInForce
    value: Any
    encounter: Encounter

    def __str__(self) -> str:
        return in_words(self.ruling.name, self.value)


def alternatives(encounter: Encounter, unfinished: bool) -> Iterator[Alternative]:
    """For each house rule that is ours, and that the encounter leaves as we set it."""
    ours = {
        rule.name: rule
        for rule in encounter.rules.in_force()
        if rule.source == "ruling" and rule.value == rule.default
    }
    # One round more or less would show nothing, and neither would a limit that no fight reaches.
    changes = [(name, value) for name, value in steps(encounter.rules) if name != "max_rounds"]
    changes += [("max_rounds", 2 * encounter.rules.max_rounds)] * unfinished
    for name, value in changes:
        written = list(value) if isinstance(value, tuple) else value
        if name in ours:
            with suppress(BadInput):  # out of range, or someone's state can't exist under it
                yield Alternative(ours[name], written, encounter.with_rules({name: written}))


@dataclass(frozen=True)
class Effect:
    alternative: Alternative
    win: Estimate
    shift: Estimate
    """In the chance to win."""
    down: Estimate | None
    """The change in the chance that one of the side goes down, where fights were simulated."""
    basis: str

    @classmethod
    def of(cls, alternative: Alternative, found: Outlook, now: Outlook, side: str) -> "Effect":
        down = found.toll(side).minus(now.toll(side)) if found.simulation else None
        # Like is set against like: a sample against the sample on the same dice.
        win, before = found.win(side), now if found.solution else replace(now, solution=None)
        return cls(alternative, win, win.minus(before.win(side)), down, found.basis)

    def as_json(self) -> dict[str, Any]:
        ruling, value, _ = self.alternative
        figures = {"win": self.win, "shift": self.shift, "down": self.down}
        named = {"rule": ruling.name, "ours": ruling.value, "value": value, "basis": self.basis}
        return named | {key: one and one._asdict() for key, one in figures.items()}


@dataclass(frozen=True)
class Effects:
    side: str
    win: Estimate
    """Under our rulings."""
    measured: list[Effect]
    """The greatest shift first."""
    passed_over: list[Alternative]

    def as_json(self) -> dict[str, Any]:
        rest = [{"rule": one.ruling.name, "value": one.value} for one in self.passed_over]
        measured = [one.as_json() for one in self.measured]
        return {"win": self.win._asdict(), "measured": measured, "passed_over": rest}


class Plan:
    """The quick `looks` to take: at the encounter as it is, and then at each alternative."""

    def __init__(self, encounter: Encounter, side: str, now: Outlook, like: Policy | None) -> None:
        self._side, unfinished = side, bool(now.sampled.unfinished)
        self._others = [] if encounter.over else list(alternatives(encounter, unfinished))
        fights = max(_FEWEST_FIGHTS, int(now.sampled.fights * _LOOK_SHARE))
        look = Judge(None, SEED + 1, like, exact=False, effort=0).as_good_as(fights)
        seen = [encounter, *(one.encounter for one in self._others)] if self._others else []
        # Where nothing was learned that a look could play by, greedy stands in for best play.
        self.looks = [partial(look, one if like else by_habit(one)) for one in seen]

    def likeliest(self, looks: list[Outlook]) -> list[Alternative]:
        """Those worth measuring: of each ruling, at most one that helps and one that harms."""
        side = self._side
        worth = [look.win(side).value - _TOLL_WEIGHT * look.toll(side).value for look in looks]
        gains = zip((one - worth[0] for one in worth[1:]), self._others, strict=True)
        leaders: dict[tuple[str, bool], Alternative] = {}
        for gain, one in sorted(gains, key=lambda pair: -abs(pair[0])):
            leaders.setdefault((one.ruling.name, gain > 0), one)
        return list(leaders.values())[:MEASURED]

    def effects(self, picked: list[Alternative], outlooks: list[Outlook], now: Outlook) -> Effects:
        found = [Effect.of(*pair, now, self._side) for pair in zip(picked, outlooks, strict=True)]
        found.sort(key=lambda effect: -round(abs(effect.shift.value), 12))
        rest = [one for one in self._others if one not in picked]
        return Effects(self._side, now.win(self._side), found, rest)


def _said(value: object) -> str:
    return plain(shown(value))


def _clear(change: Estimate) -> bool:
    return abs(change.value) > max(change.error, NOTABLE)


def _finding(found: Effects) -> str:
    side, clear = found.side, [one for one in found.measured if _clear(one.shift)]
    if clear:
        top, wins = clear[0], sorted([found.win, *(one.win for one in clear)])
        ruling, before = top.alternative.ruling, top.win.value - top.shift.value
        sampled = bool(top.win.error) and not found.win.error
        base = f" from the {chance(before)} that the same dice give under ours" * sampled
        text = (
            f"Of our rulings, “{plain(ruling.name)}” moves the verdict most: with "
            f"“{_said(top.alternative.value)}” in place of our “{_said(ruling.value)}”, {side} "
            f"wins {chance(*top.win)} of fights ({signed(*top.shift)} points{base})."
        )
        if len(clear) > 1:
            span = f"{chance(*wins[0])} to {chance(*wins[-1])}"
            text += f" One ruling at a time, its wins range from {span}."
    else:
        text = f"No ruling of ours that was tried clearly changes how often {side} wins."
    tolls = [(one.down, one.alternative) for one in found.measured if one.down and _clear(one.down)]
    if tolls and found.win.value >= LOPSIDED:
        down, cause = max(tolls, key=lambda pair: abs(pair[0].value))
        text += f" The chance of losing someone moves most with “{cause}”: {signed(*down)} points."
    return text


def _passed_over(rest: list[Alternative]) -> list[str]:
    values: dict[str, list[str]] = {}
    for one in rest:
        values.setdefault(plain(one.ruling.name), []).append(f"“{_said(one.value)}”")
    told = "; ".join(f"{name} {listed(others, 'or')}" for name, others in values.items())
    text = f"These seemed to matter less in the quick look, and have no figure: {told}."
    return [text] if rest else []


def tell(found: Effects) -> Section:
    basis = either(one.basis for one in found.measured)
    about = (
        "Where the authors are silent, a house rule's value is our own ruling. Each one that this "
        "encounter leaves as we set it was given a quick look at its nearest other values. Those "
        "that seemed to matter most were then studied and played out, on the same dice as the "
        "verdict. Each change applies to every side."
    )
    table = TableFigure(
        title=f"How {found.side} fares with one ruling changed",
        basis=basis,
        note=f"Changes are in points. Under our rulings it wins {with_margin(*found.win)}. "
        "A sampled figure is set against a sample on the same dice.",
        columns=["ruling", "ours", ">wins", ">change", ">someone down", "meaning"],
        rows=[
            [
                str(one.alternative),
                _said(one.alternative.ruling.value),
                with_margin(*one.win),
                signed(*one.shift),
                signed(*one.down) if one.down else "-",
                one.alternative.ruling.meaning,
            ]
            for one in found.measured
        ],
    )
    shifts = {str(one.alternative): one.shift for one in found.measured}
    title = f"How another ruling would change the wins of {found.side}"
    return Section(
        "ruling_effects",
        "How much rests on our rulings?",
        [about, *_passed_over(found.passed_over)],
        [table],
        finding=Finding("rulings", _finding(found), basis),
        picture=bars(title, {"": shifts}, "points of wins", "points", basis),
    )
