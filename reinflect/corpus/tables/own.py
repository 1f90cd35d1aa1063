"""Tables that we wrote for ourselves. Their layout is known, so nothing about them is recognised."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reinflect.corpus.tables.grid import Grid, tab_separated
from reinflect.corpus.tables.writer import TRIPLE
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, decode, read_bytes


def read_own(path: PathLike, columns: Sequence[str] = TRIPLE) -> pd.DataFrame:
    """What `write_triples` wrote with these columns, as `read` would give it: lemma, form, tags and line.

    Every row is kept, and a column that the file lacks is empty.
    """
    grid = _grid(path)
    rows = grid.filled()
    table = _text_columns(grid, rows, columns)
    absent = {name: pd.Series("", table.index, "str") for name in TRIPLE if name not in columns}
    names = [*TRIPLE, *(name for name in columns if name not in TRIPLE)]
    return table.assign(**absent)[names].assign(line=grid.lines[rows].astype(np.int64))


def read_own_table(path: PathLike) -> pd.DataFrame:
    """Tab-separated text whose first line names the columns. All cells are text."""
    grid = _grid(path)
    return _text_columns(grid, grid.filled()[1:], grid.row(0))


def _grid(path: PathLike) -> Grid:
    content = read_bytes(path)
    decode(content, path)  # Arrow takes the bytes on trust
    content = content.replace(b"\r\n", b"\n")  # as Git may check it out
    return tab_separated(content if content.endswith(b"\n") else content + b"\n", str(path))


def _text_columns(grid: Grid, rows: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    misfits = rows[np.diff(grid.bounds)[rows] != len(names)]
    if len(misfits):
        wrong = f"should have the columns {', '.join(names)}, as reinflect wrote it. It has been changed"
        raise ReinflectError(wrong, grid.name, grid.line(misfits[0]))
    cells = {name: pd.array(grid.column(at, rows), dtype="str") for at, name in enumerate(names)}
    return pd.DataFrame(cells, copy=False)
