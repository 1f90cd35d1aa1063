"""Pictures through matplotlib, in a style fit for a paper."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from reinflect.progress import log
from reinflect.report.drawing.marks import FONT_SIZE, RADIUS, Box, Dot, Drawing, Line, Mark, at_full_width
from reinflect.report.tables import one_line

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # a system may be called $x$
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "reinflect",
    "legend.frameon": False,
}
_POINTS_A_PIXEL = 8 / FONT_SIZE
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


@contextmanager
def paper_style() -> Iterator[None]:
    with rc_context(_STYLE):
        yield


def save_figure(figure: Figure, path: Path, dpi: int = 200) -> None:
    """Without a date, so that the same figure gives the same bytes."""
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}.get(path.suffix.lower())
    with paper_style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(path, dpi=dpi, bbox_inches="tight", pad_inches=0.03, metadata=undated)
    if any("missing from" in str(warning.message) for warning in caught):
        log.warning(
            "the font lacks some letters of %s. Name one that has them as font.family in a matplotlibrc",
            path.name,
        )


def save_drawing(drawing: Drawing, path: Path) -> None:
    placed, inches = at_full_width(drawing), _POINTS_A_PIXEL / 72
    with paper_style():
        figure = Figure(figsize=(placed.width * inches, placed.height * inches))
        from_top_left = Affine2D().scale(1 / placed.width, -1 / placed.height).translate(0, 1)
        for mark in placed.marks:
            artist = _artist(mark)
            artist.set(transform=from_top_left + figure.transFigure, zorder=1)
            figure.add_artist(artist)
    save_figure(figure, path)


def _artist(mark: Mark) -> Artist:
    if isinstance(mark, Line):
        ends = [mark.x, mark.x2], [mark.y, mark.y2]
        return Line2D(*ends, lw=mark.width * _POINTS_A_PIXEL, color=mark.colour, solid_capstyle="butt")
    if isinstance(mark, Box):
        return Rectangle((mark.x, mark.y), mark.x2 - mark.x, mark.y2 - mark.y, color=mark.colour, lw=0)
    if isinstance(mark, Dot) and mark.corners:
        return Polygon([(mark.x + x, mark.y + y) for x, y in mark.corners], color=mark.colour, lw=0)
    if isinstance(mark, Dot):
        return Circle((mark.x, mark.y), RADIUS, color=mark.colour, lw=0)
    return Text(
        mark.x + mark.dx, mark.baseline, one_line(mark.text), color=mark.colour, ha=_ALIGNMENTS[mark.anchor]
    )
