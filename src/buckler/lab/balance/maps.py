"""Maps of the best answer to an attack, over two things that vary."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.sheet import GREEDY, kind_of
from buckler.core.words import counted, percent
from buckler.engine.exact.stand_walk import Advice
from buckler.lab.balance.defenses import even_odds
from buckler.lab.balance.section import NOTABLE, Finding, Section, listed, spoken
from buckler.lab.balance.setups import BoundedStand, arena, fresh, longest, threats
from buckler.lab.figures import Axis, Map

_SCOUTING_OUTCOMES = 100_000
MAP_OUTCOMES = 1_000_000
CROWDS = [1, 2, 3, 4]
_ROWS = 9
Scenes = Sequence[Sequence[Encounter]]
"""An arena for each cell, row by row."""


def worst_enemy(encounter: Encounter, name: str, **fields: object) -> Combatant:
    """At full strength, with one attack a turn."""
    return fresh(encounter, threats(encounter, encounter[name])[0], attacks=1, **fields)


def horizon(encounter: Encounter, name: str) -> int:
    """How many attacks the maps look ahead: about as many as it takes its worst enemy to win."""
    scene = arena(encounter, fresh(encounter, encounter[name]), worst_enemy(encounter, name))
    return max(CROWDS[-1], even_odds(BoundedStand(scene, name, _SCOUTING_OUTCOMES), GREEDY))


def best_answers(scenes: Scenes, attacks: int) -> tuple[int, list[list[Advice]]] | None:
    """The answers to the first attack in each arena, and how far it looked ahead."""

    def answers(attacks: int) -> list[list[Advice]]:
        # Arenas with one defender's sheet share a stand, and so share its work.
        sheets = {scene.combatants[0].fighter: scene for row in scenes for scene in row}
        stands = {
            fighter: BoundedStand(scene, scene.combatants[0].name, MAP_OUTCOMES // len(sheets))
            for fighter, scene in sheets.items()
        }
        return [
            [stands[scene.combatants[0].fighter].opening(scene, attacks) for scene in row]
            for row in scenes
        ]

    return longest(attacks, answers)


def _lead(advice: Advice) -> float | None:
    kind = kind_of(advice.best)
    others = [chance for name, chance in advice.values.items() if kind_of(name) != kind]
    return max(0.0, advice.survive - max(others)) if others else None


def best_map(
    title: str,
    down: Axis,
    across: Axis,
    scene: Callable[[int, int], Encounter],
    attacks: int,
) -> Iterator[Map]:
    """`scene` sets up each cell. There is no map if even one attack is too large."""
    scenes = [[scene(y, x) for x in range(len(across.ticks))] for y in range(len(down.ticks))]
    names = scenes[0][0].combatants[0].fighter.defense_names
    if found := best_answers(scenes, attacks):
        yield Map(
            title=title,
            note=f"The first answer that best outlasts {counted(found[0], 'attack')}, and its "
            "lead over the next best, in points of survival.",
            down=down,
            across=across,
            cells=[[spoken(kind_of(advice.best)) for advice in row] for row in found[1]],
            leads=[list(map(_lead, row)) for row in found[1]],
            words=list(dict.fromkeys(spoken(kind_of(name)) for name in names)),
        )


def by_state(
    encounter: Encounter, name: str, attacks: int, field: str, words: str, lowest: int
) -> Iterator[Map]:
    """By how much is left of one number in the state, against a crowd of its worst enemy."""
    who, foe = fresh(encounter, encounter[name]), worst_enemy(encounter, name)
    span = getattr(who.state, field) - lowest
    levels = sorted({lowest + round(span * row / (_ROWS - 1)) for row in range(_ROWS)})
    worn = [who.with_state(who.state._replace(**{field: level})) for level in levels]
    return best_map(
        f"By {words} left and number of attackers",
        Axis(f"{name}'s {words}", levels),
        Axis(f"number of attackers like {foe.sheet.name}", CROWDS),
        lambda y, x: arena(encounter, worn[y], *[foe] * CROWDS[x]),
        attacks,
    )


def by_enemy(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who = fresh(encounter, encounter[name])
    foes = [fresh(encounter, foe, attacks=1) for foe in threats(encounter, encounter[name])[:6]]
    return best_map(
        "By enemy and number of attackers",
        Axis("enemy", [foe.sheet.name for foe in foes]),
        Axis("number of attackers", CROWDS),
        lambda y, x: arena(encounter, who, *[foes[y]] * CROWDS[x]),
        attacks,
    )


def _decided(chart: Map) -> Counter[str]:
    """The answers in those cells where the choice makes a difference."""
    return Counter(
        word
        for y, row in enumerate(chart.cells)
        for x, word in enumerate(row)
        if not chart.leads or (chart.leads[y][x] or 0) >= NOTABLE
    )


def _finding(defender: str, maps: list[Map]) -> Finding:
    counts = {chart.title: _decided(chart) for chart in maps}
    overall = sum(counts.values(), Counter())
    if not overall:
        told = f"In no cell of the maps does {defender}'s first answer make a difference."
        return Finding("flat_map", told)
    if len(overall) == 1:
        told = f"Wherever {defender}'s first answer matters in the maps, it is “{min(overall)}”."
        return Finding("flat_map", told, flag="one answer")
    title = max(counts, key=lambda t: counts[t].total() - max(counts[t].values(), default=0))
    varied, where = counts[title], f"In the map “{title}”"
    if len(varied) < 2:
        varied, where = overall, "Over all the maps"
    shares = (f"“{word}” in {percent(n / varied.total(), 0)}" for word, n in varied.most_common())
    told = (
        f"{defender}'s best answer depends on the situation. {where}, it is {listed(shares)} of "
        "the cells where it matters."
    )
    return Finding("map", told)


def tell(defender: str, maps: list[Map]) -> Section:
    title = "Maps of the best defense"
    if not maps:
        return Section("maps", title, ["Even one round is too large to map in a report."])
    text = (
        f"Each cell sets {defender}, unhurt unless the map says otherwise, against enemies like "
        "its most dangerous one. A lead of 0.0 means that another answer is about as good, as "
        "when a crowd's attacks can be met in any order."
    )
    return Section("maps", title, [text], [_finding(defender, maps)], list(maps))
