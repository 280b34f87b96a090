"""A sweep's rows as a table, a spreadsheet or a chart."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from buckler.core.tactics import BEST
from buckler.core.words import amount, choose, keyword, percent, plain, printable, spoken
from buckler.errors import BadInput
from buckler.files.spreadsheet import write_csv
from buckler.lab.figures import Axis, Heat, Lines, Plot, Series, TableFigure
from buckler.lab.questions import AskOdds, Reading, Row, SweepQuestion
from buckler.lab.sweep import REFUSED
from buckler.lab.vary import Grid, Varied, on_one_line

_MOST_LINES = 16


def _text(reading: Reading | None, with_interval: bool = True) -> str:
    if reading is None:
        return "-"
    if reading.chance:
        text = percent(reading.value)
    else:
        text = f"{reading.value:g}" if reading.measure == "dc" else amount(reading.value)
    return f"{text} ±{_margin(reading)}" if reading.interval and with_interval else text


def _margin(reading: Reading) -> str:
    """Half the interval: in points for a chance, and otherwise in the reading's own unit."""
    low, high = reading.interval or (0, 0)
    return f"{(high - low) * 50:.1f}" if reading.chance else f"{(high - low) / 2:.2f}"


def _name(measure: str, of: str) -> str:
    return f"{measure}.{of}" if of else measure


@dataclass(frozen=True)
class View:
    cells: Grid
    asked: SweepQuestion
    rows: list[Row]

    @cached_property
    def _readings(self) -> list[dict[tuple[str, str], Reading]]:
        return [
            {} if REFUSED in row else {found[:2]: found for found in self.asked.readings(row)}
            for row in self.rows
        ]

    @cached_property
    def _columns(self) -> list[tuple[str, str]]:
        """Each measure and what it is of, whichever cells have it."""
        return list(dict.fromkeys(column for readings in self._readings for column in readings))

    @property
    def _paths(self) -> list[str]:
        return [axis.path for axis in self.cells.varied]

    @property
    def refused(self) -> list[str]:
        """Why each cell that has no answer was too large."""
        return [row[REFUSED] for row in self.rows if REFUSED in row]

    def picked(self, show: str | None) -> list[tuple[str, str]]:
        """The columns that `show` names: a measure, or `measure.series` for one of them."""
        measure, _, of = (show or self._columns[0][0]).partition(".")
        measure = choose(measure, dict.fromkeys(known for known, _ in self._columns), "measure")
        series = [known for name, known in self._columns if name == measure]
        of = {keyword(spoken(name)): name for name in series}.get(keyword(of), of)  # as printed
        return [
            (measure, name) for name in ([choose(of, series, self.asked.series)] if of else series)
        ]

    def table(self, show: str | None) -> TableFigure:
        columns = self.picked(show)
        lead = columns[0][0]
        if show is None:
            # Those that belong to no series are few, and worth their room unless they are all 0.
            columns += [
                column
                for column in self._columns
                if not column[1]
                and column[0] != lead
                and any(r[column].value for r in self._readings if column in r)
            ]
            columns += [column for column in self._columns if column[0] == "down"]
        picks = ["greedy"] * any("greedy" in row for row in self.rows)
        rows = [
            [on_one_line(row[path]) for path in self._paths]
            + [_text(readings.get(column)) for column in columns]
            + [spoken(row.get(pick, "-")) for pick in picks]
            for row, readings in zip(self.rows, self._readings, strict=True)
        ]
        titles = [
            f">{title}"
            for title in (*self._paths, *(self._title(lead, *column) for column in columns))
        ]
        label = self.asked.label(lead)
        return TableFigure(
            title=self.asked.title() + f": {label}" * (label not in self.asked.title()),
            basis=self.asked.basis(self.rows),
            note=self._note(columns, "After ± is half of the 95% interval, in points or rounds."),
            columns=[printable(title) for title in titles] + [f"{pick} pick" for pick in picks],
            rows=rows,
        )

    def _title(self, lead: str, measure: str, of: str) -> str:
        if of == BEST and measure == "survive":
            return "longest"  # the stand's option is `best`, but it isn't the way to win
        of = of if self.asked.series == "side" else spoken(of)
        return of if of and measure == lead else f"{of} {plain(measure)}".strip()

    def _note(self, columns: list[tuple[str, str]], on_intervals: str) -> str:
        if any(r[c].interval for c in columns for r in self._readings if c in r):
            return on_intervals
        return self.asked.key if len(columns) > 1 else ""

    def csv(self) -> bytes:
        """Every number in the answers, a column each."""
        flat: list[dict[str, Any]] = []
        for row, readings in zip(self.rows, self._readings, strict=True):
            cells: dict[str, Any] = {}
            for column, reading in readings.items():
                cells[_name(*column)] = reading.value
                for end, value in zip(("low", "high"), reading.interval or (), strict=False):
                    cells[_name(f"{reading.measure}_{end}", reading.of)] = value
            flat.append(
                cells | {k: row[k] for k in ("greedy", "fights", "seed", REFUSED) if k in row}
            )
        titles = list(dict.fromkeys(title for cells in flat for title in cells))
        body = (
            [
                row[path] if type(row[path]) is int else on_one_line(row[path])
                for path in self._paths
            ]
            + [cells.get(title) for title in titles]
            for row, cells in zip(self.rows, flat, strict=True)
        )
        return write_csv([[*self._paths, *titles], *body])

    def chart(self, show: str | None) -> Plot:
        """A line for each series over one axis, or a heat map of the first series over two."""
        columns = self.picked(show)
        measure, of = columns[0]
        chance = next(r[columns[0]].chance for r in self._readings if columns[0] in r)
        first, *others = plotted(self.cells)
        ticks = (
            first.values
            if all(type(v) is int for v in first.values)
            else map(on_one_line, first.values)
        )
        fixed = [
            f"{a.path}={on_one_line(a.values[0])}"
            for a in self.cells.varied
            if a not in (first, *others)
        ]
        common: dict[str, Any] = {
            "title": self.asked.title() + "".join(f", {setting}" for setting in fixed),
            "basis": self.asked.basis(self.rows),
            "axis": Axis(printable(first.path), list(ticks)),
            "unit": "chance" if chance else "plain",
        }
        label = self.asked.label(measure)
        if not others:
            series = [
                _series(
                    self._title(measure, *column) if column[1] else "",
                    [readings.get(column) for readings in self._readings],
                )
                for column in columns[:_MOST_LINES]
            ]
            note = self._note(columns, "Bands are 95% intervals.")
            return Lines(
                **common, note=note, series=series, measure=label, legend=self.asked.series
            )

        height = len(others[0].values)
        by_greedy = len(columns) > 1 and isinstance(self.asked, AskOdds)
        found = [
            readings.get((measure, row.get("greedy", of) if by_greedy else of))
            for row, readings in zip(self.rows, self._readings, strict=True)
        ]
        of = "greedy pick" if by_greedy else of and self._title(measure, measure, of)
        series = [_series(on_one_line(v), found[y::height]) for y, v in enumerate(others[0].values)]
        margins = [_margin(r) for r in found if r and r.interval]
        unit = "points" if any(r and r.chance for r in found) else "rounds"
        return Heat(
            **common,
            note=f"Each 95% interval is within {max(margins, key=float)} {unit} either way."
            if margins
            else "",
            series=series,
            measure=label + f" ({of})" * bool(of),
            legend=printable(others[0].path),
        )


def plotted(cells: Grid) -> list[Varied]:
    """The one or two axes that a chart of this grid has."""
    axes = [axis for axis in cells.varied if len(axis.values) > 1] or [cells.varied[0]]
    if len(axes) > 2:
        raise BadInput(f"A chart has one axis or two, and this sweep has {len(axes)}.", "--plot")
    return axes


def _series(name: str, readings: list[Reading | None]) -> Series:
    gap = (math.nan, math.nan)
    sampled = any(reading and reading.interval for reading in readings)
    return Series(
        name,
        [reading.value if reading else math.nan for reading in readings],
        [_text(reading, with_interval=False) for reading in readings],
        [(reading and reading.interval) or gap for reading in readings] if sampled else None,
    )
