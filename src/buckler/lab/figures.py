"""Charts and tables as plain data. `charts` draws them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from buckler.core.words import counted

EXACT = "Exact"


def sampled(fights: int) -> str:
    return f"Sampled: {fights:,} fights"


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
    unit: Literal["chance", "points", "plain"] = "chance"
    """Chances and points (differences of chances) are given from 0 to 1, and shown per cent."""
    legend: str = ""
    """What the series are."""


class Bars(Plot):
    pass


class Shares(Plot):
    """Bars that each stack up to the whole."""


class Columns(Plot):
    pass


class Lines(Plot):
    pass


class Heat(Plot):
    """Each series is a row."""


@dataclass(frozen=True, kw_only=True)
class Map(Figure):
    """A word in each cell."""

    across: Axis
    down: Axis
    cells: list[list[str]]
    words: list[str]
    """All that a cell could say. A word's place here gives it its color."""
    leads: list[list[float | None]] | None = None
    """The chance by which each cell's answer beats the next best, where there is another."""
