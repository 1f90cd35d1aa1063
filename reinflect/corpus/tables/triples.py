"""The rows of one grid whose columns are known, checked one by one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_BUNDLES, MAX_WORD_LENGTH
from reinflect.corpus.tables.columns import TITLES, Columns, is_bundle, names_lemma_and_tags, tag_likeness
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import column_place, column_title, name_columns, rows_above
from reinflect.corpus.tags import past_limits
from reinflect.errors import ReinflectError
from reinflect.phrases import and_more

Broken = dict[int, str]  # what is wrong, by line

_MOST_BROKEN = 1_000
_ANY_TITLE = "|".join(
    re.escape(title) for name, others in TITLES.items() for title in (name, *others.split())
)


@dataclass(frozen=True)
class Table:
    """What was read, and the account of it."""

    rows: pd.DataFrame  # lemma, form, tags and line, in file order, duplicates kept
    others: pd.DataFrame  # the same rows in the other filled columns, as text under their titles
    used: list[str]  # for each sheet, which columns were taken for what
    left_out: list[LeftOut]
    has_header: bool
    understood: list[str] = field(default_factory=list)  # in words, unless the table is plain triples
    cells: pd.Series | None = None  # of each row, such as `Verbs!D14`, if it is from a linguist's workbook


def triples(
    grid: Grid,
    columns: Columns,
    *,
    need_forms: bool,
    keep_others: bool,
    broken: Broken | None,
    literal: bool = True,
) -> Table:
    """Unless `literal`, a row without a lemma continues the one above, and a cell may have several lines."""
    rows, titles, left_out = grid.filled(), [], []
    if header := columns.header:
        rows, titles, left_out = rows[rows > header.row], header.cells, rows_above(grid, header.row)
        if len(header.positions) < 2 and not grid.from_frame:
            left_out.append(LeftOut(f"{grid.place}, line {grid.line(header.row)}", "taken for a header"))
        if not grid.from_frame:
            rows = _without_repeated_headers(grid, rows, columns, titles)
    table = _complete_rows(grid, rows, columns, broken, literal)
    if need_forms:
        table, without_forms = _with_forms(table, grid, columns)
        left_out += without_forms
    check_words(table, grid, one_line=("lemma", "form", "tags") if literal else ("lemma", "tags"))
    check_tags(table, grid.name)
    others = {}
    for at in columns.others:
        if not _is_blank(grid.column(at, rows)).all():
            title = column_title(titles, at)
            others[title if title not in others else f"{title} {at + 1}"] = table[str(at)]
            if not keep_others:
                left_out.append(LeftOut(column_place(grid, titles, at), "not taken as lemma, form or tags"))
    roles = {"lemma": columns.lemma, "form": columns.form, "tags": columns.tags}
    used = ", ".join(
        f"{role} from {column_title(titles, at)}" for role, at in roles.items() if at is not None
    )
    lines = np.array(table["line"], np.int64)
    return Table(
        rows=_frame({role: table[role] for role in roles}, len(table)).assign(line=lines),
        others=_frame(others, len(table)),
        used=[f"{grid.place}: {used}"],
        left_out=left_out,
        has_header=header is not None,
    )


def _frame(columns: dict[str, pa.ChunkedArray], height: int) -> pd.DataFrame:
    texts = {name: pd.array(cells, dtype="str") for name, cells in columns.items()}
    return pd.DataFrame(texts, index=pd.RangeIndex(height), copy=False)


def _without_repeated_headers(
    grid: Grid, rows: np.ndarray, columns: Columns, titles: list[str]
) -> np.ndarray:
    """Joined files repeat their header. Another header would put its rows in the wrong roles."""
    lemma, tags = grid.column(columns.lemma, rows), grid.column(columns.tags, rows)
    own = [*titles, *[""] * columns.width]
    suspects = pc.or_(
        pc.match_substring_regex(lemma, f"(?i)^[\ufeff ]*({_ANY_TITLE}) *$"),
        pc.equal(tags, own[columns.tags]),
    )
    repeated = []
    for row in rows[np.asarray(suspects)]:
        cells = [cell.strip("\ufeff ") for cell in grid.row(row)]
        named = name_columns(cells, TITLES)
        bundles = sum(map(is_bundle, cells))
        if list(filter(None, map(str.lower, cells))) == list(filter(None, map(str.lower, titles))):
            repeated.append(row)
        elif (names_lemma_and_tags(named) and not bundles) or ("lemma" in named and bundles > 1):
            wrong = "a second header starts another table. Give each table a sheet or a file of its own"
            raise ReinflectError(wrong, grid.name, grid.line(row))
    return rows[~np.isin(rows, repeated)] if repeated else rows


def _complete_rows(
    grid: Grid, rows: np.ndarray, columns: Columns, broken: Broken | None, literal: bool
) -> pa.Table:
    """Lemma, form, tags and line, and the other columns under their positions."""
    lemma, tags = grid.column(columns.lemma, rows), grid.column(columns.tags, rows)
    form = pa.repeat(pa.scalar("", pa.large_string()), len(rows))
    if columns.form is not None:
        form = grid.column(columns.form, rows)
    if grid.separator == ";" and columns.tags == columns.width - 1:
        tags = _rejoined(grid, rows, columns.tags)
    else:
        for at in rows[grid.bytes_from(columns.width)[rows] > 0]:
            _refuse_extra_cells(grid, int(at), columns.width, broken)
    if not literal:
        has_form, continues = ~_is_blank(form), is_ditto(lemma)
        lemma = filled_down(lemma, continues & (has_form | ~_is_blank(tags)))
        tags = filled_down(tags, continues & has_form & _is_blank(tags))
    others = {str(at): grid.column(at, rows) for at in columns.others}
    table = pa.table({"lemma": lemma, "form": form, "tags": tags, "line": grid.lines[rows], **others})
    no_lemma, no_tags = _is_blank(lemma), _is_blank(tags)
    skipped = no_lemma | no_tags
    if skipped.any():  # a row with only spaces, or with only a note beside the table, is no fault
        for at in rows[skipped & ~(no_lemma & no_tags & _is_blank(form))]:
            _refuse_incomplete(grid, int(at), columns, broken)
    if broken:
        skipped |= np.isin(grid.lines[rows], list(broken))
    if skipped.any():
        table = table.filter(~skipped)
    if len(table) == 0:
        if broken:
            raise ReinflectError(broken[min(broken)], grid.name, min(broken))
        raise NotInflections("has no rows of lemma, form and tags", grid.name)
    return table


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
            "or name every column with `columns` (- skips one)"
        )
        _refuse_row(grid, at, wrong, broken)


def _is_blank(cells: pa.Array) -> np.ndarray:
    return np.asarray(pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells)))


def is_ditto(cells: pa.Array) -> np.ndarray:
    """Whether each cell is empty, or says "as above"."""
    return np.asarray(pc.match_substring_regex(cells, r"^[\s\pZ]*(\"|''|[〃”″])?[\s\pZ]*$"))


def filled_down(cells: pa.Array, wanted: np.ndarray) -> pa.Array:
    """Each wanted cell takes the nearest text above it."""
    positions = np.arange(len(cells))
    above = np.maximum.accumulate(np.where(is_ditto(cells), 0, positions))
    return cells.take(np.where(wanted, above, positions))


def _refuse_incomplete(grid: Grid, at: int, columns: Columns, broken: Broken | None) -> None:
    row = [cell.strip("\ufeff\x1a").strip() for cell in grid.row(at)]
    if not any(row):  # the byte-order mark of a joined file, or DOS's end of file
        return
    if len(row) < (needed := max(columns.lemma, columns.tags) + 1):
        wrong = f"has {len(row)} of the {needed} columns; expected lemma, form and tags"
    elif row[columns.lemma]:
        wrong = "the tags are empty. Fill them in, or remove the row"
    elif grid.from_frame:
        wrong = "the lemma is empty. If pandas read a word such as nan, pass keep_default_na=False"
    else:
        wrong = "the lemma is empty. Fill it in, or remove the row"
    _refuse_row(grid, at, wrong, broken)


def _first_line(table: pa.Table, wanted: np.ndarray | pa.ChunkedArray) -> int:
    return table["line"][int(np.argmax(np.asarray(wanted)))].as_py()


def _with_forms(table: pa.Table, grid: Grid, columns: Columns) -> tuple[pa.Table, list[LeftOut]]:
    """An empty cell is an unknown form (the 2020 task has some). An absent cell is a broken row."""
    empty = _is_blank(table["form"])
    if not empty.any():
        return table, []
    line = _first_line(table, empty)
    if empty.all():
        raise ReinflectError(
            "has no forms, only lemmas and tags. Give the file with the answers", grid.name, line
        )
    lines = np.asarray(table["line"])[empty]
    short = np.diff(grid.bounds)[np.searchsorted(grid.lines, lines)] <= (columns.form or 0)
    if short.any() and grid.sheet is None:
        raise ReinflectError("has too few columns: the form is missing", grid.name, int(lines[short][0]))
    what = and_more(f"{grid.place}, line {line}", len(lines) - 1)
    return table.filter(~empty), [LeftOut(what, "the form is empty")]


def check_words(table: pa.Table, grid: Grid, one_line: Sequence[str]) -> None:
    for name in ("lemma", "form"):
        if pc.max(pc.binary_length(table[name])).as_py() > MAX_WORD_LENGTH:
            long = np.asarray(pc.utf8_length(table[name])) > MAX_WORD_LENGTH
            if long.any():
                wrong = f"the {name} is longer than the limit of {MAX_WORD_LENGTH:,} characters"
                raise ReinflectError(wrong, grid.name, _first_line(table, long))
    if grid.separator != "\t":
        for name in one_line:
            broken = np.asarray(pc.match_substring_regex(table[name], "[\t\n\r]"))
            if broken.any():
                wrong = f"the {name} cell holds a tab or a line break. Remove it; give each form its own row"
                raise ReinflectError(wrong, grid.name, _first_line(table, broken))


def check_tags(table: pa.Table, name: str) -> None:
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
                wrong = "form and tags have changed places. Give every row the same order, or see `columns`"
                raise ReinflectError(wrong, name, row["line"])
