"""Each kind of plot, laid out so that no label is overprinted even on a phone."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from reinflect.report.drawing.marks import (
    LINE_HEIGHT,
    Box,
    Dot,
    Drawing,
    Line,
    Mark,
    Text,
    series_colour,
    text_width,
)
from reinflect.report.palette import GRID, SOFT_INK, WHITE, heat
from reinflect.report.tables import NOT_AVAILABLE, Table

_NARROWEST = 330  # pixels: a chart on a phone
_WIDEST_MARGIN = 120
_PLOT_TOP, _PLOT_HEIGHT = 26, 240
_AXIS_HEIGHT = 2 * LINE_HEIGHT + 8
_ACCURACY = "Accuracy (%)"


@dataclass(frozen=True)
class Point:
    """A percentage, and its 95% interval if it has one."""

    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return f"{self.value:.2f}" + ("" if self.low is None else f" [{self.low:.2f}, {self.high:.2f}]")


# For each series, a point or None for each label.
Series = Mapping[str, Sequence[Point | None]]


def _ticks(values: Iterable[float | None]) -> list[float]:
    """Up to six round percentages that span the values."""
    known = [min(100, max(0, value)) for value in values if value is not None] or [0, 100]
    for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20):
        first = math.floor(round(min(*known, 100 - step) / step, 6))
        last = max(first + 1, math.ceil(round(max(known) / step, 6)))
        if last - first <= (5 if step >= 1 else 3):
            break
    return [round(step * at, 1) for at in range(first, last + 1)]


def _points(series: Series) -> list[Point]:
    return [point for points in series.values() for point in points if point]


def _legend(series: Series, square: bool = False) -> list[tuple[str, Dot]]:
    return [(name, Dot(0, 0, at, square=square)) for at, name in enumerate(series) if len(series) > 1]


def _rows(labels: Sequence[str], height: float) -> tuple[list[Mark], list[float], float]:
    """The labels of rows of this height, the top of each row, and the margin. Long labels stand above."""
    margin = max(map(text_width, labels)) + 12
    if margin <= _WIDEST_MARGIN:
        tops = [at * height for at in range(len(labels))]
        beside = (
            Text(0, top + height / 2, label, "end", -10) for label, top in zip(labels, tops, strict=True)
        )
        return [*beside], tops, margin
    tops = [at * (height + LINE_HEIGHT) + LINE_HEIGHT for at in range(len(labels))]
    return [Text(0, top - 6, label, "start") for label, top in zip(labels, tops, strict=True)], tops, 14


def _x_axis(ticks: Mapping[float, str], y: float, title: str) -> list[Mark]:
    labels = [Text(x, y + 11, label, colour=SOFT_INK) for x, label in ticks.items()]
    return [*labels, Text(0.5, y + 13 + LINE_HEIGHT, title, colour=SOFT_INK)]


def dots(labels: Sequence[str], series: Series) -> Drawing:
    """A row for each label, and in it a dot with its interval for each series."""
    ticks = _ticks(end for point in _points(series) for end in (point.value, point.low, point.high))

    def x(value: float) -> float:
        return min(1, max(0, (value - ticks[0]) / (ticks[-1] - ticks[0])))

    height = LINE_HEIGHT * len(series) + 12
    marks, tops, margin = _rows(labels, height)
    marks += [Line(x(tick), top + 2, x(tick), top + height - 2, GRID) for tick in ticks for top in tops]
    for at, (name, points) in enumerate(series.items()):
        for label, top, point in zip(labels, tops, points, strict=True):
            y = top + 6 + LINE_HEIGHT * (at + 0.5)
            marks.append(Text(1, y, f"{point.value:.2f}" if point else NOT_AVAILABLE, "end", 50))
            if point and point.low is not None and point.high is not None:
                marks.append(Line(x(point.low), y, x(point.high), y, series_colour(at), 2))
            if point:
                marks.append(Dot(x(point.value), y, at, f"{label}, {name}: {point}"))
    bottom = tops[-1] + height
    marks += _x_axis({x(tick): f"{tick:g}" for tick in ticks}, bottom, _ACCURACY)
    return Drawing(marks, bottom + _AXIS_HEIGHT, margin, 52, _legend(series))


def shares(labels: Sequence[str], series: Series, title: str) -> Drawing:
    """A bar for each label, divided among the series."""
    marks, tops, margin = _rows(labels, 28)
    for row, top in enumerate(tops):
        start = 0.0
        for at, (name, points) in enumerate(series.items()):
            if point := points[row]:
                end = start + point.value / 100
                marks.append(Box(start, top + 3, end, top + 25, series_colour(at), f"{name}: {point}"))
                if (end - start) * (_NARROWEST - margin) > text_width("00") + 6:
                    marks.append(Text((start + end) / 2, top + 14, f"{point.value:.0f}", colour=WHITE))
                start = end
    marks += _x_axis({at / 4: str(25 * at) for at in range(5)}, tops[-1] + 26, title)
    return Drawing(marks, tops[-1] + 26 + _AXIS_HEIGHT, margin, 14, _legend(series, square=True))


def _frame(
    series: Series, across: Mapping[float, str], title: str, room: float, height: float = _PLOT_HEIGHT
) -> tuple[list[Mark], Callable[[float], float]]:
    """Axes and grid for accuracy against something, and the y of an accuracy. The plot is `room` wide."""
    ticks = _ticks(point.value for point in _points(series))

    def y(value: float) -> float:
        return _PLOT_TOP + height * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    marks: list[Mark] = [Text(0, 8, _ACCURACY, "start", -36, SOFT_INK)]
    for tick in ticks:
        marks += [Line(0, y(tick), 1, y(tick), GRID), Text(0, y(tick), f"{tick:g}", "end", -9, SOFT_INK)]
    marks += [Line(x, _PLOT_TOP, x, _PLOT_TOP + height, GRID) for x in across]
    labelled: dict[float, str] = {}
    free = math.inf
    for x, label in reversed(list(across.items())):
        if x * room + text_width(label) / 2 < free:
            labelled[x], free = label, x * room - text_width(label) / 2 - 4
    return marks + _x_axis(labelled, _PLOT_TOP + height + 3, title), y


def scatter(labels: Sequence[str], sizes: Sequence[int], series: Series, title: str) -> Drawing:
    """Accuracy against each label's size, on a logarithmic axis."""
    first, last = min(sizes) / 1.3, max(sizes) * 1.3

    def x(size: int) -> float:
        return math.log(size / first) / math.log(last / first)

    steps = (1,) if last > 200 * first else (1, 2, 5) if last > 5 * first else range(1, 10)
    round_sizes = (step * 10**power for power in range(12) for step in steps)
    across = {x(size): f"{size:,}" for size in round_sizes if first <= size <= last}
    right = text_width(f"{last:,.0f}") / 2
    marks, y = _frame(series, across, title, _NARROWEST - 38 - right)
    for at, (name, points) in enumerate(series.items()):
        marks += [
            Dot(x(size), y(point.value), at, f"{label} ({size:,} rows), {name}: {point}")
            for label, size, point in zip(labels, sizes, points, strict=True)
            if point
        ]
    return Drawing(marks, _PLOT_TOP + _PLOT_HEIGHT + _AXIS_HEIGHT, 38, right, _legend(series))


def lines(labels: Sequence[str], series: Series, title: str) -> Drawing:
    """Accuracy at evenly spaced labels. Each line is named at its end if all can be, or else in a legend."""
    xs = [(at + 0.15) / (len(labels) - 0.7) for at in range(len(labels))]
    margin = max(map(text_width, series)) + 24
    named_at_end = margin <= _WIDEST_MARGIN + 24 and all(points[-1] for points in series.values())
    right = max(margin if named_at_end else 14, text_width(labels[-1]) / 2)
    height = max(_PLOT_HEIGHT, LINE_HEIGHT * len(series))
    marks, y = _frame(series, dict(zip(xs, labels, strict=True)), title, _NARROWEST - 38 - right, height)
    ends = []
    for at, (name, points) in enumerate(series.items()):
        path = [
            Dot(x, y(point.value), at, f"{name}, {label}: {point}")
            for x, label, point in zip(xs, labels, points, strict=True)
            if point
        ]
        marks += [*(Line(a.x, a.y, b.x, b.y, a.colour, 2) for a, b in pairwise(path)), *path]
        ends += [(end.y, name, end.colour) for end in path[-1:]]
    if named_at_end:
        ends.sort()
        places = _apart([end[0] for end in ends], _PLOT_TOP + height)
        marks += [Text(1, to, name, "start", 8, ink) for to, (_, name, ink) in zip(places, ends, strict=True)]
    return Drawing(
        marks, _PLOT_TOP + height + _AXIS_HEIGHT, 38, right, () if named_at_end else _legend(series)
    )


def _apart(places: Sequence[float], last: float) -> list[float]:
    """Ascending places, moved until they are a line apart and none is past `last`."""
    pushed = accumulate(places, lambda above, place: max(place, above + LINE_HEIGHT))
    return [min(place, last - LINE_HEIGHT * (len(places) - 1 - at)) for at, place in enumerate(pushed)]


def heat_map(table: Table) -> Drawing:
    """A table with shaded cells, as a picture."""
    rows = table.texts
    widths = [max(text_width(cell.text) for cell in column) + 12 for column in zip(*rows, strict=True)]
    edges = [edge / sum(widths) for edge in accumulate(widths, initial=0)]
    marks: list[Mark] = []
    for at, row in enumerate(rows):
        top = 19 * at
        marks.append(Text(0, top + 9, row[0].text, "start", 2))
        for cell, (start, end) in zip(row[1:], pairwise(edges[1:]), strict=True):
            background, ink = heat(cell.shade or 0)
            if cell.shade is not None:
                marks.append(Box(start, top, end, top + 18, background))
            marks.append(Text(end, top + 9, cell.text, "end", -6, ink))
    return Drawing(marks, 19 * len(rows), 0, 0, width=sum(widths))
