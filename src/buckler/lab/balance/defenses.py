"""Which defenses best play uses over the whole fight, and when."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress

from buckler.core.encounter import Encounter
from buckler.core.sheet import kind_of
from buckler.core.words import percent
from buckler.engine.best import BestPlay
from buckler.engine.fight import play_out
from buckler.engine.rng import fight_seed
from buckler.engine.sampling.simulate import Rate
from buckler.errors import TooLarge
from buckler.lab.balance.section import Finding, Section, label, listed
from buckler.lab.figures import Axis, Series, Shares, TableFigure
from buckler.lab.outlook import SEED, Outlook
from buckler.lab.pool import Progress

ATTACKS = 4_000
"""How many are watched, to tell when each defense is used."""
_MOST_FIGHTS = 1_000
_FEWEST = 20  # attacks in a situation, for it to be shown
_MOST_SHEETS = 8
_EVER = "any attack"

Uses = dict[str, dict[str, Counter[str]]]
"""For each sheet and situation, how often each kind of defense was declared."""


def watch(encounter: Encounter, side: str, progress: Progress | None) -> Uses:
    uses: Uses = defaultdict(lambda: defaultdict(Counter))
    best, attacks = BestPlay(encounter, progress) if encounter.anyone_plays_best else None, 0
    whole = {who.name: who.standing for who in encounter.combatants}
    with suppress(TooLarge):
        for number in range(_MOST_FIGHTS):
            health = dict(whole)
            for exchanges in play_out(encounter, fight_seed(SEED, number), best).exchanges:
                met = set()
                for one in exchanges:
                    who, foe = one.defender, one.attacker
                    situations = (
                        _EVER,
                        f"against {foe.sheet.name}",
                        "once hurt" if health[who.name] < whole[who.name] else "until hurt",
                        "later in a round" if who.name in met else "at a round's first attack",
                    )
                    if who.side == side and not one.attack.maneuver:
                        met.add(who.name)
                        for situation in situations:
                            uses[who.sheet.name][situation][kind_of(one.option.defense)] += 1
                    health |= {who.name: who.standing, foe.name: foe.standing}
                attacks += len(exchanges) or 1
            if progress:
                progress(attacks, ATTACKS)
            if attacks >= ATTACKS:
                break
    return {name: dict(situations) for name, situations in uses.items()}


def _shares(counts: Mapping[str, float]) -> list[tuple[str, float]]:
    total = sum(counts.values())
    return [(label(kind), count / total) for kind, count in Counter(counts).most_common()]


def _when(situations: Mapping[str, Counter[str]]) -> str:
    """The situation that most surely makes one defense likelier, if any does."""
    widest, text = 0.0, ""
    for situation, here in situations.items():
        elsewhere = situations[_EVER] - here
        for kind in here if min(here.total(), elsewhere.total()) >= _FEWEST else ():
            often, seldom = (Rate.of(uses[kind], uses.total()) for uses in (here, elsewhere))
            # Doing nothing is seldom news: it is what is left.
            gap = (often.low - seldom.high) / (4 if kind == "none" else 1)
            if gap > widest:
                shares = f"{percent(often.rate, 0)}, and {percent(seldom.rate, 0)} otherwise"
                widest, text = gap, f" It takes “{label(kind)}” most {situation}: {shares}."
    return text


def tell(encounter: Encounter, first: str, outlook: Outlook, watched: Uses) -> Section:
    subject, basis = encounter[first], outlook.toll_basis
    totals: dict[str, dict[str, float]] = {}
    for who in outlook.sampled.combatants:
        for defense, count in who.defenses.items() if who.side == subject.side else ():
            counts = totals.setdefault(encounter[who.name].sheet.name, {})
            counts[kind_of(defense)] = counts.get(kind_of(defense), 0) + count
    title = "Which defenses, and when?"
    if not totals:
        found = Finding("defenses", f"Nobody of {subject.side} was attacked.", basis)
        return Section("defenses", title, finding=found)
    names = sorted(totals, key=lambda name: name != subject.sheet.name)[:_MOST_SHEETS]
    used = (f"“{kind}” {percent(share, 0)}" for kind, share in _shares(totals[names[0]])[:3])
    text = f"Playing to win, {names[0]}'s defenses are {listed(used)}."
    text += _when(watched.get(names[0], {}))
    known = (name for who in encounter.combatants for name in who.fighter.defense_names)
    kinds = [k for k in dict.fromkeys(map(kind_of, known)) if any(k in totals[n] for n in names)]
    picture = Shares(
        title="Each defense's share of best play",
        basis=basis,
        axis=Axis("", names),
        series=[
            Series(label(k), [totals[n].get(k, 0) / sum(totals[n].values()) for n in names])
            for k in kinds
        ],
        measure="share of the attacks met",
    )
    rows = []
    for name in (name for name in names if name in watched):
        rows.append([name])
        for situation, uses in sorted(
            watched[name].items(), key=lambda one: (one[0] != _EVER, one[0])
        ):
            shares = [percent(uses[kind] / uses.total(), 0) for kind in kinds]
            rows += [[situation, f"{uses.total():,}", *shares]] * (uses.total() >= _FEWEST)
    table = TableFigure(
        title="When each is used",
        basis="Sampled: fights watched blow by blow",
        note="The first defense also counts attacks that no other could meet.",
        columns=["situation", ">attacks", *(f">{label(kind)}" for kind in kinds)],
        rows=rows,
    )
    about = "To look for house rules that make every defense worth having, use buckler tune."
    found = Finding("defenses", text, basis)
    return Section("defenses", title, [about], [table], finding=found, picture=picture)
