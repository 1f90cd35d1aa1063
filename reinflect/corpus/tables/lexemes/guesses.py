"""Finding our own earlier guesses in a table, so that they are never taken for forms."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus.tables import marks
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.rows import texts
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.corpus.words import raw_bytes
from reinflect.errors import ReinflectError


def without_marks(grid: Grid) -> Grid:
    """The grid with our column of marks emptied, and kept aside."""
    if not re.search(marks.GUESSED.encode(), raw_bytes(grid.cells)):
        return grid
    is_mark = np.asarray(pc.starts_with(pc.utf8_ltrim_whitespace(grid.cells), marks.GUESSED))
    found = np.flatnonzero(is_mark)
    rows = np.searchsorted(grid.bounds, found, "right") - 1
    places = zip(grid.lines[rows].tolist(), (found - grid.bounds[rows]).tolist(), strict=True)
    cells = grid.cells.take(np.where(is_mark, len(grid.cells) - 1, np.arange(len(grid.cells))))
    return replace(
        grid, cells=cells, marks=dict(zip(places, grid.cells.take(found).to_pylist(), strict=True))
    )


def source_columns(layout: Layout | None) -> list[int]:
    """The columns source and probability, if the table is the long output of `complete`."""
    if layout is None or not layout.long:
        return []
    titled = {layout.title(at).lower(): at for at in range(len(layout.titles))}
    return [titled[name] for name in ("source", "probability") if name in titled and "source" in titled]


def _sources(layout: Layout | None, lines: pd.Series) -> pd.Series:
    if layout is None or not (columns := source_columns(layout)):
        return pd.Series("", lines.index)
    rows = pd.Series(np.searchsorted(layout.grid.lines, lines), lines.index)
    return texts(layout.grid, columns[0], rows).str.lower()


def predicted_rows(layout: Layout | None, lines: pd.Series) -> pd.Series:
    return _sources(layout, lines) == "predicted"


def has_source(layout: Layout, *sources: str) -> bool:
    """Whether the table is the long output of `complete`, and a row has one of these sources."""
    return bool(source_columns(layout)) and _sources(layout, pd.Series(layout.grid.lines)).isin(sources).any()


def has_guesses(layout: Layout) -> bool:
    return bool(layout.grid.guesses or layout.grid.marks) or has_source(layout, "predicted")


def standing_guesses(sheet: Sheet) -> pd.Series:
    """For each entry, whether it is a guess that the user has neither changed nor confirmed."""
    grid, entries = sheet.grid, sheet.entries
    guessed = predicted_rows(sheet.layout, entries["line"])
    if not (grid.guesses or grid.marks):
        return guessed
    marked = {(line, *entry) for (line, _), mark in grid.marks.items() for entry in marks.marked_forms(mark)}
    known = {"", *entries["in_row"].unique()}
    if lost := sorted((line, label) for line, label, _ in marked if label not in known):
        line, label = lost[0]
        raise ReinflectError(
            f'marks a guess for "{label}", but no column has that name now. Rename it in the column '
            f'"{marks.GUESSED}" too, or delete it there',
            grid.name,
            line,
        )
    cells = zip(*(entries[name].tolist() for name in ("line", "column", "in_row", "text")), strict=True)
    return guessed | np.array(
        [
            text != ""
            and (
                grid.guesses.get((line, column)) == " ".join(text.split())
                or (line, label, text) in marked
                or (line, "", text) in marked
            )
            for line, column, label, text in cells
        ],
        bool,
    )
