"""Charts and tables as plain data. `charts` draws them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from buckler.core.words import counted, percent

EXACT = "Exact"
Unit = Literal["chance", "points", "plain"]
"""Chances and points (differences of chances) are given from 0 to 1, and shown per cent."""


def chance(value: float, error: float = 0.0) -> str:
    """A chance with half its 95% interval, or with 0 if it is exact.

    No sample proves 0% or 100%, so one that came out so is given as the far end of its interval.
    """
    if not error or 0 < value < 1:
        return percent(value)
    tenths = min(math.ceil(2 * error * 1000), 999)
    return f"<{tenths / 10:.1f}%" if value <= 0 else f">{100 - tenths / 10:.1f}%"


def margin(error: float) -> str:
    """Half an interval in points, to follow its figure. An exact figure has none."""
    return f" ±{max(error * 100, 0.1):.1f}" * bool(error)


def with_margin(value: float, error: float = 0.0) -> str:
    """A chance and how far off it may be, which a bound such as <0.4% says by itself."""
    return chance(value, error) + margin(error) * (0 < value < 1)


def signed(change: float, error: float = 0.0) -> str:
    """A difference of two chances, in percentage points."""
    points = f"{change * 100:+.1f}".replace("-", "−") if abs(change) >= 0.0005 else "0.0"
    return points + margin(error)


def lasting(defender: str, rounds: int) -> str:
    return f"{defender}'s chance to last {counted(rounds, 'round')}"


@dataclass(frozen=True)
class Series:
    name: str
    values: list[float]
    """NaN is a gap."""
    texts: list[str] | None = None
    """Each value as it is written beside its bar, or in its cell."""
    intervals: list[tuple[float, float]] | None = None


class Axis(NamedTuple):
    title: str
    ticks: list[str] | list[int]


@dataclass(frozen=True, kw_only=True)
class Figure:
    title: str
    basis: str = EXACT
    """Whether it is exact or sampled."""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class TableFigure(Figure):
    columns: list[str]
    """Those that start with `>` are set right."""
    rows: list[list[str]]


@dataclass(frozen=True, kw_only=True)
class Plot(Figure):
    """Series of one measure, each with a value at every tick of an axis."""

    axis: Axis
    series: list[Series]
    measure: str
    unit: Unit = "chance"
    legend: str = ""
    """What the series are."""


class Bars(Plot):
    pass


def bars(
    title: str,
    groups: Mapping[str, Mapping[str, tuple[float, float]]],
    measure: str,
    unit: Unit = "chance",
    basis: str = EXACT,
    note: str = "",
) -> Bars:
    """Each series' values by label. Each has half its interval, or 0 if it is exact."""
    series = []
    for name, found in groups.items():
        values = [value for value, _ in found.values()]
        least, most = (0, 1) if unit == "chance" else (-1, 1)
        ends = [(max(least, v - error), min(most, v + error)) for v, error in found.values()]
        intervals = ends if any(error for _, error in found.values()) else None
        texts = [chance(*one) if unit == "chance" else signed(one[0]) for one in found.values()]
        series.append(Series(name, values, texts, intervals))
    note += "Lines are 95% intervals." * any(one.intervals for one in series)
    axis = Axis("", list(found))
    return Bars(
        title=title, basis=basis, note=note, axis=axis, series=series, measure=measure, unit=unit
    )


class Shares(Plot):
    """A grid whose rows are series, and whose columns each add up to the whole."""


class Columns(Plot):
    pass


class Lines(Plot):
    pass


class Heat(Plot):
    """Each series is a row."""
