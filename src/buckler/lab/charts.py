"""Drawing figures. Users' names are never read as mathematics or markup."""

import io
import math
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter, MaxNLocator

from buckler.lab.figures import Axis, Bars, Columns, Heat, Lines, Plot, Series, Shares

# Okabe and Ito's palette, whose colors stay apart under each common kind of color blindness.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")
_LOSS = COLORS[5]
_MARKERS = "osD^vPX*"
_INK, _FAINT, _BLANK = "#1d2329", "#d9dde1", "#eceef0"
_WIDE_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "Hiragino Sans", "PingFang SC", "Microsoft YaHei",
    "Yu Gothic", "Malgun Gothic", "Arial Unicode MS", "WenQuanYi Zen Hei", "Droid Sans Fallback",
)  # fmt: skip
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 10,
    "text.color": _INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b747c",
    "axes.axisbelow": True,
    "grid.color": _FAINT,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}
_PAGE_INCHES, _IMAGE_INCHES = 4.7, 7.2  # narrow enough on a page to be read on a phone
_LETTER_INCHES = 0.088
_MOST_TICKS, _MOST_MARKERS = 15, 30
_LEAST_SPAN = 0.05  # of a chart of differences, so that a tiny one stays short
_LABEL_ROOM = 0.25  # past the end of the scale, for the longest bar's number
_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_settings = threading.Lock()  # matplotlib's are global


def image(chart: Plot, kind: str) -> bytes:
    """A chart that stands alone, with its title, as `png` or `svg`."""
    with _styled(chart.title):
        canvas = _draw(chart, _IMAGE_INCHES, titled=True)
        file = io.BytesIO()
        # By this mark `sweep` knows a chart that it may replace.
        mark = {"Description": "Buckler chart"} | ({"Date": None} if kind == "svg" else {})
        canvas.savefig(file, format=kind, dpi=160, metadata=mark)
        return file.getvalue()


def inline_svg(chart: Plot, name: str) -> str:
    """A chart as an element for a page. `name` keeps its ids apart from the other charts'."""
    with _styled(name):
        file = io.BytesIO()
        _draw(chart, _PAGE_INCHES, titled=False).savefig(file, format="svg")
    root = ElementTree.fromstring(file.getvalue())
    for parent in list(root.iter()):
        parent.tag = parent.tag.removeprefix(_SVG)
        parent[:] = [part for part in parent if part.tag not in (f"{_SVG}metadata", f"{_SVG}style")]
        if parent.tag == "g":
            parent.attrib.pop("id", None)
        # The table's pages allow no styles inside them, and SVG takes each as an attribute too.
        for setting in filter(None, parent.attrib.pop("style", "").split(";")):
            parent.set(*map(str.strip, setting.split(":", 1)))
        if _LINK in parent.attrib:
            parent.set("href", parent.attrib.pop(_LINK))
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": chart.title}
    return ElementTree.tostring(root, encoding="unicode")


@contextmanager
def _styled(salt: str) -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed), "sans-serif"]
    style = _STYLE | {"svg.hashsalt": salt, "font.family": fonts}
    with _settings, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        # An SVG keeps such text for its reader's fonts, and a PNG can do no better than a box.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _draw(chart: Plot, width: float, titled: bool) -> Canvas:
    canvas = Canvas((width, width * 0.6), layout="constrained")
    axes = canvas.add_subplot()
    match chart:
        case Heat():
            _heat(axes, chart, width)
        case Shares():
            _shares(axes, chart, width)
        case Bars():
            _bars(axes, chart, width)
        case Columns() | Lines():
            _along(axes, _merged(chart), width)
    if titled:
        title = _fit(chart.title, width * 0.72, 3)
        basis = _fit(f"{chart.basis}. {chart.note}", width, 4)
        canvas.suptitle(title, x=0.015, ha="left", size=12, weight="bold")
        axes.set_title(basis, loc="left", size=9, color="#505a63")
        _grow(canvas, 0.22 * (title + basis).count("\n") + 0.45)
    return canvas


def _grow(canvas: Any, inches: float) -> None:
    canvas.set_figheight(canvas.get_figheight() + inches)


def _inches(text: str) -> float:
    """About how wide its longest line is."""

    def letters(line: str) -> float:
        return sum(
            1.7 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw@" else 1 + c.isupper() / 5
            for c in line
        )

    return max(map(letters, text.split("\n"))) * _LETTER_INCHES


def _fit(text: str, inches: float, most_lines: int = 2) -> str:
    """`text` wrapped to a width. One that is too long loses its middle, since ends tell apart."""
    if _inches(text) <= inches:
        return text
    letters = max(5, int(len(text) * inches / _inches(text)))
    lines = textwrap.wrap(text, letters)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = ["…" + text[1 - letters :]]
    return "\n".join(lines)


def _ink_on(color: Any) -> str:
    red, green, blue = to_rgb(color)
    return "white" if 0.299 * red + 0.587 * green + 0.114 * blue < 0.4 else "black"


def _formatter(plot: Plot) -> FuncFormatter:
    def tick(value: float, _: object) -> str:
        number = f"{round(value * (1 if plot.unit == 'plain' else 100), 10) + 0.0:g}"
        return number.replace("-", "−") + "%" * (plot.unit == "chance")

    return FuncFormatter(tick)


def _legend(axes: Axes, plot: Plot, handles: Sequence[Any], width: float) -> None:
    shown = [pair for pair in zip(handles, plot.series, strict=True) if pair[1].name]
    if not shown:
        return
    # Labels are set afterwards, because matplotlib hides any that start with an underscore.
    names = [_fit(series.name, width / 2 - 0.6) for _, series in shown]
    columns = max(1, min(len(names), int(width / (max(map(_inches, names)) + 0.55))))
    columns = math.ceil(len(names) / math.ceil(len(names) / columns))
    legend = axes.figure.legend(
        [handle for handle, _ in shown],
        ["."] * len(names),
        loc="outside lower center",
        ncols=columns,
        title=_fit(plot.legend, width - 0.4) or None,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    lines = 1 + max(name.count("\n") for name in names)
    _grow(axes.figure, 0.21 * (math.ceil(len(names) / columns) * lines + bool(plot.legend)) + 0.1)


def _bars(axes: Axes, plot: Plot, width: float) -> None:
    labels = [_fit(str(tick), width * 0.43) for tick in plot.axis.ticks]
    abreast = len(plot.series)
    pitch = max(0.06 + 0.21 * abreast, 0.38 if any("\n" in label for label in labels) else 0.3)
    canvas: Any = axes.figure
    canvas.set_figheight(0.75 + pitch * len(labels))
    places, thickness = np.arange(len(labels)), 0.76 / abreast
    handles = []
    for number, series in enumerate(plot.series):
        color = COLORS[number % len(COLORS)]
        spots = places + (number - (abreast - 1) / 2) * thickness
        colors = [_LOSS if abreast == 1 and value < 0 else color for value in series.values]
        bars = axes.barh(spots, series.values, thickness, color=colors)
        axes.axvline(0, color="#6b747c", linewidth=0.8)
        ends = series.values
        if series.intervals:
            lows, ends = map(list, zip(*series.intervals, strict=True))
            axes.hlines(spots, lows, ends, color=_INK, linewidth=1.2)
        for spot, end, text in zip(spots, ends, series.texts or (), strict=False):
            at = (max(0, end), spot)
            axes.annotate(text, at, (4, 0), textcoords="offset points", va="center", size=9)
        handles.append(bars)
    axes.set_yticks(places, labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    _bar_scale(axes, plot)
    axes.xaxis.set_major_formatter(_formatter(plot))
    axes.set_xlabel(_fit(plot.measure, width - 0.3 - max(map(_inches, labels))))
    axes.set_ylabel(plot.axis.title)
    _legend(axes, plot, handles, width)


def _bar_scale(axes: Axes, plot: Plot) -> None:
    """Chances always run from 0 to 100%, so that a small risk looks small on any chart."""
    if plot.unit == "chance":
        low, high = 0.0, 1.0
    else:
        low, high = axes.get_xlim()
        low = low if any(value < 0 for series in plot.series for value in series.values) else 0
        high = max(high, _LEAST_SPAN)
    axes.set_xlim(low, high + _LABEL_ROOM * (high - low))
    ticks = MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    axes.set_xticks([tick for tick in ticks if low <= tick <= min(1, axes.get_xlim()[1])])


def _shares(axes: Axes, plot: Plot, width: float) -> None:
    """A grid in which a share of nothing is as plain to see as any other."""
    labels = [_fit(series.name, width * 0.3) for series in plot.series]
    canvas: Any = axes.figure
    canvas.set_figheight(0.45 + 0.27 * len(labels))
    axes.set_yticks(range(len(labels)), labels)
    _ticks_across(axes, plot.axis, width - 0.3 - max(map(_inches, labels)))
    shades = LinearSegmentedColormap.from_list("", [_BLANK, COLORS[0]]).with_extremes(bad="white")
    values = np.ma.masked_invalid([series.values for series in plot.series])
    mesh = _paint(axes, values, cmap=shades, vmin=0, vmax=1)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for y, series in enumerate(plot.series):
        for x, (value, text) in enumerate(zip(series.values, series.texts or (), strict=False)):
            ink = _LOSS if value == 0 else _ink_on(mesh.to_rgba(np.nan_to_num(value)))
            axes.text(x, y, text, ha="center", va="center", size=9, color=ink)


def _ticks_across(axes: Axes, axis: Axis, room: float) -> None:
    """Label evenly spaced places, as many of them as fit."""
    every = math.ceil(len(axis.ticks) / _MOST_TICKS)
    labels = [str(tick) for tick in axis.ticks[::every]]
    fitted = [_fit(label, max(room / len(labels), 0.9), 3) for label in labels]
    slanted = max(map(_inches, fitted)) > room / len(labels)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    if slanted:
        fitted = [_fit(label, 1.8, 1) for label in labels]
        _grow(axes.figure, 0.6 * max(map(_inches, fitted)))
    axes.set_xticks(range(0, len(axis.ticks), every), fitted, **(slant if slanted else {}))
    axes.set_xlabel(_fit(axis.title, room))


def _merged(plot: Plot) -> Plot:
    """Lines that would hide each other become one, with all of their names."""
    alike: dict[bytes, list[Series]] = {}
    for series in plot.series:
        alike.setdefault(np.round(series.values, 9).tobytes(), []).append(series)
    names = (", ".join(series.name for series in same) for same in alike.values())
    firsts = (same[0] for same in alike.values())
    return replace(plot, series=[replace(s, name=n) for s, n in zip(firsts, names, strict=True)])


def _along(axes: Axes, plot: Plot, width: float) -> None:
    ticks = plot.axis.ticks
    numeric = all(isinstance(tick, int) for tick in ticks)
    places = np.array(ticks if numeric else range(len(ticks)))
    order = np.argsort(places)
    handles: list[Any] = []
    for number, series in enumerate(plot.series):
        color = COLORS[number % len(COLORS)]
        if isinstance(plot, Columns):
            handles.append(axes.bar(places, series.values, 0.85, color=color))
            continue
        handles += axes.plot(
            places[order],
            np.array(series.values)[order],
            color=color,
            marker=_MARKERS[(number + number // len(COLORS)) % len(_MARKERS)],
            markevery=math.ceil(len(ticks) / _MOST_MARKERS),
            # Each line is thinner than the one below it, so that those that cross still show.
            markersize=7.5 - 4 * number / max(3, len(plot.series)),
            linewidth=2.4 - 1.5 * number / max(3, len(plot.series)),
        )
        if series.intervals:
            lows, highs = np.array(series.intervals)[order].T
            axes.fill_between(places[order], lows, highs, color=color, alpha=0.2, linewidth=0)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        axes.set_xlabel(_fit(plot.axis.title, width - 1))
    else:
        _ticks_across(axes, plot.axis, width - 1)
    axes.grid(axis="y")
    axes.yaxis.set_major_formatter(_formatter(plot))
    axes.set_ylabel(_fit(plot.measure, width * 0.5, 3))
    _legend(axes, plot, handles, width)


def _grid(axes: Axes, across: Axis, down: Axis, room: float) -> float:
    """Label a grid of cells, whose first row is at the bottom. Says how wide a cell is."""
    every = math.ceil(len(down.ticks) / _MOST_TICKS)
    labels = [_fit(str(tick), room * 0.3) for tick in down.ticks[::every]]
    height = 1.0 + max(0.39 * len(labels), room * 0.42)
    canvas: Any = axes.figure
    canvas.set_figheight(height)
    axes.set_yticks(range(0, len(down.ticks), every), labels)
    axes.set_ylabel(_fit(down.title, height - 0.7, 3))
    room -= max(map(_inches, labels)) + 0.5
    _ticks_across(axes, across, room)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return room / len(across.ticks)


def _paint(axes: Axes, values: Any, **style: Any) -> Any:
    rows, columns = np.shape(values)[:2]
    few = rows * columns <= 400
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    lines = {"edgecolors": "white", "linewidth": 1.5} if few else {"rasterized": True}
    return axes.pcolormesh(*edges, values, **lines, **style)


def _heat(axes: Axes, plot: Heat, width: float) -> None:
    down = Axis(plot.legend, [series.name for series in plot.series])
    cell = _grid(axes, plot.axis, down, width - 1.1)
    shades = matplotlib.colormaps["viridis"].with_extremes(bad=_BLANK)
    mesh = _paint(axes, np.ma.masked_invalid([s.values for s in plot.series]), cmap=shades)
    key = axes.figure.colorbar(mesh, ax=axes, format=_formatter(plot))
    key.set_label(_fit(plot.measure, width * 0.4, 3))
    widest = max(_inches(text) for series in plot.series for text in series.texts or [""])
    if len(plot.series) > _MOST_TICKS or widest * 0.9 > cell:
        return
    for y, series in enumerate(plot.series):
        for x, (value, text) in enumerate(zip(series.values, series.texts or (), strict=False)):
            ink = _ink_on(_BLANK if math.isnan(value) else mesh.to_rgba(value))
            axes.text(x, y, text, ha="center", va="center", size=9, color=ink)
