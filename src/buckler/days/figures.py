"""A day's forecast as tables and charts, for the command and the table alike."""

import math

from buckler.core.words import amount, plain
from buckler.days.results import Arrival, Day, DayFight
from buckler.engine.simulation.simulate import Rate
from buckler.lab.figures import (
    Axis,
    Lines,
    Plot,
    Series,
    TableFigure,
    bars,
    chance,
    with_margin,
)
from buckler.lab.outlook import Estimate

_MOST_LINES = 8


def _labels(day: Day) -> list[str]:
    return [f"{number}. {fight.title}" for number, fight in enumerate(day.fights, 1)]


def chances(day: Day) -> TableFigure:
    rows = []
    for number, label in enumerate(_labels(day)):
        there = day.wins_if_reached(number)
        found = day.reaches(number), day.wins(number), there, day.fights[number].walkover
        rows.append([label, *(with_margin(*each) if each else "-" for each in found)])
    return TableFigure(
        title="Each fight",
        basis=day.basis,
        note="After ± is half of the 95% interval, in points. The last column is the chance to "
        "win the whole day, if that fight cost the party nothing.",
        columns=["fight", ">reached", ">won", ">won if reached", ">day won without it"],
        rows=rows,
    )


def tolls(day: Day) -> TableFigure:
    kinds = [kind for kind, days in day.fights[-1].toll.items() if days or kind == "down"]

    def share(days: int) -> str:
        return chance(*Estimate.around(Rate.of(days, day.days)))

    return TableFigure(
        title="The toll so far",
        basis=day.basis,
        note="The share of all days on which that has befallen at least one of the party.",
        columns=["by the end of", *(f">{kind}" for kind in kinds)],
        rows=[
            [label, *(share(fight.toll[kind]) for kind in kinds)]
            for label, fight in zip(_labels(day), day.fights, strict=True)
        ],
    )


def arrivals(day: Day) -> list[TableFigure]:
    """One for each fight that was reached, after the first."""
    losses = list(day.fights[0].arrivals[0].losses)
    return [
        TableFigure(
            title=f"Arriving at {label}",
            basis=day.basis,
            note="Each number is a mean over the days on which that member arrives: the health "
            "that it has left, and then what it has lost.",
            columns=["", ">arrives", ">health", *(f">{plain(n)}" for n in losses), "typically"],
            rows=[_arrival(each, fight, losses) for each in fight.arrivals],
        )
        for label, fight in list(zip(_labels(day), day.fights, strict=True))[1:]
        if fight.reached
    ]


def _arrival(arrival: Arrival, fight: DayFight, losses: list[str]) -> list[str]:
    there = chance(arrival.present / fight.reached)
    if arrival.health is None:
        return [arrival.name, there, "-", *["-"] * len(losses), "out"]
    lost = (amount(arrival.losses[name]) for name in losses)
    health = f"{arrival.health:.1f} of {arrival.full_health}"
    return [arrival.name, there, health, *lost, arrival.typical]


def charts(day: Day) -> list[Plot]:
    """How far the party gets and, in a day of several fights, the health that each arrives with."""
    labels = _labels(day)
    shares = {
        name: {label: of(number) for number, label in enumerate(labels)}
        for name, of in (("reached", day.reaches), ("won", day.wins))
    }
    members = zip(*(fight.arrivals for fight in day.fights), strict=True)
    healths = {each[0].name: list(map(_health_left, each, day.fights)) for each in members}
    weakest = sorted(healths, key=lambda name: sum(filter(math.isfinite, healths[name])))
    health = Lines(
        title="The health that each arrives with",
        basis=day.basis,
        note="One who is out counts as having none.",
        axis=Axis("fight", list(range(1, len(labels) + 1))),
        series=[
            Series(name, its) for name, its in healths.items() if name in weakest[:_MOST_LINES]
        ],
        measure="mean share of full health",
    )
    far = bars("How far the party gets", shares, "share of days", basis=day.basis)
    return [far, health] if len(labels) > 1 else [far]


def _health_left(arrival: Arrival, fight: DayFight) -> float:
    if not fight.reached:
        return math.nan
    return (arrival.health or 0) * arrival.present / fight.reached / max(1, arrival.full_health)
