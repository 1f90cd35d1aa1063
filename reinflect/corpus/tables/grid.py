"""Any table file as rows of text cells: tab-separated text, CSV or a workbook."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.limits import MAX_CELLS, MAX_LINE_BYTES
from reinflect.corpus.tables import workbooks
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, decode, name_as_text, read_bytes

Source: TypeAlias = PathLike | pd.DataFrame  # noqa: UP040, as arguments are checked against the union itself

# In CSV, an apostrophe before such a cell keeps a spreadsheet from taking it for a formula.
FORMULA_START = "'*[-=+@]"
LFS_POINTER = b"version https://git-lfs"
_BLOCK_BYTES = 1 << 22
_BLOCK_CELLS = 1 << 18
_QUOTED_CELLS = re.compile(r'"[^\t]*"(\t("[^\t]*"|[-0-9.]*))+')
# What comes before a CSV line's first separator. A leading bundle's own semicolons are passed over.
_FIRST_SEPARATOR = re.compile(r'(?:"(?:[^"]|"")*"|[A-Z0-9.+;]+;[A-Z0-9.+]+(?=,)|[^,;|]*+)\s*([,;|])')
_SPACE_SEPARATED = re.compile(r'[^,;"]*\s(?:N|V|ADJ|V\.[A-Z]+);')


class NotInflections(ReinflectError):
    """The file is something else than a table of inflections. Within a folder, it is skipped."""


@dataclass(frozen=True)
class Grid:
    """Rows of any widths, blank ones included. All cells lie in one array, which ends with an empty cell."""

    name: str
    cells: pa.LargeStringArray
    bounds: np.ndarray  # row i is cells[bounds[i] : bounds[i + 1]]
    lines: np.ndarray
    separator: str | None = None
    sheet: str | None = None
    hidden: bool = False  # a hidden sheet, whose cells are not read
    from_frame: bool = False  # then row 0 holds the DataFrame's column names
    quoted: bool = False  # whether text cells may stand in quotation marks
    merged: Sequence[workbooks.Range] = ()
    guesses: Mapping[tuple[int, int], str] = field(default_factory=dict)  # ours, by line and column
    marks: Mapping[tuple[int, int], str] = field(default_factory=dict)  # taken out of the cells, likewise

    @property
    def place(self) -> str:
        return self.name if self.sheet is None else f'{self.name}, sheet "{self.sheet}"'

    def line(self, index: int) -> int | None:
        """A row's line, for messages. A DataFrame's column names have none."""
        return None if self.from_frame and index == 0 else int(self.lines[index])

    def address(self, line: int, position: int) -> str:
        """A cell as a spreadsheet names it: `D14`, or `Verbs!D14`."""
        return ("" if self.sheet is None else f"{self.sheet}!") + f"{column_letters(position)}{line}"

    def filled(self) -> np.ndarray:
        """The rows that are not empty."""
        return self._filled

    @cached_property
    def _filled(self) -> np.ndarray:
        return np.flatnonzero(self.bytes_from(0)).astype(np.int32)

    def filled_columns(self, rows: np.ndarray) -> list[int]:
        """The positions at which any of those rows has more than spaces."""
        cells = np.flatnonzero(pc.binary_length(pc.utf8_trim_whitespace(self.cells)))
        row = np.searchsorted(self.bounds, cells, "right") - 1
        return np.unique((cells - self.bounds[row])[np.isin(row, rows)]).tolist()

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        return self.cells[self.bounds[index] : self.bounds[index + 1]].to_pylist()

    def rows(self, first: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The line and the stripped cells of each row that is not blank. For small tables."""
        cells = [cell.strip() for cell in self.cells.to_pylist()]
        bounds = self.bounds[first:].tolist()
        for line, start, end in zip(self.lines[first:].tolist(), bounds, bounds[1:], strict=False):
            if any(cells[start:end]):
                yield line, cells[start:end]

    def column(self, position: int, rows: np.ndarray) -> pa.LargeStringArray:
        """One cell of each of those rows; empty where the row is too short."""
        wanted = self.bounds[rows] + position
        wanted[wanted >= self.bounds[1:][rows]] = len(self.cells) - 1
        return self.cells.take(wanted)

    def bytes_from(self, position: int) -> np.ndarray:
        """For each row, the size of its cells from that column on."""
        offsets = np.frombuffer(self.cells.buffers()[1], np.int64)
        ends = self.bounds[1:]
        starts = np.minimum(self.bounds[:-1] + position, ends)
        return offsets[ends] - offsets[starts]


def column_letters(position: int) -> str:
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def source_name(source: Source) -> str:
    """What messages call a source."""
    if isinstance(source, pd.DataFrame):
        return "<DataFrame>"
    return "<stdin>" if str(source) == "-" else name_as_text(str(source))


def read_grids(source: Source, encoding: str = "utf-8") -> list[Grid]:
    """One grid for a text table or a DataFrame, and one for each sheet of a workbook."""
    if isinstance(source, pd.DataFrame):
        return [frame_grid(source, source_name(source))]
    return parse_grids(read_bytes(source), source_name(source), encoding)


def parse_grids(content: bytes, name: str, encoding: str = "utf-8") -> list[Grid]:
    if content.startswith(LFS_POINTER):
        raise NotInflections("is a Git LFS pointer, not the data. Run `git lfs pull` in its repository", name)
    if content.startswith(b"PK\x03\x04"):
        return _sheets(content, name)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReinflectError("is an old or encrypted Excel workbook. Save it as .xlsx or CSV", name)
    content = _utf8_lines(content, name, encoding)
    separator, quoted = _dialect(content)
    if not quoted:
        return [tab_separated(content, name)]
    grid = replace(_from_rows(_csv_rows(content, name, separator), name, separator=separator), quoted=True)
    if re.search(FORMULA_START.replace("*", "").encode(), content):
        return [replace(grid, cells=pc.replace_substring_regex(grid.cells, f"^'({FORMULA_START})", r"\1"))]
    return [grid]


def _sheets(content: bytes, name: str) -> list[Grid]:
    """The visible sheets that are not empty, and after them the hidden ones."""
    visible, hidden = [], []
    with workbooks.sheets(content, name) as sheets:
        for sheet in sheets:
            if sheet.rows is None:
                hidden.append(replace(_from_rows([], name, sheet=sheet.title), hidden=True))
            elif len(grid := _from_rows(sheet.rows, name, sheet=sheet.title)):
                visible.append(replace(grid, merged=sheet.merged, guesses=sheet.guesses))
    return (visible or [_from_rows([], name)]) + hidden


def frame_grid(frame: pd.DataFrame, name: str) -> Grid:
    """A DataFrame as a grid whose row 0, on line 0, holds the column names."""
    height, width = len(frame) + 1, frame.shape[1]
    parts = []
    for position, title in enumerate(frame.columns):
        try:
            values = pa.array(frame.iloc[:, position].astype("str").fillna(""), pa.large_string())
        except UnicodeError:
            raise ReinflectError(f"column {title} is not valid Unicode", name) from None
        parts += [pa.array([str(title)], pa.large_string()), *getattr(values, "chunks", [values])]
    by_row = np.append(np.arange(height * width).reshape(width, height).T, height * width)
    cells = pa.concat_arrays([*parts, pa.array([""], pa.large_string())]).take(by_row)
    return Grid(name, cells, np.arange(height + 1) * width, np.arange(height), from_frame=True)


def _utf8_lines(content: bytes, name: str, encoding: str) -> bytes:
    """Valid UTF-8 in which every line ends with a line feed."""
    if encoding != "utf-8" or not _is_utf8(content):
        content = decode(content, name, encoding).encode(errors="replace")
    content = content.removeprefix(b"\xef\xbb\xbf")
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if (zero := content.find(b"\0")) >= 0:
        raise ReinflectError(
            f"holds a zero byte, so it is not {encoding} text. Save it as UTF-8, or name its encoding "
            "with `encoding`",
            name,
            content.count(b"\n", 0, zero) + 1,
        )
    _refuse_long_lines(content, name)
    return content if content.endswith(b"\n") else content + b"\n"


def _is_utf8(content: bytes) -> bool:
    """Decoding would tell too, but into a string of up to four times the size."""
    try:
        _strings(content, np.array([0, len(content)])).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _refuse_long_lines(content: bytes, name: str) -> None:
    start = 0
    while len(content) - start > MAX_LINE_BYTES:
        end = content.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)
        if end < 0:
            line = content.count(b"\n", 0, start) + 1
            raise ReinflectError(f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes", name, line)
        start = end + 1


def _dialect(content: bytes) -> tuple[str, bool]:
    """The separator, and whether cells may be quoted. Between tabs they are not, unless every one is."""
    head = content[:MAX_LINE_BYTES].decode(errors="ignore").split("\n")[:-1]
    lines = [line for line in head[:200] if line.strip()]
    tabbed = [line for line in lines if "\t" in line]
    votes = Counter(
        found[1]
        for line in lines
        if "\t" not in line and not _SPACE_SEPARATED.match(line) and (found := _FIRST_SEPARATOR.match(line))
    )
    if votes and votes.total() > 3 * len(tabbed):
        return votes.most_common(1)[0][0], True
    return "\t", bool(tabbed) and all(map(_QUOTED_CELLS.fullmatch, tabbed))


def _refuse_past_limit(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise ReinflectError(f"has more than the limit of {MAX_CELLS:,} cells; split it", name)


def _strings(data: bytes, offsets: np.ndarray) -> pa.LargeStringArray:
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def tab_separated(content: bytes, name: str) -> Grid:
    """Without its tabs and line feeds the content is an Arrow array already; they give its offsets.

    CSV parsers want rows of one width, and lose the line numbers.
    """
    octets = np.frombuffer(content, np.uint8)
    offsets, bounds, count = [np.zeros(1, np.int64)], [np.zeros(1, np.int64)], 0
    for start in range(0, len(octets), _BLOCK_BYTES):
        block = octets[start : start + _BLOCK_BYTES]
        ends = np.flatnonzero((block == ord("\t")) | (block == ord("\n")))
        bounds.append(np.flatnonzero(block[ends] == ord("\n")) + (count + 1))
        offsets.append(ends - np.arange(count - start, count - start + len(ends)))
        count += len(ends)
        _refuse_past_limit(count, name)
    joined = np.concatenate([*offsets, [len(content) - count]])
    offsets.clear()
    rows = np.concatenate(bounds, dtype=np.int32)  # MAX_CELLS keeps this in range
    lines = np.arange(1, len(rows), dtype=np.int32)
    return Grid(name, _strings(content.translate(None, b"\t\n"), joined), rows, lines, "\t")


def _csv_rows(content: bytes, name: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise ReinflectError(
            "a quotation mark does not close at the end of its cell. In CSV, quote the cell and double the "
            "mark; or separate the columns with tabs",
            name,
            line,
        ) from None


def _from_rows(
    rows: Iterable[tuple[int, Sequence[str]]],
    name: str,
    separator: str | None = None,
    sheet: str | None = None,
) -> Grid:
    blocks, lines, widths = [], [], [0]
    cells: list[str] = []
    count = 0
    for line, row in rows:
        count += len(row) or 1
        _refuse_past_limit(count, name)
        lines.append(line)
        widths.append(len(row))
        cells += row
        if len(cells) >= _BLOCK_CELLS:
            blocks.append(pa.array(cells, pa.large_string()))
            cells.clear()
    blocks.append(pa.array([*cells, ""], pa.large_string()))
    return Grid(
        name, pa.concat_arrays(blocks), np.cumsum(widths), np.array(lines, np.int64), separator, sheet
    )
