"""The one reader of lemma, form and tags. Text comes back exactly as it is in the file."""

import lzma
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.limits import MAX_BUNDLES, MAX_WORD_LENGTH
from reinflect.corpus.tables.columns import Columns, NoTags, find_columns, tag_likeness, unfold_paradigms
from reinflect.corpus.tables.grid import (
    LFS_POINTER,
    Grid,
    NotInflections,
    frame_grid,
    parse_grids,
    read_grids,
)
from reinflect.corpus.tags import past_limits
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, PathLike
from reinflect.progress import log

Source: TypeAlias = PathLike | pd.DataFrame
Broken = dict[int, str]  # what is wrong, by line

_HEAD_BYTES = 16_384
_MOST_BROKEN = 1_000


@dataclass(frozen=True)
class Reading:
    """What a user may say about files: the order of the columns, and the encoding."""

    columns: str | None = None
    encoding: str = "utf-8"


def source_name(source: Source) -> str:
    """What messages call a source."""
    return (
        "<DataFrame>"
        if isinstance(source, pd.DataFrame)
        else "<stdin>"
        if str(source) == "-"
        else str(source)
    )


def read(
    source: Source, reading: Reading = Reading(), *, need_forms: bool = True, broken: Broken | None = None
) -> pd.DataFrame:
    """The columns lemma, form, tags and line, in file order, duplicates kept.

    With `need_forms`, a covered file is an error, and rows with an empty form are left out with a warning.
    Without it, every row is kept, and such a form is "".
    A row that lacks a cell or has one too many is an error, unless there is a dict `broken` to note it in.
    """
    if isinstance(source, pd.DataFrame):
        return _read_frame(source, reading, need_forms)
    if Path(source).is_dir():
        raise ReinflectError("is a folder, where a file is expected", source)
    _refuse_by_name(Path(source))
    return read_sheets(read_grids(source, reading.encoding), reading, need_forms=need_forms, broken=broken)


def peek(path: Path, reading: Reading = Reading()) -> pd.DataFrame:
    """The first rows of a file, at little cost."""
    _refuse_by_name(path)
    head = b""
    with suppress(OSError, EOFError, lzma.LZMAError, zlib.error):  # `read` says what is wrong
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
        if path.suffix in COMPRESSIONS and not head.startswith(LFS_POINTER):
            head = b""
            with COMPRESSIONS[path.suffix](path, "rb") as stream:
                head = stream.read(_HEAD_BYTES)
    if len(head) == _HEAD_BYTES:
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
    if not head or b"\0" in head:  # a workbook or UTF-16, which cannot be cut at a line feed
        return read(path, reading, need_forms=False)
    return read_sheets(parse_grids(head, str(path), reading.encoding), reading, need_forms=False)


def _refuse_by_name(path: Path) -> None:
    for kind in ("derivations", "segmentations"):
        if f".{kind}" in path.suffixes:
            raise NotInflections(f"is a UniMorph {kind} file, not a table of inflections", path)
    if path.suffix in COMPRESSIONS and path.is_file():
        with path.open("rb") as stream:
            if (head := stream.read(len(LFS_POINTER))) == LFS_POINTER:
                parse_grids(head, str(path))


def read_sheets(
    grids: list[Grid], reading: Reading, *, need_forms: bool = True, broken: Broken | None = None
) -> pd.DataFrame:
    """The triples of the one grid that has any. A workbook's other sheets may hold notes."""
    found, failures = [], []
    for grid in grids if reading.columns else map(unfold_paradigms, grids):
        filled = np.flatnonzero(grid.bytes_from(0)).astype(np.int32)
        try:
            found.append((grid, filled, find_columns(grid, filled, reading.columns)))
        except ReinflectError as failure:
            failures.append(failure)
    if not found:
        raise min(failures, key=lambda failure: isinstance(failure, NoTags))
    found = [sheet for sheet in found if sheet[2].header is not None] or found
    if len(found) > 1:
        sheets = ", ".join(str(grid.sheet) for grid, _, _ in found)
        raise ReinflectError(f"has forms on several sheets ({sheets}). Save each on its own", grids[0].name)
    return _triples(*found[0], need_forms, broken)


def _read_frame(frame: pd.DataFrame, reading: Reading, need_forms: bool) -> pd.DataFrame:
    if {"lemma", "form", "tags"} <= set(frame.columns):  # a table that was read before, in whatever order
        reading = Reading()
        lines = frame["line"] if "line" in frame and frame["line"].dtype.kind == "i" else None
        frame = frame[["lemma", "form", "tags"]]
    else:
        lines = None
    table = read_sheets([frame_grid(frame, source_name(frame))], reading, need_forms=need_forms)
    return table if lines is None else table.assign(line=lines.to_numpy()[table["line"] - 1])


def _triples(
    grid: Grid, rows: np.ndarray, columns: Columns, need_forms: bool, broken: Broken | None
) -> pd.DataFrame:
    if columns.header is not None:
        rows = rows[rows > columns.header]
    lemma, tags = grid.column(columns.lemma, rows), grid.column(columns.tags, rows)
    form = pa.repeat(pa.scalar("", pa.large_string()), len(rows))
    if columns.form is not None:
        form = grid.column(columns.form, rows)
    if grid.separator == ";" and columns.tags == columns.width - 1:
        tags = _rejoined(grid, rows, columns.tags)
    else:
        for at in np.flatnonzero(grid.bytes_from(columns.width)):
            if at > (-1 if columns.header is None else columns.header):
                _refuse_extra_cells(grid, int(at), columns.width, broken)
    table = pa.table({"lemma": lemma, "form": form, "tags": tags, "line": grid.lines[rows]})
    no_lemma, no_tags = _is_blank(lemma), _is_blank(tags)
    skipped = no_lemma | no_tags
    if skipped.any():  # a row with only spaces, or with only a note beside the table, is no fault
        for at in rows[skipped & ~(no_lemma & no_tags & _is_blank(form))]:
            _refuse_incomplete(grid, int(at), columns, broken)
    if columns.header is not None and grid.lines[0] > 0:  # joined files repeat their header
        titles = grid.row(columns.header) + [""] * columns.width
        repeated = pc.and_(pc.equal(lemma, titles[columns.lemma]), pc.equal(tags, titles[columns.tags]))
        skipped |= np.asarray(repeated)
    if broken:
        skipped |= np.isin(grid.lines[rows], list(broken))
    if skipped.any():
        table = table.filter(~skipped)
    if len(table) == 0:
        if broken:
            raise ReinflectError(broken[min(broken)], grid.name, min(broken))
        raise NotInflections("has no rows of lemma, form and tags", grid.name)
    if need_forms:
        table = _with_forms(table, grid, columns)
    _check_words(table, grid)
    _check_tags(table, grid.name)
    text = {name: pd.array(table[name], dtype="str") for name in ("lemma", "form", "tags")}
    return pd.DataFrame({**text, "line": np.array(table["line"], np.int64)}, copy=False)


def _rejoined(grid: Grid, rows: np.ndarray, first: int) -> pa.LargeStringArray:
    """In `cat;cats;N;PL`, all cells from the tags on are the tags."""
    cells = pa.LargeListArray.from_arrays(grid.bounds.astype(np.int64), grid.cells).take(rows)
    joined = pc.binary_join(pc.list_slice(cells, first), pa.scalar(";", pa.large_string()))
    return pc.utf8_rtrim(joined, ";")


def _refuse_row(grid: Grid, at: int, wrong: str, broken: Broken | None) -> None:
    if broken is None or len(broken) >= _MOST_BROKEN:
        raise ReinflectError(wrong, grid.name, int(grid.lines[at]))
    broken[int(grid.lines[at])] = wrong


def _refuse_extra_cells(grid: Grid, at: int, width: int, broken: Broken | None) -> None:
    if extra := [cell for cell in grid.row(at)[width:] if cell.strip()]:
        wrong = (
            f"has more than {width} columns ({extra[0][:40]!r}). Remove the extra cell, "
            "or name every column with --columns (- skips one)"
        )
        _refuse_row(grid, at, wrong, broken)


def _is_blank(cells: pa.Array) -> np.ndarray:
    return np.asarray(pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells)))


def _refuse_incomplete(grid: Grid, at: int, columns: Columns, broken: Broken | None) -> None:
    row = [cell.strip("\ufeff\x1a").strip() for cell in grid.row(at)]
    if not any(row):  # the byte-order mark of a joined file, or DOS's end of file
        return
    if len(row) < (needed := max(columns.lemma, columns.tags) + 1):
        wrong = f"has {len(row)} of the {needed} columns; expected lemma, form and tags"
    elif row[columns.lemma]:
        wrong = "the tags are empty. Fill them in, or remove the row"
    elif grid.lines[0] == 0:
        wrong = "the lemma is empty. If pandas read a word such as nan, pass keep_default_na=False"
    else:
        wrong = "the lemma is empty. Fill it in, or remove the row"
    _refuse_row(grid, at, wrong, broken)


def _first_line(table: pa.Table, wanted: np.ndarray | pa.ChunkedArray) -> int:
    return table["line"][int(np.argmax(np.asarray(wanted)))].as_py()


def _with_forms(table: pa.Table, grid: Grid, columns: Columns) -> pa.Table:
    """An empty cell is an unknown form (the 2020 task has some). An absent cell is a broken row."""
    empty = _is_blank(table["form"])
    if not empty.any():
        return table
    line = _first_line(table, empty)
    if empty.all():
        raise ReinflectError(
            "has no forms, only lemmas and tags. Give the file with the answers", grid.name, line
        )
    lines = np.asarray(table["line"])[empty]
    short = np.diff(grid.bounds)[np.searchsorted(grid.lines, lines)] <= (columns.form or 0)
    if short.any() and grid.sheet is None:
        raise ReinflectError("has too few columns: the form is missing", grid.name, int(lines[short][0]))
    log.warning("%s:%d: rows whose form is empty are left out (%d in all)", grid.name, line, len(lines))
    return table.filter(~empty)


def _check_words(table: pa.Table, grid: Grid) -> None:
    for name in ("lemma", "form"):
        if pc.max(pc.binary_length(table[name])).as_py() > MAX_WORD_LENGTH:
            long = np.asarray(pc.utf8_length(table[name])) > MAX_WORD_LENGTH
            if long.any():
                wrong = f"the {name} is longer than the limit of {MAX_WORD_LENGTH:,} characters"
                raise ReinflectError(wrong, grid.name, _first_line(table, long))
    if grid.separator != "\t":
        for name in ("lemma", "form", "tags"):
            broken = np.asarray(pc.match_substring_regex(table[name], "[\t\n\r]"))
            if broken.any():
                wrong = f"the {name} cell holds a tab or a line break. Remove it; give each form its own row"
                raise ReinflectError(wrong, grid.name, _first_line(table, broken))


def _check_tags(table: pa.Table, name: str) -> None:
    distinct = pc.unique(table["tags"])
    if len(distinct) > MAX_BUNDLES:
        raise ReinflectError(f"has more than the limit of {MAX_BUNDLES:,} distinct tag bundles", name)
    bundles = distinct.to_pylist()
    for bundle in bundles:
        if reason := past_limits(bundle):
            raise ReinflectError(reason, name, _first_line(table, pc.equal(table["tags"], bundle)))
    if words := [bundle for bundle in bundles if ";" not in bundle and not tag_likeness(bundle)]:
        odd = table.filter(pc.is_in(table["tags"], pa.array(words, pa.large_string())))
        for row in odd.filter(pc.match_substring(odd["form"], ";"))[:100].to_pylist():
            if tag_likeness(row["form"]) == 1:
                wrong = "form and tags have changed places. Give every row the same order, or see --columns"
                raise ReinflectError(wrong, name, row["line"])
