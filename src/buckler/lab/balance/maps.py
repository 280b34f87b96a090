"""Maps of the best answer to an attack, over two things that vary."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from buckler.encounter import Combatant, Encounter
from buckler.lab.balance.bench import Bounded, furthest
from buckler.lab.balance.section import Finding, Section, listed, spoken
from buckler.lab.figures import Axis, Map
from buckler.sheet import kind_of
from buckler.words import counted, percent

ROUNDS = 6
CROWDS = [1, 2, 3, 4]
Rings = Sequence[Sequence[Encounter]]
"""An arena for each cell, row by row."""


def kinds(who: Combatant) -> list[str]:
    return list(dict.fromkeys(spoken(kind_of(name)) for name in who.fighter.defense_names))


def best_answers(
    rings: Rings, rounds: int, allowance: int, fewest: int = 1
) -> tuple[int, list[list[str]]] | None:
    """The kind of defense that best play opens with in each arena, and how far it looked ahead."""
    # Arenas with one defender's sheet share a stand, and so share its work.
    sheets = {ring.combatants[0].fighter: ring for row in rings for ring in row}
    stands = {
        fighter: Bounded(ring, ring.combatants[0].name, allowance // len(sheets))
        for fighter, ring in sheets.items()
    }

    def answers(rounds: int) -> list[list[str]]:
        openings = (
            [stands[ring.combatants[0].fighter].opening(ring, rounds) for ring in row]
            for row in rings
        )
        return [[spoken(kind_of(advice.best)) for advice in row] for row in openings]

    return furthest(rounds, answers, fewest)


def best_map(
    title: str,
    down: Axis,
    across: Axis,
    ring: Callable[[int, int], Encounter],
    rounds: int,
    allowance: int,
    fewest: int = 1,
) -> Iterator[Map]:
    """`ring` sets up a cell by row and column. There is no map if `fewest` rounds are too large."""
    rings = [[ring(y, x) for x in range(len(across.ticks))] for y in range(len(down.ticks))]
    if found := best_answers(rings, rounds, allowance, fewest):
        yield Map(
            title=title,
            note=f"The answer to the first attack that best lasts {counted(found[0], 'round')}.",
            down=down,
            across=across,
            cells=found[1],
            words=kinds(rings[0][0].combatants[0]),
        )


def tell(defender: str, maps: list[Map]) -> Section:
    text = [
        f"Each cell sets {defender}, unhurt unless the map says otherwise, against copies of one "
        "enemy. How far ahead it looks matters: a short stand can spend what a long one must keep. "
        "Where answers are equally good, the cell shows the one that costs least now."
    ]
    if not maps:
        text = ["Even one round is too large to map in a report."]
    findings = []
    counts = {chart.title: Counter(word for row in chart.cells for word in row) for chart in maps}
    overall = sum(counts.values(), Counter())
    if len(overall) == 1:
        (word,) = overall
        told = f"One answer fills every map for {defender}: {word}, whatever is varied."
        findings.append(Finding("flat_map", told, flag="no real choice"))
    elif overall:
        title, varied = max(
            counts.items(), key=lambda entry: entry[1].total() - max(entry[1].values())
        )
        shares = (f"{word} in {percent(n / varied.total(), 0)}" for word, n in varied.most_common())
        told = (
            f"The best answer for {defender} depends on the situation. It changes most in the map "
            f"“{title}”: {listed(shares)} of the cells."
        )
        findings.append(Finding("map", told))
    return Section("maps", "Maps of the best defense", text, findings, list(maps))
