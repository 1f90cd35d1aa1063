"""What a chart is made of.

y counts pixels from the top. x is a share of the plot's width, so that a page can stretch a chart to any
screen while its text keeps its size. `at_full_width` turns x into pixels too, for a file.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import east_asian_width

from reinflect.report.palette import COLOURS, INK, SOFT_INK

FONT_SIZE = 12
LINE_HEIGHT = 15
# The corners of each series' marker, or none for a circle, so that series differ in grey print too.
MARKERS: tuple[tuple[tuple[float, float], ...], ...] = (
    (),
    ((-3.6, -3.6), (3.6, -3.6), (3.6, 3.6), (-3.6, 3.6)),
    ((0, -5), (4.6, 3.6), (-4.6, 3.6)),
    ((0, -5), (5, 0), (0, 5), (-5, 0)),
    ((0, 5), (4.6, -3.6), (-4.6, -3.6)),
)
RADIUS = 4


@dataclass(frozen=True)
class Line:
    x: float
    y: float
    x2: float
    y2: float
    colour: str
    width: float = 1


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    x2: float
    y2: float
    colour: str
    hint: str = ""


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    series: int
    hint: str = ""
    square: bool = False  # in the legend of bars

    @property
    def colour(self) -> str:
        return series_colour(self.series)

    @property
    def corners(self) -> Sequence[tuple[float, float]]:
        return MARKERS[1 if self.square else self.series % len(MARKERS)]


@dataclass(frozen=True)
class Text:
    """`y` is the middle of the line, and `dx` an offset in pixels."""

    x: float
    y: float
    text: str
    anchor: str = "middle"  # or start, or end
    dx: float = 0
    colour: str = INK

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * FONT_SIZE


Mark = Line | Box | Dot | Text


@dataclass(frozen=True)
class Drawing:
    marks: Sequence[Mark]
    height: float
    left: float  # the margins beside the plot, which hold labels
    right: float
    legend: Sequence[tuple[str, Dot]] = ()
    # Only a file has these.
    width: float = 480
    caption: str = ""


def series_colour(series: int) -> str:
    return COLOURS[series % len(COLOURS)]


def text_width(text: str) -> float:
    """At most about this many pixels, in any common font."""
    ems = (
        1 if east_asian_width(letter) in "WF" or letter in "mwMW%@" else 0.74 if letter.isupper() else 0.6
        for letter in text
    )
    return FONT_SIZE * sum(ems)


def at_full_width(drawing: Drawing) -> Drawing:
    """The drawing with x in pixels, and its legend and caption among the marks."""
    marks: list[Mark] = []
    x, y = 0.0, LINE_HEIGHT / 2
    for name, dot in drawing.legend:
        width = text_width(name) + 30
        if x and x + width > drawing.width:
            x, y = 0, y + LINE_HEIGHT
        marks += [replace(dot, x=x + 8, y=y), Text(x + 17, y, name, "start")]
        x += width
    top = y + LINE_HEIGHT if drawing.legend else 0
    plot = drawing.width - drawing.left - drawing.right
    for mark in drawing.marks:
        moved = replace(mark, x=drawing.left + plot * mark.x, y=top + mark.y)
        if isinstance(moved, Line | Box):
            moved = replace(moved, x2=drawing.left + plot * moved.x2, y2=top + moved.y2)
        marks.append(moved)
    bottom = top + drawing.height + 4
    for line in _wrapped(drawing.caption, drawing.width):
        marks.append(Text(0, bottom + LINE_HEIGHT / 2, line, "start", colour=SOFT_INK))
        bottom += LINE_HEIGHT
    return Drawing(marks, bottom, left=0, right=0, width=drawing.width)


def _wrapped(text: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
