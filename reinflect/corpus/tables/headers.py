"""The one header finder, and small tables read by the titles of their columns."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import Grid, Source, read_grids
from reinflect.errors import ReinflectError

Titles = Mapping[str, str]  # a column's name, and its other titles with spaces between them

HEAD_ROWS = 100  # a header stands among the first filled rows
_NOT_LETTERS = re.compile(r"\(.*\)|[\W_]")


def title_key(cell: str) -> str:
    """The same for `Inflected form (IPA)` and `inflected_form`."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", cell[:100].lower()))


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: int
    cells: list[str]
    positions: dict[str, list[int]]  # of the columns that bear each name's titles

    def only(self, positions: Sequence[int], what: str, advice: str = "Keep one") -> int:
        """The one candidate for a role. Two are an error that names both."""
        if len(positions) > 1:
            titles = " and ".join(f'"{self.cells[position]}"' for position in sorted(positions))
            wrong = f"has more than one column for {what}: {titles}. {advice}"
            raise ReinflectError(wrong, self.grid.name, self.grid.line(self.row))
        return positions[0]


@cache
def _names_by_title(titles: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return {title_key(title): name for name, others in titles for title in (name, *others.split())}


def name_columns(cells: Sequence[str], titles: Titles) -> dict[str, list[int]]:
    names = _names_by_title(tuple(titles.items()))
    positions: dict[str, list[int]] = {}
    for position, cell in enumerate(cells):
        if cell and (name := names.get(title_key(cell))):
            positions.setdefault(name, []).append(position)
    return positions


def possible_headers(grid: Grid, titles: Titles) -> Iterator[Header]:
    """Each of the first filled rows, read as a header. A DataFrame's header is its column names."""
    for row in [0] if grid.from_frame else grid.filled()[:HEAD_ROWS].tolist():
        cells = [cell.strip() for cell in grid.row(row)]
        if any(cells) or grid.from_frame:
            yield Header(grid, row, cells, name_columns(cells, titles))


def find_header(grid: Grid, titles: Titles, *required: Collection[str]) -> Header | None:
    """The first row that has all names of one of the `required` sets."""
    for header in possible_headers(grid, titles):
        if any(header.positions.keys() >= set(names) for names in required):
            return header
    return None


def rows_above(grid: Grid, row: int) -> list[LeftOut]:
    lines = [grid.line(at) for at in grid.filled()[:HEAD_ROWS] if at < row and "".join(grid.row(at)).strip()]
    if not lines:
        return []
    span = f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"
    return [LeftOut(f"{grid.place}, {span}", "above the header")]


def hidden_sheets(grids: Sequence[Grid]) -> list[LeftOut]:
    return [LeftOut(grid.place, "the sheet is hidden") for grid in grids if grid.hidden]


@dataclass(frozen=True)
class TitledTable:
    name: str  # of the source, for messages
    columns: list[str]
    rows: list[tuple[int, dict[str, str]]]  # each row's line, and its stripped cell in every column
    left_out: list[LeftOut]


def read_titled(
    source: Source,
    titles: Titles,
    *required: Collection[str],
    encoding: str = "utf-8",
    default: Sequence[str] = (),
    keep_others: bool = False,
    join_sheets: bool = False,
) -> TitledTable:
    """The rows below the header that has one of the `required` sets of names.

    `default` names the columns of a table without a header. Columns with other titles are left out, or with
    `keep_others` kept under those titles. Two sheets with the header are an error, unless `join_sheets`.
    """
    grids = read_grids(source, encoding)
    name, visible = grids[0].name, [grid for grid in grids if not grid.hidden]
    headers = [find_header(grid, titles, *required) for grid in visible]
    if default and not any(headers):
        headers = [Header(grid, -1, list(default), name_columns(default, titles)) for grid in visible]
    found = [header for header in headers if header]
    if not found:
        wanted = "; or ".join(", ".join(names) for names in required)
        raise ReinflectError(f"has no header row with the columns {wanted}. Add one", name)
    if len(found) > 1 and not join_sheets:
        sheets = ", ".join(str(header.grid.sheet) for header in found)
        raise ReinflectError(f"has such a table on several sheets ({sheets}). Keep one", name)
    left_out = hidden_sheets(grids) + [
        LeftOut(grid.place, "the sheet lacks the header")
        for grid, header in zip(visible, headers, strict=True)
        if header is None
    ]
    tables = [_below(header, titles, keep_others) for header in found]
    return TitledTable(
        name,
        list(dict.fromkeys(column for table in tables for column in table.columns)),
        [row for table in tables for row in table.rows],
        left_out + [entry for table in tables for entry in table.left_out],
    )


def _below(header: Header, titles: Titles, keep_others: bool) -> TitledTable:
    grid, width = header.grid, len(header.cells)
    positions = dict(header.positions)
    if keep_others:
        named = {position for own in positions.values() for position in own}
        for position, title in enumerate(header.cells):
            if title and position not in named:
                positions.setdefault(title, []).append(position)
    columns = dict(sorted((header.only(own, name), name) for name, own in positions.items()))
    rows = []
    filled: set[int] = set()
    for line, cells in grid.rows(header.row + 1):
        if name_columns(cells, titles) == header.positions:  # joined files repeat their header
            continue
        if any(cells[width:]) and grid.sheet is None:
            wrong = f"has more than {width} columns. In CSV, quote a cell with a comma"
            raise ReinflectError(wrong, grid.name, line)
        filled.update(position for position, cell in enumerate(cells) if cell)
        cells += [""] * (width - len(cells))
        rows.append((line, {name: cells[position] for position, name in columns.items()}))
    unused = [
        LeftOut(column_place(grid, header.cells, position), "no such column is used")
        for position in sorted(filled - columns.keys())
    ]
    return TitledTable(grid.name, list(columns.values()), rows, rows_above(grid, header.row) + unused)


def column_title(titles: Sequence[str], position: int) -> str:
    """A column's title, or else `column 4`."""
    return titles[position] if position < len(titles) and titles[position] else f"column {position + 1}"


def column_place(grid: Grid, titles: Sequence[str], position: int) -> str:
    if position < len(titles) and titles[position]:
        return f'{grid.place}, column "{titles[position][:40]}"'
    return f"{grid.place}, {column_title(titles, position)}"
