"""Which defenses best play chooses over the whole fight, when, and which it never does."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from buckler.core.encounter import Encounter
from buckler.core.tactics import kind_of
from buckler.core.words import percent
from buckler.engine.simulation.simulate import Rate
from buckler.lab.balance.section import Finding, Section, label, listed
from buckler.lab.balance.watching import ANY_ATTACK, Declared, Situations, Watched
from buckler.lab.figures import Axis, Series, Shares, TableFigure
from buckler.lab.outlook import Outlook

SELDOM = 0.01
"""A defense is hardly ever worth taking below this share of the attacks that it could meet."""
_FEWEST = 20  # attacks watched, for anything to be said of them
_MOST_SHEETS = 8
_NOT_OPEN = "·"
_WATCHED = "Sampled: fights watched blow by blow"

Worth = Literal["never", "hardly ever", "sometimes"]


@dataclass(frozen=True)
class Use:
    """One defense of one sheet. The numbers are shares of all the attacks on that sheet."""

    possible: float
    """Where it was legal, and so was another."""
    chosen: float
    worth: Worth


@dataclass(frozen=True)
class Choices:
    """How one sheet meets attacks."""

    fallback: str
    """The defense that is left when no other is legal."""
    forced: float
    defenses: dict[str, Use]
    """Each that it could ever choose."""

    def name(self, defense: str) -> str:
        """A weapon is named only where there are several to defend with."""
        alike = sum(kind_of(other) == kind_of(defense) for other in self.defenses)
        return label(defense if alike > 1 else kind_of(defense))

    def chosen(self, kind: str) -> float:
        return sum(use.chosen for name, use in self.defenses.items() if kind_of(name) == kind)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def choices(
    encounter: Encounter, first: str, outlook: Outlook, watched: Watched
) -> dict[str, Choices]:
    """For each sheet that was seen attacked, led by that of `first`."""
    sheets = {who.sheet.name: who for who in (encounter[first], *encounter.combatants)}
    simulated: dict[str, dict[str, float]] = {name: {} for name in sheets}
    for who in outlook.sampled.combatants:
        uses = simulated[encounter[who.name].sheet.name]
        uses |= {defense: uses.get(defense, 0) + n for defense, n in who.defenses.items()}
    return {
        name: _choices(who.fighter.defense_names, simulated[name], watched[name][ANY_ATTACK])
        for name, who in sheets.items()
        if name in watched and simulated[name]
    }


def _choices(
    known: tuple[str, ...], simulated: Mapping[str, float], answers: Counter[Declared]
) -> Choices:
    """The many simulated fights give the shares, and the few watched ones tell what was legal."""
    shares = {name: simulated.get(name, 0) / sum(simulated.values()) for name in known}
    fallback = next(iter(answers)).legal[0]
    fell_back = sum(n for answer, n in answers.items() if answer.defense == fallback)
    unforced = _tally(answers, fallback)[0] / fell_back if fell_back else 0.0
    forced = shares[fallback] * (1 - unforced)
    shares[fallback] *= unforced
    uses = {}
    for name, share in shares.items():
        taken, chances = _tally(answers, name)
        share = share or taken / answers.total()
        possible = min(max(chances / answers.total(), share), 1.0)
        # Only the watched fights can show that the fallback is never a choice.
        if share or chances >= (_FEWEST if name == fallback else 1):
            seldom = share < SELDOM * possible
            worth: Worth = "never" if not share else "hardly ever" if seldom else "sometimes"
            uses[name] = Use(possible, share, worth)
    return Choices(fallback, forced, uses)


def _tally(answers: Counter[Declared], defense: str) -> tuple[int, int]:
    """How often a defense, or a kind of them, was chosen, and how often it could have been."""
    taken = chances = 0
    for answer, count in answers.items():
        if not answer.forced and any(defense in (one, kind_of(one)) for one in answer.legal):
            chances += count
            taken += count * (defense in (answer.defense, kind_of(answer.defense)))
    return taken, chances


def _often(share: float) -> str:
    """A share of sampled attacks, which is no proof of 0% or 100%."""
    if math.isnan(share):
        return _NOT_OPEN
    return "never" if share <= 0 else "always" if share >= 1 else percent(share, 0)


def _habits(name: str, its: Choices) -> str:
    kinds = {kind: its.chosen(kind) for kind in map(kind_of, its.defenses) if its.chosen(kind)}
    usual = sorted(kinds, key=lambda kind: -kinds[kind])[:3]
    fallback = f"“{label(its.fallback)}”"
    if not usual:
        return f"{name} never has a choice of defense: every attack is met with {fallback}."
    if kinds[usual[0]] >= 1:
        return f"Playing to win, {name} always chooses “{label(usual[0])}”."
    told = (
        f"“{label(kind)}” for {_often(kinds[kind])}" + " of attacks" * (kind == usual[0])
        for kind in usual
    )
    forced = f" For {_often(its.forced)} there is no choice: {fallback} is forced."
    return f"Playing to win, {name} chooses {listed(told)}." + forced * bool(its.forced)


def _when(situations: Situations, fallback: str) -> str:
    """The situation that most surely makes one defense a likelier choice, if any does."""
    widest, text = 0.0, ""
    for situation, here in situations.items():
        elsewhere = situations[ANY_ATTACK] - here
        for kind in dict.fromkeys(kind_of(answer.defense) for answer in here):
            tallies = _tally(here, kind), _tally(elsewhere, kind)
            if min(chances for _, chances in tallies) < _FEWEST:
                continue
            often, seldom = (Rate.of(*tally) for tally in tallies)
            # Doing nothing is seldom news: it is what is left.
            gap = (often.low - seldom.high) / (4 if kind == fallback else 1)
            if gap > widest:
                shares = f"{_often(often.rate)}, and otherwise {_often(seldom.rate)}"
                widest = gap
                text = f" Where it can be, “{label(kind)}” is chosen most {situation}: {shares}."
    return text


def _worthless(found: Mapping[str, Choices], worth: Worth) -> Iterator[str]:
    """Each defense that is worth so little, and to whom."""
    who: dict[str, list[str]] = {}
    for sheet, its in found.items():
        for defense, use in its.defenses.items():
            if use.worth == worth:
                who.setdefault(its.name(defense), []).append(sheet)
    for defense, sheets in who.items():
        yield f"“{defense}”" + f" for {listed(sheets)}" * (len(found) > 1)


def _verdict(found: Mapping[str, Choices]) -> str:
    never, seldom = ("; ".join(_worthless(found, worth)) for worth in ("never", "hardly ever"))
    if never:
        return f" Never worth taking: {never}." + f" Hardly ever: {seldom}." * bool(seldom)
    if seldom:
        return f" Hardly ever worth taking: {seldom}."
    any_choice = any(its.defenses for its in found.values())
    return " Every defense on offer is sometimes worth taking." * any_choice


def _chart(shown: Mapping[str, Choices], basis: str) -> Shares:
    fallback = label(next(iter(shown.values())).fallback)
    rows = {f"{fallback}, forced": [its.forced for its in shown.values()]}
    for column, its in enumerate(shown.values()):
        for defense, use in its.defenses.items():
            name = its.name(defense) + ", chosen" * (defense == its.fallback)
            rows.setdefault(name, [math.nan] * len(shown))[column] = use.chosen
    blanks = any(map(math.isnan, (share for row in rows.values() for share in row)))
    return Shares(
        title="The share of attacks that each defense meets, in best play",
        basis=basis,
        note="A dot marks one that was never on offer." * blanks,
        axis=Axis("", list(shown)),
        series=[Series(name, row, list(map(_often, row))) for name, row in rows.items()],
        measure="share of the attacks met",
    )


def _worth_table(found: Mapping[str, Choices], basis: str) -> TableFigure:
    rows = []
    for sheet, its in found.items():
        rows += [[sheet], [f"{label(its.fallback)}, forced", "", _often(its.forced), "no choice"]]
        rows += [
            [its.name(defense), _often(use.possible), _often(use.chosen), use.worth]
            for defense, use in its.defenses.items()
        ]
    return TableFigure(
        title="What each defense is worth",
        basis=basis,
        note="The shares are of all attacks. What was on offer comes from the fights watched.",
        columns=["defense", ">on offer", ">taken", "worth taking"],
        rows=rows,
    )


def _when_table(watched: Watched, kinds: list[str]) -> TableFigure:
    rows = []
    for sheet, situations in watched.items():
        rows.append([sheet])
        for situation in sorted(situations, key=lambda one: (one != ANY_ATTACK, one)):
            answers = situations[situation]
            forced = sum(n for answer, n in answers.items() if answer.forced)
            tallies = (_tally(answers, kind) for kind in kinds)
            counts = [forced, *(taken if chances else math.nan for taken, chances in tallies)]
            shares = [_often(count / answers.total()) for count in counts]
            rows += [[situation, f"{answers.total():,}", *shares]] * (answers.total() >= _FEWEST)
    return TableFigure(
        title="When each is chosen",
        basis=_WATCHED,
        note="A dot marks a defense that was never on offer.",
        columns=["situation", ">attacks", ">no choice", *(f">{label(kind)}" for kind in kinds)],
        rows=rows,
    )


def tell(found: Mapping[str, Choices], watched: Watched, side: str, outlook: Outlook) -> Section:
    title, basis = "Which defenses, and when?", outlook.toll_basis
    if not found:
        nobody = Finding("defenses", f"Nobody of {side} was attacked.", _WATCHED)
        return Section("defenses", title, finding=nobody)
    shown = dict(list(found.items())[:_MOST_SHEETS])
    name, its = next(iter(found.items()))
    text = _habits(name, its) + _when(watched[name], its.fallback) + _verdict(found)
    if (play := outlook.sampled.play.get(side)) and play.habit_kept:
        text += f" The best play found is {play.defense}, so what it leaves may yet have a use."
    kinds = list(dict.fromkeys(kind_of(one) for each in shown.values() for one in each.defenses))
    about = (
        "A defense is never worth taking if it was on offer and best play chose it in no fight, "
        f"and hardly ever if it was chosen under {SELDOM:.0%} of the times that it was on offer. "
        "To look for house rules that make every defense worth having, use buckler tune."
    )
    tables = _worth_table(found, basis), _when_table({name: watched[name] for name in shown}, kinds)
    return Section(
        "defenses",
        title,
        [about],
        [*tables],
        finding=Finding("defenses", text, basis),
        picture=_chart(shown, basis),
    )
