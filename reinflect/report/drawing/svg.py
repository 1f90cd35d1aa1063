"""Drawings as SVG: stretchable for a page, or of a fixed size for a file."""

from html import escape

from reinflect.report.drawing.marks import FONT_SIZE, RADIUS, Box, Dot, Drawing, Line, Mark, at_full_width
from reinflect.report.tables import one_line


def for_page(drawing: Drawing) -> str:
    """The legend is HTML, which wraps by itself. Labels overflow the plot into the padding around it."""
    legend = "".join(
        f'<span><svg width="16" height="12" viewBox="-6 -6 16 12">{_dot(dot)}</svg>'
        f"<bdi>{escape(name)}</bdi></span>"
        for name, dot in drawing.legend
    )
    marks = "".join(_mark(mark, 100, "%") for mark in drawing.marks)
    return (f'<p class="legend">{legend}</p>' if legend else "") + (
        f'<div class="plot" style="padding:0 {drawing.right:.0f}px 0 {drawing.left:.0f}px">'
        f'<svg width="100%" height="{drawing.height:.0f}" font-size="{FONT_SIZE}">{marks}</svg></div>'
    )


def for_file(drawing: Drawing) -> str:
    placed = at_full_width(drawing)
    width, height = round(placed.width), round(placed.height)
    marks = "\n".join(_mark(mark, 1, "") for mark in placed.marks)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Arial, sans-serif" font-size="{FONT_SIZE}">\n'
        f'<rect width="{width}" height="{height}" fill="white"/>\n{marks}\n</svg>\n'
    )


def _dot(dot: Dot) -> str:
    if not dot.corners:
        return f'<circle r="{RADIUS}" fill="{dot.colour}"/>'
    return f'<polygon points="{" ".join(f"{x},{y}" for x, y in dot.corners)}" fill="{dot.colour}"/>'


def _hint(text: str) -> str:
    return f"<title>{escape(one_line(text))}</title>" if text else ""


def _mark(mark: Mark, scale: float, unit: str) -> str:
    def across(x: float) -> str:
        return f"{scale * x:.2f}{unit}"

    x, y = across(mark.x), f"{mark.y:.1f}"
    if isinstance(mark, Line):
        ends = f'x1="{x}" y1="{y}" x2="{across(mark.x2)}" y2="{mark.y2:.1f}"'
        return f'<line {ends} stroke="{mark.colour}" stroke-width="{mark.width}"/>'
    if isinstance(mark, Box):
        size = f'width="{across(mark.x2 - mark.x)}" height="{mark.y2 - mark.y:.1f}"'
        return f'<rect x="{x}" y="{y}" {size} fill="{mark.colour}">{_hint(mark.hint)}</rect>'
    if isinstance(mark, Dot):
        # A transform takes no percentage, and a nested svg does.
        if unit:
            return f'<svg x="{x}" y="{y}">{_hint(mark.hint)}{_dot(mark)}</svg>'
        return f'<g transform="translate({x} {y})">{_hint(mark.hint)}{_dot(mark)}</g>'
    place = f'x="{x}" y="{mark.baseline:.1f}" dx="{mark.dx:.0f}" text-anchor="{mark.anchor}"'
    return f'<text {place} fill="{mark.colour}">{escape(one_line(mark.text))}</text>'
