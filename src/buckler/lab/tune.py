"""A search for house rules under which every defense is worth having."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.fields import whole
from buckler.core.rules import HouseRules
from buckler.engine.exact.stand import Stand
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput, TooLarge
from buckler.jobs.pool import gather, waiting
from buckler.lab.balance.game_report import report_for
from buckler.lab.balance.rule_steps import steps
from buckler.lab.outlook import Judge, Outlook, learned

WORTH_HAVING = 0.01
"""What banning a defense has to cost."""
HOPELESS = 0.0001
"""No ban can cost more than the chance to last, so below this nothing is tried."""
_AS_GOOD = 0.001  # more changes have to gain this much over fewer
_LEAST = 0.0002  # added to a ban's cost, so that ratios of costs near 0 stay sane
_OUTCOMES = 20_000_000  # allowed for each number of changes
_FEWEST_SETS, _MOST_SETS = 10, 60
_SHOWN = 2

Changes = frozenset[tuple[str, Any]]
Bans = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Candidate:
    rules: dict[str, Any]
    """Only those that change."""
    bans: dict[str, float]
    """What banning each defense takes from `survive`."""
    survive: float
    """The chance to last the stand, by the defenses that last longest."""
    fight: Outlook | None = None
    """The whole fight under these rules, by everyone's tactics."""

    @property
    def cheapest(self) -> float:
        return min(self.bans.values())

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "cheapest": self.cheapest,
            "fight": self.fight and self.fight.as_json(),
        }


@dataclass(frozen=True)
class Tuning:
    """The house rules that `tune` found."""

    defender: str
    """Whose defenses were weighed."""
    side: str
    """Its side."""
    rounds: int
    """The length of the stand."""
    tried: int
    """How many sets of house rules were tried."""
    in_force: Candidate
    """What each defense is worth under the house rules as they are."""
    candidates: tuple[Candidate, ...]
    """Those that make every defense worth having lead, by fewest changes; then by cheapest ban."""

    def as_json(self) -> dict[str, Any]:
        candidates = [one.as_json() for one in self.candidates]
        return vars(self) | {"in_force": self.in_force.as_json(), "candidates": candidates}


def tune(
    encounter: Encounter,
    defender: str,
    rounds: int = 4,
    *,
    changes: int = 3,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Change up to so many house rules, until banning any defense costs a point of one stand.

    With no `executor`, the work is done in this process.
    """
    rounds = whole(rounds, 1, limits.ROUNDS, "rounds")
    changes = whole(changes, 0, limits.TUNE_CHANGES, "changes")
    stand = Stand(encounter, defender)
    who, legal = stand.defender, stand.compare(rounds, progress=waiting(progress)).tactics
    named = report_for(encounter.game).bans(who)
    bans = {name: kinds for name, kinds in named.items() if any(kind in legal for kind in kinds)}
    if not bans:
        raise BadInput(f"{who.name} never has a choice of defense here.", "defender")
    measure = partial(_measure, encounter, who.name, rounds, bans)
    now = _costs(stand, rounds, bans, {})
    found: dict[Changes, Candidate] = {frozenset(): now}
    most = min(_MOST_SETS, max(_FEWEST_SETS, _OUTCOMES // max(1, stand.outcomes)))
    sets: list[Changes] = [
        frozenset([(name, value)])
        for name, value in steps(encounter.rules)
        if name not in HouseRules.model_fields  # the order of turns and the like favor no defense
    ]

    def tell(done: int, _: int | None) -> None:
        if progress:
            progress(len(found) + done, None)

    for size in range(1, changes + 1) if now.survive >= HOPELESS else ():
        sets = _promising(found, size)[:most] if size > 1 else sets
        answers = gather(executor, [partial(measure, one) for one in sets], tell)
        found |= {one: answer for one, answer in zip(sets, answers, strict=True) if answer}

    shown = _winners(list(found.values()))
    judged = [now, *(one for one in shown if one.rules)]
    judge = Judge(like=learned(encounter, waiting(tell)), toll=True)
    jobs = [partial(judge, encounter.with_rules(one.rules)) for one in judged]
    fights = gather(executor, jobs, waiting(tell))  # these try no further sets
    whole_fights = {id(c): replace(c, fight=fight) for c, fight in zip(judged, fights, strict=True)}
    winners = tuple(whole_fights[id(one)] for one in shown)
    return Tuning(who.name, who.side, rounds, len(found), whole_fights[id(now)], winners)


def _costs(stand: Stand, rounds: int, bans: Bans, rules: dict[str, Any]) -> Candidate:
    survive = stand.play(rounds).survive
    left = {name: stand.play(rounds, without=kinds).survive for name, kinds in bans.items()}
    return Candidate(rules, {name: max(0.0, survive - left[name]) for name in bans}, survive)


def _measure(
    encounter: Encounter, defender: str, rounds: int, bans: Bans, changes: Changes
) -> Candidate | None:
    """None for rules that this encounter can't have, or that make its stand too large."""
    rules = {name: list(v) if isinstance(v, tuple) else v for name, v in sorted(changes)}
    try:
        return _costs(Stand(encounter.with_rules(rules), defender), rounds, bans, rules)
    except (BadInput, TooLarge):
        return None


def _promising(found: Mapping[Changes, Candidate], size: int) -> list[Changes]:
    """Sets of one more change, ranked as if it scaled each ban's cost just as it does alone."""
    logs = {
        changes: [math.log(cost + _LEAST) for cost in one.bans.values()]
        for changes, one in found.items()
    }
    usual = logs[frozenset()]
    singles = [step for step in logs if len(step) == 1]
    guesses: dict[Changes, list[float]] = {}
    for changes in (changes for changes in logs if len(changes) == size - 1):
        for step in (step for step in singles if len(dict(changes | step)) == size):
            costs = [a + b - c for a, b, c in zip(logs[changes], logs[step], usual, strict=True)]
            # Near the cheapest, but a set that lifts one of two cheap bans is on its way too.
            guesses.setdefault(changes | step, []).append(-sum(math.exp(-cost) for cost in costs))
    return sorted(guesses, key=lambda changes: -round(max(guesses[changes]), 6))


def _winners(found: list[Candidate]) -> list[Candidate]:
    """The first few, and the strongest with each number of changes."""
    found.sort(key=lambda one: (-round(one.cheapest, 12), len(one.rules)))
    leaders = {len(one.rules): one for one in reversed(found)}
    kept = [
        one
        for one in found
        if all(
            one.cheapest >= leader.cheapest + _AS_GOOD
            for size, leader in leaders.items()
            if size < len(one.rules)
        )
    ]
    kept.sort(key=lambda one: len(one.rules) if one.cheapest >= WORTH_HAVING else math.inf)
    return [one for n, one in enumerate(kept) if n < _SHOWN or one is leaders[len(one.rules)]]
