"""Tables with a row for each lemma and a column for each cell of its paradigm."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_PARADIGM_CELLS
from reinflect.corpus.tables.columns import ANNOTATION, TITLES, is_bundle, tag_likeness
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.headers import Header, column_place, possible_headers, rows_above
from reinflect.errors import ReinflectError


def paradigm_header(grid: Grid) -> Header | None:
    """The first row with a bundle, if it has several and titles the lemmas."""
    for header in possible_headers(grid, TITLES):
        if cells := _cells(header):
            bundles = sum(is_bundle(header.cells[position]) for position in cells)
            return header if bundles >= 2 and _lemma_columns(header) else None
    return None


def _cells(header: Header) -> list[int]:
    """The columns whose titles name a cell."""
    return [
        position
        for position, title in enumerate(header.cells)
        if tag_likeness(title) == 1 and (";" in title or not ANNOTATION.search(title))
    ]


def _lemma_columns(header: Header) -> list[int]:
    titled = header.positions.get("lemma") or [
        position for name in ("word", "stem") for position in header.positions.get(name, [])
    ]
    return [at for at in titled if at not in _cells(header)] or titled or ([] if header.cells[0] else [0])


def unfold(header: Header) -> tuple[Grid, list[LeftOut]]:
    """The table as rows of lemma, form and tags, without a header."""
    grid = header.grid
    lemma = header.only(_lemma_columns(header), "the lemma")
    cells = [position for position in _cells(header) if position != lemma]
    rows = grid.filled()
    rows = rows[rows > header.row]
    if len(rows) * len(cells) > MAX_PARADIGM_CELLS:
        raise ReinflectError(f"has more than the limit of {MAX_PARADIGM_CELLS:,} paradigm cells", grid.name)
    rows = _without_headers(header, rows, cells)
    nothing = len(grid.cells) - 1
    places = grid.bounds[rows, None] + np.array([lemma, *cells])
    places[places >= grid.bounds[rows + 1, None]] = nothing
    titles = grid.bounds[header.row] + np.array(cells)
    triples = np.stack(np.broadcast_arrays(places[:, :1], places[:, 1:], titles), -1)
    unfolded = replace(
        grid,
        cells=grid.cells.take(np.append(triples, nothing)),
        bounds=3 * np.arange(len(rows) * len(cells) + 1),
        lines=grid.lines[rows].repeat(len(cells)),
        separator=None,
        from_frame=False,
    )
    unused = [
        LeftOut(column_place(grid, header.cells, position), "its title is no bundle, such as N;DAT;PL")
        for position in grid.filled_columns(rows)
        if position != lemma and position not in cells
    ]
    return unfolded, rows_above(grid, header.row) + unused


def _without_headers(header: Header, rows: np.ndarray, cells: list[int]) -> np.ndarray:
    """A repeated header is passed over. Another one would put its forms under the wrong tags."""
    grid = header.grid
    suspects = np.zeros(len(rows), bool)
    for position in cells:
        suspects |= np.asarray(pc.match_substring_regex(grid.column(position, rows), "[A-Za-z0-9];"))
    repeated = []
    for row in rows[suspects]:
        texts = [cell.strip() for cell in grid.row(row)]
        if list(filter(None, texts)) == list(filter(None, header.cells)):
            repeated.append(row)
        elif any(map(is_bundle, texts)):
            wrong = "a second header starts another table. Give each table a sheet or a file of its own"
            raise ReinflectError(wrong, grid.name, grid.line(row))
    return np.setdiff1d(rows, repeated).astype(rows.dtype)
