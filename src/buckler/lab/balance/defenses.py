"""Each defense's share of best play, and the survival lost by banning it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.sheet import BEST, GREEDY, kind_of
from buckler.core.words import counted, percent
from buckler.engine.exact.stand_walk import Play
from buckler.errors import TooLarge
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, points, spoken
from buckler.lab.balance.setups import BoundedStand, Pair, attackers, distinct, longest, one_attack
from buckler.lab.figures import (
    Axis,
    Figure,
    Lines,
    Series,
    Shares,
    TableFigure,
    bars,
    lasting,
    signed,
)

NOTHING = 1e-9
"""A difference this small is rounding."""
_TOO_SAFE = 0.9
_SCOUTED_ROUNDS = (5, 10, 20, 40)
_NEVER = {
    "never": "For {who}, {what} is never worth using: a ban costs nothing.",
    "never_safer": "For {who}, {what} never helps to last longer: its only use is to hit back.",
    "never_chosen": "For {who}, {what} is only a last resort: it is never the better choice.",
}


@dataclass(frozen=True)
class Use:
    """One defense that is legal at some point of a stand."""

    defense: str
    share: float
    """Of the attacks met in best play."""
    greedy_share: float
    lost_by_ban: float
    lost_by_always: float
    """From using it whenever it is legal, and otherwise nothing."""


@dataclass(frozen=True)
class StandStudy:
    defender: str
    rounds: int
    cut_from: int | None
    """The rounds that were wanted, where they were too many to work out."""
    best: Play
    greedy: Play
    uses: list[Use]
    """The no-choice defense is first."""
    needless: list[str]
    """Defenses that can all be banned together at no cost."""
    outcomes: int
    """The size of the work."""

    @property
    def in_doubt(self) -> bool:
        """Whether it is far enough from a certainty for a choice to show."""
        return NOTABLE < self.best.survive < 1 - NOTABLE

    @property
    def lasting(self) -> str:
        return lasting(self.defender, self.rounds)

    def as_json(self) -> dict[str, Any]:
        return {
            "defender": self.defender,
            "rounds": self.rounds,
            "cut_from": self.cut_from,
            "survive": self.best.survive,
            "greedy": self.greedy.survive,
            "defenses": [asdict(use) for use in self.uses],
        }


def even_odds(bounded: BoundedStand, tactic: str) -> int:
    """The number of rounds that a tactic lasts with a chance nearest to one half."""
    chances: tuple[float, ...] = (0.0,)
    for rounds in _SCOUTED_ROUNDS:
        scouted = longest(rounds, lambda n: bounded.play(n, tactic))
        chances = scouted[1].by_round if scouted else chances
        if len(chances) < rounds or chances[-1] < 0.5:
            break
    # Of equals, the longest for one who can't lose, and the shortest for one who can't last.
    lengths = sorted(range(1, len(chances) + 1), reverse=chances[0] > 0)
    return min(lengths, key=lambda n: abs(chances[n - 1] - 0.5))


def measure(
    encounter: Encounter, name: str, rounds: int | None, allowance: int
) -> StandStudy | None:
    """None where even one round is too large."""
    bounded = BoundedStand(encounter, name, allowance)
    wanted = rounds or even_odds(bounded, GREEDY)
    with suppress(TooLarge):
        if not rounds and bounded.play(wanted).survive > _TOO_SAFE:
            wanted = max(wanted, even_odds(bounded, BEST))

    def study(rounds: int) -> StandStudy:
        best, greedy = bounded.play(rounds), bounded.play(rounds, GREEDY)
        uses = list(_uses(bounded, rounds, best, greedy))
        # Of two that could each stand in for the other, only the less used is needless.
        needless: list[str] = []
        for use in sorted(uses[1:], key=lambda use: use.share):
            ban = [*needless, use.defense]
            if use.lost_by_ban < NOTHING and (
                not use.share or best.survive - bounded.play(rounds, without=ban).survive < NOTHING
            ):
                needless = ban
        cut_from = wanted if rounds < wanted else None
        size = bounded.stand.outcomes
        return StandStudy(name, rounds, cut_from, best, greedy, uses, needless, size)

    found = longest(wanted, study)
    return found[1] if found else None


def _uses(bounded: BoundedStand, rounds: int, best: Play, greedy: Play) -> Iterator[Use]:
    shares, greedy_shares = best.shares(), greedy.shares()
    for defense in bounded.stand.defender.fighter.defense_names:
        always = bounded.play(rounds, [defense])
        if defense in always.shares() or defense in shares:
            banned = bounded.play(rounds, without=[defense]) if defense in shares else best
            lost = (max(0.0, best.survive - play.survive) for play in (banned, always))
            yield Use(defense, shares.get(defense, 0.0), greedy_shares.get(defense, 0.0), *lost)


def tell(encounter: Encounter, stands: list[StandStudy], left_out: list[str]) -> Section:
    text = [
        "In a stand, one defender meets every enemy's attacks, round after round, and tries only "
        "to stay in the fight. Best play picks each defense so as to make that likeliest. A ban "
        "takes one defense away and lets best play adapt."
    ]
    if cut := [stand for stand in stands if stand.cut_from]:
        told = listed(f"{s.defender} ({s.rounds} of {s.cut_from})" for s in cut)
        text.append(f"To keep the work bounded, there are fewer rounds than wanted for {told}.")
    if left_out:
        text.append(
            f"No stand was worked out for {listed(left_out)}: too large, or too many, for a "
            "report. The sampled tables above give the defenses that they use."
        )
    if not stands:
        text = text[1:] or ["Nobody here can be attacked, so there is no defense to study."]
        return Section("defenses", "The defenses", text)
    first = stands[0]
    findings = [_survival(first), *_never(encounter, stands), *_always(stands)]
    figures = [_shares(encounter, stands), _bans(first), _by_round(first), _table(stands)]
    return Section("defenses", "The defenses", text, findings, figures)


def _survival(stand: StandStudy) -> Finding:
    best, greedy = stand.best.survive, stand.greedy.survive
    text = (
        f"Alone against every enemy, {stand.lasting} is {percent(best)} with the best defense, "
        f"and {percent(greedy)} with the greedy one, which looks at each attack alone."
    )
    needed = max(stand.uses[1:], key=lambda use: use.lost_by_ban, default=None)
    if needed and needed.lost_by_ban >= NOTABLE:
        text += (
            f" The defense most missed is {_quoted(spoken(needed.defense))}: banning it "
            f"costs {points(needed.lost_by_ban)}."
        )
    if not stand.in_doubt:
        text += " That is too near a certainty to judge its defenses by."
    return Finding("survival", text)


def _called(use: Use, stand: StandStudy) -> str:
    """By its kind where it is the only one, so that defenders' findings can be told together."""
    kinds = [kind_of(other.defense) for other in stand.uses]
    return spoken(kind if kinds.count(kind := kind_of(use.defense)) == 1 else use.defense)


def _hitting_back(encounter: Encounter, stand: StandStudy) -> set[str]:
    """Where defenses can hurt attackers, those that greedy takes in the stand or one on one."""
    who = encounter[stand.defender]
    if who.fighter.backlash_name is None:
        return set()
    foes = distinct(attackers(encounter, who))
    alone = {one_attack(encounter, Pair(who, foe)).greedy for foe in foes}
    return alone | {use.defense for use in stand.uses if use.greedy_share}


def _never(encounter: Encounter, stands: list[StandStudy]) -> Iterator[Finding]:
    """A defense that is legal, and that best play has no need of."""
    users: dict[tuple[str, str], list[str]] = {}
    for stand in stands:
        fallback, *choices = stand.uses
        hitting_back = _hitting_back(encounter, stand)
        idle = [
            ("never_safer" if use.defense in hitting_back else "never", use)
            for use in choices
            if use.defense in stand.needless
        ]
        # Doing nothing is no defense to flag.
        needless = fallback.lost_by_ban < NOTHING and fallback.lost_by_always >= NOTABLE
        if needless and fallback.defense != "none":
            idle.append(("never_chosen", fallback))
        for kind, use in idle if stand.in_doubt else ():
            users.setdefault((kind, _called(use, stand)), []).append(stand.defender)
    alike: dict[tuple[str, str], list[str]] = {}
    for (kind, defense), names in users.items():
        alike.setdefault((kind, listed(names)), []).append(defense)
    for (kind, who), defenses in alike.items():
        told = _NEVER[kind].format(who=who, what=listed(map(_quoted, defenses), "or"))
        yield Finding(kind, told, flag="" if kind == "never_safer" else "never worth it")


def _quoted(defense: str) -> str:
    return f"“{defense}”"


def _always(stands: list[StandStudy]) -> Iterator[Finding]:
    """A defense that leaves nothing to think about."""
    users: dict[str, list[str]] = {}
    for stand in stands:
        use = min(stand.uses, key=lambda use: round(use.lost_by_always, 9))
        matters = max(other.lost_by_always for other in stand.uses) >= NOTABLE
        if stand.in_doubt and matters and use.lost_by_always < NOTABLE:
            users.setdefault(_called(use, stand), []).append(stand.defender)
    for defense, names in users.items():
        text = (
            f"The choice is obvious for {listed(names)}: taking {_quoted(defense)} whenever it is "
            f"legal comes within {points(NOTABLE)} of best play."
        )
        yield Finding("always", text, flag="always best")


def _shares(encounter: Encounter, stands: list[StandStudy]) -> Figure:
    names = (name for s in stands for name in encounter[s.defender].fighter.defense_names)

    def share(stand: StandStudy, kind: str) -> float:
        return sum(use.share for use in stand.uses if kind_of(use.defense) == kind)

    return Shares(
        title="Each defense's share of best play",
        note="The first defense also counts attacks that no other could meet.",
        axis=Axis("", [stand.defender for stand in stands]),
        series=[
            Series(spoken(kind), [share(stand, kind) for stand in stands])
            for kind in dict.fromkeys(map(kind_of, names))
        ],
        measure="share of the attacks met",
    )


def _bans(stand: StandStudy) -> Figure:
    ranked = sorted(stand.uses, key=lambda use: -use.lost_by_ban)
    return bars(
        f"What a ban does to {stand.lasting}",
        {"": {spoken(use.defense): -use.lost_by_ban for use in ranked}},
        "percentage points",
        "points",
        note=f"With every defense allowed, the chance is {percent(stand.best.survive)}.",
    )


def _by_round(stand: StandStudy) -> Figure:
    plays = {"best play": stand.best, GREEDY: stand.greedy}
    return Lines(
        title=f"{stand.defender}, round by round",
        note=f"Best play aims at lasting all {counted(stand.rounds, 'round')}.",
        axis=Axis("round", list(range(stand.rounds + 1))),
        series=[Series(name, [1.0, *play.by_round]) for name, play in plays.items()],
        measure="chance to be in the fight",
    )


def _table(stands: list[StandStudy]) -> Figure:
    rows = []
    for stand in stands:
        rows.append([f"{stand.lasting}: {percent(stand.best.survive)}"])
        for use in stand.uses:
            lost = (signed(-loss) for loss in (use.lost_by_ban, use.lost_by_always))
            rows.append([spoken(use.defense), percent(use.share), *lost])
    return TableFigure(
        title="Every defense that is ever legal",
        note="The last two columns are percentage points of survival, beside best play.",
        columns=["defense", ">share of best play", ">if banned", ">if always chosen"],
        rows=rows,
    )
