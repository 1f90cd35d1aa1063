"""Tables with named columns, read from any kind of table file."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from reinflect.adpositions.markers.texts import clean
from reinflect.corpus.tables.grid import frame_grid, read_grids
from reinflect.errors import ReinflectError
from reinflect.files import PathLike

Source: TypeAlias = PathLike | pd.DataFrame

_ALIASES = {
    **dict.fromkeys(("reference", "verse", "sentence"), "ref"),
    **dict.fromkeys(("noun", "ground_noun"), "ground"),
    **dict.fromkeys(("marker", "srm", "srms"), "markers"),
    **dict.fromkeys(("doculect", "lang"), "language"),
    "prep": "preposition",
}
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    rows: list[tuple[int, dict[str, str]]]  # each with its line


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s_-]+", "_", clean(cell).strip().lower())
    return _ALIASES.get(name, name)


def read_sheet(source: Source, required: Collection[str], encoding: str = "utf-8") -> Sheet:
    """The rows below the first header that has the `required` columns."""
    grids = (
        [frame_grid(source, "<table>")] if isinstance(source, pd.DataFrame) else read_grids(source, encoding)
    )
    for grid in grids:
        rows = list(grid.rows())
        for index, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
            columns = [_column_name(cell) for cell in cells]
            if set(required) <= set(columns):
                if twice := [name for name in columns if name and columns.count(name) > 1]:
                    raise ReinflectError(f"has two columns for {twice[0]}. Keep one", grid.name, line)
                body = [row for row in rows[index + 1 :] if row[1] != cells]
                return _sheet(grid.name, columns, body)
    raise ReinflectError(f"has no header row with the columns {', '.join(required)}. Add one", grids[0].name)


def _sheet(name: str, columns: list[str], rows: Sequence[tuple[int, list[str]]]) -> Sheet:
    if not rows:
        raise ReinflectError("has a header and no rows", name)
    for line, cells in rows:
        if any(cells[len(columns) :]):
            raise ReinflectError(
                "has more cells than the header. In CSV, quote a cell with a comma", name, line
            )
    return Sheet(
        name, columns, [(line, dict(zip(columns, map(clean, cells), strict=False))) for line, cells in rows]
    )


def read_position(row: dict[str, str], column: str, name: str, line: int) -> int | None:
    """A word's number, which a spreadsheet may have saved as 3.0."""
    if not (cell := row.get(column)):
        return None
    if not (number := re.fullmatch(r"0*([1-9]\d{0,5})(?:[.,]0+)?", cell)):
        raise ReinflectError(f"{column} '{cell}' is not a word's number. Count the words from 1", name, line)
    return int(number[1])
