import xml.etree.ElementTree as ElementTree
from dataclasses import replace
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from reinflect.report.drawing import plots, svg
from reinflect.report.drawing.marks import FONT_SIZE, Text, at_full_width, text_width
from reinflect.report.drawing.plots import Point

NAMES = st.lists(st.text("abcW-<&$_", min_size=1, max_size=20), min_size=1, max_size=8, unique=True)
POINTS = st.none() | st.floats(0, 100).map(Point)


def overprinted(drawing, width):
    boxes = []
    for mark in at_full_width(replace(drawing, width=width)).marks:
        if isinstance(mark, Text):
            size = text_width(mark.text)
            left = mark.x + mark.dx - size * {"start": 0, "middle": 0.5, "end": 1}[mark.anchor]
            boxes.append((mark.text, left, left + size, mark.y))
    outside = [box for box in boxes if box[1] < -1 or box[2] > width + 1]
    return outside + [
        (a, b)
        for a, b in combinations(boxes, 2)
        if a[1] < b[2] and b[1] < a[2] and abs(a[3] - b[3]) < FONT_SIZE
    ]


@given(NAMES, st.integers(2, 9), st.sampled_from([330, 760]), st.data())
def test_no_label_is_overprinted_or_cut_off_at_any_width(names, count, width, data):
    sizes = data.draw(st.lists(st.integers(1, 10**6), min_size=count, max_size=count))
    labels = [f"{size:,}" for size in sizes]
    series = {name: data.draw(st.lists(POINTS, min_size=count, max_size=count)) for name in names}
    by_name = {"one": [points[0] for points in series.values()]}
    for drawing in (
        plots.dots(names, by_name),
        plots.lines(labels, series, "Size"),
        plots.scatter(labels, sizes, series, "Size"),
    ):
        assert not overprinted(drawing, width)


def test_a_file_is_well_formed_whatever_the_names():
    drawing = plots.dots(["<a>&", "\x1b$x$"], {"s": [Point(1, 0, 2), None]})
    texts = [node.text for node in ElementTree.fromstring(svg.for_file(drawing)).findall(".//{*}text")]
    assert {"<a>&", "<U+001B>$x$", "1.00", "n/a"} <= set(texts)
