"""The header of a linguist's table, which may have several rows and merged cells."""

import itertools

from reinflect.corpus.tables.columns import TITLES, is_bundle
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.headers import Header, name_columns, possible_headers
from reinflect.corpus.tables.lexemes.layouts import titles

_MOST_ROWS = 4
_TITLES = TITLES | {
    "lemma": TITLES["lemma"] + " lexema lexem lemme lexème лемма лексема",
    "stem": TITLES["stem"] + " verbs nouns words adjective verbo verbe",
}


def main_header(grid: Grid, *, free: bool) -> Header | None:
    """The first row that titles the lemmas or several cells. A title above the table does neither.

    Failing that, it is the first of the widest rows: with `free` in any words, or else if it looks like one.
    """
    headers = []
    for header in possible_headers(grid, _TITLES):
        headers.append(header)
        if len(headers) > 1 and any(map(is_bundle, headers[-2].cells)) and _width(headers[-2]) > 1:
            break  # a row with a bundle is the header, or is below it
    for header, below in zip(headers, [*headers[1:], None], strict=False):
        others = [cell for at, cell in enumerate(header.cells) if cell and at not in lemma_columns(header)]
        cells = sum(map(titles.names_cell, others))
        dimensions = sum(map(titles.names_dimension, others)) + ("form" in header.positions)
        if cells > 1 or dimensions > 1 or (lemma_columns(header) and _width(header) > 1):
            if below and lemma_columns(below) and not lemma_columns(header) and _titles_cells(below):
                return below
            # `Word class: verb` may stand above the header.
            later = (other for other in headers if lemma_columns(other) and _width(other) > _width(header))
            return next(later, header) if _width(header) == 2 and not cells else header
    widest = max(headers, key=_width, default=None)
    if widest is None or _width(widest) == 1:
        # Further down a list, `word` and `root` are words.
        titled = (
            own for own in headers if lemma_columns(own) and (own is headers[0] or "lemma" in own.positions)
        )
        return next(titled, None)
    return widest if free or _looks_titled(widest, headers[-1]) else None


def _width(header: Header) -> int:
    return sum(map(bool, header.cells))


def _titles_cells(header: Header) -> bool:
    return _width(header) > len(set(filter(None, header.cells))) or any(map(titles.names_cell, header.cells))


def _looks_titled(header: Header, other: Header) -> bool:
    """Whether a row has titles of remarks or features, or capitals where the last row has none."""
    cells = list(filter(None, header.cells))
    if any(map(is_bundle, cells)):
        return False
    capitals = all(cell[0].isupper() for cell in cells) and not any(
        cell[:1].isupper() for cell in other.cells
    )
    return capitals or any(titles.remark_use(cell, []) or titles.names_dimension(cell) for cell in cells)


def lemma_columns(header: Header) -> list[int]:
    """Beside `lexeme`, `infinitive` is a cell. `word` or `verb` comes before `stem` and `root`."""
    others = sorted(at for name in ("word", "stem") for at in header.positions.get(name, []))
    return header.positions.get("lemma") or others[:1]


def header_rows(header: Header, lemma: int) -> list[int]:
    """With the rows above and below that name cells too. `lemma` is the column of the lemmas."""
    grid, first, last = header.grid, header.row, header.row
    if grid.from_frame:
        return [0]

    def neighbour(row: int, step: int) -> tuple[str, list[str]]:
        """The next row's text in the column of lemmas, and in the others."""
        near = 0 <= row + step < len(grid) and abs(grid.lines[row + step] - grid.lines[row]) <= 2
        cells = (
            [cell.strip() for cell in grid.row(row + step)] if near and last - first + 1 < _MOST_ROWS else []
        )
        return "".join(cells[lemma : lemma + 1]), list(filter(None, cells[:lemma] + cells[lemma + 1 :]))

    while (below := neighbour(last, 1))[1]:
        corner, cells = below
        repeats = len(set(cells)) < len(cells)
        if corner:
            belongs = titles.holds_labels(cells) and bool(
                name_columns([corner], _TITLES).keys() & {"lemma", "stem"}
            )
        else:
            belongs = titles.holds_labels(cells) or repeats or _has_spans(grid, last, last + 1)
        if not belongs:
            break
        last += 1
    while (above := neighbour(first, -1))[1]:
        named = column_titles(grid, list(range(first, last + 1)))
        named = [title for title in named if title and not titles.remark_use(" ".join(title), [])]
        if not (len(set(named)) < len(named) or (not above[0] and all(map(titles.names_cell, above[1])))):
            break
        first -= 1
    return list(range(first, last + 1))


def _has_spans(grid: Grid, upper: int, lower: int) -> bool:
    """Whether the lower row has text where the upper one has none, as below a merged title."""
    return any(low and not up for up, low in itertools.zip_longest(grid.row(upper), grid.row(lower)))


def column_titles(grid: Grid, rows: list[int]) -> list[tuple[str, ...]]:
    """A title above the last header row spans its merged cells, or else the empty ones to its right."""
    texts = [[" ".join(cell.split()) for cell in grid.row(row)] for row in rows]
    width = max(map(len, texts))
    texts = [cells + [""] * (width - len(cells)) for cells in texts]
    starts = {at for at, cell in enumerate(texts[0]) if cell}
    for depth, (cells, line) in enumerate(zip(texts[:-1], grid.lines[rows].tolist(), strict=False)):
        starts |= {at for at, cell in enumerate(cells) if cell}
        spans = [(left, right) for top, _, left, right in grid.merged if top == line and left < right]
        for at in range(1, width):
            below = [lower[at - 1 : at + 1] for lower in texts[depth + 1 :]]
            if spans:
                spanned = any(left < at <= right for left, right in spans)
            else:
                spanned = all(map(any, zip(*below, strict=True)))
            if spanned and at not in starts:
                cells[at] = cells[at - 1]
    return [tuple(filter(None, parts)) for parts in zip(*texts, strict=True)]
