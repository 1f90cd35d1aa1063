"""The charts as PDF or SVG files, sized for a paper."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from reinflect.report.charts import COLOURS, Chart, heat

_MARKERS = "os^Dv<>P"
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # a system may be called $x$
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "reinflect",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


def save_chart(chart: Chart, path: Path) -> None:
    """The title is left to the paper's caption."""
    rows = len(chart.labels)
    draw, size = {
        "dots": (_dots, (4.5, 0.7 + rows * (0.14 + 0.08 * len(chart.series)))),
        "heat": (_heat, (0.5 + 0.55 * len(chart.series), 0.2 + 0.19 * rows)),
        "scatter": (_scatter, (5.0, 3.0)),
        "shares": (_shares, (4.5, 0.7 + 0.22 * rows)),
    }[chart.shape]
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=size)
        axes = figure.add_subplot()
        handles = draw(axes, chart)
        if len(handles) > 1:
            # Given explicitly, because matplotlib hides labels that start with an underscore.
            labels = [f"\u200b{name}" if name.startswith("_") else name for name in chart.series]
            axes.legend(handles, labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)
        undated = {"CreationDate" if path.suffix == ".pdf" else "Date": None}
        figure.savefig(path, bbox_inches="tight", metadata=undated)


def _array(chart: Chart, field: str) -> np.ndarray:
    """Series x labels."""
    return np.array([[getattr(point, field, np.nan) for point in points] for points in chart.series.values()])


def _label_rows(axes: Axes, chart: Chart) -> None:
    axes.set_yticks(range(len(chart.labels)), chart.labels)
    axes.set_ylim(len(chart.labels) - 0.5, -0.5)


def _dots(axes: Axes, chart: Chart) -> list:
    handles = []
    for at, (values, lows, highs) in enumerate(
        zip(*(_array(chart, f) for f in ("value", "low", "high")), strict=True)
    ):
        rows = np.arange(len(values)) + 0.24 * (at - (len(chart.series) - 1) / 2)
        axes.hlines(rows, lows, highs, COLOURS[at], linewidth=1)
        handles += axes.plot(values, rows, _MARKERS[at], color=COLOURS[at], markersize=4, clip_on=False)
    _label_rows(axes, chart)
    axes.set(xticks=chart.ticks, xlim=(chart.ticks[0], chart.ticks[-1]), xlabel="Accuracy (%)")
    axes.grid(axis="x")
    return handles


def _heat(axes: Axes, chart: Chart) -> list:
    values = _array(chart, "value").T
    colours = np.ones((*values.shape, 3))
    for (row, column), value in np.ndenumerate(values):
        background, ink = ("white", "grey") if np.isnan(value) else heat(value)
        colours[row, column] = to_rgb(background)
        text = "n/a" if np.isnan(value) else f"{value:.1f}"
        axes.text(column, row, text, color=ink, ha="center", va="center", fontsize=7, in_layout=False)
    axes.pcolormesh(np.arange(values.shape[1] + 1) - 0.5, np.arange(len(values) + 1) - 0.5, colours)
    _label_rows(axes, chart)
    axes.xaxis.tick_top()
    axes.set_xticks(
        range(len(chart.series)), list(chart.series), rotation=40, ha="left", rotation_mode="anchor"
    )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return []


def _scatter(axes: Axes, chart: Chart) -> list:
    handles = []
    for at, values in enumerate(_array(chart, "value")):
        handles += axes.plot(
            chart.sizes, values, _MARKERS[at], c=COLOURS[at], ms=3.5, alpha=0.8, clip_on=False
        )
    axes.set(
        xscale="log", xlabel="Training rows", ylabel="Accuracy (%)", ylim=(chart.ticks[0], chart.ticks[-1])
    )
    ticks = chart.size_ticks
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.grid()
    return handles


def _shares(axes: Axes, chart: Chart) -> list:
    shares = np.nan_to_num(_array(chart, "value"))
    starts = shares.cumsum(axis=0) - shares
    rows = range(len(chart.labels))
    handles = [axes.barh(rows, share, left=starts[at], color=COLOURS[at]) for at, share in enumerate(shares)]
    _label_rows(axes, chart)
    axes.set(xlim=(0, 100), xlabel="Share of errors (%)")
    return handles
